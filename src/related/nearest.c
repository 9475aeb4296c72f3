/* Exact search, pruned by upper bounds.
 *
 * An abstract is a query of some ninety terms, none of them decisive, so methods that skip postings
 * skip few. Instead 16-bit sums bound a kernel's similarity to all articles of a block at once.
 * Postings come first, then rows, heaviest first. The rows that remain can add no more than the
 * product of the kernel's and the article's lengths over them (Cauchy-Schwarz). Once that leaves
 * few articles able to reach the kernel's worst hit, only those go on, and the last of them are
 * scored in full. The larger the corpus, the better the worst hit and the sooner that is. */
#include "related/nearest.h"

#include "base/error.h"
#include "base/sort.h"
#include "machine/cpu.h"
#include "related/inverted_block.h"
#include "related/ranked.h"

#include <endian.h>

enum {
    ROWS_AT_ONCE = 6,
    SCAN = 64,       /* bounds that are tested together */
    FEW_SHARE = 256, /* one of this many articles is cheaper to follow alone than in whole rows */
    FEW_SPARE = 8,   /* allows for a crowd at the start of a block */
    AHEAD = 3,       /* candidates fetched before they are scored */
    UNBOUNDED = UINT16_MAX,
};

/* A row of one of the kernel's terms. */
typedef struct {
    uint32_t row;
    uint16_t multiplier;
    /* This row and the later ones add at most rest * steps / 256, with the steps of this tier. */
    uint8_t tier;
    uint16_t rest; /* or UNBOUNDED */
} row_use;

typedef struct {
    uint32_t pmid, term_count, depth;
    const cot_term_weight *terms;
    uint64_t *hits;
    uint32_t *weight_of_term; /* the thread's scratch, zero between queries */
    bool weights_spread;
    double scale; /* from a weight to its multiplier */
    uint32_t row_count;
} kernel_query;

/* One thread's room for one kernel's search of a block. */
typedef struct {
    uint16_t bounds[COT_NEAREST_BLOCK];
    uint16_t candidates[COT_NEAREST_BLOCK];
    uint32_t candidate_count;
    row_use uses[]; /* then ROWS_AT_ONCE that are zero */
} workspace;

cot_status cot_nearest_init(cot_nearest *nearest, uint32_t kernel_count, uint32_t depth,
                            cot_error *err)
{
    *nearest = (cot_nearest){kernel_count, depth,
                             cot_alloc((size_t)kernel_count * depth, sizeof *nearest->hits)};
    return nearest->hits ? COT_OK : cot_fail_memory(err);
}

void cot_nearest_free(cot_nearest *nearest)
{
    free(nearest->hits);
    *nearest = (cot_nearest){0};
}

uint32_t cot_nearest_take(cot_nearest *nearest, uint32_t kernel, uint32_t *pmids)
{
    uint64_t *hits = nearest->hits + (size_t)kernel * nearest->depth;
    cot_sort_u64(hits, nearest->depth);
    uint32_t count = 0;
    for (uint32_t i = nearest->depth; i > 0 && hits[i - 1]; i--)
        pmids[count++] = cot_ranked_item(hits[i - 1]);
    return count;
}

static void replace_worst(uint64_t *heap, uint32_t depth, uint64_t hit)
{
    uint32_t place = 0;
    for (uint32_t child = 1; child < depth; child = 2 * place + 1) {
        child += heap[COT_MIN(child + 1, depth - 1)] < heap[child];
        if (heap[child] >= hit)
            break;
        heap[place] = heap[child];
        place = child;
    }
    heap[place] = hit;
}

static kernel_query begin_query(cot_nearest *nearest, const cot_term_rows *kernels, uint32_t kernel,
                                uint32_t *weight_of_term)
{
    return (kernel_query){
        .pmid = kernels->pmids[kernel],
        .term_count = (uint32_t)(kernels->offsets[kernel + 1] - kernels->offsets[kernel]),
        .depth = nearest->depth,
        .terms = kernels->terms + kernels->offsets[kernel],
        .hits = nearest->hits + (size_t)kernel * nearest->depth,
        .weight_of_term = weight_of_term,
    };
}

static void end_query(const kernel_query *query)
{
    for (uint32_t i = 0; query->weights_spread && i < query->term_count; i++)
        query->weight_of_term[query->terms[i].term] = 0;
}

