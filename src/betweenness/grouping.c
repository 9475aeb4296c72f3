/* An arc costs one step for each distinct level at which a group's sources cross it. Sources whose
 * distances to the rest of the graph differ only by a constant can cross everything together, if
 * the nearer ones start later. Distances to a few landmarks show which sources those are. */
#include "betweenness/grouping.h"

#include "base/memory.h"
#include "base/pairs.h"
#include "base/random.h"

#include <math.h>
#include <string.h>

enum {
    LANDMARKS = COT_BATCH_SIZE,
    AXIS_SAMPLES = 64,
    AXIS_ROUNDS = 3,
    WIDTH = 4,
    PARTS = LANDMARKS / WIDTH
};

typedef float quad __attribute__((vector_size(WIDTH * sizeof(float))));

/* A source's distance from each landmark, less their rounded mean, which its delay makes up for. */
typedef struct cot_bearings {
    quad parts[PARTS];
} bearings;

void cot_grouping_init(cot_grouping *grouping, uint32_t vertex_count, cot_local_memory *memory)
{
    COT_LOCAL_ARRAY(memory, grouping->bearings, vertex_count);
    COT_LOCAL_ARRAY(memory, grouping->distance_sums, (size_t)COT_LANE_GROUPS * vertex_count);
    COT_LOCAL_ARRAY(memory, grouping->remoteness, vertex_count);
    COT_LOCAL_ARRAY(memory, grouping->order, vertex_count);
    COT_LOCAL_ARRAY(memory, grouping->ordered, vertex_count);
}

static uint32_t rounded_remoteness(const cot_grouping *grouping, const cot_source *source)
{
    return (uint32_t)lrintf(grouping->remoteness[source->vertex]);
}

static float dot(const bearings *a, const bearings *b)
{
    quad sums[WIDTH] = {0}; /* several, so that the additions overlap */
    for (int part = 0; part < PARTS; part++)
        sums[part % WIDTH] += a->parts[part] * b->parts[part];
    const quad sum = (sums[0] + sums[2]) + (sums[1] + sums[3]);
    return (sum[0] + sum[2]) + (sum[1] + sum[3]);
}

static void add_scaled(bearings *to, float factor, const bearings *from)
{
    for (int part = 0; part < PARTS; part++)
        to->parts[part] += factor * from->parts[part];
}

static void record_distances(cot_grouping *grouping, const cot_layout *layout, size_t group,
                             const float *distances)
{
    const size_t vertex_count = layout->graph.vertex_count;
    for (size_t v = 0; v < vertex_count; v++) {
        const quad *row = (const quad *)(distances + v * COT_LANES);
        const quad sum = (row[0] + row[1]) + (row[2] + row[3]);
        grouping->distance_sums[group * vertex_count + v] = (sum[0] + sum[2]) + (sum[1] + sum[3]);
    }
    for (uint32_t i = 0; i < layout->source_count; i++)
        memcpy(&grouping->bearings[i].parts[group * COT_LANES / WIDTH],
               distances + (size_t)layout->sources[i].vertex * COT_LANES,
               COT_LANES * sizeof *distances);
}

/* Landmarks are ends of random edges, since the work lies where the edges are. */
void cot_take_bearings(cot_grouping *grouping, const cot_layout *layout, uint32_t first_group,
                       uint32_t group_count, const cot_kernel_functions *kernel,
                       cot_kernel_space *space)
{
    const cot_kernel_graph *graph = &layout->graph;
    cot_random random = {0};
    cot_source landmarks[LANDMARKS];
    for (int i = 0; i < LANDMARKS; i++) {
        const cot_edge edge = graph->edges[cot_random_below(&random, graph->edge_count)];
        landmarks[i] = (cot_source){.vertex = i % 2 ? edge.source : edge.target};
    }
    kernel->search(graph, landmarks + first_group * COT_LANES, group_count * COT_LANES, space);
    for (uint32_t group = 0; group < group_count; group++) {
        kernel->measure(graph, &space->groups[group], space);
        record_distances(grouping, layout, first_group + group, space->counts);
    }
}

static void centre_bearings(cot_grouping *grouping, const cot_layout *layout)
{
    const size_t vertex_count = layout->graph.vertex_count;
    grouping->mean_distance = 0;
    for (size_t v = 0; v < vertex_count; v++) {
        grouping->remoteness[v] = 0;
        for (size_t group = 0; group < COT_LANE_GROUPS; group++)
            grouping->remoteness[v] +=
                grouping->distance_sums[group * vertex_count + v] / LANDMARKS;
        grouping->mean_distance += grouping->remoteness[v] / (double)vertex_count;
    }
    for (uint32_t i = 0; i < layout->source_count; i++) {
        const float remoteness = (float)rounded_remoteness(grouping, &layout->sources[i]);
        for (int part = 0; part < PARTS; part++)
            grouping->bearings[i].parts[part] -= remoteness;
    }
}

