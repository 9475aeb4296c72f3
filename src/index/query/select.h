/* Selecting among articles that are already chosen. */
#ifndef COT_INDEX_QUERY_SELECT_H
#define COT_INDEX_QUERY_SELECT_H

#include <coterie/index.h>

/* As cot_index_select, as if the index held only these documents, which may come in any order. A
 * phrase is then sought in no others. NULL stands for all. */
COT_MUST_USE cot_status cot_index_select_among(const cot_index *index, const cot_topic *topic,
                                               const uint32_t *documents, size_t count,
                                               cot_selection *selection, cot_error *err);

#endif
