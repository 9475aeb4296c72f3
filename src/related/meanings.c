/* Vocabularies are read from end to end, which costs a fraction of looking entries up as the
 * articles use them: once for the entries that kernels have, and once for the rest. */
#include "related/meanings.h"

#include "base/hash.h"
#include "base/pairs.h"
#include "index/reader.h"
#include "related/stretches.h"
#include "related/term_numbers.h"
#include "text/term_matrix.h"
#include "text/words.h"

enum { KERNELS_PER_PIECE = 64, ENTRIES_PER_PIECE = 4096, BATCH = 256 };

enum { MOST_RECENT = (1 << 22) - 1 };
enum { DENSE_SHARE = 3 }; /* where one in so many articles is a kernel, all terms get numbers */

/* What an entry means until it is looked up. */
enum { UNSEEN = 0, IN_KERNEL = COT_MAX_TERMS + 1 };

typedef struct {
    cot_meanings *meanings;
    const uint32_t *documents;
    cot_pairs pieces; /* block and first entry */
    cot_term_numbers numbers;
    _Atomic uint64_t
        *recent; /* by the low bits of a spelling's key: its high bits, and its number */
    size_t recent_mask;
    uint32_t wanted; /* UNSEEN or IN_KERNEL: the entries to look up now */
    bool adds;       /* and whether their terms get numbers */
} learning;

static uint32_t entry_count_of(const cot_segment *segment)
{
    return segment->kind_starts[COT_ENTRY_KINDS];
}

static uint32_t common_count_of(const cot_segment *segment)
{
    return COT_MIN(entry_count_of(segment), (uint32_t)COT_COMMON_CODES);
}

cot_status cot_seek_document(const cot_meanings *meanings, uint32_t document,
                             cot_text_cursor *cursor, cot_codes *codes, cot_error *err)
{
    if (document - cursor->first_document >= cursor->document_count) {
        uint32_t record = document, block = 0;
        const cot_segment *segment;
        if (cot_index_locate(meanings->index, &record, &block, err) != COT_OK ||
            cot_index_text(meanings->index, block, &segment, err) != COT_OK)
            return err->status;
        *cursor = (cot_text_cursor){document - record,
                                    segment->count,
                                    segment,
                                    COT_SEGMENT_COLUMN(segment, COT_TEXT_PMIDS, uint32_t),
                                    meanings->of_code[block],
                                    common_count_of(segment) + entry_count_of(segment)};
    }
    return cursor->pmids &&
                   cot_segment_codes(cursor->segment, document - cursor->first_document, codes)
               ? COT_OK
               : cot_fail_damaged(&cursor->segment->file, err);
}

/* The common entries count as the kernels', since nearly all are. */
static cot_status open_segment(void *context, cot_piece block, cot_error *err)
{
    const learning *job = context;
    const cot_segment *segment;
    cot_codes codes;
    if (cot_index_text(job->meanings->index, (uint32_t)block.number, &segment, err) != COT_OK)
        return err->status;
    if (!cot_segment_codes(segment, 0, &codes))
        return cot_fail_damaged(&segment->file, err);
    uint32_t *meanings = job->meanings->of_code[block.number] =
        cot_alloc((size_t)codes.common_count + entry_count_of(segment), sizeof *meanings);
    if (!meanings)
        return cot_fail_memory(err);
    for (uint32_t rank = 0; rank < codes.common_count; rank++) {
        if (codes.common[rank] >= entry_count_of(segment))
            return cot_fail_damaged(&segment->file, err);
        meanings[rank] = codes.common[rank];
        meanings[codes.common_count + codes.common[rank]] = job->wanted;
    }
    return COT_OK;
}

/* Until now, a common code has held its entry. */
static void finish_segment(void *context, cot_piece block)
{
    const cot_meanings *all = context;
    const cot_segment *segment = all->index->parts[block.number].text;
    uint32_t *meanings = all->of_code[block.number],
             *of_entry = meanings + common_count_of(segment);
    const cot_entry_range breaks = cot_entries_of(segment, COT_ENTRY_BREAK);
    for (uint32_t entry = breaks.first; entry < breaks.end; entry++)
        of_entry[entry] = COT_TITLE_END;
    for (uint32_t *code = meanings; code < of_entry; code++)
        *code = of_entry[*code];
}

