#include "tagger/rules.h"

#include "base/hash.h"
#include "base/log.h"
#include "base/memory.h"
#include "base/table.h"
#include "genes/nomenclature.h"

#include <math.h>
#include <stdlib.h>

#define RULES_MAGIC "COTRULES"
#define RULES_VERSION 2
#define MAX_RULES 2000000

#define SPELLING_COLUMN "spelling|form|text|alias|word|term"
#define GENE_COLUMN "gene_id|gene|symbol"

enum { ORTHOLOGUES = 1, OWN_SENSES = 2, REFUSES_ORTHOLOGUES = 4 };
/* Version 1 has no flag for a user's own senses, but its built-in table had this many rows. */
enum { VERSION_1_SENSES = 8336 };

/* After the nomenclature come this header, the rules, their text, and an XXH3-64 of all before. */
typedef struct {
    char magic[8];
    uint32_t version, flags, count, text_size;
} rules_header;

typedef struct {
    const cot_nomenclature *nomenclature;
    cot_rule *items;
    size_t count, capacity;
    cot_buffer text;
} rule_set;

uint32_t cot_counterpart(const cot_nomenclature *nomenclature, uint32_t id, const char *symbol)
{
    uint32_t gene = cot_gene_by_id(nomenclature, id);
    if (gene != COT_NONE || !*symbol)
        return gene;
    if (cot_genes_find(nomenclature, symbol, &gene, 1) != 1)
        return COT_NONE;
    /* Mouse Trp53 has the alias Tp53, but a shorter alias may be shared by chance. */
    const char *own = cot_gene_at(nomenclature, gene).symbol;
    return strcasecmp(own, symbol) == 0 || (strlen(symbol) > 3 && (*own | 0x20) == (*symbol | 0x20))
               ? gene
               : COT_NONE;
}

/* A table of senses may have been learned with another organism's genes. */
static uint32_t usual_gene_id(const cot_nomenclature *nomenclature, uint32_t id, const char *symbol)
{
    const uint32_t gene = cot_counterpart(nomenclature, id, symbol);
    return gene == COT_NONE ? id : cot_gene_at(nomenclature, gene).id;
}

static cot_status add_rule(rule_set *set, cot_rule rule, const char *spelling, cot_error *err)
{
    if (set->count == MAX_RULES || strlen(spelling) > COT_MAX_NAME_BYTES)
        return cot_fail(err, COT_ERR_LIMIT, "the limits are %d spellings, each of %d bytes",
                        MAX_RULES, COT_MAX_NAME_BYTES);
    rule.text = (uint32_t)set->text.length;
    cot_buffer_append(&set->text, spelling, strlen(spelling) + 1);
    if (set->text.failed || !COT_RESERVE(set->items, set->capacity, set->count + 1))
        return cot_fail_memory(err);
    set->items[set->count++] = rule;
    return COT_OK;
}

/* An allowed spelling without a gene must name one by itself. */
static cot_status add_listed(rule_set *set, cot_rule_kind kind, const char *spelling,
                             const char *gene_word, cot_error *err)
{
    cot_rule rule = {.kind = kind};
    if (!*spelling)
        return cot_fail(err, COT_ERR_INPUT, "the spelling is missing");
    if (*spelling >= '0' && *spelling <= '9' && cot_gene_name_is_date(spelling))
        cot_log_warning("'%s' in the %s list is a date: a spreadsheet such as Excel may have "
                        "changed a gene's symbol",
                        spelling, kind == COT_RULE_ALLOW ? "allow" : "block");
    if (*gene_word || kind == COT_RULE_ALLOW) {
        uint32_t gene;
        if (cot_gene_resolve(set->nomenclature, *gene_word ? gene_word : spelling, &gene, err))
            return err->status = COT_ERR_INPUT;
        rule.gene_id = cot_gene_at(set->nomenclature, gene).id;
    }
    return add_rule(set, rule, spelling, err);
}

