/* A sample of the corpus gives the number of articles with each term; then all is searched. Kernels
 * that keep their hits from the last search only search the articles that have changed since.
 *
 * All kernels together read a fixed number of postings for each article of the corpus, and each
 * scores a shortlist of fixed length, so the work grows with articles plus kernels. */
#include "related/neighbour_search.h"

#include "base/hash.h"
#include "base/log.h"
#include "machine/memory_limit.h"
#include "related/article_terms.h"
#include "related/stretches.h"

#include <coterie/runtime.h>
#include <omp.h>

enum { POSTINGS_PER_ARTICLE = 10000, SHORTLIST = 400 };
enum { FEWEST_POSTINGS = 20000 }; /* for a kernel; all there are, in a small corpus */
enum { SMALL_BLOCK = 1 << 16, USUAL_BLOCK = 1 << 18 };
enum { SAMPLE_ARTICLES = 1 << 16, SPARSEST_SAMPLE = 32 };
enum { SECONDS_BETWEEN_SAVES = 600, KERNELS_PER_TURN = 2048, MANY_KERNELS = 8192 };
enum { BYTES_PER_KERNEL = 2000, BYTES_PER_BLOCK_ROW = 900, BYTES_PER_ARTICLE = 40 };
enum { THREAD_BYTES_PER_ROOT = 16000 };

typedef struct {
    const cot_neighbour_search *search;
    cot_search_state *state;
    cot_search_saver saver;
    cot_meanings meanings;
    cot_term_reader reader;
    cot_selection articles;
    cot_term_rows first_block; /* kept from counting, if that was of all */
    cot_queries queries;
    cot_update_plan plan;
    bool *is_afresh_term; /* by term; NULL where many kernels search all */
    cot_progress progress;
    double saved;
} search_job;

/* Some documents, and the kernels that search them. */
typedef struct {
    const uint32_t *documents, *kernels;
    uint32_t document_count, kernel_count;
    uint32_t block_size;   /* the most */
    const bool *is_wanted; /* by term, or NULL for all */
} search_pass;

/* A block costs each kernel a fixed time, so many kernels take large ones, and a few take one that
 * stays in the cache. Blocks affect the hits, so all shards must choose alike. */
static uint32_t choose_block_size(uint64_t kernel_count, uint32_t article_count)
{
    if (kernel_count < MANY_KERNELS && article_count > USUAL_BLOCK)
        return SMALL_BLOCK;
    return (uint32_t)COT_MIN(COT_MAX(4 * kernel_count, USUAL_BLOCK), COT_NEAREST_BLOCK);
}

static bool is_heavy(const search_job *job)
{
    return job->plan.afresh_count >= MANY_KERNELS;
}

static uint32_t blocks_of(const search_pass *pass)
{
    return (uint32_t)cot_piece_count(pass->document_count, pass->block_size);
}

static cot_status read_block(const search_job *job, const search_pass *pass, uint32_t block,
                             bool is_counted, cot_term_rows *rows, cot_error *err)
{
    const uint32_t first = block * pass->block_size;
    const uint32_t count = COT_MIN(pass->document_count - first, pass->block_size);
    const uint64_t span = (uint64_t)job->articles.count * count / pass->document_count;
    const cot_term_request request = {
        pass->documents + first, count,      (uint32_t)span, is_heavy(job),
        &job->queries.rows,      is_counted, pass->is_wanted};
    const cot_status status = cot_read_terms(&job->reader, request, rows, err);
    if (count >= SMALL_BLOCK / 2)
        cot_release_segments(job->search->index);
    return status;
}

static cot_status read_kernels(search_job *job, cot_shard shard, cot_error *err)
{
    const uint32_t count = job->state->nearest.kernel_count;
    uint32_t *documents = cot_alloc(count, sizeof *documents);
    if (!documents)
        return cot_fail_memory(err);
    for (size_t i = 0; i < count; i++)
        documents[i] = job->search->kernels->documents[shard.index + i * shard.count];
    const cot_term_request request = {documents, count, job->articles.count, is_heavy(job)};
    cot_status status =
        cot_meanings_learn(job->search->index, documents, count, &job->meanings, err);
    if (status == COT_OK)
        status = cot_term_reader_init(&job->reader, &job->meanings, err);
    if (status == COT_OK)
        status = cot_read_terms(&job->reader, request, &job->queries.rows, err);
    free(documents);
    return status;
}

/* A few kernels have few terms, and the articles' others need not be kept. */
static cot_status mark_afresh_terms(search_job *job, cot_error *err)
{
    if (is_heavy(job))
        return COT_OK;
    if (!(job->is_afresh_term = cot_alloc(job->meanings.term_count, sizeof(bool))))
        return cot_fail_memory(err);
    for (uint32_t i = job->plan.kept_count; i < job->queries.rows.count; i++) {
        const cot_term_row *row = &job->queries.rows.items[job->plan.kernels[i]];
        for (uint32_t t = 0; t < row->count; t++)
            job->is_afresh_term[row->terms[t] >> COT_COUNT_BITS] = true;
    }
    return COT_OK;
}

