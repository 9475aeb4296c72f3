/* How often the runs put an edge's ends into one group. */
#ifndef COT_COMMUNITY_MEETINGS_H
#define COT_COMMUNITY_MEETINGS_H

#include <coterie/community.h>

/* Returns a count of runs for each edge, for free(); NULL when out of memory. */
COT_MUST_USE float *cot_count_meetings(const cot_graph *graph, const cot_ensemble *ensemble,
                                       uint32_t level);

#endif
