/* A block's articles listed by term, on all threads. */
#ifndef COT_RELATED_POSTINGS_H
#define COT_RELATED_POSTINGS_H

#include "related/queries.h"

/* The terms that some kernels probe, each with the number of its list. Owns its arrays. */
typedef struct {
    bool *is_probe;
    uint32_t *list_of_term, count;
} cot_probe_terms;

/* Free the terms after a failure too. */
COT_MUST_USE cot_status cot_probe_terms_find(const cot_queries *queries, const uint32_t *kernels,
                                             uint32_t kernel_count, cot_probe_terms *terms,
                                             cot_error *err);
void cot_probe_terms_free(cot_probe_terms *terms);

/* Starts zeroed. Free its lists, after a failure too. */
typedef struct {
    cot_lists lists; /* by probe, ascending: position << 8 | local weight in 255ths */
    size_t capacity;
} cot_postings;

/* Replaces those of an earlier block, in the same memory if they fit. */
COT_MUST_USE cot_status cot_make_postings(const cot_term_rows *articles, const cot_queries *queries,
                                          const cot_probe_terms *terms, cot_postings *postings,
                                          cot_error *err);

#endif
