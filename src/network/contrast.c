#include "network/contrast.h"

#include "base/error.h"
#include "base/memory.h"
#include "stats/stats.h"

#include <math.h>

static const double MAX_Q = 0.05;
/* To be called steady a gene must be expected this often in each period; to be called shared, it
 * must be found this often in each topic. */
enum { RECENT_YEARS = 5, FEWEST_FOR_STEADY = 5, FEWEST_FOR_SHARED = 2 };

/* A test for each gene that either side has. */
typedef struct {
    uint64_t sizes[2];
    uint64_t (*hits)[2];                /* by gene */
    uint64_t common_size, *common_hits; /* the part of those that is on both sides */
    uint32_t *tested, count;
    double *p, *q; /* beside `tested` */
    cot_arena arena;
} contrast;

static bool leans_to_first(const contrast *c, uint32_t gene)
{
    return c->hits[gene][0] * c->sizes[1] > c->hits[gene][1] * c->sizes[0];
}

static cot_overlap part(const uint64_t sides[2], uint64_t common)
{
    return (cot_overlap){{sides[0] - common, sides[1] - common}, common};
}

/* Twice the smaller tail. */
static double two_sided_p(const contrast *c, uint32_t gene)
{
    const cot_overlap hits = part(c->hits[gene], c->common_hits[gene]);
    const cot_overlap sizes = part(c->sizes, c->common_size);
    const int side = !leans_to_first(c, gene);
    const double tail = cot_overlap_tail(hits, sizes, side);
    return fmin(1, 2 * (tail <= 0.5 ? tail : cot_overlap_tail(hits, sizes, !side)));
}

static cot_status begin(contrast *c, uint32_t gene_count, cot_error *err)
{
    c->hits = cot_arena_alloc(&c->arena, gene_count, sizeof *c->hits);
    c->common_hits = cot_arena_alloc(&c->arena, gene_count, sizeof *c->common_hits);
    c->tested = cot_arena_alloc(&c->arena, gene_count, sizeof *c->tested);
    c->p = cot_arena_alloc(&c->arena, gene_count, sizeof *c->p);
    c->q = cot_arena_alloc(&c->arena, gene_count, sizeof *c->q);
    if (!c->arena.failed)
        return COT_OK;
    cot_arena_free(&c->arena);
    return cot_fail_memory(err);
}

static void count_article(contrast *c, int side, const cot_ledger *ledger, uint32_t article)
{
    for (uint32_t e = 0; e < cot_ledger_entry_count(ledger, article); e++)
        c->hits[cot_ledger_entries(ledger, article)[e].gene][side]++;
}

static cot_status test_all(contrast *c, uint32_t gene_count, cot_error *err)
{
    for (uint32_t g = 0; g < gene_count; g++)
        if (c->hits[g][0] + c->hits[g][1] > 0) {
            c->p[c->count] = two_sided_p(c, g);
            c->tested[c->count++] = g;
        }
    return cot_false_discovery_rates(c->p, c->count, c->count, c->q, err);
}

cot_status cot_find_trends(const cot_ledger *ledger, cot_ranked_gene *genes, cot_ranking *ranking,
                           cot_error *err)
{
    contrast c = {0};
    if (begin(&c, ledger->gene_count, err) != COT_OK)
        return err->status;
    int latest = 0;
    for (uint32_t a = 0; a < ledger->article_count; a++)
        latest = COT_MAX(latest, ledger->articles[a].year);
    ranking->recent_year = (uint16_t)COT_MAX(latest - RECENT_YEARS + 1, 0);
    for (uint32_t a = 0; a < ledger->article_count; a++) {
        const uint16_t year = ledger->articles[a].year;
        ranking->undated_articles += year == 0;
        if (year == 0)
            continue;
        c.sizes[year < ranking->recent_year]++;
        count_article(&c, year < ranking->recent_year, ledger, a);
        for (uint32_t e = 0; e < cot_ledger_entry_count(ledger, a); e++) {
            uint16_t *first = &genes[cot_ledger_entries(ledger, a)[e].gene].first_year;
            *first = *first == 0 || year < *first ? year : *first;
        }
    }
    const cot_status status = test_all(&c, ledger->gene_count, err);
    for (uint32_t i = 0; i < c.count && status == COT_OK; i++) {
        const uint32_t g = c.tested[i];
        const uint64_t expected = (c.hits[g][0] + c.hits[g][1]) * COT_MIN(c.sizes[0], c.sizes[1]) /
                                  (c.sizes[0] + c.sizes[1]);
        genes[g].recent_articles = (uint32_t)c.hits[g][0];
        if (c.q[i] <= MAX_Q)
            genes[g].trend = leans_to_first(&c, g) ? COT_TREND_RISING : COT_TREND_FALLING;
        else if (c.p[i] > MAX_Q && expected >= FEWEST_FOR_STEADY)
            genes[g].trend = COT_TREND_STEADY;
    }
    cot_arena_free(&c.arena);
    return status;
}

