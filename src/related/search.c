/* From the stored scores of kernels to ranked genes.
 *
 * The paper ranks a gene by its best pair of kernels, which a gene with thousands of them wins by
 * chance. The profile score instead sums the evidence E of all pairs, and divides as a cosine does:
 *
 *     E(A,B) / sqrt((E(A,A) + PRIOR) * (E(B,B) + PRIOR))
 *
 * More papers of the same kind raise both parts alike. PRIOR discounts a gene with one or two,
 * whose likeness to anything is mostly noise. */
#include "base/memory.h"
#include "base/sort.h"
#include "evidence/together.h"
#include "related/model.h"
#include "related/ranked.h"
#include "related/self_evidence.h"

#include <coterie/runtime.h>
#include <math.h>
#include <stdlib.h>

enum { PRIOR = 10, NETWORK_TOP = 10, GENES_PER_PASS = 128 };

typedef struct {
    double evidence;
    uint64_t best; /* cot_ranked(the highest score, the searched gene's kernel of that pair) */
} pair_tally;

typedef struct {
    pair_tally pairs;
    uint32_t other_kernel; /* of the best pair */
    uint32_t shared_kernels;
} gene_tally;

typedef struct {
    cot_related *related;
    const cot_related_query *query;
    cot_related_result *result;
    size_t link_capacity;
    /* By kernel, or with room for all kernels. */
    bool *chosen;
    cot_cosines cosines;
    pair_tally *by_partner;
    uint32_t *touched, touched_count;
    /* By gene, or with room for all genes. */
    gene_tally *tallies;
    double *gene_scores;
    uint32_t *hits;
    uint32_t *numbers; /* in the nomenclature; COT_NONE for a gene that a later one has withdrawn */
    uint32_t *levels;  /* at which a gene is searched; 0 if it has not been reached */
    uint32_t *queue, queue_length;
    uint32_t *first_links, *end_links; /* of a finished search, in the result */
    /* Only to keep genes never mentioned: for those in the queue from `together_first` up to
     * `together_end`, a row of their co-mentions with every gene. */
    uint32_t *together, together_first, together_end;
} gene_search;

cot_related_query cot_related_query_defaults(bool paper)
{
    return (cot_related_query){
        .cutoff = 0.2,
        .ranking = paper ? COT_RANK_BEST_PAIR : COT_RANK_PROFILE,
        .depth = 1,
    };
}

static bool is_gene_of(const cot_kernels *kernels, uint32_t kernel, uint32_t gene)
{
    const uint32_t *genes = cot_lists_at(&kernels->genes_of_kernel, kernel);
    for (size_t i = 0; i < cot_lists_length(&kernels->genes_of_kernel, kernel); i++)
        if (genes[i] == gene)
            return true;
    return false;
}

/* Marks the gene's kernels that the query lists, or with `all` every one that is kept. */
static cot_status choose_kernels(gene_search *search, uint32_t gene, bool all, cot_error *err)
{
    const cot_kernels *kernels = &search->related->kernels;
    const uint32_t *own = cot_lists_at(&kernels->kernels_of_gene, gene);
    for (size_t i = 0; all && i < cot_lists_length(&kernels->kernels_of_gene, gene); i++)
        search->chosen[own[i]] = kernels->flags[own[i]] & COT_KERNEL_KEEP;
    for (size_t i = 0; !all && i < search->query->pmid_count; i++) {
        const uint32_t pmid = search->query->pmids[i];
        const uint32_t kernel = (uint32_t)cot_lower_bound_u32(kernels->pmids, kernels->count, pmid);
        if (kernel == kernels->count || kernels->pmids[kernel] != pmid ||
            !is_gene_of(kernels, kernel, gene))
            return cot_fail(err, COT_ERR_USAGE, "PMID %u is not a kernel document of %s", pmid,
                            search->result->gene.symbol);
        search->chosen[kernel] = true;
    }
    return COT_OK;
}

/* Passes the pairs of one partner on to its genes. */
static void credit_genes(gene_search *search, uint32_t gene, uint32_t partner, pair_tally pairs)
{
    const cot_kernels *kernels = &search->related->kernels;
    const cot_lists *genes = &kernels->genes_of_kernel;
    const bool without_shared = search->query->without_shared;
    if (!((kernels->flags[partner] & COT_KERNEL_KEEP) || search->chosen[partner]) ||
        (without_shared && is_gene_of(kernels, partner, gene)))
        return;
    for (uint64_t at = genes->offsets[partner]; at < genes->offsets[partner + 1]; at++) {
        if (without_shared && is_gene_of(kernels, cot_ranked_item(pairs.best), genes->values[at]))
            continue;
        gene_tally *tally = &search->tallies[genes->values[at]];
        tally->pairs.evidence += pairs.evidence;
        if (pairs.best > tally->pairs.best ||
            (pairs.best == tally->pairs.best && partner < tally->other_kernel)) {
            tally->pairs.best = pairs.best;
            tally->other_kernel = partner;
        }
    }
}

