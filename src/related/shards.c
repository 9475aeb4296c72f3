#include "related/shards.h"

#include "base/log.h"
#include "store/shards.h"

#include <string.h>
#include <unistd.h>

static const cot_store_format SHARD_FORMAT = {"coterie-neighbours", 3};
static const char SHARD_STEM[] = "neighbours";

typedef enum { SHARD_MISSING, SHARD_MISMATCHED, SHARD_PARTIAL, SHARD_FINISHED } shard_state;

typedef struct {
    cot_shard shard;
    cot_path path;
    uint64_t fingerprint;
    shard_state state;
    cot_search_state search;
} shard_file;

static void free_shard(shard_file *file)
{
    cot_nearest_free(&file->search.nearest);
    free(file->search.corpus.stamps);
}

static void read_corpus(cot_store *store, cot_corpus_state *corpus)
{
    const uint32_t count = (uint32_t)cot_store_rows(store, "articles");
    *corpus = (cot_corpus_state){count, cot_store_read(store, "articles", COT_STORE_U64, count),
                                 cot_store_read_real(store, "turnover")};
}

/* Leaves the hits empty unless the file is one of this search. Free it after a failure too. */
static cot_status read_shard(const cot_neighbour_search *search, cot_shard shard, shard_file *file,
                             cot_error *err)
{
    const uint32_t all = search->kernels->count;
    const uint32_t own = all / shard.count + (shard.index < all % shard.count);
    *file = (shard_file){.shard = shard, .fingerprint = search->fingerprint};
    cot_status status = cot_shard_path(&file->path, search->folder, SHARD_STEM, shard, err);
    if (status == COT_OK)
        status = cot_nearest_init(&file->search.nearest, own, err);
    if (status != COT_OK || !cot_path_exists(file->path.text))
        return status;

    cot_store *store = NULL;
    if (cot_store_open(file->path.text, SHARD_FORMAT, &store, err) != COT_OK)
        return err->status;
    file->state = SHARD_MISMATCHED;
    const cot_shard_stamp stamp = cot_store_read_stamp(store);
    if (stamp.fingerprint == file->fingerprint && stamp.shard.index == shard.index &&
        stamp.shard.count == shard.count) {
        file->state = cot_store_read_count(store, "finished") ? SHARD_FINISHED : SHARD_PARTIAL;
        cot_search_state *state = &file->search;
        state->blocks_done = (uint32_t)cot_store_read_count(store, "blocks_done");
        state->kernels_done = (uint32_t)cot_store_read_count(store, "kernels_done");
        const size_t places = (size_t)own * COT_NEIGHBOURS;
        cot_store_read_slice(store, "pmids", COT_STORE_U32, 0, places, state->nearest.pmids);
        cot_store_read_slice(store, "similarities", COT_STORE_F32, 0, places,
                             state->nearest.similarities);
        cot_store_read_slice(store, "floors", COT_STORE_U8, 0, own, state->nearest.floors);
        cot_store_read_slice(store, "shortlists", COT_STORE_U8, 0, own * sizeof(cot_shortlist),
                             state->nearest.shortlists);
        if (shard.index == 0)
            read_corpus(store, &state->corpus);
    }
    return cot_store_close(store, COT_OK, err);
}

/* All shards see the same corpus, so only the first stores it. */
static cot_status write_shard(void *context, cot_error *err)
{
    const shard_file *file = context;
    const cot_search_state *state = &file->search;
    const size_t count = state->nearest.kernel_count;
    cot_store *store = NULL;
    if (cot_store_create(file->path.text, SHARD_FORMAT, &store, err) != COT_OK)
        return err->status;
    cot_store_write_stamp(store, (cot_shard_stamp){file->shard, file->fingerprint});
    cot_store_write_count(store, "finished", state->finished);
    cot_store_write_count(store, "blocks_done", state->blocks_done);
    cot_store_write_count(store, "kernels_done", state->kernels_done);
    cot_store_write(store, "pmids", COT_STORE_U32, state->nearest.pmids, count * COT_NEIGHBOURS, 0);
    cot_store_write(store, "similarities", COT_STORE_F32, state->nearest.similarities,
                    count * COT_NEIGHBOURS, 0);
    cot_store_write(store, "floors", COT_STORE_U8, state->nearest.floors, count, 0);
    cot_store_write(store, "shortlists", COT_STORE_U8, state->nearest.shortlists,
                    count * sizeof(cot_shortlist), 0);
    if (file->shard.index == 0) {
        cot_store_write(store, "articles", COT_STORE_U64, state->corpus.stamps, state->corpus.count,
                        0);
        cot_store_write_real(store, "turnover", state->corpus.turnover);
    }
    return cot_store_close(store, COT_OK, err);
}

static cot_status finish_shard(const cot_neighbour_search *search, shard_file *file, cot_error *err)
{
    return cot_search_neighbours(search, file->shard, &file->search,
                                 (cot_search_saver){write_shard, file}, err);
}

cot_status cot_neighbour_shard_make(const cot_neighbour_search *search, cot_shard shard,
                                    cot_error *err)
{
    shard_file file;
    cot_status status = read_shard(search, shard, &file, err);
    if (status == COT_OK && file.state != SHARD_FINISHED &&
        (status = finish_shard(search, &file, err)) == COT_OK)
        status = write_shard(&file, err);
    free_shard(&file);
    return status;
}

