/* Linked into the program, this projects a job onto more cores than the machine has. The job plans
 * for its --threads but runs on one, and each piece that it hands to libgomp is timed, then placed
 * on imagined cores. Only tasks, the chunks of dynamic loops, the runs, and indexing's files and
 * batches count as pieces; all else is serial. Locks, waiting for disks and contention for memory
 * are not seen. */
#include "base/log.h"
#include "base/memory.h"
#include "imagined_cores.h"
#include "index/annotation.h"

#include <omp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <time.h>

enum { MOST_STAGES = 32 };

/* What libgomp is assumed to cost on a wide node. It adds to the time, and not to the work. */
static const double JOIN_SECONDS = 10e-6, TASK_SECONDS = 2e-6, CHUNK_SECONDS = 0.2e-6;

static const double RECLAIM_SECONDS = 0.2;

static stage stages[MOST_STAGES] = {{"Reading the input"}}, *current = stages;
static size_t stage_count = 1, core_count = 1;

static step first_step;
static strand main_strand = {&first_step, .at = &first_step}, *in_hand = &main_strand;
static unsigned depth; /* of parallel regions */

static struct {
    bool is_shared, has_loop;
    enum { NO_FILES, FILE_OPEN, FILE_READ } files;
} region;

static void *new_record(size_t size)
{
    void *record = cot_alloc(1, size);
    if (!record)
        abort();
    return record;
}

static double cpu_seconds(void)
{
    struct timespec clock;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &clock);
    return (double)clock.tv_sec + 1e-9 * (double)clock.tv_nsec;
}

/* Some hypervisors take a guest's free pages away, and the next use of one then takes forty times
 * as long. Pages that have just been freed are still there, and are the first to be used again. */
static void reclaim_pages(void)
{
    const size_t bytes = (size_t)512 << 20;
    void *pages = mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (pages == MAP_FAILED)
        abort();
    madvise(pages, bytes, MADV_HUGEPAGE);
    for (size_t at = 0; at < bytes; at += 4096)
        ((volatile char *)pages)[at] = 1;
    munmap(pages, bytes);
}

/* Since the last call. */
static double seconds_spent(void)
{
    static double before, next_reclaim;
    const double spent = cpu_seconds() - before;
    before += spent;
    if (before >= next_reclaim) {
        if (getenv("CRITICAL_PATH_WARM_PAGES"))
            reclaim_pages();
        before = cpu_seconds();
        next_reclaim = before + RECLAIM_SECONDS;
    }
    return spent;
}

static void end_step(sequel then, double work, double overhead)
{
    step *ended = in_hand->at;
    *ended = (step){work + overhead, current, then};
    current->work += work;
    if (then != END)
        in_hand->at = ended->next = new_record(sizeof *ended);
}

static void begin_piece(double work, double overhead)
{
    step *spawning = in_hand->at;
    end_step(SPAWN, work, overhead);
    strand *piece = spawning->child = new_record(sizeof *piece);
    piece->first = piece->at = new_record(sizeof *piece->first);
    piece->parent = in_hand;
    in_hand = piece;
}

static void end_piece(void)
{
    end_step(END, seconds_spent(), 0);
    in_hand = in_hand->parent;
}

static bool can_share(void)
{
    return depth == 1 && region.is_shared;
}

/* Ends the piece in hand, if any. Without a next one, all cores wait for each other. */
static bool turn(bool has_next)
{
    if (!can_share())
        return has_next;
    const double work = in_hand == &main_strand ? seconds_spent() : 0;
    if (in_hand != &main_strand)
        end_piece();
    if (has_next)
        begin_piece(work, CHUNK_SECONDS);
    else
        end_step(AWAIT_ALL, work, JOIN_SECONDS);
    return has_next;
}

static void enter(unsigned threads)
{
    const size_t count = threads > 0 ? threads : (size_t)omp_get_max_threads();
    core_count = COT_MIN(COT_MAX(core_count, count), MOST_CORES);
    if (depth++ == 0)
        region = (__typeof__(region)){count > 1};
}

static void leave(void)
{
    turn(false);
    depth--;
}

__attribute__((destructor)) static void print_stages(void)
{
    end_step(END, seconds_spent(), 0);
    replay(&main_strand, core_count);
    for (const stage *s = stages; s < stages + stage_count; s++)
        fprintf(stderr, "stage\t%s\t%.3f\t%.3f\t%.3f\n", s->name, s->work, s->path, s->projected);
}

/* The linker's --wrap chooses these names. NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl*) */
#define WRAPPER(type, name, ...)                                                                   \
    type __real_##name(__VA_ARGS__);                                                               \
    type __wrap_##name(__VA_ARGS__);                                                               \
    type __wrap_##name(__VA_ARGS__)

