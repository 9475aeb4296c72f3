#include "tagger/dictionary.h"

#include "base/memory.h"
#include "base/sort.h"
#include "tagger/data.h"

#include <stdlib.h>
#include <strings.h>
#include <sys/mman.h>

#define MAX_NAME_ATOMS 24
#define MAX_SHARERS 256

typedef struct {
    cot_dictionary *dictionary;
    cot_atoms atoms; /* of the name being added */
    cot_entry *entries;
    size_t count, capacity;
    size_t gene_start; /* the current gene's first entry */
    size_t word_count, word_capacity;
    uint8_t flags; /* for the names being added */
    bool failed;
} builder;

unsigned cot_form_case(const cot_atoms *atoms, uint32_t first, uint32_t last)
{
    size_t length = 0;
    bool numbered = false, respelt = false;
    for (uint32_t i = first; i <= last; i++) {
        length += atoms->items[i].key_length;
        numbered |= atoms->items[i].shape == COT_ATOM_NUMBER;
        respelt |= (atoms->items[i].roles & COT_WORD_RESPELT) != 0;
    }
    unsigned shape = atoms->items[first].shape;
    if ((numbered && length > 3) || (shape == COT_ATOM_CAPITALISED && length > 5))
        shape = COT_ATOM_LOWER;
    return shape + (respelt && length <= 3 ? 8 : 0);
}

static void mark_stem(cot_dictionary *dictionary, uint32_t stem, uint8_t ability)
{
    dictionary->stems[cot_stem_slot(stem)] |= ability;
}

static void mark_opening(cot_dictionary *dictionary, const cot_key *key,
                         const cot_atom *const *atoms, size_t count, bool numbered)
{
    if (count > 1) {
        const uint64_t hash = cot_pair_hash(atoms[0]->stem, atoms[1]->stem);
        *cot_pair_word(dictionary, hash) |= cot_pair_bits(hash);
        mark_stem(dictionary, atoms[0]->stem, COT_STEM_OPENS);
    }
    if (count > 3 || numbered || (count > 1 && key->length > 16))
        return;
    mark_stem(dictionary, cot_stem_of(key->text, key->length), COT_STEM_ALONE);
    if (key->text[key->length - 1] == 's')
        mark_stem(dictionary, cot_stem_of(key->text, key->length - 1), COT_STEM_ALONE);
}

static void add_entry(builder *b, cot_entry entry, uint64_t hash)
{
    if (!COT_RESERVE(b->entries, b->capacity, b->count + 1)) {
        b->failed = true;
        return;
    }
    entry.hash = hash;
    b->entries[b->count++] = entry;
}

/* A gene's names often differ only in what keys ignore; symbols keep each of their spellings. */
static void add_new_entry(builder *b, cot_entry entry, uint64_t hash)
{
    const size_t recent = b->count - COT_MIN(b->count - b->gene_start, 64);
    for (size_t i = recent; entry.flags & COT_ENTRY_WORDED && i < b->count; i++)
        if (b->entries[i].hash == hash && !(b->entries[i].flags & COT_ENTRY_SHORTENED)) {
            b->entries[i].gaps |= entry.gaps;
            return;
        }
    add_entry(b, entry, hash);
}

