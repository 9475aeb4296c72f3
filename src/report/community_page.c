#include "report/community_page.h"

#include "base/memory.h"
#include "base/share.h"
#include "report/drawings.h"
#include "report/evidence.h"
#include "report/gene_names.h"
#include "report/json.h"
#include "report/list_json.h"
#include "report/page.h"
#include "report/private_paths.h"
#include "report/result_json.h"
#include "result/explain.h"

#include <stdlib.h>

/* With evidence.c's limit on citations, these keep a report small enough to mail. */
enum { MAX_EDGES = 500000, MAX_FULLY_CITED_EDGES = 5000, TEXT_BYTES = 5000000 };
enum { PIECE_EDGES = 1 << 14 };
enum { DRAWINGS, FACTS, NAMES, PARTS };

extern const cot_asset cot_asset_communities_html, cot_asset_communities_css, cot_asset_geometry_js,
    cot_asset_routes_js, cot_asset_diagram_js, cot_asset_articles_js,
    cot_asset_communities_report_js, cot_asset_communities_address_js,
    cot_asset_communities_list_js, cot_asset_communities_map_js, cot_asset_communities_drawing_js,
    cot_asset_communities_evidence_js, cot_asset_communities_detail_js,
    cot_asset_communities_about_js, cot_asset_communities_methods_js,
    cot_asset_communities_search_js, cot_asset_communities_finder_js, cot_asset_communities_main_js;

static const cot_asset *const scripts[] = {
    &cot_asset_geometry_js,
    &cot_asset_routes_js,
    &cot_asset_diagram_js,
    &cot_asset_articles_js,
    &cot_asset_communities_report_js,
    &cot_asset_communities_address_js,
    &cot_asset_communities_list_js,
    &cot_asset_communities_map_js,
    &cot_asset_communities_drawing_js,
    &cot_asset_communities_evidence_js,
    &cot_asset_communities_detail_js,
    &cot_asset_communities_about_js,
    &cot_asset_communities_methods_js,
    &cot_asset_communities_search_js,
    &cot_asset_communities_finder_js,
    &cot_asset_communities_main_js,
    NULL,
};

typedef struct {
    const cot_result *result;
    const cot_index *index;
    bool *is_inner; /* by edge: whether a community holds both its ends */
    cot_buffer parts[PARTS], evidence;
    FILE *stream;
    cot_page page;
} page_draft;

static void find_inner_edges(void *context, cot_piece piece)
{
    const page_draft *draft = context;
    for (size_t e = piece.first; e < piece.end; e++)
        draft->is_inner[e] =
            cot_community_of_edge(draft->result, draft->result->network.graph.edges[e]) != COT_NONE;
}

typedef struct {
    const page_draft *draft;
    uint32_t *subjects;
} subject_list;

/* The subjects are the genes and the edges inside communities, in the communities' order. A small
 * network has room for its other edges too. */
static void deal_subjects(void *context, cot_piece piece, uint64_t *places, bool filling)
{
    const subject_list *list = context;
    const cot_result *result = list->draft->result;
    const cot_graph *graph = &result->network.graph;
    for (uint32_t subject = (uint32_t)piece.first; subject < piece.end; subject++) {
        const bool is_edge = subject >= graph->vertex_count;
        const uint32_t edge = subject - graph->vertex_count;
        if (is_edge && !list->draft->is_inner[edge] && graph->edge_count > MAX_FULLY_CITED_EDGES)
            continue;
        const uint32_t community = is_edge ? cot_community_of_edge(result, graph->edges[edge])
                                           : cot_home_of(result, subject);
        const uint64_t place = places[COT_MIN(community, result->communities.members.count)]++;
        if (filling)
            list->subjects[place] = subject;
    }
}

static cot_status write_evidence(cot_buffer *json, const page_draft *draft, cot_error *err)
{
    const cot_network *network = &draft->result->network;
    if (!network->genes) {
        cot_json_string(json, NULL, NULL);
        return COT_OK;
    }
    const size_t most = (size_t)network->graph.vertex_count + network->graph.edge_count;
    const uint32_t key_count = draft->result->communities.members.count + 1;
    subject_list list = {draft, cot_alloc(most, sizeof *list.subjects)};
    uint64_t *starts = list.subjects
                           ? cot_deal(&(cot_dealing){most, most, key_count, deal_subjects, &list})
                           : NULL;
    const cot_status status =
        starts ? cot_write_evidence(json,
                                    &(cot_evidence_request){network, draft->index, list.subjects,
                                                            starts[key_count], TEXT_BYTES},
                                    err)
               : cot_fail_memory(err);
    free(starts);
    free(list.subjects);
    return status;
}

