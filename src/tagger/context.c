/* What the words around each candidate say. */
#include "tagger/workspace.h"

enum { GERM_REACH = 10 };

static uint64_t cues_after(const cot_atom *last, const cot_atom *word)
{
    const cot_atom *next = last + 1;
    const unsigned signs = next->gap & (COT_GAP_PLUS | COT_GAP_HYPHEN);
    if (next->gap & COT_GAP_SLASH && signs && next->gap & (COT_GAP_SPACE | COT_GAP_OPEN) &&
        next->shape != COT_ATOM_NUMBER)
        return COT_CUE(GENOTYPE); /* +/- */
    if (!word)
        return 0;
    /* "Rab proteins" are a family, but "Rab5 and Rab7 proteins" are not. */
    const bool plural = word->roles & COT_WORD_PLURAL && word == next;
    const bool cells = word->roles & COT_WORD_CELL && word->gap == COT_GAP_SPACE &&
                       (word->roles & COT_WORD_PLURAL || word[1].roles & COT_WORD_CELL) &&
                       !(next->gap & COT_GAP_PLUS);
    const uint32_t tag = COT_WORD_TOOL | COT_WORD_DERIVES;
    const uint32_t family = COT_WORD_FILLER | COT_WORD_DERIVES;
    return ((word->roles & (family | COT_WORD_HEAD)) == family ? COT_CUE(FAMILY_AFTER) : 0) |
           ((word->roles & tag) == tag ? COT_CUE(TAG) : 0) | (plural ? COT_CUE(PLURAL_AFTER) : 0) |
           (cells ? COT_CUE(CELL_LINE) : 0) |
           (word->roles & COT_WORD_GENE && !plural ? COT_CUE(CALLED_GENE) : 0) |
           (word->roles & COT_WORD_CUE ? COT_CUE(CUE_AFTER) : 0) |
           (word->roles & COT_WORD_HINT ? COT_CUE(HINT_AFTER) : 0) |
           (word->roles & COT_WORD_OTHER ? COT_CUE(OTHER_AFTER) : 0) |
           (word->roles & COT_WORD_DISEASE ? COT_CUE(DISEASE_AFTER) : 0) |
           (word->roles & COT_WORD_HEAD ? COT_CUE(HEAD_AFTER) : 0);
}

static uint64_t cues_before(const cot_tag_workspace *w, const cot_atom *first, const cot_atom *word)
{
    const cot_atom *atoms = w->atoms.items;
    if (!word)
        return 0;
    const bool adjacent = word + 1 == first && cot_atom_follows(first);
    if (word->roles & COT_WORD_SPECIES)
        return COT_CUE(SPECIES_BEFORE);
    if (word->roles & COT_WORD_CUE_BEFORE)
        return COT_CUE(CUE_BEFORE);
    if (word->roles & COT_WORD_CELL && word > atoms && word[-1].roles & COT_WORD_CELL)
        return COT_CUE(CELL_LINE);
    if (word->roles & COT_WORD_OTHER_BEFORE && !(word->roles & COT_WORD_HINT))
        return COT_CUE(OTHER_BEFORE);
    if (!(word->roles & COT_WORD_LINK))
        return word->roles & COT_WORD_HINT && adjacent ? COT_CUE(HINT_BEFORE) : 0;
    word -= word > atoms && word[-1].roles & COT_WORD_LINK;
    if (word == atoms || !cot_atom_follows(word) || !cot_atom_is(&w->atoms, word, "of"))
        return 0;
    return word[-1].roles & COT_WORD_CUE    ? COT_CUE(CUE_BEFORE)
           : word[-1].roles & COT_WORD_HINT ? COT_CUE(HINT_BEFORE)
                                            : 0;
}

static bool is_shouted(const cot_atom *atom)
{
    return atom->shape == COT_ATOM_UPPER && atom->key_length > 1;
}

