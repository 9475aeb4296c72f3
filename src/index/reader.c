#include "index/reader.h"

#include "base/memory.h"
#include "base/sort.h"

#include <stdlib.h>

/* Released pages cost time to map again, which a few blocks are not worth. A vocabulary costs as
 * much as reading some dozens of records. */
enum { FEW_BLOCKS = 8, READS_WORTH_A_VOCABULARY = 64 };

cot_status cot_open_blob(const char *folder, cot_file_kind kind, const cot_file_ref *ref,
                         cot_sections *file, cot_bytes *blob, cot_error *err)
{
    const cot_status status = cot_ref_open(folder, kind, ref, file, err);
    if (status != COT_OK)
        return status;
    blob->size = cot_section_size(file, 0);
    blob->data = cot_section_array(file, 0, blob->size, 1);
    return blob->data ? COT_OK : cot_fail_damaged(file, err);
}

static cot_status describe(cot_index *index, cot_error *err)
{
    const cot_manifest *manifest = &index->manifest;
    index->inputs = cot_alloc(manifest->input_count, sizeof *index->inputs);
    index->parts = cot_alloc(manifest->segment_count, sizeof *index->parts);
    if (!index->inputs || !index->parts)
        return cot_fail_memory(err);
    const bool has_text = cot_manifest_find_kind(manifest, COT_INPUT_ARTICLES) != COT_NONE;
    cot_index_facts *facts = &index->facts;
    *facts = (cot_index_facts){.folder = index->folder,
                               .generation = manifest->head.generation,
                               .committed = manifest->head.committed,
                               .fingerprint = cot_manifest_fingerprint(manifest),
                               .tagger_fingerprint = manifest->head.tagger.key,
                               .article_count = manifest->head.articles,
                               .retracted_count = manifest->head.retracted,
                               .block_count = (uint32_t)manifest->segment_count,
                               .bytes = manifest->file.mapping.size,
                               .has_text = has_text,
                               .has_tags = has_text,
                               .has_links = cot_ref_is_set(&manifest->head.links),
                               .has_mesh = cot_ref_is_set(&manifest->head.mesh),
                               .inputs = index->inputs,
                               .input_count = manifest->input_count};
    for (size_t i = 0; i < manifest->input_count; i++) {
        const cot_stored_input *input = &manifest->inputs[i];
        index->inputs[i] =
            (cot_index_input){cot_manifest_input_path(manifest, i), (cot_input_kind)input->kind,
                              input->checksum, input->bytes, input->records};
    }
    for (size_t i = 0, word = 0; i < manifest->segment_count; i++) {
        index->parts[i].first_document = facts->document_count;
        index->parts[i].first_word = word;
        facts->document_count += manifest->segments[i].count;
        word += cot_bit_words(manifest->segments[i].count);
    }
    cot_file_kind kind;
    const cot_file_ref *ref;
    for (size_t i = 0; (ref = cot_manifest_file(manifest, i, &kind)); i++)
        facts->bytes += ref->bytes;
    return COT_OK;
}

static cot_status load(cot_index *index, cot_error *err)
{
    const uint32_t generation = cot_latest_generation(index->folder);
    if (generation == 0 && !cot_path_exists(index->folder))
        return cot_fail_system(err, "open the index", index->folder);
    if (generation == 0)
        return cot_fail(err, COT_ERR_INPUT,
                        "%s holds no finished index; 'coterie index' makes or finishes one",
                        index->folder);
    cot_path path;
    cot_bytes blob;
    if (cot_manifest_path(index->folder, generation, &path, err) != COT_OK ||
        cot_manifest_read(path.text, &index->manifest, err) != COT_OK ||
        cot_open_blob(index->folder, COT_FILE_TAGGER, &index->manifest.head.tagger, &index->tagger,
                      &blob, err) != COT_OK ||
        cot_nomenclature_open(blob.data, blob.size, index->tagger.path, &index->nomenclature,
                              err) != COT_OK)
        return err->status;
    return describe(index, err);
}

