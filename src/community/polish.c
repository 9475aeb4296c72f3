/* One pass of the Leiden algorithm (Traag, Waltman and van Eck 2019) with greedy refinement: move
 * nodes, split each group into well-knit parts, shrink the parts to nodes, and repeat. */
#include "community/polish.h"

#include "base/error.h"
#include "community/groups.h"

#include <math.h>

/* A move must gain this share of the node's mass squared, so that rounding cannot cause cycles. */
static const double LEAST_GAIN = 1e-9;

enum { TIES_PER_LINE = 16, PREFETCHED_TIES = 64, PREFETCH_NODES = 4 };

/* Each array has one item for every vertex of the first, largest graph. */
typedef struct {
    double resolution;
    cot_random *random;
    cot_tally tally;
    double *group_masses;
    /* By node: how much more it gains in its group than in the next best. Infinite while it waits.
     */
    double *leads;
    uint32_t *group_sizes, *order, *scratch;
    uint32_t *groups, *parts; /* by node */
    uint32_t *nodes;          /* by vertex: the node that holds it */
    cot_arena arena;
} polisher;

typedef struct {
    cot_tie_graph graph;
    cot_arena arena;
} shrunk_graph;

static cot_status polisher_init(polisher *p, uint32_t count, double resolution, cot_random *random,
                                cot_error *err)
{
    *p = (polisher){.resolution = resolution, .random = random};
    p->tally = cot_tally_make(&p->arena, count);
    p->group_masses = cot_arena_alloc(&p->arena, count, sizeof *p->group_masses);
    p->leads = cot_arena_alloc(&p->arena, count, sizeof *p->leads);
    uint32_t **arrays[] = {&p->group_sizes, &p->order, &p->scratch,
                           &p->groups,      &p->parts, &p->nodes};
    for (size_t i = 0; i < COT_COUNT(arrays); i++)
        *arrays[i] = cot_arena_alloc(&p->arena, count, sizeof(uint32_t));
    return p->arena.failed ? cot_fail_memory(err) : COT_OK;
}

static void weigh_groups(polisher *p, const cot_tie_graph *graph, const uint32_t *labels)
{
    memset(p->group_masses, 0, graph->count * sizeof *p->group_masses);
    memset(p->group_sizes, 0, graph->count * sizeof *p->group_sizes);
    for (uint32_t v = 0; v < graph->count; v++) {
        p->group_masses[labels[v]] += graph->masses[v];
        p->group_sizes[labels[v]]++;
    }
}

static void shuffle_nodes(polisher *p, uint32_t count)
{
    cot_fill_ascending(p->order, count);
    cot_random_sample(p->random, p->order, count, count);
}

typedef struct {
    uint32_t group;
    double gain, next_gain;
} choice;

/* Sets the tallied groups against the best so far, for a node of this mass. Clears the tally. */
static inline choice best_group(const polisher *p, cot_tally *tally, double mass, choice best)
{
    const double price = p->resolution * mass, *masses = p->group_masses;
    double bar = COT_MIN(best.gain, best.next_gain);
    for (size_t i = 0; i < tally->count; i++) {
        const uint32_t group = tally->keys[i];
        const double offered = tally->sums[group] - price * masses[group];
        tally->sums[group] = 0;
        if (__builtin_expect(offered <= bar, true))
            continue;
        best.next_gain = COT_MAX(best.next_gain, COT_MIN(offered, best.gain));
        best.group = offered > best.gain ? group : best.group;
        best.gain = COT_MAX(offered, best.gain);
        bar = COT_MIN(best.gain, best.next_gain);
    }
    tally->count = 0;
    return best;
}

/* Nodes come in random order, so their ties are seldom in the cache. */
static inline void prefetch_ties(const cot_tie_graph *graph, uint32_t node)
{
    const size_t first = graph->offsets[node];
    for (size_t ahead = 0; ahead <= PREFETCHED_TIES; ahead += TIES_PER_LINE) {
        __builtin_prefetch(graph->neighbours + first + ahead);
        __builtin_prefetch(graph->strengths + first + ahead);
    }
}

