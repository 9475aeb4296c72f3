/* A cluster's profile counts its vertices in each group of each run. The product of two profiles
 * is the number of times that a vertex of one met a vertex of the other. */
#include "community/linkage.h"

#include "base/error.h"
#include "base/pairs.h"
#include "base/share.h"
#include "base/sort.h"
#include "community/groups.h"
#include "community/meetings.h"

#include <stdlib.h>

/* The bar for joining falls from every run to half of them in this many steps. */
enum { STEP_COUNT = 16 };

typedef struct {
    uint64_t key; /* run and group */
    uint32_t count;
} profile_entry;

typedef struct {
    profile_entry *entries; /* by rising key */
    size_t length;
    uint32_t size; /* vertices */
} profile;

typedef struct {
    const cot_graph *graph;
    const cot_ensemble *ensemble;
    uint32_t level;
    uint32_t *clusters; /* by vertex, as at the start */
    uint32_t count;     /* of those clusters */
    uint32_t *links, *scratch;
    profile *profiles;
    /* By edge: the runs in which its ends met. Lowered to their clusters' average once known. */
    float *meetings;
    cot_arena arena;
} linker;

static cot_status linker_init(linker *l, cot_error *err)
{
    const uint32_t count = l->graph->vertex_count;
    l->links = cot_arena_alloc(&l->arena, count, sizeof *l->links);
    l->scratch = cot_arena_alloc(&l->arena, count, sizeof *l->scratch);
    l->profiles = cot_arena_alloc(&l->arena, count, sizeof *l->profiles);
    l->meetings = cot_arena_adopt(&l->arena, cot_count_meetings(l->graph, l->ensemble, l->level));
    if (l->arena.failed)
        return cot_fail_memory(err);
    cot_fill_ascending(l->links, count);
    return COT_OK;
}

static void linker_free(linker *l)
{
    for (uint32_t c = 0; c < l->count; c++)
        free(l->profiles[c].entries);
    cot_arena_free(&l->arena);
}

static uint32_t cluster_of(const linker *l, uint32_t vertex)
{
    return l->clusters[vertex] == COT_NONE ? COT_NONE
                                           : cot_find_root(l->links, l->clusters[vertex]);
}

static void store_clusters(linker *l)
{
    const uint32_t count = l->graph->vertex_count;
    for (uint32_t v = 0; v < count; v++)
        l->clusters[v] = cluster_of(l, v);
    cot_renumber(l->clusters, count, l->scratch, count);
    cot_fill_ascending(l->links, count);
}

/* `labels` is scratch space for one number a member. */
static bool make_profile(const linker *l, const uint32_t *members, uint32_t *labels, profile *made)
{
    size_t capacity = 0;
    for (uint32_t run = 0; run < l->ensemble->run_count; run++) {
        for (uint32_t m = 0; m < made->size; m++)
            labels[m] = cot_run_labels(l->ensemble, run, l->level)[members[m]];
        cot_sort_u32(labels, made->size);
        for (uint32_t m = 0; m < made->size && labels[m] != COT_NONE; m++) {
            if (m == 0 || labels[m] != labels[m - 1]) {
                if (!COT_RESERVE(made->entries, capacity, made->length + 1))
                    return false;
                made->entries[made->length++] = (profile_entry){cot_pair(run, labels[m]), 0};
            }
            made->entries[made->length - 1].count++;
        }
    }
    return true;
}

static cot_status make_profiles(linker *l, cot_error *err)
{
    const uint32_t vertex_count = l->graph->vertex_count;
    cot_lists members = {0};
    l->count = cot_renumber(l->clusters, vertex_count, l->scratch, vertex_count);
    if (cot_list_groups(l->clusters, vertex_count, l->count, &members, err) != COT_OK)
        return err->status;
    bool made = true;
#pragma omp parallel for schedule(dynamic, 16) reduction(&& : made) if (vertex_count > 2000)
    for (uint32_t c = 0; c < l->count; c++) {
        l->profiles[c].size = (uint32_t)cot_lists_length(&members, c);
        made = made && make_profile(l, cot_lists_at(&members, c), l->scratch + members.offsets[c],
                                    &l->profiles[c]);
    }
    cot_lists_free(&members);
    return made ? COT_OK : cot_fail_memory(err);
}

static float average_meetings(const profile *a, const profile *b)
{
    double sum = 0;
    for (size_t i = 0, j = 0; i < a->length && j < b->length;) {
        const profile_entry x = a->entries[i], y = b->entries[j];
        if (x.key == y.key)
            sum += (double)x.count * y.count;
        i += x.key <= y.key;
        j += y.key <= x.key;
    }
    return (float)(sum / ((double)a->size * b->size));
}

static bool join(linker *l, uint32_t kept, uint32_t added)
{
    profile *a = &l->profiles[kept], *b = &l->profiles[added];
    profile sum = {cot_alloc(a->length + b->length, sizeof *sum.entries), 0, a->size + b->size};
    if (!sum.entries)
        return false;
    for (size_t i = 0, j = 0; i < a->length || j < b->length;) {
        const bool from_a =
            j == b->length || (i < a->length && a->entries[i].key < b->entries[j].key);
        const profile_entry next = from_a ? a->entries[i++] : b->entries[j++];
        if (sum.length > 0 && sum.entries[sum.length - 1].key == next.key)
            sum.entries[sum.length - 1].count += next.count;
        else
            sum.entries[sum.length++] = next;
    }
    free(a->entries);
    free(b->entries);
    *a = sum;
    *b = (profile){0};
    l->links[added] = kept;
    return true;
}

