#include "index/annotation.h"

#include "base/hash.h"
#include "base/memory.h"
#include "base/sort.h"

#include <coterie/runtime.h>
#include <stdlib.h>

/* Each is a pair of sections, offsets then items. Without links the last two are empty. */
enum { MENTIONS, TAGGED, LINKED, BOTH, LIST_COUNT };

typedef struct {
    uint32_t start, end, gene;
} stored_mention;

/* The sections that follow the lists, from format 2 on. */
enum { FACTS = 2 * LIST_COUNT, FOREIGN, SECTION_COUNT };

static bool open_lists(const cot_annotation *annotation, int list, uint32_t count,
                       cot_gene_lists *lists)
{
    const cot_sections *file = &annotation->file;
    const uint32_t *offsets = cot_section_array(file, 2 * list, count + 1, sizeof *offsets);
    const uint32_t *genes =
        offsets ? cot_section_array(file, 2 * list + 1, offsets[count], sizeof *genes) : NULL;
    if (!genes)
        return false;
    uint32_t faults = offsets[0];
    for (size_t i = 0; i < count; i++)
        faults |= offsets[i] > offsets[i + 1];
    for (size_t i = 0; i < offsets[count]; i++)
        faults |= genes[i] >= annotation->gene_count;
    *lists = (cot_gene_lists){offsets, genes};
    return faults == 0;
}

cot_status cot_annotation_open(const char *folder, const cot_stored_segment *segment,
                               uint32_t gene_count, cot_annotation *annotation, cot_error *err)
{
    static uint32_t zeros[COT_SEGMENT_RECORDS + 1];
    *annotation = (cot_annotation){.gene_count = gene_count};
    cot_status status =
        cot_ref_open(folder, COT_FILE_GENES, &segment->genes, &annotation->file, err);
    if (status != COT_OK)
        return status;
    cot_gene_lists *lists = annotation->lists;
    bool sound = open_lists(annotation, TAGGED, segment->count, &lists[COT_GENES_TAGGED]);
    lists[COT_GENES_BOTH] = lists[COT_GENES_TAGGED];
    lists[COT_GENES_LINKED] = (cot_gene_lists){zeros, zeros};
    if (sound && cot_section_size(&annotation->file, 2 * LINKED) > 0)
        sound = open_lists(annotation, LINKED, segment->count, &lists[COT_GENES_LINKED]) &&
                open_lists(annotation, BOTH, segment->count, &lists[COT_GENES_BOTH]);
    if (sound && cot_section_size(&annotation->file, FOREIGN) > 0) {
        annotation->facts = cot_section_array(&annotation->file, FACTS,
                                              lists[COT_GENES_TAGGED].offsets[segment->count],
                                              sizeof(cot_gene_facts));
        annotation->foreign = cot_section_array(&annotation->file, FOREIGN, segment->count, 1);
        sound = annotation->facts && annotation->foreign;
    }
    if (!sound) {
        status = cot_fail_damaged(&annotation->file, err);
        cot_annotation_close(annotation);
    }
    return status;
}

void cot_annotation_close(cot_annotation *annotation)
{
    cot_sections_close(&annotation->file);
}

cot_status cot_annotation_mentions(const cot_annotation *annotation, uint32_t record,
                                   size_t text_length, cot_index_reader *reader, cot_error *err)
{
    const cot_bytes item =
        cot_section_item(&annotation->file, 2 * MENTIONS, record, sizeof(stored_mention));
    const stored_mention *stored = item.data;
    const size_t count = item.size / sizeof *stored;
    reader->mention_count = 0;
    if (!stored)
        return cot_fail_damaged(&annotation->file, err);
    if (!COT_RESERVE(reader->mentions, reader->mention_capacity, count + 1))
        return cot_fail_memory(err);
    for (size_t i = 0; i < count; i++) {
        const stored_mention own = stored[i];
        if (own.gene >= annotation->gene_count || own.start > own.end || own.end > text_length)
            return cot_fail_damaged(&annotation->file, err);
        reader->mentions[i] = (cot_mention){.start = own.start, .end = own.end, .gene = own.gene};
    }
    reader->mention_count = count;
    return COT_OK;
}

typedef struct {
    const cot_annotator *annotator;
    cot_segment text;
    const cot_batch *batch; /* that the text was just written from, or NULL */
    cot_annotation earlier; /* open if its tags still hold */
    cot_index_reader reader;
    cot_article article; /* the last that was tagged */
    cot_tag_workspace *workspace;
    uint32_t *genes;
    size_t gene_capacity;
    cot_buffer offsets[LIST_COUNT], items[LIST_COUNT], facts, foreign;
} writer;

