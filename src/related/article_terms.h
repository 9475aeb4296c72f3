/* An index's articles as counts of terms, straight from its codes: no text is spelled out. */
#ifndef COT_RELATED_ARTICLE_TERMS_H
#define COT_RELATED_ARTICLE_TERMS_H

#include "related/meanings.h"
#include "related/pmra.h"

/* It borrows the meanings. Its calls use all threads, so only one may run at a time. */
typedef struct {
    const cot_meanings *meanings;
    struct cot_term_worker *workers;
    uint32_t worker_count;
    cot_arena arena;
} cot_term_reader;

/* Free the reader after a failure too. */
COT_MUST_USE cot_status cot_term_reader_init(cot_term_reader *reader, const cot_meanings *meanings,
                                             cot_error *err);
void cot_term_reader_free(cot_term_reader *reader);

typedef struct {
    const uint32_t *documents;  /* in order of PMID */
    uint32_t count, span;       /* they are spread over `span` documents of the index */
    bool is_scattered;          /* see cot_term_rows */
    const cot_term_rows *known; /* or NULL. Articles that are among them borrow their terms. */
    bool is_counted;
    const bool *is_wanted; /* by term, or NULL for all. Rows may lack the others. */
} cot_term_request;

/* May return COT_INTERRUPTED. Free the rows after a failure too. */
COT_MUST_USE cot_status cot_read_terms(const cot_term_reader *reader, cot_term_request request,
                                       cot_term_rows *rows, cot_error *err);

/* Adds to each term how many of the counted articles hold it. */
void cot_term_articles(const cot_term_reader *reader, uint32_t *articles_of_term);

#endif
