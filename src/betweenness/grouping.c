/* An arc costs one step for each distinct level at which a group's sources cross it. Sources whose
 * distances to the rest of the graph differ only by a constant can cross everything together, if
 * the nearer ones start later. Distances to a few landmarks show which sources those are. */
#include "betweenness/grouping.h"

#include "base/memory.h"
#include "base/pairs.h"
#include "base/random.h"
#include "machine/wide.h"

#include <math.h>
#include <string.h>

enum {
    LANDMARKS = COT_BATCH_SIZE,
    AXIS_SAMPLES = 256,
    AXIS_ROUNDS = 3,
    AXIS_LENGTH = 127, /* of its longest part, so that a projection fits in 32 bits */
};

static const float LEAST_SHARE = 0.2F; /* of the sources, on either side of a cut */

/* A source's distance from each landmark, less their rounded mean, which its delay makes up for. */
typedef struct cot_bearings {
    int16_t parts[LANDMARKS];
} bearings;

void cot_grouping_init(cot_grouping *grouping, uint32_t vertex_count, cot_local_memory *memory)
{
    COT_LOCAL_ARRAY(memory, grouping->bearings, vertex_count);
    COT_LOCAL_ARRAY(memory, grouping->remoteness, vertex_count);
    COT_LOCAL_ARRAY(memory, grouping->order, vertex_count);
    COT_LOCAL_ARRAY(memory, grouping->ordered, vertex_count);
}

static uint32_t rounded_remoteness(const cot_grouping *grouping, const cot_source *source)
{
    return (uint32_t)lrintf(grouping->remoteness[source->vertex]);
}

static inline int32_t dot(const bearings *a, const bearings *b)
{
    int32_t sum = 0;
    for (int i = 0; i < LANDMARKS; i++)
        sum += a->parts[i] * b->parts[i];
    return sum;
}

/* Landmarks are ends of random edges, since the work lies where the edges are. */
COT_WIDE static void take_bearings(cot_grouping *grouping, const cot_layout *layout,
                                   const cot_kernel_functions *kernel, cot_kernel_space *space)
{
    const cot_kernel_graph *graph = &layout->graph;
    cot_random random = {0};
    cot_source landmarks[LANDMARKS];
    for (int i = 0; i < LANDMARKS; i++) {
        const cot_edge edge = graph->edges[cot_random_below(&random, graph->edge_count)];
        landmarks[i] = (cot_source){.vertex = i % 2 ? edge.source : edge.target};
    }
    kernel->measure(graph, landmarks, space);
    const uint16_t(*distances)[LANDMARKS] = space->counts;
    grouping->mean_distance = 0;
    for (size_t v = 0; v < graph->vertex_count; v++) {
        uint32_t sum = 0;
        for (int i = 0; i < LANDMARKS; i++)
            sum += distances[v][i];
        grouping->remoteness[v] = (float)sum / LANDMARKS;
        grouping->mean_distance += grouping->remoteness[v] / (double)graph->vertex_count;
    }
    for (uint32_t s = 0; s < layout->source_count; s++) {
        const uint32_t remoteness = rounded_remoteness(grouping, &layout->sources[s]);
        const uint16_t *own = distances[layout->sources[s].vertex];
        for (int i = 0; i < LANDMARKS; i++)
            grouping->bearings[s].parts[i] = (int16_t)(own[i] - remoteness);
    }
}

static inline bearings axis_towards(const float parts[LANDMARKS])
{
    float longest = 1e-3F;
    for (int i = 0; i < LANDMARKS; i++)
        longest = COT_MAX(longest, fabsf(parts[i]));
    bearings axis;
    for (int i = 0; i < LANDMARKS; i++)
        axis.parts[i] = (int16_t)(int32_t)(parts[i] * (AXIS_LENGTH / longest));
    return axis;
}

/* The line between the two halves of a sample of the sources, by a few rounds of two-means. Gives
 * the share of them on its low side. */
static inline bearings find_axis(const bearings *all, const uint64_t *order, size_t count,
                                 float *low_share)
{
    const size_t stride = (count + AXIS_SAMPLES - 1) / AXIS_SAMPLES;
    int32_t sums[LANDMARKS] = {0}, sample_count = 0;
    for (size_t at = 0; at < count; at += stride, sample_count++)
        for (int i = 0; i < LANDMARKS; i++)
            sums[i] += all[cot_pair_second(order[at])].parts[i];
    float mean[LANDMARKS], away[LANDMARKS];
    for (int i = 0; i < LANDMARKS; i++) {
        mean[i] = (float)sums[i] / (float)sample_count;
        away[i] = (float)all[cot_pair_second(order[0])].parts[i] - mean[i];
    }
    for (int round = 0; round < AXIS_ROUNDS; round++) {
        const bearings axis = axis_towards(away);
        int64_t middle = 0;
        for (int i = 0; i < LANDMARKS; i++)
            middle += (int64_t)sums[i] * axis.parts[i];
        const bearings *lows[AXIS_SAMPLES];
        size_t low_count = 0;
        for (size_t at = 0; at < count; at += stride) {
            const bearings *sample = lows[low_count] = &all[cot_pair_second(order[at])];
            low_count += (int64_t)dot(sample, &axis) * sample_count < middle;
        }
        int32_t low_sums[LANDMARKS] = {0};
        for (size_t at = 0; at < low_count; at++)
            for (int i = 0; i < LANDMARKS; i++)
                low_sums[i] += lows[at]->parts[i];
        for (int i = 0; i < LANDMARKS; i++)
            away[i] = mean[i] * (float)low_count - (float)low_sums[i];
        *low_share = (float)low_count / (float)sample_count;
    }
    return axis_towards(away);
}

/* Gives each source its place on the axis as a key. Returns the share that lie below the middle. */
COT_WIDE static float project(const bearings *all, uint64_t *order, size_t count)
{
    float low_share = 0;
    const bearings axis = find_axis(all, order, count, &low_share);
    for (size_t i = 0; i < count; i++) {
        const uint32_t source = cot_pair_second(order[i]);
        order[i] = cot_pair((uint32_t)dot(&all[source], &axis) ^ 1U << 31, source);
    }
    return low_share;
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

/* Cuts the sources in two along their axis, between whole batches, down to single groups. */
static void bisect(const cot_grouping *grouping, uint64_t *order, size_t count)
{
    if (count <= COT_LANES)
        return;
    const float low_share = project(grouping->bearings, order, count);
    const size_t unit = count > COT_BATCH_SIZE ? COT_BATCH_SIZE : COT_LANES;
    const float units =
        (float)count / (float)unit * COT_MIN(COT_MAX(low_share, LEAST_SHARE), 1 - LEAST_SHARE);
    const size_t half = COT_MIN(COT_MAX((size_t)lrintf(units), 1), (count - 1) / unit) * unit;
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

void cot_group_sources(cot_grouping *grouping, cot_layout *layout, uint32_t batch_size,
                       const cot_kernel_functions *kernel, cot_kernel_space *space)
{
    const uint32_t count = layout->source_count;
    take_bearings(grouping, layout, kernel, space);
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
