#include "betweenness/steps.h"

#include "base/memory.h"

#include <string.h>

enum { MOST_PATHS = UINT16_MAX - 1 }; /* sums stop at the number above */

void KERNEL_NAME(cot_begin_steps)(const cot_kernel_graph *graph, const cot_source *sources,
                                  uint32_t count, cot_kernel_space *space)
{
    space->group_count = (count + COT_LANES - 1) / COT_LANES;
    for (uint32_t group = 0; group < space->group_count; group++) {
        space->groups[group].level_count = 0;
        space->groups[group].steps = space->groups[group].end =
            space->step_store + COT_STEP_SLACK + group * cot_group_capacity(graph->edge_count);
    }
    space->narrow = !graph->many_paths;
    space->tally_lanes = count > COT_BATCH_SIZE / 2 ? COT_BATCH_SIZE : COT_BATCH_SIZE / 2;
    if (!space->narrow)
        return;
    uint16_t *counts = space->counts;
    memset(counts, 0, graph->vertex_count * space->tally_lanes * sizeof *counts);
    for (size_t lane = 0; lane < count; lane++)
        counts[sources[lane].vertex * space->tally_lanes + lane] = 1;
}

typedef struct {
    uint64_t *items, *sources;
} list_ends;

INLINED list_ends append_taken(list_ends ends, words items, words sources)
{
    return (list_ends){append_marked(ends.items, items, sources),
                       append_marked(ends.sources, sources, sources)};
}

size_t KERNEL_NAME(cot_sift_arcs)(const cot_kernel_space *space, size_t count)
{
    const cot_staging staged = space->staged;
    memset(staged.arc_sources + count, 0, sizeof(words));
    list_ends ends = {staged.items, staged.sources};
    for (size_t i = 0; i < count; i += DOUBLE_WIDTH) {
        const words arcs =
            widen_numbers(staged.tails + i) << COT_VERTEX_BITS | widen_numbers(staged.heads + i);
        ends = append_taken(ends, arcs << COT_LANES, *(const words *)(staged.arc_sources + i));
    }
    return (size_t)(ends.items - staged.items);
}

/* Appends each staged item to every group that has a source among the item's. */
static void deal(cot_kernel_space *space, size_t count)
{
    memset(space->staged.sources + count, 0, sizeof(words));
    const words *items = (const words *)space->staged.items;
    const words *sources = (const words *)space->staged.sources;
    for (uint32_t group = 0; group < space->group_count; group++) {
        uint64_t *end = space->groups[group].end;
        for (size_t i = 0; i * DOUBLE_WIDTH < count; i++) {
            const words lanes = sources[i] >> COT_LANES * group & LANE_MASK;
            end = append_marked(end, items[i] | lanes, lanes);
        }
        space->groups[group].end = end;
    }
}

/* A product may wrap around, but only from a count that counts_fit refuses. */
INLINED void count_step(const cot_kernel_graph *graph, const cot_kernel_space *space, size_t at,
                        int parts)
{
    const uint64_t item = space->staged.items[at], sources = space->staged.sources[at];
    const tallies *from = (tallies *)space->counts + tail_of(item) * (size_t)parts;
    tallies *to = (tallies *)space->counts + head_of(item) * (size_t)parts;
    space->arriving[head_of(item)] |= sources;
    if (__builtin_expect(tail_of(item) >= graph->first_single, true)) {
        FOR_PARTS (part, parts)
            to[part] = add_tallies(to[part], from[part], sources, part);
    } else {
        const uint16_t copies = (uint16_t)(uint32_t)graph->copies[tail_of(item)];
        FOR_PARTS (part, parts)
            to[part] = add_tallies(to[part], from[part] * copies, sources, part);
    }
}

/* Steps into one head may come in a row, and each would wait for the store of the last. Outside a
 * convoy they may go in any order, so they are cut into strands that take turns. */
INLINED void count_paths(const cot_kernel_graph graph, const cot_kernel_space space, size_t count,
                         int parts)
{
    enum { STRANDS = 4 };
    const size_t length = graph.in_convoy ? 0 : count / STRANDS;
    for (size_t i = 0; i < length; i++)
        FOR_PARTS (strand, STRANDS) {
            const size_t at = i + (size_t)strand * length;
            if (rows_are_far(&graph))
                prefetch_row(space.counts,
                             head_of(space.staged.items[at + PREFETCH_STEPS / STRANDS]),
                             (size_t)parts * sizeof(tallies));
            count_step(&graph, &space, at, parts);
        }
    for (size_t at = STRANDS * length; at < count; at++)
        count_step(&graph, &space, at, parts);
}

void KERNEL_NAME(cot_record_steps)(const cot_kernel_graph *graph, cot_kernel_space *space,
                                   size_t count)
{
    if (space->narrow && space->tally_lanes == COT_BATCH_SIZE)
        count_paths(*graph, *space, count, TALLY_PARTS);
    else if (space->narrow)
        count_paths(*graph, *space, count, TALLY_PARTS / 2);
    deal(space, count);
}

static bool counts_fit(const cot_kernel_graph *graph, const cot_kernel_space *space)
{
    const size_t parts = space->tally_lanes / TALLY_WIDTH;
    const tallies *rows = space->counts;
    tallies too_large = {0};
    for (size_t v = 0; v < graph->first_single; v++) {
        const uint16_t most = (uint16_t)(MOST_PATHS / graph->copies[v]);
        for (size_t part = 0; part < parts; part++)
            too_large |= excess(rows[v * parts + part], most);
    }
    for (size_t i = graph->first_single * parts; i < graph->vertex_count * parts; i++)
        too_large |= excess(rows[i], MOST_PATHS);
    return all_clear((double_bits)too_large);
}

INLINED void list_crossings(const cot_kernel_graph *graph, cot_kernel_space *space, size_t ways)
{
    const cot_level_bits *levels = space->levels;
    const cot_staging staged = space->staged;
    for (size_t first = 0; first < graph->edge_count; first += COT_STAGED_STEPS) {
        const cot_edge *edges = graph->edges + first;
        const size_t count = COT_MIN(COT_STAGED_STEPS, graph->edge_count - first);
        UNROLLED
        for (size_t e = 0; e < count; e++) {
            const cot_level_bits source = levels[edges[e].source], target = levels[edges[e].target];
            for (size_t way = 0; way < ways; way++)
                staged.arc_sources[ways * e + way] = in_scalars(
                    way ? crossing_sources(target, source) : crossing_sources(source, target));
        }
        memset(staged.arc_sources + ways * count, 0, sizeof(words));
        list_ends ends = {staged.items, staged.sources};
        for (size_t i = 0; i < ways * count; i += DOUBLE_WIDTH)
            ends = append_taken(ends, (word_places() + ways * first + i) * (2 / ways) << COT_LANES,
                                *(const words *)(staged.arc_sources + i));
        deal(space, (size_t)(ends.items - staged.items));
    }
}

void KERNEL_NAME(cot_end_steps)(const cot_kernel_graph *graph, cot_kernel_space *space)
{
    space->narrow = space->narrow && counts_fit(graph, space);
    for (uint32_t group = 0; group < space->group_count; group++)
        space->groups[group].crossings = space->groups[group].end;
    if (graph->both_ways)
        list_crossings(graph, space, 2);
    else
        list_crossings(graph, space, 1);
}
