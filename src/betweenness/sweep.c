/* The arithmetic of Brandes's algorithm for one group of sources, a lane each.
 *
 * Along a step from u to v:  count(v) += copies(u) count(u)     forwards
 *                            share(u) += copies(u) share(v)     backwards
 * A share starts from weight targets(u) / count(u), and the arc from each copy of u carries
 * count(u) share(v).
 *
 * Counts that outgrew 16 bits in the search are made again here, as doubles. `wide` is a constant
 * wherever it is passed, so each function is compiled for both cases. */
#include "base/memory.h"
#include "betweenness/lanes.h"

#include <string.h>

enum { ROW_SIZE = sizeof(double[COT_LANES]) };

/* Wide counts start far below 1, to use both ends of a double's range. The scale cancels. */
#define WIDE_START 0x1p-960
#define WIDE_LIMIT 0x1p960

typedef struct {
    const cot_kernel_graph *graph;
    const cot_source *sources;
    uint32_t source_count;
    const cot_lane_group *group;
    const uint16_t *counts; /* of its first lane at vertex 0 */
    size_t tally_lanes;
    doubles *wide_counts, *shares;
    doubles weights[DOUBLE_PARTS];
    doubles unused[DOUBLE_PARTS]; /* 1 in lanes without a source, which must not divide by zero */
} sweep_state;

INLINED void add_row(doubles *to, double factor, const doubles *from, uint64_t lanes)
{
    UNROLLED
    for (int part = 0; part < DOUBLE_PARTS; part++)
        to[part] += factor * pick_doubles(from, lanes, part);
}

/* False if a count overflows. */
INLINED bool count_wide_paths(const sweep_state *sweep)
{
    const size_t vertex_count = sweep->graph->vertex_count;
    doubles *rows = sweep->wide_counts;
    memset(rows, 0, vertex_count * DOUBLE_PARTS * sizeof *rows);
    for (size_t lane = 0; lane < sweep->source_count; lane++)
        ((double *)rows)[(size_t)sweep->sources[lane].vertex * COT_LANES + lane] = WIDE_START;

    for (const uint64_t *at = sweep->group->steps, *end = sweep->group->crossings; at < end; at++)
        add_row(rows + head_of(*at) * DOUBLE_PARTS, sweep->graph->copies[tail_of(*at)],
                rows + tail_of(*at) * DOUBLE_PARTS, *at);

    double_bits overflown = {0};
    for (size_t i = 0; i < vertex_count * DOUBLE_PARTS; i++)
        overflown |= rows[i] >= WIDE_LIMIT;
    return all_clear(overflown);
}

INLINED doubles count_at(const sweep_state *sweep, size_t vertex, int part, bool wide)
{
    return wide ? sweep->wide_counts[vertex * DOUBLE_PARTS + (size_t)part]
                : widen_tallies(sweep->counts + vertex * sweep->tally_lanes +
                                (size_t)part * DOUBLE_WIDTH);
}

/* The share of the paths that end at the vertex. Narrow counts multiply exactly, so one division
 * serves two of them. */
INLINED void own_shares(const sweep_state *sweep, size_t vertex, doubles *row, bool wide)
{
    const double targets = sweep->graph->targets[vertex];
    UNROLLED
    for (int low = 0; low < DOUBLE_PARTS / 2; low++) {
        const int high = low + DOUBLE_PARTS / 2;
        const doubles a = count_at(sweep, vertex, low, wide) + sweep->unused[low];
        const doubles b = count_at(sweep, vertex, high, wide) + sweep->unused[high];
        row[low] = (wide ? targets / a : targets / (a * b) * b) * sweep->weights[low];
        row[high] = (wide ? targets / b : targets / (a * b) * a) * sweep->weights[high];
    }
}

INLINED void share_step(doubles *rows, const cot_kernel_graph *graph, uint64_t step)
{
    doubles *to = rows + tail_of(step) * DOUBLE_PARTS;
    const doubles *from = rows + head_of(step) * DOUBLE_PARTS;
    if (__builtin_expect(tail_of(step) >= graph->first_single, true))
        FOR_PARTS (part, DOUBLE_PARTS)
            to[part] = add_picked(to[part], from, step, part);
    else
        add_row(to, graph->copies[tail_of(step)], from, step);
}

/* A tail's steps come in a row, and each waits for the store of the last. The steps of one level
 * may go in any order, so they are cut into strands that take turns. */
INLINED void share_by_step(doubles *rows, const cot_kernel_graph *graph, const uint64_t *first,
                           const uint64_t *end)
{
    enum { STRANDS = 8 };
    const bool far = rows_are_far(graph);
    const size_t length = (size_t)(end - first) / STRANDS;
    for (const uint64_t *at = first; at < first + length; at++)
        FOR_PARTS (strand, STRANDS) {
            if (far)
                prefetch_row(rows, head_of(at[(size_t)strand * length + PREFETCH_STEPS / STRANDS]),
                             ROW_SIZE);
            share_step(rows, graph, at[(size_t)strand * length]);
        }
    for (const uint64_t *at = first + STRANDS * length; at < end; at++)
        share_step(rows, graph, *at);
}

INLINED void add_head(doubles sum[DOUBLE_PARTS], const doubles *rows, uint64_t step)
{
    FOR_PARTS (part, DOUBLE_PARTS)
        sum[part] = add_picked(sum[part], rows + head_of(step) * DOUBLE_PARTS, step, part);
}

/* Storing a row costs more than fetching one, so a hub's sum stays in registers. Its last few steps
 * are taken without a branch. */
