/* Reading a partition off the order in which a run split the graph. */
#ifndef COT_COMMUNITY_HIERARCHY_H
#define COT_COMMUNITY_HIERARCHY_H

#include "community/divide.h"

/* For each resolution in turn, gives each vertex its group at the moment when the graph's
 * modularity, with its weights, was highest. An infinite resolution gives the final groups. */
COT_MUST_USE cot_status cot_cut_hierarchy(const cot_graph *graph, const cot_division *division,
                                          const double *resolutions, uint32_t cut_count,
                                          uint32_t *labels, cot_error *err);

#endif
