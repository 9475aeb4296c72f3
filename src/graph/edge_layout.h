/* Which columns of an edge list hold what, and whether its first row is a header. */
#ifndef COT_GRAPH_EDGE_LAYOUT_H
#define COT_GRAPH_EDGE_LAYOUT_H

#include "graph/formats.h"

/* The names by which a header is known even below a title. None of them is a gene's. */
extern const char cot_edge_header_names[], cot_edge_header_names_and_numbered[];

enum { COT_TELLING_EDGES = 20 }; /* among fewer, a name that comes only once is no surprise */

typedef enum {
    COT_FIRST_ROW_EDGE,
    COT_FIRST_ROW_LONE_EDGE, /* two names that are spelled like the vertices, but never recur */
    COT_FIRST_ROW_HEADER,
    COT_FIRST_ROW_UNCLEAR
} cot_first_row;

typedef struct {
    cot_edge_columns columns;
    cot_first_row first_row; /* if unclear, cot_judge_first_row decides once the rest is read */
    bool joined;             /* the source column holds Cytoscape's "A (type) B" */
    bool scored;             /* the weights are the scores of a result's network.tsv */
    bool may_hold_values;    /* of the sources, in place of targets: so if few sources come twice */
    size_t width;
} cot_edge_layout;

/* `opening` holds the first rows, with the header if the table has found one. */
COT_MUST_USE cot_status cot_find_edge_layout(const cot_table *table, const cot_grid *opening,
                                             cot_edge_layout *layout, cot_error *err);

/* Whether the first row is 0, 1 and so on, as pandas heads unnamed columns. */
bool cot_opens_as_pandas(const cot_grid *opening);

/* Whether a name holds a word such as "gene" or "source". */
bool cot_names_vertices(const char *name);

/* Sets the two names of a first row against the `rest` of the file. */
cot_first_row cot_judge_first_row(const char *source, const char *target, cot_graph_builder *rest);

#endif
