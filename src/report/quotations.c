/* All subjects draw up their shortlists first, so that an article on many of them is read once. */
#include "report/quotations.h"

#include "base/memory.h"
#include "base/share.h"
#include "base/sort.h"
#include "evidence/tour.h"
#include "index/reader.h"

#include <stdlib.h>

enum { MAX_PER_SUBJECT = 5, MAX_CITATIONS = 300000 };
/* Of a subject's newest articles, and of the most promising among them. */
enum { MAX_APPRAISED = 2000, READ_PER_CITATION = 4 };
enum {
    PIECE_SUBJECTS = 2048,
    PIECE_APPRAISED = 8192,
    PMID_RANGES = 1024,
    PIECE_RANGES = 4,
    PIECE_ARTICLES = 1 << 14
};

typedef struct {
    const uint32_t *pmids; /* the newest, ascending */
    uint32_t pmid_count, listed_count, highest_pmid;
    size_t first_passage;
} shortlist;

typedef struct {
    const cot_evidence_request *request;
    cot_quotations *chosen;
    shortlist *lists; /* by subject */
    size_t pmid_count, passage_count;
    uint32_t highest_pmid;
    size_t *runs, run_count; /* the first subjects of stretches with about as many PMIDs each */

    cot_selection cited;    /* in ranges of PMIDs, until closed up */
    uint64_t *range_starts; /* there */
    uint32_t range_width, range_counts[PMID_RANGES];
    uint32_t *ledger_pmids; /* beside the ledger's articles, and far quicker to search */
    uint32_t *first_places; /* there, by PMID shifted so far that a few share each */
    int shift;

    cot_passage *passages;
    uint32_t *articles, *subjects; /* beside them */
    cot_arena arena;
} chooser;

static void describe_subjects(void *context, cot_piece piece)
{
    const chooser *c = context;
    const cot_network *network = c->request->network;
    for (size_t i = piece.first; i < piece.end; i++) {
        const uint32_t number = c->request->subjects[i];
        const bool is_edge = number >= network->graph.vertex_count;
        const uint32_t item = is_edge ? number - network->graph.vertex_count : number;
        const cot_lists *pmids = is_edge ? &network->edge_pmids : &network->gene_pmids;
        const size_t count = COT_MIN(cot_lists_length(pmids, item), (size_t)MAX_APPRAISED);
        c->lists[i] = (shortlist){cot_lists_at(pmids, item + 1) - count, (uint32_t)count};
        c->lists[i].highest_pmid = count > 0 ? c->lists[i].pmids[count - 1] : 0;
        const cot_edge ends = cot_subject_ends(&network->graph, number);
        for (int end = 0; end < 2; end++)
            c->chosen->genes[i][end] =
                c->request->index
                    ? cot_gene_by_id(cot_index_nomenclature(c->request->index),
                                     network->genes[end == 0 ? ends.source : ends.target].gene_id)
                    : COT_NONE;
    }
}

static void make_room(chooser *c)
{
    size_t run_end = 0;
    for (size_t i = 0; i < c->request->subject_count; i++) {
        shortlist *list = &c->lists[i];
        if (c->pmid_count >= run_end) {
            c->runs[c->run_count++] = i;
            run_end = c->pmid_count + PIECE_APPRAISED;
        }
        list->first_passage = c->passage_count;
        c->passage_count += COT_MIN(list->pmid_count, READ_PER_CITATION * c->chosen->per_subject);
        c->pmid_count += list->pmid_count;
        c->highest_pmid = COT_MAX(c->highest_pmid, list->highest_pmid);
    }
    c->runs[c->run_count] = c->request->subject_count;
    c->passages = cot_arena_alloc(&c->arena, c->passage_count, sizeof *c->passages);
    c->articles = cot_arena_alloc(&c->arena, c->passage_count, sizeof *c->articles);
    c->subjects = cot_arena_alloc(&c->arena, c->passage_count, sizeof *c->subjects);
}

static void deal_pmids(void *context, cot_piece piece, uint64_t *places, bool filling)
{
    const chooser *c = context;
    for (const shortlist *list = c->lists + c->runs[piece.first];
         list < c->lists + c->runs[piece.end]; list++)
        for (uint32_t i = 0; i < list->pmid_count; i++) {
            const uint32_t range = list->pmids[i] / c->range_width;
            const uint64_t place = places[COT_MIN(range, PMID_RANGES - 1)]++;
            if (filling)
                c->cited.pmids[place] = list->pmids[i];
        }
}

