/* Brandes's algorithm for many sources at once, on one connected graph.
 *
 * A breadth-first search runs 64 sources together, one bit each, and records its steps: an arc,
 * with the sources for which it leads one level down. Paths are counted along the way, in 16 bits
 * for each source. The sweep then replays the steps backwards for 16 sources at a time, one vector
 * lane each, to share the paths out. convoy.c, search.c, steps.c and sweep.c are compiled once for
 * each instruction set; lanes.h holds what differs. */
#ifndef COT_BETWEENNESS_KERNEL_H
#define COT_BETWEENNESS_KERNEL_H

#include <coterie/betweenness.h>
#include <stdbool.h>

/* These sizes fix the order of all sums, so they are the same on every processor. */
enum {
    COT_LANES = 16,
    COT_LANE_GROUPS = 4,
    COT_BATCH_SIZE = COT_LANES * COT_LANE_GROUPS,
    COT_ARC_PADDING = 4,
    COT_HUB_DEGREE = 40,
    COT_VERTEX_BITS = 24,
    COT_KERNEL_MAX_VERTICES = 1 << COT_VERTEX_BITS,
    COT_STAGED_STEPS = 1024, /* the search passes its arcs on when it has this many */
    COT_STEP_SLACK = 32,     /* steps that may be read or written past either end of a list */
    COT_MOST_VISITS = 10,    /* for each vertex, on average; beyond them a convoy is given up */
};

typedef struct {
    uint32_t vertex_count, edge_count;
    /* Each list of neighbours is padded to a multiple of COT_ARC_PADDING with vertex_count. */
    const size_t *offsets;
    const uint32_t *neighbours;
    const cot_edge *edges;
    const double *copies;  /* by vertex: the twins that it stands for, itself included */
    const double *targets; /* by vertex: the paths that end there, for each source */
    /* Otherwise only flow from an edge's source to its target is scored. Over all sources that is
     * exactly half, since every path has a reverse. */
    bool both_ways;
    uint32_t first_single; /* the vertices from here on have one copy */
    uint32_t first_hub;    /* the vertices from here on are worth treating as hubs */
    bool many_paths;       /* no batch tries to count in 16 bits */
    bool in_convoy; /* each batch's sources are distinct and close, so the search tries convoy.c */
} cot_kernel_graph;

typedef struct {
    uint32_t vertex;
    uint32_t delay; /* the level at which it starts */
    double weight;
} cot_source;

typedef struct {
    const uint64_t *first;
    const uint64_t *from_hubs; /* from here to the level's end, each tail's steps come in a row */
} cot_step_level;

/* A step packs the lanes (low 16 bits), the arc's head (24) and its tail (24). A crossing packs the
 * lanes, a bit that is set if it runs against the edge's direction, and the edge. */
typedef struct {
    uint64_t *steps, *crossings, *end; /* consecutive: steps by level, then crossings */
    cot_step_level *levels;            /* a convoy has none */
    size_t level_count;
} cot_lane_group;

typedef struct {
    uint64_t low, high; /* by source: the level's last two bits, in Gray's code */
} cot_level_bits;

/* The order in which a batch's sources may leave the vertices, where it is not by level. */
typedef struct {
    uint32_t *depths; /* by vertex: its distance from the nearest source */
    uint8_t *lags;    /* by vertex, then by source: how much further that one is */
    uint32_t *visited;
    uint64_t *visitors; /* beside `visited`: a bit for each source */
    size_t first, end;  /* the visits that count; `end` is also the number made, or 0 for no plan */
} cot_convoy;

/* Arcs as the search finds them, and the steps or crossings among them, without their lanes. */
typedef struct {
    uint32_t *tails, *heads;
    uint64_t *arc_sources;
    uint64_t *items, *sources;
} cot_staging;

/* One thread's buffers. A row has COT_LANES numbers. */
typedef struct {
    cot_lane_group groups[COT_LANE_GROUPS];
    uint32_t group_count;
    uint64_t *step_store;
    uint64_t *unseen, *arriving; /* by vertex: a bit for each source */
    cot_level_bits *levels;
    uint64_t *frontier, *reached;
    uint64_t *frontier_sources;
    cot_convoy convoy;
    cot_staging staged;
    /* By vertex. If `narrow`, the batch's path counts, tally_lanes of 16 bits; otherwise a row of
     * doubles, for the group in hand. */
    void *counts;
    size_t tally_lanes;
    bool narrow;
    double *shares; /* rows: the flow that each path to the vertex carries */
} cot_kernel_space;

/* The room that one group takes in step_store: an edge is a step at most once for each lane. */
static inline size_t cot_group_capacity(size_t edge_count)
{
    return (COT_LANES + 2) * edge_count + COT_STEP_SLACK;
}

/* Fills space->groups for up to COT_BATCH_SIZE sources. */
typedef void cot_kernel_search(const cot_kernel_graph *graph, const cot_source *sources,
                               uint32_t count, cot_kernel_space *space);

/* For the search: fills space->convoy and space->levels. False if the sources' paths part too
 * often, or their distances to a vertex differ by more than a byte holds. */
typedef bool cot_kernel_plan(const cot_kernel_graph *graph, const cot_source *sources,
                             uint32_t count, cot_kernel_space *space);

/* Adds the flow from the sources just searched, by edge and (unless NULL) through each vertex.
 * False if there are too many paths to count. */
typedef bool cot_kernel_sweep(const cot_kernel_graph *graph, const cot_source *sources,
                              uint32_t count, cot_kernel_space *space, double *edge_flows,
                              double *vertex_flows);

/* Leaves in space->counts each vertex's distances from a full batch of sources, in 16 bits. */
typedef void cot_kernel_measure(const cot_kernel_graph *graph, const cot_source *sources,
                                cot_kernel_space *space);

typedef struct {
    cot_kernel_search *search;
    cot_kernel_sweep *sweep;
    cot_kernel_measure *measure;
} cot_kernel_functions;

cot_kernel_plan cot_plan_convoy_avx512, cot_plan_convoy_avx2, cot_plan_convoy_portable;
cot_kernel_search cot_search_avx512, cot_search_avx2, cot_search_portable;
cot_kernel_sweep cot_sweep_avx512, cot_sweep_avx2, cot_sweep_portable;
cot_kernel_measure cot_measure_avx512, cot_measure_avx2, cot_measure_portable;

/* Fails for a kernel that this processor cannot run. */
COT_MUST_USE cot_status cot_kernel_choose(cot_kernel kernel, cot_kernel_functions *functions,
                                          cot_error *err);

#endif
