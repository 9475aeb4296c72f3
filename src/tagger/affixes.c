/* Names that share a word with a prefix, a mutation or an allele. */
#include "tagger/workspace.h"

#include <stdio.h>

/* A species or a state: hMLH1, mTert, pAkt, rhEPO, sICAM-1, shTP53, proBNP, AtPIN1. */
static uint32_t prefix_length(const char *text, uint32_t length)
{
    static const char PREFIXES[] =
        " h m r d y z p s c hu hs mu rh rm si sh wt mt pro Hs Mm Sc At Os ";
    char word[6] = {' ', text[0]};
    uint32_t size = 1;
    for (; size < 3 && text[size] >= 'a'; size++)
        word[size + 1] = text[size];
    word[size + 1] = ' ';
    return size + 2 <= length && text[size] >= 'A' && text[size] <= 'Z' && strstr(PREFIXES, word)
               ? size
               : 0;
}

/* The gene of BRAFV600E. */
static bool match_before_mutation(cot_tag_workspace *w, uint32_t at, cot_candidate *found)
{
    const cot_atom *atom = &w->atoms.items[at];
    if (atom->key_length < 4 || atom[1].gap || atom[1].shape != COT_ATOM_NUMBER ||
        atom[1].key_length < 2 || atom[2].gap || atom[2].key_length != 1)
        return false;
    *found = (cot_candidate){cot_key_hash(w->atoms.keys + atom->start, atom->key_length - 1U), at,
                             at + 2, atom->start, atom->end - 1};
    return cot_in_dictionary(w, found);
}

/* The gene of PtenKO, ApcMin or CFTRdelta: the letters up to a change of case. */
static bool match_before_tail(cot_tag_workspace *w, uint32_t at, cot_candidate *found)
{
    const cot_atom *atom = &w->atoms.items[at];
    const char *text = w->atoms.text + atom->start;
    uint32_t length = 2;
    while (length < atom->key_length && (text[length] >= 'a') == (text[1] >= 'a'))
        length++;
    if (length < 3 || length + 2 > atom->key_length)
        return false;
    *found = (cot_candidate){cot_key_hash(w->atoms.keys + atom->start, length), at, at, atom->start,
                             atom->start + length};
    return cot_in_dictionary(w, found);
}

/* The gene of Ptenfl/fl or Apcflox/+. */
static bool match_before_allele(cot_tag_workspace *w, uint32_t at, cot_candidate *found)
{
    const cot_atom *atom = &w->atoms.items[at];
    const uint32_t tail = cot_atom_ends_with(&w->atoms, atom, "fl")     ? 2
                          : cot_atom_ends_with(&w->atoms, atom, "flox") ? 4
                                                                        : 0;
    *found = (cot_candidate){cot_key_hash(w->atoms.keys + atom->start, atom->key_length - tail), at,
                             at, atom->start, atom->end - tail};
    return tail && cot_in_dictionary(w, found);
}

/* Whether the atom's letters from `cut` on are a suffix. A change of case alone shows that only
 * after two capitals, since CD8Bright is not CD8B. */
static bool is_suffix(const cot_atoms *atoms, const cot_atom *atom, uint32_t cut)
{
    static const char STATES[] = " mut mutant wt ko del amp null fl flox high hi low lo pos neg ";
    const char *text = atoms->text + atom->start;
    const int length = (int)(atom->key_length - cut);
    if (length == 1) /* the H of H1047R */
        return text[cut] <= 'Z' && !atom[1].gap && atom[1].shape == COT_ATOM_NUMBER &&
               atom[1].key_length >= 2;
    if (cut >= 2 && text[cut - 2] <= 'Z' && text[cut - 1] <= 'Z' && text[cut + 1] >= 'a')
        return true;
    char word[16];
    snprintf(word, sizeof word, " %.*s ", length, atoms->keys + atom->start + cut);
    return strstr(STATES, word) != NULL;
}

bool cot_match_before_suffix(const cot_tag_workspace *w, uint32_t first, uint32_t least,
                             cot_candidate *found)
{
    enum { MAX_SYMBOL_ATOMS = 5, MAX_LAST_LETTERS = 4 };
    const cot_atom *atoms = w->atoms.items;
    cot_key key;
    key.length = 0;
    const bool lettered = atoms[first].key_length == 1 && atoms[first + 1].gap == COT_GAP_HYPHEN;
    for (uint32_t at = first + 1;
         at < first + MAX_SYMBOL_ATOMS && (!atoms[at].gap || (lettered && at == first + 1)) &&
         cot_key_add(&key, &w->atoms, &atoms[at - 1]);
         at++) {
        const cot_atom *atom = &atoms[at];
        if (at < least || atom->shape > COT_ATOM_MIXED || atom->roles & COT_WORD_RESPELT)
            continue;
        const size_t stem = key.length;
        for (uint32_t cut = COT_MIN(atom->key_length - 1U, MAX_LAST_LETTERS); cut; cut--) {
            if (!is_suffix(&w->atoms, atom, cut) ||
                !cot_key_append(&key, w->atoms.keys + atom->start, cut))
                continue;
            const uint64_t hash = cot_key_hash(key.text, key.length);
            key.length = stem;
            if (cot_has_entry(w, hash, COT_MARK(SYMBOL))) {
                const uint32_t last = atom[1].gap ? at : atom[2].gap ? at + 1 : at + 2;
                *found = (cot_candidate){hash, first, last, atoms[first].start, atom->start + cut};
                return true;
            }
        }
    }
    return false;
}

bool cot_match_affixed(cot_tag_workspace *w, uint32_t at, bool matched, cot_candidate *found)
{
    const cot_atom *atom = &w->atoms.items[at];
    if (atom->shape == COT_ATOM_UPPER)
        return match_before_mutation(w, at, found);
    if (atom->shape != COT_ATOM_MIXED) /* procaspase-9 */
        return (atom->key_length > 7 && memcmp(w->atoms.keys + atom->start, "pro", 3) == 0 &&
                cot_match_in_order(w, at, 3, found)) ||
               (atom[1].gap & COT_GAP_SLASH && match_before_allele(w, at, found));
    const uint32_t prefix = prefix_length(w->atoms.text + atom->start, atom->key_length);
    cot_candidate bare;
    if (!prefix || !cot_match_in_order(w, at, prefix, &bare))
        return matched || match_before_mutation(w, at, found) || match_before_tail(w, at, found);
    if (!matched || bare.last > found->last)
        *found = bare;
    else if (bare.last == found->last)
        found->bare_hash = bare.hash;
    return true;
}
