/* What atoms a run of letters or digits makes, and what stands between them. */
#include "tagger/atoms.h"

#include "base/memory.h"
#include "text/byte_vector.h"

#include <utf8proc.h>

enum { MAX_ATOM_BYTES = 240 };

static const uint16_t GAP_OF_ASCII[128] = {
    [' '] = COT_GAP_SPACE,    ['\t'] = COT_GAP_SPACE,   ['\r'] = COT_GAP_SPACE,
    ['\n'] = COT_GAP_SPACE,   ['-'] = COT_GAP_HYPHEN,   ['_'] = COT_GAP_HYPHEN,
    ['('] = COT_GAP_OPEN,     ['['] = COT_GAP_OPEN,     ['{'] = COT_GAP_OPEN,
    [')'] = COT_GAP_CLOSE,    [']'] = COT_GAP_CLOSE,    ['}'] = COT_GAP_CLOSE,
    ['/'] = COT_GAP_SLASH,    ['&'] = COT_GAP_SLASH,    [','] = COT_GAP_COMMA,
    ['.'] = COT_GAP_DOT,      ['+'] = COT_GAP_PLUS,     ['\''] = COT_GAP_PRIME,
    ['%'] = COT_GAP_QUANTITY, ['='] = COT_GAP_QUANTITY, ['<'] = COT_GAP_QUANTITY,
    ['>'] = COT_GAP_QUANTITY};

uint16_t cot_gap_of_byte[256];

void cot_runs_prepare(void)
{
    cot_word_table_prepare();
    for (int byte = 0; byte < 256; byte++) {
        const bool inside =
            (byte >= '0' && byte <= '9') || ((byte | 0x20) >= 'a' && (byte | 0x20) <= 'z');
        cot_gap_of_byte[byte] = byte >= 128          ? COT_GAP_UNICODE
                                : inside             ? 0
                                : GAP_OF_ASCII[byte] ? GAP_OF_ASCII[byte]
                                                     : COT_GAP_BREAK;
    }
}

static inline uint32_t abilities_of(const cot_atoms *atoms, uint32_t stem)
{
    return atoms->abilities
               ? (uint32_t)atoms->abilities[cot_stem_slot(stem)] << COT_WORD_ABILITY_SHIFT
               : 0;
}

static inline uint16_t word_of(const cot_atoms *atoms, uint32_t stem)
{
    return atoms->model ? (uint16_t)cot_model_word_of(atoms->model, stem) : 0;
}

/* A bit for each capital among the first letters. */
static inline uint32_t capitals_of(const char *text, uint32_t all)
{
    return lane_bits(bytes_within(load_bytes(text), 'A', 'Z')) & all;
}

static inline uint32_t lanes_below(size_t length)
{
    return (1U << COT_MIN(length, VECTOR_BYTES)) - 1;
}

static void set_key(cot_atoms *atoms, cot_atom *atom, const char *key, size_t length)
{
    memcpy(atoms->keys + atom->start, key, length);
    atom->key_length = (uint8_t)length;
    atom->stem = cot_stem_of(atoms->keys + atom->start, length);
    atom->roles |= abilities_of(atoms, atom->stem);
}

static void mark_greek(cot_atoms *atoms, cot_atom *atom, char key)
{
    set_key(atoms, atom, &key, 1);
    atom->shape = COT_ATOM_GREEK;
    if (key == 'k' && atom > atoms->items && atoms->text[atom[-1].start] == 'I' &&
        atom[-1].end - atom[-1].start == 1) { /* the I of I-kappa-B is no numeral */
        set_key(atoms, atom - 1, "i", 1);
        atom[-1].shape = COT_ATOM_UPPER;
    }
}

static void respell(cot_atoms *atoms, cot_atom *atom)
{
    const cot_respelling *to = &cot_respellings[atom->roles >> COT_WORD_NUMBER_SHIFT];
    const bool upper = atom->shape == COT_ATOM_UPPER;
    if (to->kind == COT_RESPELT_WORD) {
        const uint32_t own_stem = atom->stem;
        set_key(atoms, atom, to->key, strlen(to->key));
        if (atom->key_length == 1) /* in a bag of words, "kinase R" is no "kinase receptor" */
            atom->stem = own_stem;
    } else if (to->kind == COT_RESPELT_ROMAN && upper) {
        set_key(atoms, atom, to->key, strlen(to->key));
        atom->shape = COT_ATOM_NUMBER;
    } else if (to->kind == COT_RESPELT_GREEK && (!upper || atom->key_length > 3)) {
        mark_greek(atoms, atom, to->key[0]);
    } else {
        atom->roles &= ~(uint32_t)COT_WORD_RESPELT;
    }
}

