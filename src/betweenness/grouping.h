/* Ordering and delaying sources so that the lanes of a group take the same steps together. */
#ifndef COT_BETWEENNESS_GROUPING_H
#define COT_BETWEENNESS_GROUPING_H

#include "betweenness/layout.h"

typedef struct {
    struct cot_bearings *bearings; /* by source */
    float *remoteness;             /* by vertex: its mean distance from the landmarks */
    double mean_distance;          /* the mean of those */
    uint64_t *order;
    cot_source *ordered;
} cot_grouping;

void cot_grouping_init(cot_grouping *grouping, uint32_t vertex_count, cot_local_memory *memory);

/* Changes the order and delays of a rearranged layout's sources, and the direction of its edges.
 * All of it serves speed alone: any choice gives the same scores, but for rounding. */
void cot_group_sources(cot_grouping *grouping, cot_layout *layout, uint32_t batch_size,
                       const cot_kernel_functions *kernel, cot_kernel_space *space);

#endif
