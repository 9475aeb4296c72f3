/* The letters of a short form are aligned with the words beside its brackets. As in Adar's SaRAD
 * (Bioinformatics 20:527), letters that begin words score best and skipped words cost; dynamic
 * programming finds the best alignment. */
#include "tagger/abbreviations.h"

#include "base/memory.h"
#include "tagger/word_table.h"
#include "text/byte_vector.h"

#include <string.h>

enum {
    MAX_SHORT_BYTES = 20,
    MAX_LETTERS = 12,
    MAX_PLACES = 24,
    MAX_WINDOW = 160,
    MAX_BRACKET_BYTES = 200
};

enum {
    AT_WORD_START = 10,
    AT_PART_START = 8, /* after a hyphen or a digit, or a capital inside a word */
    IN_SEQUENCE = 5,
    INSIDE_WORD = 2,
    FIRST_INSIDE_WORD = -9,
    SKIPPED_WORD = -7,
    SKIPPED_FUNCTION_WORD = -1,
    TRAILING_WORD = -9,
    FUNCTION_WORD_FIRST = -12,
    SKIPPED_DIGIT = -2,
    SKIPPED_LETTER = -14,
    LEAST_PER_LETTER = 2,
    HOPELESS = -8,
    IMPOSSIBLE = -10000,
};

typedef struct {
    size_t start, end;
} span;

/* The text in which a long form is sought. Words are separated by spaces. */
typedef struct {
    const char *text;
    int length, word_count;
    char folded[MAX_WINDOW + 64];
    uint8_t word[MAX_WINDOW + VECTOR_BYTES]; /* of each byte */
    uint8_t word_start[MAX_WINDOW + 1];
    bool function_word[MAX_WINDOW];
    int16_t skip_cost[MAX_WINDOW + 1]; /* of all the words before this one */
} window;

static bool is_upper(char c)
{
    return c >= 'A' && c <= 'Z';
}

static bool is_digit(char c)
{
    return c >= '0' && c <= '9';
}

static char fold(char c)
{
    return (char)(is_upper(c) ? c | 0x20 : c);
}

static bool is_letter(char c)
{
    return (uint8_t)((c | 0x20) - 'a') < 26;
}

/* Returns the number of letters and digits, or 0 if this cannot be a short form. */
static int read_short_form(const char *text, span form, char *letters)
{
    int count = 0, alphabetic = 0, capitals = 0, spaces = 0;
    if (form.end - form.start > MAX_SHORT_BYTES)
        return 0;
    bool is_sum = false;
    for (size_t i = form.start; i < form.end; i++) {
        const char c = text[i];
        if (count == MAX_LETTERS)
            return 0;
        is_sum |= ((uint8_t)(c - '<') <= '>' - '<') | (c == '%');
        letters[count] = (char)(c | 0x20); /* which leaves a digit as it is */
        count += is_letter(c) + is_digit(c);
        alphabetic += is_letter(c);
        capitals += is_upper(c);
        spaces += c == ' ';
    }
    if (is_sum)
        return 0;
    const bool plausible = capitals ? spaces <= 2 : !spaces && alphabetic >= 2 && count <= 6;
    const bool measure = is_digit(text[form.start]) && spaces &&
                         text[form.start + strspn(text + form.start, "0123456789.-")] == ' ';
    return plausible && !measure && alphabetic && alphabetic * 3 >= count ? count : 0;
}

/* Lists where a byte stands in the window, and returns how often it does. */
static int find_byte(const window *w, char byte, uint8_t *places, int most)
{
    int count = 0;
    for (int base = 0; base < w->length; base += 64) {
        uint64_t bits = 0;
        for (int lane = 0; lane < 64; lane += VECTOR_BYTES)
            bits |= (uint64_t)lane_bits(load_bytes(w->folded + base + lane) == byte) << lane;
        for (; bits && count < most; bits &= bits - 1)
            places[count++] = (uint8_t)(base + __builtin_ctzll(bits));
    }
    return count;
}

