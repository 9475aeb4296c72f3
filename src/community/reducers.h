/* The two ways from many partitions to one list of weighted communities. */
#ifndef COT_COMMUNITY_REDUCERS_H
#define COT_COMMUNITY_REDUCERS_H

#include "community/ties.h"
#include "community/unranked.h"

/* Wilkinson and Huberman's reducer. A vertex's weights add up to the runs that hold it. */
COT_MUST_USE cot_status cot_reduce_master_list(const cot_ensemble *ensemble, cot_unranked *found,
                                               cot_error *err);

/* Cores of vertices that mostly land together, each with the vertices that often join it. Given
 * `ties`, which may be NULL, the runs seat guests too. */
COT_MUST_USE cot_status cot_reduce_coassignment(const cot_graph *graph, const cot_ties *ties,
                                                const cot_ensemble *ensemble, cot_unranked *found,
                                                cot_error *err);

#endif
