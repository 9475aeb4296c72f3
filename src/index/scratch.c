#include "index/scratch.h"

#include "base/memory.h"
#include "index/sections.h"

#include <stdlib.h>

struct cot_scratch_block {
    void *data;
    size_t size;
};

void *cot_scratch_take(cot_scratch *scratch, size_t count, size_t size)
{
    scratch->failed |= !COT_RESERVE(scratch->blocks, scratch->capacity, scratch->taken + 1);
    if (scratch->failed)
        return NULL;
    if (scratch->taken == scratch->count)
        scratch->blocks[scratch->count++] = (struct cot_scratch_block){0};
    struct cot_scratch_block *block = &scratch->blocks[scratch->taken++];
    const size_t bytes = count * size + COT_SECTION_SLACK;
    if (block->size < bytes) {
        const size_t room = bytes + bytes / 4; /* pages that are never written cost nothing */
        free(block->data);
        block->data = malloc(room);
        block->size = block->data ? room : 0;
        scratch->failed = !block->data;
    }
    return block->data;
}

void cot_scratch_rewind(cot_scratch *scratch)
{
    scratch->taken = 0;
    scratch->failed = false;
}

void cot_scratch_free(cot_scratch *scratch)
{
    for (size_t i = 0; i < scratch->count; i++)
        free(scratch->blocks[i].data);
    free(scratch->blocks);
    *scratch = (cot_scratch){0};
}