/* Earlier attempts may have left sets of other sizes. Takes the one that is nearest to whole. */
static cot_status choose_shard_count(const cot_neighbour_search *search, uint32_t *chosen,
                                     cot_error *err)
{
    cot_names paths = {0};
    cot_status status = cot_list_shards(search->folder, SHARD_STEM, &paths, err);
    uint32_t *counts = cot_alloc(paths.count, sizeof *counts);
    if (status == COT_OK && !counts)
        status = cot_fail_memory(err);
    *chosen = 1;
    double best = 0;
    for (uint32_t i = 0; status == COT_OK && i < paths.count; i++) {
        const cot_shard shard = cot_shard_of_path(cot_names_at(&paths, i), SHARD_STEM);
        if (shard.count <= 1)
            continue;
        shard_file file;
        status = read_shard(search, shard, &file, err);
        free_shard(&file);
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

/* Puts each kernel's list at values[kernel * COT_NEIGHBOURS], and its length in offsets[kernel +
 * 1]. A lone shard's are in place already. */
static cot_status take_shard(const cot_kernels *kernels, shard_file *file,
                             cot_neighbours *neighbours, cot_error *err)
{
    const cot_nearest nearest = file->search.nearest;
    if (file->shard.count == 1) {
        neighbours->lists.values = nearest.pmids;
        neighbours->similarities = nearest.similarities;
        file->search.nearest =
            (cot_nearest){.floors = nearest.floors, .shortlists = nearest.shortlists};
    }
    const cot_nearest all = {kernels->count, neighbours->lists.values, neighbours->similarities};
    bool sound = true;
#pragma omp parallel for schedule(dynamic, 256) reduction(& : sound)
    for (uint32_t i = 0; i < nearest.kernel_count; i++) {
        const size_t kernel = file->shard.index + (size_t)i * file->shard.count;
        const cot_hits from = cot_nearest_hits(&nearest, i), to = cot_nearest_hits(&all, kernel);
        size_t count = COT_NEIGHBOURS;
        while (count > 1 && from.similarities[count - 1] == 0)
            count--;
        if (to.pmids != from.pmids) {
            memcpy(to.pmids, from.pmids, count * sizeof *to.pmids);
            memcpy(to.similarities, from.similarities, count * sizeof *to.similarities);
        }
        to.pmids[0] = kernels->pmids[kernel];
        neighbours->lists.offsets[kernel + 1] = count;
        neighbours->floors[kernel] = nearest.floors[i];
        sound &= file->state < SHARD_PARTIAL || cot_neighbours_are_sound(to.pmids, count);
    }
    if (file->shard.index == 0) {
        neighbours->corpus = file->search.corpus;
        file->search.corpus = (cot_corpus_state){0};
    }
    return sound ? COT_OK
                 : cot_fail(err, COT_ERR_INPUT, "%s is damaged: delete it and build again",
                            file->path.text);
}

static cot_status join_shard(const cot_neighbour_search *search, cot_shard shard,
                             cot_neighbours *neighbours, cot_error *err)
{
    static const char *const faults[] = {
        [SHARD_MISSING] = "is missing",
        [SHARD_MISMATCHED] = "was made from other articles or other kernels, or with other options",
        [SHARD_PARTIAL] = "is unfinished",
    };
    shard_file file;
    cot_status status = read_shard(search, shard, &file, err);
    if (status == COT_OK && file.state != SHARD_FINISHED && shard.count == 1)
        status = finish_shard(search, &file, err);
    else if (status == COT_OK && file.state != SHARD_FINISHED)
        status = cot_fail(
            err, COT_ERR_INPUT,
            "shard %u/%u (%s) %s: run `cot_related_build` with `.shard` %u/%u, or delete "
            "the shards to build in one process",
            shard.index, shard.count, file.path.text, faults[file.state], shard.index, shard.count);
    if (status == COT_OK)
        status = take_shard(search->kernels, &file, neighbours, err);
    free_shard(&file);
    return status;
}

static void close_gaps(const cot_neighbours *neighbours)
{
    const cot_lists lists = neighbours->lists;
    for (size_t kernel = 0; kernel < lists.count; kernel++) {
        const size_t from = kernel * COT_NEIGHBOURS, to = lists.offsets[kernel];
        const size_t count = lists.offsets[kernel + 1];
        if (from != to) {
            memmove(lists.values + to, lists.values + from, count * sizeof *lists.values);
            memmove(neighbours->similarities + to, neighbours->similarities + from,
                    count * sizeof *neighbours->similarities);
        }
        lists.offsets[kernel + 1] += to;
    }
}

cot_status cot_neighbour_shards_join(const cot_neighbour_search *search, cot_neighbours *neighbours,
                                     cot_error *err)
{
    const size_t kernel_count = search->kernels->count, most = kernel_count * COT_NEIGHBOURS;
    *neighbours = (cot_neighbours){
        .lists = {search->kernels->count, cot_alloc(kernel_count + 1, sizeof(uint64_t))},
        .floors = cot_alloc(kernel_count, sizeof *neighbours->floors),
    };
    uint32_t count = 0;
    cot_status status = neighbours->lists.offsets && neighbours->floors
                            ? choose_shard_count(search, &count, err)
                            : cot_fail_memory(err);
    if (status == COT_OK && count > 1 &&
        (!(neighbours->lists.values = cot_alloc(most, sizeof(uint32_t))) ||
         !(neighbours->similarities = cot_alloc(most, sizeof(float)))))
        status = cot_fail_memory(err);
    for (uint32_t i = 0; status == COT_OK && i < count; i++)
        status = join_shard(search, (cot_shard){i, count}, neighbours, err);
    if (status != COT_OK)
        return status;
    close_gaps(neighbours);
    if (count > 1)
        cot_log_info("Joined %u shards", count);
    return COT_OK;
}

void cot_neighbour_shards_remove(const char *folder)
{
    cot_names paths = {0};
    cot_error ignored;
    if (cot_list_shards(folder, SHARD_STEM, &paths, &ignored) == COT_OK)
        for (uint32_t i = 0; i < paths.count; i++)
            unlink(cot_names_at(&paths, i));
    cot_names_free(&paths);
}
