/* PubMed's model of similar articles (Lin and Wilbur 2007, BMC Bioinformatics 8:423):
 *
 *     similarity(c, d) = sum over shared terms of local(c) * local(d) * idf
 *
 * Weights are held in fixed point, so that a sum does not depend on the order of its terms. */
#ifndef COT_RELATED_PMRA_H
#define COT_RELATED_PMRA_H

#include "base/memory.h"

#include <coterie/lists.h>
#include <math.h>
#include <stdlib.h>

#define COT_PMRA_UNIT 0x1p24

/* The chance that an article of `length` terms is about a term that it uses `count` times. */
static inline double cot_pmra_local(uint32_t count, uint32_t length)
{
    const double lambda = 0.022, mu = 0.013;
    return 1 / (1 + exp((count - 1.0) * log(mu / lambda) + (lambda - mu) * length));
}

/* Zero for a term that half of all articles use: sharing it must not count against a pair. */
static inline double cot_pmra_idf(uint64_t articles_with_term, uint64_t articles)
{
    const double with = (double)articles_with_term, without = (double)articles - with;
    return fmax(0, log((without + 0.5) / (with + 0.5)));
}

/* Beyond these, counts and lengths are taken as the highest: only a full text has them. */
enum { COT_PMRA_COUNTS = 64, COT_PMRA_LENGTHS = 2048 };

/* By length and count: the local weight, in units of 1 / COT_PMRA_UNIT. */
typedef uint32_t cot_local_weights[COT_PMRA_LENGTHS][COT_PMRA_COUNTS];

static inline void cot_local_weights_fill(cot_local_weights weights)
{
#pragma omp parallel for schedule(dynamic, 64)
    for (uint32_t length = 0; length < COT_PMRA_LENGTHS; length++)
        for (uint32_t count = 0; count < COT_PMRA_COUNTS; count++)
            weights[length][count] =
                (uint32_t)(cot_pmra_local(count, length) * COT_PMRA_UNIT + 0.5);
}

enum { COT_COUNT_BITS = 8, COT_COUNT_MASK = 255 };

/* An article as its terms. */
typedef struct {
    uint32_t *terms; /* term << COT_COUNT_BITS | count, each term once */
    uint32_t pmid;
    uint16_t count;
    uint16_t length; /* in terms, those that are not listed too */
} cot_term_row;

/* The arena holds the rows, and those terms that are not borrowed. */
typedef struct {
    cot_term_row *items;
    uint32_t count;
    bool is_scattered; /* they will be read often and in no order, which repays huge pages */
    cot_arena arena;
} cot_term_rows;

static inline void cot_term_rows_free(cot_term_rows *rows)
{
    cot_arena_free(&rows->arena);
    *rows = (cot_term_rows){0};
}

#endif
