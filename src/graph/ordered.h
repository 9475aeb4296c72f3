/* Making a graph without copying its edges. */
#ifndef COT_GRAPH_ORDERED_H
#define COT_GRAPH_ORDERED_H

#include <coterie/graph.h>

/* The graph has only its counts, its edges and any weights, which are sound and in a graph's order.
 * Adds the rest, or frees it. */
COT_MUST_USE cot_status cot_graph_complete(cot_graph *graph, cot_error *err);

#endif
