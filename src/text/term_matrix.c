/* Each thread counts in a vocabulary of its own. The vocabularies are then merged and sorted. */
#include "text/term_matrix.h"

#include "base/memory.h"
#include "base/pairs.h"
#include "base/sort.h"
#include "text/term_sink.h"

#include <omp.h>
#include <stdlib.h>

enum { DOCUMENTS_PER_TURN = 256, MAX_COUNTED_TERMS = 128 };

typedef struct {
    size_t start; /* among its worker's entries */
    uint32_t length, worker;
} counted_document;

typedef struct {
    cot_arena arena;
    unsigned worker_count;
    cot_term_sink **sinks;
    counted_document *documents;
    cot_names terms;      /* of all workers */
    uint32_t **numbering; /* by worker: from its terms to those, and later to the matrix's */
} builder;

static cot_status count_documents(builder *build, const cot_document_source *source, cot_error *err)
{
    cot_error shared = {0};
#pragma omp parallel for schedule(dynamic, DOCUMENTS_PER_TURN)
    for (uint32_t document = 0; document < source->count; document++) {
        if (cot_error_shared_status(&shared) != COT_OK)
            continue;
        const unsigned worker = (unsigned)omp_get_thread_num();
        cot_term_sink *sink = build->sinks[worker];
        const size_t start = sink->entry_count;
        cot_error own;
        cot_status status = source->read(source->context, worker, document, sink, &own);
        if (status == COT_OK && sink->failed)
            status = cot_fail_memory(&own);
        if (status != COT_OK)
            cot_error_share(&shared, &own);
        build->documents[document] =
            (counted_document){start, cot_term_sink_end_document(sink), worker};
    }
    if (shared.status != COT_OK)
        *err = shared;
    return shared.status;
}

static uint32_t copy_name(cot_names *to, const cot_names *from, uint32_t number)
{
    return cot_names_add(to, cot_names_at(from, number), cot_names_length(from, number));
}

/* Takes over the first worker's terms, and adds those of the others. */
static bool merge_terms(builder *build)
{
    for (unsigned worker = 0; worker < build->worker_count; worker++) {
        cot_names *own = &build->sinks[worker]->terms;
        uint32_t *numbers = cot_arena_alloc(&build->arena, own->count, sizeof *numbers);
        if (!numbers)
            return false;
        build->numbering[worker] = numbers;
        for (uint32_t term = 0; term < own->count; term++) {
            numbers[term] = worker == 0 ? term : copy_name(&build->terms, own, term);
            if (numbers[term] == COT_NONE)
                return false;
        }
        if (worker == 0)
            build->terms = *own;
        else
            cot_names_free(own);
        *own = (cot_names){0};
    }
    return true;
}

static int compare_terms(const void *left, const void *right, void *terms)
{
    return strcmp(cot_names_at(terms, *(const uint32_t *)left),
                  cot_names_at(terms, *(const uint32_t *)right));
}

static bool choose_terms(builder *build, const cot_term_options *options, cot_term_matrix *matrix)
{
    uint32_t *own_counts = cot_arena_alloc(&build->arena, build->worker_count, sizeof *own_counts);
    for (unsigned worker = 0; own_counts && worker < build->worker_count; worker++)
        own_counts[worker] = build->sinks[worker]->terms.count;
    if (!own_counts || !merge_terms(build))
        return false;
    const uint32_t total = build->terms.count;
    uint32_t *documents = cot_arena_alloc(&build->arena, total, sizeof *documents);
    uint32_t *kept = cot_arena_alloc(&build->arena, total, sizeof *kept);
    uint32_t *final = cot_arena_alloc(&build->arena, total, sizeof *final);
    if (build->arena.failed)
        return false;
    for (unsigned worker = 0; worker < build->worker_count; worker++)
        for (uint32_t term = 0; term < own_counts[worker]; term++)
            documents[build->numbering[worker][term]] +=
                build->sinks[worker]->term_tallies[term].documents;

    uint32_t count = 0;
    for (uint32_t term = 0; term < total; term++) {
        final[term] = COT_NONE;
        if (documents[term] >= COT_MAX(options->min_documents, 1) &&
            (options->max_documents == 0 || documents[term] <= options->max_documents))
            kept[count++] = term;
    }
    qsort_r(kept, count, sizeof *kept, compare_terms, &build->terms);
    matrix->document_counts = cot_alloc(count, sizeof *matrix->document_counts);
    if (!matrix->document_counts)
        return false;
    for (uint32_t i = 0; i < count; i++) {
        final[kept[i]] = i;
        matrix->document_counts[i] = documents[kept[i]];
        if (copy_name(&matrix->terms, &build->terms, kept[i]) == COT_NONE)
            return false;
    }
    for (unsigned worker = 0; worker < build->worker_count; worker++)
        for (uint32_t term = 0; term < own_counts[worker]; term++)
            build->numbering[worker][term] = final[build->numbering[worker][term]];
    return true;
}

