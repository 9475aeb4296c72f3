/* The one word splitter, and the folding that makes case and accents irrelevant.
 *
 * A word is a run of letters, digits and combining marks, in any script: "IL-1β" is "IL" and "1β".
 * Indexes store words in folded order, so these rules are part of the index format. */
#ifndef COT_TEXT_WORDS_H
#define COT_TEXT_WORDS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Room for a folded word and its NUL. Longer words are told apart by their beginning. */
#define COT_WORD_BYTES 64

/* In bytes of the text. */
typedef struct {
    size_t start, length;
} cot_word;

/* Borrows the text, which needs no NUL. Bytes that are not UTF-8 separate words. */
typedef struct {
    const char *text;
    size_t length;
    size_t scanned;   /* a multiple of 64 */
    uint64_t edges;   /* unvisited starts and ends of words, in the last 64 bytes scanned */
    uint64_t spilled; /* bytes beyond those that belong to their last letter */
    bool in_word;     /* the last byte scanned is part of a word */
} cot_words;

static inline cot_words cot_words_of(const char *text, size_t length)
{
    return (cot_words){.text = text, .length = length};
}

/* For cot_words_next: scans on to the next edge. False at the end of the text. */
bool cot_words_scan(cot_words *words);

static inline bool cot_words_next(cot_words *words, cot_word *word)
{
    size_t edge[2];
    for (int i = 0; i < 2; i++) {
        if (words->edges == 0 && !cot_words_scan(words))
            return false;
        edge[i] = words->scanned - 64 + (size_t)__builtin_ctzll(words->edges);
        words->edges &= words->edges - 1;
    }
    *word = (cot_word){edge[0], edge[1] - edge[0]};
    return true;
}

enum { COT_CUT_SLACK = 16 };

/* Cuts the whole text into words and the gaps around them, and lists where each starts. A gap of
 * one space between two words is left out. `starts` has room for length + COT_CUT_SLACK. */
size_t cot_cut_text(const char *text, uint32_t length, uint32_t *starts, bool *opens_with_word);

/* Writes any text in lower case, without accents and with Greek letters spelled out ("1β" gives
 * "1beta"), cut to capacity - 1 bytes and followed by a NUL. Returns the length, which is 0 for a
 * lone combining mark. */
size_t cot_fold(const char *text, size_t length, char *folded, size_t capacity);

/* The same for a name of several words, which come out joined by single spaces. */
size_t cot_fold_words(const char *text, size_t length, char *folded, size_t capacity);

#endif