static void score_article(kernel_query *query, const cot_term_rows *articles, uint32_t position)
{
    for (uint32_t i = 0; !query->weights_spread && i < query->term_count; i++)
        query->weight_of_term[query->terms[i].term] = query->terms[i].weight;
    query->weights_spread = true;

    uint64_t sum = 0;
    for (uint64_t i = articles->offsets[position]; i < articles->offsets[position + 1]; i++)
        sum += (uint64_t)query->weight_of_term[articles->terms[i].term] * articles->terms[i].weight;
    const uint64_t hit = cot_ranked((float)sum, articles->pmids[position]);
    if (sum > 0 && hit > query->hits[0] && articles->pmids[position] != query->pmid)
        replace_worst(query->hits, query->depth, hit);
}

cot_status cot_nearest_search_plainly(cot_nearest *nearest, const cot_term_rows *kernels,
                                      const cot_term_rows *block, uint32_t term_count,
                                      cot_error *err)
{
    uint32_t *weight_of_term = cot_alloc(term_count, sizeof *weight_of_term);
    if (!weight_of_term)
        return cot_fail_memory(err);
    for (uint32_t kernel = 0; kernel < kernels->count; kernel++) {
        kernel_query query = begin_query(nearest, kernels, kernel, weight_of_term);
        for (uint32_t position = 0; position < block->count; position++)
            score_article(&query, block, position);
        end_query(&query);
    }
    free(weight_of_term);
    return COT_OK;
}

static inline uint16_t multiply_high(uint16_t a, uint16_t b)
{
    return (uint16_t)((uint32_t)a * b >> 16);
}

/* Starts the bounds from the postings, and lists the rows. The multipliers sum to 65535 at most and
 * a term adds no more than its own, so nothing wraps. */
static inline void add_postings(kernel_query *query, const cot_inverted_block *block,
                                workspace *work)
{
    uint64_t total = 1;
    for (uint32_t i = 0; i < query->term_count; i++) {
        const uint32_t first = block->places[query->terms[i].term].first;
        __builtin_prefetch(block->positions + first);
        __builtin_prefetch(block->levels + first);
        total += query->terms[i].weight;
    }
    query->scale = (double)(UINT16_MAX - query->term_count) / (double)total;

    memset(work->bounds, 0, block->width * sizeof *work->bounds);
    for (uint32_t i = 0; i < query->term_count; i++) {
        const cot_term_place place = block->places[query->terms[i].term];
        const uint32_t multiplier = (uint32_t)(query->terms[i].weight * query->scale) + 1;
        const uint16_t *positions = block->positions + place.first;
        const uint8_t *levels = block->levels + place.first;
#pragma GCC unroll 4
        for (size_t p = 0; p < place.count; p++)
            work->bounds[positions[p]] += (uint16_t)((levels[p] * multiplier >> 8) + 1);
        work->uses[query->row_count] = (row_use){place.row, (uint16_t)multiplier};
        query->row_count += place.row != 0;
    }
    memset(work->uses + query->row_count, 0, ROWS_AT_ONCE * sizeof *work->uses);
}

static inline void bound_rests(const cot_inverted_block *block, row_use *uses, uint32_t count)
{
    uint32_t square = 0;
    uint8_t tier = 0;
    for (row_use *use = uses + count; use > uses;) {
        use--;
        square += (uint32_t)use->multiplier * use->multiplier;
        use->tier = tier = COT_MAX(tier, block->tier_of_row[use->row]);
        const float rest = sqrtf((float)square) * block->tiers[tier].step + 1;
        use->rest = (uint16_t)COT_MIN(rest, UNBOUNDED);
    }
}

/* Using a whole word for its high byte saves a mask, and only raises the bound. */
static inline void add_rows(const cot_inverted_block *block, const row_use *uses,
                            uint16_t *restrict low, uint16_t *restrict high)
{
    const size_t half = block->width / 2;
    const uint16_t *rows[ROWS_AT_ONCE];
    uint16_t multipliers[ROWS_AT_ONCE];
    for (int r = 0; r < ROWS_AT_ONCE; r++) {
        rows[r] = cot_block_row(block, uses[r].row);
        multipliers[r] = uses[r].multiplier;
    }
#pragma omp simd
    for (size_t i = 0; i < half; i++) {
        uint16_t low_sum = low[i], high_sum = high[i];
        for (int r = 0; r < ROWS_AT_ONCE; r++) {
            low_sum += multiply_high((uint16_t)(rows[r][i] << 8), multipliers[r]);
            high_sum += multiply_high(rows[r][i], multipliers[r]);
        }
        low[i] = low_sum;
        high[i] = high_sum;
    }
}