cot_status cot_index_open(const char *folder, cot_index **opened, cot_error *err)
{
    *opened = NULL;
    if (!folder)
        return cot_fail(err, COT_ERR_USAGE, "`an index` is required");
    cot_index *index = cot_alloc(1, sizeof *index);
    if (index)
        index->folder = strdup(folder);
    const cot_status status = index && index->folder ? load(index, err) : cot_fail_memory(err);
    if (status == COT_OK)
        *opened = index;
    else
        cot_index_close(index);
    return status;
}

void cot_index_close(cot_index *index)
{
    if (!index)
        return;
    for (size_t i = 0; index->parts && i < index->manifest.segment_count; i++) {
        if (index->parts[i].text)
            cot_segment_close(index->parts[i].text);
        if (index->parts[i].genes)
            cot_annotation_close(index->parts[i].genes);
        free(index->parts[i].text);
        free(index->parts[i].genes);
    }
    cot_nomenclature_free(index->nomenclature);
    cot_sections_close(&index->tagger);
    cot_manifest_free(&index->manifest);
    free(index->parts);
    free(index->inputs);
    free(index->folder);
    free(index);
}

const cot_index_facts *cot_index_describe(const cot_index *index)
{
    return &index->facts;
}

const cot_nomenclature *cot_index_nomenclature(const cot_index *index)
{
    return index->nomenclature;
}

/* Threads that race to open a file each do so, and all but the first close theirs again. */
cot_status cot_index_text(const cot_index *index, uint32_t block, const cot_segment **segment,
                          cot_error *err)
{
    cot_index_part *part = &index->parts[block];
    if ((*segment = part->text))
        return COT_OK;
    const cot_stored_segment *stored = &index->manifest.segments[block];
    cot_segment *own = malloc(sizeof *own), *none = NULL;
    if (!own)
        return cot_fail_memory(err);
    cot_status status = cot_segment_open(index->folder, &stored->text, own, err);
    if (status == COT_OK && own->count != stored->count)
        status = cot_fail_damaged(&own->file, err);
    if (status != COT_OK || !atomic_compare_exchange_strong(&part->text, &none, own)) {
        cot_segment_close(own);
        free(own);
    }
    *segment = part->text;
    return status;
}

cot_status cot_index_genes(const cot_index *index, uint32_t block,
                           const cot_annotation **annotation, cot_error *err)
{
    cot_index_part *part = &index->parts[block];
    if ((*annotation = part->genes))
        return COT_OK;
    cot_annotation *own = malloc(sizeof *own), *none = NULL;
    if (!own)
        return cot_fail_memory(err);
    const cot_status status = cot_annotation_open(index->folder, &index->manifest.segments[block],
                                                  cot_gene_count(index->nomenclature), own, err);
    if (status != COT_OK || !atomic_compare_exchange_strong(&part->genes, &none, own)) {
        cot_annotation_close(own);
        free(own);
    }
    *annotation = part->genes;
    return status;
}

void cot_index_release(const cot_index *index, uint32_t block)
{
    const cot_segment *text = index->parts[block].text;
    const cot_annotation *genes = index->parts[block].genes;
    if (text && index->facts.block_count > FEW_BLOCKS)
        cot_sections_release_all(&text->file);
    if (genes && index->facts.block_count > FEW_BLOCKS)
        cot_sections_release_all(&genes->file);
}

static const uint64_t *live_bits(const cot_index *index, uint32_t block)
{
    return cot_manifest_live_bits(&index->manifest, index->parts[block].first_word,
                                  cot_bit_words(index->manifest.segments[block].count));
}

cot_status cot_index_live(const cot_index *index, uint32_t block, uint64_t *live,
                          uint64_t *retracted, cot_error *err)
{
    const cot_segment *text;
    if (cot_index_text(index, block, &text, err) != COT_OK)
        return err->status;
    const uint8_t *flags = COT_SEGMENT_COLUMN(text, COT_TEXT_FLAGS, uint8_t);
    const uint64_t *stored = live_bits(index, block);
    if (!flags || !stored)
        return cot_fail_damaged(stored ? &text->file : &index->manifest.file, err);
    for (uint32_t word = 0; word < cot_bit_words(text->count); word++) {
        const uint32_t count = COT_MIN(text->count - 64 * word, 64);
        const uint8_t *own = flags + (size_t)64 * word,
                      wanted = COT_ARTICLE_RETRACTED | COT_ARTICLE_NOTICE;
        live[word] = stored[word] & UINT64_MAX >> (64 - count);
        retracted[word] = 0;
        uint8_t any = 0;
        for (uint32_t i = 0; i < count; i++)
            any |= own[i];
        for (uint32_t i = 0; any & wanted && i < count; i++)
            retracted[word] |= (uint64_t)((own[i] & wanted) != 0) << i & live[word];
    }
    return COT_OK;
}

