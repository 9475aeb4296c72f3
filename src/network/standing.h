/* How much each gene belongs to a topic. A logistic model, whose weights bench/ranking.py fits. */
#ifndef COT_NETWORK_STANDING_H
#define COT_NETWORK_STANDING_H

#include "evidence/ledger.h"

#include <coterie/ranking.h>

enum {
    COT_STANDING_WEIGHT,
    COT_STANDING_VARIANT_ARTICLES,
    COT_STANDING_CLOSENESS,
    COT_STANDING_FAMILY_SCORE,
    COT_STANDING_TOPIC_NAME,
    COT_STANDING_PROTEIN_CODING,
    COT_STANDING_FEATURES
};

/* From standing.tsv. */
extern const double cot_standing_coefficients[COT_STANDING_FEATURES][1];

/* Fills the rest of the score's parts, and why a gene is suggested, in `genes`. That is by gene,
 * and has the counts of articles and topic_name. `titled` are the articles whose titles alone meet
 * the topic, or NULL for all. */
COT_MUST_USE cot_status cot_measure_standing(const cot_index *index, const cot_topic *topic,
                                             const cot_ledger *ledger, const cot_selection *titled,
                                             cot_ranked_gene *genes, cot_error *err);

/* The logarithm of the odds, but for a constant. */
double cot_standing(const cot_ranked_gene *gene, bool is_protein_coding);

#endif
