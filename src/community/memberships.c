#include "community/memberships.h"

#include "base/error.h"
#include "base/memory.h"
#include "base/sort.h"

#include <stdlib.h>

cot_memberships cot_memberships_of(const cot_communities *communities)
{
    const cot_lists *members = &communities->members;
    cot_memberships all = {0};
    for (uint32_t c = 0; c < members->count; c++)
        for (uint64_t at = members->offsets[c]; at < members->offsets[c + 1]; at++)
            cot_memberships_add(&all, c, members->values[at], communities->weights[at]);
    return all;
}

void cot_memberships_free(cot_memberships *all)
{
    cot_pairs_free(&all->vertices);
    cot_pairs_free(&all->weights);
}

/* Lists each vertex's places among the memberships, the heaviest first. */
static cot_status rank_places(const cot_memberships *all, uint32_t vertex_count, cot_lists *places,
                              cot_error *err)
{
    const size_t count = all->vertices.count;
    cot_pairs keys = {cot_alloc(count, sizeof *keys.items), count, count};
    keys.failed = !keys.items || all->vertices.failed || all->weights.failed;
    for (size_t i = 0; i < count && !keys.failed; i++)
        keys.items[i] = cot_pair(cot_pair_second(all->vertices.items[i]), (uint32_t)i);
    const cot_status status = cot_pairs_group(&keys, vertex_count, places, err);
    for (uint32_t v = 0; status == COT_OK && !keys.failed && v < vertex_count; v++) {
        uint32_t *own = places->values + places->offsets[v];
        const size_t length = cot_lists_length(places, v);
        for (size_t i = 0; i < length; i++)
            keys.items[i] = cot_pair(~cot_pair_second(all->weights.items[own[i]]), own[i]);
        cot_sort_u64(keys.items, length);
        for (size_t i = 0; i < length; i++)
            own[i] = cot_pair_second(keys.items[i]);
    }
    cot_pairs_free(&keys);
    return status;
}

cot_status cot_rank_memberships(const cot_memberships *all, uint32_t vertex_count,
                                cot_lists *by_vertex, cot_error *err)
{
    const cot_status status = rank_places(all, vertex_count, by_vertex, err);
    for (size_t i = 0; status == COT_OK && i < all->vertices.count; i++)
        by_vertex->values[i] = cot_pair_first(all->vertices.items[by_vertex->values[i]]);
    return status;
}

cot_status cot_find_homes(const cot_memberships *all, uint32_t vertex_count, uint32_t *homes,
                          uint32_t *home_weights, cot_error *err)
{
    cot_lists places;
    const cot_status status = rank_places(all, vertex_count, &places, err);
    for (uint32_t v = 0; status == COT_OK && v < vertex_count; v++) {
        const uint64_t home = cot_lists_length(&places, v) > 0
                                  ? all->weights.items[*cot_lists_at(&places, v)]
                                  : cot_pair(COT_NONE, 0);
        homes[v] = cot_pair_first(home);
        home_weights[v] = cot_pair_second(home);
    }
    cot_lists_free(&places);
    return status;
}
