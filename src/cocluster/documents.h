/* The documents of a table, a folder or an index topic, numbered as the input has them. */
#ifndef COT_COCLUSTER_DOCUMENTS_H
#define COT_COCLUSTER_DOCUMENTS_H

#include "base/names.h"

#include <coterie/index.h>

/* Starts zeroed. Read-only once filled, so threads may share it. */
typedef struct {
    cot_names ids;
    /* From files: the texts end to end, in pieces that never move. */
    struct cot_stored_text *texts;
    size_t text_capacity;
    struct cot_text_piece *pieces;
    /* From an index, which is borrowed. */
    const cot_index *index;
    cot_selection selection;
} cot_documents;

/* `path` is a table with the columns id and text, or a folder with a file for each document. Files
 * in the folder `output`, which may be NULL, are none. */
COT_MUST_USE cot_status cot_documents_read(const char *path, const char *output,
                                           cot_documents *documents, cot_error *err);
COT_MUST_USE cot_status cot_documents_select(const cot_index *index, const cot_topic *topic,
                                             cot_documents *documents, cot_error *err);
void cot_documents_free(cot_documents *documents);

/* Sets the text, its length, the title's length (0 without one) and the flags of reader->article.
 */
COT_MUST_USE cot_status cot_documents_get(const cot_documents *documents, uint32_t number,
                                          cot_index_reader *reader, cot_error *err);

#endif
