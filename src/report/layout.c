#include "report/layout.h"

#include "base/error.h"
#include "base/memory.h"
#include "graph/igraph_guard.h"
#include "report/stress.h"

#include <math.h>
#include <stdlib.h>

/* Finding a larger tree's centre takes too long. */
enum { MAX_CENTRED_VERTICES = 120 };

/* igraph's destructors accept zeroed objects. */
typedef struct {
    igraph_t graph, forest;
    igraph_vector_int_t numbers;
    igraph_vector_t costs;
    igraph_matrix_t places;
} workspace;

/* The calls below return igraph's error code, so a chain of || stops at the first failure. */

static bool load(const cot_graph *graph, workspace *work)
{
    if (igraph_vector_int_init(&work->numbers, 2 * (igraph_integer_t)graph->edge_count) ||
        igraph_vector_init(&work->costs, graph->edge_count) ||
        igraph_matrix_init(&work->places, 0, 2))
        return false;
    for (size_t e = 0; e < graph->edge_count; e++) {
        VECTOR(work->numbers)[2 * e] = graph->edges[e].source;
        VECTOR(work->numbers)[2 * e + 1] = graph->edges[e].target;
        VECTOR(work->costs)[e] = graph->weights ? -graph->weights[e] : 0;
    }
    return !igraph_create(&work->graph, &work->numbers, graph->vertex_count, IGRAPH_UNDIRECTED);
}

static igraph_error_t span_forest(workspace *work)
{
#if IGRAPH_VERSION_MAJOR >= 1
    const igraph_error_t code =
        igraph_minimum_spanning_tree(&work->graph, &work->numbers, &work->costs, IGRAPH_MST_PRIM);
    return code ? code
                : igraph_subgraph_from_edges(&work->graph, &work->forest,
                                             igraph_ess_vector(&work->numbers), false);
#else
    return igraph_minimum_spanning_tree_prim(&work->graph, &work->forest, &work->costs);
#endif
}

static bool place_in_rings(workspace *work)
{
    return !(span_forest(work) ||
             igraph_roots_for_tree_layout(&work->forest, IGRAPH_ALL, &work->numbers,
                                          igraph_vcount(&work->forest) <= MAX_CENTRED_VERTICES
                                              ? IGRAPH_ROOT_CHOICE_ECCENTRICITY
                                              : IGRAPH_ROOT_CHOICE_DEGREE) ||
             igraph_layout_reingold_tilford_circular(&work->forest, &work->places, IGRAPH_ALL,
                                                     &work->numbers, NULL));
}

static void fit(const cot_point *places, uint32_t count, uint32_t *const axes[2])
{
    double low[2] = {INFINITY, INFINITY}, high[2] = {-INFINITY, -INFINITY};
    for (int axis = 0; axis < 2; axis++) {
        for (uint32_t v = 0; v < count; v++) {
            low[axis] = fmin(low[axis], places[v].along[axis]);
            high[axis] = fmax(high[axis], places[v].along[axis]);
        }
    }
    const double span = fmax(fmax(high[0] - low[0], high[1] - low[1]), 1e-9);
    for (int axis = 0; axis < 2; axis++) {
        for (uint32_t v = 0; v < count; v++) {
            const double share =
                0.5 + (places[v].along[axis] - (low[axis] + high[axis]) / 2) / span;
            axes[axis][v] = (uint32_t)lround(fmin(fmax(share, 0), 1) * COT_LAYOUT_SIZE);
        }
    }
}

static cot_status place_tree(const cot_graph *graph, cot_point *places, cot_error *err)
{
    cot_igraph_enter();
    workspace work = {0};
    const cot_status status =
        load(graph, &work) && place_in_rings(&work)
            ? COT_OK
            : cot_fail(err, COT_ERR_MEMORY, "cannot lay out a drawing: %s", cot_igraph_message());
    for (uint32_t v = 0; status == COT_OK && v < graph->vertex_count; v++)
        places[v] = (cot_point){{MATRIX(work.places, v, 0), MATRIX(work.places, v, 1)}};
    igraph_destroy(&work.graph);
    igraph_destroy(&work.forest);
    igraph_vector_int_destroy(&work.numbers);
    igraph_vector_destroy(&work.costs);
    igraph_matrix_destroy(&work.places);
    cot_igraph_leave();
    return status;
}

static cot_status lay_out(const cot_graph *graph, bool as_tree, uint32_t *const axes[2],
                          cot_error *err)
{
    if (graph->vertex_count == 0)
        return COT_OK;
    cot_point *places = cot_alloc(graph->vertex_count, sizeof *places);
    if (!places)
        return cot_fail_memory(err);
    const cot_status status = (as_tree ? place_tree : cot_lessen_stress)(graph, places, err);
    if (status == COT_OK)
        fit(places, graph->vertex_count, axes);
    free(places);
    return status;
}

cot_status cot_layout_tree(const cot_graph *graph, uint32_t *x, uint32_t *y, cot_error *err)
{
    return lay_out(graph, true, (uint32_t *[]){x, y}, err);
}

cot_status cot_layout_forces(const cot_graph *graph, uint32_t *x, uint32_t *y, cot_error *err)
{
    return lay_out(graph, graph->vertex_count > COT_MOST_STRESS_VERTICES, (uint32_t *[]){x, y},
                   err);
}
