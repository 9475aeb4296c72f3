#include "community/hierarchy.h"

#include "base/error.h"
#include "base/sort.h"
#include "community/groups.h"
#include "graph/weights.h"

#include <math.h>

/* Fills in each group's term of the modularity, and uses `volumes` on the way. */
static void score_groups(const cot_graph *graph, const cot_division *division, double resolution,
                         double *scores, double *volumes)
{
    const double largest = cot_largest_weight(graph);
    double total = 0;
    for (uint32_t e = 0; e < graph->edge_count; e++) {
        const double weight = cot_edge_weight(graph, e) / largest;
        uint32_t a = division->labels[graph->edges[e].source];
        uint32_t b = division->labels[graph->edges[e].target];
        volumes[a] += weight;
        volumes[b] += weight;
        total += 2 * weight;
        /* Up to the last group that held both ends. An edge outside the backbone may have none. */
        while (a != b && a != COT_NONE && b != COT_NONE) {
            if (a > b)
                a = division->parents[a];
            else
                b = division->parents[b];
        }
        if (a == b)
            scores[a] += 2 * weight;
    }
    for (uint32_t g = division->group_count; g-- > 0;) {
        if (division->parents[g] != COT_NONE) {
            scores[division->parents[g]] += scores[g];
            volumes[division->parents[g]] += volumes[g];
        }
        scores[g] -= resolution * volumes[g] * volumes[g] / total;
    }
}

/* Marks the groups that have split by the best moment. `order` holds the groups as they appear. */
static void choose_splits(const cot_division *division, const double *scores, const uint32_t *order,
                          double *gains, bool *split)
{
    const uint32_t count = division->group_count;
    for (uint32_t g = 0; g < count; g++) {
        gains[g] = -scores[g];
        if (division->parents[g] != COT_NONE)
            gains[division->parents[g]] += scores[g];
    }
    double gain = 0, best_gain = 0;
    uint32_t best_end = 0;
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t parent = division->parents[order[i]];
        if (parent == COT_NONE || split[parent])
            continue;
        split[parent] = true;
        gain += gains[parent];
        if (gain > best_gain) {
            best_gain = gain;
            best_end = i + 1;
        }
    }
    memset(split, false, count);
    for (uint32_t i = 0; i < best_end; i++)
        if (division->parents[order[i]] != COT_NONE)
            split[division->parents[order[i]]] = true;
}

cot_status cot_cut_hierarchy(const cot_graph *graph, const cot_division *division,
                             double resolution, uint32_t *labels, cot_error *err)
{
    const uint32_t count = division->group_count;
    cot_arena arena = {0};
    double *scores = cot_arena_alloc(&arena, count, sizeof *scores);
    double *scratch = cot_arena_alloc(&arena, count, sizeof *scratch);
    uint32_t *order = cot_arena_alloc(&arena, count, sizeof *order);
    uint32_t *standing = cot_arena_alloc(&arena, count, sizeof *standing);
    bool *split = cot_arena_alloc(&arena, count, sizeof *split);
    if (arena.failed) {
        cot_arena_free(&arena);
        return cot_fail_memory(err);
    }
    if (isinf(resolution)) {
        memset(split, true, count);
    } else {
        score_groups(graph, division, resolution, scores, scratch);
        cot_fill_ascending(order, count);
        cot_sort_by_score(order, count, division->heights);
        choose_splits(division, scores, order, scratch, split);
    }
    for (uint32_t g = 0; g < count; g++) {
        const uint32_t parent = division->parents[g];
        standing[g] = parent == COT_NONE || split[parent] ? g : standing[parent];
    }
    for (uint32_t v = 0; v < graph->vertex_count; v++)
        labels[v] = standing[division->labels[v]];
    cot_renumber(labels, graph->vertex_count, order, count);
    cot_arena_free(&arena);
    return COT_OK;
}
