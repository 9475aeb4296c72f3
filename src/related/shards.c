#include "related/shards.h"

#include "base/files.h"
#include "base/hash.h"
#include "base/log.h"
#include "base/memory.h"
#include "machine/memory_limit.h"
#include "related/corpus_terms.h"
#include "related/model.h"
#include "related/nearest.h"
#include "related/vectors.h"

#include <coterie/runtime.h>
#include <stdio.h>
#include <unistd.h>

/* Raise SEARCH_RULES with any change to the terms or their weights. */
enum { SEARCH_RULES = 1, DEPTH = COT_NEIGHBOURS - 1, SECONDS_BETWEEN_SAVES = 600 };

static const cot_store_format SHARD_FORMAT = {"coterie-neighbours", 1};
#define SHARD_NAME "neighbours-%u-of-%u.h5"

typedef enum { SHARD_MISSING, SHARD_MISMATCHED, SHARD_PARTIAL, SHARD_FINISHED } shard_state;

typedef struct {
    cot_shard shard;
    cot_path path;
    uint64_t fingerprint;
    shard_state state;
    uint32_t blocks_done;
    cot_nearest nearest; /* of kernels index, index + count and so on */
} shard_file;

uint64_t cot_neighbour_search_fingerprint(const cot_neighbour_search *search)
{
    const cot_kernels *kernels = search->kernels;
    return cot_hash(kernels->pmids, kernels->count * sizeof *kernels->pmids,
                    cot_index_describe(search->index)->fingerprint + SEARCH_RULES);
}

/* Leaves the hits empty unless the file is one of this search. Free them after a failure too. */
static cot_status read_shard(const cot_neighbour_search *search, cot_shard shard, shard_file *file,
                             cot_error *err)
{
    const uint32_t all = search->kernels->count;
    const uint32_t own = all / shard.count + (shard.index < all % shard.count);
    *file = (shard_file){.shard = shard, .fingerprint = cot_neighbour_search_fingerprint(search)};
    cot_status status = cot_path_format(&file->path, err, "%s/" SHARD_NAME, search->folder,
                                        shard.index, shard.count);
    if (status == COT_OK)
        status = cot_nearest_init(&file->nearest, own, DEPTH, err);
    if (status != COT_OK || !cot_path_exists(file->path.text))
        return status;

    cot_store *store = NULL;
    if (cot_store_open(file->path.text, SHARD_FORMAT, &store, err) != COT_OK)
        return err->status;
    file->state = SHARD_MISMATCHED;
    if (cot_store_read_count(store, "fingerprint") == file->fingerprint &&
        cot_store_read_count(store, "shard") == shard.index &&
        cot_store_read_count(store, "shard_count") == shard.count) {
        file->state = cot_store_read_count(store, "finished") ? SHARD_FINISHED : SHARD_PARTIAL;
        file->blocks_done = (uint32_t)cot_store_read_count(store, "blocks_done");
        cot_store_read_slice(store, "hits", COT_STORE_U64, 0, (size_t)own * DEPTH,
                             file->nearest.hits);
    }
    return cot_store_close(store, COT_OK, err);
}

static cot_status write_shard(const shard_file *file, cot_error *err)
{
    cot_store *store = NULL;
    if (cot_store_create(file->path.text, SHARD_FORMAT, &store, err) != COT_OK)
        return err->status;
    cot_store_write_count(store, "fingerprint", file->fingerprint);
    cot_store_write_count(store, "shard", file->shard.index);
    cot_store_write_count(store, "shard_count", file->shard.count);
    cot_store_write_count(store, "finished", file->state == SHARD_FINISHED);
    cot_store_write_count(store, "blocks_done", file->blocks_done);
    cot_store_write(store, "hits", COT_STORE_U64, file->nearest.hits,
                    (size_t)file->nearest.kernel_count * DEPTH, 0);
    return cot_store_close(store, COT_OK, err);
}

