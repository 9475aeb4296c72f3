#include "related/corpus_terms.h"

#include "base/log.h"
#include "base/memory.h"
#include "related/nearest.h"
#include "text/term_matrix.h"

#include <coterie/runtime.h>
#include <omp.h>
#include <stdio.h>

#define KEPT_BYTES ((size_t)256 << 20)
#define ARTICLE_BYTES (100 * sizeof(cot_term_weight)) /* of a typical abstract */

typedef struct {
    const cot_index *index;
    const uint32_t *documents;
    uint32_t *pmids;
    cot_index_reader *readers; /* by thread */
} article_source;

static cot_status read_article(void *context, unsigned worker, uint32_t row, cot_term_sink *sink,
                               cot_error *err)
{
    const article_source *source = context;
    cot_index_reader *reader = &source->readers[worker];
    if (cot_index_read(source->index, source->documents[row], reader, err) != COT_OK)
        return err->status;
    const cot_article *article = &reader->article;
    source->pmids[row] = article->pmid;
    cot_term_sink_add_text(sink, article->text, article->title_length, 2);
    cot_term_sink_add_text(sink, article->text + article->title_length,
                           article->text_length - article->title_length, 1);
    for (size_t i = 0; i < article->heading_count; i++) {
        char term[256];
        snprintf(term, sizeof term, "mesh:%s", article->headings[i].name);
        cot_term_sink_add_term(sink, term, strlen(term), 1);
    }
    return COT_OK;
}

/* Also gives `rows` its count and PMIDs. */
static cot_status count_terms(const cot_index *index, const uint32_t *documents, uint32_t count,
                              cot_term_matrix *matrix, cot_term_rows *rows, cot_error *err)
{
    const size_t threads = (size_t)omp_get_max_threads();
    *rows = (cot_term_rows){count, cot_alloc(count, sizeof *rows->pmids)};
    article_source articles = {index, documents, rows->pmids,
                               cot_alloc(threads, sizeof *articles.readers)};
    const cot_document_source source = {count, read_article, &articles};
    const cot_status status =
        rows->pmids && articles.readers
            ? cot_term_matrix_build(&source, &(cot_term_options){.stem = true}, matrix, err)
            : cot_fail_memory(err);
    for (size_t i = 0; articles.readers && i < threads; i++)
        cot_index_reader_free(&articles.readers[i]);
    free(articles.readers);
    return status;
}

static uint32_t local_weight(uint32_t count, uint32_t length)
{
    return (uint32_t)(cot_pmra_local(count, length) * COT_PMRA_UNIT + 0.5);
}

/* Terms whose weight rounds to zero go, which leaves under 2,500 in an article of any length. */
static size_t weigh_article(const cot_term_matrix *matrix, uint32_t row, const uint32_t *numbers,
                            cot_term_weight *weights)
{
    const uint32_t *terms = cot_lists_at(&matrix->documents, row);
    const float *counts = matrix->counts + matrix->documents.offsets[row];
    const size_t term_count = cot_lists_length(&matrix->documents, row);
    uint32_t length = 0, by_count[16] = {0};
    for (size_t i = 0; i < term_count; i++)
        length += (uint32_t)counts[i];
    size_t kept = 0;
    for (size_t i = 0; i < term_count; i++) {
        const uint32_t count = (uint32_t)counts[i], slot = count < COT_COUNT(by_count) ? count : 0;
        if (slot == 0 || by_count[slot] == 0)
            by_count[slot] = local_weight(count, length);
        weights[kept] = (cot_term_weight){numbers[terms[i]], by_count[slot]};
        kept += weights[kept].term != COT_NONE && weights[kept].weight > 0;
    }
    return kept;
}

/* Adds each known term's articles to `frequencies`, if that is given. */
static cot_status weigh_articles(const cot_term_matrix *matrix, const cot_names *known,
                                 uint64_t *frequencies, cot_term_rows *rows, cot_error *err)
{
    uint32_t *numbers = cot_alloc(matrix->terms.count, sizeof *numbers);
    rows->offsets = cot_alloc((size_t)rows->count + 1, sizeof *rows->offsets);
    rows->terms = cot_alloc(cot_lists_total(&matrix->documents), sizeof *rows->terms);
    if (!numbers || !rows->offsets || !rows->terms) {
        free(numbers);
        return cot_fail_memory(err);
    }
#pragma omp parallel for
    for (uint32_t t = 0; t < matrix->terms.count; t++) {
        numbers[t] = cot_names_find(known, cot_names_at(&matrix->terms, t),
                                    cot_names_length(&matrix->terms, t));
        if (frequencies && numbers[t] != COT_NONE)
            frequencies[numbers[t]] += matrix->document_counts[t];
    }
    for (uint32_t row = 0; row < rows->count; row++)
        rows->offsets[row + 1] =
            rows->offsets[row] +
            weigh_article(matrix, row, numbers, rows->terms + rows->offsets[row]);
    free(numbers);
    return COT_OK;
}

