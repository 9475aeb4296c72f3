/* Collecting named edges into a canonically numbered graph. */
#ifndef COT_GRAPH_BUILDER_H
#define COT_GRAPH_BUILDER_H

#include "base/names.h"

#include <coterie/graph.h>

/* Starts zeroed. After a failed allocation additions do nothing, and finishing reports it. */
typedef struct {
    cot_names names;
    cot_edge *edges;
    double *weights;
    size_t edge_count, edge_capacity, weight_capacity;
    size_t loop_count, zero_count, nameless_count; /* edges that were left out */
    bool mirrored;                                 /* each edge is expected in both directions */
    bool weighted; /* set by the caller, before the first edge, if weights are to be kept */
    bool scored;   /* the weights are link scores */
    bool failed;
} cot_graph_builder;

/* Returns the builder's own number for the name; the finished graph numbers by name. */
uint32_t cot_graph_builder_vertex(cot_graph_builder *builder, const char *name);
/* A loop, or a weight of 0, is only counted. */
void cot_graph_builder_edge(cot_graph_builder *builder, uint32_t a, uint32_t b, double weight);

/* Renumbers the builder's edges, so only freeing may follow. */
COT_MUST_USE cot_status cot_graph_builder_finish(cot_graph_builder *builder, cot_graph *graph,
                                                 cot_error *err);
void cot_graph_builder_free(cot_graph_builder *builder);

/* Numbered by name. A graph without names gets its numbers, padded so that they keep their order.
 */
COT_MUST_USE cot_status cot_graph_copy_named(const cot_graph *graph, cot_graph *copy,
                                             cot_error *err);

#endif
