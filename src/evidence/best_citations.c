#include "evidence/best_citations.h"

#include "base/share.h"
#include "base/sort.h"
#include "evidence/tour.h"

#include <stdlib.h>

enum { PIECE_SUBJECTS = 32 };

typedef struct {
    const cot_citing *citing;
    size_t *starts; /* by subject: of its readings */
    /* By reading. A subject's articles ascend. */
    uint32_t *subjects, *articles;
    cot_passage *passages;
    cot_citation **citations;
} reading_list;

/* Within one subject's readings. */
static size_t reading_of(const reading_list *list, size_t subject, uint32_t article)
{
    const size_t first = list->starts[subject];
    return first +
           cot_lower_bound_u32(list->articles + first, list->starts[subject + 1] - first, article);
}

static cot_status shortlist(void *context, cot_piece piece, cot_error *err)
{
    const reading_list *list = context;
    cot_citer citer = {list->citing->index, list->citing->ledger};
    cot_status status = COT_OK;
    for (size_t s = piece.first; s < piece.end && status == COT_OK; s++) {
        status = cot_shortlist_passages(&citer, &list->citing->subjects[s], err);
        for (size_t i = 0; i < citer.passage_count; i++) {
            list->subjects[list->starts[s] + i] = (uint32_t)s;
            list->articles[list->starts[s] + i] = citer.passages[i].article;
        }
        cot_sort_u32(list->articles + list->starts[s], citer.passage_count);
        for (size_t i = 0; i < citer.passage_count; i++)
            list->passages[reading_of(list, s, citer.passages[i].article)] = citer.passages[i];
    }
    cot_citer_free(&citer);
    return status;
}

/* Quoting every candidate costs less than coming back for the winners. */
static cot_status read_one(void *context, cot_citer *citer, size_t at, cot_error *err)
{
    const reading_list *list = context;
    const uint32_t *genes = list->citing->subjects[list->subjects[at]].genes;
    citer->topic = list->citing->topic;
    if (cot_read_passage(citer, genes, &list->passages[at], err) != COT_OK)
        return err->status;
    return cot_cite(citer, genes, &list->passages[at], &list->citations[at], err);
}

static void take_best(const reading_list *list, size_t subject, cot_citation **best)
{
    cot_passage *passages = list->passages + list->starts[subject];
    const size_t count = list->starts[subject + 1] - list->starts[subject];
    cot_rank_passages(passages, count);
    for (size_t i = 0; i < COT_MIN(count, list->citing->most); i++) {
        cot_citation **own = &list->citations[reading_of(list, subject, passages[i].article)];
        best[i] = *own;
        *own = NULL;
    }
}

cot_status cot_cite_best(const cot_citing *citing, cot_citation **citations, cot_error *err)
{
    cot_arena arena = {0};
    reading_list list = {citing};
    size_t count = 0;
    list.starts = cot_arena_alloc(&arena, citing->subject_count + 1, sizeof *list.starts);
    for (size_t s = 0; list.starts && s < citing->subject_count; s++) {
        count += COT_MIN(citing->subjects[s].read_count, citing->subjects[s].article_count);
        list.starts[s + 1] = count;
    }
    list.subjects = cot_arena_alloc(&arena, count, sizeof *list.subjects);
    list.articles = cot_arena_alloc(&arena, count, sizeof *list.articles);
    list.passages = cot_arena_alloc(&arena, count, sizeof *list.passages);
    list.citations = (cot_citation **)cot_arena_alloc(&arena, count, sizeof(cot_citation *));
    cot_status status = arena.failed ? cot_fail_memory(err)
                                     : cot_share_fallible(citing->subject_count, PIECE_SUBJECTS,
                                                          shortlist, &list, err);
    if (status == COT_OK)
        status = cot_tour_articles(
            &(cot_tour){citing->index, citing->ledger, list.articles, count, read_one, &list}, err);
    for (size_t s = 0; s < citing->subject_count && status == COT_OK; s++)
        take_best(&list, s, citations + s * citing->most);
    for (size_t at = 0; list.citations && at < count; at++)
        free(list.citations[at]);
    cot_arena_free(&arena);
    return status;
}
