#include "base/log.h"
#include "cli/topic_options.h"

#include <coterie/ranking.h>

typedef struct {
    cli_topic_settings topic;
    const char *against;
    uint32_t top;
} settings;

static const cli_option OPTIONS[] = {
    {"against", CLI_TEXT, offsetof(settings, against), "QUERY",
     "Compare with the articles that match this query"},
    {"top", CLI_COUNT, offsetof(settings, top), "N",
     "Print the best N genes, or with --against N of each side and N shared; 0 prints all"},
    {0},
};

static const cli_group GROUPS[] = {
    {"Articles", cli_topic_options, offsetof(settings, topic)},
    {"Output", OPTIONS, 0},
    {0},
};

static void log_summary(const cot_ranking *ranking)
{
    if (ranking->total == 0)
        cot_log_warning("no article of the topic has a gene");
    else
        cot_log_info("Listed %u of %u genes. Articles of the topic with a gene: %u", ranking->count,
                     ranking->total, ranking->gene_articles);
    if (ranking->orthologue_articles > 0)
        cot_log_info("Articles counted only for other species' orthologues: %u",
                     ranking->orthologue_articles);
    if (ranking->other_species_articles > 0)
        cot_log_info("Articles that name only another species' genes: %u",
                     ranking->other_species_articles);
    if (ranking->recent_year > 0)
        cot_log_info("Recent articles are those from %u on", ranking->recent_year);
    if (ranking->undated_articles > 0 && ranking->recent_year == 0)
        cot_log_info("No article with a gene gives a year, so first_year and trend are empty");
    else if (ranking->undated_articles > 0)
        cot_log_warning("%u of the %u articles with a gene give no year; first_year and trend rest "
                        "on the others",
                        ranking->undated_articles, ranking->gene_articles);
    if (ranking->common_articles > 0)
        cot_log_info("Articles of both topics: %u", ranking->common_articles);
}

static cot_status run(const void *block, const cli_call *call, cot_error *err)
{
    (void)call;
    const settings *chosen = block;
    const cot_ranking_question question = {chosen->topic.topic, chosen->against, chosen->top};
    cot_index *index = NULL;
    cot_ranking ranking = {0};
    cot_status status = cot_index_open(chosen->topic.index, &index, err);
    if (status == COT_OK)
        status = cot_rank_genes(index, &question, &ranking, err);
    if (status == COT_OK) {
        cot_write_ranking_table(stdout, index, &ranking);
        fflush(stdout);
        log_summary(&ranking);
    }
    cot_ranking_free(&ranking);
    cot_index_close(index);
    return status;
}

extern const cli_command cli_genes;
const cli_command cli_genes = {
    .name = "genes",
    .summary = "Rank a topic's genes, or compare two topics",
    .description =
        "Prints the genes best first, each with its articles, first year, trend and best "
        "sentence. The column basis marks those that no article of the topic names, but that their "
        "neighbours or names suggest. To "
        "compare periods, put a range such as 2020:2024[dp] in each query.",
    .everyday = "index,topic,against,top",
    .groups = GROUPS,
    .settings_size = sizeof(settings),
    .run = run,
};
