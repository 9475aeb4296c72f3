/* A greedy cover of the edges that the homes leave unexplained: the densest group goes first, its
 * edges then count for less, and so on until the memberships are spent.
 *
 * Groups of nearly the best merit count as equals, so a round grows many at once. It takes them,
 * the best first, but puts off any that shares two vertices with one already taken. */
#include "community/crossing.h"

#include "base/share.h"
#include "base/sort.h"
#include "community/cover.h"
#include "community/groups.h"
#include "community/meetings.h"
#include "graph/weights.h"

#include <math.h>
#include <stdlib.h>

/* A seed's first group is often its own home again. */
enum { TRIES = 2 };

/* Where groups keep being put off, rounds shrink by halves to so many for each that is settled. */
enum { GROWN_PER_SETTLED = 4, MOST_GROWN_AT_ONCE = 4096 };

static const float NEARLY_BEST = 0.95F;

typedef struct {
    cot_grown group; /* its first vertex is the seed */
    bool is_wanted;  /* as far as the homes can tell */
} proposal;

/* That a group of this round holds a vertex. */
typedef struct {
    uint32_t vertex, group;
    uint32_t earlier; /* the vertex's next such record, or 0 */
} holding;

typedef struct {
    proposal *proposals;
    uint64_t *ranks;              /* with as much room again for sorting */
    uint32_t *taken, taken_count; /* places in `proposals` */
    holding *holdings;            /* from 1 on */
    uint32_t holding_count;
    uint32_t *last_holdings; /* by vertex */
    uint32_t *last_met;      /* by place in `proposals`: 1 + that of the last to share a vertex */
} round_space;

typedef struct {
    const cot_graph *graph;
    const cot_recipe *recipe;
    const cot_ensemble *ensemble;
    cot_unranked *found;
    const double *totals; /* by vertex, over the largest weight */
    double largest_weight;
    cot_cover cover;
    double *away;     /* by vertex: the share of its weight that leaves its home */
    uint32_t *visits; /* by vertex: 1 + the last crossing community that it joined */
    float *merits;    /* by seed: of its group when last grown, which seldom rises */
    uint8_t *tries;   /* by seed */
    uint32_t *seeds;  /* of nearly the best merit */
    round_space round;
    cot_grown *chosen;
    size_t chosen_capacity;
    holding *seats; /* in the chosen, from 1 on */
    size_t seat_count, seat_capacity;
    uint32_t *last_seats; /* by vertex */
    cot_tally shared;     /* by chosen group */
    double room;          /* for more memberships; negative once a group has not fitted */
    cot_arena arena;
} crosser;

/* Hubs are discounted by the fourth root, not the root: they are the genes of many pathways. An
 * edge is explained as far as the runs keep its ends together, which varies less between seeds than
 * the homes do. */
static void make_cover(crosser *c)
{
    const cot_graph *graph = c->graph;
    const double loss = (1 - c->recipe->tuning.explained_edge) / c->ensemble->run_count;
    float *meetings = cot_count_meetings(graph, c->ensemble, 0);
    double *values = meetings ? cot_alloc(graph->edge_count, sizeof *values) : NULL;
    if (values) {
#pragma omp parallel for schedule(dynamic, 4096) if (graph->edge_count > 20000)
        for (uint32_t e = 0; e < graph->edge_count; e++) {
            const cot_edge edge = graph->edges[e];
            values[e] = cot_edge_weight(graph, e) / c->largest_weight * (1 - loss * meetings[e]) /
                        sqrt(sqrt(c->totals[edge.source] * c->totals[edge.target]));
        }
        c->cover = cot_cover_make(graph, values, &c->arena);
    }
    c->arena.failed |= !values;
    free(meetings);
    free(values);
}

static double share_away(const crosser *c, uint32_t v)
{
    const cot_graph *graph = c->graph;
    double away = 0;
    for (uint32_t i = graph->offsets[v]; i < graph->offsets[v + 1]; i++)
        if (c->found->homes[graph->neighbours[i]] != c->found->homes[v])
            away += cot_edge_weight(graph, graph->edge_numbers[i]) / c->largest_weight;
    return away > 0 ? away / c->totals[v] : 0;
}

/* Where the homes hold most of their vertices' weight, nothing is left to explain. A weight of 1 at
 * home leaves no room for a lesser one here. */
