/* A vertex's weight in a community counts the runs that put it in a group with at least half of
 * the core. For a vertex outside the core, a run that seats it there as a guest counts half. */
#include "base/share.h"
#include "community/groups.h"
#include "community/guests.h"
#include "community/linkage.h"
#include "community/reducers.h"

#include <stdlib.h>

/* A vertex outside the core needs this share of the runs as its weight. */
static const double LEAST_SHARE = 1.0 / 3;

enum { LEAST_PIECE_CORES = 32 };

typedef struct {
    cot_lists members, guests; /* by group */
} seating;

typedef struct {
    const cot_graph *graph;
    const cot_ties *ties;
    const cot_ensemble *ensemble;
    seating *seatings; /* by run */
    uint32_t *core_of_vertex;
    cot_lists cores;
    cot_memberships *parts;                /* by piece of the cores */
    cot_tally by_group, this_run, weights; /* in each piece's own copy */
} reducer;

static cot_status seat_run(void *context, cot_piece run, cot_error *err)
{
    const reducer *r = context;
    const uint32_t count = r->ensemble->vertex_count;
    const uint32_t *labels = cot_run_labels(r->ensemble, (uint32_t)run.number, 0);
    seating *seats = &r->seatings[run.number];
    const cot_status status = cot_list_groups(labels, count, count, &seats->members, err);
    return status == COT_OK && r->ties ? cot_find_guests(r->ties, labels, &seats->guests, err)
                                       : status;
}

static void tally_group(reducer *r, uint32_t core, const seating *seats, uint32_t group)
{
    for (size_t i = 0; i < cot_lists_length(&seats->members, group); i++)
        cot_tally_add(&r->this_run, cot_lists_at(&seats->members, group)[i], 1);
    for (size_t i = 0; seats->guests.count > 0 && i < cot_lists_length(&seats->guests, group);
         i++) {
        const uint32_t guest = cot_lists_at(&seats->guests, group)[i];
        if (r->core_of_vertex[guest] != core)
            cot_tally_add(&r->this_run, guest, 0.5);
    }
}

static void weigh_run(reducer *r, uint32_t core, uint32_t run)
{
    const uint32_t *labels = cot_run_labels(r->ensemble, run, 0);
    const size_t size = cot_lists_length(&r->cores, core);
    for (size_t m = 0; m < size; m++) {
        const uint32_t group = labels[cot_lists_at(&r->cores, core)[m]];
        if (group != COT_NONE)
            cot_tally_add(&r->by_group, group, 1);
    }
    for (uint32_t i = 0; i < r->by_group.count; i++) {
        const uint32_t group = r->by_group.keys[i];
        if (2 * r->by_group.sums[group] >= (double)size)
            tally_group(r, core, &r->seatings[run], group);
    }
    /* A core cut into equal halves lies in two groups, but the run still counts once. */
    for (uint32_t i = 0; i < r->this_run.count; i++) {
        const uint32_t vertex = r->this_run.keys[i];
        cot_tally_add(&r->weights, vertex, COT_MIN(r->this_run.sums[vertex], 1));
    }
    cot_tally_clear(&r->by_group);
    cot_tally_clear(&r->this_run);
}

static bool often_joins(const reducer *r, uint32_t vertex)
{
    const double weight = r->weights.sums[vertex];
    return weight >= 1 && weight >= LEAST_SHARE * r->ensemble->run_count &&
           r->core_of_vertex[vertex] != COT_NONE;
}

/* Two cores that often meet would each take in the other, and be listed twice. So a core never
 * brings most of its vertices: the parent level shows that kinship. */
