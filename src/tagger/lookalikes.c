/* Signs that one mention only looks like a gene's name. */
#include "tagger/workspace.h"

static bool is_residue(const cot_tag_workspace *w, const cot_atom *atom)
{
    static const char RESIDUES[] = "AlaArgAsnAspCysGlnGluGlyHisIleLeuLysMetPheProSerThrTrpTyrVal";
    if (atom->shape != COT_ATOM_CAPITALISED || atom->key_length != 3 ||
        !memmem(RESIDUES, sizeof RESIDUES, w->atoms.text + atom->start, 3))
        return false;
    /* Arg1, Trp53 and c-Met are genes. */
    const bool numbered = atom[1].shape == COT_ATOM_NUMBER && !(atom[1].gap & COT_GAP_BREAK);
    return numbered ? atom[1].key_length > 1 && memcmp(w->atoms.text + atom->start, "Trp53", 5) != 0
                    : !cot_atom_is(&w->atoms, atom, "met");
}

/* R72P, Ser473, or the band of t(9;22)(p13;q11). */
static bool is_mutation_or_band(const cot_tag_workspace *w, const cot_candidate *candidate)
{
    const cot_atom *first = &w->atoms.items[candidate->first];
    const uint32_t count = candidate->last - candidate->first + 1;
    if (is_residue(w, first))
        return true;
    if (count < 2 || first[1].shape != COT_ATOM_NUMBER || first[1].key_length < 2)
        return false;

    if (count == 3 && !candidate->gaps && first->key_length == 1 &&
        first[2].shape == COT_ATOM_UPPER && first[2].key_length == 1)
        return !(w->forms[candidate->form].marks & COT_MARK(SYMBOL));
    const char *text = w->atoms.text;
    const bool banded = text[candidate->end] == ';' && text[candidate->end + 1] != ' ';
    return count == 2 && first->key_length == 1 &&
           (banded ||
            (first->gap == COT_GAP_HYPHEN && candidate->first > 2 &&
             first[-1].shape == COT_ATOM_NUMBER && !first[-1].gap && !first[-2].gap) ||
            (first[2].gap == COT_GAP_DOT && first[2].shape == COT_ATOM_NUMBER) ||
            (candidate->start > 1 && text[candidate->start - 1] == ';') ||
            (candidate->start > 1 && text[candidate->start - 1] == '(' &&
             text[candidate->start - 2] == ')'));
}

/* Whether a specifier follows that makes this the start of another name: the CA of CA-125. */
static bool is_cut_short(const cot_tag_workspace *w, const cot_candidate *candidate)
{
    const cot_atom *last = &w->atoms.items[candidate->last], *next = last + 1;
    if (!cot_atom_is_specifier(next) || !next->gap || !cot_atom_follows(next))
        return false;
    const bool stands_alone = next[1].gap &&
                              !(next[1].gap == COT_GAP_HYPHEN && next->shape != COT_ATOM_NUMBER) &&
                              !cot_atom_is_quantity(next);
    if (next->gap == COT_GAP_HYPHEN && next->shape == COT_ATOM_NUMBER) /* IL6-174, miR-21-5p */
        return last->shape != COT_ATOM_NUMBER && !cot_atom_is(&w->atoms, next + 1, "p") &&
               (next->key_length < 3 || (candidate->end - candidate->start < 4 && next[1].gap));
    if (next->gap == COT_GAP_HYPHEN)
        return next[1].gap && last->shape != COT_ATOM_NUMBER && next[1].gap != COT_GAP_HYPHEN;
    if (next->gap != COT_GAP_SPACE || !stands_alone || cot_atom_is_specifier(last) ||
        next[1].gap & (COT_GAP_SLASH | COT_GAP_QUANTITY) ||
        next[1].roles & (COT_WORD_CUE | COT_WORD_CELL))
        return false;
    return next->shape == COT_ATOM_GREEK ||
           (cot_atom_is_word(last) && next->key_length <= 2 && next->shape != COT_ATOM_LOWER);
}

/* "The CXCR4 receptor" is CXCR4, but "the IL-2 receptor" is not IL-2. */
static bool is_described_as(const cot_tag_workspace *w, const cot_form *form, const char *word)
{
    for (uint32_t i = 0; i < form->option_count; i++)
        if (strstr(cot_gene_at(w->tagger->nomenclature, cot_form_options(w, form)[i].gene).name,
                   word))
            return true;
    return !form->option_count;
}

/* "Src kinases" are a family, but "Lck and Src kinases" are two genes. */
static bool is_class_noun(const cot_tag_workspace *w, const cot_candidate *candidate,
                          const cot_atom *next, unsigned gap)
{
    const cot_atom *first = &w->atoms.items[candidate->first];
    return next->roles & COT_WORD_PLURAL && gap == COT_GAP_SPACE && next->roles & COT_WORD_HEAD &&
           (cot_atom_ends_with(&w->atoms, next, "ases") ||
            cot_atom_is(&w->atoms, next, "factors")) &&
           !(first->gap & (COT_GAP_COMMA | COT_GAP_SLASH | COT_GAP_HYPHEN)) &&
           !(candidate->first && first[-1].roles & COT_WORD_JOIN) &&
           candidate->found != COT_FOUND_IN_LIST && !cot_atom_is_specifier(next + 1);
}

