/* Text is cut into units: words, hyphenated compounds and genes' names. A phrase is a run of units
 * with nothing but spaces between them, no break among them, and a head at the end. */
#include "result/phrases.h"

#include "base/memory.h"
#include "text/stop_words.h"
#include "text/words.h"

#include <stdlib.h>

enum { MOST_UNITS = 5, RING_UNITS = 8 /* a phrase and the unit after it */ };
enum { ENDING_LETTERS = 3, SHORTEST_BYTES = 4, FULL_WEIGHT = 4, MOST_WEIGHT = 8, LEAST_WEIGHT = 2 };
static const cot_word_use BREAK = {COT_ROLE_BREAK, 0}, UNLISTED = {COT_ROLE_HEAD, FULL_WEIGHT};

typedef struct {
    size_t start, end;
    char words[COT_PHRASE_BYTES]; /* as in a key, each followed by a space */
    size_t length;
    unsigned weight; /* of its plain words */
    cot_phrase_role role;
    bool has_symbol;    /* or gene */
    bool is_designator; /* the end of "hemophilia A" or "type 2" */
    bool opens_sentence;
} unit;

typedef struct {
    const cot_phrase_lexicon *lexicon;
    const cot_article *article;
    void (*visit)(void *context, const cot_phrase *phrase);
    void *context;
    unit units[RING_UNITS];
    size_t finished; /* units since the last break; the next is being read */
} chunker;

cot_status cot_phrase_lexicon_load(cot_phrase_lexicon *lexicon, cot_error *err)
{
    uint32_t count = 0;
    while (cot_phrase_words[count].text[0])
        count++;
    if (!(lexicon->uses = cot_alloc(count, sizeof *lexicon->uses)))
        return cot_fail_memory(err);
    for (uint32_t row = count; row-- > 0;) { /* backwards, so that a word's first row holds */
        const char *text = cot_phrase_words[row].text;
        const uint32_t word = cot_names_add(&lexicon->words, text, strlen(text));
        if (word == COT_NONE)
            return cot_fail_memory(err);
        lexicon->uses[word] =
            cot_is_stop_word(text, strlen(text)) ? BREAK : cot_phrase_words[row].use;
    }
    return COT_OK;
}

void cot_phrase_lexicon_free(cot_phrase_lexicon *lexicon)
{
    cot_names_free(&lexicon->words);
    free(lexicon->uses);
}

static cot_word_use look_up(const cot_phrase_lexicon *lexicon, const char *word, size_t length)
{
    uint32_t found = cot_names_find(&lexicon->words, word, length);
    if (found == COT_NONE && cot_is_stop_word(word, length))
        return BREAK;
    if (found == COT_NONE && length > ENDING_LETTERS) {
        char ending[1 + ENDING_LETTERS] = "-";
        memcpy(ending + 1, word + length - ENDING_LETTERS, ENDING_LETTERS);
        found = cot_names_find(&lexicon->words, ending, sizeof ending);
    }
    return found == COT_NONE ? UNLISTED : lexicon->uses[found];
}

/* As the singular, where that is listed: a key holds the weight, and must not tell them apart. */
static uint8_t weigh_plural(const cot_phrase_lexicon *lexicon, const char *singular, size_t length,
                            cot_word_use own)
{
    const uint32_t found = cot_names_find(&lexicon->words, singular, length);
    return found == COT_NONE || lexicon->uses[found].role == COT_ROLE_BREAK
               ? own.weight
               : lexicon->uses[found].weight;
}

static bool is_digit(char c)
{
    return c >= '0' && c <= '9';
}

static bool is_capital(char c)
{
    return c >= 'A' && c <= 'Z';
}

static bool is_symbol(const char *word, size_t length)
{
    for (size_t i = 0; i < length; i++)
        if (is_digit(word[i]) || (i > 0 && is_capital(word[i])))
            return true;
    return length == 1 && word[0] != 'a';
}

/* One capital or digit, or a small Roman numeral. */
static bool is_designator(const char *word, size_t length)
{
    size_t roman = 0;
    while (roman < length && (word[roman] == 'I' || word[roman] == 'V'))
        roman++;
    return roman == length || (length == 1 && (is_digit(word[0]) || is_capital(word[0])));
}

static bool text_is(const char *text, size_t length, const char *wanted)
{
    return length == strlen(wanted) && memcmp(text, wanted, length) == 0;
}

static bool is_apostrophe(const char *gap, size_t length)
{
    return text_is(gap, length, "'") || text_is(gap, length, "\u2019");
}

static bool joins(const char *gap, size_t length)
{
    return text_is(gap, length, "-") || text_is(gap, length, "/") ||
           text_is(gap, length, "\u2010") || text_is(gap, length, "\u2013") ||
           is_apostrophe(gap, length);
}

static unit *unit_at(chunker *state, size_t number)
{
    return &state->units[number % RING_UNITS];
}

static bool is_conjunction(const unit *it)
{
    return text_is(it->words, it->length, "and ");
}

