/* A topic's genes, and the evidence for a gene or a pair. */
#include "base/error.h"
#include "evidence/citations.h"
#include "report/citation_json.h"
#include "report/json.h"
#include "serve/api.h"
#include "serve/parameters.h"

#include <coterie/ranking.h>

enum { DEFAULT_TOP = 100, MOST_TOP = 1000000 };
enum { AS_JSON, AS_TABLE };
static const char FORMATS[] = "json|tsv";

static void write_quote(cot_buffer *json, const char *key, const cot_nomenclature *nomenclature,
                        const cot_quote *quote)
{
    cot_json_open(json, key, '[');
    cot_json_quote(json, nomenclature, quote);
    cot_json_close(json, ']');
}

static void write_citation(cot_buffer *json, const char *key, const cot_nomenclature *nomenclature,
                           const uint32_t genes[2], const cot_citation *citation)
{
    if (!citation) {
        cot_json_string(json, key, NULL);
        return;
    }
    cot_json_open(json, key, '{');
    cot_json_integer(json, "pmid", citation->pmid);
    cot_json_integer(json, "year", citation->year);
    cot_json_string(json, "journal", citation->journal);
    cot_json_bool(json, "retracted",
                  citation->flags & (COT_ARTICLE_RETRACTED | COT_ARTICLE_NOTICE));
    cot_json_bool(json, "synthetic", citation->flags & COT_ARTICLE_SYNTHETIC);
    cot_json_integer(json, "genes", citation->gene_count);
    cot_json_number(json, "score", citation->score);
    cot_json_string(json, "basis", cot_basis_name(citation->basis));
    cot_json_open(json, "linked", '[');
    for (int i = 0; i < 1 + (genes[0] != genes[1]); i++)
        if (!citation->is_named[i])
            cot_json_integer(json, NULL, cot_gene_at(nomenclature, genes[i]).id);
    cot_json_close(json, ']');
    cot_json_open(json, "orthologues", '[');
    for (int i = 0; i < 1 + (genes[0] != genes[1]); i++)
        if (citation->is_orthologue[i])
            cot_json_integer(json, NULL, cot_gene_at(nomenclature, genes[i]).id);
    cot_json_close(json, ']');
    write_quote(json, "title", nomenclature, &citation->title);
    cot_json_open(json, "sentences", '[');
    for (int i = 0; i < 2; i++)
        if (*citation->sentences[i].text)
            write_quote(json, NULL, nomenclature, &citation->sentences[i]);
    cot_json_close(json, ']');
    cot_json_close(json, '}');
}

static cot_status send_evidence(cot_api_call *call, const cot_evidence *evidence, cot_error *err)
{
    const cot_nomenclature *nomenclature = cot_index_nomenclature(call->index);
    cot_buffer json = cot_api_begin_json();
    cot_json_open(&json, "genes", '[');
    for (int i = 0; i < 1 + (evidence->genes[0] != evidence->genes[1]); i++) {
        cot_api_open_gene(&json, NULL, cot_gene_at(nomenclature, evidence->genes[i]));
        if (evidence->are_apart)
            cot_json_integer(&json, "articles", evidence->gene_articles[i]);
        cot_json_close(&json, '}');
    }
    cot_json_close(&json, ']');
    cot_json_integer(&json, "articles", evidence->articles);
    cot_json_integer(&json, "naming_articles", evidence->naming_articles);
    cot_json_bool(&json, "knows_text", evidence->knows_text);
    cot_json_integer(&json, "elsewhere", evidence->articles_elsewhere);
    cot_json_string(&json, "link_source", evidence->link_source);
    cot_json_open(&json, "citations", '[');
    for (uint32_t i = 0; i < evidence->citation_count; i++)
        write_citation(&json, NULL, nomenclature, evidence->genes, evidence->citations[i]);
    cot_json_close(&json, ']');
    cot_json_open(&json, "go_betweens", '[');
    for (uint32_t i = 0; i < evidence->go_between_count; i++) {
        const cot_go_between *between = &evidence->go_betweens[i];
        cot_api_open_gene(&json, NULL, cot_gene_at(nomenclature, between->gene));
        cot_json_number(&json, "score", between->score);
        cot_json_integers(&json, "articles", between->articles, 2);
        cot_json_close(&json, '}');
    }
    cot_json_close(&json, ']');
    return cot_api_send_json(call, &json, err);
}