/* Terms are counted in one of this many articles. */
static uint32_t sample_stride(const cot_selection *articles)
{
    return articles->count <= USUAL_BLOCK
               ? 1
               : COT_MIN(articles->count / SAMPLE_ARTICLES, SPARSEST_SAMPLE);
}

/* The sample goes by a hash of the PMID, so an update changes little of it. */
static bool is_sampled(const void *context, size_t i)
{
    const cot_selection *articles = context;
    const uint64_t lot = cot_hash(&articles->pmids[i], sizeof *articles->pmids, 2) >> 32;
    return lot * sample_stride(articles) >> 32 == 0;
}

static cot_status count_terms(search_job *job, uint32_t *articles_of_term, cot_error *err)
{
    const cot_selection *articles = &job->articles;
    size_t count = 0;
    uint32_t *documents = cot_pick(articles->count, is_sampled, articles, &count);
    if (!documents)
        return cot_fail_memory(err);
    for (size_t i = 0; i < count; i++)
        documents[i] = articles->documents[documents[i]];
    const search_pass sample = {documents, .document_count = (uint32_t)count,
                                .block_size =
                                    choose_block_size(job->plan.afresh_count, articles->count),
                                .is_wanted = job->is_afresh_term};
    cot_status status = COT_OK;
    for (uint32_t b = 0; status == COT_OK && b < blocks_of(&sample); b++) {
        status = read_block(job, &sample, b, true, &job->first_block, err);
        if (count < articles->count)
            cot_term_rows_free(&job->first_block);
    }
    cot_term_articles(&job->reader, articles_of_term);
    free(documents);
    return status;
}

static cot_status prepare_queries(search_job *job, cot_error *err)
{
    const uint32_t term_count = job->meanings.term_count, stride = sample_stride(&job->articles);
    uint32_t *articles = cot_alloc(term_count, sizeof *articles);
    cot_status status = articles ? count_terms(job, articles, err) : cot_fail_memory(err);
    /* A term that a sample lacks may still have a few. */
    for (uint32_t term = 0; status == COT_OK && stride > 1 && term < term_count; term++)
        articles[term] = (uint32_t)COT_MIN((uint64_t)articles[term] * stride + stride / 2 + 1,
                                           job->articles.count);
    const double share = (double)job->articles.count / job->search->kernels->count;
    const cot_term_census census = {job->articles.count, term_count, articles,
                                    job->search->effort *
                                        fmax(FEWEST_POSTINGS, POSTINGS_PER_ARTICLE * share)};
    if (status == COT_OK)
        status = cot_queries_prepare(&job->queries, &census, err);
    free(articles);
    return status;
}

static cot_status save_if_due(search_job *job, cot_error *err)
{
    const bool stops = cot_stop_requested();
    if (!stops && cot_seconds() - job->saved < SECONDS_BETWEEN_SAVES)
        return COT_OK;
    const cot_status status = job->saver.save(job->saver.context, err);
    job->saved = cot_seconds();
    return status == COT_OK && stops ? cot_fail(err, COT_INTERRUPTED, "stopped") : status;
}

static cot_status search_block(search_job *job, const cot_block_search *block, cot_error *err)
{
    cot_search_state *state = job->state;
    const uint32_t turn = KERNELS_PER_TURN * (uint32_t)omp_get_max_threads();
    cot_status status = COT_OK;
    while (status == COT_OK && state->kernels_done < block->kernel_count) {
        const uint32_t first = state->kernels_done,
                       end = COT_MIN(first + turn, block->kernel_count);
        cot_block_search_run(block, first, end, &state->nearest);
        state->kernels_done = end;
        cot_progress_advance(&job->progress, (uint64_t)(end - first) * block->articles->count);
        status = save_if_due(job, err);
    }
    return status;
}

/* The blocks of both passes are numbered in a row. This one's start at `first`. */
static cot_status run_pass(search_job *job, const search_pass *pass, uint32_t first, cot_error *err)
{
    cot_search_state *state = job->state;
    const uint32_t end = first + blocks_of(pass);
    if (pass->kernel_count == 0 || state->blocks_done >= end) {
        state->blocks_done = COT_MAX(state->blocks_done, end);
        return COT_OK;
    }
    cot_block_search search = {&job->queries, pass->kernels, pass->kernel_count,
                               pass->document_count, job->search->effort * SHORTLIST};
    cot_status status = cot_block_search_prepare(&search, pass->block_size, err);
    while (status == COT_OK && state->blocks_done < end) {
        cot_term_rows rows = {0};
        const uint32_t block = state->blocks_done - first;
        if (pass->documents == job->articles.documents && job->first_block.items) {
            rows = job->first_block;
            job->first_block = (cot_term_rows){0};
        } else if ((status = read_block(job, pass, block, false, &rows, err)) == COT_INTERRUPTED) {
            status = save_if_due(job, err);
        }
        if (status == COT_OK)
            status = cot_block_search_load(&search, &rows, block * pass->block_size, err);
        if (status == COT_OK)
            status = search_block(job, &search, err);
        cot_term_rows_free(&rows);
        state->blocks_done++;
        state->kernels_done = 0;
    }
    cot_block_search_free(&search);
    return status;
}

