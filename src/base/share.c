#include "base/share.h"

#include "base/buffer.h"
#include "base/memory.h"
#include "base/sort.h"

#include <fcntl.h>
#include <omp.h>
#include <stdlib.h>
#include <string.h>
#include <sys/uio.h>

/* A wave has two pieces for each thread, within these bounds: one file's must outlast the pieces
 * of others that are queued between them. */
enum { LEAST_WAVE_PIECES = 8, MOST_WAVE_PIECES = 128 };
enum {
    LEAST_DEALT_VALUES = 1 << 14,
    LEAST_VALUES_PER_KEY = 2,
    TOUCHED_BYTES = 1 << 20,
    PAGE = 4096
};
enum { PIECES_PER_THREAD = 4, PIECE_COUNTS = 1 << 15, LINE_PLACES = 8 };

static cot_piece piece_at(size_t number, size_t count, size_t piece_size)
{
    return (cot_piece){number, number * piece_size, COT_MIN(count, (number + 1) * piece_size)};
}

size_t cot_piece_size(size_t count, size_t least)
{
    return COT_MAX(cot_piece_count(count, PIECES_PER_THREAD * (size_t)omp_get_max_threads()),
                   least);
}

/* The first piece is spawned last, as a waiting thread begins with its newest task. libomp passes a
 * finished task's memory to other threads unseen by ThreadSanitizer, which takes that for a race.
 */
__attribute__((no_sanitize("thread"))) static void
spawn_pieces(size_t count, size_t piece_size, void (*work)(void *context, cot_piece piece),
             void *context)
{
    const size_t piece_count = cot_piece_count(count, piece_size);
    for (size_t i = 1; i <= piece_count; i++) {
#pragma omp task firstprivate(work) /* clang 14 crashes if left to infer it */
        work(context, piece_at(i % piece_count, count, piece_size));
    }
#pragma omp taskwait
}

void cot_share(size_t count, size_t piece_size, void (*work)(void *context, cot_piece piece),
               void *context)
{
    const size_t piece_count = cot_piece_count(count, piece_size);
    if (piece_count == 0)
        return;
    if (piece_count == 1) {
        work(context, piece_at(0, count, piece_size));
    } else if (omp_get_level() > 0) {
        spawn_pieces(count, piece_size, work, context);
    } else {
#pragma omp parallel for schedule(dynamic)
        for (size_t i = 0; i < piece_count; i++)
            work(context, piece_at(i, count, piece_size));
    }
}

typedef struct {
    cot_status (*work)(void *context, cot_piece piece, cot_error *err);
    void *context;
    cot_error failure;
} attempt;

static void try_piece(void *context, cot_piece piece)
{
    attempt *shared = context;
    cot_error own;
    if (cot_error_shared_status(&shared->failure) == COT_OK &&
        shared->work(shared->context, piece, &own) != COT_OK)
        cot_error_share(&shared->failure, &own);
}

cot_status cot_share_fallible(size_t count, size_t piece_size,
                              cot_status (*work)(void *context, cot_piece piece, cot_error *err),
                              void *context, cot_error *err)
{
    attempt shared = {work, context};
    cot_share(count, piece_size, try_piece, &shared);
    if (shared.failure.status != COT_OK)
        *err = shared.failure;
    return shared.failure.status;
}

static void touch_pages(void *areas, cot_piece piece)
{
    const cot_area *area = areas;
    size_t first = piece.number * TOUCHED_BYTES;
    for (; first >= area->bytes; area++)
        first -= cot_piece_count(area->bytes, TOUCHED_BYTES) * TOUCHED_BYTES;
    for (size_t at = first; at < COT_MIN(first + TOUCHED_BYTES, area->bytes); at += PAGE)
        ((volatile char *)area->start)[at] = 0;
}

void cot_touch(const cot_area *areas, size_t count)
{
    size_t piece_count = 0;
    for (size_t i = 0; i < count; i++)
        piece_count += cot_piece_count(areas[i].bytes, TOUCHED_BYTES);
    if (piece_count > 2 * count)
        cot_share(piece_count, 1, touch_pages, (void *)areas);
}

void *cot_alloc_dealt(size_t count, size_t size)
{
    void *block = cot_alloc(count, size);
    if (block)
        cot_touch(&(cot_area){block, count * size}, 1);
    return block;
}

typedef struct {
    const cot_dealing *dealing;
    uint64_t *starts;
    size_t piece_count, stride; /* no two pieces count in one cache line */
    uint64_t *places;           /* by piece, then by key */
    bool filling;
} dealer;

static void deal_piece(void *context, cot_piece piece)
{
    const dealer *d = context;
    uint64_t *own = d->places + piece.number * d->stride;
    for (size_t key = 0; d->filling && key < d->dealing->key_count; key++)
        own[key] += d->starts[key];
    d->dealing->deal(d->dealing->context, piece, own, d->filling);
}