/* A gene's kernels have many partners in common, so pairs are first summed by partner. A kernel
 * that must not count for some genes cannot join those sums. Returns its evidence with the chosen
 * ones. */
static double tally_kernel(gene_search *search, uint32_t gene, uint32_t kernel)
{
    const cot_lists *genes = &search->related->kernels.genes_of_kernel;
    const bool apart = search->query->without_shared && cot_lists_length(genes, kernel) > 1;
    for (uint64_t at = genes->offsets[kernel]; at < genes->offsets[kernel + 1]; at++)
        search->tallies[genes->values[at]].shared_kernels++;
    cot_cosines *row = &search->cosines;
    cot_stored_scores_of(&search->related->scores, kernel, row);
    row->partners[row->count] = kernel;
    row->scores[row->count++] = 1;
    double own_evidence = 0;
    for (uint32_t i = 0; i < row->count; i++) {
        const uint32_t partner = row->partners[i];
        const float score = row->scores[i];
        const pair_tally pair = {cot_pair_evidence(score), cot_ranked(score, kernel)};
        own_evidence += pair.evidence * search->chosen[partner];
        if (apart) {
            credit_genes(search, gene, partner, pair);
            continue;
        }
        pair_tally *sum = &search->by_partner[partner];
        search->touched[search->touched_count] = partner;
        search->touched_count += sum->best == 0;
        *sum = (pair_tally){sum->evidence + pair.evidence, COT_MAX(sum->best, pair.best)};
    }
    return own_evidence;
}

/* One pass over the index serves the genes that wait in the queue from `next` on. */
static cot_status count_mentions_ahead(gene_search *search, uint32_t next, cot_error *err)
{
    const size_t genes = search->related->facts.gene_count;
    const size_t rows = COT_MIN(search->queue_length - next, GENES_PER_PASS);
    search->together_first = next;
    search->together_end = next + (uint32_t)rows;
    free(search->together);
    search->together = cot_alloc(rows * genes, sizeof *search->together);
    uint64_t *pairs = cot_alloc(rows * genes, sizeof *pairs);
    for (size_t i = 0; pairs && i < rows * genes; i++) {
        const uint32_t own = search->numbers[search->queue[next + i / genes]];
        const uint32_t other = search->numbers[i % genes];
        pairs[i] = cot_pair(own, other == COT_NONE ? own : other);
    }
    const cot_status status =
        pairs && search->together
            ? cot_count_together(search->related->index, pairs, rows * genes, search->together, err)
            : cot_fail_memory(err);
    free(pairs);
    return status;
}

/* From the index as it is now. A shared kernel counts even if only a table ties it to both. */
static cot_status count_co_mentions(const cot_index *index, cot_related_result *result,
                                    cot_error *err)
{
    const cot_nomenclature *nomenclature = cot_index_nomenclature(index);
    cot_related_link *links = result->links;
    uint64_t *pairs = cot_alloc(result->count, sizeof *pairs);
    uint32_t *articles = cot_alloc(result->count, sizeof *articles);
    for (uint32_t i = 0; pairs && i < result->count; i++)
        pairs[i] = cot_pair(cot_gene_by_id(nomenclature, links[i].source.gene.id),
                            cot_gene_by_id(nomenclature, links[i].target.gene.id));
    const cot_status status = pairs && articles
                                  ? cot_count_together(index, pairs, result->count, articles, err)
                                  : cot_fail_memory(err);
    for (uint32_t i = 0; status == COT_OK && i < result->count; i++)
        links[i].co_mentions = COT_MAX(articles[i], links[i].shared_kernels);
    free(pairs);
    free(articles);
    return status;
}

/* What is left of a gene's evidence with itself, on average, when `dropped` of its `count` kernels
 * go. Were they left in, a close partner would be marked down for every article that it shares. */
static double evidence_without(double evidence, double count, double dropped)
{
    return cot_scale_evidence(evidence, count, fmax(0, count - dropped));
}

/* The searched gene's kernels in use, and their evidence with each other. */
typedef struct {
    uint32_t count;
    double evidence;
} own_kernels;

