/* The reducers, on runs that are written out by hand. */
#include "base/random.h"
#include "check.h"

#include "base/memory.h"
#include "community/groups.h"
#include "community/meetings.h"
#include "community/recipe.h"

#include <coterie/network.h>
#include <stdio.h>
#include <string.h>

#include <stdlib.h>

/* Vertices are the letters from A. `groups` is a partition such as "ABC DE". */
typedef struct {
    uint32_t times;
    const char *groups;
} structure;

enum { VERTEX_COUNT = 10 };

typedef struct {
    cot_graph graph;
    cot_ensemble ensemble;
    cot_recipe recipe;
    cot_ties ties;
} example;

/* On a complete graph, with the reducer alone. The list ends with a zeroed structure. */
static example make_example(bool paper, const structure *structures)
{
    cot_edge edges[VERTEX_COUNT * VERTEX_COUNT];
    for (uint32_t e = 0; e < COT_COUNT(edges); e++)
        edges[e] = (cot_edge){e / VERTEX_COUNT, e % VERTEX_COUNT};
    example x = {.recipe = {.options = cot_community_defaults(paper), .coassignment = !paper}};
    x.recipe.options.runs = 0;
    for (const structure *s = structures; s->times; s++)
        x.recipe.options.runs += s->times;
    cot_error err;
    assert_ok(cot_graph_from_edges(VERTEX_COUNT, edges, NULL, COT_COUNT(edges), &x.graph, &err));
    assert_ok(cot_ensemble_init(&x.graph, &x.recipe.options, &x.ensemble, &err));
    uint32_t run = 0;
    for (const structure *s = structures; s->times; s++)
        for (uint32_t i = 0; i < s->times; i++, run++) {
            x.ensemble.finished[run] = true;
            for (uint32_t level = 0; level < x.ensemble.level_count; level++) {
                uint32_t *labels = cot_run_labels(&x.ensemble, run, level), group = 0;
                memset(labels, 0xff, VERTEX_COUNT * sizeof *labels);
                for (const char *c = s->groups; *c; c++)
                    if (*c == ' ')
                        group++;
                    else
                        labels[*c - 'A'] = group;
            }
        }
    return x;
}

static void free_example(example *x)
{
    cot_graph_free(&x->graph);
    cot_ensemble_free(&x->ensemble);
    cot_ties_free(&x->ties);
}

static cot_communities reduce(bool paper, const structure *structures)
{
    example x = make_example(paper, structures);
    cot_communities found;
    cot_error err;
    assert_ok(cot_recipe_reduce(&x.graph, &x.recipe, &x.ties, &x.ensemble, &found, &err));
    free_example(&x);
    return found;
}

static void assert_reduces_to(bool paper, const structure *structures, const char *expected)
{
    cot_communities found = reduce(paper, structures);
    char text[512] = "", *end = text;
    for (uint32_t c = 0; c < found.members.count; c++) {
        for (size_t m = found.members.offsets[c]; m < found.members.offsets[c + 1]; m++)
            end += sprintf(end, "%c(%u)", 'A' + found.members.values[m], found.weights[m]);
        end += sprintf(end, ";");
    }
    assert_string_equal(text, expected);
    cot_communities_free(&found);
}

static const structure A_TO_D = {20, "ABCD EFGHIJ"}, A_TO_E = {20, "ABCDE FGHIJ"},
                       A_TO_F = {5, "ABCDEF GHIJ"};

TEST(the_master_list_gives_the_papers_weights_in_any_order)
{
    const structure orders[][4] = {
        {A_TO_D, A_TO_E, A_TO_F}, {A_TO_F, A_TO_E, A_TO_D}, {A_TO_E, A_TO_D, A_TO_F}};
    for (size_t i = 0; i < COT_COUNT(orders); i++)
        assert_reduces_to(true, orders[i],
                          "G(45)H(45)I(45)J(45)F(40)E(20);A(45)B(45)C(45)D(45)E(25)F(5);");
}

TEST(coassignment_drops_a_vertex_that_rarely_joins)
{
    assert_reduces_to(false, (structure[]){A_TO_D, A_TO_E, A_TO_F, {0}},
                      "G(45)H(45)I(45)J(45)F(40)E(20);A(45)B(45)C(45)D(45)E(25);");
}

TEST(a_rare_split_is_mended)
{
    const structure whole = {19, "ABCDEF GHIJ"}, split = {1, "ABC DEF GHIJ"};
    const char *expected = "A(20)B(20)C(20)D(20)E(20)F(20);G(20)H(20)I(20)J(20);";
    for (int paper = 0; paper < 2; paper++) {
        assert_reduces_to(paper, (structure[]){whole, split, {0}}, expected);
        assert_reduces_to(paper, (structure[]){split, whole, {0}}, expected);
    }
}

