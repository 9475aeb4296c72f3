/* The runs of each method. */
#include "base/call.h"
#include "base/error.h"
#include "community/engine.h"
#include "community/groups.h"
#include "community/hierarchy.h"
#include "community/leiden.h"
#include "community/polish.h"
#include "community/recipe.h"
#include "graph/strongest.h"

#include <math.h>
#include <stdlib.h>

enum { DEFAULT_RUNS = 50, DEFAULT_SEED = 1, LEVEL_COUNT = 3 };

/* Each level has this fraction of the resolution of the one before. */
static const double LEVEL_STEP = 0.2;

typedef struct {
    const cot_graph *graph;
    const cot_recipe *recipe;
    cot_ensemble *ensemble;
    cot_ties *ties;
    bool *included;       /* by vertex */
    cot_graph thinned;    /* the backbone or the giant component, where one is needed */
    const cot_graph *cut; /* what the runs divide: `thinned` or `graph` */
    uint32_t *done;       /* the runs, in the order in which they end */
    uint32_t done_count, reported_count;
} ensemble_job;

cot_community_options cot_community_defaults(bool paper)
{
    return (cot_community_options){.method = COT_METHOD_BETWEENNESS,
                                   .paper = paper,
                                   .runs = DEFAULT_RUNS,
                                   .seed = DEFAULT_SEED,
                                   .grain = 1};
}

cot_status cot_ensemble_allocate(const cot_graph *graph, const cot_community_options *options,
                                 cot_ensemble *ensemble, cot_error *err)
{
    *ensemble = (cot_ensemble){0};
    if (options->runs < 1 || options->runs > COT_MAX_RUNS)
        return cot_fail(err, COT_ERR_USAGE, "runs must be between 1 and %d", COT_MAX_RUNS);
    if (!(options->grain >= 1 / COT_MAX_GRAIN && options->grain <= COT_MAX_GRAIN))
        return cot_fail(err, COT_ERR_USAGE, "grain must be between %g and %g", 1 / COT_MAX_GRAIN,
                        COT_MAX_GRAIN);
    if (options->paper && options->method == COT_METHOD_BETWEENNESS && options->grain != 1)
        return cot_fail(err, COT_ERR_USAGE,
                        "the paper's stopping rule fixes the grain: leave out the grain or the "
                        "preset");

    const uint32_t runs = options->method == COT_METHOD_GIRVAN_NEWMAN ? 1 : options->runs;
    *ensemble = (cot_ensemble){
        .run_count = runs,
        .level_count = LEVEL_COUNT,
        .vertex_count = graph->vertex_count,
        .labels = cot_alloc((size_t)runs * LEVEL_COUNT * graph->vertex_count, sizeof(uint32_t)),
        .finished = cot_alloc(runs, sizeof(bool))};
    if (ensemble->labels && ensemble->finished)
        return COT_OK;
    cot_ensemble_free(ensemble);
    return cot_fail_memory(err);
}

cot_status cot_ensemble_init(const cot_graph *graph, const cot_community_options *options,
                             cot_ensemble *ensemble, cot_error *err)
{
    *ensemble = (cot_ensemble){0};
    return graph->edge_count == 0
               ? cot_fail(err, COT_ERR_EMPTY, "the network has no edges, so it has no communities")
               : cot_ensemble_allocate(graph, options, ensemble, err);
}

void cot_ensemble_free(cot_ensemble *ensemble)
{
    free(ensemble->labels);
    free(ensemble->finished);
    *ensemble = (cot_ensemble){0};
}

