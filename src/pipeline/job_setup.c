#include "pipeline/job_setup.h"

#include "base/choices.h"
#include "base/hash.h"
#include "base/log.h"
#include "base/provenance.h"
#include "community/recipe.h"
#include "network/gene_list.h"
#include "network/relevance.h"
#include "pipeline/run_files.h"

#include <inttypes.h>
#include <stdlib.h>

cot_job cot_job_defaults(bool paper)
{
    return (cot_job){.network = cot_network_defaults(paper),
                     .communities = cot_community_defaults(paper)};
}

static void note_network(cot_provenance *notes, const cot_job *job, const cot_network *network)
{
    const cot_network_options *options = &job->network;
    cot_note_text(notes, "topic", job->topic.query ? job->topic.query : "");
    if (network->topic_notes)
        cot_note_text(notes, "topic-notes", network->topic_notes);
    if (cot_topic_has_pmids(&job->topic))
        cot_note_flag(notes, "pmids", true);
    cot_note_flag(notes, "keep-retracted", job->topic.keep_retracted);
    cot_note_choice(notes, "gene-source", COT_GENE_SOURCE_NAMES, job->topic.gene_source);
    if (cot_has_gene_list(options)) {
        cot_note_text(notes, "select", "gene-list");
        cot_note_number(notes, "add", options->added_genes);
    } else {
        cot_note_choice(notes, "select", COT_SELECTION_NAMES, options->selection);
    }
    cot_note_number(notes, "max-q", options->max_q);
    cot_note_number(notes, "min-articles", cot_min_articles(options, network->has_background));
    cot_note_number(notes, "max-genes", options->max_genes);
    cot_note_number(notes, "min-year", options->min_year);
}

static cot_status record_parameters(const cot_job *job, cot_result *result, cot_error *err)
{
    const cot_community_options *options = &job->communities;
    cot_provenance notes = {0};
    cot_note_choice(&notes, "preset", COT_PRESET_NAMES, options->paper);
    cot_note_choice(&notes, "method", COT_METHOD_NAMES, options->method);
    cot_note_number(&notes, "runs", options->runs);
    cot_note_whole(&notes, "seed", options->seed);
    cot_note_number(&notes, "grain", options->grain);
    if (job->index)
        note_network(&notes, job, &result->network);
    result->options = *options;
    if (!notes.arena.failed) {
        result->parameter_count = notes.parameter_count;
        result->parameter_names =
            cot_pack_strings((const char **)notes.names, notes.parameter_count);
        result->parameter_values =
            cot_pack_strings((const char **)notes.values, notes.parameter_count);
    }
    result->command = strdup(job->command ? job->command : "");
    result->topic = strdup(job->topic.query ? job->topic.query : "");
    cot_provenance_free(&notes);
    return result->parameter_names && result->parameter_values && result->command && result->topic
               ? COT_OK
               : cot_fail_memory(err);
}

/* Unless `status` is a failure, the noted inputs become the result's. Frees the notes. */
static cot_status keep_inputs(cot_provenance *notes, cot_status status, cot_result *result,
                              cot_error *err)
{
    char **paths = status == COT_OK && !notes->arena.failed
                       ? cot_pack_strings((const char **)notes->paths, notes->input_count)
                       : NULL;
    if (paths) {
        free(result->input_paths);
        free(result->input_checksums);
        result->input_paths = paths;
        result->input_checksums = notes->checksums;
        result->input_count = notes->input_count;
        notes->checksums = NULL;
    }
    cot_provenance_free(notes);
    return paths || status != COT_OK ? status : cot_fail_memory(err);
}

cot_status cot_job_record_gene_sets(const cot_job *job, cot_result *result, cot_error *err)
{
    cot_provenance notes = {0};
    for (uint32_t i = 0; i < result->input_count; i++)
        cot_note_input(&notes, result->input_paths[i], result->input_checksums[i]);
    const cot_status status = cot_note_files(&notes, job->gene_set_paths, job->gene_set_count, err);
    uint64_t hash = 0;
    for (size_t i = 0; i < job->set_count; i++) {
        hash = cot_hash_strings(&job->sets[i].name, 1, hash);
        hash = cot_hash_strings(job->sets[i].genes, job->sets[i].gene_count, hash);
    }
    if (job->set_count > 0)
        cot_note_input(&notes, "(gene sets from memory)", hash);
    return keep_inputs(&notes, status, result, err);
}