/* Visits every node, and again whenever its neighbours' moves may have used up its lead. */
static void move_nodes(polisher *p, const cot_tie_graph *graph)
{
    const uint32_t count = graph->count;
    uint32_t *groups = p->groups, *unused = p->scratch, unused_count = 0;
    weigh_groups(p, graph, groups);
    for (uint32_t g = 0; g < count; g++)
        if (p->group_sizes[g] == 0)
            unused[unused_count++] = g;
    shuffle_nodes(p, count);
    for (uint32_t v = 0; v < count; v++)
        p->leads[v] = INFINITY;

    /* `order` is a ring that holds the waiting nodes. */
    for (uint32_t head = 0, tail = 0, waiting_count = count; waiting_count > 0; waiting_count--) {
        const uint32_t v = p->order[head], old = groups[v];
        head = head + 1 < count ? head + 1 : 0;
        const size_t degree = graph->offsets[v + 1] - graph->offsets[v];
        const uint32_t *neighbours = graph->neighbours + graph->offsets[v];
        const float *strengths = graph->strengths + graph->offsets[v];
        const double mass = graph->masses[v];
        prefetch_ties(graph, p->order[COT_MIN(head + PREFETCH_NODES, count - 1)]);
        cot_tally tally = p->tally;
        /* A group may be listed again: its second offer is of nothing, and never counts. */
        for (size_t i = 0; i < degree; i++)
            tally.sums[tally.keys[i] = groups[neighbours[i]]] += strengths[i];
        tally.count = (uint32_t)degree;
        p->group_masses[old] -= mass;
        p->group_sizes[old]--;
        const double stay = tally.sums[old] * (1 + LEAST_GAIN) -
                            p->resolution * mass * (p->group_masses[old] - LEAST_GAIN * mass);
        tally.sums[old] = 0; /* it does not compete with itself */
        const choice best = best_group(p, &tally, mass, (choice){old, stay, 0});
        const uint32_t chosen = best.gain >= 0            ? best.group
                                : p->group_sizes[old] > 0 ? unused[--unused_count]
                                                          : old;
        p->leads[v] = fabs(best.gain - best.next_gain);
        p->group_masses[chosen] += mass;
        p->group_sizes[chosen]++;
        if (chosen == old)
            continue;
        groups[v] = chosen;
        if (p->group_sizes[old] == 0) {
            p->group_masses[old] = 0;
            unused[unused_count++] = old;
        }
        for (size_t i = 0; i < degree; i++) {
            const uint32_t u = neighbours[i];
            p->leads[u] -= (double)strengths[i] * ((groups[u] != chosen) + (groups[u] == old));
            if (p->leads[u] < 0) {
                p->leads[u] = INFINITY;
                p->order[tail] = u;
                tail = tail + 1 < count ? tail + 1 : 0;
                waiting_count++;
            }
        }
    }
}

/* Within each group, every node that is still alone joins the part where it gains most. */
static uint32_t find_parts(polisher *p, const cot_tie_graph *graph)
{
    uint32_t *parts = p->parts, *company = p->scratch; /* by group */
    memset(company, 0, graph->count * sizeof *company);
    for (uint32_t v = 0; v < graph->count; v++)
        company[p->groups[v]]++;
    cot_fill_ascending(parts, graph->count);
    weigh_groups(p, graph, parts);
    shuffle_nodes(p, graph->count);
    uint32_t count = 0;
    for (uint32_t n = 0; n < graph->count; n++) {
        const uint32_t v = p->order[count] = p->order[n];
        count += company[p->groups[v]] > 1;
    }
    for (uint32_t n = 0; n < count; n++) {
        const uint32_t v = p->order[n], group = p->groups[v];
        prefetch_ties(graph, p->order[COT_MIN(n + PREFETCH_NODES, count - 1)]);
        if (p->group_sizes[parts[v]] > 1)
            continue;
        for (size_t i = graph->offsets[v], end = graph->offsets[v + 1]; i < end; i++)
            if (p->groups[graph->neighbours[i]] == group)
                cot_tally_add(&p->tally, parts[graph->neighbours[i]], graph->strengths[i]);
        const uint32_t chosen =
            best_group(p, &p->tally, graph->masses[v], (choice){COT_NONE}).group;
        if (chosen == COT_NONE)
            continue;
        parts[v] = chosen;
        p->group_sizes[chosen]++;
        p->group_masses[chosen] += graph->masses[v];
    }
    return cot_renumber(parts, graph->count, p->scratch, graph->count);
}