static cot_status find_documents(void *context, cot_piece piece, cot_error *err)
{
    chooser *c = context;
    uint32_t block = 0;
    for (size_t range = piece.first; range < piece.end; range++) {
        const uint64_t start = c->range_starts[range];
        uint32_t *pmids = c->cited.pmids + start, *documents = c->cited.documents + start,
                 found = 0;
        const size_t count = cot_sort_unique_u32(pmids, c->range_starts[range + 1] - start);
        for (size_t i = 0; i < count; i++) {
            if (cot_index_find_from(c->request->index, &block, pmids[i], &documents[found], err) !=
                COT_OK)
                return err->status;
            found += documents[found] != COT_NONE;
        }
        c->range_counts[range] = found;
    }
    return COT_OK;
}

static void note_places(void *context, cot_piece piece)
{
    const chooser *c = context;
    const cot_ledger *ledger = &c->chosen->ledger;
    for (size_t at = piece.first; at < piece.end; at++) {
        const uint32_t pmid =
            at < ledger->article_count ? ledger->articles[at].pmid : c->highest_pmid;
        c->ledger_pmids[at] = pmid;
        for (size_t i = at > 0 ? ((size_t)ledger->articles[at - 1].pmid >> c->shift) + 1 : 0;
             i <= ((size_t)pmid >> c->shift) + (at == ledger->article_count); i++)
            c->first_places[i] = (uint32_t)at;
    }
}

/* The index may have changed since the network was built, and may lack some of its articles. */
static cot_status read_ledger(chooser *c, cot_error *err)
{
    cot_selection *cited = &c->cited;
    cot_ledger *ledger = &c->chosen->ledger;
    cited->pmids = cot_alloc_dealt(c->pmid_count, sizeof *cited->pmids);
    cited->documents = cot_alloc(c->pmid_count, sizeof *cited->documents);
    c->range_width = c->highest_pmid / PMID_RANGES + 1;
    const cot_dealing dealing = {c->run_count, c->pmid_count, PMID_RANGES, deal_pmids, c};
    if (cited->pmids && cited->documents)
        c->range_starts = cot_arena_adopt(&c->arena, cot_deal(&dealing));
    if (!c->range_starts)
        return cot_fail_memory(err);
    if (cot_share_fallible(PMID_RANGES, PIECE_RANGES, find_documents, c, err) != COT_OK)
        return err->status;
    for (size_t range = 0; range < PMID_RANGES; cited->count += c->range_counts[range++])
        memmove(cited->documents + cited->count, cited->documents + c->range_starts[range],
                c->range_counts[range] * sizeof *cited->documents);
    if (cot_ledger_read_articles(c->request->index, cited, COT_GENES_BOTH, (cot_ledger_limits){0},
                                 ledger, err) != COT_OK)
        return err->status;
    const size_t count = (size_t)ledger->article_count + 1;
    while ((size_t)c->highest_pmid >> c->shift > count)
        c->shift++;
    c->ledger_pmids = cot_arena_alloc(&c->arena, count, sizeof *c->ledger_pmids);
    c->first_places = cot_arena_alloc(&c->arena, count + 2, sizeof *c->first_places);
    if (c->arena.failed)
        return cot_fail_memory(err);
    cot_share(count, PIECE_ARTICLES, note_places, c);
    return COT_OK;
}

/* Finds each article's place in the ledger, or COT_NONE. Each step is taken for all of them before
 * the next, so that their cache misses overlap. */
static void locate(const chooser *c, const shortlist *list, uint32_t *places)
{
    const cot_ledger *ledger = &c->chosen->ledger;
    if (ledger->article_count == 0) {
        memset(places, 0xff, list->pmid_count * sizeof *places);
        return;
    }
    for (size_t i = 0; i < list->pmid_count; i++) {
        const uint32_t first = c->first_places[(size_t)list->pmids[i] >> c->shift];
        __builtin_prefetch(&c->ledger_pmids[first]);
        __builtin_prefetch(&ledger->articles[first].first_entry);
    }
    for (size_t i = 0; i < list->pmid_count; i++) {
        const uint32_t *span = c->first_places + ((size_t)list->pmids[i] >> c->shift);
        const uint32_t at =
            span[0] + (uint32_t)cot_lower_bound_u32(c->ledger_pmids + span[0], span[1] - span[0],
                                                    list->pmids[i]);
        places[i] = at < span[1] && c->ledger_pmids[at] == list->pmids[i] ? at : COT_NONE;
    }
    for (size_t i = 0; i < list->pmid_count; i++)
        if (places[i] != COT_NONE) {
            __builtin_prefetch(cot_ledger_entries(ledger, places[i]));
            __builtin_prefetch(cot_ledger_entries(ledger, places[i] + 1) - 1);
        }
}

static bool holds_both(const cot_ledger *ledger, uint32_t place, const uint32_t genes[2])
{
    return place != COT_NONE && cot_ledger_find(ledger, place, genes[0])->gene == genes[0] &&
           cot_ledger_find(ledger, place, genes[1])->gene == genes[1];
}

