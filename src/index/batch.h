/* The records of one segment, gathered in memory and then written as its text file. */
#ifndef COT_INDEX_BATCH_H
#define COT_INDEX_BATCH_H

#include "index/vocabulary.h"

/* The memory that it takes to fill, write and tag a full batch of abstracts. */
enum { COT_BATCH_WORK_BYTES = 160 << 20 };

typedef struct {
    uint32_t pmid;
    uint32_t start, title_length, text_length; /* in the batch's bytes */
    uint32_t end; /* of the labels after the text, each a kind, a spelling and a NUL */
    uint16_t version, year, month_day, origin;
    uint8_t flags;
} cot_batch_record;

/* Starts zeroed, and may be cleared and filled again. */
typedef struct {
    cot_batch_record *records;
    size_t count, capacity;
    cot_buffer bytes;
    cot_vocabulary vocabulary; /* only for writing, like the scratch */
    cot_scratch scratch;
} cot_batch;

static inline bool cot_batch_is_full(const cot_batch *batch)
{
    return batch->count >= COT_SEGMENT_RECORDS || batch->bytes.length >= COT_SEGMENT_TEXT_BYTES;
}

/* A batch outgrows the caches, so a pass over its records asks for each one's bytes in advance. */
static inline __attribute__((always_inline)) void cot_batch_prefetch(const cot_batch *batch,
                                                                     size_t record)
{
    if (record >= batch->count)
        return;
    const cot_batch_record *wanted = &batch->records[record];
    for (uint32_t at = wanted->start; at < COT_MIN(wanted->end, wanted->start + 4096); at += 64)
        __builtin_prefetch(batch->bytes.data + at, 0, 2);
}

/* Copies the article into a batch that is not full. */
COT_MUST_USE cot_status cot_batch_add(cot_batch *batch, const cot_article *article, uint16_t origin,
                                      cot_error *err);
void cot_batch_clear(cot_batch *batch);
void cot_batch_free(cot_batch *batch);

/* Leaves the records in the file's order: by PMID, then as added. The batch must not be empty. */
COT_MUST_USE cot_status cot_batch_write(cot_batch *batch, const cot_folder *folder, uint64_t key,
                                        cot_file_ref *ref, cot_error *err);

#endif
