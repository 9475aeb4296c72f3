#include "network/gene_list.h"

#include "base/log.h"
#include "base/names.h"
#include "base/number.h"
#include "base/pairs.h"
#include "base/sort.h"
#include "base/table.h"
#include "genes/list.h"
#include "index/usage.h"
#include "network/list_ties.h"

#include <inttypes.h>
#include <stdlib.h>
#include <strings.h>

/* Of genes.tsv, communities.tsv, gene_list.tsv and network.graphml, where the list's columns go. */
#define OWN_COLUMNS                                                                                \
    "gene|communities|bridge|degree|gene_id|name|topic_articles|corpus_articles|fold|z|p|q|pmids|" \
    "community|weight|runs|label|parents|also_in|neighbours_inside|neighbours_outside|articles|"   \
    "confidence|tentative|input|line|status|matched_as|candidates|origin|community_label|"         \
    "memberships|full_name|id"

static char **name_columns(const cot_gene_list *file)
{
    cot_names names = {0};
    cot_buffer name = {0};
    for (uint32_t c = 0; c < file->column_count && names.count == c; c++) {
        cot_buffer_truncate(&name, 0);
        const char *own = file->column_names[c];
        cot_buffer_format(&name, "%s%s", cot_is_named(own, OWN_COLUMNS) ? "list_" : "", own);
        while (!name.failed && cot_names_find(&names, name.data, name.length) != COT_NONE)
            cot_buffer_format(&name, "_%" PRIu32, c + 1);
        if (!name.failed)
            cot_names_add(&names, name.data, name.length);
    }
    char **packed = names.count == file->column_count ? cot_names_pack(&names, NULL) : NULL;
    cot_buffer_free(&name);
    cot_names_free(&names);
    return packed;
}

/* Empties missing values, and writes decimal commas as points where a column plainly has them. */
static void tidy_column(cot_list_account *list, uint32_t column)
{
    bool decimal_commas = false;
    for (uint32_t row = 0; row < list->row_count; row++) {
        char *cell = list->cells[(size_t)row * list->column_count + column];
        if (cot_is_missing_name(cell))
            *cell = '\0';
        decimal_commas |=
            strchr(cell, ',') && cot_parse_number(cell, false, &(double){0}) == COT_NUMBER_OK;
    }
    bool numbers = decimal_commas;
    for (uint32_t row = 0; numbers && row < list->row_count; row++)
        numbers =
            !*cot_list_cell(list, row, column) || cot_is_number(cot_list_cell(list, row, column));
    for (uint32_t row = 0; numbers && row < list->row_count; row++) {
        char *comma = strchr(list->cells[(size_t)row * list->column_count + column], ',');
        if (comma)
            *comma = '.';
    }
}

/* A whole table of differential expression is seldom the list that was meant. */
static void warn_if_unfiltered(const char *path, const cot_list_account *list)
{
    for (uint32_t column = 0; column < list->column_count; column++) {
        if (!cot_is_named(list->column_names[column],
                          "padj|adj p val|fdr|p val adj|pvals adj|q value"))
            continue;
        uint32_t weak = 0;
        for (uint32_t row = 0; row < list->row_count; row++)
            weak += !(cot_list_number(list, row, column) <= 0.1);
        if (2 * weak > list->row_count)
            cot_log_warning("%s: every row is taken, though %" PRIu32 " of %" PRIu32
                            " have no %s of 0.1 or less; filter the table first if you mean only "
                            "the significant genes",
                            path, weak, list->row_count, list->column_names[column]);
    }
}

/* A former symbol stands, since tables of that time mean it. An alias becomes ambiguous. */
static cot_status doubt_names(const cot_index *index, const char *path, cot_gene_list *file,
                              cot_error *err)
{
    enum { MOST_CHECKED = 200 };
    const cot_nomenclature *nomenclature = cot_index_nomenclature(index);
    size_t checked = 0;
    for (cot_listed_gene *row = file->rows; row < file->rows + file->count; row++) {
        if (row->gene == COT_NONE || row->match == COT_MATCH_IDENTIFIER)
            continue;
        const char *symbol = cot_gene_at(nomenclature, row->gene).symbol;
        cot_usage usage;
        if (strcasecmp(symbol, row->name) == 0 || checked++ >= MOST_CHECKED)
            continue;
        if (cot_find_usage(index, row->name, &usage, err) != COT_OK)
            return err->status;
        if (!usage.is_rival || usage.gene == row->gene)
            continue;
        const char *used = cot_gene_at(nomenclature, usage.gene).symbol;
        const bool stands = row->match == COT_MATCH_FORMER_SYMBOL;
        cot_log_warning("%s:%" PRIu32 ": '%.80s' %s %s, but in most articles it is tagged as %s",
                        path, row->line, row->name,
                        stands ? "is taken as the former symbol of" : "may mean", symbol, used);
        if (stands)
            continue;
        row->gene = COT_NONE;
        if (!(row->candidates = cot_arena_format(&file->arena, "%s,%s", symbol, used)))
            return cot_fail_memory(err);
    }
    return COT_OK;
}

