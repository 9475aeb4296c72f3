#include "betweenness/reference.h"
#include "betweenness/solver.h"
#include "machine/cpu.h"
#include "sample_graphs.h"

#include <coterie/runtime.h>
#include <omp.h>

static cot_error err;

typedef struct {
    double *edges, *vertices;
} scores;

static scores new_scores(const cot_graph *graph)
{
    double *all = cot_alloc((size_t)graph->edge_count + graph->vertex_count, sizeof *all);
    assert_non_null(all);
    return (scores){all, all + graph->edge_count};
}

static void assert_agree(const cot_graph *graph, scores actual, scores expected)
{
    for (size_t i = 0; i < (size_t)graph->edge_count + graph->vertex_count; i++)
        assert_close(actual.edges[i], expected.edges[i], 1e-11 * expected.edges[i]);
}

/* Returns the scores, once every kernel and several thread counts have given the same bits. */
static scores score_every_way(const cot_graph *graph, cot_betweenness_options options)
{
    const scores first = new_scores(graph), again = new_scores(graph);
    omp_set_num_threads(1);
    assert_ok(cot_betweenness(graph, &options, first.edges, first.vertices, &err));
    for (cot_kernel kernel = COT_KERNEL_AVX512; kernel <= COT_KERNEL_PORTABLE; kernel++) {
        if (cot_cpu_choose(kernel, &options.kernel, &err) != COT_OK)
            continue;
        omp_set_num_threads(1 + (int)kernel);
        assert_ok(cot_betweenness(graph, &options, again.edges, again.vertices, &err));
        assert_memory_equal(first.edges, again.edges,
                            (graph->edge_count + graph->vertex_count) * sizeof(double));
    }
    free(again.edges);
    return first;
}

static void check_exact(cot_graph graph)
{
    const scores expected = new_scores(&graph),
                 actual = score_every_way(&graph, (cot_betweenness_options){0});
    assert_ok(cot_betweenness_reference(&graph, NULL, expected.edges, expected.vertices, &err));
    assert_agree(&graph, actual, expected);
    free(expected.edges);
    free(actual.edges);
    cot_graph_free(&graph);
}

TEST(trees_paths_and_rings_match_the_reference)
{
    cot_random random = {1};
    check_exact(tree_with_chords(&random, 400, 400, 0));
    check_exact(tree_with_chords(&random, 700, 1, 0));
    check_exact(tree_with_chords(&random, 700, 1, 5));
    check_exact(tree_with_chords(&random, 700, 3, 60));
    check_exact(layered_ring(12, 1));
    check_exact(layered_ring(601, 1));
}

TEST(large_counts_match_the_reference)
{
    check_exact(grid(30, 25));
    check_exact(layered_ring(40, 3));
    check_exact(layered_ring(150, 4));
}

TEST(graphs_of_long_paths_match_the_reference)
{
    cot_random random = {5};
    check_exact(grid(2, 400));
    check_exact(grid(12, 90));
    sketch roads = {0}; /* a grid with gaps, and with diagonals that make odd cycles */
    for (uint32_t v = 21; v < 20 * 80; v++) {
        const uint32_t before[] = {v - 1, v - 20, v - 21};
        for (uint32_t i = 0; i < COT_COUNT(before); i++)
            if ((i == 1 || v % 20 > 0) && cot_random_below(&random, 10) < (i < 2 ? 7U : 2U))
                join(&roads, before[i], v);
    }
    check_exact(finish(&roads));
}

TEST(dense_graphs_match_the_reference)
{
    cot_random random = {2};
    sketch cliques = {0};
    add_clique(&cliques, 0, 260);
    add_clique(&cliques, 257, 20);
    add_clique(&cliques, 276, 9);
    check_exact(finish(&cliques));
    check_exact(layered_ring(2, 130)); /* two classes of twins and nothing else */
    check_exact(scattered_with_twins(&random, 600, 6000, 100));
}

