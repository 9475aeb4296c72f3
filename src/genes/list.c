#include "genes/list.h"

#include "base/log.h"
#include "base/number.h"
#include "base/table.h"
#include "genes/list_columns.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

/* Suggestions are slow, and a list of another species' genes would ask for thousands. */
enum { NAMES_EXPLAINED = 20 };

typedef struct {
    size_t row, column;
    char byte;
} fault;

typedef struct {
    const char *path;
    const cot_nomenclature *nomenclature;
    cot_grid grid;
    bool known_header;
    fault *faults; /* the cells that were not UTF-8 */
    size_t fault_count, fault_capacity;
    cot_list_layout layout;
    cot_gene_list *list;
} list_reader;

static cot_status keep_row(list_reader *reader, const cot_row *row, cot_error *err)
{
    for (size_t i = 0; row->faults && i < row->count; i++) {
        if (!COT_RESERVE(reader->faults, reader->fault_capacity, reader->fault_count + 1))
            return cot_fail_memory(err);
        reader->faults[reader->fault_count] = (fault){reader->grid.count, i, row->faults[i]};
        reader->fault_count += row->faults[i] != '\0';
    }
    if (!cot_grid_add(&reader->grid, row->cells, row->count, row->line))
        return cot_fail_memory(err);
    return reader->grid.count * reader->grid.width <= COT_MAX_LIST_CELLS
               ? COT_OK
               : cot_fail(err, COT_ERR_LIMIT, "%s: a gene list may have at most %d cells",
                          reader->path, COT_MAX_LIST_CELLS);
}

/* Makes one cell again of a name with spaces, such as "interleukin 6"; but not of "CD4 7". */
static void rejoin_name(const cot_nomenclature *nomenclature, cot_row *row)
{
    char joined[256];
    size_t length = 0;
    for (size_t i = 0; i < row->count && length < sizeof joined; i++)
        length += (size_t)snprintf(joined + length, sizeof joined - length, " %s", row->cells[i]);
    uint32_t gene = 0;
    if (row->count < 2 || length >= sizeof joined ||
        cot_genes_find(nomenclature, joined + 1, &gene, 1) == 0 ||
        (cot_is_number(row->cells[1]) && cot_genes_find(nomenclature, row->cells[0], &gene, 1) > 0))
        return;
    memcpy(row->cells[0], joined + 1, length); /* the cells lie end to end */
    row->count = 1;
}

static cot_status read_grid(list_reader *reader, const char *text, cot_error *err)
{
    const cot_table_options options = {
        .known_columns = COT_LIST_GENE_COLUMNS, .allow_spaces = true, .loose_rows = true};
    cot_table *table = NULL;
    cot_row row = {0};
    cot_input *input;
    cot_status status = text ? cot_input_from_text(reader->path, text, &input, err)
                             : cot_input_open(reader->path, &input, err);
    if (status == COT_OK)
        status = cot_table_from_input(input, &options, &table, err);
    reader->known_header = status == COT_OK && cot_table_header(table)->count > 0;
    if (reader->known_header)
        status = keep_row(reader, cot_table_header(table), err);
    while (status == COT_OK && (status = cot_table_next(table, &row, err)) == COT_OK &&
           row.count > 0) {
        if (cot_table_separator(table) == ' ')
            rejoin_name(reader->nomenclature, &row);
        status = keep_row(reader, &row, err);
    }
    cot_table_close(table);
    if (status == COT_OK && reader->grid.count == 0)
        return cot_fail(err, COT_ERR_EMPTY, "%s: the file is empty, and so names no gene",
                        reader->path);
    return status;
}

static cot_status check_text(const list_reader *reader, cot_error *err)
{
    for (size_t i = 0; i < reader->fault_count; i++) {
        const fault at = reader->faults[i];
        if (at.row >= reader->layout.first_row &&
            (reader->layout.loose || at.column == reader->layout.column))
            return cot_require_utf8(&at.byte, 1, reader->path, reader->grid.rows[at.row].line, err);
    }
    if (reader->fault_count > 0)
        cot_log_info("%s: beside the genes, bytes that are not UTF-8 are shown as '?'",
                     reader->path);
    return COT_OK;
}

