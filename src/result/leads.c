#include "result/leads.h"

#include "base/error.h"
#include "base/memory.h"
#include "base/pairs.h"
#include "base/share.h"
#include "base/sort.h"
#include "evidence/together.h"

#include <stdlib.h>

/* Only a community's first firm members are paired, and only its best pairs are looked up. */
enum { PAIRED_MEMBERS = 256, WORDS = PAIRED_MEMBERS / 64, CANDIDATES = 1000, LEADS = 100 };
enum { PIECE_COMMUNITIES = 8 };

typedef struct {
    cot_lead *items;
    size_t count, capacity;
    cot_pairs ranked; /* scratch */
} candidates;

static void rank_unlinked(const cot_graph *graph, const uint32_t *members, uint32_t size,
                          cot_pairs *ranked)
{
    uint64_t linked[PAIRED_MEMBERS][WORDS];
    memset(linked, 0, size * sizeof *linked);
    for (uint32_t i = 0; i < size; i++)
        for (uint32_t j = 0; j < i; j++)
            if (cot_graph_find_edge(graph, members[i], members[j]) != COT_NONE) {
                linked[i][j / 64] |= (uint64_t)1 << j % 64;
                linked[j][i / 64] |= (uint64_t)1 << i % 64;
            }
    ranked->count = 0;
    for (uint32_t i = 0; i < size; i++)
        for (uint32_t j = i + 1; j < size; j++) {
            if (linked[i][j / 64] >> j % 64 & 1)
                continue;
            uint32_t shared = 0;
            for (uint32_t word = 0; word * 64 < size; word++)
                shared += (uint32_t)__builtin_popcountll(linked[i][word] & linked[j][word]);
            cot_pairs_add(ranked, PAIRED_MEMBERS - shared, i * PAIRED_MEMBERS + j);
        }
    cot_sort_u64(ranked->items, ranked->count);
}

static bool add_candidates(const cot_result *result, uint32_t community, size_t most,
                           candidates *found)
{
    const uint32_t *members = cot_lists_at(&result->communities.members, community);
    rank_unlinked(&result->network.graph, members,
                  COT_MIN(result->summary.firm_counts[community], PAIRED_MEMBERS), &found->ranked);
    const size_t count = COT_MIN(found->ranked.count, most);
    if (found->ranked.failed ||
        !COT_RESERVE(found->items, found->capacity, found->count + count + 1))
        return false;
    for (size_t i = 0; i < count; i++) {
        const uint64_t entry = found->ranked.items[i];
        const uint32_t a = members[cot_pair_second(entry) / PAIRED_MEMBERS];
        const uint32_t b = members[cot_pair_second(entry) % PAIRED_MEMBERS];
        found->items[found->count++] = (cot_lead){community, COT_MIN(a, b), COT_MAX(a, b),
                                                  PAIRED_MEMBERS - cot_pair_first(entry)};
    }
    return true;
}

static cot_status drop_those_together(const cot_network *network, const cot_index *index,
                                      candidates *found, cot_error *err)
{
    const cot_nomenclature *nomenclature = cot_index_nomenclature(index);
    cot_arena arena = {0};
    uint64_t *pairs = cot_arena_alloc(&arena, found->count, sizeof *pairs);
    uint32_t *articles = cot_arena_alloc(&arena, found->count, sizeof *articles);
#pragma omp parallel for schedule(dynamic, 256) if (found->count > 4096)
    for (size_t i = 0; i < (pairs ? found->count : 0); i++)
        pairs[i] =
            cot_pair(cot_gene_by_id(nomenclature, network->genes[found->items[i].source].gene_id),
                     cot_gene_by_id(nomenclature, network->genes[found->items[i].target].gene_id));
    const cot_status status = arena.failed
                                  ? cot_fail_memory(err)
                                  : cot_count_together(index, pairs, found->count, articles, err);
    size_t kept = 0;
    for (size_t i = 0; status == COT_OK && i < found->count; i++) {
        const bool is_full =
            kept >= LEADS && found->items[kept - LEADS].community == found->items[i].community;
        if (articles[i] == 0 && !is_full)
            found->items[kept++] = found->items[i];
    }
    found->count = kept;
    cot_arena_free(&arena);
    return status;
}

typedef struct {
    const cot_result *result;
    size_t most; /* of a community */
    candidates *parts;
} search;

static cot_status search_communities(void *context, cot_piece piece, cot_error *err)
{
    const search *s = context;
    candidates found = {0};
    bool added = true;
    for (size_t c = piece.first; c < piece.end && added; c++)
        added = add_candidates(s->result, (uint32_t)c, s->most, &found);
    cot_pairs_free(&found.ranked);
    s->parts[piece.number] = found;
    return added ? COT_OK : cot_fail_memory(err);
}

static cot_status find_candidates(const cot_result *result, size_t most, candidates *found,
                                  cot_error *err)
{
    const size_t count = result->communities.members.count;
    const size_t piece_count = cot_piece_count(count, PIECE_COMMUNITIES);
    search s = {result, most, cot_alloc(piece_count, sizeof *s.parts)};
    if (!s.parts)
        return cot_fail_memory(err);
    const cot_status status =
        cot_share_fallible(count, PIECE_COMMUNITIES, search_communities, &s, err);
    for (size_t i = 0; i < piece_count; i++)
        found->capacity += s.parts[i].count;
    found->items = cot_alloc(found->capacity, sizeof *found->items);
    for (candidates *part = s.parts; part < s.parts + piece_count; part++) {
        for (size_t i = 0; found->items && i < part->count; i++)
            found->items[found->count++] = part->items[i];
        free(part->items);
    }
    free(s.parts);
    return found->items ? status : cot_fail_memory(err);
}

cot_status cot_find_leads(cot_result *result, const cot_index *index, cot_error *err)
{
    candidates found = {0};
    cot_status status = find_candidates(result, index ? CANDIDATES : LEADS, &found, err);
    if (status == COT_OK && index)
        status = drop_those_together(&result->network, index, &found, err);
    result->leads = found.items;
    result->lead_count = (uint32_t)found.count;
    return status;
}
