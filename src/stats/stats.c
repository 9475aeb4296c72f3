#include "stats/stats.h"

#include "base/error.h"
#include "base/memory.h"
#include "base/sort.h"

#include <math.h>

static double log_choose(double n, double k)
{
    int sign = 0; /* plain lgamma writes it to a global */
    return lgamma_r(n + 1, &sign) - lgamma_r(k + 1, &sign) - lgamma_r(n - k + 1, &sign);
}

/* The chance of k or more, for k above the mean, where the terms only shrink. */
static double sum_upward(double k, double drawn, double marked, double population)
{
    const double first = exp(log_choose(marked, k) + log_choose(population - marked, drawn - k) -
                             log_choose(population, drawn));
    double sum = 1, term = 1;
    while (term > sum * 1e-17) {
        term *= (marked - k) * (drawn - k) / ((k + 1) * (population - marked - drawn + k + 1));
        sum += term;
        k++;
    }
    return first * sum;
}

double cot_hypergeometric_tail(uint64_t hits, uint64_t drawn, uint64_t marked, uint64_t population)
{
    if (hits > drawn || hits > marked)
        return 0;
    if (hits == 0 || hits + population <= drawn + marked)
        return 1;
    const double k = (double)hits, n = (double)drawn, m = (double)marked, all = (double)population;
    /* Fewer than k marked is more than n - k unmarked. */
    return k * all > n * m ? sum_upward(k, n, m, all) : 1 - sum_upward(n - k + 1, n, all - m, all);
}

/* With the hits' total fixed, the difference of shares rises with the lead: `only` times both
 * samples' sizes, and `both` times the other's. Given the hits in both, the rest is Fisher's. */
double cot_overlap_tail(cot_overlap hits, cot_overlap sizes, int side)
{
    const uint64_t apart = sizes.only[0] + sizes.only[1];
    const uint64_t total = hits.only[0] + hits.only[1] + hits.both;
    const uint64_t per_own = apart + 2 * sizes.both, per_common = sizes.only[!side] + sizes.both;
    const uint64_t lead = hits.only[side] * per_own + hits.both * per_common;
    uint64_t common = total - COT_MIN(total, apart);
    double log_chance = log_choose((double)sizes.both, (double)common) +
                        log_choose((double)apart, (double)(total - common)) -
                        log_choose((double)(apart + sizes.both), (double)total);
    for (double sum = 0;; common++) {
        const uint64_t lacking = lead - COT_MIN(lead, common * per_common);
        const double chance = exp(log_chance);
        if (chance > sum * 1e-17)
            sum += chance * cot_hypergeometric_tail((lacking + per_own - 1) / per_own,
                                                    sizes.only[side], total - common, apart);
        if (common == COT_MIN(total, sizes.both))
            return sum;
        log_chance += log((double)(sizes.both - common) * (double)(total - common) /
                          ((double)(common + 1) * (double)(apart + common + 1 - total)));
    }
}

cot_status cot_false_discovery_rates(const double *p, uint32_t count, uint64_t test_count,
                                     double *q, cot_error *err)
{
    cot_arena arena = {0};
    uint32_t *order = cot_arena_alloc(&arena, count, sizeof *order);
    if (arena.failed)
        return cot_fail_memory(err);
    for (uint32_t i = 0; i < count; i++)
        order[i] = i;
    cot_sort_by_score(order, count, p);
    double least = 1;
    for (uint32_t i = 0; i < count; i++) {
        least = fmin(least, p[order[i]] * (double)test_count / (count - i));
        q[order[i]] = least;
    }
    cot_arena_free(&arena);
    return COT_OK;
}
