/* The term that each entry of each segment's vocabulary stands for. The terms are the stems of
 * words other than stop words, and the names of headings. Those of the kernels have numbers. */
#ifndef COT_RELATED_MEANINGS_H
#define COT_RELATED_MEANINGS_H

#include "index/segment.h"

/* An entry means a term's number, 0 for a term without one, or one of these. */
enum { COT_NO_TERM = 1 << 30, COT_TITLE_END };

/* It borrows the index. */
typedef struct {
    const cot_index *index;
    uint32_t **of_code;  /* by block, then by code */
    uint32_t term_count; /* all numbers are below this */
} cot_meanings;

/* May return COT_INTERRUPTED. Free the meanings after a failure too. */
COT_MUST_USE cot_status cot_meanings_learn(const cot_index *index, const uint32_t *kernel_documents,
                                           uint32_t count, cot_meanings *meanings, cot_error *err);
void cot_meanings_free(cot_meanings *meanings);

/* One thread's place in the index, which starts zeroed. */
typedef struct {
    uint32_t first_document, document_count;
    const cot_segment *segment;
    const uint32_t *pmids;
    uint32_t *meanings, code_count;
} cot_text_cursor;

/* Moves to the document's segment, and gives its codes. */
COT_MUST_USE cot_status cot_seek_document(const cot_meanings *meanings, uint32_t document,
                                          cot_text_cursor *cursor, cot_codes *codes,
                                          cot_error *err);

#endif
