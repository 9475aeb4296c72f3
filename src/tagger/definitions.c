/* Holding each short form to the article's own definition of it (Adamic et al. 2002). */
#include "tagger/workspace.h"

enum { TRIGRAM_BITS = 4096, MAX_COMPARED_NAMES = 64 };

static void note_short_form(cot_tag_workspace *w, const cot_definition *definition, bool singular)
{
    cot_key key;
    key.length = 0;
    for (uint32_t at = definition->short_first; at <= definition->short_last; at++) {
        const cot_atom *atom = &w->atoms.items[at];
        const bool last = at == definition->short_last;
        if (!cot_key_append(&key, w->atoms.keys + atom->start,
                            atom->key_length - (size_t)(last && singular)))
            return;
        const uint64_t hash = cot_key_hash(key.text, key.length);
        w->short_form_filter[hash >> 32 & (COT_SHORT_FORM_SLOTS - 1)] |=
            last ? COT_MAY_BE_NAME : COT_MAY_CONTINUE;
        const uint32_t stem = singular && last ? cot_stem_of_hash(hash) : atom->stem;
        if (at == definition->short_first)
            w->short_form_filter[stem >> 8 & (COT_SHORT_FORM_SLOTS - 1)] |= COT_MAY_OPEN;
        uint32_t *number = last ? cot_map_at(&w->short_forms, hash) : NULL;
        if (number && *number == COT_NONE)
            *number = (uint32_t)(definition - w->definitions);
    }
}

/* "Human leptin" and "soluble CD40 ligand" are still those genes. */
static bool is_modifier(const cot_tag_workspace *w, const cot_atom *atom)
{
    static const char *const MODIFIERS[] = {"soluble",     "serum",          "plasma",    "total",
                                            "high",        "sensitivity",    "sensitive", "intact",
                                            "urinary",     "wild",           "type",      "pro",
                                            "recombinant", "phosphorylated", "phospho",   "mutant"};
    bool found = atom->roles & (COT_WORD_SPECIES | COT_WORD_STOP);
    for (size_t i = 0; !found && i < COT_COUNT(MODIFIERS); i++)
        found = cot_atom_is(&w->atoms, atom, MODIFIERS[i]);
    return found;
}

static void look_up_long_form(const cot_tag_workspace *w, cot_definition *d)
{
    const cot_atom *atoms = w->atoms.items;
    const bool trails = atoms[d->long_last].roles & COT_WORD_GENE;
    for (uint32_t first = d->long_first; first <= d->long_last; first++)
        if (cot_match_span(w, first, d->long_last, &d->name) ||
            (trails && first < d->long_last &&
             cot_match_span(w, first, d->long_last - 1, &d->name)) ||
            !is_modifier(w, &atoms[first]))
            return;
}

void cot_note_definitions(cot_tag_workspace *w)
{
    const size_t count = w->abbreviations.count;
    memset(w->short_form_filter, 0, sizeof w->short_form_filter);
    w->definition_count = 0;
    w->failed |= !cot_map_reset(&w->short_forms, 2 * count) ||
                 !COT_RESERVE(w->definitions, w->definition_capacity, count);
    for (uint32_t i = 0; !w->failed && i < count; i++) {
        const cot_abbreviation *pair = &w->abbreviations.items[i];
        cot_atom *atoms = w->atoms.items;
        cot_definition d = {.short_first = cot_atom_at(&w->atoms, pair->short_start),
                            .long_first = cot_atom_at(&w->atoms, pair->long_start),
                            .abbreviation = i};
        for (d.short_last = d.short_first; atoms[d.short_last + 1].start < pair->short_end;)
            d.short_last++;
        for (d.long_last = d.long_first; atoms[d.long_last + 1].start < pair->long_end;)
            d.long_last++;
        if (pair->long_start < pair->short_start)
            atoms[d.short_first].roles |= COT_WORD_SHORT_FORM;
        cot_definition *definition = &w->definitions[w->definition_count++];
        *definition = d;
        look_up_long_form(w, definition);

        note_short_form(w, definition, false);
        const char *end = w->atoms.text + pair->short_end;
        if (atoms[d.short_last].key_length > 2 && end[-1] == 's' && end[-2] <= 'Z')
            note_short_form(w, definition, true);
    }
}

typedef struct {
    uint64_t bits[TRIGRAM_BITS / 64];
    unsigned count;
} trigrams;

/* Counts the trigrams of the letters and digits; either adds them to `set` or looks them up. Stops
 * at a NUL. */
