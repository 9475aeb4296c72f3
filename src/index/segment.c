#include "index/segment.h"

#include "base/memory.h"
#include "text/words.h"

#include <stdlib.h>

cot_status cot_segment_open(const char *folder, const cot_file_ref *ref, cot_segment *segment,
                            cot_error *err)
{
    *segment = (cot_segment){0};
    const cot_sections *file = &segment->file;
    cot_status status = cot_ref_open(folder, COT_FILE_TEXT, ref, &segment->file, err);
    if (status != COT_OK)
        return status;
    const size_t count = cot_section_size(file, COT_TEXT_PMIDS) / sizeof(uint32_t);
    const size_t kinds =
        cot_section_size(file, COT_TEXT_MONTH_DAYS) > 0 ? COT_ENTRY_KINDS : COT_ENTRY_JOURNAL + 1;
    const uint32_t *stored =
        cot_section_array(file, COT_TEXT_KIND_STARTS, kinds + 1, sizeof *stored);
    uint32_t *starts = segment->kind_starts;
    for (size_t kind = 0; stored && kind <= COT_ENTRY_KINDS; kind++)
        starts[kind] = stored[COT_MIN(kind, kinds)];
    bool sound = stored && starts[0] == 0 && count > 0 && count <= COT_SEGMENT_RECORDS &&
                 cot_section_size(file, COT_TEXT_SPELLING_OFFSETS) ==
                     ((size_t)starts[COT_ENTRY_KINDS] + 1) * sizeof(uint32_t);
    for (int kind = 0; sound && kind < COT_ENTRY_KINDS; kind++)
        sound = starts[kind] <= starts[kind + 1];
    if (!sound) {
        status = cot_fail_damaged(file, err);
        cot_segment_close(segment);
        return status;
    }
    segment->count = (uint32_t)count;
    return COT_OK;
}

void cot_segment_close(cot_segment *segment)
{
    cot_sections_close(&segment->file);
}

size_t cot_entry_fold(cot_entry_kind kind, const char *spelling, size_t length, char *folded)
{
    if (kind == COT_ENTRY_WORD || kind == COT_ENTRY_KEYWORD)
        return cot_fold(spelling, length, folded, COT_WORD_BYTES);
    if (kind >= COT_ENTRY_JOURNAL)
        return cot_fold_words(spelling, length, folded, COT_LABEL_BYTES);
    const char *tab = kind >= COT_ENTRY_HEADING ? memrchr(spelling, '\t', length) : NULL;
    return cot_fold_words(spelling, tab ? (size_t)(tab - spelling) : 0, folded, COT_LABEL_BYTES);
}

/* Narrows to the first entry whose opening `length` bytes sort at or above `folded`, or above it
 * when `beyond` is set. */
static bool bisect(const cot_segment *segment, cot_entry_kind kind, const char *folded,
                   size_t length, bool beyond, cot_entry_range *range)
{
    /* Equal entries are few, so their end is sought in growing steps from their start. */
    uint32_t step = beyond ? 2 : UINT32_MAX;
    while (range->first < range->end) {
        const uint32_t middle = range->first + COT_MIN((range->end - range->first) / 2, step);
        const cot_bytes spelling = cot_segment_spelling(segment, middle);
        if (!spelling.data)
            return false;
        char key[COT_LABEL_BYTES];
        cot_entry_fold(kind, spelling.data, spelling.size, key);
        if (strncmp(key, folded, length) < beyond)
            range->first = middle + 1;
        else
            range->end = middle;
        step = step < UINT32_MAX / 2 ? 2 * step : step;
    }
    return true;
}

bool cot_segment_find(const cot_segment *segment, cot_entry_kind kind, const char *folded,
                      bool is_prefix, cot_entry_range *range)
{
    const size_t length = strlen(folded) + !is_prefix;
    cot_entry_range low = {segment->kind_starts[kind], segment->kind_starts[kind + 1]};
    if (!bisect(segment, kind, folded, length, false, &low))
        return false;
    cot_entry_range high = {low.first, segment->kind_starts[kind + 1]};
    if (!bisect(segment, kind, folded, length, true, &high))
        return false;
    *range = (cot_entry_range){low.first, high.first};
    return true;
}

