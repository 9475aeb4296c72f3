/* Numbers for the hashes of terms, of which 40 bits tell them apart. Any number of threads may add
 * and look up at once. Which term gets which number is left to chance, so no result may depend on
 * it. */
#ifndef COT_RELATED_TERM_NUMBERS_H
#define COT_RELATED_TERM_NUMBERS_H

#include "base/memory.h"

#include <coterie/lists.h>
#include <stdatomic.h>

enum { COT_TERM_BITS = 24, COT_MAX_TERMS = (1 << COT_TERM_BITS) - 1 };

/* Starts zeroed. Numbers run from 1 to `count`. */
typedef struct {
    cot_arena tables; /* a reader may still be in one that was outgrown */
    _Atomic(struct cot_term_table *) table;
    uint32_t count;
} cot_term_numbers;

/* Gives 0 for a term that was never added. */
void cot_term_numbers_find(const cot_term_numbers *numbers, const uint64_t *hashes, size_t count,
                           uint32_t *found);
/* Gives each term's number, new or old. False when out of memory, or of numbers. */
bool cot_term_numbers_add(cot_term_numbers *numbers, const uint64_t *hashes, size_t count,
                          uint32_t *found);
void cot_term_numbers_free(cot_term_numbers *numbers);

#endif
