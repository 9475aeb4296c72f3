#include "result/label_choice.h"

#include "base/error.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    LEAST_EVIDENCE = 4,      /* articles and titles together */
    ARTICLES_PER_TITLE = 24, /* at most, for a second phrase */
    HALF_VOICE_ARTICLES = 4, /* a leading gene with so few counts half */
    PRIOR_ARTICLES = 100,    /* imagined, without the phrase: what a lone community differs from */
};
static const double LEAST_SUPPORT = 0.2, ONE_GENE_SUPPORT = 0.5;
static const double LEAST_ALONE = 0.2; /* of a phrase's articles, or it is a fragment */
static const double LEAST_LIFT = 2;
static const double MOST_LIFT = 60; /* or a rare phrase would beat one that covers more */
static const double ONE_WORD_FACTOR = 0.7, LEAST_SCORE = 0.55;
static const double COHESION = 0.6;     /* of a phrase's articles, for a longer one to replace it */
static const double SECOND_SHARE = 0.5; /* of the first phrase's score, for another to join it */

typedef struct {
    cot_article_set articles, titles, alone;
} phrase_sets;

static uint32_t size_of(cot_article_set set)
{
    return (uint32_t)__builtin_popcountll(set);
}

/* The set's share of the sample, averaged with its shares of each leading gene's articles: what
 * is written about one member alone gets less than what is written about all. */
static double support_of(const cot_label_sample *sample, cot_article_set set)
{
    double sum = size_of(set) / (double)sample->row_count, voices = 1;
    for (size_t g = 0; g < COT_LEADING_GENES; g++) {
        const double articles = size_of(sample->naming[g]);
        sum += size_of(set & sample->naming[g]) / (articles + HALF_VOICE_ARTICLES);
        voices += articles / (articles + HALF_VOICE_ARTICLES);
    }
    return sum / voices;
}

static bool is_borne_out(const cot_label_sample *sample, const phrase_sets *phrase)
{
    const uint32_t articles = size_of(phrase->articles), titles = size_of(phrase->titles);
    if (titles == 0 || articles + titles < LEAST_EVIDENCE ||
        size_of(phrase->alone) < LEAST_ALONE * articles)
        return false;
    unsigned genes = 0;
    for (size_t g = 0; g < COT_LEADING_GENES; g++)
        genes += (phrase->articles & sample->naming[g]) != 0;
    return genes > 0 &&
           support_of(sample, phrase->articles) >= (genes > 1 ? LEAST_SUPPORT : ONE_GENE_SUPPORT);
}

/* From 0, for a phrase that is nearly as common among all the sampled articles, to 1 for one that
 * is as much the community's own as a sample of this size can show. */
static double distinctiveness_of(const cot_label_sample *sample, uint32_t articles_here,
                                 uint32_t articles_anywhere)
{
    const double highest = ((double)sample->all->row_count + PRIOR_ARTICLES) / sample->row_count;
    const double lift = highest * articles_here / articles_anywhere;
    return lift < LEAST_LIFT ? 0 : fmin(1, log(lift) / log(fmin(highest, MOST_LIFT)));
}

static double merit_of(const cot_label_sample *sample, const cot_label_phrase *phrase)
{
    const double support = support_of(sample, phrase->articles) +
                           support_of(sample, phrase->titles) + support_of(sample, phrase->alone);
    const bool is_one_word = strchr(cot_phrase_key_words(phrase->key) + 1, ' ')[1] == '\0';
    return support * sqrt(cot_phrase_weight(phrase->key)) * (is_one_word ? ONE_WORD_FACTOR : 1);
}

static void add_title(const cot_sampled_article *row, cot_article_set own,
                      const cot_phrase_table *table, phrase_sets *sets)
{
    for (uint32_t at = 0; at < row->use_count; at++)
        if (row->uses[at] & COT_USE_IN_TITLE)
            sets[cot_phrase_table_add(table, row->uses[at])].titles |= own;
}

/* Notes where the phrases of the sample's own titles stand. */
static void find_sets(const cot_label_sample *sample, const cot_phrase_table *table,
                      phrase_sets *sets)
{
    for (uint32_t i = 0; i < sample->row_count; i++)
        add_title(&sample->all->rows[sample->rows[i]], (cot_article_set)1 << i, table, sets);
    for (uint32_t i = 0; i < sample->row_count; i++) {
        const cot_sampled_article *row = &sample->all->rows[sample->rows[i]];
        for (uint32_t at = 0; at < row->use_count; at++) {
            const size_t place = cot_phrase_place(table, row->uses[at]);
            if (table->hashes[place] == 0)
                continue;
            sets[place].articles |= (cot_article_set)1 << i;
            sets[place].alone |= (cot_article_set)((row->uses[at] & COT_USE_ALONE) != 0) << i;
        }
    }
}

static size_t count_title_uses(const cot_label_sample *sample)
{
    size_t count = 0;
    for (uint32_t i = 0; i < sample->row_count; i++) {
        const cot_sampled_article *row = &sample->all->rows[sample->rows[i]];
        for (uint32_t at = 0; at < row->use_count; at++)
            count += row->uses[at] & COT_USE_IN_TITLE;
    }
    return count;
}