/* A section label such as "AIM:", or a title in capitals. */
static bool in_heading(const cot_tag_workspace *w, const cot_candidate *candidate)
{
    const cot_atom *atom = &w->atoms.items[candidate->first];
    if (candidate->first != candidate->last || !is_shouted(atom))
        return false;
    const bool before = atom->gap == COT_GAP_SPACE && is_shouted(atom - 1);
    const bool after = atom[1].gap == COT_GAP_SPACE && is_shouted(atom + 1);
    return (atom->gap & COT_GAP_BREAK && w->atoms.text[atom->end] == ':' && candidate->first) ||
           (before && after) || (before && atom[-1].gap == COT_GAP_SPACE && is_shouted(atom - 2)) ||
           (after && atom[2].gap == COT_GAP_SPACE && is_shouted(atom + 2));
}

/* "An endocytic receptor" and "TNF receptors" describe; they do not name. */
static uint64_t cues_of_grammar(const cot_tag_workspace *w, const cot_candidate *candidate)
{
    const cot_atom *first = &w->atoms.items[candidate->first],
                   *last = &w->atoms.items[candidate->last];
    if (!cot_atom_is_word(first) && !cot_atom_is_word(last))
        return 0;
    const bool ends_phrase = last[1].gap != COT_GAP_HYPHEN &&
                             (last[1].gap != COT_GAP_SPACE || last[1].roles & COT_WORD_STOP);
    const bool indefinite = candidate->first && (cot_atom_is(&w->atoms, first - 1, "a") ||
                                                 cot_atom_is(&w->atoms, first - 1, "an") ||
                                                 cot_atom_is(&w->atoms, first - 1, "novel"));
    return (last->roles & (COT_WORD_PLURAL | COT_WORD_RELATES) ? COT_CUE(PLURAL) : 0) |
           (cot_is_qualified(w, candidate) ? COT_CUE(QUALIFIED) : 0) |
           (ends_phrase && indefinite ? COT_CUE(INDEFINITE) : 0);
}

/* A hyphen, or the double colon of a fusion. */
static bool is_tied(const cot_tag_workspace *w, const cot_atom *atom)
{
    return atom->gap == COT_GAP_HYPHEN || (atom->gap == COT_GAP_BREAK && atom->start > 2 &&
                                           memcmp(w->atoms.text + atom->start - 2, "::", 2) == 0);
}

bool cot_continues_list(const cot_tag_workspace *w, const cot_candidate *candidate)
{
    if (candidate == w->candidates)
        return false;
    const uint32_t after = candidate[-1].last + 1;
    const cot_atom *next = &w->atoms.items[after];
    if (candidate->found == COT_FOUND_IN_LIST || (candidate->first == after && is_tied(w, next)))
        return true;
    if (next->gap & (COT_GAP_BREAK | COT_GAP_QUANTITY | COT_GAP_OPEN))
        return false;
    return candidate->first == after ? next->gap != COT_GAP_SPACE
                                     : candidate->first == after + 1 && next->roles & COT_WORD_JOIN;
}

