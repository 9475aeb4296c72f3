#include "network/standing.h"

#include "base/error.h"
#include "base/memory.h"
#include "base/pairs.h"
#include "base/sort.h"
#include "evidence/weights.h"
#include "network/namesakes.h"

#include <coterie/runtime.h>
#include <stdlib.h>

/* An article counts for this much if its title does not meet the topic. A curated link counts for
 * this much of being the only gene named. */
static const double PASSING_ARTICLE = 0.15, LINK = 1.5;

/* Seeds are relative to the best, but a topic of a few articles has no good one. */
static const double LEAST_TOP_SEED = 0.3;

/* Sums of whole numbers do not depend on their order, and so not on the threads. */
enum { SEED_UNIT = 1 << 24 };

double cot_standing(const cot_ranked_gene *gene, bool is_protein_coding)
{
    /* Names count for less as the articles come to speak for themselves. */
    const double trust_in_names = 1 / sqrt(1 + gene->weight / 5);
    const double features[COT_STANDING_FEATURES] = {
        [COT_STANDING_WEIGHT] = log(gene->weight + 0.25),
        [COT_STANDING_VARIANT_ARTICLES] = log1p(gene->variant_articles),
        [COT_STANDING_CLOSENESS] = gene->closeness,
        [COT_STANDING_FAMILY_SCORE] = trust_in_names * gene->family_score,
        [COT_STANDING_TOPIC_NAME] = gene->topic_name ? trust_in_names : 0,
        [COT_STANDING_PROTEIN_CODING] = is_protein_coding,
    };
    double sum = 0;
    for (int i = 0; i < COT_STANDING_FEATURES; i++)
        sum += cot_standing_coefficients[i][0] * features[i];
    return sum;
}

static void weigh_articles(const cot_ledger *ledger, const cot_selection *titled,
                           cot_ranked_gene *genes)
{
    size_t at = 0;
    for (uint32_t a = 0; a < ledger->article_count; a++) {
        const uint32_t pmid = ledger->articles[a].pmid, count = cot_ledger_entry_count(ledger, a);
        while (titled && at < titled->count && titled->pmids[at] < pmid)
            at++;
        const bool is_titled = !titled || (at < titled->count && titled->pmids[at] == pmid);
        const cot_entry *entries = cot_ledger_entries(ledger, a);
        double mentions = 0;
        for (uint32_t e = 0; e < count; e++)
            mentions += entries[e].mentions;
        for (const cot_entry *entry = entries; entry < entries + count; entry++) {
            const double part = (entry->mentions > 0 ? sqrt(entry->mentions / mentions) : 0) +
                                (entry->is_linked ? LINK / count : 0);
            genes[entry->gene].weight +=
                entry->probability * part * (is_titled ? 1 : PASSING_ARTICLE);
            genes[entry->gene].share +=
                entry->probability / (genes[entry->gene].corpus_articles + 2.0);
        }
    }
}

/* By gene. */
typedef struct {
    uint64_t *received;  /* the mean seed of its company, summed over its articles */
    uint64_t *strongest; /* the most that one gene gave it in one article, paired with that gene */
} inflow;

static void spread_block(const cot_block *block, bool keep_retracted, const uint32_t *seeds,
                         inflow own)
{
    for (uint32_t i = 0; i < block->count; i++) {
        const uint32_t *genes = block->genes + block->gene_offsets[i];
        const uint32_t count = block->gene_offsets[i + 1] - block->gene_offsets[i];
        if (count < 2 || count > COT_MOST_PAIRED_GENES ||
            !cot_block_holds(block, i, keep_retracted))
            continue;
        uint32_t total = 0, best = genes[0];
        for (uint32_t g = 0; g < count; g++) {
            total += seeds[genes[g]];
            best = seeds[genes[g]] > seeds[best] ? genes[g] : best;
        }
        const uint64_t gift = cot_pair(seeds[best] / (count - 1), best);
        for (uint32_t g = 0; g < count && total > 0; g++) {
            own.received[genes[g]] += (total - seeds[genes[g]]) / (count - 1);
            own.strongest[genes[g]] = COT_MAX(own.strongest[genes[g]], gift);
        }
    }
}

