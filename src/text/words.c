#include "text/words.h"

#include "base/memory.h"
#include "machine/wide.h"
#include "text/byte_vector.h"

#include <utf8proc.h>

static bool is_word_character(utf8proc_int32_t character)
{
    const utf8proc_category_t category = utf8proc_category(character);
    return category >= UTF8PROC_CATEGORY_LU && category <= UTF8PROC_CATEGORY_NO;
}

/* `leads` marks the bytes of this block that may begin a character beyond ASCII. */
static uint64_t find_other_letters(cot_words *words, uint64_t leads)
{
    const uint8_t *bytes = (const uint8_t *)words->text + words->scanned;
    const size_t left = words->length - words->scanned;
    uint64_t letters = 0;
    for (; leads; leads &= leads - 1) {
        const size_t i = lowest_bit(leads);
        utf8proc_int32_t character;
        const utf8proc_ssize_t width =
            utf8proc_iterate(bytes + i, (utf8proc_ssize_t)(left - i), &character);
        if (width < 0 || !is_word_character(character))
            continue;
        const uint64_t own = ((uint64_t)1 << width) - 1;
        letters |= own << i;
        if (i > 60)
            words->spilled = own >> (64 - i);
    }
    return letters;
}

/* A bit for each of 64 bytes. */
typedef struct {
    uint64_t letters, spaces;
} block_marks;

static inline __attribute__((always_inline)) block_marks scan_block(cot_words *words)
{
    const char *block = words->text + words->scanned;
    char padded[64];
    if (words->length - words->scanned < sizeof padded) {
        memset(padded, 0, sizeof padded);
        block = memcpy(padded, block, words->length - words->scanned);
    }
    block_marks marks = {words->spilled};
    uint64_t beyond_ascii = 0;
    for (unsigned lane = 0; lane < 64; lane += VECTOR_BYTES) {
        const byte_vector bytes = load_bytes(block + lane);
        const byte_vector letters =
            bytes_within(bytes | 0x20, 'a', 'z') | bytes_within(bytes, '0', '9');
        marks.letters |= (uint64_t)lane_bits(letters) << lane;
        marks.spaces |= (uint64_t)lane_bits(bytes == ' ') << lane;
        beyond_ascii |= (uint64_t)lane_bits(bytes_within(bytes, (char)0xc0, (char)0xff)) << lane;
    }
    words->spilled = 0;
    if (beyond_ascii)
        marks.letters |= find_other_letters(words, beyond_ascii);
    words->scanned += 64;
    return marks;
}

bool cot_words_scan(cot_words *words)
{
    /* The byte after the text is scanned too, so that the last word has an end. */
    while (words->scanned <= words->length && words->length > 0) {
        const uint64_t letters = scan_block(words).letters;
        words->edges = letters ^ (letters << 1 | words->in_word);
        words->in_word = letters >> 63;
        if (words->edges != 0)
            return true;
    }
    return false;
}

COT_WIDE size_t cot_cut_text(const char *text, uint32_t length, uint32_t *starts,
                             bool *opens_with_word)
{
    if (length == 0)
        return 0;
    cot_words words = cot_words_of(text, length);
    block_marks next = scan_block(&words);
    *opens_with_word = next.letters & 1;
    uint32_t *end = starts;
    uint64_t in_word = 0;
    for (uint32_t base = 0; base < length; base += 64) {
        const block_marks marks = next;
        next = base + 64 < length ? scan_block(&words) : (block_marks){0};
        const uint64_t after_letter = marks.letters << 1 | in_word;
        const uint64_t implied =
            marks.spaces & after_letter & (marks.letters >> 1 | next.letters << 63);
        end = list_places(end, ((marks.letters ^ after_letter) & ~implied) | (base == 0), base);
        in_word = marks.letters >> 63;
    }
    return (size_t)(end - starts) - (end[-1] == length);
}

/* Letters that Unicode does not decompose, and Greek as PubMed spells it. */
static const char *spell_out(utf8proc_int32_t character)
{
    static const char *const GREEK[] = {
        "alpha", "beta",   "gamma",   "delta", "epsilon", "zeta",    "eta",   "theta", "iota",
        "kappa", "lambda", "mu",      "nu",    "xi",      "omicron", "pi",    "rho",   "sigma",
        "sigma", "tau",    "upsilon", "phi",   "chi",     "psi",     "omega",
    };
    static const struct {
        utf8proc_int32_t character;
        const char *plain;
    } LATIN[] = {{0xe6, "ae"}, {0xf0, "d"},  {0xf8, "o"},  {0xfe, "th"}, {0x111, "d"},
                 {0x127, "h"}, {0x131, "i"}, {0x142, "l"}, {0x153, "oe"}};
    if (character >= 0x3b1 && character <= 0x3c9)
        return GREEK[character - 0x3b1];
    for (size_t i = 0; i < COT_COUNT(LATIN); i++)
        if (LATIN[i].character == character)
            return LATIN[i].plain;
    return NULL;
}

enum { MOST_PARTS = 24, MOST_PART_BYTES = 8 };

static size_t fold_character(utf8proc_int32_t character, char *folded)
{
    utf8proc_int32_t parts[MOST_PARTS];
    const utf8proc_ssize_t count = utf8proc_decompose_char(
        character, parts, MOST_PARTS,
        UTF8PROC_DECOMPOSE | UTF8PROC_COMPAT | UTF8PROC_CASEFOLD | UTF8PROC_STRIPMARK, NULL);
    size_t length = 0;
    for (utf8proc_ssize_t i = 0; i < COT_MIN(count, MOST_PARTS); i++) {
        const char *plain = spell_out(parts[i]);
        length += plain ? (size_t)(stpcpy(folded + length, plain) - (folded + length))
                        : (size_t)utf8proc_encode_char(parts[i], (uint8_t *)folded + length);
    }
    return length;
}

size_t cot_fold(const char *text, size_t length, char *folded, size_t capacity)
{
    const uint8_t *bytes = (const uint8_t *)text;
    size_t written = 0;
    for (size_t at = 0; at < length && written + 1 < capacity;) {
        if (bytes[at] < 0x80) {
            folded[written++] = (char)(bytes[at] | ((uint8_t)(bytes[at] - 'A') < 26) << 5);
            at++;
            continue;
        }
        utf8proc_int32_t character;
        const utf8proc_ssize_t width =
            utf8proc_iterate(bytes + at, (utf8proc_ssize_t)(length - at), &character);
        char piece[MOST_PARTS * MOST_PART_BYTES];
        const size_t piece_length = width < 0 ? 0 : fold_character(character, piece);
        if (written + piece_length >= capacity)
            break;
        memcpy(folded + written, piece, piece_length);
        written += piece_length;
        at += width < 0 ? 1 : (size_t)width;
    }
    folded[written] = '\0';
    return written;
}

size_t cot_fold_words(const char *text, size_t length, char *folded, size_t capacity)
{
    size_t written = 0;
    cot_words words = cot_words_of(text, length);
    for (cot_word word; written + 2 < capacity && cot_words_next(&words, &word);) {
        if (written > 0)
            folded[written++] = ' ';
        written += cot_fold(text + word.start, word.length, folded + written, capacity - written);
    }
    folded[written] = '\0';
    return written;
}
