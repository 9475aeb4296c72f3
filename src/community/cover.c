#include "community/cover.h"

#include "graph/strongest.h"
#include "machine/wide.h"

#include <math.h>
#include <omp.h>
#include <string.h>

enum { LEAST_GROWN = 4, FOLLOWED = COT_MOST_KEPT_EDGES, LANES = 16 };
enum { MOST_REACHED = 2 + (COT_MOST_GROWN + 1) * FOLLOWED };

/* The vertices that a growing group is tied to, from place 1 on, in the order of reaching them. */
typedef struct {
    uint16_t *places; /* by vertex */
    uint32_t end;
    uint32_t vertices[MOST_REACHED];
    float sums[MOST_REACHED + LANES]; /* a member's is minus infinity */
} frontier;

cot_cover cot_cover_make(const cot_graph *graph, const double *values, cot_arena *arena)
{
    const size_t count = graph->vertex_count;
    cot_cover cover = {graph};
    cover.tie_counts = cot_arena_alloc(arena, count, sizeof *cover.tie_counts);
    cover.ties = cot_arena_alloc(arena, 2 * (size_t)graph->edge_count, sizeof *cover.ties);
    cover.marks = cot_arena_alloc(arena, (size_t)omp_get_max_threads() * count, sizeof(uint16_t));
    if (arena->failed)
        return cover;
#pragma omp parallel for schedule(dynamic, 64) if (graph->edge_count > 20000)
    for (uint32_t v = 0; v < graph->vertex_count; v++) {
        uint32_t best[FOLLOWED];
        cover.tie_counts[v] = cot_strongest_at(graph, &(cot_thinning){values, FOLLOWED}, v, best);
        for (uint32_t i = 0; i < cover.tie_counts[v]; i++) {
            const cot_edge edge = graph->edges[best[i]];
            cover.ties[graph->offsets[v] + i] =
                (cot_cover_tie){edge.source ^ edge.target ^ v, (float)values[best[i]]};
        }
    }
    return cover;
}

static uint16_t *own_marks(const cot_cover *cover)
{
    return cover->marks + (size_t)omp_get_thread_num() * cover->graph->vertex_count;
}

/* Whether a vertex is new cannot be predicted, so this does not branch on it. */
static inline void follow_ties(const cot_cover *cover, uint32_t v, frontier *reached)
{
    const cot_cover_tie *ties = cover->ties + cover->graph->offsets[v];
    uint16_t *places = reached->places;
    uint32_t end = reached->end;
    memset(reached->sums + end, 0, (FOLLOWED + LANES) * sizeof *reached->sums);
    for (const cot_cover_tie *tie = ties; tie < ties + cover->tie_counts[v]; tie++) {
        const uint32_t known = places[tie->vertex], is_new = known == 0;
        const uint32_t place = known | (end & -is_new);
        places[tie->vertex] = (uint16_t)place;
        reached->vertices[end] = tie->vertex;
        end += is_new;
        reached->sums[place] += tie->value;
    }
    reached->end = end;
}

/* The first place with the highest sum, which is 0 if none is positive. Written for vectors. */
static inline uint32_t most_tied(const frontier *reached)
{
    const int32_t end = (int32_t)(reached->end + LANES - 1) / LANES * LANES;
    int32_t most = 0, first = end;
    for (int32_t place = 0; place < end; place++)
        most = COT_MAX(most, cot_bits_of_float(reached->sums[place]));
    for (int32_t place = 0; place < end; place++) {
        const int32_t own =
            place | (-(cot_bits_of_float(reached->sums[place]) != most) & INT32_MAX);
        first = COT_MIN(first, own);
    }
    return (uint32_t)first;
}

COT_WIDE static cot_grown grow(const cot_cover *cover, uint32_t seed)
{
    frontier reached;
    reached.places = own_marks(cover);
    reached.end = 2;
    reached.sums[0] = reached.sums[1] = 0;
    reached.vertices[1] = seed;
    reached.places[seed] = 1;
    cot_grown group = {0};
    float value = 0;
    for (uint32_t size = 1, place = 1; place > 0; size++) {
        value += reached.sums[place];
        group.vertices[size - 1] = reached.vertices[place];
        const float merit = value / ((float)size * sqrtf((float)size));
        if (size >= LEAST_GROWN && merit > group.merit) {
            group.merit = merit;
            group.size = size;
        }
        /* A group that has got no better for this long seldom recovers. */
        if (size == COT_MOST_GROWN || size >= group.size + LEAST_GROWN + 1)
            break;
        reached.sums[place] = -INFINITY;
        follow_ties(cover, reached.vertices[place], &reached);
        place = most_tied(&reached);
    }
    for (uint32_t place = 1; place < reached.end; place++)
        reached.places[reached.vertices[place]] = 0;
    return group;
}

cot_grown cot_cover_grow(const cot_cover *cover, uint32_t seed)
{
    return grow(cover, seed);
}

void cot_cover_discount(const cot_cover *cover, const cot_grown *group, float factor)
{
    uint16_t *is_member = own_marks(cover);
    for (uint32_t i = 0; i < group->size; i++)
        is_member[group->vertices[i]] = true;
    for (uint32_t i = 0; i < group->size; i++) {
        cot_cover_tie *ties = cover->ties + cover->graph->offsets[group->vertices[i]];
        for (cot_cover_tie *tie = ties; tie < ties + cover->tie_counts[group->vertices[i]]; tie++)
            if (is_member[tie->vertex])
                tie->value *= factor;
    }
    for (uint32_t i = 0; i < group->size; i++)
        is_member[group->vertices[i]] = false;
}