/* The direction in which the sources' bearings spread most, by power iteration on a sample. */
static bearings principal_axis(const cot_grouping *grouping, const uint64_t *order, size_t count)
{
    const size_t sample_count = COT_MIN(count, AXIS_SAMPLES);
    bearings samples[AXIS_SAMPLES], mean = {0};
    for (size_t i = 0; i < sample_count; i++) {
        samples[i] = grouping->bearings[cot_pair_second(order[i * count / sample_count])];
        add_scaled(&mean, 1 / (float)sample_count, &samples[i]);
    }
    bearings axis = {0};
    for (size_t i = 0; i < sample_count; i++) {
        add_scaled(&samples[i], -1, &mean);
        if (dot(&samples[i], &samples[i]) > dot(&axis, &axis))
            axis = samples[i];
    }
    for (int round = 0; round < AXIS_ROUNDS; round++) {
        const float scale = 1 / (1 + sqrtf(dot(&axis, &axis)));
        bearings next = {0};
        for (size_t i = 0; i < sample_count; i++)
            add_scaled(&next, scale * dot(&samples[i], &axis), &samples[i]);
        axis = next;
    }
    return axis;
}

/* Unsigned numbers in the order of the floats. */
static uint32_t sort_key(float value)
{
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits >> 31 ? ~bits : bits | 1U << 31;
}

/* Quickselect on distinct keys: moves the `wanted` lowest to the front. */
static void select_lowest(uint64_t *keys, size_t count, size_t wanted)
{
    cot_random random = {count};
    while (wanted > 0 && wanted < count) {
        const uint64_t pivot = keys[cot_random_below(&random, (uint32_t)count)];
        size_t below = 0;
        for (size_t i = 0; i < count; i++) {
            const uint64_t key = keys[i];
            keys[i] = keys[below];
            keys[below] = key;
            below += key < pivot;
        }
        if (below >= wanted) {
            count = below;
        } else {
            keys += below;
            count -= below;
            wanted -= below;
        }
    }
}

/* Halves the sources along their principal axis, between whole batches, down to single groups. */
static void bisect(const cot_grouping *grouping, uint64_t *order, size_t count)
{
    if (count <= COT_LANES)
        return;
    const bearings axis = principal_axis(grouping, order, count);
    for (size_t i = 0; i < count; i++) {
        const uint32_t source = cot_pair_second(order[i]);
        order[i] = cot_pair(sort_key(dot(&grouping->bearings[source], &axis)), source);
    }
    const size_t unit = count > COT_BATCH_SIZE ? COT_BATCH_SIZE : COT_LANES;
    const size_t half = (count + unit) / (2 * unit) * unit;
    select_lowest(order, count, half);
    bisect(grouping, order, half);
    bisect(grouping, order + half, count - half);
}

static void set_delays(const cot_grouping *grouping, cot_source *sources, uint32_t count)
{
    uint32_t most = 0;
    for (uint32_t i = 0; i < count; i++)
        most = COT_MAX(most, rounded_remoteness(grouping, &sources[i]));
    for (uint32_t i = 0; i < count; i++)
        sources[i].delay = most - rounded_remoteness(grouping, &sources[i]);
}

void cot_group_sources(cot_grouping *grouping, cot_layout *layout, uint32_t batch_size)
{
    const uint32_t count = layout->source_count;
    centre_bearings(grouping, layout);
    for (uint32_t i = 0; i < count; i++)
        grouping->order[i] = cot_pair(0, i);
    bisect(grouping, grouping->order, count);
    for (uint32_t i = 0; i < count; i++)
        grouping->ordered[i] = layout->sources[cot_pair_second(grouping->order[i])];
    memcpy(layout->sources, grouping->ordered, count * sizeof *layout->sources);
    for (uint32_t first = 0; first < count; first += batch_size)
        set_delays(grouping, layout->sources + first, COT_MIN(batch_size, count - first));

    /* Fewer sources cross an edge towards the middle of the graph than away from it. */
    for (cot_edge *edge = layout->edges; edge < layout->edges + layout->graph.edge_count; edge++)
        if (grouping->remoteness[edge->source] < grouping->remoteness[edge->target])
            *edge = (cot_edge){edge->target, edge->source};
}