static void describe_window(window *w, const char *text, span range)
{
    w->text = text += range.start;
    w->length = (int)(range.end - range.start);
    for (int i = 0; i < w->length; i += VECTOR_BYTES) {
        const byte_vector folded = in_lower_case(load_bytes(text + i));
        memcpy(w->folded + i, &folded, sizeof folded);
    }
    memset(w->folded + w->length, 0, 64);
    uint8_t spaces[MAX_WINDOW];
    w->word_count = find_byte(w, ' ', spaces, MAX_WINDOW) + 1;
    spaces[w->word_count - 1] = (uint8_t)w->length;
    w->skip_cost[0] = 0;
    for (int i = 0, start = 0; i < w->word_count; start = spaces[i++] + 1) {
        const int length = spaces[i] - start;
        w->word_start[i] = (uint8_t)start;
        int filled = 0;
        do
            memset(w->word + start + filled, i, VECTOR_BYTES);
        while ((filled += VECTOR_BYTES) < length);
        const bool shouted = is_upper(text[start + (length > 1)]) && (i > 0 || length > 1);
        const size_t singular =
            (size_t)length - ((length > 3) & (text[spaces[i] - (length > 0)] == 's'));
        const bool function_word =
            cot_roles_of(cot_stem_of(w->folded + start, COT_MIN(singular, 16))) &
            (shouted ? 0 : COT_WORD_STOP);
        w->function_word[i] = function_word;
        w->skip_cost[i + 1] =
            (int16_t)(w->skip_cost[i] +
                      (function_word || length < 2 ? SKIPPED_FUNCTION_WORD : SKIPPED_WORD));
    }
}

static int gain_at(const window *w, int at)
{
    static const int8_t GAINS[] = {INSIDE_WORD, AT_PART_START, AT_WORD_START, AT_WORD_START};
    const char c = w->text[at], before = (char)(at ? w->text[at - 1] : ' ');
    const bool part = !(is_letter(before) & ((uint8_t)(c - 'a') < 26));
    return GAINS[2 * (before == ' ') + part];
}

/* Of equal scores the later origin wins, so both go into one number. */
enum { PER_POINT = 256 };

typedef struct {
    int worth;        /* score * PER_POINT, plus where the first letter stands */
    int16_t at, word; /* of the last letter that matched */
    int leaving;      /* what skipping the words up to that one would have cost, likewise scaled */
} alignment;

static int opening_score(const window *w, int at, int gain)
{
    if (w->function_word[w->word[at]])
        return gain == AT_WORD_START ? AT_WORD_START + FUNCTION_WORD_FIRST : IMPOSSIBLE;
    return gain == INSIDE_WORD ? FIRST_INSIDE_WORD : gain;
}

static inline int either(bool first, int one, int other)
{
    return other ^ ((one ^ other) & -(int)first); /* none of these choices can be predicted */
}

/* The best of the earlier alignments, or a new one, carried on to a letter at `at`. */
static alignment extend(const window *w, const alignment *earlier, int count, int at,
                        int opening_cost)
{
    const int gain = gain_at(w, at), word = w->word[at];
    const int entering =
        (gain + (gain == INSIDE_WORD) * (SKIPPED_WORD / 2) + w->skip_cost[word]) * PER_POINT;
    const int apart = gain * PER_POINT, adjacent = COT_MAX(gain, IN_SEQUENCE) * PER_POINT;
    int best = IMPOSSIBLE * PER_POINT;
    if (opening_cost != IMPOSSIBLE)
        best = (opening_cost + opening_score(w, at, gain)) * PER_POINT + at;
    for (const alignment *from = earlier; from < earlier + count; from++) {
        const int step = either(from->word == word, either(from->at + 1 == at, adjacent, apart),
                                entering - from->leaving);
        best = COT_MAX(best, either(from->at < at, from->worth + step, best));
    }
    return (alignment){best, (int16_t)at, (int16_t)word, w->skip_cost[word + 1] * PER_POINT};
}

