#include "related/stamps.h"

#include "base/pairs.h"
#include "base/share.h"
#include "base/sort.h"
#include "index/reader.h"

#include <stdlib.h>

enum { ARTICLES_PER_PIECE = 4096 };

typedef struct {
    const cot_index *index;
    const cot_selection *articles;
    uint64_t *stamps;
} stamping;

static cot_status stamp_articles(void *context, cot_piece piece, cot_error *err)
{
    const stamping *job = context;
    const cot_manifest *manifest = &job->index->manifest;
    const uint32_t *documents = job->articles->documents;
    for (size_t i = piece.first; i < piece.end;) {
        uint32_t record = documents[i], block = 0;
        const cot_segment *text;
        if (cot_index_locate(job->index, &record, &block, err) != COT_OK ||
            cot_index_text(job->index, block, &text, err) != COT_OK)
            return err->status;
        const cot_stored_segment *stored = &manifest->segments[block];
        const uint16_t *origins = COT_SEGMENT_COLUMN(text, COT_TEXT_ORIGINS, uint16_t);
        const uint32_t first = documents[i] - record;
        for (; i < piece.end && (record = documents[i] - first) < text->count; i++) {
            uint64_t source = stored->text.key; /* of one that was merged from several files */
            if (stored->source_count > 0) {
                if (!origins || origins[record] >= stored->source_count)
                    return cot_fail_damaged(&text->file, err);
                const uint32_t input = manifest->sources[stored->first_source + origins[record]];
                source = input == COT_NONE ? 0 : manifest->inputs[input].checksum;
            }
            job->stamps[i] = cot_pair(job->articles->pmids[i], (uint32_t)source);
        }
    }
    return COT_OK;
}

cot_status cot_stamp_corpus(const cot_index *index, const cot_selection *articles,
                            cot_corpus_state *corpus, cot_error *err)
{
    stamping job = {index, articles, cot_alloc(articles->count, sizeof *job.stamps)};
    *corpus = (cot_corpus_state){articles->count, job.stamps};
    return job.stamps
               ? cot_share_fallible(articles->count, ARTICLES_PER_PIECE, stamp_articles, &job, err)
               : cot_fail_memory(err);
}

typedef struct {
    const cot_corpus_state *then, *now;
    const cot_corpus_changes *changes;
    bool *is_changed;
    uint64_t deleted;
} comparison;

/* Where the old articles start that belong with the new ones from `place` on. */
static size_t old_place(const comparison *with, size_t place)
{
    if (place == 0 || place == with->now->count)
        return place == 0 ? 0 : with->then->count;
    return cot_lower_bound_u64(with->then->stamps, with->then->count,
                               cot_pair(cot_pair_first(with->now->stamps[place]), 0));
}

static void compare_articles(void *context, cot_piece piece)
{
    comparison *with = context;
    const uint64_t *then = with->then->stamps, *now = with->now->stamps;
    const size_t end = old_place(with, piece.end);
    uint64_t deleted = 0;
    for (size_t i = old_place(with, piece.first), j = piece.first; i < end || j < piece.end;) {
        const uint64_t old = i < end ? cot_pair_first(then[i]) : UINT64_MAX;
        const uint64_t pmid = j < piece.end ? cot_pair_first(now[j]) : UINT64_MAX;
        const bool same = old == pmid && then[i] == now[j];
        if (!same && old <= pmid && old < with->changes->limit)
            __atomic_fetch_or(&with->changes->gone[old / 64], (uint64_t)1 << old % 64,
                              __ATOMIC_RELAXED);
        if (!same && pmid <= old)
            with->is_changed[j] = true;
        deleted += old < pmid;
        i += old <= pmid;
        j += pmid <= old;
    }
    __atomic_fetch_add(&with->deleted, deleted, __ATOMIC_RELAXED);
}

static bool is_marked(const void *marks, size_t item)
{
    return ((const bool *)marks)[item];
}

cot_status cot_compare_corpora(const cot_corpus_state *then, cot_corpus_state *now,
                               cot_corpus_changes *changes, cot_error *err)
{
    *changes = (cot_corpus_changes){0};
    if (then->count == 0)
        return COT_OK;
    changes->limit = (uint64_t)cot_pair_first(then->stamps[then->count - 1]) + 1;
    changes->gone = cot_alloc(changes->limit / 64 + 1, sizeof *changes->gone);
    comparison with = {then, now, changes, cot_alloc(now->count, sizeof *with.is_changed)};
    size_t count = 0;
    if (changes->gone && with.is_changed) {
        cot_share(now->count, ARTICLES_PER_PIECE, compare_articles, &with);
        changes->changed = cot_pick(now->count, is_marked, with.is_changed, &count);
    }
    free(with.is_changed);
    changes->changed_count = (uint32_t)count;
    now->turnover = then->turnover + (double)(with.deleted + count) / then->count;
    return changes->changed ? COT_OK : cot_fail_memory(err);
}

void cot_corpus_changes_free(cot_corpus_changes *changes)
{
    free(changes->changed);
    free(changes->gone);
    *changes = (cot_corpus_changes){0};
}
