#include "base/error.h"
#include "base/memory.h"
#include "base/pairs.h"
#include "base/share.h"
#include "base/sort.h"
#include "base/union_find.h"
#include "graph/ordered.h"

#include <coterie/graph.h>
#include <math.h>
#include <stdatomic.h>
#include <stdlib.h>

enum { PIECE_EDGES = 1 << 15, PIECE_VERTICES = 256 };

typedef struct {
    const cot_edge *edges; /* as given */
    const double *weights;
    size_t edge_count;
    cot_graph *graph;
    atomic_bool is_faulty, is_unordered;
    uint64_t *sorted;   /* the higher end and the number of each given edge, by its lower end */
    uint64_t *starts;   /* by vertex, in `sorted` */
    uint32_t *distinct; /* by vertex: its first edge in the graph */
} assembly;

static bool has_ends(const assembly *a, size_t e)
{
    return COT_MAX(a->edges[e].source, a->edges[e].target) < a->graph->vertex_count;
}

static bool has_weight(const assembly *a, size_t e)
{
    return !a->weights || (a->weights[e] > 0 && isfinite(a->weights[e]));
}

static uint64_t rank_of(cot_edge edge)
{
    return cot_pair(edge.source, edge.target);
}

/* Edges that come in the graph's own order need nothing more. */
static void copy_edges(void *context, cot_piece piece)
{
    assembly *a = context;
    bool is_sound = true, is_ordered = true;
    for (size_t e = piece.first; e < piece.end; e++) {
        is_sound &= has_ends(a, e) && has_weight(a, e);
        is_ordered &= a->edges[e].source < a->edges[e].target &&
                      (e == 0 || rank_of(a->edges[e - 1]) < rank_of(a->edges[e]));
        a->graph->edges[e] = a->edges[e];
        if (a->weights)
            a->graph->weights[e] = a->weights[e];
    }
    if (!is_sound)
        a->is_faulty = true;
    if (!is_ordered)
        a->is_unordered = true;
}

static cot_status report_fault(const assembly *a, cot_error *err)
{
    size_t e = 0;
    while (has_ends(a, e) && has_weight(a, e))
        e++;
    return has_ends(a, e)
               ? cot_fail(err, COT_ERR_USAGE, "edge %zu needs a positive, finite weight", e)
               : cot_fail(err, COT_ERR_USAGE, "edge %zu names a vertex beyond the graph", e);
}

static void deal_edges(void *context, cot_piece piece, uint64_t *places, bool filling)
{
    const assembly *a = context;
    for (size_t e = piece.first; e < piece.end; e++) {
        const cot_edge edge = a->edges[e];
        if (edge.source == edge.target)
            continue;
        const uint64_t place = places[COT_MIN(edge.source, edge.target)]++;
        if (filling)
            a->sorted[place] = cot_pair(COT_MAX(edge.source, edge.target), (uint32_t)e);
    }
}

static bool is_repeat(const assembly *a, size_t vertex, uint64_t at)
{
    return at > a->starts[vertex] &&
           cot_pair_first(a->sorted[at]) == cot_pair_first(a->sorted[at - 1]);
}

static void sort_edges(void *context, cot_piece piece)
{
    const assembly *a = context;
    for (size_t v = piece.first; v < piece.end; v++) {
        cot_sort_u64(a->sorted + a->starts[v], a->starts[v + 1] - a->starts[v]);
        for (uint64_t at = a->starts[v]; at < a->starts[v + 1]; at++)
            a->distinct[v + 1] += !is_repeat(a, v, at);
    }
}

static void store_edges(void *context, cot_piece piece)
{
    const assembly *a = context;
    cot_graph *graph = a->graph;
    for (size_t v = piece.first, end = a->distinct[v]; v < piece.end; v++)
        for (uint64_t at = a->starts[v]; at < a->starts[v + 1]; at++) {
            const bool repeats = is_repeat(a, v, at);
            if (!repeats)
                graph->edges[end++] = (cot_edge){(uint32_t)v, cot_pair_first(a->sorted[at])};
            if (a->weights)
                graph->weights[end - 1] = fmax(repeats ? graph->weights[end - 1] : 0,
                                               a->weights[cot_pair_second(a->sorted[at])]);
        }
}

/* Stores each edge once, in order. */
static bool merge_edges(assembly *a)
{
    const uint32_t count = a->graph->vertex_count;
    const size_t piece_size = a->edge_count > PIECE_EDGES ? PIECE_VERTICES : (size_t)count + 1;
    a->sorted = cot_alloc(a->edge_count, sizeof *a->sorted);
    a->distinct = cot_alloc((size_t)count + 1, sizeof *a->distinct);
    if (a->sorted && a->distinct)
        a->starts = cot_deal(&(cot_dealing){a->edge_count, a->edge_count, count, deal_edges, a});
    const bool is_dealt = a->starts != NULL;
    if (is_dealt) {
        cot_share(count, piece_size, sort_edges, a);
        for (size_t v = 0; v < count; v++)
            a->distinct[v + 1] += a->distinct[v];
        cot_share(count, piece_size, store_edges, a);
        a->graph->edge_count = a->distinct[count];
    }
    free(a->sorted);
    free(a->distinct);
    free(a->starts);
    return is_dealt;
}

static void deal_ends(void *context, cot_piece piece, uint64_t *places, bool filling)
{
    const cot_graph *graph = context;
    for (size_t e = piece.first; e < piece.end; e++) {
        const cot_edge edge = graph->edges[e];
        const uint64_t forward = places[edge.source]++, back = places[edge.target]++;
        if (!filling)
            continue;
        graph->neighbours[forward] = edge.target;
        graph->neighbours[back] = edge.source;
        graph->edge_numbers[forward] = graph->edge_numbers[back] = (uint32_t)e;
    }
}