typedef struct {
    cot_label_sample *sample;
    cot_phrase_table table;
    phrase_sets *sets; /* beside it; without titles once dealt with */
    bool failed;
} gathering;

static void add_candidate(void *context, const cot_phrase *phrase)
{
    gathering *g = context;
    cot_label_sample *sample = g->sample;
    const uint64_t hash = cot_phrase_hash(phrase);
    phrase_sets *sets = &g->sets[cot_phrase_place(&g->table, hash)];
    if (sets->titles == 0)
        return;
    g->failed |=
        !COT_RESERVE(sample->candidates, sample->candidate_capacity, sample->candidate_count + 1);
    if (g->failed)
        return;
    cot_label_phrase *added = &sample->candidates[sample->candidate_count++];
    *added = (cot_label_phrase){"", hash, sets->articles, sets->titles, sets->alone};
    memcpy(added->key, phrase->key, phrase->key_length);
    sets->titles = 0;
}

static int compare_keys(const void *left, const void *right)
{
    return strcmp(((const cot_label_phrase *)left)->key, ((const cot_label_phrase *)right)->key);
}

cot_status cot_gather_candidates(cot_label_sample *sample, cot_error *err)
{
    cot_arena arena = {0};
    gathering g = {sample, cot_phrase_table_make(count_title_uses(sample), &arena)};
    g.sets = cot_arena_alloc(&arena, g.table.size, sizeof *g.sets);
    cot_status status = arena.failed ? cot_fail_memory(err) : COT_OK;
    cot_article_set titles = 0; /* that give the candidates' keys */
    if (status == COT_OK)
        find_sets(sample, &g.table, g.sets);
    for (phrase_sets *sets = g.sets; status == COT_OK && sets < g.sets + g.table.size; sets++) {
        if (sets->titles != 0 && !is_borne_out(sample, sets))
            sets->titles = 0;
        if (!(sets->titles & titles))
            titles |= sets->titles & -sets->titles;
    }
    cot_index_reader reader = {0};
    for (; status == COT_OK && titles != 0; titles &= titles - 1)
        status = cot_visit_title(sample->all, sample->rows[__builtin_ctzll(titles)], &reader,
                                 add_candidate, &g, err);
    cot_index_reader_free(&reader);
    if (sample->candidate_count > 1)
        qsort(sample->candidates, sample->candidate_count, sizeof *sample->candidates,
              compare_keys);
    cot_arena_free(&arena);
    return status == COT_OK && g.failed ? cot_fail_memory(err) : status;
}

/* The longest phrase that this one is usually part of: not "lateral sclerosis", but all of it. */
static const cot_label_phrase *completed(const cot_label_sample *sample,
                                         const cot_label_phrase *part)
{
    const cot_label_phrase *whole = part;
    for (const cot_label_phrase *other = sample->candidates;
         other < sample->candidates + sample->candidate_count; other++)
        if (size_of(other->articles) >= COHESION * size_of(part->articles) &&
            strlen(other->key) > strlen(whole->key) &&
            strstr(other->key, cot_phrase_key_words(part->key)))
            whole = other;
    return whole;
}

/* Whether a word of one begins as a word of the other does. */
static bool overlap(const char *key, const char *other)
{
    enum { ROOT_BYTES = 7 };
    for (const char *word = cot_phrase_key_words(key), *end; (end = strchr(word + 1, ' '));
         word = end)
        if (memmem(other, strlen(other), word, COT_MIN((size_t)(end - word) + 1, ROOT_BYTES)))
            return true;
    return false;
}

/* The best phrase that says something other than `first`, if there is one. A second subject must
 * show in titles: abstracts list other diseases in passing. */
static const cot_label_phrase *best_candidate(const cot_label_sample *sample,
                                              const cot_label_phrase *first)
{
    const cot_label_phrase *best = NULL;
    for (const cot_label_phrase *next = sample->candidates;
         next < sample->candidates + sample->candidate_count; next++)
        if (next->score > (best ? best->score : LEAST_SCORE) &&
            !(first && (size_of(next->titles) * ARTICLES_PER_TITLE < sample->row_count ||
                        overlap(completed(sample, next)->key, first->key))))
            best = next;
    return best;
}

void cot_choose_phrases(cot_label_sample *sample)
{
    for (size_t i = 0; i < sample->candidate_count; i++) {
        cot_label_phrase *phrase = &sample->candidates[i];
        phrase->score =
            merit_of(sample, phrase) *
            distinctiveness_of(sample, size_of(phrase->articles), phrase->articles_anywhere);
    }
    const cot_label_phrase **chosen = sample->chosen;
    const cot_label_phrase *best =
        sample->candidate_count > 0 ? best_candidate(sample, NULL) : NULL;
    if (!best)
        return;
    chosen[0] = completed(sample, best);
    const cot_label_phrase *second = best_candidate(sample, chosen[0]);
    if (second && second->score >= SECOND_SHARE * best->score)
        chosen[1] = completed(sample, second);
}
