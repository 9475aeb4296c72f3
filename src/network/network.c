/* The network of the selected genes: an edge for each pair that shares an article. */
#include "base/names.h"
#include "base/share.h"
#include "evidence/weights.h"
#include "graph/builder.h"
#include "network/gene_list.h"
#include "network/link_model.h"
#include "network/relevance.h"
#include "network/web.h"

#include <inttypes.h>
#include <stdatomic.h>
#include <stdlib.h>

typedef struct {
    const cot_index *index;
    const cot_network_options *options;
    cot_census census;
    /* By number in the nomenclature. */
    cot_gene_evidence *evidence;
    bool *selected;
    cot_web web;
    bool *kept; /* by the web's vertex */
    cot_arena arena;
} builder;

static bool has_selected_neighbour(const builder *b, uint32_t v)
{
    const cot_graph *graph = &b->web.pairs.graph;
    for (uint32_t at = graph->offsets[v]; at < graph->offsets[v + 1]; at++)
        if (b->selected[b->web.cast.genes[graph->neighbours[at]]])
            return true;
    return false;
}

/* Past this, reading the other genes' articles would be most of the work. */
enum { MOST_ARTICLES_READ_FOR_A_LIST = 20000 };

static cot_status take_list(builder *b, const cot_topic *topic, cot_list_account *list,
                            cot_error *err)
{
    const cot_ledger *ledger = &b->census.ledger;
    const cot_network_options *options = b->options;
    if (cot_read_listed(options, b->index, topic, ledger, b->selected, list, err) != COT_OK ||
        cot_web_weave(b->index, ledger, NULL, cot_most_company(options), &b->web, err) != COT_OK ||
        cot_connect_listed(b->index, ledger, &b->web, options->added_genes, b->selected,
                           &list->test, err) != COT_OK)
        return err->status;
    for (uint32_t g = 0; g < ledger->gene_count; g++)
        b->selected[g] &= b->census.on_topic[g] >= options->min_articles;
    if (ledger->article_count > MOST_ARTICLES_READ_FOR_A_LIST)
        b->web.cast.foreground = b->selected;
    return COT_OK;
}

static cot_status keep_selected(builder *b, cot_network_counts *counts, cot_error *err)
{
    const cot_ledger *ledger = &b->census.ledger;
    const bool counts_only = b->options->counts_only;
    b->kept = cot_arena_alloc(&b->arena, b->web.cast.count, sizeof *b->kept);
    if (!b->kept)
        return cot_fail_memory(err);
    uint32_t kept_count = 0;
    for (uint32_t v = 0; v < b->web.cast.count; v++) {
        const bool selected = b->selected[b->web.cast.genes[v]];
        counts->selected_genes += selected;
        b->kept[v] = selected && (!counts_only || has_selected_neighbour(b, v));
        kept_count += b->kept[v];
    }
    if (kept_count == 0)
        return cot_fail(err, COT_ERR_EMPTY,
                        "the network has no edges: the topic's %" PRIu64 " articles name %" PRIu64
                        " genes, %" PRIu64 " were selected%s%s",
                        counts->topic_articles, counts->topic_genes, counts->selected_genes,
                        counts->selected_genes > 0 ? ", and no two of those share an article" : "",
                        counts->selected_genes < counts->topic_genes &&
                                !cot_has_gene_list(b->options)
                            ? "; try a broader topic, or `COT_SELECT_ALL`"
                            : "");
    return counts_only ? COT_OK : cot_web_score(b->index, ledger, &b->web, err);
}

enum { PIECE_ARTICLES = 4096 };

static bool is_focused(const builder *b, uint32_t article, const cot_entry *entry)
{
    return cot_pair_company(&b->census.ledger, article, entry, entry) <=
           cot_most_company(b->options);
}

/* A doubtful tag counts by its probability squared: one ambiguous name misleads the tagger in all
 * of a gene's articles alike, so their doubts do not average out. */
static uint32_t count_focused(const builder *b, uint32_t gene)
{
    const cot_ledger *ledger = &b->census.ledger;
    double count = 0;
    const size_t article_count = cot_lists_length(&ledger->by_gene, gene);
    for (size_t i = 0; i < article_count; i++) {
        const uint32_t article =
            cot_ledger_step(ledger, cot_lists_at(&ledger->by_gene, gene), article_count, i);
        const cot_entry *entry = cot_ledger_find(ledger, article, gene);
        if (is_focused(b, article, entry))
            count += entry->probability * entry->probability;
    }
    return (uint32_t)(count + 0.5);
}

