/* The model as data/model.bin stores it, and scoring with it. train/model_file.py writes the file.
 *
 * Four small networks follow each other. Each has one hidden layer, and adds a weight for each of
 * a few hashed terms, such as the word before a mention. The tables behind them come from a corpus.
 */
#ifndef COT_TAGGER_MODEL_H
#define COT_TAGGER_MODEL_H

#include "machine/wide.h"
#include "tagger/features.h"
#include "tagger/lexicon.h"

#include <math.h>
#include <stdbool.h>

typedef enum {
    COT_NET_MENTION, /* does this stretch of text name a gene? */
    COT_NET_OPTION,  /* which gene does the form mean, if any? */
    COT_NET_SPECIES, /* is this mention of the nomenclature's species? */
    COT_NET_PAIR,    /* is any of the gene's mentions? */
    COT_NET_COUNT
} cot_net_kind;

#define COT_MODEL_MAGIC "COTMODEL"
#define COT_MODEL_VERSION 1

enum {
    COT_UNITS = 32,
    COT_TERM_BITS = 16,       /* of a bucket's number */
    COT_TERM_BUCKET = 4,      /* terms in each */
    COT_WORD_INDEX_BITS = 16, /* likewise */
    COT_MODEL_WORDS = 24576,
    COT_TOPICS = 32,
    COT_SIGNATURE_WORDS = 16,
    COT_MAX_TERMS = 12,
    COT_WEIGHT_SCALE = 32, /* of the bytes that stand for weights */
};

/* Beyond one for each cot_organism_group. */
enum {
    COT_SCENE_MOLECULAR = COT_GROUP_COUNT,
    COT_SCENE_USUAL_CASE,
    COT_SCENE_DISCOVERY,
    COT_SCENES = 16
};

/* The first unit is linear; the others are rectified. */
typedef struct {
    float weights[COT_FEATURE_COUNT][COT_UNITS];
    float output[COT_UNITS];
} cot_net;

typedef struct {
    uint16_t check;
    int8_t weight; /* added to the score */
    int8_t prior;  /* from the corpus; becomes a feature */
} cot_term;

/* The first is all zeros, for unknown words. */
typedef struct {
    int8_t topic[COT_TOPICS];
    int8_t scene[COT_SCENES];
} cot_model_word;

/* The check is the low half of a stem. */
typedef struct {
    uint16_t check, word;
} cot_word_place;

/* The chromosome is 23 for X, 24 for Y and 0 if unknown. The band is its first digit, negative on
 * the short arm, or 0. */
typedef struct {
    uint8_t chromosome;
    int8_t band;
} cot_locus;

/* What a human gene's articles are like. The first is all zeros, for unknown genes. */
typedef struct {
    uint32_t id, symbol; /* the second is an offset into the strings after the profiles */
    uint8_t fame;        /* 16 ln(1 + articles in gene2pubmed) */
    uint8_t support;     /* 16 ln(1 + articles behind the rest) */
    cot_locus locus;
    int8_t topic[COT_TOPICS];
    uint16_t signature[COT_SIGNATURE_WORDS]; /* its most typical words, best first */
} cot_profile;

typedef struct {
    char magic[8];
    uint32_t version, feature_count, profile_count, text_size;
    float scene_bias[COT_SCENES];
    char unused[40]; /* aligns what follows to cache lines */
    cot_net nets[COT_NET_COUNT];
    cot_term terms[1 << COT_TERM_BITS][COT_TERM_BUCKET];
    cot_word_place word_index[1 << COT_WORD_INDEX_BITS][2];
    cot_model_word words[COT_MODEL_WORDS];
    cot_profile profiles[];
} cot_model;

/* The bytes as a model, or NULL if they were not made for these features. */
const cot_model *cot_model_of(const void *bytes, size_t size);

static inline const char *cot_profile_symbol(const cot_model *model, const cot_profile *profile)
{
    return (const char *)(model->profiles + model->profile_count) + profile->symbol;
}