typedef unsigned long long ull;
typedef void body(void *);

WRAPPER(void, cot_call_stage, const char *name)
{
    __real_cot_call_stage(name);
    if (!name || depth > 0)
        return;
    end_step(GO_ON, seconds_spent(), 0);
    for (current = stages; current < stages + stage_count && strcmp(current->name, name) != 0;)
        current++;
    if (current == stages + MOST_STAGES)
        current--;
    else if (current == stages + stage_count)
        stages[stage_count++].name = name;
}

/* The runs are taken from a counter, not from a loop, and each ends in a step of progress. */
WRAPPER(bool, cot_stop_requested, void)
{
    if (in_hand == &main_strand && !region.has_loop)
        turn(true);
    return __real_cot_stop_requested();
}

WRAPPER(void, cot_progress_advance, cot_progress *progress, uint64_t amount)
{
    __real_cot_progress_advance(progress, amount);
    if (!region.has_loop && region.files == NO_FILES)
        turn(true);
}

/* Indexing reads each file as one piece, which hands every batch to a piece of its own. */
WRAPPER(void, cot_batch_clear, cot_batch *batch)
{
    if (!region.has_loop && region.files != FILE_OPEN) {
        region.files = FILE_OPEN;
        turn(true);
    }
    __real_cot_batch_clear(batch);
}

WRAPPER(void, cot_articles_close, cot_article_reader *reader)
{
    __real_cot_articles_close(reader);
    if (region.files == FILE_OPEN)
        region.files = FILE_READ;
}

WRAPPER(cot_status, cot_store_batch, const cot_annotator *annotator, const cot_batch *batch,
        uint64_t key, cot_stored_segment *segment, cot_error *err)
{
    const bool is_piece = can_share() && region.files != NO_FILES;
    if (is_piece)
        begin_piece(seconds_spent(), TASK_SECONDS);
    const cot_status status = __real_cot_store_batch(annotator, batch, key, segment, err);
    if (is_piece)
        end_piece();
    return status;
}

WRAPPER(void, GOMP_parallel, body *run, void *data, unsigned threads, unsigned flags)
{
    enter(threads);
    __real_GOMP_parallel(run, data, 1, flags);
    leave();
}

WRAPPER(void, GOMP_parallel_loop_nonmonotonic_dynamic, body *run, void *data, unsigned threads,
        long first, long end, long stride, long chunk, unsigned flags)
{
    enter(threads);
    __real_GOMP_parallel_loop_nonmonotonic_dynamic(run, data, 1, first, end, stride, chunk, flags);
    leave();
}

static bool turn_loop(bool has_next)
{
    region.has_loop |= can_share();
    return turn(has_next);
}

WRAPPER(bool, GOMP_loop_nonmonotonic_dynamic_start, long first, long end, long stride, long chunk,
        long *from, long *to)
{
    return turn_loop(
        __real_GOMP_loop_nonmonotonic_dynamic_start(first, end, stride, chunk, from, to));
}

WRAPPER(bool, GOMP_loop_nonmonotonic_dynamic_next, long *from, long *to)
{
    return turn_loop(__real_GOMP_loop_nonmonotonic_dynamic_next(from, to));
}

WRAPPER(bool, GOMP_loop_ull_nonmonotonic_dynamic_start, bool up, ull first, ull end, ull stride,
        ull chunk, ull *from, ull *to)
{
    return turn_loop(
        __real_GOMP_loop_ull_nonmonotonic_dynamic_start(up, first, end, stride, chunk, from, to));
}

WRAPPER(bool, GOMP_loop_ull_nonmonotonic_dynamic_next, ull *from, ull *to)
{
    return turn_loop(__real_GOMP_loop_ull_nonmonotonic_dynamic_next(from, to));
}

WRAPPER(void, GOMP_task, body *run, void *data, void (*copy)(void *, void *), long size,
        long alignment, bool may_wait, unsigned flags, void **depend, int priority, void *detach)
{
    /* The replay knows nothing of dependences, so a task that has any counts as serial. */
    const bool is_piece = can_share() && may_wait && !depend;
    if (is_piece)
        begin_piece(seconds_spent(), TASK_SECONDS);
    __real_GOMP_task(run, data, copy, size, alignment, false, flags, depend, priority, detach);
    if (is_piece)
        end_piece();
}

WRAPPER(void, GOMP_taskwait, void)
{
    __real_GOMP_taskwait();
    if (can_share())
        end_step(AWAIT_CHILDREN, seconds_spent(), TASK_SECONDS);
}
/* NOLINTEND(bugprone-reserved-identifier,cert-dcl*) */
