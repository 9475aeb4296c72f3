/* From a question about a topic to its list of genes, each with its best article. */
#include "base/error.h"
#include "base/sort.h"
#include "evidence/best_citations.h"
#include "evidence/variant_sentences.h"
#include "index/query/bind.h"
#include "index/query/select.h"
#include "network/contrast.h"
#include "network/namesakes.h"
#include "network/standing.h"

#include <math.h>
#include <stdlib.h>

enum { MOST_SUGGESTED = 500, SUGGESTED_PER_GENE = 2 };
/* The gene in place r gets READS / r of its articles read, within these bounds. */
enum { READS = 600, FEWEST_READS = 1, MOST_READS = 60 };

typedef struct {
    const cot_index *index;
    const cot_ranking_question *question;
    uint32_t gene_count;
    cot_sample samples[2]; /* the topic, and what it is set against */
    cot_query queries[2];
    cot_ranked_gene *genes; /* by gene */
    double *keys;           /* by gene, for sorting */
    uint32_t *order, count; /* the genes to list */
    cot_arena arena;
} ranker;

const char *cot_gene_basis_name(cot_gene_basis basis)
{
    return (const char *const[]){"named", "linked", "neighbours", "namesake"}[basis];
}

const char *cot_trend_name(cot_trend trend)
{
    return (const char *const[]){NULL, "steady", "rising", "falling"}[trend];
}

const char *cot_side_name(cot_side side)
{
    return (const char *const[]){"undecided", "topic", "against", "shared"}[side];
}

static cot_status read_sample(ranker *r, int side, const cot_topic *topic, cot_error *err)
{
    cot_sample *sample = &r->samples[side];
    if (cot_index_select(r->index, topic, &sample->selection, err) != COT_OK ||
        (topic->query && cot_query_bind(r->index, topic, &r->queries[side], err) != COT_OK))
        return err->status;
    cot_selection_log(&sample->selection);
    if (sample->selection.count == 0)
        return cot_fail(err, COT_ERR_EMPTY, "no article matches the topic%s",
                        side == 0 ? "" : " to compare with");
    return cot_ledger_read(r->index, &sample->selection, topic->gene_source, (cot_ledger_limits){0},
                           &sample->ledger, err);
}

static cot_status count_articles(ranker *r, cot_error *err)
{
    const cot_ledger *ledger = &r->samples[0].ledger;
    uint32_t *corpus = cot_arena_alloc(&r->arena, r->gene_count, sizeof *corpus);
    if (r->arena.failed)
        return cot_fail_memory(err);
    if (cot_count_corpus(r->index, &r->question->topic, (cot_ledger_limits){0}, corpus,
                         &(uint64_t){0}, err) != COT_OK)
        return err->status;
    for (uint32_t g = 0; g < r->gene_count; g++)
        r->genes[g] = (cot_ranked_gene){.gene = g,
                                        .basis = COT_GENE_SUGGESTED,
                                        .articles = (uint32_t)cot_lists_length(&ledger->by_gene, g),
                                        .corpus_articles = corpus[g],
                                        .via = COT_NONE,
                                        .family_head = COT_NONE};
    for (uint64_t e = 0; e < ledger->articles[ledger->article_count].first_entry; e++) {
        const cot_entry *entry = &ledger->entries[e];
        r->genes[entry->gene].naming_articles += entry->mentions > 0;
        r->genes[entry->gene].orthologue_articles += entry->is_orthologue;
    }
    return COT_OK;
}

