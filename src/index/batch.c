#include "index/batch.h"

#include "base/memory.h"
#include "text/words.h"

#include <stdlib.h>

static void add_label(cot_buffer *bytes, cot_entry_kind kind, const char *spelling, size_t length)
{
    char *at = cot_buffer_extend(bytes, length + 2);
    if (!at)
        return;
    *at = (char)kind;
    *(char *)mempcpy(at + 1, spelling, length) = '\0';
}

static void add_heading(cot_buffer *bytes, cot_entry_kind kind, const cot_heading *heading)
{
    char *at = cot_buffer_extend(bytes, strlen(heading->name) + strlen(heading->id) + 3);
    if (!at)
        return;
    *at++ = (char)kind;
    at = stpcpy(at, heading->name);
    *at++ = '\t';
    stpcpy(at, heading->id);
    for (const char *next = heading->qualifiers, *end; next && *next; next = end) {
        end = strchrnul(next + 1, '/');
        add_label(bytes, COT_ENTRY_QUALIFIER, next, (size_t)(end - next));
    }
}

static void add_details(cot_buffer *bytes, cot_entry_kind kind, const char *items)
{
    for (const char *end; items && (end = strchr(items, '\n')); items = end + 1) {
        if (kind != COT_ENTRY_KEYWORD) {
            add_label(bytes, kind, items, (size_t)(end - items));
            continue;
        }
        cot_words words = cot_words_of(items, (size_t)(end - items));
        for (cot_word word; cot_words_next(&words, &word);)
            add_label(bytes, kind, items + word.start, word.length);
        add_label(bytes, kind, "\n", 1);
    }
}

static void add_labels(cot_buffer *bytes, const cot_article *article)
{
    for (size_t i = 0; i < article->heading_count; i++)
        add_heading(bytes, COT_ENTRY_HEADING, &article->headings[i]);
    for (size_t i = 0; i < article->publication_type_count; i++)
        add_heading(bytes, COT_ENTRY_TYPE, &article->publication_types[i]);
    for (unsigned detail = 0; detail < COT_DETAIL_COUNT; detail++)
        add_details(bytes, COT_ENTRY_KEYWORD + detail, article->details[detail]);
    if (article->journal[0] != '\0')
        add_label(bytes, COT_ENTRY_JOURNAL, article->journal, strlen(article->journal));
}

cot_status cot_batch_add(cot_batch *batch, const cot_article *article, uint16_t origin,
                         cot_error *err)
{
    cot_buffer *bytes = &batch->bytes;
    const size_t start = bytes->length;
    cot_batch_record record = {.pmid = article->pmid,
                               .start = (uint32_t)start,
                               .version = article->version,
                               .origin = origin,
                               .flags = (uint8_t)article->flags};
    if (!(article->flags & COT_ARTICLE_DELETED)) {
        record.year = article->year;
        record.month_day = article->month_day;
        record.title_length = (uint32_t)article->title_length;
        record.text_length = (uint32_t)article->text_length;
        cot_buffer_append(bytes, article->text, article->text_length);
        add_labels(bytes, article);
    }
    record.end = (uint32_t)bytes->length;
    /* Short spellings are loaded whole words at a time, so bytes must exist after the last. */
    cot_buffer_append(bytes, (char[COT_SECTION_SLACK]){0}, COT_SECTION_SLACK);
    if (bytes->failed || !COT_RESERVE(batch->records, batch->capacity, batch->count + 1))
        return cot_fail_memory(err);
    if (record.end - start > COT_SEGMENT_TEXT_BYTES)
        return cot_fail(err, COT_ERR_LIMIT, "the record of PMID %u holds more than %d MiB of text",
                        article->pmid, COT_SEGMENT_TEXT_BYTES >> 20);
    cot_buffer_truncate(bytes, record.end);
    batch->records[batch->count++] = record;
    return COT_OK;
}

void cot_batch_clear(cot_batch *batch)
{
    batch->count = 0;
    cot_buffer_truncate(&batch->bytes, 0);
}

void cot_batch_free(cot_batch *batch)
{
    free(batch->records);
    cot_buffer_free(&batch->bytes);
    cot_vocabulary_free(&batch->vocabulary);
    cot_scratch_free(&batch->scratch);
    *batch = (cot_batch){0};
}
