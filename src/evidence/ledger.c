#include "evidence/ledger.h"

#include "base/error.h"
#include "base/memory.h"
#include "evidence/index_pass.h"
#include "index/reader.h"

#include <stdlib.h>

enum { SHEET_ARTICLES = 2048 };

/* A stretch of the selection, which one thread counts, and then one reads. */
typedef struct {
    size_t next_article, next_entry; /* in the ledger */
    cot_ledger_counts counts;
} sheet;

typedef struct {
    const cot_index *index;
    cot_gene_source source;
    cot_ledger_limits limits;
    cot_ledger *ledger;
    cot_index_reader reader;
    cot_block blocks[COT_GENES_LINKED + 1]; /* the last read, by source */
    cot_gene_facts *facts;
    size_t fact_capacity;
} clerk;

static bool is_too_old(uint16_t year, cot_ledger_limits limits)
{
    return year > 0 && year < limits.min_year;
}

static bool is_crowded(uint32_t gene_count, cot_ledger_limits limits)
{
    return limits.max_genes > 0 && gene_count > limits.max_genes;
}

/* Moves `at` on to the gene's place in the document's list, and says whether it is there. */
static bool seek(const cot_document *document, uint32_t gene, uint32_t *at)
{
    while (*at < document->gene_count && document->genes[*at] < gene)
        ++*at;
    return *at < document->gene_count && document->genes[*at] == gene;
}

static cot_status read_row(clerk *c, uint32_t number, cot_gene_source source, cot_document *row,
                           cot_error *err)
{
    cot_block *block = &c->blocks[source];
    uint32_t record = number - block->first, which = 0;
    if (record >= block->count) {
        record = number;
        if (cot_index_locate(c->index, &record, &which, err) != COT_OK ||
            cot_index_block(c->index, which, source, block, err) != COT_OK)
            return err->status;
    }
    *row = cot_block_row(block, record);
    return COT_OK;
}

static cot_status read_article(clerk *c, uint32_t number, sheet *out, cot_error *err)
{
    cot_document all, tagged = {0}, linked = {0};
    if (read_row(c, number, c->source, &all, err) != COT_OK)
        return err->status;
    if (is_too_old(all.year, c->limits))
        return COT_OK;
    if (is_crowded(all.gene_count, c->limits)) {
        out->counts.crowded++;
        return COT_OK;
    }
    bool foreign = false;
    if (c->source != COT_GENES_LINKED) {
        if (read_row(c, number, COT_GENES_TAGGED, &tagged, err) != COT_OK)
            return err->status;
        if (!COT_RESERVE(c->facts, c->fact_capacity, (size_t)tagged.gene_count + 1))
            return cot_fail_memory(err);
        if (cot_index_gene_facts(c->index, number, &c->reader, c->facts, &foreign, err) != COT_OK)
            return err->status;
    }
    out->counts.articles++;
    out->counts.undated += all.year == 0 && c->limits.min_year > 0;
    out->counts.synthetic += (all.flags & COT_ARTICLE_SYNTHETIC) != 0;
    out->counts.foreign += foreign && all.gene_count == 0;
    if (all.gene_count == 0)
        return COT_OK;
    if (c->source == COT_GENES_BOTH &&
        read_row(c, number, COT_GENES_LINKED, &linked, err) != COT_OK)
        return err->status;
    c->ledger->articles[out->next_article++] = (cot_ledger_article){
        number, all.pmid, all.journal, tagged.gene_count, all.year, out->next_entry};
    bool all_orthologues = true;
    for (uint32_t g = 0, t = 0, l = 0; g < all.gene_count; g++) {
        cot_entry entry = {.gene = all.genes[g], .probability = 1, .is_linked = true};
        if (seek(&tagged, entry.gene, &t)) {
            entry.sentences = c->facts[t].sentences;
            entry.mentions = c->facts[t].mentions;
            entry.is_linked = seek(&linked, entry.gene, &l);
            entry.is_orthologue = c->facts[t].is_orthologue && !entry.is_linked;
            if (!entry.is_linked)
                entry.probability = (float)c->facts[t].probability / COT_CERTAIN;
        }
        c->ledger->entries[out->next_entry++] = entry;
        all_orthologues &= entry.is_orthologue;
    }
    out->counts.orthologous += all_orthologues;
    return COT_OK;
}

