#include "index/vocabulary.h"

#include "base/hash.h"
#include "base/memory.h"
#include "base/pairs.h"
#include "base/short_key.h"
#include "base/sort.h"
#include "machine/wide.h"
#include "text/byte_vector.h"
#include "text/words.h"

#include <endian.h>
#include <stdlib.h>

enum { INLINE_BYTES = 15, RUN_TOKENS = 256, LEAST_SLOTS = 4 * RUN_TOKENS };
enum { LEAST_BYTES_PER_SLOT = 64, MOST_BYTES_PER_SLOT = 512 };
enum { MANY_TO_SORT = 256 };

/* A spelling of up to 15 bytes is its own key, so that finding it touches one cache line. A longer
 * one is known by 120 bits of its hash. The top byte holds kind and length, and is never 0. */
typedef cot_short_key token_key;

typedef struct __attribute__((packed, aligned(4))) cot_vocabulary_slot {
    token_key key;
    uint32_t entry;
} slot;

/* Tokens are looked up a run at a time, so that their cache misses overlap. */
typedef struct {
    token_key key;
    uint32_t start, length;
    size_t home;
} token;

enum { TOPS_PER_KIND = INLINE_BYTES + 2 };
_Static_assert((COT_ENTRY_KINDS + 1) * TOPS_PER_KIND <= 256, "a key's top byte is full");

static __attribute__((noinline)) token_key long_key(const char *spelling, size_t length)
{
    const XXH128_hash_t hash = XXH3_128bits(spelling, length);
    return (token_key){hash.low64, hash.high64 >> 8};
}

static inline token token_of(const slot *slots, size_t mask, const char *bytes,
                             cot_vocabulary_entry piece)
{
    token_key key;
    uint64_t top = (uint64_t)(piece.kind + 1) * TOPS_PER_KIND;
    if (__builtin_expect(piece.length > INLINE_BYTES, 0)) {
        key = long_key(bytes + piece.start, piece.length);
        top += INLINE_BYTES + 1;
    } else {
        key = cot_short_key_of(bytes + piece.start, piece.length);
        top += piece.length;
    }
    key.high |= top << 56;
    const size_t home = cot_short_key_hash(key) & mask;
    __builtin_prefetch(&slots[home]);
    __builtin_prefetch(&slots[home].entry);
    return (token){key, piece.start, piece.length, home};
}

static inline bool holds(const slot *place, token_key key)
{
    return ((place->key.low ^ key.low) | (place->key.high ^ key.high)) == 0;
}

static inline slot *find_slot(cot_vocabulary *vocabulary, const token *wanted)
{
    size_t at = wanted->home;
    while (!holds(&vocabulary->slots[at], wanted->key) && vocabulary->slots[at].key.high != 0)
        at = (at + 1) & (vocabulary->slot_count - 1);
    return &vocabulary->slots[at];
}

/* In order of first use, so that the common words keep their home slots. */
static bool fill_slots(cot_vocabulary *vocabulary, size_t slot_count)
{
    if (slot_count > vocabulary->slot_capacity) {
        free(vocabulary->slots);
        vocabulary->slots = cot_alloc(slot_count, sizeof(slot));
        vocabulary->slot_capacity = vocabulary->slots ? slot_count : 0;
    } else {
        memset(vocabulary->slots, 0, slot_count * sizeof(slot));
    }
    vocabulary->slot_count = slot_count;
    for (uint32_t i = 0; vocabulary->slots && i < vocabulary->entry_count; i++) {
        const token known = token_of(vocabulary->slots, slot_count - 1, vocabulary->spellings.data,
                                     vocabulary->entries[i]);
        *find_slot(vocabulary, &known) = (slot){known.key, i};
    }
    return vocabulary->slots != NULL;
}

bool cot_vocabulary_start(cot_vocabulary *vocabulary, size_t bytes)
{
    vocabulary->entry_count = vocabulary->token_count = 0;
    cot_buffer_truncate(&vocabulary->spellings, 0);
    /* A batch tends to need as many slots as the last one did. */
    const size_t wanted = COT_MAX(bytes / MOST_BYTES_PER_SLOT,
                                  COT_MIN(vocabulary->slot_count, bytes / LEAST_BYTES_PER_SLOT));
    size_t slot_count = LEAST_SLOTS;
    while (slot_count < wanted)
        slot_count *= 2;
    /* Prose has a token for every five or six bytes. Growing would copy every page, used or not. */
    if (vocabulary->token_capacity < bytes / 4) {
        free(vocabulary->tokens);
        vocabulary->tokens = NULL;
        vocabulary->token_capacity = 0;
    }
    return (vocabulary->tokens ||
            COT_RESERVE(vocabulary->tokens, vocabulary->token_capacity, bytes / 3 + 1)) &&
           fill_slots(vocabulary, slot_count);
}

