/* related.h5, the stored build. docs/related.md describes its datasets. */
#ifndef COT_RELATED_MODEL_H
#define COT_RELATED_MODEL_H

#include "related/kernels.h"
#include "store/store.h"

#define COT_RELATED_FORMAT ((cot_store_format){"coterie-related", 1, .read_in_slices = true})

typedef struct {
    const cot_index *index;
    const cot_related_options *options;
    const char *settings; /* the options that differ from the defaults, as typed */
    const cot_kernels *kernels;
    const cot_lists *neighbours;
    uint64_t search_fingerprint; /* 0 for neighbours from a table */
} cot_related_parts;

/* Scores all pairs while it writes. May return COT_INTERRUPTED. */
COT_MUST_USE cot_status cot_related_write(const char *path, const cot_related_parts *parts,
                                          cot_error *err);

/* Scoring relies on this of a kernel's stored neighbours: not too many, and none twice. */
bool cot_neighbours_are_sound(const uint32_t *pmids, size_t count);

/* Whether the file exists and holds the neighbours that this search would find. They are put in
 * `neighbours`, unless that is NULL. */
bool cot_related_has_neighbours(const char *path, uint64_t search_fingerprint,
                                uint32_t kernel_count, cot_lists *neighbours);

/* Small arrays are read and checked on opening; pairs, co-mentions and titles when needed. */
struct cot_related {
    const cot_index *index;
    char *path, *settings;
    cot_store *store;
    cot_related_facts facts;
    cot_kernels kernels; /* without documents and titles */
    float *floors;
    double *self_evidence;
    uint64_t *pair_offsets, *mention_offsets;
    char *titles;
    bool *title_pages; /* which parts of `titles` have been read */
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
