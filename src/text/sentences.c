#include "text/sentences.h"

#include "base/memory.h"
#include "text/byte_vector.h"

enum { ABBREVIATION_BYTES = 8 };

/* Matched with their case: "no." is short for number, but "NO." is nitric oxide. */
static const char abbreviations[][ABBREVIATION_BYTES] = {
    "al", "approx", "ca",  "cf",  "Dr",  "e.g", "Fig", "fig", "i.e", "i.p", "i.v", "Inc",
    "No", "no",     "Ref", "ref", "s.c", "sp",  "spp", "St",  "U.S", "v",   "viz", "vs",
};

static bool is_space(char c)
{
    return c == ' ' || c == '\n' || c == '\t' || c == '\r';
}

static bool is_lower(char c)
{
    return c >= 'a' && c <= 'z';
}

static bool is_capital_or_digit(char c)
{
    return (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9');
}

static bool ends_abbreviation(const char *text, size_t first, size_t stop)
{
    const size_t floor = COT_MAX(first + ABBREVIATION_BYTES, stop) - ABBREVIATION_BYTES;
    size_t start = stop;
    while (start > floor && !is_space(text[start - 1]) && text[start - 1] != '(')
        start--;
    char word[ABBREVIATION_BYTES] = {0};
    memcpy(word, text + start, stop - start);
    bool found = false;
    for (size_t i = 0; i < COT_COUNT(abbreviations); i++)
        found |= memcmp(abbreviations[i], word, sizeof word) == 0;
    return found;
}

/* The next mark that can end a sentence, or `limit`. */
static size_t next_stop(const char *text, size_t at, size_t limit)
{
    for (; at + VECTOR_BYTES <= limit; at += VECTOR_BYTES) {
        const byte_vector bytes = load_bytes(text + at);
        const uint32_t stops = lane_bits((bytes == '.') | (bytes == '?') | (bytes == '!'));
        if (stops)
            return at + lowest_bit(stops);
    }
    while (at < limit && text[at] != '.' && text[at] != '?' && text[at] != '!')
        at++;
    return at;
}

/* "coli" goes on a sentence, but "p53", "mRNA" and "c-Myc" may open one. */
static bool may_open_sentence(const char *text, size_t length, size_t at)
{
    while (at < length && is_space(text[at]))
        at++;
    if (at == length || !is_lower(text[at]))
        return true;
    while (at < length && (is_lower(text[at]) || text[at] == '-'))
        at++;
    return at < length && is_capital_or_digit(text[at]);
}

static size_t find_end(const char *text, size_t length, size_t start)
{
    const size_t limit = COT_MIN(length, start + COT_MAX_SENTENCE_BYTES);
    for (size_t at = start; (at = next_stop(text, at, limit)) < limit; at++) {
        size_t end = at + 1;
        while (end < limit && (text[end] == ')' || text[end] == ']' || text[end] == '"'))
            end++;
        if (end < length && is_space(text[end]) && may_open_sentence(text, length, end) &&
            !ends_abbreviation(text, start, at))
            return end;
    }
    if (limit == length)
        return length;
    const char *space = memrchr(text + start, ' ', limit - start);
    if (space)
        return (size_t)(space - text);
    size_t end = limit;
    while (end > start + 1 && (text[end] & 0xc0) == 0x80)
        end--;
    return end;
}

bool cot_next_sentence(const char *text, size_t length, cot_sentence *sentence)
{
    size_t start = sentence->end;
    while (start < length && is_space(text[start]))
        start++;
    if (start >= length)
        return false;
    size_t end = find_end(text, length, start);
    while (is_space(text[end - 1]))
        end--;
    *sentence = (cot_sentence){start, end};
    return true;
}