static cot_status write_part(void *context, cot_piece part, cot_error *err)
{
    page_draft *draft = context;
    const cot_result *result = draft->result;
    cot_buffer *json = &draft->parts[part.number];
    switch (part.number) {
    case DRAWINGS:
        return cot_write_drawings(json, result, err);
    case FACTS: /* a very large network keeps only the edges inside communities */
        return cot_write_result_json(
            json, result, result->network.graph.edge_count > MAX_EDGES ? draft->is_inner : NULL,
            err);
    default:
        return cot_write_gene_names(json, &result->network, draft->index, err);
    }
}

/* Where the articles' genes can have come from. */
static void write_sources(cot_buffer *json, const cot_index *index)
{
    const cot_index_facts *facts = cot_index_describe(index);
    const cot_nomenclature *nomenclature = cot_index_nomenclature(index);
    cot_json_open(json, "geneSources", '{');
    cot_json_bool(json, "tagged", facts->has_tags);
    cot_json_integer(json, "genes", cot_gene_count(nomenclature));
    cot_json_integer(json, "taxon",
                     cot_gene_count(nomenclature) > 0 ? cot_gene_at(nomenclature, 0).taxon : 0);
    cot_json_open(json, "links", '[');
    for (size_t i = 0; i < facts->input_count; i++)
        if (facts->inputs[i].kind == COT_INPUT_LINKS)
            cot_json_file_name(json, NULL, facts->inputs[i].path);
    cot_json_close(json, ']');
    cot_json_close(json, '}');
}

/* All that comes before the evidence. */
static cot_status write_start(page_draft *draft, cot_error *err)
{
    static const char *const keys[PARTS] = {"drawings", "result", "names"};
    const cot_result *result = draft->result;
    cot_status status = cot_share_fallible(PARTS, 1, write_part, draft, err);
    cot_buffer json = {0}, title = {0};
    cot_json_open(&json, NULL, '{');
    for (int part = 0; part < PARTS; part++) {
        cot_json_value(&json, keys[part], &draft->parts[part]);
        cot_buffer_free(&draft->parts[part]);
    }
    cot_write_list_json(&json, &result->network);
    if (draft->index)
        write_sources(&json, draft->index);
    cot_buffer_format(&title, "Gene communities%s%s", *result->topic ? ": " : "", result->topic);
    if (status == COT_OK && (json.failed || title.failed))
        status = cot_fail_memory(err);
    cot_page page = draft->page;
    page.title = title.data;
    page.json = json.data;
    if (status == COT_OK)
        cot_begin_page(draft->stream, &page);
    cot_buffer_free(&json);
    cot_buffer_free(&title);
    return status;
}

/* The evidence takes longest, so the rest goes to the file meanwhile. */
static cot_status work_on_half(void *context, cot_piece half, cot_error *err)
{
    page_draft *draft = context;
    return half.number == 0 ? write_evidence(&draft->evidence, draft, err)
                            : write_start(draft, err);
}

cot_status cot_write_community_page(FILE *stream, const cot_result *result, const cot_index *index,
                                    cot_error *err)
{
    const uint32_t edge_count = result->network.graph.edge_count;
    page_draft draft = {result, index, cot_alloc(edge_count, sizeof *draft.is_inner),
                        .stream = stream,
                        .page = {.body = &cot_asset_communities_html,
                                 .style = &cot_asset_communities_css,
                                 .scripts = scripts,
                                 .json = ""}};
    if (!draft.is_inner)
        return cot_fail_memory(err);
    cot_share(edge_count, PIECE_EDGES, find_inner_edges, &draft);
    cot_status status = cot_share_fallible(2, 1, work_on_half, &draft, err);
    if (status == COT_OK && draft.evidence.failed)
        status = cot_fail_memory(err);
    if (status == COT_OK) {
        cot_continue_page(stream, ",\"evidence\":");
        cot_continue_page(stream, draft.evidence.data);
        cot_continue_page(stream, "}");
        cot_end_page(stream, &draft.page);
    }
    free(draft.is_inner);
    cot_buffer_free(&draft.evidence);
    return status;
}
