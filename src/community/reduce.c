/* From what a reducer finds to ranked communities with parents. */
#include "base/call.h"
#include "base/error.h"
#include "base/sort.h"
#include "community/crossing.h"
#include "community/groups.h"
#include "community/linkage.h"
#include "community/recipe.h"
#include "community/reducers.h"

#include <stdlib.h>

typedef struct {
    const cot_graph *graph;
    const cot_ensemble *ensemble;
    cot_unranked found;
    cot_lists members, weights; /* by the reducer's numbers */
    uint32_t *order;            /* the reducer's numbers, the strongest first */
    uint32_t count;             /* of communities with members */
    cot_arena arena;
} ranking;

static bool is_damaged(const cot_ensemble *ensemble, uint32_t run)
{
    const uint32_t *labels = cot_run_labels(ensemble, run, 0);
    uint32_t faults = 0;
    for (size_t i = 0; i < (size_t)ensemble->level_count * ensemble->vertex_count; i++)
        faults |= (labels[i] >= ensemble->vertex_count) & (labels[i] != COT_NONE);
    return faults != 0;
}

static cot_status check_runs(const cot_graph *graph, const cot_ensemble *ensemble, cot_error *err)
{
    if (ensemble->vertex_count != graph->vertex_count || ensemble->run_count == 0 ||
        ensemble->level_count == 0)
        return cot_fail(err, COT_ERR_INPUT, "the runs do not belong to this network");
    for (uint32_t run = 0; run < ensemble->run_count; run++)
        if (!ensemble->finished[run])
            return cot_fail(err, COT_ERR_USAGE, "run %u of %u is not finished", run + 1,
                            ensemble->run_count);
    uint32_t first_damaged = COT_NONE;
#pragma omp parallel for schedule(dynamic)                                                         \
    reduction(min                                                                                  \
              : first_damaged) if (graph->vertex_count > 2000)
    for (uint32_t run = 0; run < ensemble->run_count; run++)
        if (is_damaged(ensemble, run))
            first_damaged = COT_MIN(first_damaged, run);
    return first_damaged == COT_NONE
               ? COT_OK
               : cot_fail(err, COT_ERR_INPUT, "run %u holds an impossible group number",
                          first_damaged + 1);
}

static cot_status rank(ranking *r, cot_error *err)
{
    const cot_unranked *found = &r->found;
    double *scores = cot_arena_alloc(&r->arena, found->count, sizeof *scores);
    r->order = cot_arena_alloc(&r->arena, found->count, sizeof *r->order);
    if (r->arena.failed ||
        cot_pairs_group(&found->memberships.vertices, found->count, &r->members, err) != COT_OK ||
        cot_pairs_group(&found->memberships.weights, found->count, &r->weights, err) != COT_OK)
        return cot_fail_memory(err);
    for (uint32_t c = 0; c < found->count; c++) {
        scores[c] = found->stability[c] * found->support[c];
        if (cot_lists_length(&r->members, c) > 0)
            r->order[r->count++] = c;
    }
    const uint32_t ordinary = r->count - found->crossing_count;
    cot_sort_by_score(r->order, ordinary, scores);
    cot_sort_by_score(r->order + ordinary, found->crossing_count, scores);
    return COT_OK;
}

static cot_status write_members(ranking *r, cot_communities *out, cot_error *err)
{
    const size_t total = cot_lists_total(&r->members);
    uint64_t *keys = cot_arena_alloc(&r->arena, total, sizeof *keys);
    out->members = (cot_lists){r->count, cot_alloc((size_t)r->count + 1, sizeof(uint64_t)),
                               cot_alloc(total, sizeof(uint32_t))};
    out->weights = cot_alloc(total, sizeof *out->weights);
    out->stability = cot_alloc(r->count, sizeof *out->stability);
    out->support = cot_alloc(r->count, sizeof *out->support);
    out->crossing = cot_alloc(r->count, sizeof *out->crossing);
    if (!keys || !out->crossing || !out->members.offsets || !out->members.values || !out->weights ||
        !out->stability || !out->support)
        return cot_fail_memory(err);
    size_t end = 0;
    for (uint32_t place = 0; place < r->count; place++) {
        const uint32_t c = r->order[place];
        const size_t size = cot_lists_length(&r->members, c);
        for (size_t m = 0; m < size; m++)
            keys[m] = cot_pair(~cot_lists_at(&r->weights, c)[m], cot_lists_at(&r->members, c)[m]);
        cot_sort_u64(keys, size);
        for (size_t m = 0; m < size; m++) {
            out->weights[end] = ~cot_pair_first(keys[m]);
            out->members.values[end++] = cot_pair_second(keys[m]);
        }
        out->members.offsets[place + 1] = end;
        out->stability[place] = r->found.stability[c];
        out->crossing[place] = place >= r->count - r->found.crossing_count;
        out->support[place] = r->found.support[c];
    }
    return COT_OK;
}

