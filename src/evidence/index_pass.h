/* One pass of all threads over documents of an index. The pages of a block are given back when the
 * last piece that reads it has ended, so the memory held does not grow with the index. */
#ifndef COT_EVIDENCE_INDEX_PASS_H
#define COT_EVIDENCE_INDEX_PASS_H

#include "base/share.h"

#include <coterie/index.h>

typedef struct {
    const cot_index *index;
    size_t count, piece_size;
    /* The item's first document. They should mostly rise. */
    uint32_t (*document_of)(const void *context, size_t item);
    cot_status (*work)(void *context, cot_piece piece, cot_error *err);
    void *context;
} cot_index_pass;

/* No piece starts after a failure, or after a request to stop. */
COT_MUST_USE cot_status cot_pass_over_index(const cot_index_pass *pass, cot_error *err);

#endif
