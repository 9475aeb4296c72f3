#include "network/list_ties.h"

#include "base/error.h"
#include "base/random.h"
#include "base/sort.h"

#include <math.h>

/* List 0 is the user's. A gene has one bit for each list, so one pass over the pairs counts all. */
enum { LISTS = 1000, WORDS = (LISTS + 63) / 64 };

/* Genes are equally studied if they fall in one class. A class ends once it has this many genes and
 * its articles have grown by a fifth. */
enum { FEWEST_IN_CLASS = 10 };

/* Chosen on every other disease of bench/gene_lists.py. */
static const double HUB_PENALTY = 0.3;

typedef struct {
    uint64_t words[WORDS];
} list_set;

static double tie_of(const cot_web *web, uint32_t at)
{
    return sqrt(web->pairs.weights[web->pairs.graph.edge_numbers[at]]);
}

static void deal_class(uint32_t *members, uint32_t count, cot_random *random, list_set *sets)
{
    uint32_t wanted = 0;
    for (uint32_t i = 0; i < count; i++)
        wanted += sets[members[i]].words[0] & 1;
    for (uint32_t list = 1; list < LISTS && wanted > 0; list++) {
        cot_random_sample(random, members, count, wanted);
        for (uint32_t i = 0; i < wanted; i++)
            sets[members[i]].words[list / 64] |= 1ULL << list % 64;
    }
}

/* Each random list takes as many genes of each class as the user's has. */
static void deal_lists(uint32_t *order, uint32_t count, const double *articles, list_set *sets)
{
    cot_sort_by_score(order, count, articles);
    cot_random random = cot_random_stream(0, 0);
    for (uint32_t first = 0, end = 0; first < count; first = end) {
        while (end < count && (end - first < FEWEST_IN_CLASS ||
                               6 * articles[order[end]] > 5 * articles[order[first]] ||
                               articles[order[end]] == articles[order[end - 1]]))
            end++;
        deal_class(order + first, end - first, &random, sets);
    }
}

/* Ties are rounded, so that their sums do not depend on the threads. */
static void count_pairs(const cot_web *web, uint32_t v, const list_set *sets, uint64_t *pairs,
                        uint64_t *ties)
{
    const cot_graph *graph = &web->pairs.graph;
    for (uint32_t at = graph->offsets[v]; at < graph->offsets[v + 1] && graph->neighbours[at] < v;
         at++) {
        const uint64_t tie = (uint64_t)(tie_of(web, at) * 0x1p16);
        for (int word = 0; word < WORDS; word++)
            for (uint64_t both = sets[v].words[word] & sets[graph->neighbours[at]].words[word];
                 both; both &= both - 1) {
                pairs[64 * word + __builtin_ctzll(both)]++;
                ties[64 * word + __builtin_ctzll(both)] += tie;
            }
    }
}

/* For each two of a list's genes that are both neighbours of v, adds 1 over v's degree. */
static void count_detours(const cot_graph *graph, uint32_t v, const list_set *sets, uint64_t *ties)
{
    uint32_t members[LISTS] = {0};
    const uint64_t share = (1 << 24) / COT_MAX(cot_graph_degree(graph, v), 1);
    for (uint32_t at = graph->offsets[v]; at < graph->offsets[v + 1]; at++)
        for (int word = 0; word < WORDS; word++)
            for (uint64_t rest = sets[graph->neighbours[at]].words[word]; rest; rest &= rest - 1) {
                const int list = 64 * word + __builtin_ctzll(rest);
                ties[list] += share * members[list]++;
            }
}