/* Adds the same rows for the candidates alone, and keeps those that can still reach `least`. */
static inline void narrow_candidates(const cot_inverted_block *block, const row_use *uses,
                                     uint16_t least, workspace *work)
{
    const uint32_t count = work->candidate_count;
    for (uint32_t c = 0; c < count; c++) {
        const cot_row_place place = cot_block_row_place(block, work->candidates[c]);
        uint32_t sum = 0;
        for (int r = 0; r < ROWS_AT_ONCE; r++)
            sum +=
                ((uint32_t)cot_block_row(block, uses[r].row)[place.word] >> place.shift & 0xffU) *
                uses[r].multiplier;
        work->bounds[work->candidates[c]] += (uint16_t)(sum >> 8);
    }
    const row_use next = uses[ROWS_AT_ONCE];
    const uint8_t *steps = block->tiers[next.tier].steps;
    uint32_t kept = 0;
    for (uint32_t c = 0; c < count; c++) {
        const uint16_t position = work->candidates[kept] = work->candidates[c];
        kept += work->bounds[position] + (steps[position] * next.rest >> 8) >= least;
    }
    work->candidate_count = kept;
}

/* Bit 8 * i + j says whether article i + 8 * j can reach `least`. */
static inline uint64_t mark_reaching(const uint16_t *bounds, const uint8_t *steps, uint16_t rest,
                                     uint16_t least)
{
    uint8_t reaches[SCAN];
#pragma omp simd
    for (size_t i = 0; i < SCAN; i++) {
        const uint16_t lacking = (uint16_t)(least - COT_MIN(least, bounds[i]));
        reaches[i] = multiply_high((uint16_t)(steps[i] << 8), rest) >= lacking;
    }
    uint64_t marks = 0;
    for (size_t j = 0; j < SCAN / 8; j++) {
        uint64_t eight;
        memcpy(&eight, reaches + 8 * j, sizeof eight);
        marks |= le64toh(eight) << j;
    }
    return marks;
}

/* Lists the articles that can reach `least` with the rows from `next` on. While there are such
 * rows, it gives up and returns false as soon as those articles prove not to be few. */
static inline bool list_candidates(const cot_inverted_block *block, const row_use *next,
                                   uint16_t least, workspace *work)
{
    if (next->rest == UNBOUNDED)
        return false;
    const uint8_t *steps = block->tiers[next->tier].steps;
    const uint16_t rest = next->rest;
    const uint32_t article_count = block->articles->count;
    uint32_t count = 0;
    for (uint32_t first = 0; first < article_count; first += SCAN) {
        uint64_t marks = mark_reaching(work->bounds + first, steps + first, rest, least);
        for (; marks; marks &= marks - 1) {
            const uint32_t bit = (uint32_t)__builtin_ctzll(marks);
            const uint32_t position = first + bit / 8 + bit % 8 * 8;
            work->candidates[count] = (uint16_t)position;
            count += position < article_count;
        }
        if (count > first / FEW_SHARE + FEW_SPARE && next->row)
            return false;
    }
    work->candidate_count = count;
    return true;
}

/* No article with a lower bound can be a hit. Each row's product was rounded down by under 1, and
 * without rows a bound of 0 means that no term is shared. */
static uint16_t least_useful_bound(const kernel_query *query)
{
    const double bound =
        cot_ranked_score(query->hits[0]) / COT_PMRA_UNIT * query->scale * COT_BLOCK_LEVELS / 256;
    const double least = COT_MAX(query->row_count == 0, bound - query->row_count - 1);
    return (uint16_t)COT_MIN(least, UINT16_MAX);
}

static inline void prefetch_article(const cot_term_rows *articles, uint32_t position)
{
    for (uint64_t i = articles->offsets[position]; i < articles->offsets[position + 1];
         i += 64 / sizeof *articles->terms)
        __builtin_prefetch(articles->terms + i);
}

/* Scores the candidates that may be hits, among those with bounds below `limit`. */
static inline void score_candidates(kernel_query *query, const cot_term_rows *articles,
                                    const workspace *work, uint32_t limit)
{
    const uint32_t count = work->candidate_count;
    for (uint32_t i = 0; i < count; i++)
        __builtin_prefetch(articles->offsets + work->candidates[i]);
    for (uint32_t i = 0; i < count + AHEAD; i++) {
        if (i < count && work->bounds[work->candidates[i]] < limit)
            prefetch_article(articles, work->candidates[i]);
        if (i < AHEAD)
            continue;
        const uint16_t position = work->candidates[i - AHEAD], bound = work->bounds[position];
        if (bound < limit && bound >= least_useful_bound(query))
            score_article(query, articles, position);
    }
}

