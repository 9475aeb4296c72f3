#include "index/query/phrases.h"

#include <stdio.h>

/* The entries that one word of a query stands for. */
typedef struct {
    cot_entry_range range;
    uint64_t *chosen; /* a bit for each of the range, or NULL for all */
} entry_set;

typedef struct {
    const cot_term *term;
    unsigned parts; /* of COT_IN_TEXT */
    entry_set words[COT_PHRASE_MOST_WORDS];
    cot_entry_range gaps, breaks, own; /* own: all entries of the kind that is searched */
    bool leads[256];                   /* with which the first word or a break can begin */
    cot_arena arena;
} phrase;

static inline bool is_in(uint32_t entry, const entry_set *set)
{
    return cot_entry_within(entry, set->range) &&
           (!set->chosen || cot_bit(set->chosen, entry - set->range.first));
}

static void mark_leads(const cot_codes *codes, cot_entry_range range, bool *leads)
{
    uint32_t common = 0;
    for (uint32_t rank = 0; rank < codes->common_count; rank++)
        if (cot_entry_within(codes->common[rank], range)) {
            leads[cot_code_split(rank).lead] = true;
            common++;
        }
    const int last = cot_code_split(COT_COMMON_CODES + range.end - 1).lead;
    if (common < range.end - range.first)
        for (int lead = cot_code_split(COT_COMMON_CODES + range.first).lead; lead <= last; lead++)
            leads[lead] = true;
}

/* Punctuation may lie between the words of a phrase; a break may not. */
static bool goes_on(const phrase *sought, cot_codes codes)
{
    size_t matched = 1;
    while (matched < sought->term->word_count && cot_codes_remain(&codes)) {
        const uint32_t entry = cot_codes_next(&codes);
        if (is_in(entry, &sought->words[matched]))
            matched++;
        else if (!cot_entry_within(entry, sought->gaps))
            break;
    }
    return matched == sought->term->word_count;
}

static bool holds_phrase(const phrase *sought, cot_codes codes)
{
    for (bool in_field = sought->parts & COT_IN_TITLE; cot_codes_skip_to(&codes, sought->leads);) {
        const uint32_t entry = cot_codes_next(&codes);
        if (in_field && is_in(entry, sought->words) && goes_on(sought, codes))
            return true;
        if (cot_entry_within(entry, sought->breaks) && sought->parts == COT_IN_TITLE)
            break;
        in_field |= cot_entry_within(entry, sought->breaks);
    }
    return false;
}

/* Follows each run of the words in which no two are too far apart, until one has them all. */
static bool holds_near(const phrase *sought, cot_codes codes)
{
    const size_t count = sought->term->word_count;
    uint64_t met = 0, between = 0;
    for (bool in_field = sought->parts & COT_IN_TITLE; cot_codes_remain(&codes);) {
        const uint32_t entry = cot_codes_next(&codes);
        if (cot_entry_within(entry, sought->breaks)) {
            in_field = sought->parts & COT_IN_ABSTRACT;
            met = 0;
        } else if (in_field && cot_entry_within(entry, sought->own)) {
            uint64_t fits = 0;
            for (size_t i = 0; i < count; i++)
                fits |= (uint64_t)is_in(entry, &sought->words[i]) << i;
            between = fits ? 0 : between + 1;
            fits &= ~met;
            met = between > sought->term->tag.distance ? 0 : met | (fits & -fits);
            if (met == UINT64_MAX >> (64 - count))
                return true;
        }
    }
    return false;
}

/* Clears the bits of the records that hold the words, but not as the term wants them. */
static bool keep_phrases(const cot_segment *text, phrase *sought, uint64_t *found)
{
    bool has_leads = false;
    for (uint32_t word = 0; word < cot_bit_words(text->count); word++)
        for (uint64_t rest = found[word]; rest != 0; rest &= rest - 1) {
            const uint32_t bit = (uint32_t)__builtin_ctzll(rest);
            cot_codes codes;
            if (!cot_segment_codes(text, 64 * word + bit, &codes))
                return false;
            if (!has_leads) {
                mark_leads(&codes, sought->words[0].range, sought->leads);
                mark_leads(&codes, sought->breaks, sought->leads);
                has_leads = true;
            }
            const bool holds =
                sought->term->tag.is_near ? holds_near(sought, codes) : holds_phrase(sought, codes);
            found[word] ^= (uint64_t)!holds << bit;
        }
    if (has_leads)
        cot_section_release(&text->file, COT_TEXT_CODES);
    return true;
}

