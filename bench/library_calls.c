/* Times the public calls as a user's program meets them: in the shared library, on the C library's
 * allocator. Prints a call and its CPU seconds.
 * Usage: library_calls SCRATCH TOPIC GENES ARTICLES, or SCRATCH TOPIC INDEX to build nothing. */
#include <coterie/betweenness.h>
#include <coterie/coclustering.h>
#include <coterie/diff.h>
#include <coterie/indexing.h>
#include <coterie/job.h>
#include <coterie/ranking.h>
#include <coterie/related.h>
#include <coterie/runtime.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

static cot_error err;

static void report(const char *call, clock_t started, cot_status status)
{
    if (status != COT_OK) {
        fprintf(stderr, "%s: %s\n", call, err.message);
        exit(1);
    }
    printf("%s\t%.6f\n", call, (double)(clock() - started) / CLOCKS_PER_SEC);
}

#define TIME(call, ...)                                                                            \
    do {                                                                                           \
        const clock_t started = clock();                                                           \
        report(#call, started, call(__VA_ARGS__, &err));                                           \
    } while (0)

static void time_indexing(const char *genes, const char *articles)
{
    cot_nomenclature *nomenclature = NULL;
    cot_tagger *tagger = NULL;
    TIME(cot_nomenclature_load, &genes, 1, &nomenclature);
    TIME(cot_tagger_create, nomenclature, &(cot_tagger_options){0}, &tagger);
    TIME(cot_index_update, "index", &((cot_indexing_options){&articles, 1, tagger}));
    cot_tagger_free(tagger);
    cot_nomenclature_free(nomenclature);
}

static void time_communities(const cot_index *index, cot_topic topic, cot_result *stored)
{
    cot_job job = cot_job_defaults(false);
    job.index = index;
    job.topic = topic;
    job.network.selection = COT_SELECT_ALL;
    cot_selection selection;
    cot_network network;
    cot_result result;
    TIME(cot_index_select, index, &topic, &selection);
    TIME(cot_network_build, index, &topic, &job.network, &network);
    double *scores = calloc(network.graph.edge_count, sizeof *scores);
    TIME(cot_betweenness, &network.graph, &(cot_betweenness_options){0}, scores, NULL);
    TIME(cot_job_compute, &job, &result);
    TIME(cot_result_write, &result, index, "communities");
    TIME(cot_result_read, "communities", stored);
    TIME(cot_write_diff, stderr, &result, stored);
    free(scores);
    cot_selection_free(&selection);
    cot_network_free(&network);
    cot_result_free(&result);
}

static void time_questions(const cot_index *index, cot_topic topic, const char *gene)
{
    cot_ranking ranking;
    cot_evidence evidence;
    TIME(cot_rank_genes, index, &(cot_ranking_question){topic}, &ranking);
    TIME(cot_evidence_find, index, &((cot_evidence_question){topic, {gene}, 100}), &evidence);
    cot_ranking_free(&ranking);
    cot_evidence_free(&evidence);
}

static void time_related(const cot_index *index, const char *gene)
{
    const cot_related_options options = cot_related_defaults();
    cot_related_query query = cot_related_query_defaults(false);
    query.gene = gene;
    cot_related *related = NULL;
    cot_related_result result;
    TIME(cot_related_build, index, &options, (cot_shard){0});
    TIME(cot_related_open, index, &options, &related);
    TIME(cot_related_search, related, &query, &result);
    cot_related_result_free(&result);
    cot_related_close(related);
}

int main(int argc, char **argv)
{
    if ((argc != 4 && argc != 5) || chdir(argv[1]) != 0) {
        fputs("usage: library_calls SCRATCH TOPIC (INDEX | GENES ARTICLES), with absolute paths\n",
              stderr);
        return 2;
    }
    cot_set_threads(0);
    const cot_topic topic = {.query = argv[2]};
    const bool builds = argc == 5;
    const char *folder = builds ? "index" : argv[3];
    if (builds)
        time_indexing(argv[3], argv[4]);
    cot_index *index = NULL;
    TIME(cot_index_open, folder, &index);
    cot_result found;
    time_communities(index, topic, &found);
    const char *gene = found.network.graph.names[found.communities.members.values[0]];
    time_questions(index, topic, gene);
    if (builds)
        time_related(index, gene);
    cot_result_free(&found);
    cot_index_close(index);

    cot_coclustering_options options = cot_coclustering_defaults(false);
    options.index_path = folder;
    options.topic = topic;
    options.output = "coclusters";
    options.clustering.cluster_count = 4;
    TIME(cot_coclustering_run, &options);
    return 0;
}
