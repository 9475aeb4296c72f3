#include "index/match.h"

#include "base/sort.h"

cot_status cot_matcher_visit(cot_matcher *matcher, uint32_t block, cot_error *err)
{
    matcher->block = block;
    if (cot_index_text(matcher->index, block, &matcher->text, err) != COT_OK)
        return err->status;
    return cot_index_live(matcher->index, block, matcher->live.words, matcher->retracted.words,
                          err);
}

static inline bool within(uint32_t entry, cot_entry_range range)
{
    return entry - range.first < range.end - range.first;
}

typedef struct {
    const cot_term *term;
    cot_entry_range words[COT_PHRASE_MOST_WORDS], gaps, breaks;
    bool leads[256]; /* with which the first word or the break can begin */
} phrase;

static void mark_leads(const cot_codes *codes, cot_entry_range range, bool *leads)
{
    uint32_t common = 0;
    for (uint32_t rank = 0; rank < codes->common_count; rank++)
        if (within(codes->common[rank], range)) {
            leads[cot_code_split(rank).lead] = true;
            common++;
        }
    const int last = cot_code_split(COT_COMMON_CODES + range.end - 1).lead;
    if (common < range.end - range.first)
        for (int lead = cot_code_split(COT_COMMON_CODES + range.first).lead; lead <= last; lead++)
            leads[lead] = true;
}

/* Punctuation may lie between the words of a phrase; the break after the title may not. */
static bool goes_on(const phrase *sought, cot_codes codes)
{
    size_t matched = 1;
    while (matched < sought->term->word_count && cot_codes_remain(&codes)) {
        const uint32_t entry = cot_codes_next(&codes);
        if (within(entry, sought->words[matched]))
            matched++;
        else if (!within(entry, sought->gaps))
            break;
    }
    return matched == sought->term->word_count;
}

static bool holds_phrase(const phrase *sought, cot_codes codes)
{
    const cot_field field = sought->term->field;
    for (bool in_field = field != COT_FIELD_ABSTRACT; cot_codes_skip_to(&codes, sought->leads);) {
        const uint32_t entry = cot_codes_next(&codes);
        if (in_field && within(entry, sought->words[0]) && goes_on(sought, codes))
            return true;
        if (within(entry, sought->breaks) && field == COT_FIELD_TITLE)
            break;
        in_field |= within(entry, sought->breaks);
    }
    return false;
}

/* Clears the bits of the records that hold the words, but not as a phrase in the field. */
static bool keep_phrases(const cot_segment *text, phrase *sought, uint64_t *found)
{
    const uint32_t *starts = text->kind_starts;
    sought->gaps = (cot_entry_range){starts[COT_ENTRY_GAP], starts[COT_ENTRY_BREAK]};
    sought->breaks = (cot_entry_range){starts[COT_ENTRY_BREAK], starts[COT_ENTRY_HEADING]};
    bool has_leads = false;
    for (uint32_t word = 0; word < cot_bit_words(text->count); word++)
        for (uint64_t rest = found[word]; rest != 0; rest &= rest - 1) {
            const uint32_t bit = (uint32_t)__builtin_ctzll(rest);
            cot_codes codes;
            if (!cot_segment_codes(text, 64 * word + bit, &codes))
                return false;
            if (!has_leads) {
                mark_leads(&codes, sought->words[0], sought->leads);
                mark_leads(&codes, sought->breaks, sought->leads);
                has_leads = true;
            }
            found[word] ^= (uint64_t)!holds_phrase(sought, codes) << bit;
        }
    if (has_leads)
        cot_section_release(&text->file, COT_TEXT_CODES);
    return true;
}

static bool match_words(const cot_matcher *matcher, const cot_term *term, uint64_t *found)
{
    const cot_segment *text = matcher->text;
    const size_t word_count = cot_bit_words(text->count);
    phrase sought = {.term = term};
    memcpy(found, matcher->live.words, word_count * sizeof *found);
    for (size_t i = 0; i < term->word_count; i++) {
        uint64_t holders[COT_SEGMENT_BIT_WORDS];
        memset(holders, 0, word_count * sizeof *holders);
        if (!cot_segment_find(text, COT_ENTRY_WORD, term->words[i].folded, term->words[i].is_prefix,
                              &sought.words[i]) ||
            !cot_segment_mark(text, sought.words[i], term->field == COT_FIELD_TITLE, holders))
            return false;
        uint64_t any = 0;
        for (size_t word = 0; word < word_count; word++)
            any |= found[word] &= holders[word];
        if (any == 0)
            return true;
    }
    return (term->word_count == 1 && term->field != COT_FIELD_ABSTRACT) ||
           keep_phrases(text, &sought, found);
}

