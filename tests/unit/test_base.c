#include "base/memory.h"
#include "base/names.h"
#include "base/number.h"
#include "base/output.h"
#include "base/pairs.h"
#include "base/pool.h"
#include "base/random.h"
#include "base/record.h"
#include "base/share.h"
#include "base/sort.h"
#include "check.h"

#include <omp.h>
#include <stdlib.h>

static int compare_u64(const void *left, const void *right)
{
    return COT_COMPARE(*(const uint64_t *)left, *(const uint64_t *)right);
}

TEST(radix_sort_agrees_with_qsort)
{
    enum { MOST = 5000 };
    static uint64_t wide[MOST], expected[MOST];
    static uint32_t narrow[MOST];
    for (unsigned bits = 1; bits <= 64; bits++) {
        cot_random random = cot_random_stream(1, bits);
        const size_t count = cot_random_below(&random, MOST);
        for (size_t i = 0; i < count; i++) {
            wide[i] = expected[i] = cot_random_next(&random) >> (64 - bits);
            narrow[i] = (uint32_t)wide[i];
        }
        qsort(expected, count, sizeof *expected, compare_u64);
        for (size_t rank = 0; rank < count; rank += count / 3 + 1)
            assert_int_equal(cot_select_u64(wide, count, rank), expected[rank]);
        cot_sort_u64(wide, count);
        cot_sort_u32(narrow, count);
        assert_memory_equal(wide, expected, count * sizeof *wide);
        for (size_t i = 0; i < count && bits <= 32; i++)
            assert_int_equal(narrow[i], expected[i]);
    }
}

static void write_real_row(FILE *stream, const void *values, size_t row)
{
    cot_write_real(stream, ((const double *)values)[row]);
    putc('\n', stream);
}

TEST(rows_from_many_threads_are_what_printf_writes)
{
    enum { ROWS = 20001 };
    static double values[ROWS] = {1e-4, 0.1, 0.99999999996, 0.099999999996, 0x1p-11, 0x3p-11};
    cot_random random = {1};
    cot_buffer expected = {0};
    for (size_t i = 0; i < ROWS; i++) {
        if (values[i] == 0) /* multiples of 2^-14 have exact halves to round */
            values[i] = i % 2 ? pow(10, 1 - 6 * cot_random_unit(&random))
                              : cot_random_below(&random, 1 << 14) * 0x1p-14;
        cot_buffer_format(&expected, "%.10g\n", values[i]);
    }
    omp_set_num_threads(3);
    char *text = NULL;
    FILE *stream = open_memstream(&text, &(size_t){0});
    cot_write_rows(stream, ROWS, 100, write_real_row, values);
    fclose(stream);
    assert_string_equal(text, expected.data);
    free(text);
    cot_buffer_free(&expected);
}

TEST(pairs_grouped_by_many_threads_keep_their_order)
{
    enum { PAIRS = 300000, LISTS = 1000 };
    cot_random random = {1};
    cot_pairs pairs = {0};
    for (uint32_t i = 0; i < PAIRS; i++)
        cot_pairs_add(&pairs, cot_random_below(&random, LISTS), i);
    omp_set_num_threads(3);
    cot_lists lists, inverse;
    assert_ok(cot_pairs_group(&pairs, LISTS, &lists, &(cot_error){0}));
    assert_ok(cot_lists_invert(&lists, PAIRS, &inverse, &(cot_error){0}));
    uint32_t seen[LISTS] = {0};
    for (uint32_t i = 0; i < PAIRS; i++) {
        const uint32_t list = cot_pair_first(pairs.items[i]);
        assert_int_equal(cot_lists_at(&lists, list)[seen[list]++], i);
        assert_int_equal(*cot_lists_at(&inverse, i), list);
    }
    cot_lists_free(&lists);
    cot_lists_free(&inverse);
    cot_pairs_free(&pairs);
}

TEST(a_sort_by_many_threads_agrees_with_qsort)
{
    enum { COUNT = 50001 };
    static uint64_t values[COUNT], expected[COUNT];
    omp_set_num_threads(3);
    for (unsigned bits = 1; bits <= 64; bits *= 4) {
        cot_random random = {bits};
        for (size_t i = 0; i < COUNT; i++)
            values[i] = expected[i] = cot_random_next(&random) >> (64 - bits);
        qsort(expected, COUNT, sizeof *expected, compare_u64);
        assert_true(cot_sort_shared(values, COUNT));
        assert_memory_equal(values, expected, sizeof values);
    }
}

static bool is_multiple(const void *step, size_t item)
{
    return item % *(const size_t *)step == 0;
}

TEST(picked_items_come_in_order)
{
    omp_set_num_threads(3);
    for (size_t total = 0, step = 1; total < 200000; total = 7 * total + 1, step++) {
        size_t count = 0;
        uint32_t *picked = cot_pick(total, is_multiple, &step, &count);
        assert_int_equal(count, (total + step - 1) / step);
        for (size_t i = 0; i < count; i++)
            assert_int_equal(picked[i], i * step);
        free(picked);
    }
}