static bool keep_rows(const cot_gene_list *file, const cot_nomenclature *nomenclature,
                      const cot_ledger *ledger, const uint32_t *in_corpus, cot_list_account *list)
{
    const char **texts = cot_alloc(2 * (size_t)file->count, sizeof *texts);
    list->rows = cot_alloc(file->count, sizeof *list->rows);
    for (uint32_t i = 0; texts && list->rows && i < file->count; i++) {
        const cot_listed_gene *row = &file->rows[i];
        cot_list_row *kept = &list->rows[i];
        *kept = (cot_list_row){row->line, *row->candidates ? COT_ROW_AMBIGUOUS : COT_ROW_UNKNOWN,
                               row->match, .vertex = COT_NONE};
        texts[i] = row->name;
        texts[file->count + i] = row->candidates;
        if (row->gene == COT_NONE)
            continue;
        const cot_gene gene = cot_gene_at(nomenclature, row->gene);
        texts[file->count + i] = gene.symbol;
        kept->gene_id = gene.id;
        kept->topic_articles = (uint32_t)cot_lists_length(&ledger->by_gene, row->gene);
        kept->corpus_articles = in_corpus[row->gene];
        kept->fate = kept->corpus_articles > 0 ? COT_ROW_UNLINKED : COT_ROW_UNSTUDIED;
    }
    if (texts && list->rows) {
        list->names = cot_pack_strings(texts, file->count);
        list->symbols = cot_pack_strings(texts + file->count, file->count);
    }
    free(texts);
    list->column_names = name_columns(file);
    list->cells = cot_pack_strings(file->cells, (size_t)file->count * file->column_count);
    if (!list->names || !list->symbols || !list->column_names || !list->cells)
        return false;
    list->row_count = file->count;
    list->column_count = file->column_count;
    for (uint32_t column = 0; column < list->column_count; column++)
        tidy_column(list, column);
    return true;
}

cot_status cot_read_listed(const cot_network_options *options, const cot_index *index,
                           const cot_topic *topic, const cot_ledger *ledger, bool *listed,
                           cot_list_account *account, cot_error *err)
{
    const cot_nomenclature *nomenclature = cot_index_nomenclature(index);
    if ((options->gene_list != NULL) + (options->genes != NULL) + (options->gene_table != NULL) > 1)
        return cot_fail(err, COT_ERR_USAGE,
                        "genes from memory do not go with `.gene_list`, or with each other");
    const char *path = options->gene_list ? options->gene_list : COT_LIST_IN_MEMORY;
    cot_gene_list file;
    if ((options->genes ? cot_gene_list_from_names(options->genes, options->gene_count,
                                                   nomenclature, &file, err)
         : options->gene_table
             ? cot_gene_list_from_text(options->gene_table, nomenclature, &file, err)
             : cot_gene_list_read(path, nomenclature, &file, err)) != COT_OK)
        return err->status;
    if (doubt_names(index, path, &file, err) != COT_OK) {
        cot_gene_list_free(&file);
        return err->status;
    }
    bool any_on_topic = false;
    for (const cot_listed_gene *row = file.rows; row < file.rows + file.count; row++)
        if (row->gene != COT_NONE) {
            listed[row->gene] = true;
            any_on_topic |= cot_lists_length(&ledger->by_gene, row->gene) > 0;
        }
    /* No gene is called unstudied because of a limit on years or on an article's genes. */
    uint32_t *in_corpus = cot_alloc(ledger->gene_count, sizeof *in_corpus);
    cot_status status = in_corpus ? cot_count_corpus(index, topic, (cot_ledger_limits){0},
                                                     in_corpus, &(uint64_t){0}, err)
                                  : cot_fail_memory(err);
    if (status == COT_OK && !keep_rows(&file, nomenclature, ledger, in_corpus, account))
        status = cot_fail_memory(err);
    if (status == COT_OK && !any_on_topic)
        status = cot_fail(err, COT_ERR_EMPTY,
                          "%s: none of the selected articles names a gene of this list", path);
    if (status == COT_OK)
        warn_if_unfiltered(path, account);
    free(in_corpus);
    cot_gene_list_free(&file);
    return status;
}

