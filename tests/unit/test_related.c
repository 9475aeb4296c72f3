#include "check.h"

#include "base/memory.h"
#include "base/random.h"
#include "base/sort.h"
#include "related/method_terms.h"
#include "related/nearest.h"
#include "related/ranked.h"
#include "related/term_numbers.h"

#include <string.h>

TEST(pmra_weights_are_the_published_ones)
{
    assert_close(cot_pmra_local(1, 100), 0.2891, 5e-5);
    assert_close(cot_pmra_local(2, 100), 0.4076, 5e-5);
    assert_close(cot_pmra_local(3, 200), 0.3213, 5e-5);
    assert_close(cot_pmra_local(1, 4000000), 0, 0);
    assert_close(cot_pmra_idf(10, 1000), log(990.5 / 10.5), 1e-12);
    assert_close(cot_pmra_idf(900, 1000), 0, 0);
}

/* The paper's 47,428 kernels, where documents 1, 2 and 3 are neighbours of 2, 740 and 1,873. */
TEST(base_weights_are_the_papers)
{
    enum { KERNELS = 47428 };
    const uint32_t ends[] = {2, 2 + 740, 2 + 740 + 1873};
    const double weights[] = {14.53, 6.00, 4.66};
    cot_lists neighbours = {KERNELS, cot_alloc(KERNELS + 1, sizeof(uint64_t)),
                            cot_alloc(KERNELS, sizeof(uint32_t))};
    for (uint32_t k = 0; k < KERNELS; k++) {
        neighbours.offsets[k + 1] = k + 1;
        neighbours.values[k] = k < ends[0] ? 1 : k < ends[1] ? 2 : k < ends[2] ? 3 : k;
    }
    cot_kernel_vectors vectors;
    cot_error err;
    assert_ok(cot_kernel_vectors_build(&neighbours, &vectors, &err));
    assert_int_equal(vectors.kernels.count, 3);
    for (int i = 0; i < 3; i++)
        assert_close(cot_kernel_norm(&vectors, ends[i] - 1), weights[i], 0.005);
    assert_close(cot_kernel_norm(&vectors, KERNELS - 1), 0, 0);
    cot_kernel_vectors_free(&vectors);
    cot_lists_free(&neighbours);
}

enum { TERMS = 3000, MOST_TERMS = 60, KERNELS = 24, BLOCKS = 3, BLOCK_PMIDS = 200000 };
enum { HITS = COT_NEIGHBOURS - 1 };

/* Low terms are common, and those below `lowest` are not used. */
static cot_term_rows random_rows(cot_random *random, uint32_t count, uint32_t first_pmid,
                                 uint32_t lowest)
{
    cot_term_rows rows = {.count = count};
    rows.items = cot_arena_alloc(&rows.arena, count, sizeof *rows.items);
    uint32_t *terms = cot_arena_alloc(&rows.arena, (size_t)count * MOST_TERMS, sizeof *terms);
    for (uint32_t i = 0; i < count; i++) {
        cot_term_row row = {terms, first_pmid + i, 0,
                            (uint16_t)(20 + cot_random_below(random, 200))};
        for (uint32_t left = cot_random_below(random, MOST_TERMS), term = lowest; left > 0;
             left--) {
            term += 1 + cot_random_below(random, 2 + term / 3);
            if (term < TERMS)
                terms[row.count++] = term << COT_COUNT_BITS | (1 + cot_random_below(random, 4));
        }
        terms += row.count;
        rows.items[i] = row;
    }
    return rows;
}

typedef struct {
    cot_queries queries;
    cot_term_rows blocks[BLOCKS];
    uint32_t articles_of_term[TERMS];
} sample_search;

static void prepare_sample(sample_search *sample, const uint32_t sizes[BLOCKS], uint32_t lowest,
                           double budget)
{
    cot_random random = {sizes[0] + lowest};
    cot_term_census census = {0, TERMS, sample->articles_of_term, budget};
    *sample = (sample_search){.queries.rows = random_rows(&random, KERNELS, 1, lowest)};
    for (uint32_t term = 0; term < TERMS; term++)
        sample->articles_of_term[term] = 1; /* as if the kernels were in the corpus */
    for (uint32_t b = 0; b < BLOCKS; b++) {
        sample->blocks[b] = random_rows(&random, sizes[b], 1 + b * BLOCK_PMIDS, 0);
        census.article_count += sizes[b];
        const cot_term_row *rows = sample->blocks[b].items;
        for (uint32_t i = 0; i < sizes[b]; i++)
            for (uint32_t t = 0; t < rows[i].count; t++)
                sample->articles_of_term[rows[i].terms[t] >> COT_COUNT_BITS]++;
    }
    cot_error err;
    assert_ok(cot_queries_prepare(&sample->queries, &census, &err));
}

static void free_sample(sample_search *sample)
{
    cot_queries_free(&sample->queries);
    for (uint32_t b = 0; b < BLOCKS; b++)
        cot_term_rows_free(&sample->blocks[b]);
}

/* Ascending, after as many zeros as there are too few. */
static void best_by_brute_force(const sample_search *sample, uint32_t kernel, uint64_t *best)
{
    const cot_queries *queries = &sample->queries;
    const cot_term_row *own = &queries->rows.items[kernel];
    uint32_t weights[TERMS] = {0};
    for (uint32_t t = 0; t < own->count; t++)
        weights[own->terms[t] >> COT_COUNT_BITS] = cot_query_weight(queries, own, t);
    cot_pairs all = {0};
    for (uint32_t i = 0; i < HITS; i++)
        cot_pairs_add(&all, 0, 0);
    for (const cot_term_rows *rows = sample->blocks; rows < sample->blocks + BLOCKS; rows++)
        for (uint32_t i = 0; i < rows->count; i++) {
            const cot_term_row row = rows->items[i];
            uint64_t sum = 0;
            for (uint32_t t = 0; t < row.count; t++)
                sum += (uint64_t)weights[row.terms[t] >> COT_COUNT_BITS] *
                       (*queries->locals)[row.length][row.terms[t] & COT_COUNT_MASK];
            const uint64_t hit = cot_ranked((float)sum, row.pmid);
            if (sum > 0 && row.pmid != own->pmid)
                cot_pairs_add(&all, cot_pair_first(hit), cot_pair_second(hit));
        }
    cot_sort_u64(all.items, all.count);
    memcpy(best, all.items + all.count - HITS, HITS * sizeof *best);
    cot_pairs_free(&all);
}

