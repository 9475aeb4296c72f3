/* Where the phrases of the sampled articles stand. A label must stand in a title, so only a phrase
 * that some title seems to hold is kept, and only as a hash. */
#ifndef COT_RESULT_PHRASE_USES_H
#define COT_RESULT_PHRASE_USES_H

#include "base/pool.h"
#include "result/phrases.h"

#include <coterie/index.h>

/* A use is its phrase's hash, which is never 0, with these in the lowest bits. */
enum { COT_USE_IN_TITLE = 1, COT_USE_ALONE = 2, COT_USE_FLAGS = 3 };

uint64_t cot_phrase_hash(const cot_phrase *phrase);

typedef struct {
    uint32_t document; /* or COT_NONE, if the index no longer has the article */
    uint32_t use_count, title_length;
    const uint64_t *uses; /* one for each phrase, ascending */
    const char *title;
} cot_sampled_article;

/* Set the first three fields and zero the rest. */
typedef struct {
    const cot_index *index;
    const uint32_t *pmids; /* by row, ascending */
    uint32_t row_count;
    cot_sampled_article *rows;
    cot_phrase_lexicon lexicon;
    cot_pool pool;
} cot_phrase_uses;

typedef void cot_phrase_visitor(void *context, const cot_phrase *phrase);

/* Reads the articles on all threads. */
COT_MUST_USE cot_status cot_phrase_uses_find(cot_phrase_uses *sample, cot_error *err);
void cot_phrase_uses_free(cot_phrase_uses *sample);

COT_MUST_USE cot_status cot_visit_row(const cot_phrase_uses *sample, uint32_t row,
                                      cot_index_reader *reader, cot_phrase_visitor *visit,
                                      void *context, cot_error *err);
/* The same for the title alone, which is at hand. */
COT_MUST_USE cot_status cot_visit_title(const cot_phrase_uses *sample, uint32_t row,
                                        cot_index_reader *reader, cot_phrase_visitor *visit,
                                        void *context, cot_error *err);

/* Hashes, each at a place of its own. */
typedef struct {
    uint64_t *hashes; /* 0 at a free place */
    size_t size;
} cot_phrase_table;

/* A failure shows in the arena. */
cot_phrase_table cot_phrase_table_make(size_t most_hashes, cot_arena *arena);

/* The place that holds the use's phrase, or the free one where it belongs. */
static inline size_t cot_phrase_place(const cot_phrase_table *table, uint64_t use)
{
    size_t place = use >> 32 & (table->size - 1);
    while (table->hashes[place] != 0 && table->hashes[place] != (use & ~(uint64_t)COT_USE_FLAGS))
        place = (place + 1) & (table->size - 1);
    return place;
}

static inline size_t cot_phrase_table_add(const cot_phrase_table *table, uint64_t use)
{
    const size_t place = cot_phrase_place(table, use);
    table->hashes[place] = use & ~(uint64_t)COT_USE_FLAGS;
    return place;
}

#endif
