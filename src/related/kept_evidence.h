/* An update sums a gene's evidence with itself again only when enough of it has changed. */
#ifndef COT_RELATED_KEPT_EVIDENCE_H
#define COT_RELATED_KEPT_EVIDENCE_H

#include "related/last_build.h"

/* By gene, in zeroed arrays: the sum of each that may keep it, and the share of its kernels'
 * neighbours that have changed since it was summed. `last` may be empty. */
COT_MUST_USE cot_status cot_keep_evidence(const cot_last_build *last, const cot_kernels *kernels,
                                          const cot_lists *neighbours, double *sums, float *drift,
                                          cot_error *err);

#endif