/* The letters before the first star give a range of entries. Any after it choose among those. */
static bool mark_word(const cot_segment *text, cot_entry_kind kind, size_t number, phrase *sought,
                      uint64_t *holders)
{
    const char *pattern = sought->term->words[number].folded, *star = strchrnul(pattern, '*');
    const bool title_only = sought->parts == COT_IN_TITLE;
    entry_set *set = &sought->words[number];
    char folded[COT_LABEL_BYTES];
    snprintf(folded, sizeof folded, "%.*s", (int)(star - pattern), pattern);
    if (!cot_segment_find(text, kind, folded, *star, &set->range))
        return false;
    if (!*star || !star[1]) {
        if (set->range.first < set->range.end)
            cot_section_expect_items(&text->file, COT_TEXT_POSTING_OFFSETS, set->range.first,
                                     set->range.end - set->range.first);
        return cot_segment_mark(text, set->range, title_only, holders);
    }
    set->chosen = cot_arena_alloc(&sought->arena, cot_bit_words(set->range.end - set->range.first),
                                  sizeof *set->chosen);
    for (uint32_t entry = set->range.first; set->chosen && entry < set->range.end; entry++) {
        const cot_bytes spelling = cot_segment_spelling(text, entry);
        if (!spelling.data)
            return false;
        const size_t length = cot_entry_fold(kind, spelling.data, spelling.size, folded);
        if (!cot_fits_pattern(pattern, folded, length))
            continue;
        cot_bit_set(set->chosen, entry - set->range.first);
        if (!cot_segment_mark(text, (cot_entry_range){entry, entry + 1}, title_only, holders))
            return false;
    }
    return set->chosen != NULL;
}

static bool narrow(const cot_segment *text, cot_entry_kind kind, phrase *sought, uint64_t *found)
{
    const size_t word_count = cot_bit_words(text->count);
    for (size_t i = 0; i < sought->term->word_count; i++) {
        cot_record_set holders;
        memset(holders.words, 0, word_count * sizeof *found);
        if (!mark_word(text, kind, i, sought, holders.words))
            return false;
        uint64_t any = 0;
        for (size_t word = 0; word < word_count; word++)
            any |= found[word] &= holders.words[word];
        if (any == 0)
            return true;
    }
    if (sought->term->word_count == 1 && sought->parts != COT_IN_ABSTRACT)
        return true;
    sought->gaps = cot_entries_of(text, COT_ENTRY_GAP);
    sought->breaks = cot_entries_of(text, COT_ENTRY_BREAK);
    sought->own = cot_entries_of(text, kind);
    return (kind == COT_ENTRY_WORD || cot_segment_find(text, kind, "\n", false, &sought->breaks)) &&
           keep_phrases(text, sought, found);
}

cot_status cot_match_phrase(const cot_segment *text, cot_entry_kind kind, const cot_term *term,
                            const uint64_t *candidates, uint64_t *found, cot_error *err)
{
    const size_t word_count = cot_bit_words(text->count);
    phrase sought = {term, kind == COT_ENTRY_WORD ? term->tag.parts & COT_IN_TEXT : COT_IN_TEXT};
    cot_record_set kept;
    for (size_t word = 0; word < word_count; word++)
        kept.words[word] = candidates[word] & ~found[word];
    const cot_status status = narrow(text, kind, &sought, kept.words) ? COT_OK
                              : sought.arena.failed                   ? cot_fail_memory(err)
                                                    : cot_fail_damaged(&text->file, err);
    for (size_t word = 0; word < word_count; word++)
        found[word] |= kept.words[word];
    cot_arena_free(&sought.arena);
    return status;
}
