/* Sorting that cannot fail and whose result never depends on the C library. */
#ifndef COT_BASE_SORT_H
#define COT_BASE_SORT_H

#include <stddef.h>
#include <stdint.h>

void cot_sort_u32(uint32_t *values, size_t count);
void cot_sort_u64(uint64_t *values, size_t count);

/* The value that sorting would put at `rank`, which is below `count`. Reorders the values. */
uint64_t cot_select_u64(uint64_t *values, size_t count, size_t rank);

/* Sorts many values by their high halves alone, keeping the order of equals. It needs `spare`
 * room of the same size. `count` is below 2^32. */
void cot_sort_by_high_half(uint64_t *values, uint64_t *spare, size_t count);

/* Sorts, drops repeats and returns how many values remain. */
size_t cot_sort_unique_u32(uint32_t *values, size_t count);

/* Orders item numbers by scores[item], highest first; ties go to the lower number. */
void cot_sort_by_score(uint32_t *items, size_t count, const double *scores);

/* The first position in ascending `values` that holds `wanted` or more. */
size_t cot_lower_bound_u32(const uint32_t *values, size_t count, uint32_t wanted);
size_t cot_lower_bound_u64(const uint64_t *values, size_t count, uint64_t wanted);

#define COT_COMPARE(a, b) (((a) > (b)) - ((a) < (b)))

#endif