/* Takes at most five bytes, which the slack after a section allows. */
static inline uint32_t read_varint(const uint8_t **at)
{
    uint32_t value = 0;
    for (int shift = 0; shift < 35; shift += 7) {
        const uint8_t byte = *(*at)++;
        value |= (uint32_t)(byte & 127) << shift;
        if (byte < 128)
            break;
    }
    return value;
}

bool cot_segment_mark(const cot_segment *segment, cot_entry_range range, bool title_only,
                      uint64_t *bits)
{
    for (uint32_t entry = range.first; entry < range.end; entry++) {
        const cot_bytes list = cot_section_item(&segment->file, COT_TEXT_POSTING_OFFSETS, entry, 1);
        if (!list.data)
            return false;
        const uint8_t *at = list.data, *end = at + list.size;
        for (uint32_t record = UINT32_MAX; at < end;) {
            const uint32_t value = read_varint(&at);
            record += value >> 1;
            if (record >= segment->count)
                return false;
            bits[record / 64] |= (uint64_t)((value | !title_only) & 1) << record % 64;
        }
    }
    return true;
}

bool cot_segment_codes(const cot_segment *segment, uint32_t record, cot_codes *codes)
{
    const uint32_t common_count =
        COT_MIN(segment->kind_starts[COT_ENTRY_KINDS], (uint32_t)COT_COMMON_CODES);
    const uint32_t *common =
        cot_section_array(&segment->file, COT_TEXT_COMMON, common_count + 1, sizeof *common);
    const cot_bytes bytes = cot_section_item(&segment->file, COT_TEXT_CODE_OFFSETS, record, 1);
    if (!common || !bytes.data)
        return false;
    const uint8_t *leads = bytes.data, *end = leads + bytes.size;
    const uint32_t count = read_varint(&leads);
    if (count > end - leads)
        return false;
    *codes = (cot_codes){leads, leads + count, leads + count, end, common, common_count};
    return true;
}

bool cot_segment_title(const cot_segment *segment, uint32_t record, cot_buffer *title)
{
    const uint32_t *starts = segment->kind_starts;
    const size_t start = title->length;
    cot_codes codes;
    if (!cot_segment_codes(segment, record, &codes))
        return false;
    for (uint32_t entry = starts[COT_ENTRY_GAP]; entry < starts[COT_ENTRY_BREAK];) {
        const bool after_word = entry < starts[COT_ENTRY_GAP];
        if (!cot_codes_remain(&codes) ||
            (entry = cot_codes_next(&codes)) >= starts[COT_ENTRY_HEADING])
            return false;
        const cot_bytes spelling = cot_segment_spelling(segment, entry);
        if (!spelling.data || title->length - start > COT_SEGMENT_TEXT_BYTES)
            return false;
        cot_buffer_append(title, " ", after_word && entry < starts[COT_ENTRY_GAP]);
        cot_buffer_append(title, spelling.data, spelling.size);
    }
    return true;
}

/* Replaces the reader's entries by the record's, each of them within the vocabulary. */
static cot_status decode(const cot_segment *segment, uint32_t record, cot_index_reader *reader,
                         cot_error *err)
{
    cot_codes codes;
    if (!cot_segment_codes(segment, record, &codes))
        return cot_fail_damaged(&segment->file, err);
    reader->entry_count = (size_t)(codes.leads_end - codes.lead);
    if (!COT_RESERVE(reader->entries, reader->entry_capacity, reader->entry_count))
        return cot_fail_memory(err);
    uint32_t highest = 0;
    for (uint32_t *entry = reader->entries; cot_codes_remain(&codes); entry++) {
        *entry = cot_codes_next(&codes);
        highest = COT_MAX(highest, *entry);
    }
    return codes.tail == codes.tails_end && highest < segment->kind_starts[COT_ENTRY_KINDS]
               ? COT_OK
               : cot_fail_damaged(&segment->file, err);
}

