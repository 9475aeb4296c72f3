/* Two passes: the first marks the titles' phrases in a bit set, and the second lists their uses. */
#include "result/phrase_uses.h"

#include "base/hash.h"
#include "base/pairs.h"
#include "base/sort.h"
#include "evidence/index_pass.h"
#include "index/reader.h"

#include <stdatomic.h>
#include <stdlib.h>

enum { PIECE_ROWS = 64, MARK_WORDS_PER_ROW = 8 };

typedef struct {
    cot_phrase_uses *sample;
    _Atomic(uint64_t) *marks;
    uint64_t *order;   /* document and row */
    size_t mark_words; /* a power of two */
} finder;

typedef struct {
    const finder *shared;
    cot_pairs uses;
} collector;

uint64_t cot_phrase_hash(const cot_phrase *phrase)
{
    return (cot_hash(phrase->key, phrase->key_length, 0) | (COT_USE_FLAGS + 1)) &
           ~(uint64_t)COT_USE_FLAGS;
}

static size_t power_of_two_above(size_t count)
{
    size_t power = 1;
    while (power <= count)
        power *= 2;
    return power;
}

cot_phrase_table cot_phrase_table_make(size_t most_hashes, cot_arena *arena)
{
    const size_t size = power_of_two_above(4 * most_hashes);
    return (cot_phrase_table){cot_arena_alloc(arena, size, sizeof(uint64_t)), size};
}

static cot_status visit_text(const cot_phrase_uses *sample, uint32_t document,
                             const cot_article *text, cot_index_reader *reader,
                             cot_phrase_visitor *visit, void *context, cot_error *err)
{
    if (cot_index_read_mentions(sample->index, document, reader, err) != COT_OK)
        return err->status;
    const cot_tagged_article tagged = {text, .mentions = reader->mentions,
                                       .mention_count = reader->mention_count};
    cot_find_phrases(&sample->lexicon, &tagged, visit, context);
    return COT_OK;
}

cot_status cot_visit_row(const cot_phrase_uses *sample, uint32_t row, cot_index_reader *reader,
                         cot_phrase_visitor *visit, void *context, cot_error *err)
{
    const uint32_t document = sample->rows[row].document;
    if (document == COT_NONE)
        return COT_OK;
    if (cot_index_read(sample->index, document, reader, err) != COT_OK)
        return err->status;
    return visit_text(sample, document, &reader->article, reader, visit, context, err);
}

cot_status cot_visit_title(const cot_phrase_uses *sample, uint32_t row, cot_index_reader *reader,
                           cot_phrase_visitor *visit, void *context, cot_error *err)
{
    const cot_sampled_article *own = &sample->rows[row];
    const cot_article title = {
        .text = own->title, .title_length = own->title_length, .text_length = own->title_length};
    return own->document == COT_NONE
               ? COT_OK
               : visit_text(sample, own->document, &title, reader, visit, context, err);
}

static cot_status find_documents(void *context, cot_piece piece, cot_error *err)
{
    const finder *f = context;
    uint32_t block = 0;
    for (uint32_t row = (uint32_t)piece.first; row < piece.end; row++) {
        uint32_t *document = &f->sample->rows[row].document;
        if (cot_index_find_from(f->sample->index, &block, f->sample->pmids[row], document, err) !=
            COT_OK)
            return err->status;
        f->order[row] = cot_pair(*document, row);
    }
    return COT_OK;
}

static uint32_t document_of(const void *context, size_t turn)
{
    return cot_pair_first(((const finder *)context)->order[turn]);
}

static _Atomic(uint64_t) *word_of(const finder *f, uint64_t use)
{
    return &f->marks[use >> 32 & (f->mark_words - 1)];
}

static uint64_t bits_of(uint64_t use)
{
    return (uint64_t)1 << (use >> 8 & 63) | (uint64_t)1 << (use >> 14 & 63);
}

static bool is_marked(const finder *f, uint64_t use)
{
    return (~atomic_load_explicit(word_of(f, use), memory_order_relaxed) & bits_of(use)) == 0;
}

static void collect(void *context, const cot_phrase *phrase)
{
    collector *c = context;
    const uint64_t use = cot_phrase_hash(phrase) | (phrase->in_title ? COT_USE_IN_TITLE : 0) |
                         (phrase->stands_alone ? COT_USE_ALONE : 0);
    __builtin_prefetch(word_of(c->shared, use));
    cot_pairs_add(&c->uses, cot_pair_first(use), cot_pair_second(use));
}