cot_status cot_index_block(const cot_index *index, uint32_t number, cot_gene_source source,
                           cot_block *block, cot_error *err)
{
    const cot_segment *text;
    const cot_annotation *genes;
    if (number >= index->facts.block_count)
        return cot_fail(err, COT_ERR_USAGE, "%s has no block %u", index->folder, number);
    if (cot_index_text(index, number, &text, err) != COT_OK ||
        cot_index_genes(index, number, &genes, err) != COT_OK)
        return err->status;
    *block = (cot_block){.first = index->parts[number].first_document,
                         .count = text->count,
                         .live = live_bits(index, number),
                         .pmids = COT_SEGMENT_COLUMN(text, COT_TEXT_PMIDS, uint32_t),
                         .years = COT_SEGMENT_COLUMN(text, COT_TEXT_YEARS, uint16_t),
                         .flags = COT_SEGMENT_COLUMN(text, COT_TEXT_FLAGS, uint8_t),
                         .journals = COT_SEGMENT_COLUMN(text, COT_TEXT_JOURNALS, uint32_t),
                         .gene_offsets = genes->lists[source].offsets,
                         .genes = genes->lists[source].genes};
    if (!block->live)
        return cot_fail_damaged(&index->manifest.file, err);
    return block->pmids && block->years && block->flags && block->journals
               ? COT_OK
               : cot_fail_damaged(&text->file, err);
}

cot_status cot_index_locate(const cot_index *index, uint32_t *number, uint32_t *block,
                            cot_error *err)
{
    if (*number >= index->facts.document_count)
        return cot_fail(err, COT_ERR_USAGE, "%s has no document %u", index->folder, *number);
    uint32_t low = 0;
    for (uint32_t count = index->facts.block_count; count > 1; count -= count / 2)
        low += index->parts[low + count / 2].first_document <= *number ? count / 2 : 0;
    *block = low;
    *number -= index->parts[low].first_document;
    return COT_OK;
}

cot_status cot_index_document(const cot_index *index, uint32_t number, cot_gene_source source,
                              cot_document *document, cot_error *err)
{
    uint32_t which = 0;
    cot_block block = {0};
    if (cot_index_locate(index, &number, &which, err) != COT_OK ||
        cot_index_block(index, which, source, &block, err) != COT_OK)
        return err->status;
    *document = cot_block_row(&block, number);
    return COT_OK;
}

cot_status cot_index_read_mentions(const cot_index *index, uint32_t number,
                                   cot_index_reader *reader, cot_error *err)
{
    uint32_t block = 0;
    const cot_segment *text;
    const cot_annotation *genes;
    if (cot_index_locate(index, &number, &block, err) != COT_OK ||
        cot_index_text(index, block, &text, err) != COT_OK ||
        cot_index_genes(index, block, &genes, err) != COT_OK)
        return err->status;
    const uint32_t *lengths = COT_SEGMENT_COLUMN(text, COT_TEXT_LENGTHS, uint32_t);
    return lengths ? cot_annotation_mentions(genes, number, lengths[number], reader, err)
                   : cot_fail_damaged(&text->file, err);
}

cot_status cot_index_gene_facts(const cot_index *index, uint32_t number, cot_index_reader *reader,
                                cot_gene_facts *facts, bool *foreign, cot_error *err)
{
    uint32_t block = 0, record = number;
    const cot_annotation *stored;
    if (cot_index_locate(index, &record, &block, err) != COT_OK ||
        cot_index_genes(index, block, &stored, err) != COT_OK)
        return err->status;
    const cot_gene_lists *tagged = &stored->lists[COT_GENES_TAGGED];
    const uint32_t first = tagged->offsets[record], count = tagged->offsets[record + 1] - first;
    *foreign = stored->foreign && stored->foreign[record];
    if (count == 0)
        return COT_OK;
    if (stored->facts) {
        memcpy(facts, stored->facts + first, count * sizeof *facts);
        return COT_OK;
    }
    if (cot_index_read_mentions(index, number, reader, err) != COT_OK ||
        cot_index_read(index, number, reader, err) != COT_OK)
        return err->status;
    const cot_tags tags = {reader->mentions, reader->mention_count};
    cot_find_gene_facts(&reader->article, &tags, tagged->genes + first, count, facts);
    return COT_OK;
}

