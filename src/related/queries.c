/* A term is worth probing by its weight and costs its number of articles. Terms are graded by the
 * two, and whole grades are taken while the budget lasts, so their numbers break no tie. */
#include "related/queries.h"

#include "base/error.h"
#include "base/memory.h"

enum { GRADES = 192, USELESS = 0 };

/* A term's merit is log2(idf * count^COUNT_POWER) + RARITY_BONUS * idf. Both were chosen for recall
 * on real abstracts, which hardly depends on them. */
#define COUNT_POWER 0.8
#define RARITY_BONUS 0.35
#define LOWEST_MERIT (-4.0)
#define GRADES_PER_MERIT 8

typedef struct {
    float merit; /* in grades */
    float articles;
} term_facts;

typedef struct {
    const term_facts *terms;
    double budget;
    float merit_of_count[COT_PMRA_COUNTS];
} grading;

/* Moves the terms of `lowest` grade or better to the front, and returns how many they are. */
static size_t put_first(uint32_t *values, uint8_t *grades, size_t count, uint32_t lowest)
{
    size_t taken = 0;
    for (size_t i = 0; i < count; i++) {
        const uint32_t value = values[i];
        const uint8_t grade = grades[i];
        values[i] = values[taken];
        grades[i] = grades[taken];
        values[taken] = value;
        grades[taken] = grade;
        taken += grade >= lowest;
    }
    return taken;
}

static cot_probes choose_probes(const grading *rules, uint32_t *values, size_t count)
{
    float costs[GRADES] = {0};
    uint8_t grades[UINT16_MAX];
    uint32_t lowest = USELESS + 1;
    for (size_t i = 0; i < count; i++) {
        const term_facts term = rules->terms[values[i] >> COT_COUNT_BITS];
        const int32_t merit =
            (int32_t)(term.merit + rules->merit_of_count[values[i] & COT_COUNT_MASK]);
        grades[i] = (uint8_t)COT_MIN(COT_MAX(merit, USELESS), GRADES - 1);
        costs[grades[i]] += term.articles;
        lowest = COT_MAX(lowest, grades[i] + 1U);
    }
    float room = (float)rules->budget;
    for (; lowest > USELESS + 1 && costs[lowest - 1] <= room; lowest--)
        room -= costs[lowest - 1];
    const size_t whole = put_first(values, grades, count, lowest);
    /* A part of a list favours the articles in it, so it only serves a kernel with little else. */
    const bool lacks = lowest > USELESS + 1 && room > rules->budget / 2;
    const size_t parts =
        lacks ? put_first(values + whole, grades + whole, count - whole, lowest - 1) : 0;
    return (cot_probes){(uint16_t)COT_MIN(whole, COT_MAX_PROBES),
                        (uint16_t)COT_MIN(whole + parts, COT_MAX_PROBES),
                        lacks ? room / costs[lowest - 1] : 0};
}

/* A term that no other article has, or that weighs nothing, is useless however often it is used. */
static float merit_of(uint32_t articles, double idf)
{
    if (articles <= 1 || idf == 0)
        return -GRADES;
    return (float)fmax(1, (log2(idf) + RARITY_BONUS * idf - LOWEST_MERIT) * GRADES_PER_MERIT);
}

cot_status cot_queries_prepare(cot_queries *queries, const cot_term_census *census, cot_error *err)
{
    const cot_term_rows *rows = &queries->rows;
    queries->term_count = census->term_count;
    queries->probes = cot_alloc(rows->count, sizeof *queries->probes);
    queries->idf = cot_alloc(census->term_count, sizeof *queries->idf);
    queries->locals = cot_alloc(1, sizeof *queries->locals);
    term_facts *terms = cot_alloc(census->term_count, sizeof *terms);
    if (!queries->probes || !queries->idf || !queries->locals || !terms) {
        free(terms);
        return cot_fail_memory(err);
    }
    cot_local_weights_fill(*queries->locals);
    grading rules = {terms, census->budget};
    for (uint32_t uses = 1; uses < COT_PMRA_COUNTS; uses++)
        rules.merit_of_count[uses] = (float)(COUNT_POWER * log2(uses) * GRADES_PER_MERIT);
#pragma omp parallel for schedule(dynamic, 4096)
    for (uint32_t term = 0; term < census->term_count; term++) {
        const uint32_t articles = census->articles_of_term[term];
        const double idf = cot_pmra_idf(articles, census->article_count);
        queries->idf[term] = (float)idf;
        terms[term] = (term_facts){merit_of(articles, idf), (float)articles};
    }
#pragma omp parallel for schedule(dynamic, 256)
    for (uint32_t kernel = 0; kernel < rows->count; kernel++) {
        const cot_term_row *row = &rows->items[kernel];
        cot_probes probes = choose_probes(&rules, row->terms, row->count);
        uint64_t weight = 1;
        for (uint32_t i = 0; i < probes.count; i++)
            weight += cot_query_weight(queries, row, i);
        probes.weight = (double)weight;
        queries->probes[kernel] = probes;
    }
    free(terms);
    return COT_OK;
}

void cot_queries_free(cot_queries *queries)
{
    cot_term_rows_free(&queries->rows);
    free(queries->probes);
    free(queries->idf);
    free(queries->locals);
    *queries = (cot_queries){0};
}
