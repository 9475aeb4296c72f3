/* A second round of polish runs sees only the better-connected vertices, with the edges that a
 * community already explains turned down. Its cores are kept if they are new and well tied. */
#include "community/crossing.h"

#include "base/error.h"
#include "base/sort.h"
#include "community/groups.h"
#include "community/polish.h"
#include "community/reducers.h"
#include "graph/weights.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>

static const double VERTEX_SHARE = 0.5;
static const double EXPLAINED_EDGE_FACTOR = 0.5;
/* Over the fourth root of the vertex count: a larger network has room for wider themes. */
static const double RESOLUTION = 2.5;
/* The most that a new community may resemble an old one, as F1. */
static const double MOST_RESEMBLANCE = 0.66;
/* Its unexplained ties must have this share of the strength that its members have at home. */
static const double LEAST_STRENGTH = 0.2;
static const double LEAST_STABILITY = 0.5;
static const double MOST_MEMBERSHIPS_PER_VERTEX = 1.55;

typedef struct {
    const cot_graph *graph;
    const cot_ties *ties;
    cot_roster *first;
    cot_graph residue; /* what the second round sees */
    cot_ensemble runs;
    cot_roster second;
    cot_arena arena;
} second_round;

/* Vertices of equal total weight are kept or dropped together. */
static cot_status make_residue(second_round *round, cot_error *err)
{
    const cot_graph *graph = round->graph;
    const double *totals = round->ties->totals;
    const uint32_t *homes = round->first->homes;
    uint32_t *order = cot_arena_alloc(&round->arena, graph->vertex_count, sizeof *order);
    cot_edge *edges = cot_arena_alloc(&round->arena, graph->edge_count, sizeof *edges);
    double *weights = cot_arena_alloc(&round->arena, graph->edge_count, sizeof *weights);
    if (round->arena.failed)
        return cot_fail_memory(err);
    cot_fill_ascending(order, graph->vertex_count);
    cot_sort_by_score(order, graph->vertex_count, totals);
    const double least = totals[order[(size_t)(VERTEX_SHARE * (graph->vertex_count - 1))]];
    size_t count = 0;
    for (uint32_t e = 0; e < graph->edge_count; e++) {
        const cot_edge edge = graph->edges[e];
        if (totals[edge.source] < least || totals[edge.target] < least ||
            homes[edge.source] == COT_NONE || homes[edge.target] == COT_NONE)
            continue;
        edges[count] = edge;
        const double factor = homes[edge.source] == homes[edge.target] ? EXPLAINED_EDGE_FACTOR : 1;
        weights[count++] = fmax(factor * cot_edge_weight(graph, e), DBL_TRUE_MIN);
    }
    return cot_graph_from_edges(graph->vertex_count, edges, weights, count, &round->residue, err);
}

static cot_status make_runs(second_round *round, const cot_community_options *options,
                            cot_error *err)
{
    const uint32_t count = round->graph->vertex_count;
    round->runs = (cot_ensemble){
        .run_count = options->runs,
        .level_count = 1,
        .vertex_count = count,
        .labels = cot_arena_alloc(&round->arena, (size_t)options->runs * count, sizeof(uint32_t))};
    cot_ties ties = {0};
    cot_error failure = {0};
    if (round->arena.failed || cot_ties_make(&round->residue, false, &ties, err) != COT_OK) {
        cot_ties_free(&ties);
        return cot_fail_memory(err);
    }
    const double resolution = RESOLUTION / sqrt(sqrt(count)) / options->grain;
#pragma omp parallel for schedule(dynamic) if (count > 200)
    for (uint32_t run = 0; run < options->runs; run++) {
        cot_random random = cot_random_stream(options->seed, (uint64_t)COT_MAX_RUNS + run);
        uint32_t *labels = cot_run_labels(&round->runs, run, 0);
        cot_error own;
        cot_fill_ascending(labels, count);
        if (cot_polish(&ties.graph, resolution, &random, labels, &own) != COT_OK)
            cot_error_share(&failure, &own);
        for (uint32_t v = 0; v < count; v++)
            if (cot_graph_degree(&round->residue, v) == 0)
                labels[v] = COT_NONE;
    }
    cot_ties_free(&ties);
    if (failure.status != COT_OK)
        *err = failure;
    return failure.status;
}

