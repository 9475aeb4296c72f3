/* A vertex's groups in many runs are laid side by side, so that an edge compares them in vectors.
 */
#include "community/meetings.h"

#include "base/share.h"
#include "community/groups.h"
#include "machine/wide.h"

#include <stdlib.h>

enum { RUNS_AT_ONCE = 64, PIECE_VERTICES = 256, PIECE_EDGES = 8192 };

typedef struct {
    const cot_graph *graph;
    const cot_ensemble *ensemble;
    uint32_t level, first_run;
    uint32_t (*groups)[RUNS_AT_ONCE]; /* by vertex */
    float *meetings;
} counter;

static void gather_groups(void *context, cot_piece piece)
{
    const counter *c = context;
    for (uint32_t i = 0, run = c->first_run; i < RUNS_AT_ONCE; i++, run++) {
        const uint32_t *labels =
            run < c->ensemble->run_count ? cot_run_labels(c->ensemble, run, c->level) : NULL;
        for (size_t v = piece.first; v < piece.end; v++)
            c->groups[v][i] = labels ? labels[v] : COT_NONE;
    }
}

COT_WIDE static void compare_groups(void *context, cot_piece piece)
{
    const counter *c = context;
    for (size_t e = piece.first; e < piece.end; e++) {
        const uint32_t *a = c->groups[c->graph->edges[e].source];
        const uint32_t *b = c->groups[c->graph->edges[e].target];
        int count = 0;
        for (size_t i = 0; i < RUNS_AT_ONCE; i++)
            count += (a[i] == b[i]) & (a[i] != COT_NONE);
        c->meetings[e] = (float)count + (c->first_run > 0 ? c->meetings[e] : 0);
    }
}

float *cot_count_meetings(const cot_graph *graph, const cot_ensemble *ensemble, uint32_t level)
{
    counter c = {graph, ensemble, level};
    c.groups = cot_alloc_aligned(64, ((size_t)graph->vertex_count + 1) * sizeof *c.groups);
    c.meetings = c.groups ? cot_alloc(graph->edge_count, sizeof *c.meetings) : NULL;
    for (; c.meetings && c.first_run < ensemble->run_count; c.first_run += RUNS_AT_ONCE) {
        cot_share(graph->vertex_count, PIECE_VERTICES, gather_groups, &c);
        cot_share(graph->edge_count, PIECE_EDGES, compare_groups, &c);
    }
    free(c.groups);
    return c.meetings;
}
