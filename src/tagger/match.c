/* Looking up stretches of text in the dictionary. */
#include "tagger/workspace.h"

enum { MAX_SPAN_ATOMS = 24, MAX_BAG_ATOMS = 11 };

/* Kept beside the gaps of a candidate. */
#define SPLITS_A_SYMBOL (1U << 15)

bool cot_add_candidate(cot_tag_workspace *w, const cot_candidate *candidate)
{
    w->failed |= !COT_RESERVE(w->candidates, w->candidate_capacity, w->candidate_count + 1);
    if (!w->failed)
        w->candidates[w->candidate_count++] = *candidate;
    return !w->failed;
}

static unsigned filter(const cot_tag_workspace *w, uint64_t hash)
{
    return cot_dictionary_filter(&w->tagger->dictionary, hash) |
           (w->short_form_filter[hash >> 32 & (COT_SHORT_FORM_SLOTS - 1)] & 3);
}

bool cot_in_dictionary(const cot_tag_workspace *w, const cot_candidate *candidate)
{
    const cot_dictionary *dictionary = &w->tagger->dictionary;
    if (!(cot_dictionary_filter(dictionary, candidate->hash) & COT_MAY_BE_NAME))
        return false;
    cot_entries entries = cot_dictionary_find(dictionary, candidate->hash);
    for (const cot_entry *entry; (entry = cot_entries_next(&entries));)
        if (cot_entry_fits(entry, candidate) &&
            (entry->flags & (COT_ENTRY_SPACED | COT_ENTRY_WORDED) ||
             !(candidate->gaps & SPLITS_A_SYMBOL)))
            return true;
    return false;
}

/* A name ends with its word, or before a tail as in p38alpha, p21WAF1, CD44high, IL-12p40, yeast's
 * Cdc28p and the allele HLA-B27. */
static bool may_end_at(const cot_atoms *atoms, const cot_atom *first, const cot_atom *atom)
{
    const cot_atom *next = atom + 1;
    if (next->gap)
        return true;
    if (next->shape == COT_ATOM_NUMBER &&
        atoms->text[next->start] <= '9') /* unlike the V of V617F */
        return atom > first && cot_atom_is(atoms, first, "hla");
    if (atom->shape != COT_ATOM_NUMBER)
        return next->shape == COT_ATOM_GREEK && atom->key_length > 2;
    if (atom == first + 1 && atom->gap && first->key_length == 1) /* p-4EBP1 */
        return false;
    return next->shape != COT_ATOM_FOREIGN &&
           (next->shape == COT_ATOM_GREEK || next->key_length >= 2 ||
            (!next[1].gap && next[1].key_length >= 2) || (first->key_length > 1 && next[1].gap));
}

/* A symbol may be typed apart before its number, but "MS patients" spells nothing. */
static bool splits_a_symbol(const cot_atom *first, const cot_atom *atom, unsigned gap)
{
    if (atom->roles & COT_WORD_RESPELT && atom->shape <= COT_ATOM_CAPITALISED) /* "EGF receptor" */
        return first->shape == COT_ATOM_LOWER || first->shape == COT_ATOM_GREEK ||
               (first + 1 == atom && first->key_length == 1);
    return gap & COT_GAP_SPACE && !cot_atom_is_specifier(atom) &&
           !(atom->shape == COT_ATOM_UPPER &&
             (!atom[1].gap || (atom - 1 > first && atom[-1].shape == COT_ATOM_GREEK)));
}

static bool is_whole(const cot_tag_workspace *w, const cot_candidate *hit)
{
    const cot_atom *last = &w->atoms.items[hit->last];
    if (hit->last > hit->first)
        return !(last->roles & COT_WORD_STOP) &&
               !(last->shape == COT_ATOM_LOWER && last->key_length == 1 &&
                 (last->gap == COT_GAP_OPEN ||
                  (last->gap && last[1].gap == COT_GAP_DOT))) && /* gene(s), p.G380R */
               !(last->key_length == 1 && last[1].gap & COT_GAP_QUANTITY &&
                 last->gap & COT_GAP_OPEN) && /* IL-1RA (P < 0.01) */
               !(last->gap & COT_GAP_SPACE && cot_atom_is_quantity(last));
    const bool plain = last->shape == COT_ATOM_LOWER || cot_atom_is_word(last);
    return !plain ||
           !(last->roles & (COT_WORD_GENERIC | COT_WORD_UNIT | COT_WORD_FILLER | COT_WORD_CELL));
}

bool cot_has_entry(const cot_tag_workspace *w, uint64_t hash, unsigned kinds)
{
    cot_entries entries = cot_dictionary_find(&w->tagger->dictionary, hash);
    for (const cot_entry *entry; (entry = cot_entries_next(&entries));)
        if (kinds >> entry->kind & 1)
            return true;
    return false;
}

