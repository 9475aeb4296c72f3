#include "related/postings.h"

#include "base/share.h"

enum { BATCH = 128 };

cot_status cot_probe_terms_find(const cot_queries *queries, const uint32_t *kernels,
                                uint32_t kernel_count, cot_probe_terms *terms, cot_error *err)
{
    bool *is_probe = cot_alloc(queries->term_count, sizeof *is_probe);
    *terms = (cot_probe_terms){is_probe, cot_alloc(queries->term_count, sizeof(uint32_t))};
    if (!is_probe || !terms->list_of_term)
        return cot_fail_memory(err);
#pragma omp parallel for schedule(dynamic, 256)
    for (uint32_t i = 0; i < kernel_count; i++) {
        const uint32_t *own = queries->rows.items[kernels[i]].terms;
        for (uint32_t p = 0; p < queries->probes[kernels[i]].count; p++)
            if (!__atomic_load_n(&is_probe[own[p] >> COT_COUNT_BITS], __ATOMIC_RELAXED))
                __atomic_store_n(&is_probe[own[p] >> COT_COUNT_BITS], true, __ATOMIC_RELAXED);
    }
    uint32_t count = 0;
    for (uint32_t term = 0; term < queries->term_count; term++) {
        terms->list_of_term[term] = count;
        count += is_probe[term];
    }
    terms->count = count;
    return COT_OK;
}

void cot_probe_terms_free(cot_probe_terms *terms)
{
    free(terms->is_probe);
    free(terms->list_of_term);
    *terms = (cot_probe_terms){0};
}

typedef struct {
    const cot_term_row *articles;
    const cot_queries *queries;
    cot_probe_terms terms;
    uint32_t *postings;
} posting_job;

static void deal_terms(void *context, cot_piece piece, uint64_t *places, bool filling)
{
    const posting_job job = *(const posting_job *)context;
    for (size_t position = piece.first; position < piece.end; position++) {
        const cot_term_row article = job.articles[position];
        const uint32_t *locals = (*job.queries->locals)[article.length];
        for (uint32_t at = 0; at < article.count;) {
            /* Whether a term is a probe cannot be predicted, so this does not branch on it. */
            uint32_t terms[BATCH], count = 0;
            for (const uint32_t stop = COT_MIN(article.count, at + BATCH); at < stop; at++) {
                terms[count] = article.terms[at];
                count += job.terms.is_probe[article.terms[at] >> COT_COUNT_BITS];
            }
            for (uint32_t i = 0; i < count; i++) {
                const uint64_t place = places[job.terms.list_of_term[terms[i] >> COT_COUNT_BITS]]++;
                if (filling)
                    job.postings[place] = (uint32_t)position << 8 |
                                          COT_MIN(locals[terms[i] & COT_COUNT_MASK] >> 16, 255);
            }
        }
    }
}

cot_status cot_make_postings(const cot_term_rows *articles, const cot_queries *queries,
                             const cot_probe_terms *terms, cot_postings *postings, cot_error *err)
{
    size_t most = 0;
#pragma omp parallel for schedule(dynamic, 16384) reduction(+ : most)
    for (uint32_t i = 0; i < articles->count; i++)
        most += articles->items[i].count;
    cot_lists *lists = &postings->lists;
    if (!lists->values || most > postings->capacity) {
        cot_lists_free(lists);
        postings->capacity = most + most / 16;
        lists->values = articles->is_scattered
                            ? cot_alloc_dealt(postings->capacity, sizeof *lists->values)
                            : cot_alloc_sparse(postings->capacity, sizeof *lists->values);
    }
    free(lists->offsets);
    posting_job job = {articles->items, queries, *terms, lists->values};
    const cot_dealing dealing = {articles->count, most, terms->count, deal_terms, &job};
    *lists = (cot_lists){terms->count, job.postings ? cot_deal(&dealing) : NULL, job.postings};
    return lists->offsets ? COT_OK : cot_fail_memory(err);
}