static void add_atoms(builder *b, cot_entry entry, const cot_atom *const *atoms, size_t count)
{
    cot_key key;
    key.length = 0;
    cot_bag bag = {0};
    uint64_t hash = 0, shorter = 0;
    bool generic = true, numeric = true, numbered = false;
    for (size_t i = 0; i < count; i++) {
        if (!cot_key_add(&key, &b->atoms, atoms[i]))
            return;
        if (i) {
            shorter = hash;
            cot_bucket_of(b->dictionary, hash)->prefixes |= cot_bucket_bits(hash);
            entry.gaps |= atoms[i]->gap;
            entry.flags |= atoms[i]->gap & (COT_GAP_SPACE | COT_GAP_HYPHEN) ? COT_ENTRY_SPACED : 0;
        }
        hash = cot_key_hash(key.text, key.length);
        cot_bag_add(&bag, &b->atoms, atoms[i]);
        entry.flags |= cot_atom_is_word(atoms[i]) ? COT_ENTRY_WORDED : 0;
        const bool typed = i && cot_atom_is(&b->atoms, atoms[i - 1], "type");
        generic &=
            atoms[i]->roles & (COT_WORD_GENERIC | COT_WORD_STOP) || (typed && i + 1 < count) ||
            (count == 2 && cot_atom_is_specifier(atoms[i]) &&
             (!i || (atoms[0]->roles & COT_WORD_FILLER && atoms[i]->shape == COT_ATOM_NUMBER)));
        numbered |= atoms[i]->shape == COT_ATOM_NUMBER;
        numeric &= atoms[i]->shape == COT_ATOM_NUMBER || atoms[i]->shape == COT_ATOM_GREEK;
    }
    mark_opening(b->dictionary, &key, atoms, count, numbered);
    if (entry.kind >= COT_ENTRY_COMMON) {
        add_entry(b, entry, hash);
        return;
    }
    /* The loci of a microRNA make one product, which counts for the first: miR-16 is MIR16-1.
     * The I of MIR378I also reads as 1, but names another microRNA. */
    if (count > 2 && cot_atom_is(&b->atoms, atoms[count - 1], "1") &&
        entry.text[strlen(entry.text) - 1] == '1' && atoms[1]->shape == COT_ATOM_NUMBER &&
        (cot_atom_is(&b->atoms, atoms[0], "let") ||
         (entry.kind == COT_NAME_SYMBOL && cot_atom_is(&b->atoms, atoms[0], "mir"))))
        add_entry(b, (cot_entry){.text = entry.text, .gene = entry.gene, .kind = COT_ENTRY_COMMON},
                  shorter);
    const bool worded = entry.flags & COT_ENTRY_WORDED;
    if (key.length < 2 || numeric || (generic && worded && entry.kind != COT_NAME_FULL))
        return;
    /* "Deleted in colorectal cancer" is no disease. */
    size_t head = count - 1;
    while (head && cot_atom_is_specifier(atoms[head]))
        head--;
    head -= head && atoms[head]->roles & COT_WORD_FILLER && !(atoms[head]->roles & COT_WORD_HEAD);
    if (worded && cot_atom_is_disease(&b->atoms, atoms[head]) && !strstr(entry.text, "ed in "))
        entry.flags |= COT_ENTRY_DISEASE;
    add_new_entry(b, entry, hash);
    if (!worded || entry.flags & COT_ENTRY_DISEASE)
        return;
    if (cot_bag_is_name(&bag)) {
        add_new_entry(b, entry, cot_bag_hash(&bag));
        for (size_t i = 0; i < count; i++)
            mark_stem(b->dictionary, atoms[i]->stem, COT_STEM_IN_BAG);
    }
    const cot_atom *before = atoms[count - 1 - (count > 1)];
    if (entry.kind == COT_NAME_FULL && count > 1 && (count == 2 || before->roles & COT_WORD_HEAD) &&
        atoms[count - 1]->gap == COT_GAP_SPACE && cot_atom_is(&b->atoms, atoms[count - 1], "1")) {
        entry.flags |= COT_ENTRY_SHORTENED;
        add_new_entry(b, entry, shorter);
        if (count == 2)
            mark_stem(b->dictionary, atoms[0]->stem, COT_STEM_ALONE);
    }
}

/* D5S346 or DXS164: a marker, listed for the gene that it lies in. One that ends with E is
 * expressed, and may be the gene's first name. */
static bool is_marker(const cot_atoms *atoms)
{
    const char *text = atoms->text;
    if (text[0] != 'D')
        return false;
    const size_t chromosome = strspn(text + 1, "0123456789XY");
    if (!chromosome || text[chromosome + 1] != 'S')
        return false;
    const size_t number = strspn(text + chromosome + 2, "0123456789");
    return number && !text[chromosome + 2 + number];
}

/* Adds the name whole, and again without remarks such as "(Drosophila)". */
static void add_name(builder *b, const char *text, size_t length, uint32_t gene, unsigned kind)
{
    const cot_atom *whole[MAX_NAME_ATOMS], *bare[MAX_NAME_ATOMS];
    b->failed |= !cot_atoms_split(&b->atoms, text, length);
    const size_t count = b->atoms.count;
    if (b->failed || !count || count > MAX_NAME_ATOMS ||
        (kind != COT_NAME_SYMBOL && kind < COT_ENTRY_COMMON && is_marker(&b->atoms)))
        return;
    size_t bare_count = 0;
    bool in_remark = false;
    for (size_t i = 0; i < count; i++) {
        const cot_atom *atom = whole[i] = &b->atoms.items[i];
        const unsigned opening = COT_GAP_SPACE | COT_GAP_OPEN;
        in_remark = (atom->gap & opening) == opening || (in_remark && !(atom->gap & COT_GAP_CLOSE));
        if (!in_remark)
            bare[bare_count++] = atom;
    }
    const cot_entry entry = {.text = text, .gene = gene, .kind = (uint8_t)kind, .flags = b->flags};
    add_atoms(b, entry, whole, count);
    if (bare_count && bare_count < count && kind < COT_ENTRY_COMMON)
        add_atoms(b, (cot_entry){.text = text, .gene = gene, .kind = COT_NAME_DESIGNATION}, bare,
                  bare_count);
}

