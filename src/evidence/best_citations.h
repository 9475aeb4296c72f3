/* The best citations of many subjects at once, read in the index's own order on all threads. */
#ifndef COT_EVIDENCE_BEST_CITATIONS_H
#define COT_EVIDENCE_BEST_CITATIONS_H

#include "evidence/citations.h"

typedef struct {
    const cot_index *index;
    const cot_ledger *ledger;
    const cot_query *topic; /* as in cot_citer */
    const cot_subject *subjects;
    size_t subject_count;
    size_t most; /* citations of a subject */
} cot_citing;

/* `citations` has `most` places for each subject, and gets its best first. Places to spare, and all
 * after a failure, are left as they were. */
COT_MUST_USE cot_status cot_cite_best(const cot_citing *citing, cot_citation **citations,
                                      cot_error *err);

#endif
