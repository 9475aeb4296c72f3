/* What a gene is known by: its weightiest neighbours and words, as a sparse vector. */
#ifndef COT_EVIDENCE_PROFILES_H
#define COT_EVIDENCE_PROFILES_H

#include <stddef.h>
#include <stdint.h>

enum {
    COT_PROFILE_NEIGHBOURS = 100,
    COT_PROFILE_WORDS = 60,
    COT_PROFILE_TRAITS = COT_PROFILE_NEIGHBOURS + COT_PROFILE_WORDS,
};

typedef struct {
    uint32_t length;
    uint32_t keys[COT_PROFILE_TRAITS];
    float values[COT_PROFILE_TRAITS];
} cot_profile;

/* One kind of trait. */
typedef struct {
    uint32_t most, first_key;
    double norm; /* the length that its part of the vector gets */
} cot_trait_kind;

typedef struct {
    uint32_t key;
    double value;
} cot_trait;

/* Appends the traits with the largest positive values. No two may have one key. */
void cot_profile_extend(cot_profile *profile, cot_trait_kind kind, const cot_trait *traits,
                        size_t count);

#endif
