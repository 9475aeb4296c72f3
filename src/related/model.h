/* related.h5, the stored build. docs/methods/related.md describes its datasets. */
#ifndef COT_RELATED_MODEL_H
#define COT_RELATED_MODEL_H

#include "related/last_build.h"
#include "related/stored_kernels.h"
#include "related/stored_scores.h"

typedef struct {
    const cot_index *index;
    const cot_related_options *options;
    const char *settings; /* the options that differ from the defaults, as typed */
    const cot_kernels *kernels;
    const cot_neighbours *neighbours;
    const cot_last_build *last; /* may be empty */
    /* Both 0 for neighbours from a table. The first covers how they were sought, the second also
     * the index and the kernels. */
    uint64_t search_rules, search_fingerprint;
} cot_related_parts;

/* Makes the vectors while it writes. May return COT_INTERRUPTED. */
COT_MUST_USE cot_status cot_related_write(const char *path, const cot_related_parts *parts,
                                          cot_error *err);

/* Small arrays are read and checked on opening; scores and titles when needed. */
struct cot_related {
    const cot_index *index;
    char *path, *settings;
    cot_store *store;
    cot_related_facts facts;
    cot_kernels kernels; /* without documents and titles */
    double *self_evidence;
    cot_stored_scores scores;
    cot_paged titles;
};

COT_MUST_USE cot_status cot_related_load(const char *path, const cot_index *index,
                                         cot_related **related, cot_error *err);

/* Reports the failure of any read since opening. */
COT_MUST_USE cot_status cot_related_check(const cot_related *related, cot_error *err);

/* The number of the gene that a user's word means. COT_ERR_EMPTY if it has no kernels. */
COT_MUST_USE cot_status cot_related_find_gene(const cot_related *related, const char *word,
                                              uint32_t *gene, cot_error *err);

cot_kernel_document cot_related_document(cot_related *related, uint32_t kernel);

#endif
