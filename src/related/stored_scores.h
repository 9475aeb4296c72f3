/* The scores of one kernel at a time, from a stored build.
 *
 * They are worked out from the stored vectors, of which only the needed pages are read. Format 1
 * holds no vectors, but each kernel's highest scores. */
#ifndef COT_RELATED_STORED_SCORES_H
#define COT_RELATED_STORED_SCORES_H

#include "related/vectors.h"
#include "store/paged.h"

typedef struct {
    cot_store *store;
    uint32_t kernel_count;
    uint64_t *offsets; /* by kernel: of its bases, or in format 1 of its pairs */
    float *floors;     /* only in format 1. By kernel: every score from this up was kept. */
    cot_paged bases, base_offsets, base_kernels;
    bool *base_is_read;
    cot_kernel_vectors vectors; /* its lists are the arrays above */
} cot_stored_scores;

/* These record failures in the store, which is borrowed. Free the scores after one too. */
void cot_stored_scores_open(cot_store *store, uint32_t kernel_count, cot_stored_scores *scores);
void cot_stored_scores_of(cot_stored_scores *scores, uint32_t kernel, cot_cosines *cosines);
/* Makes all of scores->vectors usable. Not for format 1. */
void cot_stored_scores_read_all(cot_stored_scores *scores);
void cot_stored_scores_free(cot_stored_scores *scores);

/* The offsets of `count` lists, each of `shortest` to `longest` items, that fill `values`. */
uint64_t *cot_read_offsets(cot_store *store, const char *name, const char *values, uint32_t count,
                           uint64_t shortest, uint64_t longest);

#endif
