/* Writes a batch in the layout that index/segment.h describes. */
#include "index/batch.h"

#include "base/hash.h"
#include "base/memory.h"
#include "base/pairs.h"
#include "base/sort.h"
#include "text/words.h"

enum { MOST_POSTING_BYTES = 3, MOST_VARINT_BYTES = 5, LOOKAHEAD = 24 };

/* All that the loop over the tokens needs of an entry, in a quarter of a cache line. */
typedef struct {
    uint32_t tail;
    uint8_t lead, tail_bytes;
    uint16_t last_record; /* counted from 1 */
    uint32_t first_posting, next_posting;
} entry_state;

typedef struct {
    cot_batch *batch;
    cot_scratch *scratch;
    cot_vocabulary *vocabulary;
    uint32_t *token_ends; /* by record */
    uint32_t *order;      /* the vocabulary's numbers, in stored order */
    entry_state *states;  /* by the vocabulary's numbers */
    uint32_t kind_starts[COT_ENTRY_KINDS + 1];
    cot_bytes sections[COT_TEXT_SECTIONS];
} encoder;

static void *new_section(encoder *state, cot_text_section section, size_t count, size_t size)
{
    void *data = cot_scratch_take(state->scratch, count, size);
    state->sections[section] = (cot_bytes){data, count * size};
    return data;
}

static bool sort_records(encoder *state)
{
    cot_batch *batch = state->batch;
    uint64_t *by_pmid = cot_scratch_take(state->scratch, batch->count, sizeof *by_pmid);
    cot_batch_record *added = cot_scratch_take(state->scratch, batch->count, sizeof *added);
    if (state->scratch->failed)
        return false;
    for (uint32_t i = 0; i < batch->count; i++) {
        added[i] = batch->records[i];
        by_pmid[i] = cot_pair(added[i].pmid, i);
    }
    cot_sort_u64(by_pmid, batch->count);
    for (size_t i = 0; i < batch->count; i++)
        batch->records[i] = added[cot_pair_second(by_pmid[i])];
    return true;
}

/* The journal is a record's last token. */
static uint32_t journal_key(const cot_vocabulary *vocabulary)
{
    const cot_vocabulary_entry *last =
        &vocabulary->entries[vocabulary->tokens[vocabulary->token_count - 1]];
    if (last->kind != COT_ENTRY_JOURNAL)
        return 0;
    char folded[COT_LABEL_BYTES];
    const size_t length = cot_fold_words(vocabulary->spellings.data + last->start, last->length,
                                         folded, sizeof folded);
    return (uint32_t)cot_hash(folded, length, 0) | 1;
}

static bool take_records(encoder *state)
{
    const cot_batch *batch = state->batch;
    const size_t count = batch->count;
    uint32_t *pmids = new_section(state, COT_TEXT_PMIDS, count, sizeof *pmids);
    uint32_t *journals = new_section(state, COT_TEXT_JOURNALS, count, sizeof *journals);
    uint32_t *lengths = new_section(state, COT_TEXT_LENGTHS, count, sizeof *lengths);
    uint16_t *years = new_section(state, COT_TEXT_YEARS, count, sizeof *years);
    uint16_t *month_days = new_section(state, COT_TEXT_MONTH_DAYS, count, sizeof *month_days);
    uint16_t *versions = new_section(state, COT_TEXT_VERSIONS, count, sizeof *versions);
    uint16_t *origins = new_section(state, COT_TEXT_ORIGINS, count, sizeof *origins);
    uint8_t *flags = new_section(state, COT_TEXT_FLAGS, count, sizeof *flags);
    state->token_ends = cot_scratch_take(state->scratch, count, sizeof *state->token_ends);
    if (state->scratch->failed || !cot_vocabulary_start(state->vocabulary, batch->bytes.length))
        return false;
    for (size_t i = 0; i < count; i++) {
        const cot_batch_record *record = &batch->records[i];
        const char *text = batch->bytes.data + record->start;
        cot_batch_prefetch(batch, i + 1);
        if (!cot_vocabulary_add_text(state->vocabulary, text, record->title_length,
                                     record->text_length) ||
            !cot_vocabulary_add_labels(state->vocabulary, text + record->text_length,
                                       record->end - record->start - record->text_length))
            return false;
        state->token_ends[i] = (uint32_t)state->vocabulary->token_count;
        pmids[i] = record->pmid;
        journals[i] = journal_key(state->vocabulary);
        lengths[i] = record->text_length;
        years[i] = record->year;
        month_days[i] = record->month_day;
        versions[i] = record->version;
        origins[i] = record->origin;
        flags[i] = record->flags;
    }
    return true;
}