static cot_status read_block(const cot_corpus_terms *corpus, uint32_t number, uint64_t *frequencies,
                             cot_term_rows *block, cot_error *err)
{
    const uint32_t first = number * COT_NEAREST_BLOCK;
    const uint32_t count = COT_MIN(corpus->articles.count - first, COT_NEAREST_BLOCK);
    cot_term_matrix matrix = {0};
    cot_status status =
        count_terms(corpus->index, corpus->articles.documents + first, count, &matrix, block, err);
    if (status == COT_OK)
        status = weigh_articles(&matrix, &corpus->terms, frequencies, block, err);
    cot_term_matrix_free(&matrix);
    return status;
}

static cot_status count_frequencies(cot_corpus_terms *corpus, uint64_t *frequencies, cot_error *err)
{
    cot_progress progress = cot_progress_start("Counting terms", corpus->block_count);
    cot_status status = COT_OK;
    size_t bytes = 0;
    for (uint32_t b = 0; status == COT_OK && b < corpus->block_count; b++) {
        cot_term_rows *block = &corpus->blocks[b];
        if (cot_stop_requested())
            status = cot_fail(err, COT_INTERRUPTED, "stopped");
        else
            status = read_block(corpus, b, frequencies, block, err);
        if (status == COT_OK)
            bytes += block->offsets[block->count] * sizeof *block->terms;
        if (bytes > KEPT_BYTES)
            cot_term_rows_free(block);
        cot_progress_advance(&progress, 1);
    }
    cot_progress_finish(&progress);
    return status;
}

static void apply_idf(cot_term_rows *kernels, const uint64_t *frequencies, uint32_t article_count)
{
    uint64_t kept = 0, next = 0;
    for (uint32_t kernel = 0; kernel < kernels->count; kernel++) {
        for (; next < kernels->offsets[kernel + 1]; next++) {
            cot_term_weight term = kernels->terms[next];
            term.weight =
                (uint32_t)(term.weight * cot_pmra_idf(frequencies[term.term], article_count) + 0.5);
            if (term.weight > 0)
                kernels->terms[kept++] = term;
        }
        kernels->offsets[kernel + 1] = kept;
    }
}

static int compare_heaviest_first(const void *left, const void *right)
{
    const cot_term_weight *a = left, *b = right;
    return (a->weight < b->weight) - (a->weight > b->weight);
}

static void sort_terms(cot_term_rows *kernels)
{
#pragma omp parallel for
    for (uint32_t kernel = 0; kernel < kernels->count; kernel++)
        qsort(kernels->terms + kernels->offsets[kernel],
              kernels->offsets[kernel + 1] - kernels->offsets[kernel], sizeof *kernels->terms,
              compare_heaviest_first);
}

uint64_t cot_corpus_terms_bytes(const cot_index *index, uint32_t kernel_count)
{
    const uint64_t articles = cot_index_describe(index)->article_count;
    /* While they are counted, a row's terms exist three times. */
    return 3 * (kernel_count + COT_MIN(articles, COT_NEAREST_BLOCK)) * ARTICLE_BYTES +
           COT_MIN(articles * ARTICLE_BYTES, KEPT_BYTES) + articles * 2 * sizeof(uint32_t);
}

cot_status cot_corpus_terms_open(const cot_index *index, const uint32_t *documents,
                                 uint32_t kernel_count, cot_corpus_terms *corpus, cot_error *err)
{
    *corpus = (cot_corpus_terms){index};
    cot_term_matrix matrix = {0};
    cot_status status = count_terms(index, documents, kernel_count, &matrix, &corpus->kernels, err);
    if (status == COT_OK)
        status = weigh_articles(&matrix, &matrix.terms, NULL, &corpus->kernels, err);
    corpus->terms = matrix.terms;
    matrix.terms = (cot_names){0};
    cot_term_matrix_free(&matrix);
    if (status == COT_OK)
        status = cot_index_select(index, &(cot_topic){0}, &corpus->articles, err);
    if (status != COT_OK)
        return status;

    corpus->block_count = (corpus->articles.count + COT_NEAREST_BLOCK - 1) / COT_NEAREST_BLOCK;
    corpus->blocks = cot_alloc(corpus->block_count, sizeof *corpus->blocks);
    uint64_t *frequencies = cot_alloc(corpus->terms.count, sizeof *frequencies);
    status = corpus->blocks && frequencies ? count_frequencies(corpus, frequencies, err)
                                           : cot_fail_memory(err);
    if (status == COT_OK) {
        apply_idf(&corpus->kernels, frequencies, corpus->articles.count);
        sort_terms(&corpus->kernels);
    }
    free(frequencies);
    return status;
}

cot_status cot_corpus_terms_take(cot_corpus_terms *corpus, uint32_t number, cot_term_rows *block,
                                 cot_error *err)
{
    *block = corpus->blocks[number];
    corpus->blocks[number] = (cot_term_rows){0};
    return block->count ? COT_OK : read_block(corpus, number, NULL, block, err);
}

void cot_corpus_terms_free(cot_corpus_terms *corpus)
{
    for (uint32_t b = 0; corpus->blocks && b < corpus->block_count; b++)
        cot_term_rows_free(&corpus->blocks[b]);
    free(corpus->blocks);
    cot_term_rows_free(&corpus->kernels);
    cot_names_free(&corpus->terms);
    cot_selection_free(&corpus->articles);
    *corpus = (cot_corpus_terms){0};
}