static void note_words(builder *b)
{
    cot_lists *words = &b->dictionary->words;
    b->failed |= !COT_RESERVE(words->values, b->word_capacity, b->word_count + b->atoms.count);
    for (uint32_t i = 0; !b->failed && i < b->atoms.count; i++)
        if (cot_atom_is_telling(&b->atoms.items[i]))
            words->values[b->word_count++] = b->atoms.items[i].stem;
}

static void add_gene(builder *b, const cot_nomenclature *nomenclature, uint32_t gene)
{
    const cot_stored_gene *stored = &nomenclature->genes[gene];
    const uint32_t end = COT_MIN(stored[1].first_name, nomenclature->header->name_count);
    const bool placeholder = strncmp(cot_gene_at(nomenclature, gene).symbol, "LOC", 3) == 0;
    /* The names of pseudogenes and mapped loci are those of other genes and of diseases. */
    const bool has_names =
        stored->type == COT_GENE_PROTEIN || (stored->type == COT_GENE_RNA && !placeholder);
    b->gene_start = b->count;
    for (uint32_t number = stored->first_name; number < end; number++) {
        const cot_name name = cot_name_at(nomenclature, number);
        if (name.kind > COT_NAME_DESIGNATION || (name.kind >= COT_NAME_FULL && !has_names))
            continue;
        add_name(b, name.text, strnlen(name.text, COT_MAX_NAME_BYTES), gene, name.kind);
        note_words(b);
        if (name.kind == COT_NAME_SYMBOL && strncasecmp(name.text, "MIRLET", 6) == 0) /* let-7b */
            add_name(b, name.text + 3, strnlen(name.text + 3, COT_MAX_NAME_BYTES), gene,
                     COT_NAME_ALIAS);
    }
    cot_lists *words = &b->dictionary->words;
    const size_t start = words->offsets[gene];
    if (b->word_count > start)
        b->word_count = start + cot_sort_unique_u32(words->values + start, b->word_count - start);
    words->offsets[gene + 1] = b->word_count;
    for (size_t i = start; i < b->word_count; i++) {
        uint8_t *genes = &b->dictionary->word_genes[cot_stem_slot(words->values[i])];
        *genes = (uint8_t)COT_MIN(*genes + 1, UINT8_MAX);
    }
}

static void add_listed_names(builder *b, const cot_nomenclature *nomenclature)
{
    static const char *const OTHERS[] = {"family", "tool", "compound", "viral", "disease"};
    for (cot_word_list list = {cot_data_other_names}; cot_word_list_next(&list);)
        add_name(b, list.item, list.length, cot_word_list_bits(&list, OTHERS, COT_COUNT(OTHERS)),
                 COT_ENTRY_OTHER);
    for (cot_word_list list = {cot_data_organisms}; cot_word_list_next(&list);)
        if (!cot_is_plain_word(list.item, list.length))
            add_name(b, list.item, list.length, list.labels, COT_ENTRY_ORGANISM);
    for (cot_word_list list = {cot_data_gene_names}; cot_word_list_next(&list);) {
        char symbol[32];
        snprintf(symbol, sizeof symbol, "%.*s", (int)list.label_length, list.label);
        const uint32_t gene = cot_counterpart(nomenclature, 0, symbol);
        if (gene != COT_NONE)
            add_name(b, list.item, list.length, gene, COT_ENTRY_COMMON);
    }
}

static void add_rule(builder *b, const cot_nomenclature *nomenclature, const cot_rules *rules,
                     uint32_t number)
{
    const cot_rule *rule = &rules->items[number];
    const char *text = rules->text + rule->text;
    const size_t length = strnlen(text, COT_MAX_NAME_BYTES);
    const uint32_t gene = cot_gene_by_id(nomenclature, rule->gene_id);
    if (rule->kind == COT_RULE_BLOCK) {
        add_name(b, text, length, gene, COT_ENTRY_BLOCKED);
    } else if (rule->kind == COT_RULE_ALLOW && gene != COT_NONE) {
        add_name(b, text, length, gene, COT_ENTRY_ALLOWED);
    } else if (rule->kind == COT_RULE_SENSE) {
        b->gene_start = b->count;
        if (gene != COT_NONE && cot_sense_is_alias(&rule->counts))
            add_name(b, text, length, gene, COT_NAME_ALIAS);
        b->failed |= !cot_atoms_split(&b->atoms, text, length);
        if (b->failed || !b->atoms.count)
            return;
        const uint32_t last = b->atoms.count - 1;
        add_entry(b,
                  (cot_entry){.text = text,
                              .gene = number,
                              .gaps = (uint16_t)cot_form_case(&b->atoms, 0, last),
                              .kind = COT_ENTRY_SENSE},
                  cot_span_hash(&b->atoms, 0, last));
    }
}

