#include "related/postings.h"

#include "base/share.h"

enum { BATCH = 128 };

typedef struct {
    const cot_term_row *articles;
    const cot_queries *queries;
    const bool *wanted;
    uint32_t *postings;
} posting_job;

static void deal_terms(void *context, cot_piece piece, uint64_t *places, bool filling)
{
    const posting_job job = *(const posting_job *)context;
    for (size_t position = piece.first; position < piece.end; position++) {
        const cot_term_row article = job.articles[position];
        const uint32_t *locals = (*job.queries->locals)[article.length];
        for (uint32_t at = 0; at < article.count;) {
            /* Whether a term is wanted cannot be predicted, so this does not branch on it. */
            uint32_t terms[BATCH], count = 0;
            for (const uint32_t stop = COT_MIN(article.count, at + BATCH); at < stop; at++) {
                terms[count] = article.terms[at];
                count += job.wanted[article.terms[at] >> COT_COUNT_BITS];
            }
            for (uint32_t i = 0; i < count; i++) {
                const uint64_t place = places[terms[i] >> COT_COUNT_BITS]++;
                if (filling)
                    job.postings[place] = (uint32_t)position << 8 |
                                          COT_MIN(locals[terms[i] & COT_COUNT_MASK] >> 16, 255);
            }
        }
    }
}

cot_status cot_make_postings(const cot_term_rows *articles, const cot_queries *queries,
                             const bool *wanted, cot_lists *postings, cot_error *err)
{
    size_t most = 0;
    for (uint32_t i = 0; i < articles->count; i++)
        most += articles->items[i].count;
    posting_job job = {articles->items, queries, wanted, cot_alloc(most, sizeof *job.postings)};
    const cot_dealing dealing = {articles->count, most, queries->term_count, deal_terms, &job};
    *postings =
        (cot_lists){queries->term_count, job.postings ? cot_deal(&dealing) : NULL, job.postings};
    return postings->offsets ? COT_OK : cot_fail_memory(err);
}
