/* What the nomenclature says of a gene's place in a topic. Genes are often named for a disease
 * ("deafness, autosomal recessive 12") or numbered in its series (DFNB12), if only by an alias. */
#ifndef COT_NETWORK_NAMESAKES_H
#define COT_NETWORK_NAMESAKES_H

#include "index/query/query.h"

#include <coterie/ranking.h>

/* `genes` and `seeds` are by gene. Both calls pass over genes that have neither an article in the
 * index nor a protein. */

/* Fills topic_name. */
void cot_find_topic_names(const cot_nomenclature *nomenclature, const cot_query *topic,
                          cot_ranked_gene *genes);

/* Fills family, family_score and family_head. Seeds run from 0 to 1. */
COT_MUST_USE cot_status cot_score_families(const cot_nomenclature *nomenclature,
                                           const double *seeds, cot_ranked_gene *genes,
                                           cot_error *err);

#endif
