/* The scale follows from a graph's size and focus: the share of all strength that lies in each
 * vertex's single strongest tie. Where a few ties stand out, as in the literature, a thin backbone
 * and small groups fit. Where many are alike, both must be wider.
 *
 * Only square roots are taken, because other powers round differently between C libraries. */
#include "community/ties.h"

#include "base/error.h"
#include "community/strengths.h"

#include <math.h>

/* A vertex's mass squared stays below its strongest tie, or a large clique would shatter. */
static const double MOST_PRICE = 0.95;

typedef struct {
    double size, strength, strongest;
} component_sums;

/* A vertex earns a place among n like itself with n / scale of its strength. */
static double choose_scale_size(const component_sums *sums, const cot_tuning *tuning)
{
    const double root = sqrt(sums->size);
    const double focus = sums->strongest / sums->strength, excess = tuning->diffuse_focus / focus;
    const double focused = tuning->scale * sqrt(root);
    const double diffuse = root * fmin(excess * excess * excess, tuning->most_scale_per_root);
    return fmax(fmax(focused, diffuse),
                fmax(tuning->least_scale, tuning->scale_times_focus / focus));
}

/* Gives modularity at resolution size / scale, but at least 1, within each component. */
static double mass_per_strength(const component_sums *sums, const cot_tuning *tuning)
{
    return sqrt(fmax(sums->size / choose_scale_size(sums, tuning), 1) / sums->strength);
}

static cot_status choose_scale(const cot_graph *graph, cot_ties *ties, double *masses,
                               cot_error *err)
{
    cot_arena arena = {0};
    uint32_t *components = cot_arena_alloc(&arena, graph->vertex_count, sizeof *components);
    component_sums *sums = cot_arena_alloc(&arena, graph->vertex_count, sizeof *sums);
    float *strongest = cot_arena_alloc(&arena, graph->vertex_count, sizeof *strongest);
    if (arena.failed) {
        cot_arena_free(&arena);
        return cot_fail_memory(err);
    }
    cot_graph_components(graph, components);
#pragma omp parallel for schedule(dynamic, 128) if (graph->edge_count > 20000)
    for (uint32_t v = 0; v < graph->vertex_count; v++)
        for (uint32_t i = graph->offsets[v]; i < graph->offsets[v + 1]; i++) {
            masses[v] += ties->graph.strengths[i];
            strongest[v] = COT_MAX(strongest[v], ties->graph.strengths[i]);
        }
    double all_strength = 0, all_strongest = 0;
    for (uint32_t v = 0; v < graph->vertex_count; v++) {
        sums[components[v]].size++;
        sums[components[v]].strength += masses[v];
        sums[components[v]].strongest += strongest[v];
        all_strength += masses[v];
        all_strongest += strongest[v];
    }
    for (uint32_t v = 0; v < graph->vertex_count; v++)
        if (masses[v] > 0)
            masses[v] = fmin(masses[v] * mass_per_strength(&sums[components[v]], &ties->tuning),
                             sqrt(MOST_PRICE * strongest[v]));
    const double kept =
        all_strongest > 0 ? ties->tuning.backbone * all_strength / all_strongest : 0;
    ties->kept =
        (uint32_t)round(fmin(fmax(kept, COT_LEAST_BACKBONE_EDGES), COT_MOST_BACKBONE_EDGES));
    cot_arena_free(&arena);
    return COT_OK;
}

cot_status cot_ties_make(const cot_graph *graph, const cot_tuning *tuning, cot_ties *ties,
                         cot_error *err)
{
    if (ties->kept > 0)
        return COT_OK;
    const size_t end_count = 2 * (size_t)graph->edge_count;
    double *by_edge = cot_arena_alloc(&ties->arena, graph->edge_count, sizeof *by_edge);
    double *totals = cot_arena_alloc(&ties->arena, graph->vertex_count, sizeof *totals);
    double *masses = cot_arena_alloc(&ties->arena, graph->vertex_count, sizeof *masses);
    float *strengths = cot_arena_alloc(&ties->arena, end_count, sizeof *strengths);
    if (ties->arena.failed)
        return cot_fail_memory(err);
    const cot_status status = cot_edge_strengths(graph, tuning->detours, by_edge, totals, err);
    if (status != COT_OK)
        return status;
#pragma omp parallel for schedule(dynamic, 8192) if (graph->edge_count > 20000)
    for (size_t i = 0; i < end_count; i++)
        strengths[i] = (float)by_edge[graph->edge_numbers[i]];
    ties->graph =
        (cot_tie_graph){graph->vertex_count, graph->offsets, graph->neighbours, strengths, masses};
    ties->edge_strengths = by_edge;
    ties->totals = totals;
    ties->tuning = *tuning;
    return choose_scale(graph, ties, masses, err);
}

void cot_ties_free(cot_ties *ties)
{
    cot_arena_free(&ties->arena);
    *ties = (cot_ties){0};
}
