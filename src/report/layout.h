/* Where to draw a graph's vertices. The same graph always gets the same layout. Threads may call
 * these freely, but take turns at trees: igraph, which lays those out, is not thread-safe. */
#ifndef COT_REPORT_LAYOUT_H
#define COT_REPORT_LAYOUT_H

#include <coterie/graph.h>

#define COT_LAYOUT_SIZE 10000

/* Both fill x and y, by vertex, with numbers from 0 to COT_LAYOUT_SIZE, centred and in proportion.
 * The graph may be disconnected. */

/* Rings around the centre of the heaviest spanning forest, without crossings; linear time. */
COT_MUST_USE cot_status cot_layout_tree(const cot_graph *graph, uint32_t *x, uint32_t *y,
                                        cot_error *err);

/* Neighbours lie close. Past 1,200 vertices this is the tree layout. */
COT_MUST_USE cot_status cot_layout_forces(const cot_graph *graph, uint32_t *x, uint32_t *y,
                                          cot_error *err);

#endif
