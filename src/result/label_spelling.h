/* Keys are not fit to read, so a label's phrases are looked up again in their articles. */
#ifndef COT_RESULT_LABEL_SPELLING_H
#define COT_RESULT_LABEL_SPELLING_H

#include "result/label_choice.h"

/* Appends each community's chosen phrases to its label, as its articles mostly write them. */
COT_MUST_USE cot_status cot_spell_labels(const cot_label_sample *samples, size_t count,
                                         cot_buffer *labels, cot_error *err);

#endif