static void add_word(chunker *state, cot_word word, bool in_gene)
{
    unit *last = unit_at(state, state->finished);
    const char *text = state->article->text + word.start;
    char folded[COT_WORD_BYTES];
    size_t length = cot_fold(text, word.length, folded, sizeof folded);
    const bool is_first = last->length == 0;
    last->end = word.start + word.length;
    last->is_designator = is_first && is_designator(text, word.length);
    if (is_symbol(text, word.length)) {
        const bool is_number = is_first && is_digit(text[0]) && !last->is_designator;
        last->role = is_number ? COT_ROLE_BREAK : COT_ROLE_MODIFIER;
        last->has_symbol = true;
    } else {
        const cot_word_use use = look_up(state->lexicon, folded, length);
        /* "X-linked" modifies, though "linked" alone is a verb. */
        last->role = use.role == COT_ROLE_BREAK && !is_first ? COT_ROLE_MODIFIER : use.role;
        const bool is_plural = length > ENDING_LETTERS && folded[length - 1] == 's';
        length -= is_plural;
        if (!in_gene)
            last->weight +=
                is_plural ? weigh_plural(state->lexicon, folded, length, use) : use.weight;
        last->has_symbol |= in_gene;
    }
    const size_t room = sizeof last->words - last->length;
    folded[length++] = ' ';
    memcpy(last->words + last->length, folded, COT_MIN(length, room));
    last->length += COT_MIN(length, room); /* once full, it fits no key */
}

/* Those that end with the last finished unit. Keys grow from the right, a unit at a time. */
static void visit_phrases(chunker *state, bool at_break)
{
    if (state->finished == 0)
        return;
    const unit *last = unit_at(state, state->finished - 1);
    if (last->role != COT_ROLE_HEAD && !(last->is_designator && at_break))
        return;
    char key[COT_PHRASE_BYTES];
    char *const end = key + sizeof key - 1, *words = end;
    *end = '\0';
    unsigned plain_weight = 0, symbols = 0;
    for (size_t count = 1; count <= COT_MIN(state->finished, MOST_UNITS); count++) {
        const unit *first = unit_at(state, state->finished - count);
        if (first->length + 2 > (size_t)(words - key))
            return;
        words = memcpy(words - first->length, first->words, first->length);
        plain_weight += first->weight;
        symbols += first->has_symbol && !first->is_designator;
        const unsigned weight = COT_MIN(plain_weight + symbols, MOST_WEIGHT);
        if (plain_weight == 0 || weight < (count == 1 ? LEAST_WEIGHT + 1 : LEAST_WEIGHT) ||
            is_conjunction(first) || is_digit(*words) || end - words <= SHORTEST_BYTES)
            continue;
        words[-2] = (char)('0' + weight);
        words[-1] = ' ';
        const cot_phrase phrase = {
            .key = words - 2,
            .key_length = (size_t)(end - words) + 2,
            .start = first->start,
            .end = last->end,
            .in_title = first->start < state->article->title_length,
            .opens_sentence = first->opens_sentence,
            .stands_alone = at_break && count == state->finished,
        };
        state->visit(state->context, &phrase);
    }
}

static void finish_unit(chunker *state, bool before_break)
{
    const unit *last = unit_at(state, state->finished);
    const unit *previous = state->finished > 0 ? unit_at(state, state->finished - 1) : NULL;
    /* As in "breast and ovarian cancer". */
    const bool links_modifiers = is_conjunction(last) && previous &&
                                 previous->role == COT_ROLE_MODIFIER && !previous->has_symbol;
    const bool is_break = last->role == COT_ROLE_BREAK && !links_modifiers;
    visit_phrases(state, is_break);
    state->finished = is_break ? 0 : state->finished + 1;
    if (before_break) {
        visit_phrases(state, true);
        state->finished = 0;
    }
}

static void start_unit(chunker *state, size_t start, bool opens_sentence)
{
    unit *next = unit_at(state, state->finished);
    next->start = start;
    next->length = next->weight = 0;
    next->has_symbol = false;
    next->opens_sentence = opens_sentence;
}

void cot_find_phrases(const cot_phrase_lexicon *lexicon, const cot_tagged_article *tagged,
                      void (*visit)(void *context, const cot_phrase *phrase), void *context)
{
    const cot_article *article = tagged->article;
    chunker state = {.lexicon = lexicon, .article = article, .visit = visit, .context = context};
    const cot_mention *mention = tagged->mentions;
    size_t mentions_left = tagged->mention_count, gap = 0;
    cot_words words = cot_words_of(article->text, article->text_length);
    for (cot_word word; cot_words_next(&words, &word); gap = word.start + word.length) {
        for (; mentions_left > 0 && mention->end <= word.start; mentions_left--)
            mention++;
        const char *between = article->text + gap;
        const size_t width = word.start - gap;
        if (gap > 0 && is_apostrophe(between, width) &&
            text_is(between + width, word.length, "s")) {
            unit_at(&state, state.finished)->role = COT_ROLE_MODIFIER;
            continue;
        }
        const bool in_gene = mentions_left > 0 && mention->start <= word.start;
        const bool spaced = text_is(between, width, " ") && gap != article->title_length;
        const bool goes_on = joins(between, width) || (spaced && in_gene && mention->start < gap);
        if (gap == 0 || !goes_on) {
            finish_unit(&state, !spaced);
            start_unit(&state, word.start, !spaced && !memchr(between, ',', width));
        }
        add_word(&state, word, in_gene);
    }
    finish_unit(&state, true);
}
