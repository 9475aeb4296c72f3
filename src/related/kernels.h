/* Which articles are kernel documents, and of which genes. */
#ifndef COT_RELATED_KERNELS_H
#define COT_RELATED_KERNELS_H

#include "base/buffer.h"

#include <coterie/related.h>

enum { COT_KERNEL_KEEP = 1, COT_KERNEL_SYNTHETIC = 2 };

/* Owns its arrays. Kernels are numbered by ascending PMID, and their genes by ascending Gene ID. */
typedef struct {
    uint32_t count;
    uint32_t *pmids, *years;
    uint32_t *documents; /* in the index; COT_NONE for an article that it lacks */
    uint8_t *flags;
    cot_buffer titles; /* end to end, each with its NUL */
    uint64_t *title_offsets;
    uint32_t *gene_ids;
    cot_lists genes_of_kernel, kernels_of_gene;
} cot_kernels;

/* COT_ERR_EMPTY if there are none. Free the kernels after a failure too. */
COT_MUST_USE cot_status cot_kernels_choose(const cot_index *index,
                                           const cot_related_options *options, cot_kernels *kernels,
                                           cot_error *err);
void cot_kernels_free(cot_kernels *kernels);

/* How many of the gene's kernels have COT_KERNEL_KEEP. */
uint32_t cot_count_kept(const cot_kernels *kernels, uint32_t gene);

#endif