static bool needs_explaining(const crosser *c, const cot_grown *group)
{
    double away = 0;
    for (uint32_t i = 0; i < group->size; i++) {
        if (c->found->home_weights[group->vertices[i]] < 2)
            return false;
        away += c->away[group->vertices[i]];
    }
    return away / group->size >= cot_recipe_least_away(c->recipe);
}

/* Counts, for each member, the members that have its label. */
static void count_company(const cot_grown *group, const uint32_t *labels,
                          uint32_t company[COT_MOST_GROWN])
{
    uint32_t own[COT_MOST_GROWN] = {0};
    for (uint32_t i = 0; i < group->size; i++)
        own[i] = labels[group->vertices[i]];
    memset(company, 0, sizeof own);
    for (uint32_t i = 0; i < group->size; i++)
        for (uint32_t j = 0; j < COT_MOST_GROWN; j++)
            company[j] += own[i] == own[j];
}

static bool repeats_home(const crosser *c, const cot_grown *group)
{
    uint32_t at_home[COT_MOST_GROWN];
    count_company(group, c->found->homes, at_home);
    for (uint32_t i = 0; i < group->size; i++) {
        const uint32_t home = c->found->homes[group->vertices[i]];
        const size_t sizes = group->size + cot_lists_length(&c->found->residents, home);
        if (2.0 * at_home[i] / (double)sizes > c->recipe->tuning.resemblance)
            return true;
    }
    return false;
}

/* Whether the group is mostly the crossing community in which its vertices last met. */
static bool repeats_visit(const crosser *c, const cot_grown *group)
{
    uint32_t visiting[COT_MOST_GROWN];
    count_company(group, c->visits, visiting);
    for (uint32_t i = 0; i < group->size; i++)
        if (c->visits[group->vertices[i]] != 0 &&
            (double)visiting[i] / group->size > c->recipe->tuning.resemblance)
            return true;
    return false;
}

/* Whether the group matches any crossing community too well. Under link scores the same hubs pass
 * the bar again and again, with other groups in between. */
static bool repeats_chosen(crosser *c, const cot_grown *group)
{
    cot_tally *shared = &c->shared;
    for (uint32_t i = 0; i < group->size; i++)
        for (uint32_t at = c->last_seats[group->vertices[i]]; at != 0; at = c->seats[at].earlier)
            cot_tally_add(shared, c->seats[at].group, 1);
    bool repeats = false;
    for (uint32_t i = 0; i < shared->count; i++)
        repeats |= 2 * shared->sums[shared->keys[i]] >=
                   c->recipe->tuning.near_copy * (group->size + c->chosen[shared->keys[i]].size);
    cot_tally_clear(shared);
    return repeats;
}

/* Discounts the groups that the last round took, grows the seeds' groups afresh, and ranks those
 * that reach the bar. Returns how many do. */
static uint32_t propose(crosser *c, const uint32_t *seeds, uint32_t count, float bar)
{
    round_space *round = &c->round;
    const uint32_t chunk = (uint32_t)cot_piece_size(count, 1);
#pragma omp parallel if (count > 8)
    {
#pragma omp for schedule(dynamic, 2)
        for (uint32_t i = 0; i < round->taken_count; i++)
            cot_cover_discount(&c->cover, &round->proposals[round->taken[i]].group,
                               (float)c->recipe->tuning.explained_edge);
#pragma omp for schedule(dynamic, chunk) nowait
        for (uint32_t i = 0; i < count; i++) {
            proposal *own = &round->proposals[i];
            own->group = cot_cover_grow(&c->cover, seeds[i]);
            own->is_wanted = own->group.merit >= bar && needs_explaining(c, &own->group) &&
                             !repeats_home(c, &own->group);
            c->merits[seeds[i]] = own->group.merit;
        }
    }
    round->taken_count = 0;
    uint32_t ranked = 0;
    for (uint32_t i = 0; i < count; i++) {
        round->ranks[ranked] = cot_pair(~(uint32_t)cot_bits_of_float(c->merits[seeds[i]]), i);
        round->last_met[i] = 0;
        ranked += c->merits[seeds[i]] >= bar;
    }
    cot_sort_by_high_half(round->ranks, round->ranks + count, ranked);
    return ranked;
}

