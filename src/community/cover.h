/* Growing dense groups from single vertices, over edges that count for less once explained. */
#ifndef COT_COMMUNITY_COVER_H
#define COT_COMMUNITY_COVER_H

#include "base/memory.h"

#include <coterie/graph.h>
#include <string.h>

enum { COT_MOST_GROWN = 24 };

typedef struct {
    uint32_t vertex;
    float value;
} cot_cover_tie;

/* Each vertex is followed only along its best edges, so that a hub costs no more than any. */
typedef struct {
    const cot_graph *graph;
    uint32_t *tie_counts; /* by vertex */
    cot_cover_tie *ties;  /* each vertex's start at its offset in the graph */
    uint16_t *marks;      /* by thread, then by vertex; zero between calls */
} cot_cover;

typedef struct {
    float merit; /* its edges' value over its size to the power 1.5; 0 for no group */
    uint32_t size;
    uint32_t vertices[COT_MOST_GROWN];
} cot_grown;

/* Positive floats compare as their bits do, and any negative one's are less. */
static inline int32_t cot_bits_of_float(float value)
{
    int32_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

/* `values` are by edge. A failure shows in the arena. */
cot_cover cot_cover_make(const cot_graph *graph, const double *values, cot_arena *arena);

/* The threads of one team may make either of these calls at once, but not both. */

/* Adds the vertex that is tied most, again and again, and returns the best group on the way. */
cot_grown cot_cover_grow(const cot_cover *cover, uint32_t seed);

/* Multiplies the value of each edge inside the group. Groups that are discounted at once may share
 * one vertex, and no more. */
void cot_cover_discount(const cot_cover *cover, const cot_grown *group, float factor);

#endif
