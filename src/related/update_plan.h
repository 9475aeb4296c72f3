/* What a search for neighbours must redo after the last one. */
#ifndef COT_RELATED_UPDATE_PLAN_H
#define COT_RELATED_UPDATE_PLAN_H

#include "related/last_build.h"
#include "related/nearest.h"

/* Owns its arrays. */
typedef struct {
    cot_corpus_changes corpus;
    /* The shard's kernels: first those that keep their hits and search the changed articles, then
     * those that search all. */
    uint32_t *kernels, kept_count;
    uint32_t afresh_count; /* of the kernels of all shards: those that search all */
} cot_update_plan;

/* Compares the corpus with that of the last build, which may be empty, and sets its turnover.
 * Gives the kept kernels their hits in `nearest`, unless that is NULL. Free the plan after a
 * failure too. */
COT_MUST_USE cot_status cot_plan_update(const cot_last_build *last, const cot_kernels *kernels,
                                        cot_shard shard, cot_corpus_state *corpus,
                                        const cot_nearest *nearest, cot_update_plan *plan,
                                        cot_error *err);
void cot_update_plan_free(cot_update_plan *plan);

#endif