static bool overlaps_taken(const round_space *round, uint32_t place)
{
    const cot_grown *group = &round->proposals[place].group;
    for (uint32_t i = 0; i < group->size; i++)
        for (uint32_t at = round->last_holdings[group->vertices[i]]; at != 0;
             at = round->holdings[at].earlier) {
            uint32_t *met = &round->last_met[round->holdings[at].group];
            if (*met == place + 1)
                return true;
            *met = place + 1;
        }
    return false;
}

static void choose(crosser *c, const cot_grown *group)
{
    const uint32_t number = c->found->crossing_count;
    c->arena.failed |= !COT_RESERVE(c->chosen, c->chosen_capacity, (size_t)number + 1) ||
                       !COT_RESERVE(c->seats, c->seat_capacity, c->seat_count + group->size + 1);
    if (c->arena.failed)
        return;
    c->chosen[c->found->crossing_count++] = *group;
    c->room -= group->size;
    for (uint32_t i = 0; i < group->size; i++) {
        const uint32_t v = group->vertices[i];
        c->visits[v] = number + 1;
        c->seats[++c->seat_count] = (holding){v, number, c->last_seats[v]};
        c->last_seats[v] = (uint32_t)c->seat_count;
    }
}

static void take(crosser *c, uint32_t place)
{
    round_space *round = &c->round;
    const cot_grown *group = &round->proposals[place].group;
    if (group->size > c->room || c->found->crossing_count == c->graph->vertex_count) {
        c->room = -1;
        return;
    }
    if (round->proposals[place].is_wanted && !repeats_visit(c, group) &&
        !(c->recipe->has_scores && repeats_chosen(c, group)))
        choose(c, group);
    if (++c->tries[group->vertices[0]] == TRIES)
        c->merits[group->vertices[0]] = 0;
    round->taken[round->taken_count++] = place;
    for (uint32_t i = 0; i < group->size; i++) {
        uint32_t *last = &round->last_holdings[group->vertices[i]];
        round->holdings[++round->holding_count] = (holding){group->vertices[i], place, *last};
        *last = round->holding_count;
    }
}

static void forget_holdings(round_space *round)
{
    for (; round->holding_count > 0; round->holding_count--)
        round->last_holdings[round->holdings[round->holding_count].vertex] = 0;
}

/* Goes on until no seed's group reaches the bar. */
static void cover_down_to(crosser *c, float bar)
{
    uint32_t *seeds = c->seeds, *end = seeds;
    for (uint32_t v = 0, count = c->graph->vertex_count; v < count; v++) {
        *end = v;
        end += c->merits[v] >= bar;
    }
    for (uint32_t most = MOST_GROWN_AT_ONCE; seeds < end && c->room >= 0;) {
        const uint32_t count = COT_MIN((uint32_t)(end - seeds), COT_MIN(most, MOST_GROWN_AT_ONCE));
        const uint32_t ranked = propose(c, seeds, count, bar);
        const uint64_t *ranks = c->round.ranks;
        for (uint32_t i = 0; i < ranked && c->room >= 0; i++)
            if (!overlaps_taken(&c->round, cot_pair_second(ranks[i])))
                take(c, cot_pair_second(ranks[i]));
        most = COT_MAX(GROWN_PER_SETTLED * (count - ranked + c->round.taken_count), most / 2);
        forget_holdings(&c->round);
        seeds += count;
        for (uint32_t i = ranked; i-- > 0;) {
            const uint32_t seed = c->round.proposals[cot_pair_second(ranks[i])].group.vertices[0];
            if (c->merits[seed] >= bar)
                *--seeds = seed;
        }
    }
}

/* Compares the bits, which the compiler can do in vectors. */
static float best_merit(const crosser *c)
{
    int32_t best = 0;
    for (size_t v = 0; v < c->graph->vertex_count; v++)
        best = COT_MAX(best, cot_bits_of_float(c->merits[v]));
    float merit;
    memcpy(&merit, &best, sizeof merit);
    return merit;
}

/* The weight of the group's edges between homes. */
static double measure_support(const crosser *c, const cot_grown *group)
{
    double support = 0;
    for (uint32_t i = 0; i < group->size; i++)
        for (uint32_t j = 0; j < i; j++) {
            const uint32_t v = group->vertices[i], u = group->vertices[j];
            const uint32_t edge = cot_graph_find_edge(c->graph, v, u);
            if (edge != COT_NONE && c->found->homes[v] != c->found->homes[u])
                support += cot_edge_weight(c->graph, edge);
        }
    return support;
}

