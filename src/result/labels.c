#include "result/labels.h"

#include "base/call.h"
#include "base/share.h"
#include "base/sort.h"
#include "result/explain.h"
#include "result/label_spelling.h"

#include <stdatomic.h>
#include <stdlib.h>

enum { SAMPLED_ARTICLES = 48, PIECE_COMMUNITIES = 4, PIECE_ROWS = 256 };
_Static_assert(SAMPLED_ARTICLES <= 8 * sizeof(cot_article_set), "a bit for each article");

typedef struct {
    const cot_result *result;
    cot_lists sampled; /* by community: PMIDs, then rows */
    cot_phrase_uses all;
    cot_label_sample *samples;   /* by community */
    cot_phrase_table candidates; /* of all communities */
    atomic_uint *article_counts; /* beside those */
    cot_arena arena;
} labeller;

/* Tentative members name a community only if it has no others. */
static size_t count_leading(const cot_result *result, uint32_t community)
{
    const size_t firm = result->summary.firm_counts[community];
    const size_t size = firm > 0 ? firm : cot_lists_length(&result->communities.members, community);
    return COT_MIN(size, COT_LEADING_GENES);
}

/* Thins each list, evenly, to SAMPLED_ARTICLES. */
static void thin(cot_lists *lists)
{
    uint64_t kept = 0;
    for (uint64_t c = 0, start = 0; c < lists->count; c++) {
        const uint64_t length = lists->offsets[c + 1] - start,
                       wanted = COT_MIN(length, SAMPLED_ARTICLES);
        for (uint64_t i = 0; i < wanted; i++)
            lists->values[kept++] = lists->values[start + i * length / wanted];
        start += length;
        lists->offsets[c + 1] = kept;
    }
}

/* An article that several communities share is read once. */
static cot_status read_samples(labeller *state, cot_error *err)
{
    if (cot_community_articles(state->result, &state->sampled, err) != COT_OK)
        return err->status;
    thin(&state->sampled);
    const size_t total = cot_lists_total(&state->sampled);
    uint32_t *values = state->sampled.values;
    uint32_t *pmids = cot_arena_alloc(&state->arena, total, sizeof *pmids), rows = 0;
    uint64_t *places = cot_arena_alloc(&state->arena, total, sizeof *places);
    state->samples = cot_arena_alloc(&state->arena, state->sampled.count, sizeof *state->samples);
    for (uint32_t i = 0; places && i < total; i++)
        places[i] = cot_pair(values[i], i);
    if (state->arena.failed || !cot_sort_shared(places, total))
        return cot_fail_memory(err);
    for (size_t i = 0; i < total; i++) {
        if (rows == 0 || pmids[rows - 1] != cot_pair_first(places[i]))
            pmids[rows++] = cot_pair_first(places[i]);
        values[cot_pair_second(places[i])] = rows - 1;
    }
    state->all.pmids = pmids;
    state->all.row_count = rows;
    return cot_phrase_uses_find(&state->all, err);
}

static void find_leading_genes(const labeller *state, uint32_t community, cot_label_sample *sample)
{
    const cot_lists *members = &state->result->communities.members;
    const cot_lists *named_in = &state->result->network.gene_pmids;
    for (size_t g = 0; g < count_leading(state->result, community); g++) {
        const uint32_t gene = cot_lists_at(members, community)[g];
        const uint32_t *pmids = cot_lists_at(named_in, gene);
        const size_t count = cot_lists_length(named_in, gene);
        for (uint32_t i = 0; i < sample->row_count; i++) {
            const uint32_t pmid = state->all.pmids[sample->rows[i]];
            const size_t at = cot_lower_bound_u32(pmids, count, pmid);
            sample->naming[g] |= (cot_article_set)(at < count && pmids[at] == pmid) << i;
        }
    }
}

static cot_status gather_candidates(void *context, cot_piece piece, cot_error *err)
{
    const labeller *state = context;
    for (uint32_t c = (uint32_t)piece.first; c < piece.end; c++) {
        cot_label_sample *sample = &state->samples[c];
        *sample = (cot_label_sample){&state->all, cot_lists_at(&state->sampled, c),
                                     (uint32_t)cot_lists_length(&state->sampled, c)};
        find_leading_genes(state, c, sample);
        if (cot_gather_candidates(sample, err) != COT_OK)
            return err->status;
    }
    return COT_OK;
}

