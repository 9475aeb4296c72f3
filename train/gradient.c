/* The inner loop of fitting a network, which is some three times as fast on sparse rows as through
 * matrices. network.py declares the same records. */
#include "tagger/model.h"

enum { LANES = 8, VECTORS = COT_UNITS / LANES, MAX_ROWS = 16 };

typedef float lanes __attribute__((vector_size(LANES * sizeof(float)), aligned(4), may_alias));
typedef int32_t lane_mask __attribute__((vector_size(sizeof(lanes))));

/* Rows that compete in a softmax. */
typedef struct {
    uint32_t first, count;
    float weight, ceiling, may_be_none;
} group;

typedef struct {
    const group *groups;
    const int32_t *starts, *features; /* a CSR matrix, with `values` */
    const float *values;
    const int32_t (*terms)[COT_MAX_TERMS]; /* 0 for none */
    const float *right;
    const uint8_t *families; /* by feature: a bit, if it goes missing together with others */
    const float *masks;      /* a pool of dropout masks, each of COT_UNITS factors */
} examples;

typedef struct {
    cot_net net;
    float terms[];
} weights;

/* A group, and what is hidden of it this time. */
typedef struct {
    uint32_t group;
    uint16_t mask, lacking;
} draw;

void add_gradient(const examples *e, const draw *draws, size_t count, const weights *w,
                  weights *gradient);
void adam_step(float *values, float *gradient, float *mean, float *square, const float *decay,
               size_t count, float rate);

/* Subnormal numbers are slow. */
static inline float flushed(float value)
{
    return fabsf(value) < 1e-12F ? 0 : value;
}

static inline float value_of(const examples *e, draw d, int32_t at)
{
    return d.lacking && e->families[e->features[at]] & d.lacking ? 0 : e->values[at];
}

/* Also fills the units' outputs, and their slopes. */
static inline __attribute__((always_inline)) float
score_row(const examples *e, draw d, uint32_t row, const weights *w, lanes *hidden, lanes *slopes)
{
    lanes sums[VECTORS] = {0}, total = {0};
    for (int32_t at = e->starts[row]; at < e->starts[row + 1]; at++)
        for (int v = 0; v < VECTORS; v++)
            sums[v] += ((const lanes *)w->net.weights[e->features[at]])[v] * value_of(e, d, at);
    for (int v = 0; v < VECTORS; v++) {
        const lane_mask passes = (sums[v] > 0) | (lane_mask){v ? 0 : -1};
        slopes[v] = (lanes)((lane_mask)((const lanes *)e->masks)[d.mask * VECTORS + v] & passes);
        hidden[v] = sums[v] * slopes[v];
        total += hidden[v] * ((const lanes *)w->net.output)[v];
    }
    float score = 0;
    for (int lane = 0; lane < LANES; lane++)
        score += total[lane];
    for (int i = 0; i < COT_MAX_TERMS; i++)
        score += w->terms[e->terms[row][i]];
    return score;
}

static inline __attribute__((always_inline)) void blame_row(const examples *e, draw d, uint32_t row,
                                                            const weights *w, const lanes *hidden,
                                                            const lanes *slopes, float error,
                                                            weights *gradient)
{
    lanes errors[VECTORS];
    for (int v = 0; v < VECTORS; v++) {
        ((lanes *)gradient->net.output)[v] += hidden[v] * error;
        errors[v] = slopes[v] * ((const lanes *)w->net.output)[v] * error;
    }
    for (int32_t at = e->starts[row]; at < e->starts[row + 1]; at++) {
        lanes *sums = (lanes *)gradient->net.weights[e->features[at]];
        const float value = value_of(e, d, at);
        for (int v = 0; v < VECTORS; v++)
            sums[v] += errors[v] * value;
    }
    for (int i = 0; i < COT_MAX_TERMS; i++)
        gradient->terms[e->terms[row][i]] += error;
}

/* Of two coming groups, the first's row and the second's place. */
static inline __attribute__((always_inline)) void prefetch(const examples *e, const draw *d)
{
    const uint32_t row = e->groups[d->group].first;
    for (int32_t at = e->starts[row]; at < e->starts[row + 1]; at += 16) {
        __builtin_prefetch(&e->features[at]);
        __builtin_prefetch(&e->values[at]);
    }
    __builtin_prefetch(e->terms[row]);
    __builtin_prefetch(&e->groups[d[1].group]);
}

/* Of the negative log likelihood of each group's right rows together. */
COT_WIDE void add_gradient(const examples *e, const draw *draws, size_t count, const weights *w,
                           weights *gradient)
{
    for (const draw *d = draws; d < draws + count; d++) {
        const group *g = &e->groups[d->group];
        if (d + 2 < draws + count)
            prefetch(e, d + 1);
        const float *right = e->right + g->first;
        lanes hidden[MAX_ROWS][VECTORS], slopes[MAX_ROWS][VECTORS];
        float odds[MAX_ROWS], total = g->may_be_none, of_right = 0;
        for (uint32_t i = 0; i < g->count; i++) {
            const float score = score_row(e, *d, g->first + i, w, hidden[i], slopes[i]);
            total += odds[i] = expf(fminf(fmaxf(score, -30), 30));
            of_right += odds[i] * right[i];
        }
        for (uint32_t i = 0; i < g->count; i++) {
            const float chance = odds[i] / total;
            const float error = of_right > 0 ? chance - odds[i] * right[i] / of_right
                                             : chance * g->ceiling * (1 - chance + 1e-6F) /
                                                   (1 - g->ceiling * chance + 1e-6F);
            blame_row(e, *d, g->first + i, w, hidden[i], slopes[i], flushed(error * g->weight),
                      gradient);
        }
    }
    gradient->terms[0] = 0;
}

/* Clears the gradient. */
COT_WIDE void adam_step(float *restrict values, float *restrict gradient, float *restrict mean,
                        float *restrict square, const float *restrict decay, size_t count,
                        float rate)
{
    for (size_t i = 0; i < count; i++) {
        const float slope = gradient[i] + decay[i] * values[i];
        mean[i] = flushed(mean[i] + 0.1F * (slope - mean[i]));
        square[i] += 0.005F * (slope * slope + 1e-20F - square[i]);
        values[i] = flushed(values[i] - rate * mean[i] / (sqrtf(square[i]) + 1e-5F));
        gradient[i] = 0;
    }
}