/* Turns each piece's counts into its places among the values of their keys. */
static void sum_counts(void *context, cot_piece keys)
{
    const dealer *d = context;
    for (uint64_t *own = d->places; own < d->places + d->piece_count * d->stride; own += d->stride)
        for (size_t key = keys.first; key < keys.end; key++) {
            d->starts[key + 1] += own[key];
            own[key] = d->starts[key + 1] - own[key];
        }
}

uint64_t *cot_deal(const cot_dealing *dealing)
{
    const size_t keys = dealing->key_count;
    const size_t worthwhile =
        dealing->value_count / COT_MAX(LEAST_VALUES_PER_KEY * keys, LEAST_DEALT_VALUES);
    const size_t pieces = COT_MIN(worthwhile + 1, (size_t)omp_get_max_threads());
    const size_t piece_size = dealing->item_count / pieces + 1;
    dealer d = {dealing, cot_alloc(keys + 1, sizeof *d.starts), pieces, keys + LINE_PLACES};
    if (!d.starts || !(d.places = cot_alloc(pieces * d.stride, sizeof *d.places))) {
        free(d.starts);
        return NULL;
    }
    cot_share(dealing->item_count, piece_size, deal_piece, &d);
    cot_share(keys, PIECE_COUNTS / pieces + 1, sum_counts, &d);
    for (size_t key = 0; key < keys; key++)
        d.starts[key + 1] += d.starts[key];
    d.filling = true;
    cot_share(dealing->item_count, piece_size, deal_piece, &d);
    free(d.places);
    return d.starts;
}

enum { SORT_RANGES = 256, SAMPLES_PER_RANGE = 8 };

typedef struct {
    uint64_t *values, *dealt, *starts;
    uint64_t bounds[SORT_RANGES - 1];
} sorter;

static void deal_values(void *context, cot_piece piece, uint64_t *places, bool filling)
{
    const sorter *s = context;
    for (size_t i = piece.first; i < piece.end; i++) {
        size_t range = 0;
        for (size_t step = SORT_RANGES / 2; step > 0; step /= 2)
            range += s->bounds[range + step - 1] <= s->values[i] ? step : 0;
        const uint64_t place = places[range]++;
        if (filling)
            s->dealt[place] = s->values[i];
    }
}

static void sort_range(void *context, cot_piece range)
{
    const sorter *s = context;
    const size_t start = s->starts[range.first], count = s->starts[range.end] - start;
    cot_sort_u64(s->dealt + start, count);
    memcpy(s->values + start, s->dealt + start, count * sizeof *s->values);
}

bool cot_sort_shared(uint64_t *values, size_t count)
{
    if (count < LEAST_DEALT_VALUES || omp_get_max_threads() == 1) {
        cot_sort_u64(values, count);
        return true;
    }
    sorter s = {values, cot_alloc_dealt(count, sizeof *s.dealt)};
    uint64_t sample[SORT_RANGES * SAMPLES_PER_RANGE];
    for (size_t i = 0; i < COT_COUNT(sample); i++)
        sample[i] = values[i * count / COT_COUNT(sample)];
    cot_sort_u64(sample, COT_COUNT(sample));
    for (size_t i = 0; i < COT_COUNT(s.bounds); i++)
        s.bounds[i] = sample[(i + 1) * SAMPLES_PER_RANGE];
    s.starts =
        s.dealt ? cot_deal(&(cot_dealing){count, count, SORT_RANGES, deal_values, &s}) : NULL;
    const bool is_dealt = s.starts != NULL;
    if (is_dealt)
        cot_share(SORT_RANGES, 1, sort_range, &s);
    free(s.starts);
    free(s.dealt);
    return is_dealt;
}

typedef struct {
    bool (*passes)(const void *context, size_t item);
    const void *context;
    uint64_t *passed; /* a bit for each item */
    size_t *starts;   /* by piece */
    uint32_t *picked;
} picker;

static void test_items(void *context, cot_piece piece)
{
    const picker *p = context;
    size_t count = 0;
    for (size_t first = piece.first; first < piece.end; first += 64) {
        uint64_t bits = 0;
        for (size_t i = first; i < COT_MIN(first + 64, piece.end); i++)
            bits |= (uint64_t)p->passes(p->context, i) << i % 64;
        p->passed[first / 64] = bits;
        count += (size_t)__builtin_popcountll(bits);
    }
    p->starts[piece.number + 1] = count;
}

static void list_passed(void *context, cot_piece piece)
{
    const picker *p = context;
    uint32_t *next = p->picked + p->starts[piece.number];
    for (size_t first = piece.first; first < piece.end; first += 64)
        for (uint64_t bits = p->passed[first / 64]; bits != 0; bits &= bits - 1)
            *next++ = (uint32_t)first + (uint32_t)__builtin_ctzll(bits);
}