static void add_community(reducer *r, uint32_t core, cot_memberships *found)
{
    for (size_t m = 0; m < cot_lists_length(&r->cores, core); m++) {
        const uint32_t vertex = cot_lists_at(&r->cores, core)[m];
        cot_memberships_add(found, core, vertex, (uint32_t)COT_MAX(r->weights.sums[vertex], 1));
    }
    cot_tally *joining = &r->by_group;
    for (uint32_t i = 0; i < r->weights.count; i++)
        if (often_joins(r, r->weights.keys[i]))
            cot_tally_add(joining, r->core_of_vertex[r->weights.keys[i]], 1);
    for (uint32_t i = 0; i < r->weights.count; i++) {
        const uint32_t vertex = r->weights.keys[i], own = r->core_of_vertex[vertex];
        if (own != core && often_joins(r, vertex) &&
            2 * joining->sums[own] <= (double)cot_lists_length(&r->cores, own))
            cot_memberships_add(found, core, vertex, (uint32_t)r->weights.sums[vertex]);
    }
    cot_tally_clear(joining);
    cot_tally_clear(&r->weights);
}

static cot_status weigh_cores(void *context, cot_piece piece, cot_error *err)
{
    reducer own = *(const reducer *)context;
    cot_arena arena = {0};
    cot_memberships found = {0};
    own.by_group = cot_tally_make(&arena, own.graph->vertex_count);
    own.this_run = cot_tally_make(&arena, own.graph->vertex_count);
    own.weights = cot_tally_make(&arena, own.graph->vertex_count);
    for (uint32_t core = (uint32_t)piece.first; core < piece.end && !arena.failed; core++) {
        for (uint32_t run = 0; run < own.ensemble->run_count; run++)
            weigh_run(&own, core, run);
        add_community(&own, core, &found);
    }
    own.parts[piece.number] = found;
    const bool failed = arena.failed || found.vertices.failed || found.weights.failed;
    cot_arena_free(&arena);
    return failed ? cot_fail_memory(err) : COT_OK;
}

static cot_status add_communities(reducer *r, cot_unranked *found, cot_error *err)
{
    while (found->count < r->cores.count && cot_lists_length(&r->cores, found->count) > 0)
        found->count++;
    const size_t piece_size = cot_piece_size(found->count, LEAST_PIECE_CORES);
    const size_t piece_count = cot_piece_count(found->count, piece_size);
    if (!(r->parts = cot_alloc(piece_count, sizeof *r->parts)))
        return cot_fail_memory(err);
    const cot_status status = cot_share_fallible(found->count, piece_size, weigh_cores, r, err);
    for (cot_memberships *part = r->parts; part < r->parts + piece_count; part++) {
        for (size_t i = 0; status == COT_OK && i < part->vertices.count; i++)
            cot_memberships_add(&found->memberships, cot_pair_first(part->vertices.items[i]),
                                cot_pair_second(part->vertices.items[i]),
                                cot_pair_second(part->weights.items[i]));
        cot_memberships_free(part);
    }
    free(r->parts);
    return status;
}

cot_status cot_reduce_coassignment(const cot_graph *graph, const cot_ties *ties,
                                   const cot_ensemble *ensemble, cot_unranked *found,
                                   cot_error *err)
{
    const uint32_t count = graph->vertex_count;
    cot_arena arena = {0};
    reducer r = {graph, ties, ensemble};
    r.seatings = cot_arena_alloc(&arena, ensemble->run_count, sizeof *r.seatings);
    r.core_of_vertex = cot_arena_alloc(&arena, count, sizeof *r.core_of_vertex);
    cot_status status = arena.failed
                            ? cot_fail_memory(err)
                            : cot_share_fallible(ensemble->run_count, 1, seat_run, &r, err);
    if (status == COT_OK)
        status = cot_find_cores(graph, ensemble, r.core_of_vertex, err);
    if (status == COT_OK)
        status = cot_list_groups(r.core_of_vertex, count, count, &r.cores, err);
    if (status == COT_OK)
        status = add_communities(&r, found, err);
    for (uint32_t run = 0; r.seatings && run < ensemble->run_count; run++) {
        cot_lists_free(&r.seatings[run].members);
        cot_lists_free(&r.seatings[run].guests);
    }
    cot_lists_free(&r.cores);
    cot_arena_free(&arena);
    return status;
}