/* Whether the article ties two genes of the network. */
static bool is_linking(const builder *b, uint32_t article)
{
    const cot_ledger *ledger = &b->census.ledger;
    const cot_entry *entries = cot_ledger_entries(ledger, article);
    uint32_t count = 0;
    for (uint32_t i = 0; i < cot_ledger_entry_count(ledger, article) && count < 2; i++)
        count += b->selected[entries[i].gene] && is_focused(b, article, &entries[i]);
    return count == 2;
}

/* Whether the journal is new to the set, whose size is a power of two. */
static bool add_journal(atomic_uint *journals, size_t size, uint32_t journal)
{
    for (size_t at = journal;; at++) {
        atomic_uint *slot = &journals[at & (size - 1)];
        unsigned known = atomic_load_explicit(slot, memory_order_relaxed);
        if (known == 0 && atomic_compare_exchange_strong(slot, &known, journal))
            return true;
        if (known == journal)
            return false;
    }
}

static cot_status count_linking(const builder *b, cot_network_counts *counts, cot_error *err)
{
    const cot_ledger *ledger = &b->census.ledger;
    size_t size = 1;
    while (size <= ledger->article_count + (size_t)ledger->article_count / 4)
        size *= 2;
    atomic_uint *journals = cot_alloc_dealt(size, sizeof *journals);
    if (!journals)
        return cot_fail_memory(err);
    uint64_t linking = 0, journal_count = 0;
#pragma omp parallel for schedule(dynamic, PIECE_ARTICLES) reduction(+ : linking, journal_count) if (ledger->article_count > PIECE_ARTICLES)
    for (uint32_t at = 0; at < ledger->article_count; at++)
        if (is_linking(b, at)) {
            const uint32_t journal = ledger->articles[at].journal;
            linking++;
            journal_count += journal != 0 && add_journal(journals, size, journal);
        }
    counts->linking_articles = linking;
    counts->journals = journal_count;
    free(journals);
    return COT_OK;
}

static cot_status describe_vertices(builder *b, cot_network *network, cot_error *err)
{
    const cot_ledger *ledger = &b->census.ledger;
    const uint32_t count = network->graph.vertex_count;
    uint32_t *genes = cot_arena_alloc(&b->arena, count, sizeof *genes);
    const char **names = cot_arena_alloc(&b->arena, count, sizeof *names);
    cot_lists *pmids = &network->gene_pmids;
    *pmids = (cot_lists){count, cot_alloc((size_t)count + 1, sizeof *pmids->offsets)};
    network->genes = cot_alloc(count, sizeof *network->genes);
    if (b->arena.failed || !pmids->offsets || !network->genes)
        return cot_fail_memory(err);
    for (uint32_t at = 0, v = 0; at < b->web.cast.count; at++) {
        if (!b->kept[at])
            continue;
        const uint32_t gene = genes[v] = b->web.cast.genes[at];
        names[v] = cot_gene_at(cot_index_nomenclature(b->index), gene).name;
        network->genes[v] = b->evidence[gene];
        pmids->offsets[v + 1] = pmids->offsets[v] + cot_lists_length(&ledger->by_gene, gene);
        v++;
    }
    pmids->values = cot_alloc(pmids->offsets[count], sizeof *pmids->values);
    network->gene_names = cot_pack_strings(names, count);
    uint32_t *focused = network->focused_articles =
        network->scores ? cot_alloc(count, sizeof *focused) : NULL;
    if (!pmids->values || !network->gene_names || (network->scores && !focused))
        return cot_fail_memory(err);
#pragma omp parallel for schedule(dynamic, 16)
    for (uint32_t v = 0; v < count; v++) {
        for (size_t i = 0; i < cot_lists_length(pmids, v); i++)
            pmids->values[pmids->offsets[v] + i] =
                ledger->articles[cot_lists_at(&ledger->by_gene, genes[v])[i]].pmid;
        if (focused)
            focused[v] = count_focused(b, genes[v]);
    }
    return COT_OK;
}

