#include "evidence/sentence_model.h"

#include "base/memory.h"
#include "index/gene_facts.h"
#include "text/words.h"

#include <math.h>
#include <pthread.h>
#include <string.h>

/* The labels favour long sentences, which name more things, but a reader does not. Past this many
 * words the merit falls in proportion. */
static const float QUOTABLE_WORDS = 25;

/* A sentence with its mentions. */
typedef struct {
    const char *text;
    cot_sentence span;
    const cot_mention *mentions;
    size_t count;
    const uint32_t *genes;
} statement;

static uint64_t key_of(const cot_cue_word *word)
{
    uint64_t bytes;
    memcpy(&bytes, word->text, sizeof bytes);
    return bytes;
}

/* Each word's row among the weights, by its hash; 0, which is no word's row, where there is none.
 */
enum { SLOT_BITS = 13 };
static uint16_t rows[1 << SLOT_BITS];
static pthread_once_t rows_filled = PTHREAD_ONCE_INIT;

static uint16_t *slot_of(const cot_cue_word *word)
{
    size_t slot = key_of(word) * 0x9e3779b97f4a7c15 >> (64 - SLOT_BITS);
    while (rows[slot] != 0 && key_of(&cot_cue_weights[rows[slot]].word) != key_of(word))
        slot = (slot + 1) % COT_COUNT(rows);
    return &rows[slot];
}

static void fill_rows(void)
{
    for (size_t row = COT_CUE_COUNT; row < COT_MIN(cot_cue_weight_count, COT_COUNT(rows)); row++)
        *slot_of(&cot_cue_weights[row].word) = (uint16_t)row;
}

static const cot_cue_weight *look_up(const cot_cue_word *word)
{
    static const cot_cue_weight UNKNOWN;
    const uint16_t row = *slot_of(word);
    return row != 0 ? &cot_cue_weights[row] : &UNKNOWN;
}

static bool is_asked(const statement *s, size_t mention)
{
    return s->mentions[mention].gene == s->genes[0] || s->mentions[mention].gene == s->genes[1];
}

/* Whether only the commas and conjunctions of a list part a mention from the next. */
static bool is_listed_with_next(const statement *s, size_t mention)
{
    const size_t start = s->mentions[mention].end, end = s->mentions[mention + 1].start;
    if (start >= end)
        return true;
    static const char *const JOINTS[] = {", ", ",", "; ", " and ", ", and ", " or ", ", or "};
    for (size_t i = 0; i < COT_COUNT(JOINTS); i++)
        if (strlen(JOINTS[i]) == end - start && !memcmp(JOINTS[i], s->text + start, end - start))
            return true;
    return false;
}

/* The first and the last of the closest two mentions that are of different asked genes. */
static void find_closest(const statement *s, size_t closest[2])
{
    int64_t least = INT64_MAX;
    for (size_t i = 0, last = SIZE_MAX; i < s->count; i++) {
        if (!is_asked(s, i))
            continue;
        if (last != SIZE_MAX && s->mentions[last].gene != s->mentions[i].gene) {
            const int64_t gap = (int64_t)s->mentions[i].start - s->mentions[last].end;
            if (gap < least) {
                least = gap;
                closest[0] = last;
                closest[1] = i;
            }
        }
        last = i;
    }
}

/* Commas and brackets mark lists, asides and figures. */
static float weigh_punctuation(const char *text, cot_sentence span)
{
    size_t count = 0;
    for (size_t i = span.start; i < span.end; i++)
        count += text[i] == ',' || text[i] == ';' || text[i] == '(';
    return log1pf((float)count);
}

/* Describes, and returns, the gap. */
static cot_sentence describe_gap(const statement *s, float *values)
{
    size_t closest[2] = {0, 0};
    if (s->genes[0] == s->genes[1]) {
        while (!is_asked(s, closest[0]))
            closest[0]++;
        return (cot_sentence){s->span.start, COT_MAX(s->mentions[closest[0]].start, s->span.start)};
    }
    find_closest(s, closest);
    const size_t start = s->mentions[closest[0]].end;
    const size_t end = COT_MAX(s->mentions[closest[1]].start, start);
    bool listed = true;
    for (size_t i = closest[0]; i < closest[1] && listed; i++)
        listed = is_listed_with_next(s, i);
    values[COT_CUE_LISTED_TOGETHER] = listed;
    values[COT_CUE_JOINED] = (float)(!listed && !memchr(s->text + start, ' ', end - start));
    return (cot_sentence){start, end};
}

