#include "evidence/citations.h"

#include "base/error.h"
#include "base/files.h"
#include "base/sort.h"
#include "evidence/sentence_model.h"
#include "evidence/topic_words.h"

#include <stdlib.h>

/* A sentence that has none of the topic's words keeps this share of its score. */
static const float OFF_TOPIC = 0.5F;

typedef struct {
    const cot_article *article;
    const cot_mention *mentions;
    size_t mention_count;
} tagged_text;

typedef struct {
    cot_sentence anywhere, in_abstract;
    float score, abstract_score;
} best_sentences;

const char *cot_basis_name(cot_basis basis)
{
    return (const char *const[]){"sentence", "abstract", "link"}[basis];
}

const char *cot_link_source(const cot_index *index)
{
    const cot_index_facts *facts = cot_index_describe(index);
    for (size_t i = facts->input_count; i-- > 0;)
        if (facts->inputs[i].kind == COT_INPUT_LINKS)
            return cot_path_name(facts->inputs[i].path);
    return NULL;
}

/* The title, or its first sentence if it is too long to quote. */
static cot_sentence title_of(const cot_article *article)
{
    cot_sentence title = {0, article->title_length};
    if (title.end > COT_MAX_SENTENCE_BYTES) {
        title.end = 0;
        cot_next_sentence(article->text, article->title_length, &title);
    }
    return title;
}

static int compare_passages(const void *left, const void *right)
{
    const cot_passage *a = left, *b = right;
    return a->basis != b->basis       ? COT_COMPARE(a->basis, b->basis)
           : a->score != b->score     ? COT_COMPARE(b->score, a->score)
           : a->promise != b->promise ? COT_COMPARE(b->promise, a->promise)
                                      : COT_COMPARE(b->article, a->article);
}

/* Judges an article by its stored facts. A link promises more the fewer genes share it. */
static cot_passage appraise(const cot_ledger *ledger, uint32_t article, const uint32_t genes[2])
{
    const cot_entry *a = cot_ledger_find(ledger, article, genes[0]);
    const cot_entry *b = cot_ledger_find(ledger, article, genes[1]);
    cot_passage passage = {article,
                           COT_BASIS_LINK,
                           {a->mentions > 0, b->mentions > 0},
                           {a->is_orthologue, b->is_orthologue}};
    if (a->mentions == 0 || b->mentions == 0) {
        passage.promise = 1 / (float)cot_ledger_entry_count(ledger, article);
        return passage;
    }
    cot_cues cues;
    cot_describe_article(a, b, ledger->articles[article].tagged_count, &cues);
    passage.basis = a == b || a->sentences & b->sentences ? COT_BASIS_SENTENCE : COT_BASIS_ABSTRACT;
    passage.promise = a->probability * b->probability * cot_article_promise(&cues, a != b);
    return passage;
}

static bool names_both(const cot_mention *mentions, size_t count, const uint32_t genes[2])
{
    bool first = false, second = false;
    for (size_t i = 0; i < count; i++) {
        first |= mentions[i].gene == genes[0];
        second |= mentions[i].gene == genes[1];
    }
    return first && second;
}