/* Replaces `shrunk` by the graph with one node for each label. `graph` may be shrunk's own. */
static cot_status shrink(polisher *p, const cot_tie_graph *graph, const uint32_t *labels,
                         uint32_t count, shrunk_graph *shrunk, cot_error *err)
{
    cot_arena arena = {0};
    const size_t most_ends = graph->offsets[graph->count];
    uint32_t *offsets = cot_arena_alloc(&arena, (size_t)count + 1, sizeof *offsets);
    /* Not zeroed: the allocator would do that with fresh pages, in every round of every run. */
    uint32_t *neighbours = cot_arena_adopt(
        &arena, cot_alloc_aligned(sizeof(double), (most_ends + 1) * sizeof *neighbours));
    float *strengths = cot_arena_adopt(
        &arena, cot_alloc_aligned(sizeof(double), (most_ends + 1) * sizeof *strengths));
    double *masses = cot_arena_alloc(&arena, count, sizeof *masses);
    cot_lists members = {0};
    if (arena.failed || cot_list_groups(labels, graph->count, count, &members, err) != COT_OK) {
        cot_arena_free(&arena);
        return cot_fail_memory(err);
    }
    for (uint32_t node = 0; node < count; node++) {
        cot_tally tally = {p->tally.sums, neighbours + offsets[node]};
        tally.sums[node] = 1; /* so it is never new to itself */
        for (size_t m = members.offsets[node]; m < members.offsets[node + 1]; m++) {
            const uint32_t v = members.values[m];
            prefetch_ties(graph, members.values[COT_MIN(m + PREFETCH_NODES, graph->count - 1)]);
            masses[node] += graph->masses[v];
            for (size_t i = graph->offsets[v], end = graph->offsets[v + 1]; i < end; i++)
                cot_tally_add(&tally, labels[graph->neighbours[i]], graph->strengths[i]);
        }
        float *row = strengths + offsets[node];
        for (size_t i = 0; i < tally.count; i++) {
            row[i] = (float)tally.sums[tally.keys[i]];
            tally.sums[tally.keys[i]] = 0;
        }
        tally.sums[node] = 0;
        offsets[node + 1] = offsets[node] + tally.count;
    }
    cot_lists_free(&members);
    cot_arena_free(&shrunk->arena);
    *shrunk = (shrunk_graph){{count, offsets, neighbours, strengths, masses}, arena};
    return COT_OK;
}

/* Starts from p->groups, and leaves the result in p->nodes. */
static cot_status optimise(polisher *p, const cot_tie_graph *graph, cot_error *err)
{
    const uint32_t vertex_count = graph->count;
    shrunk_graph shrunk = {0};
    cot_status status = COT_OK;
    cot_fill_ascending(p->nodes, vertex_count);
    while (status == COT_OK) {
        move_nodes(p, graph);
        cot_renumber(p->groups, graph->count, p->scratch, graph->count);
        const uint32_t part_count = find_parts(p, graph);
        if (part_count == graph->count)
            break;
        for (uint32_t v = 0; v < vertex_count; v++)
            p->nodes[v] = p->parts[p->nodes[v]];
        /* In place: a part's number is never above that of its first node. */
        for (uint32_t node = 0, part = 0; node < graph->count; node++)
            if (p->parts[node] == part)
                p->groups[part++] = p->groups[node];
        status = shrink(p, graph, p->parts, part_count, &shrunk, err);
        graph = &shrunk.graph;
    }
    cot_arena_free(&shrunk.arena);
    return status;
}

