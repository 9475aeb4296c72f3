/* The steps that options stand for. bench/ablation.c leaves them out one by one. */
#ifndef COT_COMMUNITY_RECIPE_H
#define COT_COMMUNITY_RECIPE_H

#include "community/ties.h"

#include <coterie/community.h>

typedef struct {
    cot_community_options options;
    cot_tuning tuning;
    bool backbone; /* betweenness works on the strongest edges alone */
    bool divide;   /* without it, the polish starts from single vertices */
    bool polish;
    bool coassignment; /* else the reducer is the master list */
    bool guests;       /* a run may also seat a vertex in other groups that it is tied to */
    bool crossing;     /* further communities cut across the homes */
    bool has_scores;   /* the weights come from link scores */
} cot_recipe;

/* The share of their weight that a crossing community's members must have outside their homes. */
static inline double cot_recipe_least_away(const cot_recipe *recipe)
{
    return recipe->has_scores ? recipe->tuning.score_away : recipe->tuning.weight_away;
}

cot_recipe cot_recipe_for(const cot_graph *graph, const cot_community_options *options);

/* As cot_ensemble_init, but a graph without edges is allowed, and will have no communities. */
COT_MUST_USE cot_status cot_ensemble_allocate(const cot_graph *graph,
                                              const cot_community_options *options,
                                              cot_ensemble *ensemble, cot_error *err);

/* As cot_ensemble_run and cot_ensemble_reduce. `ties` starts zeroed, is made by the first of them
 * that needs it, and is the caller's to free. */
COT_MUST_USE cot_status cot_recipe_run(const cot_graph *graph, const cot_recipe *recipe,
                                       cot_ties *ties, cot_shard shard, cot_ensemble *ensemble,
                                       cot_error *err);
COT_MUST_USE cot_status cot_recipe_reduce(const cot_graph *graph, const cot_recipe *recipe,
                                          cot_ties *ties, const cot_ensemble *ensemble,
                                          cot_communities *communities, cot_error *err);

#endif