static inline unsigned scan_trigrams(const char *text, size_t length, trigrams *set,
                                     unsigned *shared)
{
    uint32_t recent = 0;
    unsigned count = 0, found = 0;
    for (size_t i = 0; i < length && text[i]; i++) {
        const uint8_t c = (uint8_t)text[i] | 0x20;
        const unsigned counts = ((uint8_t)(c - 'a') < 26) | ((uint8_t)(c - '0') < 10);
        recent = recent << 8 * counts | (c & -counts);
        const uint32_t bit = (recent << 8) * 0x9e3779b1 >> 20;
        count += counts;
        if (shared)
            found += (unsigned)(set->bits[bit / 64] >> bit % 64) & counts;
        else
            set->bits[bit / 64] |= (uint64_t)counts << bit % 64;
    }
    if (shared)
        *shared = found;
    return count;
}

/* Dice's coefficient, in percent, with the closest of the gene's names. */
static unsigned similarity(const cot_nomenclature *nomenclature, uint32_t gene, trigrams *long_form)
{
    const cot_stored_gene *stored = &nomenclature->genes[gene];
    const uint32_t count = COT_MIN(stored[1].first_name - stored->first_name, MAX_COMPARED_NAMES);
    unsigned best = 0;
    for (uint32_t i = 0; i < count; i++) {
        const cot_name name = cot_name_at(nomenclature, stored->first_name + i);
        unsigned shared = 0;
        if (name.kind < COT_NAME_FULL)
            continue;
        const unsigned own = scan_trigrams(name.text, COT_MAX_NAME_BYTES, long_form, &shared);
        best =
            COT_MAX(best, 200 * COT_MIN(shared, long_form->count) / (own + long_form->count + 1));
    }
    return best;
}

/* Goes by the last word that is more than a number. */
static uint64_t kind_of_long_form(const cot_tag_workspace *w, const cot_definition *d,
                                  uint32_t *head_stem)
{
    const cot_atoms *atoms = &w->atoms;
    const cot_atom *first = &atoms->items[d->long_first], *last = &atoms->items[d->long_last],
                   *head = last;
    bool typed = false;
    for (; head > first && (cot_atom_is_specifier(head) || cot_atom_is(atoms, head, "type") ||
                            cot_atom_is(atoms, head, "complex"));
         head--)
        typed |= !cot_atom_is_specifier(head);
    *head_stem = head->stem;
    const bool numbered = cot_atom_is_specifier(last);
    if (cot_atom_is_disease(atoms, head)) {
        /* "B-cell lymphoma 2" and "fused in sarcoma" are genes. */
        const bool found_in =
            memmem(atoms->text + first->start, head->start - first->start, "ed in ", 6);
        return found_in || (last->shape == COT_ATOM_NUMBER && !typed &&
                            !cot_atom_ends_with(atoms, head, "osis"))
                   ? COT_TRAIT(DEFINED_AS_PROTEIN)
                   : COT_TRAIT(DEFINED_AS_DISEASE);
    }
    const cot_atom *after = &atoms->items[COT_MAX(d->short_last, d->long_last) + 1];
    const bool called_gene = (after->roles & (COT_WORD_GENE | COT_WORD_PLURAL)) == COT_WORD_GENE &&
                             !(after[1].roles & (COT_WORD_CUE | COT_WORD_OTHER));
    if (head->roles & (COT_WORD_HEAD | COT_WORD_RELATES) || cot_atom_ends_with(atoms, head, "in") ||
        called_gene)
        return COT_TRAIT(DEFINED_AS_PROTEIN);
    for (const cot_atom *word = first; word < head && !numbered; word++)
        if (cot_atom_is_disease(atoms, word)) /* "maturity-onset diabetes of the young" */
            return COT_TRAIT(DEFINED_AS_DISEASE);
    return numbered && !(head->roles & (COT_WORD_CELL | COT_WORD_OTHER))
               ? COT_TRAIT(DEFINED_AS_PROTEIN)
               : COT_TRAIT(DEFINED_AS_OTHER);
}

/* Whether the long form ends with a number that the gene's symbol, though numbered, lacks. */
static bool numbers_differ(const cot_tag_workspace *w, const cot_definition *d, uint32_t gene)
{
    const cot_atom *last = &w->atoms.items[d->long_last];
    const char *symbol = cot_gene_at(w->tagger->nomenclature, gene).symbol;
    const char *number = symbol + strcspn(symbol, "0123456789");
    return last->shape == COT_ATOM_NUMBER && *number &&
           !memmem(number, strlen(number), w->atoms.keys + last->start, last->key_length);
}

