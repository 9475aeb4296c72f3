/* The distinct words of the articles that are sampled for any gene. */
#ifndef COT_EVIDENCE_WORD_SETS_H
#define COT_EVIDENCE_WORD_SETS_H

#include "base/pool.h"
#include "evidence/ledger.h"

/* Words are known only by a hash below this. */
#define COT_WORD_KEYS (1U << 18)

/* Each key is held as the step from the one before. A step of this length only leads on. */
#define COT_LONGEST_STEP UINT16_MAX

typedef struct {
    const uint16_t *steps;
    uint32_t step_count;
    uint32_t weight;
} cot_word_set;

/* Starts zeroed. */
typedef struct {
    cot_word_set *sets; /* by place in the ledger */
    uint64_t step_count;
    cot_pool pool;
} cot_word_sets;

/* Reads, on all threads, each article to which `weigh` gives more than 0. */
COT_MUST_USE cot_status cot_word_sets_read(const cot_index *index, const cot_ledger *ledger,
                                           uint32_t (*weigh)(const void *context, uint32_t article),
                                           const void *context, cot_word_sets *words,
                                           cot_error *err);
void cot_word_sets_free(cot_word_sets *words);

#endif
