#include "community/unranked.h"

#include "base/share.h"
#include "community/groups.h"
#include "graph/weights.h"

enum { RUNS_AT_ONCE = 64, PIECE_VERTICES = 8192 };

typedef struct {
    const cot_unranked *found;
    const cot_ensemble *ensemble;
    uint32_t first_run;
    double *overlaps; /* by run from that one on, then by community */
} comparison;

/* The best intersection over union of these vertices with a group of one run. */
static double best_overlap(const uint32_t *vertices, size_t count, const uint32_t *labels,
                           const uint32_t *group_sizes, cot_tally *tally)
{
    for (size_t i = 0; i < count; i++)
        if (labels[vertices[i]] != COT_NONE)
            cot_tally_add(tally, labels[vertices[i]], 1);
    double best = 0;
    for (uint32_t i = 0; i < tally->count; i++) {
        const double shared = tally->sums[tally->keys[i]];
        best = COT_MAX(best, shared / ((double)count + group_sizes[tally->keys[i]] - shared));
    }
    cot_tally_clear(tally);
    return best;
}

static cot_status compare_runs(void *context, cot_piece piece, cot_error *err)
{
    const comparison *with = context;
    const cot_lists *residents = &with->found->residents;
    const uint32_t count = with->ensemble->vertex_count;
    cot_arena arena = {0};
    uint32_t *sizes = cot_arena_alloc(&arena, count, sizeof *sizes);
    cot_tally tally = cot_tally_make(&arena, count);
    const cot_status status = arena.failed ? cot_fail_memory(err) : COT_OK;
    for (size_t i = piece.first; status == COT_OK && i < piece.end; i++) {
        const uint32_t *labels = cot_run_labels(with->ensemble, with->first_run + (uint32_t)i, 0);
        memset(sizes, 0, count * sizeof *sizes);
        for (uint32_t v = 0; v < count; v++)
            if (labels[v] != COT_NONE)
                sizes[labels[v]]++;
        for (uint32_t c = 0; c < residents->count; c++)
            with->overlaps[i * residents->count + c] = best_overlap(
                cot_lists_at(residents, c), cot_lists_length(residents, c), labels, sizes, &tally);
    }
    cot_arena_free(&arena);
    return status;
}

static cot_status measure_stability(cot_unranked *found, const cot_ensemble *ensemble,
                                    cot_error *err)
{
    comparison with = {found, ensemble};
    with.overlaps =
        cot_arena_alloc(&found->arena, (size_t)RUNS_AT_ONCE * found->count, sizeof *with.overlaps);
    if (!with.overlaps)
        return cot_fail_memory(err);
    for (; with.first_run < ensemble->run_count; with.first_run += RUNS_AT_ONCE) {
        const size_t runs = COT_MIN(ensemble->run_count - with.first_run, RUNS_AT_ONCE);
        if (cot_share_fallible(runs, PIECE_VERTICES / (ensemble->vertex_count + 1) + 1,
                               compare_runs, &with, err) != COT_OK)
            return err->status;
        for (size_t i = 0; i < runs; i++)
            for (uint32_t c = 0; c < found->count; c++)
                found->stability[c] += with.overlaps[i * found->count + c];
    }
    for (uint32_t c = 0; c < found->count; c++)
        found->stability[c] /= ensemble->run_count;
    return COT_OK;
}

static double measure_support(const cot_unranked *found, const cot_graph *graph, uint32_t community)
{
    double support = 0;
    for (size_t m = 0; m < cot_lists_length(&found->residents, community); m++) {
        const uint32_t v = cot_lists_at(&found->residents, community)[m];
        for (uint32_t i = graph->offsets[v]; i < graph->offsets[v + 1]; i++)
            if (found->homes[graph->neighbours[i]] == community && graph->neighbours[i] > v)
                support += cot_edge_weight(graph, graph->edge_numbers[i]);
    }
    return support;
}

cot_status cot_unranked_settle(cot_unranked *found, const cot_graph *graph,
                               const cot_ensemble *ensemble, cot_error *err)
{
    const uint32_t count = graph->vertex_count;
    const size_t room = (size_t)found->count + count;
    found->homes = cot_arena_alloc(&found->arena, count, sizeof *found->homes);
    found->home_weights = cot_arena_alloc(&found->arena, count, sizeof *found->home_weights);
    found->stability = cot_arena_alloc(&found->arena, room, sizeof *found->stability);
    found->support = cot_arena_alloc(&found->arena, room, sizeof *found->support);
    if (found->arena.failed)
        return cot_fail_memory(err);
    if (cot_find_homes(&found->memberships, count, found->homes, found->home_weights, err) !=
            COT_OK ||
        cot_list_groups(found->homes, count, found->count, &found->residents, err) != COT_OK)
        return err->status;
#pragma omp parallel for schedule(dynamic, 16) if (graph->edge_count > 20000)
    for (uint32_t c = 0; c < found->count; c++)
        found->support[c] = measure_support(found, graph, c);
    return measure_stability(found, ensemble, err);
}

void cot_unranked_free(cot_unranked *found)
{
    cot_memberships_free(&found->memberships);
    cot_lists_free(&found->residents);
    cot_arena_free(&found->arena);
    *found = (cot_unranked){0};
}