/* Returns where the first letter stands in the window, or -1. */
static int align(const window *w, const char *letters, int count)
{
    /* For each position, the best alignment so far whose last matched letter stands there. */
    alignment live[MAX_LETTERS * MAX_PLACES];
    int live_count = 0, opening_cost = 0;
    const int enough = LEAST_PER_LETTER * count * PER_POINT, hopeful = (HOPELESS + 1) * PER_POINT;
    for (int i = 0; i < count && (live_count > 0 || opening_cost != IMPOSSIBLE); i++) {
        uint8_t places[MAX_PLACES];
        const int earlier = live_count, place_count = find_byte(w, letters[i], places, MAX_PLACES);
        for (int k = 0; k < place_count; k++) {
            live[live_count] = extend(w, live, earlier, places[k], opening_cost);
            live_count += live[live_count].worth >= hopeful;
        }
        const int skip = is_digit(letters[i]) ? SKIPPED_DIGIT : SKIPPED_LETTER;
        opening_cost =
            is_digit(letters[i]) && opening_cost != IMPOSSIBLE ? opening_cost + skip : IMPOSSIBLE;
        /* No letter gains more than the start of a word does. */
        const int least = COT_MAX(hopeful - AT_WORD_START * PER_POINT,
                                  enough - (count - 1 - i) * AT_WORD_START * PER_POINT);
        int kept = 0;
        for (int k = 0; k < live_count; k++) {
            const int worth = live[k].worth + (k < earlier) * skip * PER_POINT;
            live[kept] = live[k];
            live[kept].worth = worth;
            kept += worth >= least;
        }
        live_count = kept;
    }
    int best = 0;
    for (int k = 0; k < live_count; k++)
        best = COT_MAX(best, live[k].worth +
                                 TRAILING_WORD * PER_POINT * (w->word_count - 1 - live[k].word));
    return best >= enough ? best % PER_POINT : -1;
}

/* Back to the start of the word, but not over a slash or a prefix such as "anti-". */
static int start_of_term(const window *w, int at)
{
    const int start = w->word_start[w->word[at]];
    const bool negated = (at - start == 4 && memcmp(w->folded + start, "non-", 4) == 0) ||
                         (at - start == 5 && memcmp(w->folded + start, "anti-", 5) == 0);
    return at > start && (negated || w->text[at - 1] == '/') ? at : start;
}

static bool is_balanced(const char *text, span s)
{
    int depth = 0, least = 0;
    for (size_t i = s.start; i < s.end; i++) {
        depth += (text[i] == '(') - (text[i] == ')');
        least = COT_MIN(least, depth);
    }
    return !depth && !least;
}

/* The commonest case needs no search: the letters are the initials of the last words. */
static bool find_by_initials(const char *text, const char *letters, int count, span *range)
{
    size_t at = range->end, word_end = at;
    for (int i = count - 1; i >= 0; i--) {
        word_end = at;
        while (at > range->start && text[at - 1] != ' ' && text[at - 1] != '-')
            at--;
        if (fold(text[at]) != letters[i] || (i && at-- == range->start))
            return false;
    }
    if (count < 2 || word_end - at < 4 || (at > range->start && text[at - 1] == '-'))
        return false;
    range->start = at;
    return true;
}

static inline byte_vector brackets_among(byte_vector bytes)
{
    return ((bytes | 1) == ')') | (bytes == '[') | (bytes == ']');
}

/* The words that end at `end`, back to the start of their clause or bracket. */
static span words_before(const char *text, size_t floor, size_t end, int most_words)
{
    const size_t limit = COT_MAX(floor + MAX_WINDOW - 1, end) - (MAX_WINDOW - 1);
    size_t word_start = end;
    int depth = 0;
    for (size_t block_end = end; block_end > limit;) {
        const size_t block = COT_MAX(limit + VECTOR_BYTES, block_end) - VECTOR_BYTES;
        const byte_vector bytes = load_bytes(text + block);
        uint32_t marks =
            lane_bits((bytes == ' ') | brackets_among(bytes)) & ((1U << (block_end - block)) - 1);
        while (marks) {
            const unsigned lane = 31 - (unsigned)__builtin_clz(marks);
            const size_t at = block + lane;
            marks ^= 1U << lane;
            if (text[at] != ' ') {
                if ((depth += text[at] == ')' || text[at] == ']' ? 1 : -1) < 0)
                    return (span){at + 1, end};
                continue;
            }
            word_start = at + 1;
            const char mark = (char)(at > floor ? text[at - 1] : ' ');
            if (!--most_words || mark == ';' || mark == ':' || mark == '?' ||
                (mark == '.' && (is_upper(text[at + 1]) || is_digit(text[at + 1]))))
                return (span){word_start, end};
        }
        block_end = block;
    }
    return (span){limit == floor ? floor : word_start, end};
}

static span trim(const char *text, span s)
{
    while (s.start < s.end && (text[s.start] == ' ' || text[s.start] == '"'))
        s.start++;
    while (s.start < s.end && (text[s.end - 1] == ' ' || text[s.end - 1] == '"'))
        s.end--;
    return s;
}

