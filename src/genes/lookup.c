/* From a word that a user typed to the genes that it can mean. */
#include "base/hash.h"
#include "base/memory.h"
#include "base/number.h"
#include "base/pairs.h"
#include "base/sort.h"
#include "base/spelling.h"
#include "genes/nomenclature.h"

#include <ctype.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <strings.h>

typedef struct {
    char text[COT_MAX_NAME_BYTES + 32];
    size_t length;
} loose_name;

static char lower_case(char c)
{
    return (char)(c | ((uint8_t)(c - 'A') < 26) << 5);
}

static bool is_significant(char c)
{
    return (c != ' ') & (c != '-') & (c != '_');
}

static void loosen(const char *text, loose_name *name)
{
    size_t length = 0;
    for (const char *end = text + strnlen(text, sizeof name->text - 1); text < end; text++) {
        name->text[length] = lower_case(*text);
        length += is_significant(*text);
    }
    name->text[name->length = length] = '\0';
}

/* Most names in a bucket differ at the first letter, and a report looks up every gene's aliases. */
static bool loosens_to(const char *text, const char *loose)
{
    for (; *text; text++)
        if (is_significant(*text) && lower_case(*text) != *loose++)
            return false;
    return !*loose;
}

uint64_t cot_loose_hash(const char *text)
{
    loose_name name;
    loosen(text, &name);
    return cot_hash(name.text, name.length, 0);
}

/* Spells out the Greek letters and typographic dashes of a pasted name, whole or by initial. */
static void transliterate(const char *word, bool initials, loose_name *name)
{
    static const struct {
        const char *from, *to;
    } SPELLINGS[] = {{"α", "alpha"},   {"β", "beta"},   {"γ", "gamma"}, {"δ", "delta"},
                     {"ε", "epsilon"}, {"κ", "kappa"},  {"ζ", "zeta"},  {"\u2010", "-"},
                     {"\u2011", "-"},  {"\u2013", "-"}, {"\u00a0", " "}};
    char plain[sizeof name->text];
    size_t length = 0;
    while (*word && length + 8 < sizeof plain) {
        size_t i = (uint8_t)*word < 0x80 ? COT_COUNT(SPELLINGS) : 0;
        while (i < COT_COUNT(SPELLINGS) &&
               strncmp(word, SPELLINGS[i].from, strlen(SPELLINGS[i].from)) != 0)
            i++;
        const bool known = i < COT_COUNT(SPELLINGS);
        const size_t count = known && !initials ? strlen(SPELLINGS[i].to) : 1;
        memcpy(plain + length, known ? SPELLINGS[i].to : word, count);
        length += count;
        word += known ? strlen(SPELLINGS[i].from) : 1;
    }
    plain[length] = '\0';
    loosen(plain, name);
}

/* The length without the version of ENSG00000141510.18 or NM_000546.6, or the isoform of
 * P04637-2. */
static size_t unversioned_length(const char *text, size_t length)
{
    const bool versioned = length > 3 && (strncasecmp(text, "ENS", 3) == 0 || text[2] == '_');
    const char *mark = memchr(text, versioned ? '.' : '-', length);
    if (!mark || mark + 1 == text + length || mark[1] < '0' || mark[1] > '9')
        return length;
    const size_t stem = (size_t)(mark - text);
    return versioned || stem == 6 || stem == 10 ? stem : length;
}

uint64_t cot_identifier_key(const char *text, size_t length)
{
    char folded[64];
    length = COT_MIN(unversioned_length(text, length), sizeof folded);
    for (size_t i = 0; i < length; i++)
        folded[i] = lower_case(text[i]);
    return cot_hash(folded, length, 0) >> COT_IDENTIFIER_LOW_BITS << COT_IDENTIFIER_LOW_BITS;
}

/* Lower is better. */
typedef enum {
    AS_TYPED,
    IN_OTHER_CASE,
    WITH_OTHER_HYPHENS,
    FORMER_SYMBOL,
    IDENTIFIER,
    OTHER_NAME,
    NO_MATCH
} match_rank;

/* The genes of the best rank so far. */
typedef struct {
    uint32_t *genes;
    size_t capacity, count;
    uint32_t last;
    match_rank rank;
} matches;

static void note_match(matches *found, uint32_t gene, match_rank rank)
{
    if (rank > found->rank || (rank == found->rank && gene == found->last))
        return;
    if (rank < found->rank)
        found->count = 0;
    if (found->count < found->capacity)
        found->genes[found->count] = gene;
    found->count++;
    found->rank = rank;
    found->last = gene;
}

