/* query := group (OPERATOR group)*, from left to right
 * group := item+, joined by AND
 * item  := "(" query ")" | quoted field? | word+ field | word */
#include "index/query.h"

#include "base/input.h"

#include <stdlib.h>
#include <utf8proc.h>

typedef enum { END, OPEN, CLOSE, OPERATOR, WORD, QUOTED, FIELD } token_kind;

typedef struct {
    token_kind kind;
    size_t place, end;    /* with its quotes or brackets */
    size_t start, length; /* without */
    cot_step step;        /* of an operator */
} token;

typedef struct {
    cot_query *query;
    const char *text;
    token next;
    size_t plain_end; /* no field covers the words that start before this */
    cot_error *err;
} parser;

#define fail_at(state, place, ...) cot_query_fail((state)->query, place, (state)->err, __VA_ARGS__)

/* Folded, so that "Title/Abstract" and "mh:noexp" are two words each. */
static const struct {
    const char *name;
    cot_field field;
} FIELDS[] = {
    {"tiab", COT_FIELD_TEXT},
    {"title abstract", COT_FIELD_TEXT},
    {"ti", COT_FIELD_TITLE},
    {"title", COT_FIELD_TITLE},
    {"ab", COT_FIELD_ABSTRACT},
    {"abstract", COT_FIELD_ABSTRACT},
    {"mh", COT_FIELD_HEADING},
    {"mesh", COT_FIELD_HEADING},
    {"mesh terms", COT_FIELD_HEADING},
    {"mh noexp", COT_FIELD_HEADING_ONLY},
    {"mesh noexp", COT_FIELD_HEADING_ONLY},
    {"mesh terms noexp", COT_FIELD_HEADING_ONLY},
    {"pt", COT_FIELD_TYPE},
    {"ptyp", COT_FIELD_TYPE},
    {"publication type", COT_FIELD_TYPE},
    {"pt noexp", COT_FIELD_TYPE_ONLY},
    {"publication type noexp", COT_FIELD_TYPE_ONLY},
    {"dp", COT_FIELD_YEAR},
    {"pdat", COT_FIELD_YEAR},
    {"publication date", COT_FIELD_YEAR},
    {"date publication", COT_FIELD_YEAR},
    {"pmid", COT_FIELD_PMID},
    {"uid", COT_FIELD_PMID},
    {"gene", COT_FIELD_GENE},
};

static utf8proc_int32_t character_at(const char *text, size_t *width)
{
    utf8proc_int32_t character;
    *width = (size_t)utf8proc_iterate((const uint8_t *)text, -1, &character);
    return character;
}

/* Word processors curl quotes and insert spaces that do not break. */
static bool is_quote(utf8proc_int32_t character)
{
    return character == '"' || (character >= 0x201c && character <= 0x201f);
}

static bool is_space(utf8proc_int32_t character)
{
    return (character > 0 && character < ' ') ||
           utf8proc_category(character) == UTF8PROC_CATEGORY_ZS;
}

static bool ends_word(utf8proc_int32_t character)
{
    return is_quote(character) || is_space(character) ||
           (character < 128 && strchr("()[]|", character));
}

static bool ends_quote(utf8proc_int32_t character)
{
    return character == 0 || is_quote(character);
}

static bool ends_space(utf8proc_int32_t character)
{
    return !is_space(character);
}

static size_t skip_until(const char *text, size_t at, bool (*ends)(utf8proc_int32_t))
{
    for (size_t width; !ends(character_at(text + at, &width));)
        at += width;
    return at;
}

static bool spells(const parser *state, const token *word, const char *text)
{
    return word->length == strlen(text) &&
           memcmp(state->text + word->start, text, word->length) == 0;
}

