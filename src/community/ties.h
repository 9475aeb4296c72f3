/* What the default method reads from a graph: its strengths, and the scale that suits them. */
#ifndef COT_COMMUNITY_TIES_H
#define COT_COMMUNITY_TIES_H

#include "base/memory.h"
#include "community/tuning.h"

#include <coterie/graph.h>

/* Of a vertex's edges, in the backbone. */
enum { COT_LEAST_BACKBONE_EDGES = 3, COT_MOST_BACKBONE_EDGES = 16 };

/* Vertices u and v gain from sharing a group if their strength exceeds masses[u] * masses[v]. */
typedef struct {
    uint32_t count;
    const uint32_t *offsets, *neighbours; /* as in cot_graph */
    const float *strengths;               /* beside neighbours */
    const double *masses;
} cot_tie_graph;

/* Borrows the graph. Read-only once made, so threads may share it. */
typedef struct {
    cot_tie_graph graph;
    const double *edge_strengths;
    const double *totals; /* by vertex, as cot_edge_strengths gives them */
    uint32_t kept;        /* the edges of each vertex that a backbone should keep */
    cot_tuning tuning;
    cot_arena arena;
} cot_ties;

/* `ties` starts zeroed; if it is already made, it stays as it is. */
COT_MUST_USE cot_status cot_ties_make(const cot_graph *graph, const cot_tuning *tuning,
                                      cot_ties *ties, cot_error *err);
void cot_ties_free(cot_ties *ties);

#endif
