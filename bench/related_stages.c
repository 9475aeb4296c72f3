/* The stages of `related --build`, laid open for bench/related.py.
 *
 *   related_stages terms INDEX    writes the counts of every article's terms
 *   related_stages pairs FILE     times all-pairs scoring of raw rows of 100 PMIDs */
#include "base/files.h"
#include "base/log.h"
#include "base/memory.h"
#include "base/pairs.h"
#include "related/all_pairs.h"
#include "related/article_terms.h"

#include <coterie/runtime.h>
#include <stdio.h>

enum { KERNELS_PER_GENE = 7 }; /* as in the paper's OMIM */

/* Three 32-bit numbers for each term of each article: PMID, term and count. */
static cot_status write_terms(const char *index_folder, cot_error *err)
{
    cot_index *index = NULL;
    cot_selection all = {0};
    cot_meanings meanings = {0};
    cot_term_reader reader = {0};
    cot_term_rows rows = {0};
    cot_status status;
    if ((status = cot_index_open(index_folder, &index, err)) == COT_OK &&
        (status = cot_index_select(index, &(cot_topic){0}, &all, err)) == COT_OK &&
        (status = cot_meanings_learn(index, all.documents, all.count, &meanings, err)) == COT_OK &&
        (status = cot_term_reader_init(&reader, &meanings, err)) == COT_OK)
        status = cot_read_terms(&reader, (cot_term_request){all.documents, all.count}, &rows, err);
    for (uint32_t i = 0; status == COT_OK && i < rows.count; i++) {
        const cot_term_row row = rows.items[i];
        for (const uint32_t *term = row.terms; term < row.terms + row.count; term++) {
            const uint32_t entry[] = {row.pmid, *term >> COT_COUNT_BITS, *term & COT_COUNT_MASK};
            fwrite(entry, sizeof entry, 1, stdout);
        }
    }
    cot_term_rows_free(&rows);
    cot_term_reader_free(&reader);
    cot_meanings_free(&meanings);
    cot_selection_free(&all);
    cot_index_close(index);
    return status;
}

static void add_scores(void *sum, const uint32_t *partners, const float *scores, size_t count)
{
    (void)partners;
    double total = 0;
#pragma omp simd reduction(+ : total)
    for (size_t i = 0; i < count; i++)
        total += scores[i];
    *(double *)sum += total;
}

static cot_status time_pairs(const cot_lists *neighbours, const cot_kernels *kernels,
                             cot_error *err)
{
    const double started = cot_seconds();
    double sum = 0;
    cot_kernel_vectors vectors;
    if (cot_kernel_vectors_build(neighbours, &vectors, err) != COT_OK)
        return err->status;
    static cot_calibration calibration;
    const cot_pair_keeper keeper = {UINT32_MAX, add_scores, &sum,
                                    cot_alloc(kernels->count + 1, sizeof *keeper.offsets)};
    const cot_status status =
        keeper.offsets ? cot_score_all_pairs(kernels, &vectors, &keeper, &calibration, err)
                       : cot_fail_memory(err);
    if (status == COT_OK)
        printf("%f %lu %f\n", cot_seconds() - started,
               (unsigned long)keeper.offsets[kernels->count], sum);
    free(keeper.offsets);
    cot_kernel_vectors_free(&vectors);
    return status;
}

static cot_status score_file(const char *path, cot_error *err)
{
    cot_mapping file;
    if (cot_map_file(path, &file, err) != COT_OK)
        return err->status;
    const uint32_t count = (uint32_t)(file.size / sizeof(uint32_t) / COT_NEIGHBOURS);
    const cot_lists neighbours = {count, cot_alloc(count + 1, sizeof(uint64_t)),
                                  (uint32_t *)file.data};
    cot_kernels kernels = {count, .flags = cot_alloc(count, 1)};
    cot_pairs genes = {.failed = !neighbours.offsets || !kernels.flags};
    for (uint32_t kernel = 0; !genes.failed && kernel < count; kernel++) {
        neighbours.offsets[kernel + 1] = neighbours.offsets[kernel] + COT_NEIGHBOURS;
        kernels.flags[kernel] = COT_KERNEL_KEEP;
        cot_pairs_add(&genes, kernel, kernel / KERNELS_PER_GENE);
    }
    cot_status status = cot_pairs_group(&genes, count, &kernels.genes_of_kernel, err);
    if (status == COT_OK)
        status = cot_lists_invert(&kernels.genes_of_kernel, count / KERNELS_PER_GENE + 1,
                                  &kernels.kernels_of_gene, err);
    if (status == COT_OK)
        status = time_pairs(&neighbours, &kernels, err);
    cot_pairs_free(&genes);
    cot_kernels_free(&kernels);
    free(neighbours.offsets);
    cot_unmap_file(&file);
    return status;
}

int main(int argc, char **argv)
{
    cot_error err = {COT_ERR_USAGE, "usage: related_stages terms INDEX | pairs FILE"};
    cot_status status = COT_ERR_USAGE;
    cot_set_threads(0);
    if (argc == 3 && strcmp(argv[1], "terms") == 0)
        status = write_terms(argv[2], &err);
    else if (argc == 3 && strcmp(argv[1], "pairs") == 0)
        status = score_file(argv[2], &err);
    if (status != COT_OK)
        cot_log_error("%s", err.message);
    return status != COT_OK;
}
