/* Grouping candidates into forms, and listing the genes that each form fits. */
#include "tagger/workspace.h"

#define OF_ANY_GENE (COT_MARK(RNA) | COT_MARK(NO_PRODUCT))

static bool is_separator(char c)
{
    return c == ' ' || c == '-' || c == '_' || c == '(' || c == ')';
}

/* How closely the text follows a dictionary entry. */
static uint32_t fit_of(const cot_tag_workspace *w, const cot_candidate *candidate, const char *name)
{
    const char *text = w->atoms.text + candidate->start, *end = w->atoms.text + candidate->end;
    const char *first_atom_end = w->atoms.text + w->atoms.items[candidate->first].end;
    for (;; text++, name++) {
        while (text < end && is_separator(*text))
            text++;
        while (is_separator(*name))
            name++;
        if (text == end && (!*name || *name == '|' || *name == '\n'))
            return COT_MARK(EXACT) | COT_MARK(SAME_CASE);
        if (text == end || *text != *name)
            return text >= first_atom_end ? COT_MARK(SAME_CASE) : 0;
    }
}

static uint32_t marks_of(const cot_tag_workspace *w, const cot_candidate *candidate,
                         const cot_entry *entry)
{
    const uint32_t fit = fit_of(w, candidate, entry->text);
    uint32_t kind = 1U << entry->kind;
    /* Allowing SET does not allow "set". */
    if (entry->kind == COT_ENTRY_ALLOWED && !fit && candidate->first == candidate->last &&
        !(entry->flags & COT_ENTRY_WORDED))
        kind = COT_MARK(CURATED_ALIAS);
    else if (entry->kind == COT_NAME_ALIAS && entry->flags & COT_ENTRY_LEARNED)
        return COT_MARK(SENSE_ALIAS) | (entry->flags & COT_ENTRY_WORDED ? COT_MARK(WORDED) : 0);
    else if (entry->flags & COT_ENTRY_SHORTENED)
        kind = COT_MARK(SHORTENED);
    else if (entry->kind == COT_NAME_SYMBOL && fit & COT_MARK(EXACT))
        kind |= COT_MARK(EXACT_SYMBOL);
    return kind | fit | (entry->flags & COT_ENTRY_DISEASE ? COT_MARK(DISEASE_NAME) : 0) |
           (entry->flags & COT_ENTRY_WORDED ? COT_MARK(WORDED) : 0) |
           (entry->flags & COT_ENTRY_SPACED ? COT_MARK(SPACED) : 0);
}

/* False if there is no room. */
static bool add_option(cot_tag_workspace *w, cot_form *form, uint32_t gene, uint32_t marks)
{
    cot_option *options = cot_form_options(w, form);
    uint32_t at = 0;
    while (at < form->option_count && options[at].gene != gene)
        at++;
    if (at == COT_MAX_OPTIONS)
        return false;
    if (at == form->option_count) {
        const uint32_t type = w->tagger->nomenclature->genes[gene].type;
        options[form->option_count++] =
            (cot_option){gene, type == COT_GENE_PROTEIN ? 0
                               : type == COT_GENE_RNA   ? COT_MARK(RNA)
                                                        : COT_MARK(NO_PRODUCT)};
        __builtin_prefetch(cot_profile_of(w->tagger, gene));
    }
    options[at].marks |= marks;
    return true;
}

/* Adds the genes that `name` spells, by the given route. Returns the traits of its other entries.
 */
