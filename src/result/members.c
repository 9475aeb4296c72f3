#include "result/members.h"

#include "base/call.h"
#include "base/error.h"
#include "base/memory.h"
#include "base/share.h"
#include "base/sort.h"
#include "result/attach.h"
#include "result/confidence.h"
#include "result/ranking.h"

#include <math.h>
#include <stdlib.h>

enum { FIRM_ARTICLES = 2, SURE_ARTICLES = 5, PIECE_MEMBERS = 8 };

/* A member with fewer than SURE_ARTICLES needs a link with this share of its community's best
 * score. Two passing mentions are otherwise enough. */
static const double LEAST_SCORE_SHARE = 0.4;

/* One thread's space. */
typedef struct {
    uint32_t *places; /* by vertex: 1 + its place in the community at hand, or 0 */
    uint32_t *pmids;
    double *best_scores; /* of the members' links to each other */
    size_t capacity, score_capacity;
    bool failed;
} counter;

/* The articles that tie the member to the others, or to the firm ones until there are enough. */
static uint32_t count_articles(const cot_result *result, uint64_t first, uint64_t at,
                               bool firm_only, counter *space)
{
    const cot_graph *graph = &result->network.graph;
    const cot_lists *pmids = &result->network.edge_pmids;
    const uint32_t v = result->communities.members.values[at];
    size_t count = 0;
    if (!result->network.genes)
        return 0;
    for (uint32_t i = graph->offsets[v]; i < graph->offsets[v + 1]; i++) {
        const uint32_t place = space->places[graph->neighbours[i]], edge = graph->edge_numbers[i];
        if (place == 0 || (firm_only && result->members[first + place - 1].tentative))
            continue;
        const size_t length = cot_lists_length(pmids, edge);
        if (firm_only && length >= FIRM_ARTICLES)
            return FIRM_ARTICLES;
        space->failed |= !COT_RESERVE(space->pmids, space->capacity, count + length + 1);
        if (space->failed)
            return 0;
        memcpy(space->pmids + count, cot_lists_at(pmids, edge), length * sizeof *space->pmids);
        count += length;
    }
    return (uint32_t)cot_sort_unique_u32(space->pmids, count);
}

static void judge_members(cot_result *result, const cot_graph *shaping, uint32_t community,
                          counter *space)
{
    const cot_lists *members = &result->communities.members;
    const uint64_t first = members->offsets[community], end = members->offsets[community + 1];
    space->failed |= !COT_RESERVE(space->best_scores, space->score_capacity, end - first);
    if (space->failed)
        return;
    double best = 0;
    for (uint64_t at = first; at < end; at++) {
        double features[COT_MEMBER_FEATURES];
        cot_member_features(result, community, at, features);
        result->members[at].confidence = cot_member_confidence(features);
        best = fmax(best, space->best_scores[at - first] = features[COT_MEMBER_BEST_SCORE]);
    }
    for (uint64_t at = first; at < end; at++)
        result->members[at].tentative = cot_graph_degree(shaping, members->values[at]) == 0 ||
                                        (result->members[at].articles < SURE_ARTICLES &&
                                         space->best_scores[at - first] < LEAST_SCORE_SHARE * best);
}

static void mark_places(const cot_lists *members, uint32_t community, bool marked, counter *space)
{
    for (size_t m = 0; m < cot_lists_length(members, community); m++)
        space->places[cot_lists_at(members, community)[m]] = marked ? (uint32_t)m + 1 : 0;
}

/* For the members of one piece, which may be a part of a community: a hub's are most of the work.
 */
static void weigh_members(cot_result *result, cot_piece piece, counter *space)
{
    const cot_lists *members = &result->communities.members;
    uint32_t c =
        (uint32_t)cot_lower_bound_u64(members->offsets, members->count, piece.first + 1) - 1;
    for (uint64_t at = piece.first; at < piece.end; c++) {
        mark_places(members, c, true, space);
        for (; at < COT_MIN(piece.end, members->offsets[c + 1]); at++) {
            result->members[at].articles =
                count_articles(result, members->offsets[c], at, false, space);
            result->members[at].confidence =
                (double)result->communities.weights[at] / result->ensemble.run_count;
        }
        mark_places(members, c, false, space);
    }
}

/* A firm member's articles tie it to other firm members, so one that falls may take others along.
 */
static void judge_community(cot_result *result, const cot_graph *shaping, uint32_t community,
                            counter *space)
{
    const cot_lists *members = &result->communities.members;
    const uint64_t first = members->offsets[community], end = members->offsets[community + 1];
    judge_members(result, shaping, community, space);
    mark_places(members, community, true, space);
    for (bool changed = true; changed;) {
        changed = false;
        for (uint64_t at = first; at < end; at++)
            if (!result->members[at].tentative &&
                count_articles(result, first, at, true, space) < FIRM_ARTICLES)
                changed = result->members[at].tentative = true;
    }
    mark_places(members, community, false, space);
}

/* Without `shaping`, no member is tentative. */
static cot_status judge_communities(cot_result *result, const cot_graph *shaping, cot_error *err)
{
    const cot_lists *members = &result->communities.members;
    const size_t total = cot_lists_total(members);
    result->members = cot_alloc(total, sizeof *result->members);
    if (!result->members)
        return cot_fail_memory(err);
    bool failed = false;
#pragma omp parallel reduction(|| : failed) if (members->count > 100)
    {
        counter space = {cot_alloc(result->network.graph.vertex_count, sizeof *space.places)};
#pragma omp for schedule(dynamic)
        for (size_t first = 0; first < total; first += PIECE_MEMBERS)
            if (space.places)
                weigh_members(result, (cot_piece){0, first, COT_MIN(first + PIECE_MEMBERS, total)},
                              &space);
#pragma omp for schedule(dynamic)
        for (uint32_t c = 0; c < (shaping ? members->count : 0); c++)
            if (space.places)
                judge_community(result, shaping, c, &space);
        failed = space.failed || !space.places;
        free(space.places);
        free(space.pmids);
        free(space.best_scores);
    }
    return failed ? cot_fail_memory(err) : COT_OK;
}

cot_status cot_take_members_as_firm(cot_result *result, cot_error *err)
{
    cot_call_stage("Judging members");
    return judge_communities(result, NULL, err);
}

cot_status cot_judge_members(cot_result *result, const cot_graph *shaping, cot_error *err)
{
    cot_call_stage("Judging members");
    uint32_t *homes = cot_alloc(result->network.graph.vertex_count, sizeof *homes);
    cot_status status = homes ? cot_attach_genes(&result->network, &result->communities, homes, err)
                              : cot_fail_memory(err);
    if (status == COT_OK)
        status = judge_communities(result, shaping, err);
    if (status == COT_OK)
        status = cot_rank_by_evidence(result, homes, err);
    free(homes);
    return status;
}
