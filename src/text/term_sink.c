#include "text/term_sink.h"

#include "base/memory.h"
#include "base/short_key.h"
#include "text/stem.h"
#include "text/stop_words.h"
#include "text/words.h"

#include <stdlib.h>
#include <string.h>

enum { BATCH_WORDS = 128 };

/* A word as the text spells it. A hit saves folding and the look-up in the vocabulary. */
struct cot_recent_word {
    cot_short_key key;
    uint32_t word, term;
    uint64_t uses; /* not yet in the word's tally */
};

cot_term_sink *cot_term_sink_new(const cot_term_options *options, size_t expected_documents)
{
    cot_term_sink *sink = cot_alloc(1, sizeof *sink);
    if (!sink)
        return NULL;
    sink->options = *options;
    sink->recent_bits = expected_documents > 20000 ? 17 : 15;
    sink->recent = cot_alloc((size_t)1 << sink->recent_bits, sizeof *sink->recent);
    if (sink->recent)
        return sink;
    cot_term_sink_free(sink);
    return NULL;
}

void cot_term_sink_free(cot_term_sink *sink)
{
    if (!sink)
        return;
    free(sink->recent);
    cot_names_free(&sink->words);
    cot_names_free(&sink->terms);
    free(sink->word_tallies);
    free(sink->term_tallies);
    free(sink->entries);
    free(sink);
}

static uint32_t fail(cot_term_sink *sink)
{
    sink->failed = true;
    return COT_NONE;
}

static uint32_t intern_term(cot_term_sink *sink, const char *text, size_t length)
{
    const uint32_t known = sink->terms.count;
    if (!COT_RESERVE(sink->term_tallies, sink->term_capacity, (size_t)known + 1))
        return fail(sink);
    sink->term_tallies[known] = (cot_term_tally){0};
    const uint32_t term = cot_names_add(&sink->terms, text, length);
    return term == COT_NONE ? fail(sink) : term;
}

size_t cot_word_to_term(const cot_term_options *options, char *word, size_t length)
{
    if (length < 2 || strspn(word, "0123456789") == length ||
        (!options->keep_stop_words && cot_is_stop_word(word, length)))
        return 0;
    return options->stem ? cot_stem(word, length) : length;
}

static uint32_t term_of_word(cot_term_sink *sink, char *word, size_t length)
{
    length = cot_word_to_term(&sink->options, word, length);
    return length > 0 ? intern_term(sink, word, length) : COT_NONE;
}

static uint32_t intern_word(cot_term_sink *sink, const char *text, size_t length)
{
    char folded[COT_WORD_BYTES];
    length = cot_fold(text, length, folded, sizeof folded);
    const uint32_t known = sink->words.count;
    if (!COT_RESERVE(sink->word_tallies, sink->word_capacity, (size_t)known + 1))
        return fail(sink);
    const uint32_t word = cot_names_add(&sink->words, folded, length);
    if (word == known)
        sink->word_tallies[word] = (cot_word_tally){term_of_word(sink, folded, length), 0};
    return word == COT_NONE ? fail(sink) : word;
}

static void settle(cot_term_sink *sink, struct cot_recent_word *recent)
{
    if (recent->uses > 0)
        sink->word_tallies[recent->word].uses += recent->uses;
    recent->uses = 0;
}

void cot_term_sink_finish(cot_term_sink *sink)
{
    for (size_t i = 0; i < (size_t)1 << sink->recent_bits; i++)
        settle(sink, &sink->recent[i]);
}

/* A word of the text on its way to a term. */
typedef struct {
    cot_short_key key;
    struct cot_recent_word *recent; /* NULL for a word that is too long to have a key */
    cot_word word;
} lookup;

static inline void start_lookup(const cot_term_sink *sink, const cot_words *words, lookup *next)
{
    const cot_word word = next->word;
    next->recent = NULL;
    if (word.length > COT_SHORT_KEY_BYTES || words->length - word.start < COT_SHORT_KEY_BYTES)
        return;
    next->key = cot_short_key_of(words->text + word.start, word.length);
    next->recent = &sink->recent[cot_short_key_hash(next->key) >> (64 - sink->recent_bits)];
    __builtin_prefetch(next->recent);
}

static uint32_t use_new_word(cot_term_sink *sink, const char *text, const lookup *found)
{
    const uint32_t word = intern_word(sink, text + found->word.start, found->word.length);
    if (word == COT_NONE)
        return COT_NONE;
    cot_word_tally *tally = &sink->word_tallies[word];
    tally->uses++;
    if (found->recent) {
        settle(sink, found->recent);
        *found->recent =
            (struct cot_recent_word){{found->key.low, found->key.high}, word, tally->term};
    }
    return tally->term;
}

