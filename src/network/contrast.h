/* Whether a gene is commoner in one set of articles than in another: two topics, or two periods. */
#ifndef COT_NETWORK_CONTRAST_H
#define COT_NETWORK_CONTRAST_H

#include "evidence/ledger.h"

#include <coterie/ranking.h>

/* Some articles, and the ledger of their genes. */
typedef struct {
    cot_selection selection;
    cot_ledger ledger;
} cot_sample;

/* Both take `genes` by gene. This fills the years and trends, in the ranking too. */
COT_MUST_USE cot_status cot_find_trends(const cot_ledger *ledger, cot_ranked_gene *genes,
                                        cot_ranking *ranking, cot_error *err);
/* Fills the scores and all that belongs to `against`. */
COT_MUST_USE cot_status cot_compare_samples(const cot_sample samples[2], cot_ranked_gene *genes,
                                            cot_ranking *ranking, cot_error *err);

#endif