static void compare_with_names(cot_tag_workspace *w, cot_form *form, const cot_definition *d)
{
    const cot_abbreviation *pair = &w->abbreviations.items[d->abbreviation];
    trigrams set = {0};
    set.count = scan_trigrams(w->atoms.text + pair->long_start, pair->long_end - pair->long_start,
                              &set, NULL);
    for (uint32_t i = 0; i < form->option_count; i++) {
        cot_option *option = &cot_form_options(w, form)[i];
        if (option->marks & (COT_MARK(NO_PRODUCT) | COT_MARK(BY_LONG_FORM)))
            continue;
        option->likeness = (float)similarity(w->tagger->nomenclature, option->gene, &set) / 100;
        option->number_differs = numbers_differ(w, d, option->gene);
    }
}

static void apply_definition(cot_tag_workspace *w, cot_form *form, const cot_definition *d)
{
    form->traits |= COT_TRAIT(DEFINED) | kind_of_long_form(w, d, &form->head);
    if (w->atoms.items[d->long_last].roles & COT_WORD_PLURAL)
        form->traits |= COT_TRAIT(DEFINED_IN_PLURAL);
    for (uint32_t i = 0; i < form->option_count; i++) {
        cot_option *option = &cot_form_options(w, form)[i];
        if (!(option->marks & COT_MARK(BY_LONG_FORM)))
            continue;
        const bool spelled = option->marks & (COT_MARK(BY_SPELLING) | COT_MARK(WITHOUT_PREFIX));
        form->traits |= spelled ? COT_TRAIT(DEFINED_AS_GENE) : COT_TRAIT(DEFINED_AS_NAME);
        option->likeness = 1;
    }
    if (!(form->traits & COT_TRAIT(DEFINED_AS_GENE)))
        compare_with_names(w, form, d);
}

/* Marks the genes that both forms spell, and says whether there is one. */
static bool mark_shared_options(cot_tag_workspace *w, cot_form *a, cot_form *b)
{
    const uint32_t spelled = COT_MARK(BY_SPELLING) | COT_MARK(WITHOUT_PREFIX);
    uint32_t shared = 0;
    for (cot_option *x = cot_form_options(w, a); x < cot_form_options(w, a) + a->option_count; x++)
        for (cot_option *y = cot_form_options(w, b); y < cot_form_options(w, b) + b->option_count;
             y++)
            if (x->gene == y->gene && x->marks & spelled && y->marks & spelled) {
                shared = COT_MARK(BRACKETED);
                x->marks |= shared;
                y->marks |= shared;
            }
    a->marks |= shared;
    b->marks |= shared;
    return shared;
}

/* "TNF-alpha converting enzyme (TACE)" does not mention TNF, nor "insulin resistance (IR)" insulin.
 */
static void note_long_forms(cot_tag_workspace *w)
{
    cot_candidate *inner = w->candidates, *const end = inner + w->candidate_count;
    for (const cot_definition *d = w->definitions; d < w->definitions + w->definition_count; d++) {
        while (inner < end && inner->first < d->long_first)
            inner++;
        for (uint32_t head; inner < end && inner->last <= d->long_last; inner++)
            inner->cues |= inner->last == d->long_last ? COT_CUE(IS_LONG_FORM)
                           : kind_of_long_form(w, d, &head) == COT_TRAIT(DEFINED_AS_OTHER)
                               ? COT_CUE(INSIDE_LONG_FORM)
                               : COT_CUE(INSIDE_PROTEIN_NAME);
    }
}

void cot_apply_definitions(cot_tag_workspace *w)
{
    for (cot_form *form = w->forms; form < w->forms + w->form_count; form++)
        if (form->definition != COT_NONE && form->option_count)
            apply_definition(w, form, &w->definitions[form->definition]);
    note_long_forms(w);
    /* A name in brackets or joined to another, as in "p21 (WAF1)" or "p21/WAF1", defines it too. */
    for (cot_candidate *c = w->candidates + 1; c < w->candidates + w->candidate_count; c++) {
        const unsigned gap = w->atoms.items[c->first].gap;
        cot_form *before = &w->forms[c[-1].form], *form = &w->forms[c->form];
        if (c->first != c[-1].last + 1 || c->hash == c[-1].hash)
            continue;
        /* "The cytidine deaminase APOBEC3G" is no other gene that a file calls so. */
        const bool apposed = (gap & ~(unsigned)COT_GAP_OPEN) == COT_GAP_SPACE &&
                             before->marks & COT_MARK(WORDED) && form->marks & COT_MARK(SYMBOL) &&
                             !(form->marks & COT_MARK(WORDED));
        if (apposed || !gap || gap & (COT_GAP_OPEN | COT_GAP_SLASH))
            c[-1].cues |= mark_shared_options(w, before, form) ? COT_CUE(GIVES_NAME)
                          : apposed                            ? COT_CUE(DESCRIBES_OTHER)
                                                               : 0;
    }
}
