/* Ruling out most words before any name is looked up. The passes over all atoms have no branches
 * that depend on the text, so their cache misses overlap. */
#include "tagger/workspace.h"

#include "text/byte_vector.h"

enum { MAX_BAG_REACH = 7, STRETCH_ATOMS = 128, LANES = 32 };

/* Some atoms and the one after them, field by field, so that the compiler can use vectors. */
typedef struct {
    uint32_t roles[STRETCH_ATOMS + LANES];
    uint16_t gaps[STRETCH_ATOMS + LANES];
    uint8_t lengths[STRETCH_ATOMS + LANES], shapes[STRETCH_ATOMS + LANES],
        short_forms[STRETCH_ATOMS + LANES];
    uint8_t sequels[STRETCH_ATOMS + LANES];
} stretch;

/* What an atom is to the one before it. */
enum {
    ATTACHED = 1 << 0,
    PLAIN_WORD = 1 << 1,
    CAPITAL_LETTER = 1 << 2,
    RESPELT_OR_DEFINED = 1 << 3,
    AFTER_SLASH = 1 << 4,
    AFTER_BREAK = 1 << 5,
};

#define INLINED static inline __attribute__((always_inline))

/* Appends the numbers, from `first` on, whose flags are set. 64 zeros follow the flags. */
INLINED uint32_t *list_flagged(uint32_t *listed, const uint8_t *flags, uint32_t first,
                               uint32_t count)
{
    for (uint32_t base = 0; base < count; base += 64) {
        uint64_t bits = 0;
        for (unsigned lane = 0; lane < 64; lane += VECTOR_BYTES)
            bits |= (uint64_t)lane_bits(load_bytes((const char *)flags + base + lane) != 0) << lane;
        listed = list_places(listed, bits, first + base);
    }
    return listed;
}

/* All ones or all zeros: a form of truth that GCC vectorises. */
#define WHEN(condition) ((uint8_t)((condition) ? UINT8_MAX : 0))

INLINED uint8_t may_begin(uint32_t roles, uint16_t gap, uint8_t length)
{
    return WHEN(!(roles & COT_WORD_STOP)) & (WHEN(gap) | WHEN(length >= 3));
}

INLINED uint8_t sequel_of(const stretch *s, size_t at)
{
    const uint8_t plain = WHEN(s->shapes[at] == COT_ATOM_LOWER) & WHEN(s->lengths[at] > 1) &
                          WHEN(!(s->roles[at] & COT_WORD_HEAD));
    const uint8_t letter = WHEN(s->lengths[at] == 1) & WHEN(s->shapes[at] == COT_ATOM_UPPER);
    return (WHEN(!(s->gaps[at] & ~COT_GAP_HYPHEN)) & ATTACHED) | (plain & PLAIN_WORD) |
           (letter & CAPITAL_LETTER) |
           (WHEN(s->roles[at] & (COT_WORD_RESPELT | COT_WORD_SHORT_FORM)) & RESPELT_OR_DEFINED) |
           (WHEN(s->gaps[at] & COT_GAP_SLASH) & AFTER_SLASH) |
           (WHEN(s->gaps[at] & COT_GAP_BREAK) & AFTER_BREAK);
}

/* All but what the dictionary's pairs add. */
INLINED uint8_t abilities_of(const stretch *s, size_t at)
{
    const uint8_t shape = s->shapes[at], next = s->sequels[at + 1];
    const uint8_t compound_word =
        WHEN(shape <= COT_ATOM_CAPITALISED) & WHEN(s->lengths[at] > 3) & WHEN(next & PLAIN_WORD);
    /* Joined atoms may spell a name that the dictionary splits differently. */
    const uint8_t joined = WHEN(shape != COT_ATOM_NUMBER) &
                           ((WHEN(next & ATTACHED) & (uint8_t)~compound_word) |
                            (WHEN(next & CAPITAL_LETTER) & WHEN(shape != COT_ATOM_LOWER)) |
                            WHEN(next & RESPELT_OR_DEFINED));
    const uint8_t alone = WHEN(s->roles[at] & COT_WORD_ALONE) | WHEN(shape == COT_ATOM_MIXED) |
                          (WHEN(shape == COT_ATOM_CAPITALISED) & WHEN(next & AFTER_SLASH));
    const uint8_t short_form = WHEN(s->short_forms[at]);
    return ((alone | short_form) & COT_STEM_ALONE) | ((joined | short_form) & COT_STEM_OPENS);
}