static void add_gene(list_reader *reader, size_t row, size_t column)
{
    const cot_list_layout *layout = &reader->layout;
    const char *name = cot_grid_cell(&reader->grid, row, column);
    cot_cell_genes found = cot_genes_in_cell(reader->nomenclature, name);
    /* An Ensembl ID beside it tells which gene a blank, a date or a mere alias stands for. */
    for (size_t i = 0;
         i < layout->spare_count && (found.count != 1 || found.match == COT_MATCH_ALIAS); i++) {
        const char *spare = cot_grid_cell(&reader->grid, row, layout->spares[i]);
        const cot_cell_genes other = cot_genes_in_cell(reader->nomenclature, spare);
        if (other.count == 1 && (found.count != 1 || other.match < COT_MATCH_ALIAS))
            found = other;
        if (cot_is_missing_name(name))
            name = spare;
    }
    cot_gene_list *list = reader->list;
    const char *candidates = "";
    for (size_t i = 0;
         found.count > 1 && i < COT_MIN(found.count, COT_LIST_CANDIDATES) && candidates; i++)
        candidates = cot_arena_format(&list->arena, "%s%s%s", candidates, i ? "," : "",
                                      cot_gene_at(reader->nomenclature, found.genes[i]).symbol);
    list->rows[list->count++] =
        (cot_listed_gene){name, (uint32_t)reader->grid.rows[row].line,
                          found.count == 1 ? found.genes[0] : COT_NONE, found.match, candidates};
}

static void take_loose_names(list_reader *reader)
{
    const cot_grid *grid = &reader->grid;
    reader->list->rows =
        cot_arena_alloc(&reader->list->arena, grid->cell_count, sizeof *reader->list->rows);
    for (size_t row = reader->layout.first_row; reader->list->rows && row < grid->count; row++)
        for (size_t column = 0; column < grid->rows[row].count; column++) {
            const char *cell = cot_grid_cell(grid, row, column);
            const bool is_id = cot_parse_whole(cell, UINT64_MAX, &(uint64_t){0});
            if (*cell && !cot_is_r_counter(cell) && (is_id || !cot_is_number(cell)))
                add_gene(reader, row, column);
        }
}

static bool is_kept_column(const list_reader *reader, size_t column)
{
    const cot_list_layout *layout = &reader->layout;
    const bool unnamed =
        cot_is_named(cot_list_column_name(&reader->grid, layout, column), "|unnamed: 0");
    const cot_column_kind kind = cot_grid_kind(&reader->grid, layout->first_row, column);
    const bool row_numbers = column == 0 && kind == COT_COLUMN_WHOLE &&
                             (layout->has_header || cot_list_counts_rows(&reader->grid, layout, 0));
    return column != layout->column && kind != COT_COLUMN_EMPTY && !(unnamed && row_numbers);
}

static void take_table(list_reader *reader)
{
    const cot_grid *grid = &reader->grid;
    const cot_list_layout *layout = &reader->layout;
    cot_gene_list *list = reader->list;
    const size_t rows = grid->count - layout->first_row;
    size_t *kept = cot_arena_alloc(&list->arena, grid->width, sizeof *kept);
    list->column_names = cot_arena_alloc(&list->arena, grid->width, sizeof *list->column_names);
    list->rows = cot_arena_alloc(&list->arena, rows, sizeof *list->rows);
    list->cells = cot_arena_alloc(&list->arena, rows * grid->width, sizeof *list->cells);
    if (list->arena.failed)
        return;
    for (size_t column = 0; column < grid->width; column++) {
        const char *name = cot_list_column_name(grid, layout, column);
        if (!is_kept_column(reader, column))
            continue;
        kept[list->column_count] = column;
        list->column_names[list->column_count++] =
            *name ? name : cot_arena_format(&list->arena, "column_%zu", column + 1);
    }
    const char **cell = list->cells;
    for (size_t row = layout->first_row; row < grid->count; row++) {
        add_gene(reader, row, layout->column);
        for (uint32_t i = 0; i < list->column_count; i++)
            *cell++ = cot_grid_cell(grid, row, kept[i]);
    }
    const char *name = cot_list_column_name(grid, layout, layout->column);
    if (grid->width > 1 || layout->has_header)
        cot_log_info("%s: taking the genes of %zu rows from column %zu%s%.40s%s", reader->path,
                     rows, layout->column + 1, *name ? ", '" : "", name, *name ? "'" : "");
}

