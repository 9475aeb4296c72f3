#include "community/hierarchy.h"

#include "base/error.h"
#include "base/sort.h"
#include "community/groups.h"
#include "graph/weights.h"

#include <math.h>

/* By group, but for `order`, which holds the groups as they appear. */
typedef struct {
    const cot_division *division;
    double *insides, *volumes, total;
    double *gains;
    uint32_t *order;
    bool *split;
} hierarchy;

static void weigh_groups(const cot_graph *graph, hierarchy *h)
{
    const cot_division *division = h->division;
    double *insides = h->insides, *volumes = h->volumes;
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
            insides[a] += 2 * weight;
    }
    h->total = total;
    for (uint32_t g = division->group_count; g-- > 0;)
        if (division->parents[g] != COT_NONE) {
            insides[division->parents[g]] += insides[g];
            volumes[division->parents[g]] += volumes[g];
        }
}

/* Marks the groups that have split by the moment of the best modularity. */
static void choose_splits(const hierarchy *h, double resolution)
{
    const cot_division *division = h->division;
    const uint32_t count = division->group_count, *order = h->order;
    double *gains = h->gains;
    bool *split = h->split;
    for (uint32_t g = 0; g < count; g++) {
        const double score = h->insides[g] - resolution * h->volumes[g] * h->volumes[g] / h->total;
        gains[g] = -score;
        if (division->parents[g] != COT_NONE)
            gains[division->parents[g]] += score;
    }
    memset(split, false, count);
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
                             const double *resolutions, uint32_t cut_count, uint32_t *labels,
                             cot_error *err)
{
    const uint32_t count = division->group_count;
    cot_arena arena = {0};
    hierarchy h = {division};
    h.insides = cot_arena_alloc(&arena, count, sizeof *h.insides);
    h.volumes = cot_arena_alloc(&arena, count, sizeof *h.volumes);
    h.gains = cot_arena_alloc(&arena, count, sizeof *h.gains);
    h.order = cot_arena_alloc(&arena, count, sizeof *h.order);
    h.split = cot_arena_alloc(&arena, count, sizeof *h.split);
    uint32_t *standing = cot_arena_alloc(&arena, count, sizeof *standing);
    if (arena.failed) {
        cot_arena_free(&arena);
        return cot_fail_memory(err);
    }
    weigh_groups(graph, &h);
    cot_fill_ascending(h.order, count);
    cot_sort_by_score(h.order, count, division->heights);
    for (uint32_t cut = 0; cut < cut_count; cut++, labels += graph->vertex_count) {
        if (isinf(resolutions[cut]))
            memset(h.split, true, count);
        else
            choose_splits(&h, resolutions[cut]);
        for (uint32_t g = 0; g < count; g++) {
            const uint32_t parent = division->parents[g];
            standing[g] = parent == COT_NONE || h.split[parent] ? g : standing[parent];
        }
        for (uint32_t v = 0; v < graph->vertex_count; v++)
            labels[v] = standing[division->labels[v]];
        cot_renumber(labels, graph->vertex_count, standing, count);
    }
    cot_arena_free(&arena);
    return COT_OK;
}
