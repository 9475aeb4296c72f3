/* Each kernel's most similar articles, found while the corpus streams past in blocks. */
#ifndef COT_RELATED_NEAREST_H
#define COT_RELATED_NEAREST_H

#include "related/pmra.h"

#include <coterie/lists.h>
#include <coterie/status.h>

#define COT_NEAREST_BLOCK 16384 /* the most articles in one block */

/* The best articles so far. Each kernel has `depth` hits, a heap with the worst on top. A hit is
 * cot_ranked(similarity, PMID). The hits do not depend on how the corpus is cut into blocks. */
typedef struct {
    uint32_t kernel_count, depth;
    uint64_t *hits;
} cot_nearest;

COT_MUST_USE cot_status cot_nearest_init(cot_nearest *nearest, uint32_t kernel_count,
                                         uint32_t depth, cot_error *err);
void cot_nearest_free(cot_nearest *nearest);

/* Offers every article of the block to every kernel but itself. The kernels' weights are local *
 * idf, the block's are local, and all terms are below `term_count`. It is fastest with each
 * kernel's heaviest terms first. */
COT_MUST_USE cot_status cot_nearest_search(cot_nearest *nearest, const cot_term_rows *kernels,
                                           const cot_term_rows *block, uint32_t term_count,
                                           cot_error *err);
/* The same by scoring every pair: the reference for tests. */
COT_MUST_USE cot_status cot_nearest_search_plainly(cot_nearest *nearest,
                                                   const cot_term_rows *kernels,
                                                   const cot_term_rows *block, uint32_t term_count,
                                                   cot_error *err);

/* Writes the PMIDs of a kernel's hits, best first, and returns how many. Its heap is used up. */
uint32_t cot_nearest_take(cot_nearest *nearest, uint32_t kernel, uint32_t *pmids);

#endif
