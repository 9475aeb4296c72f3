/* Breadth-first search from a batch of sources, one bit each. No loop over arcs or steps branches
 * on what it finds: whether an arc is a step is as good as random. */
#include "base/memory.h"
#include "betweenness/steps.h"

#include <string.h>

enum {
    /* From a frontier of this share of the vertices, the next is found by a scan, and so in order.
     */
    SCANNED_SHARE = 128,
    /* From one of this share, the vertices still open may look for it instead, if its arcs are this
     * many times theirs. */
    LARGE_SHARE = 4,
    LOOKING_BACK_COST = 3,
    ARC_SAMPLING = 8,
};

typedef struct {
    const cot_kernel_graph *graph;
    cot_kernel_space *space;
    size_t reached_count;
    bool scanning;  /* then space->reached is filled only once the level is complete */
    bool measuring; /* then it notes distances, and there are no groups */
} search_state;

/* Lists the vertices whose mark is not zero. The marks after the last must be zero. */
INLINED size_t list_marked(uint64_t *list, const uint64_t *marks, size_t vertex_count)
{
    uint64_t *end = list;
    words vertices = word_places();
    for (size_t v = 0; v < vertex_count; v += DOUBLE_WIDTH, vertices += DOUBLE_WIDTH)
        end = append_marked(end, vertices, *(const words *)(marks + v));
    return (size_t)(end - list);
}

INLINED size_t arrive(uint64_t *arriving, uint64_t *reached, size_t reached_count, size_t vertex,
                      uint64_t sources)
{
    const uint64_t earlier = arriving[vertex];
    arriving[vertex] = earlier | sources;
    reached[reached_count] = vertex;
    return reached_count + (earlier == 0);
}

static void take_steps(search_state *search, size_t arc_count)
{
    cot_kernel_space *space = search->space;
    const size_t count = KERNEL_NAME(cot_sift_arcs)(space, arc_count);
    const uint64_t *items = space->staged.items, *sources = space->staged.sources;
    uint64_t *arriving = space->arriving, *reached = space->reached;
    if (!search->scanning) {
        size_t reached_count = search->reached_count;
        for (size_t i = 0; i < count; i++)
            reached_count = arrive(arriving, reached, reached_count, head_of(items[i]), sources[i]);
        search->reached_count = reached_count;
    } else if (!space->narrow) {
        for (size_t i = 0; i < count; i++)
            arriving[head_of(items[i])] |= sources[i];
    }
    KERNEL_NAME(cot_record_steps)(search->graph, space, count);
}

/* Turns the vertices reached into the frontier, and returns its size. */
static size_t open_level(search_state *search, uint32_t level)
{
    cot_kernel_space *space = search->space;
    const size_t vertex_count = search->graph->vertex_count;
    uint64_t *frontier = space->reached, *frontier_sources = space->frontier_sources;
    uint64_t *arriving = space->arriving, *unseen = space->unseen;
    cot_level_bits *levels = space->levels;
    const size_t count =
        search->scanning ? list_marked(frontier, arriving, vertex_count) : search->reached_count;
    const uint64_t high = level & 2 ? UINT64_MAX : 0, low = level & 1 ? ~high : high;
    for (size_t i = 0; i < count; i++) {
        const size_t vertex = frontier[i];
        const uint64_t sources = frontier_sources[i] = arriving[vertex];
        arriving[vertex] = 0;
        unseen[vertex] ^= sources;
        levels[vertex].low |= sources & low;
        levels[vertex].high |= sources & high;
    }
    space->reached = space->frontier;
    space->frontier = frontier;
    search->reached_count = 0;
    search->scanning = count * SCANNED_SHARE > vertex_count;
    return count;
}

/* Takes the steps out of these vertices of the frontier or, looking back, into these open ones.
 * Any neighbour of an open vertex that a source has seen is on that source's frontier. */
INLINED void cross_arcs(search_state *search, const uint64_t *vertices, size_t first, size_t end,
                        bool back)
{
    const cot_kernel_space *space = search->space;
    const size_t *offsets = search->graph->offsets;
    const uint32_t *neighbours = search->graph->neighbours;
    const uint64_t *unseen = space->unseen, *frontier_sources = space->frontier_sources;
    uint64_t *arc_sources = space->staged.arc_sources;
    uint32_t *own_ends = back ? space->staged.heads : space->staged.tails;
    uint32_t *far_ends = back ? space->staged.tails : space->staged.heads;
    size_t staged = 0;
    for (size_t i = first; i < end; i++) {
        const size_t vertex = vertices[i];
        const uint64_t sources = back ? unseen[vertex] : frontier_sources[i];
        const uint32_t *at = neighbours + offsets[vertex], *last = neighbours + offsets[vertex + 1];
        do {
            *(arc_ends *)(own_ends + staged) = (arc_ends){0} + (uint32_t)vertex;
            *(arc_ends *)(far_ends + staged) = *(const arc_ends *)at;
            FOR_PARTS (arc, COT_ARC_PADDING)
                arc_sources[staged + (size_t)arc] =
                    in_scalars(sources & (back ? ~unseen[at[arc]] : unseen[at[arc]]));
            staged += COT_ARC_PADDING;
        } while ((at += COT_ARC_PADDING) < last);
        if (staged >= COT_STAGED_STEPS) {
            take_steps(search, staged);
            staged = 0;
        }
    }
    if (staged > 0)
        take_steps(search, staged);
}