static void compare_lists(const cot_web *web, const list_set *sets, cot_list_test *test)
{
    uint64_t pairs[LISTS] = {0}, ties[LISTS] = {0};
#pragma omp parallel for schedule(dynamic, 16) reduction(+ : pairs, ties)
    for (uint32_t v = 0; v < web->cast.count; v++)
        count_pairs(web, v, sets, pairs, ties);
    /* Many lists have as many pairs, which alone would make p too large. Those with none have no
     * ties to tell them apart either, but may share neighbours. */
    if (pairs[0] == 0) {
#pragma omp parallel for schedule(dynamic, 16) reduction(+ : ties)
        for (uint32_t v = 0; v < web->cast.count; v++)
            count_detours(&web->pairs.graph, v, sets, ties);
    }
    uint64_t as_connected = 1, total = 0;
    for (int list = 1; list < LISTS; list++) {
        as_connected += pairs[list] != pairs[0] ? pairs[list] > pairs[0] : ties[list] >= ties[0];
        total += pairs[list];
    }
    test->pairs = pairs[0];
    test->expected_pairs = (double)total / (LISTS - 1);
    test->p = (double)as_connected / LISTS;
}

cot_status cot_test_list(const cot_web *web, const cot_ledger *ledger, const bool *listed,
                         cot_list_test *test, cot_error *err)
{
    *test = (cot_list_test){.draws = LISTS - 1};
    const uint32_t count = web->cast.count;
    cot_arena arena = {0};
    uint32_t *order = cot_arena_alloc(&arena, count, sizeof *order);
    double *articles = cot_arena_alloc(&arena, count, sizeof *articles);
    list_set *sets = cot_arena_alloc(&arena, count, sizeof *sets);
    const cot_status status = arena.failed ? cot_fail_memory(err) : COT_OK;
    if (status == COT_OK) {
        for (uint32_t v = 0; v < count; v++) {
            order[v] = v;
            articles[v] = (double)cot_lists_length(&ledger->by_gene, web->cast.genes[v]);
            test->genes += sets[v].words[0] = listed[web->cast.genes[v]];
        }
        deal_lists(order, count, articles, sets);
        compare_lists(web, sets, test);
    }
    cot_arena_free(&arena);
    return status;
}

/* With s a gene's sum of ties, a gene scores the sum of tie / sqrt(s) over its listed partners,
 * divided by its own s to the power HUB_PENALTY. */
static void score_connectors(const cot_web *web, const bool *listed, double *sums, double *scores)
{
    const cot_graph *graph = &web->pairs.graph;
    uint32_t members = 0;
    for (uint32_t v = 0; v < graph->vertex_count; v++)
        members += listed[web->cast.genes[v]];
#pragma omp parallel for schedule(dynamic, 64)
    for (uint32_t v = 0; v < graph->vertex_count; v++)
        for (uint32_t at = graph->offsets[v]; at < graph->offsets[v + 1]; at++)
            sums[v] += tie_of(web, at);
#pragma omp parallel for schedule(dynamic, 64)
    for (uint32_t v = 0; v < graph->vertex_count; v++) {
        double towards = 0;
        uint32_t reached = 0;
        for (uint32_t at = graph->offsets[v]; at < graph->offsets[v + 1]; at++)
            if (listed[web->cast.genes[graph->neighbours[at]]]) {
                towards += tie_of(web, at) / sqrt(sums[graph->neighbours[at]]);
                reached++;
            }
        if (reached > (members > 1) && !listed[web->cast.genes[v]])
            scores[v] = towards / pow(sums[v], HUB_PENALTY);
    }
}

cot_status cot_find_connectors(const cot_web *web, const bool *listed, uint32_t *genes,
                               uint32_t *count, cot_error *err)
{
    cot_arena arena = {0};
    double *sums = cot_arena_alloc(&arena, web->cast.count, sizeof *sums);
    double *scores = cot_arena_alloc(&arena, web->cast.count, sizeof *scores);
    uint32_t *order = cot_arena_alloc(&arena, web->cast.count, sizeof *order), found = 0;
    const cot_status status = arena.failed ? cot_fail_memory(err) : COT_OK;
    if (status == COT_OK) {
        score_connectors(web, listed, sums, scores);
        for (uint32_t v = 0; v < web->cast.count; v++)
            if (scores[v] > 0)
                order[found++] = v;
        cot_sort_by_score(order, found, scores);
        *count = COT_MIN(*count, found);
        for (uint32_t i = 0; i < *count; i++)
            genes[i] = web->cast.genes[order[i]];
    }
    cot_arena_free(&arena);
    return status;
}