/* Of components of equal size, the one with the lowest vertex counts as the giant. */
static cot_status keep_giant_component(ensemble_job *job, cot_error *err)
{
    const cot_graph *graph = job->graph;
    cot_arena arena = {0};
    uint32_t *components = cot_arena_alloc(&arena, graph->vertex_count, sizeof *components);
    uint32_t *sizes = cot_arena_alloc(&arena, graph->vertex_count, sizeof *sizes);
    cot_edge *edges = cot_arena_alloc(&arena, graph->edge_count, sizeof *edges);
    if (arena.failed) {
        cot_arena_free(&arena);
        return cot_fail_memory(err);
    }
    const uint32_t component_count = cot_graph_components(graph, components);
    for (uint32_t v = 0; v < graph->vertex_count; v++)
        sizes[components[v]]++;
    uint32_t giant = 0, edge_count = 0;
    for (uint32_t c = 1; c < component_count; c++)
        if (sizes[c] > sizes[giant])
            giant = c;
    for (uint32_t v = 0; v < graph->vertex_count; v++)
        job->included[v] = components[v] == giant;
    for (uint32_t e = 0; e < graph->edge_count; e++)
        if (job->included[graph->edges[e].source])
            edges[edge_count++] = graph->edges[e];
    const cot_status status =
        cot_graph_from_edges(graph->vertex_count, edges, NULL, edge_count, &job->thinned, err);
    cot_arena_free(&arena);
    return status;
}

static cot_status prepare(ensemble_job *job, cot_error *err)
{
    const cot_graph *graph = job->graph;
    const cot_recipe *recipe = job->recipe;
    job->cut = recipe->options.paper || recipe->backbone ? &job->thinned : graph;
    if (recipe->options.paper)
        return keep_giant_component(job, err);
    for (uint32_t v = 0; v < graph->vertex_count; v++)
        job->included[v] = cot_graph_degree(graph, v) > 0;
    cot_status status = COT_OK;
    if (recipe->backbone || recipe->polish)
        status = cot_ties_make(graph, &recipe->tuning, job->ties, err);
    if (status == COT_OK && recipe->backbone)
        status = cot_strongest_edges(
            graph, &(cot_thinning){job->ties->edge_strengths, job->ties->kept}, &job->thinned, err);
    return status;
}

static cot_divide_options divide_options(const cot_recipe *recipe)
{
    if (recipe->options.method == COT_METHOD_GIRVAN_NEWMAN)
        return cot_divide_girvan_newman();
    return recipe->options.paper ? cot_divide_paper() : cot_divide_bulk(&recipe->tuning);
}

static double resolution_at(const cot_recipe *recipe, uint32_t level)
{
    double resolution = 1 / recipe->options.grain;
    for (uint32_t l = 0; l < level; l++)
        resolution *= LEVEL_STEP;
    return resolution;
}

/* Gives every level its first groups. */
static cot_status divide(const ensemble_job *job, cot_divider *divider, uint32_t run,
                         cot_random *random, cot_error *err)
{
    const cot_recipe *recipe = job->recipe;
    const cot_divide_options options = divide_options(recipe);
    cot_division division = {0};
    if (cot_divide(divider, &options, random, &division, err) != COT_OK)
        return err->status;
    /* Where a stopping rule gives the finest level, the order of removal gives the coarser ones. */
    const bool is_classic = recipe->options.method == COT_METHOD_GIRVAN_NEWMAN;
    double cuts[LEVEL_COUNT];
    for (uint32_t level = 0; level < LEVEL_COUNT; level++)
        cuts[level] = is_classic   ? resolution_at(recipe, level)
                      : level == 0 ? INFINITY
                                   : resolution_at(recipe, level) / LEVEL_STEP;
    return cot_cut_hierarchy(is_classic ? job->graph : job->cut, &division, cuts,
                             COT_MIN(job->ensemble->level_count, LEVEL_COUNT),
                             cot_run_labels(job->ensemble, run, 0), err);
}

static cot_status finish_level(const ensemble_job *job, uint32_t run, uint32_t level,
                               cot_random *random, cot_error *err)
{
    const cot_recipe *recipe = job->recipe;
    const double resolution = resolution_at(recipe, level);
    uint32_t *labels = cot_run_labels(job->ensemble, run, level);
    if (recipe->options.method == COT_METHOD_LEIDEN)
        return cot_leiden(job->graph, resolution, cot_random_next(random), labels, err);
    if (!recipe->divide)
        cot_fill_ascending(labels, job->graph->vertex_count);
    if (!recipe->polish)
        return COT_OK;
    if (level == 0)
        return cot_polish(&job->ties->graph, resolution, random, labels, err);
    return cot_polish_parents(&job->ties->graph, resolution, random,
                              cot_run_labels(job->ensemble, run, level - 1), labels, err);
}

