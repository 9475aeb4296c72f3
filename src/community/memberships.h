/* Weighted memberships, and the homes that follow from them. A vertex's home is the community in
 * which it weighs most; of equals, the one that was added first. */
#ifndef COT_COMMUNITY_MEMBERSHIPS_H
#define COT_COMMUNITY_MEMBERSHIPS_H

#include "base/pairs.h"

#include <coterie/community.h>

/* Starts zeroed. A failed allocation shows when they are next read. */
typedef struct {
    cot_pairs vertices; /* community, vertex */
    cot_pairs weights;  /* community, weight; beside those */
} cot_memberships;

static inline void cot_memberships_add(cot_memberships *all, uint32_t community, uint32_t vertex,
                                       uint32_t weight)
{
    cot_pairs_add(&all->vertices, community, vertex);
    cot_pairs_add(&all->weights, community, weight);
}

cot_memberships cot_memberships_of(const cot_communities *communities);
void cot_memberships_free(cot_memberships *all);

/* Lists each vertex's communities by falling weight, so its home comes first. */
COT_MUST_USE cot_status cot_rank_memberships(const cot_memberships *all, uint32_t vertex_count,
                                             cot_lists *by_vertex, cot_error *err);

/* Fills both by vertex: with COT_NONE and 0 for one that is in no community. */
COT_MUST_USE cot_status cot_find_homes(const cot_memberships *all, uint32_t vertex_count,
                                       uint32_t *homes, uint32_t *home_weights, cot_error *err);

#endif
