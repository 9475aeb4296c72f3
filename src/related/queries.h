/* Kernels as queries: the weights of their terms, and the terms by which to look for neighbours. */
#ifndef COT_RELATED_QUERIES_H
#define COT_RELATED_QUERIES_H

#include "related/pmra.h"

#include <coterie/status.h>

enum { COT_MAX_PROBES = 4096 };

/* A kernel's probes are its first `count` terms. Of the lists of those from `whole` on, only a
 * share is read. */
typedef struct {
    uint16_t whole, count;
    float share;
    double weight; /* of them all, plus one */
} cot_probes;

/* Owns its arrays. */
typedef struct {
    cot_term_rows rows;
    cot_probes *probes;
    uint32_t term_count;
    float *idf; /* by term */
    cot_local_weights *locals;
} cot_queries;

/* Of a kernel's i-th term: local * idf, in units of 1 / COT_PMRA_UNIT. */
static inline uint32_t cot_query_weight(const cot_queries *queries, const cot_term_row *kernel,
                                        uint32_t i)
{
    const double idf = queries->idf[kernel->terms[i] >> COT_COUNT_BITS];
    const uint32_t local = (*queries->locals)[kernel->length][kernel->terms[i] & COT_COUNT_MASK];
    return (uint32_t)(local * idf + 0.5);
}

typedef struct {
    uint32_t article_count, term_count;
    const uint32_t *articles_of_term;
    double budget; /* for the articles of one kernel's probes, summed */
} cot_term_census;

/* Completes queries that have only their rows. Free them after a failure too. */
COT_MUST_USE cot_status cot_queries_prepare(cot_queries *queries, const cot_term_census *census,
                                            cot_error *err);
void cot_queries_free(cot_queries *queries);

#endif
