#include "result/summary.h"

#include "base/error.h"
#include "base/memory.h"
#include "base/share.h"
#include "base/sort.h"
#include "community/memberships.h"

#include <math.h>
#include <stdlib.h>

enum { MIN_TAIL_VERTICES = 30, PIECE_TAILS = 32 };

static cot_status list_memberships(cot_result *result, cot_error *err)
{
    cot_memberships all = cot_memberships_of(&result->communities);
    const cot_status status = cot_rank_memberships(&all, result->network.graph.vertex_count,
                                                   &result->summary.memberships, err);
    cot_memberships_free(&all);
    return status;
}

static bool measure_components(const cot_graph *graph, cot_result_summary *summary)
{
    uint32_t *component = cot_alloc(graph->vertex_count, sizeof *component);
    const uint32_t count = component ? cot_graph_components(graph, component) : 0;
    uint32_t *sizes = component ? cot_alloc(count, sizeof *sizes) : NULL;
    if (sizes) {
        for (uint32_t v = 0; v < graph->vertex_count; v++)
            sizes[component[v]]--; /* negated, so that the largest sorts first */
        cot_sort_u32(sizes, count);
        for (uint32_t c = 0; c < count; c++)
            sizes[c] = -sizes[c];
        summary->component_count = count;
        summary->component_sizes = sizes;
    }
    free(component);
    return sizes != NULL;
}

/* The degrees from `least` on, and the power law that fits them. */
typedef struct {
    uint32_t least;
    double vertices, exponent, gap;
} tail;

/* The largest gap between the observed and the fitted share of each degree or more; or the first
 * that reaches `enough`. */
static double misfit(const tail *tails, size_t number, double enough)
{
    const tail *own = &tails[number];
    double gap = 0;
    for (size_t i = number + 1; i-- > 0 && gap < enough;)
        gap = fmax(gap, fabs(tails[i].vertices / own->vertices -
                             pow((tails[i].least - 0.5) / (own->least - 0.5), 1 - own->exponent)));
    return gap;
}

static void measure_gaps(void *context, cot_piece piece)
{
    tail *tails = context;
    double best = INFINITY;
    for (size_t i = piece.first; i < piece.end; i++) {
        const bool is_enough = i >= 2 && tails[i].vertices >= MIN_TAIL_VERTICES;
        tails[i].gap = is_enough ? misfit(tails, i, best) : INFINITY;
        best = fmin(best, tails[i].gap);
    }
}

/* Clauset, Shalizi and Newman's estimate for whole numbers, from the degree that fits best. */
static bool fit_power_law(cot_result_summary *summary)
{
    tail *tails = cot_alloc(summary->max_degree, sizeof *tails); /* by falling degree */
    if (!tails)
        return false;
    double vertices = 0, log_sum = 0, best = INFINITY;
    size_t count = 0;
    for (uint32_t least = summary->max_degree; least > 0; least--) {
        if (summary->degree_counts[least] == 0)
            continue;
        vertices += summary->degree_counts[least];
        log_sum += summary->degree_counts[least] * log(least);
        tails[count++] =
            (tail){least, vertices, 1 + vertices / (log_sum - vertices * log(least - 0.5))};
    }
    cot_share(count, PIECE_TAILS, measure_gaps, tails);
    summary->degree_exponent = NAN;
    for (const tail *t = tails; t < tails + count; t++)
        if (t->gap < best) {
            best = t->gap;
            summary->degree_exponent = t->exponent;
            summary->min_fit_degree = t->least;
        }
    free(tails);
    return true;
}

static bool count_degrees(const cot_graph *graph, cot_result_summary *summary)
{
    for (uint32_t v = 0; v < graph->vertex_count; v++)
        summary->max_degree = COT_MAX(summary->max_degree, cot_graph_degree(graph, v));
    if (!(summary->degree_counts = cot_alloc((size_t)summary->max_degree + 1, sizeof(uint32_t))))
        return false;
    for (uint32_t v = 0; v < graph->vertex_count; v++)
        summary->degree_counts[cot_graph_degree(graph, v)]++;
    return fit_power_law(summary);
}

cot_status cot_summarize(cot_result *result, cot_error *err)
{
    const cot_graph *graph = &result->network.graph;
    cot_result_summary *summary = &result->summary;
    const cot_lists *members = &result->communities.members;
    summary->firm_counts = cot_alloc(members->count, sizeof *summary->firm_counts);
    for (uint32_t c = 0; summary->firm_counts && c < members->count; c++)
        for (uint64_t at = members->offsets[c]; at < members->offsets[c + 1]; at++)
            summary->firm_counts[c] += !result->members[at].tentative;
    return summary->firm_counts && count_degrees(graph, summary) &&
                   measure_components(graph, summary)
               ? list_memberships(result, err)
               : cot_fail_memory(err);
}
