/* An approximate search, whose work for a kernel is set beforehand.
 *
 * The postings of a kernel's probes give each article a promise: its similarity over those terms
 * alone, in 15 bits. An article is then scored in full unless a shortlist's worth of others, in
 * this block or an earlier one, promised as much. */
#include "related/nearest.h"

#include "base/error.h"
#include "machine/wide.h"

#include <omp.h>
#include <string.h>

enum {
    TILE = 1 << 14,      /* articles whose promises fit in the first-level cache */
    WIDE_TILE = 1 << 17, /* and in the second */
    FILTER = 1 << 14,
    DENSE_SHARE = 48, /* with a posting for one in this many articles, tiles are faster */
    AHEAD = 6,        /* candidates fetched before they are scored */
    LEAST_QUOTA = 16,
};

typedef struct {
    const uint32_t *first, *next, *end;
    uint32_t multiplier;
} posting_list;

typedef struct cot_block_worker {
    int16_t *promises;        /* by article; zero between kernels */
    uint32_t *weight_of_term; /* likewise */
    int8_t *may_weigh; /* by term modulo FILTER: -1 or 0, so that rare terms cost no cache miss */
    uint32_t *risen;   /* places whose promise has reached the floor */
    uint32_t *candidates; /* position << 8 | level */
    posting_list *lists;
} block_worker;

/* One kernel's search of one block. */
typedef struct {
    block_worker room;
    cot_shortlist shortlist;
    uint32_t floor, reaching; /* the latter counts the candidates from the floor up */
    uint32_t capacity, list_count, candidate_count;
    int16_t least; /* the promise of the shortlist's floor */
} kernel_search;

cot_status cot_nearest_init(cot_nearest *nearest, uint32_t kernel_count, cot_error *err)
{
    const size_t places = (size_t)kernel_count * COT_NEIGHBOURS;
    *nearest = (cot_nearest){kernel_count, cot_alloc_sparse(places, sizeof *nearest->pmids),
                             cot_alloc_sparse(places, sizeof *nearest->similarities),
                             cot_alloc(kernel_count, sizeof *nearest->floors),
                             cot_alloc_sparse(kernel_count, sizeof *nearest->shortlists)};
    return nearest->pmids && nearest->similarities && nearest->floors && nearest->shortlists
               ? COT_OK
               : cot_fail_memory(err);
}

void cot_nearest_free(cot_nearest *nearest)
{
    free(nearest->pmids);
    free(nearest->similarities);
    free(nearest->floors);
    free(nearest->shortlists);
    *nearest = (cot_nearest){0};
}

/* Returns the number of postings. The multipliers keep every promise below INT16_MAX. */
static size_t find_lists(const cot_block_search *block, uint32_t kernel, kernel_search *search)
{
    const cot_queries *queries = block->queries;
    const cot_probes probes = queries->probes[kernel];
    const cot_term_row *own = &queries->rows.items[kernel];
    posting_list *lists = search->room.lists;
    size_t postings = 0;
    uint32_t count = 0;
    for (uint32_t i = 0; i < probes.count; i++) {
        const size_t list = block->probes.list_of_term[own->terms[i] >> COT_COUNT_BITS];
        const uint32_t *end = cot_lists_at(&block->postings.lists, list + 1);
        size_t length = cot_lists_length(&block->postings.lists, list);
        if (i >= probes.whole)
            length = (size_t)ceilf((float)length * probes.share);
        lists[count] = (posting_list){end - length, end - length, end, i};
        __builtin_prefetch(end - length);
        postings += length;
        count += length > 0;
    }
    const double scale = (INT16_MAX - 1.0 - probes.count) / probes.weight;
    for (uint32_t i = 0; i < count; i++)
        lists[i].multiplier =
            (uint32_t)(cot_query_weight(queries, own, lists[i].multiplier) * scale);
    search->list_count = count;
    return postings;
}

/* Levels go by the root of the promise, since most promises are small. */
static int16_t least_of_level(uint32_t level)
{
    return (int16_t)(level < COT_NEAREST_LEVELS ? COT_MAX(2 * level * level, 1) : INT16_MAX);
}

static inline void shortlist(kernel_search *search, uint32_t position, int16_t promise)
{
    if (promise < search->least)
        return;
    const uint32_t level = (uint32_t)sqrtf((float)promise / 2);
    search->room.candidates[search->candidate_count++] = position << 8 | level;
    search->shortlist.counts[level]++;
    if (++search->reaching < search->capacity)
        return;
    while (search->reaching >= search->capacity && search->floor < COT_NEAREST_LEVELS)
        search->reaching -= search->shortlist.counts[search->floor++];
    search->least = least_of_level(search->floor);
}