typedef struct {
    clerk model;
    const cot_selection *selection;
    sheet *sheets;
} office;

static uint32_t document_of(const void *context, size_t item)
{
    return ((const office *)context)->selection->documents[item];
}

static cot_status count_sheet(void *context, cot_piece piece, cot_error *err)
{
    const office *o = context;
    clerk own = o->model;
    sheet counted = {0};
    for (size_t i = piece.first; i < piece.end; i++) {
        cot_document row = {0};
        if (read_row(&own, o->selection->documents[i], own.source, &row, err) != COT_OK)
            return err->status;
        if (is_too_old(row.year, own.limits) || is_crowded(row.gene_count, own.limits))
            continue;
        counted.next_article += row.gene_count > 0;
        counted.next_entry += row.gene_count;
    }
    o->sheets[piece.number + 1] = counted;
    return COT_OK;
}

static cot_status fill_sheet(void *context, cot_piece piece, cot_error *err)
{
    const office *o = context;
    clerk own = o->model;
    sheet filled = o->sheets[piece.number];
    cot_status status = COT_OK;
    for (size_t i = piece.first; i < piece.end && status == COT_OK; i++)
        status = read_article(&own, o->selection->documents[i], &filled, err);
    o->sheets[piece.number] = filled;
    cot_index_reader_free(&own.reader);
    free(own.facts);
    return status;
}

static void deal_articles(void *context, cot_piece piece, uint64_t *places, bool filling)
{
    const cot_ledger *ledger = context;
    for (uint32_t article = (uint32_t)piece.first; article < piece.end; article++)
        for (const cot_entry *entry = cot_ledger_entries(ledger, article),
                             *end = cot_ledger_entries(ledger, article + 1);
             entry < end; entry++) {
            const uint64_t place = places[entry->gene]++;
            if (filling)
                ledger->by_gene.values[place] = article;
        }
}

static cot_status list_by_gene(cot_ledger *ledger, cot_error *err)
{
    const size_t entry_count = ledger->articles[ledger->article_count].first_entry;
    cot_lists *lists = &ledger->by_gene;
    *lists =
        (cot_lists){ledger->gene_count, .values = cot_alloc_dealt(entry_count, sizeof(uint32_t))};
    if (lists->values)
        lists->offsets = cot_deal(&(cot_dealing){ledger->article_count, entry_count,
                                                 ledger->gene_count, deal_articles, ledger});
    return lists->offsets ? COT_OK : cot_fail_memory(err);
}

static cot_status make_room(sheet *sheets, size_t sheet_count, cot_ledger *ledger, cot_error *err)
{
    for (sheet *s = sheets; s < sheets + sheet_count; s++)
        s[1] = (sheet){s[0].next_article + s[1].next_article, s[0].next_entry + s[1].next_entry};
    const sheet end = sheets[sheet_count];
    ledger->article_count = (uint32_t)end.next_article;
    ledger->articles = cot_alloc(end.next_article + 1, sizeof *ledger->articles);
    ledger->entries = cot_alloc(end.next_entry, sizeof *ledger->entries);
    if (!ledger->articles || !ledger->entries)
        return cot_fail_memory(err);
    ledger->articles[end.next_article].first_entry = end.next_entry;
    return COT_OK;
}

static void add_counts(cot_ledger_counts *sums, const cot_ledger_counts *more)
{
    sums->articles += more->articles;
    sums->crowded += more->crowded;
    sums->undated += more->undated;
    sums->synthetic += more->synthetic;
    sums->foreign += more->foreign;
    sums->orthologous += more->orthologous;
}

