/* What the articles say of one gene, or of two together. */
#ifndef COTERIE_EVIDENCE_H
#define COTERIE_EVIDENCE_H

#include <coterie/index.h>

/* What an article offers, the strongest first. */
typedef enum {
    COT_BASIS_SENTENCE, /* one sentence, which may be the title, names the gene or both genes */
    COT_BASIS_ABSTRACT, /* both genes are named, but in no one sentence */
    COT_BASIS_LINK,     /* a gene is not named: only a curated link ties it to the article */
} cot_basis;

/* "sentence", "abstract" or "link". */
const char *cot_basis_name(cot_basis basis);

typedef struct {
    const char *text; /* empty if there is none */
    /* The words that name the genes asked about, in bytes of `text`. */
    const cot_mention *marks;
    size_t mark_count;
} cot_quote;

/* One article's evidence. */
typedef struct {
    uint32_t pmid;
    uint16_t year;       /* 0 when unknown */
    unsigned flags;      /* of cot_article_flag */
    uint32_t gene_count; /* all that the article names or links: a survey has thousands */
    cot_basis basis;
    bool is_named[2];      /* by gene of the question */
    bool is_orthologue[2]; /* named, but only as another species' gene */
    /* From 0 to 1: how plainly sentences[0] states a finding about the gene, or a relation between
     * the two. 0 unless the basis is a sentence. */
    double score;
    const char *journal;
    cot_quote title;
    /* The best sentence, and the abstract's best if that is the title. With another basis, one
     * sentence for each gene that is named. */
    cot_quote sentences[2];
} cot_citation;

/* The words by which the sentences first name the gene, which no NUL follows. Returns their length,
 * which is 0 if they do not name it. */
size_t cot_matched_words(const cot_citation *citation, uint32_t gene, const char **words);

typedef struct {
    cot_topic topic; /* zeroed for the whole index */
    /* As for cot_gene_resolve, but a name that is no symbol or identifier means the gene that
     * nearly all the index's articles use it for. The second may be NULL. */
    const char *genes[2];
    uint32_t top; /* the most citations wanted, or 0 for all */
} cot_evidence_question;

/* A gene that shares articles with each of two others. */
typedef struct {
    uint32_t gene;        /* its number in the nomenclature */
    uint32_t articles[2]; /* shared with each, surveys of over 50 genes apart */
    double score;
} cot_go_between;

enum { COT_MOST_GO_BETWEENS = 10 };

/* Owns its citations. Freeing a zeroed one is harmless. */
typedef struct {
    uint32_t genes[2]; /* numbers in the nomenclature; the same twice for one gene */
    /* Of the topic: the articles with the gene, or both, and those among them that name it, or
     * both. The others rest on a curated link. */
    uint32_t articles, naming_articles;
    bool knows_text; /* false if only links were consulted, so that nothing counts as named */
    uint32_t articles_elsewhere; /* of the index, outside the topic */
    uint32_t retracted_articles; /* of the index, which were left out */
    const char *link_source;     /* the name of the index's file of links, or NULL; borrowed */
    cot_citation **citations;    /* one an article, the best first */
    uint32_t citation_count;
    /* Two genes that no article of the topic names together or, without text, links together.
     * Only then is the rest filled. */
    bool are_apart;
    uint32_t gene_articles[2]; /* the topic's articles with each */
    cot_go_between go_betweens[COT_MOST_GO_BETWEENS];
    uint32_t go_between_count;
} cot_evidence;

/* Finding no article is not a failure. An unknown or ambiguous gene is COT_ERR_USAGE, with
 * suggestions. */
COT_MUST_USE cot_status cot_evidence_find(const cot_index *index,
                                          const cot_evidence_question *question,
                                          cot_evidence *evidence, cot_error *err);
void cot_evidence_free(cot_evidence *evidence);

/* The table that `coterie evidence` prints. Failed writes show in the stream's error flag. */
COT_MUST_USE cot_status cot_write_evidence_table(FILE *stream, const cot_index *index,
                                                 const cot_evidence *evidence, cot_error *err);

#endif
