#include "graph/edge_layout.h"

#include "base/log.h"
#include "base/memory.h"
#include "base/number.h"

#include <ctype.h>
#include <inttypes.h>

/* Pairs, the most telling first: beside gene1 and gene2, a column "source" names a database. */
#define NAMED_ENDS(X)                                                                              \
    X("preferred name a", "preferred name b")                                                      \
    X("official symbol interactor a", "official symbol interactor b")                              \
    X("gene a", "gene b")                                                                          \
    X("node a", "node b")                                                                          \
    X("protein a", "protein b")                                                                    \
    X("interactor a", "interactor b")                                                              \
    X("from node id|from node", "to node id|to node")                                              \
    X("source node|source gene|regulatory gene", "target node|target gene")                        \
    X("bait", "prey")                                                                              \
    X("from", "to")                                                                                \
    X("regulator|source", "target")
#define NUMBERED_ENDS(X)                                                                           \
    X("node1", "node2")                                                                            \
    X("gene1", "gene2") X("protein1", "protein2") X("symbol1", "symbol2") X("vertex1", "vertex2")
#define AS_NAMES(source, target) source "|" target "|"
#define AS_PAIR(source, target) {source, target},

#define WEIGHTS "weight|combined score|score|articles|strength|count|value|weights|importance"
#define NOT_WEIGHTS                                                                                \
    "p|p value|p val|p adj|adj p val|p val adj|q|q value|fdr|distance|dist|length|cost|pmid|"      \
    "pubmed id|year|time|timestamp|rank|id|key|sign"
#define TYPES "interaction|interaction type|type|relation|relationship|edge type|predicate|effect"
#define ROW_NUMBERS "|unnamed: 0|unnamed: 0.1|index|suid|edge id"

const char cot_edge_header_names[] = NAMED_ENDS(AS_NAMES) WEIGHTS "|suid|shared name";
const char cot_edge_header_names_and_numbered[] =
    NUMBERED_ENDS(AS_NAMES) NAMED_ENDS(AS_NAMES) WEIGHTS "|suid|shared name";

enum { COMPARED_COLUMNS = 12, FEWEST_NUMBERED_ROWS = 3, FEWEST_COUNTED_ROWS = 20 };

static const char FAULTY_MATRIX[] =
    "this is a matrix, but no adjacency matrix: that has only numbers, with the same names in the "
    "same order above its columns and before its rows";

typedef struct {
    const cot_grid *grid;
    const char *path;
    size_t first; /* the first row that is surely an edge, unless there is only one */
    bool named;   /* row 0 is a header */
} sample;

static cot_column_kind kind_of(const sample *in, int column)
{
    return cot_grid_kind(in->grid, in->first, (size_t)column);
}

static bool holds_numbers(const sample *in, int column)
{
    const cot_column_kind kind = kind_of(in, column);
    return kind == COT_COLUMN_WHOLE || kind == COT_COLUMN_NUMBERS;
}

/* A name or a label, as opposed to a number, even a faulty one such as "about 3" or "#REF!". */
static bool is_word(const char *cell)
{
    const char *last_word = strrchr(cell, ' ');
    if (strcmp(cell, "+") == 0 || strcmp(cell, "-") == 0) /* the sign of an effect */
        return true;
    return isalpha((unsigned char)*cell) && !cot_is_missing(cell) &&
           !cot_is_number(last_word ? last_word + 1 : cell);
}

static const char *name_of(const sample *in, int column)
{
    return cot_grid_cell(in->grid, 0, (size_t)column);
}

/* The column with the earliest of these names, or -1. */
static int find_named(const sample *in, const char *names, bool filled)
{
    int found = -1, earliest = INT32_MAX;
    for (int column = 0; (size_t)column < in->grid->width; column++) {
        const int position = cot_table_match_name(name_of(in, column), names);
        if (position >= 0 && position < earliest &&
            !(filled && kind_of(in, column) == COT_COLUMN_EMPTY)) {
            earliest = position;
            found = column;
        }
    }
    return found;
}

