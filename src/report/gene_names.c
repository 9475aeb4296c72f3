#include "report/gene_names.h"

#include "base/input.h"
#include "base/memory.h"
#include "genes/nomenclature.h"
#include "report/json.h"

#include <stdlib.h>
#include <string.h>

/* Designations such as "cyclooxygenase 2" take some 200 bytes a gene. */
enum { MAX_GENES_WITH_DESIGNATIONS = 4000, MAX_MEANINGS = 32, PIECE_GENES = 2048 };

enum { FILTER_BYTES = 1 << 20, SHORTEST_IDENTIFIER = 6 };
static const char DIGITS[] = "0123456789";

typedef struct {
    const cot_nomenclature *nomenclature;
    bool *named; /* by the topic */
    unsigned topic_kinds;
    uint8_t *symbols; /* by hash: a bit for each kind of symbol, current or former, that has it */
} name_list;

static void hash_symbols(const name_list *list)
{
    for (uint32_t number = 0; number < list->nomenclature->header->name_count; number++) {
        const cot_name name = cot_name_at(list->nomenclature, number);
        if (name.kind <= COT_NAME_PREVIOUS_SYMBOL)
            list->symbols[cot_loose_hash(name.text) % FILTER_BYTES] |= (uint8_t)(1U << name.kind);
    }
}

/* Only a symbol or an identifier can take a name from its gene. Looking up every name of every
 * gene would be half of a small job. */
static bool may_be_taken(const name_list *list, cot_name name)
{
    const size_t length = strlen(name.text);
    const unsigned better_kinds = (1U << name.kind) - 1;
    return length == 0 || !cot_is_ascii(name.text, length) || strspn(name.text, DIGITS) == length ||
           (length >= SHORTEST_IDENTIFIER && strpbrk(name.text, DIGITS) &&
            !strchr(name.text, ' ')) ||
           list->symbols[cot_loose_hash(name.text) % FILTER_BYTES] & better_kinds;
}

static bool means_gene(const cot_nomenclature *nomenclature, const char *name, uint32_t gene)
{
    uint32_t meanings[MAX_MEANINGS];
    const size_t count = cot_genes_find(nomenclature, name, meanings, MAX_MEANINGS);
    for (size_t i = 0; i < COT_MIN(count, MAX_MEANINGS); i++)
        if (meanings[i] == gene)
            return true;
    return false;
}

/* `kinds` has a bit for each cot_name_kind that is wanted. */
static void list_names(cot_buffer *line, const name_list *list, uint32_t gene, unsigned kinds)
{
    const cot_nomenclature *nomenclature = list->nomenclature;
    const cot_gene described = cot_gene_at(nomenclature, gene);
    cot_buffer_format(line, "%u|%s", described.id, described.symbol);
    const uint32_t end =
        COT_MIN(nomenclature->genes[gene + 1].first_name, nomenclature->header->name_count);
    for (uint32_t number = nomenclature->genes[gene].first_name + 1; number < end; number++) {
        const cot_name name = cot_name_at(nomenclature, number);
        if (kinds >> name.kind & 1 &&
            (!may_be_taken(list, name) || means_gene(nomenclature, name.text, gene))) {
            cot_buffer_append_text(line, "|");
            cot_buffer_append_text(line, name.text);
        }
    }
}

static void mark(const cot_nomenclature *nomenclature, const cot_gene_evidence *genes,
                 uint32_t count, bool *named)
{
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t gene = cot_gene_by_id(nomenclature, genes[i].gene_id);
        if (gene != COT_NONE)
            named[gene] = true;
    }
}

static void write_line(cot_buffer *json, const void *context, size_t number)
{
    const name_list *list = context;
    const uint32_t gene = (uint32_t)number;
    if (!list->named[gene] && !cot_gene_at(list->nomenclature, gene).protein_coding)
        return;
    const unsigned short_kinds = (1U << COT_NAME_FULL) - 1;
    cot_buffer line = {0};
    list_names(&line, list, gene, list->named[gene] ? list->topic_kinds : short_kinds);
    cot_json_string(json, NULL, cot_buffer_text(&line));
    json->failed |= line.failed;
    cot_buffer_free(&line);
}

cot_status cot_write_gene_names(cot_buffer *json, const cot_network *network,
                                const cot_index *index, cot_error *err)
{
    if (!index || !network->genes) {
        cot_json_strings(json, NULL, NULL, 0);
        return COT_OK;
    }
    const cot_nomenclature *nomenclature = cot_index_nomenclature(index);
    const name_list list = {
        nomenclature, cot_alloc(cot_gene_count(nomenclature), sizeof *list.named),
        network->counts.topic_genes <= MAX_GENES_WITH_DESIGNATIONS ? ~0U
                                                                   : ~(1U << COT_NAME_DESIGNATION),
        cot_alloc(FILTER_BYTES, 1)};
    if (!list.named || !list.symbols) {
        free(list.named);
        free(list.symbols);
        return cot_fail_memory(err);
    }
    hash_symbols(&list);
    mark(nomenclature, network->genes, network->graph.vertex_count, list.named);
    mark(nomenclature, network->other_genes, network->other_count, list.named);
    cot_json_array(json, NULL, cot_gene_count(nomenclature), PIECE_GENES, write_line, &list);
    free(list.named);
    free(list.symbols);
    return COT_OK;
}
