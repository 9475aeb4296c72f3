#include "report/drawings.h"

#include "base/memory.h"
#include "base/share.h"
#include "graph/weights.h"
#include "report/json.h"
#include "report/layout.h"
#include "result/explain.h"

#include <math.h>
#include <stdlib.h>

/* A layout follows only each vertex's strongest few links: with all of them, a dense graph is a
 * shapeless ball. */
enum { MAX_MAPPED_COMMUNITIES = 500, MAX_DRAWN_MEMBERS = 100, LINKS_PER_VERTEX = 3 };
enum { PIECE_COMMUNITIES = 16 };

typedef struct {
    const cot_result *result;
    cot_graph graph;     /* the network's, weighed by any strengths */
    double *gene_totals; /* by its vertices */
    cot_buffer *json, map;
} studio;

/* The small graph that is to be laid out. */
typedef struct {
    uint32_t count, link_count;
    cot_edge *links;
    double *strengths;
    double *totals; /* by vertex: the weight of all its edges */
    double *shared; /* the weight between one vertex and each other */
    uint32_t *x, *y;
    cot_arena arena;
} sketch;

/* A failure shows in its arena. */
static sketch start_sketch(uint32_t count)
{
    sketch drawn = {count};
    drawn.links = cot_arena_alloc(&drawn.arena, count, LINKS_PER_VERTEX * sizeof *drawn.links);
    drawn.strengths =
        cot_arena_alloc(&drawn.arena, count, LINKS_PER_VERTEX * sizeof *drawn.strengths);
    drawn.totals = cot_arena_alloc(&drawn.arena, count, sizeof *drawn.totals);
    drawn.shared = cot_arena_alloc(&drawn.arena, count, sizeof *drawn.shared);
    drawn.x = cot_arena_alloc(&drawn.arena, count, sizeof *drawn.x);
    drawn.y = cot_arena_alloc(&drawn.arena, count, sizeof *drawn.y);
    return drawn;
}

/* `place_of` takes the network's vertices to the sketch's, or to COT_NONE. */
static void add_neighbours(sketch *drawn, const cot_graph *graph, uint32_t vertex,
                           const uint32_t *place_of)
{
    for (uint32_t at = graph->offsets[vertex]; at < graph->offsets[vertex + 1]; at++)
        if (place_of[graph->neighbours[at]] != COT_NONE)
            drawn->shared[place_of[graph->neighbours[at]]] +=
                cot_edge_weight(graph, graph->edge_numbers[at]);
}

static void add_members(sketch *drawn, const cot_graph *graph, uint32_t vertex,
                        const uint32_t *members)
{
    for (uint32_t i = 0; i < drawn->count; i++) {
        const uint32_t edge = cot_graph_find_edge(graph, vertex, members[i]);
        drawn->shared[i] = edge == COT_NONE ? 0 : cot_edge_weight(graph, edge);
    }
}

/* Turns the strongest of `shared` into links, and clears it. */
static void keep_strongest(sketch *drawn, uint32_t place)
{
    cot_edge *links = drawn->links + drawn->link_count;
    double *strengths = drawn->strengths + drawn->link_count;
    uint32_t kept = 0;
    for (uint32_t other = 0; other < drawn->count; other++) {
        const double shared = drawn->shared[other];
        drawn->shared[other] = 0;
        if (shared == 0 || other == place)
            continue;
        const double strength = shared / (sqrt(drawn->totals[place]) * sqrt(drawn->totals[other]));
        if (!(strength > 0) || (kept == LINKS_PER_VERTEX && strength <= strengths[kept - 1]))
            continue;
        kept += kept < LINKS_PER_VERTEX;
        uint32_t at = kept - 1;
        for (; at > 0 && strengths[at - 1] < strength; at--) {
            links[at] = links[at - 1];
            strengths[at] = strengths[at - 1];
        }
        links[at] = (cot_edge){place, other};
        strengths[at] = strength;
    }
    drawn->link_count += kept;
}

