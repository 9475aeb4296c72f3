/* An index's articles as pmra weights, block by block, over the terms that some kernels use. */
#ifndef COT_RELATED_CORPUS_TERMS_H
#define COT_RELATED_CORPUS_TERMS_H

#include "base/names.h"
#include "related/pmra.h"

#include <coterie/index.h>

typedef struct {
    const cot_index *index;
    cot_selection articles;
    cot_names terms;
    cot_term_rows kernels; /* weighted by local * idf, heaviest first */
    uint32_t block_count;
    cot_term_rows *blocks; /* those kept from counting; the rest are read again */
} cot_corpus_terms;

/* About how much memory a corpus takes at its peak. */
uint64_t cot_corpus_terms_bytes(const cot_index *index, uint32_t kernel_count);

/* Reads the whole corpus once, to count the articles with each term. The kernels are given as
 * numbers of documents. May return COT_INTERRUPTED. Free the corpus after a failure too. */
COT_MUST_USE cot_status cot_corpus_terms_open(const cot_index *index, const uint32_t *documents,
                                              uint32_t kernel_count, cot_corpus_terms *corpus,
                                              cot_error *err);
/* Hands over a block of COT_NEAREST_BLOCK articles, in order of PMID, for the caller to free. */
COT_MUST_USE cot_status cot_corpus_terms_take(cot_corpus_terms *corpus, uint32_t number,
                                              cot_term_rows *block, cot_error *err);
void cot_corpus_terms_free(cot_corpus_terms *corpus);

#endif