static void compare_with_brute_force(const uint32_t sizes[BLOCKS], uint32_t lowest)
{
    sample_search sample;
    cot_nearest nearest;
    cot_error err;
    uint32_t kernels[KERNELS], with_hits = 0;
    for (uint32_t k = 0; k < KERNELS; k++)
        kernels[k] = k;
    prepare_sample(&sample, sizes, lowest, 1e9);
    assert_ok(cot_nearest_init(&nearest, KERNELS, &err));
    cot_block_search search = {&sample.queries, kernels, KERNELS, sizes[0] + sizes[1] + sizes[2],
                               400};
    assert_ok(cot_block_search_prepare(&search, search.article_count, &err));
    for (uint32_t b = 0, before = 0; b < BLOCKS; before += sizes[b++]) {
        assert_ok(cot_block_search_load(&search, &sample.blocks[b], before, &err));
        cot_block_search_run(&search, 0, KERNELS, &nearest);
    }
    cot_block_search_free(&search);
    for (uint32_t k = 0; k < KERNELS; k++) {
        uint64_t best[HITS];
        best_by_brute_force(&sample, k, best);
        const cot_hits hits = cot_nearest_hits(&nearest, k);
        for (uint32_t rank = 1; rank <= HITS; rank++)
            assert_int_equal(
                hits.pmids[rank] ? cot_ranked(hits.similarities[rank], hits.pmids[rank]) : 0,
                best[HITS - rank]);
        with_hits += best[HITS - 1] > 0;
    }
    assert_true(with_hits > KERNELS / 2);
    cot_nearest_free(&nearest);
    free_sample(&sample);
}

TEST(a_search_that_probes_every_term_equals_brute_force)
{
    compare_with_brute_force((uint32_t[]){40000, 5000, 257}, 0);    /* in tiles */
    compare_with_brute_force((uint32_t[]){20000, 1, 140000}, 1200); /* posting by posting */
    compare_with_brute_force((uint32_t[]){30, 0, 33}, 0);
}

TEST(probes_keep_to_their_budget_and_use_half_of_it)
{
    for (uint32_t budget = 3; budget < 10000; budget *= 5) {
        sample_search sample;
        prepare_sample(&sample, (uint32_t[]){4000, 0, 0}, 0, budget);
        for (uint32_t k = 0; k < KERNELS; k++) {
            const cot_probes probes = sample.queries.probes[k];
            const cot_term_row *own = &sample.queries.rows.items[k];
            double used = 0, useful = 0;
            for (uint32_t i = 0; i < own->count; i++) {
                const double count = sample.articles_of_term[own->terms[i] >> COT_COUNT_BITS];
                used += i < probes.whole ? count : i < probes.count ? count * probes.share : 0;
                useful += count > 1 && count < 2000 ? count : 0;
            }
            assert_true(used < budget * 1.001 && used >= fmin(budget / 2.0, useful));
        }
        free_sample(&sample);
    }
}

TEST(threads_agree_on_the_numbers_of_terms)
{
    enum { DISTINCT = 20000, THREADS = 4 };
    static uint32_t given[THREADS][DISTINCT];
    cot_term_numbers numbers = {0};
#pragma omp parallel for num_threads(THREADS)
    for (int thread = 0; thread < THREADS; thread++) {
        cot_random random = {1};
        for (int i = 0; i < DISTINCT; i += 2) {
            const uint64_t hashes[] = {cot_random_next(&random), cot_random_next(&random)};
            cot_term_numbers_add(&numbers, hashes, 2, &given[thread][i]);
        }
    }
    for (int thread = 1; thread < THREADS; thread++)
        assert_memory_equal(given[thread], given[0], sizeof *given);
    assert_int_equal(cot_sort_unique_u32(given[0], DISTINCT), numbers.count);
    assert_int_equal(given[0][DISTINCT - 1], DISTINCT);
    cot_term_numbers_find(&numbers, (uint64_t[]){7}, 1, given[0]);
    assert_int_equal(given[0][0], 0);
    cot_term_numbers_free(&numbers);
}

TEST(method_phrases_match_whole_words)
{
    cot_method_terms terms = {0};
    cot_error err;
    assert_ok(cot_method_terms_load(NULL, &terms, &err));
    assert_true(cot_title_names_method(&terms, "Exon/Intron structure of a gene"));
    assert_true(cot_title_names_method(&terms, "A fold seen by NMR."));
    assert_false(cot_title_names_method(&terms, "NMRK1 and protocols of care"));
    assert_false(cot_title_names_method(&terms, ""));
    cot_names_free(&terms.phrases);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(pmra_weights_are_the_published_ones),
        cmocka_unit_test(base_weights_are_the_papers),
        cmocka_unit_test(a_search_that_probes_every_term_equals_brute_force),
        cmocka_unit_test(probes_keep_to_their_budget_and_use_half_of_it),
        cmocka_unit_test(threads_agree_on_the_numbers_of_terms),
        cmocka_unit_test(method_phrases_match_whole_words),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