/* The kernel maps far more than the pages that a record lies on, so a reader that kept what it
 * touched would soon hold the whole index. One that jumps about needs the vocabulary again. */
static void leave_block(const cot_index *index, const cot_index_reader *reader)
{
    if (index->facts.block_count <= FEW_BLOCKS || reader->block_reads == 0 ||
        reader->block >= index->facts.block_count)
        return;
    const cot_segment *text = index->parts[reader->block].text;
    if (reader->block_reads >= READS_WORTH_A_VOCABULARY)
        cot_index_release(index, reader->block);
    else if (text)
        cot_section_release(&text->file, COT_TEXT_CODES);
}

cot_status cot_index_read(const cot_index *index, uint32_t number, cot_index_reader *reader,
                          cot_error *err)
{
    uint32_t block = 0;
    const cot_segment *text;
    if (cot_index_locate(index, &number, &block, err) != COT_OK ||
        cot_index_text(index, block, &text, err) != COT_OK)
        return err->status;
    if (block != reader->block) {
        leave_block(index, reader);
        reader->block = block;
        reader->block_reads = 0;
    }
    reader->block_reads++;
    return cot_segment_read(text, number, reader, err);
}

void cot_index_expect(const cot_index *index, uint32_t *last_block, uint32_t number)
{
    static const int FOR_ANY_RECORD[] = {COT_TEXT_CODE_OFFSETS, COT_TEXT_LENGTHS, COT_TEXT_COMMON,
                                         COT_TEXT_SPELLING_OFFSETS, COT_TEXT_SPELLINGS};
    uint32_t block = 0;
    const cot_segment *text;
    cot_error ignored; /* the reading will meet it again */
    if (cot_index_locate(index, &number, &block, &ignored) != COT_OK ||
        cot_index_text(index, block, &text, &ignored) != COT_OK)
        return;
    for (size_t i = 0; block != *last_block && i < COT_COUNT(FOR_ANY_RECORD); i++)
        cot_section_expect(&text->file, FOR_ANY_RECORD[i], 0,
                           cot_section_size(&text->file, FOR_ANY_RECORD[i]));
    *last_block = block;
    cot_section_expect_items(&text->file, COT_TEXT_CODE_OFFSETS, number, 1);
}

cot_status cot_index_find(const cot_index *index, uint32_t pmid, uint32_t *number, cot_error *err)
{
    return cot_index_find_from(index, &(uint32_t){0}, pmid, number, err);
}

cot_status cot_index_find_from(const cot_index *index, uint32_t *last_block, uint32_t pmid,
                               uint32_t *number, cot_error *err)
{
    *number = COT_NONE;
    const uint32_t count = index->facts.block_count;
    for (uint32_t turn = *last_block; turn < *last_block + count; turn++) {
        const uint32_t block = turn < count ? turn : turn - count;
        const cot_stored_segment *stored = &index->manifest.segments[block];
        const cot_segment *text;
        if (pmid < stored->lowest_pmid || pmid > stored->highest_pmid)
            continue;
        if (cot_index_text(index, block, &text, err) != COT_OK)
            return err->status;
        const uint32_t *pmids = COT_SEGMENT_COLUMN(text, COT_TEXT_PMIDS, uint32_t);
        const uint64_t *live = live_bits(index, block);
        if (!pmids || !live)
            return cot_fail_damaged(live ? &text->file : &index->manifest.file, err);
        for (size_t i = cot_lower_bound_u32(pmids, text->count, pmid);
             i < text->count && pmids[i] == pmid; i++)
            if (cot_bit(live, i)) {
                *number = index->parts[block].first_document + (uint32_t)i;
                *last_block = block;
                return COT_OK;
            }
    }
    return COT_OK;
}
