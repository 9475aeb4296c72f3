#include "community/recipe.h"

static bool weights_differ(const cot_graph *graph)
{
    for (uint32_t e = 1; graph->weights && e < graph->edge_count; e++)
        if (graph->weights[e] != graph->weights[0])
            return true;
    return false;
}

cot_recipe cot_recipe_for(const cot_graph *graph, const cot_community_options *options)
{
    const bool own = options->method == COT_METHOD_BETWEENNESS && !options->paper;
    /* Betweenness ignores weights, so the backbone is their only way into Girvan-Newman. */
    const bool weighted_classic =
        options->method == COT_METHOD_GIRVAN_NEWMAN && !options->paper && weights_differ(graph);
    cot_tuning tuning = cot_default_tuning();
    tuning.detours *= own;
    return (cot_recipe){.options = *options,
                        .tuning = tuning,
                        .backbone = own || weighted_classic,
                        .divide = options->method != COT_METHOD_LEIDEN,
                        .polish = own,
                        .coassignment = !options->paper,
                        .guests = own,
                        .crossing = own,
                        .has_scores = graph->weight_kind != COT_WEIGHTS_PLAIN};
}