TEST(copies_in_a_pool_keep_apart)
{
    enum { COUNT = 2000 };
    static uint16_t numbers[2 * COUNT], *copies[COUNT];
    for (size_t i = 0; i < COT_COUNT(numbers); i++)
        numbers[i] = (uint16_t)i;
    cot_pool pool = {0};
#pragma omp parallel for num_threads(3)
    for (size_t i = 0; i < COUNT; i++)
        copies[i] = cot_pool_copy(&pool, numbers + i, i, sizeof *numbers);
    for (size_t i = 0; i < COUNT; i++) {
        assert_int_equal((uintptr_t)copies[i] % sizeof(uint64_t), 0);
        assert_memory_equal(copies[i], numbers + i, i * sizeof *numbers);
    }
    cot_pool_free(&pool);
}

TEST(names_keep_their_numbers_as_the_table_grows)
{
    cot_names names = {0};
    char name[16];
    for (int pass = 0; pass < 2; pass++)
        for (uint32_t i = 0; i < 1000; i++) {
            const size_t length = (size_t)snprintf(name, sizeof name, "G%u", i);
            assert_int_equal(cot_names_add(&names, name, length), i);
            assert_string_equal(cot_names_at(&names, i), name);
        }
    assert_int_equal(cot_names_find(&names, "G77", 3), 77);
    assert_int_equal(cot_names_find(&names, "G", 1), COT_NONE);
    cot_names_free(&names);
}

TEST(numbers_are_read_as_typed_or_refused)
{
    const struct {
        const char *text;
        cot_number_form form;
        double value;
    } cases[] = {
        {"1.5e3", COT_NUMBER_OK, 1500},  {"12,5", COT_NUMBER_OK, 12.5},
        {"0,125", COT_NUMBER_OK, .125},  {"\u22123", COT_NUMBER_OK, -3},
        {"1,234", COT_NUMBER_AMBIGUOUS}, {"n/a", COT_NUMBER_MISSING},
        {"inf", COT_NUMBER_INVALID},     {"1e999", COT_NUMBER_INVALID},
        {"--1", COT_NUMBER_INVALID},     {"0x10", COT_NUMBER_INVALID},
    };
    for (size_t i = 0; i < COT_COUNT(cases); i++) {
        double value = 0;
        assert_int_equal(cot_parse_number(cases[i].text, false, &value), cases[i].form);
        if (cases[i].form == COT_NUMBER_OK)
            assert_close(value, cases[i].value, 0);
    }
}

TEST(decimals_are_rounded_as_strtod_rounds_them)
{
    cot_random random = cot_random_stream(1, 0);
    for (int i = 0; i < 20000; i++) {
        char text[64];
        snprintf(text, sizeof text, "%.*f", i % 17,
                 (cot_random_unit(&random) - 0.5) * pow(10, i % 7));
        double value = 0;
        assert_int_equal(cot_parse_number(text, false, &value), COT_NUMBER_OK);
        assert_close(value, strtod(text, NULL), 0);
    }
}

TEST(quoted_cells_are_told_from_prose_that_opens_with_a_quote)
{
    const char text[] = "\"a,\"\"b\"\"\nc\", \"Hot\" spots ,,\r\nnext";
    cot_record record = {0};
    const cot_dialect commas = {.separator = ','};
    assert_int_equal(cot_record_split(&record, (cot_window){text, sizeof text - 1, true}, commas),
                     COT_SPLIT_DONE);
    assert_int_equal(record.count, 2);
    assert_int_equal(record.lines, 2);
    assert_string_equal(record.cells[0], "a,\"b\"\nc");
    assert_string_equal(record.cells[1], "\"Hot\" spots");
    assert_string_equal(text + record.bytes, "next");
    assert_int_equal(cot_record_split(&record, (cot_window){"\"a\nb", 4, false}, commas),
                     COT_SPLIT_NEEDS_MORE);
    cot_record_free(&record);
}

TEST(formulas_are_told_from_numbers_and_names)
{
    assert_true(cot_looks_like_formula("=cmd()"));
    assert_true(cot_looks_like_formula("\"@SUM(1)\""));
    assert_true(cot_looks_like_formula("-1+cmd()"));
    assert_false(cot_looks_like_formula("-9"));
    assert_false(cot_looks_like_formula("HLA-A"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(radix_sort_agrees_with_qsort),
        cmocka_unit_test(rows_from_many_threads_are_what_printf_writes),
        cmocka_unit_test(pairs_grouped_by_many_threads_keep_their_order),
        cmocka_unit_test(a_sort_by_many_threads_agrees_with_qsort),
        cmocka_unit_test(picked_items_come_in_order),
        cmocka_unit_test(copies_in_a_pool_keep_apart),
        cmocka_unit_test(names_keep_their_numbers_as_the_table_grows),
        cmocka_unit_test(numbers_are_read_as_typed_or_refused),
        cmocka_unit_test(decimals_are_rounded_as_strtod_rounds_them),
        cmocka_unit_test(quoted_cells_are_told_from_prose_that_opens_with_a_quote),
        cmocka_unit_test(formulas_are_told_from_numbers_and_names),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
