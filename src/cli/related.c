#include "base/choices.h"
#include "base/log.h"
#include "base/memory.h"
#include "base/number.h"
#include "base/staging.h"
#include "cli/related_options.h"
#include "index/usage.h"
#include "related/method_terms.h"
#include "related/tables.h"

#include <stdlib.h>

extern const cli_command cli_related;

typedef struct {
    const char *index, *graphml, *calibration;
    cli_list kernels;
    bool build, list_kernels, list_method_terms;
    cot_shard shard;
    cot_related_query query;
    cot_related_options options;
} related_settings;

#define FIELD(name) offsetof(related_settings, name)

static const cli_option search_options[] = {
    {"index", CLI_TEXT, FIELD(index), "INDEX", "The folder that 'coterie index' made"},
    {"cutoff", CLI_REAL, FIELD(query.cutoff), "SCORE", "The least score of a hit's best pair", 0,
     1},
    {"rank", CLI_CHOICE, FIELD(query.ranking), COT_RELATED_RANKING_NAMES,
     "Score a gene by all its kernels, or by the best pair"},
    {"top", CLI_COUNT, FIELD(query.top), "N", "Hits per search; 0 is all, or 10 in a network"},
    {"without-shared", CLI_FLAG, FIELD(query.without_shared), NULL,
     "Ignore articles that are kernels of both genes"},
    {"never-mentioned", CLI_FLAG, FIELD(query.never_mentioned), NULL,
     "Only genes that no article mentions with GENE"},
    {"kernels", CLI_LIST, FIELD(kernels), "PMID,...", "Use only these of GENE's kernel documents"},
    {"depth", CLI_COUNT, FIELD(query.depth), "N",
     "Above 1, search on from the hits and print a network", 1, 10},
    {"secondary-cutoff", CLI_REAL, FIELD(query.secondary_cutoff), "SCORE",
     "A higher cut-off for those searches", 0, 1},
    {"graphml", CLI_TEXT, FIELD(graphml), "FILE", "Also save the result as GraphML",
     .output = true},
    {0},
};

static const cli_option action_options[] = {
    {"list-kernels", CLI_FLAG, FIELD(list_kernels), NULL,
     "Print GENE's kernel documents; without GENE, all kernels' PMIDs, for 'fetch neighbours'"},
    {"list-method-terms", CLI_FLAG, FIELD(list_method_terms), NULL,
     "Print the built-in phrases, to edit for --method-terms"},
    {"calibration", CLI_TEXT, FIELD(calibration), "DIR",
     "Save sensitivity and specificity by cut-off, as tables and a plot"},
    {"build", CLI_FLAG, FIELD(build), NULL, "Bring the scores up to date, joining any shards"},
    {"fresh", CLI_FLAG, FIELD(options.fresh), NULL, "With --build: keep nothing of the last build"},
    {"shard", CLI_SHARD, FIELD(shard), "I/N", "With --build: find one share of the neighbours"},
    {0},
};

static void set_defaults(void *settings, bool paper)
{
    related_settings *own = settings;
    own->query = cot_related_query_defaults(paper);
    own->options = cot_related_defaults();
}

static cot_status save_calibration(cot_related *related, const char *folder, cot_error *err)
{
    static const struct {
        const char *name;
        void (*write)(FILE *, const cot_calibration *);
    } files[] = {
        {"calibration.tsv", cot_write_calibration_table},
        {"distributions.tsv", cot_write_distribution_table},
        {"calibration.svg", cot_write_calibration_svg},
    };
    cot_staging staging = {0};
    cot_calibration *calibration = cot_alloc(1, sizeof *calibration);
    cot_status status =
        calibration ? cot_related_calibration(related, calibration, err) : cot_fail_memory(err);
    if (status == COT_OK)
        status = cot_staging_open(&staging, folder, COT_OUTPUT_CALIBRATION, err);
    for (size_t i = 0; status == COT_OK && i < COT_COUNT(files); i++) {
        cot_output output;
        status = cot_staging_output(&staging, files[i].name, &output, err);
        if (status == COT_OK)
            files[i].write(output.stream, calibration);
        status = cot_output_close(&output, status, err);
    }
    free(calibration);
    return cot_staging_close(&staging, status, err);
}

static cot_status print_kernels(cot_related *related, const char *gene, cot_error *err)
{
    cot_kernel_document *kernels = NULL;
    uint32_t count = 0;
    const cot_status status = cot_related_kernels(related, gene, &kernels, &count, err);
    if (status == COT_OK)
        cot_write_kernel_table(stdout, kernels, count);
    free(kernels);
    return status;
}

static cot_status print_kernel_pmids(const cot_index *index, const cot_related_options *options,
                                     cot_error *err)
{
    uint32_t *pmids = NULL, count = 0;
    const cot_status status = cot_related_kernel_pmids(index, options, &pmids, &count, err);
    for (uint32_t i = 0; i < count; i++)
        printf("%u\n", pmids[i]);
    free(pmids);
    return status;
}