static double profile_score(const gene_search *search, own_kernels own, uint32_t other)
{
    const gene_tally *tally = &search->tallies[other];
    double theirs = search->related->self_evidence[other];
    if (search->query->without_shared && tally->shared_kernels > 0) {
        own.evidence = evidence_without(own.evidence, own.count, tally->shared_kernels);
        theirs = evidence_without(theirs, cot_count_kept(&search->related->kernels, other),
                                  tally->shared_kernels);
    }
    return fmin(1, tally->pairs.evidence / sqrt((own.evidence + PRIOR) * (theirs + PRIOR)));
}

/* Fills search->hits, best first, and returns how many. */
static uint32_t rank_genes(gene_search *search, uint32_t place, own_kernels own, double cutoff)
{
    const cot_related *related = search->related;
    const uint32_t gene = search->queue[place];
    const size_t row = (size_t)(place - search->together_first) * related->facts.gene_count;
    uint32_t count = 0;
    for (uint32_t other = 0; other < related->facts.gene_count; other++) {
        const gene_tally *tally = &search->tallies[other];
        const float best = cot_ranked_score(tally->pairs.best);
        if (other == gene || best == 0 || best < (float)cutoff ||
            search->numbers[other] == COT_NONE)
            continue;
        if (search->together && (search->together[row + other] > 0 || tally->shared_kernels > 0))
            continue;
        search->gene_scores[other] =
            search->query->ranking == COT_RANK_PROFILE ? profile_score(search, own, other) : best;
        search->hits[count++] = other;
    }
    cot_sort_by_score(search->hits, count, search->gene_scores);
    return count;
}

static cot_gene gene_at(const cot_related *related, uint32_t gene)
{
    const cot_nomenclature *nomenclature = cot_index_nomenclature(related->index);
    return cot_gene_at(nomenclature, cot_gene_by_id(nomenclature, related->kernels.gene_ids[gene]));
}

static cot_related_end link_end(cot_related *related, uint32_t gene, uint32_t kernel)
{
    return (cot_related_end){gene_at(related, gene),
                             (uint32_t)cot_lists_length(&related->kernels.kernels_of_gene, gene),
                             cot_related_document(related, kernel)};
}

static bool has_link(const gene_search *search, uint32_t source, uint32_t target)
{
    for (uint32_t i = search->first_links[source]; i < search->end_links[source]; i++)
        if (search->result->links[i].target.gene.id == search->related->kernels.gene_ids[target])
            return true;
    return false;
}

static cot_status add_links(gene_search *search, uint32_t gene, uint32_t hit_count, cot_error *err)
{
    const cot_related_query *query = search->query;
    cot_related_result *result = search->result;
    const uint32_t top = query->top ? query->top : query->depth > 1 ? NETWORK_TOP : hit_count;
    const uint32_t level = search->levels[gene];
    search->first_links[gene] = result->count;
    for (uint32_t i = 0; i < COT_MIN(top, hit_count); i++) {
        const uint32_t hit = search->hits[i];
        const gene_tally *tally = &search->tallies[hit];
        if (has_link(search, hit, gene))
            continue;
        if (result->count == COT_RELATED_MAX_LINKS)
            return cot_fail(err, COT_ERR_LIMIT,
                            "the network has over %d links: lower the depth or the hits per "
                            "search, or raise the cut-off",
                            COT_RELATED_MAX_LINKS);
        if (!COT_RESERVE(result->links, search->link_capacity, (size_t)result->count + 1))
            return cot_fail_memory(err);
        result->links[result->count++] = (cot_related_link){
            .source = link_end(search->related, gene, cot_ranked_item(tally->pairs.best)),
            .target = link_end(search->related, hit, tally->other_kernel),
            .score = search->gene_scores[hit],
            .pair_score = cot_ranked_score(tally->pairs.best),
            .shared_kernels = tally->shared_kernels,
            .level = level,
        };
        if (level < query->depth && search->levels[hit] == 0) {
            search->levels[hit] = level + 1;
            search->queue[search->queue_length++] = hit;
        }
    }
    search->end_links[gene] = result->count;
    return COT_OK;
}

