/* Every pair of genes that shares an article, with those articles and their summed weight. */
#ifndef COT_EVIDENCE_PAIRS_H
#define COT_EVIDENCE_PAIRS_H

#include "evidence/ledger.h"

#include <coterie/graph.h>

/* The genes to pair, numbered as vertices. */
typedef struct {
    uint32_t count;
    const uint32_t *genes;    /* by vertex: its number in the nomenclature */
    const uint32_t *vertices; /* by gene: its vertex, or COT_NONE */
    /* By gene: those whose links will be kept, so that the rest are mere background. NULL for all.
     */
    const bool *foreground;
} cot_cast;

/* Owns its arrays. */
typedef struct {
    cot_graph graph; /* unnamed; a weight counts articles */
    cot_lists pmids; /* by edge, ascending */
    double *weights; /* by edge: cot_pair_weight, summed */
} cot_pair_evidence;

/* An article ties two genes if it presents them among at most `most_company`. Runs on all threads.
 */
COT_MUST_USE cot_status cot_find_pairs(const cot_ledger *ledger, const cot_cast *cast,
                                       uint32_t most_company, cot_pair_evidence *pairs,
                                       cot_error *err);
void cot_pair_evidence_free(cot_pair_evidence *pairs);

#endif
