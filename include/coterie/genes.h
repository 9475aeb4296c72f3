/* The nomenclature: which genes exist and what they are called. */
#ifndef COTERIE_GENES_H
#define COTERIE_GENES_H

#include <coterie/lists.h>
#include <coterie/status.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define COT_TAXON_HUMAN 9606

/* Never changes once made, so any number of threads may share it. Genes are numbered from 0 in
 * ascending order of Gene ID. */
typedef struct cot_nomenclature cot_nomenclature;

/* The strings are borrowed from the nomenclature, and never NULL. */
typedef struct {
    uint32_t id;    /* NCBI Gene ID */
    uint32_t taxon; /* NCBI Taxonomy ID */
    const char *symbol, *name;
    bool protein_coding;
} cot_gene;

/* Reads and merges HGNC files, NCBI gene_info files, and plain tables with the columns gene_id and
 * symbol (optionally name, aliases and taxon). The order of files and rows does not matter. A
 * folder stands for HGNC's and NCBI's files in it, or in its folder `genes`. */
COT_MUST_USE cot_status cot_nomenclature_load(const char *const *paths, size_t path_count,
                                              cot_nomenclature **nomenclature, cot_error *err);

/* Opens the nomenclature in a tagger's stored form (cot_tagger_blob), in place and in constant
 * time. The bytes must be aligned to 8 and outlive the result. `origin` names them in messages. */
COT_MUST_USE cot_status cot_nomenclature_open(const void *blob, size_t size, const char *origin,
                                              cot_nomenclature **nomenclature, cot_error *err);
void cot_nomenclature_free(cot_nomenclature *nomenclature);

uint32_t cot_gene_count(const cot_nomenclature *nomenclature);
cot_gene cot_gene_at(const cot_nomenclature *nomenclature, uint32_t gene);
/* The number of the gene with this Gene ID, or COT_NONE. */
uint32_t cot_gene_by_id(const cot_nomenclature *nomenclature, uint32_t id);

/* How a word named a gene. Each hides the genes that the word names only in a later way. */
typedef enum {
    COT_MATCH_SYMBOL,
    COT_MATCH_FORMER_SYMBOL,
    COT_MATCH_IDENTIFIER, /* of NCBI Gene, Ensembl, UniProt, RefSeq, HGNC or MGI; or a locus tag */
    COT_MATCH_ALIAS,      /* or a full name */
    COT_MATCH_NONE,
} cot_gene_match;

/* The genes that a user's word can mean, without regard to case, hyphens, spaces and an
 * identifier's version. Writes up to `capacity` ascending numbers; returns how many exist. */
size_t cot_genes_match(const cot_nomenclature *nomenclature, const char *word, uint32_t *genes,
                       size_t capacity, cot_gene_match *match);
size_t cot_genes_find(const cot_nomenclature *nomenclature, const char *word, uint32_t *genes,
                      size_t capacity);

/* Writes up to `capacity` genes whose symbols or full names are spelled nearly like `word`, or
 * whose full names hold it, the closest first, and returns how many it wrote. */
size_t cot_genes_suggest(const cot_nomenclature *nomenclature, const char *word, uint32_t *genes,
                         size_t capacity);

/* The one gene that a user's word means. Otherwise COT_ERR_USAGE, with a message that lists the
 * candidates or suggestions with their full names, or says that a spreadsheet has turned the name
 * into a date. */
COT_MUST_USE cot_status cot_gene_resolve(const cot_nomenclature *nomenclature, const char *word,
                                         uint32_t *gene, cot_error *err);

/* Whether this is what a spreadsheet makes of a symbol such as SEPT6: 6-Sep, Sep-06, 2024-09-06. */
bool cot_gene_name_is_date(const char *word);

#endif
