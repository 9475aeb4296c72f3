/* Splitting text into atoms: the runs of letters or digits that gene names are made of.
 *
 * Names and text are split alike, and compared by the keys of their atoms end to end, so that
 * "IL-1β", "IL1beta", "interleukin 1 beta" and "IL1B" all read "il1b". */
#ifndef COT_TAGGER_ATOMS_H
#define COT_TAGGER_ATOMS_H

#include "tagger/model.h"
#include "tagger/word_table.h"

#include <stdbool.h>
#include <string.h>

/* What stands between an atom and the one before it. */
enum {
    COT_GAP_SPACE = 1 << 0,
    COT_GAP_HYPHEN = 1 << 1,
    COT_GAP_OPEN = 1 << 2,
    COT_GAP_CLOSE = 1 << 3,
    COT_GAP_SLASH = 1 << 4,
    COT_GAP_COMMA = 1 << 5,
    COT_GAP_DOT = 1 << 6,
    COT_GAP_PLUS = 1 << 7,
    COT_GAP_PRIME = 1 << 8,
    COT_GAP_QUANTITY = 1 << 9, /* % = < > ± */
    COT_GAP_BREAK = 1 << 10,   /* any other mark, the end of a sentence, either end of the text */
    COT_GAP_UNICODE = 1 << 11, /* only while splitting */
};

typedef enum {
    COT_ATOM_LOWER,
    COT_ATOM_CAPITALISED,
    COT_ATOM_UPPER,
    COT_ATOM_MIXED,
    COT_ATOM_NUMBER, /* in digits or Roman numerals */
    COT_ATOM_GREEK,
    COT_ATOM_FOREIGN, /* any other letter */
} cot_atom_shape;

typedef struct {
    uint32_t start, end; /* in bytes */
    uint32_t stem;       /* a hash of the key, without a plural's s */
    uint32_t roles;      /* see lexicon.h */
    uint16_t word;       /* its number among the model's words, or 0 */
    uint16_t gap;
    uint8_t key_length;
    uint8_t shape;
    uint16_t spare;
} cot_atom;

#define COT_TEXT_PADDING 80

#define COT_STEM_SLOT_BITS 20

static inline size_t cot_stem_slot(uint32_t stem)
{
    return stem >> (32 - COT_STEM_SLOT_BITS);
}

/* Starts zeroed and is reused from text to text. */
typedef struct {
    cot_atom *items; /* followed by two empty atoms, each after a break */
    uint32_t count;
    char *text;               /* a copy, followed by COT_TEXT_PADDING zeros */
    char *keys;               /* the same in lower case; each atom's key stands at its start */
    const uint8_t *abilities; /* a dictionary's stems, or NULL; set by cot_atoms_use */
    const cot_model *model;   /* likewise */
    struct cot_seen_word *seen;
    uint32_t *edges; /* scratch space, like the hashes */
    uint64_t *hashes;
    size_t length, capacity, text_capacity, edge_capacity, hash_capacity;
} cot_atoms;

/* False when out of memory. The text is shorter than 4 GiB. */
bool cot_atoms_split(cot_atoms *atoms, const char *text, size_t length);
/* Forgets the words seen so far, whose roles came from another tagger. */
void cot_atoms_use(cot_atoms *atoms, const uint8_t *abilities, const cot_model *model);
void cot_atoms_free(cot_atoms *atoms);

/* The slow steps of splitting, for the runs and gaps that split.c has not met before. This comes
 * once, before the rest. */
void cot_runs_prepare(void);

/* Empty for letters and digits, so that atoms that touch need no case of their own. */
extern uint16_t cot_gap_of_byte[256];

static inline unsigned cot_with_sentence_end(unsigned gap)
{
    const unsigned sentence = COT_GAP_DOT | COT_GAP_SPACE;
    return gap | (-(unsigned)((gap & sentence) == sentence) & COT_GAP_BREAK);
}

/* Adds the one or more atoms of a run of letters or of digits. */
void cot_add_run(cot_atoms *atoms, uint32_t start, uint32_t end, unsigned gap);
/* Reads a gap of any length and script, adding the letters in it. Returns what follows them. */
unsigned cot_read_gap(cot_atoms *atoms, size_t start, size_t end);

/* The first atom that ends after this byte. */
uint32_t cot_atom_at(const cot_atoms *atoms, uint32_t offset);

#define COT_MAX_KEY_BYTES 160

/* The keys of several atoms, end to end. Set length to 0 to start. */
typedef struct {
    char text[COT_MAX_KEY_BYTES + COT_TEXT_PADDING];
    size_t length;
} cot_key;

/* `piece` has padding behind it. A dot keeps miR-21-5 apart from miR-215. False if too long. */
static inline bool cot_key_append(cot_key *key, const char *piece, size_t length)
{
    if (key->length + length >= COT_MAX_KEY_BYTES)
        return false;
    if (key->length && piece[0] <= '9' && key->text[key->length - 1] <= '9')
        key->text[key->length++] = '.';
    if (key->length && key->length + length < COT_SHORT_KEY_BYTES) {
        /* Written whole, since the load that hashes it would wait for overlapping stores. */
        const cot_short_key joined = cot_short_key_join(key->text, key->length, piece);
        memcpy(key->text, &joined, sizeof joined);
    } else {
        memcpy(key->text + key->length, piece, 16);
        if (length > 16)
            memcpy(key->text + key->length, piece, length);
    }
    key->length += length;
    return true;
}

static inline bool cot_key_add(cot_key *key, const cot_atoms *atoms, const cot_atom *atom)
{
    return cot_key_append(key, atoms->keys + atom->start, atom->key_length);
}

/* The hash of the key of atoms first to last, or 0 if there are none or too many. */
uint64_t cot_span_hash(const cot_atoms *atoms, uint32_t first, uint32_t last);

/* What tells members of a family apart: a number, a Greek letter or a single Latin one. */
static inline bool cot_atom_is_specifier(const cot_atom *atom)
{
    return atom->shape == COT_ATOM_NUMBER || atom->shape == COT_ATOM_GREEK ||
           (atom->end - atom->start == 1 && !(atom->roles & COT_WORD_STOP));
}

/* An ordinary word, as opposed to a symbol. */
static inline bool cot_atom_is_word(const cot_atom *atom)
{
    return atom->shape <= COT_ATOM_CAPITALISED && atom->end - atom->start >= 4;
}

/* Whether a word of more than `suffix` and two letters ends with it. */
static inline bool cot_atom_ends_with(const cot_atoms *atoms, const cot_atom *atom,
                                      const char *suffix)
{
    const size_t length = strlen(suffix);
    return atom->key_length > length + 2 &&
           memcmp(atoms->keys + atom->start + atom->key_length - length, suffix, length) == 0;
}

bool cot_atom_is_disease(const cot_atoms *atoms, const cot_atom *atom);

/* Whether the atom is this word, which is in lower case. */
static inline bool cot_atom_is(const cot_atoms *atoms, const cot_atom *atom, const char *word)
{
    return atom->key_length == strlen(word) &&
           memcmp(atoms->keys + atom->start, word, strlen(word)) == 0;
}

#endif
