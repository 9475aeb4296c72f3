/* Each kernel's most similar articles, found while the corpus streams past in blocks. */
#ifndef COT_RELATED_NEAREST_H
#define COT_RELATED_NEAREST_H

#include "base/memory.h"
#include "related/postings.h"
#include "related/vectors.h"

enum {
    COT_NEAREST_BLOCK = 1 << 21, /* the most articles in one block */
    COT_NEAREST_LEVELS = 128,
};

/* How many of a kernel's candidates so far had each level of promise. */
typedef struct {
    uint16_t counts[COT_NEAREST_LEVELS];
} cot_shortlist;

/* The best articles so far. Each kernel has COT_NEIGHBOURS places: one for itself, then its hits by
 * falling similarity and rising PMID. An empty place has a similarity of 0, as has the first. */
typedef struct {
    uint32_t kernel_count;
    uint32_t *pmids;
    float *similarities;
    uint8_t *floors; /* by kernel: enough candidates were better than any below this level */
    cot_shortlist *shortlists; /* touched only by a search of several blocks */
} cot_nearest;

COT_MUST_USE cot_status cot_nearest_init(cot_nearest *nearest, uint32_t kernel_count,
                                         cot_error *err);
void cot_nearest_free(cot_nearest *nearest);

typedef struct {
    uint32_t *pmids;
    float *similarities;
} cot_hits;

static inline cot_hits cot_nearest_hits(const cot_nearest *nearest, size_t kernel)
{
    return (cot_hits){nearest->pmids + kernel * COT_NEIGHBOURS,
                      nearest->similarities + kernel * COT_NEIGHBOURS};
}

/* Some kernels' search of some articles. The caller sets the first five; it borrows the pointers.
 */
typedef struct {
    const cot_queries *queries;
    const uint32_t *kernels;
    uint32_t kernel_count, article_count;
    uint32_t shortlist; /* how many of its most promising articles a kernel scores; under 2^16 */
    cot_probe_terms probes;
    struct cot_block_worker *workers;
    cot_arena arena;
    /* The block in hand. */
    const cot_term_rows *articles;
    uint32_t articles_before;
    cot_postings postings;
} cot_block_search;

/* For blocks of up to `block_size` articles. Free the search after a failure too. */
COT_MUST_USE cot_status cot_block_search_prepare(cot_block_search *search, uint32_t block_size,
                                                 cot_error *err);
/* Borrows the articles until the next call. */
COT_MUST_USE cot_status cot_block_search_load(cot_block_search *search,
                                              const cot_term_rows *articles,
                                              uint32_t articles_before, cot_error *err);
/* Offers the block's articles, each kernel's own excepted, to kernels[first] up to kernels[end]. */
void cot_block_search_run(const cot_block_search *block, uint32_t first, uint32_t end,
                          const cot_nearest *nearest);
void cot_block_search_free(cot_block_search *search);

#endif
