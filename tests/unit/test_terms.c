#include "check.h"

#include "base/memory.h"
#include "text/stop_words.h"
#include "text/term_matrix.h"

#include <omp.h>
#include <stdio.h>
#include <string.h>

static cot_status read_text(void *texts, unsigned worker, uint32_t document, cot_term_sink *sink,
                            cot_error *err)
{
    (void)worker;
    const char *text = ((const char **)texts)[document];
    if (!text)
        return cot_fail(err, COT_ERR_INPUT, "no text");
    if (strncmp(text, "mesh:", 5) == 0)
        cot_term_sink_add_term(sink, text, strlen(text), 2);
    else
        cot_term_sink_add_text(sink, text, strlen(text), 1);
    return COT_OK;
}

/* Compares with "spelling=count ..." for each document, closed by a bar. */
static void expect_terms(const char **texts, uint32_t count, cot_term_options options,
                         const char *expected)
{
    cot_term_matrix matrix;
    cot_error err;
    const cot_document_source source = {count, read_text, texts};
    options.spell = true;
    assert_ok(cot_term_matrix_build(&source, &options, &matrix, &err));
    cot_buffer found = {0};
    for (uint32_t i = 0; i < count; i++) {
        for (size_t at = matrix.documents.offsets[i]; at < matrix.documents.offsets[i + 1]; at++)
            cot_buffer_format(&found, "%s=%g ",
                              cot_names_at(&matrix.spellings, matrix.documents.values[at]),
                              matrix.counts[at]);
        cot_buffer_append_text(&found, "|");
    }
    assert_string_equal(cot_buffer_text(&found), expected);
    cot_buffer_free(&found);
    cot_term_matrix_free(&matrix);
}

TEST(stop_words_are_whole_words)
{
    assert_true(cot_is_stop_word("a", 1) && cot_is_stop_word("yourselves", 10));
    assert_true(cot_is_stop_word("theory", 3));
    assert_false(cot_is_stop_word("theory", 6) || cot_is_stop_word("", 0));
}

TEST(words_are_folded_and_filtered)
{
    const char *texts[] = {"The Cells and 12 cells, x p53 CAFÉ", "", "mesh:D1"};
    expect_terms(texts, 3, (cot_term_options){0}, "cafe=1 cells=2 p53=1 ||mesh:D1=2 |");
    expect_terms(texts, 1, (cot_term_options){.keep_stop_words = true},
                 "and=1 cafe=1 cells=2 p53=1 the=1 |");
}

TEST(a_stem_is_spelled_as_its_commonest_word)
{
    const char *texts[] = {"walked walking", "walking libraries"};
    expect_terms(texts, 2, (cot_term_options){.stem = true}, "walking=2 |libraries=1 walking=1 |");
}

TEST(limits_count_documents)
{
    const char *texts[] = {"gene rare rare pair", "gene pair", "gene"};
    expect_terms(texts, 3, (cot_term_options){.min_documents = 2, .max_documents = 2},
                 "pair=1 |pair=1 ||");
}

TEST(bigrams_see_one_period_between_sentences)
{
    const char *texts[] = {"Cells grow, 0.5 fast!? It is. Cells grow."};
    expect_terms(texts, 1, (cot_term_options){.bigrams = true},
                 ". cells=1 cells grow=2 fast .=1 grow .=1 grow fast=1 |");
}

TEST(threads_leave_no_trace)
{
    enum { COUNT = 3000 };
    static char storage[COUNT][64];
    const char *texts[COUNT];
    for (int i = 0; i < COUNT; i++) {
        snprintf(storage[i], sizeof storage[i], "w%d w%d %s and more padding", i % 97, i * 7 % 1013,
                 i % 3 ? "walking" : "walked");
        texts[i] = storage[i];
    }
    const cot_document_source source = {COUNT, read_text, texts};
    const cot_term_options options = {.stem = true, .spell = true, .min_documents = 4};
    cot_term_matrix found[2];
    cot_error err;
    for (int i = 0; i < 2; i++) {
        omp_set_num_threads(1 + 3 * i);
        assert_ok(cot_term_matrix_build(&source, &options, &found[i], &err));
    }
    const size_t total = cot_lists_total(&found[0].documents);
    assert_int_equal(total, cot_lists_total(&found[1].documents));
    assert_memory_equal(found[0].documents.values, found[1].documents.values, 4 * total);
    assert_memory_equal(found[0].counts, found[1].counts, 4 * total);
    assert_memory_equal(found[0].spellings.text.data, found[1].spellings.text.data,
                        found[0].spellings.text.length);
    cot_term_matrix_free(&found[0]);
    cot_term_matrix_free(&found[1]);

    texts[2000] = NULL;
    assert_int_equal(cot_term_matrix_build(&source, &options, found, &err), COT_ERR_INPUT);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(stop_words_are_whole_words),
        cmocka_unit_test(words_are_folded_and_filtered),
        cmocka_unit_test(a_stem_is_spelled_as_its_commonest_word),
        cmocka_unit_test(limits_count_documents),
        cmocka_unit_test(bigrams_see_one_period_between_sentences),
        cmocka_unit_test(threads_leave_no_trace),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