/* For a run of tokens whose spellings take this many bytes. */
static bool make_room(cot_vocabulary *vocabulary, size_t bytes)
{
    const size_t most = vocabulary->entry_count + RUN_TOKENS;
    cot_buffer *spellings = &vocabulary->spellings;
    return COT_RESERVE(vocabulary->entries, vocabulary->entry_capacity, most) &&
           COT_RESERVE(vocabulary->uses, vocabulary->use_capacity, most) &&
           COT_RESERVE(spellings->data, spellings->capacity,
                       spellings->length + bytes + COT_SECTION_SLACK + VECTOR_BYTES) &&
           (2 * most <= vocabulary->slot_count ||
            fill_slots(vocabulary, 2 * vocabulary->slot_count));
}

/* For a token that is not in its home slot. */
static __attribute__((noinline)) uint32_t find_or_add(cot_vocabulary *vocabulary, const char *bytes,
                                                      const token *wanted)
{
    slot *found = find_slot(vocabulary, wanted);
    if (found->key.high != 0)
        return found->entry;
    const uint32_t entry = (uint32_t)vocabulary->entry_count++;
    cot_buffer *spellings = &vocabulary->spellings;
    *found = (slot){wanted->key, entry};
    vocabulary->uses[entry] = 0;
    vocabulary->entries[entry] =
        (cot_vocabulary_entry){(uint32_t)spellings->length, wanted->length,
                               (cot_entry_kind)((wanted->key.high >> 56) / TOPS_PER_KIND - 1)};
    cot_copy_spelling(spellings->data + spellings->length, bytes + wanted->start, wanted->length);
    spellings->length += wanted->length;
    return entry;
}

static inline void add_run(cot_vocabulary *vocabulary, const char *bytes, const token *run,
                           size_t count)
{
    const slot *slots = vocabulary->slots;
    uint32_t *tokens = vocabulary->tokens + vocabulary->token_count, *uses = vocabulary->uses;
    for (size_t i = 0; i < count; i++) {
        const slot *home = &slots[run[i].home];
        const uint32_t entry = __builtin_expect(holds(home, run[i].key), 1)
                                   ? home->entry
                                   : find_or_add(vocabulary, bytes, &run[i]);
        uses[entry]++;
        tokens[i] = entry;
    }
    vocabulary->token_count += count;
}

/* Each token's start is listed in the place that its entry then takes. */
COT_WIDE static bool add_passage(cot_vocabulary *vocabulary, const char *text, uint32_t length)
{
    if (!COT_RESERVE(vocabulary->tokens, vocabulary->token_capacity,
                     vocabulary->token_count + length + COT_CUT_SLACK))
        return false;
    uint32_t *starts = vocabulary->tokens + vocabulary->token_count;
    bool opens_with_word = false;
    size_t left = cot_cut_text(text, length, starts, &opens_with_word);
    starts[left] = length;
    for (uint32_t is_word = opens_with_word; left > 0;) {
        const size_t count = COT_MIN(left, (size_t)RUN_TOKENS);
        if (!make_room(vocabulary, starts[count] - starts[0]))
            return false;
        const slot *slots = vocabulary->slots;
        const size_t mask = vocabulary->slot_count - 1;
        token run[RUN_TOKENS];
        for (size_t i = 0; i < count; i++) {
            const uint32_t end = starts[i + 1], implied = is_word & (text[end - 1] == ' ');
            const cot_vocabulary_entry piece = {starts[i], end - implied - starts[i],
                                                is_word ? COT_ENTRY_WORD : COT_ENTRY_GAP};
            run[i] = token_of(slots, mask, text, piece);
            is_word ^= implied ^ 1;
        }
        add_run(vocabulary, text, run, count);
        starts += count;
        left -= count;
    }
    return true;
}

bool cot_vocabulary_add_labels(cot_vocabulary *vocabulary, const char *labels, uint32_t length)
{
    for (uint32_t at = 0; at < length;) {
        if (!COT_RESERVE(vocabulary->tokens, vocabulary->token_capacity,
                         vocabulary->token_count + RUN_TOKENS) ||
            !make_room(vocabulary, length - at))
            return false;
        token run[RUN_TOKENS];
        size_t count = 0;
        for (; at < length && count < RUN_TOKENS; at += run[count++].length + 2) {
            const cot_vocabulary_entry label = {at + 1, (uint32_t)strlen(labels + at + 1),
                                                (cot_entry_kind)labels[at]};
            run[count] = token_of(vocabulary->slots, vocabulary->slot_count - 1, labels, label);
        }
        add_run(vocabulary, labels, run, count);
    }
    return true;
}

