#include "related/article_terms.h"

#include "index/reader.h"
#include "related/stretches.h"

#include <omp.h>
#include <sys/mman.h>

enum { RUN = 64, SLAB_BYTES = 2 << 20 };

typedef struct {
    _Alignas(128) uint16_t *uses; /* by term, in the current article */
    uint32_t *articles;           /* by term, if they are counted */
    uint32_t *tokens;
    size_t token_capacity;
    uint32_t *room, *room_end; /* what is left of its slab */
} term_worker;

typedef struct {
    cot_term_request request;
    cot_term_rows *rows;
    term_worker *workers;
} term_job;

typedef struct {
    uint32_t *items;
    size_t count, in_title;
} token_list;

/* False for damage. */
__attribute__((noinline)) static bool list_tokens(const cot_text_cursor *cursor, cot_codes codes,
                                                  token_list *list)
{
    const uint32_t *meanings = cursor->meanings, code_count = cursor->code_count;
    uint32_t *restrict tokens = list->items;
    size_t count = 0, in_title = 0;
    while (cot_codes_remain(&codes)) {
        const uint32_t code = cot_codes_take(&codes);
        if (code >= code_count)
            return false;
        const uint32_t meaning = tokens[count] = meanings[code];
        in_title = meaning == COT_TITLE_END ? count : in_title;
        count += meaning < COT_NO_TERM;
    }
    list->count = count;
    list->in_title = in_title;
    return codes.lead == codes.leads_end;
}

/* Writes each known term once, with its count, and returns how many. The title counts twice. */
__attribute__((noinline)) static size_t count_tokens(uint16_t *restrict uses, token_list list,
                                                     uint32_t *restrict terms)
{
    size_t count = 0;
    uses[0] = 1; /* so that an unknown term is never new */
    for (size_t i = 0; i < list.count; i++) {
        const uint32_t term = terms[count] = list.items[i];
        count += uses[term] == 0;
        uses[term] = (uint16_t)(uses[term] + 1 + (i < list.in_title));
    }
    for (size_t i = 0; i < count; i++) {
        const uint32_t term = terms[i];
        terms[i] = term << COT_COUNT_BITS | COT_MIN(uses[term], COT_PMRA_COUNTS - 1);
        uses[term] = 0;
    }
    return count;
}

/* A slab is one huge page, as the search reads the rows in no order. */
static bool take_slab(const term_job *job, term_worker *worker)
{
    uint32_t *slab = cot_alloc_aligned(SLAB_BYTES, SLAB_BYTES);
    if (slab && job->request.is_scattered)
        madvise(slab, SLAB_BYTES, MADV_HUGEPAGE);
#pragma omp critical(cot_term_slabs)
    slab = cot_arena_adopt(&job->rows->arena, slab);
    worker->room = slab;
    worker->room_end = slab ? slab + SLAB_BYTES / sizeof *slab : NULL;
    return slab != NULL;
}

static cot_status read_article(const term_job *job, term_worker *worker,
                               const cot_text_cursor *cursor, cot_codes codes, cot_term_row *row,
                               cot_error *err)
{
    enum { MOST_TOKENS = UINT16_MAX / 2 - 1 }; /* so that no count overflows */
    if (!COT_RESERVE(worker->tokens, worker->token_capacity,
                     (size_t)(codes.leads_end - codes.lead) + 1))
        return cot_fail_memory(err);
    token_list list = {worker->tokens};
    if (!list_tokens(cursor, codes, &list))
        return cot_fail_damaged(&cursor->segment->file, err);
    row->length = (uint16_t)COT_MIN(list.count + list.in_title, COT_PMRA_LENGTHS - 1);
    list.count = COT_MIN(list.count, MOST_TOKENS);
    if ((!worker->room || (size_t)(worker->room_end - worker->room) <= list.count) &&
        !take_slab(job, worker))
        return cot_fail_memory(err);
    row->terms = worker->room;
    row->count = (uint16_t)count_tokens(worker->uses, list, row->terms);
    worker->room += row->count;
    return COT_OK;
}

/* The first of the rows from `first` on with this PMID or a higher one. */
static uint32_t find_row(const cot_term_rows *rows, uint32_t first, uint32_t pmid)
{
    uint32_t step = 1;
    for (; first + step <= rows->count && rows->items[first + step - 1].pmid < pmid; step *= 2)
        first += step;
    while (step /= 2)
        if (first + step <= rows->count && rows->items[first + step - 1].pmid < pmid)
            first += step;
    return first;
}

static cot_status read_run(void *context, cot_piece run, cot_error *err)
{
    const term_job *job = context;
    const cot_term_request *request = &job->request;
    const cot_term_rows *known = request->known ? request->known : &(cot_term_rows){0};
    term_worker *worker = &job->workers[omp_get_thread_num()];
    cot_text_cursor cursor = {0};
    uint32_t next_known = 0;
    for (size_t i = run.first; i < run.end; i++) {
        cot_term_row *row = &job->rows->items[i];
        cot_codes codes;
        if (cot_seek_document(request->meanings, request->documents[i], &cursor, &codes, err) !=
            COT_OK)
            return err->status;
        row->pmid = cursor.pmids[request->documents[i] - cursor.first_document];
        next_known = find_row(known, next_known, row->pmid);
        if (next_known < known->count && known->items[next_known].pmid == row->pmid)
            *row = known->items[next_known];
        else if (read_article(job, worker, &cursor, codes, row, err) != COT_OK)
            return err->status;
        for (uint32_t t = 0, count = worker->articles ? row->count : 0; t < count; t++)
            worker->articles[row->terms[t] >> COT_COUNT_BITS]++;
    }
    return COT_OK;
}

static void add_counts(const term_job *job, size_t threads)
{
    enum { TERMS = 4096 };
    const uint32_t term_count = job->request.meanings->term_count;
#pragma omp parallel for schedule(dynamic)
    for (uint32_t first = 0; first < term_count; first += TERMS)
        for (const term_worker *worker = job->workers; worker < job->workers + threads; worker++)
            for (uint32_t term = first; term < COT_MIN(first + TERMS, term_count); term++)
                job->request.articles_of_term[term] += worker->articles[term];
}

cot_status cot_read_terms(const cot_term_request *request, cot_term_rows *rows, cot_error *err)
{
    const cot_index *index = request->meanings->index;
    const uint32_t count = request->count, term_count = request->meanings->term_count;
    const size_t threads = (size_t)omp_get_max_threads();
    *rows = (cot_term_rows){.count = count};
    rows->items = cot_arena_adopt(&rows->arena, cot_alloc(count, sizeof *rows->items));
    cot_arena arena = {0};
    term_job job = {*request, rows,
                    cot_arena_adopt(&arena, cot_alloc_aligned(_Alignof(term_worker),
                                                              threads * sizeof(term_worker)))};
    for (size_t w = 0; job.workers && w < threads; w++)
        job.workers[w] = (term_worker){cot_arena_alloc(&arena, term_count, sizeof(uint16_t)),
                                       request->articles_of_term
                                           ? cot_arena_alloc(&arena, term_count, sizeof(uint32_t))
                                           : NULL};
    const cot_walk walk = {count, RUN, request->span, read_run, &job};
    const cot_status status =
        arena.failed || !rows->items ? cot_fail_memory(err) : cot_walk_index(index, walk, err);
    if (status == COT_OK && request->articles_of_term)
        add_counts(&job, threads);
    for (size_t w = 0; job.workers && w < threads; w++)
        free(job.workers[w].tokens);
    cot_arena_free(&arena);
    return status;
}