static cot_status list_passages(const chooser *c, size_t subject, cot_citer *citer, cot_error *err)
{
    shortlist *list = &c->lists[subject];
    const uint32_t *genes = c->chosen->genes[subject];
    const size_t wanted = c->chosen->per_subject, most_read = READ_PER_CITATION * wanted;
    uint32_t known[MAX_APPRAISED], unknown[MAX_APPRAISED];
    size_t known_count = 0, unknown_count = 0;
    locate(c, list, known);
    for (size_t i = 0; i < list->pmid_count; i++)
        if (holds_both(&c->chosen->ledger, known[i], genes))
            known[known_count++] = known[i];
        else
            unknown[unknown_count++] = list->pmids[i];
    if (cot_shortlist_passages(citer,
                               &(cot_subject){{genes[0], genes[1]}, known, known_count, most_read},
                               err) != COT_OK)
        return err->status;
    list->listed_count = (uint32_t)citer->passage_count;
    for (size_t i = 0; i < COT_MIN(list->pmid_count, most_read); i++) {
        const size_t at = list->first_passage + i;
        if (i < list->listed_count)
            c->passages[at] = citer->passages[i];
        c->articles[at] = i < list->listed_count ? citer->passages[i].article : COT_NONE;
        c->subjects[at] = (uint32_t)subject;
    }
    for (size_t i = list->listed_count; i < wanted && unknown_count > 0; i++)
        c->chosen->items[subject * wanted + i].pmid = unknown[--unknown_count];
    return COT_OK;
}

static cot_status draw_up_lists(void *context, cot_piece piece, cot_error *err)
{
    const chooser *c = context;
    cot_citer citer = {c->request->index, &c->chosen->ledger};
    cot_status status = COT_OK;
    for (size_t i = c->runs[piece.first]; i < c->runs[piece.end] && status == COT_OK; i++)
        status = list_passages(c, i, &citer, err);
    cot_citer_free(&citer);
    return status;
}

static cot_status read_listed(void *context, cot_citer *citer, size_t item, cot_error *err)
{
    const chooser *c = context;
    return cot_read_passage(citer, c->chosen->genes[c->subjects[item]], &c->passages[item], err);
}

static void take_best(void *context, cot_piece piece)
{
    const chooser *c = context;
    const size_t wanted = c->chosen->per_subject;
    for (size_t subject = piece.first; subject < piece.end; subject++) {
        const shortlist *list = &c->lists[subject];
        cot_passage *passages = c->passages + list->first_passage;
        cot_rank_passages(passages, list->listed_count);
        for (size_t i = 0; i < COT_MIN(list->listed_count, wanted); i++)
            c->chosen->items[subject * wanted + i] =
                (cot_quotation){c->ledger_pmids[passages[i].article], true, passages[i]};
    }
}

cot_status cot_choose_quotations(const cot_evidence_request *request, cot_quotations *chosen,
                                 cot_error *err)
{
    const size_t count = request->subject_count, share = MAX_CITATIONS / COT_MAX(count, 1);
    *chosen = (cot_quotations){.per_subject = COT_MIN(COT_MAX(share, 1), MAX_PER_SUBJECT)};
    chosen->items = cot_alloc(count * chosen->per_subject, sizeof *chosen->items);
    chosen->genes = cot_alloc(count, sizeof *chosen->genes);
    chooser c = {request, chosen};
    c.lists = cot_arena_alloc(&c.arena, count, sizeof *c.lists);
    c.runs = cot_arena_alloc(&c.arena, count + 1, sizeof *c.runs);
    const bool has_room = chosen->items && chosen->genes && !c.arena.failed;
    if (has_room) {
        cot_share(count, PIECE_SUBJECTS, describe_subjects, &c);
        make_room(&c);
    }
    cot_status status = has_room && !c.arena.failed ? COT_OK : cot_fail_memory(err);
    if (status == COT_OK && request->index)
        status = read_ledger(&c, err);
    cot_selection_free(&c.cited);
    if (status == COT_OK)
        status = cot_share_fallible(c.run_count, 1, draw_up_lists, &c, err);
    if (status == COT_OK)
        status = cot_tour_articles(&(cot_tour){request->index, &chosen->ledger, c.articles,
                                               c.passage_count, read_listed, &c},
                                   err);
    if (status == COT_OK)
        cot_share(count, PIECE_SUBJECTS, take_best, &c);
    cot_arena_free(&c.arena);
    return status;
}

void cot_quotations_free(cot_quotations *chosen)
{
    cot_ledger_free(&chosen->ledger);
    free(chosen->items);
    free(chosen->genes);
    *chosen = (cot_quotations){0};
}