static bool link_neighbours(cot_graph *graph)
{
    const size_t end_count = 2 * (size_t)graph->edge_count;
    graph->offsets = cot_alloc((size_t)graph->vertex_count + 1, sizeof *graph->offsets);
    graph->neighbours = cot_alloc(end_count, sizeof *graph->neighbours);
    graph->edge_numbers = cot_alloc(end_count, sizeof *graph->edge_numbers);
    if (!graph->offsets || !graph->neighbours || !graph->edge_numbers)
        return false;
    const size_t bytes = end_count * sizeof(uint32_t);
    cot_touch((cot_area[]){{graph->neighbours, bytes}, {graph->edge_numbers, bytes}}, 2);
    uint64_t *starts = cot_deal(
        &(cot_dealing){graph->edge_count, end_count, graph->vertex_count, deal_ends, graph});
    if (!starts)
        return false;
    for (size_t v = 0; v <= graph->vertex_count; v++)
        graph->offsets[v] = (uint32_t)starts[v];
    free(starts);
    return true;
}

cot_status cot_graph_complete(cot_graph *graph, cot_error *err)
{
    if (link_neighbours(graph))
        return COT_OK;
    cot_graph_free(graph);
    return cot_fail_memory(err);
}

cot_status cot_graph_from_edges(uint32_t vertex_count, const cot_edge *edges, const double *weights,
                                size_t edge_count, cot_graph *graph, cot_error *err)
{
    *graph = (cot_graph){.vertex_count = vertex_count};
    if (edge_count > COT_MAX_EDGES || vertex_count == COT_NONE)
        return cot_fail(err, COT_ERR_LIMIT, "a graph may have at most %u edges", COT_MAX_EDGES);
    graph->edge_count = (uint32_t)edge_count;
    graph->edges = cot_alloc(edge_count, sizeof *graph->edges);
    graph->weights = weights ? cot_alloc(edge_count, sizeof *graph->weights) : NULL;
    assembly a = {edges, weights, edge_count, graph};
    if (graph->edges && (graph->weights || !weights)) {
        cot_share(edge_count, PIECE_EDGES, copy_edges, &a);
        if (!a.is_faulty && (!a.is_unordered || merge_edges(&a)))
            return cot_graph_complete(graph, err);
    }
    const cot_status status = a.is_faulty ? report_fault(&a, err) : cot_fail_memory(err);
    cot_graph_free(graph);
    return status;
}

void cot_graph_free(cot_graph *graph)
{
    free(graph->names); /* one block holds the pointers and the text */
    free(graph->edges);
    free(graph->weights);
    free(graph->offsets);
    free(graph->neighbours);
    free(graph->edge_numbers);
    *graph = (cot_graph){0};
}

static int compare_name(const void *name, const void *listed)
{
    return strcmp(name, *(char *const *)listed);
}

uint32_t cot_graph_find_vertex(const cot_graph *graph, const char *name)
{
    char **found =
        bsearch(name, graph->names, graph->vertex_count, sizeof *graph->names, compare_name);
    return found ? (uint32_t)(found - graph->names) : COT_NONE;
}

uint32_t cot_graph_find_edge(const cot_graph *graph, uint32_t a, uint32_t b)
{
    const size_t at = graph->offsets[a] + cot_lower_bound_u32(graph->neighbours + graph->offsets[a],
                                                              cot_graph_degree(graph, a), b);
    return at < graph->offsets[a + 1] && graph->neighbours[at] == b ? graph->edge_numbers[at]
                                                                    : COT_NONE;
}

/* A parent is always lower than its child, so it is numbered first. */
static void unite(uint32_t *parent, uint32_t u, uint32_t v)
{
    const uint32_t a = cot_find_root(parent, u), b = cot_find_root(parent, v);
    parent[COT_MAX(a, b)] = COT_MIN(a, b);
}

/* A vertex that has reached the busiest one leaves its other edges to their far ends, so a dense
 * graph costs little more than its vertices. */
static void unite_around_hub(const cot_graph *graph, uint32_t *parent)
{
    uint32_t hub = 0;
    for (uint32_t v = 0; v < graph->vertex_count; v++)
        hub = cot_graph_degree(graph, v) > cot_graph_degree(graph, hub) ? v : hub;
    for (uint32_t i = graph->offsets[hub]; i < graph->offsets[hub + 1]; i++)
        unite(parent, hub, graph->neighbours[i]);
    for (uint32_t v = 0; v < graph->vertex_count; v++)
        for (uint32_t i = graph->offsets[v];
             i < graph->offsets[v + 1] && cot_find_root(parent, v) != cot_find_root(parent, hub);
             i++)
            unite(parent, v, graph->neighbours[i]);
}

uint32_t cot_graph_components(const cot_graph *graph, uint32_t *component_of_vertex)
{
    uint32_t *parent = component_of_vertex, count = 0;
    for (uint32_t v = 0; v < graph->vertex_count; v++)
        parent[v] = v;
    if (graph->offsets && graph->edge_count > 0)
        unite_around_hub(graph, parent);
    else
        for (uint32_t e = 0; e < graph->edge_count; e++)
            unite(parent, graph->edges[e].source, graph->edges[e].target);
    for (uint32_t v = 0; v < graph->vertex_count; v++)
        component_of_vertex[v] = parent[v] == v ? count++ : component_of_vertex[parent[v]];
    return count;
}
