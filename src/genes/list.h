/* A user's own genes: a list or line of names, or a table as analysis programs save it. */
#ifndef COT_GENES_LIST_H
#define COT_GENES_LIST_H

#include "base/memory.h"

#include <coterie/genes.h>

#define COT_MAX_LIST_CELLS 50000000
#define COT_LIST_IN_MEMORY "gene list" /* what messages say in place of a path */

typedef struct {
    const char *name; /* as typed */
    uint32_t line;
    uint32_t gene;          /* COT_NONE unless the name means one gene */
    cot_gene_match match;   /* COT_MATCH_NONE for an unknown name; any other may be ambiguous */
    const char *candidates; /* the symbols that an ambiguous name may mean; or empty */
} cot_listed_gene;

/* Every row of the file, in its order. */
typedef struct {
    uint32_t count;
    cot_listed_gene *rows;
    uint32_t column_count; /* the table's other columns, without row numbers */
    const char **column_names;
    const char **cells; /* by row, then column */
    cot_arena arena;
} cot_gene_list;

/* Logs which column was taken and which names were not matched. That none is, is an error. */
COT_MUST_USE cot_status cot_gene_list_read(const char *path, const cot_nomenclature *nomenclature,
                                           cot_gene_list *list, cot_error *err);
/* The same from the text of such a file. */
COT_MUST_USE cot_status cot_gene_list_from_text(const char *text,
                                                const cot_nomenclature *nomenclature,
                                                cot_gene_list *list, cot_error *err);
/* The same with a row for each name. */
COT_MUST_USE cot_status cot_gene_list_from_names(const char *const *names, size_t count,
                                                 const cot_nomenclature *nomenclature,
                                                 cot_gene_list *list, cot_error *err);
/* Accepts a zeroed list. */
void cot_gene_list_free(cot_gene_list *list);

#endif