static void log_network(const cot_network *network)
{
    const cot_network_counts *counts = &network->counts;
    if (network->genes) {
        cot_log_info("Articles: %" PRIu64 " used, %" PRIu64 " of them without a year",
                     counts->topic_articles, counts->undated_articles);
        if (counts->crowded_articles > 0)
            cot_log_info("Left out: %" PRIu64 " more name too many genes",
                         counts->crowded_articles);
        if (counts->orthologue_articles > 0)
            cot_log_info("Counted: %" PRIu64
                         " articles that are only on other species' orthologues",
                         counts->orthologue_articles);
        if (counts->other_species_articles > 0)
            cot_log_info("Left out: the genes of %" PRIu64 " articles, as another species'",
                         counts->other_species_articles);
        cot_log_info("Genes: %" PRIu64 " named, %" PRIu64 " selected; %" PRIu64
                     " articles link them",
                     counts->topic_genes, counts->selected_genes, counts->linking_articles);
    }
    cot_log_info("Network: %u genes, %u edges", network->graph.vertex_count,
                 network->graph.edge_count);
    if (network->genes && network->graph.edge_count == 0)
        cot_log_warning("no two of the selected genes share an article, so there are no "
                        "communities; genes.tsv lists the genes");
}

/* The single files that a job reads; those that it does not have are NULL. */
typedef struct {
    const char *paths[4];
} job_files;

static job_files files_of(const cot_job *job)
{
    return (job_files){
        {job->graph_path, job->topic.pmid_path, job->topic.mesh_path, job->network.gene_list}};
}

static cot_status record_inputs(const cot_job *job, cot_result *result, cot_error *err)
{
    cot_provenance notes = {0};
    if (job->index) {
        const cot_index_facts *facts = cot_index_describe(job->index);
        for (size_t i = 0; i < facts->input_count; i++)
            cot_note_input(&notes, facts->inputs[i].path, facts->inputs[i].checksum);
        cot_note_input(&notes, "(nomenclature and tagging rules)", facts->tagger_fingerprint);
    }
    const job_files files = files_of(job);
    const cot_status status = cot_note_files(&notes, files.paths, COT_COUNT(files.paths), err);
    const cot_network_options *network = &job->network;
    if (job->graph)
        cot_note_input(&notes, "(graph from memory)", cot_hash_graph(&result->network.graph, 0));
    cot_note_array(&notes, "(PMIDs from memory)", job->topic.pmids,
                   job->topic.pmid_count * sizeof *job->topic.pmids);
    if (network->genes)
        cot_note_input(&notes, "(gene list from memory)",
                       cot_hash_strings(network->genes, network->gene_count, 0));
    if (network->gene_table)
        cot_note_array(&notes, "(gene list from memory)", network->gene_table,
                       strlen(network->gene_table));
    return keep_inputs(&notes, status, result, err);
}

cot_status cot_job_check_folder(const cot_job *job, const char *folder, cot_inputs others,
                                cot_error *err)
{
    const job_files files = files_of(job);
    const cot_inputs inputs[] = {
        others, {files.paths, COT_COUNT(files.paths)}, {job->gene_set_paths, job->gene_set_count}};
    cot_path checkpoint;
    cot_status status = cot_path_format(&checkpoint, err, "%s/" COT_CHECKPOINT_NAME, folder);
    for (size_t i = 0; i < COT_COUNT(inputs) && status == COT_OK; i++)
        status = cot_check_output_folder(folder, COT_OUTPUT_COMMUNITIES, inputs[i], err);
    return status == COT_OK ? cot_check_output_file(checkpoint.text, COT_OUTPUT_RUNS, others, err)
                            : status;
}

cot_status cot_job_set_up(const cot_job *job, cot_result *result, cot_error *err)
{
    *result = (cot_result){0};
    if (job->graph && (job->index || job->graph_path))
        return cot_fail(err, COT_ERR_USAGE,
                        "a graph from memory goes with neither `.index` nor `.graph_path`");
    if (!job->graph && !job->index == !job->graph_path)
        return cot_fail(err, COT_ERR_USAGE, "give either `.index` or `.graph_path`");
    const cot_graph *graph = &result->network.graph;
    cot_status status = job->index   ? cot_network_build(job->index, &job->topic, &job->network,
                                                         &result->network, err)
                        : job->graph ? cot_network_from_graph(job->graph, &result->network, err)
                                     : cot_network_read(job->graph_path, &result->network, err);
    if (status != COT_OK)
        return status;
    log_network(&result->network);
    status = record_parameters(job, result, err);
    if (status == COT_OK)
        status = record_inputs(job, result, err);
    if (status == COT_OK)
        status = job->index
                     ? cot_ensemble_allocate(graph, &job->communities, &result->ensemble, err)
                     : cot_ensemble_init(graph, &job->communities, &result->ensemble, err);
    return status;
}