static cot_status search_blocks(cot_corpus_terms *corpus, shard_file *file, cot_error *err)
{
    const uint32_t done = COT_MIN(file->blocks_done, corpus->block_count);
    if (done > 0)
        cot_log_info("Going on from block %u of %u", done + 1, corpus->block_count);
    cot_progress progress = cot_progress_start("Finding neighbours", corpus->block_count - done);
    cot_status status = COT_OK;
    double saved = cot_seconds();
    while (status == COT_OK && file->blocks_done < corpus->block_count && !cot_stop_requested()) {
        cot_term_rows block = {0};
        status = cot_corpus_terms_take(corpus, file->blocks_done++, &block, err);
        if (status == COT_OK)
            status = cot_nearest_search(&file->nearest, &corpus->kernels, &block,
                                        corpus->terms.count, err);
        cot_term_rows_free(&block);
        if (status == COT_OK && cot_seconds() - saved > SECONDS_BETWEEN_SAVES) {
            status = write_shard(file, err);
            saved = cot_seconds();
        }
        cot_progress_advance(&progress, 1);
    }
    cot_progress_finish(&progress);
    if (status != COT_OK)
        return status;
    file->state = file->blocks_done < corpus->block_count ? SHARD_PARTIAL : SHARD_FINISHED;
    status = write_shard(file, err);
    if (status == COT_OK && file->state == SHARD_PARTIAL)
        return cot_fail(err, COT_INTERRUPTED, "stopped");
    return status;
}

static cot_status finish_shard(const cot_neighbour_search *search, shard_file *file, cot_error *err)
{
    const uint32_t count = file->nearest.kernel_count;
    const uint64_t hit_bytes = (uint64_t)count * DEPTH * sizeof *file->nearest.hits;
    if (cot_require_memory(hit_bytes + cot_corpus_terms_bytes(search->index, count),
                           "finding neighbours", err) != COT_OK)
        return err->status;
    uint32_t *documents = cot_alloc(count, sizeof *documents);
    if (!documents)
        return cot_fail_memory(err);
    for (uint32_t i = 0; i < count; i++)
        documents[i] = search->kernels->documents[file->shard.index + i * file->shard.count];

    cot_corpus_terms corpus;
    const double started = cot_seconds();
    cot_status status = cot_corpus_terms_open(search->index, documents, count, &corpus, err);
    const double counted = cot_seconds();
    if (status == COT_OK)
        status = search_blocks(&corpus, file, err);
    if (status == COT_OK)
        cot_log_info("Neighbours of %u kernels among %u articles: %.2f s to count terms, %.2f s to "
                     "search",
                     count, corpus.articles.count, counted - started, cot_seconds() - counted);
    cot_corpus_terms_free(&corpus);
    free(documents);
    return status;
}

cot_status cot_neighbour_shard_make(const cot_neighbour_search *search, cot_shard shard,
                                    cot_error *err)
{
    shard_file file;
    cot_status status = read_shard(search, shard, &file, err);
    if (status == COT_OK && file.state != SHARD_FINISHED)
        status = finish_shard(search, &file, err);
    cot_nearest_free(&file.nearest);
    return status;
}

/* A count of 0 if the path is not a shard's. */
static cot_shard shard_of_path(const char *path)
{
    cot_shard shard;
    int end = 0;
    const char *name = cot_path_name(path);
    sscanf(name, SHARD_NAME "%n", &shard.index, &shard.count, &end);
    return end > 0 && name[end] == '\0' && shard.index < shard.count ? shard : (cot_shard){0};
}

/* Earlier attempts may have left sets of other sizes. Takes the one that is nearest to whole. */
static cot_status choose_shard_count(const cot_neighbour_search *search, uint32_t *chosen,
                                     cot_error *err)
{
    cot_names paths = {0};
    cot_status status = cot_list_files(search->folder, &paths, err);
    uint32_t *counts = cot_alloc(paths.count, sizeof *counts);
    if (status == COT_OK && !counts)
        status = cot_fail_memory(err);
    *chosen = 1;
    double best = 0;
    for (uint32_t i = 0; status == COT_OK && i < paths.count; i++) {
        const cot_shard shard = shard_of_path(cot_names_at(&paths, i));
        if (shard.count <= 1)
            continue;
        shard_file file;
        status = read_shard(search, shard, &file, err);
        cot_nearest_free(&file.nearest);
        counts[i] = file.state == SHARD_FINISHED ? shard.count : 0;
        double share = 0;
        for (uint32_t j = 0; j <= i; j++)
            share += counts[j] == shard.count;
        if (share / shard.count > best || *chosen == 1) {
            best = share / shard.count;
            *chosen = shard.count;
        }
    }
    free(counts);
    cot_names_free(&paths);
    return status;
}