static cot_status read_list(rule_set *set, const char *path, cot_rule_kind kind, cot_error *err)
{
    const cot_table_options options = {.known_columns = SPELLING_COLUMN "|" GENE_COLUMN,
                                       .loose_rows = true};
    cot_table *table;
    cot_status status = cot_table_open(path, &options, &table, err);
    if (status != COT_OK)
        return status;
    int spelling = 0, gene = 1;
    if (cot_table_header(table)->count) {
        spelling = cot_table_column(table, SPELLING_COLUMN);
        gene = cot_table_column(table, GENE_COLUMN);
        if (spelling < 0)
            status = cot_table_require(table, "spelling|symbol|gene", &spelling, err);
        gene = gene == spelling ? -1 : gene;
    }
    cot_row row;
    while (status == COT_OK && (status = cot_table_next(table, &row, err)) == COT_OK && row.count) {
        if ((status = cot_table_check_text(table, &row, spelling, err)) != COT_OK)
            break;
        status = row.count > COT_MAX(cot_table_header(table)->width, 2)
                     ? cot_fail(err, COT_ERR_INPUT,
                                "give one spelling a line, then at most its gene; further columns "
                                "need a header such as spelling,gene,note")
                     : add_listed(set, kind, cot_row_cell(&row, spelling), cot_row_cell(&row, gene),
                                  err);
        if (status != COT_OK)
            cot_table_locate(table, err);
    }
    cot_table_close(table);
    return status;
}

/* An empty cell is 0, as is a missing Gene ID. */
static cot_status read_count(cot_table *table, const cot_row *row, int column, bool is_gene_id,
                             uint32_t *count, cot_error *err)
{
    double value;
    const cot_status status = cot_table_number(table, column, &value, err);
    const char *cell = cot_row_cell(row, column);
    if (status != COT_OK || (isnan(value) && (is_gene_id || !*cell)))
        return status;
    if (isnan(value))
        return cot_table_fail(table, err, "the count '%s' is missing; write a number", cell);
    if (value < 0 || value > UINT32_MAX || value != floor(value))
        return cot_table_fail(table, err, "%g is not a whole number of articles or a Gene ID",
                              value);
    *count = (uint32_t)value;
    return COT_OK;
}

static cot_status read_senses(rule_set *set, const char *path, cot_error *err)
{
    static const char *const NAMES[] = {"gene_id",   "as_gene",  "as_usual", "as_other",
                                        "undefined", "with_cue", "form"};
    enum { FORM = COT_COUNT(NAMES) - 1 };
    const cot_table_options options = {.known_columns = "form|gene_id|as_gene|as_other|undefined"};
    cot_table *table;
    cot_status status = cot_table_open(path, &options, &table, err);
    if (status != COT_OK)
        return status;
    int columns[COT_COUNT(NAMES)];
    for (size_t i = 0; status == COT_OK && i < COT_COUNT(NAMES); i++)
        status = cot_table_require(table, NAMES[i], &columns[i], err);
    const int symbol = cot_table_column(table, "symbol");
    cot_row row;
    while (status == COT_OK && (status = cot_table_next(table, &row, err)) == COT_OK && row.count) {
        cot_rule rule = {.kind = COT_RULE_SENSE};
        uint32_t *const fields[] = {&rule.gene_id,          &rule.counts.as_gene,
                                    &rule.counts.as_usual,  &rule.counts.as_other,
                                    &rule.counts.undefined, &rule.counts.with_cue};
        status = cot_table_check_width(table, err);
        if (status == COT_OK)
            status = cot_table_check_text(table, &row, columns[FORM], err);
        for (size_t i = 0; status == COT_OK && i < FORM; i++)
            status =
                read_count(table, &row, columns[i], fields[i] == &rule.gene_id, fields[i], err);
        if (rule.gene_id && symbol >= 0)
            rule.gene_id =
                usual_gene_id(set->nomenclature, rule.gene_id, cot_row_cell(&row, symbol));
        if (status == COT_OK &&
            (status = add_rule(set, rule, cot_row_cell(&row, columns[FORM]), err)) != COT_OK)
            cot_table_locate(table, err);
    }
    cot_table_close(table);
    return status;
}

static int compare_rules(const void *left, const void *right, void *text)
{
    cot_rule a = *(const cot_rule *)left, b = *(const cot_rule *)right;
    const int order = strcmp((char *)text + a.text, (char *)text + b.text);
    a.text = b.text = 0;
    return order ? order : memcmp(&a, &b, sizeof a);
}

static void append_rules(rule_set *set, uint32_t flags, cot_buffer *blob)
{
    if (set->count)
        qsort_r(set->items, set->count, sizeof *set->items, compare_rules, set->text.data);
    const rules_header header = {RULES_MAGIC, RULES_VERSION, flags, (uint32_t)set->count,
                                 (uint32_t)set->text.length};
    cot_buffer_append(blob, &header, sizeof header);
    uint32_t offset = 0;
    for (size_t i = 0; i < set->count; i++) {
        cot_rule rule = set->items[i];
        rule.text = offset;
        offset += (uint32_t)strlen(set->text.data + set->items[i].text) + 1;
        cot_buffer_append(blob, &rule, sizeof rule);
    }
    for (size_t i = 0; i < set->count; i++) {
        const char *spelling = set->text.data + set->items[i].text;
        cot_buffer_append(blob, spelling, strlen(spelling) + 1);
    }
    const uint64_t checksum = cot_hash(blob->data, blob->length, 0);
    cot_buffer_append(blob, &checksum, sizeof checksum);
}