static cot_status mark_entries(void *context, cot_piece kernels, cot_error *err)
{
    const learning *job = context;
    cot_text_cursor cursor = {0};
    for (size_t i = kernels.first; i < kernels.end; i++) {
        cot_codes found;
        if (cot_seek_document(job->meanings, job->documents[i], &cursor, &found, err) != COT_OK)
            return err->status;
        for (cot_codes codes = found; cot_codes_remain(&codes);) {
            const uint32_t code = cot_codes_take(&codes);
            if (code >= cursor.code_count)
                return cot_fail_damaged(&cursor.segment->file, err);
            if (code >= codes.common_count)
                __atomic_store_n(&cursor.meanings[code], IN_KERNEL, __ATOMIC_RELAXED);
        }
    }
    return COT_OK;
}

static bool hash_term(const cot_segment *segment, uint32_t entry, cot_bytes spelling,
                      uint64_t *hash)
{
    if (cot_entry_within(entry, cot_entries_of(segment, COT_ENTRY_WORD))) {
        char word[COT_WORD_BYTES];
        size_t length = cot_fold(spelling.data, spelling.size, word, sizeof word);
        length = cot_word_to_term(&(cot_term_options){.stem = true}, word, length);
        *hash = cot_hash(word, length, 0);
        return length > 0;
    }
    if (!cot_entry_within(entry, cot_entries_of(segment, COT_ENTRY_HEADING)))
        return false;
    const char *name = spelling.data, *tab = memrchr(name, '\t', spelling.size);
    *hash = cot_hash_of_kind(name, tab ? (size_t)(tab - name) : 0, 1);
    return true;
}

static _Atomic uint64_t *recent_slot(const learning *job, uint64_t key)
{
    return &job->recent[key & job->recent_mask];
}

/* Settles the entries whose spellings were met lately. Moves the others to the front with their
 * keys, and returns how many they are. */
static size_t recall_spellings(const learning *job, uint32_t *meanings, uint32_t *entries,
                               uint64_t *keys, size_t count)
{
    size_t left = 0;
    for (size_t i = 0; i < count; i++) {
        const uint64_t key = keys[left] = keys[i];
        const uint32_t entry = entries[left] = entries[i];
        const uint64_t held = atomic_load_explicit(recent_slot(job, key), memory_order_relaxed);
        meanings[entry] = held & COT_MAX_TERMS;
        left += (held ^ key) >> COT_TERM_BITS != 0;
    }
    return left;
}

static cot_status look_up_batch(learning *job, uint32_t block, cot_entry_range range,
                                cot_error *err)
{
    const cot_segment *segment = job->meanings->index->parts[block].text;
    uint32_t *meanings = job->meanings->of_code[block] + common_count_of(segment);
    uint32_t entries[BATCH], numbers[BATCH];
    uint64_t keys[BATCH], hashes[BATCH];
    size_t wanted = 0, count = 0;
    for (uint32_t entry = range.first; entry < range.end; entry++) {
        entries[wanted] = entry;
        wanted += meanings[entry] == job->wanted;
    }
    for (size_t i = 0; i < wanted; i++) {
        const cot_bytes spelling = cot_segment_spelling(segment, entries[i]);
        if (!spelling.data)
            return cot_fail_damaged(&segment->file, err);
        const bool is_word = cot_entry_within(entries[i], cot_entries_of(segment, COT_ENTRY_WORD));
        const bool is_heading =
            cot_entry_within(entries[i], cot_entries_of(segment, COT_ENTRY_HEADING));
        keys[i] = cot_hash_of_kind(spelling.data, spelling.size, is_word + 2U * is_heading);
        __builtin_prefetch((const void *)recent_slot(job, keys[i]));
    }
    wanted = recall_spellings(job, meanings, entries, keys, wanted);
    for (size_t i = 0; i < wanted; i++) {
        const uint32_t entry = entries[count] = entries[i];
        keys[count] = keys[i];
        meanings[entry] = COT_NO_TERM;
        count += hash_term(segment, entry, cot_segment_spelling(segment, entry), &hashes[count]);
    }
    if (!job->adds)
        cot_term_numbers_find(&job->numbers, hashes, count, numbers);
    else if (!cot_term_numbers_add(&job->numbers, hashes, count, numbers))
        return job->numbers.tables.failed
                   ? cot_fail_memory(err)
                   : cot_fail(err, COT_ERR_LIMIT,
                              "the kernel documents use over %d different words", COT_MAX_TERMS);
    for (size_t i = 0; i < count; i++) {
        meanings[entries[i]] = numbers[i];
        atomic_store_explicit(recent_slot(job, keys[i]),
                              keys[i] >> COT_TERM_BITS << COT_TERM_BITS | numbers[i],
                              memory_order_relaxed);
    }
    return COT_OK;
}

