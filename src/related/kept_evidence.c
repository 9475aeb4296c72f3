#include "related/kept_evidence.h"

#include "base/hash.h"
#include "base/memory.h"
#include "base/sort.h"
#include "related/self_evidence.h"

#include <stdlib.h>

#define MOST_DRIFT 0.02

/* How many of the PMIDs the old ones lack. Most stand in the same order. */
static uint32_t count_new(const uint32_t *pmids, size_t count, const uint32_t *old,
                          size_t old_count)
{
    if (count == old_count && memcmp(pmids, old, count * sizeof *pmids) == 0)
        return 0;
    uint32_t new_count = 0;
    for (size_t i = 0, next = 0; i < count; i++) {
        size_t at = next < old_count && old[next] == pmids[i] ? next : 0;
        while (at < old_count && old[at] != pmids[i])
            at++;
        new_count += at == old_count;
        next = at == old_count ? next : at + 1;
    }
    return new_count;
}

/* By kernel: how many of its neighbours are new, which is all if it is new itself. Returns the
 * sum, with that of the kernels that have gone. */
static uint64_t compare_kernels(const cot_last_build *last, const cot_kernels *kernels,
                                const cot_lists *neighbours, uint8_t *changes)
{
    const cot_lists *then = &last->neighbours.lists;
    uint64_t sum = 0, stayed = 0;
#pragma omp parallel for schedule(dynamic, 256) reduction(+ : sum, stayed)
    for (uint32_t kernel = 0; kernel < kernels->count; kernel++) {
        const uint32_t old = cot_last_number(last, kernel);
        const size_t count = cot_lists_length(neighbours, kernel);
        changes[kernel] = COT_NEIGHBOURS;
        if (old != COT_NONE && last->kernels.flags[old] == kernels->flags[kernel]) {
            const size_t old_count = cot_lists_length(then, old), most = COT_MAX(count, old_count);
            const size_t same = count - count_new(cot_lists_at(neighbours, kernel), count,
                                                  cot_lists_at(then, old), old_count);
            changes[kernel] = (uint8_t)((most - same) * COT_NEIGHBOURS / most);
        }
        sum += changes[kernel];
        stayed += old != COT_NONE;
    }
    return sum + (last->kernels.count - stayed) * COT_NEIGHBOURS;
}

/* The share of the gene's neighbours that have changed. */
static double compare_gene(const cot_kernels *then, uint32_t old_gene, const cot_kernels *now,
                           uint32_t gene, const uint8_t *changes)
{
    const uint32_t *old = cot_lists_at(&then->kernels_of_gene, old_gene);
    const uint32_t *own = cot_lists_at(&now->kernels_of_gene, gene);
    const size_t old_count = cot_lists_length(&then->kernels_of_gene, old_gene);
    const size_t count = cot_lists_length(&now->kernels_of_gene, gene);
    uint64_t sum = (old_count + count) * COT_NEIGHBOURS;
    for (size_t i = 0, j = 0; i < old_count && j < count;) {
        const uint32_t old_pmid = then->pmids[old[i]], pmid = now->pmids[own[j]];
        sum -= old_pmid == pmid ? 2U * COT_NEIGHBOURS - changes[own[j]] : 0;
        i += old_pmid <= pmid;
        j += pmid <= old_pmid;
    }
    return (double)sum / COT_NEIGHBOURS / (double)count;
}

cot_status cot_keep_evidence(const cot_last_build *last, const cot_kernels *kernels,
                             const cot_lists *neighbours, double *sums, float *drift,
                             cot_error *err)
{
    const cot_kernels *then = &last->kernels;
    const uint32_t old_count = then->kernels_of_gene.count;
    uint8_t *changes = cot_alloc(kernels->count, sizeof *changes);
    if (!changes)
        return cot_fail_memory(err);
    /* Other genes' neighbours set the weights, so their change counts too, if less. */
    const double overall = (double)compare_kernels(last, kernels, neighbours, changes) /
                           COT_NEIGHBOURS / kernels->count;
#pragma omp parallel for schedule(dynamic, 64)
    for (uint32_t gene = 0; gene < kernels->kernels_of_gene.count; gene++) {
        const uint32_t id = kernels->gene_ids[gene];
        const uint32_t old = (uint32_t)cot_lower_bound_u32(then->gene_ids, old_count, id);
        if (old == old_count || then->gene_ids[old] != id) {
            /* A head start, so that the genes do not all come due on one day. */
            drift[gene] = (float)((double)cot_hash(&id, sizeof id, 0) * 0x1p-64 * MOST_DRIFT);
            continue;
        }
        const double total = last->evidence_drift[old] +
                             fmax(overall / 2, compare_gene(then, old, kernels, gene, changes));
        if (total < MOST_DRIFT) {
            drift[gene] = (float)total;
            sums[gene] = cot_scale_evidence(last->self_evidence[old], cot_count_kept(then, old),
                                            cot_count_kept(kernels, gene));
        }
    }
    free(changes);
    return COT_OK;
}