/* Zeroed. Huge pages spare random reads a walk through the page tables. */
static void *alloc_table(size_t count, size_t size)
{
    enum { HUGE_PAGE = 2 << 20 };
    if (count * size < HUGE_PAGE)
        return cot_alloc(count, size);
    const size_t bytes = (count * size + HUGE_PAGE - 1) / HUGE_PAGE * HUGE_PAGE;
    void *table = cot_alloc_aligned(HUGE_PAGE, bytes);
    if (!table)
        return NULL;
    madvise(table, bytes, MADV_HUGEPAGE);
    return memset(table, 0, bytes);
}

static unsigned bits_for(size_t count)
{
    return 64 - (unsigned)__builtin_clzll(count | 64);
}

/* An alias of very many genes is tagged as none of them, and its first entries show that. More
 * would only be passed over again in every article that uses it. */
static bool is_surplus(const cot_dictionary *dictionary, const cot_entry *entry)
{
    cot_entries placed = cot_dictionary_find(dictionary, entry->hash);
    if (placed.end - placed.at < MAX_SHARERS || cot_entry_is_decisive(entry))
        return false;
    size_t sharers = 0;
    while (sharers < MAX_SHARERS && cot_entries_next(&placed))
        sharers++;
    return sharers == MAX_SHARERS;
}

static bool group_entries(builder *b)
{
    cot_dictionary *d = b->dictionary;
    d->entries = alloc_table(b->count, sizeof *d->entries);
    if (!d->entries)
        return false;
    for (const cot_entry *entry = b->entries; entry < b->entries + b->count; entry++) {
        cot_bucket *bucket = cot_bucket_of(d, entry->hash);
        bucket->names |= entry->kind == COT_ENTRY_SENSE ? 0 : cot_bucket_bits(entry->hash);
        bucket->end++;
    }
    uint32_t start = 0;
    for (cot_bucket *bucket = d->buckets; bucket <= cot_bucket_of(d, UINT64_MAX); bucket++) {
        bucket->start = start;
        start += bucket->end;
        bucket->end = bucket->start;
    }
    for (const cot_entry *entry = b->entries; entry < b->entries + b->count; entry++)
        if (!is_surplus(d, entry))
            d->entries[cot_bucket_of(d, entry->hash)->end++] = *entry;
    return true;
}

cot_status cot_dictionary_build(cot_dictionary *dictionary, const cot_nomenclature *nomenclature,
                                const cot_rules *rules, cot_error *err)
{
    const uint32_t gene_count = cot_gene_count(nomenclature);
    const unsigned bucket_bits = bits_for(nomenclature->header->name_count + rules->count) - 2;
    *dictionary = (cot_dictionary){
        .bucket_shift = 64 - bucket_bits,
        .stems = cot_alloc(1 << COT_STEM_SLOT_BITS, 1),
        .pairs = cot_alloc(1 << COT_PAIR_WORD_BITS, sizeof(uint64_t)),
        .buckets = alloc_table((size_t)1 << bucket_bits, sizeof(cot_bucket)),
        .words = {gene_count, cot_alloc(gene_count + 1ULL, sizeof(uint64_t))},
        .word_genes = cot_alloc(1 << COT_STEM_SLOT_BITS, 1),
    };
    builder b = {dictionary, .failed = !dictionary->buckets || !dictionary->stems ||
                                       !dictionary->pairs || !dictionary->words.offsets ||
                                       !dictionary->word_genes};
    for (uint32_t gene = 0; !b.failed && gene < gene_count; gene++)
        add_gene(&b, nomenclature, gene);
    if (!b.failed)
        add_listed_names(&b, nomenclature);
    b.flags = COT_ENTRY_LEARNED;
    for (uint32_t number = 0; !b.failed && number < rules->count; number++)
        add_rule(&b, nomenclature, rules, number);
    const bool built = !b.failed && group_entries(&b);
    free(b.entries);
    cot_atoms_free(&b.atoms);
    return built ? COT_OK : cot_fail_memory(err);
}

void cot_dictionary_free(cot_dictionary *dictionary)
{
    free(dictionary->entries);
    free(dictionary->buckets);
    free(dictionary->stems);
    free(dictionary->pairs);
    free(dictionary->word_genes);
    cot_lists_free(&dictionary->words);
}