static void count_articles(void *context, cot_piece piece)
{
    const labeller *state = context;
    for (const cot_sampled_article *row = state->all.rows + piece.first;
         row < state->all.rows + piece.end; row++)
        for (uint32_t at = 0; at < row->use_count; at++) {
            const size_t place = cot_phrase_place(&state->candidates, row->uses[at]);
            if (state->candidates.hashes[place] != 0)
                atomic_fetch_add_explicit(&state->article_counts[place], 1, memory_order_relaxed);
        }
}

static cot_status count_candidates(labeller *state, cot_error *err)
{
    size_t count = 0;
    for (uint32_t c = 0; c < state->sampled.count; c++)
        count += state->samples[c].candidate_count;
    state->candidates = cot_phrase_table_make(count, &state->arena);
    state->article_counts =
        cot_arena_alloc(&state->arena, state->candidates.size, sizeof *state->article_counts);
    if (state->arena.failed)
        return cot_fail_memory(err);
    for (uint32_t c = 0; c < state->sampled.count; c++)
        for (size_t i = 0; i < state->samples[c].candidate_count; i++)
            cot_phrase_table_add(&state->candidates, state->samples[c].candidates[i].hash);
    cot_share(state->all.row_count, PIECE_ROWS, count_articles, state);
    return COT_OK;
}

static void choose_phrases(void *context, cot_piece piece)
{
    const labeller *state = context;
    for (cot_label_sample *sample = state->samples + piece.first;
         sample < state->samples + piece.end; sample++) {
        for (size_t i = 0; i < sample->candidate_count; i++)
            sample->candidates[i].articles_anywhere = state->article_counts[cot_phrase_place(
                &state->candidates, sample->candidates[i].hash)];
        cot_choose_phrases(sample);
    }
}

static cot_status label_by_text(const cot_result *result, const cot_index *index,
                                cot_buffer *labels, cot_error *err)
{
    const uint32_t count = result->communities.members.count;
    labeller state = {result, .all.index = index};
    cot_status status = read_samples(&state, err);
    if (status == COT_OK)
        status = cot_share_fallible(count, PIECE_COMMUNITIES, gather_candidates, &state, err);
    if (status == COT_OK)
        status = count_candidates(&state, err);
    if (status == COT_OK) {
        cot_share(count, PIECE_COMMUNITIES, choose_phrases, &state);
        status = cot_spell_labels(state.samples, count, labels, err);
    }
    for (uint32_t c = 0; state.samples && c < count; c++)
        free(state.samples[c].candidates);
    cot_lists_free(&state.sampled);
    cot_phrase_uses_free(&state.all);
    cot_arena_free(&state.arena);
    return status;
}

static void label_by_genes(const cot_result *result, uint32_t community, cot_buffer *label)
{
    const cot_lists *members = &result->communities.members;
    for (size_t i = 0; i < count_leading(result, community); i++)
        cot_buffer_format(label, "%s%s", i > 0 ? ", " : "",
                          result->network.graph.names[cot_lists_at(members, community)[i]]);
}

cot_status cot_label_communities(cot_result *result, const cot_index *index, cot_error *err)
{
    cot_call_stage("Labelling");
    const uint32_t count = result->communities.members.count;
    cot_arena arena = {0};
    cot_buffer *labels = cot_arena_alloc(&arena, count, sizeof *labels);
    const char **texts = cot_arena_alloc(&arena, count, sizeof *texts);
    if (arena.failed) {
        cot_arena_free(&arena);
        return cot_fail_memory(err);
    }
    const bool has_text = index && cot_index_describe(index)->has_text;
    cot_status status = has_text ? label_by_text(result, index, labels, err) : COT_OK;
    for (uint32_t c = 0; c < count; c++) {
        if (labels[c].length == 0)
            label_by_genes(result, c, &labels[c]);
        texts[c] = cot_arena_adopt(&arena, labels[c].data);
        arena.failed |= labels[c].failed;
    }
    if (status == COT_OK && (arena.failed || !(result->labels = cot_pack_strings(texts, count))))
        status = cot_fail_memory(err);
    cot_arena_free(&arena);
    return status;
}