static bool store_spellings(encoder *state)
{
    cot_vocabulary *vocabulary = state->vocabulary;
    const size_t count = vocabulary->entry_count;
    state->sections[COT_TEXT_KIND_STARTS] =
        COT_ARRAY_BYTES(state->kind_starts, COT_ENTRY_KINDS + 1);
    state->order = cot_scratch_take(state->scratch, count, sizeof *state->order);
    uint32_t *offsets = new_section(state, COT_TEXT_SPELLING_OFFSETS, count + 1, sizeof *offsets);
    char *spellings = new_section(state, COT_TEXT_SPELLINGS, vocabulary->spellings.length, 1);
    if (state->scratch->failed ||
        !cot_vocabulary_sort(vocabulary, state->scratch, state->order, state->kind_starts))
        return false;
    offsets[0] = 0;
    for (uint32_t i = 0, end = 0; i < count; i++) {
        const cot_vocabulary_entry entry = vocabulary->entries[state->order[i]];
        cot_copy_spelling(spellings + end, vocabulary->spellings.data + entry.start, entry.length);
        offsets[i + 1] = end += entry.length;
    }
    return true;
}

static bool assign_codes(encoder *state)
{
    const uint32_t count = (uint32_t)state->vocabulary->entry_count;
    const uint32_t common_count = COT_MIN(count, (uint32_t)COT_COMMON_CODES);
    uint64_t *by_uses = cot_scratch_take(state->scratch, 2 * (size_t)count, sizeof *by_uses);
    uint32_t *common = new_section(state, COT_TEXT_COMMON, common_count + 1, sizeof *common);
    state->states = cot_scratch_take(state->scratch, count, sizeof *state->states);
    if (state->scratch->failed)
        return false;
    for (uint32_t i = 0; i < count; i++)
        by_uses[i] = cot_pair(~state->vocabulary->uses[state->order[i]], i);
    cot_sort_by_high_half(by_uses, by_uses + count, count);
    common[common_count] = 0;
    for (uint32_t rank = 0; rank < count; rank++) {
        const uint32_t stored = cot_pair_second(by_uses[rank]);
        if (rank < common_count)
            common[rank] = stored;
        const cot_code code =
            cot_code_split(rank < common_count ? rank : COT_COMMON_CODES + stored);
        state->states[state->order[stored]] = (entry_state){code.tail, code.lead, code.tail_bytes};
    }
    return true;
}

static uint8_t *write_varint(uint8_t *at, uint32_t value)
{
    for (; value >= 128; value >>= 7)
        *at++ = (uint8_t)(value | 128);
    *at++ = (uint8_t)value;
    return at;
}

/* Whether an entry recurs in a record, and how wide its posting is, cannot be predicted: so four
 * bytes are always written, and the list grows by the 0 to 3 of them that count. */
static inline void add_posting(entry_state *entry, uint8_t *postings, uint32_t record,
                               bool in_title)
{
    /* By the value's highest bit. */
    static const uint8_t WIDTHS[17] = {0, 1, 1, 1, 1, 1, 1, 2, 2, 2, 2, 2, 2, 2, 3, 3, 3};
    static const uint32_t GOES_ON[MOST_POSTING_BYTES + 1] = {0, 0, 0x80, 0x8080};
    const uint32_t value = (record - entry->last_record) << 1 | in_title;
    const uint32_t width = WIDTHS[31 ^ __builtin_clz(value | 1)], next = entry->next_posting;
    const uint32_t bytes = value + (value & ~0x7fU) + 2 * (value & ~0x3fffU) + GOES_ON[width];
    entry->next_posting = next + width;
    entry->last_record = (uint16_t)record;
    memcpy(postings + next, &bytes, sizeof bytes);
}

typedef struct {
    entry_state *states;
    uint8_t *lead, *tail, *postings;
} coder;

