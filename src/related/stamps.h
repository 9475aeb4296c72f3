/* The articles that a search saw, and which of them have changed since. */
#ifndef COT_RELATED_STAMPS_H
#define COT_RELATED_STAMPS_H

#include <coterie/index.h>

typedef struct {
    uint32_t count;
    uint64_t *stamps; /* ascending: cot_pair(PMID, a hash of the file that gave the record) */
    double turnover;  /* the shares of them that changed, summed since the first search */
} cot_corpus_state;

/* Free corpus->stamps after a failure too. */
COT_MUST_USE cot_status cot_stamp_corpus(const cot_index *index, const cot_selection *articles,
                                         cot_corpus_state *corpus, cot_error *err);

/* Owns its arrays. */
typedef struct {
    uint32_t *changed, changed_count; /* places in the corpus of new and revised articles */
    uint64_t *gone;                   /* a bit for each PMID below `limit`: revised or deleted */
    uint64_t limit;
} cot_corpus_changes;

/* Sets the turnover of `now`. `then` may be empty. Free the changes after a failure too. */
COT_MUST_USE cot_status cot_compare_corpora(const cot_corpus_state *then, cot_corpus_state *now,
                                            cot_corpus_changes *changes, cot_error *err);
void cot_corpus_changes_free(cot_corpus_changes *changes);

static inline bool cot_is_gone(const cot_corpus_changes *changes, uint32_t pmid)
{
    return pmid >= changes->limit || changes->gone[pmid / 64] >> pmid % 64 & 1;
}

#endif
