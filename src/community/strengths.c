#include "community/strengths.h"

#include "base/error.h"
#include "base/memory.h"
#include "base/pairs.h"
#include "graph/weights.h"

#include <math.h>
#include <omp.h>
#include <stdlib.h>

/* Keeps sums and products of wildly different weights positive, in single precision too. */
static const double LEAST_RELATIVE_WEIGHT = 1e-18;

static float sum_products(const float *by_vertex, const uint32_t *vertices, const float *factors,
                          size_t count)
{
    double sums[4] = {0}; /* several, so that the additions overlap */
    size_t i = 0;
    for (; i + COT_COUNT(sums) <= count; i += COT_COUNT(sums))
        for (size_t k = 0; k < COT_COUNT(sums); k++)
            sums[k] += (double)by_vertex[vertices[i + k]] * factors[i + k];
    for (; i < count; i++)
        sums[0] += (double)by_vertex[vertices[i]] * factors[i];
    return (float)((sums[0] + sums[2]) + (sums[1] + sums[3]));
}

/* Sums, for each edge, the products of strength along its detours through one other vertex. An edge
 * is handled at its end of higher degree, which bounds all the work by E sqrt(E). */
static void sum_detours_at(const cot_graph *graph, const float *by_end, uint32_t v, float *from_v,
                           float *detours)
{
    const uint32_t *offsets = graph->offsets, *neighbours = graph->neighbours;
    const uint64_t rank = cot_pair(cot_graph_degree(graph, v), v);
    for (uint32_t i = offsets[v]; i < offsets[v + 1]; i++)
        from_v[neighbours[i]] = by_end[i];
    for (uint32_t i = offsets[v]; i < offsets[v + 1]; i++) {
        const uint32_t u = neighbours[i];
        if (cot_pair(cot_graph_degree(graph, u), u) > rank)
            continue;
        detours[graph->edge_numbers[i]] = sum_products(
            from_v, neighbours + offsets[u], by_end + offsets[u], cot_graph_degree(graph, u));
    }
    for (uint32_t i = offsets[v]; i < offsets[v + 1]; i++)
        from_v[neighbours[i]] = 0;
}

static cot_status reward_shared_neighbours(const cot_graph *graph, double factor, double *strengths,
                                           cot_error *err)
{
    const size_t count = graph->vertex_count, end_count = 2 * (size_t)graph->edge_count;
    cot_arena arena = {0};
    float *rows = cot_arena_alloc(&arena, (size_t)omp_get_max_threads() * count, sizeof *rows);
    float *by_end = cot_arena_alloc(&arena, end_count, sizeof *by_end);
    float *detours = cot_arena_alloc(&arena, graph->edge_count, sizeof *detours);
    if (arena.failed) {
        cot_arena_free(&arena);
        return cot_fail_memory(err);
    }
#pragma omp parallel for schedule(dynamic, 8192) if (graph->edge_count > 20000)
    for (size_t i = 0; i < end_count; i++)
        by_end[i] = (float)strengths[graph->edge_numbers[i]];
#pragma omp parallel for schedule(dynamic, 64) if (graph->edge_count > 20000)
    for (uint32_t v = 0; v < graph->vertex_count; v++)
        sum_detours_at(graph, by_end, v, rows + (size_t)omp_get_thread_num() * count, detours);
#pragma omp parallel for schedule(dynamic, 8192) if (graph->edge_count > 20000)
    for (uint32_t e = 0; e < graph->edge_count; e++)
        strengths[e] += factor * sqrt(strengths[e] * detours[e]);
    cot_arena_free(&arena);
    return COT_OK;
}

cot_status cot_edge_strengths(const cot_graph *graph, double detours, double *strengths,
                              double *totals, cot_error *err)
{
    const double largest = cot_largest_weight(graph);
#pragma omp parallel for schedule(dynamic, 8192) if (graph->edge_count > 20000)
    for (uint32_t e = 0; e < graph->edge_count; e++)
        strengths[e] = COT_MAX(cot_edge_weight(graph, e) / largest, LEAST_RELATIVE_WEIGHT);
#pragma omp parallel for schedule(dynamic, 128) if (graph->edge_count > 20000)
    for (uint32_t v = 0; v < graph->vertex_count; v++) {
        double total = 0;
        for (uint32_t i = graph->offsets[v]; i < graph->offsets[v + 1]; i++)
            total += strengths[graph->edge_numbers[i]];
        totals[v] = total;
    }
#pragma omp parallel for schedule(dynamic, 8192) if (graph->edge_count > 20000)
    for (uint32_t e = 0; e < graph->edge_count; e++)
        strengths[e] /= sqrt(totals[graph->edges[e].source] * totals[graph->edges[e].target]);
    return detours > 0 ? reward_shared_neighbours(graph, detours, strengths, err) : COT_OK;
}
