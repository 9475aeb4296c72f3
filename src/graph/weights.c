#include "graph/weights.h"

#include "base/memory.h"
#include "base/share.h"

enum { PIECE_EDGES = 1 << 15 };

double cot_largest_weight(const cot_graph *graph)
{
    double largest = 0;
#pragma omp parallel for schedule(dynamic)                                                         \
    reduction(max                                                                                  \
              : largest) if (graph->edge_count > 4 * PIECE_EDGES)
    for (uint32_t first = 0; first < graph->edge_count; first += PIECE_EDGES)
        for (uint32_t e = first; e < COT_MIN(first + PIECE_EDGES, graph->edge_count); e++)
            largest = COT_MAX(largest, cot_edge_weight(graph, e));
    return largest;
}

typedef struct {
    const cot_graph *graph;
    double *totals;
} summing;

static void sum_weights(void *context, cot_piece piece)
{
    const summing *s = context;
    for (size_t v = piece.first; v < piece.end; v++) {
        double total = 0;
        for (uint32_t i = s->graph->offsets[v]; i < s->graph->offsets[v + 1]; i++)
            total += cot_edge_weight(s->graph, s->graph->edge_numbers[i]);
        s->totals[v] = total;
    }
}

double *cot_total_weights(const cot_graph *graph)
{
    summing s = {graph, cot_alloc(graph->vertex_count, sizeof *s.totals)};
    const size_t pieces = graph->edge_count / PIECE_EDGES + 1;
    if (s.totals)
        cot_share(graph->vertex_count, graph->vertex_count / pieces + 1, sum_weights, &s);
    return s.totals;
}