/* "X family", "X-like", "X-binding protein", "the X and Y families". */
static bool names_a_relative(const cot_tag_workspace *w, const cot_candidate *candidate)
{
    const cot_atom *atoms = w->atoms.items;
    unsigned gap;
    const cot_atom *next = &atoms[cot_next_atom(atoms, candidate->last, &gap)];
    if (gap & ~(unsigned)(COT_GAP_SPACE | COT_GAP_HYPHEN | COT_GAP_CLOSE) ||
        next->roles & COT_WORD_JOIN) {
        next = cot_word_after_list(&atoms[candidate->last]);
        if (!next || next->roles & COT_WORD_HEAD || !(next->roles & COT_WORD_DERIVES) ||
            next->gap != COT_GAP_SPACE)
            return false;
    }
    if (cot_atom_is(&w->atoms, next, "type") && cot_atom_is_specifier(next + 1) &&
        cot_atom_follows(next + 2) && next[2].key_length > 1)
        return next[2].roles & COT_WORD_DERIVES; /* fibronectin type III domain */
    if (next->roles & COT_WORD_DERIVES && next->key_length == 1)
        return !(gap & COT_GAP_CLOSE) &&
               !is_described_as(w, &w->forms[candidate->form],
                                w->atoms.keys[next->start] == 'r' ? "receptor" : "ligand");
    if (next->roles & COT_WORD_DERIVES)
        return true;
    if (is_class_noun(w, candidate, next, gap))
        return true;
    if (next->roles & (COT_WORD_GENE | COT_WORD_HEAD) && next[1].roles & COT_WORD_DERIVES &&
        next[1].gap == COT_GAP_SPACE)
        return next[1].key_length > 4; /* "X gene family" */
    if (!(next->roles & COT_WORD_RELATES) ||
        !(gap & COT_GAP_HYPHEN || cot_atom_is(&w->atoms, next, "binding")))
        return false;
    for (const cot_atom *word = next + 1;
         word <= next + 2 && cot_atom_follows(word) && !(word->roles & COT_WORD_STOP); word++)
        if (word->roles & COT_WORD_HEAD)
            return !(word->roles & COT_WORD_GENE && word[1].roles & COT_WORD_CUE);
    return false;
}

/* Ca2+, or the Hb of "5 Hb". */
static bool is_ion_or_unit(const cot_tag_workspace *w, const cot_candidate *candidate)
{
    const cot_atom *first = &w->atoms.items[candidate->first];
    const size_t length = candidate->end - candidate->start;
    if (first->shape == COT_ATOM_UPPER || length > 4)
        return false;
    return w->atoms.text[candidate->end] == '+' ||
           (candidate->first == candidate->last && length <= 3 && first->gap == COT_GAP_SPACE &&
            first[-1].shape == COT_ATOM_NUMBER && first[-1].gap);
}

/* Whether the words beside it make it part of a name that the dictionary lacks. */
static bool is_inside_a_name(const cot_tag_workspace *w, const cot_candidate *candidate)
{
    const cot_atom *first = &w->atoms.items[candidate->first],
                   *next = &w->atoms.items[candidate->last + 1];
    const bool hyphenated = first->gap == COT_GAP_HYPHEN;
    if (cot_atom_follows(first) && first[-1].shape == COT_ATOM_GREEK &&
        first[-1].gap & COT_GAP_SPACE && cot_atom_is(&w->atoms, first - 1, "l"))
        return true;              /* a phage or its clone: lambda ZAP */
    if (!cot_atom_is_word(first)) /* 5-HT */
        return first->key_length <= 3 && hyphenated && first[-1].shape == COT_ATOM_NUMBER &&
               first[-1].gap & COT_GAP_SPACE;
    if (hyphenated && first[-1].gap && first[-1].shape != COT_ATOM_NUMBER &&
        first[-1].shape != COT_ATOM_LOWER && first[-1].key_length == 1)
        return true; /* X-arrestin */
    if (candidate->last == candidate->first + 1 && first->roles & COT_WORD_GENERIC &&
        cot_atom_is_specifier(first + 1) && cot_is_qualified(w, candidate))
        return first[-1].roles & (COT_WORD_GENERIC | COT_WORD_RELATES); /* initiation factor 5 */
    return candidate->last > candidate->first && next->gap == COT_GAP_SPACE &&
           next->roles & COT_WORD_HEAD && cot_atom_ends_with(&w->atoms, next, "ase") &&
           !is_described_as(w, &w->forms[candidate->form], "ase"); /* ribosomal protein S6 kinase */
}

/* The p56 of p56lck is a mass, not a name, unless it names the same gene, as in p21WAF1. */
static bool is_mass_of(const cot_tag_workspace *w, const cot_candidate *candidate,
                       const cot_candidate *next)
{
    const cot_form *a = &w->forms[candidate->form], *b = &w->forms[next->form];
    if (next->start != candidate->end || !(a->traits & COT_TRAIT(PROTEIN_MASS)))
        return false;
    for (uint32_t i = 0; i < a->option_count; i++)
        for (uint32_t k = 0; k < b->option_count; k++)
            if (cot_form_options(w, a)[i].gene == cot_form_options(w, b)[k].gene)
                return false;
    return true;
}

uint64_t cot_lookalike_cues(const cot_tag_workspace *w, const cot_candidate *candidate)
{
    const cot_candidate *next =
        candidate + 1 < w->candidates + w->candidate_count ? candidate + 1 : NULL;
    return (is_mutation_or_band(w, candidate) ? COT_CUE(MUTATION) : 0) |
           (is_ion_or_unit(w, candidate) ? COT_CUE(ION_OR_UNIT) : 0) |
           (next && is_mass_of(w, candidate, next) ? COT_CUE(MASS) : 0) |
           (!cot_heads_a_list(w, candidate) && is_cut_short(w, candidate) ? COT_CUE(CUT_SHORT)
                                                                          : 0) |
           (is_inside_a_name(w, candidate) ? COT_CUE(INSIDE_NAME) : 0) |
           (names_a_relative(w, candidate) ? COT_CUE(RELATIVE) : 0);
}
