/* The little grammar that the tagger needs: lists, and words that qualify a name. */
#include "tagger/workspace.h"

enum { LIST_REACH = 24 };

uint32_t cot_next_item(const cot_atom *atoms, uint32_t last)
{
    const cot_atom *next = &atoms[last + 1];
    if (next->gap & ~(unsigned)(COT_GAP_SLASH | COT_GAP_COMMA | COT_GAP_SPACE | COT_GAP_HYPHEN))
        return 0;
    if (next->roles & COT_WORD_JOIN)
        return cot_atom_follows(next + 1) ? last + 2 : 0;
    return next->gap & (COT_GAP_SLASH | COT_GAP_COMMA) ? last + 1 : 0;
}

static bool is_symbol(const cot_atom *atom)
{
    return atom->shape >= COT_ATOM_UPPER ||
           (atom->key_length <= 4 && !(atom->roles & COT_WORD_STOP) &&
            atom[1].shape == COT_ATOM_NUMBER && !(atom[1].gap & ~COT_GAP_HYPHEN));
}

const cot_atom *cot_word_after_list(const cot_atom *last)
{
    const cot_atom *next = last + 1;
    for (int reach = 0; reach < LIST_REACH; reach++, next++) {
        const bool continues = next->gap & (COT_GAP_COMMA | COT_GAP_SLASH) ||
                               (reach && !(next->gap & COT_GAP_SPACE)) ||
                               next[-1].roles & COT_WORD_JOIN;
        if (next->gap & (COT_GAP_BREAK | COT_GAP_QUANTITY))
            return NULL;
        if (next->roles & COT_WORD_JOIN ||
            (continues && is_symbol(next) && !(next->roles & COT_WORD_CUE)))
            continue;
        const bool listed =
            next->gap & (COT_GAP_COMMA | COT_GAP_OPEN) || next[-1].roles & COT_WORD_JOIN;
        return listed ? NULL : next;
    }
    return NULL;
}

const cot_atom *cot_word_before_list(const cot_atom *atoms, const cot_atom *first)
{
    const cot_atom *at = first;
    for (int reach = 0; reach < LIST_REACH && at > atoms; reach++, at--) {
        const bool listed = at->gap & (COT_GAP_COMMA | COT_GAP_SLASH) || at->roles & COT_WORD_JOIN;
        const bool continues = listed || (reach && !(at->gap & COT_GAP_SPACE));
        if (at->gap & (COT_GAP_BREAK | COT_GAP_QUANTITY))
            return NULL;
        if (at[-1].roles & COT_WORD_JOIN || (continues && is_symbol(at - 1)))
            continue;
        return listed && reach ? NULL : at - 1;
    }
    return NULL;
}

static bool is_verb(const cot_tag_workspace *w, const cot_atom *atom)
{
    return cot_atom_ends_with(&w->atoms, atom, "ed") ||
           cot_atom_ends_with(&w->atoms, atom, "ing") || atom->roles & COT_WORD_PLURAL;
}

bool cot_is_qualified(const cot_tag_workspace *w, const cot_candidate *candidate)
{
    const cot_atom *first = &w->atoms.items[candidate->first];
    const uint32_t harmless =
        COT_WORD_STOP | COT_WORD_SPECIES | COT_WORD_CUE_BEFORE | COT_WORD_HINT;
    return cot_atom_follows(first) && !(first[-1].roles & harmless) && !is_verb(w, first - 1);
}
