/* Telling methods papers by their titles: they relate genes by technique, not by function. */
#ifndef COT_RELATED_METHOD_TERMS_H
#define COT_RELATED_METHOD_TERMS_H

#include "base/names.h"

enum { COT_METHOD_OPENINGS = 4096 };

/* Starts zeroed. Free its phrases. */
typedef struct {
    cot_names phrases;                  /* folded */
    bool may_open[COT_METHOD_OPENINGS]; /* by the hash of a word */
} cot_method_terms;

/* Reads one phrase a line, or takes the built-in list if `path` is NULL. */
COT_MUST_USE cot_status cot_method_terms_load(const char *path, cot_method_terms *terms,
                                              cot_error *err);

/* Phrases match whole words, without regard to case, accents and punctuation. */
bool cot_title_names_method(const cot_method_terms *terms, const char *title);

/* The built-in list, then NULL. */
extern const char *const cot_default_method_terms[];

#endif
