/* What a form's spelling alone says. */
#include "base/hash.h"
#include "tagger/workspace.h"

typedef struct {
    unsigned atoms, words, telling, letters, specifiers, length;
    cot_atom_shape opening;
    bool headed; /* has a word such as "receptor" or "interleukin" */
} spelling;

static spelling spelling_of(const cot_tag_workspace *w, const cot_candidate *candidate)
{
    const cot_atom *atoms = w->atoms.items, *first = &atoms[candidate->first];
    spelling s = {.opening = candidate->start > first->start ? COT_ATOM_UPPER : first->shape};
    for (const cot_atom *atom = first; atom <= &atoms[candidate->last]; atom++) {
        const bool mark = atom->shape == COT_ATOM_NUMBER || atom->shape == COT_ATOM_GREEK;
        s.atoms++;
        s.words += cot_atom_is_word(atom);
        s.headed |= cot_atom_is_word(atom) && (atom > first || atom->key_length > 1) &&
                    atom->roles & (COT_WORD_HEAD | COT_WORD_RESPELT);
        s.telling += !cot_atom_is_specifier(atom) &&
                     !(atom->roles & (COT_WORD_STOP | COT_WORD_FILLER | COT_WORD_GENERIC));
        s.specifiers += mark;
        s.letters += mark ? 0 : atom->key_length;
        s.length += atom->key_length;
    }
    s.letters -= candidate->start - first->start;
    s.length -= candidate->start - first->start;
    return s;
}

static bool ends_like_a_protein(const cot_atoms *atoms, const cot_atom *word)
{
    return cot_atom_ends_with(atoms, word, "in") || cot_atom_ends_with(atoms, word, "ase") ||
           cot_atom_ends_with(atoms, word, "ogen");
}

static uint64_t symbol_traits(spelling s, bool starts_with_p)
{
    static const uint64_t OF_OPENING[COT_ATOM_FOREIGN + 1] = {
        [COT_ATOM_LOWER] = COT_TRAIT(LOWER_SYMBOL),
        [COT_ATOM_CAPITALISED] = COT_TRAIT(CAPITALISED_SYMBOL),
        [COT_ATOM_MIXED] = COT_TRAIT(MIXED_SYMBOL),
        [COT_ATOM_NUMBER] = COT_TRAIT(GREEK_FIRST),
        [COT_ATOM_GREEK] = COT_TRAIT(GREEK_FIRST)};
    if (s.specifiers && s.letters < 2 && starts_with_p && s.length > 2)
        return COT_TRAIT(PROTEIN_MASS);
    if (s.specifiers && s.letters < 2)
        return OF_OPENING[s.opening] | (s.atoms > 2 && s.length > 3 ? COT_TRAIT(SHORT_NUMBERED)
                                                                    : COT_TRAIT(LETTER_AND_NUMBER));
    if (s.specifiers)
        return OF_OPENING[s.opening] |
               (s.length > 3 ? COT_TRAIT(NUMBERED) : COT_TRAIT(SHORT_NUMBERED));
    return OF_OPENING[s.opening] | (s.length > 4    ? COT_TRAIT(MANY_LETTERS)
                                    : s.length == 4 ? COT_TRAIT(FOUR_LETTERS)
                                    : s.length == 3 ? COT_TRAIT(THREE_LETTERS)
                                                    : COT_TRAIT(TWO_LETTERS));
}

/* Whether a gene is called by this key and a suffix; notes if it is one of the form's options. */
static bool has_member(const cot_tag_workspace *w, const cot_form *form, cot_key *key, char suffix,
                       bool *is_option)
{
    const cot_dictionary *dictionary = &w->tagger->dictionary;
    key->text[key->length] = suffix;
    const uint64_t hash = cot_key_hash(key->text, key->length + 1);
    if (!(cot_dictionary_filter(dictionary, hash) & COT_MAY_BE_NAME))
        return false;
    bool found = false;
    cot_entries entries = cot_dictionary_find(dictionary, hash);
    for (const cot_entry *entry; (entry = cot_entries_next(&entries));) {
        if (entry->kind > COT_ENTRY_COMMON ||
            w->tagger->nomenclature->genes[entry->gene].type != COT_GENE_PROTEIN)
            continue;
        bool own = false;
        for (uint32_t i = 0; i < form->option_count; i++)
            own |= cot_form_options(w, form)[i].gene == entry->gene;
        *is_option |= own;
        found |= !own || suffix == '1';
    }
    return found;
}

