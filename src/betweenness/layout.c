/* Twins have the same neighbours, apart from each other, and stand for equally many vertices. They
 * can be swapped without changing any score, so one vertex with a number of copies replaces them.
 * In order of degree, the search's loops over neighbours repeat their length and are predicted; and
 * an edge is scored from its lesser end, which is the way that fewer sources cross it. */
#include "betweenness/layout.h"

#include "base/memory.h"
#include "base/pairs.h"
#include "base/random.h"
#include "base/sort.h"

#include <string.h>

/* With fewer sources than this, rearranging costs more than it saves. */
enum { REARRANGED_SOURCES = 256 };

void cot_layout_init(cot_layout *layout, uint32_t vertex_count, uint32_t edge_count,
                     cot_local_memory *memory)
{
    const size_t vertices = vertex_count, edges = edge_count;
    COT_LOCAL_ARRAY(memory, layout->sources, vertices);
    COT_LOCAL_ARRAY(memory, layout->offsets, vertices + 1);
    COT_LOCAL_ARRAY(memory, layout->neighbours, 2 * edges + COT_ARC_PADDING * vertices);
    COT_LOCAL_ARRAY(memory, layout->edges, edges);
    COT_LOCAL_ARRAY(memory, layout->copies, vertices);
    COT_LOCAL_ARRAY(memory, layout->targets, vertices);
    COT_LOCAL_ARRAY(memory, layout->vertex_numbers, vertices);
    COT_LOCAL_ARRAY(memory, layout->edge_numbers, edges);
    COT_LOCAL_ARRAY(memory, layout->detours, vertices);
    COT_LOCAL_ARRAY(memory, layout->degrees, vertices + 1);
    COT_LOCAL_ARRAY(memory, layout->first_twins, vertices);
    COT_LOCAL_ARRAY(memory, layout->marks, vertices);
    COT_LOCAL_ARRAY(memory, layout->edge_order, edges);
    COT_LOCAL_ARRAY(memory, layout->keys, vertices);
    COT_LOCAL_ARRAY(memory, layout->hashes, vertices);
}

static void count_degrees(cot_layout *layout, uint32_t vertex_count, const cot_edge *edges,
                          uint32_t edge_count)
{
    memset(layout->degrees, 0, vertex_count * sizeof *layout->degrees);
    for (uint32_t e = 0; e < edge_count; e++) {
        layout->degrees[edges[e].source]++;
        layout->degrees[edges[e].target]++;
    }
}

static void link_neighbours(cot_layout *layout, uint32_t vertex_count, const cot_edge *edges,
                            uint32_t edge_count)
{
    count_degrees(layout, vertex_count, edges, edge_count);
    size_t *offsets = layout->offsets, end = 0;
    for (uint32_t v = 0; v < vertex_count; v++) {
        offsets[v] = end + layout->degrees[v];
        end = (offsets[v] + COT_ARC_PADDING - 1) / COT_ARC_PADDING * COT_ARC_PADDING;
        for (size_t at = end - COT_ARC_PADDING; at < end; at++)
            layout->neighbours[at] = vertex_count;
    }
    offsets[vertex_count] = end;
    for (uint32_t e = edge_count; e-- > 0;) {
        layout->neighbours[--offsets[edges[e].source]] = edges[e].target;
        layout->neighbours[--offsets[edges[e].target]] = edges[e].source;
    }
}

static uint64_t scramble(uint64_t number)
{
    return cot_random_next(&(cot_random){number});
}

static bool are_twins(cot_layout *layout, const cot_block *block, uint32_t a, uint32_t b,
                      bool adjacent)
{
    const uint32_t degree = layout->degrees[a];
    if (layout->degrees[b] != degree || block->targets[a] != block->targets[b])
        return false;
    for (uint32_t i = 0; i < degree; i++)
        layout->marks[layout->neighbours[layout->offsets[a] + i]] = a;
    for (uint32_t i = 0; i < degree; i++) {
        const uint32_t neighbour = layout->neighbours[layout->offsets[b] + i];
        if (neighbour != a && layout->marks[neighbour] != a)
            return false;
    }
    return (layout->marks[b] == a) == adjacent;
}