static double resemblance(const second_round *round, uint32_t core, cot_tally *tally)
{
    const size_t size = cot_lists_length(&round->second.residents, core);
    for (size_t m = 0; m < size; m++)
        cot_tally_add(tally, round->first->homes[cot_lists_at(&round->second.residents, core)[m]],
                      1);
    double most = 0;
    for (uint32_t i = 0; i < tally->count; i++) {
        const size_t other_size = cot_lists_length(&round->first->residents, tally->keys[i]);
        most = COT_MAX(most, 2 * tally->sums[tally->keys[i]] / (double)(size + other_size));
    }
    cot_tally_clear(tally);
    return most;
}

/* Below the vertex's weight at home, so that its strongest community stays the same. */
static uint32_t crossing_weight(const second_round *round, uint32_t vertex)
{
    return COT_MIN(round->second.home_weights[vertex] / 2, round->first->home_weights[vertex] - 1);
}

/* A core's merit is its inner strength per member, or 0 if it should not be kept. Also lowers its
 * support to the edges that no home explains. */
static double judge(second_round *round, uint32_t core, cot_tally *tally)
{
    const cot_graph *graph = round->graph;
    const uint32_t *homes = round->first->homes;
    cot_roster *second = &round->second;
    const size_t size = cot_lists_length(&second->residents, core);
    if (size < COT_LEAST_GROUP_SIZE || second->stability[core] < LEAST_STABILITY ||
        resemblance(round, core, tally) > MOST_RESEMBLANCE)
        return 0;
    double at_home = 0, unexplained = 0, inside = 0;
    size_t weighty = 0;
    second->support[core] = 0;
    for (size_t m = 0; m < size; m++) {
        const uint32_t v = cot_lists_at(&second->residents, core)[m];
        weighty += crossing_weight(round, v) > 0;
        for (uint32_t i = graph->offsets[v]; i < graph->offsets[v + 1]; i++) {
            const uint32_t u = graph->neighbours[i];
            if (second->homes[u] == core)
                inside += round->ties->graph.strengths[i];
            if (homes[u] == homes[v]) {
                at_home += round->ties->graph.strengths[i];
            } else if (second->homes[u] == core) {
                unexplained += round->ties->graph.strengths[i];
                second->support[core] += u < v ? cot_edge_weight(graph, graph->edge_numbers[i]) : 0;
            }
        }
    }
    return weighty < COT_LEAST_GROUP_SIZE || unexplained < LEAST_STRENGTH * at_home
               ? 0
               : inside / (double)size;
}

static void add_community(second_round *round, uint32_t core)
{
    const cot_roster *second = &round->second;
    cot_roster *roster = round->first;
    const uint32_t community = roster->count++;
    for (size_t m = 0; m < cot_lists_length(&second->residents, core); m++) {
        const uint32_t v = cot_lists_at(&second->residents, core)[m];
        if (crossing_weight(round, v) > 0)
            cot_roster_add(roster, community, v, crossing_weight(round, v));
    }
    roster->stability[community] = second->stability[core];
    roster->support[community] = second->support[core];
    roster->crossing_count++;
}

static cot_status keep_best(second_round *round, cot_error *err)
{
    const uint32_t count = round->second.count;
    double *merits = cot_arena_alloc(&round->arena, count, sizeof *merits);
    uint32_t *order = cot_arena_alloc(&round->arena, count, sizeof *order);
    cot_tally tally = cot_tally_make(&round->arena, round->first->count);
    if (round->arena.failed)
        return cot_fail_memory(err);
    for (uint32_t core = 0; core < count; core++)
        merits[core] = judge(round, core, &tally);
    cot_fill_ascending(order, count);
    cot_sort_by_score(order, count, merits);
    const size_t room =
        (size_t)(MOST_MEMBERSHIPS_PER_VERTEX * (double)cot_lists_total(&round->first->residents));
    for (uint32_t i = 0; i < count && merits[order[i]] > 0; i++) {
        if (round->first->members.count + cot_lists_length(&round->second.residents, order[i]) >
            room)
            break;
        add_community(round, order[i]);
    }
    return COT_OK;
}

cot_status cot_add_crossing(const cot_graph *graph, const cot_ties *ties,
                            const cot_community_options *options, cot_roster *roster,
                            cot_error *err)
{
    second_round round = {.graph = graph, .ties = ties, .first = roster};
    cot_status status = make_residue(&round, err);
    if (status == COT_OK)
        status = make_runs(&round, options, err);
    if (status == COT_OK)
        status = cot_reduce_coassignment(&round.residue, NULL, &round.runs, &round.second, err);
    if (status == COT_OK)
        status = cot_roster_settle(&round.second, &round.residue, &round.runs, err);
    if (status == COT_OK)
        status = keep_best(&round, err);
    cot_graph_free(&round.residue);
    cot_roster_free(&round.second);
    cot_arena_free(&round.arena);
    return status;
}