/* One step of diffusion through every article of the corpus. */
static cot_status spread(const cot_index *index, const cot_topic *topic, const uint32_t *seeds,
                         inflow all, cot_error *err)
{
    const uint32_t block_count = cot_index_describe(index)->block_count;
    const uint32_t gene_count = cot_gene_count(cot_index_nomenclature(index));
    cot_error failure = {0};
#pragma omp parallel if (block_count > 1)
    {
        cot_error why;
        const inflow own = {cot_alloc(gene_count, sizeof(uint64_t)),
                            cot_alloc(gene_count, sizeof(uint64_t))};
        cot_status status = own.received && own.strongest ? COT_OK : cot_fail_memory(&why);
#pragma omp for schedule(dynamic)
        for (uint32_t b = 0; b < block_count; b++) {
            cot_block block;
            if (status == COT_OK)
                status = cot_stop_requested()
                             ? cot_fail(&why, COT_INTERRUPTED, "stopped")
                             : cot_index_block(index, b, topic->gene_source, &block, &why);
            if (status == COT_OK)
                spread_block(&block, topic->keep_retracted, seeds, own);
        }
        if (status != COT_OK)
            cot_error_share(&failure, &why);
#pragma omp critical(cot_spread)
        for (uint32_t g = 0; status == COT_OK && g < gene_count; g++) {
            all.received[g] += own.received[g];
            all.strongest[g] = COT_MAX(all.strongest[g], own.strongest[g]);
        }
        free(own.received);
        free(own.strongest);
    }
    if (failure.status != COT_OK)
        *err = failure;
    return failure.status;
}

/* A gene that is well attested, and seldom found elsewhere, says most about others. */
static void find_seeds(const cot_ranked_gene *genes, uint32_t gene_count, double *seeds,
                       uint32_t *whole_seeds)
{
    double largest = LEAST_TOP_SEED;
    for (uint32_t g = 0; g < gene_count; g++) {
        seeds[g] = sqrt(genes[g].share) * genes[g].weight / (genes[g].weight + 1);
        largest = fmax(largest, seeds[g]);
    }
    for (uint32_t g = 0; g < gene_count; g++) {
        seeds[g] /= largest;
        whole_seeds[g] = (uint32_t)(SEED_UNIT * seeds[g]);
    }
}

/* For a gene without an article in the topic: by whichever adds more to its score. */
static void explain_suggestion(cot_ranked_gene *gene, uint32_t neighbour)
{
    const cot_ranked_gene by_neighbours = {.closeness = gene->closeness};
    const cot_ranked_gene by_names = {.family_score = gene->family_score,
                                      .topic_name = gene->topic_name};
    if (cot_standing(&by_names, false) > cot_standing(&by_neighbours, false)) {
        gene->basis = COT_GENE_NAMESAKE;
        gene->via = gene->family_head;
    } else if (gene->closeness > 0) {
        gene->via = neighbour;
    }
}

cot_status cot_measure_standing(const cot_index *index, const cot_topic *topic,
                                const cot_ledger *ledger, const cot_selection *titled,
                                cot_ranked_gene *genes, cot_error *err)
{
    const uint32_t gene_count = ledger->gene_count;
    weigh_articles(ledger, titled, genes);
    cot_arena arena = {0};
    double *seeds = cot_arena_alloc(&arena, gene_count, sizeof *seeds);
    uint32_t *whole_seeds = cot_arena_alloc(&arena, gene_count, sizeof *whole_seeds);
    const inflow all = {cot_arena_alloc(&arena, gene_count, sizeof(uint64_t)),
                        cot_arena_alloc(&arena, gene_count, sizeof(uint64_t))};
    cot_status status = arena.failed ? cot_fail_memory(err) : COT_OK;
    if (status == COT_OK) {
        find_seeds(genes, gene_count, seeds, whole_seeds);
        status = spread(index, topic, whole_seeds, all, err);
    }
    if (status == COT_OK)
        status = cot_score_families(cot_index_nomenclature(index), seeds, genes, err);
    for (uint32_t g = 0; g < gene_count && status == COT_OK; g++) {
        genes[g].closeness =
            sqrt((double)all.received[g] / SEED_UNIT / (genes[g].corpus_articles + 5.0));
        if (genes[g].articles == 0)
            explain_suggestion(&genes[g], cot_pair_second(all.strongest[g]));
    }
    cot_arena_free(&arena);
    return status;
}
