#include "tagger/atoms.h"

#include "base/memory.h"
#include "text/byte_vector.h"

#include <pthread.h>
#include <stdlib.h>
#include <utf8proc.h>

enum { MAX_ATOM_BYTES = 240, SEEN_BITS = 16, MAX_PREFETCHED_RUNS = 1024 };

static const uint16_t GAP_OF_ASCII[128] = {
    [' '] = COT_GAP_SPACE,    ['\t'] = COT_GAP_SPACE,   ['\r'] = COT_GAP_SPACE,
    ['\n'] = COT_GAP_SPACE,   ['-'] = COT_GAP_HYPHEN,   ['_'] = COT_GAP_HYPHEN,
    ['('] = COT_GAP_OPEN,     ['['] = COT_GAP_OPEN,     ['{'] = COT_GAP_OPEN,
    [')'] = COT_GAP_CLOSE,    [']'] = COT_GAP_CLOSE,    ['}'] = COT_GAP_CLOSE,
    ['/'] = COT_GAP_SLASH,    ['&'] = COT_GAP_SLASH,    [','] = COT_GAP_COMMA,
    ['.'] = COT_GAP_DOT,      ['+'] = COT_GAP_PLUS,     ['\''] = COT_GAP_PRIME,
    ['%'] = COT_GAP_QUANTITY, ['='] = COT_GAP_QUANTITY, ['<'] = COT_GAP_QUANTITY,
    ['>'] = COT_GAP_QUANTITY};

/* Empty for letters and digits, so that atoms that touch need no case of their own. */
static uint16_t gap_of_byte[256];