TEST(a_rare_union_does_not_fuse_for_good)
{
    const structure runs[] = {{10, "ABCD EFG"}, {1, "ABCDEFG"}, {9, "ABCD EFG"}, {0}};
    assert_reduces_to(true, runs, "A(20)B(20)C(20)D(20)E(1)F(1)G(1);E(19)F(19)G(19);");
    assert_reduces_to(false, runs, "A(20)B(20)C(20)D(20);E(20)F(20)G(20);");
}

TEST(cores_that_often_meet_are_not_listed_twice)
{
    assert_reduces_to(false, (structure[]){{6, "ABCD EFG"}, {4, "ABCDEFG"}, {0}},
                      "A(10)B(10)C(10)D(10);E(10)F(10)G(10);");
}

TEST(a_wanderer_joins_the_core_that_it_met_most)
{
    const structure runs[] = {{4, "ABCJ DEF GHI"}, {3, "ABC DEFJ GHI"}, {2, "ABC DEF GHIJ"}, {0}};
    assert_reduces_to(false, runs, "A(9)B(9)C(9)J(4);G(9)H(9)I(9);D(9)E(9)F(9)J(3);");
}

TEST(stability_is_the_mean_overlap_with_each_runs_closest_group)
{
    cot_communities found = reduce(false, (structure[]){A_TO_D, A_TO_E, A_TO_F, {0}});
    assert_close(found.stability[1], (20 * 4.0 / 5 + 20 + 5 * 5.0 / 6) / 45, 1e-12);
    assert_close(found.support[1], 10, 0);
    cot_communities_free(&found);
}

TEST(meetings_are_counted_over_any_number_of_runs)
{
    enum { VERTICES = 20, MOST_RUNS = 150 };
    static uint32_t labels[MOST_RUNS * VERTICES];
    cot_edge edges[VERTICES - 1];
    cot_random random = {1};
    for (size_t i = 0; i < COT_COUNT(labels); i++)
        labels[i] = cot_random_below(&random, 3) - 1; /* a third are COT_NONE */
    for (uint32_t v = 1; v < VERTICES; v++)
        edges[v - 1] = (cot_edge){v - 1, v};
    const cot_graph graph = {.vertex_count = VERTICES, .edge_count = VERTICES - 1, .edges = edges};
    for (uint32_t runs = 1; runs <= MOST_RUNS; runs += 21) {
        float *meetings = cot_count_meetings(&graph, &(cot_ensemble){runs, 1, VERTICES, labels}, 0);
        for (size_t e = 0; e < COT_COUNT(edges); e++) {
            uint32_t expected = 0;
            for (size_t at = e; at < (size_t)runs * VERTICES; at += VERTICES)
                expected += labels[at] == labels[at + 1] && labels[at] != COT_NONE;
            assert_int_equal((uint32_t)meetings[e], expected);
        }
        free(meetings);
    }
}

TEST(damaged_runs_are_refused)
{
    example x = make_example(false, (structure[]){A_TO_F, {0}});
    cot_communities found;
    cot_error err;
    cot_run_labels(&x.ensemble, 4, 2)[3] = VERTEX_COUNT;
    assert_int_equal(cot_recipe_reduce(&x.graph, &x.recipe, &x.ties, &x.ensemble, &found, &err),
                     COT_ERR_INPUT);
    assert_non_null(strstr(err.message, "run 5"));
    free_example(&x);
}

TEST(the_strengths_of_a_shaping_graph_are_not_taken_for_scores)
{
    cot_error err;
    cot_graph graph, shaping;
    cot_network network, again;
    assert_ok(cot_graph_from_edges(2, &(cot_edge){0, 1}, &(double){0.5}, 1, &graph, &err));
    graph.weight_kind = COT_WEIGHTS_SCORES;
    assert_ok(cot_network_from_graph(&graph, &network, &err));
    assert_close(network.scores[0], 0.5, 0);
    assert_ok(cot_network_shaping_graph(&network, &shaping, &err));
    const cot_community_options options = cot_community_defaults(false);
    assert_true(cot_recipe_for(&shaping, &options).has_scores);
    assert_ok(cot_network_from_graph(&shaping, &again, &err));
    assert_null(again.scores);
    cot_network_free(&again);
    cot_graph_free(&shaping);
    cot_network_free(&network);
    cot_graph_free(&graph);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_master_list_gives_the_papers_weights_in_any_order),
        cmocka_unit_test(coassignment_drops_a_vertex_that_rarely_joins),
        cmocka_unit_test(a_rare_split_is_mended),
        cmocka_unit_test(a_rare_union_does_not_fuse_for_good),
        cmocka_unit_test(cores_that_often_meet_are_not_listed_twice),
        cmocka_unit_test(a_wanderer_joins_the_core_that_it_met_most),
        cmocka_unit_test(stability_is_the_mean_overlap_with_each_runs_closest_group),
        cmocka_unit_test(meetings_are_counted_over_any_number_of_runs),
        cmocka_unit_test(damaged_runs_are_refused),
        cmocka_unit_test(the_strengths_of_a_shaping_graph_are_not_taken_for_scores),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
