/* How likely a known pathway is to confirm a membership: a logistic model, which
 * bench/fit_evidence.py fits and confidence.tsv holds. */
#ifndef COT_RESULT_CONFIDENCE_H
#define COT_RESULT_CONFIDENCE_H

#include <coterie/result.h>

typedef enum {
    COT_MEMBER_CONSTANT,
    COT_MEMBER_ARTICLES,   /* the logarithm of 1 + those that tie it to the others */
    COT_MEMBER_BEST_SCORE, /* of its links to them */
    COT_MEMBER_MEAN_SCORE, /* the root of that over all of them, with 0 for no link */
    COT_MEMBER_RUNS,       /* its weight's share of them */
    COT_MEMBER_FEATURES,
} cot_member_feature;

extern const double cot_member_coefficients[COT_MEMBER_FEATURES][1];

/* `at` is the membership's place in communities.members.values; its articles must be counted. */
void cot_member_features(const cot_result *result, uint32_t community, uint64_t at,
                         double features[COT_MEMBER_FEATURES]);
double cot_member_confidence(const double features[COT_MEMBER_FEATURES]);

#endif
