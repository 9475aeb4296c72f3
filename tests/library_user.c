/* Gives the library its inputs from memory, and prints the data that it gets back. A LIST is words
 * with commas between them. With CANCEL_AT set, a message that opens with it cancels the call.
 *
 *     graph OUTPUT SOURCES TARGETS WEIGHTS
 *     numbered SOURCES TARGETS
 *     topic OUTPUT INDEX PMIDS GENES SET_NAME SET_GENES
 *     diff BEFORE AFTER
 *     cocluster TEXT K */
#include <coterie/call.h>
#include <coterie/coclustering.h>
#include <coterie/diff.h>
#include <coterie/job.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_WORDS = 4096 };

typedef struct {
    size_t count;
    const char *words[MOST_WORDS];
    uint32_t wholes[MOST_WORDS];
    double reals[MOST_WORDS];
} list;

static const list *split(char *text)
{
    static list lists[3];
    static size_t used;
    list *made = &lists[used++];
    for (char *word; *text && made->count < MOST_WORDS; made->count++) {
        word = text;
        text += strcspn(text, ",");
        if (*text)
            *text++ = '\0';
        made->words[made->count] = word;
        made->wholes[made->count] = (uint32_t)strtoul(word, NULL, 10);
        made->reals[made->count] = strtod(word, NULL);
    }
    return made;
}

static cot_status run_job(const cot_job *job, const char *folder, cot_error *err)
{
    cot_result result;
    const cot_status status = cot_job_run(job, folder, &result, err);
    for (uint32_t i = 0; status == COT_OK && i < result.input_count; i++)
        printf("%s\t%llu\n", result.input_paths[i], (unsigned long long)result.input_checksums[i]);
    cot_result_free(&result);
    return status;
}

static cot_status from_graph(char **words, cot_error *err)
{
    const list *sources = split(words[1]), *targets = split(words[2]), *weights = split(words[3]);
    cot_graph graph;
    cot_job job = cot_job_defaults(false);
    job.graph = &graph;
    cot_status status = cot_graph_from_names(sources->words, targets->words, weights->reals,
                                             sources->count, &graph, err);
    if (status == COT_OK)
        status = run_job(&job, words[0], err);
    cot_graph_free(&graph);
    return status;
}

static cot_status from_numbers(char **words, cot_error *err)
{
    const list *sources = split(words[0]), *targets = split(words[1]);
    static cot_edge edges[MOST_WORDS];
    uint32_t last = 0;
    for (size_t e = 0; e < sources->count; e++) {
        edges[e] = (cot_edge){sources->wholes[e], targets->wholes[e]};
        last = edges[e].target > last ? edges[e].target : last;
    }
    cot_graph graph = {0};
    cot_result result = {0};
    cot_job job = cot_job_defaults(false);
    job.graph = &graph;
    cot_status status = cot_graph_from_edges(last + 1, edges, NULL, sources->count, &graph, err);
    if (status == COT_OK)
        status = cot_job_compute(&job, &result, err);
    for (uint32_t v = 0; status == COT_OK && v <= last; v++)
        printf("%s\t%u\n", result.network.graph.names[v],
               cot_graph_degree(&result.network.graph, v));
    cot_result_free(&result);
    cot_graph_free(&graph);
    return status;
}

static cot_status from_topic(char **words, cot_error *err)
{
    const list *pmids = split(words[2]), *genes = split(words[3]), *members = split(words[5]);
    cot_index *index = NULL;
    cot_status status = cot_index_open(words[1], &index, err);
    cot_job job = cot_job_defaults(false);
    job.index = index;
    job.topic = (cot_topic){.pmids = pmids->wholes, .pmid_count = pmids->count};
    job.network.genes = genes->words;
    job.network.gene_count = genes->count;
    job.sets = &(cot_gene_set){words[4], members->words, members->count};
    job.set_count = 1;
    if (status == COT_OK)
        status = run_job(&job, words[0], err);
    cot_index_close(index);
    return status;
}

static cot_status print_diff(char **words, cot_error *err)
{
    cot_result results[2] = {0};
    cot_diff diff = {0};
    cot_status status = cot_result_read(words[0], &results[0], err);
    if (status == COT_OK)
        status = cot_result_read(words[1], &results[1], err);
    if (status == COT_OK)
        status = cot_diff_results(&results[0], &results[1], &diff, err);
    for (uint32_t c = 0; c < diff.count; c++) {
        const cot_graph *graph = &results[diff.changes[c].in_after].network.graph;
        printf("%s", cot_change_name(diff.changes[c].kind));
        for (size_t i = 0; i < cot_lists_length(&diff.vertices, c); i++)
            printf(" %s", graph->names[cot_lists_at(&diff.vertices, c)[i]]);
        putchar('\n');
    }
    cot_diff_free(&diff);
    cot_result_free(&results[0]);
    cot_result_free(&results[1]);
    return status;
}

static cot_status print_coclusters(char **words, cot_error *err)
{
    cot_coclustering_options options = cot_coclustering_defaults(false);
    options.text_path = *words[0] ? words[0] : NULL;
    options.clustering.cluster_count = split(words[1])->wholes[0];
    cot_coclustering made;
    const cot_status status = cot_coclustering_compute(&options, &made, err);
    for (uint32_t c = 0; c < made.found.cluster_count; c++) {
        for (size_t i = 0; i < cot_lists_length(&made.ranked_items, c); i++)
            printf("item C%u %s\n", c + 1, made.item_ids[cot_lists_at(&made.ranked_items, c)[i]]);
        for (size_t i = 0; i < cot_lists_length(&made.ranked_features, c); i++)
            printf("feature C%u %s\n", c + 1,
                   made.feature_ids[cot_lists_at(&made.ranked_features, c)[i]]);
    }
    cot_coclustering_free(&made);
    return status;
}

static void on_message(cot_log_level level, const char *message, void *call)
{
    const char *opening = getenv("CANCEL_AT");
    if (opening && strncmp(message, opening, strlen(opening)) == 0)
        cot_call_cancel(*(cot_call **)call);
    if (level == COT_LOG_WARNINGS)
        fprintf(stderr, "heard: %s\n", message);
}

int main(int argc, char **argv)
{
    static const struct {
        const char *name;
        int word_count;
        cot_status (*run)(char **words, cot_error *err);
    } tasks[] = {{"graph", 4, from_graph},
                 {"numbered", 2, from_numbers},
                 {"topic", 6, from_topic},
                 {"diff", 2, print_diff},
                 {"cocluster", 2, print_coclusters}};
    cot_error err = {COT_ERR_USAGE, "no such task"};
    cot_status status = err.status;
    for (size_t i = 0; i < sizeof tasks / sizeof *tasks; i++) {
        if (argc != 2 + tasks[i].word_count || strcmp(argv[1], tasks[i].name) != 0)
            continue;
        cot_call *call;
        status = cot_call_begin(on_message, &call, &call, &err);
        if (status == COT_OK) {
            on_message(COT_LOG_PROGRESS, "Begun", &call);
            status = tasks[i].run(argv + 2, &err);
        }
        cot_call_end(call);
    }
    if (status != COT_OK)
        fprintf(stderr, "%s\n", err.message);
    return (int)status;
}