static cot_status scan(const parser *state, size_t from, token *found)
{
    static const char *const OPERATORS[] = {
        [COT_STEP_AND] = "AND", [COT_STEP_OR] = "OR", [COT_STEP_NOT] = "NOT"};
    const char *text = state->text;
    const size_t at = skip_until(text, from, ends_space);
    size_t width, end;
    const utf8proc_int32_t first = character_at(text + at, &width);
    if (first == 0 || first == '(' || first == ')') {
        *found = (token){first == 0 ? END : first == '(' ? OPEN : CLOSE, at, at + (first != 0)};
    } else if (is_quote(first)) {
        end = skip_until(text, at + width, ends_quote);
        if (text[end] == '\0')
            return fail_at(state, at, "this quote is not closed");
        *found = (token){QUOTED, at, end, at + width, end - at - width};
        character_at(text + end, &width);
        found->end += width;
    } else if (first == '[') {
        end = at + 1 + strcspn(text + at + 1, "[]");
        if (text[end] != ']')
            return fail_at(state, at, "this [ is not closed");
        *found = (token){FIELD, at, end + 1, at + 1, end - at - 1};
    } else if (first == ']' || first == '|') {
        return fail_at(state, at, first == ']' ? "this ] closes no field" : "write OR for |");
    } else {
        end = skip_until(text, at, ends_word);
        *found = (token){WORD, at, end, at, end - at};
        for (cot_step step = COT_STEP_AND; step <= COT_STEP_NOT; step++)
            if (spells(state, found, OPERATORS[step]))
                *found = (token){OPERATOR, at, end, at, end - at, step};
    }
    return COT_OK;
}

static cot_status advance(parser *state)
{
    return scan(state, state->next.end, &state->next);
}

static cot_status add_step(parser *state, cot_step step)
{
    cot_query *query = state->query;
    if (!COT_RESERVE(query->steps, query->step_capacity, query->step_count + 1))
        return cot_fail_memory(state->err);
    query->steps[query->step_count++] = step;
    return COT_OK;
}

static cot_status read_field(const parser *state, const token *tag, cot_field *field)
{
    char folded[COT_WORD_BYTES];
    cot_fold_words(state->text + tag->start, tag->length, folded, sizeof folded);
    for (size_t i = 0; i < COT_COUNT(FIELDS); i++)
        if (strcmp(folded, FIELDS[i].name) == 0) {
            *field = FIELDS[i].field;
            return COT_OK;
        }
    return fail_at(state, tag->place,
                   "the field [%.*s] is not supported; the fields are [tiab], [ti], [ab], [mh], "
                   "[mh:noexp], [pt], [dp], [pmid] and [gene]",
                   (int)COT_MIN(tag->length, 40), state->text + tag->start);
}

/* `text` is the arena's, and NULL if that failed. */
static cot_status add_term(parser *state, const char *text, size_t place, const token *tag,
                           cot_field field)
{
    cot_query *query = state->query;
    if (query->term_count == COT_QUERY_MOST_TERMS)
        return fail_at(state, place,
                       "a query holds at most %d terms; give a list of articles with --pmids",
                       COT_QUERY_MOST_TERMS);
    if (!text || !COT_RESERVE(query->terms, query->term_capacity, query->term_count + 1))
        return cot_fail_memory(state->err);
    const char *quote = strchr(text, ' ') ? "\"" : "";
    cot_term *term = &query->terms[query->term_count++];
    *term = (cot_term){.field = field, .text = text, .place = place};
    term->label = cot_arena_format(&query->arena, "%s%s%s%.*s", quote, text, quote,
                                   tag->kind == FIELD ? (int)(tag->end - tag->place) : 0,
                                   state->text + tag->place);
    if (!term->label)
        return cot_fail_memory(state->err);
    const cot_status status = cot_term_interpret(query, term, state->err);
    return status == COT_OK ? add_step(state, COT_STEP_TERM) : status;
}

/* PubMed's search builder writes a range as "2010"[dp] : "2020"[dp]. */
static cot_status read_range_end(parser *state, const char **text)
{
    const size_t colon = state->next.place;
    token value, tag;
    cot_field field = COT_FIELD_TEXT;
    if (scan(state, colon + 1, &value) != COT_OK || scan(state, value.end, &tag) != COT_OK ||
        (tag.kind == FIELD && read_field(state, &tag, &field) != COT_OK))
        return state->err->status;
    if (field != COT_FIELD_YEAR || (value.kind != WORD && value.kind != QUOTED))
        return fail_at(state, colon, "write a range of years as 2010:2020[dp]");
    *text = cot_arena_format(&state->query->arena, "%s:%.*s", *text, (int)value.length,
                             state->text + value.start);
    state->next = tag;
    return advance(state);
}

/* A field covers the words before it, back to the last operator, unless it takes one value. */
static cot_status find_field(parser *state, token *value, token *tag, cot_field *field)
{
    *tag = (token){END};
    if (value->place < state->plain_end)
        return COT_OK;
    for (token last = *value; scan(state, last.end, tag) == COT_OK; last = *tag) {
        if (tag->kind == WORD && value->kind == WORD)
            continue;
        state->plain_end = last.place;
        if (tag->kind != FIELD)
            return COT_OK;
        if (read_field(state, tag, field) != COT_OK)
            break;
        if (last.place > value->place && *field >= COT_FIELD_YEAR) {
            *tag = (token){END};
            *field = COT_FIELD_TEXT;
        } else {
            value->length = last.start + last.length - value->start;
        }
        return COT_OK;
    }
    return state->err->status;
}

