/* A topic's genes, the best first, and how two topics differ. */
#ifndef COTERIE_RANKING_H
#define COTERIE_RANKING_H

#include <coterie/evidence.h>

typedef struct {
    cot_topic topic;
    const char *against; /* a second query, under the topic's other settings; or NULL */
    /* The most genes wanted, or 0 for all. With `against`, so many of each side and of the shared.
     */
    uint32_t top;
} cot_ranking_question;

typedef enum {
    COT_GENE_NAMED,     /* by an article of the topic */
    COT_GENE_LINKED,    /* only by curated links */
    COT_GENE_SUGGESTED, /* by its neighbours: no article of the topic has it */
    COT_GENE_NAMESAKE,  /* the same, but suggested chiefly by its topic_name or family */
} cot_gene_basis;

/* Of the gene's share of the topic's dated articles, in the recent years against those before. */
typedef enum { COT_TREND_UNKNOWN, COT_TREND_STEADY, COT_TREND_RISING, COT_TREND_FALLING } cot_trend;

typedef enum { COT_SIDE_UNDECIDED, COT_SIDE_TOPIC, COT_SIDE_AGAINST, COT_SIDE_SHARED } cot_side;

/* The words of the table. An unknown trend is NULL. */
const char *cot_gene_basis_name(cot_gene_basis basis);
const char *cot_trend_name(cot_trend trend);
const char *cot_side_name(cot_side side);

#define COT_FAMILY_LETTERS 4

typedef struct {
    uint32_t gene; /* its number in the nomenclature */
    cot_gene_basis basis;
    /* From 0, for no evidence, to 1 for the best gene. With `against`, the difference between the
     * two in standard deviations: positive toward the topic. */
    double score;
    uint32_t articles, naming_articles; /* of the topic: with the gene, and naming it */
    uint32_t orthologue_articles;       /* of the latter, those with only another species' gene */
    uint32_t corpus_articles;
    uint16_t first_year; /* of the topic's dated articles with the gene, or 0 */
    uint32_t recent_articles;
    cot_trend trend;
    /* For a suggested gene, one of the topic's that it shares an article with; for a namesake, the
     * family's head. Otherwise COT_NONE. */
    uint32_t via;
    /* Its best article, or NULL if it has none. It is from `against`, and `basis` is too, if
     * the gene is typical of that or has no article in the topic. */
    cot_citation *citation;
    /* What the score is made of (docs/methods/questions.md). */
    uint32_t variant_articles; /* in which a sentence has the gene, the topic and a word such as
                                  "mutation" */
    double weight, share, closeness, family_score;
    char family[COT_FAMILY_LETTERS +
                1];       /* how its symbol or an alias starts, as do others of the topic */
    uint32_t family_head; /* the best of those, or COT_NONE */
    const char
        *topic_name; /* a name of the gene that meets the query, lent by the index; or NULL */
    /* Only with `against`. */
    uint32_t against_articles;
    double fold, p, q;
    cot_side typical_of;
} cot_ranked_gene;

/* Owns its genes and their citations. Freeing a zeroed one is harmless. */
typedef struct {
    cot_ranked_gene *genes;
    uint32_t count, total; /* total: before `top` */
    uint32_t articles, corpus_articles;
    uint32_t gene_articles,
        undated_articles;            /* the topic's with a gene, and those without a year */
    uint32_t other_species_articles; /* whose only genes are another species' */
    uint32_t orthologue_articles;    /* the same, but counted as orthologues */
    uint16_t recent_year;            /* the first that counts as recent, or 0 */
    bool is_comparison;
    uint32_t against_articles, common_articles; /* the latter are in both topics */
} cot_ranking;

/* A topic without articles is COT_ERR_EMPTY; one without genes gives none. */
COT_MUST_USE cot_status cot_rank_genes(const cot_index *index, const cot_ranking_question *question,
                                       cot_ranking *ranking, cot_error *err);
void cot_ranking_free(cot_ranking *ranking);

/* The table that `coterie genes` prints. Failed writes show in the stream's error flag. */
void cot_write_ranking_table(FILE *stream, const cot_index *index, const cot_ranking *ranking);

#endif