/* Puts kernel k's list at values[k * COT_NEIGHBOURS], and its length in offsets[k + 1]. */
static cot_status join_shard(const cot_neighbour_search *search, cot_shard shard,
                             cot_lists *neighbours, cot_error *err)
{
    static const char *const faults[] = {
        [SHARD_MISSING] = "is missing",
        [SHARD_MISMATCHED] = "was made from other articles or other kernels",
        [SHARD_PARTIAL] = "is unfinished",
    };
    shard_file file;
    cot_status status = read_shard(search, shard, &file, err);
    if (status == COT_OK && file.state != SHARD_FINISHED && shard.count == 1)
        status = finish_shard(search, &file, err);
    else if (status == COT_OK && file.state != SHARD_FINISHED)
        status = cot_fail(err, COT_ERR_INPUT,
                          "shard %u/%u (%s) %s: run 'related --build --shard %u/%u', or delete "
                          "the shards to build in one process",
                          shard.index, shard.count, file.path.text, faults[file.state], shard.index,
                          shard.count);
    for (uint32_t i = 0; status == COT_OK && i < file.nearest.kernel_count; i++) {
        const size_t kernel = shard.index + (size_t)i * shard.count;
        uint32_t *list = neighbours->values + kernel * COT_NEIGHBOURS;
        list[0] = search->kernels->pmids[kernel];
        neighbours->offsets[kernel + 1] = 1 + cot_nearest_take(&file.nearest, i, list + 1);
        if (!cot_neighbours_are_sound(list, neighbours->offsets[kernel + 1]))
            status = cot_fail(err, COT_ERR_INPUT, "%s is damaged: delete it and build again",
                              file.path.text);
    }
    cot_nearest_free(&file.nearest);
    return status;
}

cot_status cot_neighbour_shards_join(const cot_neighbour_search *search, cot_lists *neighbours,
                                     cot_error *err)
{
    const size_t kernel_count = search->kernels->count;
    *neighbours = (cot_lists){search->kernels->count, cot_alloc(kernel_count + 1, sizeof(uint64_t)),
                              cot_alloc(kernel_count * COT_NEIGHBOURS, sizeof(uint32_t))};
    uint32_t count = 0;
    cot_status status = neighbours->offsets && neighbours->values
                            ? choose_shard_count(search, &count, err)
                            : cot_fail_memory(err);
    for (uint32_t i = 0; status == COT_OK && i < count; i++)
        status = join_shard(search, (cot_shard){i, count}, neighbours, err);
    if (status != COT_OK) {
        cot_lists_free(neighbours);
        return status;
    }
    for (size_t kernel = 0; kernel < kernel_count; kernel++) {
        memmove(neighbours->values + neighbours->offsets[kernel],
                neighbours->values + kernel * COT_NEIGHBOURS,
                neighbours->offsets[kernel + 1] * sizeof *neighbours->values);
        neighbours->offsets[kernel + 1] += neighbours->offsets[kernel];
    }
    if (count > 1)
        cot_log_info("Joined %u shards", count);
    return COT_OK;
}

void cot_neighbour_shards_remove(const char *folder)
{
    cot_names paths = {0};
    cot_error ignored;
    if (cot_list_files(folder, &paths, &ignored) == COT_OK)
        for (uint32_t i = 0; i < paths.count; i++)
            if (shard_of_path(cot_names_at(&paths, i)).count)
                unlink(cot_names_at(&paths, i));
    cot_names_free(&paths);
}