static size_t count_arcs(const cot_kernel_graph *graph, const uint64_t *vertices, size_t count)
{
    size_t arcs = 0;
    for (size_t i = ARC_SAMPLING / 2; i < count; i += ARC_SAMPLING)
        arcs += graph->offsets[vertices[i] + 1] - graph->offsets[vertices[i]];
    return arcs;
}

/* False if that would not pay. */
static bool look_back(search_state *search, size_t frontier_size)
{
    const cot_kernel_graph *graph = search->graph;
    const cot_kernel_space *space = search->space;
    if (frontier_size * LARGE_SHARE < graph->vertex_count)
        return false;
    const size_t open_count = list_marked(space->reached, space->unseen, graph->vertex_count);
    if (count_arcs(graph, space->reached, open_count) * LOOKING_BACK_COST >
        count_arcs(graph, space->frontier, frontier_size))
        return false;
    space->unseen[graph->vertex_count] = UINT64_MAX; /* no source comes from the padding */
    cross_arcs(search, space->reached, 0, open_count, true);
    space->unseen[graph->vertex_count] = 0;
    return true;
}

static void expand_frontier(search_state *search, size_t frontier_size)
{
    cot_kernel_space *space = search->space;
    cot_lane_group *groups = space->groups, *end = groups + space->group_count;
    for (cot_lane_group *group = groups; group < end; group++)
        group->levels[group->level_count].first = group->end;
    size_t first_hub = frontier_size;
    if (!look_back(search, frontier_size)) {
        while (first_hub > 0 && space->frontier[first_hub - 1] >= search->graph->first_hub)
            first_hub--;
        cross_arcs(search, space->frontier, 0, first_hub, false);
    }
    for (cot_lane_group *group = groups; group < end; group++)
        group->levels[group->level_count++].from_hubs = group->end;
    cross_arcs(search, space->frontier, first_hub, frontier_size, false);
}

static void note_distances(const cot_kernel_space *space, size_t frontier_size, uint32_t level)
{
    const tallies distance = (tallies){0} + (uint16_t)COT_MIN(level, UINT16_MAX);
    for (size_t i = 0; i < frontier_size; i++) {
        tallies *row = (tallies *)space->counts + space->frontier[i] * TALLY_PARTS;
        FOR_PARTS (part, TALLY_PARTS)
            row[part] |= pick_tallies(distance, space->frontier_sources[i], part);
    }
}

static void search_by_levels(search_state *search, const cot_source *sources, uint32_t count)
{
    const size_t vertex_count = search->graph->vertex_count;
    cot_kernel_space *space = search->space;
    for (size_t v = 0; v < vertex_count; v++)
        space->unseen[v] = UINT64_MAX >> (COT_BATCH_SIZE - count);
    memset(space->unseen + vertex_count, 0, sizeof(words)); /* no source steps onto the padding */
    memset(space->arriving, 0, vertex_count * sizeof *space->arriving + sizeof(words));
    memset(space->levels, 0, vertex_count * sizeof *space->levels);

    for (uint32_t level = 0, waiting = count;; level++) {
        for (uint32_t i = 0; waiting > 0 && i < count; i++)
            if (sources[i].delay == level) {
                search->reached_count =
                    arrive(space->arriving, space->reached, search->reached_count,
                           sources[i].vertex, (uint64_t)1 << i);
                waiting--;
            }
        const size_t frontier_size = open_level(search, level);
        if (frontier_size == 0 && waiting == 0)
            return;
        if (search->measuring)
            note_distances(space, frontier_size, level);
        expand_frontier(search, frontier_size);
    }
}

static void follow_convoy(const cot_kernel_graph *graph, cot_kernel_space *space)
{
    const cot_convoy convoy = space->convoy;
    const cot_level_bits *levels = space->levels;
    uint64_t *items = space->staged.items, *item_sources = space->staged.sources;
    size_t staged = 0;
    for (size_t i = convoy.first; i < convoy.end; i++) {
        const uint64_t tail = convoy.visited[i], sources = convoy.visitors[i];
        const cot_level_bits from = levels[tail];
        const uint32_t *head = graph->neighbours + graph->offsets[tail];
        const uint32_t *end = graph->neighbours + graph->offsets[tail + 1];
        for (; head < end && *head != graph->vertex_count; head++) {
            const uint64_t stepping = sources & crossing_sources(from, levels[*head]);
            items[staged] = (tail << COT_VERTEX_BITS | *head) << COT_LANES;
            item_sources[staged] = stepping;
            staged += stepping != 0;
        }
        if (staged >= COT_STAGED_STEPS) {
            KERNEL_NAME(cot_record_steps)(graph, space, staged);
            staged = 0;
        }
    }
    KERNEL_NAME(cot_record_steps)(graph, space, staged);
}

void KERNEL_NAME(cot_search)(const cot_kernel_graph *graph, const cot_source *sources,
                             uint32_t count, cot_kernel_space *space)
{
    KERNEL_NAME(cot_begin_steps)(graph, sources, count, space);
    if (graph->in_convoy && KERNEL_NAME(cot_plan_convoy)(graph, sources, count, space))
        follow_convoy(graph, space);
    else
        search_by_levels(&(search_state){graph, space}, sources, count);
    KERNEL_NAME(cot_end_steps)(graph, space);
}

void KERNEL_NAME(cot_measure)(const cot_kernel_graph *graph, const cot_source *sources,
                              cot_kernel_space *space)
{
    memset(space->counts, 0, graph->vertex_count * sizeof(uint16_t[COT_BATCH_SIZE]));
    space->group_count = 0;
    space->narrow = false;
    search_by_levels(&(search_state){graph, space, .measuring = true}, sources, COT_BATCH_SIZE);
}
