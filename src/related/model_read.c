#include "base/memory.h"
#include "base/sort.h"
#include "related/all_pairs.h"
#include "related/model.h"

#include <stdlib.h>

static void read_arrays(cot_related *related)
{
    cot_store *store = related->store;
    cot_kernels *kernels = &related->kernels;
    cot_read_kernel_genes(store, kernels, &related->self_evidence);
    const uint32_t count = kernels->count, gene_count = kernels->kernels_of_gene.count;
    kernels->years = cot_store_read(store, "kernels/years", COT_STORE_U32, count);
    kernels->title_offsets = cot_read_offsets(store, "kernels/titles/offsets",
                                              "kernels/titles/values", count, 1, UINT64_MAX);
    cot_store_read_lists(store, "kernels/genes", gene_count, &kernels->genes_of_kernel);
    cot_store_expect(store, kernels->genes_of_kernel.count == count, "kernels/genes");
    cot_stored_scores_open(store, count, &related->scores);
    related->titles = cot_paged_open(store, "kernels/titles/values", COT_STORE_U8);
    related->settings = cot_store_read_text(store, "settings");
    related->facts = (cot_related_facts){
        .built = (int64_t)cot_store_read_count(store, "built"),
        .outdated = cot_store_read_count(store, "index_fingerprint") !=
                    cot_index_describe(related->index)->fingerprint,
        .article_count = (uint32_t)cot_store_read_count(store, "article_count"),
        .kernel_count = count,
        .gene_count = gene_count,
    };
}

cot_status cot_related_check(const cot_related *related, cot_error *err)
{
    if (!cot_store_failed(related->store))
        return COT_OK;
    return cot_fail(err, COT_ERR_INPUT,
                    "%s is damaged or unreadable: `cot_related_build` replaces it", related->path);
}

cot_status cot_related_load(const char *path, const cot_index *index, cot_related **loaded,
                            cot_error *err)
{
    cot_related *related = cot_alloc(1, sizeof *related);
    if (!related)
        return cot_fail_memory(err);
    related->index = index;
    related->path = strdup(path);
    cot_status status = related->path
                            ? cot_store_open(path, COT_RELATED_FORMAT, &related->store, err)
                            : cot_fail_memory(err);
    if (status == COT_OK) {
        read_arrays(related);
        status = cot_related_check(related, err);
    }
    if (status == COT_OK)
        *loaded = related;
    else
        cot_related_close(related);
    return status;
}

void cot_related_close(cot_related *related)
{
    if (!related)
        return;
    cot_error ignored;
    /* Every call that reads has already reported its failures. */
    (void)!cot_store_close(related->store, COT_OK, &ignored);
    cot_kernels_free(&related->kernels);
    free(related->path);
    free(related->settings);
    free(related->self_evidence);
    cot_stored_scores_free(&related->scores);
    cot_paged_free(&related->titles);
    free(related);
}

const cot_related_facts *cot_related_describe(const cot_related *related)
{
    return &related->facts;
}

cot_kernel_document cot_related_document(cot_related *related, uint32_t kernel)
{
    const cot_kernels *kernels = &related->kernels;
    const size_t first = kernels->title_offsets[kernel], end = kernels->title_offsets[kernel + 1];
    const char *titles = related->titles.values;
    const bool has_title = cot_paged_read(&related->titles, first, end) &&
                           cot_store_expect(related->store, !titles[end - 1], "kernels/titles");
    return (cot_kernel_document){
        .pmid = kernels->pmids[kernel],
        .year = kernels->years[kernel],
        .gene_count = (uint32_t)cot_lists_length(&kernels->genes_of_kernel, kernel),
        .keep = kernels->flags[kernel] & COT_KERNEL_KEEP,
        .synthetic = kernels->flags[kernel] & COT_KERNEL_SYNTHETIC,
        .title = has_title ? titles + first : "",
    };
}

cot_status cot_related_find_gene(const cot_related *related, const char *word, uint32_t *gene,
                                 cot_error *err)
{
    const cot_nomenclature *nomenclature = cot_index_nomenclature(related->index);
    uint32_t number;
    if (cot_gene_resolve(nomenclature, word, &number, err) != COT_OK)
        return err->status;
    const cot_gene found = cot_gene_at(nomenclature, number);
    const uint32_t *ids = related->kernels.gene_ids, count = related->facts.gene_count;
    *gene = (uint32_t)cot_lower_bound_u32(ids, count, found.id);
    if (*gene == count || ids[*gene] != found.id)
        return cot_fail(err, COT_ERR_EMPTY,
                        "%s (Gene ID %u) has no kernel documents: no article is about it and at "
                        "most a few other genes%s",
                        found.symbol, found.id,
                        related->facts.outdated ? ", as of the last `cot_related_build`" : "");
    return COT_OK;
}

cot_status cot_related_kernels(cot_related *related, const char *word,
                               cot_kernel_document **kernels, uint32_t *count, cot_error *err)
{
    uint32_t gene;
    if (cot_related_find_gene(related, word, &gene, err) != COT_OK)
        return err->status;
    const cot_lists *lists = &related->kernels.kernels_of_gene;
    *count = (uint32_t)cot_lists_length(lists, gene);
    cot_kernel_document *documents = cot_alloc(*count, sizeof *documents);
    if (!documents)
        return cot_fail_memory(err);
    for (uint32_t i = 0; i < *count; i++)
        documents[i] = cot_related_document(related, cot_lists_at(lists, gene)[i]);
    const cot_status status = cot_related_check(related, err);
    if (status == COT_OK)
        *kernels = documents;
    else
        free(documents);
    return status;
}

cot_status cot_related_calibration(cot_related *related, cot_calibration *calibration,
                                   cot_error *err)
{
    if (!related->scores.floors) {
        cot_stored_scores_read_all(&related->scores);
        if (cot_related_check(related, err) != COT_OK)
            return err->status;
        return cot_score_all_pairs(&related->kernels, &related->scores.vectors, NULL, calibration,
                                   err);
    }
    uint64_t *pairs = cot_store_read(related->store, "calibration", COT_STORE_U64,
                                     sizeof calibration->pairs / sizeof *pairs);
    if (pairs)
        memcpy(calibration->pairs, pairs, sizeof calibration->pairs);
    free(pairs);
    return cot_related_check(related, err);
}
