/* Sentences that tie a gene's variants to a topic. */
#ifndef COT_EVIDENCE_VARIANT_SENTENCES_H
#define COT_EVIDENCE_VARIANT_SENTENCES_H

#include "evidence/ledger.h"
#include "index/query/query.h"

/* Adds to `by_gene` the articles in which one sentence names the gene, meets the whole topic and
 * has a word such as "mutation". Reads only the articles that have such a word. */
COT_MUST_USE cot_status cot_count_variant_articles(const cot_index *index, const cot_ledger *ledger,
                                                   const cot_query *topic, uint32_t *by_gene,
                                                   cot_error *err);

/* From variant_words.txt. */
extern const char cot_variant_words[];

#endif
