#include "related/neighbour_table.h"

#include "base/log.h"
#include "base/memory.h"
#include "base/sort.h"
#include "base/table.h"
#include "related/vectors.h"

#include <stdlib.h>

#define KERNEL_COLUMN "pmid|kernel|pmidk|kernel pmid"
#define NEIGHBOUR_COLUMN "neighbour|neighbor|pmidn|neighbour pmid|neighbor pmid"

typedef struct {
    uint32_t kernel, pmid;
    double merit; /* the score, or minus the rank */
} table_link;

typedef struct {
    table_link *items;
    size_t count, capacity;
} table_links;

static cot_status read_links(cot_table *table, const uint32_t *kernel_pmids, uint32_t kernel_count,
                             table_links *links, cot_error *err)
{
    int kernel_column, neighbour_column, merit_column;
    cot_status status = cot_table_require(table, KERNEL_COLUMN, &kernel_column, err);
    if (status == COT_OK)
        status = cot_table_require(table, NEIGHBOUR_COLUMN, &neighbour_column, err);
    if (status == COT_OK)
        status = cot_table_require(table, "score|rank", &merit_column, err);
    const double sign = cot_table_column(table, "score") >= 0 ? 1 : -1;

    cot_row row;
    while (status == COT_OK && (status = cot_table_next(table, &row, err)) == COT_OK && row.count) {
        uint32_t pmid;
        table_link link;
        if ((status = cot_table_check_width(table, err)) != COT_OK ||
            (status = cot_table_id(table, kernel_column, &pmid, err)) != COT_OK ||
            (status = cot_table_id(table, neighbour_column, &link.pmid, err)) != COT_OK ||
            (status = cot_table_number(table, merit_column, &link.merit, err)) != COT_OK)
            return status;
        link.kernel = (uint32_t)cot_lower_bound_u32(kernel_pmids, kernel_count, pmid);
        if (link.pmid == pmid || link.kernel == kernel_count || kernel_pmids[link.kernel] != pmid)
            continue;
        if (isnan(link.merit))
            return cot_table_fail(table, err, "neighbour %u has no %s", link.pmid,
                                  sign > 0 ? "score" : "rank");
        if (!COT_RESERVE(links->items, links->capacity, links->count + 1))
            return cot_fail_memory(err);
        link.merit *= sign;
        links->items[links->count++] = link;
    }
    return status;
}

static int compare_links(const void *left, const void *right)
{
    const table_link *a = left, *b = right;
    if (a->kernel != b->kernel)
        return COT_COMPARE(a->kernel, b->kernel);
    return a->merit != b->merit ? COT_COMPARE(b->merit, a->merit) : COT_COMPARE(a->pmid, b->pmid);
}

/* Returns how many kernels have no neighbour but themselves. */
static uint32_t take_best(const table_links *links, const uint32_t *kernel_pmids,
                          cot_lists *neighbours)
{
    uint32_t lonely = 0;
    size_t next = 0;
    for (uint32_t kernel = 0; kernel < neighbours->count; kernel++) {
        uint32_t *list = neighbours->values + neighbours->offsets[kernel];
        size_t length = 0;
        list[length++] = kernel_pmids[kernel];
        for (; next < links->count && links->items[next].kernel == kernel; next++) {
            size_t place = 0;
            while (place < length && list[place] != links->items[next].pmid)
                place++;
            if (place == length && length < COT_NEIGHBOURS)
                list[length++] = links->items[next].pmid;
        }
        neighbours->offsets[kernel + 1] = neighbours->offsets[kernel] + length;
        lonely += length == 1;
    }
    return lonely;
}

cot_status cot_neighbour_table_read(const char *path, const uint32_t *kernel_pmids,
                                    uint32_t kernel_count, cot_lists *neighbours, cot_error *err)
{
    const cot_table_options options = {
        .known_columns = KERNEL_COLUMN "|" NEIGHBOUR_COLUMN "|score|rank", .allow_spaces = true};
    cot_table *table = NULL;
    table_links links = {0};
    *neighbours = (cot_lists){0};
    cot_status status = cot_table_open(path, &options, &table, err);
    if (status == COT_OK)
        status = read_links(table, kernel_pmids, kernel_count, &links, err);
    if (status == COT_OK && links.count == 0)
        status = cot_fail(err, COT_ERR_EMPTY, "%s: no row is about one of the %u kernel documents",
                          path, kernel_count);
    if (status != COT_OK)
        goto out;

    *neighbours = (cot_lists){kernel_count, cot_alloc((size_t)kernel_count + 1, sizeof(uint64_t)),
                              cot_alloc(links.count + kernel_count, sizeof(uint32_t))};
    if (!neighbours->offsets || !neighbours->values) {
        cot_lists_free(neighbours);
        status = cot_fail_memory(err);
        goto out;
    }
    qsort(links.items, links.count, sizeof *links.items, compare_links);
    const uint32_t lonely = take_best(&links, kernel_pmids, neighbours);
    if (lonely)
        cot_log_warning("%s lists no neighbours for %u of the %u kernel documents", path, lonely,
                        kernel_count);
out:
    free(links.items);
    cot_table_close(table);
    return status;
}
