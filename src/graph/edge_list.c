/* Edge lists as people have them, STRING's exports included. */
#include "base/log.h"
#include "base/memory.h"
#include "base/number.h"
#include "graph/edge_layout.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>
#include <strings.h>

enum { OPENING_BYTES = 4096, OPENING_ROWS = 200 };

static bool is_numbered_name(const char *word)
{
    static const char *const stems[] = {"node", "gene", "protein", "symbol", "vertex"};
    for (size_t i = 0; i < COT_COUNT(stems); i++) {
        const size_t length = strlen(stems[i]);
        if (strncasecmp(word, stems[i], length) == 0 &&
            isdigit((unsigned char)word[length + (word[length] == '_' || word[length] == '-')]))
            return true;
    }
    return false;
}

/* "gene1 gene2" is an edge, not a header, where other lines hold such names too. */
static bool numbered_names_are_data(cot_window opening)
{
    size_t lines = 0;
    for (size_t at = 0; at < COT_MIN(opening.length, OPENING_BYTES); at++)
        if ((at == 0 || !isalnum((unsigned char)opening.data[at - 1])) &&
            is_numbered_name(opening.data + at)) {
            lines++;
            at += strcspn(opening.data + at, "\r\n");
        }
    return lines > 1;
}

cot_status cot_add_named_edge(cot_graph_builder *builder, const char *source, const char *target,
                              double weight, const char *text, cot_error *err)
{
    if (cot_is_missing_name(source) || cot_is_missing_name(target)) {
        builder->nameless_count++;
        return COT_OK;
    }
    if (!(weight >= 0))
        return cot_fail(err, COT_ERR_INPUT, "the weight '%.40s' is not a number of zero or more",
                        text);
    const uint32_t a = cot_graph_builder_vertex(builder, source);
    cot_graph_builder_edge(builder, a, cot_graph_builder_vertex(builder, target), weight);
    return COT_OK;
}

/* The row's names are `ends`, taken from its columns. */
static cot_status add_ends(cot_table *table, const cot_row *row, cot_edge_columns columns,
                           const char *const ends[2], cot_graph_builder *builder, cot_error *err)
{
    if (!*ends[0] || !*ends[1])
        return cot_table_fail(table, err, "an edge needs two names, but this row has only '%.60s'",
                              *ends[0] ? ends[0] : ends[1]);
    double weight = 1;
    if (row->faults && (cot_table_check_text(table, row, columns.source, err) != COT_OK ||
                        cot_table_check_text(table, row, columns.target, err) != COT_OK))
        return err->status;
    if (columns.weight >= 0 && cot_table_number(table, columns.weight, &weight, err) != COT_OK)
        return err->status;
    const cot_status status = cot_add_named_edge(builder, ends[0], ends[1], weight,
                                                 cot_row_cell(row, columns.weight), err);
    if (status != COT_OK)
        cot_table_locate(table, err);
    return status;
}

cot_status cot_add_edge_row(cot_table *table, const cot_row *row, cot_edge_columns columns,
                            cot_graph_builder *builder, cot_error *err)
{
    const char *ends[] = {cot_row_cell(row, columns.source), cot_row_cell(row, columns.target)};
    return add_ends(table, row, columns, ends, builder, err);
}

static cot_status add_joined_row(cot_table *table, const cot_row *row, cot_edge_columns columns,
                                 cot_graph_builder *builder, cot_error *err)
{
    char *name = (size_t)columns.source < row->count ? row->cells[columns.source] : NULL;
    char *opening = name ? strstr(name, " (") : NULL;
    const char *closing = opening ? strstr(opening, ") ") : NULL;
    if (!closing || strstr(closing + 1, ") "))
        return cot_table_fail(table, err,
                              "'%.80s' is not plainly 'A (type) B'; export the network from "
                              "Cytoscape as SIF or GraphML",
                              cot_row_cell(row, columns.source));
    *opening = '\0';
    return add_ends(table, row, columns, (const char *[]){name, closing + 2}, builder, err);
}

static cot_status settle_first_row(const char *path, const cot_grid *opening,
                                   cot_edge_columns columns, cot_graph_builder *builder,
                                   cot_error *err)
{
    const char *source = cot_grid_cell(opening, 0, (size_t)columns.source);
    const char *target = cot_grid_cell(opening, 0, (size_t)columns.target);
    const cot_first_row verdict = cot_judge_first_row(source, target, builder);
    if (verdict == COT_FIRST_ROW_LONE_EDGE)
        cot_log_warning("%s:%" PRIu64
                        ": taking '%.40s %.40s' as an edge, though neither name comes "
                        "again; if it is a header, put 'source target' in its place",
                        path, opening->rows[0].line, source, target);
    if (verdict == COT_FIRST_ROW_EDGE || verdict == COT_FIRST_ROW_LONE_EDGE)
        return cot_add_named_edge(builder, source, target, 1, "", err);
    if (verdict == COT_FIRST_ROW_UNCLEAR)
        return cot_fail(err, COT_ERR_INPUT,
                        "%s:%" PRIu64 ": '%.40s %.40s' may be a header or two genes; "
                        "put the header 'source target' in its place or above it",
                        path, opening->rows[0].line, source, target);
    cot_log_warning("%s: taking the row '%.40s %.40s' as a header", path, source, target);
    return COT_OK;
}