static inline void code_token(coder *out, const uint32_t *token, uint32_t record, bool in_title)
{
    __builtin_prefetch(&out->states[token[LOOKAHEAD]]);
    __builtin_prefetch(out->postings + out->states[token[LOOKAHEAD / 2]].next_posting);
    entry_state *entry = &out->states[*token];
    const entry_state code = *entry;
    add_posting(entry, out->postings, record + 1, in_title);
    *out->lead++ = code.lead;
    memcpy(out->tail, &code.tail, sizeof code.tail);
    out->tail += code.tail_bytes;
}

static void code_records(encoder *state, uint8_t *codes, uint32_t *offsets, uint8_t *postings)
{
    const uint32_t *token = state->vocabulary->tokens;
    const uint32_t the_break = state->order[state->kind_starts[COT_ENTRY_BREAK]];
    coder out = {state->states, .postings = postings};
    offsets[0] = 0;
    for (uint32_t record = 0; record < state->batch->count; record++) {
        const uint32_t *end = state->vocabulary->tokens + state->token_ends[record];
        out.lead = write_varint(codes + offsets[record], (uint32_t)(end - token));
        out.tail = out.lead + (end - token);
        for (; *token != the_break; token++)
            code_token(&out, token, record, true);
        for (; token < end; token++)
            code_token(&out, token, record, false);
        offsets[record + 1] = (uint32_t)(out.tail - codes);
    }
}

static bool is_searchable(const encoder *state, size_t stored)
{
    return stored < state->kind_starts[COT_ENTRY_GAP] ||
           stored >= state->kind_starts[COT_ENTRY_BREAK + 1];
}

static bool store_codes_and_postings(encoder *state)
{
    const size_t count = state->vocabulary->entry_count, records = state->batch->count;
    size_t code_room = records * MOST_VARINT_BYTES, posting_room = 0;
    for (size_t i = 0; i < count; i++) {
        entry_state *entry = &state->states[i];
        const size_t uses = state->vocabulary->uses[i];
        entry->first_posting = entry->next_posting = (uint32_t)posting_room;
        /* No posting is wider than the records that it steps over are many. */
        posting_room += COT_MIN(uses * MOST_POSTING_BYTES, records) + sizeof(uint32_t);
        code_room += uses * (1U + entry->tail_bytes);
    }
    uint32_t *code_ends = new_section(state, COT_TEXT_CODE_OFFSETS, records + 1, sizeof *code_ends);
    uint32_t *ends = new_section(state, COT_TEXT_POSTING_OFFSETS, count + 1, sizeof *ends);
    uint8_t *codes = cot_scratch_take(state->scratch, code_room, 1);
    uint8_t *loose = cot_scratch_take(state->scratch, posting_room, 1);
    cot_vocabulary *vocabulary = state->vocabulary;
    if (state->scratch->failed || !COT_RESERVE(vocabulary->tokens, vocabulary->token_capacity,
                                               vocabulary->token_count + LOOKAHEAD))
        return false;
    memset(vocabulary->tokens + vocabulary->token_count, 0, LOOKAHEAD * sizeof *vocabulary->tokens);
    code_records(state, codes, code_ends, loose);

    /* The tokens are spent, and each took more room than its posting does. */
    char *postings = (char *)vocabulary->tokens;
    ends[0] = 0;
    for (uint32_t i = 0, end = 0; i < count; i++) {
        const entry_state *entry = &state->states[state->order[i]];
        const uint32_t size =
            is_searchable(state, i) ? entry->next_posting - entry->first_posting : 0;
        cot_copy_spelling(postings + end, (char *)loose + entry->first_posting, size);
        ends[i + 1] = end += size;
    }
    state->sections[COT_TEXT_CODES] = (cot_bytes){codes, code_ends[records]};
    state->sections[COT_TEXT_POSTINGS] = (cot_bytes){postings, ends[count]};
    return true;
}

cot_status cot_batch_write(cot_batch *batch, const cot_folder *folder, uint64_t key,
                           cot_file_ref *ref, cot_error *err)
{
    encoder state = {batch, &batch->scratch, &batch->vocabulary};
    cot_scratch_rewind(state.scratch);
    if (!sort_records(&state) || !take_records(&state) || !store_spellings(&state) ||
        !assign_codes(&state) || !store_codes_and_postings(&state))
        return cot_fail_memory(err);
    return cot_pending_write(folder, COT_FILE_TEXT, key, state.sections, COT_TEXT_SECTIONS, ref,
                             err);
}