/* A ring of layers, each vertex joined to half of the next layer, with a path across it. */
static cot_graph dense_ring(uint32_t length, uint32_t width, uint32_t path)
{
    cot_random random = {length};
    sketch drawn = {0};
    const uint32_t size = length * width;
    for (uint32_t v = 0; v < size; v++)
        for (uint32_t i = 0; i < width; i++)
            if (i == v % width || cot_random_below(&random, 2))
                join(&drawn, v, (v / width + 1) % length * width + i);
    for (uint32_t i = 0; i < path; i++)
        join(&drawn, i ? size + i - 1 : 0, i + 1 < path ? size + i : 1);
    return finish(&drawn);
}

TEST(hubs_and_counts_around_16_bits_match_the_reference)
{
    check_exact(dense_ring(7, 44, 12));   /* counts fit; some vertices are hubs */
    check_exact(dense_ring(10, 32, 0));   /* counts just beyond 2^16 */
    check_exact(dense_ring(16, 24, 0));   /* and far beyond */
    check_exact(dense_ring(6, 200, 131)); /* hubs beside many levels */
}

TEST(random_graphs_match_the_reference)
{
    for (uint64_t seed = 0; seed < 120; seed++) {
        cot_random random = cot_random_stream(seed, 0);
        const uint32_t size = 1 + cot_random_below(&random, seed % 3 ? 40 : 500);
        const uint32_t edge_count = cot_random_below(&random, 4 * size);
        check_exact(scattered_with_twins(&random, size, edge_count, size / 3));
    }
}

TEST(threads_share_sources_and_many_small_blocks)
{
    cot_random random = {4};
    sketch drawn = {0};
    for (uint32_t v = 0; v < 3000; v++) { /* one block of 900 vertices, and 30 of 70 */
        const uint32_t size = v < 900 ? 900 : 70, first = v < 900 ? 0 : v - (v - 900) % 70;
        for (int i = 0; i < 4; i++)
            join(&drawn, v, first + cot_random_below(&random, size));
    }
    check_exact(finish(&drawn));
}

TEST(a_request_to_stop_is_heeded)
{
    cot_graph graph = grid(20, 20);
    const scores actual = new_scores(&graph);
    cot_request_stop(true);
    assert_int_equal(
        cot_betweenness(&graph, &(cot_betweenness_options){0}, actual.edges, NULL, &err),
        COT_INTERRUPTED);
    cot_request_stop(false);
    free(actual.edges);
    cot_graph_free(&graph);
}

TEST(a_graph_without_edges_has_scores_of_zero)
{
    check_exact(finish(&(sketch){0}));
    check_exact(finish(&(sketch){.vertex_count = 3}));
}

/* In a connected graph, more paths end at a source than elsewhere, which shows the sample. */
static void check_sampled(cot_graph graph, uint32_t source_count)
{
    const scores expected = new_scores(&graph);
    const scores actual =
        score_every_way(&graph, (cot_betweenness_options){.sources = source_count, .seed = 7});
    const double scale = (double)graph.vertex_count / source_count;
    bool *is_source = cot_alloc(graph.vertex_count, sizeof *is_source);
    uint32_t found = 0;
    for (uint32_t v = 0; v < graph.vertex_count; v++) {
        double ending_here = -2 * actual.vertices[v];
        for (uint32_t arc = graph.offsets[v]; arc < graph.offsets[v + 1]; arc++)
            ending_here += actual.edges[graph.edge_numbers[arc]];
        found += is_source[v] = 2 * ending_here / scale > source_count + 1;
    }
    assert_int_equal(found, source_count);
    assert_ok(
        cot_betweenness_reference(&graph, is_source, expected.edges, expected.vertices, &err));
    for (size_t i = 0; i < (size_t)graph.edge_count + graph.vertex_count; i++)
        expected.edges[i] *= scale;
    assert_agree(&graph, actual, expected);
    free(is_source);
    free(expected.edges);
    free(actual.edges);
    cot_graph_free(&graph);
}

TEST(sampled_scores_are_the_scaled_flows_of_their_sources)
{
    cot_random random = {3};
    const uint32_t source_counts[] = {1, 17, 100, 300};
    for (size_t i = 0; i < COT_COUNT(source_counts); i++) {
        check_sampled(tree_with_chords(&random, 500, 20, 150), source_counts[i]);
        check_sampled(tree_with_chords(&random, 700, 700, 4000), source_counts[i]);
        check_sampled(grid(24, 24), source_counts[i]);
    }
    check_sampled(layered_ring(700, 1), 600); /* close enough for a convoy */
}

