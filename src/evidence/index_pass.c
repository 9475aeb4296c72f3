#include "evidence/index_pass.h"

#include "index/reader.h"

#include <coterie/runtime.h>
#include <stdatomic.h>

enum { PIECE_BLOCKS = 4 };

typedef struct {
    const cot_index_pass *pass;
    uint32_t *first_blocks; /* by piece, then the index's last */
    atomic_uint *readers;   /* by block: the pieces that have yet to end */
} progress;

typedef struct {
    const progress *shared;
    uint32_t first_block;
} departure;

static void leave_blocks(void *context, cot_piece piece)
{
    const departure *d = context;
    for (size_t b = d->first_block + piece.first; b < d->first_block + piece.end; b++)
        if (atomic_fetch_sub(&d->shared->readers[b], 1) == 1)
            cot_index_release(d->shared->pass->index, (uint32_t)b);
}

static cot_status read_piece(void *context, cot_piece piece, cot_error *err)
{
    const progress *p = context;
    const cot_status status = cot_stop_requested() ? cot_fail(err, COT_INTERRUPTED, "stopped")
                                                   : p->pass->work(p->pass->context, piece, err);
    const uint32_t *blocks = p->first_blocks + piece.number;
    if (blocks[0] <= blocks[1])
        cot_share(blocks[1] - blocks[0] + 1, PIECE_BLOCKS, leave_blocks,
                  &(departure){p, blocks[0]});
    return status;
}

cot_status cot_pass_over_index(const cot_index_pass *pass, cot_error *err)
{
    const size_t piece_count = cot_piece_count(pass->count, pass->piece_size);
    if (piece_count == 0)
        return COT_OK;
    const uint32_t block_count = cot_index_describe(pass->index)->block_count;
    cot_arena arena = {0};
    progress p = {pass};
    p.first_blocks = cot_arena_alloc(&arena, piece_count + 1, sizeof *p.first_blocks);
    p.readers = cot_arena_alloc(&arena, block_count, sizeof *p.readers);
    cot_status status = arena.failed ? cot_fail_memory(err) : COT_OK;
    for (size_t i = 0; i < piece_count && status == COT_OK; i++) {
        uint32_t document = pass->document_of(pass->context, i * pass->piece_size);
        status = cot_index_locate(pass->index, &document, &p.first_blocks[i], err);
    }
    if (status == COT_OK) {
        p.first_blocks[piece_count] = block_count - 1;
        for (size_t i = 0; i < piece_count; i++)
            for (uint32_t b = p.first_blocks[i]; b <= p.first_blocks[i + 1]; b++)
                p.readers[b]++;
        status = cot_share_fallible(pass->count, pass->piece_size, read_piece, &p, err);
    }
    cot_arena_free(&arena);
    return status;
}