/* Where the lists of atoms end. */
typedef struct {
    uint32_t *heads, *pairs; /* head words; those that may open a name with the next */
} survey;

/* Sums up the article on the way. */
INLINED void survey_stretch(cot_tag_workspace *w, uint32_t first, uint32_t count, survey *found)
{
    stretch s = {0};
    const cot_atom *atom = w->atoms.items + first;
    for (size_t at = 0; at <= count; at++, atom++) {
        s.roles[at] = atom->roles;
        s.gaps[at] = atom->gap;
        s.lengths[at] = atom->key_length;
        s.shapes[at] = atom->shape;
        s.short_forms[at] = cot_short_form_may_open(w, atom->stem);
    }
    const size_t padded = ((size_t)count + LANES - 1) / LANES * LANES;
    for (size_t at = 0; at < padded + LANES; at++)
        s.sequels[at] = sequel_of(&s, at);
    uint8_t heads[STRETCH_ATOMS + 64], pairs[STRETCH_ATOMS + 64], *abilities = w->abilities + first;
    uint32_t molecular = 0, all_roles = 0;
    for (size_t at = 0; at < padded; at++) {
        const uint8_t begins = may_begin(s.roles[at], s.gaps[at], s.lengths[at]);
        abilities[at] = abilities_of(&s, at) & begins;
        heads[at] = WHEN(s.roles[at] & COT_WORD_HEAD) | WHEN(s.shapes[at] == COT_ATOM_GREEK);
        pairs[at] =
            begins & WHEN(s.roles[at] & COT_WORD_OPENS) & WHEN(!(s.sequels[at + 1] & AFTER_BREAK));
        molecular += s.roles[at] / COT_WORD_MOLECULAR & 1;
        all_roles |= s.roles[at];
    }
    memset(heads + count, 0, 64);
    memset(pairs + count, 0, 64);
    found->heads = list_flagged(found->heads, heads, first, count);
    found->pairs = list_flagged(found->pairs, pairs, first, count);
    w->molecular_words += molecular;
    w->roles |= all_roles;
}

/* Marks the words from which a bag can reach this head word. */
static void mark_before_head(cot_tag_workspace *w, uint32_t head)
{
    for (uint32_t at = head, reach = 0; reach < MAX_BAG_REACH; at--, reach++) {
        const cot_atom *atom = &w->atoms.items[at];
        const bool filler = atom->roles & COT_WORD_FILLER;
        if (!filler && (atom->roles & COT_WORD_STOP || !(atom->roles & COT_WORD_IN_BAG)) &&
            !(atom->gap & COT_GAP_OPEN))
            return;
        w->abilities[at] |= filler ? 0 : COT_OPENS_A_BAG;
        if (atom->gap & (COT_GAP_BREAK | COT_GAP_QUANTITY | COT_GAP_COMMA))
            return;
    }
}

COT_WIDE size_t cot_find_openings(cot_tag_workspace *w)
{
    const uint32_t count = w->atoms.count;
    const size_t room = count + 64ULL;
    w->failed |= !COT_RESERVE(w->openings, w->opening_capacity, 2 * room) ||
                 !COT_RESERVE(w->abilities, w->ability_capacity, room);
    if (w->failed)
        return 0;
    uint32_t *openings = w->openings, *heads = openings + room;
    survey found = {heads, openings};
    w->molecular_words = w->roles = 0;
    for (uint32_t first = 0; first < count; first += STRETCH_ATOMS)
        survey_stretch(w, first, COT_MIN(count - first, STRETCH_ATOMS), &found);

    uint8_t *abilities = w->abilities;
    memset(abilities + count, 0, 64);
    const cot_dictionary dictionary = w->tagger->dictionary;
    const cot_atom *atoms = w->atoms.items;
    for (const uint32_t *at = openings; at < found.pairs; at++)
        abilities[*at] |= COT_STEM_OPENS * cot_dictionary_has_pair(&dictionary, atoms[*at].stem,
                                                                   atoms[*at + 1].stem);
    for (; w->molecular_words && heads < found.heads; heads++)
        mark_before_head(w, *heads);

    const uint32_t *end = list_flagged(openings, abilities, 0, count);
    size_t kept = 0;
    for (const uint32_t *at = openings; at < end; at++) { /* a bag may have marked any atom */
        const cot_atom *atom = &atoms[*at];
        openings[kept] = *at;
        kept += may_begin(atom->roles, atom->gap, atom->key_length) & 1;
    }
    return kept;
}