static bool find_named_ends(const sample *in, cot_edge_columns *columns)
{
    static const char *const PAIRS[][2] = {NUMBERED_ENDS(AS_PAIR){"tf", "target|target gene"},
                                           NAMED_ENDS(AS_PAIR){"source|from", "target|to"},
                                           {"ligand", "receptor"},
                                           {"src", "dst"},
                                           {"id1", "id2"},
                                           {"v1", "v2"}};
    /* R calls any columns V1, V2, V3. */
    const size_t count = COT_COUNT(PAIRS) - (find_named(in, "v3", false) >= 0);
    for (size_t i = 0; i < count; i++) {
        columns->source = find_named(in, PAIRS[i][0], false);
        columns->target = find_named(in, PAIRS[i][1], false);
        if (columns->source >= 0 && columns->target >= 0)
            return true;
    }
    return false;
}

static bool occurs(const sample *in, const char *name, int column, size_t end)
{
    for (size_t row = in->named; row < end; row++)
        if (strcmp(name, cot_grid_cell(in->grid, row, (size_t)column)) == 0)
            return true;
    return false;
}

/* How many different values of column a are in column b too. */
static size_t count_shared(const sample *in, int a, int b)
{
    size_t count = 0;
    for (size_t row = in->named; row < in->grid->count; row++) {
        const char *name = cot_grid_cell(in->grid, row, (size_t)a);
        count += !cot_is_missing_name(name) && !occurs(in, name, a, row) &&
                 occurs(in, name, b, in->grid->count);
    }
    return count;
}

/* The two ends of edges draw on the same names, which a type or a note does not. Only a column
 * without repeats, such as the edges' own ids, may come before both. */
static bool find_sharing_ends(const sample *in, int start, cot_edge_columns *columns)
{
    const int end = (int)COT_MIN(in->grid->width, COMPARED_COLUMNS);
    const bool ids_first = count_shared(in, start, start) == in->grid->count - in->named;
    size_t most = 0;
    for (int a = start; a <= start + ids_first; a++)
        for (int b = a + 1; b < end; b++) {
            const bool plausible = a == start
                                       ? b == a + 1 || kind_of(in, b - 1) == COT_COLUMN_WORDS ||
                                             kind_of(in, b) == COT_COLUMN_WORDS
                                       : kind_of(in, a) == COT_COLUMN_WORDS;
            const size_t shared = plausible ? count_shared(in, a, b) : 0;
            if (shared > most) {
                most = shared;
                *columns = (cot_edge_columns){a, b, -1};
            }
            if (shared > 0 && a == start && b == a + 1)
                return true;
        }
    return most > 0;
}

static bool starts_small(const sample *in, int column)
{
    return islower((unsigned char)*cot_grid_cell(in->grid, in->grid->count - 1, (size_t)column));
}

/* Why the columns from `start` on cannot be taken for source and target, or NULL. */
static const char *doubt_ends(const sample *in, int start, bool value_between)
{
    const int second = start + 1, third = start + 2;
    const bool numbered = kind_of(in, start) == COT_COLUMN_WHOLE;
    if (value_between && (size_t)third >= in->grid->width)
        return "there is no column 'target': the second holds values, so this is no list of edges";
    const bool all_values = holds_numbers(in, second) && holds_numbers(in, third) &&
                            (value_between || (!numbered && holds_numbers(in, third + 1)));
    if (all_values)
        return FAULTY_MATRIX;
    if (!value_between && kind_of(in, third) == COT_COLUMN_WORDS &&
        (count_shared(in, second, second) < count_shared(in, third, third) ||
         (starts_small(in, second) && !starts_small(in, start) && !starts_small(in, third))))
        return "the rows may be 'source type target' or 'source target note'; name the columns "
               "'source' and 'target' in a header";
    return NULL;
}

/* Whether the names above two columns come again in another, as the names of rows. */
static bool names_rows_and_columns(const sample *in)
{
    const int end = (int)COT_MIN(in->grid->width, COMPARED_COLUMNS);
    int repeated = 0;
    for (int above = 0; in->named && above < end; above++)
        for (int column = 0; column < end && is_word(name_of(in, above)); column++)
            repeated += column != above && occurs(in, name_of(in, above), column, in->grid->count);
    return repeated > 1;
}

