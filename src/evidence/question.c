/* The answer to a question about one gene or two. */
#include "base/error.h"
#include "base/log.h"
#include "base/sort.h"
#include "evidence/best_citations.h"
#include "evidence/weights.h"
#include "index/query/bind.h"
#include "index/query/select.h"
#include "index/usage.h"

#include <stdlib.h>

/* Reading an article takes microseconds, so few subjects have any that go unread. */
enum { FEWEST_READ = 1000, READ_PER_CITATION = 3 };

typedef struct {
    const cot_index *index;
    const cot_evidence_question *question;
    cot_query query;
    bool has_topic;
    cot_selection topic;
} inquiry;

static void intersect(cot_selection *selection, const cot_selection *topic)
{
    uint32_t kept = 0;
    size_t at = 0;
    for (uint32_t i = 0; i < selection->count; i++) {
        at += cot_lower_bound_u32(topic->pmids + at, topic->count - at, selection->pmids[i]);
        if (at < topic->count && topic->pmids[at] == selection->pmids[i]) {
            selection->pmids[kept] = selection->pmids[i];
            selection->documents[kept++] = selection->documents[i];
        }
    }
    selection->count = kept;
}

/* The articles with both genes, or with either. */
static cot_status select_genes(const inquiry *in, const uint32_t genes[2], bool both,
                               cot_selection *selection, cot_error *err)
{
    const cot_nomenclature *nomenclature = cot_index_nomenclature(in->index);
    char query[64];
    snprintf(query, sizeof query, genes[0] == genes[1] ? "%u[gene]" : "%u[gene] %s %u[gene]",
             cot_gene_at(nomenclature, genes[0]).id, both ? "AND" : "OR",
             cot_gene_at(nomenclature, genes[1]).id);
    const cot_topic topic = {.query = query,
                             .keep_retracted = in->question->topic.keep_retracted,
                             .gene_source = in->question->topic.gene_source};
    return cot_index_select(in->index, &topic, selection, err);
}

static bool has_phrase(const cot_query *query)
{
    for (size_t i = 0; i < query->term_count; i++)
        if (query->terms[i].word_count > 1)
            return true;
    return false;
}

static bool has_idle_term(const cot_selection *selection)
{
    for (size_t i = 0; i < selection->term_count; i++)
        if (selection->terms[i].hits == 0)
            return true;
    return false;
}

/* Seeking a phrase in the whole index would take longer than the answer. But only the whole index
 * can tell whether a term without hits is mistyped. */
static cot_status select_topic(inquiry *in, const uint32_t genes[2], cot_error *err)
{
    const cot_topic *topic = &in->question->topic;
    if (has_phrase(&in->query) && !cot_topic_has_pmids(topic)) {
        cot_selection own;
        if (select_genes(in, genes, false, &own, err) != COT_OK)
            return err->status;
        const cot_status status =
            cot_index_select_among(in->index, topic, own.documents, own.count, &in->topic, err);
        cot_selection_free(&own);
        if (status == COT_OK && !has_idle_term(&in->topic)) {
            cot_log_info("Seeking the topic among the articles with %s",
                         genes[0] == genes[1] ? "the gene" : "either gene");
            return COT_OK;
        }
        cot_selection_free(&in->topic);
    }
    return cot_index_select(in->index, topic, &in->topic, err);
}

/* The topic's articles with both genes, or with either. */
static cot_status read_articles(const inquiry *in, bool both, cot_evidence *evidence,
                                cot_ledger *ledger, cot_error *err)
{
    cot_selection selection;
    if (select_genes(in, evidence->genes, both, &selection, err) != COT_OK)
        return err->status;
    const uint32_t everywhere = selection.count;
    if (in->has_topic)
        intersect(&selection, &in->topic);
    if (both) {
        evidence->articles_elsewhere = everywhere - selection.count;
        evidence->retracted_articles = selection.retracted_count;
    }
    const cot_status status =
        cot_ledger_read(in->index, &selection, in->question->topic.gene_source,
                        (cot_ledger_limits){0}, ledger, err);
    cot_selection_free(&selection);
    return status;
}

static cot_status cite_best(const inquiry *in, const cot_ledger *ledger, cot_evidence *evidence,
                            cot_error *err)
{
    const uint32_t *genes = evidence->genes, top = in->question->top;
    const size_t count = top > 0 ? COT_MIN(top, ledger->article_count) : ledger->article_count;
    const cot_subject subject = {{genes[0], genes[1]},
                                 cot_lists_at(&ledger->by_gene, genes[0]),
                                 cot_lists_length(&ledger->by_gene, genes[0]),
                                 COT_MAX(READ_PER_CITATION * count, FEWEST_READ)};
    if (!(evidence->citations = cot_alloc(count, sizeof(cot_citation *))))
        return cot_fail_memory(err);
    const cot_status status = cot_cite_best(
        &(cot_citing){in->index, ledger, &in->query, &subject, 1, count}, evidence->citations, err);
    evidence->citation_count = status == COT_OK ? (uint32_t)count : 0;
    return status;
}

/* Adds up, for every gene, its articles with `gene` and their weight. */
static void sum_ties(const cot_ledger *ledger, uint32_t gene, uint32_t *articles, double *weights)
{
    for (size_t i = 0; i < cot_lists_length(&ledger->by_gene, gene); i++) {
        const uint32_t article = cot_lists_at(&ledger->by_gene, gene)[i];
        const cot_entry *own = cot_ledger_find(ledger, article, gene);
        for (uint32_t e = 0; e < cot_ledger_entry_count(ledger, article); e++) {
            const cot_entry *other = cot_ledger_entries(ledger, article) + e;
            const uint32_t company = cot_pair_company(ledger, article, own, other);
            if (company > COT_MOST_PAIRED_GENES)
                continue;
            articles[other->gene]++;
            weights[other->gene] += cot_pair_weight(own, other, company);
        }
    }
}

