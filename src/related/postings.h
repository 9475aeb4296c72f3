/* A block's articles listed by term, on all threads. */
#ifndef COT_RELATED_POSTINGS_H
#define COT_RELATED_POSTINGS_H

#include "related/queries.h"

/* Each `wanted` term gets its articles, ascending: position << 8 | local weight in 255ths. */
COT_MUST_USE cot_status cot_make_postings(const cot_term_rows *articles, const cot_queries *queries,
                                          const bool *wanted, cot_lists *postings, cot_error *err);

#endif