/* Whether a third column draws on the ends' names, as where a row lists all of a vertex's
 * neighbours. */
static bool lists_neighbours(const sample *in)
{
    return !in->named && cot_grid_kind(in->grid, 0, 2) == COT_COLUMN_WORDS &&
           count_shared(in, 0, 1) > 0 && count_shared(in, 2, 0) + count_shared(in, 2, 1) > 0;
}

static bool read_whole(const sample *in, size_t row, size_t column, uint64_t *number)
{
    return cot_parse_whole(cot_grid_cell(in->grid, row, column), UINT32_MAX, number);
}

static bool has_three_whole_columns(const sample *in)
{
    return kind_of(in, 0) == COT_COLUMN_WHOLE && kind_of(in, 1) == COT_COLUMN_WHOLE &&
           kind_of(in, 2) == COT_COLUMN_WHOLE;
}

/* The rows in which the next column is not one more than this one. */
static size_t count_off_path(const sample *in, size_t column)
{
    size_t count = 0;
    for (size_t row = in->named; row < in->grid->count; row++) {
        uint64_t own = 0, next = 0;
        count += !read_whole(in, row, column, &own) || !read_whole(in, row, column + 1, &next) ||
                 next != own + 1;
    }
    return count;
}

/* Whether the first two columns walk along a path or ring, and the next two do not. */
static bool is_weighted_path(const sample *in)
{
    const size_t off_first = count_off_path(in, 0);
    return off_first <= 1 && count_off_path(in, 1) > (off_first == 0);
}

/* Whether there are three columns of whole numbers, of which the first need not be the sources. */
static bool has_three_like_columns(const sample *in)
{
    return has_three_whole_columns(in) && !is_weighted_path(in) && count_shared(in, 0, 0) > 1 &&
           count_shared(in, 1, 1) > 1 && count_shared(in, 2, 2) > 1;
}

static bool rises(const sample *in)
{
    bool rising = in->grid->count - in->named >= FEWEST_NUMBERED_ROWS;
    uint64_t own = 0, last = 0;
    for (size_t row = in->named; rising && row < in->grid->count; row++, last = own)
        rising = read_whole(in, row, 0, &own) && (row == in->named || own > last);
    return rising;
}

/* Whether the first column counts the rows, from 0 or 1. */
static bool counts_rows(const sample *in)
{
    uint64_t first = 0, own = 0;
    bool counting = read_whole(in, in->named, 0, &first) && first <= 1;
    for (size_t row = in->named; counting && row < in->grid->count; row++)
        counting = read_whole(in, row, 0, &own) && own == first + row - in->named;
    return counting;
}

/* Whether the rows may be counted, with a hub in one column and its leaves in another. */
static bool may_be_numbered_star(const sample *in)
{
    if (!has_three_whole_columns(in) || !counts_rows(in))
        return false;
    const size_t second = count_shared(in, 1, 1), third = count_shared(in, 2, 2);
    return COT_MIN(second, third) == 1 && COT_MAX(second, third) == in->grid->count - in->named;
}

static bool may_number_rows(const sample *in)
{
    return rises(in) &&
           (has_three_like_columns(in) || (may_be_numbered_star(in) && !is_weighted_path(in)));
}

/* Whether two columns go up and down together, as a gene's counts in two samples do. */
static bool move_together(const sample *in, size_t column)
{
    size_t together = 0, apart = 0;
    uint64_t own[2] = {0, 0}, last[2] = {0, 0};
    for (size_t row = in->first; row < in->grid->count; row++) {
        if (!read_whole(in, row, column, &own[0]) || !read_whole(in, row, column + 1, &own[1]))
            return false;
        if (own[0] != last[0] && own[1] != last[1])
            ++*((own[0] > last[0]) == (own[1] > last[1]) ? &together : &apart);
        memcpy(last, own, sizeof last);
    }
    return together >= FEWEST_COUNTED_ROWS && together > 3 * apart;
}