static cot_status look_up_piece(void *context, cot_piece piece, cot_error *err)
{
    learning *job = context;
    const uint32_t block = cot_pair_first(job->pieces.items[piece.number]);
    const uint32_t start = cot_pair_second(job->pieces.items[piece.number]);
    const uint32_t end =
        COT_MIN(start + ENTRIES_PER_PIECE, entry_count_of(job->meanings->index->parts[block].text));
    for (uint32_t first = start; first < end; first += BATCH)
        if (look_up_batch(job, block, (cot_entry_range){first, COT_MIN(first + BATCH, end)}, err) !=
            COT_OK)
            return err->status;
    return COT_OK;
}

static cot_status learn(learning *job, uint32_t count, cot_error *err)
{
    const cot_index *index = job->meanings->index;
    const uint32_t span = index->facts.document_count;
    if (cot_share_fallible(index->facts.block_count, 1, open_segment, job, err) != COT_OK)
        return err->status;
    for (uint32_t block = 0; block < index->facts.block_count; block++)
        for (uint32_t entry = 0; entry < entry_count_of(index->parts[block].text);
             entry += ENTRIES_PER_PIECE)
            cot_pairs_add(&job->pieces, block, entry);
    job->recent_mask =
        SIZE_MAX >>
        __builtin_clzll(COT_MIN(job->pieces.count * ENTRIES_PER_PIECE / 4, MOST_RECENT) | 1);
    job->recent = cot_alloc_sparse(job->recent_mask + 1, sizeof *job->recent);
    if (job->pieces.failed || !job->recent)
        return cot_fail_memory(err);
    const cot_walk kernels = {count, KERNELS_PER_PIECE, span, mark_entries, job};
    const cot_walk entries = {job->pieces.count, 1, span, look_up_piece, job};
    if (job->wanted == IN_KERNEL) {
        if (cot_walk_index(index, kernels, err) != COT_OK ||
            cot_walk_index(index, entries, err) != COT_OK)
            return err->status;
        job->wanted = UNSEEN;
        job->adds = false;
    }
    if (cot_walk_index(index, entries, err) != COT_OK)
        return err->status;
    cot_share(index->facts.block_count, 1, finish_segment, job->meanings);
    return COT_OK;
}

cot_status cot_meanings_learn(const cot_index *index, const uint32_t *kernel_documents,
                              uint32_t count, cot_meanings *meanings, cot_error *err)
{
    *meanings = (cot_meanings){index, cot_alloc(index->facts.block_count, sizeof(uint32_t *))};
    const bool takes_all = count >= index->facts.document_count / DENSE_SHARE;
    learning job = {meanings, kernel_documents, .wanted = takes_all ? UNSEEN : IN_KERNEL,
                    .adds = true};
    const cot_status status = meanings->of_code ? learn(&job, count, err) : cot_fail_memory(err);
    meanings->term_count = job.numbers.count + 1;
    cot_term_numbers_free(&job.numbers);
    free((void *)job.recent);
    cot_pairs_free(&job.pieces);
    return status;
}

void cot_meanings_free(cot_meanings *meanings)
{
    for (uint32_t b = 0; meanings->of_code && b < meanings->index->facts.block_count; b++)
        free(meanings->of_code[b]);
    free(meanings->of_code);
    *meanings = (cot_meanings){0};
}
