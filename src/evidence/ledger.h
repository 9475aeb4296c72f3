/* What a topic's articles say of their genes: the input of every count, weight and ranking. */
#ifndef COT_EVIDENCE_LEDGER_H
#define COT_EVIDENCE_LEDGER_H

#include <coterie/index.h>

/* One gene in one article. */
typedef struct {
    uint32_t gene;      /* its number in the nomenclature */
    uint32_t sentences; /* as in cot_gene_facts */
    float probability;  /* that the article is about the gene: 1 for a curated link */
    uint16_t mentions;  /* 0 for a gene that is only linked */
    bool is_linked;
    bool is_orthologue; /* the article has the gene only in another species */
} cot_entry;

typedef struct {
    uint32_t document, pmid, journal;
    uint32_t tagged_count; /* its entries with a mention */
    uint16_t year;
    uint64_t first_entry;
} cot_ledger_article;

/* Zeroed, it keeps every article. */
typedef struct {
    uint32_t min_year;  /* earlier articles are left out; undated ones stay */
    uint32_t max_genes; /* above 0, articles with more are left out */
} cot_ledger_limits;

typedef struct {
    uint64_t selected; /* by the topic, before the limits */
    uint64_t articles; /* within the limits, with or without a gene */
    uint64_t crowded, undated, synthetic;
    uint64_t foreign;     /* kept articles whose only genes are another species' */
    uint64_t orthologous; /* kept articles whose genes all count as orthologues */
} cot_ledger_counts;

/* Owns its arrays, and is read-only once made. */
typedef struct {
    uint32_t article_count, gene_count;
    /* Those with a gene, in order of PMID, then one more that only ends the last one's entries. */
    cot_ledger_article *articles;
    cot_entry *entries; /* each article's, by ascending gene */
    cot_lists by_gene;  /* places in `articles`, ascending */
    cot_ledger_counts counts;
} cot_ledger;

/* Reads the selected articles on all threads. */
COT_MUST_USE cot_status cot_ledger_read(const cot_index *index, const cot_selection *selection,
                                        cot_gene_source source, cot_ledger_limits limits,
                                        cot_ledger *ledger, cot_error *err);
/* The same without `by_gene`. */
COT_MUST_USE cot_status cot_ledger_read_articles(const cot_index *index,
                                                 const cot_selection *selection,
                                                 cot_gene_source source, cot_ledger_limits limits,
                                                 cot_ledger *ledger, cot_error *err);
void cot_ledger_free(cot_ledger *ledger);

static inline const cot_entry *cot_ledger_entries(const cot_ledger *ledger, uint32_t article)
{
    return ledger->entries + ledger->articles[article].first_entry;
}

static inline uint32_t cot_ledger_entry_count(const cot_ledger *ledger, uint32_t article)
{
    return (uint32_t)(ledger->articles[article + 1].first_entry -
                      ledger->articles[article].first_entry);
}

/* Returns articles[i], and starts to fetch those that follow it: they lie far apart in memory. */
static inline uint32_t cot_ledger_step(const cot_ledger *ledger, const uint32_t *articles,
                                       size_t count, size_t i)
{
    const size_t ahead = 8;
    if (i + 2 * ahead < count)
        __builtin_prefetch(&ledger->articles[articles[i + 2 * ahead]].first_entry);
    if (i + ahead < count) {
        const cot_entry *entries = cot_ledger_entries(ledger, articles[i + ahead]);
        __builtin_prefetch(&ledger->articles[articles[i + ahead] + 1].first_entry);
        __builtin_prefetch(entries);
        __builtin_prefetch(entries + 4);
    }
    return articles[i];
}

/* The article must hold the gene. */
const cot_entry *cot_ledger_find(const cot_ledger *ledger, uint32_t article, uint32_t gene);

/* The background of a topic: each gene's articles in the whole corpus, within the same limits.
 * `by_gene` starts zeroed. */
COT_MUST_USE cot_status cot_count_corpus(const cot_index *index, const cot_topic *topic,
                                         cot_ledger_limits limits, uint32_t *by_gene,
                                         uint64_t *articles, cot_error *err);

#endif
