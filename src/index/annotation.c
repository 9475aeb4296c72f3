#include "index/annotation.h"

#include "base/memory.h"
#include "index/genes_layout.h"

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