static cot_status take_rules(rule_set *set, cot_rule_kind kind, const char *path,
                             const cot_rules *earlier, cot_error *err)
{
    if (path && *path)
        return kind == COT_RULE_SENSE ? read_senses(set, path, err)
                                      : read_list(set, path, kind, err);
    cot_status status = COT_OK;
    for (uint32_t i = 0; !path && i < earlier->count && status == COT_OK; i++)
        if (earlier->items[i].kind == kind)
            status = add_rule(set, earlier->items[i], earlier->text + earlier->items[i].text, err);
    return status;
}

cot_status cot_rules_store(const cot_nomenclature *nomenclature, const cot_tagger_options *options,
                           const cot_rules *earlier, cot_buffer *blob, cot_error *err)
{
    rule_set set = {.nomenclature = nomenclature};
    const bool own_senses =
        options->senses_path ? strcmp(options->senses_path, "built-in") != 0 : earlier->own_senses;
    cot_status status = take_rules(&set, COT_RULE_BLOCK, options->block_path, earlier, err);
    if (status == COT_OK)
        status = take_rules(&set, COT_RULE_ALLOW, options->allow_path, earlier, err);
    if (status == COT_OK && own_senses)
        status = take_rules(&set, COT_RULE_SENSE, options->senses_path, earlier, err);
    for (const cot_builtin_sense *sense = cot_builtin_senses;
         status == COT_OK && !own_senses && sense->form; sense++)
        status = add_rule(&set,
                          (cot_rule){COT_RULE_SENSE, 0,
                                     usual_gene_id(nomenclature, sense->gene_id, sense->symbol),
                                     sense->counts},
                          sense->form, err);
    if (status == COT_OK)
        append_rules(&set,
                     (options->orthologues ? ORTHOLOGUES : 0U) | (own_senses ? OWN_SENSES : 0U) |
                         (earlier->refuses_orthologues ? REFUSES_ORTHOLOGUES : 0U),
                     blob);
    free(set.items);
    cot_buffer_free(&set.text);
    return status == COT_OK && blob->failed ? cot_fail_memory(err) : status;
}

cot_status cot_rules_open(const char *blob, size_t size, size_t offset, const char *origin,
                          cot_rules *rules, cot_error *err)
{
    const rules_header *header = (const rules_header *)(blob + offset);
    uint64_t checksum;
    bool sound = size - offset >= sizeof *header + sizeof checksum &&
                 memcmp(header->magic, RULES_MAGIC, sizeof header->magic) == 0;
    if (sound && header->version > RULES_VERSION)
        return cot_fail(err, COT_ERR_VERSION,
                        "%s: the tagger's settings have format version %u, from a later release; "
                        "this one reads up to version %d",
                        origin, header->version, RULES_VERSION);
    sound = sound && size - offset == sizeof *header + header->count * sizeof(cot_rule) +
                                          header->text_size + sizeof checksum;
    if (sound) {
        const cot_rule *items = (const cot_rule *)(header + 1);
        *rules = (cot_rules){items,
                             header->count,
                             (const char *)(items + header->count),
                             header->flags & ORTHOLOGUES,
                             header->flags & OWN_SENSES,
                             header->flags & REFUSES_ORTHOLOGUES};
        memcpy(&checksum, blob + size - sizeof checksum, sizeof checksum);
        sound = checksum == cot_hash(blob, size - sizeof checksum, 0) &&
                (!header->text_size || rules->text[header->text_size - 1] == '\0');
    }
    uint32_t senses = 0;
    for (uint32_t i = 0; sound && i < rules->count; i++) {
        sound = rules->items[i].text < header->text_size && rules->items[i].kind <= COT_RULE_SENSE;
        senses += rules->items[i].kind == COT_RULE_SENSE;
    }
    if (sound && header->version == 1)
        rules->own_senses = senses != VERSION_1_SENSES;
    return sound ? COT_OK
                 : cot_fail(err, COT_ERR_INPUT, "%s: the stored tagger is damaged", origin);
}
