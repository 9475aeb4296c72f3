#include "evidence/topic_words.h"

#include <math.h>
#include <string.h>

typedef struct {
    const char *text;
    size_t count;
    cot_word words[COT_MAX_SENTENCE_BYTES / 2 + 1];
} split_text;

/* Most words differ from the one sought in their first two letters, and need no folding. */
static bool is_match(const cot_query_word *sought, const char *text, cot_word word)
{
    text += word.start;
    for (size_t i = 0;
         i < COT_MIN(word.length, 2) && (uint8_t)text[i] < 128 && sought->folded[i] != '*'; i++)
        if ((text[i] | ' ') != sought->folded[i])
            return false;
    char folded[COT_WORD_BYTES];
    const size_t length = cot_fold(text, word.length, folded, sizeof folded);
    return cot_fits_pattern(sought->folded, folded, length);
}

static bool holds(const split_text *split, const cot_term *term)
{
    for (size_t first = 0; first + term->word_count <= split->count; first++) {
        size_t same = 0;
        while (same < term->word_count &&
               is_match(&term->words[same], split->text, split->words[first + same]))
            same++;
        if (same == term->word_count)
            return true;
    }
    return false;
}

static bool is_in_text(const cot_term *term)
{
    return term->tag.field == COT_FIELD_WORDS && term->tag.parts & COT_IN_TEXT;
}

bool cot_topic_has_words(const cot_query *topic)
{
    for (size_t i = 0; topic && i < topic->term_count; i++)
        if (is_in_text(&topic->terms[i]))
            return true;
    return false;
}

float cot_topic_fit(const cot_query *topic, const char *text, cot_sentence sentence)
{
    if (!cot_topic_has_words(topic))
        return 1;
    split_text split;
    split.text = text + sentence.start;
    split.count = 0;
    cot_words splitter = cot_words_of(split.text, sentence.end - sentence.start);
    while (split.count < COT_COUNT(split.words) &&
           cot_words_next(&splitter, &split.words[split.count]))
        split.count++;

    float stack[COT_QUERY_STACK] = {0}; /* NAN for what has no words */
    const cot_term *term = topic->terms;
    for (size_t step = 0, depth = 0; step < topic->step_count; step++) {
        if (topic->steps[step] == COT_STEP_TERM) {
            stack[depth++] = is_in_text(term) ? (float)holds(&split, term) : NAN;
            term++;
        } else if (depth-- >= 2 && topic->steps[step] != COT_STEP_NOT) {
            const float better = fmaxf(stack[depth - 1], stack[depth]);
            const float worse = fminf(stack[depth - 1], stack[depth]);
            stack[depth - 1] = topic->steps[step] == COT_STEP_OR ? better : (better + worse) / 2;
        }
    }
    return isnan(stack[0]) ? 1 : stack[0];
}