/* Whether the columns from `start` on look like the values of the genes that name the rows. */
static bool holds_samples(const sample *in, int start)
{
    if (!holds_numbers(in, start + 1))
        return false;
    if (start > 0 && holds_numbers(in, start) && !counts_rows(in) &&
        !cot_is_named(name_of(in, start), "0|v1|x1") && !cot_names_vertices(name_of(in, start)))
        return true; /* the row numbers are Gene IDs */
    return holds_numbers(in, start + 2) &&
           (holds_numbers(in, start) ? kind_of(in, start) == COT_COLUMN_WHOLE &&
                                           kind_of(in, start + 1) == COT_COLUMN_NUMBERS
                                     : move_together(in, (size_t)start + 1));
}

/* The leading columns that the header gives as row numbers: a frame saved twice has two. */
static int count_numbering_columns(const sample *in)
{
    int count = 0;
    while (in->named && cot_is_named(name_of(in, count), ROW_NUMBERS) &&
           kind_of(in, count) == COT_COLUMN_WHOLE)
        count++;
    return count;
}

/* Whether the rows may be names with their counts. */
static bool may_hold_values(const sample *in, cot_edge_columns columns)
{
    const bool is_long = in->grid->count >= FEWEST_COUNTED_ROWS;
    if (!holds_numbers(in, columns.target))
        return is_long && holds_numbers(in, columns.target + 1) &&
               holds_numbers(in, columns.target + 2);
    return !holds_numbers(in, columns.source) ||
           (columns.source == count_numbering_columns(in) &&
            (in->named ? in->grid->width > 2U + (size_t)columns.source
                       : is_long && has_three_like_columns(in)));
}

static cot_status find_ends(const sample *in, cot_edge_columns *columns, cot_error *err)
{
    if (find_named_ends(in, columns))
        return COT_OK;
    const int start = count_numbering_columns(in);
    const char *doubt =
        names_rows_and_columns(in) ? FAULTY_MATRIX
        : lists_neighbours(in)
            ? "three columns name vertices, as in an adjacency list; give one edge a "
              "row, or name the columns 'source' and 'target' in a header"
        : start == 0 && may_number_rows(in)
            ? "the first column rises from row to row, so it may number the edges or name their "
              "sources; name the columns 'source' and 'target' in a header"
        : holds_samples(in, start)
            ? "the numbers look like a table of counts; if the rows are edges, name the columns "
              "'source' and 'target' in a header"
            : NULL;
    if (!doubt && find_sharing_ends(in, start, columns))
        return COT_OK;
    const bool between =
        (kind_of(in, start + 1) == COT_COLUMN_NUMBERS && !holds_numbers(in, start)) ||
        cot_is_named(name_of(in, start + 1), TYPES "|" WEIGHTS);
    *columns = (cot_edge_columns){start, start + 1 + between, -1};
    doubt = doubt ? doubt : doubt_ends(in, start, between);
    return doubt ? cot_fail(err, COT_ERR_INPUT, "%s:%" PRIu64 ": %s", in->path,
                            in->grid->rows[0].line, doubt)
                 : COT_OK;
}

static void find_weight(const sample *in, bool known_header, cot_edge_columns *columns)
{
    columns->weight = in->named ? find_named(in, WEIGHTS, true) : -1;
    if (columns->weight >= 0)
        return;
    const int last = COT_MAX(columns->source, columns->target);
    const bool between = columns->target == columns->source + 2 && holds_numbers(in, last - 1);
    const int next = between ? last - 1 : last + 1;
    const char *first = cot_grid_cell(in->grid, in->named, (size_t)next);
    if (!known_header && *first && !is_word(first) &&
        !(in->named && cot_is_named(name_of(in, next), NOT_WEIGHTS))) {
        columns->weight = next;
        return;
    }
    /* Numbers under an unknown name may be weights, or as well distances or p-values. */
    for (int column = 0; (size_t)column < in->grid->width; column++) {
        if (column == columns->source || column == columns->target || !holds_numbers(in, column) ||
            (in->named ? cot_is_named(name_of(in, column), ROW_NUMBERS) : column < columns->source))
            continue;
        if (in->named)
            cot_log_warning("%s: the edges have no weights; if the column '%.40s' holds strengths, "
                            "name it 'weight'",
                            in->path, name_of(in, column));
        else
            cot_log_warning("%s: the edges have no weights; if column %d holds strengths, name it "
                            "'weight' in a header",
                            in->path, column + 1);
        return;
    }
}

