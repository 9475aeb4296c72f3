/* A segment's genes file: each record's mentions and genes. Retagging rewrites only these. */
#ifndef COT_INDEX_ANNOTATION_H
#define COT_INDEX_ANNOTATION_H

#include "index/batch.h"
#include "index/gene_facts.h"
#include "index/links.h"
#include "index/manifest.h"

typedef struct {
    const uint32_t *offsets, *genes;
} cot_gene_lists;

/* Any number of threads may read one. Closing a zeroed one is harmless. */
typedef struct {
    cot_sections file;
    uint32_t gene_count;
    cot_gene_lists lists[COT_GENES_LINKED + 1]; /* by cot_gene_source */
    /* Both are NULL in a file of format 1. */
    const cot_gene_facts *facts; /* beside the tagged genes */
    const uint8_t *foreign;      /* by record: whether it names another species' genes */
} cot_annotation;

COT_MUST_USE cot_status cot_annotation_open(const char *folder, const cot_stored_segment *segment,
                                            uint32_t gene_count, cot_annotation *annotation,
                                            cot_error *err);
void cot_annotation_close(cot_annotation *annotation);

/* Fills the reader's mentions. */
COT_MUST_USE cot_status cot_annotation_mentions(const cot_annotation *annotation, uint32_t record,
                                                size_t text_length, cot_index_reader *reader,
                                                cot_error *err);

/* All that decides a segment's genes, beside its text. */
typedef struct {
    const cot_folder *folder;
    const cot_tagger *tagger;
    cot_links links;
    uint64_t links_key;
} cot_annotator;

/* Brings segment->genes up to date, from pending work if there is any. A genes file that the
 * segment has already must come from the same tagger: its mentions are copied. */
COT_MUST_USE cot_status cot_annotate(const cot_annotator *annotator, cot_stored_segment *segment,
                                     cot_error *err);

/* Describes a text file by what it holds; leaves the sources and the genes unset. */
COT_MUST_USE cot_status cot_describe_segment(const char *folder, const cot_file_ref *text,
                                             cot_stored_segment *segment, cot_error *err);

/* Writes a batch's text and genes, unless they are pending already. Leaves the sources unset. */
COT_MUST_USE cot_status cot_store_batch(const cot_annotator *annotator, cot_batch *batch,
                                        uint64_t key, cot_stored_segment *segment, cot_error *err);

#endif
