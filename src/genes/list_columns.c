#include "genes/list_columns.h"

#include "base/memory.h"
#include "base/number.h"
#include "base/sort.h"
#include "base/table.h"

#include <math.h>
#include <stdlib.h>

/* Names of a column in the first row only: some are also aliases of genes. */
#define FIRST_ROW_NAMES                                                                            \
    COT_LIST_GENE_COLUMNS                                                                          \
    "|x|v1|0|id|ids|names|hit|hits|target|targets|marker|markers|deg|degs|"                        \
    "feature|features|protein|proteins|list|gene list|value|candidates|up|down"
#define PLAIN_ID_NAMES COT_LIST_GENE_COLUMNS "|id|ids"

/* Columns are judged by this many rows, spread over the table. */
enum { JUDGED_ROWS = 500, JUDGED_COLUMNS = 200, MOST_TITLE_ROWS = 20, MANY_IDS = 25 };

static void merge_part(cot_cell_genes *found, cot_cell_genes part)
{
    /* A symbol or an identifier hides aliases, such as the "sp" of sp|P04637|P53_HUMAN. */
    const bool firm = part.match < COT_MATCH_ALIAS, was_firm = found->match < COT_MATCH_ALIAS;
    if (part.count == 0 || (was_firm && !firm))
        return;
    if (firm && !was_firm)
        found->count = 0;
    found->match = COT_MIN(found->match, part.match);
    for (size_t i = 0; i < part.count && found->count < COT_LIST_CANDIDATES; i++) {
        found->genes[found->count] = part.genes[i];
        found->count = cot_sort_unique_u32(found->genes, found->count + 1);
    }
}

static cot_cell_genes match_word(const cot_nomenclature *nomenclature, const char *word)
{
    cot_cell_genes found = {.match = COT_MATCH_NONE};
    if (!cot_is_missing_name(word)) /* NA is an alias of the gene XK */
        found.count =
            cot_genes_match(nomenclature, word, found.genes, COT_LIST_CANDIDATES, &found.match);
    return found;
}

bool cot_is_r_counter(const char *cell)
{
    const size_t digits = strspn(cell + (*cell == '['), "0123456789");
    return *cell == '[' && digits > 0 && strcmp(cell + 1 + digits, "]") == 0;
}

cot_cell_genes cot_genes_in_cell(const cot_nomenclature *nomenclature, const char *cell)
{
    cot_cell_genes found = match_word(nomenclature, cell);
    /* DepMap writes TP53 (7157). Other brackets belong to full names. */
    const char *bracket = strstr(cell, " (");
    const bool has_id =
        bracket && strcmp(bracket + 2 + strspn(bracket + 2, "0123456789"), ")") == 0;
    const char *marks = strstr(cell, "///") ? "/" : has_id ? "()" : ",;|[]'\"";
    if (found.count > 0 || !strpbrk(cell, marks) || cot_is_number(cell) || cot_is_r_counter(cell))
        return found;
    for (const char *at = cell; *(at += strspn(at, marks));) {
        char part[64] = "";
        at += strspn(at, " ");
        const size_t length = strcspn(at, marks);
        memcpy(part, at, COT_MIN(length, sizeof part - 1));
        for (size_t end = strlen(part); end > 0 && part[end - 1] == ' '; end--)
            part[end - 1] = '\0';
        merge_part(&found, match_word(nomenclature, part));
        at += length;
    }
    return found;
}

const char *cot_list_column_name(const cot_grid *grid, const cot_list_layout *layout, size_t column)
{
    return layout->has_header && column >= layout->shift
               ? cot_grid_cell(grid, layout->first_row - 1, column - layout->shift)
               : "";
}

bool cot_list_counts_rows(const cot_grid *grid, const cot_list_layout *layout, size_t column)
{
    const size_t rows = grid->count - layout->first_row;
    uint64_t number = 0;
    for (size_t row = layout->first_row; row < grid->count; row++)
        if (!cot_parse_whole(cot_grid_cell(grid, row, column), rows, &number))
            return false;
    return true;
}

static bool holds_firm_name(const cot_grid *grid, size_t row, const cot_nomenclature *nomenclature)
{
    for (size_t column = 0; column < grid->rows[row].count; column++) {
        const char *cell = cot_grid_cell(grid, row, column);
        const cot_gene_match match = cot_genes_in_cell(nomenclature, cell).match;
        if (cot_is_number(cell) ? *cell != '0' || cell[1]
                                : match < COT_MATCH_ALIAS && strpbrk(cell, "0123456789") &&
                                      !cot_is_named(cell, FIRST_ROW_NAMES "|v2|v3"))
            return true;
    }
    return false;
}

/* Whether a row is unlike those below it: it has a word above numbers, or nothing above the first
 * column, or is a heading in small letters above symbols in capitals. */
