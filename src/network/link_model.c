#include "network/link_model.h"

#include "base/share.h"
#include "evidence/gene_words.h"
#include "network/likeness.h"
#include "stats/logistic.h"

#include <stdlib.h>

/* A gene has its full say in the directions of likeness from this many articles on. */
enum { FULL_SAY_ARTICLES = 8 };

enum { PIECE_VERTICES = 32 };

/* A network's size is the logarithm of its genes over the usual number, within the range of the
 * fit. */
static const double LEAST_GENES = 500, USUAL_GENES = 8000, MOST_GENES = 20000;

typedef struct {
    const cot_link_clues *clues;
    cot_profile *profiles;
} neighbourhood;

static void sum_weights(void *context, cot_piece piece)
{
    const cot_link_clues *clues = ((const neighbourhood *)context)->clues;
    const cot_graph *graph = &clues->pairs->graph;
    for (size_t v = piece.first; v < piece.end; v++) {
        double total = 0;
        for (uint32_t i = graph->offsets[v]; i < graph->offsets[v + 1]; i++)
            total += clues->pairs->weights[graph->edge_numbers[i]];
        clues->totals[v] = total;
        clues->log_totals[v] = total > 0 ? log(total) : 0;
    }
}

/* A neighbour weighs the root of w / sqrt(s s). A gene is its own closest neighbour, so that two
 * genes tied to nothing else still have something in common. */
static void profile_neighbours(const cot_link_clues *clues, uint32_t v, cot_trait *traits,
                               cot_profile *profile)
{
    const cot_graph *graph = &clues->pairs->graph;
    double closest = 0;
    size_t count = 0;
    for (uint32_t i = graph->offsets[v]; i < graph->offsets[v + 1]; i++) {
        const uint32_t u = graph->neighbours[i];
        const double value =
            sqrt(clues->pairs->weights[graph->edge_numbers[i]] / sqrt(clues->totals[u]));
        traits[count++] = (cot_trait){u, value};
        closest = COT_MAX(closest, value);
    }
    traits[count++] = (cot_trait){v, closest};
    cot_profile_extend(profile, (cot_trait_kind){COT_PROFILE_NEIGHBOURS, 0, 1}, traits, count);
}

static cot_status profile_piece(void *context, cot_piece piece, cot_error *err)
{
    const neighbourhood *n = context;
    size_t most = 0;
    for (uint32_t v = (uint32_t)piece.first; v < piece.end; v++)
        most = COT_MAX(most, cot_graph_degree(&n->clues->pairs->graph, v));
    cot_trait *traits = cot_alloc(most + 1, sizeof *traits);
    if (!traits)
        return cot_fail_memory(err);
    for (uint32_t v = (uint32_t)piece.first; v < piece.end; v++)
        profile_neighbours(n->clues, v, traits, &n->profiles[v]);
    free(traits);
    return COT_OK;
}

/* For the edges to later vertices. `spread` is zeroed, and by vertex. */
static void compare_neighbours(const cot_link_clues *clues, const cot_profile *profiles, uint32_t v,
                               double *spread)
{
    const cot_graph *graph = &clues->pairs->graph;
    const cot_profile *own = &profiles[v];
    for (uint32_t i = 0; i < own->length; i++)
        spread[own->keys[i]] = own->values[i];
    for (uint32_t at = graph->offsets[v + 1];
         at-- > graph->offsets[v] && graph->neighbours[at] > v;) {
        const cot_profile *other = &profiles[graph->neighbours[at]];
        double cosine = 0;
        for (uint32_t i = 0; i < other->length; i++)
            cosine += spread[other->keys[i]] * other->values[i];
        clues->neighbours[graph->edge_numbers[at]] = (float)sqrt(cosine);
    }
    for (uint32_t i = 0; i < own->length; i++)
        spread[own->keys[i]] = 0;
}

static cot_status compare_piece(void *context, cot_piece piece, cot_error *err)
{
    const neighbourhood *n = context;
    double *spread = cot_alloc(n->clues->pairs->graph.vertex_count, sizeof *spread);
    if (!spread)
        return cot_fail_memory(err);
    for (uint32_t v = (uint32_t)piece.first; v < piece.end; v++)
        compare_neighbours(n->clues, n->profiles, v, spread);
    free(spread);
    return COT_OK;
}

static cot_status find_neighbours(neighbourhood n, cot_error *err)
{
    const size_t count = n.clues->pairs->graph.vertex_count;
    cot_share(count, PIECE_VERTICES, sum_weights, &n);
    const cot_status status = cot_share_fallible(count, PIECE_VERTICES, profile_piece, &n, err);
    return status == COT_OK ? cot_share_fallible(count, PIECE_VERTICES, compare_piece, &n, err)
                            : status;
}

