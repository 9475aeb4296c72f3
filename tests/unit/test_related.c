#include "check.h"

#include "base/memory.h"
#include "base/random.h"
#include "related/method_terms.h"
#include "related/nearest.h"
#include "related/vectors.h"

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

enum { TERMS = 3000, MOST_TERMS = 120, KERNELS = 24 };

/* Low terms are common. Few `levels` of weight make many ties. */
static cot_term_rows random_rows(cot_random *random, uint32_t count, uint32_t first_pmid,
                                 double heaviest, uint32_t levels)
{
    cot_term_rows rows = {count, cot_alloc(count, sizeof(uint32_t)),
                          cot_alloc(count + 1, sizeof(uint64_t)),
                          cot_alloc((size_t)count * MOST_TERMS, sizeof(cot_term_weight))};
    for (uint32_t i = 0, total = 0; i < count; i++) {
        rows.pmids[i] = first_pmid + i;
        const uint32_t most = cot_random_below(random, MOST_TERMS);
        for (uint32_t n = 0, term = 0; n < most; n++) {
            term += 1 + cot_random_below(random, 2 + term / 5);
            const double share = (1.0 + cot_random_below(random, levels)) / levels;
            if (term < TERMS)
                rows.terms[total++] =
                    (cot_term_weight){term, (uint32_t)(share * heaviest * COT_PMRA_UNIT)};
        }
        rows.offsets[i + 1] = total;
    }
    return rows;
}

/* Frees the kernels and the blocks. */
static void compare_on(cot_term_rows *kernels, cot_term_rows blocks[3], uint32_t depth)
{
    cot_nearest pruned, plain;
    cot_error err;
    assert_ok(cot_nearest_init(&pruned, KERNELS, depth, &err));
    assert_ok(cot_nearest_init(&plain, KERNELS, depth, &err));
    for (uint32_t b = 0; b < 3; b++) {
        assert_ok(cot_nearest_search(&pruned, kernels, &blocks[b], TERMS, &err));
        assert_ok(cot_nearest_search_plainly(&plain, kernels, &blocks[b], TERMS, &err));
        cot_term_rows_free(&blocks[b]);
    }
    uint32_t total = 0;
    for (uint32_t k = 0; k < KERNELS; k++) {
        uint32_t found[COT_NEIGHBOURS], expected[COT_NEIGHBOURS];
        const uint32_t count = cot_nearest_take(&plain, k, expected);
        assert_int_equal(cot_nearest_take(&pruned, k, found), count);
        assert_memory_equal(found, expected, count * sizeof *found);
        total += count;
    }
    assert_true(total > 0);
    cot_nearest_free(&pruned);
    cot_nearest_free(&plain);
    cot_term_rows_free(kernels);
}

/* Later blocks have lower PMIDs, so their ties must displace earlier hits. */
static uint32_t first_pmid_of(uint32_t block)
{
    return (2 - block) * 20000;
}

static void compare_searches(uint64_t seed, uint32_t depth, uint32_t levels, double heaviest,
                             const uint32_t block_sizes[3])
{
    cot_random random = {seed};
    cot_term_rows kernels = random_rows(&random, KERNELS, 1, 18, levels), blocks[3];
    for (uint32_t b = 0; b < 3; b++)
        blocks[b] = random_rows(&random, block_sizes[b], first_pmid_of(b), heaviest, levels);
    compare_on(&kernels, blocks, depth);
}

TEST(the_pruned_search_equals_brute_force)
{
    compare_searches(1, 99, 1000, 0.6, (uint32_t[]){COT_NEAREST_BLOCK, 5000, 257});
    compare_searches(2, 99, 1, 1, (uint32_t[]){3000, 0, 3000});
    compare_searches(3, 99, 1000, 0.001, (uint32_t[]){1000, 1000, 1000});
    for (uint32_t seed = 4; seed < 40; seed++)
        compare_searches(seed, 1 + seed * 7 % 99, 1 + seed % 4, 1,
                         (uint32_t[]){seed, seed * 20, 1 + seed % 3});
}

/* An article in proportion to its kernel meets the bound on the rows that are skipped exactly. Each
 * block's copies beat those of the last by a hair, or tie with them. */
TEST(copies_of_a_kernel_survive_the_tightest_bound)
{
    for (uint64_t seed = 1; seed <= 6; seed++) {
        cot_random random = {seed};
        cot_term_rows kernels = random_rows(&random, KERNELS, 50000, 8, 1000), blocks[3];
        for (uint32_t b = 0; b < 3; b++) {
            cot_random same = {seed};
            blocks[b] = random_rows(&same, 4000, first_pmid_of(b), 0.3, 1000);
            for (uint64_t at = 0; at < kernels.offsets[KERNELS]; at++)
                blocks[b].terms[at].weight = kernels.terms[at].weight / 9 + b / 2 * 64;
        }
        compare_on(&kernels, blocks, 1);
    }
}

TEST(method_phrases_match_whole_words)
{
    cot_names terms = {0};
    cot_error err;
    assert_ok(cot_method_terms_load(NULL, &terms, &err));
    assert_true(cot_title_names_method(&terms, "Exon/Intron structure of a gene"));
    assert_true(cot_title_names_method(&terms, "A fold seen by NMR."));
    assert_false(cot_title_names_method(&terms, "NMRK1 and protocols of care"));
    assert_false(cot_title_names_method(&terms, ""));
    cot_names_free(&terms);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(pmra_weights_are_the_published_ones),
        cmocka_unit_test(base_weights_are_the_papers),
        cmocka_unit_test(the_pruned_search_equals_brute_force),
        cmocka_unit_test(copies_of_a_kernel_survive_the_tightest_bound),
        cmocka_unit_test(method_phrases_match_whole_words),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
