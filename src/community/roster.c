#include "community/roster.h"

#include "base/error.h"
#include "community/groups.h"
#include "graph/weights.h"

static void find_homes(cot_roster *roster, uint32_t vertex_count)
{
    memset(roster->homes, 0xff, vertex_count * sizeof *roster->homes);
    for (size_t i = 0; i < roster->members.count; i++) {
        const uint32_t vertex = cot_pair_second(roster->members.items[i]);
        const uint32_t weight = cot_pair_second(roster->weights.items[i]);
        if (weight > roster->home_weights[vertex]) {
            roster->home_weights[vertex] = weight;
            roster->homes[vertex] = cot_pair_first(roster->members.items[i]);
        }
    }
}

/* The best intersection over union of these vertices with a group of one run. */
static double best_overlap(const uint32_t *vertices, size_t count, const uint32_t *labels,
                           const uint32_t *group_sizes, cot_tally *tally)
{
    for (size_t i = 0; i < count; i++)
        if (labels[vertices[i]] != COT_NONE)
            cot_tally_add(tally, labels[vertices[i]], 1);
    double best = 0;
    for (uint32_t i = 0; i < tally->count; i++) {
        const double shared = tally->sums[tally->keys[i]];
        best = COT_MAX(best, shared / ((double)count + group_sizes[tally->keys[i]] - shared));
    }
    cot_tally_clear(tally);
    return best;
}

static void measure_stability(cot_roster *roster, const cot_ensemble *ensemble, uint32_t *sizes,
                              cot_tally *tally)
{
    for (uint32_t run = 0; run < ensemble->run_count; run++) {
        const uint32_t *labels = cot_run_labels(ensemble, run, 0);
        memset(sizes, 0, ensemble->vertex_count * sizeof *sizes);
        for (uint32_t v = 0; v < ensemble->vertex_count; v++)
            if (labels[v] != COT_NONE)
                sizes[labels[v]]++;
        for (uint32_t c = 0; c < roster->count; c++)
            roster->stability[c] +=
                best_overlap(cot_lists_at(&roster->residents, c),
                             cot_lists_length(&roster->residents, c), labels, sizes, tally);
    }
    for (uint32_t c = 0; c < roster->count; c++)
        roster->stability[c] /= ensemble->run_count;
}

cot_status cot_roster_settle(cot_roster *roster, const cot_graph *graph,
                             const cot_ensemble *ensemble, cot_error *err)
{
    const uint32_t count = graph->vertex_count;
    const size_t room = (size_t)roster->count + count;
    roster->homes = cot_arena_alloc(&roster->arena, count, sizeof *roster->homes);
    roster->home_weights = cot_arena_alloc(&roster->arena, count, sizeof *roster->home_weights);
    roster->stability = cot_arena_alloc(&roster->arena, room, sizeof *roster->stability);
    roster->support = cot_arena_alloc(&roster->arena, room, sizeof *roster->support);
    uint32_t *sizes = cot_arena_alloc(&roster->arena, count, sizeof *sizes);
    cot_tally tally = cot_tally_make(&roster->arena, count);
    if (roster->arena.failed || roster->members.failed || roster->weights.failed)
        return cot_fail_memory(err);
    find_homes(roster, count);
    const cot_status status =
        cot_list_groups(roster->homes, count, roster->count, &roster->residents, err);
    if (status != COT_OK)
        return status;
    measure_stability(roster, ensemble, sizes, &tally);
    for (uint32_t e = 0; e < graph->edge_count; e++) {
        const uint32_t home = roster->homes[graph->edges[e].source];
        if (home != COT_NONE && home == roster->homes[graph->edges[e].target])
            roster->support[home] += cot_edge_weight(graph, e);
    }
    return COT_OK;
}

void cot_roster_free(cot_roster *roster)
{
    cot_pairs_free(&roster->members);
    cot_pairs_free(&roster->weights);
    cot_lists_free(&roster->residents);
    cot_arena_free(&roster->arena);
    *roster = (cot_roster){0};
}