static bool heads_rows(const cot_grid *grid, size_t row, const cot_nomenclature *nomenclature)
{
    const char *first = cot_grid_cell(grid, row, 0);
    const size_t count = grid->rows[row].count;
    cot_grid below = *grid;
    below.count = COT_MIN(grid->count, row + 1 + MOST_TITLE_ROWS);
    if (row + 1 == grid->count)
        return !*first;
    if (cot_is_named(first, FIRST_ROW_NAMES) || (!*first && row == 0 && *cot_grid_cell(grid, 1, 0)))
        return row == 0 || count > 1;
    if (holds_firm_name(grid, row, nomenclature) ||
        cot_genes_in_cell(nomenclature, first).match == COT_MATCH_SYMBOL)
        return false;
    for (size_t column = 0; column < count; column++) {
        const cot_column_kind kind = cot_grid_kind(&below, row + 1, column);
        if ((kind == COT_COLUMN_WHOLE || kind == COT_COLUMN_NUMBERS) && grid->width > 1 &&
            !cot_is_missing_name(cot_grid_cell(grid, row, column)))
            return true;
    }
    static const char SMALL[] = "abcdefghijklmnopqrstuvwxyz";
    size_t capitals = 0;
    for (size_t next = row + 1; next < below.count; next++)
        capitals += !strpbrk(cot_grid_cell(grid, next, 0), SMALL);
    const bool title = count == 1 && below.rows[below.count - 1].count > 1;
    if (count == 1 && cot_genes_in_cell(nomenclature, first).count > 0)
        return false;
    return title ? strchr(first, ' ') != NULL
                 : strpbrk(first, SMALL) && !strpbrk(first, "0123456789") && capitals >= 3 &&
                       10 * capitals >= 9 * (below.count - row - 1);
}

static void find_header(const cot_grid *grid, bool known, const cot_nomenclature *nomenclature,
                        cot_list_layout *layout)
{
    /* A cell such as "gene" may as well be a feature's type. */
    known &= grid->count > 1; /* or else it is a line of names */
    size_t row = known && (cot_is_named(cot_grid_cell(grid, 0, 0), FIRST_ROW_NAMES "|") ||
                           !holds_firm_name(grid, 0, nomenclature));
    /* Titles are narrower than the header that follows them. */
    while (!known && row < MOST_TITLE_ROWS &&
           (row == 0 || grid->rows[row - 1].count + 1 < grid->width ||
            (grid->rows[row - 1].count == 1 && grid->width > 1)) &&
           heads_rows(grid, row, nomenclature))
        row++;
    layout->first_row = row;
    size_t width = 0;
    for (size_t next = row; next < grid->count; next++)
        width = COT_MAX(width, grid->rows[next].count);
    const char *first = row > 0 ? cot_grid_cell(grid, row - 1, 0) : "";
    const bool title =
        row > 0 && grid->rows[row - 1].count == 1 && width > 1 && (width > 2 || strchr(first, ' '));
    layout->has_header = row > 0 && !title;
    layout->shift = layout->has_header && *first && grid->rows[row - 1].count + 1 == width;
}

typedef struct {
    uint32_t genes[JUDGED_ROWS]; /* by judged row; COT_NONE where there is not just one */
    size_t filled, known, distinct, firm;
    int name_rank; /* -1 unless its name says that it holds genes */
    bool numeric, fractions;
    double magnitude; /* the mean decimal logarithm of its numbers */
} column_facts;

static bool is_named_for_ids(const char *name)
{
    return cot_is_named(name, COT_LIST_ID_COLUMNS) || strcasestr(name, "entrez");
}

static void judge_column(const cot_grid *grid, const cot_list_layout *layout, size_t column,
                         const cot_nomenclature *nomenclature, column_facts *facts)
{
    const size_t rows = grid->count - layout->first_row, judged = COT_MIN(rows, JUDGED_ROWS);
    const cot_column_kind kind = cot_grid_kind(grid, layout->first_row, column);
    facts->numeric = kind != COT_COLUMN_WORDS;
    facts->fractions = kind == COT_COLUMN_NUMBERS;
    const char *name = cot_list_column_name(grid, layout, column);
    facts->name_rank =
        cot_table_match_name(is_named_for_ids(name) ? "gene id" : name,
                             facts->numeric ? PLAIN_ID_NAMES : COT_LIST_GENE_COLUMNS);
    uint32_t sorted[JUDGED_ROWS];
    memset(facts->genes, 0xff, sizeof facts->genes);
    for (size_t i = 0; i < judged && (kind == COT_COLUMN_WORDS || kind == COT_COLUMN_WHOLE); i++) {
        const char *cell = cot_grid_cell(grid, layout->first_row + i * rows / judged, column);
        const cot_cell_genes found = cot_genes_in_cell(nomenclature, cell);
        uint64_t number = 0;
        facts->filled += !cot_is_missing_name(cell);
        facts->firm += found.match < COT_MATCH_ALIAS;
        if (cot_parse_whole(cell, UINT64_MAX, &number))
            facts->magnitude += log10((double)number + 1);
        if (found.count == 1)
            facts->genes[i] = found.genes[0];
        if (found.count > 0)
            sorted[facts->known++] = found.genes[0];
    }
    facts->magnitude /= (double)COT_MAX(facts->filled, 1);
    facts->distinct = cot_sort_unique_u32(sorted, facts->known);
}

