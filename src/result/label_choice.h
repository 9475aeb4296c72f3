/* Which of its articles' phrases name a community. */
#ifndef COT_RESULT_LABEL_CHOICE_H
#define COT_RESULT_LABEL_CHOICE_H

#include "result/phrase_uses.h"

enum { COT_LEADING_GENES = 3, COT_LABEL_PHRASES = 2 };

typedef uint64_t cot_article_set; /* a bit for each of a sample's rows */

typedef struct {
    char key[COT_PHRASE_BYTES];
    uint64_t hash;
    cot_article_set articles, titles, alone;
    uint32_t articles_anywhere; /* in all communities' samples */
    double score;
} cot_label_phrase;

/* Some of a community's articles. Owns only its candidates, which start zeroed. */
typedef struct {
    const cot_phrase_uses *all;
    const uint32_t *rows;
    uint32_t row_count;
    cot_article_set naming[COT_LEADING_GENES];
    cot_label_phrase *candidates; /* in bytewise order of key, which settles ties */
    size_t candidate_count, candidate_capacity;
    const cot_label_phrase *chosen[COT_LABEL_PHRASES]; /* the better first; NULL for none */
} cot_label_sample;

/* Finds the phrases that the sample bears out. */
COT_MUST_USE cot_status cot_gather_candidates(cot_label_sample *sample, cot_error *err);

/* Needs each candidate's `articles_anywhere`. */
void cot_choose_phrases(cot_label_sample *sample);

#endif
