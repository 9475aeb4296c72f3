/* An article is never spelled out: each entry of a block's vocabulary is hashed, and remembered. */
#include "evidence/word_sets.h"

#include "base/hash.h"
#include "evidence/index_pass.h"
#include "index/reader.h"
#include "text/words.h"

#include <stdlib.h>

enum { LEAST_PIECE_ARTICLES = 2048, MOST_PIECE_ARTICLES = 16384, REMEMBERED = 1 << 16 };
enum { KEY_WORDS = COT_WORD_KEYS / 64, NO_KEY = COT_WORD_KEYS, KEY_BITS = 19, ENTRY_BITS = 26 };

typedef struct {
    const cot_index *index;
    const cot_ledger *ledger;
    uint32_t (*weigh)(const void *context, uint32_t article);
    const void *context;
    cot_word_sets *words;
} reading;

/* One thread's. */
typedef struct {
    const cot_segment *segment;
    uint32_t block;
    uint64_t remembered[REMEMBERED]; /* 1 + a block, an entry, and its key */
    /* The open article's keys, and which words of those are in use. The last of each is idle. */
    uint64_t keys[KEY_WORDS + 1], used[KEY_WORDS / 64 + 1];
    uint32_t *entries;
    uint16_t *steps;
    size_t entry_capacity, step_count, step_capacity;
} desk;

/* COT_NONE for damage. */
static uint32_t hash_entry(const cot_segment *segment, uint32_t entry)
{
    const cot_bytes spelling = cot_segment_spelling(segment, entry);
    if (!spelling.data)
        return COT_NONE;
    char folded[COT_WORD_BYTES];
    const size_t length = cot_fold(spelling.data, spelling.size, folded, sizeof folded);
    return folded[0] <= '9' && strspn(folded, "0123456789") == length
               ? NO_KEY
               : (uint32_t)(cot_hash(folded, length, 0) % COT_WORD_KEYS);
}

static uint64_t *memory_of(desk *d, uint32_t entry)
{
    return &d->remembered[(entry + d->block * 40503) % REMEMBERED];
}

static bool mark_keys(desk *d, cot_codes codes)
{
    size_t count = 0;
    while (cot_codes_remain(&codes)) {
        const uint32_t entry = d->entries[count] = cot_codes_next(&codes);
        __builtin_prefetch(memory_of(d, entry));
        count += entry < d->segment->kind_starts[COT_ENTRY_GAP];
    }
    for (const uint32_t *entry = d->entries; entry < d->entries + count; entry++) {
        uint64_t *known = memory_of(d, *entry);
        const uint64_t name = ((uint64_t)d->block + 1) << ENTRY_BITS | *entry;
        if (*known >> KEY_BITS != name) {
            const uint32_t hash = hash_entry(d->segment, *entry);
            if (hash == COT_NONE)
                return false;
            *known = name << KEY_BITS | hash;
        }
        const uint32_t key = *known % (1 << KEY_BITS);
        d->keys[key / 64] |= (uint64_t)1 << key % 64;
        d->used[key / 64 / 64] |= (uint64_t)1 << key / 64 % 64;
    }
    return codes.tail == codes.tails_end;
}

/* Clears the marks. A word of marks seldom holds a second key, so that loop is well predicted. */
static void list_steps(desk *d)
{
    uint16_t *next = d->steps + d->step_count;
    uint32_t last = 0;
    for (uint32_t i = 0; i < KEY_WORDS / 64; i++) {
        for (uint64_t used = d->used[i]; used != 0; used &= used - 1) {
            const uint32_t word = 64 * i + (uint32_t)__builtin_ctzll(used);
            for (uint64_t keys = d->keys[word]; keys != 0; keys &= keys - 1) {
                const uint32_t key = 64 * word + (uint32_t)__builtin_ctzll(keys);
                for (; key - last >= COT_LONGEST_STEP; last += COT_LONGEST_STEP)
                    *next++ = COT_LONGEST_STEP;
                *next++ = (uint16_t)(key - last);
                last = key;
            }
            d->keys[word] = 0;
        }
        d->used[i] = 0;
    }
    d->step_count = (size_t)(next - d->steps);
}

static cot_status read_article(const cot_index *index, uint32_t document, desk *d, cot_error *err)
{
    if (cot_index_locate(index, &document, &d->block, err) != COT_OK ||
        cot_index_text(index, d->block, &d->segment, err) != COT_OK)
        return err->status;
    const cot_segment *segment = d->segment;
    cot_codes codes;
    if (!cot_segment_codes(segment, document, &codes))
        return cot_fail_damaged(&segment->file, err);
    const size_t most = (size_t)(codes.leads_end - codes.lead) + COT_WORD_KEYS / COT_LONGEST_STEP;
    if (!COT_RESERVE(d->entries, d->entry_capacity, most) ||
        !COT_RESERVE(d->steps, d->step_capacity, d->step_count + most))
        return cot_fail_memory(err);
    if (!mark_keys(d, codes))
        return cot_fail_damaged(&segment->file, err);
    list_steps(d);
    return COT_OK;
}

static cot_status keep_steps(const desk *d, cot_piece piece, cot_word_sets *words, cot_error *err)
{
    const uint16_t *steps = cot_pool_copy(&words->pool, d->steps, d->step_count, sizeof *steps);
    if (!steps)
        return cot_fail_memory(err);
    for (size_t at = piece.first; at < piece.end; steps += words->sets[at++].step_count)
        words->sets[at].steps = steps;
#pragma omp atomic
    words->step_count += d->step_count;
    return COT_OK;
}

static cot_status read_piece(void *context, cot_piece piece, cot_error *err)
{
    const reading *r = context;
    desk *d = cot_alloc(1, sizeof *d);
    if (!d)
        return cot_fail_memory(err);
    cot_status status = COT_OK;
    for (uint32_t at = (uint32_t)piece.first; at < piece.end && status == COT_OK; at++) {
        cot_word_set *set = &r->words->sets[at];
        const size_t before = d->step_count;
        if ((set->weight = r->weigh(r->context, at)) > 0)
            status = read_article(r->index, r->ledger->articles[at].document, d, err);
        set->step_count = (uint32_t)(d->step_count - before);
    }
    if (status == COT_OK)
        status = keep_steps(d, piece, r->words, err);
    free(d->entries);
    free(d->steps);
    free(d);
    return status;
}

static uint32_t document_of(const void *context, size_t article)
{
    return ((const reading *)context)->ledger->articles[article].document;
}

cot_status cot_word_sets_read(const cot_index *index, const cot_ledger *ledger,
                              uint32_t (*weigh)(const void *context, uint32_t article),
                              const void *context, cot_word_sets *words, cot_error *err)
{
    const size_t count = ledger->article_count;
    if (!(words->sets = cot_alloc(count, sizeof *words->sets)))
        return cot_fail_memory(err);
    const size_t piece_size =
        COT_MIN(cot_piece_size(count, LEAST_PIECE_ARTICLES), MOST_PIECE_ARTICLES);
    reading r = {index, ledger, weigh, context, words};
    return cot_pass_over_index(
        &(cot_index_pass){index, count, piece_size, document_of, read_piece, &r}, err);
}

void cot_word_sets_free(cot_word_sets *words)
{
    free(words->sets);
    cot_pool_free(&words->pool);
    *words = (cot_word_sets){0};
}