static cot_status parse_pmids(cli_list lists, cot_buffer *pmids, cot_error *err)
{
    static const char SEPARATORS[] = ",; \t\r\n";
    for (size_t i = 0; i < lists.count; i++) {
        for (const char *at = lists.items[i]; *(at += strspn(at, SEPARATORS));) {
            char word[32];
            uint64_t pmid;
            const size_t length = strcspn(at, SEPARATORS);
            snprintf(word, sizeof word, "%.*s", (int)length, at);
            if (!cot_parse_whole(word, UINT32_MAX, &pmid))
                return cot_fail(err, COT_ERR_USAGE, "--kernels: '%s' is not a PMID", word);
            cot_buffer_append(pmids, &(uint32_t){(uint32_t)pmid}, sizeof(uint32_t));
            at += length;
        }
    }
    if (pmids->failed)
        return cot_fail_memory(err);
    return lists.count && !pmids->length ? cot_fail(err, COT_ERR_USAGE, "--kernels names no PMID")
                                         : COT_OK;
}

static cot_status print_search(cot_related *related, const related_settings *settings,
                               const char *gene, cot_error *err)
{
    cot_buffer pmids = {0};
    cot_related_result result = {0};
    cot_output output = {0};
    cot_status status = parse_pmids(settings->kernels, &pmids, err);
    cot_related_query query = settings->query;
    query.gene = gene;
    query.pmids = (const uint32_t *)pmids.data;
    query.pmid_count = pmids.length / sizeof *query.pmids;
    if (status == COT_OK)
        status = cot_related_search(related, &query, &result, err);
    if (status == COT_OK && settings->graphml &&
        (status = cot_output_open(&output, settings->graphml, err)) == COT_OK)
        status = cot_write_related_graphml(output.stream, &result, err);
    status = cot_output_close(&output, status, err);
    if (status == COT_OK) {
        cot_write_related_table(stdout, &result, query.depth > 1);
        if (result.incomplete)
            cot_log_warning("this build of an earlier release lacks some scores, which biases the "
                            "ranking; 'related --build' renews it");
        cot_log_info(
            "%s (Gene ID %u), from %u articles about it (its kernels): %u %s at cut-off %g",
            result.gene.symbol, result.gene.id, result.kernels_used, result.count,
            query.depth > 1 ? "links" : "related genes", query.cutoff);
    }
    cot_related_result_free(&result);
    cot_buffer_free(&pmids);
    return status;
}

static cot_status answer(const cot_index *index, const related_settings *settings, const char *gene,
                         cot_error *err)
{
    cot_related *related = NULL;
    uint32_t number = 0;
    /* A misspelt gene should not have to wait for a first build. */
    cot_status status = gene ? cot_resolve_as_used(index, gene, &number, err) : COT_OK;
    char id[16];
    if (status == COT_OK && gene) {
        snprintf(id, sizeof id, "%u", cot_gene_at(cot_index_nomenclature(index), number).id);
        gene = id;
    }
    if (status == COT_OK)
        status = cot_related_open(index, &settings->options, &related, err);
    if (status == COT_OK && settings->calibration)
        status = save_calibration(related, settings->calibration, err);
    if (status == COT_OK && gene)
        status = settings->list_kernels ? print_kernels(related, gene, err)
                                        : print_search(related, settings, gene, err);
    cot_related_close(related);
    return status;
}

static cot_status run(const void *own, const cli_call *call, cot_error *err)
{
    const related_settings *settings = own;
    const char *gene = call->arguments.count ? call->arguments.items[0] : NULL;
    const bool asks = gene || settings->calibration;
    if (settings->list_method_terms) {
        for (const char *const *term = cot_default_method_terms; *term; term++)
            puts(*term);
        return COT_OK;
    }
    if (!gene && (settings->graphml || !(asks || settings->build || settings->list_kernels)))
        return cot_fail(err, COT_ERR_USAGE, "name a GENE, or give --build or --calibration");
    if (settings->shard.count && (asks || !settings->build))
        return cot_fail(err, COT_ERR_USAGE, "--shard goes with --build alone");

    if ((settings->graphml && cot_check_output_file(settings->graphml, COT_OUTPUT_RELATED_GRAPH,
                                                    call->inputs, err) != COT_OK) ||
        (settings->calibration &&
         cot_check_output_folder(settings->calibration, COT_OUTPUT_CALIBRATION, call->inputs,
                                 err) != COT_OK))
        return err->status;

    cot_index *index = NULL;
    cot_status status = cot_index_open(settings->index, &index, err);
    if (status == COT_OK && settings->build)
        status = cot_related_build(index, &settings->options, settings->shard, err);
    if (status == COT_OK && asks)
        status = answer(index, settings, gene, err);
    if (status == COT_OK && settings->list_kernels && !gene)
        status = print_kernel_pmids(index, &settings->options, err);
    cot_index_close(index);
    return status;
}

const cli_command cli_related = {
    .name = "related",
    .summary = "Find genes whose articles resemble those of a gene",
    .description = "GENE is a symbol, an alias or an NCBI Gene ID. Its kernel documents, or "
                   "kernels, are the articles about it and few other genes. The first search of "
                   "an index builds the scores; later ones only read them.",
    .arguments = "[GENE]",
    .max_arguments = 1,
    .groups = (const cli_group[]){{"Searching", search_options},
                                  {"Other actions", action_options},
                                  {"Building", cli_related_options, FIELD(options)},
                                  {0}},
    .everyday = "index,top,cutoff,never-mentioned,depth,graphml",
    .settings_size = sizeof(related_settings),
    .set_defaults = set_defaults,
    .run = run,
    .has_preset = true,
    .checkpoints = true,
};