/* Fills in the text, and returns the number of entries that it took or SIZE_MAX for damage. */
static size_t spell_text(const cot_segment *segment, cot_index_reader *reader)
{
    const uint32_t first_gap = segment->kind_starts[COT_ENTRY_GAP];
    const uint32_t first_break = segment->kind_starts[COT_ENTRY_BREAK];
    const uint32_t first_label = segment->kind_starts[COT_ENTRY_HEADING];
    /* One record touches most pages of the vocabulary, so it is checked whole. */
    const size_t total = cot_section_size(&segment->file, COT_TEXT_SPELLINGS);
    const char *spellings = cot_section_array(&segment->file, COT_TEXT_SPELLINGS, total, 1);
    const uint32_t *offsets =
        cot_section_array(&segment->file, COT_TEXT_SPELLING_OFFSETS,
                          (size_t)segment->kind_starts[COT_ENTRY_KINDS] + 1, sizeof *offsets);
    if (!spellings || !offsets)
        return SIZE_MAX;
    const uint32_t *entries = reader->entries;
    const size_t count = reader->entry_count, length = reader->article.text_length;
    /* A record's rarer words lie all over the vocabulary. */
    for (size_t i = 0; i < count; i++)
        __builtin_prefetch(&offsets[entries[i]]);
    for (size_t i = 0; i < count; i++)
        __builtin_prefetch(spellings + COT_MIN(offsets[entries[i]], total));
    char *text = reader->bytes;
    size_t i = 0, at = 0;
    for (bool after_word = false; i < count && entries[i] < first_label; i++) {
        const uint32_t entry = entries[i];
        const size_t start = offsets[entry], size = offsets[entry + 1] - offsets[entry];
        const bool is_word = entry < first_gap;
        text[at] = ' ';
        at += is_word & after_word;
        after_word = is_word;
        if (start + size > total || at + size > length)
            return SIZE_MAX;
        cot_copy_spelling(text + at, spellings + start, size);
        at += size;
        if (entry >= first_break)
            reader->article.title_length = at;
    }
    text[at] = '\0';
    return at == length ? i : SIZE_MAX;
}

static cot_entry_kind label_kind(const cot_segment *segment, uint32_t entry)
{
    cot_entry_kind kind = COT_ENTRY_HEADING;
    while (entry >= segment->kind_starts[kind + 1])
        kind++;
    return kind;
}

/* Where the next label goes. Those of one list are written over the NUL of the one before. */
typedef struct {
    char *at;
    cot_heading *heading;
    cot_entry_kind last_kind;
} label_writer;

static void spell_label(label_writer *out, cot_entry_kind kind, cot_bytes spelling,
                        cot_index_reader *reader)
{
    cot_article *article = &reader->article;
    const bool goes_on = kind == out->last_kind && kind >= COT_ENTRY_QUALIFIER;
    char *start = out->at - goes_on;
    if (goes_on && kind == COT_ENTRY_KEYWORD && start[-1] != '\n' &&
        *(const char *)spelling.data != '\n')
        *start++ = ' ';
    char *end = mempcpy(start, spelling.data, spelling.size);
    if (kind > COT_ENTRY_KEYWORD)
        *end++ = '\n';
    *end = '\0';
    out->at = end + 1;
    out->last_kind = kind;
    char *tab = kind < COT_ENTRY_JOURNAL ? memrchr(start, '\t', spelling.size) : NULL;
    if (tab) {
        *tab = '\0';
        *out->heading++ = (cot_heading){.id = tab + 1, .name = start, .qualifiers = ""};
        article->heading_count += kind == COT_ENTRY_HEADING;
    } else if (kind == COT_ENTRY_JOURNAL) {
        article->journal = start;
    } else if (!goes_on && kind == COT_ENTRY_QUALIFIER && out->heading > reader->headings) {
        out->heading[-1].qualifiers = start;
    } else if (!goes_on && kind >= COT_ENTRY_KEYWORD) {
        article->details[kind - COT_ENTRY_KEYWORD] = start;
    }
}

