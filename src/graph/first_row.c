/* Whether a first row of two words, with no weights to tell by, is a header or an edge. */
#include "graph/edge_layout.h"

#include "base/memory.h"
#include "base/number.h"

#include <ctype.h>
#include <stdlib.h>

#define HEADER_WORDS                                                                               \
    "source|sources|target|targets|from|to|node|nodes|vertex|gene|genes|protein|proteins|symbol|"  \
    "name|bait|prey|regulator|ligand|receptor|kinase|substrate|enzyme|factor|mirna|lncrna|mrna|"   \
    "drug|compound|disease|pathway|term|interactor|partner|parent|child|item|user|friend|author|"  \
    "first|second|left|right|head|tail|start|end|origin|destination|sender|receiver|subject|"      \
    "object|upstream|downstream|query|hit|column|col|row|var|entity|character|person|actor"
/* Each of these is also a gene, or a likely name of a vertex. */
#define DOUBTFUL_NAMES "src|dst|tf|id1|id2"

enum { COMPARED_VERTICES = 2000 };

static const char DIGITS[] = "0123456789";

static bool starts_word(const char *at, size_t length)
{
    /* As in geneA, but not in miRNA. */
    return length > 0 && isupper((unsigned char)at[length]) &&
           islower((unsigned char)at[length - 1]) && strncmp(at + length, "RNA", 3) != 0;
}

bool cot_names_vertices(const char *name)
{
    for (const char *at = name; *at;) {
        char word[16] = "";
        size_t length = 0;
        while (isalpha((unsigned char)at[length]) && !starts_word(at, length))
            length++;
        memcpy(word, at, COT_MIN(length, sizeof word - 1));
        if (length > 0 && cot_is_named(word, HEADER_WORDS))
            return true;
        at += COT_MAX(length, 1);
    }
    return false;
}

static bool has_small_letters(const char *name)
{
    return strpbrk(name, "abcdefghijklmnopqrstuvwxyz") != NULL;
}

static bool is_plain_word(const char *name)
{
    return has_small_letters(name) && !strpbrk(name, DIGITS);
}

static bool starts_small(const char *name)
{
    return islower((unsigned char)*name);
}

/* Such as g1 and g2, A1 and B1, or PROTA and PROTB. */
static bool is_pair(const char *a, const char *b)
{
    size_t stem = 0;
    while (a[stem] && a[stem] == b[stem])
        stem++;
    if (!a[stem] || !b[stem] || strcmp(a + stem + 1, b + stem + 1) != 0 ||
        strcspn(a, DIGITS) < stem)
        return false;
    const char marks[] = {a[stem], b[stem], '\0'};
    return stem > 0 ? !a[stem + 1] && cot_is_named(marks, "01|12|ab|xy")
                    : strlen(a) <= 2 && cot_is_named(marks, "ab|xy|ij|uv");
}

/* Whether a vertex is named as the next in line would be: G7 after G1 and G2, or C after A and B.
 */
static bool continues_series(const cot_names *names, size_t count, const char *first, size_t stem)
{
    for (uint32_t i = 0; i < count; i++) {
        const char *name = cot_names_at(names, i);
        if (strncmp(name, first, stem) == 0 && name[stem] &&
            !name[stem + (isdigit((unsigned char)first[stem]) ? strspn(name + stem, DIGITS) : 1)])
            return true;
    }
    return false;
}

/* Whether two vertices have no edge but one between them. */
static bool has_lone_edge(cot_graph_builder *rest)
{
    uint32_t *degrees = cot_alloc(rest->names.count, sizeof *degrees);
    bool found = !degrees;
    rest->failed |= !degrees;
    for (size_t e = 0; degrees && e < rest->edge_count; e++) {
        degrees[rest->edges[e].source]++;
        degrees[rest->edges[e].target]++;
    }
    for (size_t e = 0; !found && e < rest->edge_count; e++)
        found = degrees[rest->edges[e].source] + degrees[rest->edges[e].target] == 2;
    free(degrees);
    return found;
}

static size_t count_with(const cot_names *names, size_t count, bool (*has)(const char *))
{
    size_t found = 0;
    for (uint32_t i = 0; i < count; i++)
        found += has(cot_names_at(names, i));
    return found;
}

cot_first_row cot_judge_first_row(const char *source, const char *target, cot_graph_builder *rest)
{
    const cot_names *vertices = &rest->names;
    const size_t others = COT_MIN(vertices->count, COMPARED_VERTICES);
    const bool words_tell = 10 * count_with(vertices, others, cot_names_vertices) <= others;
    int recurring = 0, telling = 0, doubtful = 0, plain = 0, numbers = 0;
    for (int end = 0; end < 2; end++) {
        const char *name = end ? target : source;
        recurring += cot_names_find(vertices, name, strlen(name)) != COT_NONE;
        telling += words_tell && cot_names_vertices(name);
        doubtful += cot_is_named(name, DOUBTFUL_NAMES);
        plain += is_plain_word(name);
        numbers += cot_is_number(name);
    }
    if (cot_is_named(source, "tf") &&
        cot_is_named(target, "tg")) /* factor and target, or two genes */
        return COT_FIRST_ROW_UNCLEAR;
    if (recurring == 2 || others == 0)
        return COT_FIRST_ROW_EDGE;
    if (telling > 0 && (recurring == 0 || telling + doubtful == 2))
        return COT_FIRST_ROW_HEADER;
    if (recurring > 0)
        return COT_FIRST_ROW_EDGE;
    if (numbers == 0 && count_with(vertices, others, cot_is_number) == others)
        return COT_FIRST_ROW_HEADER;
    if (doubtful == 2)
        return starts_small(source) ? COT_FIRST_ROW_HEADER : COT_FIRST_ROW_UNCLEAR;
    if (cot_is_named(source, "v1|x1") && cot_is_named(target, "v2|x2|v3|x3")) /* R's own names */
        return COT_FIRST_ROW_HEADER;
    /* Words, or a numbered pair such as g1 and g2, above symbols that are spelled otherwise. */
    const bool pair = is_pair(source, target);
    const bool only_letters = !strpbrk(source, DIGITS) && !strpbrk(target, DIGITS);
    const bool words = plain > 0 && only_letters;
    const bool stand_out =
        starts_small(source) && starts_small(target)
            ? 10 * count_with(vertices, others, starts_small) <= others
            : plain > 0 && 10 * count_with(vertices, others, has_small_letters) <= others;
    if ((words || pair) && stand_out)
        return COT_FIRST_ROW_HEADER;
    const size_t before_last = strlen(source) - 1;
    if ((pair || before_last == 0) && continues_series(vertices, others, source, before_last))
        return COT_FIRST_ROW_EDGE;
    /* Words in capitals are spelled as symbols are, but would be the only two that stand apart. */
    const bool is_long = rest->edge_count >= COT_TELLING_EDGES;
    if (words || pair || (only_letters && is_long && !has_lone_edge(rest)))
        return COT_FIRST_ROW_UNCLEAR;
    return numbers == 0 && is_long ? COT_FIRST_ROW_LONE_EDGE : COT_FIRST_ROW_EDGE;
}