/* The row "0 1" is as often an edge as a header; but a header's 0 is no vertex of the others. */
static void doubt_pandas_header(const char *path, const cot_graph_builder *builder)
{
    const uint32_t zero = cot_names_find(&builder->names, "0", 1);
    size_t degree = 0;
    for (size_t e = 0; e < builder->edge_count; e++)
        degree += builder->edges[e].source == zero || builder->edges[e].target == zero;
    if (degree == 1 && builder->edge_count > COT_TELLING_EDGES)
        cot_log_warning("%s: taking the first row as an edge, though its vertex 0 has no other; if "
                        "it is the header that pandas writes, put 'source target' in its place",
                        path);
}

/* Genes with a count in each of one or two samples would pass for edges to numbered vertices. */
static cot_status check_sources_recur(const char *path, const cot_graph_builder *builder,
                                      cot_error *err)
{
    bool *seen = cot_alloc(builder->names.count, sizeof *seen);
    if (!seen)
        return cot_fail_memory(err);
    size_t repeats = 0;
    for (size_t e = 0; e < builder->edge_count; e++) {
        repeats += seen[builder->edges[e].source];
        seen[builder->edges[e].source] = true;
    }
    free(seen);
    return builder->edge_count < 2 || 20 * repeats >= builder->edge_count
               ? COT_OK
               : cot_fail(
                     err, COT_ERR_INPUT,
                     "%s: the first column hardly repeats and numbers follow it, as in a table "
                     "of counts or one with row numbers; if the rows are edges, name the columns "
                     "'source' and 'target' in a header",
                     path);
}

/* As where files were joined. */
static bool repeats_header(const cot_row *row, const cot_grid *opening)
{
    bool same = row->count == opening->rows[0].count;
    for (size_t i = 0; same && i < row->count; i++)
        same = strcmp(row->cells[i], cot_grid_cell(opening, 0, i)) == 0;
    return same;
}

static cot_status read_edges(cot_table *table, const cot_grid *opening, cot_graph_builder *builder,
                             cot_error *err)
{
    cot_edge_layout layout;
    if (cot_find_edge_layout(table, opening, &layout, err) != COT_OK)
        return err->status;
    const cot_edge_columns columns = layout.columns;
    builder->weighted = columns.weight >= 0;
    cot_row row;
    cot_status status = cot_table_next(table, &row, err);
    if (status == COT_OK && cot_table_header(table)->count == 0 && row.count > 2)
        layout.width = row.width;
    /* A row with a fault is read as an edge, which reports it. */
    const bool deferred =
        status == COT_OK && layout.first_row == COT_FIRST_ROW_UNCLEAR &&
        *cot_row_cell(&row, columns.source) && *cot_row_cell(&row, columns.target) &&
        !(row.faults && (row.faults[columns.source] || row.faults[columns.target]));
    if (deferred || (status == COT_OK && layout.first_row == COT_FIRST_ROW_HEADER &&
                     cot_table_header(table)->count == 0))
        status = cot_table_next(table, &row, err);
    while (status == COT_OK && row.count > 0) {
        /* A name with a space, a decimal comma or a stray weight would otherwise pass unseen. */
        if (row.count > layout.width)
            return cot_table_fail(table, err, "this row has more columns than those above it");
        if (layout.first_row != COT_FIRST_ROW_HEADER || !repeats_header(&row, opening))
            status = layout.joined ? add_joined_row(table, &row, columns, builder, err)
                                   : cot_add_edge_row(table, &row, columns, builder, err);
        if (status == COT_OK)
            status = cot_table_next(table, &row, err);
    }
    builder->scored = layout.scored;
    for (size_t e = 0; builder->scored && e < builder->edge_count; e++)
        builder->scored = builder->weights[e] <= 1;
    const char *path = cot_input_path(cot_table_input(table));
    if (status == COT_OK && layout.may_hold_values)
        status = check_sources_recur(path, builder, err);
    if (status == COT_OK && deferred)
        status = settle_first_row(path, opening, columns, builder, err);
    if (status == COT_OK && layout.first_row != COT_FIRST_ROW_HEADER &&
        cot_table_separator(table) != ' ' && cot_opens_as_pandas(opening))
        doubt_pandas_header(path, builder);
    return status;
}

static cot_status read_table(cot_table *table, cot_graph_builder *builder, cot_error *err)
{
    cot_grid opening = {0};
    bool whole = false;
    cot_status status = cot_table_preview(table, OPENING_ROWS, &opening, &whole, err);
    if (status == COT_OK && opening.count == 0) { /* no row, or one too long: reading says which */
        status = cot_table_next(table, &(cot_row){0}, err);
    } else if (status == COT_OK) {
        const cot_matrix_form form = cot_find_matrix_form(&opening, whole);
        status = form == COT_MATRIX_NONE ? read_edges(table, &opening, builder, err)
                                         : cot_read_adjacency(table, &opening, form, builder, err);
    }
    cot_grid_free(&opening);
    return status;
}

cot_status cot_read_edge_list(cot_input *input, cot_graph_builder *builder, cot_error *err)
{
    cot_window opening;
    cot_status status = cot_input_peek(input, OPENING_BYTES, &opening, err);
    if (status != COT_OK) {
        cot_input_close(input);
        return status;
    }
    const cot_table_options options = {
        .known_columns = numbered_names_are_data(opening) ? cot_edge_header_names
                                                          : cot_edge_header_names_and_numbered,
        .min_known_columns = 2,
        .comments = "#%",
        .allow_spaces = true,
        .row_names = COT_ROW_NAMES_IF_PLAIN,
    };
    cot_table *table = NULL;
    status = cot_table_from_input(input, &options, &table, err);
    if (status == COT_OK)
        status = read_table(table, builder, err);
    cot_table_close(table);
    return status;
}
