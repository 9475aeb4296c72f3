/* Splitting a text quickly: its runs are found by vectors, and most were split before. */
#include "base/memory.h"
#include "tagger/atoms.h"
#include "text/byte_vector.h"

#include <pthread.h>
#include <stdlib.h>

enum { SEEN_BITS = 16, MAX_PREFETCHED_RUNS = 1024 };

/* A word that was split before and made one plain atom. It is laid out as an atom's last 16 bytes,
 * with 40 bits of its hash in those that are spare or are filled in later. */
typedef struct cot_seen_word {
    uint64_t stem_and_roles, rest;
} seen_word;

_Static_assert(sizeof(cot_atom) == offsetof(cot_atom, stem) + sizeof(seen_word), "see above");

static inline seen_word end_of(const cot_atom *atom)
{
    seen_word end;
    memcpy(&end, (const char *)atom + offsetof(cot_atom, stem), sizeof end);
    return end;
}

static inline uint64_t hash_bits(void)
{
    return end_of(&(cot_atom){.gap = UINT16_MAX, .key_length = UINT8_MAX, .spare = UINT16_MAX})
        .rest;
}

static inline seen_word *seen_of(seen_word *seen, uint64_t hash)
{
    return &seen[hash & ((1 << SEEN_BITS) - 1)];
}

static inline bool is_new(const seen_word *seen, uint64_t hash)
{
    return (seen->rest ^ hash) & hash_bits();
}

/* The a of "IL-1a" and "a-catenin" is no article. */
static inline uint32_t without_attached_stop(uint32_t roles, size_t length, unsigned gap, char next)
{
    const uint32_t attached = (length == 1) & ((next != ' ') | !(gap & COT_GAP_SPACE));
    return roles & ~(attached * COT_WORD_STOP);
}

/* Copies and folds the text, and lists where its runs of letters and of digits start and end. */
COT_WIDE static size_t find_runs(cot_atoms *atoms, const char *text, uint32_t *starts,
                                 uint32_t *ends)
{
    const size_t length = atoms->length;
    char *restrict copy = atoms->text, *restrict keys = atoms->keys;
    memcpy(copy, text, length);
    memset(copy + length, 0, COT_TEXT_PADDING);
    memset(keys + length, 0, COT_TEXT_PADDING);
    uint32_t *next_start = starts;
    uint64_t earlier_letters = 0, earlier_digits = 0;
    for (uint32_t base = 0; base <= length; base += 64) {
        uint64_t letters = 0, digits = 0;
        for (unsigned lane = 0; lane < 64; lane += VECTOR_BYTES) {
            const byte_vector folded = in_lower_case(load_bytes(copy + base + lane));
            memcpy(keys + base + lane, &folded, sizeof folded);
            letters |= (uint64_t)lane_bits(bytes_within(folded, 'a', 'z')) << lane;
            digits |= (uint64_t)lane_bits(bytes_within(folded, '0', '9')) << lane;
        }
        const uint64_t after_letter = letters << 1 | earlier_letters >> 63,
                       after_digit = digits << 1 | earlier_digits >> 63;
        next_start =
            list_places(next_start, (letters & ~after_letter) | (digits & ~after_digit), base);
        ends = list_places(ends, (after_letter & ~letters) | (after_digit & ~digits), base);
        earlier_letters = letters;
        earlier_digits = digits;
    }
    return (size_t)(next_start - starts);
}

/* For a run that is new, follows an unusual gap, is respelt, or holds several atoms. */
static __attribute__((noinline)) void add_new_run(cot_atoms *atoms, uint32_t start, uint32_t end,
                                                  unsigned gap, uint64_t hash)
{
    const uint32_t before = atoms->count;
    cot_add_run(atoms, start, end, gap);
    cot_atom *atom = &atoms->items[atoms->count - 1];
    if (atoms->count == before + 1 && end - start <= VECTOR_BYTES &&
        !(atom->roles & COT_WORD_RESPELT)) {
        seen_word *seen = seen_of(atoms->seen, hash);
        *seen = end_of(atom);
        seen->rest ^= (seen->rest ^ hash) & hash_bits();
    }
    atom->end = end;
    atom->roles =
        without_attached_stop(atom->roles, atom->end - atom->start, atom->gap, atoms->text[end]);
}

/* Starts the loads that cot_add_run will wait for. GCC drops a call that only prefetches. */
static inline __attribute__((always_inline)) void prefetch_new_words(const cot_atoms *atoms,
                                                                     const uint32_t *starts,
                                                                     const uint32_t *ends,
                                                                     size_t count)
{
    uint32_t fresh[MAX_PREFETCHED_RUNS];
    size_t fresh_count = 0;
    for (uint32_t run = 0; run < COT_MIN(count, MAX_PREFETCHED_RUNS); run++) {
        const uint64_t hash = atoms->hashes[run];
        fresh[fresh_count] = run;
        fresh_count += is_new(seen_of(atoms->seen, hash), hash);
    }
    for (size_t i = 0; i < fresh_count; i++) {
        const uint32_t start = starts[fresh[i]], end = ends[fresh[i]];
        const uint32_t plural = (end - start > 3) & (atoms->text[end - 1] == 's');
        const uint32_t stem = cot_stem_of(atoms->keys + start, COT_MIN(end - start - plural, 16));
        __builtin_prefetch(&atoms->abilities[cot_stem_slot(stem)]);
        __builtin_prefetch(&atoms->model->word_index[stem >> (32 - COT_WORD_INDEX_BITS)]);
        __builtin_prefetch(cot_word_slot_of(stem, 0));
        __builtin_prefetch(cot_word_slot_of(stem, 1));
    }
}

