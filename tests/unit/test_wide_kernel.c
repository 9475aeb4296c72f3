/* Runs the AVX-512 kernel's source on any processor, with SIMDe in place of the instructions. */
#pragma GCC diagnostic ignored "-Wpsabi"
#define SIMDE_ENABLE_NATIVE_ALIASES
#include <simde/x86/avx512.h>

/* What SIMDe 0.7 lacks. */
// NOLINTBEGIN(bugprone-reserved-identifier)
#ifndef _mm512_cvtepi64_pd
#define _mm512_cvtepi64_pd(eight) __builtin_convertvector(eight, __m512d)
#endif
#ifndef _mm512_cvtepu16_epi64
typedef uint16_t eight_tallies __attribute__((vector_size(16)));
#define _mm512_cvtepu16_epi64(eight) __builtin_convertvector((eight_tallies)(eight), __m512i)
#endif
#ifndef _mm512_cvtepu32_epi64
typedef uint32_t eight_numbers __attribute__((vector_size(32)));
#define _mm512_cvtepu32_epi64(eight) __builtin_convertvector((eight_numbers)(eight), __m512i)
#endif
// NOLINTEND(bugprone-reserved-identifier)

#define COT_LANES_AVX512
#define COT_LANES_EMULATED
#define cot_plan_convoy_avx512 emulated_plan
#define cot_search_avx512 emulated_search
#define cot_sweep_avx512 emulated_sweep
#define cot_measure_avx512 emulated_measure
#define cot_begin_steps_avx512 emulated_begin_steps
#define cot_sift_arcs_avx512 emulated_sift_arcs
#define cot_record_steps_avx512 emulated_record_steps
#define cot_end_steps_avx512 emulated_end_steps
// NOLINTBEGIN(bugprone-suspicious-include)
#include "betweenness/convoy.c"
#include "betweenness/search.c"
#include "betweenness/steps.c"
#include "betweenness/sweep.c"
// NOLINTEND(bugprone-suspicious-include)

#include "betweenness/solver.h"
#include "sample_graphs.h"

/* The edges' flows, then the vertices'. */
static double *solve(cot_kernel_functions kernel, const cot_block *block, cot_local_memory *memory)
{
    void *solver = cot_solver_create(&kernel, block->vertex_count, block->edge_count, memory);
    double *flows = cot_local_alloc(memory, block->edge_count + block->vertex_count, sizeof *flows);
    assert_false(memory->failed);
    cot_team alone = {.size = 1, .tools = &solver};
    cot_error err;
    assert_ok(cot_solve_block(&alone, block, flows, flows + block->edge_count, &err));
    return flows;
}

static void check_same_bits(cot_graph graph)
{
    cot_local_memory memory = {0};
    uint32_t *targets = cot_local_alloc(&memory, graph.vertex_count, sizeof *targets);
    uint32_t *sources = cot_local_alloc(&memory, graph.vertex_count, sizeof *sources);
    assert_false(memory.failed);
    for (uint32_t v = 0; v < graph.vertex_count; v++) {
        targets[v] = v % 7 ? 1 : 3;
        sources[v] = v % 3 ? 0 : targets[v];
    }
    const cot_kernel_functions wide = {emulated_search, emulated_sweep, emulated_measure};
    const cot_kernel_functions portable = {cot_search_portable, cot_sweep_portable,
                                           cot_measure_portable};
    for (int sampled = 0; sampled <= 1; sampled++) {
        const cot_block block = {graph.vertex_count, graph.edge_count, graph.edges, targets,
                                 sampled ? sources : NULL};
        assert_memory_equal(solve(wide, &block, &memory), solve(portable, &block, &memory),
                            (graph.edge_count + graph.vertex_count) * sizeof(double));
    }
    cot_local_memory_free(&memory);
    cot_graph_free(&graph);
}

/* The visits that a convoy from evenly spaced sources makes on a ring; 0 if it is given up. */
static size_t visits_on_ring(uint32_t length, uint32_t count, uint32_t spacing)
{
    cot_graph ring = layered_ring(length, 1);
    cot_local_memory memory = {0};
    cot_layout layout;
    cot_kernel_space space;
    cot_layout_init(&layout, length, length, &memory);
    cot_kernel_space_init(&space, length, length, &memory);
    uint32_t *ones = cot_local_alloc(&memory, length, sizeof *ones);
    uint32_t *is_source = cot_local_alloc(&memory, length, sizeof *is_source);
    assert_false(memory.failed);
    for (uint32_t v = 0; v < length; v++) {
        ones[v] = 1;
        is_source[v] = v % spacing == 0 && v / spacing < count;
    }
    cot_layout_block(&layout, &(cot_block){length, length, ring.edges, ones, is_source});
    const bool planned = emulated_plan(&layout.graph, layout.sources, count, &space);
    assert_int_equal(planned, space.convoy.end > 0);
    cot_local_memory_free(&memory);
    cot_graph_free(&ring);
    return space.convoy.end;
}

TEST(a_convoy_keeps_close_sources_together_and_gives_up_on_others)
{
    assert_in_range(visits_on_ring(5000, 64, 1), 5000, 2 * 5000);
    assert_true(visits_on_ring(50000, 2, 252) > 0);
    assert_int_equal(visits_on_ring(50000, 2, 253), 0); /* the lag outgrows a byte */
    assert_int_equal(visits_on_ring(256, 64, 4), 0);    /* too many visits */
}

TEST(the_wide_kernel_gives_the_bits_of_the_portable_one)
{
    cot_random random = {1};
    check_same_bits(tree_with_chords(&random, 21, 5, 9));
    check_same_bits(tree_with_chords(&random, 450, 450, 300));
    check_same_bits(tree_with_chords(&random, 400, 400, 2500));
    check_same_bits(tree_with_chords(&random, 300, 300, 4000)); /* with hubs */
    check_same_bits(grid(20, 21));
    check_same_bits(grid(4, 110)); /* in convoy */
    check_same_bits(layered_ring(45, 3));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_wide_kernel_gives_the_bits_of_the_portable_one),
        cmocka_unit_test(a_convoy_keeps_close_sources_together_and_gives_up_on_others),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
