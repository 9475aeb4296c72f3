/* Many small arrays, made on any threads and freed together. They lie in a few large blocks, which
 * the system hands out and takes back far quicker than small ones. */
#ifndef COT_BASE_POOL_H
#define COT_BASE_POOL_H

#include "base/memory.h"

/* Starts zeroed. */
typedef struct {
    cot_arena blocks;
    char *free_space;
    size_t free_bytes, total_bytes;
} cot_pool;

/* The copy is aligned for any number. NULL when out of memory. */
void *cot_pool_copy(cot_pool *pool, const void *items, size_t count, size_t size);

void cot_pool_free(cot_pool *pool);

#endif
