/* A vertex's pull on a group is its summed strength to the members, times the fourth root of its
 * own total weight: strength alone discounts a hub so much that it would be a guest nowhere. */
#include "community/guests.h"

#include "base/error.h"
#include "base/pairs.h"
#include "base/sort.h"
#include "community/groups.h"

#include <math.h>
#include <stdlib.h>

typedef struct {
    double size, mass, pull; /* of the members */
} group_sums;

typedef struct {
    cot_pairs seats; /* group, vertex */
    double *merits;
    size_t merit_capacity;
} candidates;

static double prominence(const cot_ties *ties, uint32_t vertex)
{
    return sqrt(sqrt(ties->totals[vertex]));
}

static void sum_masses(const cot_tie_graph *graph, const uint32_t *labels, group_sums *sums)
{
    for (uint32_t v = 0; v < graph->count; v++)
        if (labels[v] != COT_NONE) {
            sums[labels[v]].size++;
            sums[labels[v]].mass += graph->masses[v];
        }
}

/* Sums the members' pull too, and leaves each candidate's own pull as its merit. */
static bool find_candidates(const cot_ties *ties, const uint32_t *labels, group_sums *sums,
                            cot_tally tally, candidates *found)
{
    const cot_tie_graph *graph = &ties->graph;
    for (uint32_t v = 0; v < graph->count; v++) {
        for (size_t i = graph->offsets[v], end = graph->offsets[v + 1]; i < end; i++) {
            const uint32_t group = labels[graph->neighbours[i]];
            if (group != COT_NONE)
                cot_tally_add(&tally, group, graph->strengths[i]);
        }
        cot_pairs *seats = &found->seats;
        if (!COT_RESERVE(found->merits, found->merit_capacity, seats->count + tally.count) ||
            !COT_RESERVE(seats->items, seats->capacity, seats->count + tally.count))
            return false;
        const double factor = prominence(ties, v),
                     price = ties->tuning.guest_pull * graph->masses[v];
        const uint32_t own = labels[v];
        if (own != COT_NONE)
            sums[own].pull += tally.sums[own] * factor;
        size_t count = seats->count;
        for (uint32_t i = 0; i < tally.count; i++) {
            const uint32_t group = tally.keys[i];
            const double strength = tally.sums[group];
            tally.sums[group] = 0;
            found->merits[count] = strength * factor;
            seats->items[count] = cot_pair(group, v);
            count += (group != own) & (strength >= price * sums[group].mass);
        }
        seats->count = count;
        tally.count = 0;
    }
    return true;
}

static void weigh_candidates(const cot_ties *ties, const group_sums *sums, candidates *found)
{
    size_t kept = 0;
    for (size_t i = 0; i < found->seats.count; i++) {
        const group_sums *group = &sums[cot_pair_first(found->seats.items[i])];
        const double pull = found->merits[kept] = found->merits[i];
        found->seats.items[kept] = found->seats.items[i];
        kept += pull >= ties->tuning.guest_pull * (group->pull / group->size);
    }
    for (size_t i = 0; i < kept; i++) {
        const group_sums *group = &sums[cot_pair_first(found->seats.items[i])];
        found->merits[i] /= group->size * sqrt(group->pull / group->size);
    }
    found->seats.count = kept;
}

/* Candidates of equal merit are kept or dropped together. */
static bool keep_best(candidates *found, size_t wanted)
{
    const size_t count = found->seats.count;
    if (count <= wanted)
        return true;
    /* Positive doubles sort as their bits do. */
    uint64_t *bits = cot_alloc(count, sizeof *bits);
    if (!bits)
        return false;
    memcpy(bits, found->merits, count * sizeof *bits);
    const uint64_t chosen = cot_select_u64(bits, count, count - wanted - 1);
    free(bits);
    double best_dropped;
    memcpy(&best_dropped, &chosen, sizeof best_dropped);
    found->seats.count = 0;
    for (size_t i = 0; i < count; i++)
        if (found->merits[i] > best_dropped)
            found->seats.items[found->seats.count++] = found->seats.items[i];
    return true;
}

cot_status cot_find_guests(const cot_ties *ties, const uint32_t *labels, cot_lists *guests,
                           cot_error *err)
{
    const uint32_t count = ties->graph.count;
    uint32_t placed = 0;
    for (uint32_t v = 0; v < count; v++)
        placed += labels[v] != COT_NONE;
    cot_arena arena = {0};
    candidates found = {0};
    group_sums *sums = cot_arena_alloc(&arena, count, sizeof *sums);
    const cot_tally tally = cot_tally_make(&arena, count);
    if (!arena.failed)
        sum_masses(&ties->graph, labels, sums);
    bool chosen = !arena.failed && find_candidates(ties, labels, sums, tally, &found);
    if (chosen) {
        weigh_candidates(ties, sums, &found);
        chosen = keep_best(&found, (size_t)(ties->tuning.guests_per_vertex * placed));
    }
    const cot_status status =
        chosen ? cot_pairs_group(&found.seats, count, guests, err) : cot_fail_memory(err);
    cot_pairs_free(&found.seats);
    free(found.merits);
    cot_arena_free(&arena);
    return status;
}