INLINED void share_by_tail(doubles *rows, const cot_kernel_graph *graph, const uint64_t *at,
                           const uint64_t *end)
{
    enum { AT_ONCE = 4 };
    const bool far = rows_are_far(graph);
    while (at < end) {
        const size_t tail = tail_of(*at);
        doubles sum[DOUBLE_PARTS] = {0};
        for (; end - at >= AT_ONCE && tail_of(at[AT_ONCE - 1]) == tail; at += AT_ONCE)
            FOR_PARTS (i, AT_ONCE) {
                if (far)
                    prefetch_row(rows, head_of(at[i + PREFETCH_STEPS]), ROW_SIZE);
                add_head(sum, rows, at[i]);
            }
        const uint64_t *rest = at;
        FOR_PARTS (i, AT_ONCE - 1) {
            const uint64_t own = (uint64_t)((rest + i < end) & (tail_of(rest[i]) == tail));
            add_head(sum, rows, rest[i] & -own);
            at += own;
        }
        FOR_PARTS (part, DOUBLE_PARTS)
            rows[tail * DOUBLE_PARTS + (size_t)part] += graph->copies[tail] * sum[part];
    }
}

static void share_paths(const cot_lane_group *group, const cot_kernel_graph *shared, doubles *rows)
{
    const cot_kernel_graph copy = *shared, *graph = &copy;
    const uint64_t *end = group->crossings;
    for (const cot_step_level *level = group->levels + group->level_count; level > group->levels;) {
        level--;
        share_by_step(rows, graph, level->first, level->from_hubs);
        share_by_tail(rows, graph, level->from_hubs, end);
        end = level->first;
    }
    while (end > group->steps)
        share_step(rows, graph, *--end);
}

INLINED size_t edge_of(uint64_t crossing)
{
    return crossing >> (COT_LANES + 1);
}

/* The ends of the crossed edge, in the direction of crossing. */
INLINED cot_edge arc_of(const cot_edge *edges, uint64_t crossing)
{
    const uint32_t *ends = (const uint32_t *)edges;
    return (cot_edge){ends[crossing >> COT_LANES], ends[crossing >> COT_LANES ^ 1]};
}

/* As many crossings at once as a vector has lanes. */
INLINED void score_edges(const sweep_state *sweep, double *flows, bool wide)
{
    const cot_edge *edges = sweep->graph->edges;
    memset(sweep->group->end, 0, sizeof(words)); /* crossings that add nothing */
    for (const uint64_t *at = sweep->group->crossings, *end = sweep->group->end; at < end;
         at += DOUBLE_WIDTH) {
        doubles carried[DOUBLE_WIDTH];
        FOR_PARTS (i, DOUBLE_WIDTH) {
            const cot_edge arc = arc_of(edges, at[i]);
            doubles row[DOUBLE_PARTS];
            FOR_PARTS (part, DOUBLE_PARTS)
                row[part] =
                    count_at(sweep, arc.source, part, wide) *
                    pick_doubles(sweep->shares + (size_t)arc.target * DOUBLE_PARTS, at[i], part);
            carried[i] = fold_parts(row);
        }
        const doubles sums = sum_lanes_of(carried);
        FOR_PARTS (i, DOUBLE_WIDTH)
            flows[edge_of(at[i])] += sums[i];
    }
}

INLINED void score_vertices(const sweep_state *sweep, double *flows, bool wide)
{
    doubles shares[DOUBLE_PARTS];
    for (size_t lane = 0; lane < sweep->source_count; lane++) { /* no path passes its own source */
        const size_t source = sweep->sources[lane].vertex;
        own_shares(sweep, source, shares, wide);
        ((double *)sweep->shares)[source * COT_LANES + lane] = ((double *)shares)[lane];
    }
    for (size_t v = 0; v < sweep->graph->vertex_count; v++) {
        own_shares(sweep, v, shares, wide);
        UNROLLED
        for (int part = 0; part < DOUBLE_PARTS; part++)
            shares[part] = (sweep->shares[v * DOUBLE_PARTS + (size_t)part] - shares[part]) *
                           count_at(sweep, v, part, wide);
        flows[v] += sum_lanes(fold_parts(shares));
    }
}

INLINED void share_and_score(const sweep_state *sweep, double *edge_flows, double *vertex_flows,
                             bool wide)
{
    for (size_t v = 0, vertex_count = sweep->graph->vertex_count; v < vertex_count; v++)
        own_shares(sweep, v, sweep->shares + v * DOUBLE_PARTS, wide);
    share_paths(sweep->group, sweep->graph, sweep->shares);
    score_edges(sweep, edge_flows, wide);
    if (vertex_flows)
        score_vertices(sweep, vertex_flows, wide);
}

bool KERNEL_NAME(cot_sweep)(const cot_kernel_graph *graph, const cot_source *sources,
                            uint32_t count, cot_kernel_space *space, double *edge_flows,
                            double *vertex_flows)
{
    const cot_kernel_graph links = *graph; /* a copy, which no store to a row can alter */
    for (uint32_t first = 0; first < count; first += COT_LANES) {
        sweep_state sweep = {&links,
                             sources + first,
                             COT_MIN(COT_LANES, count - first),
                             &space->groups[first / COT_LANES],
                             (const uint16_t *)space->counts + first,
                             space->tally_lanes,
                             space->counts,
                             (doubles *)space->shares};
        for (uint32_t lane = 0; lane < COT_LANES; lane++) {
            const bool used = lane < sweep.source_count;
            ((double *)sweep.weights)[lane] = used ? sweep.sources[lane].weight : 0;
            ((double *)sweep.unused)[lane] = !used;
        }
        if (space->narrow)
            share_and_score(&sweep, edge_flows, vertex_flows, false);
        else if (count_wide_paths(&sweep))
            share_and_score(&sweep, edge_flows, vertex_flows, true);
        else
            return false;
    }
    return true;
}
