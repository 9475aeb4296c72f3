#include "evidence/profiles.h"

#include "base/memory.h"
#include "base/pairs.h"
#include "base/sort.h"

#include <math.h>
#include <string.h>

static uint32_t scramble(uint32_t key)
{
    return key * 0x9e3779b1U;
}

/* Sorts the larger values first, as positive floats sort by their bits. Equal ones come in an order
 * that favours no part of the alphabet. */
static uint64_t rank_of(cot_trait trait)
{
    const float value = (float)trait.value;
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    return cot_pair(~bits, scramble(trait.key));
}

/* Leaves the best ranks first in `best`, and returns how many. */
static size_t find_best(const cot_trait *traits, size_t count, size_t most, uint64_t *best)
{
    uint64_t worst = rank_of((cot_trait){0});
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        best[kept] = rank_of(traits[i]);
        kept += best[kept] < worst;
        if (kept == 2 * most) {
            cot_sort_u64(best, kept);
            kept = most;
            worst = best[kept - 1];
        }
    }
    cot_sort_u64(best, kept);
    return COT_MIN(kept, most);
}

void cot_profile_extend(cot_profile *profile, cot_trait_kind kind, const cot_trait *traits,
                        size_t count)
{
    uint64_t best[2 * COT_PROFILE_TRAITS];
    const size_t kept = find_best(traits, count, kind.most, best);
    cot_trait ranked[COT_PROFILE_TRAITS] = {0};
    for (size_t i = 0; i < count && kept > 0; i++)
        if (rank_of(traits[i]) <= best[kept - 1])
            ranked[cot_lower_bound_u64(best, kept, rank_of(traits[i]))] = traits[i];
    double squares = 0;
    for (size_t i = 0; i < kept; i++)
        squares += ranked[i].value * ranked[i].value;
    for (size_t i = 0; i < kept; i++) {
        profile->keys[profile->length] = kind.first_key + ranked[i].key;
        profile->values[profile->length++] = (float)(kind.norm * ranked[i].value / sqrt(squares));
    }
}