static void add_piece(cot_atoms *atoms, size_t start, size_t length, unsigned gap)
{
    const char *text = atoms->text + start, *key = atoms->keys + start;
    const uint32_t all = lanes_below(length), capitals = capitals_of(text, all);
    const bool upper = capitals == all, plain = capitals <= 1 && !upper;
    const bool plural = (length > 3) & (text[length - 1] == 's');
    const uint32_t stem = cot_stem_of(key, length - plural);
    uint32_t roles = cot_roles_of(stem);
    if (length > 5 && memcmp(key + length - plural - 3, "ase", 3) == 0 && !roles)
        roles = COT_WORD_HEAD | COT_WORD_MOLECULAR;
    if (length > 7 && memcmp(key + length - 5, "virus", 5) == 0)
        roles = cot_roles_of(cot_stem_of(key + length - 5, 4));
    roles |= plural * (uint32_t)COT_WORD_PLURAL | abilities_of(atoms, stem);
    roles &= plain ? ~0U : ~(uint32_t)(COT_WORD_STOP | COT_WORD_LINK | COT_WORD_JOIN);
    const unsigned shape = *key <= '9' ? COT_ATOM_NUMBER
                           : plain     ? capitals
                           : upper     ? COT_ATOM_UPPER
                                       : COT_ATOM_MIXED;
    cot_atom *atom = &atoms->items[atoms->count++];
    *atom = (cot_atom){(uint32_t)start,
                       (uint32_t)(start + length),
                       stem,
                       roles,
                       word_of(atoms, stem),
                       (uint16_t)gap,
                       (uint8_t)length,
                       (uint8_t)shape};
    if (roles & COT_WORD_RESPELT) {
        respell(atoms, atom);
        atom->word = word_of(atoms, atom->stem);
    }
}

static bool is_upper(char c)
{
    return c >= 'A' && c <= 'Z';
}

/* The length of the Greek name or Roman numeral that is embedded here, or 0. */
static size_t embedded_length(const char *text, size_t at, size_t length)
{
    size_t end = at;
    if (is_upper(text[at])) {
        const size_t tail = length - at;
        const bool roman = tail >= 2 && tail <= 4 && text[at - 1] != 'I' &&
                           (text[at] == 'I' || text[at] == 'V') &&
                           strspn(text + at + 1, "I") == tail - 1 && text[length - 2] == 'I';
        return roman ? tail : 0;
    }
    if (at && !is_upper(text[at - 1]))
        return 0;
    while (end < length && !is_upper(text[end]))
        end++;
    const uint32_t roles = end - at >= 4 ? cot_roles_of(cot_stem_of(text + at, end - at)) : 0;
    const bool greek = roles & COT_WORD_RESPELT &&
                       cot_respellings[roles >> COT_WORD_NUMBER_SHIFT].kind == COT_RESPELT_GREEK;
    return greek ? end - at : 0;
}

/* Splits the Greek names and numerals out of a run such as NFkappaB or AngII. */
static void add_compound(cot_atoms *atoms, size_t start, size_t length, unsigned gap)
{
    const char *text = atoms->text + start;
    size_t done = 0;
    for (size_t at = is_upper(text[0]); at < length; at++) {
        const size_t embedded = embedded_length(text, at, length);
        if (!embedded)
            continue;
        if (at > done)
            add_piece(atoms, start + done, at - done, done ? 0 : gap);
        add_piece(atoms, start + at, embedded, at ? 0 : gap);
        done = at + embedded;
        at = done - 1;
    }
    if (done < length)
        add_piece(atoms, start + done, length - done, done ? 0 : gap);
}

static unsigned gap_of_symbol(int32_t code)
{
    const utf8proc_category_t category = utf8proc_category(code);
    if (category == UTF8PROC_CATEGORY_PD || code == 0x2212 || code == 0xad)
        return COT_GAP_HYPHEN;
    if (category == UTF8PROC_CATEGORY_ZS)
        return COT_GAP_SPACE;
    if (code == 0x2032 || code == 0x2019)
        return COT_GAP_PRIME;
    if (code == 0x207a)
        return COT_GAP_PLUS;
    return category == UTF8PROC_CATEGORY_SM ? COT_GAP_QUANTITY : COT_GAP_BREAK;
}

