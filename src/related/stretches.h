/* Work on all threads that walks through an index, without keeping all of it mapped. */
#ifndef COT_RELATED_STRETCHES_H
#define COT_RELATED_STRETCHES_H

#include "base/share.h"

#include <coterie/index.h>

typedef struct {
    size_t count, piece_size;
    uint32_t span; /* how many of the index's documents the items are spread over, in order */
    cot_status (*work)(void *context, cot_piece piece, cot_error *err);
    void *context;
} cot_walk;

/* Returns places in `documents`, for free(), in about the order in which the index holds them; NULL
 * when out of memory. PMIDs in a row may lie in many segments, each with a vocabulary to cache. */
COT_MUST_USE uint32_t *cot_order_visits(const cot_index *index, const uint32_t *documents,
                                        uint32_t count);

/* As cot_share_fallible, and may return COT_INTERRUPTED. */
COT_MUST_USE cot_status cot_walk_index(const cot_index *index, cot_walk walk, cot_error *err);
void cot_release_segments(const cot_index *index);

#endif