/* Only memory can fail here, which shows in `json`. */
static void write_places(cot_buffer *json, sketch *drawn)
{
    cot_graph graph = {0};
    cot_error err;
    json->failed |= cot_graph_from_edges(drawn->count, drawn->links, drawn->strengths,
                                         drawn->link_count, &graph, &err) != COT_OK ||
                    cot_layout_forces(&graph, drawn->x, drawn->y, &err) != COT_OK;
    cot_json_integers(json, "x", drawn->x, drawn->count);
    cot_json_integers(json, "y", drawn->y, drawn->count);
    cot_graph_free(&graph);
}

static void sketch_map(const studio *s, sketch *drawn, uint32_t *place_of)
{
    const cot_lists *members = &s->result->communities.members;
    for (uint32_t v = 0; v < s->graph.vertex_count; v++)
        place_of[v] =
            cot_home_of(s->result, v) < drawn->count ? cot_home_of(s->result, v) : COT_NONE;
    for (uint32_t c = 0; c < drawn->count; c++)
        for (uint64_t at = members->offsets[c]; at < members->offsets[c + 1]; at++)
            drawn->totals[c] += s->gene_totals[members->values[at]];
    for (uint32_t c = 0; c < drawn->count; c++) {
        for (uint64_t at = members->offsets[c]; at < members->offsets[c + 1]; at++)
            add_neighbours(drawn, &s->graph, members->values[at], place_of);
        keep_strongest(drawn, c);
    }
}

static void write_map(cot_buffer *json, const studio *s)
{
    sketch drawn =
        start_sketch(COT_MIN(s->result->communities.members.count, MAX_MAPPED_COMMUNITIES));
    uint32_t *place_of = cot_arena_alloc(&drawn.arena, s->graph.vertex_count, sizeof *place_of);
    json->failed |= drawn.arena.failed;
    cot_json_open(json, NULL, '{');
    if (!drawn.arena.failed) {
        sketch_map(s, &drawn, place_of);
        write_places(json, &drawn);
    }
    cot_json_open(json, "links", '[');
    for (uint32_t i = 0; i < drawn.link_count; i++) {
        cot_json_integer(json, NULL, drawn.links[i].source);
        cot_json_integer(json, NULL, drawn.links[i].target);
    }
    cot_json_close(json, ']');
    cot_json_close(json, '}');
    cot_arena_free(&drawn.arena);
}

static void write_community(cot_buffer *json, const void *context, size_t community)
{
    const studio *s = context;
    const cot_lists *all = &s->result->communities.members;
    const uint32_t *members = cot_lists_at(all, community);
    sketch drawn =
        start_sketch((uint32_t)COT_MIN(cot_lists_length(all, community), MAX_DRAWN_MEMBERS));
    json->failed |= drawn.arena.failed;
    if (!drawn.arena.failed) {
        for (uint32_t i = 0; i < drawn.count; i++)
            drawn.totals[i] = s->gene_totals[members[i]];
        for (uint32_t i = 0; i < drawn.count; i++) {
            add_members(&drawn, &s->graph, members[i], members);
            keep_strongest(&drawn, i);
        }
        cot_json_open(json, NULL, '{');
        write_places(json, &drawn);
        cot_json_close(json, '}');
    }
    cot_arena_free(&drawn.arena);
}

static void draw(void *context, cot_piece part)
{
    studio *s = context;
    if (part.number == 0)
        cot_json_array(s->json, "communities", s->result->communities.members.count,
                       PIECE_COMMUNITIES, write_community, s);
    else
        write_map(&s->map, s);
}

cot_status cot_write_drawings(cot_buffer *json, const cot_result *result, cot_error *err)
{
    studio s = {result, result->network.graph, .json = json};
    if (result->network.strengths)
        s.graph.weights = result->network.strengths;
    if (!(s.gene_totals = cot_total_weights(&s.graph)))
        return cot_fail_memory(err);
    cot_json_open(json, NULL, '{');
    cot_share(2, 1, draw, &s);
    cot_json_value(json, "map", &s.map);
    cot_json_close(json, '}');
    cot_buffer_free(&s.map);
    free(s.gene_totals);
    return json->failed ? cot_fail_memory(err) : COT_OK;
}