/* Sorts the vertices by a hash of their neighbourhood, then checks those that agree. */
static void find_twins(cot_layout *layout, const cot_block *block, bool adjacent)
{
    uint64_t *keys = layout->keys;
    for (uint32_t v = 0; v < block->vertex_count; v++)
        keys[v] = cot_pair(cot_pair_first(layout->hashes[v] + (adjacent ? scramble(v) : 0)), v);
    cot_sort_u64(keys, block->vertex_count);
    for (uint32_t first = 0, end = 0; first < block->vertex_count; first = end) {
        const uint32_t leader = cot_pair_second(keys[first]);
        uint32_t twin_count = 0;
        for (end++; end < block->vertex_count && cot_pair_first(keys[end] ^ keys[first]) == 0;
             end++)
            if (are_twins(layout, block, leader, cot_pair_second(keys[end]), adjacent)) {
                layout->first_twins[cot_pair_second(keys[end])] = leader;
                twin_count++;
            }
        if (twin_count > 0 && !adjacent)
            layout->detours[leader] = (double)twin_count * block->targets[leader] *
                                      block->targets[leader] / layout->degrees[leader];
    }
}

/* Numbers the classes of twins by degree, those of several first, and returns how many there are.
 */
static uint32_t number_vertices(cot_layout *layout, const cot_block *block)
{
    const uint32_t count = block->vertex_count;
    for (uint32_t v = 0; v < count; v++) {
        layout->first_twins[v] = v;
        layout->detours[v] = 0;
        layout->marks[v] = COT_NONE;
    }
    if (block->sources) { /* twins would differ in being sources */
        count_degrees(layout, count, block->edges, block->edge_count);
    } else {
        link_neighbours(layout, count, block->edges, block->edge_count);
        for (uint32_t v = 0; v < count; v++) {
            layout->hashes[v] = scramble(~(uint64_t)block->targets[v]);
            for (uint32_t i = 0; i < layout->degrees[v]; i++)
                layout->hashes[v] += scramble(layout->neighbours[layout->offsets[v] + i]);
        }
        find_twins(layout, block, false);
        find_twins(layout, block, true);
    }

    const uint32_t SINGLE = 1U << 31;
    uint32_t class_count = 0;
    for (uint32_t v = 0; v < count; v++)
        layout->degrees[v] |= SINGLE;
    for (uint32_t v = 0; v < count; v++)
        if (layout->first_twins[v] != v)
            layout->degrees[layout->first_twins[v]] &= ~SINGLE;
    for (uint32_t v = 0; v < count; v++)
        if (layout->first_twins[v] == v)
            layout->keys[class_count++] = cot_pair(layout->degrees[v], v);
    cot_sort_u64(layout->keys, class_count);
    for (uint32_t number = 0; number < class_count; number++)
        layout->vertex_numbers[cot_pair_second(layout->keys[number])] = number;
    for (uint32_t v = 0; v < count; v++) {
        layout->vertex_numbers[v] = layout->vertex_numbers[layout->first_twins[v]];
        layout->detours[v] = layout->detours[layout->first_twins[v]];
    }
    return class_count;
}

static cot_edge renumbered(const cot_layout *layout, cot_edge edge)
{
    const uint32_t a = layout->vertex_numbers[edge.source], b = layout->vertex_numbers[edge.target];
    return a < b ? (cot_edge){a, b} : (cot_edge){b, a};
}

/* Lists the edges between classes once each, by their lower end, and returns how many there are. */
static uint32_t number_edges(cot_layout *layout, const cot_block *block, uint32_t class_count)
{
    uint32_t *starts = layout->degrees, *latest_into = layout->marks, count = 0;
    memset(starts, 0, ((size_t)class_count + 1) * sizeof *starts);
    for (uint32_t e = 0; e < block->edge_count; e++)
        starts[renumbered(layout, block->edges[e]).source + 1]++;
    for (uint32_t v = 0; v < class_count; v++) {
        starts[v + 1] += starts[v];
        latest_into[v] = COT_NONE;
    }
    for (uint32_t e = 0; e < block->edge_count; e++)
        layout->edge_order[starts[renumbered(layout, block->edges[e]).source]++] = e;

    for (uint32_t i = 0; i < block->edge_count; i++) {
        const uint32_t e = layout->edge_order[i];
        const cot_edge edge = renumbered(layout, block->edges[e]);
        uint32_t *latest = &latest_into[edge.target];
        if (edge.source != edge.target &&
            (*latest == COT_NONE || layout->edges[*latest].source != edge.source))
            layout->edges[ *latest = count++] = edge;
        layout->edge_numbers[e] = edge.source != edge.target ? *latest : COT_NONE;
    }
    return count;
}