/* A go-between needs a good tie to each gene. One that has ties to everything explains little. */
static cot_status rank_go_betweens(const inquiry *in, const cot_ledger *ledger,
                                   cot_evidence *evidence, cot_error *err)
{
    const uint32_t gene_count = ledger->gene_count;
    cot_arena arena = {0};
    uint32_t *articles[2], *corpus = cot_arena_alloc(&arena, gene_count, sizeof *corpus);
    uint32_t *order = cot_arena_alloc(&arena, gene_count, sizeof *order), count = 0;
    double *weights[2];
    for (int i = 0; i < 2; i++) {
        articles[i] = cot_arena_alloc(&arena, gene_count, sizeof *articles[i]);
        weights[i] = cot_arena_alloc(&arena, gene_count, sizeof *weights[i]);
    }
    const cot_status status =
        arena.failed ? cot_fail_memory(err)
                     : cot_count_corpus(in->index, &in->question->topic, (cot_ledger_limits){0},
                                        corpus, &(uint64_t){0}, err);
    for (int i = 0; i < 2 && status == COT_OK; i++) {
        evidence->gene_articles[i] =
            (uint32_t)cot_lists_length(&ledger->by_gene, evidence->genes[i]);
        sum_ties(ledger, evidence->genes[i], articles[i], weights[i]);
    }
    for (uint32_t g = 0; g < gene_count && status == COT_OK; g++) {
        const double a = weights[0][g], b = weights[1][g];
        if (a > 0 && b > 0 && g != evidence->genes[0] && g != evidence->genes[1]) {
            weights[0][g] = 2 * a * b / (a + b) / pow(corpus[g], 0.4);
            order[count++] = g;
        }
    }
    cot_sort_by_score(order, count, weights[0]);
    evidence->go_between_count = COT_MIN(count, (uint32_t)COT_MOST_GO_BETWEENS);
    for (uint32_t i = 0; i < evidence->go_between_count; i++) {
        const uint32_t g = order[i];
        evidence->go_betweens[i] =
            (cot_go_between){g, {articles[0][g], articles[1][g]}, weights[0][g]};
    }
    cot_arena_free(&arena);
    return status;
}

static cot_status answer(const inquiry *in, cot_evidence *evidence, cot_error *err)
{
    const uint32_t *genes = evidence->genes;
    cot_ledger ledger;
    if (read_articles(in, true, evidence, &ledger, err) != COT_OK)
        return err->status;
    evidence->articles = ledger.article_count;
    for (uint32_t a = 0; a < ledger.article_count; a++)
        evidence->naming_articles += cot_ledger_find(&ledger, a, genes[0])->mentions > 0 &&
                                     cot_ledger_find(&ledger, a, genes[1])->mentions > 0;
    cot_status status = cite_best(in, &ledger, evidence, err);
    cot_ledger_free(&ledger);
    evidence->are_apart = genes[0] != genes[1] && (evidence->knows_text ? evidence->naming_articles
                                                                        : evidence->articles) == 0;
    if (status != COT_OK || !evidence->are_apart)
        return status;
    status = read_articles(in, false, evidence, &ledger, err);
    if (status == COT_OK)
        status = rank_go_betweens(in, &ledger, evidence, err);
    cot_ledger_free(&ledger);
    return status;
}

static cot_status resolve(const cot_index *index, const char *const names[2], uint32_t genes[2],
                          cot_error *err)
{
    const cot_nomenclature *nomenclature = cot_index_nomenclature(index);
    if (!names[0])
        return cot_fail(err, COT_ERR_USAGE, "name a gene");
    if (cot_resolve_as_used(index, names[0], &genes[0], err) != COT_OK)
        return err->status;
    genes[1] = genes[0];
    if (names[1] && cot_resolve_as_used(index, names[1], &genes[1], err) != COT_OK)
        return err->status;
    if (names[1] && genes[0] == genes[1])
        return cot_fail(err, COT_ERR_USAGE, "'%.60s' and '%.60s' are one gene, %s", names[0],
                        names[1], cot_gene_at(nomenclature, genes[0]).symbol);
    return COT_OK;
}

cot_status cot_evidence_find(const cot_index *index, const cot_evidence_question *question,
                             cot_evidence *evidence, cot_error *err)
{
    const cot_topic *topic = &question->topic;
    *evidence = (cot_evidence){.link_source = cot_link_source(index),
                               .knows_text = cot_index_describe(index)->has_tags &&
                                             topic->gene_source != COT_GENES_LINKED};
    inquiry in = {index, question, .has_topic = topic->query || cot_topic_has_pmids(topic)};
    cot_status status = resolve(index, question->genes, evidence->genes, err);
    if (status == COT_OK && topic->query)
        status = cot_query_bind(index, topic, &in.query, err);
    if (status == COT_OK && in.has_topic)
        status = select_topic(&in, evidence->genes, err);
    if (status == COT_OK && in.has_topic)
        cot_selection_log(&in.topic);
    if (status == COT_OK)
        status = answer(&in, evidence, err);
    cot_query_free(&in.query);
    cot_selection_free(&in.topic);
    if (status != COT_OK)
        cot_evidence_free(evidence);
    return status;
}

void cot_evidence_free(cot_evidence *evidence)
{
    for (uint32_t i = 0; i < evidence->citation_count; i++)
        free(evidence->citations[i]);
    free((void *)evidence->citations);
    *evidence = (cot_evidence){0};
}