static cot_status run_passes(search_job *job, cot_error *err)
{
    const cot_update_plan *plan = &job->plan;
    const uint32_t afresh = job->state->nearest.kernel_count - plan->kept_count;
    for (uint32_t i = 0; i < plan->corpus.changed_count; i++)
        plan->corpus.changed[i] = job->articles.documents[plan->corpus.changed[i]];
    const search_pass changes = {plan->corpus.changed, plan->kernels, plan->corpus.changed_count,
                                 plan->kept_count, USUAL_BLOCK};
    const search_pass all = {job->articles.documents,
                             plan->kernels + plan->kept_count,
                             job->articles.count,
                             afresh,
                             choose_block_size(plan->afresh_count, job->articles.count),
                             job->is_afresh_term};
    if (plan->kept_count > 0)
        cot_log_info("%u kernels keep their neighbours and search %u new or revised articles; %u "
                     "search all",
                     plan->kept_count, plan->corpus.changed_count, afresh);
    job->progress = cot_progress_start("Finding neighbours",
                                       (uint64_t)changes.document_count * changes.kernel_count +
                                           (uint64_t)all.document_count * all.kernel_count);
    job->saved = cot_seconds();
    cot_status status = run_pass(job, &changes, 0, err);
    if (status == COT_OK)
        status = run_pass(job, &all, blocks_of(&changes), err);
    cot_progress_finish(&job->progress);
    return status;
}

static cot_status prepare(search_job *job, cot_shard shard, cot_error *err)
{
    const cot_index *index = job->search->index;
    cot_search_state *state = job->state;
    free(state->corpus.stamps); /* as a saved search had them */
    state->corpus = (cot_corpus_state){0};
    const bool resumes = state->blocks_done > 0 || state->kernels_done > 0;
    if (resumes)
        cot_log_info("Going on from block %u", state->blocks_done + 1);
    if (cot_index_select(index, &(cot_topic){0}, &job->articles, err) != COT_OK ||
        cot_stamp_corpus(index, &job->articles, &state->corpus, err) != COT_OK ||
        cot_plan_update(job->search->last, job->search->kernels, shard, &state->corpus,
                        resumes ? NULL : &state->nearest, &job->plan, err) != COT_OK)
        return err->status;
    if (read_kernels(job, shard, err) != COT_OK || mark_afresh_terms(job, err) != COT_OK)
        return err->status;
    return prepare_queries(job, err);
}

/* A thread has a few numbers for each of the kernels' terms, which grow with the root of theirs. */
static cot_status fit_threads(const cot_neighbour_search *search, uint32_t kernel_count,
                              uint32_t *threads, cot_error *err)
{
    const uint64_t articles = cot_index_describe(search->index)->article_count;
    const uint64_t rows =
        COT_MIN(articles, choose_block_size(search->kernels->count, (uint32_t)articles));
    const uint64_t shared = (uint64_t)kernel_count * BYTES_PER_KERNEL + rows * BYTES_PER_BLOCK_ROW +
                            articles * BYTES_PER_ARTICLE;
    const uint64_t each =
        (uint64_t)(sqrt(kernel_count) * THREAD_BYTES_PER_ROOT) + USUAL_BLOCK * sizeof(uint32_t);
    return cot_fit_threads(shared, each, "finding neighbours", threads, err);
}

cot_status cot_search_neighbours(const cot_neighbour_search *search, cot_shard shard,
                                 cot_search_state *state, cot_search_saver saver, cot_error *err)
{
    const int offered = omp_get_max_threads();
    uint32_t threads = (uint32_t)offered;
    if (fit_threads(search, state->nearest.kernel_count, &threads, err) != COT_OK)
        return err->status;
    omp_set_num_threads((int)threads);
    search_job job = {search, state, saver};
    const double started = cot_seconds();
    cot_status status = prepare(&job, shard, err);
    const double counted = cot_seconds();
    if (status == COT_OK)
        status = run_passes(&job, err);
    state->finished = status == COT_OK;
    if (status == COT_OK)
        cot_log_info("Neighbours of %u kernels among %u articles: %.2f s to count terms, %.2f s to "
                     "search",
                     state->nearest.kernel_count, job.articles.count, counted - started,
                     cot_seconds() - counted);
    cot_term_reader_free(&job.reader);
    cot_meanings_free(&job.meanings);
    cot_selection_free(&job.articles);
    cot_term_rows_free(&job.first_block);
    cot_queries_free(&job.queries);
    cot_update_plan_free(&job.plan);
    free(job.is_afresh_term);
    omp_set_num_threads(offered);
    return status;
}
