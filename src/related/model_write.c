#include "base/log.h"
#include "base/memory.h"
#include "related/all_pairs.h"
#include "related/kept_evidence.h"
#include "related/model.h"
#include "related/self_evidence.h"

#include <stdlib.h>
#include <time.h>

static void write_vectors(cot_store *store, const cot_kernel_vectors *vectors)
{
    const uint32_t kernel_count = vectors->bases.count, base_count = vectors->kernels.count;
    double *values =
        cot_store_check_memory(store, cot_alloc(COT_MAX(kernel_count, base_count), sizeof *values));
    if (!values)
        return;
    cot_store_write_paged_lists(store, "kernels/bases", &vectors->bases);
    cot_store_write_paged_lists(store, "bases/kernels", &vectors->kernels);
#pragma omp parallel for schedule(dynamic, 4096)
    for (uint32_t base = 0; base < base_count; base++)
        values[base] =
            cot_base_weight((uint32_t)cot_lists_length(&vectors->kernels, base), kernel_count);
    cot_store_write_paged(store, "bases/pmids", COT_STORE_U32, vectors->base_pmids, base_count);
    cot_store_write_paged(store, "bases/weights", COT_STORE_F64, values, base_count);
    for (uint32_t kernel = 0; kernel < kernel_count; kernel++)
        values[kernel] = cot_kernel_norm(vectors, kernel);
    cot_store_write(store, "kernels/norms", COT_STORE_F64, values, kernel_count, 0);
    free(values);
}

static cot_status write_self_evidence(cot_store *store, const cot_related_parts *parts,
                                      const cot_kernel_vectors *vectors, cot_error *err)
{
    const cot_kernels *kernels = parts->kernels;
    const uint32_t count = kernels->kernels_of_gene.count;
    double *sums = cot_alloc(count, sizeof *sums);
    float *drift = cot_alloc(count, sizeof *drift);
    cot_status status =
        sums && drift
            ? cot_keep_evidence(parts->last, kernels, &parts->neighbours->lists, sums, drift, err)
            : cot_fail_memory(err);
    if (status == COT_OK)
        status = cot_sum_self_evidence(kernels, vectors, sums, err);
    if (status == COT_OK) {
        cot_store_write(store, "genes/self_evidence", COT_STORE_F64, sums, count, 0);
        cot_store_write(store, "search/evidence_drift", COT_STORE_F32, drift, count, 0);
    }
    free(sums);
    free(drift);
    return status;
}

static void append_pairs(void *store, const uint32_t *partners, const float *scores, size_t count)
{
    cot_store_append(store, "pairs/values", COT_STORE_U32, partners, count);
    cot_store_append(store, "pairs/scores", COT_STORE_F32, scores, count);
}

/* Searches never read these: they are for other analyses. */
static cot_status write_pairs(cot_store *store, const cot_related_parts *parts,
                              const cot_kernel_vectors *vectors, cot_error *err)
{
    const size_t count = parts->kernels->count;
    const cot_pair_keeper keeper = {parts->options->max_partners, append_pairs, store,
                                    cot_alloc(count + 1, sizeof *keeper.offsets),
                                    cot_alloc(count, sizeof *keeper.floors)};
    cot_calibration *calibration = cot_alloc(1, sizeof *calibration);
    const cot_status status =
        keeper.offsets && keeper.floors && calibration
            ? cot_score_all_pairs(parts->kernels, vectors, &keeper, calibration, err)
            : cot_fail_memory(err);
    if (status == COT_OK) {
        cot_store_write(store, "pairs/offsets", COT_STORE_U64, keeper.offsets, count + 1, 0);
        cot_store_write(store, "pairs/floors", COT_STORE_F32, keeper.floors, count, 0);
        cot_store_write(store, "calibration", COT_STORE_U64, calibration->pairs, COT_PAIR_KINDS,
                        COT_SCORE_STEPS + 1);
    }
    free(keeper.offsets);
    free(keeper.floors);
    free(calibration);
    return status;
}

static cot_status write_scores(cot_store *store, const cot_related_parts *parts, cot_error *err)
{
    const double started = cot_seconds();
    cot_kernel_vectors vectors;
    if (cot_kernel_vectors_build(&parts->neighbours->lists, &vectors, err) != COT_OK)
        return err->status;
    write_vectors(store, &vectors);
    cot_status status = write_self_evidence(store, parts, &vectors, err);
    if (status == COT_OK && parts->options->max_partners > 0)
        status = write_pairs(store, parts, &vectors, err);
    if (status == COT_OK)
        cot_log_info("%u base documents stored in %.2f s", vectors.kernels.count,
                     cot_seconds() - started);
    cot_kernel_vectors_free(&vectors);
    return status;
}

cot_status cot_related_write(const char *path, const cot_related_parts *parts, cot_error *err)
{
    const cot_index_facts *facts = cot_index_describe(parts->index);
    cot_store *store = NULL;
    if (cot_store_create(path, COT_RELATED_FORMAT, &store, err) != COT_OK)
        return err->status;
    cot_store_write_count(store, "built", (uint64_t)time(NULL));
    cot_store_write_text(store, "settings", parts->settings);
    cot_store_write_count(store, "index_fingerprint", facts->fingerprint);
    cot_store_write_count(store, "article_count", facts->article_count - facts->retracted_count);
    cot_store_write_count(store, "search_fingerprint", parts->search_fingerprint);
    cot_store_write_count(store, "search/rules", parts->search_rules);
    cot_neighbours_write(store, parts->neighbours);
    cot_write_kernels(store, parts->kernels);
    return cot_store_close(store, write_scores(store, parts, err), err);
}