static uint64_t add_options(cot_tag_workspace *w, cot_form *form, const cot_candidate *name,
                            uint32_t route)
{
    const cot_entries all = cot_dictionary_find(&w->tagger->dictionary, name->hash);
    const cot_stored_gene *genes = w->tagger->nomenclature->genes;
    const cot_atom *opening = &w->atoms.items[name->first];
    /* MIR16 is an alias of GDE1, but miR-16 is not. */
    const bool micro_rna =
        cot_atom_is(&w->atoms, opening, "mir") && opening->shape != COT_ATOM_UPPER;
    const uint32_t before = form->option_count;
    uint64_t traits = 0;
    /* Of very many genes that share a name, only those that have it as their symbol stay. */
    for (int pass = 0; pass <= !!(traits & COT_TRAIT(CROWDED)); pass++) {
        cot_entries entries = all;
        form->option_count = before;
        for (const cot_entry *entry; (entry = cot_entries_next(&entries));) {
            traits |= entry->kind == COT_ENTRY_OTHER ? entry->gene : 0;
            if (entry->kind == COT_ENTRY_ORGANISM && route == COT_MARK(BY_SPELLING))
                form->organism = entry->gene;
            const bool decisive = cot_entry_is_decisive(entry);
            if (entry->kind > COT_ENTRY_ALLOWED || !cot_entry_fits(entry, name) ||
                (pass && !decisive) ||
                (micro_rna && !decisive && genes[entry->gene].type != COT_GENE_RNA))
                continue;
            const uint32_t marks = route == COT_MARK(BY_LONG_FORM) ? 0 : marks_of(w, name, entry);
            traits |= add_option(w, form, entry->gene, route | marks) ? 0 : COT_TRAIT(CROWDED);
        }
    }
    return traits;
}

static void apply_blocks(cot_tag_workspace *w, cot_form *form, uint64_t hash)
{
    cot_option *options = cot_form_options(w, form);
    cot_entries entries = cot_dictionary_find(&w->tagger->dictionary, hash);
    for (const cot_entry *entry; (entry = cot_entries_next(&entries));) {
        if (entry->kind != COT_ENTRY_BLOCKED)
            continue;
        uint32_t kept = 0;
        for (uint32_t i = 0; entry->gene != COT_NONE && i < form->option_count; i++)
            if (options[i].gene != entry->gene)
                options[kept++] = options[i];
        form->option_count = kept;
        form->blocked = !kept;
    }
}

static const cot_rule *find_sense(const cot_tagger *tagger, uint64_t hash, unsigned form_case)
{
    cot_entries entries = cot_dictionary_find(&tagger->dictionary, hash);
    for (const cot_entry *entry; (entry = cot_entries_next(&entries));)
        if (entry->kind == COT_ENTRY_SENSE && entry->gaps == form_case)
            return &tagger->rules.items[entry->gene];
    return NULL;
}

static const cot_definition *find_definition(cot_tag_workspace *w, cot_form *form)
{
    const uint32_t number = *cot_map_at(&w->short_forms, form->hash);
    const cot_candidate *candidate = &w->candidates[form->candidate];
    const cot_atom *atoms = w->atoms.items;
    /* Defining MAP says nothing about "map". */
    if (number == COT_NONE ||
        (candidate->first == candidate->last &&
         atoms[candidate->first].shape <= COT_ATOM_CAPITALISED &&
         atoms[w->definitions[number].short_first].shape > COT_ATOM_CAPITALISED))
        return NULL;
    form->definition = number;
    return &w->definitions[number];
}

static void gather_options(cot_tag_workspace *w, cot_form *form)
{
    cot_candidate name = w->candidates[form->candidate];
    const cot_definition *definition = find_definition(w, form);
    form->first_option = (uint32_t)w->option_count;
    if (definition && definition->name.hash) {
        if (add_options(w, form, &definition->name, COT_MARK(BY_LONG_FORM)))
            form->traits |= COT_TRAIT(DEFINED_AS_FAMILY);
        apply_blocks(w, form, definition->name.hash);
        form->blocked = false;
    }
    form->traits |= add_options(w, form, &name, COT_MARK(BY_SPELLING));
    if (name.bare_hash) {
        name.hash = name.bare_hash;
        while (w->atoms.text[++name.start] >= 'a')
            continue;
        add_options(w, form, &name, COT_MARK(WITHOUT_PREFIX));
        apply_blocks(w, form, name.hash);
        form->blocked = false;
    }
    apply_blocks(w, form, form->hash);
    w->option_count += form->option_count;
}

/* A shortcut for "age", "CI" and the like, which are many and which the model always drops. */
static bool is_never_a_gene(const cot_form *form)
{
    const cot_sense_counts *counts = &form->sense->counts;
    const uint64_t uses = counts->undefined + 4ULL * counts->as_other; /* definitions say more */
    return !(form->marks & (COT_MARK(EXACT_SYMBOL) | COT_MARK(COMMON_NAME) | COT_MARK(FULL_NAME) |
                            COT_MARK(BY_LONG_FORM) | COT_MARK(ALLOWED))) &&
           uses >= 30 + 100ULL * counts->as_gene && 8ULL * counts->with_cue <= counts->undefined;
}