typedef struct {
    uint64_t uses;
    uint32_t term;
} merged_word;

/* The words of all workers that stand for a term of the matrix. NULL when out of memory. */
static merged_word *merge_words(builder *build, cot_names *words)
{
    size_t most = 0;
    for (unsigned worker = 0; worker < build->worker_count; worker++)
        most += build->sinks[worker]->words.count;
    merged_word *merged = cot_arena_alloc(&build->arena, most, sizeof *merged);
    for (unsigned worker = 0; merged && worker < build->worker_count; worker++) {
        cot_term_sink *sink = build->sinks[worker];
        cot_term_sink_finish(sink);
        for (uint32_t own = 0; own < sink->words.count; own++) {
            const cot_word_tally tally = sink->word_tallies[own];
            if (tally.term == COT_NONE || build->numbering[worker][tally.term] == COT_NONE)
                continue;
            const uint32_t word = copy_name(words, &sink->words, own);
            if (word == COT_NONE)
                return NULL;
            merged[word].uses += tally.uses;
            merged[word].term = build->numbering[worker][tally.term];
        }
    }
    return merged;
}

static bool spell_terms(builder *build, cot_term_matrix *matrix)
{
    cot_names words = {0};
    const merged_word *merged = merge_words(build, &words);
    uint32_t *best = cot_arena_alloc(&build->arena, matrix->terms.count, sizeof *best);
    bool done = merged && best;
    if (done)
        memset(best, 0xff, matrix->terms.count * sizeof *best);
    for (uint32_t word = 0; done && word < words.count; word++) {
        uint32_t *rival = &best[merged[word].term];
        /* A word that is itself another term could not be told from it. */
        const uint32_t namesake = cot_names_find(&matrix->terms, cot_names_at(&words, word),
                                                 cot_names_length(&words, word));
        if (namesake != COT_NONE && namesake != merged[word].term)
            continue;
        if (*rival == COT_NONE || merged[word].uses > merged[*rival].uses ||
            (merged[word].uses == merged[*rival].uses && compare_terms(&word, rival, &words) < 0))
            *rival = word;
    }
    for (uint32_t term = 0; done && term < matrix->terms.count; term++)
        done = (best[term] == COT_NONE ? copy_name(&matrix->spellings, &matrix->terms, term)
                                       : copy_name(&matrix->spellings, &words, best[term])) == term;
    cot_names_free(&words);
    return done;
}

/* A pair's place is the number of lower terms. For a document of the usual length, counting them
 * in vectors beats any sort that branches. */
static void place_by_counting(const uint64_t *pairs, uint32_t count, cot_term_entry *entries)
{
    int32_t terms[MAX_COUNTED_TERMS];
    for (uint32_t i = 0; i < count; i++)
        terms[i] = (int32_t)cot_pair_first(pairs[i]);
    const uint32_t padded = (count + 7) / 8 * 8;
    for (uint32_t i = count; i < padded; i++)
        terms[i] = INT32_MAX;
    for (uint32_t i = 0; i < count; i++) {
        int32_t place = 0;
        for (uint32_t j = 0; j < padded; j++)
            place += terms[j] < terms[i];
        entries[place] = (cot_term_entry){(uint32_t)terms[i], cot_pair_second(pairs[i])};
    }
}

