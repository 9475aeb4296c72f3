/* Choosing the articles, and the sentences in them, that best support a gene or a pair. */
#ifndef COT_EVIDENCE_CITATIONS_H
#define COT_EVIDENCE_CITATIONS_H

#include "evidence/ledger.h"
#include "index/query/query.h"
#include "text/sentences.h"

#include <coterie/evidence.h>

typedef struct {
    uint32_t genes[2]; /* numbers in the index's nomenclature; the same one twice for a gene */
    const uint32_t *articles; /* places in the ledger, whose articles hold the genes */
    size_t article_count;
    /* How many of them to read: those that promise most by their stored facts. */
    size_t read_count;
} cot_subject;

/* A citation before its text is copied. */
typedef struct {
    uint32_t article; /* its place in the ledger */
    cot_basis basis;
    bool is_named[2], is_orthologue[2];
    float promise, score;
    cot_sentence sentences[2]; /* as in cot_citation; an unused one is empty */
} cot_passage;

/* Set the first three fields and zero the rest. One thread at a time may use it. */
typedef struct {
    const cot_index *index;
    const cot_ledger *ledger;
    const cot_query *topic; /* sentences with its words come first; or NULL */
    cot_passage *passages;  /* the last subject's, the best first and ties to the newer */
    size_t passage_count, passage_capacity;
    cot_index_reader reader;
    bool has_read; /* so the reader holds `document` */
    uint32_t document;
} cot_citer;

/* Brings the article at this place in the ledger into the reader, unless it is there. */
COT_MUST_USE cot_status cot_citer_read(cot_citer *citer, uint32_t place, cot_error *err);

/* Listing a passage for each article that is worth reading, reading one, and ranking them. */
COT_MUST_USE cot_status cot_shortlist_passages(cot_citer *citer, const cot_subject *subject,
                                               cot_error *err);
COT_MUST_USE cot_status cot_read_passage(cot_citer *citer, const uint32_t genes[2],
                                         cot_passage *passage, cot_error *err);
void cot_rank_passages(cot_passage *passages, size_t count);

/* Marks the two genes, or all if `genes` is NULL. One free() releases the citation. */
COT_MUST_USE cot_status cot_cite(cot_citer *citer, const uint32_t genes[2],
                                 const cot_passage *passage, cot_citation **citation,
                                 cot_error *err);
void cot_citer_free(cot_citer *citer);

/* The name of the file that the index's curated links come from, or NULL. */
const char *cot_link_source(const cot_index *index);

#endif