static uint64_t cues_of_typing(const cot_tag_workspace *w, const cot_candidate *candidate)
{
    static const uint64_t OF_SHAPE[COT_ATOM_FOREIGN + 1] = {
        COT_CUE(WRITTEN_LOWER), COT_CUE(WRITTEN_CAPITALISED), COT_CUE(WRITTEN_UPPER)};
    const char *text = w->atoms.text;
    const cot_atom *first = &w->atoms.items[candidate->first],
                   *last = &w->atoms.items[candidate->last], *next = last + 1;
    const bool symbol = !(w->forms[candidate->form].traits &
                          (COT_TRAIT(LONG_NAME) | COT_TRAIT(TWO_WORDS) | COT_TRAIT(PROTEIN_WORD) |
                           COT_TRAIT(PLAIN_WORD) | COT_TRAIT(PROTEIN_MASS)));
    const bool numbered = last > first && last->shape == COT_ATOM_NUMBER;
    const bool glued = !next->gap || candidate->end < last->end;
    const bool mutated = candidate->end < first->end
                             ? last > first
                             : next->key_length <= 3 && text[next->start] > '9' &&
                                   !(next->gap & (COT_GAP_BREAK | COT_GAP_COMMA)) && !next[1].gap &&
                                   next[1].shape == COT_ATOM_NUMBER && next[1].key_length > 1 &&
                                   !next[2].gap;
    const uint32_t label = COT_WORD_TOOL | COT_WORD_OTHER_BEFORE;
    const bool dated = numbered && last->gap == COT_GAP_SPACE && (first->roles & label) == label;
    return (dated ? COT_CUE(DATE) : 0) | (symbol ? OF_SHAPE[first->shape] : 0) |
           (numbered && last->gap & (COT_GAP_SPACE | COT_GAP_OPEN) && symbol ? COT_CUE(TYPED_APART)
                                                                             : 0) |
           (symbol && candidate->gaps &
                          (numbered ? COT_GAP_COMMA | COT_GAP_CLOSE
                                    : COT_GAP_SPACE | COT_GAP_OPEN | COT_GAP_COMMA | COT_GAP_CLOSE)
                ? COT_CUE(SPLIT)
                : 0) |
           (numbered && text[last->start] > '9' ? COT_CUE(ROMAN) : 0) |
           (candidate->start > first->start ? COT_CUE(PREFIXED) : 0) |
           (first->gap ? 0 : COT_CUE(GLUED_BEFORE)) |
           (mutated ? COT_CUE(WITH_MUTATION)
            : glued ? COT_CUE(GLUED_AFTER)
                    : 0) |
           (is_tied(w, first) && first[-1].shape >= COT_ATOM_CAPITALISED ? COT_CUE(AFTER_SYMBOL)
                                                                         : 0) |
           (is_tied(w, next) && next->shape >= COT_ATOM_CAPITALISED ? COT_CUE(BEFORE_SYMBOL) : 0) |
           (first->gap & COT_GAP_OPEN && next->gap & COT_GAP_CLOSE ? COT_CUE(IN_BRACKETS) : 0) |
           (next->shape == COT_ATOM_NUMBER && !(next->gap & COT_GAP_BREAK) &&
                    !cot_heads_a_list(w, candidate)
                ? COT_CUE(BEFORE_NUMBER)
                : 0) |
           (first->gap == COT_GAP_SPACE && first[-1].shape == COT_ATOM_NUMBER && first[-1].gap
                ? COT_CUE(AFTER_NUMBER)
                : 0) |
           (first->gap & COT_GAP_BREAK && !is_tied(w, first) ? COT_CUE(OPENS_SENTENCE) : 0) |
           (candidate->found == COT_FOUND_IN_LIST ? COT_CUE(LIST_MEMBER) : 0);
}

/* "EBV-encoded LMP1", "the NS1 protein of influenza virus". */
static bool is_near_a_germ(const cot_tag_workspace *w, const cot_candidate *candidate)
{
    const uint32_t end = COT_MIN(candidate->last + GERM_REACH / 2, w->atoms.count);
    bool near = false;
    for (uint32_t at = candidate->first - COT_MIN(candidate->first, GERM_REACH); at < end; at++) {
        const uint32_t roles = w->atoms.items[at].roles;
        near |= roles & COT_WORD_SPECIES &&
                cot_organism_words[roles >> COT_WORD_NUMBER_SHIFT].group >= COT_GROUP_BACTERIUM;
    }
    return near;
}

/* All numbers are one word. */
static uint32_t word_of(const cot_atom *atom)
{
    return !atom ? 0 : atom->shape == COT_ATOM_NUMBER ? 2 : atom->stem;
}