/* The root of the likelihood-ratio statistic. Unlike p, it never underflows. Sides that share
 * articles differ less by chance. */
static double deviation(const contrast *c, uint32_t gene)
{
    const double rate =
        (double)(c->hits[gene][0] + c->hits[gene][1]) / (double)(c->sizes[0] + c->sizes[1]);
    double sum = 0;
    for (int side = 0; side < 2; side++) {
        const double size = (double)c->sizes[side], with = (double)c->hits[gene][side];
        sum += with > 0 ? with * log(with / (size * rate)) : 0;
        sum += with < size ? (size - with) * log((size - with) / (size * (1 - rate))) : 0;
    }
    sum /= 1 - 2 * (double)c->common_size / (double)(c->sizes[0] + c->sizes[1]);
    return sum > 0 ? (leans_to_first(c, gene) ? 1 : -1) * sqrt(2 * sum) : 0;
}

/* Whether the selection has the PMID; they must be asked for in ascending order. */
static bool seek(const cot_selection *selection, uint32_t pmid, uint32_t *at)
{
    while (*at < selection->count && selection->pmids[*at] < pmid)
        ++*at;
    return *at < selection->count && selection->pmids[*at] == pmid;
}

static void count_samples(contrast *c, const cot_sample samples[2])
{
    const cot_selection *first = &samples[0].selection, *second = &samples[1].selection;
    for (uint32_t i = 0, at = 0; i < first->count; i++)
        c->common_size += seek(second, first->pmids[i], &at);
    for (int side = 0; side < 2; side++) {
        c->sizes[side] = samples[side].selection.count;
        for (uint32_t a = 0; a < samples[side].ledger.article_count; a++)
            count_article(c, side, &samples[side].ledger, a);
    }
    const cot_ledger *ledger = &samples[0].ledger;
    for (uint32_t a = 0, at = 0; a < ledger->article_count; a++)
        if (seek(second, ledger->articles[a].pmid, &at))
            for (uint32_t e = 0; e < cot_ledger_entry_count(ledger, a); e++)
                c->common_hits[cot_ledger_entries(ledger, a)[e].gene]++;
}

cot_status cot_compare_samples(const cot_sample samples[2], cot_ranked_gene *genes,
                               cot_ranking *ranking, cot_error *err)
{
    const uint32_t gene_count = samples[0].ledger.gene_count;
    contrast c = {0};
    if (begin(&c, gene_count, err) != COT_OK)
        return err->status;
    ranking->is_comparison = true;
    ranking->against_articles = samples[1].selection.count;
    count_samples(&c, samples);
    ranking->common_articles = (uint32_t)c.common_size;
    const cot_status status =
        c.sizes[0] + c.sizes[1] > 2 * c.common_size
            ? test_all(&c, gene_count, err)
            : cot_fail(err, COT_ERR_EMPTY, "the two topics select the same articles");
    for (uint32_t i = 0; i < c.count && status == COT_OK; i++) {
        const uint32_t g = c.tested[i];
        cot_ranked_gene *gene = &genes[g];
        gene->against_articles = (uint32_t)cot_lists_length(&samples[1].ledger.by_gene, g);
        gene->score = deviation(&c, g);
        /* The same small rate on both sides keeps it finite. */
        const double prior = 0.5 / (double)COT_MIN(c.sizes[0], c.sizes[1]);
        gene->fold = ((double)c.hits[g][0] / (double)c.sizes[0] + prior) /
                     ((double)c.hits[g][1] / (double)c.sizes[1] + prior);
        gene->p = c.p[i];
        gene->q = c.q[i];
        if (gene->q <= MAX_Q)
            gene->typical_of = leans_to_first(&c, g) ? COT_SIDE_TOPIC : COT_SIDE_AGAINST;
        else if (COT_MIN(gene->articles, gene->against_articles) >= FEWEST_FOR_SHARED)
            gene->typical_of = COT_SIDE_SHARED;
    }
    cot_arena_free(&c.arena);
    return status;
}
