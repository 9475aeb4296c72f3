#include "graph/builder.h"

#include "base/memory.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

uint32_t cot_graph_builder_vertex(cot_graph_builder *builder, const char *name)
{
    const uint32_t vertex = cot_names_add(&builder->names, name, strlen(name));
    builder->failed |= vertex == COT_NONE;
    return vertex;
}

void cot_graph_builder_edge(cot_graph_builder *builder, uint32_t a, uint32_t b, double weight)
{
    if (a == b || weight == 0) {
        builder->loop_count += weight != 0;
        builder->zero_count += weight == 0;
        return;
    }
    const size_t needed = builder->edge_count + 1;
    if (builder->failed || !COT_RESERVE(builder->edges, builder->edge_capacity, needed) ||
        (builder->weighted && !COT_RESERVE(builder->weights, builder->weight_capacity, needed))) {
        builder->failed = true;
        return;
    }
    if (builder->weighted)
        builder->weights[builder->edge_count] = weight;
    builder->edges[builder->edge_count++] = (cot_edge){a, b};
}

cot_status cot_graph_builder_finish(cot_graph_builder *builder, cot_graph *graph, cot_error *err)
{
    *graph = (cot_graph){0};
    const uint32_t count = builder->names.count;
    uint32_t *order = cot_alloc(count, sizeof *order), *rank = cot_alloc(count, sizeof *rank);
    cot_status status = COT_OK;
    if (builder->failed || !order || !rank) {
        status = cot_fail_memory(err);
        goto out;
    }
    cot_names_order(&builder->names, order);
    for (uint32_t v = 0; v < count; v++)
        rank[order[v]] = v;
    for (size_t e = 0; e < builder->edge_count; e++)
        builder->edges[e] =
            (cot_edge){rank[builder->edges[e].source], rank[builder->edges[e].target]};
    status = cot_graph_from_edges(count, builder->edges, builder->weights, builder->edge_count,
                                  graph, err);
    graph->weight_kind = builder->scored ? COT_WEIGHTS_SCORES : COT_WEIGHTS_PLAIN;
    if (status == COT_OK && !(graph->names = cot_names_pack(&builder->names, order))) {
        cot_graph_free(graph);
        status = cot_fail_memory(err);
    }
out:
    free(order);
    free(rank);
    return status;
}

void cot_graph_builder_free(cot_graph_builder *builder)
{
    cot_names_free(&builder->names);
    free(builder->edges);
    free(builder->weights);
    *builder = (cot_graph_builder){0};
}

cot_status cot_graph_copy_named(const cot_graph *graph, cot_graph *copy, cot_error *err)
{
    *copy = (cot_graph){0};
    cot_graph_builder builder = {.weighted = graph->weights != NULL,
                                 .scored =
                                     graph->weights && graph->weight_kind == COT_WEIGHTS_SCORES};
    char number[16];
    const int digits = snprintf(number, sizeof number, "%u", graph->vertex_count - 1);
    cot_status status = COT_OK;
    for (uint32_t v = 0; v < graph->vertex_count && status == COT_OK; v++) {
        snprintf(number, sizeof number, "%0*u", digits, v);
        const char *name = graph->names ? graph->names[v] : number;
        if (cot_graph_builder_vertex(&builder, name) != v && !builder.failed)
            status = cot_fail(err, COT_ERR_USAGE, "two vertices are called '%.80s'", name);
    }
    for (uint32_t e = 0; e < graph->edge_count; e++)
        cot_graph_builder_edge(&builder, graph->edges[e].source, graph->edges[e].target,
                               graph->weights ? graph->weights[e] : 1);
    if (status == COT_OK)
        status = cot_graph_builder_finish(&builder, copy, err);
    cot_graph_builder_free(&builder);
    return status;
}

cot_status cot_graph_from_names(const char *const *sources, const char *const *targets,
                                const double *weights, size_t edge_count, cot_graph *graph,
                                cot_error *err)
{
    *graph = (cot_graph){0};
    cot_graph_builder builder = {.weighted = weights != NULL};
    cot_status status = COT_OK;
    for (size_t e = 0; e < edge_count && status == COT_OK; e++) {
        if (!sources[e] || !targets[e] || !*sources[e] || !*targets[e])
            status = cot_fail(err, COT_ERR_USAGE, "edge %zu lacks a name", e);
        else if (weights && !(weights[e] > 0 && isfinite(weights[e])))
            status = cot_fail(err, COT_ERR_USAGE, "edge %zu needs a positive, finite weight", e);
        else
            cot_graph_builder_edge(&builder, cot_graph_builder_vertex(&builder, sources[e]),
                                   cot_graph_builder_vertex(&builder, targets[e]),
                                   weights ? weights[e] : 1);
    }
    if (status == COT_OK)
        status = cot_graph_builder_finish(&builder, graph, err);
    cot_graph_builder_free(&builder);
    return status;
}
