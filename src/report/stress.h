/* Placing a small graph's vertices so that their distances follow those along its edges. */
#ifndef COT_REPORT_STRESS_H
#define COT_REPORT_STRESS_H

#include <coterie/graph.h>

/* Time and memory grow with the square of the vertices. */
#define COT_MOST_STRESS_VERTICES 1200

typedef struct {
    double along[2];
} cot_point;

/* An edge comes out about 1 long. The graph may be disconnected. */
COT_MUST_USE cot_status cot_lessen_stress(const cot_graph *graph, cot_point *places,
                                          cot_error *err);

#endif