static void end_list(writer *state, int list, size_t size)
{
    const uint32_t end = (uint32_t)(state->items[list].length / size);
    cot_buffer_append(&state->offsets[list], &end, sizeof end);
}

static void add_genes(writer *state, int list, const uint32_t *genes, size_t count)
{
    cot_buffer_append(&state->items[list], genes, count * sizeof *genes);
    end_list(state, list, sizeof *genes);
}

static void add_mentions(writer *state, const cot_tags *tags)
{
    stored_mention *stored =
        (void *)cot_buffer_extend(&state->items[MENTIONS], tags->count * sizeof *stored);
    for (size_t i = 0; stored && i < tags->count; i++) {
        const cot_mention *mention = &tags->mentions[i];
        stored[i] = (stored_mention){mention->start, mention->end, mention->gene};
    }
    end_list(state, MENTIONS, sizeof *stored);
}

static cot_status find_tags(writer *state, uint32_t record, uint32_t text_length, cot_tags *tags,
                            cot_error *err)
{
    *tags = (cot_tags){0};
    if (text_length == 0)
        return COT_OK;
    if (state->earlier.facts) {
        const cot_status status =
            cot_annotation_mentions(&state->earlier, record, text_length, &state->reader, err);
        *tags = (cot_tags){state->reader.mentions, state->reader.mention_count};
        return status;
    }
    if (state->batch) {
        const cot_batch_record *held = &state->batch->records[record];
        cot_batch_prefetch(state->batch, record + 1);
        state->article =
            (cot_article){held->pmid, .text = state->batch->bytes.data + held->start,
                          .text_length = text_length, .title_length = held->title_length};
    } else if (cot_segment_read(&state->text, record, &state->reader, err) == COT_OK) {
        state->article = state->reader.article;
    } else {
        return err->status;
    }
    return cot_tag_article(state->annotator->tagger, state->workspace, &state->article, tags, err);
}

static void add_facts(writer *state, uint32_t record, const cot_tags *tags, size_t gene_count)
{
    const cot_annotation *earlier = &state->earlier;
    const uint8_t foreign = earlier->facts ? earlier->foreign[record] : tags->foreign > 0;
    cot_buffer_append(&state->foreign, &foreign, 1);
    if (earlier->facts) {
        const uint32_t *ends = earlier->lists[COT_GENES_TAGGED].offsets + record;
        cot_buffer_append(&state->facts, earlier->facts + ends[0],
                          (ends[1] - ends[0]) * sizeof(cot_gene_facts));
        return;
    }
    void *facts = cot_buffer_extend(&state->facts, gene_count * sizeof(cot_gene_facts));
    if (facts)
        cot_find_gene_facts(&state->article, tags, state->genes, gene_count, facts);
}

static bool add_record(writer *state, uint32_t record, uint32_t pmid, const cot_tags *tags)
{
    const cot_links *links = &state->annotator->links;
    const size_t at = cot_lower_bound_u32(links->pmids, links->count, pmid);
    const bool is_linked = at < links->count && links->pmids[at] == pmid;
    const size_t linked = is_linked ? links->offsets[at + 1] - links->offsets[at] : 0;
    if (!COT_RESERVE(state->genes, state->gene_capacity, tags->count + linked + 1))
        return false;
    uint32_t *genes = state->genes;
    for (size_t i = 0; i < tags->count; i++)
        genes[i] = tags->mentions[i].gene;
    const size_t tagged = cot_sort_unique_u32(genes, tags->count);
    add_mentions(state, tags);
    add_genes(state, TAGGED, genes, tagged);
    add_facts(state, record, tags, tagged);
    if (links->count > 0) {
        if (is_linked)
            memcpy(genes + tagged, links->genes + links->offsets[at], linked * sizeof *genes);
        add_genes(state, LINKED, genes + tagged, linked);
        add_genes(state, BOTH, genes, cot_sort_unique_u32(genes, tagged + linked));
    }
    return true;
}

