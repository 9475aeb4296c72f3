#include "result/explain.h"

#include "base/error.h"
#include "base/memory.h"
#include "base/share.h"
#include "base/sort.h"

#include <stdlib.h>

static bool holds(const cot_lists *lists, uint32_t list, uint32_t value)
{
    for (uint64_t at = lists->offsets[list]; at < lists->offsets[list + 1]; at++)
        if (lists->values[at] == value)
            return true;
    return false;
}

/* A hub can be in thousands of communities, so this and the next search the shorter list. */
bool cot_is_member(const cot_result *result, uint32_t community, uint32_t vertex)
{
    const cot_lists *memberships = &result->summary.memberships;
    const cot_lists *members = &result->communities.members;
    return cot_lists_length(memberships, vertex) <= cot_lists_length(members, community)
               ? holds(memberships, vertex, community)
               : holds(members, community, vertex);
}

uint32_t cot_community_of_edge(const cot_result *result, cot_edge edge)
{
    const cot_lists *memberships = &result->summary.memberships;
    if (cot_lists_length(memberships, edge.source) > cot_lists_length(memberships, edge.target))
        edge = (cot_edge){edge.target, edge.source};
    uint32_t best = COT_NONE;
    for (size_t i = 0; i < cot_lists_length(memberships, edge.source); i++) {
        const uint32_t community = cot_lists_at(memberships, edge.source)[i];
        if (community < best && cot_is_member(result, community, edge.target))
            best = community;
    }
    return best;
}

enum { PIECE_COMMUNITIES = 2 };

typedef struct {
    const cot_result *result;
    cot_lists *pmids;
    size_t *counts; /* by community */
} gathering;

/* Counts the articles of each community's edges; once there is room, lists them without repeats. */
static void gather_articles(void *context, cot_piece piece)
{
    const gathering *g = context;
    const cot_network *network = &g->result->network;
    for (uint32_t c = (uint32_t)piece.first; c < piece.end && network->genes; c++) {
        const uint32_t *members = cot_lists_at(&g->result->communities.members, c);
        uint32_t *own = g->pmids->values ? g->pmids->values + g->pmids->offsets[c] : NULL;
        size_t count = 0;
        for (uint32_t i = 0; i < g->result->summary.firm_counts[c]; i++)
            for (uint32_t j = 0; j < i; j++) {
                const uint32_t edge = cot_graph_find_edge(&network->graph, members[i], members[j]);
                if (edge == COT_NONE)
                    continue;
                const size_t length = cot_lists_length(&network->edge_pmids, edge);
                if (own)
                    memcpy(own + count, cot_lists_at(&network->edge_pmids, edge),
                           length * sizeof *own);
                count += length;
            }
        g->counts[c] = own ? cot_sort_unique_u32(own, count) : count;
    }
}

cot_status cot_community_articles(const cot_result *result, cot_lists *pmids, cot_error *err)
{
    const uint32_t count = result->communities.members.count;
    *pmids = (cot_lists){count, cot_alloc((size_t)count + 1, sizeof *pmids->offsets)};
    gathering g = {result, pmids, cot_alloc(count, sizeof *g.counts)};
    if (pmids->offsets && g.counts) {
        cot_share(count, PIECE_COMMUNITIES, gather_articles, &g);
        for (uint32_t c = 0; c < count; c++)
            pmids->offsets[c + 1] = pmids->offsets[c] + g.counts[c];
        pmids->values = cot_alloc(pmids->offsets[count], sizeof *pmids->values);
    }
    if (!pmids->values) {
        free(g.counts);
        cot_lists_free(pmids);
        return cot_fail_memory(err);
    }
    cot_share(count, PIECE_COMMUNITIES, gather_articles, &g);
    for (uint64_t c = 0, start = 0, next; c < count; c++, start = next) {
        next = pmids->offsets[c + 1];
        memmove(pmids->values + pmids->offsets[c], pmids->values + start,
                g.counts[c] * sizeof *pmids->values);
        pmids->offsets[c + 1] = pmids->offsets[c] + g.counts[c];
    }
    free(g.counts);
    return COT_OK;
}
