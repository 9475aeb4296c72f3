/* Links and tags each tie an article to its genes, unless they give it too many.
 *
 * By default every linked article is taken, and tagged ones make up a gene's number to about
 * ENOUGH_KERNELS, those that name it most often first. Among equals a hash of the PMID decides, so
 * an update changes few of them. */
#include "related/ties.h"

#include "base/error.h"
#include "base/hash.h"
#include "base/memory.h"
#include "index/reader.h"

#include <stdlib.h>

enum { ENOUGH_KERNELS = 100 };
enum { LINKED = 8, MERITS }; /* a lower merit is the number of mentions, less one */

/* A gene's articles by merit. Then, of each merit, how many of 2^31 hashes are taken. */
typedef uint32_t by_merit[MERITS];

typedef struct {
    const cot_index *index;
    const cot_related_options *options;
    by_merit *genes;
    bool counting; /* the first pass */
} tie_scan;

typedef struct {
    const uint32_t *genes;
    uint32_t count;
} gene_list;

typedef struct {
    cot_pairs ties;
    uint32_t crowded;
} block_ties;

static gene_list genes_of(const cot_block *block, uint32_t i, bool wanted)
{
    const uint32_t first = block->gene_offsets[i];
    return (gene_list){block->genes + first, wanted ? block->gene_offsets[i + 1] - first : 0};
}

static void count_article(const tie_scan *scan, uint32_t gene, uint32_t merit)
{
#pragma omp atomic
    scan->genes[gene][merit]++;
}

typedef struct {
    cot_index_reader reader;
    cot_gene_facts *facts;
    size_t capacity;
} fact_room;

/* Counts a tagged article without links, or in the second pass says whether a gene needs it. */
static cot_status weigh_tags(const tie_scan *scan, uint32_t document, uint32_t pmid,
                             gene_list tagged, fact_room *room, bool *needed, cot_error *err)
{
    bool is_foreign;
    if (!COT_RESERVE(room->facts, room->capacity, tagged.count))
        return cot_fail_memory(err);
    if (cot_index_gene_facts(scan->index, document, &room->reader, room->facts, &is_foreign, err) !=
        COT_OK)
        return err->status;
    const uint32_t lot = (uint32_t)(cot_hash(&pmid, sizeof pmid, 0) >> 33);
    for (const uint32_t *gene = tagged.genes; gene < tagged.genes + tagged.count; gene++) {
        const uint32_t mentions = room->facts[gene - tagged.genes].mentions;
        const uint32_t merit = COT_MIN(COT_MAX(mentions, 1), LINKED) - 1;
        if (scan->counting)
            count_article(scan, *gene, merit);
        else
            *needed |= lot < scan->genes[*gene][merit];
    }
    return COT_OK;
}

static void add_ties(const tie_scan *scan, uint32_t pmid, gene_list list, cot_pairs *ties)
{
    const cot_nomenclature *nomenclature = cot_index_nomenclature(scan->index);
    for (uint32_t g = 0; g < list.count; g++)
        if (scan->counting)
            count_article(scan, list.genes[g], LINKED);
        else
            cot_pairs_add(ties, pmid, cot_gene_at(nomenclature, list.genes[g]).id);
}

static cot_status scan_block(const tie_scan *scan, uint32_t number, block_ties *found,
                             fact_room *room, cot_error *err)
{
    const cot_kernel_source source = scan->options->source;
    cot_block links, tags;
    if (cot_index_block(scan->index, number, COT_GENES_LINKED, &links, err) != COT_OK ||
        cot_index_block(scan->index, number, COT_GENES_TAGGED, &tags, err) != COT_OK)
        return err->status;
    found->crowded = 0;
    for (uint32_t i = 0; i < links.count; i++) {
        gene_list linked = genes_of(&links, i, source != COT_KERNELS_TAGGED);
        gene_list tagged = genes_of(&tags, i, source != COT_KERNELS_LINKED);
        if (linked.count + tagged.count == 0 || !cot_block_holds(&links, i, false))
            continue;
        linked.count *= linked.count <= scan->options->max_genes;
        tagged.count *= tagged.count <= scan->options->max_genes;
        found->crowded += linked.count + tagged.count == 0;
        bool needed = linked.count > 0 || source != COT_KERNELS_AUTO;
        if (!needed && tagged.count > 0 &&
            weigh_tags(scan, tags.first + i, tags.pmids[i], tagged, room, &needed, err) != COT_OK)
            return err->status;
        if (needed)
            add_ties(scan, links.pmids[i], linked, &found->ties);
        if (needed && !scan->counting)
            add_ties(scan, links.pmids[i], tagged, &found->ties);
    }
    return found->ties.failed ? cot_fail_memory(err) : COT_OK;
}

static cot_status scan_blocks(const tie_scan *scan, block_ties *found, cot_error *err)
{
    const uint32_t block_count = cot_index_describe(scan->index)->block_count;
    cot_error failure = {0};
#pragma omp parallel for schedule(dynamic)
    for (uint32_t b = 0; b < block_count; b++) {
        cot_error own;
        fact_room room = {0};
        if (scan_block(scan, b, &found[b], &room, &own) != COT_OK)
            cot_error_share(&failure, &own);
        cot_index_reader_free(&room.reader);
        free(room.facts);
        cot_index_release(scan->index, b);
    }
    if (failure.status != COT_OK)
        *err = failure;
    return failure.status;
}

static void share_out(by_merit articles)
{
    uint64_t room = ENOUGH_KERNELS;
    for (int merit = LINKED; merit >= 0; merit--) {
        const uint64_t count = articles[merit], taken = COT_MIN(room, count);
        articles[merit] = count ? (uint32_t)((taken << 31) / count) : 0;
        room -= taken;
    }
}

cot_status cot_collect_ties(const cot_index *index, const cot_related_options *options,
                            cot_pairs *ties, uint32_t *crowded, cot_error *err)
{
    const cot_index_facts *facts = cot_index_describe(index);
    if (options->source == COT_KERNELS_LINKED && !facts->has_links)
        return cot_fail(err, COT_ERR_USAGE,
                        "%s holds no links: add them with `cot_index_update with .links_path`",
                        facts->folder);
    const uint32_t gene_count = cot_gene_count(cot_index_nomenclature(index));
    tie_scan scan = {index, options, cot_alloc(gene_count, sizeof *scan.genes), .counting = true};
    block_ties *found = cot_alloc(facts->block_count, sizeof *found);
    cot_status status = scan.genes && found ? COT_OK : cot_fail_memory(err);
    if (status == COT_OK && options->source == COT_KERNELS_AUTO)
        status = scan_blocks(&scan, found, err);
    for (uint32_t gene = 0; status == COT_OK && gene < gene_count; gene++)
        share_out(scan.genes[gene]);
    scan.counting = false;
    if (status == COT_OK)
        status = scan_blocks(&scan, found, err);
    for (uint32_t b = 0; found && b < facts->block_count; b++) {
        const cot_pairs own = found[b].ties;
        for (size_t i = 0; i < own.count; i++)
            cot_pairs_add(ties, cot_pair_first(own.items[i]), cot_pair_second(own.items[i]));
        *crowded += found[b].crowded;
        cot_pairs_free(&found[b].ties);
    }
    free(found);
    free(scan.genes);
    return status == COT_OK && ties->failed ? cot_fail_memory(err) : status;
}
