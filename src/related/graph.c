#include "base/error.h"
#include "graph/builder.h"

#include <coterie/related.h>
#include <stdlib.h>

static int compare_names(const void *wanted, const void *name)
{
    return strcmp(wanted, *(char *const *)name);
}

static uint32_t vertex_of(const cot_graph *graph, const cot_related_end *end)
{
    char **name = bsearch(end->gene.symbol, graph->names, graph->vertex_count, sizeof *graph->names,
                          compare_names);
    return (uint32_t)(name - graph->names);
}

cot_status cot_related_graph(const cot_related_result *result, cot_graph *graph,
                             uint32_t *link_of_edge, cot_error *err)
{
    cot_graph_builder builder = {.weighted = true};
    cot_graph_builder_vertex(&builder, result->gene.symbol);
    for (uint32_t i = 0; i < result->count; i++) {
        const cot_related_link *link = &result->links[i];
        cot_graph_builder_edge(
            &builder, cot_graph_builder_vertex(&builder, link->source.gene.symbol),
            cot_graph_builder_vertex(&builder, link->target.gene.symbol), link->score);
    }
    const cot_status status = cot_graph_builder_finish(&builder, graph, err);
    cot_graph_builder_free(&builder);
    for (uint32_t i = result->count; status == COT_OK && i-- > 0;) {
        /* Genes of two species may share a symbol, and so a vertex. */
        const uint32_t edge = cot_graph_find_edge(graph, vertex_of(graph, &result->links[i].source),
                                                  vertex_of(graph, &result->links[i].target));
        if (edge != COT_NONE)
            link_of_edge[edge] = i;
    }
    return status;
}