static cot_status write_genes(writer *state, uint64_t key, cot_file_ref *ref, cot_error *err)
{
    const uint32_t *pmids = COT_SEGMENT_COLUMN(&state->text, COT_TEXT_PMIDS, uint32_t);
    const uint32_t *lengths = COT_SEGMENT_COLUMN(&state->text, COT_TEXT_LENGTHS, uint32_t);
    if (!pmids || !lengths)
        return cot_fail_damaged(&state->text.file, err);
    const size_t list_count = state->annotator->links.count > 0 ? LIST_COUNT : LINKED;
    for (size_t list = 0; list < list_count; list++)
        cot_buffer_append(&state->offsets[list], &(uint32_t){0}, sizeof(uint32_t));
    for (uint32_t record = 0; record < state->text.count; record++) {
        if (cot_stop_requested())
            return cot_fail(err, COT_INTERRUPTED, "stopped");
        cot_tags tags;
        const cot_status status = find_tags(state, record, lengths[record], &tags, err);
        if (status != COT_OK)
            return status;
        if (!add_record(state, record, pmids[record], &tags))
            return cot_fail_memory(err);
    }
    if (state->facts.failed || state->foreign.failed)
        return cot_fail_memory(err);
    cot_bytes sections[SECTION_COUNT] = {[FACTS] = {state->facts.data, state->facts.length},
                                         [FOREIGN] = {state->foreign.data, state->foreign.length}};
    for (size_t list = 0; list < list_count; list++) {
        if (state->offsets[list].failed || state->items[list].failed)
            return cot_fail_memory(err);
        sections[2 * list] = (cot_bytes){state->offsets[list].data, state->offsets[list].length};
        sections[2 * list + 1] = (cot_bytes){state->items[list].data, state->items[list].length};
    }
    return cot_pending_write(state->annotator->folder, COT_FILE_GENES, key, sections, SECTION_COUNT,
                             ref, err);
}

static uint64_t key_of(const cot_annotator *annotator, const cot_stored_segment *segment)
{
    const uint64_t parts[] = {segment->text.stamp, cot_tagger_fingerprint(annotator->tagger),
                              annotator->links_key, COT_INDEX_FORMAT};
    return cot_hash(parts, sizeof parts, 0);
}

bool cot_annotation_is_current(const cot_annotator *annotator, const cot_stored_segment *segment)
{
    return cot_ref_is_set(&segment->genes) && segment->genes.key == key_of(annotator, segment);
}

static cot_status annotate(const cot_annotator *annotator, const cot_batch *batch,
                           cot_stored_segment *segment, cot_error *err)
{
    const char *folder = annotator->folder->path;
    const uint64_t key = key_of(annotator, segment);
    if (cot_annotation_is_current(annotator, segment) ||
        cot_pending_find(annotator->folder, COT_FILE_GENES, key, &segment->genes))
        return COT_OK;

    writer state = {
        .annotator = annotator, .batch = batch, .workspace = cot_tag_workspace_create()};
    cot_status status = state.workspace ? cot_segment_open(folder, &segment->text, &state.text, err)
                                        : cot_fail_memory(err);
    if (status == COT_OK && cot_ref_is_set(&segment->genes))
        status = cot_annotation_open(folder, segment,
                                     cot_gene_count(cot_tagger_nomenclature(annotator->tagger)),
                                     &state.earlier, err);
    if (status == COT_OK)
        status = write_genes(&state, key, &segment->genes, err);
    for (int list = 0; list < LIST_COUNT; list++) {
        cot_buffer_free(&state.offsets[list]);
        cot_buffer_free(&state.items[list]);
    }
    cot_buffer_free(&state.facts);
    cot_buffer_free(&state.foreign);
    free(state.genes);
    cot_tag_workspace_free(state.workspace);
    cot_index_reader_free(&state.reader);
    cot_annotation_close(&state.earlier);
    cot_segment_close(&state.text);
    return status;
}

cot_status cot_annotate(const cot_annotator *annotator, cot_stored_segment *segment, cot_error *err)
{
    return annotate(annotator, NULL, segment, err);
}

cot_status cot_describe_segment(const char *folder, const cot_file_ref *text,
                                cot_stored_segment *segment, cot_error *err)
{
    cot_segment opened;
    cot_status status = cot_segment_open(folder, text, &opened, err);
    if (status != COT_OK)
        return status;
    const uint32_t *pmids = COT_SEGMENT_COLUMN(&opened, COT_TEXT_PMIDS, uint32_t);
    if (pmids)
        *segment = (cot_stored_segment){.text = *text,
                                        .count = opened.count,
                                        .lowest_pmid = pmids[0],
                                        .highest_pmid = pmids[opened.count - 1]};
    else
        status = cot_fail_damaged(&opened.file, err);
    cot_segment_close(&opened);
    return status;
}

cot_status cot_store_batch(const cot_annotator *annotator, cot_batch *batch, uint64_t key,
                           cot_stored_segment *segment, cot_error *err)
{
    cot_file_ref text;
    const bool is_pending = cot_pending_find(annotator->folder, COT_FILE_TEXT, key, &text);
    if ((!is_pending && cot_batch_write(batch, annotator->folder, key, &text, err) != COT_OK) ||
        cot_describe_segment(annotator->folder->path, &text, segment, err) != COT_OK)
        return err->status;
    return annotate(annotator, is_pending ? NULL : batch, segment, err);
}
