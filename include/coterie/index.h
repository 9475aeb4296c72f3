/* Reading an index: its facts, its documents, and the documents that match a topic.
 *
 * An open index shows one generation and may be shared by any number of threads. Whatever it lends
 * lasts until it is closed. Files are mapped and checked against their checksums on first use, so
 * any call that reads may report damage. */
#ifndef COTERIE_INDEX_H
#define COTERIE_INDEX_H

#include <coterie/tagger.h>

typedef struct cot_index cot_index;

/* Opens the latest generation, whose files outlast the next commit but not the one after. A NULL
 * folder is a usage error. */
COT_MUST_USE cot_status cot_index_open(const char *folder, cot_index **index, cot_error *err);
void cot_index_close(cot_index *index);

typedef enum { COT_INPUT_ARTICLES, COT_INPUT_LINKS, COT_INPUT_MESH } cot_input_kind;

typedef struct {
    const char *path;
    cot_input_kind kind;
    uint64_t checksum; /* XXH3-64 of the file */
    uint64_t bytes, records;
} cot_index_input;

typedef struct {
    const char *folder;
    uint32_t generation;
    int64_t committed; /* seconds since 1970 */
    /* Of the inputs and the tagger: unchanged by paths, threads, shards and compaction. */
    uint64_t fingerprint;
    uint64_t tagger_fingerprint;
    /* Documents are numbered below this, replaced and deleted ones too. A number holds for one
     * generation only: order results, and key what you store, by PMID. */
    uint32_t document_count;
    uint32_t article_count;   /* live documents, retracted ones included */
    uint32_t retracted_count; /* live retracted papers and notices */
    uint32_t block_count;
    uint64_t bytes;
    bool has_text, has_tags, has_links, has_mesh;
    const cot_index_input *inputs; /* articles in the order in which they apply, then the rest */
    size_t input_count;
} cot_index_facts;

const cot_index_facts *cot_index_describe(const cot_index *index);
const cot_nomenclature *cot_index_nomenclature(const cot_index *index);

/* Which evidence says that an article is about a gene. */
typedef enum { COT_GENES_BOTH, COT_GENES_TAGGED, COT_GENES_LINKED } cot_gene_source;

/* Zeroed, it selects every live article that is not retracted. */
typedef struct {
    const char *query;     /* in PubMed's syntax (docs/queries.md), or NULL */
    const char *pmid_path; /* a file of PMIDs, or NULL; with a query, an article must meet both */
    const char *mesh_path; /* NLM's descriptor file, in place of the one stored in the index */
    bool keep_retracted;
    cot_gene_source gene_source; /* for [gene] */
    bool titles_only;            /* the query's words are sought in the title alone */
    const uint32_t *pmids;       /* in any order, in place of pmid_path; or NULL */
    size_t pmid_count;
} cot_topic;

static inline bool cot_topic_has_pmids(const cot_topic *topic)
{
    return topic->pmid_path || topic->pmids;
}

typedef struct {
    char *term; /* as it was understood, such as "colon cancer"[ti] */
    uint32_t hits;
} cot_term_hits;

/* Owns its arrays. Freeing a zeroed one is harmless. */
typedef struct {
    uint32_t count;
    uint32_t *documents, *pmids; /* both in ascending order of PMID */
    uint32_t corpus_count;       /* what no query and no PMID file would select */
    uint32_t retracted_count;    /* matches left out as retracted papers or notices */
    uint32_t undated_count; /* of the corpus, if the query has a [dp], which they cannot match */
    cot_term_hits *terms;
    size_t term_count;
    char *notes; /* lines on how the query was understood and what else to try, or NULL */
} cot_selection;

/* No match is not a failure. A faulty query is COT_ERR_USAGE. */
COT_MUST_USE cot_status cot_index_select(const cot_index *index, const cot_topic *topic,
                                         cot_selection *selection, cot_error *err);
void cot_selection_free(cot_selection *selection);
/* Logs the notes, and the hits of each term and of the whole topic; warns of terms without any. */
void cot_selection_log(const cot_selection *selection);

/* Documents first to first + count - 1, as flat arrays in ascending order of PMID. */
typedef struct {
    uint32_t first, count;
    const uint64_t *live; /* one bit a document */
    const uint32_t *pmids;
    const uint16_t *years;
    const uint8_t *flags;     /* of cot_article_flag */
    const uint32_t *journals; /* a hash of the journal's name; 0 without one */
    /* Document i has genes[gene_offsets[i]] up to genes[gene_offsets[i + 1]]: distinct, ascending
     * numbers in the nomenclature. */
    const uint32_t *gene_offsets, *genes;
} cot_block;

COT_MUST_USE cot_status cot_index_block(const cot_index *index, uint32_t number,
                                        cot_gene_source source, cot_block *block, cot_error *err);

/* Whether the block's document i belongs to the corpus. */
static inline bool cot_block_holds(const cot_block *block, uint32_t i, bool keep_retracted)
{
    return (block->live[i / 64] >> i % 64 & 1) &&
           (keep_retracted || !(block->flags[i] & (COT_ARTICLE_RETRACTED | COT_ARTICLE_NOTICE)));
}

typedef struct {
    uint32_t pmid, journal;
    uint16_t year;
    uint8_t flags;
    uint32_t gene_count;
    const uint32_t *genes;
} cot_document;

/* One row of a block. */
COT_MUST_USE cot_status cot_index_document(const cot_index *index, uint32_t number,
                                           cot_gene_source source, cot_document *document,
                                           cot_error *err);
/* The live document with this PMID, retracted or not, or COT_NONE. */
COT_MUST_USE cot_status cot_index_find(const cot_index *index, uint32_t pmid, uint32_t *number,
                                       cot_error *err);

typedef struct {
    uint32_t gene;
    uint32_t articles;
    uint64_t mentions;
    const char *text;
} cot_spelling;

/* How the tagged genes are spelled in the selected articles, the commonest spelling first.
 * `wanted` has a flag for each gene, or is NULL for all. One free() releases the list. */
COT_MUST_USE cot_status cot_index_spellings(const cot_index *index, const cot_selection *selection,
                                            const bool *wanted, cot_spelling **spellings,
                                            size_t *count, cot_error *err);

/* Scratch space for reading text. Starts zeroed; one thread at a time may use it. */
typedef struct {
    cot_article article;
    char *bytes;
    uint32_t *entries;
    cot_heading *headings;
    cot_mention *mentions;
    size_t mention_count, entry_count;
    size_t byte_capacity, entry_capacity, heading_capacity, mention_capacity;
    uint32_t block, block_reads; /* where it read last, and how many records in a row */
} cot_index_reader;

/* Fills reader->article with the record as it was indexed. Any order is fast; that of the
 * documents keeps the least of the index in memory. */
COT_MUST_USE cot_status cot_index_read(const cot_index *index, uint32_t number,
                                       cot_index_reader *reader, cot_error *err);
/* Fills reader->mentions with what the tagger found in the document's text, which it does not read.
 */
COT_MUST_USE cot_status cot_index_read_mentions(const cot_index *index, uint32_t number,
                                                cot_index_reader *reader, cot_error *err);
void cot_index_reader_free(cot_index_reader *reader);

#endif
