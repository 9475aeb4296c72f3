/* The figures are bytes, fitted to the peaks that bench/memory.py measures. */
#include "pipeline/job_memory.h"

#include "base/error.h"
#include "base/memory.h"
#include "community/recipe.h"
#include "graph/strongest.h"
#include "machine/memory_limit.h"

/* Shared by the threads. */
enum { PER_EDGE = 80, PER_PMID = 8, PER_VERTEX_AND_RUN = 40 };
/* Labels and sentences map pages of the index. The system can take back those beyond this. */
enum { PER_ARTICLE = 350, MOST_ARTICLES_AT_ONCE = 200000 };
/* Of each thread. Betweenness touches only as much as the largest component needs. */
enum {
    DIVIDER_PER_VERTEX = 700,
    DIVIDER_PER_EDGE = 60,
    SOLVER_PER_VERTEX = 400,
    SOLVER_PER_EDGE = 180
};
enum { LEIDEN_PER_EDGE = 80 };

static const char WORK[] = "finding communities";

static uint64_t shared_bytes(const cot_result *result)
{
    const cot_network *network = &result->network;
    const uint64_t pmids =
        cot_lists_total(&network->edge_pmids) + cot_lists_total(&network->gene_pmids);
    return (uint64_t)network->graph.edge_count * PER_EDGE + pmids * PER_PMID +
           COT_MIN(network->counts.corpus_articles, MOST_ARTICLES_AT_ONCE) * PER_ARTICLE +
           (uint64_t)network->graph.vertex_count * result->ensemble.run_count * PER_VERTEX_AND_RUN;
}

typedef struct {
    uint64_t vertices, edges;
} extent;

static uint64_t dividing_bytes(extent whole, extent largest)
{
    return whole.vertices * DIVIDER_PER_VERTEX + whole.edges * DIVIDER_PER_EDGE +
           largest.vertices * SOLVER_PER_VERTEX + largest.edges * SOLVER_PER_EDGE;
}

static cot_status measure_components(const cot_graph *graph, uint64_t *bytes, cot_error *err)
{
    cot_arena arena = {0};
    uint32_t *components = cot_arena_alloc(&arena, graph->vertex_count, sizeof *components);
    extent *sizes = cot_arena_alloc(&arena, graph->vertex_count, sizeof *sizes);
    const cot_status status = arena.failed ? cot_fail_memory(err) : COT_OK;
    if (status == COT_OK) {
        cot_graph_components(graph, components);
        extent largest = {0};
        for (uint32_t v = 0; v < graph->vertex_count; v++) {
            extent *own = &sizes[components[v]];
            *own = (extent){own->vertices + 1, own->edges + cot_graph_degree(graph, v)};
            if (own->edges / 2 > largest.edges)
                largest = (extent){own->vertices, own->edges / 2};
        }
        *bytes = dividing_bytes((extent){graph->vertex_count, graph->edge_count}, largest);
    }
    cot_arena_free(&arena);
    return status;
}

static cot_status measure_backbone(const cot_result *result, uint64_t *bytes, cot_error *err)
{
    const cot_network *network = &result->network;
    cot_graph shaping = {0}, backbone = {0};
    cot_ties ties = {0};
    const cot_graph *graph = network->scores ? &shaping : &network->graph;
    cot_status status =
        network->scores ? cot_network_shaping_graph(network, &shaping, err) : COT_OK;
    if (status == COT_OK && graph->edge_count > 0) {
        const cot_recipe recipe = cot_recipe_for(graph, &result->options);
        status = cot_ties_make(graph, &recipe.tuning, &ties, err);
        if (status == COT_OK)
            status = cot_strongest_edges(graph, &(cot_thinning){ties.edge_strengths, ties.kept},
                                         &backbone, err);
        if (status == COT_OK)
            status = measure_components(&backbone, bytes, err);
    }
    cot_ties_free(&ties);
    cot_graph_free(&backbone);
    cot_graph_free(&shaping);
    return status;
}

cot_status cot_job_fit_threads(const cot_result *result, uint32_t *threads, cot_error *err)
{
    const cot_graph *graph = &result->network.graph;
    const cot_recipe recipe = cot_recipe_for(graph, &result->options);
    const uint64_t most_edges =
        recipe.backbone ? (uint64_t)graph->vertex_count * COT_MOST_BACKBONE_EDGES : UINT64_MAX;
    const extent whole = {graph->vertex_count, COT_MIN(graph->edge_count, most_edges)};
    const uint64_t shared = shared_bytes(result);
    uint64_t each = recipe.divide ? dividing_bytes(whole, whole) : whole.edges * LEIDEN_PER_EDGE;
    cot_error ignored;
    /* The backbone is mostly far thinner than that. If memory seems short, it pays to look. */
    if (recipe.backbone && cot_require_memory(shared + *threads * each, WORK, &ignored) != COT_OK &&
        measure_backbone(result, &each, err) != COT_OK)
        return err->status;
    return cot_fit_threads(shared, each, WORK, threads, err);
}
