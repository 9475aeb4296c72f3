/* What a gene's kernels say for each other: the length by which its profile is divided. */
#ifndef COT_RELATED_SELF_EVIDENCE_H
#define COT_RELATED_SELF_EVIDENCE_H

#include "related/kernels.h"
#include "related/vectors.h"

/* For each gene whose sum is 0: the evidence of all ordered pairs of its kept kernels, each with
 * itself too. */
COT_MUST_USE cot_status cot_sum_self_evidence(const cot_kernels *kernels,
                                              const cot_kernel_vectors *vectors, double *sums,
                                              cot_error *err);

/* What the evidence of `count` kernels becomes, on average, when they are `new_count`. */
static inline double cot_scale_evidence(double evidence, double count, double new_count)
{
    if (new_count <= 1 || count <= 1)
        return new_count;
    return new_count + (evidence - count) * new_count * (new_count - 1) / (count * (count - 1));
}

#endif
