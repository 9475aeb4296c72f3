/* Communities as a reducer finds them. Stability and support rest on the vertices at home, so that
 * a few famous guests cannot lift every community that they visit. */
#ifndef COT_COMMUNITY_UNRANKED_H
#define COT_COMMUNITY_UNRANKED_H

#include "base/memory.h"
#include "community/memberships.h"

/* Starts zeroed. Some numbers below `count` may have no members. */
typedef struct {
    uint32_t count;
    uint32_t crossing_count; /* the last ones */
    cot_memberships memberships;

    /* Filled by cot_unranked_settle. */
    uint32_t *homes, *home_weights; /* by vertex */
    cot_lists residents;            /* by community: the vertices at home there */
    double *stability, *support;    /* by community, with room for one more for each vertex */
    cot_arena arena;
} cot_unranked;

COT_MUST_USE cot_status cot_unranked_settle(cot_unranked *found, const cot_graph *graph,
                                            const cot_ensemble *ensemble, cot_error *err);
void cot_unranked_free(cot_unranked *found);

#endif