static match_rank rank_name(cot_name name, const char *word)
{
    const bool same = strcasecmp(name.text, word) == 0;
    if (name.kind == COT_NAME_SYMBOL)
        return !same ? WITH_OTHER_HYPHENS : strcmp(name.text, word) ? IN_OTHER_CASE : AS_TYPED;
    return same && name.kind == COT_NAME_PREVIOUS_SYMBOL ? FORMER_SYMBOL : OTHER_NAME;
}

static void find_loose(const cot_nomenclature *nomenclature, const char *word,
                       const loose_name *wanted, matches *found)
{
    const cot_nomenclature_header *header = nomenclature->header;
    const uint64_t bucket = cot_hash(wanted->text, wanted->length, 0) & (header->bucket_count - 1);
    const uint32_t end = COT_MIN(nomenclature->bucket_starts[bucket + 1], header->name_count);
    for (uint32_t i = nomenclature->bucket_starts[bucket]; i < end && wanted->length; i++) {
        const cot_name name = cot_name_at(nomenclature, nomenclature->bucket_names[i]);
        if (loosens_to(name.text, wanted->text))
            note_match(found, name.gene, rank_name(name, word));
    }
}

static void find_identifier(const cot_nomenclature *nomenclature, const char *word, size_t length,
                            matches *found)
{
    const uint64_t key = cot_identifier_key(word, length), *entries = nomenclature->identifiers;
    const size_t count = nomenclature->identifier_count;
    for (size_t at = cot_lower_bound_u64(entries, count, key);
         at < count && !((entries[at] ^ key) >> COT_IDENTIFIER_LOW_BITS); at++) {
        const uint32_t gene = entries[at] & ((1U << COT_IDENTIFIER_GENE_BITS) - 1);
        if (gene < cot_gene_count(nomenclature))
            note_match(found, gene, IDENTIFIER);
    }
}

static void find_gene_id(const cot_nomenclature *nomenclature, const char *digits, matches *found)
{
    uint64_t id = 0;
    const uint32_t gene = cot_parse_whole(digits, UINT32_MAX, &id)
                              ? cot_gene_by_id(nomenclature, (uint32_t)id)
                              : COT_NONE;
    if (gene != COT_NONE)
        note_match(found, gene, IDENTIFIER);
}

/* R makes HLA.DRA of HLA-DRA. Before a digit the dot more likely marks a repeat, as in TUBB.1. */
static void restore_hyphens(loose_name *name)
{
    size_t length = 0;
    for (const char *at = name->text; *at; at++)
        if (*at != '.' || at[1] < 'a' || at[1] > 'z')
            name->text[length++] = *at;
    name->text[name->length = length] = '\0';
}

static void find_symbol(const cot_nomenclature *nomenclature, const char *word, match_rank worst,
                        matches *found)
{
    loose_name wanted;
    loosen(word, &wanted);
    matches own = *found;
    find_loose(nomenclature, word, &wanted, &own);
    if (own.rank <= worst)
        *found = own;
}

static bool is_microrna_arm(const char *word, size_t length)
{
    return (strcasestr(word, "mir") || strcasestr(word, "let")) &&
           (strcmp(word + length - 3, "-5p") == 0 || strcmp(word + length - 3, "-3p") == 0);
}

/* R makes KRTAP1.1 of KRTAP1-1, and TBCE.1 of a second TBCE. Yeast's RAD52 makes Rad52p, and
 * hsa-miR-21-5p is one arm of the gene's product. */
static void find_without_ending(const cot_nomenclature *nomenclature, const char *word,
                                matches *found)
{
    char symbol[32];
    const size_t length = (size_t)snprintf(symbol, sizeof symbol, "%s", word);
    char *dot = strrchr(symbol, '.');
    if (length < 4 || length >= sizeof symbol)
        return;
    if (dot && cot_parse_whole(dot + 1, 99, &(uint64_t){0})) {
        *dot = '-';
        find_symbol(nomenclature, symbol, AS_TYPED, found);
        *dot = '\0';
        if (!found->count)
            find_symbol(nomenclature, symbol, AS_TYPED, found);
    } else if (is_microrna_arm(word, length)) {
        symbol[length - 3] = '\0';
        find_symbol(nomenclature, symbol, OTHER_NAME, found);
    } else if (word[length - 1] == 'p' && isdigit((uint8_t)word[length - 2]) &&
               islower((uint8_t)word[1])) {
        symbol[length - 1] = '\0';
        find_symbol(nomenclature, symbol, IN_OTHER_CASE, found);
    }
}

