#include "evidence/variant_sentences.h"

#include "base/error.h"
#include "evidence/topic_words.h"
#include "evidence/tour.h"
#include "index/gene_facts.h"
#include "index/query/select.h"

#include <stdlib.h>

typedef struct {
    const cot_query *topic;
    cot_query words;
    uint32_t *articles; /* places in the ledger */
    size_t count;
    uint32_t *by_gene;
} survey;

/* Of the sentence bits in `wanted`, those that meet both queries. */
static uint32_t find_fitting(const survey *s, const cot_article *article, uint32_t wanted)
{
    uint32_t found = 0;
    cot_sentence sentence = {0, article->title_length};
    for (uint32_t bit = COT_TITLE_BIT; bit != 0 && bit <= wanted; bit <<= 1) {
        if (wanted & bit && cot_topic_fit(s->topic, article->text, sentence) == 1 &&
            cot_topic_fit(&s->words, article->text, sentence) == 1)
            found |= bit;
        if (!cot_next_sentence(article->text, article->text_length, &sentence))
            break;
    }
    return found;
}

static cot_status count_article(void *context, cot_citer *citer, size_t item, cot_error *err)
{
    const survey *s = context;
    const cot_entry *entries = cot_ledger_entries(citer->ledger, s->articles[item]);
    const uint32_t count = cot_ledger_entry_count(citer->ledger, s->articles[item]);
    uint32_t bits = 0;
    for (uint32_t e = 0; e < count; e++)
        bits |= entries[e].sentences;
    if (cot_citer_read(citer, s->articles[item], err) != COT_OK)
        return err->status;
    bits = find_fitting(s, &citer->reader.article, bits);
    for (uint32_t e = 0; e < count; e++)
        if (entries[e].sentences & bits) {
#pragma omp atomic
            s->by_gene[entries[e].gene]++;
        }
    return COT_OK;
}

static cot_status list_articles(const cot_index *index, const cot_ledger *ledger, survey *s,
                                cot_error *err)
{
    const cot_topic wanted = {.query = cot_variant_words, .keep_retracted = true};
    uint32_t *documents = s->articles, count = 0;
    for (uint32_t a = 0; a < ledger->article_count; a++)
        if (ledger->articles[a].tagged_count > 0)
            documents[count++] = ledger->articles[a].document;
    cot_selection found = {0};
    if (count > 0 &&
        cot_index_select_among(index, &wanted, documents, count, &found, err) != COT_OK)
        return err->status;
    for (uint32_t a = 0; a < ledger->article_count && s->count < found.count; a++)
        if (ledger->articles[a].pmid == found.pmids[s->count])
            s->articles[s->count++] = a;
    cot_selection_free(&found);
    return COT_OK;
}

cot_status cot_count_variant_articles(const cot_index *index, const cot_ledger *ledger,
                                      const cot_query *topic, uint32_t *by_gene, cot_error *err)
{
    survey s = {topic, .articles = cot_alloc(ledger->article_count, sizeof *s.articles)};
    s.by_gene = by_gene;
    cot_status status = s.articles ? list_articles(index, ledger, &s, err) : cot_fail_memory(err);
    if (status == COT_OK)
        status = cot_query_parse(cot_variant_words, (cot_bytes){0}, &s.words, err);
    if (status == COT_OK)
        status = cot_tour_articles(
            &(cot_tour){index, ledger, s.articles, s.count, count_article, &s}, err);
    cot_query_free(&s.words);
    free(s.articles);
    return status;
}
