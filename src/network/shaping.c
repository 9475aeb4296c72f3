/* Rarely named genes distort the grain and carry most wrong tags, and a gene's weak links are many
 * and say little. Neither has a part in shaping the communities. */
#include "base/call.h"
#include "base/error.h"
#include "base/memory.h"
#include "graph/strongest.h"

#include <coterie/network.h>

enum { ENOUGH_ARTICLES = 5, LINKS_OF_A_GENE = 40 };

/* In a small topic fewer articles must do, until the genes that have them hold this share of all
 * genes' articles. */
static const double LEAST_SHARE = 0.75;

static uint32_t choose_enough_articles(const cot_network *network)
{
    double held[ENOUGH_ARTICLES + 1] = {0}, all = 0;
    for (uint32_t v = 0; v < network->graph.vertex_count; v++) {
        const uint32_t articles = network->focused_articles[v];
        held[COT_MIN(articles, ENOUGH_ARTICLES)] += articles;
        all += articles;
    }
    uint32_t enough = ENOUGH_ARTICLES;
    for (; enough > 2 && held[enough] < LEAST_SHARE * all; enough--)
        held[enough - 1] += held[enough];
    return enough;
}

/* A component in which no two such genes are linked has only its own genes to go by. */
static void mark_shapers(const cot_network *network, uint32_t *components, bool *is_shaped,
                         bool *shapes)
{
    const cot_graph *graph = &network->graph;
    const uint32_t enough = network->genes ? choose_enough_articles(network) : 0;
    cot_graph_components(graph, components);
    for (uint32_t v = 0; v < graph->vertex_count; v++)
        shapes[v] = !network->genes || network->focused_articles[v] >= enough;
    for (uint32_t v = 0; v < graph->vertex_count; v++)
        for (uint32_t i = graph->offsets[v];
             i < graph->offsets[v + 1] && shapes[v] && !is_shaped[components[v]]; i++)
            is_shaped[components[v]] = shapes[graph->neighbours[i]];
    for (uint32_t v = 0; v < graph->vertex_count; v++)
        shapes[v] |= !is_shaped[components[v]];
}

cot_status cot_network_shaping_graph(const cot_network *network, cot_graph *shaping, cot_error *err)
{
    cot_call_stage("Preparing the runs");
    const cot_graph *graph = &network->graph;
    *shaping = (cot_graph){0};
    if (!network->strengths)
        return cot_graph_from_edges(graph->vertex_count, graph->edges, graph->weights,
                                    graph->edge_count, shaping, err);
    cot_arena arena = {0};
    uint32_t *components = cot_arena_alloc(&arena, graph->vertex_count, sizeof *components);
    bool *is_shaped = cot_arena_alloc(&arena, graph->vertex_count, sizeof *is_shaped);
    bool *shapes = cot_arena_alloc(&arena, graph->vertex_count, sizeof *shapes);
    cot_status status = arena.failed ? cot_fail_memory(err) : COT_OK;
    if (status == COT_OK) {
        mark_shapers(network, components, is_shaped, shapes);
        status = cot_strongest_edges(
            graph, &(cot_thinning){network->strengths, LINKS_OF_A_GENE, shapes, .weighted = true},
            shaping, err);
    }
    shaping->weight_kind = COT_WEIGHTS_FROM_SCORES;
    cot_arena_free(&arena);
    return status;
}
