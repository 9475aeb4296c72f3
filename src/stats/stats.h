/* Tail probabilities and false-discovery control. All thread-safe. */
#ifndef COT_STATS_STATS_H
#define COT_STATS_STATS_H

#include <coterie/status.h>
#include <stdint.h>

/* The chance of `hits` or more marked items among `drawn` of `population`, of which `marked` are
 * marked: Fisher's exact test, one-sided. */
double cot_hypergeometric_tail(uint64_t hits, uint64_t drawn, uint64_t marked, uint64_t population);

/* Two samples that may overlap: what is only in the first, only in the second, and in both. */
typedef struct {
    uint64_t only[2], both;
} cot_overlap;

/* The chance that the share of hits in sample `side` exceeds the other's by as much or more, if the
 * hits fell at random on the two together. Where the samples are apart, or one lies within the
 * other, this is Fisher's exact test, one-sided. */
double cot_overlap_tail(cot_overlap hits, cot_overlap sizes, int side);

/* Benjamini-Hochberg q-values. `test_count` may exceed `count`: the other tests count as p = 1. */
COT_MUST_USE cot_status cot_false_discovery_rates(const double *p, uint32_t count,
                                                  uint64_t test_count, double *q, cot_error *err);

#endif
