#include "base/pairs.h"

#include "base/error.h"
#include "base/memory.h"
#include "base/share.h"
#include "base/sort.h"

#include <stdlib.h>

void cot_lists_free(cot_lists *lists)
{
    free(lists->offsets);
    free(lists->values);
    *lists = (cot_lists){0};
}

void cot_pairs_add(cot_pairs *pairs, uint32_t first, uint32_t second)
{
    if (COT_RESERVE(pairs->items, pairs->capacity, pairs->count + 1))
        pairs->items[pairs->count++] = cot_pair(first, second);
    else
        pairs->failed = true;
}

void cot_pairs_sort_unique(cot_pairs *pairs)
{
    cot_sort_u64(pairs->items, pairs->count);
    size_t kept = 0;
    for (size_t i = 0; i < pairs->count; i++)
        if (kept == 0 || pairs->items[i] != pairs->items[kept - 1])
            pairs->items[kept++] = pairs->items[i];
    pairs->count = kept;
}

void cot_pairs_free(cot_pairs *pairs)
{
    free(pairs->items);
    *pairs = (cot_pairs){0};
}

typedef struct {
    const void *source;
    uint32_t *values;
} grouping;

static cot_status make_lists(cot_dealing dealing, const void *source, cot_lists *lists,
                             cot_error *err)
{
    grouping work = {source, cot_alloc_dealt(dealing.value_count, sizeof *work.values)};
    dealing.context = &work;
    *lists = (cot_lists){dealing.key_count, work.values ? cot_deal(&dealing) : NULL, work.values};
    if (lists->offsets)
        return COT_OK;
    cot_lists_free(lists);
    return cot_fail_memory(err);
}

static void deal_pairs(void *context, cot_piece piece, uint64_t *places, bool filling)
{
    const grouping *work = context;
    const uint64_t *pairs = work->source;
    for (size_t i = piece.first; i < piece.end; i++) {
        const uint64_t place = places[cot_pair_first(pairs[i])]++;
        if (filling)
            work->values[place] = cot_pair_second(pairs[i]);
    }
}

cot_status cot_pairs_group(const cot_pairs *pairs, uint32_t list_count, cot_lists *lists,
                           cot_error *err)
{
    *lists = (cot_lists){0};
    return pairs->failed
               ? cot_fail_memory(err)
               : make_lists((cot_dealing){pairs->count, pairs->count, list_count, deal_pairs},
                            pairs->items, lists, err);
}

static void deal_lists(void *context, cot_piece piece, uint64_t *places, bool filling)
{
    const grouping *work = context;
    const cot_lists *lists = work->source;
    for (size_t i = piece.first; i < piece.end; i++)
        for (uint64_t at = lists->offsets[i], end = lists->offsets[i + 1]; at < end; at++) {
            const uint64_t place = places[lists->values[at]]++;
            if (filling)
                work->values[place] = (uint32_t)i;
        }
}

cot_status cot_lists_invert(const cot_lists *lists, uint32_t value_count, cot_lists *inverse,
                            cot_error *err)
{
    return make_lists((cot_dealing){lists->count, cot_lists_total(lists), value_count, deal_lists},
                      lists, inverse, err);
}