/* Searches from the gene at this place in the queue. */
static cot_status search_from(gene_search *search, uint32_t place, cot_error *err)
{
    const uint32_t gene = search->queue[place];
    cot_related *related = search->related;
    const cot_related_query *query = search->query;
    const bool first = search->levels[gene] == 1, all = !first || query->pmid_count == 0;
    const double cutoff = first ? query->cutoff : fmax(query->cutoff, query->secondary_cutoff);
    if (choose_kernels(search, gene, all, err) != COT_OK)
        return err->status;

    const uint32_t *own = cot_lists_at(&related->kernels.kernels_of_gene, gene);
    const size_t own_count = cot_lists_length(&related->kernels.kernels_of_gene, gene);
    own_kernels used = {0};
    memset(search->tallies, 0, related->facts.gene_count * sizeof *search->tallies);
    for (size_t i = 0; i < own_count; i++) {
        if (!search->chosen[own[i]])
            continue;
        used.evidence += tally_kernel(search, gene, own[i]);
        used.count++;
        search->result->kernels_used += first;
        search->result->incomplete |= related->scores.floors && related->scores.floors[own[i]] > 0;
    }
    while (search->touched_count > 0) {
        const uint32_t partner = search->touched[--search->touched_count];
        credit_genes(search, gene, partner, search->by_partner[partner]);
        search->by_partner[partner] = (pair_tally){0};
    }
    for (size_t i = 0; i < own_count; i++)
        search->chosen[own[i]] = false;
    if (search->result->kernels_used == 0)
        return cot_fail(err, COT_ERR_EMPTY,
                        "%s has no kernel documents but methods papers (%zu), which count only "
                        "when chosen by PMID",
                        search->result->gene.symbol, own_count);

    if (query->never_mentioned && place >= search->together_end &&
        count_mentions_ahead(search, place, err) != COT_OK)
        return err->status;
    used.evidence = all ? related->self_evidence[gene] : used.evidence;
    return add_links(search, gene, rank_genes(search, place, used, cutoff), err);
}

cot_status cot_related_search(cot_related *related, const cot_related_query *query,
                              cot_related_result *result, cot_error *err)
{
    *result = (cot_related_result){0};
    if (query->secondary_cutoff > 0 && query->secondary_cutoff < query->cutoff)
        return cot_fail(err, COT_ERR_USAGE,
                        "the secondary cut-off, %g, has no effect below the main one, %g",
                        query->secondary_cutoff, query->cutoff);
    uint32_t gene;
    if (cot_related_find_gene(related, query->gene, &gene, err) != COT_OK)
        return err->status;
    result->gene = gene_at(related, gene);

    const size_t kernels = (size_t)related->kernels.count + 1, genes = related->facts.gene_count;
    cot_arena arena = {0};
    gene_search search = {
        .related = related,
        .query = query,
        .result = result,
        .chosen = cot_arena_alloc(&arena, kernels, sizeof *search.chosen),
        .by_partner = cot_arena_alloc(&arena, kernels, sizeof *search.by_partner),
        .touched = cot_arena_alloc(&arena, kernels, sizeof *search.touched),
        .tallies = cot_arena_alloc(&arena, genes, sizeof *search.tallies),
        .gene_scores = cot_arena_alloc(&arena, genes, sizeof *search.gene_scores),
        .hits = cot_arena_alloc(&arena, genes, sizeof *search.hits),
        .numbers = cot_arena_alloc(&arena, genes, sizeof *search.numbers),
        .levels = cot_arena_alloc(&arena, genes, sizeof *search.levels),
        .queue = cot_arena_alloc(&arena, genes, sizeof *search.queue),
        .first_links = cot_arena_alloc(&arena, genes, sizeof *search.first_links),
        .end_links = cot_arena_alloc(&arena, genes, sizeof *search.end_links),
    };
    cot_status status = arena.failed
                            ? cot_fail_memory(err)
                            : cot_cosines_init(&search.cosines, related->kernels.count, err);
    if (status == COT_OK) {
        for (uint32_t i = 0; i < genes; i++)
            search.numbers[i] = cot_gene_by_id(cot_index_nomenclature(related->index),
                                               related->kernels.gene_ids[i]);
        search.levels[gene] = 1;
        search.queue[search.queue_length++] = gene;
    }
    for (uint32_t next = 0; status == COT_OK && next < search.queue_length; next++) {
        if (cot_stop_requested())
            status = cot_fail(err, COT_INTERRUPTED, "stopped");
        else
            status = search_from(&search, next, err);
    }
    if (status == COT_OK)
        status = cot_related_check(related, err);
    if (status == COT_OK && !query->never_mentioned)
        status = count_co_mentions(related->index, result, err);
    if (status != COT_OK)
        cot_related_result_free(result);
    free(search.together);
    cot_cosines_free(&search.cosines);
    cot_arena_free(&arena);
    return status;
}

void cot_related_result_free(cot_related_result *result)
{
    free(result->links);
    *result = (cot_related_result){0};
}
