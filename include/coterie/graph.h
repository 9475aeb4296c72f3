/* Simple undirected graphs with named vertices. */
#ifndef COTERIE_GRAPH_H
#define COTERIE_GRAPH_H

#include <coterie/lists.h>
#include <coterie/status.h>
#include <stdbool.h>

#define COT_MAX_EDGES 2000000000U

typedef struct {
    uint32_t source, target; /* source < target */
} cot_edge;

typedef enum {
    COT_WEIGHTS_PLAIN,
    COT_WEIGHTS_SCORES,     /* link scores, from 0 to 1, as in a result's network.tsv */
    COT_WEIGHTS_FROM_SCORES /* the strengths of a shaping graph; a job takes these as plain */
} cot_weight_kind;

/* Owns its arrays; read-only once built, so threads may share it. Vertices read from a file or an
 * index are numbered in byte order of their names, which makes results independent of the order of
 * input lines. */
typedef struct {
    uint32_t vertex_count, edge_count;
    char **names;    /* NULL for a graph made from numbers alone */
    cot_edge *edges; /* ascending by source, then target */
    double *weights; /* positive strengths, by edge; NULL when unweighted */
    /* Vertex v's neighbours, ascending, are neighbours[offsets[v]] up to neighbours[offsets[v +
     * 1]]; edge_numbers says which edge each of them is. */
    uint32_t *offsets, *neighbours, *edge_numbers;
    cot_weight_kind weight_kind;
} cot_graph;

/* Copies edges in any order and direction. Loops are dropped, and a repeated edge keeps its largest
 * weight. `weights` may be NULL. */
COT_MUST_USE cot_status cot_graph_from_edges(uint32_t vertex_count, const cot_edge *edges,
                                             const double *weights, size_t edge_count,
                                             cot_graph *graph, cot_error *err);
/* The same from the names of each edge's ends. The graph is numbered by name. */
COT_MUST_USE cot_status cot_graph_from_names(const char *const *sources, const char *const *targets,
                                             const double *weights, size_t edge_count,
                                             cot_graph *graph, cot_error *err);

/* Reads an edge list or a STRING, SIF, Matrix Market, GML, GraphML or Pajek file. */
COT_MUST_USE cot_status cot_graph_read(const char *path, cot_graph *graph, cot_error *err);

/* Accepts a zeroed graph. */
void cot_graph_free(cot_graph *graph);

static inline uint32_t cot_graph_degree(const cot_graph *graph, uint32_t vertex)
{
    return graph->offsets[vertex + 1] - graph->offsets[vertex];
}

/* The vertex of this name in a graph that is numbered by name, or COT_NONE. */
uint32_t cot_graph_find_vertex(const cot_graph *graph, const char *name);

/* The number of the edge between two vertices, or COT_NONE. */
uint32_t cot_graph_find_edge(const cot_graph *graph, uint32_t a, uint32_t b);

/* Numbers the connected components in order of their lowest vertex, and returns how many. */
uint32_t cot_graph_components(const cot_graph *graph, uint32_t *component_of_vertex);

#endif
