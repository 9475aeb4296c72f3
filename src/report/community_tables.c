/* The tables whose rows belong to a community. */
#include "base/memory.h"
#include "base/output.h"
#include "base/share.h"
#include "report/list_tables.h"
#include "report/result_tables.h"
#include "result/enrichment.h"
#include "result/explain.h"

#include <math.h>
#include <stdlib.h>

enum { MEMBERSHIPS_DETAILED = 100, PIECE_COMMUNITIES = 4 };

enum { HINTS = 4096, LINE_BYTES = 4096 };

typedef struct {
    const cot_result *result;
    uint8_t *name_lengths; /* by vertex; 0 for a name that cannot simply be copied */
} member_table;

typedef struct {
    const member_table *table;
    uint32_t number;
    bool may_hold[HINTS]; /* by the low bits of a vertex */
} listed_community;

static uint8_t plain_length(const char *name)
{
    size_t length = 0;
    while ((unsigned char)name[length] >= ' ')
        length++;
    return name[length] == '\0' && length <= UINT8_MAX && !cot_looks_like_formula(name)
               ? (uint8_t)length
               : 0;
}

/* These lists are most of the table, so they are put together before they are written. */
static void next_neighbours(FILE *stream, const listed_community *community, uint32_t vertex,
                            bool inside)
{
    const cot_result *result = community->table->result;
    const cot_graph *graph = &result->network.graph;
    char line[LINE_BYTES + UINT8_MAX + 1];
    line[0] = '\t';
    size_t length = 0, held = 1;
    for (uint32_t at = graph->offsets[vertex];
         at < graph->offsets[vertex + 1] && length <= COT_MOST_CELL_BYTES; at++) {
        const uint32_t u = graph->neighbours[at];
        if ((community->may_hold[u % HINTS] && cot_is_member(result, community->number, u)) !=
            inside)
            continue;
        const char *name = graph->names[u];
        const size_t plain = community->table->name_lengths[u];
        line[held] = ',';
        held += length > 0;
        length += 1 + (plain > 0 ? plain : strlen(name) + cot_looks_like_formula(name));
        if (plain > 0 && held < LINE_BYTES && length <= COT_MOST_CELL_BYTES) {
            memcpy(line + held, name, plain);
            held += plain;
            continue;
        }
        fwrite_unlocked(line, 1, held, stream);
        held = 0;
        cot_write_cell(stream, length > COT_MOST_CELL_BYTES ? "..." : name);
    }
    fwrite_unlocked(line, 1, held, stream);
}

static void next_other_communities(FILE *stream, const cot_result *result, uint32_t community,
                                   uint32_t vertex)
{
    const cot_lists *memberships = &result->summary.memberships;
    const char *separator = "";
    putc_unlocked('\t', stream);
    for (uint64_t at = memberships->offsets[vertex]; at < memberships->offsets[vertex + 1]; at++)
        if (memberships->values[at] != community) {
            fprintf(stream, "%sC%u", separator, memberships->values[at] + 1);
            separator = ",";
        }
}

/* A hub's lists, repeated for each of its communities, would grow with the network's size squared.
 */
static void next_connections(FILE *stream, const listed_community *community, uint32_t vertex)
{
    const cot_result *result = community->table->result;
    const cot_lists *memberships = &result->summary.memberships;
    if (cot_lists_length(memberships, vertex) > MEMBERSHIPS_DETAILED &&
        community->number != *cot_lists_at(memberships, vertex)) {
        fputs_unlocked("\t...\t...\t...", stream);
        return;
    }
    next_other_communities(stream, result, community->number, vertex);
    next_neighbours(stream, community, vertex, true);
    next_neighbours(stream, community, vertex, false);
}

/* Nearest first, as "L1.4,L2.1": the level, then the group's number there. */
static void next_parents(FILE *stream, const cot_communities *communities, uint32_t community)
{
    putc_unlocked('\t', stream);
    for (uint32_t level = 0; level < communities->parent_levels; level++)
        fprintf(stream, "%sL%u.%u", level > 0 ? "," : "", level + 1,
                communities->parents[(size_t)community * communities->parent_levels + level] + 1);
}

static void write_community_members(FILE *stream, const void *context, size_t row)
{
    const member_table *table = context;
    const cot_result *result = table->result;
    const cot_lists *members = &result->communities.members;
    const cot_gene_evidence *genes = result->network.genes;
    const uint32_t c = (uint32_t)row;
    listed_community community = {table, c};
    for (uint64_t at = members->offsets[c]; at < members->offsets[c + 1]; at++)
        community.may_hold[members->values[at] % HINTS] = true;
    for (uint64_t at = members->offsets[c]; at < members->offsets[c + 1]; at++) {
        const uint32_t v = members->values[at];
        fprintf(stream, "C%u", c + 1);
        cot_next_text(stream, result->network.graph.names[v]);
        cot_next_count(stream, result->communities.weights[at]);
        cot_next_count(stream, result->ensemble.run_count);
        cot_next_real(stream, genes ? genes[v].gene_id : (double)NAN);
        cot_next_real(stream, genes ? genes[v].topic_articles : (double)NAN);
        cot_next_text(stream, result->labels[c]);
        next_parents(stream, &result->communities, c);
        next_connections(stream, &community, v);
        if (!result->options.paper) {
            cot_next_real(stream, genes ? result->members[at].articles : (double)NAN);
            fprintf(stream, "\t%.3f", result->members[at].confidence);
            cot_next_text(stream, result->members[at].tentative ? "yes" : "no");
        }
        cot_next_list_cells(stream, &result->network.list, v);
        putc_unlocked('\n', stream);
    }
}

