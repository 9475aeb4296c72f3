/* The readers behind cot_graph_read. */
#ifndef COT_GRAPH_FORMATS_H
#define COT_GRAPH_FORMATS_H

#include "base/table.h"
#include "graph/builder.h"

enum { COT_GRAPH_OPENING_BYTES = 64 << 10 }; /* from which the format is told */

/* These take over their input, even on failure. */
COT_MUST_USE cot_status cot_read_edge_list(cot_input *input, cot_graph_builder *builder,
                                           cot_error *err);
COT_MUST_USE cot_status cot_read_networkx(cot_input *input, cot_graph_builder *builder,
                                          cot_error *err);
COT_MUST_USE cot_status cot_read_sif(cot_input *input, cot_graph_builder *builder, cot_error *err);
COT_MUST_USE cot_status cot_read_matrix_market(cot_input *input, cot_graph_builder *builder,
                                               cot_error *err);
COT_MUST_USE cot_status cot_read_gml(cot_input *input, cot_graph_builder *builder, cot_error *err);
COT_MUST_USE cot_status cot_read_graphml(cot_input *input, cot_graph_builder *builder,
                                         cot_error *err);
COT_MUST_USE cot_status cot_read_pajek(cot_input *input, cot_graph_builder *builder,
                                       cot_error *err);

bool cot_is_networkx_line(const char *line);

typedef struct {
    int source, target;
    int weight; /* -1 for none */
} cot_edge_columns;

/* Adds the edge that a row of a table gives. */
COT_MUST_USE cot_status cot_add_edge_row(cot_table *table, const cot_row *row,
                                         cot_edge_columns columns, cot_graph_builder *builder,
                                         cot_error *err);

#endif