static cot_status spell_labels(const cot_segment *segment, size_t first, cot_index_reader *reader,
                               cot_error *err)
{
    cot_article *article = &reader->article;
    size_t bytes = article->text_length + 1;
    for (size_t i = first; i < reader->entry_count; i++) {
        const cot_bytes spelling = cot_segment_spelling(segment, reader->entries[i]);
        bytes += spelling.size + 2;
        if (!spelling.data || bytes > 2 * (size_t)COT_SEGMENT_TEXT_BYTES)
            return cot_fail_damaged(&segment->file, err);
    }
    if (!COT_RESERVE(reader->bytes, reader->byte_capacity, bytes) ||
        !COT_RESERVE(reader->headings, reader->heading_capacity, reader->entry_count - first + 1))
        return cot_fail_memory(err);

    label_writer out = {reader->bytes + article->text_length + 1, reader->headings};
    for (const uint32_t *entry = reader->entries + first;
         entry < reader->entries + reader->entry_count; entry++)
        spell_label(&out, label_kind(segment, *entry), cot_segment_spelling(segment, *entry),
                    reader);
    article->text = reader->bytes;
    article->headings = reader->headings;
    article->publication_types = reader->headings + article->heading_count;
    article->publication_type_count = (size_t)(out.heading - article->publication_types);
    return COT_OK;
}

cot_status cot_segment_read(const cot_segment *segment, uint32_t record, cot_index_reader *reader,
                            cot_error *err)
{
    const uint32_t *pmids = COT_SEGMENT_COLUMN(segment, COT_TEXT_PMIDS, uint32_t);
    const uint32_t *lengths = COT_SEGMENT_COLUMN(segment, COT_TEXT_LENGTHS, uint32_t);
    const uint16_t *versions = COT_SEGMENT_COLUMN(segment, COT_TEXT_VERSIONS, uint16_t);
    const uint16_t *years = COT_SEGMENT_COLUMN(segment, COT_TEXT_YEARS, uint16_t);
    const uint8_t *flags = COT_SEGMENT_COLUMN(segment, COT_TEXT_FLAGS, uint8_t);
    const uint16_t *month_days = COT_SEGMENT_COLUMN(segment, COT_TEXT_MONTH_DAYS, uint16_t);
    if (!pmids || !lengths || !versions || !years || !flags ||
        (!month_days && cot_section_size(&segment->file, COT_TEXT_MONTH_DAYS) > 0) ||
        lengths[record] > COT_SEGMENT_TEXT_BYTES)
        return cot_fail_damaged(&segment->file, err);
    reader->article = (cot_article){.pmid = pmids[record],
                                    .version = versions[record],
                                    .year = years[record],
                                    .flags = flags[record],
                                    .text_length = lengths[record],
                                    .journal = "",
                                    .details = {"", "", "", ""},
                                    .month_day = month_days ? month_days[record] : 0};
    if (!COT_RESERVE(reader->bytes, reader->byte_capacity,
                     (size_t)lengths[record] + COT_SECTION_SLACK))
        return cot_fail_memory(err);
    const cot_status status = decode(segment, record, reader, err);
    if (status != COT_OK)
        return status;
    const size_t first_label = spell_text(segment, reader);
    return first_label == SIZE_MAX ? cot_fail_damaged(&segment->file, err)
                                   : spell_labels(segment, first_label, reader, err);
}

void cot_index_reader_free(cot_index_reader *reader)
{
    free(reader->bytes);
    free(reader->entries);
    free(reader->headings);
    free(reader->mentions);
    *reader = (cot_index_reader){0};
}
