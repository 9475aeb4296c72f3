#include "base/sort.h"

#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

enum { INSERTION_SORT_MAX = 48, LEAST_COPIED = 256, MOST_COPIED = 1 << 18 };

/* The radix sort serves both widths; `width` is a constant wherever these are inlined. */
#define INLINED static inline __attribute__((always_inline))

INLINED uint64_t load(const void *values, size_t width, size_t i)
{
    return width == sizeof(uint64_t) ? ((const uint64_t *)values)[i]
                                     : ((const uint32_t *)values)[i];
}

INLINED void store(void *values, size_t width, size_t i, uint64_t value)
{
    if (width == sizeof(uint64_t))
        ((uint64_t *)values)[i] = value;
    else
        ((uint32_t *)values)[i] = (uint32_t)value;
}

INLINED void insertion_sort(void *values, size_t width, size_t count)
{
    for (size_t i = 1; i < count; i++) {
        const uint64_t value = load(values, width, i);
        size_t at = i;
        for (; at > 0 && load(values, width, at - 1) > value; at--)
            store(values, width, at, load(values, width, at - 1));
        store(values, width, at, value);
    }
}

INLINED uint64_t differing_bits(const void *values, size_t width, size_t count)
{
    uint64_t differing = 0;
    for (size_t i = 1; i < count; i++)
        differing |= load(values, width, i) ^ load(values, width, 0);
    return differing;
}

/* Orders by each byte that has some of the `bits`, the lowest first. Equals keep their order. */
INLINED void sort_by_bytes(void *values, void *spare, size_t width, size_t count, uint64_t bits)
{
    void *from = values, *to = spare;
    for (unsigned shift = 0; shift < 8 * width; shift += 8) {
        if ((bits >> shift & 255) == 0)
            continue;
        uint32_t next[256] = {0};
        for (size_t i = 0; i < count; i++)
            next[load(from, width, i) >> shift & 255]++;
        for (uint32_t digit = 0, start = 0; digit < 256; digit++) {
            const uint32_t size = next[digit];
            next[digit] = start;
            start += size;
        }
        for (size_t i = 0; i < count; i++) {
            const uint64_t value = load(from, width, i);
            store(to, width, next[value >> shift & 255]++, value);
        }
        void *sorted = to;
        to = from;
        from = sorted;
    }
    if (from != values)
        memcpy(values, from, count * width);
}

/* Several times as fast as sorting in place, while the copy fits the cache. False if not done. */
INLINED bool sort_through_copy(void *values, size_t width, size_t count)
{
    void *spare = count >= LEAST_COPIED && count <= MOST_COPIED ? malloc(count * width) : NULL;
    if (!spare)
        return false;
    sort_by_bytes(values, spare, width, count, differing_bits(values, width, count));
    free(spare);
    return true;
}

/* Groups in place by the highest eight bits that differ, and gives each group's end. Returns the
 * number of groups that still need sorting: none or 256. */
INLINED size_t split_by_top_bits(void *values, size_t width, size_t count, size_t ends[256])
{
    if (count <= INSERTION_SORT_MAX) {
        insertion_sort(values, width, count);
        return 0;
    }
    const uint64_t differing = differing_bits(values, width, count);
    const int shift = differing < 256 ? 0 : 56 - __builtin_clzll(differing);

    size_t next[256] = {0};
    for (size_t i = 0; i < count; i++)
        next[load(values, width, i) >> shift & 255]++;
    for (size_t digit = 0, start = 0; digit < 256; start = ends[digit++]) {
        ends[digit] = start + next[digit];
        next[digit] = start;
    }
    for (size_t digit = 0; digit < 256; digit++)
        while (next[digit] < ends[digit]) {
            const uint64_t value = load(values, width, next[digit]);
            const size_t home = next[value >> shift & 255]++;
            if ((value >> shift & 255) != digit) {
                store(values, width, next[digit], load(values, width, home));
                store(values, width, home, value);
            }
        }
    return shift > 0 ? 256 : 0;
}

void cot_sort_u32(uint32_t *values, size_t count)
{
    if (sort_through_copy(values, sizeof *values, count))
        return;
    size_t ends[256];
    const size_t groups = split_by_top_bits(values, sizeof *values, count, ends);
    for (size_t group = 0, start = 0; group < groups; start = ends[group++])
        if (ends[group] - start > 1)
            cot_sort_u32(values + start, ends[group] - start);
}

void cot_sort_u64(uint64_t *values, size_t count)
{
    if (sort_through_copy(values, sizeof *values, count))
        return;
    size_t ends[256];
    const size_t groups = split_by_top_bits(values, sizeof *values, count, ends);
    for (size_t group = 0, start = 0; group < groups; start = ends[group++])
        if (ends[group] - start > 1)
            cot_sort_u64(values + start, ends[group] - start);
}

uint64_t cot_select_u64(uint64_t *values, size_t count, size_t rank)
{
    size_t ends[256];
    while (split_by_top_bits(values, sizeof *values, count, ends) > 0) {
        size_t group = 0, start = 0;
        while (ends[group] <= rank)
            start = ends[group++];
        values += start;
        rank -= start;
        count = ends[group] - start;
    }
    return values[rank];
}

void cot_sort_by_high_half(uint64_t *values, uint64_t *spare, size_t count)
{
    sort_by_bytes(values, spare, sizeof *values, count, (uint64_t)UINT32_MAX << 32);
}

size_t cot_sort_unique_u32(uint32_t *values, size_t count)
{
    cot_sort_u32(values, count);
    size_t kept = 0;
    for (size_t i = 0; i < count; i++)
        if (kept == 0 || values[i] != values[kept - 1])
            values[kept++] = values[i];
    return kept;
}

static int compare_by_score(const void *left, const void *right, void *context)
{
    const double *scores = context;
    const uint32_t a = *(const uint32_t *)left, b = *(const uint32_t *)right;
    const int order = COT_COMPARE(scores[b], scores[a]);
    return order != 0 ? order : COT_COMPARE(a, b);
}

void cot_sort_by_score(uint32_t *items, size_t count, const double *scores)
{
    if (count > 1)
        qsort_r(items, count, sizeof *items, compare_by_score, (void *)scores);
}

INLINED size_t lower_bound(const void *values, size_t width, size_t count, uint64_t wanted)
{
    size_t low = 0;
    /* No branch on the comparison, which cannot be predicted. */
    for (; count > 1; count -= count / 2)
        low += count / 2 & -(size_t)(load(values, width, low + count / 2 - 1) < wanted);
    return low + (count > 0 && load(values, width, low) < wanted);
}

size_t cot_lower_bound_u32(const uint32_t *values, size_t count, uint32_t wanted)
{
    return lower_bound(values, sizeof *values, count, wanted);
}

size_t cot_lower_bound_u64(const uint64_t *values, size_t count, uint64_t wanted)
{
    return lower_bound(values, sizeof *values, count, wanted);
}
