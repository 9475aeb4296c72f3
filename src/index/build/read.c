/* Turns article files into segments.
 *
 * A worker holds a file only while it reads one batch, and lets go before it codes and tags that
 * batch. So many files keep many workers busy, and one huge file does too, in bounded memory. */
#include "index/build/job.h"

#include "base/hash.h"
#include "base/log.h"
#include "base/memory.h"
#include "index/batch.h"
#include "machine/memory_limit.h"

#include <coterie/runtime.h>
#include <inttypes.h>
#include <omp.h>
#include <pthread.h>
#include <stdlib.h>

enum { WORK_BYTES_PER_INPUT_BYTE = 12 };

/* Stored, under the input's signature, when a file has been read to its end. */
typedef struct {
    uint64_t checksum, records, parts;
    uint64_t deletions;
} receipt;

typedef struct {
    uint32_t input;
    receipt read;
    cot_article_reader *reader;
    uint64_t position;
    enum { WAITING, BUSY, DONE } state;
} task;

typedef struct {
    cot_index_job *job;
    task *tasks;
    size_t count, first_undone;
    pthread_mutex_t lock;
    pthread_cond_t released;
    cot_error failure;
    cot_progress progress;
} queue;

static uint64_t part_key(uint64_t checksum, uint64_t part)
{
    return cot_hash(&part, sizeof part, checksum + COT_INDEX_FORMAT);
}

static bool find_receipt(const cot_index_job *job, const cot_stored_input *input, receipt *found)
{
    const cot_file_ref ref = {.key = input->signature};
    cot_sections file;
    cot_error ignored;
    if (cot_ref_open(job->folder.path, COT_FILE_RECEIPT, &ref, &file, &ignored) != COT_OK)
        return false;
    const receipt *stored = cot_section_array(&file, 0, 1, sizeof *stored);
    if (stored)
        *found = *stored;
    cot_sections_close(&file);
    return stored != NULL;
}

cot_status cot_find_checksum(const cot_index_job *job, cot_stored_input *input, const char *path,
                             cot_error *err)
{
    receipt found;
    if (input->checksum != 0)
        return COT_OK;
    if (!find_receipt(job, input, &found))
        return cot_file_checksum(path, &input->checksum, err);
    input->checksum = found.checksum;
    return COT_OK;
}

static bool is_finished(const cot_index_job *job, const cot_stored_input *input, receipt *read)
{
    receipt found;
    if (!find_receipt(job, input, &found))
        return false;
    cot_file_ref text;
    for (uint64_t part = 0; part < found.parts; part++)
        if (!cot_pending_find(&job->folder, COT_FILE_TEXT, part_key(found.checksum, part), &text))
            return false;
    *read = found;
    return true;
}

/* Fills the batch. The reader is NULL afterwards if the file has no more. */
static cot_status read_batch(queue *work, task *own, cot_batch *batch, cot_error *err)
{
    const cot_index_job *job = work->job;
    cot_stored_input *input = &job->draft.inputs[own->input];
    const char *path = cot_manifest_input_path(&job->draft, own->input);
    if (!own->reader) {
        if (is_finished(job, input, &own->read)) {
            cot_progress_advance(&work->progress, input->bytes);
            return COT_OK;
        }
        if (cot_find_checksum(job, input, path, err) != COT_OK ||
            cot_articles_open(path, &own->reader, err) != COT_OK)
            return err->status;
        own->read.checksum = input->checksum;
    }
    const cot_article *article = NULL;
    do {
        if (cot_stop_requested())
            return cot_fail(err, COT_INTERRUPTED, "stopped");
        if (cot_articles_next(own->reader, &article, err) != COT_OK ||
            (article && cot_batch_add(batch, article, 0, err) != COT_OK))
            return err->status;
        own->read.deletions += article && article->flags & COT_ARTICLE_DELETED;
    } while (article && !cot_batch_is_full(batch));
    own->read.records += batch->count;
    own->read.parts += batch->count > 0;
    cot_progress_advance(&work->progress, cot_articles_position(own->reader) - own->position);
    own->position = cot_articles_position(own->reader);
    if (article)
        return COT_OK;
    cot_articles_close(own->reader);
    own->reader = NULL;
    cot_file_ref ref;
    return cot_pending_write(&job->folder, COT_FILE_RECEIPT, input->signature,
                             &COT_ARRAY_BYTES(&own->read, 1), 1, &ref, err);
}

/* The first file that nobody holds, so that few are open at once. NULL when all are done. */
static task *take_task(queue *work)
{
    task *found = NULL;
    pthread_mutex_lock(&work->lock);
    while (cot_error_shared_status(&work->failure) == COT_OK) {
        while (work->first_undone < work->count && work->tasks[work->first_undone].state == DONE)
            work->first_undone++;
        for (size_t i = work->first_undone; i < work->count && !found; i++)
            if (work->tasks[i].state == WAITING)
                found = &work->tasks[i];
        if (found || work->first_undone == work->count)
            break;
        pthread_cond_wait(&work->released, &work->lock);
    }
    if (found)
        found->state = BUSY;
    pthread_mutex_unlock(&work->lock);
    return found;
}