static cot_status measure(ranker *r, cot_error *err)
{
    const cot_topic *topic = &r->question->topic;
    const cot_topic titles = {.query = topic->query,
                              .mesh_path = topic->mesh_path,
                              .keep_retracted = topic->keep_retracted,
                              .gene_source = topic->gene_source,
                              .titles_only = true};
    uint32_t *stated = cot_arena_alloc(&r->arena, r->gene_count, sizeof *stated);
    const cot_ledger *ledger = &r->samples[0].ledger;
    uint32_t *documents = cot_arena_alloc(&r->arena, ledger->article_count, sizeof *documents);
    if (r->arena.failed)
        return cot_fail_memory(err);
    for (uint32_t a = 0; a < ledger->article_count; a++)
        documents[a] = ledger->articles[a].document;
    if (cot_count_variant_articles(r->index, ledger, &r->queries[0], stated, err) != COT_OK)
        return err->status;
    for (uint32_t g = 0; g < r->gene_count; g++)
        r->genes[g].variant_articles = stated[g];
    cot_find_topic_names(cot_index_nomenclature(r->index), &r->queries[0], r->genes);
    cot_selection titled = {0};
    cot_status status = topic->query ? cot_index_select_among(r->index, &titles, documents,
                                                              ledger->article_count, &titled, err)
                                     : COT_OK;
    if (status == COT_OK)
        status = cot_measure_standing(r->index, topic, ledger, titled.count > 0 ? &titled : NULL,
                                      r->genes, err);
    cot_selection_free(&titled);
    return status;
}

static cot_status order_by_standing(ranker *r, cot_ranking *ranking, cot_error *err)
{
    if (measure(r, err) != COT_OK)
        return err->status;
    const cot_nomenclature *nomenclature = cot_index_nomenclature(r->index);
    uint32_t candidates = 0, own = 0;
    for (uint32_t g = 0; g < r->gene_count; g++)
        if (r->genes[g].articles > 0 || r->genes[g].via != COT_NONE ||
            r->genes[g].basis == COT_GENE_NAMESAKE) {
            r->keys[g] = cot_standing(&r->genes[g], cot_gene_at(nomenclature, g).protein_coding);
            r->order[candidates++] = g;
            own += r->genes[g].articles > 0;
        }
    cot_sort_by_score(r->order, candidates, r->keys);
    const double least = cot_standing(&(cot_ranked_gene){0}, false);
    for (uint32_t i = 0, suggested = 0; i < candidates; i++) {
        const uint32_t g = r->order[i];
        if (r->genes[g].articles > 0 ||
            suggested++ < COT_MIN(SUGGESTED_PER_GENE * own, (uint32_t)MOST_SUGGESTED)) {
            r->order[r->count++] = g;
            r->genes[g].score = (r->keys[g] - least) / (r->keys[r->order[0]] - least);
        }
    }
    ranking->total = r->count;
    if (r->question->top > 0)
        r->count = COT_MIN(r->count, r->question->top);
    return COT_OK;
}

/* Keeps those that differ most on each side, and the shared ones with most articles in both. */
static void keep_top_of_each(ranker *r)
{
    for (uint32_t i = 0; i < r->count; i++) {
        const cot_ranked_gene *gene = &r->genes[r->order[i]];
        r->keys[gene->gene] = gene->typical_of == COT_SIDE_SHARED
                                  ? (double)gene->articles * gene->against_articles
                                  : fabs(gene->score);
    }
    cot_sort_by_score(r->order, r->count, r->keys);
    uint32_t kept = 0, seen[COT_SIDE_SHARED + 1] = {0};
    for (uint32_t i = 0; i < r->count; i++) {
        const cot_side side = r->genes[r->order[i]].typical_of;
        if (side != COT_SIDE_UNDECIDED && seen[side]++ < r->question->top)
            r->order[kept++] = r->order[i];
    }
    r->count = kept;
}

static cot_status order_by_contrast(ranker *r, cot_ranking *ranking, cot_error *err)
{
    cot_topic against = r->question->topic;
    against.query = r->question->against;
    if (read_sample(r, 1, &against, err) != COT_OK ||
        cot_compare_samples(r->samples, r->genes, ranking, err) != COT_OK)
        return err->status;
    for (uint32_t g = 0; g < r->gene_count; g++)
        if (r->genes[g].articles > 0 || r->genes[g].against_articles > 0)
            r->order[r->count++] = g;
    ranking->total = r->count;
    if (r->question->top > 0)
        keep_top_of_each(r);
    for (uint32_t i = 0; i < r->count; i++)
        r->keys[r->order[i]] = r->genes[r->order[i]].score;
    cot_sort_by_score(r->order, r->count, r->keys);
    return COT_OK;
}