static void describe_company(const statement *s, float *values)
{
    size_t others = 0;
    bool listed = false;
    for (size_t i = 0; i < s->count; i++) {
        others += !is_asked(s, i);
        listed |=
            i + 1 < s->count && is_asked(s, i) != is_asked(s, i + 1) && is_listed_with_next(s, i);
    }
    values[COT_CUE_OTHER_MENTIONS] = log1pf((float)others);
    values[COT_CUE_LISTED_WITH_OTHERS] = listed;
}

/* Names of genes are no cues, so the model knows none. */
static void describe_words(const statement *s, cot_sentence gap, cot_cues *cues)
{
    const char *text = s->text + s->span.start;
    cot_words words = cot_words_of(text, s->span.end - s->span.start);
    size_t mention = 0, between = 0;
    cues->word_count = 0;
    for (cot_word word;
         cues->word_count < COT_COUNT(cues->words) && cot_words_next(&words, &word);) {
        const size_t start = s->span.start + word.start;
        const bool is_between = start >= gap.start && start < gap.end;
        between += is_between;
        while (mention < s->count && s->mentions[mention].end <= start)
            mention++;
        if (mention < s->count && s->mentions[mention].start <= start)
            continue;
        cot_cue_word *cue = &cues->words[cues->word_count++];
        *cue = (cot_cue_word){{'>'}};
        for (size_t i = 0; i < COT_MIN(word.length, (size_t)COT_CUE_LETTERS); i++)
            cue->text[is_between + i] = (char)(text[word.start + i] | ' ');
        if (is_between && look_up(cue)->relates)
            cues->values[COT_CUE_RELATION_WORD] = 1;
    }
    cues->values[COT_CUE_LENGTH] = log1pf((float)cues->word_count);
    cues->values[COT_CUE_GAP] = log1pf((float)between);
}

void cot_describe_article(const cot_entry *a, const cot_entry *b, uint32_t tagged_count,
                          cot_cues *cues)
{
    const uint32_t shared = a->sentences & b->sentences;
    float *values = cues->values;
    values[COT_CUE_BIAS] = 1;
    values[COT_CUE_FEWER_MENTIONS] = logf(COT_MIN(a->mentions, b->mentions));
    values[COT_CUE_MORE_MENTIONS] = logf(COT_MAX(a->mentions, b->mentions));
    values[COT_CUE_SHARED_SENTENCES] = log1pf((float)__builtin_popcount(shared));
    values[COT_CUE_IN_TITLE] = (float)(shared & COT_TITLE_BIT);
    values[COT_CUE_ARTICLE_GENES] = logf((float)tagged_count);
}

void cot_describe_sentence(const cot_article *article, cot_sentence sentence,
                           const cot_mention *mentions, size_t mention_count,
                           const uint32_t genes[2], cot_cues *cues)
{
    pthread_once(&rows_filled, fill_rows);
    const statement s = {article->text, sentence, mentions, mention_count, genes};
    float *values = cues->values;
    const bool is_title = sentence.start < article->title_length;
    values[COT_CUE_IS_TITLE] = is_title;
    values[COT_CUE_POSITION] = is_title ? 0 : (float)sentence.end / (float)article->text_length;
    values[COT_CUE_LISTED_TOGETHER] = values[COT_CUE_JOINED] = values[COT_CUE_RELATION_WORD] = 0;
    values[COT_CUE_PUNCTUATION] = weigh_punctuation(article->text, sentence);
    describe_company(&s, values);
    const cot_sentence gap = describe_gap(&s, values);
    values[COT_CUE_GAP_PUNCTUATION] = weigh_punctuation(article->text, gap);
    describe_words(&s, gap, cues);
}

static float weigh_values(const cot_cues *cues, int count, bool is_pair)
{
    float sum = 0;
    for (int cue = 0; cue < count; cue++)
        sum += cues->values[cue] * cot_cue_weights[cue].weights[is_pair];
    return sum;
}

float cot_article_promise(const cot_cues *cues, bool is_pair)
{
    return 1 / (1 + expf(-weigh_values(cues, COT_ARTICLE_CUES, is_pair)));
}

float cot_sentence_merit(const cot_cues *cues, bool is_pair)
{
    pthread_once(&rows_filled, fill_rows);
    float sum = weigh_values(cues, COT_CUE_COUNT, is_pair);
    for (size_t i = 0; i < cues->word_count; i++)
        sum += look_up(&cues->words[i])->weights[is_pair];
    return fminf(1, QUOTABLE_WORDS / (float)(cues->word_count + 1)) / (1 + expf(-sum));
}
