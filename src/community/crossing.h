/* Communities that cut across the others: pathways cross, and the strongest grouping of a gene
 * hides its second strongest. */
#ifndef COT_COMMUNITY_CROSSING_H
#define COT_COMMUNITY_CROSSING_H

#include "community/recipe.h"
#include "community/unranked.h"

/* Adds them to settled communities. No vertex changes its home. */
COT_MUST_USE cot_status cot_add_crossing(const cot_graph *graph, const cot_recipe *recipe,
                                         const cot_ties *ties, const cot_ensemble *ensemble,
                                         cot_unranked *found, cot_error *err);

#endif
