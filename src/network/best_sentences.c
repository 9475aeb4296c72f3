#include "network/best_sentences.h"

#include "base/share.h"
#include "evidence/tour.h"

#include <stdlib.h>

/* The gene in place r gets READS / r of its articles read, within these bounds. */
enum { READS = 600, FEWEST_READS = 1, MOST_READS = 60, PIECE_GENES = 32 };

typedef struct {
    const cot_index *index;
    const cot_ledger *ledger;
    const cot_query *query;
    int side;
    cot_ranking *ranking;
    size_t *starts; /* by place in the ranking: of its readings */
    /* By reading. */
    uint32_t *genes, *articles;
    cot_passage *passages;
    cot_citation **citations;
} reading_list;

static int side_of(const cot_ranked_gene *gene)
{
    return gene->against_articles > 0 &&
           (gene->articles == 0 || gene->typical_of == COT_SIDE_AGAINST);
}

static cot_subject subject_at(const reading_list *list, size_t place)
{
    const cot_ranked_gene *gene = &list->ranking->genes[place];
    const cot_lists *articles = &list->ledger->by_gene;
    const size_t rank = list->side == 0 ? place + 1 : list->ranking->count - place;
    const size_t count = side_of(gene) == list->side ? cot_lists_length(articles, gene->gene) : 0;
    const size_t allowed = COT_MAX(COT_MIN(READS / rank, MOST_READS), FEWEST_READS);
    return (cot_subject){{gene->gene, gene->gene},
                         cot_lists_at(articles, gene->gene),
                         count,
                         COT_MIN(allowed, count)};
}

static cot_status shortlist(void *context, cot_piece piece, cot_error *err)
{
    const reading_list *list = context;
    cot_citer citer = {list->index, list->ledger};
    cot_status status = COT_OK;
    for (size_t place = piece.first; place < piece.end && status == COT_OK; place++) {
        const cot_subject subject = subject_at(list, place);
        status = cot_shortlist_passages(&citer, &subject, err);
        for (size_t i = 0, at = list->starts[place]; i < citer.passage_count; i++, at++) {
            list->genes[at] = subject.genes[0];
            list->articles[at] = citer.passages[i].article;
            list->passages[at] = citer.passages[i];
        }
    }
    cot_citer_free(&citer);
    return status;
}

/* Quoting every candidate costs less than coming back for the winners. */
static cot_status read_one(void *context, cot_citer *citer, size_t at, cot_error *err)
{
    const reading_list *list = context;
    const uint32_t genes[2] = {list->genes[at], list->genes[at]};
    citer->topic = list->query;
    if (cot_read_passage(citer, genes, &list->passages[at], err) != COT_OK)
        return err->status;
    return cot_cite(citer, genes, &list->passages[at], &list->citations[at], err);
}

static void take_best(const reading_list *list, uint32_t place)
{
    size_t at = list->starts[place];
    const cot_passage *best = &list->passages[at];
    cot_rank_passages(list->passages + at, list->starts[place + 1] - at);
    while (list->articles[at] != best->article)
        at++;
    cot_ranked_gene *gene = &list->ranking->genes[place];
    gene->basis = best->is_named[0] ? COT_GENE_NAMED : COT_GENE_LINKED;
    gene->citation = list->citations[at];
    list->citations[at] = NULL;
}

cot_status cot_cite_ranked_genes(const cot_index *index, const cot_ledger *ledger,
                                 const cot_query *query, int side, cot_ranking *ranking,
                                 cot_error *err)
{
    cot_arena arena = {0};
    reading_list list = {index, ledger, query, side, ranking};
    size_t count = 0;
    list.starts = cot_arena_alloc(&arena, (size_t)ranking->count + 1, sizeof *list.starts);
    for (uint32_t place = 0; list.starts && place < ranking->count; place++)
        list.starts[place + 1] = count += subject_at(&list, place).read_count;
    list.genes = cot_arena_alloc(&arena, count, sizeof *list.genes);
    list.articles = cot_arena_alloc(&arena, count, sizeof *list.articles);
    list.passages = cot_arena_alloc(&arena, count, sizeof *list.passages);
    list.citations = (cot_citation **)cot_arena_alloc(&arena, count, sizeof(cot_citation *));
    cot_status status =
        arena.failed ? cot_fail_memory(err)
                     : cot_share_fallible(ranking->count, PIECE_GENES, shortlist, &list, err);
    if (status == COT_OK)
        status = cot_tour_articles(
            &(cot_tour){index, ledger, list.articles, count, read_one, &list}, err);
    for (uint32_t place = 0; place < ranking->count && status == COT_OK; place++)
        if (list.starts[place] < list.starts[place + 1])
            take_best(&list, place);
    for (size_t at = 0; list.citations && at < count; at++)
        free(list.citations[at]);
    cot_arena_free(&arena);
    return status;
}
