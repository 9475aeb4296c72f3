/* An index's articles as counts of terms, straight from its codes: no text is spelled out. */
#ifndef COT_RELATED_ARTICLE_TERMS_H
#define COT_RELATED_ARTICLE_TERMS_H

#include "related/meanings.h"
#include "related/pmra.h"

/* All is borrowed. */
typedef struct {
    const cot_meanings *meanings;
    const uint32_t *documents;  /* in order of PMID */
    uint32_t count, span;       /* they are spread over `span` documents of the index */
    bool is_scattered;          /* the rows will be read often, and in no order */
    const cot_term_rows *known; /* or NULL. Articles that are among them borrow their terms. */
    uint32_t *articles_of_term; /* or NULL. Each term's articles are added to it. */
} cot_term_request;

/* May return COT_INTERRUPTED. Free the rows after a failure too. */
COT_MUST_USE cot_status cot_read_terms(const cot_term_request *request, cot_term_rows *rows,
                                       cot_error *err);

#endif