static cot_status list_other_genes(const builder *b, cot_network *network, cot_error *err)
{
    network->other_genes = cot_alloc(network->counts.topic_genes - network->graph.vertex_count,
                                     sizeof *network->other_genes);
    if (!network->other_genes)
        return cot_fail_memory(err);
    for (uint32_t g = 0; g < b->census.gene_count; g++) {
        const uint32_t v = b->web.cast.vertices[g];
        if (b->census.on_topic[g] > 0 && (v == COT_NONE || !b->kept[v]))
            network->other_genes[network->other_count++] = b->evidence[g];
    }
    return COT_OK;
}

cot_status cot_network_build(const cot_index *index, const cot_topic *topic,
                             const cot_network_options *options, cot_network *network,
                             cot_error *err)
{
    *network = (cot_network){0};
    const cot_nomenclature *nomenclature = cot_index_nomenclature(index);
    builder b = {index, options};
    b.evidence = cot_arena_alloc(&b.arena, cot_gene_count(nomenclature), sizeof *b.evidence);
    b.selected = cot_arena_alloc(&b.arena, cot_gene_count(nomenclature), sizeof *b.selected);
    cot_status status = b.arena.failed ? cot_fail_memory(err)
                                       : cot_take_census(index, topic, options, &b.census, err);
    network->counts = b.census.counts;
    network->has_background = cot_census_has_background(&b.census) && !cot_has_gene_list(options) &&
                              options->selection != COT_SELECT_ALL;
    if (status == COT_OK)
        status = cot_select_genes(nomenclature, &b.census, options, b.evidence, b.selected, err);
    if (status == COT_OK)
        status =
            cot_has_gene_list(options)
                ? take_list(&b, topic, &network->list, err)
                : cot_web_weave(index, &b.census.ledger, options->counts_only ? b.selected : NULL,
                                cot_most_company(options), &b.web, err);
    if (status == COT_OK)
        status = keep_selected(&b, &network->counts, err);
    if (status == COT_OK)
        status = cot_web_cut(&b.web, b.kept, network, err);
    if (status == COT_OK)
        status = count_linking(&b, &network->counts, err);
    if (status == COT_OK)
        status = describe_vertices(&b, network, err);
    if (status == COT_OK)
        status = list_other_genes(&b, network, err);
    if (status == COT_OK)
        status = cot_place_listed(network, err);
    network->topic_notes = b.census.topic_notes;
    b.census.topic_notes = NULL;
    if (status != COT_OK)
        cot_network_free(network);
    cot_web_free(&b.web);
    cot_census_free(&b.census);
    cot_arena_free(&b.arena);
    return status;
}

static cot_status take_scores(cot_network *network, cot_error *err)
{
    const cot_graph *graph = &network->graph;
    if (graph->weight_kind != COT_WEIGHTS_SCORES)
        return COT_OK;
    network->scores = cot_alloc(graph->edge_count, sizeof *network->scores);
    network->strengths = cot_alloc(graph->edge_count, sizeof *network->strengths);
    if (!network->scores || !network->strengths) {
        cot_network_free(network);
        return cot_fail_memory(err);
    }
    for (uint32_t e = 0; e < graph->edge_count; e++) {
        network->scores[e] = graph->weights[e];
        network->strengths[e] = cot_strength_of_score(graph->weights[e]);
    }
    return COT_OK;
}

cot_status cot_network_read(const char *path, cot_network *network, cot_error *err)
{
    *network = (cot_network){0};
    const cot_status status = cot_graph_read(path, &network->graph, err);
    return status == COT_OK ? take_scores(network, err) : status;
}

cot_status cot_network_from_graph(const cot_graph *graph, cot_network *network, cot_error *err)
{
    *network = (cot_network){0};
    const cot_status status = cot_graph_copy_named(graph, &network->graph, err);
    return status == COT_OK ? take_scores(network, err) : status;
}

void cot_network_free(cot_network *network)
{
    cot_graph_free(&network->graph);
    free(network->genes);
    free(network->gene_names);
    cot_lists_free(&network->gene_pmids);
    cot_lists_free(&network->edge_pmids);
    free(network->scores);
    free(network->strengths);
    free(network->focused_articles);
    free(network->other_genes);
    free(network->topic_notes);
    cot_list_account_free(&network->list);
    *network = (cot_network){0};
}
