/* The group "network" of a result or a shard. */
#include "base/memory.h"
#include "result/network_counts.h"
#include "result/result_file.h"

#include <stdio.h>
#include <stdlib.h>

static const cot_store_field GENE_FIELDS[] = {
    {"gene_id", COT_STORE_U32, offsetof(cot_gene_evidence, gene_id)},
    {"topic_articles", COT_STORE_U32, offsetof(cot_gene_evidence, topic_articles)},
    {"corpus_articles", COT_STORE_U32, offsetof(cot_gene_evidence, corpus_articles)},
    {"fold", COT_STORE_F64, offsetof(cot_gene_evidence, fold)},
    {"z", COT_STORE_F64, offsetof(cot_gene_evidence, z)},
    {"p", COT_STORE_F64, offsetof(cot_gene_evidence, p)},
    {"q", COT_STORE_F64, offsetof(cot_gene_evidence, q)},
    {0},
};

_Static_assert(sizeof(cot_edge) == 2 * sizeof(uint32_t), "an edge is a row of two numbers");

void cot_store_network(cot_store *store, const cot_network *network)
{
    const cot_graph *graph = &network->graph;
    cot_store_write_strings(store, "network/genes", graph->names, graph->vertex_count);
    cot_store_write(store, "network/edges", COT_STORE_U32, graph->edges, graph->edge_count, 2);
    if (graph->weights)
        cot_store_write(store, "network/weights", COT_STORE_F64, graph->weights, graph->edge_count,
                        0);
    if (network->scores) {
        cot_store_write(store, "network/scores", COT_STORE_F64, network->scores, graph->edge_count,
                        0);
        cot_store_write(store, "network/strengths", COT_STORE_F64, network->strengths,
                        graph->edge_count, 0);
    }
    if (!network->genes)
        return;
    if (network->scores)
        cot_store_write(store, "network/focused_articles", COT_STORE_U32, network->focused_articles,
                        graph->vertex_count, 0);
    cot_store_write_records(store, "network/other_genes", GENE_FIELDS, network->other_genes,
                            sizeof *network->other_genes, network->other_count);
    cot_store_write_strings(store, "network/gene_names", network->gene_names, graph->vertex_count);
    cot_store_write_records(store, "network", GENE_FIELDS, network->genes, sizeof *network->genes,
                            graph->vertex_count);
    cot_store_write_lists(store, "network/gene_pmids", &network->gene_pmids);
    cot_store_write_lists(store, "network/edge_pmids", &network->edge_pmids);
    cot_store_write_count(store, "network/has_background", network->has_background);
    cot_store_write_records(store, "network/counts", COT_NETWORK_COUNTS, &network->counts,
                            sizeof network->counts, 1);
    cot_store_list(store, &network->list);
}

static void load_graph(cot_store *store, cot_graph *graph)
{
    const size_t vertex_count = cot_store_rows(store, "network/genes");
    const size_t edge_count = cot_store_rows(store, "network/edges");
    char **names = cot_store_read_strings(store, "network/genes", vertex_count);
    cot_edge *edges = cot_store_read(store, "network/edges", COT_STORE_U32, 2 * edge_count);
    double *weights = cot_store_has(store, "network/weights")
                          ? cot_store_read(store, "network/weights", COT_STORE_F64, edge_count)
                          : NULL;
    bool sound = !cot_store_failed(store) && vertex_count < COT_NONE;
    for (size_t v = 1; sound && v < vertex_count; v++)
        sound = strcmp(names[v - 1], names[v]) < 0;
    cot_error why = {0};
    sound = sound &&
            cot_graph_from_edges((uint32_t)vertex_count, edges, weights, edge_count, graph, &why) ==
                COT_OK &&
            graph->edge_count == edge_count &&
            memcmp(graph->edges, edges, edge_count * sizeof *edges) == 0;
    if (why.status == COT_ERR_MEMORY)
        cot_store_check_memory(store, NULL);
    cot_store_expect(store, sound, "network");
    graph->names = names;
    free(edges);
    free(weights);
}

static void load_scores(cot_store *store, cot_network *network)
{
    const uint32_t count = network->graph.edge_count;
    network->scores = cot_store_read(store, "network/scores", COT_STORE_F64, count);
    network->strengths = cot_store_read(store, "network/strengths", COT_STORE_F64, count);
    bool sound = !cot_store_failed(store);
    for (uint32_t e = 0; sound && e < count; e++)
        sound = network->scores[e] > 0 && network->strengths[e] > 0;
    cot_store_expect(store, sound, "network/scores");
}

/* Format 1 lacks the last two counts, and the other genes. */
static void load_counts(cot_store *store, cot_network *network)
{
    const bool is_first_format = !cot_store_has(store, "network/other_genes");
    cot_store_field fields[COT_COUNT(COT_NETWORK_COUNTS)] = {0};
    memcpy(fields, COT_NETWORK_COUNTS,
           (COT_COUNT(fields) - (is_first_format ? 3 : 1)) * sizeof *fields);
    cot_network_counts *counts =
        cot_store_read_records(store, "network/counts", fields, sizeof *counts, 1);
    if (counts)
        network->counts = *counts;
    free(counts);
    if (is_first_format)
        return;
    network->other_count = (uint32_t)cot_store_rows(store, "network/other_genes/gene_id");
    network->other_genes =
        cot_store_read_records(store, "network/other_genes", GENE_FIELDS,
                               sizeof *network->other_genes, network->other_count);
}

void cot_load_network(cot_store *store, cot_network *network)
{
    *network = (cot_network){0};
    load_graph(store, &network->graph);
    if (cot_store_has(store, "network/scores"))
        load_scores(store, network);
    if (cot_store_failed(store) || !cot_store_has(store, "network/gene_id"))
        return;
    const uint32_t count = network->graph.vertex_count;
    network->gene_names = cot_store_read_strings(store, "network/gene_names", count);
    network->genes =
        cot_store_read_records(store, "network", GENE_FIELDS, sizeof *network->genes, count);
    cot_store_read_lists(store, "network/gene_pmids", COT_NONE, &network->gene_pmids);
    cot_store_read_lists(store, "network/edge_pmids", COT_NONE, &network->edge_pmids);
    cot_store_expect(store, network->gene_pmids.count == count, "network/gene_pmids");
    cot_store_expect(store, network->edge_pmids.count == network->graph.edge_count,
                     "network/edge_pmids");
    network->has_background = cot_store_read_count(store, "network/has_background") != 0;
    if (network->scores)
        network->focused_articles =
            cot_store_read(store, "network/focused_articles", COT_STORE_U32, count);
    load_counts(store, network);
    cot_load_list(store, count, &network->list);
}