static void release_task(queue *work, task *own)
{
    pthread_mutex_lock(&work->lock);
    own->state = own->reader ? WAITING : DONE;
    pthread_cond_broadcast(&work->released);
    pthread_mutex_unlock(&work->lock);
}

static void work_until_done(queue *work)
{
    cot_batch batch = {0};
    for (task *own; (own = take_task(work));) {
        cot_error err;
        cot_batch_clear(&batch);
        const cot_status status = read_batch(work, own, &batch, &err);
        const uint64_t key = part_key(own->read.checksum, own->read.parts - 1);
        if (status != COT_OK)
            cot_error_share(&work->failure, &err);
        release_task(work, own);
        cot_stored_segment segment;
        if (status == COT_OK && batch.count > 0 &&
            cot_store_batch(&work->job->annotator, &batch, key, &segment, &err) != COT_OK)
            cot_error_share(&work->failure, &err);
    }
    cot_batch_free(&batch);
}

static cot_status add_segments(cot_index_job *job, const task *done, cot_error *err)
{
    cot_stored_input *input = &job->draft.inputs[done->input];
    input->checksum = done->read.checksum;
    input->records = done->read.records;
    if (cot_job_spend(job, COT_FILE_RECEIPT, &(cot_file_ref){.key = input->signature}, err) !=
        COT_OK)
        return err->status;
    const cot_folder folder = {.path = job->folder.path};
    for (uint64_t part = 0; part < done->read.parts; part++) {
        cot_file_ref text;
        cot_stored_segment segment;
        if (!cot_pending_find(&folder, COT_FILE_TEXT, part_key(input->checksum, part), &text))
            return cot_fail(err, COT_ERR_IO,
                            "finished work has vanished from %s/pending; run the command again",
                            folder.path);
        if (cot_describe_segment(folder.path, &text, &segment, err) != COT_OK)
            return err->status;
        segment.source_count = 1;
        if (cot_manifest_add_segment(&job->draft, segment, &done->input, err) != COT_OK)
            return err->status;
    }
    return COT_OK;
}

static cot_status run_queue(queue *work, uint64_t bytes, uint32_t threads, cot_error *err)
{
    work->progress = cot_progress_start("Indexing", bytes);
#pragma omp parallel num_threads(threads)
    work_until_done(work);
    cot_progress_finish(&work->progress);
    cot_status status = work->failure.status;
    if (status != COT_OK)
        *err = work->failure;
    uint64_t records = 0, deletions = 0;
    for (size_t i = 0; i < work->count; i++) {
        cot_articles_close(work->tasks[i].reader);
        if (status == COT_OK)
            status = add_segments(work->job, &work->tasks[i], err);
        records += work->tasks[i].read.records;
        deletions += work->tasks[i].read.deletions;
    }
    if (status == COT_OK)
        cot_log_info("Read %" PRIu64 " records and %" PRIu64 " deletions from %zu new file%s",
                     records - deletions, deletions, work->count, work->count == 1 ? "" : "s");
    return status;
}

cot_status cot_read_articles(cot_index_job *job, cot_error *err)
{
    queue work = {
        .job = job, .lock = PTHREAD_MUTEX_INITIALIZER, .released = PTHREAD_COND_INITIALIZER};
    if (!(work.tasks = cot_alloc(job->draft.input_count, sizeof *work.tasks)))
        return cot_fail_memory(err);
    uint64_t bytes = 0, unfinished_bytes = 0;
    for (uint32_t i = 0; i < job->draft.input_count; i++) {
        const cot_stored_input *input = &job->draft.inputs[i];
        if (input->kind != COT_INPUT_ARTICLES || !job->unread[i])
            continue;
        work.tasks[work.count++].input = i;
        bytes += input->bytes;
        unfinished_bytes += find_receipt(job, input, &(receipt){0}) ? 0 : input->bytes;
    }
    uint32_t threads = (uint32_t)omp_get_max_threads();
    const uint64_t memory = unfinished_bytes * WORK_BYTES_PER_INPUT_BYTE;
    /* Small inputs cannot fill a batch on every thread. */
    cot_status status =
        memory < (uint64_t)threads * COT_BATCH_WORK_BYTES &&
                cot_require_memory(memory, "indexing", err) == COT_OK
            ? COT_OK
            : cot_fit_threads(0, COT_MIN(memory, COT_BATCH_WORK_BYTES), "indexing", &threads, err);
    if (status == COT_OK && work.count > 0)
        status = run_queue(&work, bytes, threads, err);
    free(work.tasks);
    return status;
}