static bool is_all_known(const column_facts *facts)
{
    return facts->filled > 0 && 100 * facts->known >= 97 * facts->filled;
}

/* A quarter of the numbers up to 10,000 are no human gene's ID, so many large numbers that all are
 * settle it. A few do so only after a first column that plainly holds none. */
static bool are_plainly_ids(const column_facts *own, const column_facts *first)
{
    const bool first_is_none =
        first->numeric && !first->fractions &&
        (first->magnitude + 1 < own->magnitude || (!is_all_known(first) && own->filled > 3));
    return is_all_known(own) && own->magnitude >= 3 &&
           (own->distinct >= MANY_IDS || (first_is_none && own->distinct == own->filled));
}

/* Most small numbers are some gene's ID. So numbers count only under a name that says so, or where
 * a table's key would stand and nearly all are IDs. */
static void rule_out_numbers(const cot_grid *grid, const cot_list_layout *layout,
                             column_facts *facts, size_t width)
{
    bool named = false, words = false, key_passed = false, plausible[JUDGED_COLUMNS];
    for (size_t column = 0; column < width; column++) {
        named |= facts[column].name_rank >= 0;
        words |= !facts[column].numeric;
    }
    /* As R and pandas save a bare vector. */
    const bool vector = width == 2 && cot_is_named(cot_list_column_name(grid, layout, 1), "x|v1|0");
    for (size_t column = 0; column < width && width > 1; column++) {
        column_facts *own = &facts[column];
        const char *name = cot_list_column_name(grid, layout, column);
        const bool row_numbers =
            (vector && column == 0) || cot_list_counts_rows(grid, layout, column);
        const bool small = own->magnitude < 3 && (words || (*name && column > 0 && !vector));
        const bool keyed = !named && !key_passed && !small && own->filled > 0 &&
                           10 * own->known >= (*name ? 9 : 8) * own->filled;
        const bool row_names = layout->has_header && !*name;
        key_passed |= !own->numeric || own->fractions ||
                      (!row_numbers && own->filled > 0 && (!keyed || row_names));
        plausible[column] = !own->numeric || is_named_for_ids(name) ||
                            (!row_numbers && (keyed || own->name_rank >= 0 ||
                                              (!named && are_plainly_ids(own, facts))));
    }
    for (size_t column = 0; column < width && width > 1; column++)
        if (!plausible[column])
            facts[column].distinct = 0;
}

static bool name_the_same_genes(const column_facts *a, const column_facts *b)
{
    size_t both = 0, same = 0;
    for (size_t i = 0; i < JUDGED_ROWS; i++) {
        both += a->genes[i] != COT_NONE && b->genes[i] != COT_NONE;
        same += a->genes[i] != COT_NONE && a->genes[i] == b->genes[i];
    }
    return both > 0 && 4 * same >= 3 * both;
}

/* Above 0 if a is the likelier column of genes, below 0 if b is. */
static int compare_columns(const column_facts *a, const column_facts *b)
{
    if (2 * a->distinct <= b->distinct || 2 * b->distinct <= a->distinct)
        return COT_COMPARE(a->distinct, b->distinct);
    if (a->name_rank != b->name_rank)
        return COT_COMPARE((unsigned)b->name_rank, (unsigned)a->name_rank);
    if (a->numeric != b->numeric)
        return a->numeric ? -1 : 1;
    if (a->numeric && is_all_known(a) != is_all_known(b) && a->magnitude >= 3 && b->magnitude >= 3)
        return is_all_known(a) ? 1 : -1;
    if (a->numeric && fabs(a->magnitude - b->magnitude) >= 1) /* counts are smaller than IDs */
        return COT_COMPARE(a->magnitude, b->magnitude);
    if (2 * a->firm < b->firm || 2 * b->firm < a->firm)
        return COT_COMPARE(a->firm, b->firm);
    if (5 * a->distinct < 4 * b->distinct || 5 * b->distinct < 4 * a->distinct)
        return COT_COMPARE(a->distinct, b->distinct);
    return 0;
}

