/* Laying a block out for the kernel: twins merged, vertices in order of degree. */
#ifndef COT_BETWEENNESS_LAYOUT_H
#define COT_BETWEENNESS_LAYOUT_H

#include "base/log.h"
#include "betweenness/kernel.h"
#include "machine/placement.h"

/* A connected graph whose vertices stand for parts of a larger one. */
typedef struct {
    uint32_t vertex_count, edge_count;
    const cot_edge *edges;
    const uint32_t *targets; /* by vertex: how many it stands for */
    const uint32_t *sources; /* by vertex: how many of those are sources; NULL if all are */
    /* Unless NULL, it is advanced by up to vertex_count x edge_count, and a stop is heeded. */
    cot_progress *progress;
} cot_block;

typedef struct {
    cot_kernel_graph graph;
    cot_source *sources;
    uint32_t source_count;
    bool rearranged; /* otherwise the graph is numbered as the block is */
    size_t *offsets;
    uint32_t *neighbours;
    cot_edge *edges;
    double *copies, *targets;
    /* By the block's vertices and edges: their numbers in the graph. An edge between twins has
     * none. */
    uint32_t *vertex_numbers, *edge_numbers;
    /* By the block's vertices: the flow to its twins on each of its edges, if they are not
     * adjacent. */
    double *detours;
    uint32_t *degrees, *first_twins, *marks, *edge_order;
    uint64_t *hashes, *keys;
} cot_layout;

/* Makes room for any block up to this size. */
void cot_layout_init(cot_layout *layout, uint32_t vertex_count, uint32_t edge_count,
                     cot_local_memory *memory);

void cot_layout_block(cot_layout *layout, const cot_block *block);

/* Turns the kernel's flows into the block's, which count each ordered pair of a source and a
 * target. The two arrays for vertices may be NULL. */
void cot_layout_restore(const cot_layout *layout, const cot_block *block,
                        const double *kernel_edge_flows, const double *kernel_vertex_flows,
                        double *edge_flows, double *vertex_flows);

#endif