static cot_status mark_title(collector *c, uint32_t row, cot_index_reader *reader, cot_error *err)
{
    cot_phrase_uses *sample = c->shared->sample;
    cot_sampled_article *own = &sample->rows[row];
    if (cot_index_read(sample->index, own->document, reader, err) != COT_OK)
        return err->status;
    own->title_length = (uint32_t)reader->article.title_length;
    if (!(own->title = cot_pool_copy(&sample->pool, reader->article.text, own->title_length, 1)))
        return cot_fail_memory(err);
    if (cot_visit_title(sample, row, reader, collect, c, err) != COT_OK)
        return err->status;
    for (size_t i = 0; i < c->uses.count; i++)
        if (!is_marked(c->shared, c->uses.items[i]))
            atomic_fetch_or_explicit(word_of(c->shared, c->uses.items[i]),
                                     bits_of(c->uses.items[i]), memory_order_relaxed);
    return COT_OK;
}

static cot_status list_uses(collector *c, uint32_t row, cot_index_reader *reader, cot_error *err)
{
    cot_phrase_uses *sample = c->shared->sample;
    cot_sampled_article *own = &sample->rows[row];
    if (cot_visit_row(sample, row, reader, collect, c, err) != COT_OK)
        return err->status;
    uint64_t *uses = c->uses.items;
    size_t count = 0;
    for (size_t i = 0; i < c->uses.count; i++)
        count += is_marked(c->shared, uses[count] = uses[i]);
    cot_sort_u64(uses, count);
    for (size_t i = 0; i < count; i++)
        if (own->use_count > 0 && (uses[own->use_count - 1] ^ uses[i]) <= COT_USE_FLAGS)
            uses[own->use_count - 1] |= uses[i];
        else
            uses[own->use_count++] = uses[i];
    own->uses = cot_pool_copy(&sample->pool, uses, own->use_count, sizeof *uses);
    return own->uses ? COT_OK : cot_fail_memory(err);
}

static cot_status read_rows(void *context, cot_piece piece, cot_error *err)
{
    collector c = {context};
    const cot_sampled_article *rows = c.shared->sample->rows;
    cot_index_reader reader = {0};
    cot_status status = COT_OK;
    for (size_t turn = piece.first; turn < piece.end && status == COT_OK; turn++) {
        const uint32_t row = cot_pair_second(c.shared->order[turn]);
        c.uses.count = 0;
        status = (rows[row].title ? list_uses : mark_title)(&c, row, &reader, err);
    }
    if (status == COT_OK && c.uses.failed)
        status = cot_fail_memory(err);
    cot_index_reader_free(&reader);
    cot_pairs_free(&c.uses);
    return status;
}

cot_status cot_phrase_uses_find(cot_phrase_uses *sample, cot_error *err)
{
    const size_t count = sample->row_count;
    finder f = {sample, .mark_words = power_of_two_above(MARK_WORDS_PER_ROW * count)};
    f.marks = cot_alloc(f.mark_words, sizeof *f.marks);
    f.order = cot_alloc(count, sizeof *f.order);
    sample->rows = cot_alloc(count, sizeof *sample->rows);
    cot_status status = f.marks && f.order && sample->rows
                            ? cot_phrase_lexicon_load(&sample->lexicon, err)
                            : cot_fail_memory(err);
    if (status == COT_OK)
        status =
            cot_share_fallible(count, cot_piece_size(count, PIECE_ROWS), find_documents, &f, err);
    if (status == COT_OK && !cot_sort_shared(f.order, count))
        status = cot_fail_memory(err);
    const size_t known =
        status == COT_OK ? cot_lower_bound_u64(f.order, count, cot_pair(COT_NONE, 0)) : 0;
    for (int pass = 0; pass < 2 && status == COT_OK; pass++)
        status = cot_pass_over_index(
            &(cot_index_pass){sample->index, known, PIECE_ROWS, document_of, read_rows, &f}, err);
    free((void *)f.marks);
    free(f.order);
    return status;
}

void cot_phrase_uses_free(cot_phrase_uses *sample)
{
    free(sample->rows);
    cot_phrase_lexicon_free(&sample->lexicon);
    cot_pool_free(&sample->pool);
}
