/* Members of a family whose number or letter stands apart from the family's name. */
#include "tagger/workspace.h"

enum { MAX_LIST_ITEMS = 12, MAX_ADDED_ATOMS = 3 };

static bool same_kind(const cot_atom *a, const cot_atom *b)
{
    const bool letter = a->shape <= COT_ATOM_UPPER;
    return letter ? b->shape == a->shape && b->key_length == 1 && !(b->roles & COT_WORD_STOP)
                  : b->shape == a->shape;
}

/* The key of `base` without its atoms from `tail` on. */
static bool family_key(const cot_tag_workspace *w, const cot_candidate *base, uint32_t tail,
                       cot_key *key)
{
    const cot_atom *atoms = w->atoms.items, *opening = &atoms[base->first];
    key->length = 0;
    bool fits =
        cot_key_append(key, w->atoms.keys + base->start,
                       cot_length_in_name(atoms, base->first) - (base->start - opening->start));
    unsigned gap;
    for (uint32_t at = base->first; (at = cot_next_atom(atoms, at, &gap)) < tail;)
        fits &= cot_key_append(key, w->atoms.keys + atoms[at].start, cot_length_in_name(atoms, at));
    return fits;
}

static bool add_member(cot_tag_workspace *w, const cot_candidate *base, const cot_key *key,
                       uint32_t last)
{
    const cot_candidate member = {cot_key_hash(key->text, key->length),
                                  base->first,
                                  last,
                                  base->start,
                                  w->atoms.items[last].end,
                                  .found = COT_FOUND_IN_LIST};
    return cot_in_dictionary(w, &member) && cot_add_candidate(w, &member);
}

/* Adds the member that ends with atoms `item` to `last` in place of those from `tail`. */
static bool add_item(cot_tag_workspace *w, const cot_candidate *base, uint32_t tail, uint32_t item,
                     uint32_t last)
{
    cot_key key;
    bool fits = family_key(w, base, tail, &key);
    for (uint32_t at = item; at <= last; at++)
        fits &= cot_key_add(&key, &w->atoms, &w->atoms.items[at]);
    return fits && add_member(w, base, &key, last);
}

/* Adds the rest of "MCM2-7". Returns the range's last atom. */
static uint32_t add_range(cot_tag_workspace *w, const cot_candidate *base)
{
    const cot_atom *from = &w->atoms.items[base->last], *to = from + 1;
    const size_t before = w->candidate_count;
    if (from->gap || from->shape != COT_ATOM_NUMBER || to->shape != COT_ATOM_NUMBER ||
        to->gap != COT_GAP_HYPHEN || from->key_length != 1 || to->key_length != 1 ||
        !(to[1].gap & ~COT_GAP_HYPHEN))
        return base->last;
    for (char digit[COT_TEXT_PADDING] = {w->atoms.keys[from->start]};
         digit[0]++ < w->atoms.keys[to->start];) {
        cot_key key;
        if (!family_key(w, base, base->last, &key) || !cot_key_append(&key, digit, 1) ||
            !add_member(w, base, &key, base->last + 1)) {
            w->candidate_count = before;
            break;
        }
    }
    return base->last + (w->candidate_count > before);
}

/* Whether a number stands by itself at most `reach` atoms before this one, in the same clause. */
static bool follows_a_count(const cot_atom *atoms, uint32_t name, uint32_t reach)
{
    for (uint32_t at = name; at && at + reach > name && atoms[at].gap == COT_GAP_SPACE; at--)
        if (atoms[at - 1].shape == COT_ATOM_NUMBER &&
            atoms[at - 1].gap & (COT_GAP_SPACE | COT_GAP_OPEN | COT_GAP_BREAK))
            return true;
    return false;
}

/* The 3 of "MLH1 and 3 of them" or "MLH1 and 3 (5%)", or one that repeats how the name was
 * introduced: "6 in MLH1 and 3 in MSH2", "6 MLH1 and 3 MSH2 mutations". */
static bool is_count(cot_tag_workspace *w, const cot_candidate *base, uint32_t item)
{
    enum { REACH_BACK = 5, REACH_ON = 3 };
    const cot_atom *atoms = w->atoms.items, *after = &atoms[item + 1];
    if (cot_atom_follows(after) && cot_atom_is(&w->atoms, after, "of"))
        return true;
    if (atoms[item].shape != COT_ATOM_NUMBER || !base->first)
        return false;
    if (after->gap == COT_GAP_COMMA && after->shape == COT_ATOM_NUMBER) /* and 1,25(OH)2D */
        return atoms[item].gap & COT_GAP_SPACE;
    if (after->gap & COT_GAP_OPEN && after->shape == COT_ATOM_NUMBER)
        return w->atoms.text[after[after[1].gap == COT_GAP_DOT].end] == '%';
    if (after->gap == COT_GAP_SPACE && after->shape == COT_ATOM_UPPER)
        return follows_a_count(atoms, base->first, 1);
    const cot_atom *before = &atoms[base->first - 1];
    const bool counted = follows_a_count(atoms, base->first, REACH_BACK);
    cot_candidate name;
    for (uint32_t at = item + 1;
         at <= item + (counted ? REACH_ON : 1) && atoms[at].gap == COT_GAP_SPACE; at++)
        if (before->roles & COT_WORD_STOP && !(before->roles & COT_WORD_JOIN) &&
            atoms[at].stem == before->stem)
            return (counted && at == item + 1) ||
                   (atoms[at + 1].gap == COT_GAP_SPACE && cot_match_in_order(w, at + 1, 0, &name) &&
                    cot_has_entry(w, name.hash, COT_MARK(SYMBOL)));
    return false;
}