/* A nomenclature may list BCR-ABL as an alias of one partner, but it names both. */
static bool is_fusion(const cot_tag_workspace *w, const cot_candidate *part,
                      const cot_candidate *whole)
{
    const cot_atom *partner = &w->atoms.items[part->last + 1];
    return (partner->gap == COT_GAP_HYPHEN || partner->gap == COT_GAP_SLASH) &&
           partner->key_length >= 3 && part->end - part->start >= 3 &&
           !(whole->gaps & COT_GAP_SPACE) && partner->end - partner->start <= 5 &&
           cot_has_entry(w, part->hash, COT_MARK(SYMBOL)) &&
           !cot_has_entry(w, whole->hash,
                          COT_MARK(SYMBOL) | COT_MARK(COMMON_NAME) | COT_MARK(ALLOWED) |
                              1U << COT_ENTRY_BLOCKED) &&
           cot_has_entry(w, cot_span_hash(&w->atoms, part->last + 1, whole->last),
                         2 * COT_MARK(COMMON_NAME) - 1);
}

/* "Protein tau" is tau, though one file lists it for another gene. */
static bool only_introduces(const cot_tag_workspace *w, const cot_candidate *hit)
{
    return hit->last == hit->first + 1 && w->atoms.items[hit->last].key_length >= 3 &&
           cot_atom_is(&w->atoms, &w->atoms.items[hit->first], "protein") &&
           cot_has_entry(w, cot_span_hash(&w->atoms, hit->last, hit->last), COT_MARK(COMMON_NAME));
}

/* PR-A is an isoform of PR, not the alias PRA, unless a list has it with its hyphen. */
static bool is_isoform(cot_tag_workspace *w, const cot_candidate *hit)
{
    const cot_atom *last = &w->atoms.items[hit->last];
    if (hit->last != hit->first + 1 || last->gap != COT_GAP_HYPHEN || last->key_length != 1 ||
        last->shape != COT_ATOM_UPPER || last[-1].key_length > 2 ||
        *cot_map_at(&w->short_forms, hit->hash) != COT_NONE)
        return false;
    cot_entries entries = cot_dictionary_find(&w->tagger->dictionary, hit->hash);
    for (const cot_entry *entry; (entry = cot_entries_next(&entries));)
        if (entry->kind != COT_ENTRY_SENSE &&
            (entry->kind == COT_NAME_SYMBOL || entry->kind > COT_ENTRY_COMMON ||
             entry->flags & COT_ENTRY_SPACED))
            return false;
    return true;
}

/* The longest wins. A short form that names no gene hides only slight names inside it: not the
 * ERK1 of ERK1/2 or the EGFR of EGFR-TKI, but the CT of PET-CT. */
static bool choose_hit(cot_tag_workspace *w, const cot_candidate *hits, size_t count,
                       cot_candidate *found)
{
    bool has_short_form = false;
    while (count--) {
        const cot_candidate *hit = &hits[count];
        if (!is_whole(w, hit) || only_introduces(w, hit) || is_isoform(w, hit) ||
            (count && is_fusion(w, hit - 1, hit)))
            continue;
        if (cot_in_dictionary(w, hit) && (!has_short_form || hit->end - hit->start >= 4)) {
            *found = *hit;
            return true;
        }
        const uint32_t definition =
            has_short_form ? COT_NONE : *cot_map_at(&w->short_forms, hit->hash);
        if (definition == COT_NONE)
            continue;
        *found = *hit;
        has_short_form = true;
        if (w->definitions[definition].name.hash && !(hit->gaps & (COT_GAP_SLASH | COT_GAP_COMMA)))
            break;
    }
    return has_short_form;
}