/* A vertex that stands for the community at the coarser levels: a resident, or else a member from
 * the home that sends the most. */
static uint32_t find_delegate(const ranking *r, uint32_t community, cot_tally *tally)
{
    const cot_unranked *found = &r->found;
    if (community < found->residents.count && cot_lists_length(&found->residents, community) > 0)
        return *cot_lists_at(&found->residents, community);
    uint32_t delegate = 0;
    double most = 0;
    for (size_t m = 0; m < cot_lists_length(&r->members, community); m++) {
        const uint32_t vertex = cot_lists_at(&r->members, community)[m];
        cot_tally_add(tally, found->homes[vertex], 1);
        if (tally->sums[found->homes[vertex]] > most) {
            most = tally->sums[found->homes[vertex]];
            delegate = vertex;
        }
    }
    cot_tally_clear(tally);
    return delegate;
}

/* Each level joins the clusters of the one before, so parents nest. */
static cot_status write_parents(ranking *r, cot_communities *out, cot_error *err)
{
    const uint32_t levels = r->ensemble->level_count - 1, vertex_count = r->graph->vertex_count;
    uint32_t *parents = cot_arena_alloc(&r->arena, r->count, sizeof *parents);
    uint32_t *clusters = cot_arena_alloc(&r->arena, vertex_count, sizeof *clusters);
    uint32_t *scratch = cot_arena_alloc(&r->arena, vertex_count, sizeof *scratch);
    cot_tally tally = cot_tally_make(&r->arena, vertex_count);
    out->parent_levels = levels;
    out->parents = cot_alloc((size_t)r->count * levels, sizeof *out->parents);
    if (r->arena.failed || !out->parents)
        return cot_fail_memory(err);
    memcpy(clusters, r->found.homes, vertex_count * sizeof *clusters);
    for (uint32_t level = 0; level < levels; level++) {
        const cot_status status =
            cot_link_clusters(r->graph, r->ensemble, level + 1, clusters, err);
        if (status != COT_OK)
            return status;
        for (uint32_t place = 0; place < r->count; place++)
            parents[place] = clusters[find_delegate(r, r->order[place], &tally)];
        cot_renumber(parents, r->count, scratch, vertex_count);
        for (uint32_t place = 0; place < r->count; place++)
            out->parents[(size_t)place * levels + level] = parents[place];
    }
    return COT_OK;
}

static cot_status find_communities(const cot_recipe *recipe, cot_ties *ties, ranking *r,
                                   cot_error *err)
{
    cot_status status = COT_OK;
    if (recipe->guests || recipe->crossing)
        status = cot_ties_make(r->graph, &recipe->tuning, ties, err);
    if (status == COT_OK)
        status = recipe->coassignment
                     ? cot_reduce_coassignment(r->graph, recipe->guests ? ties : NULL, r->ensemble,
                                               &r->found, err)
                     : cot_reduce_master_list(r->ensemble, &r->found, err);
    if (status == COT_OK)
        status = cot_unranked_settle(&r->found, r->graph, r->ensemble, err);
    if (status == COT_OK && recipe->crossing)
        status = cot_add_crossing(r->graph, recipe, ties, r->ensemble, &r->found, err);
    return status;
}

cot_status cot_recipe_reduce(const cot_graph *graph, const cot_recipe *recipe, cot_ties *ties,
                             const cot_ensemble *ensemble, cot_communities *communities,
                             cot_error *err)
{
    cot_call_stage("Reducing the runs");
    *communities = (cot_communities){0};
    ranking r = {.graph = graph, .ensemble = ensemble};
    cot_status status = check_runs(graph, ensemble, err);
    if (status == COT_OK)
        status = find_communities(recipe, ties, &r, err);
    if (status == COT_OK)
        status = rank(&r, err);
    if (status == COT_OK)
        status = write_members(&r, communities, err);
    if (status == COT_OK)
        status = write_parents(&r, communities, err);
    if (status != COT_OK)
        cot_communities_free(communities);
    cot_lists_free(&r.members);
    cot_lists_free(&r.weights);
    cot_unranked_free(&r.found);
    cot_arena_free(&r.arena);
    return status;
}

cot_status cot_ensemble_reduce(const cot_graph *graph, const cot_community_options *options,
                               const cot_ensemble *ensemble, cot_communities *communities,
                               cot_error *err)
{
    const cot_recipe recipe = cot_recipe_for(graph, options);
    cot_ties ties = {0};
    const cot_status status = cot_recipe_reduce(graph, &recipe, &ties, ensemble, communities, err);
    cot_ties_free(&ties);
    return status;
}

void cot_communities_free(cot_communities *communities)
{
    cot_lists_free(&communities->members);
    free(communities->weights);
    free(communities->stability);
    free(communities->support);
    free(communities->crossing);
    free(communities->parents);
    *communities = (cot_communities){0};
}