static cot_status report_unmatched(const list_reader *reader, cot_error *err)
{
    const cot_gene_list *list = reader->list;
    uint32_t unmatched = 0, gene = 0;
    for (const cot_listed_gene *row = list->rows; row < list->rows + list->count; row++) {
        if (row->gene != COT_NONE || unmatched++ >= NAMES_EXPLAINED)
            continue;
        cot_error why;
        if (cot_is_missing_name(row->name))
            cot_error_set(&why, COT_ERR_INPUT, "the row names no gene");
        else if ((*row->candidates &&
                  cot_genes_find(reader->nomenclature, row->name, &gene, 1) == 0) ||
                 cot_gene_resolve(reader->nomenclature, row->name, &gene, &why) == COT_OK)
            cot_error_set(&why, COT_ERR_INPUT, "'%.80s' names several genes: %s", row->name,
                          row->candidates);
        cot_log_warning("%s:%" PRIu32 ": %s", reader->path, row->line, why.message);
    }
    if (unmatched > 0)
        cot_log_warning("%s: %" PRIu32 " of %" PRIu32 " names were not matched", reader->path,
                        unmatched, list->count);
    return unmatched < list->count
               ? COT_OK
               : cot_fail(err, COT_ERR_EMPTY, "%s: names no gene of the nomenclature",
                          reader->path);
}

/* Makes the list of the reader's grid, unless `status` is a failure, and frees the reader. */
static cot_status take_list(list_reader *reader, cot_status status, cot_error *err)
{
    cot_gene_list *list = reader->list;
    if (status == COT_OK) {
        (reader->layout.loose ? take_loose_names : take_table)(reader);
        cot_arena_adopt(&list->arena, reader->grid.text.data); /* names and cells point into it */
        reader->grid.text = (cot_buffer){0};
        status = list->arena.failed ? cot_fail_memory(err) : report_unmatched(reader, err);
    }
    if (status != COT_OK)
        cot_gene_list_free(list);
    cot_grid_free(&reader->grid);
    free(reader->faults);
    return status;
}

static cot_status read_list(const char *path, const char *text,
                            const cot_nomenclature *nomenclature, cot_gene_list *list,
                            cot_error *err)
{
    *list = (cot_gene_list){0};
    list_reader reader = {.path = path, .nomenclature = nomenclature, .list = list};
    cot_status status = read_grid(&reader, text, err);
    if (status == COT_OK)
        status = cot_find_list_layout(&reader.grid, reader.known_header, nomenclature, path,
                                      &reader.layout, err);
    if (status == COT_OK)
        status = check_text(&reader, err);
    return take_list(&reader, status, err);
}

cot_status cot_gene_list_read(const char *path, const cot_nomenclature *nomenclature,
                              cot_gene_list *list, cot_error *err)
{
    return read_list(path, NULL, nomenclature, list, err);
}

cot_status cot_gene_list_from_text(const char *text, const cot_nomenclature *nomenclature,
                                   cot_gene_list *list, cot_error *err)
{
    return read_list(COT_LIST_IN_MEMORY, text, nomenclature, list, err);
}

cot_status cot_gene_list_from_names(const char *const *names, size_t count,
                                    const cot_nomenclature *nomenclature, cot_gene_list *list,
                                    cot_error *err)
{
    *list = (cot_gene_list){0};
    list_reader reader = {.path = COT_LIST_IN_MEMORY, .nomenclature = nomenclature, .list = list};
    cot_status status = count > 0 ? COT_OK : cot_fail(err, COT_ERR_EMPTY, "the gene list is empty");
    for (size_t i = 0; i < count && status == COT_OK; i++) {
        const cot_row row = {.cells = (char **)&names[i], .count = 1, .line = i + 1};
        status = cot_require_utf8(names[i], strlen(names[i]), reader.path, row.line, err);
        if (status == COT_OK)
            status = keep_row(&reader, &row, err);
    }
    return take_list(&reader, status, err);
}

void cot_gene_list_free(cot_gene_list *list)
{
    cot_arena_free(&list->arena);
    *list = (cot_gene_list){0};
}