/* Counts one use of the word, and returns its term. */
static inline uint32_t finish_lookup(cot_term_sink *sink, const char *text, const lookup *found)
{
    struct cot_recent_word *recent = found->recent;
    if (!recent || (recent->key.low ^ found->key.low) | (recent->key.high ^ found->key.high))
        return use_new_word(sink, text, found);
    recent->uses++;
    return recent->term;
}

static inline void count_term(cot_term_sink *sink, uint32_t term, uint32_t times)
{
    if (term == COT_NONE || times == 0)
        return;
    if (!COT_RESERVE(sink->entries, sink->entry_capacity, sink->entry_count + 1)) {
        fail(sink);
        return;
    }
    /* Whether a term is new to the document cannot be predicted, so this does not branch on it. */
    cot_term_tally *tally = &sink->term_tallies[term];
    sink->entries[sink->entry_count].term = term;
    sink->entry_count += tally->count == 0;
    tally->count += times;
}

uint32_t cot_term_sink_end_document(cot_term_sink *sink)
{
    const size_t start = sink->document_start;
    for (size_t at = start; at < sink->entry_count; at++) {
        cot_term_tally *tally = &sink->term_tallies[sink->entries[at].term];
        sink->entries[at].count = tally->count;
        *tally = (cot_term_tally){tally->documents + 1, 0};
    }
    sink->document_start = sink->entry_count;
    return (uint32_t)(sink->entry_count - start);
}

void cot_term_sink_add_term(cot_term_sink *sink, const char *term, size_t length, uint32_t times)
{
    count_term(sink, intern_term(sink, term, length), times);
}

/* Counts the pair that `term` closes, and makes it the first of the next pair. */
static void count_pair(cot_term_sink *sink, uint32_t *previous, uint32_t term, uint32_t times)
{
    if (term == COT_NONE || (term == *previous && *cot_names_at(&sink->terms, term) == '.'))
        return;
    if (*previous != COT_NONE) {
        char pair[2 * COT_WORD_BYTES];
        char *end = stpcpy(pair, cot_names_at(&sink->terms, *previous));
        end = stpcpy(stpcpy(end, " "), cot_names_at(&sink->terms, term));
        cot_term_sink_add_term(sink, pair, (size_t)(end - pair), times);
    }
    *previous = term;
}

/* Whether text[start, end), which lies between words, ends a sentence. "0.5" ends none. */
static bool ends_sentence(const char *text, size_t start, size_t end, size_t length)
{
    for (size_t at = start; at < end; at++)
        if ((text[at] == '.' || text[at] == '?' || text[at] == '!') &&
            (end - start > 1 || end == length))
            return true;
    return false;
}

static void add_pairs(cot_term_sink *sink, const char *text, size_t length, uint32_t times)
{
    const uint32_t period = intern_term(sink, ".", 1);
    uint32_t previous = COT_NONE;
    size_t gap = 0;
    cot_words words = cot_words_of(text, length);
    for (lookup next = {0}; cot_words_next(&words, &next.word);
         gap = next.word.start + next.word.length) {
        if (ends_sentence(text, gap, next.word.start, length))
            count_pair(sink, &previous, period, times);
        start_lookup(sink, &words, &next);
        count_pair(sink, &previous, finish_lookup(sink, text, &next), times);
    }
    if (ends_sentence(text, gap, length, length))
        count_pair(sink, &previous, period, times);
}

/* Each step takes a batch of words, so that their cache misses overlap. */
static void add_words(cot_term_sink *sink, const char *text, size_t length, uint32_t times)
{
    cot_words words = cot_words_of(text, length);
    for (size_t count = BATCH_WORDS; count == BATCH_WORDS;) {
        lookup batch[BATCH_WORDS];
        for (count = 0; count < BATCH_WORDS && cot_words_next(&words, &batch[count].word); count++)
            start_lookup(sink, &words, &batch[count]);
        uint32_t terms[BATCH_WORDS];
        size_t kept = 0;
        for (size_t i = 0; i < count; i++) {
            terms[kept] = finish_lookup(sink, text, &batch[i]);
            kept += terms[kept] != COT_NONE;
        }
        for (size_t i = 0; i < kept; i++)
            count_term(sink, terms[i], times);
    }
}

void cot_term_sink_add_text(cot_term_sink *sink, const char *text, size_t length, uint32_t times)
{
    if (sink->options.bigrams)
        add_pairs(sink, text, length, times);
    else
        add_words(sink, text, length, times);
}
