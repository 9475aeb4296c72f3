/* Edge lists as people have them, STRING's exports included. */
#include "base/log.h"
#include "base/memory.h"
#include "base/number.h"
#include "graph/formats.h"

#include <ctype.h>
#include <stdlib.h>
#include <strings.h>

#define SOURCE_NAMES                                                                               \
    "source|from|preferred name a|official symbol interactor a|gene a|node a|protein a|"           \
    "interactor a|from node id|source node|source gene|src"
#define TARGET_NAMES                                                                               \
    "target|to|preferred name b|official symbol interactor b|gene b|node b|protein b|"             \
    "interactor b|to node id|target node|target gene|dst"
#define NUMBERED(n) "node" #n "|gene" #n "|protein" #n "|symbol" #n "|vertex" #n "|id" #n "|v" #n
#define WEIGHT_NAMES "weight|combined score|articles|score|strength|count|value|weights"
#define PLAIN_NAMES SOURCE_NAMES "|" TARGET_NAMES "|" WEIGHT_NAMES

enum { OPENING_BYTES = 4096 };

static bool is_numbered_name(const char *word)
{
    static const char *const stems[] = {"node", "gene", "protein", "symbol", "vertex", "id", "v"};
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

/* A name or a label, as opposed to a number, even a faulty one such as "about 3" or "#REF!". */
static bool is_word(const char *cell)
{
    double value = 0;
    const char *last_word = strrchr(cell, ' ');
    return isalpha((unsigned char)*cell) && strcasecmp(cell, "inf") != 0 &&
           strcasecmp(cell, "infinity") != 0 &&
           cot_parse_number(last_word ? last_word + 1 : cell, true, &value) == COT_NUMBER_INVALID;
}

cot_status cot_add_edge_row(cot_table *table, const cot_row *row, cot_edge_columns columns,
                            cot_graph_builder *builder, cot_error *err)
{
    const char *source = cot_row_cell(row, columns.source);
    const char *target = cot_row_cell(row, columns.target);
    if (!*source || !*target)
        return cot_table_fail(table, err, "an edge needs two names, but this row has only '%.60s'",
                              *source ? source : target);
    double weight = 1;
    if (columns.weight >= 0 && cot_table_number(table, columns.weight, &weight, err) != COT_OK)
        return err->status;
    if (!(weight >= 0))
        return cot_table_fail(table, err, "the weight '%.40s' is not a number of zero or more",
                              cot_row_cell(row, columns.weight));
    const uint32_t a = cot_graph_builder_vertex(builder, source);
    const uint32_t b = cot_graph_builder_vertex(builder, target);
    if (weight > 0)
        cot_graph_builder_edge(builder, a, b, weight);
    return COT_OK;
}

/* Numbers under an unknown name may be weights, or as well distances or p-values. */
static void warn_of_unused_numbers(const cot_table *table, const cot_row *row,
                                   cot_edge_columns columns)
{
    for (int column = 0; (size_t)column < row->count; column++) {
        const char *name = cot_row_cell(cot_table_header(table), column);
        double value = 0;
        if (*name && column != columns.source && column != columns.target &&
            cot_parse_number(row->cells[column], true, &value) == COT_NUMBER_OK) {
            cot_log_warning("%s: the edges have no weights; if the column '%.40s' holds strengths, "
                            "name it 'weight'",
                            cot_input_path(cot_table_input(table)), name);
            return;
        }
    }
}

static cot_status columns_by_header(const cot_table *table, cot_edge_columns *columns,
                                    cot_error *err)
{
    columns->weight = cot_table_column(table, WEIGHT_NAMES);
    if (cot_table_require(table, SOURCE_NAMES "|" NUMBERED(1), &columns->source, err) != COT_OK)
        return err->status;
    return cot_table_require(table, TARGET_NAMES "|" NUMBERED(2), &columns->target, err);
}

/* Without a known header the columns are source, target and perhaps weight. A first row with a
 * word above the weights, or with words above numbered vertices, is a header all the same. */
static cot_status columns_by_position(cot_table *table, cot_row *row, cot_edge_columns *columns,
                                      cot_graph_builder *builder, cot_error *err)
{
    const char *path = cot_input_path(cot_table_input(table));
    const bool third_is_word = is_word(cot_row_cell(row, 2));
    *columns = (cot_edge_columns){0, 1, row->count >= 3 && !third_is_word ? 2 : -1};
    const bool only_words = is_word(cot_row_cell(row, 0)) && is_word(cot_row_cell(row, 1));
    if (columns->weight >= 0 || row->count < 2 || (!only_words && !third_is_word))
        return COT_OK;

    char **first = cot_pack_strings((const char *const *)row->cells, 2);
    const cot_status status = first ? cot_table_next(table, row, err) : cot_fail_memory(err);
    const bool weights_follow = third_is_word && row->count >= 3 && !is_word(row->cells[2]);
    const bool numbers_follow = only_words && row->count >= 2 &&
                                !row->cells[0][strspn(row->cells[0], "0123456789")] &&
                                !row->cells[1][strspn(row->cells[1], "0123456789")];
    if (status == COT_OK && (weights_follow || numbers_follow)) {
        columns->weight = weights_follow ? 2 : -1;
        cot_log_warning("%s: taking the row '%.40s %.40s' as a header", path, first[0], first[1]);
    } else if (status == COT_OK) {
        if (third_is_word)
            cot_log_warning("%s: the third column holds no weights and is ignored; if the rows are "
                            "'source type target', name the file .sif",
                            path);
        const uint32_t source = cot_graph_builder_vertex(builder, first[0]);
        cot_graph_builder_edge(builder, source, cot_graph_builder_vertex(builder, first[1]), 1);
    }
    free(first);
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
        .known_columns = numbered_names_are_data(opening) ? PLAIN_NAMES
                                                          : PLAIN_NAMES
                             "|" NUMBERED(1) "|" NUMBERED(2),
        .min_known_columns = 2,
        .comments = "#%",
        .allow_spaces = true,
    };
    cot_table *table = NULL;
    cot_row row = {0};
    cot_edge_columns columns = {0};
    status = cot_table_from_input(input, &options, &table, err);
    if (status == COT_OK)
        status = cot_table_next(table, &row, err);
    const bool has_header = status == COT_OK && cot_table_header(table)->count > 0;
    const size_t width = has_header      ? cot_table_header(table)->width
                         : row.count > 2 ? row.width
                                         : 2;
    if (status == COT_OK)
        status = has_header ? columns_by_header(table, &columns, err)
                            : columns_by_position(table, &row, &columns, builder, err);
    builder->weighted = columns.weight >= 0;
    if (status == COT_OK && has_header && !builder->weighted)
        warn_of_unused_numbers(table, &row, columns);
    while (status == COT_OK && row.count > 0) {
        /* A name with a space, a decimal comma or a stray weight would otherwise pass unseen. */
        status = row.count > width
                     ? cot_table_fail(table, err, "this row has more columns than those above it")
                     : cot_add_edge_row(table, &row, columns, builder, err);
        if (status == COT_OK)
            status = cot_table_next(table, &row, err);
    }
    cot_table_close(table);
    return status;
}