cot_status cot_api_evidence(cot_api *api, cot_api_call *call, cot_error *err)
{
    (void)api;
    cot_evidence_question question = {.top = DEFAULT_TOP};
    unsigned format = AS_JSON;
    const cot_parameter table[] = {
        {"gene", COT_PARAMETER_TEXT, &question.genes[0]},
        {"other", COT_PARAMETER_OPTIONAL_TEXT, &question.genes[1]},
        {"topic", COT_PARAMETER_OPTIONAL_TEXT, &question.topic.query},
        {"top", COT_PARAMETER_DIGITS, &question.top, .max = MOST_TOP},
        {"format", COT_PARAMETER_CHOICE, &format, .choices = FORMATS},
        {0},
    };
    cot_evidence evidence;
    if (cot_parameters_read(call->parameters, table, err) != COT_OK ||
        cot_evidence_find(call->index, &question, &evidence, err) != COT_OK)
        return err->status;
    if (format == AS_TABLE)
        call->content_type = COT_TABLE_TYPE;
    const cot_status status =
        format == AS_TABLE ? cot_write_evidence_table(call->reply, call->index, &evidence, err)
                           : send_evidence(call, &evidence, err);
    cot_evidence_free(&evidence);
    return status;
}

static void write_gene(cot_buffer *json, const cot_nomenclature *nomenclature,
                       const cot_ranked_gene *gene, bool is_comparison)
{
    cot_api_open_gene(json, NULL, cot_gene_at(nomenclature, gene->gene));
    cot_json_number(json, "score", gene->score);
    cot_json_integer(json, "articles", gene->articles);
    cot_json_integer(json, "naming_articles", gene->naming_articles);
    cot_json_integer(json, "orthologue_articles", gene->orthologue_articles);
    cot_json_integer(json, "corpus_articles", gene->corpus_articles);
    cot_json_string(json, "basis", cot_gene_basis_name(gene->basis));
    cot_json_string(json, "via",
                    gene->via == COT_NONE ? NULL : cot_gene_at(nomenclature, gene->via).symbol);
    cot_json_integer(json, "first_year", gene->first_year);
    cot_json_integer(json, "recent_articles", gene->recent_articles);
    cot_json_string(json, "trend", cot_trend_name(gene->trend));
    if (is_comparison) {
        cot_json_integer(json, "against_articles", gene->against_articles);
        cot_json_string(json, "typical_of", cot_side_name(gene->typical_of));
        cot_json_number(json, "fold", gene->fold);
        cot_json_number(json, "p", gene->p);
        cot_json_number(json, "q", gene->q);
    } else {
        cot_json_integer(json, "variant_articles", gene->variant_articles);
        cot_json_string(json, "family", *gene->family ? gene->family : NULL);
        cot_json_string(json, "topic_name", gene->topic_name);
    }
    write_citation(json, "citation", nomenclature, (uint32_t[]){gene->gene, gene->gene},
                   gene->citation);
    cot_json_close(json, '}');
}

static cot_status send_ranking(cot_api_call *call, const cot_ranking *ranking, cot_error *err)
{
    cot_buffer json = cot_api_begin_json();
    cot_json_integer(&json, "articles", ranking->articles);
    cot_json_integer(&json, "gene_articles", ranking->gene_articles);
    cot_json_integer(&json, "undated_articles", ranking->undated_articles);
    cot_json_integer(&json, "recent_year", ranking->recent_year);
    if (ranking->is_comparison) {
        cot_json_integer(&json, "against_articles", ranking->against_articles);
        cot_json_integer(&json, "common_articles", ranking->common_articles);
    }
    cot_json_string(&json, "link_source", cot_link_source(call->index));
    cot_json_integer(&json, "gene_count", ranking->total);
    cot_json_open(&json, "genes", '[');
    for (uint32_t i = 0; i < ranking->count; i++)
        write_gene(&json, cot_index_nomenclature(call->index), &ranking->genes[i],
                   ranking->is_comparison);
    cot_json_close(&json, ']');
    return cot_api_send_json(call, &json, err);
}

cot_status cot_api_genes(cot_api *api, cot_api_call *call, cot_error *err)
{
    (void)api;
    cot_ranking_question question = {.top = DEFAULT_TOP};
    unsigned format = AS_JSON;
    const cot_parameter table[] = {
        {"topic", COT_PARAMETER_TEXT, &question.topic.query},
        {"against", COT_PARAMETER_OPTIONAL_TEXT, &question.against},
        {"top", COT_PARAMETER_DIGITS, &question.top, .max = MOST_TOP},
        {"format", COT_PARAMETER_CHOICE, &format, .choices = FORMATS},
        {0},
    };
    cot_ranking ranking;
    if (cot_parameters_read(call->parameters, table, err) != COT_OK ||
        cot_rank_genes(call->index, &question, &ranking, err) != COT_OK)
        return err->status;
    cot_status status = COT_OK;
    if (format == AS_TABLE) {
        call->content_type = COT_TABLE_TYPE;
        cot_write_ranking_table(call->reply, call->index, &ranking);
    } else {
        status = send_ranking(call, &ranking, err);
    }
    cot_ranking_free(&ranking);
    return status;
}
