#include "related/term_numbers.h"

enum { FIRST_SLOTS = 1 << 14, GROWTH = 4 };

/* A slot is 0 while free; then the high bits of a hash, and below them its number. */
typedef struct cot_term_table {
    size_t mask;
    _Atomic uint64_t slots[];
} term_table;

/* The term's slot, or the free one where it belongs. `held` gets what that holds. */
static _Atomic uint64_t *seek(term_table *table, uint64_t hash, uint64_t *held)
{
    for (size_t i = hash >> COT_TERM_BITS;; i++) {
        _Atomic uint64_t *slot = &table->slots[i & table->mask];
        *held = atomic_load_explicit(slot, memory_order_relaxed);
        if (COT_MIN(*held, (*held ^ hash) >> COT_TERM_BITS) == 0)
            return slot;
    }
}

void cot_term_numbers_find(const cot_term_numbers *numbers, const uint64_t *hashes, size_t count,
                           uint32_t *found)
{
    term_table *table = numbers->table;
    for (size_t i = 0; table && i < count; i++)
        __builtin_prefetch((const void *)&table->slots[hashes[i] >> COT_TERM_BITS & table->mask]);
    for (size_t i = 0; i < count; i++) {
        uint64_t held = 0;
        if (table)
            seek(table, hashes[i], &held);
        found[i] = held & COT_MAX_TERMS;
    }
}

static bool make_room(cot_term_numbers *numbers)
{
    const term_table *old = numbers->table;
    if (old && numbers->count < old->mask / 2)
        return numbers->count < COT_MAX_TERMS;
    const size_t slot_count = old ? GROWTH * (old->mask + 1) : FIRST_SLOTS;
    term_table *table = cot_arena_adopt(
        &numbers->tables, cot_alloc(1, sizeof *table + slot_count * sizeof *table->slots));
    if (!table)
        return false;
    table->mask = slot_count - 1;
    for (size_t i = 0; old && i <= old->mask; i++) {
        uint64_t held;
        const uint64_t term = old->slots[i];
        if (term)
            atomic_store_explicit(seek(table, term, &held), term, memory_order_relaxed);
    }
    numbers->table = table;
    return true;
}

static bool add_term(cot_term_numbers *numbers, uint64_t hash, uint32_t *number)
{
    if (!make_room(numbers))
        return false;
    uint64_t held;
    _Atomic uint64_t *slot = seek(numbers->table, hash, &held);
    if (held == 0) {
        held = hash >> COT_TERM_BITS << COT_TERM_BITS | ++numbers->count;
        atomic_store_explicit(slot, held, memory_order_relaxed);
    }
    *number = held & COT_MAX_TERMS;
    return true;
}

bool cot_term_numbers_add(cot_term_numbers *numbers, const uint64_t *hashes, size_t count,
                          uint32_t *found)
{
    cot_term_numbers_find(numbers, hashes, count, found);
    size_t i = 0;
    while (i < count && found[i])
        i++;
    if (i < count) {
#pragma omp critical(cot_term_numbers)
        while (i < count && (found[i] || add_term(numbers, hashes[i], &found[i])))
            i++;
    }
    return i == count;
}

void cot_term_numbers_free(cot_term_numbers *numbers)
{
    cot_arena_free(&numbers->tables);
    *numbers = (cot_term_numbers){0};
}