static uint32_t find_first_hub(const cot_layout *layout, uint32_t vertex_count, size_t edge_count)
{
    if (!layout->rearranged) /* in no order, so all or none */
        return 2 * edge_count >= (size_t)COT_HUB_DEGREE * vertex_count ? 0 : vertex_count;
    uint32_t hubs = 0;
    for (uint32_t v = 0; v < vertex_count; v++)
        hubs += layout->degrees[v] >= COT_HUB_DEGREE;
    return vertex_count - hubs;
}

void cot_layout_block(cot_layout *layout, const cot_block *block)
{
    uint32_t source_count = 0;
    for (uint32_t v = 0; v < block->vertex_count; v++)
        source_count += !block->sources || block->sources[v] > 0;
    layout->rearranged = source_count >= REARRANGED_SOURCES;

    uint32_t vertex_count = block->vertex_count, edge_count = block->edge_count;
    if (layout->rearranged) {
        vertex_count = number_vertices(layout, block);
        edge_count = number_edges(layout, block, vertex_count);
    }
    const cot_edge *edges = layout->rearranged ? layout->edges : block->edges;
    link_neighbours(layout, vertex_count, edges, edge_count);
    layout->graph =
        (cot_kernel_graph){.vertex_count = vertex_count,
                           .edge_count = edge_count,
                           .offsets = layout->offsets,
                           .neighbours = layout->neighbours,
                           .edges = edges,
                           .copies = layout->copies,
                           .targets = layout->targets,
                           .both_ways = block->sources != NULL,
                           .first_hub = find_first_hub(layout, vertex_count, edge_count)};

    memset(layout->copies, 0, vertex_count * sizeof *layout->copies);
    for (uint32_t v = 0; v < block->vertex_count; v++) {
        const uint32_t number = layout->rearranged ? layout->vertex_numbers[v] : v;
        const double copies = ++layout->copies[number];
        if (copies > 1)
            layout->graph.first_single = COT_MAX(layout->graph.first_single, number + 1);
        layout->targets[number] = copies * block->targets[v];
        const double weight = block->sources ? block->sources[v] : layout->targets[number];
        layout->sources[number] = (cot_source){.vertex = number, .weight = weight};
    }
    layout->source_count = 0;
    for (uint32_t v = 0; v < vertex_count; v++) {
        const cot_source source = layout->sources[layout->source_count] = layout->sources[v];
        layout->source_count += source.weight > 0;
    }
}

void cot_layout_restore(const cot_layout *layout, const cot_block *block,
                        const double *kernel_edge_flows, const double *kernel_vertex_flows,
                        double *edge_flows, double *vertex_flows)
{
    const double ways = layout->graph.both_ways ? 1 : 2;
    if (!layout->rearranged) {
        for (uint32_t e = 0; e < block->edge_count; e++)
            edge_flows[e] = ways * kernel_edge_flows[e];
        if (vertex_flows)
            memcpy(vertex_flows, kernel_vertex_flows, block->vertex_count * sizeof *vertex_flows);
        return;
    }
    const uint32_t *numbers = layout->vertex_numbers;
    for (uint32_t v = 0; vertex_flows && v < block->vertex_count; v++)
        vertex_flows[v] = kernel_vertex_flows[numbers[v]] / layout->copies[numbers[v]];
    for (uint32_t e = 0; e < block->edge_count; e++) {
        const uint32_t a = block->edges[e].source, b = block->edges[e].target;
        if (layout->edge_numbers[e] == COT_NONE) { /* only the two twins themselves use it */
            edge_flows[e] = 2.0 * block->targets[a] * block->targets[b];
            continue;
        }
        /* The kernel's flow is out of one copy of the source, into all copies of the target. */
        const double copies = layout->copies[layout->edges[layout->edge_numbers[e]].target];
        edge_flows[e] = ways * kernel_edge_flows[layout->edge_numbers[e]] / copies +
                        2 * (layout->detours[a] + layout->detours[b]);
        if (vertex_flows) {
            vertex_flows[a] += layout->detours[b];
            vertex_flows[b] += layout->detours[a];
        }
    }
}