cot_status cot_write_members(FILE *stream, const cot_result *result, cot_error *err)
{
    const cot_graph *graph = &result->network.graph;
    const member_table table = {result, cot_alloc(graph->vertex_count, sizeof *table.name_lengths)};
    if (!table.name_lengths)
        return cot_fail_memory(err);
    for (uint32_t v = 0; v < graph->vertex_count; v++)
        table.name_lengths[v] = plain_length(graph->names[v]);
    fputs("community\tgene\tweight\truns\tgene_id\ttopic_articles\tlabel\tparents\talso_in\t"
          "neighbours_inside\tneighbours_outside",
          stream);
    fputs(result->options.paper ? "" : "\tarticles\tconfidence\ttentative", stream);
    cot_next_list_names(stream, &result->network.list);
    putc_unlocked('\n', stream);
    cot_write_rows(stream, result->communities.members.count, PIECE_COMMUNITIES,
                   write_community_members, &table);
    free(table.name_lengths);
    return COT_OK;
}

cot_status cot_write_gmt(FILE *stream, const cot_result *result, cot_error *err)
{
    (void)err;
    const cot_lists *members = &result->communities.members;
    for (uint32_t c = 0; c < members->count && result->summary.firm_counts[c] > 0; c++) {
        fprintf(stream, "C%u", c + 1);
        cot_next_text(stream, result->labels[c]);
        for (uint32_t m = 0; m < result->summary.firm_counts[c]; m++)
            cot_next_text(stream, result->network.graph.names[cot_lists_at(members, c)[m]]);
        putc_unlocked('\n', stream);
    }
    return COT_OK;
}

cot_status cot_write_overview(FILE *stream, const cot_result *result, cot_error *err)
{
    cot_lists articles;
    if (cot_community_articles(result, &articles, err) != COT_OK)
        return err->status;
    const cot_communities *communities = &result->communities;
    const cot_enrichment *enrichment = &result->enrichment;
    fputs("community\tlabel\tgenes\tstability\tsupport\tarticles\tparents\tcrossing\tbest_gene_"
          "set\tq",
          stream);
    fputs(result->options.paper ? "\n" : "\tfirm_genes\n", stream);
    for (uint32_t c = 0, hit = 0; c < communities->members.count; c++) {
        while (hit < enrichment->hit_count && enrichment->hits[hit].community < c)
            hit++;
        const bool enriched = hit < enrichment->hit_count && enrichment->hits[hit].community == c &&
                              enrichment->hits[hit].q <= COT_SIGNIFICANT_Q;
        fprintf(stream, "C%u", c + 1);
        cot_next_text(stream, result->labels[c]);
        cot_next_count(stream, cot_lists_length(&communities->members, c));
        fprintf(stream, "\t%.3f", communities->stability[c]);
        cot_next_real(stream, communities->support[c]);
        cot_next_real(stream, result->network.genes ? (double)cot_lists_length(&articles, c) : NAN);
        next_parents(stream, communities, c);
        cot_next_text(stream, communities->crossing[c] ? "yes" : "no");
        cot_next_text(stream, enriched ? enrichment->set_names[enrichment->hits[hit].set] : "");
        cot_next_real(stream, enriched ? enrichment->hits[hit].q : NAN);
        if (!result->options.paper)
            cot_next_count(stream, result->summary.firm_counts[c]);
        putc_unlocked('\n', stream);
    }
    cot_lists_free(&articles);
    return COT_OK;
}

cot_status cot_write_unlinked_pairs(FILE *stream, const cot_result *result, cot_error *err)
{
    (void)err;
    fputs("community\tsource\ttarget\tshared_neighbours\n", stream);
    for (uint32_t i = 0; i < result->lead_count; i++) {
        const cot_lead *lead = &result->leads[i];
        putc_unlocked('C', stream);
        cot_write_count(stream, lead->community + 1);
        cot_next_text(stream, result->network.graph.names[lead->source]);
        cot_next_text(stream, result->network.graph.names[lead->target]);
        cot_next_count(stream, lead->shared_neighbours);
        putc_unlocked('\n', stream);
    }
    return COT_OK;
}

cot_status cot_write_enrichment(FILE *stream, const cot_result *result, cot_error *err)
{
    (void)err;
    fputs("community\tgene_set\toverlap\tcommunity_size\tset_size\tbackground\tp\tq\n", stream);
    for (uint32_t i = 0; i < result->enrichment.hit_count; i++) {
        const cot_enrichment_hit *hit = &result->enrichment.hits[i];
        fprintf(stream, "C%u", hit->community + 1);
        cot_next_text(stream, result->enrichment.set_names[hit->set]);
        fprintf(stream, "\t%u\t%u\t%u\t%u\t%.6g\t%.6g\n", hit->overlap,
                result->summary.firm_counts[hit->community], hit->set_size,
                result->enrichment.background, hit->p, hit->q);
    }
    return COT_OK;
}
