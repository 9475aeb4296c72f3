/* How the genes are spelled in the selected articles. */
#include "base/memory.h"
#include "base/names.h"

#include <coterie/index.h>
#include <stdlib.h>

/* Starts zeroed. A key is a gene's number, then the bytes of a spelling. */
typedef struct {
    cot_names keys;
    cot_spelling *counts;
    size_t capacity;
    uint32_t *last_documents; /* counted from 1 */
    size_t last_capacity;
    cot_buffer key;
} tally;

static void tally_free(tally *spellings)
{
    cot_names_free(&spellings->keys);
    cot_buffer_free(&spellings->key);
    free(spellings->counts);
    free(spellings->last_documents);
}

/* COT_NONE when out of memory. */
static uint32_t tally_find(tally *spellings, const char *key, size_t length)
{
    const size_t known = spellings->keys.count;
    if (!COT_RESERVE(spellings->counts, spellings->capacity, known + 1) ||
        !COT_RESERVE(spellings->last_documents, spellings->last_capacity, known + 1))
        return COT_NONE;
    spellings->counts[known] = (cot_spelling){0};
    spellings->last_documents[known] = 0;
    return cot_names_add(&spellings->keys, key, length);
}

static cot_status tally_document(const cot_index *index, uint32_t document, const bool *wanted,
                                 cot_index_reader *reader, tally *spellings, cot_error *err)
{
    if (cot_index_read_mentions(index, document, reader, err) != COT_OK)
        return err->status;
    bool has_text = false;
    for (size_t i = 0; i < reader->mention_count; i++) {
        const cot_mention *mention = &reader->mentions[i];
        if (wanted && !wanted[mention->gene])
            continue;
        if (!has_text && cot_index_read(index, document, reader, err) != COT_OK)
            return err->status;
        has_text = true;
        cot_buffer *key = &spellings->key;
        cot_buffer_truncate(key, 0);
        cot_buffer_append(key, &mention->gene, sizeof mention->gene);
        cot_buffer_append(key, reader->article.text + mention->start,
                          mention->end - mention->start);
        const uint32_t at = key->failed ? COT_NONE : tally_find(spellings, key->data, key->length);
        if (at == COT_NONE)
            return cot_fail_memory(err);
        spellings->counts[at].mentions++;
        spellings->counts[at].articles += spellings->last_documents[at] != document + 1;
        spellings->last_documents[at] = document + 1;
    }
    return COT_OK;
}

static bool tally_merge(tally *all, const tally *part)
{
    for (uint32_t i = 0; i < part->keys.count; i++) {
        const uint32_t at =
            tally_find(all, cot_names_at(&part->keys, i), cot_names_length(&part->keys, i));
        if (at == COT_NONE)
            return false;
        all->counts[at].mentions += part->counts[i].mentions;
        all->counts[at].articles += part->counts[i].articles;
    }
    return true;
}

static int compare_spellings(const void *left, const void *right)
{
    const cot_spelling *a = left, *b = right;
    if (a->mentions != b->mentions)
        return a->mentions > b->mentions ? -1 : 1;
    return a->gene != b->gene ? (a->gene < b->gene ? -1 : 1) : strcmp(a->text, b->text);
}

/* Packs the list and its text into one block. */
static cot_spelling *tally_list(const tally *all)
{
    const size_t count = all->keys.count;
    cot_spelling *list = cot_alloc(count * sizeof *list + all->keys.text.length, 1);
    if (!list)
        return NULL;
    char *text = (char *)(list + count);
    for (uint32_t i = 0; i < count; i++) {
        const char *key = cot_names_at(&all->keys, i);
        list[i] = all->counts[i];
        memcpy(&list[i].gene, key, sizeof list[i].gene);
        list[i].text = text;
        text = stpcpy(text, key + sizeof list[i].gene) + 1;
    }
    qsort(list, count, sizeof *list, compare_spellings);
    return list;
}

cot_status cot_index_spellings(const cot_index *index, const cot_selection *selection,
                               const bool *wanted, cot_spelling **spellings, size_t *count,
                               cot_error *err)
{
    tally all = {0};
    cot_error shared = {0};
#pragma omp parallel
    {
        tally part = {0};
        cot_index_reader reader = {0};
        cot_error own = {0};
        cot_status status = COT_OK;
#pragma omp for schedule(dynamic, 4096) nowait
        for (uint32_t i = 0; i < selection->count; i++)
            if (status == COT_OK)
                status =
                    tally_document(index, selection->documents[i], wanted, &reader, &part, &own);
#pragma omp critical(cot_spellings)
        if (status == COT_OK && !tally_merge(&all, &part))
            status = cot_fail_memory(&own);
        if (status != COT_OK)
            cot_error_share(&shared, &own);
        cot_index_reader_free(&reader);
        tally_free(&part);
    }
    *spellings = shared.status == COT_OK ? tally_list(&all) : NULL;
    *count = *spellings ? all.keys.count : 0;
    tally_free(&all);
    if (shared.status != COT_OK)
        *err = shared;
    return *spellings ? COT_OK : shared.status != COT_OK ? shared.status : cot_fail_memory(err);
}
