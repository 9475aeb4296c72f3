/* What the articles mean by a name, where the nomenclature may know better or worse: it gives ERK
 * to EPHB2, PD-1 to three genes and thrombin to none. */
#ifndef COT_INDEX_USAGE_H
#define COT_INDEX_USAGE_H

#include <coterie/index.h>

typedef struct {
    uint32_t gene; /* the one that most of them are tagged with, or COT_NONE */
    bool is_clear; /* nearly all are, and none with the gene that it is a rival to */
    bool is_rival; /* the nomenclature gives the name to just one gene, and that is another */
} cot_usage;

/* Reads a sample of the articles. A symbol or identifier has no usage. */
COT_MUST_USE cot_status cot_find_usage(const cot_index *index, const char *name, cot_usage *usage,
                                       cot_error *err);

/* As cot_gene_resolve, but a clear usage goes first, and a rival one that is not clear is an
 * error. */
COT_MUST_USE cot_status cot_resolve_as_used(const cot_index *index, const char *name,
                                            uint32_t *gene, cot_error *err);

#endif
