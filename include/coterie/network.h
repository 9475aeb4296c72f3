/* A network of genes, with the articles behind each gene and each edge. */
#ifndef COTERIE_NETWORK_H
#define COTERIE_NETWORK_H

#include <coterie/gene_list.h>
#include <coterie/graph.h>
#include <coterie/index.h>

typedef struct {
    uint32_t gene_id;         /* NCBI Gene ID */
    uint32_t topic_articles;  /* that name the gene */
    uint32_t corpus_articles; /* that name the gene, on any topic */
    /* Relevance to the topic; NAN without a background. */
    double fold; /* observed over expected articles */
    double z, p, q;
} cot_gene_evidence;

typedef struct {
    uint64_t corpus_articles, topic_articles;
    uint64_t linking_articles; /* those behind at least one edge */
    uint64_t journals;         /* of the linking articles; 0 where the records name none */
    uint64_t topic_genes, selected_genes;
    uint64_t crowded_articles; /* left out for naming too many genes */
    uint64_t undated_articles; /* kept although a year filter was on */
    uint64_t synthetic_articles;
    uint64_t other_species_articles; /* whose only genes were left out as another species' */
    uint64_t orthologue_articles;    /* whose genes are all another species', and were counted */
} cot_network_counts;

/* Owns its arrays. A network from a file has only `graph`, and perhaps scores and strengths. */
typedef struct {
    cot_graph graph; /* from an index, a weight counts articles, and a gene may have no edge */
    cot_gene_evidence *genes; /* by vertex */
    char **gene_names;        /* by vertex: full names, such as "mutL homolog 1" */
    cot_lists gene_pmids;     /* by vertex, ascending */
    cot_lists edge_pmids;     /* by edge, ascending */
    cot_network_counts counts;
    bool has_background; /* genes were selected by a test against the rest of the corpus */
    /* By edge, or NULL under `counts_only`. */
    double *scores;    /* 0 to 1: how likely the two genes are to work together */
    double *strengths; /* what communities are found on */
    /* By vertex, if from an index and scored: its articles but surveys, doubtful tags for less. */
    uint32_t *focused_articles;
    /* The genes that the topic names but the network lacks, by rising Gene ID. */
    uint32_t other_count;
    cot_gene_evidence *other_genes;
    cot_list_account list;
    char *topic_notes; /* as in cot_selection, from cot_network_build; or NULL */
} cot_network;

typedef enum {
    COT_SELECT_EXACT, /* Fisher's one-sided test, with false-discovery control */
    COT_SELECT_Z,     /* the paper's rule: over one binomial standard deviation above chance */
    COT_SELECT_ALL,
    COT_SELECT_BROAD, /* as EXACT, and also the genes of three articles that pass uncorrected */
} cot_gene_selection;

typedef struct {
    cot_gene_selection selection;
    double max_q;             /* for COT_SELECT_EXACT and COT_SELECT_BROAD */
    uint32_t min_articles;    /* that a gene needs on the topic; 0 for 2 under a test, else 1 */
    const char *gene_list;    /* a file of the genes to take, in place of a test; or NULL */
    uint32_t max_genes;       /* above 0, articles that name more are left out */
    uint32_t min_year;        /* earlier articles are left out */
    bool counts_only;         /* as in the paper: no scores, and no gene without an edge */
    uint32_t added_genes;     /* the most to bring in to connect the gene list */
    const char *const *genes; /* symbols, aliases or identifiers, in place of gene_list; or NULL */
    size_t gene_count;
    bool needs_test;        /* fail, rather than keep all genes, if the topic has no background */
    const char *gene_table; /* the text of such a file as gene_list, in its place; or NULL */
} cot_network_options;

cot_network_options cot_network_defaults(bool paper);

/* Links the topic's genes that share an article. A topic without articles, or a network without
 * genes, is COT_ERR_EMPTY. */
COT_MUST_USE cot_status cot_network_build(const cot_index *index, const cot_topic *topic,
                                          const cot_network_options *options, cot_network *network,
                                          cot_error *err);
/* Takes any file that cot_graph_read does. The scores of a result's network.tsv are kept. */
COT_MUST_USE cot_status cot_network_read(const char *path, cot_network *network, cot_error *err);
/* Copies the graph. Its names must differ, and the copy is numbered by them. Without names,
 * vertices keep their numbers and are called by them. */
COT_MUST_USE cot_status cot_network_from_graph(const cot_graph *graph, cot_network *network,
                                               cot_error *err);

/* The graph that the main job divides: the same vertices, unnamed, with each well-evidenced gene's
 * strongest links to other such genes. For a network without scores, a copy of its graph. */
COT_MUST_USE cot_status cot_network_shaping_graph(const cot_network *network, cot_graph *shaping,
                                                  cot_error *err);
void cot_network_free(cot_network *network);

#endif