bool cot_vocabulary_add_text(cot_vocabulary *vocabulary, const char *text, uint32_t title_length,
                             uint32_t length)
{
    static const char BREAK[2 + COT_SECTION_SLACK] = {COT_ENTRY_BREAK};
    return add_passage(vocabulary, text, title_length) &&
           cot_vocabulary_add_labels(vocabulary, BREAK, 2) &&
           add_passage(vocabulary, text + title_length, length - title_length);
}

/* Each key is padded with NULs to a whole number of four-byte digits, at least one NUL included. */
typedef struct {
    const uint32_t *digits;
    const uint32_t *starts; /* by entry, in digits */
    uint64_t *spare;
} sort_keys;

/* Sorts pairs of (anything, entry), in order of entry, whose keys agree before digit `depth`. */
static void sort_by_key(uint64_t *items, size_t count, const sort_keys *keys, size_t depth)
{
    for (size_t i = 0; i < count; i++) {
        const uint32_t entry = cot_pair_second(items[i]);
        items[i] = cot_pair(be32toh(keys->digits[keys->starts[entry] + depth]), entry);
    }
    if (count >= MANY_TO_SORT)
        cot_sort_by_high_half(items, keys->spare, count);
    else
        cot_sort_u64(items, count);
    for (size_t first = 0, end = 0; first < count; first = end) {
        const uint32_t digit = cot_pair_first(items[first]);
        while (end < count && cot_pair_first(items[end]) == digit)
            end++;
        if (end - first > 1 && (digit & 255) != 0)
            sort_by_key(items + first, end - first, keys, depth + 1);
    }
}

/* Most entries are short words in ASCII, which one vector folds. */
static size_t fold_entry(const cot_vocabulary_entry *entry, const char *spelling, char *key)
{
    const byte_vector folded = in_lower_case(load_bytes(spelling));
    if ((entry->kind != COT_ENTRY_WORD && entry->kind != COT_ENTRY_KEYWORD) ||
        entry->length > COT_MIN(lowest_bit(lane_bits(folded < 0)), VECTOR_BYTES))
        return cot_entry_fold(entry->kind, spelling, entry->length, key);
    memcpy(key, &folded, sizeof folded);
    return entry->length;
}

static bool fold_entries(cot_vocabulary *vocabulary, uint32_t *starts)
{
    cot_buffer *keys = &vocabulary->sort_keys;
    keys->length = 0;
    for (size_t i = 0; i < vocabulary->entry_count; i++) {
        if (!COT_RESERVE(keys->data, keys->capacity, keys->length + COT_LABEL_BYTES + 4))
            return false;
        const cot_vocabulary_entry *entry = &vocabulary->entries[i];
        char *key = keys->data + keys->length;
        const size_t length = fold_entry(entry, vocabulary->spellings.data + entry->start, key);
        memset(key + length, 0, 4);
        starts[i] = (uint32_t)(keys->length / 4);
        keys->length += (length / 4 + 1) * 4;
    }
    return true;
}

bool cot_vocabulary_sort(cot_vocabulary *vocabulary, cot_scratch *scratch, uint32_t *order,
                         uint32_t kind_starts[COT_ENTRY_KINDS + 1])
{
    const size_t count = vocabulary->entry_count;
    uint32_t *starts = cot_scratch_take(scratch, count, sizeof *starts);
    uint64_t *items = cot_scratch_take(scratch, 2 * count, sizeof *items);
    if (scratch->failed || !fold_entries(vocabulary, starts))
        return false;
    memset(kind_starts, 0, (COT_ENTRY_KINDS + 1) * sizeof *kind_starts);
    for (size_t i = 0; i < count; i++)
        kind_starts[vocabulary->entries[i].kind]++;
    for (int kind = 0; kind < COT_ENTRY_KINDS; kind++)
        kind_starts[kind + 1] += kind_starts[kind];
    for (size_t i = count; i-- > 0;)
        items[--kind_starts[vocabulary->entries[i].kind]] = i;
    const sort_keys keys = {(const void *)vocabulary->sort_keys.data, starts, items + count};
    for (int kind = 0; kind < COT_ENTRY_KINDS; kind++)
        sort_by_key(items + kind_starts[kind], kind_starts[kind + 1] - kind_starts[kind], &keys, 0);
    for (size_t i = 0; i < count; i++)
        order[i] = cot_pair_second(items[i]);
    return true;
}

void cot_vocabulary_free(cot_vocabulary *vocabulary)
{
    free(vocabulary->entries);
    free(vocabulary->uses);
    free(vocabulary->tokens);
    free(vocabulary->slots);
    cot_buffer_free(&vocabulary->spellings);
    cot_buffer_free(&vocabulary->sort_keys);
    *vocabulary = (cot_vocabulary){0};
}
