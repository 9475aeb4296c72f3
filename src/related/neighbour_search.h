/* One process's search for the neighbours of its share of the kernels. */
#ifndef COT_RELATED_NEIGHBOUR_SEARCH_H
#define COT_RELATED_NEIGHBOUR_SEARCH_H

#include "related/kernels.h"
#include "related/update_plan.h"

/* All is borrowed. */
typedef struct {
    const cot_index *index;
    const cot_kernels *kernels;
    uint32_t effort;
    const cot_last_build *last; /* may be empty */
    uint64_t fingerprint;       /* equal for two searches only if they find the same neighbours */
    const char *folder;
} cot_neighbour_search;

/* How far a search has come. Owns its arrays. */
typedef struct {
    cot_nearest nearest; /* of the shard's kernels: index, index + count and so on */
    cot_corpus_state corpus;
    uint32_t blocks_done, kernels_done; /* the latter within the next block */
    bool finished;
} cot_search_state;

typedef struct {
    cot_status (*save)(void *context, cot_error *err);
    void *context;
} cot_search_saver;

/* Goes on from `state`, which it has saved now and then, and before it returns COT_INTERRUPTED if
 * there is anything new to save. */
COT_MUST_USE cot_status cot_search_neighbours(const cot_neighbour_search *search, cot_shard shard,
                                              cot_search_state *state, cot_search_saver saver,
                                              cot_error *err);

#endif
