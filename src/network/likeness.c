/* Latent semantic analysis by subspace iteration. Every direction counts the same, so an
 * orthonormal basis is all that is needed, and no singular value. BLAS would sum in an order of the
 * processor's choosing, and shards on unlike nodes must agree. */
#include "network/likeness.h"

#include "base/memory.h"
#include "base/random.h"
#include "base/share.h"
#include "machine/wide.h"

#include <math.h>
#include <string.h>

enum { LANES = 8, MOST_DIRECTIONS = 128, ITERATIONS = 2, SLICES = 64, BUNDLE_KEYS = 16 };

/* A direction with less of the largest one's square is rounding noise. */
static const double LEAST_PIVOT = 1e-10;

typedef struct {
    uint32_t key, vertex;
    float weight;
} holder;

typedef struct {
    const cot_profile *profiles;
    const float *says;
    uint32_t count;
    size_t width;
    holder *holders;  /* by bundle of keys, then by vertex */
    uint64_t *starts; /* by bundle, there */
    uint32_t bundle_count;
    uint32_t *rows; /* by key: its row in `of_keys`, or if none holds it, the next one's */
    float *of_vertices, *of_keys;
    double *grams; /* one for each slice of the vertices */
} space;

static inline void add_multiple(float *restrict sum, const float *restrict row, float factor,
                                size_t width)
{
    for (size_t i = 0; i < width; i++)
        sum[i] += factor * row[i];
}

static inline float dot(const float *a, const float *b, size_t width)
{
    float sums[LANES] = {0};
    for (size_t i = 0; i < width; i += LANES)
        for (size_t lane = 0; lane < LANES; lane++)
            sums[lane] += a[i + lane] * b[i + lane];
    return ((sums[0] + sums[4]) + (sums[1] + sums[5])) +
           ((sums[2] + sums[6]) + (sums[3] + sums[7]));
}

COT_WIDE static void place_keys(const space *s, size_t bundle)
{
    const uint32_t *rows = s->rows + bundle * BUNDLE_KEYS;
    memset(s->of_keys + rows[0] * s->width, 0,
           (rows[BUNDLE_KEYS] - rows[0]) * s->width * sizeof *s->of_keys);
    for (const holder *h = s->holders + s->starts[bundle]; h < s->holders + s->starts[bundle + 1];
         h++)
        add_multiple(s->of_keys + s->rows[h->key] * s->width, s->of_vertices + h->vertex * s->width,
                     h->weight, s->width);
}

/* Places a slice's vertices by their keys, and sums the products of their coordinates. */
COT_WIDE static void place_vertices(const space *s, uint32_t slice)
{
    const size_t width = s->width;
    double *restrict gram = s->grams + slice * width * width;
    memset(gram, 0, width * width * sizeof *gram);
    for (uint32_t v = slice; v < s->count; v += SLICES) {
        const cot_profile *profile = &s->profiles[v];
        float *sum = s->of_vertices + v * width;
        memset(sum, 0, width * sizeof *sum);
        for (uint32_t i = 0; i < profile->length; i++)
            add_multiple(sum, s->of_keys + s->rows[profile->keys[i]] * width,
                         s->says[v] * profile->values[i], width);
        for (size_t i = 0; i < width; i++)
            for (size_t j = i / LANES * LANES; j < width; j++)
                gram[i * width + j] += (double)sum[i] * sum[j];
    }
}

static void sum_slices(const space *s, size_t row)
{
    double *sums = s->grams + row * s->width;
    for (size_t slice = 1; slice < SLICES; slice++)
        for (size_t i = 0; i < s->width; i++)
            sums[i] += sums[slice * s->width * s->width + i];
}

/* Leaves the Cholesky factor of the slices' sum in the first one's upper half, with the diagonal
 * inverted, or 0 for a direction that the vertices do not span. */
static void factor_gram(const space *s)
{
    const size_t width = s->width;
    double *gram = s->grams, largest = 0;
    for (size_t i = 0; i < width; i++)
        largest = fmax(largest, gram[i * width + i]);
    for (size_t i = 0; i < width; i++) {
        double *row = gram + i * width;
        row[i] = row[i] > LEAST_PIVOT * largest ? 1 / sqrt(row[i]) : 0;
        for (size_t j = i + 1; j < width; j++)
            row[j] *= row[i];
        for (size_t j = i + 1; j < width; j++)
            for (size_t k = j; k < width; k++)
                gram[j * width + k] -= row[j] * row[k];
    }
}