static void prepare(void)
{
    cot_word_table_prepare();
    for (int byte = 0; byte < 256; byte++) {
        const bool inside =
            (byte >= '0' && byte <= '9') || ((byte | 0x20) >= 'a' && (byte | 0x20) <= 'z');
        gap_of_byte[byte] = byte >= 128          ? COT_GAP_UNICODE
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

/* A word that was split before and made one plain atom. It is laid out as an atom's last 16 bytes,
 * with 40 bits of its hash in those that are spare or are filled in later. */
typedef struct cot_seen_word {
    uint64_t stem_and_roles, rest;
} seen_word;

_Static_assert(sizeof(cot_atom) == offsetof(cot_atom, stem) + sizeof(seen_word), "see above");

static inline seen_word end_of(const cot_atom *atom)
{
    seen_word end;
    memcpy(&end, (const char *)atom + offsetof(cot_atom, stem), sizeof end);
    return end;
}

static inline uint64_t hash_bits(void)
{
    return end_of(&(cot_atom){.gap = UINT16_MAX, .key_length = UINT8_MAX, .spare = UINT16_MAX})
        .rest;
}

static inline seen_word *seen_of(seen_word *seen, uint64_t hash)
{
    return &seen[hash & ((1 << SEEN_BITS) - 1)];
}

static inline bool is_new(const seen_word *seen, uint64_t hash)
{
    return (seen->rest ^ hash) & hash_bits();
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

/* A bit for each capital among the first letters. */
static inline uint32_t capitals_of(const char *text, uint32_t all)
{
    return lane_bits(bytes_within(load_bytes(text), 'A', 'Z')) & all;
}

static inline uint32_t lanes_below(size_t length)
{
    return (1U << COT_MIN(length, VECTOR_BYTES)) - 1;
}

/* The a of "IL-1a" and "a-catenin" is no article. */
static inline uint32_t without_attached_stop(uint32_t roles, size_t length, unsigned gap, char next)
{
    const uint32_t attached = (length == 1) & ((next != ' ') | !(gap & COT_GAP_SPACE));
    return roles & ~(attached * COT_WORD_STOP);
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

static inline unsigned with_sentence_end(unsigned gap)
{
    const unsigned sentence = COT_GAP_DOT | COT_GAP_SPACE;
    return gap | (-(unsigned)((gap & sentence) == sentence) & COT_GAP_BREAK);
}

/* Reads a gap of any length and script, adding the letters in it. Returns what follows them. */
static unsigned read_gap(cot_atoms *atoms, size_t start, size_t end)
{
    unsigned gap = 0;
    const uint8_t *text = (const uint8_t *)atoms->text;
    while (start < end) {
        int32_t code;
        const utf8proc_ssize_t length =
            text[start] < 128 ? 0 : utf8proc_iterate(text + start, (long)(end - start), &code);
        if (length <= 0)
            gap |= text[start] < 128 ? gap_of_byte[text[start]] : COT_GAP_BREAK;
        else if (add_letter(atoms, start, (size_t)length, code, with_sentence_end(gap)))
            gap = 0;
        else
            gap |= gap_of_symbol(code);
        start += length > 0 ? (size_t)length : 1;
    }
    return gap;
}

/* Copies and folds the text, and lists where its runs of letters and of digits start and end. */
COT_WIDE static size_t find_runs(cot_atoms *atoms, const char *text, uint32_t *starts,
                                 uint32_t *ends)
{
    const size_t length = atoms->length;
    char *restrict copy = atoms->text, *restrict keys = atoms->keys;
    memcpy(copy, text, length);
    memset(copy + length, 0, COT_TEXT_PADDING);
    memset(keys + length, 0, COT_TEXT_PADDING);
    uint32_t *next_start = starts;
    uint64_t earlier_letters = 0, earlier_digits = 0;
    for (uint32_t base = 0; base <= length; base += 64) {
        uint64_t letters = 0, digits = 0;
        for (unsigned lane = 0; lane < 64; lane += VECTOR_BYTES) {
            const byte_vector folded = in_lower_case(load_bytes(copy + base + lane));
            memcpy(keys + base + lane, &folded, sizeof folded);
            letters |= (uint64_t)lane_bits(bytes_within(folded, 'a', 'z')) << lane;
            digits |= (uint64_t)lane_bits(bytes_within(folded, '0', '9')) << lane;
        }
        const uint64_t after_letter = letters << 1 | earlier_letters >> 63,
                       after_digit = digits << 1 | earlier_digits >> 63;
        next_start =
            list_places(next_start, (letters & ~after_letter) | (digits & ~after_digit), base);
        ends = list_places(ends, (after_letter & ~letters) | (after_digit & ~digits), base);
        earlier_letters = letters;
        earlier_digits = digits;
    }
    return (size_t)(next_start - starts);
}

/* For a run that is new, follows an unusual gap, is respelt, or holds several atoms. */
static __attribute__((noinline)) void add_run(cot_atoms *atoms, uint32_t start, uint32_t end,
                                              unsigned gap, uint64_t hash)
{
    const uint32_t length = COT_MIN(end - start, MAX_ATOM_BYTES), before = atoms->count;
    const uint32_t all = lanes_below(length), capitals = capitals_of(atoms->text + start, all);
    const char last = atoms->text[end - 1];
    if (length > 2 && (capitals == all ? last == 'I'
                       : capitals == 1 ? last == 'a' && length < 9
                                       : capitals))
        add_compound(atoms, start, length, gap);
    else
        add_piece(atoms, start, length, gap);
    cot_atom *atom = &atoms->items[atoms->count - 1];
    if (atoms->count == before + 1 && length <= VECTOR_BYTES && !(atom->roles & COT_WORD_RESPELT)) {
        seen_word *seen = seen_of(atoms->seen, hash);
        *seen = end_of(atom);
        seen->rest ^= (seen->rest ^ hash) & hash_bits();
    }
    atom->end = end;
    atom->roles =
        without_attached_stop(atom->roles, atom->end - atom->start, atom->gap, atoms->text[end]);
}

/* Starts the loads that add_piece will wait for. GCC drops a call that only prefetches. */
static inline __attribute__((always_inline)) void prefetch_new_words(const cot_atoms *atoms,
                                                                     const uint32_t *starts,
                                                                     const uint32_t *ends,
                                                                     size_t count)
{
    uint32_t fresh[MAX_PREFETCHED_RUNS];
    size_t fresh_count = 0;
    for (uint32_t run = 0; run < COT_MIN(count, MAX_PREFETCHED_RUNS); run++) {
        const uint64_t hash = atoms->hashes[run];
        fresh[fresh_count] = run;
        fresh_count += is_new(seen_of(atoms->seen, hash), hash);
    }
    for (size_t i = 0; i < fresh_count; i++) {
        const uint32_t start = starts[fresh[i]], end = ends[fresh[i]];
        const uint32_t plural = (end - start > 3) & (atoms->text[end - 1] == 's');
        const uint32_t stem = cot_stem_of(atoms->keys + start, COT_MIN(end - start - plural, 16));
        __builtin_prefetch(&atoms->abilities[cot_stem_slot(stem)]);
        __builtin_prefetch(&atoms->model->word_index[stem >> (32 - COT_WORD_INDEX_BITS)]);
        __builtin_prefetch(cot_word_slot_of(stem, 0));
        __builtin_prefetch(cot_word_slot_of(stem, 1));
    }
}

_Static_assert(COT_WORD_STOP == 1, "reuse_word compares it with a length");

static inline bool is_seen(const seen_word *seen, uint64_t hash, size_t length)
{
    return !is_new(seen, hash) && length <= 16;
}

static inline void reuse_word(cot_atom *atom, const seen_word *seen, const uint8_t *text,
                              size_t start, size_t end, unsigned gap)
{
    memcpy((char *)atom + offsetof(cot_atom, stem), seen, sizeof *seen);
    atom->start = (uint32_t)start;
    atom->end = (uint32_t)end;
    atom->gap = (uint16_t)gap;
    atom->key_length = (uint8_t)(end - start);
    if (__builtin_expect(end - start == (atom->roles & COT_WORD_STOP), 0)) /* one letter long */
        atom->roles = without_attached_stop(atom->roles, 1, gap, (char)text[end]);
}

static inline unsigned short_gap(const uint8_t *text, size_t start, size_t end)
{
    return gap_of_byte[text[start]] | gap_of_byte[text[(start + end) / 2]];
}

/* Most words have been seen before and follow a plain gap. Returns the first run that does not.
 * Without calls, everything stays in registers. */
static __attribute__((noinline)) size_t add_seen_runs(cot_atoms *atoms, const uint32_t *starts,
                                                      const uint32_t *ends, size_t run,
                                                      size_t count)
{
    const uint8_t *text = (const uint8_t *)atoms->text;
    seen_word *seen_words = atoms->seen;
    const uint64_t *hashes = atoms->hashes;
    cot_atom *atom = atoms->items + atoms->count;
    const size_t first = run;
    for (size_t done = run ? ends[run - 1] : 0; run < count; done = ends[run++], atom++) {
        const size_t start = starts[run], end = ends[run];
        const seen_word *seen = seen_of(seen_words, hashes[run]);
        const unsigned gap = short_gap(text, done, start);
        if (start - done > 2 || gap & COT_GAP_UNICODE || !is_seen(seen, hashes[run], end - start))
            break;
        reuse_word(atom, seen, text, start, end, with_sentence_end(gap));
    }
    atoms->count += (uint32_t)(run - first);
    return run;
}

static void add_runs(cot_atoms *atoms, const uint32_t *starts, const uint32_t *ends, size_t count)
{
    const uint8_t *text = (const uint8_t *)atoms->text;
    seen_word *seen_words = atoms->seen;
    uint64_t *hashes = atoms->hashes;
    for (size_t run = 0; run < count; run++) {
        hashes[run] =
            cot_key_hash((const char *)text + starts[run], COT_MIN(ends[run] - starts[run], 16));
        __builtin_prefetch(seen_of(seen_words, hashes[run]));
    }
    if (atoms->abilities)
        prefetch_new_words(atoms, starts, ends, count);
    atoms->count = 0;
    for (size_t run = 0; (run = add_seen_runs(atoms, starts, ends, run, count)) < count; run++) {
        const uint32_t done = run ? ends[run - 1] : 0, start = starts[run], end = ends[run];
        unsigned gap = short_gap(text, done, start);
        if (start - done > 2 || gap & COT_GAP_UNICODE)
            gap = read_gap(atoms, done, start);
        gap = with_sentence_end(gap);
        const seen_word *seen = seen_of(seen_words, hashes[run]);
        if (is_seen(seen, hashes[run], end - start))
            reuse_word(&atoms->items[atoms->count++], seen, text, start, end, gap);
        else
            add_run(atoms, start, end, gap, hashes[run]);
    }
}

bool cot_atoms_split(cot_atoms *atoms, const char *text, size_t length)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    if (!atoms->seen) {
        pthread_once(&once, prepare);
        atoms->seen = cot_alloc(1 << SEEN_BITS, sizeof *atoms->seen);
    }
    const size_t padded = length + COT_TEXT_PADDING;
    if (!atoms->seen || !COT_RESERVE(atoms->text, atoms->text_capacity, 2 * padded) ||
        !COT_RESERVE(atoms->edges, atoms->edge_capacity, 2 * padded) ||
        !COT_RESERVE(atoms->items, atoms->capacity, length + 2))
        return false;
    atoms->keys = atoms->text + padded;
    atoms->length = length;
    uint32_t *starts = atoms->edges, *ends = atoms->edges + padded;
    const size_t runs = find_runs(atoms, text, starts, ends);
    if (!COT_RESERVE(atoms->hashes, atoms->hash_capacity, runs))
        return false;
    add_runs(atoms, starts, ends, runs);

    const unsigned gap = read_gap(atoms, runs ? ends[runs - 1] : 0, length) | COT_GAP_BREAK;
    const cot_atom end = {(uint32_t)length, (uint32_t)length, .gap = (uint16_t)gap,
                          .shape = COT_ATOM_FOREIGN};
    atoms->items[atoms->count] = atoms->items[atoms->count + 1] = end;
    atoms->items[0].gap |= COT_GAP_BREAK;
    return true;
}

void cot_atoms_use(cot_atoms *atoms, const uint8_t *abilities, const cot_model *model)
{
    atoms->model = model;
    free(atoms->seen);
    atoms->seen = NULL;
    atoms->abilities = abilities;
}

void cot_atoms_free(cot_atoms *atoms)
{
    free(atoms->items);
    free(atoms->text);
    free(atoms->edges);
    free(atoms->seen);
    free(atoms->hashes);
    *atoms = (cot_atoms){0};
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
