#include "result/confidence.h"

#include "stats/logistic.h"

void cot_member_features(const cot_result *result, uint32_t community, uint64_t at,
                         double features[COT_MEMBER_FEATURES])
{
    const cot_lists *members = &result->communities.members;
    double best = 0, sum = 0, others = 0;
    for (uint64_t other = members->offsets[community]; other < members->offsets[community + 1];
         other++) {
        const uint32_t edge = cot_graph_find_edge(&result->network.graph, members->values[at],
                                                  members->values[other]);
        const double score = edge == COT_NONE ? 0 : result->network.scores[edge];
        best = fmax(best, score);
        sum += score;
        others += other != at;
    }
    features[COT_MEMBER_CONSTANT] = 1;
    features[COT_MEMBER_ARTICLES] = log1p(result->members[at].articles);
    features[COT_MEMBER_BEST_SCORE] = best;
    features[COT_MEMBER_MEAN_SCORE] = sqrt(sum / fmax(others, 1));
    features[COT_MEMBER_RUNS] =
        (double)result->communities.weights[at] / result->ensemble.run_count;
}

double cot_member_confidence(const double features[COT_MEMBER_FEATURES])
{
    double logit = 0;
    for (int f = 0; f < COT_MEMBER_FEATURES; f++)
        logit += cot_member_coefficients[f][0] * features[f];
    return cot_logistic(logit);
}
