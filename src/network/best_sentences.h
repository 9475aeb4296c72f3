/* Each ranked gene's best article and sentence. */
#ifndef COT_NETWORK_BEST_SENTENCES_H
#define COT_NETWORK_BEST_SENTENCES_H

#include "evidence/ledger.h"
#include "index/query/query.h"

#include <coterie/ranking.h>

/* Fills citation and basis for the genes that one side stands for: 0 for the topic, whose best
 * genes come first, and 1 for what it is set against, whose best come last. */
COT_MUST_USE cot_status cot_cite_ranked_genes(const cot_index *index, const cot_ledger *ledger,
                                              const cot_query *query, int side,
                                              cot_ranking *ranking, cot_error *err);

#endif