/* A bound that a little over `depth` articles reach. Scoring those first fills an empty heap with
 * hits that mostly stay. */
static inline uint16_t promising_bound(const uint16_t *bounds, uint32_t width, uint32_t depth)
{
    uint16_t highest[COT_BLOCK_STRIP] = {0};
    for (size_t first = 0; first < width; first += COT_BLOCK_STRIP)
        for (size_t i = 0; i < COT_BLOCK_STRIP; i++)
            highest[i] = COT_MAX(highest[i], bounds[first + i]);
    uint16_t bound = 0;
    for (uint16_t bit = 1 << 15; bit; bit >>= 1) {
        uint16_t reaching = 0;
        for (size_t i = 0; i < COT_BLOCK_STRIP; i++)
            reaching = (uint16_t)(reaching + (highest[i] >= (uint16_t)(bound | bit)));
        bound |= reaching >= depth ? bit : 0;
    }
    return bound;
}

static inline void search_block(kernel_query *query, const cot_inverted_block *block,
                                workspace *work)
{
    add_postings(query, block, work);
    bound_rests(block, work->uses, query->row_count);
    const bool has_worst = query->hits[0] != 0;
    const uint16_t least = least_useful_bound(query);
    const row_use *next = work->uses;
    for (; next->row && !(has_worst && list_candidates(block, next, least, work));
         next += ROWS_AT_ONCE)
        add_rows(block, next, work->bounds, work->bounds + block->width / 2);

    uint32_t limit = UINT32_MAX;
    if (!has_worst) {
        const uint16_t promising = promising_bound(work->bounds, block->width, query->depth);
        list_candidates(block, next, COT_MAX(least, promising), work);
        score_candidates(query, block->articles, work, limit);
        limit = promising;
    }
    if (!next->row)
        list_candidates(block, next, least_useful_bound(query), work);
    for (; next->row; next += ROWS_AT_ONCE)
        narrow_candidates(block, next, least, work);
    score_candidates(query, block->articles, work, limit);
}

typedef void block_searcher(kernel_query *query, const cot_inverted_block *block, workspace *work);

__attribute__((flatten)) static void
search_portably(kernel_query *query, const cot_inverted_block *block, workspace *work)
{
    search_block(query, block, work);
}

#ifdef __x86_64__
__attribute__((flatten, target("avx2,bmi,bmi2"))) static void
search_with_avx2(kernel_query *query, const cot_inverted_block *block, workspace *work)
{
    search_block(query, block, work);
}
#else
#define search_with_avx2 search_portably
#endif

cot_status cot_nearest_search(cot_nearest *nearest, const cot_term_rows *kernels,
                              const cot_term_rows *block, uint32_t term_count, cot_error *err)
{
    cot_kernel instructions;
    if (cot_cpu_choose(COT_KERNEL_AUTO, &instructions, err) != COT_OK)
        return err->status;
    if (block->count == 0)
        return COT_OK;
    block_searcher *search =
        instructions == COT_KERNEL_PORTABLE ? search_portably : search_with_avx2;
    cot_arena arena = {0};
    cot_inverted_block inverted;
    bool failed = !cot_invert_block(block, term_count, &arena, &inverted);
    if (!failed) {
#pragma omp parallel reduction(|| : failed)
        {
            uint32_t *weight_of_term = cot_alloc(term_count, sizeof *weight_of_term);
            workspace *work = cot_alloc_aligned(
                64, sizeof *work + ((size_t)term_count + ROWS_AT_ONCE) * sizeof *work->uses);
            failed = !weight_of_term || !work;
#pragma omp for schedule(dynamic, 16)
            for (uint32_t kernel = 0; kernel < kernels->count; kernel++) {
                kernel_query query = begin_query(nearest, kernels, kernel, weight_of_term);
                if (failed || query.term_count == 0)
                    continue;
                search(&query, &inverted, work);
                end_query(&query);
            }
            free(weight_of_term);
            free(work);
        }
    }
    cot_arena_free(&arena);
    return failed ? cot_fail_memory(err) : COT_OK;
}
