/* The communities of a topic or of a gene list. Such jobs take all the threads, so they run one at
 * a time. */
#include "base/error.h"
#include "base/hash.h"
#include "genes/list.h"
#include "report/community_page.h"
#include "report/json.h"
#include "report/result_tables.h"
#include "result/explain.h"
#include "serve/api.h"
#include "serve/parameters.h"

#include <coterie/job.h>
#include <string.h>

enum { MOST_ADDED = 10000, SUGGESTIONS = 3, ROWS_WITH_SUGGESTIONS = 20 };

/* The command that would do the same. */
static void write_command(cot_buffer *command, const cot_job *job)
{
    cot_buffer_append_text(command, "coterie communities --index");
    cot_buffer_append_quoted(command, cot_index_describe(job->index)->folder);
    if (job->topic.query) {
        cot_buffer_append_text(command, " --topic");
        cot_buffer_append_quoted(command, job->topic.query);
    }
    if (job->network.selection == COT_SELECT_ALL)
        cot_buffer_append_text(command, " --select all");
    if (job->network.gene_table)
        cot_buffer_format(command, " --gene-list list.txt --add %u", job->network.added_genes);
    cot_buffer_append_text(command, " -o result");
}

static cot_status compute(cot_api_topic *last, const cot_job *job, cot_error *err)
{
    const char *list = job->network.gene_table ? job->network.gene_table : "";
    const uint64_t fingerprint =
        cot_hash(list, strlen(list), cot_index_describe(job->index)->fingerprint);
    if (last->result.command && last->fingerprint == fingerprint &&
        strcmp(last->result.command, job->command) == 0)
        return COT_OK;
    cot_result_free(&last->result);
    last->fingerprint = fingerprint;
    cot_call_stage("Linking the topic's genes");
    const cot_status status = cot_job_compute(job, &last->result, err);
    if (status != COT_OK)
        cot_result_free(&last->result);
    return status;
}

typedef cot_status result_sender(cot_api_call *call, const cot_result *result, cot_error *err);

static cot_status with_result(cot_api_topic *last, cot_api_call *call, cot_job job,
                              result_sender *send, cot_error *err)
{
    cot_buffer command = {0};
    job.index = call->index;
    write_command(&command, &job);
    job.command = command.data;
    cot_status status = command.failed ? cot_fail_memory(err) : COT_OK;
    if (status == COT_OK && (status = cot_wait_for_turn(&last->turn, err)) == COT_OK) {
        status = compute(last, &job, err);
        if (status == COT_OK)
            status = send(call, &last->result, err);
        pthread_mutex_unlock(&last->turn);
    }
    cot_buffer_free(&command);
    return status;
}

static void write_matches(cot_buffer *json, const cot_selection *selection)
{
    cot_json_integer(json, "matches", selection->count);
    cot_json_integer(json, "retracted", selection->retracted_count);
    cot_json_string(json, "notes", selection->notes);
    cot_json_open(json, "terms", '[');
    for (size_t i = 0; i < selection->term_count; i++) {
        cot_json_open(json, NULL, '{');
        cot_json_string(json, "term", selection->terms[i].term);
        cot_json_integer(json, "hits", selection->terms[i].hits);
        cot_json_close(json, '}');
    }
    cot_json_close(json, ']');
}

static void write_symbols(cot_buffer *json, const char *key, const cot_result *result,
                          uint64_t first, uint64_t end)
{
    cot_json_open(json, key, '[');
    for (uint64_t at = first; at < end; at++)
        cot_json_string(json, NULL,
                        result->network.graph.names[result->communities.members.values[at]]);
    cot_json_close(json, ']');
}

static void write_suggestions(cot_buffer *json, const cot_nomenclature *nomenclature,
                              const char *name)
{
    uint32_t genes[SUGGESTIONS];
    const size_t count = cot_genes_suggest(nomenclature, name, genes, SUGGESTIONS);
    cot_json_open(json, "suggestions", '[');
    for (size_t i = 0; i < count; i++) {
        cot_api_open_gene(json, NULL, cot_gene_at(nomenclature, genes[i]));
        cot_json_close(json, '}');
    }
    cot_json_close(json, ']');
}

static void write_list(cot_buffer *json, const cot_nomenclature *nomenclature,
                       const cot_network *network)
{
    const cot_list_account *list = &network->list;
    cot_json_open(json, "rows", '[');
    for (uint32_t i = 0, unknown = 0; i < list->row_count; i++) {
        const cot_list_row *row = &list->rows[i];
        cot_json_open(json, NULL, '{');
        cot_json_string(json, "input", list->names[i]);
        cot_json_string(json, "status", cot_row_fate_name(row->fate));
        cot_json_string(json, "gene", row->gene_id ? list->symbols[i] : NULL);
        if (row->fate == COT_ROW_AMBIGUOUS)
            cot_json_string(json, "candidates", list->symbols[i]);
        if (row->fate == COT_ROW_UNKNOWN && unknown++ < ROWS_WITH_SUGGESTIONS)
            write_suggestions(json, nomenclature, list->names[i]);
        cot_json_close(json, '}');
    }
    cot_json_close(json, ']');
    cot_json_open(json, "added", '[');
    for (uint32_t v = 0; v < network->graph.vertex_count; v++)
        if (list->row_of_vertex[v] == COT_NONE)
            cot_json_string(json, NULL, network->graph.names[v]);
    cot_json_close(json, ']');
    cot_json_integer(json, "pairs", (int64_t)list->test.pairs);
    cot_json_number(json, "expected_pairs", list->test.expected_pairs);
    cot_json_number(json, "p", list->test.p);
}

