/* Tags a segment, and writes its genes file. */
#include "index/annotation.h"

#include "base/hash.h"
#include "base/memory.h"
#include "base/share.h"
#include "base/sort.h"
#include "index/genes_layout.h"

#include <coterie/runtime.h>
#include <omp.h>
#include <stdlib.h>

/* Records are tagged in pieces, so that idle threads can help with the last segments. */
enum { LEAST_PIECE_RECORDS = 1024 };

/* What a piece adds to each section. In place of offsets it has each record's number of items. */
typedef struct {
    cot_buffer sections[SECTION_COUNT];
} output;

typedef struct {
    const cot_annotator *annotator;
    const cot_batch *batch; /* that the text was just written from, or NULL */
    cot_segment text;
    cot_annotation earlier; /* open if its tags still hold */
    const uint32_t *pmids, *lengths;
    cot_tag_workspace **workspaces; /* by thread, since a used one knows most words */
    output *outputs;                /* by piece */
} annotating;

/* One piece's. */
typedef struct {
    const annotating *job;
    cot_tag_workspace *workspace;
    cot_index_reader reader;
    cot_article article; /* the last that was tagged */
    uint32_t *genes;
    size_t gene_capacity;
    output out;
} writer;

/* Returns the place for a record's items, or NULL. */
static void *add_list(writer *state, int list, size_t count, size_t size)
{
    cot_buffer_append(&state->out.sections[2 * (size_t)list], &(uint32_t){(uint32_t)count},
                      sizeof(uint32_t));
    return cot_buffer_extend(&state->out.sections[2 * list + 1], count * size);
}

static void add_genes(writer *state, int list, const uint32_t *genes, size_t count)
{
    uint32_t *stored = add_list(state, list, count, sizeof *stored);
    if (stored)
        memcpy(stored, genes, count * sizeof *genes);
}

static void add_mentions(writer *state, const cot_tags *tags)
{
    stored_mention *stored = add_list(state, MENTIONS, tags->count, sizeof *stored);
    for (size_t i = 0; stored && i < tags->count; i++) {
        const cot_mention *mention = &tags->mentions[i];
        stored[i] = (stored_mention){mention->start, mention->end, mention->gene};
    }
}

static cot_status find_tags(writer *state, uint32_t record, cot_tags *tags, cot_error *err)
{
    const annotating *job = state->job;
    const uint32_t text_length = job->lengths[record];
    *tags = (cot_tags){0};
    if (text_length == 0)
        return COT_OK;
    if (job->earlier.facts) {
        const cot_status status =
            cot_annotation_mentions(&job->earlier, record, text_length, &state->reader, err);
        *tags = (cot_tags){state->reader.mentions, state->reader.mention_count};
        return status;
    }
    if (job->batch) {
        const cot_batch_record *held = &job->batch->records[record];
        cot_batch_prefetch(job->batch, record + 1);
        state->article =
            (cot_article){held->pmid, .text = job->batch->bytes.data + held->start,
                          .text_length = text_length, .title_length = held->title_length};
    } else if (cot_segment_read(&job->text, record, &state->reader, err) == COT_OK) {
        state->article = state->reader.article;
    } else {
        return err->status;
    }
    return cot_tag_article(job->annotator->tagger, state->workspace, &state->article, tags, err);
}

static void add_facts(writer *state, uint32_t record, const cot_tags *tags, size_t gene_count)
{
    const cot_annotation *earlier = &state->job->earlier;
    cot_buffer *sections = state->out.sections;
    const uint8_t foreign = earlier->facts ? earlier->foreign[record] : tags->foreign > 0;
    cot_buffer_append(&sections[FOREIGN], &foreign, 1);
    if (earlier->facts) {
        const uint32_t *ends = earlier->lists[COT_GENES_TAGGED].offsets + record;
        cot_buffer_append(&sections[FACTS], earlier->facts + ends[0],
                          (ends[1] - ends[0]) * sizeof(cot_gene_facts));
        return;
    }
    void *facts = cot_buffer_extend(&sections[FACTS], gene_count * sizeof(cot_gene_facts));
    if (facts)
        cot_find_gene_facts(&state->article, tags, state->genes, gene_count, facts);
}

