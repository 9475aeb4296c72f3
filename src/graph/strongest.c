#include "graph/strongest.h"

#include "base/error.h"
#include "base/memory.h"
#include "base/random.h"
#include "base/share.h"
#include "graph/ordered.h"

#include <stdatomic.h>

static bool is_stronger(const cot_graph *graph, const double *strengths, uint32_t a, uint32_t b)
{
    if (strengths[a] != strengths[b])
        return strengths[a] > strengths[b];
    return cot_random_stream(graph->edges[a].source, graph->edges[a].target).state >
           cot_random_stream(graph->edges[b].source, graph->edges[b].target).state;
}

uint32_t cot_strongest_at(const cot_graph *graph, const cot_thinning *thinning, uint32_t vertex,
                          uint32_t *edges)
{
    uint32_t best[COT_MOST_KEPT_EDGES + 1], count = 0;
    for (uint32_t i = graph->offsets[vertex]; i < graph->offsets[vertex + 1]; i++) {
        if (thinning->included && !thinning->included[graph->neighbours[i]])
            continue;
        const uint32_t edge = graph->edge_numbers[i];
        uint32_t place = count;
        for (; place > 0 && is_stronger(graph, thinning->strengths, edge, best[place - 1]); place--)
            best[place] = best[place - 1];
        best[place] = edge;
        count = COT_MIN(count + 1, COT_MIN(thinning->kept, COT_MOST_KEPT_EDGES));
    }
    memcpy(edges, best, count * sizeof *edges);
    return count;
}

static void choose_edges(const cot_graph *graph, const cot_thinning *thinning, uint32_t vertex,
                         atomic_bool *chosen)
{
    uint32_t best[COT_MOST_KEPT_EDGES];
    const uint32_t count = cot_strongest_at(graph, thinning, vertex, best);
    for (uint32_t i = 0; i < count; i++)
        atomic_store_explicit(&chosen[best[i]], true, memory_order_relaxed);
}

static bool is_chosen(const void *chosen, size_t edge)
{
    return atomic_load_explicit((const atomic_bool *)chosen + edge, memory_order_relaxed);
}

cot_status cot_strongest_edges(const cot_graph *graph, const cot_thinning *thinning,
                               cot_graph *thin, cot_error *err)
{
    cot_arena arena = {0};
    atomic_bool *chosen = cot_arena_alloc(&arena, graph->edge_count, sizeof *chosen);
    const uint32_t *numbers = NULL;
    size_t count = 0;
    if (chosen) {
#pragma omp parallel for schedule(dynamic, 32) if (graph->edge_count > 20000)
        for (uint32_t v = 0; v < graph->vertex_count; v++)
            if (!thinning->included || thinning->included[v])
                choose_edges(graph, thinning, v, chosen);
        numbers = cot_arena_adopt(&arena, cot_pick(graph->edge_count, is_chosen, chosen, &count));
    }
    *thin = (cot_graph){.vertex_count = graph->vertex_count, .edge_count = (uint32_t)count};
    thin->edges = cot_alloc(count, sizeof *thin->edges);
    thin->weights = thinning->weighted ? cot_alloc(count, sizeof *thin->weights) : NULL;
    const bool has_room = numbers && thin->edges && (thin->weights || !thinning->weighted);
    if (has_room) {
#pragma omp parallel for schedule(dynamic, 4096) if (count > 20000)
        for (size_t i = 0; i < count; i++) {
            thin->edges[i] = graph->edges[numbers[i]];
            if (thin->weights)
                thin->weights[i] = thinning->strengths[numbers[i]];
        }
    } else {
        cot_graph_free(thin);
    }
    cot_arena_free(&arena);
    return has_room ? cot_graph_complete(thin, err) : cot_fail_memory(err);
}