/* Adds up the postings of `width` articles from `start` on, and shortlists the promising ones. Each
 * list is left at its next posting. */
static inline void search_tile(kernel_search *search, uint32_t start, uint32_t width)
{
    int16_t *restrict promises = search->room.promises;
    uint32_t *restrict risen = search->room.risen;
    const uint32_t too_little = (uint32_t)search->least - 1;
    size_t count = 0;
    for (uint32_t i = 0; i < search->list_count; i++) {
        const posting_list list = search->room.lists[i];
        const uint32_t *posting = list.next;
#pragma GCC unroll 4
        for (; posting < list.end; posting++) {
            const uint32_t place = (*posting >> 8) - start;
            if (place >= width)
                break;
            const uint32_t before = (uint16_t)promises[place];
            const uint32_t added = ((*posting & 255) * list.multiplier >> 8) + 1;
            promises[place] = (int16_t)(before + added);
            risen[count] = place;
            count += too_little - before < added;
        }
        search->room.lists[i].next = posting;
        __builtin_prefetch(posting + 16);
    }
    for (size_t i = 0; i < count; i++)
        shortlist(search, start + risen[i], promises[risen[i]]);
}

/* Both leave all promises zero. */
static void search_in_tiles(kernel_search *search, uint32_t article_count)
{
    for (uint32_t start = 0; start < article_count; start += TILE) {
        const uint32_t width = COT_MIN(article_count - start, TILE);
        search_tile(search, start, width);
        memset(search->room.promises, 0, width * sizeof *search->room.promises);
    }
}

static void search_in_wide_tiles(kernel_search *search, uint32_t article_count)
{
    for (uint32_t start = 0; start < article_count; start += WIDE_TILE) {
        search_tile(search, start, WIDE_TILE);
        for (uint32_t i = 0; i < search->list_count; i++) {
            posting_list *list = &search->room.lists[i];
            for (const uint32_t *posting = list->first; posting < list->next; posting++)
                search->room.promises[(*posting >> 8) - start] = 0;
            list->first = list->next;
        }
    }
}

/* Keeps the candidates from the level that fills `quota` up, and drops their levels. */
static uint32_t settle_candidates(const kernel_search *search, uint32_t quota)
{
    uint32_t lowest = search->floor, above = search->reaching;
    for (; above >= quota && lowest < COT_NEAREST_LEVELS; lowest++)
        above -= search->shortlist.counts[lowest];
    uint32_t *candidates = search->room.candidates, kept = 0;
    for (uint32_t i = 0; i < search->candidate_count; i++) {
        const uint32_t candidate = candidates[i];
        candidates[kept] = candidate >> 8;
        kept += (candidate & 255) + 1 >= lowest;
    }
    return kept;
}

COT_WIDE static void insert_hit(cot_hits hits, float similarity, uint32_t pmid)
{
    uint32_t place = 1;
    for (uint32_t i = 0; i < COT_NEIGHBOURS; i++)
        place += hits.similarities[i] > similarity;
    while (place < COT_NEIGHBOURS && hits.similarities[place] == similarity &&
           hits.pmids[place] < pmid)
        place++;
    if (place >= COT_NEIGHBOURS)
        return;
    const size_t after = COT_NEIGHBOURS - 1 - place;
    memmove(hits.pmids + place + 1, hits.pmids + place, after * sizeof pmid);
    memmove(hits.similarities + place + 1, hits.similarities + place, after * sizeof similarity);
    hits.pmids[place] = pmid;
    hits.similarities[place] = similarity;
}

static inline float similarity_of(const cot_queries *queries, const block_worker *room,
                                  const cot_term_row *article)
{
    const uint32_t *locals = (*queries->locals)[article->length];
    uint64_t sum = 0;
#pragma GCC unroll 4
    for (uint32_t i = 0; i < article->count; i++) {
        const uint32_t term = article->terms[i] >> COT_COUNT_BITS;
        sum += (uint64_t)room->weight_of_term[(int32_t)term & room->may_weigh[term % FILTER]] *
               locals[article->terms[i] & COT_COUNT_MASK];
    }
    return (float)(int64_t)sum;
}