bool cot_match_in_order(cot_tag_workspace *w, uint32_t first, uint32_t prefix, cot_candidate *found)
{
    const cot_atom *atoms = w->atoms.items;
    cot_candidate hits[MAX_SPAN_ATOMS];
    size_t hit_count = 0;
    cot_key key;
    key.length = 0;
    if (!cot_key_append(&key, w->atoms.keys + atoms[first].start + prefix,
                        cot_length_in_name(atoms, first) - prefix))
        return false;
    unsigned gaps = 0;
    for (uint32_t at = first, count = 1; count <= MAX_SPAN_ATOMS; count++) {
        const uint64_t hash = cot_key_hash(key.text, key.length);
        const bool known = count == 1 && !prefix && !(w->abilities[first] & COT_STEM_ALONE);
        const unsigned answer = known ? COT_MAY_CONTINUE : filter(w, hash);
        if (answer & COT_MAY_BE_NAME && may_end_at(&w->atoms, &atoms[first], &atoms[at]))
            hits[hit_count++] = (cot_candidate){hash,
                                                first,
                                                at,
                                                atoms[first].start + prefix,
                                                atoms[at].end,
                                                .gaps = (uint16_t)gaps};
        unsigned gap;
        at = cot_next_atom(atoms, at, &gap);
        /* The dictionary may hold two runs of letters as one: VEGFA for VEGF-A. */
        const bool joins =
            key.text[key.length - 1] > '9' && atoms[at].shape != COT_ATOM_NUMBER &&
            (!(gap & ~(unsigned)COT_GAP_HYPHEN) || atoms[at].key_length == 1 ||
             (atoms[at - 1].shape == COT_ATOM_GREEK && atoms[at].shape == COT_ATOM_UPPER));
        if (gap & COT_NEVER_INSIDE ||
            (count == 1 && !prefix && !(w->abilities[first] & COT_STEM_OPENS)) ||
            !(answer & COT_MAY_CONTINUE || (joins && count <= 4)))
            break;
        const bool opens = gap & COT_GAP_OPEN && gap & COT_GAP_SPACE;
        /* It may leave the bracket of "(IL)-6", but not that of "Ru(bpy)2". */
        const unsigned remark = COT_GAP_SPACE | COT_GAP_OPEN;
        const bool closes =
            gap & COT_GAP_CLOSE && !(gaps & COT_GAP_OPEN) && (atoms[first].gap & remark) != remark;
        if (closes || (opens && !cot_atom_is_word(&atoms[at - 1]) && count < 3) ||
            !cot_key_append(&key, w->atoms.keys + atoms[at].start, cot_length_in_name(atoms, at)))
            break;
        gaps |= gap | (splits_a_symbol(&atoms[first], &atoms[at], gap) ? SPLITS_A_SYMBOL : 0);
    }
    return choose_hit(w, hits, hit_count, found);
}

static bool may_join_bag(const cot_atom *atom, unsigned gap)
{
    return !(gap & (COT_NEVER_INSIDE | COT_GAP_COMMA | COT_GAP_DOT)) &&
           (gap & (COT_GAP_SPACE | COT_GAP_OPEN)) != (COT_GAP_SPACE | COT_GAP_OPEN) &&
           (atom->roles & (COT_WORD_STOP | COT_WORD_FILLER)) != COT_WORD_STOP;
}

bool cot_match_reordered(cot_tag_workspace *w, uint32_t first, uint32_t least, cot_candidate *found)
{
    const cot_atom *atoms = w->atoms.items;
    cot_bag bag = {0};
    bool headed = false, matched = false;
    uint64_t previous = 0;
    unsigned gap = 0;
    if (atoms[first].shape == COT_ATOM_NUMBER && atoms[first + 1].roles & COT_WORD_STOP)
        return false; /* exon 3 of the WASP gene */
    for (uint32_t at = first, count = 0; count < MAX_BAG_ATOMS; count++) {
        const cot_atom *atom = &atoms[at];
        cot_bag_add(&bag, &w->atoms, atom);
        headed |= atom->roles & COT_WORD_HEAD || atom->shape == COT_ATOM_GREEK;
        const uint64_t hash = cot_bag_hash(&bag);
        if (headed && at >= least && hash != previous && atom[1].gap && cot_bag_is_name(&bag)) {
            const cot_candidate hit = {
                hash, first, at, atoms[first].start, atom->end, .found = COT_FOUND_REORDERED};
            if (cot_in_dictionary(w, &hit) && !cot_atom_is_quantity(atom) &&
                !(atom->roles & COT_WORD_PLURAL && atom->roles & COT_WORD_HEAD)) {
                *found = hit;
                matched = true;
            }
        }
        previous = headed || least > first ? hash : 0;
        at = cot_next_atom(atoms, at, &gap);
        if (!may_join_bag(&atoms[at], gap) ||
            !(atoms[at].roles & (COT_WORD_FILLER | COT_WORD_IN_BAG)))
            break;
    }
    return matched;
}

bool cot_match_span(const cot_tag_workspace *w, uint32_t first, uint32_t last, cot_candidate *found)
{
    const cot_atom *atoms = w->atoms.items;
    cot_candidate span = {cot_span_hash(&w->atoms, first, last), first, last, atoms[first].start,
                          atoms[last].end};
    if (!is_whole(w, &span) || !cot_in_dictionary(w, &span)) {
        cot_bag bag = {0};
        for (uint32_t at = first; at <= last; at++)
            cot_bag_add(&bag, &w->atoms, &atoms[at]);
        span.hash = cot_bag_hash(&bag);
        span.found = COT_FOUND_REORDERED;
        if (!cot_bag_is_name(&bag) || !cot_in_dictionary(w, &span))
            return false;
    }
    *found = span;
    return true;
}
