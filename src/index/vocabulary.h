/* Cutting a batch's records into entries, and putting the entries in order. */
#ifndef COT_INDEX_VOCABULARY_H
#define COT_INDEX_VOCABULARY_H

#include "index/scratch.h"
#include "index/segment.h"

typedef struct {
    uint32_t start, length; /* in the spellings */
    cot_entry_kind kind;
} cot_vocabulary_entry;

/* Starts zeroed, and keeps its memory from batch to batch. Entries are numbered in order of first
 * use. */
typedef struct {
    cot_vocabulary_entry *entries;
    uint32_t *uses;
    size_t entry_count, entry_capacity, use_capacity;
    uint32_t *tokens; /* the entries of all records, end to end */
    size_t token_count, token_capacity;
    cot_buffer spellings, sort_keys;
    struct cot_vocabulary_slot *slots;
    size_t slot_count, slot_capacity;
} cot_vocabulary;

/* These return false when out of memory. What is added has COT_SECTION_SLACK bytes behind it. */

/* Empties it, for about this many bytes. */
bool cot_vocabulary_start(cot_vocabulary *vocabulary, size_t bytes);
bool cot_vocabulary_add_text(cot_vocabulary *vocabulary, const char *text, uint32_t title_length,
                             uint32_t length);
/* Each label is a kind, a spelling and a NUL. */
bool cot_vocabulary_add_labels(cot_vocabulary *vocabulary, const char *labels, uint32_t length);

/* Lists the entries by kind, folded form and number, and gives the place where each kind starts. */
bool cot_vocabulary_sort(cot_vocabulary *vocabulary, cot_scratch *scratch, uint32_t *order,
                         uint32_t kind_starts[COT_ENTRY_KINDS + 1]);
void cot_vocabulary_free(cot_vocabulary *vocabulary);

#endif
