#include "related/stored_kernels.h"

#include "store/paged.h"

void cot_write_kernels(cot_store *store, const cot_kernels *kernels)
{
    const size_t count = kernels->count;
    cot_store_write(store, "kernels/pmids", COT_STORE_U32, kernels->pmids, count, 0);
    cot_store_write(store, "kernels/years", COT_STORE_U32, kernels->years, count, 0);
    cot_store_write(store, "kernels/flags", COT_STORE_U8, kernels->flags, count, 0);
    cot_store_write(store, "kernels/titles/offsets", COT_STORE_U64, kernels->title_offsets,
                    count + 1, 0);
    cot_store_write_paged(store, "kernels/titles/values", COT_STORE_U8, kernels->titles.data,
                          kernels->titles.length);
    cot_store_write_lists(store, "kernels/genes", &kernels->genes_of_kernel);
    cot_store_write(store, "genes/ids", COT_STORE_U32, kernels->gene_ids,
                    kernels->kernels_of_gene.count, 0);
    cot_store_write_lists(store, "genes/kernels", &kernels->kernels_of_gene);
}

void cot_read_kernel_genes(cot_store *store, cot_kernels *kernels, double **self_evidence)
{
    const uint32_t count = (uint32_t)cot_store_rows(store, "kernels/pmids");
    const uint32_t gene_count = (uint32_t)cot_store_rows(store, "genes/ids");
    kernels->count = count;
    kernels->pmids = cot_store_read(store, "kernels/pmids", COT_STORE_U32, count);
    kernels->flags = cot_store_read(store, "kernels/flags", COT_STORE_U8, count);
    kernels->gene_ids = cot_store_read(store, "genes/ids", COT_STORE_U32, gene_count);
    cot_store_read_lists(store, "genes/kernels", count, &kernels->kernels_of_gene);
    cot_store_expect(store, kernels->kernels_of_gene.count == gene_count, "genes/kernels");
    *self_evidence = cot_store_read(store, "genes/self_evidence", COT_STORE_F64, gene_count);
}
