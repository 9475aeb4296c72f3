/* Far from a cluster of sources, their shortest paths mostly coincide, but a breadth-first search
 * brings each source there at another level. Here levels count from the cluster as a whole, and a
 * source that lags behind is carried along with the nearest one. A distance so found may be too
 * long; when a shorter path, or another as short, turns up, its source visits the vertex again.
 * Only the last visits count, and each of those comes after all that lead to it. */
#include "base/memory.h"
#include "betweenness/lanes.h"

#include <string.h>

/* Lags are bytes, with room to add the two levels that one arc can cost. */
enum { UNREACHED = UINT8_MAX - 2 };

INLINED octets *lags_of(const cot_convoy *convoy, size_t vertex)
{
    return (octets *)convoy->lags + vertex * OCTET_PARTS;
}

/* Lowers `to` to `from` + `added`, and returns the sources for which that is no worse. */
INLINED uint64_t relax(octets *to, const octets *from, uint8_t added)
{
    uint64_t no_worse = 0;
    UNROLLED
    for (int part = 0; part < OCTET_PARTS; part++) {
        const octets offered = from[part] + added, taken = (octets)(offered <= to[part]);
        to[part] = (offered & taken) | (to[part] & ~taken);
        no_worse |= top_bits(taken) << OCTET_WIDTH * part;
    }
    return no_worse;
}

/* Visits the vertices reached, and all others up to their depth that this calls for. Leaves those
 * of the next depth in their place. False if that takes too many visits. */
static bool settle_depth(const cot_kernel_graph *graph, cot_kernel_space *space, uint32_t depth,
                         size_t *reached_count)
{
    /* Copies, because a store of bytes might alter anything that a pointer leads to. */
    const cot_kernel_graph links = *graph;
    const cot_convoy convoy = space->convoy;
    uint64_t *arriving = space->arriving;
    uint64_t *reached = space->reached;
    size_t end = convoy.end + *reached_count, deeper_count = 0;
    for (size_t i = 0; i < *reached_count; i++)
        convoy.visited[convoy.end + i] = (uint32_t)reached[i];
    for (size_t i = convoy.end; i < end; i++) {
        if (end > (size_t)COT_MOST_VISITS * links.vertex_count)
            return false;
        const uint32_t tail = convoy.visited[i], beyond = convoy.depths[tail] + 1;
        const uint64_t sources = convoy.visitors[i] = arriving[tail];
        arriving[tail] = 0;
        octets lags[OCTET_PARTS];
        memcpy(lags, lags_of(&convoy, tail), sizeof lags);
        const uint32_t *at = links.neighbours + links.offsets[tail];
        const uint32_t *last = links.neighbours + links.offsets[tail + 1];
        for (; at < last && *at != links.vertex_count; at++) {
            const uint32_t head = *at, head_depth = COT_MIN(convoy.depths[head], beyond);
            const uint64_t coming =
                sources & relax(lags_of(&convoy, head), lags, (uint8_t)(beyond - head_depth));
            const bool called = (arriving[head] == 0) & (coming != 0);
            arriving[head] |= coming;
            convoy.depths[head] = head_depth;
            reached[deeper_count] = convoy.visited[end] = head;
            end += called & (head_depth <= depth);
            deeper_count += called & (head_depth > depth);
        }
    }
    space->convoy.end = end;
    *reached_count = deeper_count;
    return true;
}

/* False if a source lags too far behind to tell. */
static bool find_levels(const cot_convoy *convoy, size_t vertex_count, uint64_t all_sources,
                        cot_level_bits *levels)
{
    uint64_t lost = 0;
    for (size_t v = 0; v < vertex_count; v++) {
        cot_level_bits bits = {0};
        UNROLLED
        for (int part = 0; part < OCTET_PARTS; part++) {
            const octets lags = lags_of(convoy, v)[part];
            const octets distances = lags + (uint8_t)convoy->depths[v];
            lost |= top_bits((octets)(lags == UNREACHED)) << OCTET_WIDTH * part;
            bits.low |= top_bits(distances << 7 ^ distances << 6) << OCTET_WIDTH * part;
            bits.high |= top_bits(distances << 6) << OCTET_WIDTH * part;
        }
        levels[v] = (cot_level_bits){bits.low & all_sources, bits.high & all_sources};
    }
    return (lost & all_sources) == 0;
}

static void keep_last_visits(cot_convoy *convoy, size_t vertex_count, uint64_t *unseen)
{
    size_t first = convoy->end;
    memset(unseen, 0xff, vertex_count * sizeof *unseen);
    for (size_t i = first; i-- > 0;) {
        const uint32_t vertex = convoy->visited[i];
        const uint64_t sources = convoy->visitors[i] & unseen[vertex];
        unseen[vertex] ^= sources;
        convoy->visited[first - 1] = vertex;
        convoy->visitors[first - 1] = sources;
        first -= sources != 0;
    }
    convoy->first = first;
}

bool KERNEL_NAME(cot_plan_convoy)(const cot_kernel_graph *graph, const cot_source *sources,
                                  uint32_t count, cot_kernel_space *space)
{
    cot_convoy *convoy = &space->convoy;
    const size_t vertex_count = graph->vertex_count;
    memset(space->arriving, 0, vertex_count * sizeof *space->arriving);
    memset(convoy->depths, 0xff, vertex_count * sizeof *convoy->depths);
    memset(convoy->lags, UNREACHED, vertex_count * COT_BATCH_SIZE);
    for (uint32_t i = 0; i < count; i++) {
        const size_t vertex = space->reached[i] = sources[i].vertex;
        space->arriving[vertex] = (uint64_t)1 << i;
        convoy->depths[vertex] = 0;
        convoy->lags[vertex * COT_BATCH_SIZE + i] = 0;
    }
    convoy->end = 0;
    size_t reached_count = count;
    bool planned = true;
    for (uint32_t depth = 0; planned && reached_count > 0; depth++)
        planned = settle_depth(graph, space, depth, &reached_count);
    planned = planned && find_levels(convoy, vertex_count, UINT64_MAX >> (COT_BATCH_SIZE - count),
                                     space->levels);
    if (planned)
        keep_last_visits(convoy, vertex_count, space->unseen);
    else
        convoy->end = 0;
    return planned;
}
