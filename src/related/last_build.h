/* What a build leaves for the next. */
#ifndef COT_RELATED_LAST_BUILD_H
#define COT_RELATED_LAST_BUILD_H

#include "related/kernels.h"
#include "related/stamps.h"
#include "store/paged.h"

/* Neighbours from a table have only `lists`. */
typedef struct {
    cot_lists lists;     /* by kernel: its own PMID, then its neighbours' by rank */
    float *similarities; /* beside lists.values */
    uint8_t *floors;     /* by kernel: that of its shortlist */
    cot_corpus_state corpus;
} cot_neighbours;

/* Records failures in the store. */
void cot_neighbours_write(cot_store *store, const cot_neighbours *neighbours);
void cot_neighbours_free(cot_neighbours *neighbours);

/* Scoring relies on this of a kernel's neighbours: not too many, and none twice. */
bool cot_neighbours_are_sound(const uint32_t *pmids, size_t count);

/* All zero if there is none. */
typedef struct {
    cot_store *store;
    uint64_t search_fingerprint;
    cot_neighbours neighbours; /* borrows from the arrays below */
    cot_paged offsets, pmids, similarities, stamps;
    cot_kernels kernels; /* only PMIDs, flags and genes */
    uint32_t *numbers;   /* by kernel of today: the number that it had, or COT_NONE */
    double *self_evidence;
    float *evidence_drift;
} cot_last_build;

/* Gives none without a sound build that followed these rules. Failing to read one is an error,
 * since a fresh search gives other results than an update. */
COT_MUST_USE cot_status cot_last_build_open(const char *path, uint64_t search_rules,
                                            const cot_kernels *kernels, cot_last_build *last,
                                            cot_error *err);
void cot_last_build_close(cot_last_build *last);

static inline uint32_t cot_last_number(const cot_last_build *last, size_t kernel)
{
    return last->numbers ? last->numbers[kernel] : COT_NONE;
}

#endif
