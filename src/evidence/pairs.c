/* Each vertex finds its own edges to later vertices, twice: to count them, then to fill them in. */
#include "evidence/pairs.h"

#include "base/share.h"
#include "base/sort.h"
#include "base/tally.h"
#include "evidence/weights.h"
#include "graph/ordered.h"
#include "machine/memory_limit.h"

#include <stdlib.h>

enum { BYTES_PER_EDGE = 100, BYTES_PER_MEETING = 8 };

/* No stored probability is 0 unless the file was crafted, but a weight must be positive. */
static const float LEAST_WEIGHT = 1e-6F;

typedef struct {
    const cot_ledger *ledger;
    const cot_cast *cast;
    uint32_t most_company;
    uint64_t *first_edges, *first_meetings; /* by vertex */
    cot_pair_evidence *out;
} pairing;

/* Adds 1 to the tally of each later vertex for each article that ties it to v. With `filling`, the
 * tally holds 1 + the edge's number instead, and the article is added to that edge. */
static inline void meet_partners(const pairing *p, uint32_t v, cot_tally *tally, bool filling)
{
    const cot_ledger *ledger = p->ledger;
    const uint32_t gene = p->cast->genes[v];
    const size_t article_count = cot_lists_length(&ledger->by_gene, gene);
    for (size_t i = 0; i < article_count; i++) {
        const uint32_t article =
            cot_ledger_step(ledger, cot_lists_at(&ledger->by_gene, gene), article_count, i);
        const uint32_t count = cot_ledger_entry_count(ledger, article);
        const cot_entry *own = cot_ledger_find(ledger, article, gene);
        if (cot_pair_company(ledger, article, own, own) > p->most_company)
            continue;
        const cot_entry *others = cot_ledger_entries(ledger, article);
        for (const cot_entry *other = others; other < others + count; other++) {
            const uint32_t u = p->cast->vertices[other->gene];
            const uint32_t company = cot_pair_company(ledger, article, own, other);
            if (u <= v || u == COT_NONE || company > p->most_company)
                continue;
            if (!filling) {
                cot_tally_add(tally, u, 1);
                continue;
            }
            const size_t edge = (size_t)tally->sums[u] - 1;
            p->out->pmids.values[p->out->pmids.offsets[edge + 1]++] =
                ledger->articles[article].pmid;
            p->out->weights[edge] += fmaxf(cot_pair_weight(own, other, company), LEAST_WEIGHT);
        }
    }
}

static void count_edges(const pairing *p, uint32_t v, cot_tally tally)
{
    meet_partners(p, v, &tally, false);
    p->first_edges[v + 1] = tally.count;
    for (uint32_t i = 0; i < tally.count; i++)
        p->first_meetings[v + 1] += (uint64_t)tally.sums[tally.keys[i]];
    cot_tally_clear(&tally);
}

static void fill_edges(const pairing *p, uint32_t v, cot_tally tally)
{
    meet_partners(p, v, &tally, false);
    cot_sort_u32(tally.keys, tally.count);
    uint64_t meeting = p->first_meetings[v];
    for (uint32_t i = 0; i < tally.count; i++) {
        const uint64_t edge = p->first_edges[v] + i;
        const uint32_t u = tally.keys[i];
        p->out->graph.edges[edge] = (cot_edge){v, u};
        p->out->graph.weights[edge] = tally.sums[u];
        p->out->pmids.offsets[edge + 1] = meeting; /* filling moves it to the list's end */
        meeting += (uint64_t)tally.sums[u];
        tally.sums[u] = (double)(edge + 1);
    }
    meet_partners(p, v, &tally, true);
    cot_tally_clear(&tally);
}

static cot_status make_room(const pairing *p, cot_error *err)
{
    const uint32_t count = p->cast->count;
    for (uint32_t v = 0; v < count; v++) {
        p->first_edges[v + 1] += p->first_edges[v];
        p->first_meetings[v + 1] += p->first_meetings[v];
    }
    const uint64_t edges = p->first_edges[count], meetings = p->first_meetings[count];
    if (edges > COT_MAX_EDGES)
        return cot_fail(err, COT_ERR_LIMIT, "a network may have at most %u edges", COT_MAX_EDGES);
    if (cot_require_memory(edges * BYTES_PER_EDGE + meetings * BYTES_PER_MEETING, "the network",
                           err) != COT_OK)
        return err->status;
    cot_pair_evidence *out = p->out;
    out->graph = (cot_graph){.vertex_count = count, .edge_count = (uint32_t)edges};
    out->graph.edges = cot_alloc(edges, sizeof *out->graph.edges);
    out->graph.weights = cot_alloc(edges, sizeof *out->graph.weights);
    out->weights = cot_alloc(edges, sizeof *out->weights);
    out->pmids = (cot_lists){(uint32_t)edges, cot_alloc(edges + 1, sizeof *out->pmids.offsets),
                             cot_alloc(meetings, sizeof *out->pmids.values)};
    const cot_area arrays[] = {{out->graph.edges, edges * sizeof *out->graph.edges},
                               {out->graph.weights, edges * sizeof *out->graph.weights},
                               {out->weights, edges * sizeof *out->weights},
                               {out->pmids.offsets, edges * sizeof *out->pmids.offsets},
                               {out->pmids.values, meetings * sizeof *out->pmids.values}};
    for (size_t i = 0; i < COT_COUNT(arrays); i++)
        if (!arrays[i].start)
            return cot_fail_memory(err);
    cot_touch(arrays, COT_COUNT(arrays));
    return COT_OK;
}

cot_status cot_find_pairs(const cot_ledger *ledger, const cot_cast *cast, uint32_t most_company,
                          cot_pair_evidence *pairs, cot_error *err)
{
    *pairs = (cot_pair_evidence){0};
    cot_arena arena = {0};
    pairing p = {ledger, cast, most_company, .out = pairs};
    p.first_edges = cot_arena_alloc(&arena, (size_t)cast->count + 1, sizeof *p.first_edges);
    p.first_meetings = cot_arena_alloc(&arena, (size_t)cast->count + 1, sizeof *p.first_meetings);
    const cot_tally *tallies = cot_tallies_make(&arena, cast->count);
    cot_status status = arena.failed ? cot_fail_memory(err) : COT_OK;
    if (status == COT_OK) {
#pragma omp parallel for schedule(dynamic, 8)
        for (uint32_t v = 0; v < cast->count; v++)
            count_edges(&p, v, tallies[omp_get_thread_num()]);
        status = make_room(&p, err);
    }
    if (status == COT_OK) {
#pragma omp parallel for schedule(dynamic, 8)
        for (uint32_t v = 0; v < cast->count; v++)
            fill_edges(&p, v, tallies[omp_get_thread_num()]);
        status = cot_graph_complete(&pairs->graph, err);
    }
    cot_arena_free(&arena);
    if (status != COT_OK)
        cot_pair_evidence_free(pairs);
    return status;
}

void cot_pair_evidence_free(cot_pair_evidence *pairs)
{
    cot_graph_free(&pairs->graph);
    cot_lists_free(&pairs->pmids);
    free(pairs->weights);
    *pairs = (cot_pair_evidence){0};
}
