#include "text/stem.h"

#include "base/memory.h"

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

/* So that each suffix becomes a constant, and costs one comparison. */
#define INLINED static inline __attribute__((always_inline))

/* A 'y' that acts as a consonant is written 'Y' while the word is worked on. */
typedef struct {
    char *text;
    size_t length;
    uint64_t ending; /* its last eight letters, the last in the highest byte */
    size_t r1, r2;   /* where the two regions start that most suffixes must lie in */
} stem;

/* Within a table, a suffix stands before any shorter one that it ends in. */
typedef struct {
    const char *suffix, *replacement;
    const char *preceded_by; /* one of these letters; NULL for any */
    bool in_r2;
} rule;

static const rule WHOLE_WORDS[] = {
    {"skis", "ski"},    {"skies", "sky"},   {"dying", "die"},    {"lying", "lie"},
    {"tying", "tie"},   {"idly", "idl"},    {"gently", "gentl"}, {"ugly", "ugli"},
    {"early", "earli"}, {"only", "onli"},   {"singly", "singl"}, {"sky", "sky"},
    {"news", "news"},   {"howe", "howe"},   {"atlas", "atlas"},  {"cosmos", "cosmos"},
    {"bias", "bias"},   {"andes", "andes"},
};

static const char *const FINAL_WITHOUT_PLURAL[] = {"inning",  "outing",  "canning", "herring",
                                                   "earring", "proceed", "exceed",  "succeed"};

static const rule COMPOUND_SUFFIXES[] = {
    {"ization", "ize"}, {"ational", "ate"}, {"fulness", "ful"}, {"ousness", "ous"},
    {"iveness", "ive"}, {"tional", "tion"}, {"biliti", "ble"},  {"lessli", "less"},
    {"entli", "ent"},   {"ation", "ate"},   {"alism", "al"},    {"aliti", "al"},
    {"ousli", "ous"},   {"iviti", "ive"},   {"fulli", "ful"},   {"enci", "ence"},
    {"anci", "ance"},   {"abli", "able"},   {"izer", "ize"},    {"ator", "ate"},
    {"alli", "al"},     {"bli", "ble"},     {"ogi", "og", "l"}, {"li", "", "cdeghkmnrt"},
};

static const rule INNER_SUFFIXES[] = {
    {"ational", "ate"}, {"tional", "tion"}, {"alize", "al"},
    {"icate", "ic"},    {"iciti", "ic"},    {"ative", "", NULL, true},
    {"ical", "ic"},     {"ness", ""},       {"ful", ""},
};

static const rule LAST_SUFFIXES[] = {
    {"ement", ""}, {"ance", ""}, {"ence", ""},      {"able", ""}, {"ible", ""}, {"ment", ""},
    {"ant", ""},   {"ent", ""},  {"ism", ""},       {"ate", ""},  {"iti", ""},  {"ous", ""},
    {"ive", ""},   {"ize", ""},  {"ion", "", "st"}, {"al", ""},   {"er", ""},   {"ic", ""},
};

static bool is_vowel(char letter)
{
    enum { VOWELS = 1 << 0 | 1 << 4 | 1 << 8 | 1 << 14 | 1 << 20 | 1 << 24 }; /* a e i o u y */
    return (letter >= 'a') & VOWELS >> ((letter - 'a') & 31);
}

static bool has_vowel(const stem *word, size_t end)
{
    return strcspn(word->text, "aeiouy") < end;
}

INLINED uint64_t ending_of(const char *text, size_t length)
{
    uint64_t ending = 0;
#pragma GCC unroll 8
    for (size_t at = 0; at < length; at++)
        ending = ending >> 8 | (uint64_t)text[at] << 56;
    return ending;
}

INLINED bool ends_in(const stem *word, const char *suffix)
{
    const size_t length = strlen(suffix);
    return (word->ending ^ ending_of(suffix, length)) >> (64 - 8 * length) == 0;
}

static void replace_end(stem *word, size_t removed, const char *added)
{
    word->length = (size_t)(stpcpy(word->text + word->length - removed, added) - word->text);
    word->ending = ending_of(word->text, word->length);
}

static size_t after_next_syllable(const stem *word, size_t from)
{
    for (size_t at = from + 1; at < word->length; at++)
        if (is_vowel(word->text[at - 1]) && !is_vowel(word->text[at]))
            return at + 1;
    return word->length;
}

static bool short_syllable_ends_at(const stem *word, size_t end)
{
    const char *text = word->text;
    return end >= 2 && !is_vowel(text[end - 1]) && is_vowel(text[end - 2]) &&
           (end == 2 || (!is_vowel(text[end - 3]) && !strchr("wxY", text[end - 1])));
}