static float bar_at(const linker *l, uint32_t step)
{
    return (float)(l->ensemble->run_count * (1 - 0.5 * step / STEP_COUNT));
}

static bool may_join(const void *context, size_t e)
{
    const linker *l = context;
    return l->meetings[e] >= bar_at(l, STEP_COUNT) &&
           l->clusters[l->graph->edges[e].source] != l->clusters[l->graph->edges[e].target];
}

static cot_status join_by_average(linker *l, cot_error *err)
{
    if (make_profiles(l, err) != COT_OK)
        return err->status;
    size_t count = 0;
    uint32_t *edges =
        cot_arena_adopt(&l->arena, cot_pick(l->graph->edge_count, may_join, l, &count));
    if (!edges)
        return cot_fail_memory(err);
    for (uint32_t step = 0; step <= STEP_COUNT; step++) {
        const float bar = bar_at(l, step), last_bar = bar_at(l, STEP_COUNT);
        size_t kept = 0;
        for (size_t i = 0; i < count; i++) {
            const uint32_t e = edges[kept] = edges[i];
            if (l->meetings[e] >= bar) {
                const uint32_t a = cluster_of(l, l->graph->edges[e].source);
                const uint32_t b = cluster_of(l, l->graph->edges[e].target);
                l->meetings[e] = a == b || a == COT_NONE || b == COT_NONE
                                     ? 0
                                     : average_meetings(&l->profiles[a], &l->profiles[b]);
                if (l->meetings[e] >= bar && !join(l, a, b))
                    return cot_fail_memory(err);
            }
            kept += l->meetings[e] >= last_bar;
        }
        count = kept;
    }
    return COT_OK;
}

/* The neighbouring cluster that the vertex's own has met most often, or COT_NONE. */
static uint32_t closest_cluster(const linker *l, uint32_t vertex)
{
    const uint32_t own = cluster_of(l, vertex);
    uint32_t closest = COT_NONE;
    float most = 0;
    for (uint32_t i = l->graph->offsets[vertex]; i < l->graph->offsets[vertex + 1]; i++) {
        const uint32_t other = cluster_of(l, l->graph->neighbours[i]);
        if (other == own || other == COT_NONE || !(l->meetings[l->graph->edge_numbers[i]] > 0))
            continue;
        const float meetings = average_meetings(&l->profiles[own], &l->profiles[other]);
        if (meetings > most) {
            most = meetings;
            closest = other;
        }
    }
    return closest;
}

static cot_status absorb_small_clusters(linker *l, cot_error *err)
{
    for (uint32_t v = 0; v < l->graph->vertex_count; v++) {
        const uint32_t own = cluster_of(l, v);
        if (own == COT_NONE || l->profiles[own].size >= COT_LEAST_GROUP_SIZE)
            continue;
        const uint32_t closest = closest_cluster(l, v);
        if (closest != COT_NONE && !join(l, closest, own))
            return cot_fail_memory(err);
    }
    return COT_OK;
}

static bool is_inseparable(const void *context, size_t e)
{
    const linker *l = context;
    return l->meetings[e] == (float)l->ensemble->run_count;
}

/* Most vertices have a neighbour that they never part from. Joining those needs no profiles. */
static cot_status join_inseparable(linker *l, cot_error *err)
{
    const cot_graph *graph = l->graph;
    size_t count = 0;
    const uint32_t *edges =
        cot_arena_adopt(&l->arena, cot_pick(graph->edge_count, is_inseparable, l, &count));
    if (!edges)
        return cot_fail_memory(err);
    for (uint32_t v = 0; v < graph->vertex_count; v++)
        l->clusters[v] = cot_run_labels(l->ensemble, 0, 0)[v] == COT_NONE ? COT_NONE : v;
    for (size_t i = 0; i < count; i++)
        l->links[cluster_of(l, graph->edges[edges[i]].target)] =
            cluster_of(l, graph->edges[edges[i]].source);
    store_clusters(l);
    return COT_OK;
}

cot_status cot_link_clusters(const cot_graph *graph, const cot_ensemble *ensemble, uint32_t level,
                             uint32_t *clusters, cot_error *err)
{
    linker l = {.graph = graph, .ensemble = ensemble, .level = level, .clusters = clusters};
    cot_status status = linker_init(&l, err);
    if (status == COT_OK)
        status = join_by_average(&l, err);
    if (status == COT_OK)
        store_clusters(&l);
    linker_free(&l);
    return status;
}

cot_status cot_find_cores(const cot_graph *graph, const cot_ensemble *ensemble, uint32_t *cores,
                          cot_error *err)
{
    linker l = {.graph = graph, .ensemble = ensemble, .clusters = cores};
    cot_status status = linker_init(&l, err);
    if (status == COT_OK)
        status = join_inseparable(&l, err);
    if (status == COT_OK)
        status = join_by_average(&l, err);
    if (status == COT_OK)
        status = absorb_small_clusters(&l, err);
    if (status == COT_OK)
        store_clusters(&l);
    linker_free(&l);
    return status;
}