uint32_t *cot_pick(size_t count, bool (*passes)(const void *context, size_t item),
                   const void *context, size_t *picked_count)
{
    const size_t piece_size = 64 * cot_piece_size(count / 64, LEAST_DEALT_VALUES / 64);
    const size_t piece_count = cot_piece_count(count, piece_size);
    picker p = {passes, context, cot_alloc(count / 64 + 1, sizeof *p.passed),
                cot_alloc(piece_count + 1, sizeof *p.starts)};
    if (p.passed && p.starts) {
        cot_share(count, piece_size, test_items, &p);
        for (size_t i = 0; i < piece_count; i++)
            p.starts[i + 1] += p.starts[i];
        p.picked = cot_alloc(*picked_count = p.starts[piece_count], sizeof *p.picked);
    }
    if (p.picked)
        cot_share(count, piece_size, list_passed, &p);
    free(p.passed);
    free(p.starts);
    return p.picked;
}

typedef struct {
    FILE *stream; /* appends to `text` */
    cot_buffer text;
} draft;

/* Not open_memstream, which loses bytes silently when memory runs out. */
static ssize_t append_to_draft(void *text, const char *bytes, size_t count)
{
    cot_buffer_append(text, bytes, count);
    return (ssize_t)count;
}

/* While one wave of pieces is formatted, the one before is written. */
typedef struct {
    FILE *stream;
    size_t count, piece_size;
    void (*write_row)(FILE *stream, const void *context, size_t row);
    const void *context;
    int descriptor;
    size_t wave_pieces;
    size_t first_piece; /* of the wave that is being formatted */
    draft drafts[2 * MOST_WAVE_PIECES];
} press;

static void format_piece(const press *p, size_t number, FILE *stream)
{
    const cot_piece piece = piece_at(number, p->count, p->piece_size);
    for (size_t row = piece.first; row < piece.end; row++)
        p->write_row(stream, p->context, row);
}

static void draft_piece(press *p, size_t number)
{
    draft *own = &p->drafts[number % (2 * p->wave_pieces)];
    if (!own->stream)
        own->stream =
            fopencookie(&own->text, "w", (cookie_io_functions_t){.write = append_to_draft});
    if (!own->stream)
        return;
    cot_buffer_truncate(&own->text, 0);
    format_piece(p, number, own->stream);
    fflush(own->stream);
}

static const cot_buffer *text_of(const press *p, size_t piece)
{
    const draft *own = &p->drafts[piece % (2 * p->wave_pieces)];
    return own->stream && !own->text.failed ? &own->text : NULL;
}

/* One large write costs a quarter less than the stream's many. Returns how many bytes it took. */
static size_t write_at_once(const press *p, size_t first, size_t end)
{
    struct iovec parts[MOST_WAVE_PIECES];
    size_t count = 0;
    for (const cot_buffer *text; first + count < end && (text = text_of(p, first + count));)
        parts[count++] = (struct iovec){text->data, text->length};
    const ssize_t written =
        count > 0 && fflush(p->stream) == 0 ? writev(p->descriptor, parts, (int)count) : 0;
    return (size_t)COT_MAX(written, 0);
}

/* The stream takes what is left, so it notes any failure. A piece that found no memory is formatted
 * straight into it. */
static void write_last_wave(const press *p)
{
    const size_t first = COT_MAX(p->first_piece, p->wave_pieces) - p->wave_pieces;
    const size_t end = COT_MIN(p->first_piece, cot_piece_count(p->count, p->piece_size));
    size_t written = write_at_once(p, first, end);
    for (size_t i = first; i < end; i++) {
        const cot_buffer *text = text_of(p, i);
        if (!text) {
            format_piece(p, i, p->stream);
            continue;
        }
        const size_t done = COT_MIN(written, text->length);
        written -= done;
        fwrite(cot_buffer_text(text) + done, 1, text->length - done, p->stream);
    }
}

static void work_on_wave(void *context, cot_piece turn)
{
    press *p = context;
    if (turn.number == 0)
        write_last_wave(p);
    else if (turn.number == 1) /* the disk need not wait for the file's end; a pipe refuses */
        sync_file_range(p->descriptor, 0, 0, SYNC_FILE_RANGE_WRITE);
    else
        draft_piece(p, p->first_piece + turn.number - 2);
}

void cot_write_rows(FILE *stream, size_t count, size_t piece_size,
                    void (*write_row)(FILE *stream, const void *context, size_t row),
                    const void *context)
{
    press p = {stream, count, piece_size, write_row, context, fileno(stream)};
    const size_t piece_count = cot_piece_count(count, piece_size);
    if (piece_count <= 1) {
        format_piece(&p, 0, stream);
        return;
    }
    p.wave_pieces =
        (size_t)COT_MIN(COT_MAX(2 * omp_get_max_threads(), LEAST_WAVE_PIECES), MOST_WAVE_PIECES);
    for (; p.first_piece < piece_count; p.first_piece += p.wave_pieces)
        cot_share(2 + COT_MIN(piece_count - p.first_piece, p.wave_pieces), 1, work_on_wave, &p);
    write_last_wave(&p);
    for (draft *own = p.drafts; own < p.drafts + COT_COUNT(p.drafts); own++) {
        if (own->stream)
            fclose(own->stream);
        cot_buffer_free(&own->text);
    }
}
