#include "network/web.h"

#include "base/call.h"
#include "base/names.h"
#include "base/share.h"
#include "evidence/weights.h"
#include "graph/ordered.h"
#include "network/cast.h"
#include "network/link_model.h"

#include <stdlib.h>

uint32_t cot_most_company(const cot_network_options *options)
{
    return options->max_genes > 0 ? options->max_genes : COT_MOST_PAIRED_GENES;
}

cot_status cot_web_weave(const cot_index *index, const cot_ledger *ledger, const bool *wanted,
                         uint32_t most_company, cot_web *web, cot_error *err)
{
    cot_call_stage("Finding links");
    *web = (cot_web){0};
    const cot_status status = cot_cast_genes(cot_index_nomenclature(index), ledger, wanted,
                                             &web->arena, &web->cast, &web->symbols, err);
    return status == COT_OK ? cot_find_pairs(ledger, &web->cast, most_company, &web->pairs, err)
                            : status;
}

cot_status cot_web_score(const cot_index *index, const cot_ledger *ledger, cot_web *web,
                         cot_error *err)
{
    cot_call_stage("Scoring links");
    web->scores = cot_alloc(web->pairs.graph.edge_count, sizeof *web->scores);
    web->strengths = cot_alloc(web->pairs.graph.edge_count, sizeof *web->strengths);
    if (!web->scores || !web->strengths)
        return cot_fail_memory(err);
    cot_link_clues clues;
    const cot_status status =
        cot_find_link_clues(index, ledger, &web->cast, &web->pairs, &clues, err);
    if (status == COT_OK)
        cot_score_links(&clues, web->scores, web->strengths);
    cot_link_clues_free(&clues);
    return status;
}

enum { PIECE_EDGES = 1 << 15 };

typedef struct {
    size_t edge, pmid;
} position;

typedef struct {
    const cot_web *web;
    const uint32_t *numbers; /* by the web's vertex: the network's, or COT_NONE */
    position *starts;        /* by piece, in the network */
    cot_edge *edges;         /* the network's; NULL while they are only counted */
    cot_network *network;
} cutting;

static void cut_piece(void *context, cot_piece piece)
{
    const cutting *c = context;
    const cot_web *web = c->web;
    const cot_graph *graph = &web->pairs.graph;
    position at = c->edges ? c->starts[piece.number] : (position){0};
    for (uint32_t e = (uint32_t)piece.first; e < piece.end; e++) {
        const cot_edge edge = {c->numbers[graph->edges[e].source],
                               c->numbers[graph->edges[e].target]};
        if (edge.source == COT_NONE || edge.target == COT_NONE)
            continue;
        const size_t length = cot_lists_length(&web->pairs.pmids, e);
        if (c->edges) {
            cot_lists *pmids = &c->network->edge_pmids;
            memcpy(pmids->values + at.pmid, cot_lists_at(&web->pairs.pmids, e),
                   length * sizeof *pmids->values);
            pmids->offsets[at.edge + 1] = at.pmid + length;
            c->edges[at.edge] = edge;
            c->network->graph.weights[at.edge] = graph->weights[e];
        }
        if (c->edges && web->scores) {
            c->network->scores[at.edge] = web->scores[e];
            c->network->strengths[at.edge] = web->strengths[e];
        }
        at = (position){at.edge + 1, at.pmid + length};
    }
    if (!c->edges)
        c->starts[piece.number + 1] = at;
}

static cot_status copy_kept(const cot_web *web, const uint32_t *numbers, uint32_t vertex_count,
                            cot_network *network, cot_error *err)
{
    const size_t edge_count = web->pairs.graph.edge_count;
    const size_t piece_count = cot_piece_count(edge_count, PIECE_EDGES);
    cutting c = {web, numbers, cot_alloc(piece_count + 1, sizeof *c.starts), .network = network};
    if (!c.starts)
        return cot_fail_memory(err);
    cot_share(edge_count, PIECE_EDGES, cut_piece, &c);
    for (position *at = c.starts; at < c.starts + piece_count; at++)
        at[1] = (position){at[0].edge + at[1].edge, at[0].pmid + at[1].pmid};
    const position end = c.starts[piece_count];
    cot_graph *graph = &network->graph;
    *graph = (cot_graph){.vertex_count = vertex_count, .edge_count = (uint32_t)end.edge};
    c.edges = graph->edges = cot_alloc(end.edge, sizeof *graph->edges);
    graph->weights = cot_alloc(end.edge, sizeof *graph->weights);
    cot_lists *pmids = &network->edge_pmids;
    *pmids = (cot_lists){(uint32_t)end.edge, cot_alloc(end.edge + 1, sizeof *pmids->offsets),
                         cot_alloc(end.pmid, sizeof *pmids->values)};
    if (web->scores) {
        network->scores = cot_alloc(end.edge, sizeof *network->scores);
        network->strengths = cot_alloc(end.edge, sizeof *network->strengths);
    }
    cot_status status = c.edges && graph->weights && pmids->offsets && pmids->values &&
                                (!web->scores || (network->scores && network->strengths))
                            ? COT_OK
                            : cot_fail_memory(err);
    if (status == COT_OK) {
        cot_share(edge_count, PIECE_EDGES, cut_piece, &c);
        status = cot_graph_complete(graph, err);
    }
    free(c.starts);
    return status;
}

static void move_all(cot_web *web, cot_network *network)
{
    network->graph = web->pairs.graph;
    network->edge_pmids = web->pairs.pmids;
    network->scores = web->scores;
    network->strengths = web->strengths;
    web->pairs.graph = (cot_graph){0};
    web->pairs.pmids = (cot_lists){0};
    web->scores = web->strengths = NULL;
}

static void free_links(cot_web *web)
{
    cot_pair_evidence_free(&web->pairs);
    free(web->scores);
    free(web->strengths);
    web->scores = web->strengths = NULL;
}

cot_status cot_web_cut(cot_web *web, const bool *kept, cot_network *network, cot_error *err)
{
    cot_call_stage("Cutting the network");
    uint32_t *numbers = cot_arena_alloc(&web->arena, web->cast.count, sizeof *numbers), count = 0;
    const char **symbols = cot_arena_alloc(&web->arena, web->cast.count, sizeof *symbols);
    if (web->arena.failed)
        return cot_fail_memory(err);
    for (uint32_t v = 0; v < web->cast.count; v++) {
        symbols[count] = web->symbols[v];
        numbers[v] = kept[v] ? count++ : COT_NONE;
    }
    if (count == web->cast.count)
        move_all(web, network);
    else if (copy_kept(web, numbers, count, network, err) != COT_OK)
        return err->status;
    free_links(web);
    network->graph.names = cot_pack_strings(symbols, count);
    return network->graph.names ? COT_OK : cot_fail_memory(err);
}

void cot_web_free(cot_web *web)
{
    free_links(web);
    cot_arena_free(&web->arena);
    *web = (cot_web){0};
}
