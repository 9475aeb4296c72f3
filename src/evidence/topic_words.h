/* Whether a sentence is itself about the topic. */
#ifndef COT_EVIDENCE_TOPIC_WORDS_H
#define COT_EVIDENCE_TOPIC_WORDS_H

#include "index/query/query.h"
#include "text/sentences.h"

/* How much of the query the sentence alone meets, from 0 to 1: OR takes the better side, AND the
 * mean, and NOT its left. Terms that are no words of the text are passed over; a query without
 * any, or a NULL one, gives 1. */
float cot_topic_fit(const cot_query *topic, const char *text, cot_sentence sentence);

/* Whether any term is sought in the text. The query may be NULL. */
bool cot_topic_has_words(const cot_query *topic);

#endif