/* A member weighs half the runs that group it with another, and less than it does at home. */
static void weigh(const crosser *c, const cot_grown *group, uint32_t community, uint32_t *weights)
{
    const cot_unranked *found = c->found;
    for (uint32_t run = 0; run < c->ensemble->run_count; run++) {
        uint32_t company[COT_MOST_GROWN], largest = 0;
        count_company(group, cot_run_labels(c->ensemble, run, 0), company);
        for (uint32_t i = 0; i < group->size; i++) {
            weights[i] += company[i] > 1;
            largest = COT_MAX(largest, company[i]);
        }
        found->stability[community] += (double)largest / group->size / c->ensemble->run_count;
    }
    for (uint32_t i = 0; i < group->size; i++)
        weights[i] =
            COT_MAX(COT_MIN(weights[i] / 2, found->home_weights[group->vertices[i]] - 1), 1);
    found->support[community] = measure_support(c, group);
}

static void add_chosen(crosser *c)
{
    cot_unranked *found = c->found;
    uint32_t(*weights)[COT_MOST_GROWN] =
        cot_arena_alloc(&c->arena, found->crossing_count, sizeof *weights);
    if (c->arena.failed)
        return;
#pragma omp parallel for schedule(dynamic, 8) if (found->crossing_count > 64)
    for (uint32_t i = 0; i < found->crossing_count; i++)
        weigh(c, &c->chosen[i], found->count + i, weights[i]);
    for (uint32_t i = 0; i < found->crossing_count; i++, found->count++)
        for (uint32_t m = 0; m < c->chosen[i].size; m++)
            cot_memberships_add(&found->memberships, found->count, c->chosen[i].vertices[m],
                                weights[i][m]);
}

static round_space make_round_space(size_t vertex_count, cot_arena *arena)
{
    const size_t most = COT_MIN(vertex_count, MOST_GROWN_AT_ONCE);
    round_space round = {0};
    round.proposals = cot_arena_alloc(arena, most, sizeof *round.proposals);
    round.ranks = cot_arena_alloc(arena, 2 * most, sizeof *round.ranks);
    round.taken = cot_arena_alloc(arena, most, sizeof *round.taken);
    round.holdings = cot_arena_alloc(arena, most * COT_MOST_GROWN + 1, sizeof *round.holdings);
    round.last_holdings = cot_arena_alloc(arena, vertex_count, sizeof *round.last_holdings);
    round.last_met = cot_arena_alloc(arena, most, sizeof *round.last_met);
    return round;
}

cot_status cot_add_crossing(const cot_graph *graph, const cot_recipe *recipe, const cot_ties *ties,
                            const cot_ensemble *ensemble, cot_unranked *found, cot_error *err)
{
    const uint32_t count = graph->vertex_count;
    crosser c = {graph, recipe, ensemble, found, ties->totals, cot_largest_weight(graph)};
    c.room = recipe->tuning.memberships_per_vertex * (double)cot_lists_total(&found->residents) -
             (double)found->memberships.vertices.count;
    c.away = cot_arena_alloc(&c.arena, count, sizeof *c.away);
    c.visits = cot_arena_alloc(&c.arena, count, sizeof *c.visits);
    c.last_seats = cot_arena_alloc(&c.arena, count, sizeof *c.last_seats);
    c.shared = cot_tally_make(&c.arena, count);
    c.merits = cot_arena_alloc(&c.arena, count, sizeof *c.merits);
    c.tries = cot_arena_alloc(&c.arena, count, sizeof *c.tries);
    c.seeds = cot_arena_alloc(&c.arena, count, sizeof *c.seeds);
    c.round = make_round_space(count, &c.arena);
    make_cover(&c);
    if (!c.arena.failed) {
#pragma omp parallel for schedule(dynamic, 64) if (count > 200)
        for (uint32_t v = 0; v < count; v++) {
            c.away[v] = share_away(&c, v);
            c.merits[v] = cot_cover_grow(&c.cover, v).merit;
        }
        for (float best; c.room >= 0 && (best = best_merit(&c)) > 0;)
            cover_down_to(&c, NEARLY_BEST * best);
        add_chosen(&c);
    }
    const cot_status status = c.arena.failed ? cot_fail_memory(err) : COT_OK;
    free(c.chosen);
    free(c.seats);
    cot_arena_free(&c.arena);
    return status;
}
