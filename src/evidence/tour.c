#include "evidence/tour.h"

#include "base/memory.h"
#include "base/pairs.h"
#include "base/sort.h"
#include "evidence/index_pass.h"
#include "index/reader.h"

#include <stdlib.h>

enum { MOST_LEGS = 1024, LEAST_LEG_ITEMS = 256, LEAST_DOCUMENTS_APART = 64 };

typedef struct {
    const cot_tour *tour;
    uint32_t leg_articles;
    uint64_t *stops;  /* article and item */
    uint64_t *starts; /* by leg */
} route;

static void deal_stops(void *context, cot_piece piece, uint64_t *places, bool filling)
{
    const route *r = context;
    for (size_t i = piece.first; i < piece.end; i++) {
        const uint32_t article = r->tour->articles[i];
        if (article == COT_NONE)
            continue;
        const uint64_t place = places[article / r->leg_articles]++;
        if (filling)
            r->stops[place] = cot_pair(article, (uint32_t)i);
    }
}

/* Stops that lie close together are better served by the system's own reading ahead. */
static void expect_stops(const route *r, uint64_t first, uint64_t end)
{
    const cot_ledger_article *articles = r->tour->ledger->articles;
    if (first == end || articles[cot_pair_first(r->stops[end - 1])].document -
                                articles[cot_pair_first(r->stops[first])].document <
                            (end - first) * LEAST_DOCUMENTS_APART)
        return;
    for (uint64_t at = first; at < end; at++)
        cot_index_expect(r->tour->index, articles[cot_pair_first(r->stops[at])].document);
}

static cot_status travel(void *context, cot_piece leg, cot_error *err)
{
    const route *r = context;
    const uint64_t first = r->starts[leg.first], end = r->starts[leg.end];
    cot_sort_u64(r->stops + first, end - first);
    expect_stops(r, first, end);
    cot_citer citer = {r->tour->index, r->tour->ledger};
    cot_status status = COT_OK;
    for (uint64_t at = first; at < end && status == COT_OK; at++)
        status = r->tour->visit(r->tour->context, &citer, cot_pair_second(r->stops[at]), err);
    cot_citer_free(&citer);
    return status;
}

static uint32_t first_document(const void *context, size_t leg)
{
    const route *r = context;
    const cot_ledger *ledger = r->tour->ledger;
    return ledger->articles[COT_MIN(leg * r->leg_articles, ledger->article_count - 1)].document;
}

cot_status cot_tour_articles(const cot_tour *tour, cot_error *err)
{
    if (tour->ledger->article_count == 0)
        return COT_OK;
    const uint32_t legs = (uint32_t)COT_MIN(tour->count / LEAST_LEG_ITEMS + 1, MOST_LEGS);
    route r = {tour, tour->ledger->article_count / legs + 1,
               cot_alloc_dealt(tour->count, sizeof *r.stops)};
    if (r.stops)
        r.starts = cot_deal(&(cot_dealing){tour->count, tour->count, legs, deal_stops, &r});
    const cot_status status =
        r.starts ? cot_pass_over_index(
                       &(cot_index_pass){tour->index, legs, 1, first_document, travel, &r}, err)
                 : cot_fail_memory(err);
    free(r.stops);
    free(r.starts);
    return status;
}
