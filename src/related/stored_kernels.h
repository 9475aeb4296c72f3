/* The kernels and genes of related.h5, which both a search and an update read. */
#ifndef COT_RELATED_STORED_KERNELS_H
#define COT_RELATED_STORED_KERNELS_H

#include "related/kernels.h"
#include "store/store.h"

#define COT_RELATED_FORMAT ((cot_store_format){"coterie-related", 2, .read_in_slices = true})

/* Both record failures in the store. */
void cot_write_kernels(cot_store *store, const cot_kernels *kernels);
/* Only the PMIDs, the flags, and each gene's ID, kernels and evidence. */
void cot_read_kernel_genes(cot_store *store, cot_kernels *kernels, double **self_evidence);

#endif