_Static_assert(COT_WORD_STOP == 1, "reuse_word compares it with a length");

static inline bool is_seen(const seen_word *seen, uint64_t hash, size_t length)
{
    return !is_new(seen, hash) && length <= 16;
}

static inline void reuse_word(cot_atom *atom, const seen_word *seen, const uint8_t *text,
                              size_t start, size_t end, unsigned gap)
{
    memcpy((char *)atom + offsetof(cot_atom, stem), seen, sizeof *seen);
    atom->start = (uint32_t)start;
    atom->end = (uint32_t)end;
    atom->gap = (uint16_t)gap;
    atom->key_length = (uint8_t)(end - start);
    if (__builtin_expect(end - start == (atom->roles & COT_WORD_STOP), 0)) /* one letter long */
        atom->roles = without_attached_stop(atom->roles, 1, gap, (char)text[end]);
}

static inline unsigned short_gap(const uint8_t *text, size_t start, size_t end)
{
    return cot_gap_of_byte[text[start]] | cot_gap_of_byte[text[(start + end) / 2]];
}

/* Most words have been seen before and follow a plain gap. Returns the first run that does not.
 * Without calls, everything stays in registers. */
static __attribute__((noinline)) size_t add_seen_runs(cot_atoms *atoms, const uint32_t *starts,
                                                      const uint32_t *ends, size_t run,
                                                      size_t count)
{
    const uint8_t *text = (const uint8_t *)atoms->text;
    seen_word *seen_words = atoms->seen;
    const uint64_t *hashes = atoms->hashes;
    cot_atom *atom = atoms->items + atoms->count;
    const size_t first = run;
    for (size_t done = run ? ends[run - 1] : 0; run < count; done = ends[run++], atom++) {
        const size_t start = starts[run], end = ends[run];
        const seen_word *seen = seen_of(seen_words, hashes[run]);
        const unsigned gap = short_gap(text, done, start);
        if (start - done > 2 || gap & COT_GAP_UNICODE || !is_seen(seen, hashes[run], end - start))
            break;
        reuse_word(atom, seen, text, start, end, cot_with_sentence_end(gap));
    }
    atoms->count += (uint32_t)(run - first);
    return run;
}

static void add_runs(cot_atoms *atoms, const uint32_t *starts, const uint32_t *ends, size_t count)
{
    const uint8_t *text = (const uint8_t *)atoms->text;
    seen_word *seen_words = atoms->seen;
    uint64_t *hashes = atoms->hashes;
    for (size_t run = 0; run < count; run++) {
        hashes[run] =
            cot_key_hash((const char *)text + starts[run], COT_MIN(ends[run] - starts[run], 16));
        __builtin_prefetch(seen_of(seen_words, hashes[run]));
    }
    if (atoms->abilities)
        prefetch_new_words(atoms, starts, ends, count);
    atoms->count = 0;
    for (size_t run = 0; (run = add_seen_runs(atoms, starts, ends, run, count)) < count; run++) {
        const uint32_t done = run ? ends[run - 1] : 0, start = starts[run], end = ends[run];
        unsigned gap = short_gap(text, done, start);
        if (start - done > 2 || gap & COT_GAP_UNICODE)
            gap = cot_read_gap(atoms, done, start);
        gap = cot_with_sentence_end(gap);
        const seen_word *seen = seen_of(seen_words, hashes[run]);
        if (is_seen(seen, hashes[run], end - start))
            reuse_word(&atoms->items[atoms->count++], seen, text, start, end, gap);
        else
            add_new_run(atoms, start, end, gap, hashes[run]);
    }
}

bool cot_atoms_split(cot_atoms *atoms, const char *text, size_t length)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    if (!atoms->seen) {
        pthread_once(&once, cot_runs_prepare);
        atoms->seen = cot_alloc(1 << SEEN_BITS, sizeof *atoms->seen);
    }
    const size_t padded = length + COT_TEXT_PADDING;
    if (!atoms->seen || !COT_RESERVE(atoms->text, atoms->text_capacity, 2 * padded) ||
        !COT_RESERVE(atoms->edges, atoms->edge_capacity, 2 * padded) ||
        !COT_RESERVE(atoms->items, atoms->capacity, length + 2))
        return false;
    atoms->keys = atoms->text + padded;
    atoms->length = length;
    uint32_t *starts = atoms->edges, *ends = atoms->edges + padded;
    const size_t runs = find_runs(atoms, text, starts, ends);
    if (!COT_RESERVE(atoms->hashes, atoms->hash_capacity, runs))
        return false;
    add_runs(atoms, starts, ends, runs);

    const unsigned gap = cot_read_gap(atoms, runs ? ends[runs - 1] : 0, length) | COT_GAP_BREAK;
    const cot_atom end = {(uint32_t)length, (uint32_t)length, .gap = (uint16_t)gap,
                          .shape = COT_ATOM_FOREIGN};
    atoms->items[atoms->count] = atoms->items[atoms->count + 1] = end;
    atoms->items[0].gap |= COT_GAP_BREAK;
    return true;
}

void cot_atoms_use(cot_atoms *atoms, const uint8_t *abilities, const cot_model *model)
{
    atoms->model = model;
    free(atoms->seen);
    atoms->seen = NULL;
    atoms->abilities = abilities;
}

void cot_atoms_free(cot_atoms *atoms)
{
    free(atoms->items);
    free(atoms->text);
    free(atoms->edges);
    free(atoms->seen);
    free(atoms->hashes);
    *atoms = (cot_atoms){0};
}