/* Among the sentences that name both genes, which may be the same. */
static best_sentences find_best(const cot_citer *citer, const tagged_text *text, uint32_t place,
                                const uint32_t genes[2])
{
    const cot_entry *a = cot_ledger_find(citer->ledger, place, genes[0]);
    const cot_entry *b = cot_ledger_find(citer->ledger, place, genes[1]);
    const float certainty = a == b ? a->probability : a->probability * b->probability;
    const cot_article *article = text->article;
    cot_cues cues;
    cot_describe_article(a, b, citer->ledger->articles[place].tagged_count, &cues);
    best_sentences best = {.score = -1, .abstract_score = -1};
    cot_sentence sentence = title_of(article);
    size_t next = 0;
    do {
        const cot_mention *own = text->mentions + next;
        size_t count = 0;
        for (; next < text->mention_count && text->mentions[next].start < sentence.end; next++)
            count++;
        if (!names_both(own, count, genes))
            continue;
        cot_describe_sentence(article, sentence, own, count, genes, &cues);
        const float fit = cot_topic_fit(citer->topic, article->text, sentence);
        const float score =
            certainty * cot_sentence_merit(&cues, a != b) * (OFF_TOPIC + (1 - OFF_TOPIC) * fit);
        if (score > best.score) {
            best.score = score;
            best.anywhere = sentence;
        }
        if (score > best.abstract_score && sentence.start >= article->title_length) {
            best.abstract_score = score;
            best.in_abstract = sentence;
        }
    } while (next < text->mention_count &&
             cot_next_sentence(article->text,
                               sentence.end < article->title_length ? article->title_length
                                                                    : article->text_length,
                               &sentence));
    return best;
}

cot_status cot_citer_read(cot_citer *citer, uint32_t place, cot_error *err)
{
    const uint32_t document = citer->ledger->articles[place].document;
    if (!citer->has_read || citer->document != document) {
        citer->document = document;
        citer->has_read = cot_index_read(citer->index, document, &citer->reader, err) == COT_OK;
    }
    return citer->has_read ? COT_OK : err->status;
}

static cot_status read_text(cot_citer *citer, uint32_t place, tagged_text *text, cot_error *err)
{
    text->article = &citer->reader.article;
    if (cot_citer_read(citer, place, err) != COT_OK)
        return err->status;
    const cot_status status =
        cot_index_read_mentions(citer->index, citer->document, &citer->reader, err);
    text->mentions = citer->reader.mentions;
    text->mention_count = citer->reader.mention_count;
    return status;
}

cot_status cot_read_passage(cot_citer *citer, const uint32_t genes[2], cot_passage *passage,
                            cot_error *err)
{
    tagged_text text;
    if (!passage->is_named[0] && !passage->is_named[1])
        return COT_OK;
    if (read_text(citer, passage->article, &text, err) != COT_OK)
        return err->status;
    if (passage->basis != COT_BASIS_LINK) {
        const best_sentences best = find_best(citer, &text, passage->article, genes);
        passage->basis = best.score >= 0 ? COT_BASIS_SENTENCE : COT_BASIS_ABSTRACT;
        if (best.score >= 0) {
            passage->score = best.score;
            passage->sentences[0] = best.anywhere;
            if (best.anywhere.start != best.in_abstract.start)
                passage->sentences[1] = best.in_abstract;
            return COT_OK;
        }
    }
    cot_sentence *next = passage->sentences;
    for (int i = 0; i < 2; i++)
        if (passage->is_named[i])
            *next++ = find_best(citer, &text, passage->article, (uint32_t[]){genes[i], genes[i]})
                          .anywhere;
    if (next == passage->sentences + 2 && next[-1].start < next[-2].start) {
        const cot_sentence earlier = next[-1];
        next[-1] = next[-2];
        next[-2] = earlier;
    }
    return COT_OK;
}

void cot_rank_passages(cot_passage *passages, size_t count)
{
    if (count > 1)
        qsort(passages, count, sizeof *passages, compare_passages);
}

static void keep_best(cot_citer *citer, size_t count)
{
    cot_rank_passages(citer->passages, citer->passage_count);
    citer->passage_count = COT_MIN(citer->passage_count, count);
}

/* Sorts only when the list has doubled, and skips what cannot beat the last one kept. */
cot_status cot_shortlist_passages(cot_citer *citer, const cot_subject *subject, cot_error *err)
{
    const size_t wanted = COT_MIN(subject->read_count, subject->article_count);
    citer->passage_count = 0;
    if (wanted == 0)
        return COT_OK;
    if (!COT_RESERVE(citer->passages, citer->passage_capacity, 2 * wanted))
        return cot_fail_memory(err);
    const cot_passage *bar = NULL;
    for (size_t i = subject->article_count; i-- > 0;) {
        const cot_passage passage = appraise(citer->ledger, subject->articles[i], subject->genes);
        if (bar && compare_passages(&passage, bar) > 0)
            continue;
        citer->passages[citer->passage_count++] = passage;
        if (citer->passage_count == 2 * wanted) {
            keep_best(citer, wanted);
            bar = &citer->passages[wanted - 1];
        }
    }
    if (citer->passage_count > wanted)
        keep_best(citer, wanted);
    return COT_OK;
}

