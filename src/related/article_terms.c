#include "related/article_terms.h"

#include "index/reader.h"
#include "related/stretches.h"

#include <omp.h>
#include <sys/mman.h>

enum { RUN = 64, SLAB_BYTES = 2 << 20 };

typedef struct cot_term_worker {
    _Alignas(128) uint16_t *uses; /* by term, in the current article */
    uint32_t *articles;           /* by term: the counted ones */
    uint32_t *tokens;
    size_t token_capacity;
    uint32_t *room, *room_end; /* what is left of its slab */
} term_worker;

typedef struct {
    const cot_term_reader *reader;
    cot_term_request request;
    cot_term_rows *rows;
    uint32_t *order;
} term_job;

typedef struct {
    uint32_t *items;
    size_t count, in_title;
} token_list;

/* False for damage. Decoding all codes first lets the cache misses of their meanings overlap. */
__attribute__((noinline)) static bool list_tokens(const cot_text_cursor *cursor, cot_codes codes,
                                                  token_list *list)
{
    const uint32_t *meanings = cursor->meanings, code_count = cursor->code_count;
    uint32_t *restrict tokens = list->items;
    size_t code_total = 0, count = 0, in_title = 0;
    while (cot_codes_remain(&codes)) {
        const uint32_t code = tokens[code_total++] = cot_codes_take(&codes);
        if (code >= code_count)
            return false;
        __builtin_prefetch(meanings + code);
    }
    for (size_t i = 0; i < code_total; i++) {
        const uint32_t meaning = tokens[count] = meanings[tokens[i]];
        in_title = meaning == COT_TITLE_END ? count : in_title;
        count += meaning < COT_NO_TERM;
    }
    list->count = count;
    list->in_title = in_title;
    return codes.lead == codes.leads_end;
}

/* Writes each wanted term once, with its count, and returns how many. The title counts twice. */
__attribute__((noinline)) static size_t count_tokens(const cot_term_request *request,
                                                     const term_worker *worker, token_list list,
                                                     uint32_t *restrict terms)
{
    uint16_t *restrict uses = worker->uses;
    uint32_t *restrict articles = request->is_counted ? worker->articles : NULL;
    const bool *is_wanted = request->is_wanted;
    size_t count = 0, kept = 0;
    uses[0] = 1; /* so that an unknown term is never new */
    for (size_t i = 0; i < list.count; i++) {
        const uint32_t term = terms[count] = list.items[i];
        count += uses[term] == 0;
        uses[term] = (uint16_t)(uses[term] + 1 + (i < list.in_title));
    }
    for (size_t i = 0; i < count; i++) {
        const uint32_t term = terms[i];
        terms[kept] = term << COT_COUNT_BITS | COT_MIN(uses[term], COT_PMRA_COUNTS - 1);
        uses[term] = 0;
        kept += !is_wanted || is_wanted[term];
        if (articles)
            articles[term]++;
    }
    return kept;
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
    row->count = (uint16_t)count_tokens(&job->request, worker, list, row->terms);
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
    term_worker *worker = &job->reader->workers[omp_get_thread_num()];
    cot_text_cursor cursor = {0};
    uint32_t next_known = 0;
    for (size_t visit = run.first; visit < run.end; visit++) {
        const uint32_t i = job->order[visit];
        if (visit > run.first && i < job->order[visit - 1])
            next_known = 0;
        cot_term_row *row = &job->rows->items[i];
        cot_codes codes;
        if (cot_seek_document(job->reader->meanings, request->documents[i], &cursor, &codes, err) !=
            COT_OK)
            return err->status;
        row->pmid = cursor.pmids[request->documents[i] - cursor.first_document];
        next_known = find_row(known, next_known, row->pmid);
        if (next_known == known->count || known->items[next_known].pmid != row->pmid) {
            if (read_article(job, worker, &cursor, codes, row, err) != COT_OK)
                return err->status;
            continue;
        }
        *row = known->items[next_known];
        for (uint32_t t = 0, count = request->is_counted ? row->count : 0; t < count; t++)
            worker->articles[row->terms[t] >> COT_COUNT_BITS]++;
    }
    return COT_OK;
}

cot_status cot_read_terms(const cot_term_reader *reader, cot_term_request request,
                          cot_term_rows *rows, cot_error *err)
{
    *rows = (cot_term_rows){.count = request.count, .is_scattered = request.is_scattered};
    rows->items = cot_arena_adopt(&rows->arena, cot_alloc(request.count, sizeof *rows->items));
    if (!rows->items)
        return cot_fail_memory(err);
    for (uint32_t w = 0; w < reader->worker_count; w++)
        reader->workers[w].room = NULL;
    const cot_index *index = reader->meanings->index;
    term_job job = {reader, request, rows,
                    cot_order_visits(index, request.documents, request.count)};
    const cot_walk walk = {request.count, RUN, request.span, read_run, &job};
    const cot_status status = job.order ? cot_walk_index(index, walk, err) : cot_fail_memory(err);
    free(job.order);
    return status;
}

void cot_term_articles(const cot_term_reader *reader, uint32_t *articles_of_term)
{
    enum { TERMS = 4096 };
    const uint32_t term_count = reader->meanings->term_count;
#pragma omp parallel for schedule(dynamic)
    for (uint32_t first = 0; first < term_count; first += TERMS)
        for (uint32_t w = 0; w < reader->worker_count; w++)
            for (uint32_t term = first; term < COT_MIN(first + TERMS, term_count); term++)
                articles_of_term[term] += reader->workers[w].articles[term];
}

cot_status cot_term_reader_init(cot_term_reader *reader, const cot_meanings *meanings,
                                cot_error *err)
{
    const size_t threads = (size_t)omp_get_max_threads();
    *reader = (cot_term_reader){meanings};
    cot_arena *arena = &reader->arena;
    reader->workers = cot_arena_adopt(
        arena, cot_alloc_aligned(_Alignof(term_worker), threads * sizeof(term_worker)));
    while (!arena->failed && reader->worker_count < threads)
        reader->workers[reader->worker_count++] =
            (term_worker){cot_arena_alloc(arena, meanings->term_count, sizeof(uint16_t)),
                          cot_arena_alloc(arena, meanings->term_count, sizeof(uint32_t))};
    return arena->failed ? cot_fail_memory(err) : COT_OK;
}

void cot_term_reader_free(cot_term_reader *reader)
{
    for (uint32_t w = 0; w < reader->worker_count; w++)
        free(reader->workers[w].tokens);
    cot_arena_free(&reader->arena);
    *reader = (cot_term_reader){0};
}
