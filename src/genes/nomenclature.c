/* Opening the stored nomenclature and reading genes out of it. */
#include "genes/nomenclature.h"

#include <stdlib.h>

static uint64_t size_of_names(const cot_nomenclature_header *header)
{
    const uint64_t size = sizeof *header + (header->gene_count + 1ULL) * sizeof(cot_stored_gene) +
                          header->name_count * (sizeof(cot_stored_name) + sizeof(uint32_t)) +
                          (header->bucket_count + 1ULL) * sizeof(uint32_t) + header->text_size;
    return (size + 7) / 8 * 8;
}

uint64_t cot_nomenclature_size(const cot_nomenclature_header *header, uint64_t identifier_count)
{
    return size_of_names(header) +
           (header->version < 2 ? 0 : (1 + identifier_count) * sizeof(uint64_t));
}

void cot_nomenclature_lay_out(cot_nomenclature *nomenclature, const cot_nomenclature_header *header,
                              uint64_t identifier_count)
{
    nomenclature->header = header;
    nomenclature->genes = (const cot_stored_gene *)(header + 1);
    nomenclature->names = (const cot_stored_name *)(nomenclature->genes + header->gene_count + 1);
    nomenclature->bucket_starts = (const uint32_t *)(nomenclature->names + header->name_count);
    nomenclature->bucket_names = nomenclature->bucket_starts + header->bucket_count + 1;
    nomenclature->text = (const char *)(nomenclature->bucket_names + header->name_count);
    nomenclature->identifier_count = identifier_count;
    nomenclature->size = cot_nomenclature_size(header, identifier_count);
    nomenclature->identifiers =
        (const uint64_t *)header + nomenclature->size / sizeof(uint64_t) - identifier_count;
}

cot_status cot_nomenclature_open(const void *blob, size_t size, const char *origin,
                                 cot_nomenclature **nomenclature, cot_error *err)
{
    *nomenclature = NULL;
    const cot_nomenclature_header *header = blob;
    if (size < sizeof *header || memcmp(blob, COT_NOMENCLATURE_MAGIC, sizeof header->magic) != 0)
        return cot_fail(err, COT_ERR_INPUT, "%s: not a stored gene nomenclature", origin);
    if (header->version > COT_NOMENCLATURE_VERSION)
        return cot_fail(err, COT_ERR_VERSION,
                        "%s: the gene nomenclature has format version %u, from a later release; "
                        "this one reads up to version %d",
                        origin, header->version, COT_NOMENCLATURE_VERSION);

    cot_nomenclature opened = {0};
    uint64_t identifiers = 0;
    if (header->version >= 2 && cot_nomenclature_size(header, 0) <= size)
        identifiers = ((const uint64_t *)blob)[size_of_names(header) / sizeof identifiers];
    if (header->gene_count && header->bucket_count && header->text_size && identifiers < size &&
        cot_nomenclature_size(header, identifiers) <= size)
        cot_nomenclature_lay_out(&opened, header, identifiers);
    if (!opened.text || opened.text[header->text_size - 1] != '\0')
        return cot_fail(err, COT_ERR_INPUT, "%s: the stored gene nomenclature is damaged", origin);

    *nomenclature = malloc(sizeof opened);
    if (!*nomenclature)
        return cot_fail_memory(err);
    **nomenclature = opened;
    return COT_OK;
}

void cot_nomenclature_free(cot_nomenclature *nomenclature)
{
    if (nomenclature)
        free(nomenclature->owned);
    free(nomenclature);
}

uint32_t cot_gene_count(const cot_nomenclature *nomenclature)
{
    return nomenclature->header->gene_count;
}

cot_gene cot_gene_at(const cot_nomenclature *nomenclature, uint32_t gene)
{
    const cot_stored_gene stored = nomenclature->genes[gene];
    return (cot_gene){
        .id = stored.id,
        .taxon = nomenclature->header->taxon,
        .symbol = cot_name_at(nomenclature, stored.first_name).text,
        .name = cot_name_at(nomenclature, stored.first_name + 1).text,
        .protein_coding = stored.type == COT_GENE_PROTEIN,
    };
}

uint32_t cot_gene_by_id(const cot_nomenclature *nomenclature, uint32_t id)
{
    const uint32_t count = cot_gene_count(nomenclature);
    uint32_t low = 0, high = count;
    while (low < high) {
        const uint32_t middle = low + (high - low) / 2;
        if (nomenclature->genes[middle].id < id)
            low = middle + 1;
        else
            high = middle;
    }
    return low < count && nomenclature->genes[low].id == id ? low : COT_NONE;
}