static void note_words_around(const cot_tag_workspace *w, cot_candidate *candidate,
                              const cot_atom *before_list, const cot_atom *after_list)
{
    const cot_candidate *closing = candidate; /* what follows BRCA1/2 follows BRCA1 */
    while (cot_heads_a_list(w, closing))
        closing++;
    const cot_atom *atoms = w->atoms.items, *first = &atoms[candidate->first],
                   *next = &atoms[closing->last + 1];
    const cot_atom *before = first->gap & COT_GAP_BREAK ? NULL : first - 1;
    const cot_atom *earlier = before && !(before->gap & COT_GAP_BREAK) ? before - 1 : NULL;
    const cot_atom *after = next->gap & COT_GAP_BREAK ? NULL : next;
    const cot_atom *later = after && !(next[1].gap & COT_GAP_BREAK) ? next + 1 : NULL;
    const uint32_t around[] = {cot_term_key(COT_TERM_BEFORE, word_of(before), first->gap),
                               cot_term_key(COT_TERM_TWO_BEFORE, word_of(before), word_of(earlier)),
                               cot_term_key(COT_TERM_BEFORE_LIST, word_of(before_list), 0),
                               cot_term_key(COT_TERM_AFTER, word_of(after), next->gap),
                               cot_term_key(COT_TERM_TWO_AFTER, word_of(after), word_of(later)),
                               cot_term_key(COT_TERM_AFTER_LIST, word_of(after_list), 0),
                               cot_term_key(COT_TERM_NEAR, word_of(earlier), 0),
                               cot_term_key(COT_TERM_NEAR, word_of(later), 1)};
    memcpy(candidate->around, around, sizeof candidate->around);
    for (size_t i = 0; i < COT_CONTEXT_TERMS; i++)
        __builtin_prefetch(cot_term_bucket(w->tagger->model, around[i]));
}

/* Whether any word would begin with a capital here. */
static bool is_capitalised_by_place(const cot_tag_workspace *w, const cot_atom *first)
{
    return first->gap & COT_GAP_BREAK ||
           (first->start < w->title_length &&
            (first[-1].shape == COT_ATOM_CAPITALISED || first[1].shape == COT_ATOM_CAPITALISED));
}

void cot_read_cues(cot_tag_workspace *w)
{
    for (cot_candidate *c = w->candidates; c < w->candidates + w->candidate_count; c++) {
        cot_form *form = &w->forms[c->form];
        if (cot_continues_list(w, c)) {
            c->cues |= COT_CUE(BESIDE_CANDIDATE);
            c[-1].cues |= COT_CUE(BESIDE_CANDIDATE);
        }
        if (!form->option_count)
            continue;
        const cot_atom *first = &w->atoms.items[c->first], *last = &w->atoms.items[c->last];
        const cot_atom *before = cot_word_before_list(w->atoms.items, first),
                       *after = cot_word_after_list(last);
        note_words_around(w, c, before, after);
        if (form->traits & COT_TRAIT(NUCLEOTIDES) && after &&
            after->roles & (COT_WORD_OTHER | COT_WORD_DERIVES))
            c->cues |= COT_CUE(CODON);
        c->cues |= cot_lookalike_cues(w, c) | cues_after(last, after) |
                   cues_before(w, first, before) | cues_of_grammar(w, c) | cues_of_typing(w, c) |
                   (in_heading(w, c) ? COT_CUE(HEADING) : 0);
        if (w->roles & COT_WORD_SPECIES && is_near_a_germ(w, c)) {
            c->cues |= COT_CUE(NEAR_GERM);
            form->traits |= COT_TRAIT(ANY_NEAR_GERM);
        }
        form->traits |=
            (c->cues & COT_CUE(CUE_AFTER) ? COT_TRAIT(ANY_CUE_AFTER) : 0) |
            (is_capitalised_by_place(w, first) ? 0 : COT_TRAIT(ANY_INSIDE_SENTENCE)) |
            (c->start < w->title_length ? COT_TRAIT(IN_TITLE) : 0) |
            (c->cues & COT_CUE(CALLED_GENE) ? COT_TRAIT(ANY_CALLED_GENE) : 0) |
            (c->cues & (COT_CUE(CUE_AFTER) | COT_CUE(CUE_BEFORE)) ? COT_TRAIT(ANY_CUE) : 0) |
            (c->cues & (COT_CUE(OTHER_AFTER) | COT_CUE(OTHER_BEFORE)) ? COT_TRAIT(ANY_OTHER_CUE)
                                                                      : 0) |
            (c->cues & COT_CUE(CELL_LINE) ? COT_TRAIT(ANY_CELL_LINE) : 0);
    }
}