TEST(a_component_without_a_source_scores_zero)
{
    sketch drawn = {0};
    for (uint32_t v = 0; v < 8; v++) /* two squares */
        join(&drawn, v, v / 4 * 4 + (v + 1) % 4);
    cot_graph graph = finish(&drawn);
    const scores actual = score_every_way(&graph, (cot_betweenness_options){.sources = 1});
    double sums[2] = {0};
    for (uint32_t e = 0; e < 8; e++)
        sums[e / 4] += actual.edges[e];
    assert_close(fmin(sums[0], sums[1]), 0, 0);
    assert_close(fmax(sums[0], sums[1]), (1 + 1 + 2) * 8 / 2.0, 1e-12);
    free(actual.edges);
    cot_graph_free(&graph);
}

TEST(a_chain_of_diamonds_does_not_overflow)
{
    sketch drawn = {0};
    for (uint32_t v = 0; v < 3 * 1100; v += 3)
        for (uint32_t side = v + 1; side <= v + 2; side++) {
            join(&drawn, v, side);
            join(&drawn, side, v + 3);
        }
    cot_graph graph = finish(&drawn);
    const scores actual = score_every_way(&graph, (cot_betweenness_options){0});
    double sum = 0;
    for (uint32_t e = 0; e < graph.edge_count; e++)
        sum += actual.edges[e];
    assert_close(sum, 3996632200, 1e-3);
    free(actual.edges);
    cot_graph_free(&graph);
}

TEST(counts_past_a_double_are_right_or_refused)
{
    /* 4^800 paths join opposite layers. By symmetry, every edge has its share of all distances. */
    const double length = 1600, width = 4, vertices = length * width;
    const double distances = vertices / 2 * (width * length * length / 4 + 2 * (width - 1));
    cot_graph graph = layered_ring((uint32_t)length, (uint32_t)width);
    scores actual = new_scores(&graph);
    assert_ok(cot_betweenness(&graph, &(cot_betweenness_options){0}, actual.edges, NULL, &err));
    for (uint32_t e = 0; e < graph.edge_count; e++)
        assert_close(actual.edges[e] * graph.edge_count / distances, 1, 1e-11);
    free(actual.edges);
    cot_graph_free(&graph);

    graph = layered_ring(2200, 4);
    actual = new_scores(&graph);
    assert_int_equal(
        cot_betweenness(&graph, &(cot_betweenness_options){0}, actual.edges, NULL, &err),
        COT_ERR_LIMIT);
    free(actual.edges);
    cot_graph_free(&graph);
}

TEST(graphs_past_the_limits_are_refused_before_they_are_read)
{
    cot_graph graph;
    assert_int_equal(cot_graph_from_edges(2, NULL, NULL, COT_MAX_EDGES + 1, &graph, &err),
                     COT_ERR_LIMIT);
    const cot_block ring = {COT_KERNEL_MAX_VERTICES + 1, COT_KERNEL_MAX_VERTICES + 1};
    assert_int_equal(cot_solve_block(NULL, &ring, NULL, NULL, &err), COT_ERR_LIMIT);
    assert_non_null(strstr(err.message, "16777216"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(trees_paths_and_rings_match_the_reference),
        cmocka_unit_test(large_counts_match_the_reference),
        cmocka_unit_test(graphs_of_long_paths_match_the_reference),
        cmocka_unit_test(dense_graphs_match_the_reference),
        cmocka_unit_test(hubs_and_counts_around_16_bits_match_the_reference),
        cmocka_unit_test(random_graphs_match_the_reference),
        cmocka_unit_test(threads_share_sources_and_many_small_blocks),
        cmocka_unit_test(a_request_to_stop_is_heeded),
        cmocka_unit_test(a_graph_without_edges_has_scores_of_zero),
        cmocka_unit_test(sampled_scores_are_the_scaled_flows_of_their_sources),
        cmocka_unit_test(a_component_without_a_source_scores_zero),
        cmocka_unit_test(a_chain_of_diamonds_does_not_overflow),
        cmocka_unit_test(counts_past_a_double_are_right_or_refused),
        cmocka_unit_test(graphs_past_the_limits_are_refused_before_they_are_read),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