static cot_status add_connectors(const cot_nomenclature *nomenclature, const cot_web *web,
                                 uint32_t wanted, bool is_lone, bool *listed, cot_error *err)
{
    enum { SHOWN = 10 };
    uint32_t count = COT_MIN(wanted, web->cast.count);
    uint32_t *genes = cot_alloc(count, sizeof *genes);
    const cot_status status =
        genes ? cot_find_connectors(web, listed, genes, &count, err) : cot_fail_memory(err);
    cot_buffer best = {0};
    for (uint32_t i = 0; status == COT_OK && i < count; i++) {
        listed[genes[i]] = true;
        if (i < SHOWN)
            cot_buffer_format(&best, "%s%s", i ? " " : "; the best first: ",
                              cot_gene_at(nomenclature, genes[i]).symbol);
    }
    if (status == COT_OK)
        cot_log_info("Adding %" PRIu32 " genes that share articles with %s%s%s", count,
                     is_lone ? "the listed gene" : "two or more of the list",
                     cot_buffer_text(&best), count > SHOWN ? " ..." : "");
    cot_buffer_free(&best);
    free(genes);
    return status;
}

cot_status cot_connect_listed(const cot_index *index, const cot_ledger *ledger, const cot_web *web,
                              uint32_t added, bool *listed, cot_list_test *test, cot_error *err)
{
    if (cot_test_list(web, ledger, listed, test, err) != COT_OK)
        return err->status;
    if (test->genes > 1)
        cot_log_info("Among the %" PRIu64 " listed genes with an article here, %" PRIu64
                     " pairs share one; equally studied genes have %.1f (p %s %g)",
                     test->genes, test->pairs, test->expected_pairs,
                     test->p * (double)test->draws < 1 ? "<=" : "=", test->p);
    return added > 0 ? add_connectors(cot_index_nomenclature(index), web, added, test->genes == 1,
                                      listed, err)
                     : COT_OK;
}

cot_status cot_place_listed(cot_network *network, cot_error *err)
{
    cot_list_account *list = &network->list;
    const uint32_t count = network->graph.vertex_count;
    if (list->row_count == 0)
        return COT_OK;
    uint64_t *by_id = cot_alloc(count, sizeof *by_id);
    if (!by_id)
        return cot_fail_memory(err);
    for (uint32_t v = 0; v < count; v++)
        by_id[v] = cot_pair(network->genes[v].gene_id, v);
    cot_sort_u64(by_id, count);
    uint32_t fates[COT_ROW_FATE_COUNT] = {0};
    for (cot_list_row *row = list->rows; row < list->rows + list->row_count; row++) {
        const size_t at = cot_lower_bound_u64(by_id, count, cot_pair(row->gene_id, 0));
        if (row->fate == COT_ROW_UNLINKED && at < count &&
            cot_pair_first(by_id[at]) == row->gene_id) {
            row->vertex = cot_pair_second(by_id[at]);
            if (cot_graph_degree(&network->graph, row->vertex) > 0)
                row->fate = COT_ROW_PLACED;
        }
        fates[row->fate]++;
    }
    free(by_id);
    cot_log_info("The list's %" PRIu32 " rows: %" PRIu32 " placed, %" PRIu32
                 " studied but unlinked, %" PRIu32 " never studied, %" PRIu32 " ambiguous, %" PRIu32
                 " unknown",
                 list->row_count, fates[COT_ROW_PLACED], fates[COT_ROW_UNLINKED],
                 fates[COT_ROW_UNSTUDIED], fates[COT_ROW_AMBIGUOUS], fates[COT_ROW_UNKNOWN]);
    return cot_list_find_first_rows(list, count) ? COT_OK : cot_fail_memory(err);
}