/* Copies a span and its marks to where `marks` and `bytes` point, and moves them on. */
static cot_quote quote(const tagged_text *text, cot_sentence span, const uint32_t genes[2],
                       cot_mention **marks, char **bytes)
{
    cot_quote quoted = {*bytes, *marks};
    *bytes = (char *)mempcpy(*bytes, text->article->text + span.start, span.end - span.start) + 1;
    for (size_t i = 0; i < text->mention_count && text->mentions[i].start < span.end; i++) {
        const cot_mention mention = text->mentions[i];
        if (mention.start >= span.start &&
            (!genes || mention.gene == genes[0] || mention.gene == genes[1]))
            (*marks)[quoted.mark_count++] = (cot_mention){
                (uint32_t)(mention.start - span.start),
                (uint32_t)(COT_MIN(mention.end, span.end) - span.start), mention.gene};
    }
    *marks += quoted.mark_count;
    return quoted;
}

cot_status cot_cite(cot_citer *citer, const uint32_t genes[2], const cot_passage *passage,
                    cot_citation **citation, cot_error *err)
{
    tagged_text text;
    *citation = NULL;
    if (read_text(citer, passage->article, &text, err) != COT_OK)
        return err->status;
    const cot_article *article = text.article;
    const cot_sentence spans[] = {title_of(article), passage->sentences[0], passage->sentences[1]};
    size_t mark_count = 0, byte_count = strlen(article->journal) + 1;
    for (size_t s = 0; s < COT_COUNT(spans); s++) {
        byte_count += spans[s].end - spans[s].start + 1;
        for (size_t i = 0; i < text.mention_count; i++)
            mark_count += text.mentions[i].start - spans[s].start < spans[s].end - spans[s].start;
    }
    cot_citation *made = cot_alloc(1, sizeof *made + mark_count * sizeof(cot_mention) + byte_count);
    if (!made)
        return cot_fail_memory(err);
    cot_mention *marks = (cot_mention *)(made + 1);
    char *bytes = (char *)(marks + mark_count);
    *made = (cot_citation){.pmid = article->pmid,
                           .year = article->year,
                           .flags = article->flags,
                           .gene_count = cot_ledger_entry_count(citer->ledger, passage->article),
                           .basis = passage->basis,
                           .is_named = {passage->is_named[0], passage->is_named[1]},
                           .is_orthologue = {passage->is_orthologue[0], passage->is_orthologue[1]},
                           .score = passage->score};
    made->title = quote(&text, spans[0], genes, &marks, &bytes);
    for (int i = 0; i < 2; i++)
        made->sentences[i] = quote(&text, spans[i + 1], genes, &marks, &bytes);
    made->journal = memcpy(bytes, article->journal, strlen(article->journal) + 1);
    *citation = made;
    return COT_OK;
}

size_t cot_matched_words(const cot_citation *citation, uint32_t gene, const char **words)
{
    *words = "";
    for (const cot_quote *quoted = citation->sentences; quoted < citation->sentences + 2; quoted++)
        for (size_t m = 0; m < quoted->mark_count; m++)
            if (quoted->marks[m].gene == gene) {
                *words = quoted->text + quoted->marks[m].start;
                return quoted->marks[m].end - quoted->marks[m].start;
            }
    return 0;
}

void cot_citer_free(cot_citer *citer)
{
    free(citer->passages);
    cot_index_reader_free(&citer->reader);
    *citer = (cot_citer){0};
}
