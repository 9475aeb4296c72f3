/* The routes, and the answers that need no work. */
#include "serve/api.h"

#include "base/memory.h"
#include "index/usage.h"
#include "report/json.h"
#include "report/page.h"
#include "serve/parameters.h"

#include <coterie/runtime.h>

enum { MAX_MEANINGS = 50, MAX_SUGGESTIONS = 6 };

extern const cot_asset cot_asset_serve_html, cot_asset_serve_css, cot_asset_geometry_js,
    cot_asset_routes_js, cot_asset_diagram_js, cot_asset_serve_client_js, cot_asset_serve_parts_js,
    cot_asset_serve_network_js, cot_asset_serve_related_js, cot_asset_serve_topic_js,
    cot_asset_articles_js, cot_asset_serve_genes_js, cot_asset_serve_evidence_js,
    cot_asset_serve_js;

static const cot_asset *const scripts[] = {
    &cot_asset_geometry_js,
    &cot_asset_routes_js,
    &cot_asset_diagram_js,
    &cot_asset_serve_client_js,
    &cot_asset_serve_parts_js,
    &cot_asset_serve_network_js,
    &cot_asset_serve_related_js,
    &cot_asset_serve_topic_js,
    &cot_asset_articles_js,
    &cot_asset_serve_genes_js,
    &cot_asset_serve_evidence_js,
    &cot_asset_serve_js,
    NULL,
};

cot_status cot_api_init(cot_api *api, const cot_index *index, const cot_server_options *options,
                        cot_error *err)
{
    *api =
        (cot_api){.options = *options,
                  .related = {.turn = PTHREAD_MUTEX_INITIALIZER, .lock = PTHREAD_MUTEX_INITIALIZER},
                  .topic = {.turn = PTHREAD_MUTEX_INITIALIZER}};
    if (cot_editions_init(&api->editions, index, err) != COT_OK ||
        cot_api_find_related(api, api->editions.latest, err) != COT_OK)
        return err->status;
    return cot_running_start(&api->running, err);
}

void cot_api_free(cot_api *api)
{
    cot_running_stop(&api->running);
    cot_result_free(&api->topic.result);
    cot_related_close(api->related.opened);
    cot_edition_release(api->related.edition);
    cot_editions_free(&api->editions);
}

static cot_status get_page(cot_api *api, cot_api_call *call, cot_error *err)
{
    (void)api, (void)err;
    call->content_type = COT_HTML_TYPE;
    cot_write_page(call->reply, &(cot_page){"coterie", &cot_asset_serve_html, &cot_asset_serve_css,
                                            scripts, .calls_server = true});
    return COT_OK;
}

static cot_status get_info(cot_api *api, cot_api_call *call, cot_error *err)
{
    const cot_index_facts *facts = cot_index_describe(call->index);
    cot_buffer json = cot_api_begin_json();
    cot_json_string(&json, "version", cot_version());
    cot_json_integer(&json, "articles", facts->article_count);
    cot_json_integer(&json, "generation", facts->generation);
    cot_api_describe_related(api, call->edition, &json);
    return cot_api_send_json(call, &json, err);
}

static void write_genes(cot_buffer *json, const char *key, const cot_nomenclature *nomenclature,
                        const uint32_t *genes, size_t count)
{
    cot_json_open(json, key, '[');
    for (size_t i = 0; i < count; i++) {
        cot_api_open_gene(json, NULL, cot_gene_at(nomenclature, genes[i]));
        cot_json_close(json, '}');
    }
    cot_json_close(json, ']');
}

/* Returns the new count, for which there must be room. */
static size_t put_first(uint32_t *genes, size_t count, uint32_t gene)
{
    size_t at = 0;
    while (at < count && genes[at] != gene)
        at++;
    memmove(genes + 1, genes, at * sizeof *genes);
    genes[0] = gene;
    return count + (at == count);
}

static cot_status get_names(cot_api *api, cot_api_call *call, cot_error *err)
{
    (void)api;
    const char *word = NULL;
    const cot_parameter table[] = {{"gene", COT_PARAMETER_TEXT, &word}, {0}};
    if (cot_parameters_read(call->parameters, table, err) != COT_OK)
        return err->status;
    const cot_nomenclature *nomenclature = cot_index_nomenclature(call->index);
    uint32_t genes[MAX_MEANINGS];
    cot_usage usage;
    if (cot_find_usage(call->index, word, &usage, err) != COT_OK)
        return err->status;
    size_t found = cot_genes_find(nomenclature, word, genes, MAX_MEANINGS - 1);
    found = COT_MIN(found, MAX_MEANINGS - 1);
    if (usage.is_clear || usage.is_rival || (found > 1 && usage.gene != COT_NONE))
        found = put_first(genes, found, usage.gene);
    cot_buffer json = cot_api_begin_json();
    write_genes(&json, "genes", nomenclature, genes, found);
    const size_t near = found ? 0 : cot_genes_suggest(nomenclature, word, genes, MAX_SUGGESTIONS);
    write_genes(&json, "suggestions", nomenclature, genes, near);
    cot_json_bool(&json, "is_date", !found && cot_gene_name_is_date(word));
    return cot_api_send_json(call, &json, err);
}

static cot_status get_progress(cot_api *api, cot_api_call *call, cot_error *err)
{
    const char *name = NULL, *stage = NULL;
    const cot_parameter table[] = {{"request", COT_PARAMETER_TEXT, &name}, {0}};
    if (cot_parameters_read(call->parameters, table, err) != COT_OK)
        return err->status;
    int percent = -1;
    cot_buffer json = cot_api_begin_json();
    cot_json_bool(&json, "running", cot_running_progress(&api->running, name, &stage, &percent));
    cot_json_string(&json, "stage", stage);
    if (stage && percent >= 0)
        cot_json_integer(&json, "percent", percent);
    return cot_api_send_json(call, &json, err);
}

const cot_api_route cot_api_routes[] = {
    {"GET", "/", get_page, .is_instant = true},
    {"GET", "/api/info", get_info, .is_instant = true},
    {"GET", "/api/names", get_names, .is_instant = true},
    {"GET", "/api/progress", get_progress, .is_instant = true},
    {"GET", "/api/genes", cot_api_genes},
    {"GET", "/api/evidence", cot_api_evidence},
    {"GET", "/api/kernels", cot_api_kernels},
    {"POST", "/api/related", cot_api_related_genes},
    {"GET", "/api/communities", cot_api_communities},
    {"POST", "/api/list", cot_api_list},
    {"GET", "/report", cot_api_report},
    {0},
};
