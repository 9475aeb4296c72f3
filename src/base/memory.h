/* Arrays that grow, and arrays that are freed together. Sizes are checked for overflow. */
#ifndef COT_BASE_MEMORY_H
#define COT_BASE_MEMORY_H

#include <coterie/status.h>
#include <stdbool.h>
#include <stddef.h>

#define COT_COUNT(array) (sizeof(array) / sizeof *(array))
#define COT_MIN(a, b) ((a) < (b) ? (a) : (b))
#define COT_MAX(a, b) ((a) > (b) ? (a) : (b))

/* Zeroed, and released with free(). NULL always means failure, even for no items. */
void *cot_alloc(size_t count, size_t size) __attribute__((malloc, alloc_size(1, 2)));

/* The same in small pages, for a large array of which little is touched, or all just once. */
void *cot_alloc_sparse(size_t count, size_t size) __attribute__((malloc, alloc_size(1, 2)));

/* Uninitialised, and released with free(). `alignment` is a power of two, 8 or more. */
void *cot_alloc_aligned(size_t alignment, size_t bytes);

/* `array` is the address of the pointer. On failure the array stays as it was. */
COT_MUST_USE bool cot_grow(void *array, size_t *capacity, size_t needed, size_t size);

/* Makes room for `needed` items, leaving new ones uninitialised. False when out of memory. */
#define COT_RESERVE(array, capacity, needed)                                                       \
    ((needed) <= (capacity) || cot_grow(&(array), &(capacity), (needed), sizeof *(array)))

/* Starts zeroed. Allocate several arrays, then test `failed` once. Not thread-safe. */
typedef struct {
    void **blocks;
    size_t count, capacity;
    bool failed;
} cot_arena;

void *cot_arena_alloc(cot_arena *arena, size_t count, size_t size);
/* Takes over a block from malloc; NULL counts as a failure. */
void *cot_arena_adopt(cot_arena *arena, void *block);
char *cot_arena_format(cot_arena *arena, const char *format, ...)
    __attribute__((format(printf, 2, 3)));
void cot_arena_free(cot_arena *arena);

#endif