/* The sample whose articles stand for the gene. */
static int side_of(const cot_ranked_gene *gene)
{
    return gene->against_articles > 0 &&
           (gene->articles == 0 || gene->typical_of == COT_SIDE_AGAINST);
}

/* Without articles if the other side stands for it. */
static cot_subject subject_at(const ranker *r, int side, uint32_t place)
{
    const uint32_t gene = r->order[place], rank = side == 0 ? place + 1 : r->count - place;
    const cot_lists *articles = &r->samples[side].ledger.by_gene;
    return (cot_subject){{gene, gene},
                         cot_lists_at(articles, gene),
                         side_of(&r->genes[gene]) == side ? cot_lists_length(articles, gene) : 0,
                         COT_MAX(COT_MIN(READS / rank, MOST_READS), FEWEST_READS)};
}

static cot_status list_genes(ranker *r, cot_ranking *ranking, cot_error *err)
{
    cot_subject *subjects = cot_arena_alloc(&r->arena, r->count, sizeof *subjects);
    cot_citation **best =
        (cot_citation **)cot_arena_alloc(&r->arena, r->count, sizeof(cot_citation *));
    if (r->arena.failed || !(ranking->genes = cot_alloc(r->count, sizeof *ranking->genes)))
        return cot_fail_memory(err);
    cot_status status = COT_OK;
    for (int side = 0; side < 1 + (r->question->against != NULL) && status == COT_OK; side++) {
        for (uint32_t place = 0; place < r->count; place++)
            subjects[place] = subject_at(r, side, place);
        status = cot_cite_best(&(cot_citing){r->index, &r->samples[side].ledger, &r->queries[side],
                                             subjects, r->count, 1},
                               best, err);
    }
    for (; ranking->count < r->count; ranking->count++) {
        cot_ranked_gene *gene = &ranking->genes[ranking->count];
        *gene = r->genes[r->order[ranking->count]];
        gene->citation = best[ranking->count];
        if (gene->citation)
            gene->basis = gene->citation->is_named[0] ? COT_GENE_NAMED : COT_GENE_LINKED;
    }
    return status;
}

static cot_status rank(ranker *r, cot_ranking *ranking, cot_error *err)
{
    const cot_sample *topic = &r->samples[0];
    r->genes = cot_arena_alloc(&r->arena, r->gene_count, sizeof *r->genes);
    r->keys = cot_arena_alloc(&r->arena, r->gene_count, sizeof *r->keys);
    r->order = cot_arena_alloc(&r->arena, r->gene_count, sizeof *r->order);
    if (r->arena.failed)
        return cot_fail_memory(err);
    if (read_sample(r, 0, &r->question->topic, err) != COT_OK || count_articles(r, err) != COT_OK ||
        cot_find_trends(&topic->ledger, r->genes, ranking, err) != COT_OK ||
        (r->question->against ? order_by_contrast : order_by_standing)(r, ranking, err) != COT_OK)
        return err->status;
    ranking->articles = topic->selection.count;
    ranking->corpus_articles = topic->selection.corpus_count;
    ranking->gene_articles = topic->ledger.article_count;
    ranking->other_species_articles = (uint32_t)topic->ledger.counts.foreign;
    ranking->orthologue_articles = (uint32_t)topic->ledger.counts.orthologous;
    return list_genes(r, ranking, err);
}

cot_status cot_rank_genes(const cot_index *index, const cot_ranking_question *question,
                          cot_ranking *ranking, cot_error *err)
{
    *ranking = (cot_ranking){0};
    ranker r = {index, question, cot_gene_count(cot_index_nomenclature(index))};
    const cot_status status = rank(&r, ranking, err);
    for (int side = 0; side < 2; side++) {
        cot_selection_free(&r.samples[side].selection);
        cot_ledger_free(&r.samples[side].ledger);
        cot_query_free(&r.queries[side]);
    }
    cot_arena_free(&r.arena);
    if (status != COT_OK)
        cot_ranking_free(ranking);
    return status;
}

void cot_ranking_free(cot_ranking *ranking)
{
    for (uint32_t i = 0; i < ranking->count; i++)
        free(ranking->genes[i].citation);
    free(ranking->genes);
    *ranking = (cot_ranking){0};
}