cot_status cot_ledger_read_articles(const cot_index *index, const cot_selection *selection,
                                    cot_gene_source source, cot_ledger_limits limits,
                                    cot_ledger *ledger, cot_error *err)
{
    *ledger = (cot_ledger){.gene_count = cot_gene_count(cot_index_nomenclature(index)),
                           .counts.selected = selection->count};
    const size_t sheet_count = cot_piece_count(selection->count, SHEET_ARTICLES);
    office o = {
        {index, source, limits, ledger}, selection, cot_alloc(sheet_count + 1, sizeof *o.sheets)};
    if (!o.sheets)
        return cot_fail_memory(err);
    cot_index_pass pass = {index, selection->count, SHEET_ARTICLES, document_of, count_sheet, &o};
    cot_status status = cot_pass_over_index(&pass, err);
    if (status == COT_OK)
        status = make_room(o.sheets, sheet_count, ledger, err);
    pass.work = fill_sheet;
    if (status == COT_OK)
        status = cot_pass_over_index(&pass, err);
    for (size_t s = 0; s < sheet_count; s++)
        add_counts(&ledger->counts, &o.sheets[s].counts);
    free(o.sheets);
    if (status != COT_OK)
        cot_ledger_free(ledger);
    return status;
}

cot_status cot_ledger_read(const cot_index *index, const cot_selection *selection,
                           cot_gene_source source, cot_ledger_limits limits, cot_ledger *ledger,
                           cot_error *err)
{
    cot_status status = cot_ledger_read_articles(index, selection, source, limits, ledger, err);
    if (status == COT_OK)
        status = list_by_gene(ledger, err);
    if (status != COT_OK)
        cot_ledger_free(ledger);
    return status;
}

void cot_ledger_free(cot_ledger *ledger)
{
    free(ledger->articles);
    free(ledger->entries);
    cot_lists_free(&ledger->by_gene);
    *ledger = (cot_ledger){0};
}

const cot_entry *cot_ledger_find(const cot_ledger *ledger, uint32_t article, uint32_t gene)
{
    const cot_entry *entry = cot_ledger_entries(ledger, article);
    for (uint32_t count = cot_ledger_entry_count(ledger, article); count > 1; count -= count / 2)
        entry += entry[count / 2].gene <= gene ? count / 2 : 0;
    return entry;
}

static uint64_t count_block(const cot_block *block, bool keep_retracted, cot_ledger_limits limits,
                            uint32_t *by_gene)
{
    uint64_t articles = 0;
    for (uint32_t i = 0; i < block->count; i++) {
        const uint32_t first = block->gene_offsets[i], end = block->gene_offsets[i + 1];
        if (!cot_block_holds(block, i, keep_retracted) || is_too_old(block->years[i], limits) ||
            is_crowded(end - first, limits))
            continue;
        articles++;
        for (uint32_t at = first; at < end; at++)
            by_gene[block->genes[at]]++;
    }
    return articles;
}

cot_status cot_count_corpus(const cot_index *index, const cot_topic *topic,
                            cot_ledger_limits limits, uint32_t *by_gene, uint64_t *articles,
                            cot_error *err)
{
    const uint32_t block_count = cot_index_describe(index)->block_count;
    const uint32_t gene_count = cot_gene_count(cot_index_nomenclature(index));
    uint64_t total = 0;
    cot_error failure = {0};
#pragma omp parallel reduction(+ : total)
    {
        cot_error own;
        uint32_t *counts = cot_alloc(gene_count, sizeof *counts);
        cot_status status = counts ? COT_OK : cot_fail_memory(&own);
#pragma omp for schedule(dynamic)
        for (uint32_t b = 0; b < block_count; b++) {
            cot_block block;
            if (status == COT_OK)
                status = cot_index_block(index, b, topic->gene_source, &block, &own);
            if (status == COT_OK)
                total += count_block(&block, topic->keep_retracted, limits, counts);
            cot_index_release(index, b);
        }
        if (status != COT_OK)
            cot_error_share(&failure, &own);
        for (uint32_t g = 0; status == COT_OK && g < gene_count; g++)
            if (counts[g] > 0) {
#pragma omp atomic
                by_gene[g] += counts[g];
            }
        free(counts);
    }
    *articles = total;
    if (failure.status != COT_OK)
        *err = failure;
    return failure.status;
}
