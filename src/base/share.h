/* Work in pieces, for whichever threads are free. Inside a parallel region the pieces are tasks, so
 * a thread that has finished its own file helps with another's. */
#ifndef COT_BASE_SHARE_H
#define COT_BASE_SHARE_H

#include "base/error.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

typedef struct {
    size_t number;
    size_t first, end; /* its items */
} cot_piece;

static inline size_t cot_piece_count(size_t count, size_t piece_size)
{
    return (count + piece_size - 1) / piece_size;
}

/* For work whose every piece costs something to set up: a few pieces for each thread. */
size_t cot_piece_size(size_t count, size_t least);

/* The first piece is the first to start. */
void cot_share(size_t count, size_t piece_size, void (*work)(void *context, cot_piece piece),
               void *context);

/* No piece starts after a failure. */
COT_MUST_USE cot_status cot_share_fallible(size_t count, size_t piece_size,
                                           cot_status (*work)(void *context, cot_piece piece,
                                                              cot_error *err),
                                           void *context, cot_error *err);

/* A stable counting sort. For each value that its items yield, `deal` takes the place
 * places[key]++, and if `filling` stores the value there. It is called twice for each piece. */
typedef struct {
    size_t item_count, value_count;
    uint32_t key_count;
    void (*deal)(void *context, cot_piece piece, uint64_t *places, bool filling);
    void *context;
} cot_dealing;

typedef struct {
    void *start;
    size_t bytes;
} cot_area;

/* Faults in zeroed arrays on all threads. Where pieces write all over an array, or to several at
 * once, a few would otherwise meet all the faults. */
void cot_touch(const cot_area *areas, size_t count);

/* As cot_alloc, and touched. */
void *cot_alloc_dealt(size_t count, size_t size);

/* Returns where each key's values start, then their end, for free(); NULL when out of memory. */
COT_MUST_USE uint64_t *cot_deal(const cot_dealing *dealing);

/* As cot_sort_u64. False when out of memory. */
COT_MUST_USE bool cot_sort_shared(uint64_t *values, size_t count);

/* Returns the items that pass, ascending, for free(); NULL when out of memory. */
COT_MUST_USE uint32_t *cot_pick(size_t count, bool (*passes)(const void *context, size_t item),
                                const void *context, size_t *picked_count);

/* Writes the rows in order, though several threads format them. */
void cot_write_rows(FILE *stream, size_t count, size_t piece_size,
                    void (*write_row)(FILE *stream, const void *context, size_t row),
                    const void *context);

#endif