/* Lines of names, as pasted from a text: of unequal length, or only one. */
static bool is_loose(const cot_grid *grid, const cot_list_layout *layout, const column_facts *facts,
                     size_t width)
{
    if (layout->has_header)
        return false;
    const size_t top = layout->first_row, rows = grid->count - top;
    const char *end = strchr(cot_grid_cell(grid, top, grid->rows[top].count - 1), '\0');
    if (cot_is_r_counter(cot_grid_cell(grid, top, 0)) || end[-1] == ',')
        return true;
    size_t full = 0, filled = 0, known = 0;
    for (size_t row = layout->first_row; row < grid->count; row++)
        full += grid->rows[row].count == grid->width;
    bool same = width > 1;
    for (size_t column = 1; column < width; column++) {
        filled += facts[column].filled;
        known += facts[column].numeric ? 0 : facts[column].distinct;
        same &= name_the_same_genes(&facts[0], &facts[column]);
    }
    if (rows == 1 && width == 2 && facts[0].numeric && facts[1].numeric)
        return facts[1].known > 0 && fabs(facts[0].magnitude - facts[1].magnitude) < 1.5;
    if (rows == 1)
        return width > 2 ? 2 * known >= filled || facts[0].numeric : known > 0 && !same;
    return full < rows && known > 0 && 3 * known >= 2 * filled && !same && facts[0].known > 0;
}

/* As with "up" and "down" side by side: a column of other genes that ends before the table does. */
static bool is_second_list(const column_facts *own, const column_facts *best)
{
    size_t length = JUDGED_ROWS;
    while (length > 0 && own->genes[length - 1] == COT_NONE)
        length--;
    return best->name_rank < 0 && !own->numeric && own->distinct > 1 && length <= own->filled &&
           own->filled < best->filled && 5 * COT_MIN(own->firm, own->distinct) >= 4 * own->filled;
}

static cot_status choose_column(const cot_grid *grid, const column_facts *facts, size_t width,
                                const char *path, cot_list_layout *layout, cot_error *err)
{
    size_t best = 0;
    for (size_t column = 1; column < width; column++)
        if (compare_columns(&facts[column], &facts[best]) > 0)
            best = column;
    /* Where no column resolves, the likeliest one's names are the ones to explain. */
    for (size_t column = width; facts[best].distinct == 0 && column-- > 0;)
        if (facts[column].name_rank >= 0 || (!facts[column].numeric && facts[best].name_rank < 0))
            best = column;
    if (facts[best].distinct == 0 && facts[best].numeric && width > 1)
        return cot_fail(
            err, COT_ERR_EMPTY,
            "%s: names no gene of the nomenclature; if a column holds Gene IDs, name it "
            "'gene_id'",
            path);
    layout->column = best;
    for (size_t column = 0; column < width; column++) {
        if (column == best || facts[column].distinct == 0)
            continue;
        const bool same = name_the_same_genes(&facts[column], &facts[best]);
        if (same && layout->spare_count < COT_LIST_SPARE_COLUMNS)
            layout->spares[layout->spare_count++] = column;
        if (!same && (compare_columns(&facts[column], &facts[best]) == 0 ||
                      is_second_list(&facts[column], &facts[best])))
            return cot_fail(err, COT_ERR_INPUT,
                            "%s: columns %zu ('%.40s') and %zu ('%.40s') name different genes "
                            "equally well; put them in one column, or head one 'gene'",
                            path, best + 1, cot_grid_cell(grid, layout->first_row, best),
                            column + 1, cot_grid_cell(grid, layout->first_row, column));
    }
    return COT_OK;
}

cot_status cot_find_list_layout(const cot_grid *grid, bool known_header,
                                const cot_nomenclature *nomenclature, const char *path,
                                cot_list_layout *layout, cot_error *err)
{
    *layout = (cot_list_layout){0};
    find_header(grid, known_header, nomenclature, layout);
    size_t width = 0;
    for (size_t row = layout->first_row; row < grid->count; row++)
        width = COT_MAX(width, COT_MIN(grid->rows[row].count, JUDGED_COLUMNS));
    if (width == 0)
        return cot_fail(err, COT_ERR_EMPTY, "%s: names no gene of the nomenclature", path);
    column_facts *facts = cot_alloc(width, sizeof *facts);
    if (!facts)
        return cot_fail_memory(err);
    for (size_t column = 0; column < width; column++)
        judge_column(grid, layout, column, nomenclature, &facts[column]);
    layout->loose = is_loose(grid, layout, facts, width);
    rule_out_numbers(grid, layout, facts, width);
    const cot_status status =
        layout->loose ? COT_OK : choose_column(grid, facts, width, path, layout, err);
    free(facts);
    return status;
}
