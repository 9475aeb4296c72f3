/* The inside of an open index, for the code that searches it. */
#ifndef COT_INDEX_READER_H
#define COT_INDEX_READER_H

#include "index/annotation.h"

/* Each file is opened on first use, so that opening an index costs the same at any size. */
typedef struct {
    uint32_t first_document;
    size_t first_word; /* of its live bits */
    _Atomic(cot_segment *) text;
    _Atomic(cot_annotation *) genes;
} cot_index_part;

struct cot_index {
    char *folder;
    cot_manifest manifest;
    cot_index_facts facts;
    cot_index_input *inputs;
    cot_index_part *parts;
    cot_sections tagger;
    cot_nomenclature *nomenclature;
};

COT_MUST_USE cot_status cot_index_text(const cot_index *index, uint32_t block,
                                       const cot_segment **segment, cot_error *err);
COT_MUST_USE cot_status cot_index_genes(const cot_index *index, uint32_t block,
                                        const cot_annotation **annotation, cot_error *err);

/* Fills `facts` beside the document's tagged genes. For a file of format 1 they are worked out from
 * the stored text. `foreign` says whether the document also names another species' genes. */
COT_MUST_USE cot_status cot_index_gene_facts(const cot_index *index, uint32_t number,
                                             cot_index_reader *reader, cot_gene_facts *facts,
                                             bool *foreign, cot_error *err);

/* As cot_index_find, but looks first in the block of the last find, which starts as 0. Ascending
 * PMIDs then cost the same in an index of any size. */
COT_MUST_USE cot_status cot_index_find_from(const cot_index *index, uint32_t *last_block,
                                            uint32_t pmid, uint32_t *number, cot_error *err);

/* Turns a document's number into its block and its record there. */
COT_MUST_USE cot_status cot_index_locate(const cot_index *index, uint32_t *number, uint32_t *block,
                                         cot_error *err);

static inline cot_document cot_block_row(const cot_block *block, uint32_t record)
{
    const uint32_t *ends = block->gene_offsets + record;
    return (cot_document){.pmid = block->pmids[record],
                          .journal = block->journals[record],
                          .year = block->years[record],
                          .flags = block->flags[record],
                          .gene_count = ends[1] - ends[0],
                          .genes = block->genes + ends[0]};
}

/* Sets the bits of the block's live documents, and of those among them that are retracted. */
COT_MUST_USE cot_status cot_index_live(const cot_index *index, uint32_t block, uint64_t *live,
                                       uint64_t *retracted, cot_error *err);

/* Starts to fetch the document's text from the disk, and its vocabulary unless it lies in
 * `last_block`, which starts as COT_NONE. */
void cot_index_expect(const cot_index *index, uint32_t *last_block, uint32_t number);

/* For a pass over all blocks that has finished with this one. It can still be read. */
void cot_index_release(const cot_index *index, uint32_t block);

/* The one section of a tagger's or a MeSH file. */
COT_MUST_USE cot_status cot_open_blob(const char *folder, cot_file_kind kind,
                                      const cot_file_ref *ref, cot_sections *file, cot_bytes *blob,
                                      cot_error *err);

#endif
