/* A graph's weights, which are all 1 if it has none. */
#ifndef COT_GRAPH_WEIGHTS_H
#define COT_GRAPH_WEIGHTS_H

#include <coterie/graph.h>

static inline double cot_edge_weight(const cot_graph *graph, uint32_t edge)
{
    return graph->weights ? graph->weights[edge] : 1;
}

/* Dividing by it keeps sums of weights finite. 0 if there are no edges. */
double cot_largest_weight(const cot_graph *graph);

/* By vertex: the summed weight of its edges. Released with free(); NULL when out of memory. */
double *cot_total_weights(const cot_graph *graph);

#endif