static void count_kin(const cot_link_clues *clues)
{
    const cot_graph *graph = &clues->pairs->graph;
#pragma omp parallel for schedule(dynamic, 64)
    for (uint32_t v = 0; v < graph->vertex_count; v++) {
        double kin = 0;
        for (uint32_t i = graph->offsets[v]; i < graph->offsets[v + 1]; i++) {
            const double likeness = fmaxf(clues->likeness[graph->edge_numbers[i]], 0);
            kin += likeness * likeness;
        }
        clues->log_kin[v] = log1p(kin);
    }
}

cot_status cot_find_link_clues(const cot_index *index, const cot_ledger *ledger,
                               const cot_cast *cast, const cot_pair_evidence *pairs,
                               cot_link_clues *clues, cot_error *err)
{
    const cot_graph *graph = &pairs->graph;
    *clues = (cot_link_clues){pairs, cot_index_describe(index)->has_text,
                              log(fmin(fmax(cast->count, LEAST_GENES), MOST_GENES) / USUAL_GENES)};
    clues->totals = cot_arena_alloc(&clues->arena, cast->count, sizeof *clues->totals);
    clues->log_totals = cot_arena_alloc(&clues->arena, cast->count, sizeof *clues->log_totals);
    clues->log_articles = cot_arena_alloc(&clues->arena, cast->count, sizeof *clues->log_articles);
    clues->log_kin = cot_arena_alloc(&clues->arena, cast->count, sizeof *clues->log_kin);
    clues->neighbours = cot_arena_alloc(&clues->arena, graph->edge_count, sizeof(float));
    clues->likeness = cot_arena_alloc(&clues->arena, graph->edge_count, sizeof(float));
    cot_arena arena = {0};
    cot_profile *profiles = cot_arena_alloc(&arena, cast->count, sizeof *profiles);
    float *says = cot_arena_alloc(&arena, cast->count, sizeof *says);
    cot_status status = arena.failed || clues->arena.failed ? cot_fail_memory(err) : COT_OK;
    for (uint32_t v = 0; status == COT_OK && v < cast->count; v++) {
        const size_t articles = cot_lists_length(&ledger->by_gene, cast->genes[v]);
        clues->log_articles[v] = log((double)COT_MAX(articles, 1));
        says[v] = (float)COT_MIN(articles, FULL_SAY_ARTICLES);
    }
    if (status == COT_OK)
        status = find_neighbours((neighbourhood){clues, profiles}, err);
    if (status == COT_OK && clues->has_text)
        status = cot_find_gene_words(index, ledger, cast, profiles, err);
    if (status == COT_OK)
        status = cot_measure_likeness(graph, profiles,
                                      cast->count + (clues->has_text ? COT_WORD_KEYS : 0), says,
                                      clues->likeness, err);
    if (status == COT_OK)
        count_kin(clues);
    cot_arena_free(&arena);
    return status;
}

void cot_link_clues_free(cot_link_clues *clues)
{
    cot_arena_free(&clues->arena);
}

void cot_link_features(const cot_link_clues *clues, uint32_t edge,
                       double features[COT_LINK_FEATURES])
{
    const cot_graph *graph = &clues->pairs->graph;
    const uint32_t a = graph->edges[edge].source, b = graph->edges[edge].target;
    const double knowledge =
        fmin(fmin(clues->log_articles[a], clues->log_articles[b]), log(COT_PROFILE_ARTICLES));
    features[COT_LINK_CONSTANT] = 1;
    features[COT_LINK_WEIGHT] = log(clues->pairs->weights[edge]);
    features[COT_LINK_GENE_WEIGHTS] = clues->log_totals[a] + clues->log_totals[b];
    features[COT_LINK_GENE_ARTICLES] = clues->log_articles[a] + clues->log_articles[b];
    features[COT_LINK_KNOWLEDGE] = knowledge;
    features[COT_LINK_NEIGHBOURS] = clues->neighbours[edge];
    features[COT_LINK_LIKENESS] = clues->likeness[edge];
    features[COT_LINK_KIN] = clues->log_kin[a] + clues->log_kin[b];
    features[COT_LINK_SIZED_LIKENESS] = clues->size * features[COT_LINK_LIKENESS];
    features[COT_LINK_SIZED_GENE_ARTICLES] = clues->size * features[COT_LINK_GENE_ARTICLES];
}

/* Without text, the genes of one long list all share their neighbours, and so score high whatever
 * else is known of them. Communities are then far better found by the articles' weight. */
void cot_score_links(const cot_link_clues *clues, double *scores, double *strengths)
{
    const cot_pair_evidence *pairs = clues->pairs;
#pragma omp parallel for schedule(dynamic, 4096)
    for (uint32_t e = 0; e < pairs->graph.edge_count; e++) {
        double features[COT_LINK_FEATURES], logit = 0;
        cot_link_features(clues, e, features);
        for (int f = 0; f < COT_LINK_FEATURES; f++)
            logit += cot_link_coefficients[f][!clues->has_text] * features[f];
        scores[e] = cot_logistic(logit);
        strengths[e] = clues->has_text
                           ? cot_strength_of_score(scores[e]) * sqrt(pairs->graph.weights[e])
                           : pairs->weights[e];
    }
}