static cot_status send_summary(cot_api_call *call, const cot_result *result, cot_error *err)
{
    cot_selection selection = {0};
    cot_lists pmids = {0};
    const cot_topic topic = {result->topic && *result->topic ? result->topic : NULL};
    if (cot_index_select(call->index, &topic, &selection, err) != COT_OK ||
        cot_community_articles(result, &pmids, err) != COT_OK) {
        cot_selection_free(&selection);
        return err->status;
    }
    const cot_lists *members = &result->communities.members;
    cot_buffer json = cot_api_begin_json();
    cot_json_string(&json, "topic", result->topic);
    cot_json_integer(&json, "articles", (int64_t)result->network.counts.topic_articles);
    cot_json_integer(&json, "linking_articles", (int64_t)result->network.counts.linking_articles);
    cot_json_integer(&json, "min_year", cot_network_defaults(false).min_year);
    write_matches(&json, &selection);
    cot_selection_free(&selection);
    cot_json_integer(&json, "genes", result->network.graph.vertex_count);
    cot_json_integer(&json, "edges", result->network.graph.edge_count);
    cot_json_open(&json, "communities", '[');
    for (uint32_t c = 0; c < members->count; c++) {
        cot_json_open(&json, NULL, '{');
        cot_json_string(&json, "label", result->labels[c]);
        cot_json_number(&json, "stability", result->communities.stability[c]);
        const uint64_t first = members->offsets[c],
                       firm_end = first + result->summary.firm_counts[c];
        cot_json_integer(&json, "articles", (int64_t)cot_lists_length(&pmids, c));
        write_symbols(&json, "genes", result, first, firm_end);
        write_symbols(&json, "tentative", result, firm_end, members->offsets[c + 1]);
        cot_json_close(&json, '}');
    }
    cot_json_close(&json, ']');
    cot_lists_free(&pmids);
    if (result->network.list.row_count > 0)
        write_list(&json, cot_index_nomenclature(call->index), &result->network);
    return cot_api_send_json(call, &json, err);
}

static cot_status send_report(cot_api_call *call, const cot_result *result, cot_error *err)
{
    cot_call_stage("Writing the report");
    call->content_type = COT_HTML_TYPE;
    cot_status status;
#pragma omp parallel
#pragma omp single
    status = cot_write_community_page(call->reply, result, call->index, err);
    return status;
}

static cot_status send_rows(cot_api_call *call, const cot_result *result, cot_error *err)
{
    call->content_type = COT_TABLE_TYPE;
    return cot_write_gene_list(call->reply, result, err);
}

static cot_status answer_topic(cot_api *api, cot_api_call *call, result_sender *send,
                               cot_error *err)
{
    enum { RELEVANT, ALL };
    unsigned selection = RELEVANT;
    cot_job job = cot_job_defaults(false);
    const cot_parameter table[] = {
        {"topic", COT_PARAMETER_TEXT, &job.topic.query},
        {"select", COT_PARAMETER_CHOICE, &selection, .choices = "relevant|all"},
        {0},
    };
    if (cot_parameters_read(call->parameters, table, err) != COT_OK)
        return err->status;
    if (selection == ALL)
        job.network.selection = COT_SELECT_ALL;
    return with_result(&api->topic, call, job, send, err);
}

cot_status cot_api_communities(cot_api *api, cot_api_call *call, cot_error *err)
{
    return answer_topic(api, call, send_summary, err);
}

cot_status cot_api_report(cot_api *api, cot_api_call *call, cot_error *err)
{
    return answer_topic(api, call, send_report, err);
}

cot_status cot_api_list(cot_api *api, cot_api_call *call, cot_error *err)
{
    static result_sender *const SENDERS[] = {send_summary, send_rows, send_report};
    unsigned format = 0;
    cot_job job = cot_job_defaults(false);
    const cot_parameter table[] = {
        {"list", COT_PARAMETER_TEXT, &job.network.gene_table},
        {"topic", COT_PARAMETER_OPTIONAL_TEXT, &job.topic.query},
        {"add", COT_PARAMETER_COUNT, &job.network.added_genes, .max = MOST_ADDED},
        {"format", COT_PARAMETER_CHOICE, &format, .choices = "json|tsv|html"},
        {0},
    };
    if (cot_parameters_read(call->parameters, table, err) == COT_OK &&
        with_result(&api->topic, call, job, SENDERS[format], err) == COT_OK)
        return COT_OK;
    /* A faulty table is the request's fault, unlike a damaged index. */
    if (err->status == COT_ERR_INPUT &&
        strncmp(err->message, COT_LIST_IN_MEMORY ":", strlen(COT_LIST_IN_MEMORY ":")) == 0)
        err->status = COT_ERR_USAGE;
    return err->status;
}