/* One thread at a time reports, for those that finish meanwhile too, so none waits for a
 * checkpoint to be written. */
static void report_run(ensemble_job *job, uint32_t run)
{
    cot_ensemble *ensemble = job->ensemble;
    bool reports;
#pragma omp critical(finished_runs)
    {
        reports = job->reported_count == job->done_count;
        job->done[job->done_count++] = run;
    }
    while (reports) {
        ensemble->finished[job->done[job->reported_count]] = true;
        if (ensemble->after_run)
            ensemble->after_run(ensemble->context);
#pragma omp critical(finished_runs)
        reports = ++job->reported_count < job->done_count;
    }
}

static cot_status make_run(void *context, uint32_t run, const cot_worker *worker, cot_error *err)
{
    ensemble_job *job = context;
    cot_ensemble *ensemble = job->ensemble;
    cot_random random = cot_random_stream(job->recipe->options.seed, run);
    cot_status status =
        job->recipe->divide ? divide(job, worker->divider, run, &random, err) : COT_OK;
    for (uint32_t level = 0; status == COT_OK && level < ensemble->level_count; level++)
        status = finish_level(job, run, level, &random, err);
    if (status != COT_OK)
        return status;
    for (uint32_t level = 0; level < ensemble->level_count; level++)
        for (uint32_t v = 0; v < ensemble->vertex_count; v++)
            if (!job->included[v])
                cot_run_labels(ensemble, run, level)[v] = COT_NONE;
    report_run(job, run);
    return COT_OK;
}

cot_status cot_recipe_run(const cot_graph *graph, const cot_recipe *recipe, cot_ties *ties,
                          cot_shard shard, cot_ensemble *ensemble, cot_error *err)
{
    cot_call_stage("Preparing the runs");
    ensemble_job job = {.graph = graph, .recipe = recipe, .ensemble = ensemble, .ties = ties};
    job.included = cot_alloc(graph->vertex_count, sizeof *job.included);
    job.done = cot_alloc(ensemble->run_count, sizeof *job.done);
    uint32_t *runs = cot_alloc(ensemble->run_count, sizeof *runs), run_count = 0;
    cot_status status = job.included && job.done && runs ? COT_OK : cot_fail_memory(err);
    for (uint32_t run = 0; status == COT_OK && run < ensemble->run_count; run++)
        if (cot_shard_owns(shard, run) && !ensemble->finished[run])
            runs[run_count++] = run;
    if (run_count > 0)
        status = prepare(&job, err);
    if (run_count > 0 && status == COT_OK)
        status = cot_engine_run(&(cot_engine_job){.graph = recipe->divide ? job.cut : NULL,
                                                  .runs = runs,
                                                  .run_count = run_count,
                                                  .make_run = make_run,
                                                  .context = &job},
                                err);
    free(runs);
    free(job.done);
    free(job.included);
    cot_graph_free(&job.thinned);
    return status;
}

cot_status cot_ensemble_run(const cot_graph *graph, const cot_community_options *options,
                            cot_shard shard, cot_ensemble *ensemble, cot_error *err)
{
    const cot_recipe recipe = cot_recipe_for(graph, options);
    cot_ties ties = {0};
    const cot_status status = cot_recipe_run(graph, &recipe, &ties, shard, ensemble, err);
    cot_ties_free(&ties);
    return status;
}

cot_status cot_communities_find(const cot_graph *graph, const cot_community_options *options,
                                cot_communities *communities, cot_error *err)
{
    *communities = (cot_communities){0};
    cot_ensemble ensemble = {0};
    cot_status status = cot_ensemble_init(graph, options, &ensemble, err);
    if (status != COT_OK)
        return status;
    const cot_recipe recipe = cot_recipe_for(graph, options);
    cot_ties ties = {0};
    status = cot_recipe_run(graph, &recipe, &ties, (cot_shard){0}, &ensemble, err);
    if (status == COT_OK)
        status = cot_recipe_reduce(graph, &recipe, &ties, &ensemble, communities, err);
    cot_ties_free(&ties);
    cot_ensemble_free(&ensemble);
    return status;
}
