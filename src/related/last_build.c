#include "related/last_build.h"

#include "base/memory.h"
#include "related/stored_kernels.h"
#include "related/vectors.h"

#include <stdlib.h>

void cot_neighbours_write(cot_store *store, const cot_neighbours *neighbours)
{
    cot_store_write_paged_lists(store, "kernels/neighbours", &neighbours->lists);
    if (!neighbours->similarities)
        return;
    cot_store_write_paged(store, "search/similarities", COT_STORE_F32, neighbours->similarities,
                          cot_lists_total(&neighbours->lists));
    cot_store_write(store, "search/floors", COT_STORE_U8, neighbours->floors,
                    neighbours->lists.count, 0);
    cot_store_write_paged(store, "search/articles", COT_STORE_U64, neighbours->corpus.stamps,
                          neighbours->corpus.count);
    cot_store_write_real(store, "search/turnover", neighbours->corpus.turnover);
}

void cot_neighbours_free(cot_neighbours *neighbours)
{
    cot_lists_free(&neighbours->lists);
    free(neighbours->similarities);
    free(neighbours->floors);
    free(neighbours->corpus.stamps);
    *neighbours = (cot_neighbours){0};
}

bool cot_neighbours_are_sound(const uint32_t *pmids, size_t count)
{
    uint8_t places[1024] = {0}; /* by hash, from 1 */
    for (size_t i = 0; i < count && count <= COT_NEIGHBOURS; i++) {
        size_t slot = pmids[i] * 2654435761U >> 22;
        for (; places[slot]; slot = (slot + 1) % COT_COUNT(places))
            if (pmids[places[slot] - 1] == pmids[i])
                return false;
        places[slot] = (uint8_t)(i + 1);
    }
    return count <= COT_NEIGHBOURS;
}

static void *read_whole(cot_store *store, const char *name, cot_store_type type, cot_paged *array)
{
    *array = cot_paged_open(store, name, type);
    cot_paged_read(array, 0, array->count);
    return array->values;
}

static void read_neighbours(cot_last_build *last)
{
    cot_store *store = last->store;
    cot_neighbours *neighbours = &last->neighbours;
    const uint32_t count = last->kernels.count;
    const cot_lists lists = neighbours->lists = (cot_lists){
        count, read_whole(store, "kernels/neighbours/offsets", COT_STORE_U64, &last->offsets),
        read_whole(store, "kernels/neighbours/values", COT_STORE_U32, &last->pmids)};
    neighbours->similarities =
        read_whole(store, "search/similarities", COT_STORE_F32, &last->similarities);
    neighbours->floors = cot_store_read(store, "search/floors", COT_STORE_U8, count);
    neighbours->corpus.stamps = read_whole(store, "search/articles", COT_STORE_U64, &last->stamps);
    neighbours->corpus.count = (uint32_t)last->stamps.count;
    neighbours->corpus.turnover = cot_store_read_real(store, "search/turnover");
    const size_t total = last->pmids.count;
    bool sound = !cot_store_failed(store) && last->offsets.count == (size_t)count + 1 &&
                 last->similarities.count == total && lists.offsets[0] == 0 &&
                 lists.offsets[count] == total;
    if (!cot_store_expect(store, sound, "kernels/neighbours"))
        return;
#pragma omp parallel for schedule(dynamic, 256) reduction(&& : sound)
    for (uint32_t k = 0; k < count; k++)
        sound = sound && lists.offsets[k] < lists.offsets[k + 1] && lists.offsets[k + 1] <= total &&
                cot_neighbours_are_sound(cot_lists_at(&lists, k), cot_lists_length(&lists, k));
    cot_store_expect(store, sound, "kernels/neighbours");
}

static void match_kernels(cot_last_build *last, const cot_kernels *now)
{
    const cot_kernels *then = &last->kernels;
    last->numbers = cot_store_check_memory(last->store, cot_alloc(now->count, sizeof(uint32_t)));
    if (cot_store_failed(last->store))
        return;
    for (uint32_t kernel = 0, old = 0; kernel < now->count; kernel++) {
        while (old < then->count && then->pmids[old] < now->pmids[kernel])
            old++;
        const bool was_kernel = old < then->count && then->pmids[old] == now->pmids[kernel];
        last->numbers[kernel] = was_kernel ? old : COT_NONE;
    }
}

cot_status cot_last_build_open(const char *path, uint64_t search_rules, const cot_kernels *kernels,
                               cot_last_build *last, cot_error *err)
{
    *last = (cot_last_build){0};
    if (!cot_path_exists(path))
        return COT_OK;
    cot_error failure;
    cot_status status = cot_store_open(path, COT_RELATED_FORMAT, &last->store, &failure);
    cot_store *store = last->store;
    if (status == COT_OK && cot_store_read_count(store, "search/rules") == search_rules) {
        last->search_fingerprint = cot_store_read_count(store, "search_fingerprint");
        cot_read_kernel_genes(store, &last->kernels, &last->self_evidence);
        last->evidence_drift = cot_store_read(store, "search/evidence_drift", COT_STORE_F32,
                                              last->kernels.kernels_of_gene.count);
        read_neighbours(last);
        match_kernels(last, kernels);
        if (!cot_store_failed(store))
            return COT_OK;
    }
    status = cot_store_close(store, status, &failure);
    last->store = NULL;
    cot_last_build_close(last);
    if (status != COT_ERR_MEMORY && status != COT_ERR_IO)
        return COT_OK;
    *err = failure;
    return status;
}

void cot_last_build_close(cot_last_build *last)
{
    cot_error ignored;
    (void)!cot_store_close(last->store, COT_OK, &ignored); /* all was read on opening */
    cot_paged_free(&last->offsets);
    cot_paged_free(&last->pmids);
    cot_paged_free(&last->similarities);
    cot_paged_free(&last->stamps);
    free(last->neighbours.floors);
    cot_kernels_free(&last->kernels);
    free(last->numbers);
    free(last->self_evidence);
    free(last->evidence_drift);
    *last = (cot_last_build){0};
}