static void complete_form(cot_tag_workspace *w, cot_form *form)
{
    gather_options(w, form);
    if (!form->option_count)
        return;
    form->sense = find_sense(w->tagger, form->hash, (unsigned)(form->identity - form->hash));
    uint32_t of_all = OF_ANY_GENE;
    for (cot_option *option = cot_form_options(w, form); option < w->options + w->option_count;
         option++) {
        if (form->sense && form->sense->gene_id == w->tagger->nomenclature->genes[option->gene].id)
            option->marks |= COT_MARK(SENSE_USUAL);
        of_all &= option->marks;
        if (!(option->marks & COT_MARK(NO_PRODUCT)) || option->marks & COT_MARK(ALLOWED))
            form->marks |= option->marks & ~OF_ANY_GENE;
    }
    form->marks |= of_all;
    if (form->sense && is_never_a_gene(form)) {
        form->option_count = 0;
        w->option_count = form->first_option;
        form->traits |= COT_TRAIT(SENSE_KNOWN);
        return;
    }
    form->traits |= cot_spelling_traits(w, form) | (form->sense ? COT_TRAIT(SENSE_KNOWN) : 0) |
                    (form->organism ? COT_TRAIT(ORGANISM) : 0) |
                    (form->option_count > 1 ? COT_TRAIT(SHARED) : 0);
    w->symbols += form->traits & COT_TRAIT(NUMBERED) && form->marks & COT_MARK(SYMBOL) ? 1.0F : 0;
}

/* Starts the loads that describing the form will wait for. */
static inline void prefetch_form(const cot_tag_workspace *w, const cot_form *form)
{
    const cot_tagger *tagger = w->tagger;
    cot_entries entries = cot_dictionary_find(&tagger->dictionary, form->hash);
    for (const cot_entry *entry; (entry = cot_entries_next(&entries));) {
        if (entry->kind == COT_ENTRY_SENSE) {
            __builtin_prefetch(&tagger->rules.items[entry->gene]);
        } else if (entry->kind <= COT_ENTRY_ALLOWED) {
            __builtin_prefetch(entry->text);
            __builtin_prefetch(&tagger->nomenclature->genes[entry->gene]);
            __builtin_prefetch(&tagger->dictionary.words.offsets[entry->gene]);
            __builtin_prefetch(&tagger->profiles[entry->gene]);
        }
    }
}

void cot_gather_forms(cot_tag_workspace *w)
{
    w->form_count = w->option_count = 0;
    w->symbols = 0;
    w->speaks_of_hla = w->candidate_count && strstr(w->atoms.text, "HLA");
    w->failed |= !cot_map_reset(&w->map, w->candidate_count) ||
                 !COT_RESERVE(w->forms, w->form_capacity, w->candidate_count);
    for (uint32_t i = 0; !w->failed && i < w->candidate_count; i++) {
        cot_candidate *candidate = &w->candidates[i];
        const uint64_t identity =
            candidate->hash + cot_form_case(&w->atoms, candidate->first, candidate->last);
        uint32_t *number = cot_map_at(&w->map, identity);
        if (*number == COT_NONE) {
            *number = (uint32_t)w->form_count++;
            w->forms[*number] = (cot_form){candidate->hash,        identity,
                                           .candidate = i,         .last_candidate = i,
                                           .definition = COT_NONE, .choice = COT_NONE};
            prefetch_form(w, &w->forms[*number]);
        }
        cot_form *form = &w->forms[*number];
        w->candidates[form->last_candidate].next = i;
        form->last_candidate = i;
        form->mentions++;
        candidate->form = *number;
        candidate->next = COT_NONE;
    }
    for (size_t i = 0; i < w->form_count; i++) {
        w->failed = !COT_RESERVE(w->options, w->option_capacity, w->option_count + COT_MAX_OPTIONS);
        if (w->failed)
            return;
        complete_form(w, &w->forms[i]);
    }
}