/* Narrows `range` to the long form of `form`. */
static bool find_long_form(const char *text, span form, span *range)
{
    char letters[MAX_LETTERS];
    window w;
    const int count = read_short_form(text, form, letters);
    *range = trim(text, *range);
    if (!count || range->start == range->end || range->end - range->start >= MAX_WINDOW)
        return false;
    if (find_by_initials(text, letters, count, range))
        return true;
    describe_window(&w, text, *range);
    const int start = align(&w, letters, count);
    if (start < 0)
        return false;
    range->start += (size_t)start_of_term(&w, start);
    *range = trim(text, *range);
    if (!is_balanced(text, *range))
        return false;
    const size_t length = range->end - range->start, short_length = form.end - form.start;
    if (length <= short_length + 1)
        return false;
    /* A long form that holds the short one as a word explains nothing. */
    const char *inside = memmem(text + range->start, length, text + form.start, short_length);
    return !inside || short_length == 1 || is_letter(inside[short_length]) ||
           (inside > text && is_letter(inside[-1]));
}

/* What the bracket holds, up to a semicolon or a comma; empty if it never closes. */
static span bracket_content(const char *text, size_t open, size_t length)
{
    size_t cut = 0;
    int depth = 0;
    const size_t limit = COT_MIN(length, open + MAX_BRACKET_BYTES);
    for (size_t block = open; block < limit; block += VECTOR_BYTES) {
        const byte_vector bytes = load_bytes(text + block);
        uint32_t marks =
            lane_bits(brackets_among(bytes) | (bytes == ',') | bytes_within(bytes, ':', ';'));
        for (size_t i; marks && (i = block + lowest_bit(marks)) < limit; marks &= marks - 1) {
            const char c = text[i];
            depth += (c == '(' || c == '[') - (c == ')' || c == ']');
            if (!depth)
                return trim(text, (span){open + 1, cut ? cut : i});
            if (!cut && depth == 1 && (c == ';' || ((c == ',' || c == ':') && text[i + 1] == ' ')))
                cut = i;
        }
    }
    return (span){open, open};
}

static bool read_bracket(const char *text, size_t length, size_t floor, size_t open,
                         cot_abbreviation *pair)
{
    const span inside = bracket_content(text, open, length);
    char letters[MAX_LETTERS];
    span form = inside, long_form;
    const int count = read_short_form(text, inside, letters);
    bool found = false;
    if (count && (text[open - 1] == ' ' || count > 2)) {
        long_form = words_before(text, floor, open - (text[open - 1] == ' '),
                                 COT_MIN(count + 5, 2 * count + 1));
        found = find_long_form(text, form, &long_form);
    }
    if (!found && text[open - 1] == ' ' && inside.end - inside.start > 6 &&
        is_letter(text[inside.start])) {
        form = words_before(text, floor, open - 1, 1);
        long_form = inside;
        int capitals = 0;
        for (size_t i = form.start; i < form.end; i++)
            capitals += is_upper(text[i]);
        found = capitals >= 2 && fold(text[form.start]) == fold(text[inside.start]) &&
                find_long_form(text, form, &long_form) && long_form.start == inside.start;
    }
    if (!found && text[inside.end] == ',' && inside.end - inside.start > 6) { /* (long form, LF) */
        form = trim(
            text, (span){inside.end + 1, inside.end + 1 + strcspn(text + inside.end + 1, ",;)](")});
        long_form = inside;
        found = form.end - form.start > 1 && is_upper(text[form.start + 1]) &&
                find_long_form(text, form, &long_form);
    }
    if (found)
        *pair = (cot_abbreviation){(uint32_t)form.start, (uint32_t)form.end,
                                   (uint32_t)long_form.start, (uint32_t)long_form.end};
    return found;
}

static size_t next_bracket(const char *text, size_t at, size_t length)
{
    for (; at < length; at += VECTOR_BYTES) {
        const byte_vector bytes = load_bytes(text + at);
        const uint32_t brackets = lane_bits((bytes == '(') | (bytes == '['));
        if (brackets)
            return at + (size_t)__builtin_ctz(brackets);
    }
    return length;
}

bool cot_abbreviations_find(cot_abbreviations *found, const char *text, size_t length,
                            size_t title_length)
{
    found->count = 0;
    for (size_t at = 1; at < length && (at = next_bracket(text, at, length)) < length; at++) {
        if (!COT_RESERVE(found->items, found->capacity, found->count + 1))
            return false;
        const size_t floor = at > title_length + 1 ? title_length + 1 : 0;
        found->count += read_bracket(text, length, floor, at, &found->items[found->count]);
    }
    return true;
}