/* Sends each small group to the neighbouring one where it loses least. */
static cot_status absorb_small_groups(polisher *p, const cot_tie_graph *graph, uint32_t *labels,
                                      cot_error *err)
{
    const uint32_t count = cot_renumber(labels, graph->count, p->scratch, graph->count);
    uint32_t *links = p->parts;
    cot_lists members = {0};
    if (cot_list_groups(labels, graph->count, count, &members, err) != COT_OK)
        return err->status;
    weigh_groups(p, graph, labels);
    cot_fill_ascending(links, count);
    shuffle_nodes(p, count);
    for (uint32_t n = 0; n < count; n++) {
        const uint32_t group = p->order[n];
        if (p->group_sizes[group] >= COT_LEAST_GROUP_SIZE)
            continue;
        for (size_t m = members.offsets[group]; m < members.offsets[group + 1]; m++) {
            const uint32_t v = members.values[m];
            for (uint32_t i = graph->offsets[v]; i < graph->offsets[v + 1]; i++) {
                const uint32_t other = cot_find_root(links, labels[graph->neighbours[i]]);
                if (other != group)
                    cot_tally_add(&p->tally, other, graph->strengths[i]);
            }
        }
        const uint32_t chosen =
            best_group(p, &p->tally, p->group_masses[group], (choice){COT_NONE, -INFINITY}).group;
        if (chosen == COT_NONE)
            continue;
        links[group] = chosen;
        p->group_sizes[chosen] += p->group_sizes[group];
        p->group_masses[chosen] += p->group_masses[group];
    }
    for (uint32_t v = 0; v < graph->count; v++)
        labels[v] = cot_find_root(links, labels[v]);
    cot_renumber(labels, graph->count, p->scratch, count);
    cot_lists_free(&members);
    return COT_OK;
}

cot_status cot_polish(const cot_tie_graph *graph, double resolution, cot_random *random,
                      uint32_t *labels, cot_error *err)
{
    polisher p;
    cot_status status = polisher_init(&p, graph->count, resolution, random, err);
    if (status == COT_OK) {
        memcpy(p.groups, labels, graph->count * sizeof *labels);
        status = optimise(&p, graph, err);
    }
    if (status == COT_OK) {
        memcpy(labels, p.nodes, graph->count * sizeof *labels);
        status = absorb_small_groups(&p, graph, labels, err);
    }
    cot_arena_free(&p.arena);
    return status;
}

cot_status cot_polish_parents(const cot_tie_graph *graph, double resolution, cot_random *random,
                              const uint32_t *fine, uint32_t *labels, cot_error *err)
{
    polisher p;
    shrunk_graph shrunk = {0};
    cot_status status = polisher_init(&p, graph->count, resolution, random, err);
    if (status == COT_OK) {
        uint32_t count = 0;
        for (uint32_t v = 0; v < graph->count; v++) {
            p.groups[fine[v]] = labels[v];
            count = COT_MAX(count, fine[v] + 1);
        }
        cot_renumber(p.groups, count, p.scratch, graph->count);
        status = shrink(&p, graph, fine, count, &shrunk, err);
    }
    if (status == COT_OK)
        status = optimise(&p, &shrunk.graph, err);
    for (uint32_t v = 0; status == COT_OK && v < graph->count; v++)
        labels[v] = p.nodes[fine[v]];
    cot_arena_free(&shrunk.arena);
    cot_arena_free(&p.arena);
    return status;
}