/* Adds the atom that a character beyond ASCII makes, if it makes one. */
static bool add_letter(cot_atoms *atoms, size_t start, size_t length, int32_t code, unsigned gap)
{
    static const char LATIN_FOR_GREEK[] = "abgdezhqiklmnxoprsstufcyw";
    const int32_t small = code == 0xb5                     ? 0x3bc /* the micro sign */
                          : code == 0xdf                   ? 0x3b2 /* sharp s, typed for beta */
                          : code == 0x3f5 || code == 0x25b ? 0x3b5 /* other epsilons */
                                                           : utf8proc_tolower(code);
    const utf8proc_category_t category = utf8proc_category(code);
    const bool subscript = code >= 0x2080 && code <= 0x2089,
               roman = code >= 0x2160 && code < 0x2169;
    if (!subscript && !roman &&
        (category < UTF8PROC_CATEGORY_LU || category > UTF8PROC_CATEGORY_ME))
        return false;
    cot_atom *atom = &atoms->items[atoms->count++];
    *atom = (cot_atom){(uint32_t)start,           (uint32_t)(start + length),
                       .gap = (uint16_t)gap,      .key_length = (uint8_t)length,
                       .shape = COT_ATOM_FOREIGN, .stem = (uint32_t)code};
    if (small >= 0x3b1 && small <= 0x3c9) {
        atom->roles = COT_WORD_RESPELT;
        mark_greek(atoms, atom, LATIN_FOR_GREEK[small - 0x3b1]);
    } else if (subscript || roman) {
        const char digit = (char)(subscript ? '0' + code - 0x2080 : '1' + code - 0x2160);
        set_key(atoms, atom, &digit, 1);
        atom->shape = COT_ATOM_NUMBER;
    }
    return true;
}

unsigned cot_read_gap(cot_atoms *atoms, size_t start, size_t end)
{
    unsigned gap = 0;
    const uint8_t *text = (const uint8_t *)atoms->text;
    while (start < end) {
        int32_t code;
        const utf8proc_ssize_t length =
            text[start] < 128 ? 0 : utf8proc_iterate(text + start, (long)(end - start), &code);
        if (length <= 0)
            gap |= text[start] < 128 ? cot_gap_of_byte[text[start]] : COT_GAP_BREAK;
        else if (add_letter(atoms, start, (size_t)length, code, cot_with_sentence_end(gap)))
            gap = 0;
        else
            gap |= gap_of_symbol(code);
        start += length > 0 ? (size_t)length : 1;
    }
    return gap;
}

void cot_add_run(cot_atoms *atoms, uint32_t start, uint32_t end, unsigned gap)
{
    const uint32_t length = COT_MIN(end - start, MAX_ATOM_BYTES);
    const uint32_t all = lanes_below(length), capitals = capitals_of(atoms->text + start, all);
    const char last = atoms->text[end - 1];
    if (length > 2 && (capitals == all ? last == 'I'
                       : capitals == 1 ? last == 'a' && length < 9
                                       : capitals))
        add_compound(atoms, start, length, gap);
    else
        add_piece(atoms, start, length, gap);
}

uint32_t cot_atom_at(const cot_atoms *atoms, uint32_t offset)
{
    uint32_t low = 0, high = atoms->count;
    while (low < high) {
        const uint32_t middle = low + (high - low) / 2;
        if (atoms->items[middle].end <= offset)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

uint64_t cot_span_hash(const cot_atoms *atoms, uint32_t first, uint32_t last)
{
    cot_key key;
    key.length = 0;
    for (uint32_t i = first; i <= last && i < atoms->count; i++)
        if (!cot_key_add(&key, atoms, &atoms->items[i]))
            return 0;
    return key.length ? cot_key_hash(key.text, key.length) : 0;
}

bool cot_atom_is_disease(const cot_atoms *atoms, const cot_atom *atom)
{
    if (atom->roles & (COT_WORD_DISEASE | COT_WORD_GENERIC))
        return atom->roles & COT_WORD_DISEASE;
    return cot_atom_ends_with(atoms, atom, "osis") || cot_atom_ends_with(atoms, atom, "emia") ||
           cot_atom_ends_with(atoms, atom, "uria") || cot_atom_ends_with(atoms, atom, "pathy") ||
           cot_atom_ends_with(atoms, atom, "itis") || cot_atom_ends_with(atoms, atom, "oma") ||
           cot_atom_ends_with(atoms, atom, "trophy") || cot_atom_ends_with(atoms, atom, "plasia") ||
           cot_atom_ends_with(atoms, atom, "kinesia");
}