static void score_candidates(const cot_block_search *block, uint32_t kernel,
                             const block_worker *room, uint32_t count, cot_hits hits)
{
    const cot_queries *queries = block->queries;
    const cot_term_row own = queries->rows.items[kernel], *articles = block->articles->items;
    const uint32_t *candidates = room->candidates;
    for (uint32_t i = 0; i < count; i++)
        __builtin_prefetch(articles + candidates[i]);
    for (uint32_t i = 0; i < own.count; i++) {
        room->weight_of_term[own.terms[i] >> COT_COUNT_BITS] = cot_query_weight(queries, &own, i);
        room->may_weigh[(own.terms[i] >> COT_COUNT_BITS) % FILTER] = -1;
    }
    for (uint32_t i = 0; i < count + AHEAD; i++) {
        for (size_t line = 0; i < count && line < 8; line++)
            __builtin_prefetch((const char *)articles[candidates[i]].terms + 64 * line);
        if (i < AHEAD)
            continue;
        const cot_term_row *article = &articles[candidates[i - AHEAD]];
        const float similarity = similarity_of(queries, room, article);
        if (similarity >= hits.similarities[COT_NEIGHBOURS - 1] && similarity > 0 &&
            article->pmid != own.pmid)
            insert_hit(hits, similarity, article->pmid);
    }
    for (uint32_t i = 0; i < own.count; i++) {
        room->weight_of_term[own.terms[i] >> COT_COUNT_BITS] = 0;
        room->may_weigh[(own.terms[i] >> COT_COUNT_BITS) % FILTER] = 0;
    }
}

void cot_block_search_run(const cot_block_search *block, uint32_t first, uint32_t end,
                          const cot_nearest *nearest)
{
    const uint32_t article_count = block->articles->count;
    const uint32_t seen = block->articles_before + article_count;
    /* Most of an early shortlist would be displaced later. The root allows for a subject whose
     * articles all come early. */
    const uint32_t quota =
        (uint32_t)fmax(LEAST_QUOTA, block->shortlist * sqrt((double)seen / block->article_count));
#pragma omp parallel for schedule(dynamic, 4)
    for (uint32_t i = first; i < end; i++) {
        const uint32_t kernel = block->kernels[i];
        kernel_search search = {block->workers[omp_get_thread_num()],
                                .floor = COT_MIN(nearest->floors[kernel], COT_NEAREST_LEVELS),
                                .capacity = block->shortlist};
        search.least = least_of_level(search.floor);
        if (block->articles_before > 0) {
            search.shortlist = nearest->shortlists[kernel];
            for (uint32_t level = search.floor; level < COT_NEAREST_LEVELS; level++)
                search.reaching += search.shortlist.counts[level];
        }
        if (find_lists(block, kernel, &search) * DENSE_SHARE < article_count)
            search_in_wide_tiles(&search, article_count);
        else
            search_in_tiles(&search, article_count);
        nearest->floors[kernel] = (uint8_t)search.floor;
        if (seen < block->article_count)
            nearest->shortlists[kernel] = search.shortlist;
        const uint32_t count = settle_candidates(&search, quota);
        if (count > 0)
            score_candidates(block, kernel, &search.room, count, cot_nearest_hits(nearest, kernel));
    }
}

cot_status cot_block_search_prepare(cot_block_search *search, uint32_t block_size, cot_error *err)
{
    cot_arena *arena = &search->arena;
    const size_t threads = (size_t)omp_get_max_threads();
    search->workers = cot_arena_alloc(arena, threads, sizeof *search->workers);
    for (size_t w = 0; !arena->failed && w < threads; w++)
        search->workers[w] = (block_worker){
            cot_arena_adopt(arena, cot_alloc_sparse(WIDE_TILE, sizeof(int16_t))),
            cot_arena_alloc(arena, search->queries->term_count, sizeof(uint32_t)),
            cot_arena_alloc(arena, FILTER, sizeof(int8_t)),
            cot_arena_adopt(arena, cot_alloc_sparse(WIDE_TILE + 1, sizeof(uint32_t))),
            cot_arena_adopt(arena, cot_alloc_sparse(block_size, sizeof(uint32_t))),
            cot_arena_alloc(arena, COT_MAX_PROBES, sizeof(posting_list)),
        };
    return arena->failed ? cot_fail_memory(err)
                         : cot_probe_terms_find(search->queries, search->kernels,
                                                search->kernel_count, &search->probes, err);
}

cot_status cot_block_search_load(cot_block_search *search, const cot_term_rows *articles,
                                 uint32_t articles_before, cot_error *err)
{
    search->articles = articles;
    search->articles_before = articles_before;
    return cot_make_postings(articles, search->queries, &search->probes, &search->postings, err);
}

void cot_block_search_free(cot_block_search *search)
{
    cot_lists_free(&search->postings.lists);
    cot_probe_terms_free(&search->probes);
    cot_arena_free(&search->arena);
}
