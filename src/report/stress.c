/* Stochastic gradient descent on Kamada and Kawai's stress: one pair of vertices at a time moves
 * towards its distance in the graph, by a share that falls from round to round. */
#include "report/stress.h"

#include "base/error.h"
#include "base/memory.h"
#include "base/random.h"

#include <math.h>
#include <string.h>

/* The rate falls by a 16th root, as only square roots round alike in all C libraries. */
enum { ROOTS = 4, ROUNDS = (1 << ROOTS) + 1 };

static const double LAST_RATE = 0.1;

typedef struct {
    uint16_t ends[2], distance; /* 0 between components */
} vertex_pair;

/* Gives 1 + each vertex's distance, or 0. */
static void search_from(const cot_graph *graph, uint32_t source, uint16_t *depths, uint16_t *queue)
{
    memset(depths, 0, graph->vertex_count * sizeof *depths);
    depths[queue[0] = (uint16_t)source] = 1;
    for (size_t at = 0, end = 1; at < end; at++)
        for (uint32_t i = graph->offsets[queue[at]]; i < graph->offsets[queue[at] + 1]; i++)
            if (depths[graph->neighbours[i]] == 0)
                depths[queue[end++] = (uint16_t)graph->neighbours[i]] =
                    (uint16_t)(depths[queue[at]] + 1);
}

/* In random order. Returns the longest distance. */
static uint16_t list_pairs(const cot_graph *graph, cot_random *random, vertex_pair *pairs)
{
    uint16_t depths[COT_MOST_STRESS_VERTICES], queue[COT_MOST_STRESS_VERTICES], longest = 0;
    uint32_t count = 0;
    for (uint16_t v = 1; v < graph->vertex_count; v++) {
        search_from(graph, v, depths, queue);
        for (uint16_t u = 0; u < v; u++, count++) {
            const uint32_t place = cot_random_below(random, count + 1);
            pairs[count] = pairs[place];
            pairs[place] = (vertex_pair){{u, v}, (uint16_t)(COT_MAX(depths[u], 1) - 1)};
            longest = COT_MAX(longest, pairs[place].distance);
        }
    }
    return longest;
}

static void move_pair(cot_point *a, cot_point *b, double wanted, double share)
{
    const double x = a->along[0] - b->along[0], y = a->along[1] - b->along[1];
    const double factor = share * (1 - wanted / sqrt(x * x + y * y + 1e-12));
    *a = (cot_point){{a->along[0] - factor * x, a->along[1] - factor * y}};
    *b = (cot_point){{b->along[0] + factor * x, b->along[1] + factor * y}};
}

cot_status cot_lessen_stress(const cot_graph *graph, cot_point *places, cot_error *err)
{
    const size_t count = (size_t)graph->vertex_count * (graph->vertex_count - 1) / 2;
    cot_arena arena = {0};
    vertex_pair *pairs = cot_arena_alloc(&arena, count, sizeof *pairs);
    if (!pairs) {
        cot_arena_free(&arena);
        return cot_fail_memory(err);
    }
    cot_random random = cot_random_stream(0, 0);
    for (uint32_t v = 0; v < graph->vertex_count; v++)
        for (int axis = 0; axis < 2; axis++)
            places[v].along[axis] = cot_random_unit(&random);
    const uint32_t apart = list_pairs(graph, &random, pairs) + 1U;
    double rate = (double)apart * apart, fall = LAST_RATE / rate;
    for (int i = 0; i < ROOTS; i++)
        fall = sqrt(fall);
    for (int round = 0; round < ROUNDS; round++) {
        double wanted[COT_MOST_STRESS_VERTICES], shares[COT_MOST_STRESS_VERTICES];
        for (uint32_t distance = 0; distance < apart; distance++) {
            wanted[distance] = distance > 0 ? distance : apart;
            shares[distance] = fmin(rate / (wanted[distance] * wanted[distance]), 1) / 2;
        }
        for (size_t i = 0; i < count; i++) {
            const vertex_pair pair = pairs[round % 2 ? count - 1 - i : i];
            move_pair(&places[pair.ends[0]], &places[pair.ends[1]], wanted[pair.distance],
                      shares[pair.distance]);
        }
        rate *= fall;
    }
    cot_arena_free(&arena);
    return COT_OK;
}