static inline uint32_t cot_model_word_of(const cot_model *model, uint32_t stem)
{
    const cot_word_place *places = model->word_index[stem >> (32 - COT_WORD_INDEX_BITS)];
    return (places[0].word & -(uint32_t)(places[0].check == (uint16_t)stem)) |
           (places[1].word & -(uint32_t)(places[1].check == (uint16_t)stem));
}

/* Never 0. `kind` keeps apart the terms of different places and networks. */
static inline uint32_t cot_term_key(uint32_t kind, uint32_t first, uint32_t second)
{
    uint64_t hash = ((uint64_t)first << 32 | second) * 0x9e3779b97f4a7c15 + kind;
    hash = (hash ^ hash >> 31) * 0xbf58476d1ce4e5b9;
    return (uint32_t)(hash >> 32) | 1;
}

static inline const cot_term *cot_term_bucket(const cot_model *model, uint32_t key)
{
    return model->terms[key >> (32 - COT_TERM_BITS)];
}

/* Zeros for an unknown term. */
static inline cot_term cot_term_of(const cot_model *model, uint32_t key)
{
    const cot_term *bucket = cot_term_bucket(model, key);
    uint32_t found = 0;
    for (int i = 0; i < COT_TERM_BUCKET; i++) {
        uint32_t bits;
        __builtin_memcpy(&bits, &bucket[i], sizeof bits);
        found |= bits & -(uint32_t)((uint16_t)bits == (uint16_t)key);
    }
    cot_term term;
    __builtin_memcpy(&term, &found, sizeof term);
    return term;
}

/* The features of one thing to be scored. Several things may share the first few. */
typedef struct {
    float sums[COT_UNITS]; /* over the shared features */
    const cot_net *net;
    uint32_t count, shared;
    float values[COT_FEATURE_COUNT + 1];
    uint16_t features[COT_FEATURE_COUNT + 1];
    uint32_t terms[COT_MAX_TERMS], term_count;
    int term_weight;
} cot_inputs;

void cot_inputs_start(cot_inputs *inputs, const cot_model *model, cot_net_kind net);
/* Makes the features noted so far the shared ones. */
void cot_inputs_share(cot_inputs *inputs);
/* Forgets the other features, and the terms. */
static inline void cot_inputs_rewind(cot_inputs *inputs)
{
    inputs->count = inputs->shared;
    inputs->term_count = 0;
    inputs->term_weight = 0;
}

/* Each feature at most once. */
static inline void cot_note(cot_inputs *inputs, unsigned feature, float value)
{
    inputs->features[inputs->count] = (uint16_t)feature;
    inputs->values[inputs->count] = value;
    inputs->count += value != 0;
}

static inline void cot_note_if(cot_inputs *inputs, unsigned feature, bool holds)
{
    cot_note(inputs, feature, holds);
}

static inline void cot_note_bits(cot_inputs *inputs, unsigned first, uint64_t bits)
{
    uint32_t count = inputs->count;
    for (; bits; bits &= bits - 1, count++) {
        inputs->features[count] = (uint16_t)(first + (unsigned)__builtin_ctzll(bits));
        inputs->values[count] = 1;
    }
    inputs->count = count;
}

/* Returns the term's prior. */
static inline float cot_note_term(cot_inputs *inputs, const cot_model *model, uint32_t key)
{
    const cot_term term = cot_term_of(model, key);
    inputs->terms[inputs->term_count++] = key;
    inputs->term_weight += term.weight;
    return (float)term.prior / COT_WEIGHT_SCALE;
}

/* Log odds. */
float cot_inputs_score(const cot_inputs *inputs);
/* Fills each feature's share of the score. With the terms' weight they add up to it. */
void cot_inputs_apportion(const cot_inputs *inputs, float *shares);

static inline float cot_chance(float log_odds)
{
    return 1 / (1 + expf(-log_odds));
}

/* About ln(1 + count) / 2, the scale of most features that count. */
static inline float cot_damped(float count)
{
    const float value = 1 + count;
    int32_t bits;
    __builtin_memcpy(&bits, &value, sizeof bits);
    return (float)(bits - 0x3f800000) * (0.35F / 0x800000);
}

#endif