/* Names change over the years, so the id decides where the record gave one. */
static bool is_listed(const cot_names *headings, cot_entry_kind kind, cot_bytes spelling)
{
    const char *name = spelling.data, *end = name + spelling.size;
    const char *tab = memrchr(name, '\t', spelling.size);
    char folded[COT_LABEL_BYTES];
    const size_t length = tab && tab + 1 < end
                              ? cot_fold(tab + 1, (size_t)(end - tab - 1), folded, sizeof folded)
                              : cot_entry_fold(kind, name, spelling.size, folded);
    return cot_names_find(headings, folded, length) != COT_NONE;
}

static bool match_labels(const cot_segment *text, const cot_term *term, uint64_t *found)
{
    const cot_entry_kind kind = term->field >= COT_FIELD_TYPE ? COT_ENTRY_TYPE : COT_ENTRY_HEADING;
    if (term->headings.count == 0) {
        char folded[COT_LABEL_BYTES];
        cot_entry_range range;
        cot_fold_words(term->text, strlen(term->text), folded, sizeof folded);
        return cot_segment_find(text, kind, folded, false, &range) &&
               cot_segment_mark(text, range, false, found);
    }
    for (uint32_t entry = text->kind_starts[kind]; entry < text->kind_starts[kind + 1]; entry++) {
        const cot_bytes spelling = cot_segment_spelling(text, entry);
        if (!spelling.data ||
            (is_listed(&term->headings, kind, spelling) &&
             !cot_segment_mark(text, (cot_entry_range){entry, entry + 1}, false, found)))
            return false;
    }
    return true;
}

static bool match_years(const cot_segment *text, const cot_term *term, uint64_t *found)
{
    const uint16_t *years = COT_SEGMENT_COLUMN(text, COT_TEXT_YEARS, uint16_t);
    for (uint32_t i = 0; years && i < text->count; i++)
        found[i / 64] |= (uint64_t)(years[i] - term->low <= term->high - term->low) << i % 64;
    return years != NULL;
}

static bool match_pmids(const cot_segment *text, const cot_term *term, uint64_t *found)
{
    const uint32_t *pmids = COT_SEGMENT_COLUMN(text, COT_TEXT_PMIDS, uint32_t);
    if (!pmids)
        return false;
    for (size_t i = cot_lower_bound_u32(pmids, text->count, term->low);
         i < text->count && pmids[i] <= term->high; i++)
        cot_bit_set(found, i);
    return true;
}

static cot_status match_gene(const cot_matcher *matcher, uint32_t gene, uint64_t *found,
                             cot_error *err)
{
    const cot_annotation *annotation;
    if (cot_index_genes(matcher->index, matcher->block, &annotation, err) != COT_OK)
        return err->status;
    const cot_gene_lists lists = annotation->lists[matcher->gene_source];
    const size_t count = matcher->text->count, total = lists.offsets[count];
    for (uint32_t at = 0; at < total; at++)
        if (lists.genes[at] == gene)
            cot_bit_set(found, cot_lower_bound_u32(lists.offsets, count + 1, at + 1) - 1);
    return COT_OK;
}

cot_status cot_match_term(const cot_matcher *matcher, const cot_term *term, cot_record_set *found,
                          cot_error *err)
{
    const cot_segment *text = matcher->text;
    const size_t word_count = cot_bit_words(text->count);
    memset(found->words, 0, word_count * sizeof *found->words);
    cot_status status = COT_OK;
    if (term->field == COT_FIELD_GENE)
        status = match_gene(matcher, term->gene, found->words, err);
    else if (!(term->field <= COT_FIELD_ABSTRACT ? match_words(matcher, term, found->words)
               : term->field == COT_FIELD_YEAR   ? match_years(text, term, found->words)
               : term->field == COT_FIELD_PMID   ? match_pmids(text, term, found->words)
                                                 : match_labels(text, term, found->words)))
        status = cot_fail_damaged(&text->file, err);
    for (size_t word = 0; word < word_count; word++)
        found->words[word] &= matcher->live.words[word];
    return status;
}