uint32_t cot_add_list(cot_tag_workspace *w, const cot_candidate *base)
{
    const cot_atom *atoms = w->atoms.items;
    uint32_t done = base->last;
    if (base->found != COT_FOUND_IN_ORDER || done == base->first ||
        !cot_atom_is_specifier(&atoms[done]))
        return done;
    done = add_range(w, base);
    for (int count = 0; count < MAX_LIST_ITEMS; count++) {
        const uint32_t item = cot_next_item(atoms, done);
        if (!item || !cot_atom_is_specifier(&atoms[item]))
            break;
        uint32_t last = item, tail = base->last;
        while (!atoms[last + 1].gap && cot_atom_is_specifier(&atoms[last + 1]) && last < item + 2)
            last++;
        if (!same_kind(&atoms[tail], &atoms[item]))
            tail--;
        const cot_atom *after = &atoms[last + 1];
        const bool marked = atoms[item].gap & (COT_GAP_SLASH | COT_GAP_HYPHEN);
        const bool starts_a_name =
            after->gap == COT_GAP_HYPHEN &&
            (!marked || (after->shape == COT_ATOM_UPPER && after->key_length == 2));
        if (tail == base->first || !cot_atom_is_specifier(&atoms[tail]) ||
            !same_kind(&atoms[tail], &atoms[item]) || !after->gap || starts_a_name ||
            cot_atom_is_quantity(&atoms[last]) || (!marked && atoms[item].key_length > 2) ||
            (!marked && is_count(w, base, last)) || !add_item(w, base, tail, item, last))
            break;
        done = last;
    }
    return done;
}

static bool is_part(const cot_atoms *atoms, const cot_atom *atom)
{
    return cot_atom_is(atoms, atom, "subunit") || cot_atom_is(atoms, atom, "chain") ||
           cot_atom_is(atoms, atom, "isoform");
}

/* The 2 of "type 2 X" or the beta of "beta subunit of the human X", or COT_NONE. */
static uint32_t mark_before(const cot_atoms *atoms, uint32_t name, uint32_t *first)
{
    const cot_atom *items = atoms->items;
    uint32_t at = name;
    while (items[at].gap == COT_GAP_SPACE && at + 3 > name &&
           items[at - 1].roles & (COT_WORD_LINK | COT_WORD_SPECIES))
        at--;
    if (at < 2 || items[at].gap != COT_GAP_SPACE || !cot_atom_follows(&items[at - 1]))
        return COT_NONE;
    *first = at - 2;
    if (at == name)
        return items[at - 1].shape == COT_ATOM_NUMBER && cot_atom_is(atoms, &items[at - 2], "type")
                   ? at - 1
                   : COT_NONE;
    return items[at - 2].shape == COT_ATOM_GREEK && items[at - 2].gap &&
                   is_part(atoms, &items[at - 1]) && cot_atom_is(atoms, &items[at], "of")
               ? at - 2
               : COT_NONE;
}

/* The 2 of "X type 2" or "X subunit 2", or COT_NONE. */
static uint32_t mark_after(const cot_atoms *atoms, uint32_t last)
{
    const cot_atom *word = &atoms->items[last + 1], *mark = word + 1;
    return word->roles & COT_WORD_FILLER && word->gap == COT_GAP_SPACE &&
                   (cot_atom_is(atoms, word, "type") || is_part(atoms, word)) &&
                   cot_atom_follows(mark) && cot_atom_is_specifier(mark) && mark[1].gap &&
                   !cot_atom_is_quantity(mark) && !(mark[1].roles & COT_WORD_DERIVES)
               ? last + 2
               : COT_NONE;
}

/* A bare short form with a type is nearly always a disease: "SMA type 2" is not the alias SMA2. */
static bool may_have_types(const cot_atoms *atoms, uint32_t first, uint32_t last,
                           const cot_key *key)
{
    return key->length >= 4 && (last > first || cot_atom_is_word(&atoms->items[first]) ||
                                key->text[key->length - 1] == 'r');
}

void cot_take_in_mark(const cot_tag_workspace *w, uint32_t earliest, cot_candidate *found)
{
    const cot_atom *atoms = w->atoms.items;
    const cot_candidate base = *found;
    const uint32_t near = atoms[base.first - COT_MIN(base.first, 2)].roles |
                          atoms[base.last + 1].roles | atoms[base.last + 2].roles;
    if (base.found != COT_FOUND_IN_ORDER || !(near & COT_WORD_FILLER))
        return;
    uint32_t first = base.first;
    const uint32_t before = mark_before(&w->atoms, base.first, &first);
    for (uint32_t last = base.last; last <= base.last + MAX_ADDED_ATOMS; last++) {
        const uint32_t after = mark_after(&w->atoms, last);
        const bool leads = after == COT_NONE && before != COT_NONE && first >= earliest;
        cot_key key;
        if ((leads || after != COT_NONE) && atoms[last + 1].gap &&
            family_key(w, &base, last + 1, &key) &&
            may_have_types(&w->atoms, base.first, last, &key) &&
            cot_key_add(&key, &w->atoms, &atoms[leads ? before : after])) {
            const cot_candidate member = {cot_key_hash(key.text, key.length),
                                          leads ? first : base.first,
                                          leads ? last : after,
                                          leads ? atoms[first].start : base.start,
                                          atoms[leads ? last : after].end,
                                          .found = COT_FOUND_MARKED};
            if (cot_in_dictionary(w, &member))
                *found = member;
        }
        if (!cot_atom_follows(&atoms[last + 1]) ||
            !(atoms[last + 1].roles & COT_WORD_HEAD || cot_atom_is_specifier(&atoms[last + 1])))
            break;
    }
}