/* STAT is an alias of SOAT1, but is read as the family of STAT1 and STAT2. */
static uint64_t family_traits(const cot_tag_workspace *w, const cot_form *form)
{
    const cot_candidate *candidate = &w->candidates[form->candidate];
    const cot_atom *atoms = w->atoms.items;
    if (atoms[candidate->last].shape == COT_ATOM_NUMBER ||
        candidate->start != atoms[candidate->first].start)
        return 0;
    cot_key key;
    key.length = 0;
    for (uint32_t at = candidate->first; at <= candidate->last; at++)
        if (!cot_key_add(&key, &w->atoms, &atoms[at]))
            return 0;
    bool is_option = false;
    if (!has_member(w, form, &key, '2', &is_option) || !has_member(w, form, &key, '1', &is_option))
        return 0;
    return is_option ? COT_TRAIT(FAMILY_STEM) : COT_TRAIT(FOREIGN_STEM);
}

uint64_t cot_spelling_traits(const cot_tag_workspace *w, const cot_form *form)
{
    const uint32_t ordinary = COT_WORD_GENERIC | COT_WORD_FILLER | COT_WORD_CUE | COT_WORD_HINT |
                              COT_WORD_OTHER | COT_WORD_OTHER_BEFORE | COT_WORD_UNIT |
                              COT_WORD_SPECIES | COT_WORD_CELL | COT_WORD_DERIVES | COT_WORD_TOOL;
    const cot_candidate *candidate = &w->candidates[form->candidate];
    const cot_atom *first = &w->atoms.items[candidate->first];
    const spelling s = spelling_of(w, candidate);
    const bool worded = form->marks & COT_MARK(WORDED);
    uint64_t traits;
    if (s.words && s.atoms == 1 && ends_like_a_protein(&w->atoms, first))
        traits = COT_TRAIT(PROTEIN_WORD);
    else if (s.words && s.atoms == 1 && worded && s.length > 4)
        traits = COT_TRAIT(PLAIN_WORD);
    else if (candidate->found == COT_FOUND_MARKED)
        traits = COT_TRAIT(LONG_NAME);
    else if (s.words && s.atoms > 1 && (worded || s.headed))
        traits = (s.specifiers || s.atoms > 2 ? COT_TRAIT(LONG_NAME) : COT_TRAIT(TWO_WORDS)) |
                 (s.telling < 2 ? COT_TRAIT(VAGUE) : 0);
    else
        traits = symbol_traits(s, w->atoms.text[candidate->start] == 'p');
    if (worded && cot_dictionary_filter(&w->tagger->dictionary, form->hash) & COT_MAY_CONTINUE)
        traits |= COT_TRAIT(OPENS_NAMES);
    traits |= candidate->found == COT_FOUND_REORDERED ? COT_TRAIT(REORDERED) : 0;
    traits |= cot_atom_is_specifier(&w->atoms.items[candidate->last]) ? COT_TRAIT(SPECIFIED) : 0;
    traits |= s.atoms == 1 && first->roles & ordinary ? COT_TRAIT(LISTED_WORD) : 0;
    traits |= s.atoms == 1 && strspn(w->atoms.text + first->start, "ACGTU") == s.length
                  ? COT_TRAIT(NUCLEOTIDES)
                  : 0;
    const char *end = w->atoms.text + candidate->end;
    traits |= s.atoms == 1 && first->key_length == 4 && s.length == 4 && end[-3] >= 'a' &&
                      end[-2] >= 'a' && end[-1] <= 'Z'
                  ? COT_TRAIT(BACTERIAL_SYMBOL)
                  : 0; /* recA, CagA */
    traits |= s.length > 2 && end[-1] == 's' && end[-2] <= 'Z' && !(form->marks & COT_MARK(EXACT))
                  ? COT_TRAIT(PLURAL_ACRONYM)
                  : 0;
    if (w->speaks_of_hla && s.atoms == 2 && s.letters <= 2 &&
        strchr("ABD", w->atoms.text[first->start]))
        traits |= COT_TRAIT(SEROTYPE);
    return traits | family_traits(w, form);
}

void cot_note_spelling(const cot_tag_workspace *w, cot_candidate *candidate)
{
    enum { SHAPED_ATOMS = 3, SHAPED_LETTERS = 5 };
    const cot_atom *first = &w->atoms.items[candidate->first];
    const uint32_t marks = w->options[w->forms[candidate->form].choice].marks;
    uint32_t shape = COT_MIN(first->key_length, SHAPED_LETTERS);
    for (uint32_t i = 0; i < SHAPED_ATOMS && candidate->first + i <= candidate->last; i++)
        shape = shape << 4 | (first[i].shape + 1U) << 1 | (i && first[i].gap);
    const uint64_t letters =
        cot_hash(w->atoms.text + first->start, candidate->end - first->start, 0);
    candidate->spelt[0] = cot_term_key(COT_TERM_SHAPE, shape, marks & COT_MARK(SYMBOL));
    candidate->spelt[1] =
        cot_term_key(COT_TERM_LETTERS, (uint32_t)(letters >> 32), (uint32_t)letters);
    __builtin_prefetch(cot_term_bucket(w->tagger->model, candidate->spelt[1]));
}
