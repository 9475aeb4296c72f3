/* Prints a graph's default communities as GMT, with the named steps of the method left out. */
#include "base/error.h"
#include "base/log.h"
#include "base/memory.h"
#include "community/recipe.h"

#include <stdio.h>
#include <stdlib.h>

static cot_status leave_out(cot_recipe *recipe, const char *step, cot_error *err)
{
    const struct {
        const char *name;
        bool *used;
    } steps[] = {{"shared-neighbours", &recipe->shared_neighbours},
                 {"betweenness", &recipe->divide},
                 {"polish", &recipe->polish},
                 {"co-assignment", &recipe->coassignment},
                 {"guests", &recipe->guests},
                 {"crossing", &recipe->crossing}};
    for (size_t i = 0; i < COT_COUNT(steps); i++) {
        if (strcmp(step, steps[i].name) != 0)
            continue;
        *steps[i].used = false;
        return recipe->divide || recipe->polish
                   ? COT_OK
                   : cot_fail(err, COT_ERR_USAGE, "a run needs betweenness or the polish");
    }
    return cot_fail(err, COT_ERR_USAGE, "no step is called %s", step);
}

static void print_communities(const cot_graph *graph, const cot_lists *members)
{
    for (uint32_t c = 0; c < members->count; c++) {
        printf("C%u\t", c + 1);
        for (size_t m = 0; m < cot_lists_length(members, c); m++)
            printf("\t%s", graph->names[cot_lists_at(members, c)[m]]);
        putchar('\n');
    }
}

int main(int argc, char **argv)
{
    if (argc < 4) {
        cot_log_error("usage: ablation GRAPH RUNS SEED [STEP...]");
        return 2;
    }
    cot_error err = {0};
    cot_graph graph = {0};
    cot_ties ties = {0};
    cot_ensemble ensemble = {0};
    cot_communities communities = {0};
    cot_community_options options = cot_community_defaults(false);
    options.runs = (uint32_t)strtoul(argv[2], NULL, 10);
    options.seed = strtoull(argv[3], NULL, 10);

    cot_status status = cot_graph_read(argv[1], &graph, &err);
    cot_recipe recipe = cot_recipe_for(&graph, &options);
    for (int i = 4; status == COT_OK && i < argc; i++)
        status = leave_out(&recipe, argv[i], &err);
    if (status == COT_OK)
        status = cot_ensemble_init(&graph, &options, &ensemble, &err);
    if (status == COT_OK)
        status = cot_recipe_run(&graph, &recipe, &ties, (cot_shard){0}, &ensemble, &err);
    if (status == COT_OK)
        status = cot_recipe_reduce(&graph, &recipe, &ties, &ensemble, &communities, &err);
    if (status == COT_OK)
        print_communities(&graph, &communities.members);
    else
        cot_log_error("%s", err.message);
    cot_communities_free(&communities);
    cot_ensemble_free(&ensemble);
    cot_ties_free(&ties);
    cot_graph_free(&graph);
    return status != COT_OK;
}
