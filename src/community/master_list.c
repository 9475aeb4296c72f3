/* The master list starts as the first run. Each group of a further run is added to the listed
 * community that is closest by weighted intersection over union. */
#include "base/error.h"
#include "community/groups.h"
#include "community/reducers.h"

typedef struct {
    uint32_t community, weight;
} membership;

typedef struct {
    const cot_ensemble *ensemble;
    membership *memberships; /* room for one a run, by vertex */
    uint32_t *membership_counts;
    uint32_t count;   /* of communities; the arrays below are by community */
    double *totals;   /* summed weights */
    uint32_t *links;  /* itself, or the one that it is being fused into */
    uint32_t *misses; /* runs in which no group went to it */
    bool *matched;    /* whether a group of the run at hand did */
    uint32_t *wanted; /* the closest group of the run at hand */
    double *wanted_closeness;
    uint32_t *targets; /* by group of the run at hand: the closest community */
    cot_tally tally;
} master_list;

static membership *memberships_of(const master_list *list, uint32_t vertex)
{
    return list->memberships + (size_t)vertex * list->ensemble->run_count;
}

static void add_weight(master_list *list, uint32_t vertex, uint32_t community, uint32_t weight)
{
    membership *own = memberships_of(list, vertex);
    uint32_t i = 0;
    while (i < list->membership_counts[vertex] && own[i].community != community)
        i++;
    if (i == list->membership_counts[vertex])
        own[list->membership_counts[vertex]++] = (membership){community, 0};
    own[i].weight += weight;
    list->totals[community] += weight;
}

/* With t runs listed, a group of n vertices whose weights in a community sum to S, out of that
 * community's R, is as close to it as S / (n t + R - S). Ties go to the lower number. */
static void match_group(master_list *list, const cot_lists *groups, uint32_t group, uint32_t listed)
{
    const size_t size = cot_lists_length(groups, group);
    for (size_t m = 0; m < size; m++) {
        const uint32_t vertex = cot_lists_at(groups, group)[m];
        const membership *own = memberships_of(list, vertex);
        for (uint32_t i = 0; i < list->membership_counts[vertex]; i++)
            cot_tally_add(&list->tally, own[i].community, own[i].weight);
    }
    double best = 0;
    list->targets[group] = COT_NONE;
    for (uint32_t i = 0; i < list->tally.count; i++) {
        const uint32_t community = list->tally.keys[i];
        const double shared = list->tally.sums[community];
        const double closeness =
            shared / ((double)size * listed + list->totals[community] - shared);
        if (closeness > best || (closeness == best && community < list->targets[group])) {
            best = closeness;
            list->targets[group] = community;
        }
        if (closeness > list->wanted_closeness[community]) {
            list->wanted_closeness[community] = closeness;
            list->wanted[community] = group;
        }
    }
    cot_tally_clear(&list->tally);
    if (size == 0)
        return;
    if (list->targets[group] == COT_NONE)
        list->targets[group] = list->count++;
    list->matched[list->targets[group]] = true;
}

/* A community that most runs have passed over is a wrongly cut piece: it follows its closest group.
 * Fusing at the first such run would let one rare union join two communities for good. */
static void fuse_communities(master_list *list, uint32_t listed)
{
    cot_fill_ascending(list->links, list->count);
    for (uint32_t c = 0; c < list->count; c++) {
        list->misses[c] += !list->matched[c];
        if (!list->matched[c] && list->wanted_closeness[c] > 0 && 2 * list->misses[c] > listed)
            list->links[c] = list->targets[list->wanted[c]];
    }
    memset(list->totals, 0, list->count * sizeof *list->totals);
    for (uint32_t v = 0; v < list->ensemble->vertex_count; v++) {
        const uint32_t count = list->membership_counts[v];
        list->membership_counts[v] = 0;
        for (uint32_t i = 0; i < count; i++) {
            const membership old = memberships_of(list, v)[i];
            add_weight(list, v, list->links[old.community], old.weight);
        }
    }
}

static cot_status add_run(master_list *list, uint32_t run, cot_error *err)
{
    const uint32_t vertex_count = list->ensemble->vertex_count;
    const uint32_t *labels = cot_run_labels(list->ensemble, run, 0);
    cot_lists groups = {0};
    if (cot_list_groups(labels, vertex_count, vertex_count, &groups, err) != COT_OK)
        return err->status;
    memset(list->wanted_closeness, 0, list->count * sizeof *list->wanted_closeness);
    memset(list->matched, false, list->count);
    for (uint32_t group = 0; group < groups.count; group++)
        match_group(list, &groups, group, run);
    cot_lists_free(&groups);
    for (uint32_t v = 0; v < vertex_count; v++)
        if (labels[v] != COT_NONE)
            add_weight(list, v, list->targets[labels[v]], 1);
    fuse_communities(list, run + 1);
    return COT_OK;
}

cot_status cot_reduce_master_list(const cot_ensemble *ensemble, cot_unranked *found, cot_error *err)
{
    /* Only a vertex that is not yet listed can start a community, so they are never more. */
    const uint32_t count = ensemble->vertex_count;
    cot_arena arena = {0};
    master_list list = {.ensemble = ensemble, .tally = cot_tally_make(&arena, count)};
    list.memberships =
        cot_arena_alloc(&arena, (size_t)count * ensemble->run_count, sizeof *list.memberships);
    list.membership_counts = cot_arena_alloc(&arena, count, sizeof *list.membership_counts);
    list.totals = cot_arena_alloc(&arena, count, sizeof *list.totals);
    list.links = cot_arena_alloc(&arena, count, sizeof *list.links);
    list.misses = cot_arena_alloc(&arena, count, sizeof *list.misses);
    list.matched = cot_arena_alloc(&arena, count, sizeof *list.matched);
    list.wanted = cot_arena_alloc(&arena, count, sizeof *list.wanted);
    list.wanted_closeness = cot_arena_alloc(&arena, count, sizeof *list.wanted_closeness);
    list.targets = cot_arena_alloc(&arena, count, sizeof *list.targets);
    cot_status status = arena.failed ? cot_fail_memory(err) : COT_OK;
    for (uint32_t run = 0; status == COT_OK && run < ensemble->run_count; run++)
        status = add_run(&list, run, err);
    found->count = list.count;
    for (uint32_t v = 0; status == COT_OK && v < count; v++)
        for (uint32_t i = 0; i < list.membership_counts[v]; i++)
            cot_memberships_add(&found->memberships, memberships_of(&list, v)[i].community, v,
                                memberships_of(&list, v)[i].weight);
    cot_arena_free(&arena);
    return status;
}
