#include "graph/weights.h"

#include "base/memory.h"

double cot_largest_weight(const cot_graph *graph)
{
    double largest = 0;
    for (uint32_t e = 0; e < graph->edge_count; e++)
        largest = COT_MAX(largest, cot_edge_weight(graph, e));
    return largest;
}

double *cot_total_weights(const cot_graph *graph)
{
    double *totals = cot_alloc(graph->vertex_count, sizeof *totals);
    for (uint32_t e = 0; totals && e < graph->edge_count; e++) {
        totals[graph->edges[e].source] += cot_edge_weight(graph, e);
        totals[graph->edges[e].target] += cot_edge_weight(graph, e);
    }
    return totals;
}