/* PubMed passes over such words, which would silently change what the query means. */
static cot_status refuse_small_operators(const parser *state, const token *words)
{
    token word = {.end = words->start};
    while (word.end < words->start + words->length && scan(state, word.end, &word) == COT_OK)
        if (spells(state, &word, "or") || spells(state, &word, "Or") ||
            spells(state, &word, "not") || spells(state, &word, "Not"))
            return fail_at(state, word.place,
                           "write the operator in capitals, or put the word in quotes");
    return COT_OK;
}

static cot_status parse_term(parser *state)
{
    token value = state->next, tag;
    cot_field field = COT_FIELD_TEXT;
    if (find_field(state, &value, &tag, &field) != COT_OK ||
        (value.kind == WORD && refuse_small_operators(state, &value) != COT_OK))
        return state->err->status;
    state->next = tag.kind == FIELD ? tag : value;
    const char *text =
        cot_arena_adopt(&state->query->arena, strndup(state->text + value.start, value.length));
    cot_status status = advance(state);
    if (status == COT_OK && text && field == COT_FIELD_YEAR &&
        state->text[state->next.place] == ':')
        status = read_range_end(state, &text);
    return status == COT_OK ? add_term(state, text, value.place, &tag, field) : status;
}

static cot_status parse_query(parser *state, int depth);

static cot_status parse_item(parser *state, int depth)
{
    const token first = state->next;
    if (first.kind == WORD || first.kind == QUOTED)
        return parse_term(state);
    if (first.kind == FIELD)
        return fail_at(state, first.place, "a field must follow its own term, as in colon[ti]");
    if (first.kind != OPEN)
        return fail_at(state, first.place, "a term is missing here");
    if (depth == COT_QUERY_MOST_DEPTH)
        return fail_at(state, first.place, "brackets nest at most %d deep", COT_QUERY_MOST_DEPTH);
    if (advance(state) != COT_OK || parse_query(state, depth + 1) != COT_OK)
        return state->err->status;
    if (state->next.kind != CLOSE)
        return fail_at(state, first.place, "this bracket is not closed");
    return advance(state);
}

static cot_status parse_group(parser *state, int depth)
{
    cot_status status = parse_item(state, depth);
    while (status == COT_OK && state->next.kind != END && state->next.kind != CLOSE &&
           state->next.kind != OPERATOR) {
        if (state->next.kind == WORD && spells(state, &state->next, "and"))
            status = advance(state);
        if (status == COT_OK)
            status = parse_item(state, depth);
        if (status == COT_OK)
            status = add_step(state, COT_STEP_AND);
    }
    return status;
}

static cot_status parse_query(parser *state, int depth)
{
    cot_status status = parse_group(state, depth);
    while (status == COT_OK && state->next.kind == OPERATOR) {
        cot_step step = state->next.step;
        status = advance(state);
        if (status == COT_OK && step == COT_STEP_AND && state->next.kind == OPERATOR &&
            state->next.step == COT_STEP_NOT) {
            step = COT_STEP_NOT;
            status = advance(state);
        }
        if (status == COT_OK)
            status = parse_group(state, depth);
        if (status == COT_OK)
            status = add_step(state, step);
    }
    return status;
}

cot_status cot_query_parse(const char *text, cot_query *query, cot_error *err)
{
    *query = (cot_query){.text = text};
    if (cot_require_utf8(text, strlen(text), "", 0, err) != COT_OK)
        return cot_fail(err, COT_ERR_USAGE, "the query is not UTF-8 text");
    parser state = {.query = query, .text = text, .err = err};
    if (advance(&state) != COT_OK)
        return err->status;
    if (state.next.kind == END)
        return cot_fail(err, COT_ERR_USAGE, "the query is empty");
    if (parse_query(&state, 0) != COT_OK)
        return err->status;
    return state.next.kind == END
               ? COT_OK
               : fail_at(&state, state.next.place, "this bracket closes nothing");
}

void cot_query_free(cot_query *query)
{
    for (size_t i = 0; i < query->term_count; i++)
        cot_names_free(&query->terms[i].headings);
    free(query->terms);
    free(query->steps);
    cot_arena_free(&query->arena);
    *query = (cot_query){0};
}
