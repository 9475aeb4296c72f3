#include "related/stretches.h"

#include "index/reader.h"

#include <coterie/runtime.h>
#include <omp.h>
#include <stdlib.h>

/* Pages are released after about STRETCH documents, or once each thread has had some pieces. */
enum { STRETCH = 1 << 19, PIECES_PER_THREAD = 8 };

enum { WARD = 4096 }; /* documents whose visits keep their order */

typedef struct {
    cot_walk walk;
    size_t first_piece;
} stretch;

static cot_status work_on_piece(void *context, cot_piece piece, cot_error *err)
{
    const stretch *own = context;
    const size_t before = own->first_piece * own->walk.piece_size;
    return own->walk.work(
        own->walk.context,
        (cot_piece){own->first_piece + piece.number, before + piece.first, before + piece.end},
        err);
}

typedef struct {
    const uint32_t *documents;
    uint32_t last_ward, *order;
} ordering;

static void deal_visits(void *context, cot_piece piece, uint64_t *places, bool filling)
{
    const ordering *job = context;
    for (size_t i = piece.first; i < piece.end; i++) {
        const uint64_t place = places[COT_MIN(job->documents[i] / WARD, job->last_ward)]++;
        if (filling)
            job->order[place] = (uint32_t)i;
    }
}

uint32_t *cot_order_visits(const cot_index *index, const uint32_t *documents, uint32_t count)
{
    ordering job = {documents, index->facts.document_count / WARD,
                    cot_alloc(count, sizeof *job.order)};
    uint64_t *starts =
        job.order ? cot_deal(&(cot_dealing){count, count, job.last_ward + 1, deal_visits, &job})
                  : NULL;
    uint32_t *order = starts ? job.order : NULL;
    if (!order)
        free(job.order);
    free(starts);
    return order;
}

void cot_release_segments(const cot_index *index)
{
#pragma omp parallel for schedule(dynamic)
    for (uint32_t block = 0; block < index->facts.block_count; block++)
        cot_index_release(index, block);
}

cot_status cot_walk_index(const cot_index *index, cot_walk walk, cot_error *err)
{
    const size_t all = cot_piece_count(walk.count, walk.piece_size);
    const size_t pieces = COT_MAX(all / (walk.span / STRETCH + 1) + 1,
                                  PIECES_PER_THREAD * (size_t)omp_get_max_threads());
    for (stretch own = {walk}; own.first_piece < all; own.first_piece += pieces) {
        const size_t left = walk.count - own.first_piece * walk.piece_size;
        if (cot_stop_requested())
            return cot_fail(err, COT_INTERRUPTED, "stopped");
        if (cot_share_fallible(COT_MIN(left, pieces * walk.piece_size), walk.piece_size,
                               work_on_piece, &own, err) != COT_OK)
            return err->status;
        if (walk.span >= STRETCH)
            cot_release_segments(index);
    }
    return COT_OK;
}