/* Renumbers a document's entries in place, drops the unwanted, and sorts them with `scratch`. */
static void tidy_document(const builder *build, counted_document *document, uint64_t *scratch)
{
    if (document->length == 0)
        return;
    cot_term_entry *entries = build->sinks[document->worker]->entries + document->start;
    uint32_t count = 0;
    for (uint32_t i = 0; i < document->length; i++) {
        const uint32_t term = build->numbering[document->worker][entries[i].term];
        scratch[count] = cot_pair(term, entries[i].count);
        count += term != COT_NONE;
    }
    document->length = count;
    if (count <= MAX_COUNTED_TERMS) {
        place_by_counting(scratch, count, entries);
        return;
    }
    cot_sort_u64(scratch, count);
    for (uint32_t i = 0; i < count; i++)
        entries[i] = (cot_term_entry){cot_pair_first(scratch[i]), cot_pair_second(scratch[i])};
}

static bool fill_matrix(builder *build, uint32_t count, cot_term_matrix *matrix)
{
    size_t longest = 0;
    for (uint32_t i = 0; i < count; i++)
        longest = COT_MAX(longest, build->documents[i].length);
    uint64_t *scratch = cot_arena_alloc(&build->arena, build->worker_count * longest, 8);
    uint64_t *offsets = cot_alloc((size_t)count + 1, sizeof *offsets);
    matrix->documents = (cot_lists){count, offsets, NULL};
    if (!scratch || !offsets)
        return false;
#pragma omp parallel for schedule(dynamic, DOCUMENTS_PER_TURN)
    for (uint32_t i = 0; i < count; i++)
        tidy_document(build, &build->documents[i],
                      scratch + (size_t)omp_get_thread_num() * longest);
    for (uint32_t i = 0; i < count; i++)
        offsets[i + 1] = offsets[i] + build->documents[i].length;

    matrix->documents.values = cot_alloc(offsets[count], sizeof *matrix->documents.values);
    matrix->counts = cot_alloc(offsets[count], sizeof *matrix->counts);
    if (!matrix->documents.values || !matrix->counts)
        return false;
#pragma omp parallel for schedule(static)
    for (uint32_t i = 0; i < count; i++) {
        const counted_document document = build->documents[i];
        for (uint32_t j = 0; j < document.length; j++) {
            const cot_term_entry entry = build->sinks[document.worker]->entries[document.start + j];
            matrix->documents.values[offsets[i] + j] = entry.term;
            matrix->counts[offsets[i] + j] = (float)entry.count;
        }
    }
    return true;
}

cot_status cot_term_matrix_build(const cot_document_source *source, const cot_term_options *options,
                                 cot_term_matrix *matrix, cot_error *err)
{
    *matrix = (cot_term_matrix){0};
    builder build = {.worker_count = (unsigned)omp_get_max_threads()};
    build.sinks = cot_arena_alloc(&build.arena, build.worker_count, sizeof *build.sinks);
    build.numbering = cot_arena_alloc(&build.arena, build.worker_count, sizeof *build.numbering);
    build.documents = cot_arena_alloc(&build.arena, source->count, sizeof *build.documents);
    bool ready = !build.arena.failed;
    for (unsigned worker = 0; ready && worker < build.worker_count; worker++) {
        build.sinks[worker] = cot_term_sink_new(options, source->count / build.worker_count);
        ready = build.sinks[worker] != NULL;
    }
    cot_status status = ready ? count_documents(&build, source, err) : cot_fail_memory(err);
    if (status == COT_OK && !(choose_terms(&build, options, matrix) &&
                              (!options->spell || spell_terms(&build, matrix)) &&
                              fill_matrix(&build, source->count, matrix)))
        status = cot_fail_memory(err);

    for (unsigned worker = 0; build.sinks && worker < build.worker_count; worker++)
        cot_term_sink_free(build.sinks[worker]);
    cot_names_free(&build.terms);
    cot_arena_free(&build.arena);
    if (status != COT_OK)
        cot_term_matrix_free(matrix);
    return status;
}

void cot_term_matrix_free(cot_term_matrix *matrix)
{
    cot_lists_free(&matrix->documents);
    free(matrix->counts);
    cot_names_free(&matrix->terms);
    cot_names_free(&matrix->spellings);
    free(matrix->document_counts);
    *matrix = (cot_term_matrix){0};
}