size_t cot_genes_match(const cot_nomenclature *nomenclature, const char *word, uint32_t *genes,
                       size_t capacity, cot_gene_match *match)
{
    static const char *const ID_PREFIXES[] = {"LOC", "GeneID:", "NCBIGene:", "Entrez:"};
    matches found = {.capacity = capacity, .rank = NO_MATCH};
    found.genes = genes;
    if (cot_parse_whole(word, UINT64_MAX, &(uint64_t){0})) {
        find_gene_id(nomenclature, word, &found);
    } else {
        loose_name wanted;
        for (int initials = 0; initials < 2 && !found.count; initials++) {
            transliterate(word, initials, &wanted);
            find_loose(nomenclature, word, &wanted, &found);
        }
        if (found.rank > IDENTIFIER)
            find_identifier(nomenclature, word, strlen(word), &found);
        for (size_t i = 0; i < COT_COUNT(ID_PREFIXES) && !found.count; i++)
            if (strncasecmp(word, ID_PREFIXES[i], strlen(ID_PREFIXES[i])) == 0)
                find_gene_id(nomenclature, word + strlen(ID_PREFIXES[i]), &found);
        if (!found.count && strchr(word, '.')) {
            restore_hyphens(&wanted);
            find_loose(nomenclature, word, &wanted, &found);
        }
        if (!found.count)
            find_without_ending(nomenclature, word, &found);
    }
    static const cot_gene_match OF_RANK[] = {
        COT_MATCH_SYMBOL,     COT_MATCH_SYMBOL, COT_MATCH_SYMBOL, COT_MATCH_FORMER_SYMBOL,
        COT_MATCH_IDENTIFIER, COT_MATCH_ALIAS,  COT_MATCH_NONE};
    *match = OF_RANK[found.rank];
    return found.count;
}

size_t cot_genes_find(const cot_nomenclature *nomenclature, const char *word, uint32_t *genes,
                      size_t capacity)
{
    cot_gene_match match;
    return cot_genes_match(nomenclature, word, genes, capacity, &match);
}

/* Above `limit` if the name is not close. A full name that holds the word is just close enough. */
static unsigned distance_to(const loose_name *wanted, cot_name name, size_t limit)
{
    enum { FEWEST_HELD = 5 };
    if (name.kind == COT_NAME_FULL && wanted->length < FEWEST_HELD)
        return UINT_MAX;
    loose_name own;
    loosen(name.text, &own);
    const unsigned distance =
        own.length > wanted->length + limit || wanted->length > own.length + limit
            ? UINT_MAX
            : cot_edit_distance(wanted->text, wanted->length, own.text, own.length);
    return distance > limit && name.kind == COT_NAME_FULL && strstr(own.text, wanted->text)
               ? (unsigned)limit
               : distance;
}

size_t cot_genes_suggest(const cot_nomenclature *nomenclature, const char *word, uint32_t *genes,
                         size_t capacity)
{
    enum { MOST = 32 };
    uint64_t best[MOST + 1];
    size_t count = 0;
    loose_name wanted;
    transliterate(word, true, &wanted);
    const size_t limit = wanted.length > 4 ? 2 : 1;
    capacity = COT_MIN(capacity, MOST);
    for (uint32_t gene = 0; gene < cot_gene_count(nomenclature); gene++) {
        const cot_stored_gene *stored = &nomenclature->genes[gene];
        unsigned distance = UINT_MAX;
        for (uint32_t i = 0; i < 2; i++) { /* its symbol and its full name */
            const unsigned own =
                distance_to(&wanted, cot_name_at(nomenclature, stored->first_name + i), limit);
            distance = COT_MIN(distance, own);
        }
        if (distance > limit)
            continue;
        /* Of equally close genes, the one with the most names is the most written about. */
        const uint32_t names = COT_MIN(stored[1].first_name - stored->first_name, 255);
        const uint64_t key = cot_pair(distance << 8 | (255 - names), gene);
        size_t at = count;
        for (; at > 0 && best[at - 1] > key; at--)
            best[at] = best[at - 1];
        best[at] = key;
        count = COT_MIN(count + 1, capacity);
    }
    for (size_t i = 0; i < count; i++)
        genes[i] = cot_pair_second(best[i]);
    return count;
}