static void drop_plural(stem *word)
{
    if (ends_in(word, "sses"))
        replace_end(word, 2, "");
    else if (ends_in(word, "ied") || ends_in(word, "ies"))
        replace_end(word, 3, word->length > 4 ? "i" : "ie");
    else if (ends_in(word, "s") && !ends_in(word, "us") && !ends_in(word, "ss") &&
             has_vowel(word, word->length - 2))
        replace_end(word, 1, "");
}

static void drop_participle(stem *word)
{
    const size_t adverb = ends_in(word, "ly") ? 2 : 0;
    const stem verb = {word->text, word->length - adverb, word->ending << 8 * adverb};
    if (ends_in(&verb, "eed")) {
        if (verb.length - 3 >= word->r1)
            replace_end(word, adverb + 1, "");
        return;
    }
    const size_t ending = ends_in(&verb, "ing") ? 3 : ends_in(&verb, "ed") ? 2 : 0;
    if (ending == 0 || !has_vowel(word, verb.length - ending))
        return;
    replace_end(word, adverb + ending, "");
    const char last = word->text[word->length - 1];
    if (word->length > 1 && last == word->text[word->length - 2] && strchr("bdfgmnprt", last))
        replace_end(word, 1, "");
    else if (ends_in(word, "at") || ends_in(word, "bl") || ends_in(word, "iz") ||
             (word->length == word->r1 && short_syllable_ends_at(word, word->length)))
        replace_end(word, 0, "e");
}

INLINED const rule *first_match(const stem *word, const rule *rules, size_t count)
{
#pragma GCC unroll 32
    for (size_t i = 0; i < count; i++)
        if (ends_in(word, rules[i].suffix))
            return &rules[i];
    return NULL;
}

/* Only the longest suffix is tried, whether or not its conditions hold. */
INLINED void apply_longest(stem *word, const rule *rules, size_t count, size_t region)
{
    const rule *found = first_match(word, rules, count);
    if (!found)
        return;
    const size_t length = strlen(found->suffix), start = word->length - length;
    if (start >= (found->in_r2 ? word->r2 : region) &&
        (!found->preceded_by || strchr(found->preceded_by, word->text[start - 1])))
        replace_end(word, length, found->replacement);
}

static void drop_suffixes(stem *word)
{
#pragma GCC unroll 32
    for (size_t i = 0; i < COT_COUNT(FINAL_WITHOUT_PLURAL); i++)
        if (ends_in(word, FINAL_WITHOUT_PLURAL[i]) &&
            word->length == strlen(FINAL_WITHOUT_PLURAL[i]))
            return;
    drop_participle(word);
    if (word->length > 2 && (ends_in(word, "y") || ends_in(word, "Y")) &&
        !is_vowel(word->text[word->length - 2]))
        replace_end(word, 1, "i");
    apply_longest(word, COMPOUND_SUFFIXES, COT_COUNT(COMPOUND_SUFFIXES), word->r1);
    apply_longest(word, INNER_SUFFIXES, COT_COUNT(INNER_SUFFIXES), word->r1);
    apply_longest(word, LAST_SUFFIXES, COT_COUNT(LAST_SUFFIXES), word->r2);
    const size_t last = word->length - 1;
    if ((last >= word->r2 && (ends_in(word, "e") || ends_in(word, "ll"))) ||
        (last >= word->r1 && ends_in(word, "e") && !short_syllable_ends_at(word, last)))
        replace_end(word, 1, "");
}

size_t cot_stem(char *text, size_t length)
{
    bool is_plain = length > 2, has_y = false;
    for (size_t at = 0; at < length; at++) {
        is_plain &= (uint8_t)(text[at] - 'a') < 26;
        has_y |= text[at] == 'y';
    }
    if (!is_plain)
        return length;
    for (size_t at = 0; has_y && at < length; at++)
        if (text[at] == 'y' && (at == 0 || is_vowel(text[at - 1])))
            text[at] = 'Y';
    stem word = {text, length, ending_of(text, length)};
    const rule *whole = first_match(&word, WHOLE_WORDS, COT_COUNT(WHOLE_WORDS));
    if (whole && strlen(whole->suffix) == length)
        return (size_t)(stpcpy(text, whole->replacement) - text);

    word.r1 = strncmp(text, "gener", 5) == 0 || strncmp(text, "arsen", 5) == 0 ? 5
              : strncmp(text, "commun", 6) == 0                                ? 6
                                                : after_next_syllable(&word, 0);
    word.r2 = after_next_syllable(&word, word.r1);
    drop_plural(&word);
    drop_suffixes(&word);
    for (size_t at = 0; has_y && at < word.length; at++)
        text[at] |= 'y' - 'Y';
    return word.length;
}
