/* Arrays for work that comes in like rounds. Each round gets the last one's memory, since fresh
 * pages cost more than filling them does. */
#ifndef COT_INDEX_SCRATCH_H
#define COT_INDEX_SCRATCH_H

#include <stdbool.h>
#include <stddef.h>

/* Starts zeroed. Take several arrays, then test `failed` once. */
typedef struct {
    struct cot_scratch_block *blocks;
    size_t taken, count, capacity;
    bool failed;
} cot_scratch;

/* Uninitialised, and followed by COT_SECTION_SLACK spare bytes. */
void *cot_scratch_take(cot_scratch *scratch, size_t count, size_t size);
/* Takes back all the arrays. */
void cot_scratch_rewind(cot_scratch *scratch);
void cot_scratch_free(cot_scratch *scratch);

#endif