bool cot_opens_as_pandas(const cot_grid *opening)
{
    bool counting = opening->rows[0].count >= 2;
    for (size_t column = 0; counting && column < opening->rows[0].count; column++) {
        uint64_t number = 0;
        counting = cot_parse_whole(cot_grid_cell(opening, 0, column), UINT32_MAX, &number) &&
                   number == column;
    }
    return counting;
}

/* A word above numbers, or the empty corner above a data frame's row numbers. */
static bool is_plainly_header(const cot_grid *grid)
{
    for (size_t column = 0; column < grid->width; column++) {
        const cot_column_kind kind = cot_grid_kind(grid, 1, column);
        const char *cell = cot_grid_cell(grid, 0, column);
        if (column == 0 && !*cell && grid->rows[0].count > 2 && kind != COT_COLUMN_EMPTY)
            return true;
        if ((column >= 2 ? is_word(cell) : grid->width > 2 && cot_names_vertices(cell)) &&
            (kind == COT_COLUMN_WHOLE || kind == COT_COLUMN_NUMBERS))
            return true;
    }
    return cot_opens_as_pandas(grid) && cot_grid_kind(grid, 1, 0) == COT_COLUMN_WORDS &&
           cot_grid_kind(grid, 1, 1) == COT_COLUMN_WORDS;
}

static int find_joined_names(const sample *in)
{
    for (int column = 0; (size_t)column < in->grid->width; column++) {
        const char *type = strstr(cot_grid_cell(in->grid, 1, (size_t)column), " (");
        if (type && strstr(type, ") ") && cot_is_named(name_of(in, column), "name|shared name"))
            return column;
    }
    return -1;
}

cot_status cot_find_edge_layout(const cot_table *table, const cot_grid *opening,
                                cot_edge_layout *layout, cot_error *err)
{
    const bool known = cot_table_header(table)->count > 0;
    sample in = {opening, cot_input_path(cot_table_input(table)), known || opening->count > 1};
    const int joined = find_joined_names(&in);
    in.named = known || joined >= 0 || is_plainly_header(opening);
    *layout = (cot_edge_layout){
        .first_row = in.named ? COT_FIRST_ROW_HEADER : COT_FIRST_ROW_UNCLEAR,
        .width = known ? cot_table_header(table)->width : COT_MAX(opening->rows[0].count, 2)};
    cot_edge_columns *columns = &layout->columns;
    const bool named_ends = find_named_ends(&in, columns);
    layout->joined = joined >= 0 && !named_ends;
    if (layout->joined)
        *columns = (cot_edge_columns){joined, joined, -1};
    else if (find_named(&in, "suid", false) >= 0 && !named_ends)
        return cot_fail(err, COT_ERR_INPUT,
                        "%s: this table of Cytoscape's names no edges as 'A (type) B'; export the "
                        "edge table, or the network as SIF or GraphML",
                        in.path);
    else if (find_ends(&in, columns, err) != COT_OK)
        return err->status;
    find_weight(&in, layout->joined || (known && named_ends), columns);
    layout->scored = known && columns->weight >= 0 &&
                     columns->weight == find_named(&in, "score", false) &&
                     find_named(&in, "articles", false) >= 0;
    layout->may_hold_values = !layout->joined && !named_ends && may_hold_values(&in, *columns);
    if (!in.named && (columns->weight >= 0 || opening->count == 1))
        layout->first_row = COT_FIRST_ROW_EDGE;
    /* A path with one weight throughout is the same file. */
    if (!named_ends && columns->source == 0 && rises(&in) && may_be_numbered_star(&in))
        cot_log_warning("%s: taking the first column as sources, though it counts the rows; if it "
                        "only numbers them, name the columns 'source' and 'target' in a header",
                        in.path);
    if (!layout->joined && !named_ends &&
        (in.named || opening->width > 2U + (columns->weight >= 0)))
        cot_log_info("%s: taking columns %d and %d as the ends of the edges%s", in.path,
                     columns->source + 1, columns->target + 1,
                     in.named ? ", and the first row as a header" : "");
    return COT_OK;
}