COT_WIDE static void whiten(const space *s, uint32_t v, bool to_unit_length)
{
    const size_t width = s->width;
    float *place = s->of_vertices + v * width;
    double rest[MOST_DIRECTIONS] = {0}, squares = 0;
    for (size_t i = 0; i < width; i++)
        rest[i] = place[i];
    for (size_t i = 0; i < width; i++) {
        const double *row = s->grams + i * width, along = rest[i] *= row[i];
        for (size_t j = i + 1; j < width; j++)
            rest[j] -= along * row[j];
        squares += along * along;
    }
    const double scale = to_unit_length && squares > 0 ? 1 / sqrt(squares) : 1;
    for (size_t i = 0; i < width; i++)
        place[i] = (float)(rest[i] * scale);
}

static void find_places(const space *s)
{
#pragma omp parallel
    {
#pragma omp for schedule(dynamic, 64)
        for (uint32_t v = 0; v < s->count; v++) {
            cot_random random = cot_random_stream(0, v);
            for (size_t i = 0; i < s->width; i++)
                s->of_vertices[v * s->width + i] = (float)(cot_random_unit(&random) - 0.5);
        }
        for (int iteration = 1; iteration <= ITERATIONS; iteration++) {
#pragma omp for schedule(dynamic, 4)
            for (uint32_t bundle = 0; bundle < s->bundle_count; bundle++)
                place_keys(s, bundle);
#pragma omp for schedule(dynamic)
            for (uint32_t slice = 0; slice < SLICES; slice++)
                place_vertices(s, slice);
#pragma omp for schedule(dynamic, 2)
            for (size_t row = 0; row < s->width; row++)
                sum_slices(s, row);
#pragma omp single
            factor_gram(s);
#pragma omp for schedule(dynamic, 64)
            for (uint32_t v = 0; v < s->count; v++)
                whiten(s, v, iteration == ITERATIONS);
        }
    }
}

static void deal_holders(void *context, cot_piece piece, uint64_t *places, bool filling)
{
    const space *s = context;
    for (uint32_t v = (uint32_t)piece.first; v < piece.end; v++) {
        const cot_profile *profile = &s->profiles[v];
        for (uint32_t i = 0; i < profile->length; i++) {
            const uint64_t place = places[profile->keys[i] / BUNDLE_KEYS]++;
            if (filling)
                s->holders[place] = (holder){profile->keys[i], v, s->says[v] * profile->values[i]};
        }
    }
}

/* Returns the number of rows. */
static size_t list_holders(space *s, cot_arena *arena)
{
    size_t count = 0;
    for (uint32_t v = 0; v < s->count; v++)
        count += s->profiles[v].length;
    const size_t key_count = (size_t)s->bundle_count * BUNDLE_KEYS;
    s->rows = cot_arena_alloc(arena, key_count + 1, sizeof *s->rows);
    s->holders = cot_arena_adopt(arena, cot_alloc_dealt(count, sizeof *s->holders));
    if (!arena->failed)
        s->starts = cot_arena_adopt(
            arena, cot_deal(&(cot_dealing){s->count, count, s->bundle_count, deal_holders, s}));
    if (arena->failed)
        return 0;
#pragma omp parallel for schedule(dynamic, 64)
    for (uint32_t bundle = 0; bundle < s->bundle_count; bundle++)
        for (uint64_t at = s->starts[bundle]; at < s->starts[bundle + 1]; at++)
            s->rows[s->holders[at].key + 1] = 1;
    for (size_t key = 0; key < key_count; key++)
        s->rows[key + 1] += s->rows[key];
    return s->rows[key_count];
}

/* With as many directions as genes, all would be at right angles. */
static size_t choose_width(uint32_t vertex_count)
{
    const size_t root = (size_t)sqrt(vertex_count);
    return COT_MIN((root / LANES + 1) * LANES, MOST_DIRECTIONS);
}

cot_status cot_measure_likeness(const cot_graph *graph, const cot_profile *profiles,
                                uint32_t key_count, const float *says, float *likeness,
                                cot_error *err)
{
    space s = {profiles, says, graph->vertex_count, choose_width(graph->vertex_count)};
    s.bundle_count = key_count / BUNDLE_KEYS + 1;
    cot_arena arena = {0};
    const size_t used_keys = list_holders(&s, &arena);
    s.of_vertices = cot_arena_alloc(&arena, s.count * s.width, sizeof *s.of_vertices);
    s.of_keys = cot_arena_alloc(&arena, used_keys * s.width, sizeof *s.of_keys);
    s.grams = cot_arena_alloc(&arena, SLICES * s.width * s.width, sizeof *s.grams);
    const cot_status status = arena.failed ? cot_fail_memory(err) : COT_OK;
    if (status == COT_OK) {
        find_places(&s);
#pragma omp parallel for schedule(dynamic, 4096)
        for (uint32_t e = 0; e < graph->edge_count; e++)
            likeness[e] = dot(s.of_vertices + graph->edges[e].source * s.width,
                              s.of_vertices + graph->edges[e].target * s.width, s.width);
    }
    cot_arena_free(&arena);
    return status;
}
