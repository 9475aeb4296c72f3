#include "base/memory.h"

#include <omp.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

/* The advice stays with the addresses, which the allocator uses again. From this size on jemalloc
 * keeps blocks apart, so it never falls on small ones. */
enum { HUGE_PAGE = 2 << 20, LEAST_ADVISED_BYTES = 8 << 20 };
enum { LEAST_SCRATCH_BYTES = 8 << 10, MOST_SCRATCH_BYTES = 512 << 10 };

static void *alloc_advised(size_t count, size_t size, int advice)
{
    char *block = calloc(COT_MAX(count, 1), COT_MAX(size, 1));
    const size_t before = -(uintptr_t)block % HUGE_PAGE;
    if (block && count * size >= LEAST_ADVISED_BYTES)
        madvise(block + before, (count * size - before) / HUGE_PAGE * HUGE_PAGE, advice);
    return block;
}

/* jemalloc zeroes a used block by swapping its pages for fresh ones, which interrupts every other
 * core. Pieces of work would have it do that again and again. */
static bool is_scratch(size_t count, size_t size)
{
    size_t bytes;
    return !__builtin_mul_overflow(count, size, &bytes) && bytes >= LEAST_SCRATCH_BYTES &&
           bytes <= MOST_SCRATCH_BYTES && omp_get_level() > 0;
}

/* A huge page costs far less to get and to give back than the 512 small ones in it. */
void *cot_alloc(size_t count, size_t size)
{
    if (!is_scratch(count, size))
        return alloc_advised(count, size, MADV_HUGEPAGE);
    void *block = cot_alloc_aligned(_Alignof(max_align_t), count * size);
    return block ? memset(block, 0, count * size) : NULL;
}

void *cot_alloc_sparse(size_t count, size_t size)
{
    return alloc_advised(count, size, MADV_NOHUGEPAGE);
}

/* Not aligned_alloc: conda-forge's jemalloc lacks it, so its free() would get glibc's block. */
void *cot_alloc_aligned(size_t alignment, size_t bytes)
{
    void *block = NULL;
    return posix_memalign(&block, alignment, bytes) == 0 ? block : NULL;
}

bool cot_grow(void *array, size_t *capacity, size_t needed, size_t size)
{
    const size_t wanted = COT_MAX(needed, *capacity + *capacity / 2 + 8);
    void *items = NULL;
    memcpy(&items, array, sizeof items);
    items = reallocarray(items, wanted, size);
    if (!items)
        return false;
    memcpy(array, &items, sizeof items);
    *capacity = wanted;
    return true;
}

void *cot_arena_adopt(cot_arena *arena, void *block)
{
    if (!block || !COT_RESERVE(arena->blocks, arena->capacity, arena->count + 1)) {
        free(block);
        arena->failed = true;
        return NULL;
    }
    arena->blocks[arena->count++] = block;
    return block;
}

void *cot_arena_alloc(cot_arena *arena, size_t count, size_t size)
{
    return cot_arena_adopt(arena, cot_alloc(count, size));
}

char *cot_arena_format(cot_arena *arena, const char *format, ...)
{
    char *text = NULL;
    va_list arguments;
    va_start(arguments, format);
    const int length = vasprintf(&text, format, arguments);
    va_end(arguments);
    return cot_arena_adopt(arena, length < 0 ? NULL : text);
}

void cot_arena_free(cot_arena *arena)
{
    for (size_t i = 0; i < arena->count; i++)
        free(arena->blocks[i]);
    free(arena->blocks);
    *arena = (cot_arena){0};
}