static bool add_record(writer *state, uint32_t record, const cot_tags *tags)
{
    const cot_links *links = &state->job->annotator->links;
    const uint32_t pmid = state->job->pmids[record];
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

static cot_status annotate_piece(void *context, cot_piece piece, cot_error *err)
{
    const annotating *job = context;
    cot_tag_workspace **workspace = &job->workspaces[omp_get_thread_num()];
    if (!*workspace && !(*workspace = cot_tag_workspace_create()))
        return cot_fail_memory(err);
    writer state = {job, *workspace};
    cot_status status = COT_OK;
    for (uint32_t record = (uint32_t)piece.first; status == COT_OK && record < piece.end;
         record++) {
        cot_tags tags;
        status = cot_stop_requested() ? cot_fail(err, COT_INTERRUPTED, "stopped")
                                      : find_tags(&state, record, &tags, err);
        if (status == COT_OK && !add_record(&state, record, &tags))
            status = cot_fail_memory(err);
    }
    job->outputs[piece.number] = state.out;
    free(state.genes);
    cot_index_reader_free(&state.reader);
    return status;
}

/* False when out of memory. */
static bool join_section(const annotating *job, size_t piece_count, int section, cot_buffer *whole)
{
    const bool holds_offsets = section < FACTS && section % 2 == 0;
    if (holds_offsets && job->outputs->sections[section].length > 0)
        cot_buffer_append(whole, &(uint32_t){0}, sizeof(uint32_t));
    for (size_t i = 0; i < piece_count; i++) {
        const cot_buffer *part = &job->outputs[i].sections[section];
        cot_buffer_append(whole, part->data, part->length);
        whole->failed |= part->failed;
    }
    uint32_t *offsets = (void *)whole->data;
    for (size_t i = 1; holds_offsets && i < whole->length / sizeof *offsets; i++)
        offsets[i] += offsets[i - 1];
    return !whole->failed;
}

static cot_status write_outputs(const annotating *job, size_t piece_count, uint64_t key,
                                cot_file_ref *ref, cot_error *err)
{
    cot_buffer joined[SECTION_COUNT] = {0};
    cot_bytes sections[SECTION_COUNT];
    bool enough = true;
    for (int i = 0; i < SECTION_COUNT; i++) {
        enough &= join_section(job, piece_count, i, &joined[i]);
        sections[i] = (cot_bytes){joined[i].data, joined[i].length};
    }
    const cot_status status = enough ? cot_pending_write(job->annotator->folder, COT_FILE_GENES,
                                                         key, sections, SECTION_COUNT, ref, err)
                                     : cot_fail_memory(err);
    for (int i = 0; i < SECTION_COUNT; i++)
        cot_buffer_free(&joined[i]);
    return status;
}

static cot_status write_genes(annotating *job, uint64_t key, cot_file_ref *ref, cot_error *err)
{
    job->pmids = COT_SEGMENT_COLUMN(&job->text, COT_TEXT_PMIDS, uint32_t);
    job->lengths = COT_SEGMENT_COLUMN(&job->text, COT_TEXT_LENGTHS, uint32_t);
    if (!job->pmids || !job->lengths)
        return cot_fail_damaged(&job->text.file, err);
    const size_t piece_size = cot_piece_size(job->text.count, LEAST_PIECE_RECORDS);
    const size_t piece_count = cot_piece_count(job->text.count, piece_size);
    const size_t threads = (size_t)COT_MAX(omp_get_num_threads(), omp_get_max_threads());
    job->workspaces = cot_alloc(threads, sizeof(cot_tag_workspace *));
    job->outputs = cot_alloc(piece_count, sizeof *job->outputs);
    cot_status status =
        job->workspaces && job->outputs
            ? cot_share_fallible(job->text.count, piece_size, annotate_piece, job, err)
            : cot_fail_memory(err);
    if (status == COT_OK)
        status = write_outputs(job, piece_count, key, ref, err);
    for (size_t i = 0; job->workspaces && i < threads; i++)
        cot_tag_workspace_free(job->workspaces[i]);
    for (size_t i = 0; job->outputs && i < piece_count * SECTION_COUNT; i++)
        cot_buffer_free(&job->outputs[i / SECTION_COUNT].sections[i % SECTION_COUNT]);
    free(job->workspaces);
    free(job->outputs);
    return status;
}

static uint64_t key_of(const cot_annotator *annotator, const cot_stored_segment *segment)
{
    const uint64_t parts[] = {segment->text.stamp, cot_tagger_fingerprint(annotator->tagger),
                              annotator->links_key, COT_INDEX_FORMAT};
    return cot_hash(parts, sizeof parts, 0);
}

static cot_status annotate(const cot_annotator *annotator, const cot_batch *batch,
                           cot_stored_segment *segment, cot_error *err)
{
    const char *folder = annotator->folder->path;
    const uint64_t key = key_of(annotator, segment);
    if ((cot_ref_is_set(&segment->genes) && segment->genes.key == key) ||
        cot_pending_find(annotator->folder, COT_FILE_GENES, key, &segment->genes))
        return COT_OK;

    annotating job = {annotator, batch};
    cot_status status = cot_segment_open(folder, &segment->text, &job.text, err);
    if (status == COT_OK && cot_ref_is_set(&segment->genes))
        status = cot_annotation_open(folder, segment,
                                     cot_gene_count(cot_tagger_nomenclature(annotator->tagger)),
                                     &job.earlier, err);
    if (status == COT_OK)
        status = write_genes(&job, key, &segment->genes, err);
    cot_annotation_close(&job.earlier);
    cot_segment_close(&job.text);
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
