#include "result/summary.h"

#include "base/error.h"
#include "base/memory.h"
#include "base/sort.h"
#include "community/memberships.h"

#include <math.h>
#include <stdlib.h>

enum { MIN_TAIL_VERTICES = 30 };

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

/* The largest gap between the observed and the fitted share of each degree or more; or the
 * first that reaches `enough`. */
static double misfit(const cot_result_summary *summary, uint32_t least, double tail,
                     double exponent, double enough)
{
    double gap = 0, remaining = tail;
    for (uint32_t degree = least; degree <= summary->max_degree && gap < enough; degree++) {
        if (summary->degree_counts[degree] == 0)
            continue;
        gap = fmax(gap, fabs(remaining / tail - pow((degree - 0.5) / (least - 0.5), 1 - exponent)));
        remaining -= summary->degree_counts[degree];
    }
    return gap;
}

/* Clauset, Shalizi and Newman's estimate for whole numbers, from the degree that fits best. */
static void fit_power_law(cot_result_summary *summary)
{
    summary->degree_exponent = NAN;
    double tail = 0, log_sum = 0, best = INFINITY;
    unsigned distinct = 0;
    for (uint32_t least = summary->max_degree; least > 0; least--) {
        if (summary->degree_counts[least] == 0)
            continue;
        tail += summary->degree_counts[least];
        log_sum += summary->degree_counts[least] * log(least);
        if (++distinct < 3 || tail < MIN_TAIL_VERTICES)
            continue;
        const double exponent = 1 + tail / (log_sum - tail * log(least - 0.5));
        const double gap = misfit(summary, least, tail, exponent, best);
        if (gap < best) {
            best = gap;
            summary->degree_exponent = exponent;
            summary->min_fit_degree = least;
        }
    }
}

cot_status cot_summarize(cot_result *result, cot_error *err)
{
    const cot_graph *graph = &result->network.graph;
    cot_result_summary *summary = &result->summary;
    for (uint32_t v = 0; v < graph->vertex_count; v++)
        summary->max_degree = COT_MAX(summary->max_degree, cot_graph_degree(graph, v));
    summary->degree_counts = cot_alloc((size_t)summary->max_degree + 1, sizeof(uint32_t));
    const cot_lists *members = &result->communities.members;
    summary->firm_counts = cot_alloc(members->count, sizeof *summary->firm_counts);
    for (uint32_t c = 0; summary->firm_counts && c < members->count; c++)
        for (uint64_t at = members->offsets[c]; at < members->offsets[c + 1]; at++)
            summary->firm_counts[c] += !result->members[at].tentative;
    if (!summary->firm_counts || !summary->degree_counts || !measure_components(graph, summary))
        return cot_fail_memory(err);
    for (uint32_t v = 0; v < graph->vertex_count; v++)
        summary->degree_counts[cot_graph_degree(graph, v)]++;
    fit_power_law(summary);
    return list_memberships(result, err);
}
