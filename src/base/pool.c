#include "base/pool.h"

#include "base/share.h"

#include <stdlib.h>
#include <string.h>

enum { ALIGNMENT = 8, LEAST_BLOCK = 1 << 16, MOST_BLOCK = 32 << 20 };

static char *take(cot_pool *pool, size_t bytes)
{
    if (bytes >= pool->free_bytes) {
        const size_t size = bytes + COT_MIN(COT_MAX(pool->total_bytes, LEAST_BLOCK), MOST_BLOCK);
        char *block = cot_arena_alloc(&pool->blocks, size, 1);
        if (!block)
            return NULL;
        pool->free_space = block;
        pool->free_bytes = size;
        pool->total_bytes += size;
    }
    pool->free_bytes -= bytes;
    pool->free_space += bytes;
    return pool->free_space - bytes;
}

void *cot_pool_copy(cot_pool *pool, const void *items, size_t count, size_t size)
{
    char *copy;
#pragma omp critical(cot_pool)
    copy = take(pool, (count * size + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT);
    return copy && count > 0 ? memcpy(copy, items, count * size) : copy;
}

static void free_block(void *blocks, cot_piece piece)
{
    for (size_t i = piece.first; i < piece.end; i++)
        free(((void **)blocks)[i]);
}

void cot_pool_free(cot_pool *pool)
{
    cot_share(pool->blocks.count, pool->total_bytes > MOST_BLOCK ? 1 : SIZE_MAX / 2, free_block,
              (void *)pool->blocks.blocks);
    pool->blocks.count = 0;
    cot_arena_free(&pool->blocks);
    *pool = (cot_pool){0};
}
