#include "evidence/tour.h"

#include "base/memory.h"
#include "base/pairs.h"
#include "base/sort.h"
#include "evidence/index_pass.h"
#include "index/reader.h"

#include <stdlib.h>

enum { MOST_LEGS = 1024, LEAST_LEG_STOPS = 256, LEAST_DOCUMENTS_APART = 64, PIECE_ITEMS = 8192 };

typedef struct {
    const cot_tour *tour;
    uint64_t *stops; /* document and item */
} route;

static void list_stops(void *context, cot_piece piece)
{
    const route *r = context;
    for (size_t i = piece.first; i < piece.end; i++) {
        const uint32_t article = r->tour->articles[i];
        r->stops[i] =
            cot_pair(article == COT_NONE ? COT_NONE : r->tour->ledger->articles[article].document,
                     (uint32_t)i);
    }
}

static uint32_t document_of(const void *context, size_t stop)
{
    return cot_pair_first(((const route *)context)->stops[stop]);
}

/* Stops that lie close together are better served by the system's own reading ahead. */
static void expect_stops(const route *r, cot_piece leg)
{
    if (document_of(r, leg.end - 1) - document_of(r, leg.first) <
        (leg.end - leg.first) * LEAST_DOCUMENTS_APART)
        return;
    uint32_t last_block = COT_NONE;
    for (size_t at = leg.first; at < leg.end; at++)
        cot_index_expect(r->tour->index, &last_block, document_of(r, at));
}

static cot_status travel(void *context, cot_piece leg, cot_error *err)
{
    const route *r = context;
    expect_stops(r, leg);
    cot_citer citer = {r->tour->index, r->tour->ledger};
    cot_status status = COT_OK;
    for (size_t at = leg.first; at < leg.end && status == COT_OK; at++)
        status = r->tour->visit(r->tour->context, &citer, cot_pair_second(r->stops[at]), err);
    cot_citer_free(&citer);
    return status;
}

cot_status cot_tour_articles(const cot_tour *tour, cot_error *err)
{
    route r = {tour, cot_alloc(tour->count, sizeof *r.stops)};
    if (!r.stops)
        return cot_fail_memory(err);
    cot_share(tour->count, PIECE_ITEMS, list_stops, &r);
    cot_status status = cot_sort_shared(r.stops, tour->count) ? COT_OK : cot_fail_memory(err);
    if (status == COT_OK) {
        const size_t count = cot_lower_bound_u64(r.stops, tour->count, cot_pair(COT_NONE, 0));
        const size_t leg_stops = COT_MAX(cot_piece_count(count, MOST_LEGS), LEAST_LEG_STOPS);
        status = cot_pass_over_index(
            &(cot_index_pass){tour->index, count, leg_stops, document_of, travel, &r}, err);
    }
    free(r.stops);
    return status;
}
