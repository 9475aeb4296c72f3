#include "result/attach.h"

#include "base/error.h"
#include "base/tally.h"
#include "community/memberships.h"

#include <math.h>
#include <stdlib.h>

/* Dividing by the root of the size keeps large communities from taking every stray. */
static uint32_t choose_home(const cot_network *network, const cot_lists *members,
                            const uint32_t *homes, uint32_t v, cot_tally tally)
{
    const cot_graph *graph = &network->graph;
    for (uint32_t i = graph->offsets[v]; i < graph->offsets[v + 1]; i++)
        if (homes[graph->neighbours[i]] != COT_NONE)
            cot_tally_add(&tally, homes[graph->neighbours[i]],
                          network->strengths[graph->edge_numbers[i]]);
    uint32_t best = COT_NONE;
    double most = 0;
    for (uint32_t i = 0; i < tally.count; i++) {
        const uint32_t home = tally.keys[i];
        const double pull = tally.sums[home] / sqrt((double)cot_lists_length(members, home));
        if (pull > most) {
            most = pull;
            best = home;
        }
    }
    cot_tally_clear(&tally);
    return best;
}

static bool has_placed_neighbour(const cot_graph *graph, const uint32_t *homes, uint32_t v)
{
    for (uint32_t i = graph->offsets[v]; i < graph->offsets[v + 1]; i++)
        if (homes[graph->neighbours[i]] != COT_NONE)
            return true;
    return false;
}

/* Outward from the placed genes, one step at a time, so that a gene goes by those nearer to them.
 */
static void spread_homes(const cot_network *network, const cot_lists *members, uint32_t *homes,
                         cot_arena *arena)
{
    const cot_graph *graph = &network->graph;
    uint32_t *queue = cot_arena_alloc(arena, graph->vertex_count, sizeof *queue), end = 0;
    uint32_t *chosen = cot_arena_alloc(arena, graph->vertex_count, sizeof *chosen);
    bool *reached = cot_arena_alloc(arena, graph->vertex_count, sizeof *reached);
    const cot_tally tally = cot_tally_make(arena, members->count);
    if (arena->failed)
        return;
    for (uint32_t v = 0; v < graph->vertex_count; v++)
        if (homes[v] == COT_NONE && has_placed_neighbour(graph, homes, v))
            reached[queue[end++] = v] = true;
    for (uint32_t first = 0; first < end;) {
        const uint32_t next = end;
        for (uint32_t at = first; at < next; at++)
            chosen[at] = choose_home(network, members, homes, queue[at], tally);
        for (uint32_t at = first; at < next; at++)
            homes[queue[at]] = chosen[at];
        for (; first < next; first++)
            for (uint32_t i = graph->offsets[queue[first]]; i < graph->offsets[queue[first] + 1];
                 i++) {
                const uint32_t u = graph->neighbours[i];
                if (homes[u] == COT_NONE && !reached[u])
                    reached[queue[end++] = u] = true;
            }
    }
}

static cot_status add_members(cot_communities *communities, cot_memberships *known,
                              const uint32_t *homes, const uint32_t *heaviest,
                              uint32_t vertex_count, cot_error *err)
{
    cot_lists *members = &communities->members;
    for (uint32_t v = 0; v < vertex_count; v++)
        if (heaviest[v] == 0 && homes[v] != COT_NONE)
            cot_memberships_add(known, homes[v], v, 1);
    cot_lists all = {0}, all_weights = {0};
    cot_status status = cot_pairs_group(&known->vertices, members->count, &all, err);
    if (status == COT_OK)
        status = cot_pairs_group(&known->weights, members->count, &all_weights, err);
    if (status == COT_OK) {
        cot_lists_free(members);
        free(communities->weights);
        *members = all;
        communities->weights = all_weights.values;
        free(all_weights.offsets);
    } else {
        cot_lists_free(&all);
    }
    return status;
}

cot_status cot_attach_genes(const cot_network *network, cot_communities *communities,
                            uint32_t *homes, cot_error *err)
{
    const uint32_t count = network->graph.vertex_count;
    cot_arena arena = {0};
    uint32_t *heaviest = cot_arena_alloc(&arena, count, sizeof *heaviest);
    cot_memberships known = cot_memberships_of(communities);
    cot_status status =
        heaviest ? cot_find_homes(&known, count, homes, heaviest, err) : cot_fail_memory(err);
    if (status == COT_OK) {
        spread_homes(network, &communities->members, homes, &arena);
        status = arena.failed ? cot_fail_memory(err)
                              : add_members(communities, &known, homes, heaviest, count, err);
    }
    cot_memberships_free(&known);
    cot_arena_free(&arena);
    return status;
}
