/* A kept hit has the similarity of the day it was found, and a hit that goes leaves a gap. So that
 * neither drifts far, each kernel searches afresh once in every MOST_TURNOVER, at a time of its
 * own, and whenever gaps leave it under FEWEST_HITS. */
#include "related/update_plan.h"

#include "base/hash.h"

#define MOST_TURNOVER 0.5
enum { FEWEST_HITS = 90 };

static bool is_due(uint32_t pmid, double turnover_then, double turnover_now)
{
    const double phase = (double)(cot_hash(&pmid, sizeof pmid, 1) >> 11) * 0x1p-53;
    return floor(turnover_now / MOST_TURNOVER + phase) !=
           floor(turnover_then / MOST_TURNOVER + phase);
}

/* Whether the last build's kernel has enough hits left. If so they go to `hits`, unless NULL. */
static bool keep_hits(const cot_neighbours *last, uint32_t old, const cot_corpus_changes *changes,
                      const cot_hits *hits)
{
    const uint32_t *pmids = cot_lists_at(&last->lists, old);
    const float *similarities = last->similarities + last->lists.offsets[old];
    const size_t count = cot_lists_length(&last->lists, old);
    size_t gone = 0;
    for (size_t i = 1; i < count; i++)
        gone += cot_is_gone(changes, pmids[i]);
    if (gone > 0 && count - 1 - gone < FEWEST_HITS)
        return false;
    if (hits && gone == 0) {
        memcpy(hits->pmids, pmids, count * sizeof *pmids);
        memcpy(hits->similarities, similarities, count * sizeof *similarities);
    }
    for (size_t i = 1, place = 1; hits && gone > 0 && i < count; i++)
        if (!cot_is_gone(changes, pmids[i])) {
            hits->pmids[place] = pmids[i];
            hits->similarities[place++] = similarities[i];
        }
    return true;
}

cot_status cot_plan_update(const cot_last_build *last, const cot_kernels *kernels, cot_shard shard,
                           cot_corpus_state *corpus, const cot_nearest *nearest,
                           cot_update_plan *plan, cot_error *err)
{
    const cot_neighbours *then = &last->neighbours;
    const uint32_t count = (kernels->count + shard.count - 1 - shard.index) / shard.count;
    *plan = (cot_update_plan){0};
    if (cot_compare_corpora(&then->corpus, corpus, &plan->corpus, err) != COT_OK)
        return err->status;
    plan->kernels = cot_alloc(count, sizeof *plan->kernels);
    bool *keeps = plan->kernels ? cot_alloc(kernels->count, sizeof *keeps) : NULL;
    if (!keeps)
        return cot_fail_memory(err);
    uint32_t afresh = 0;
#pragma omp parallel for schedule(dynamic, 256) reduction(+ : afresh)
    for (uint32_t number = 0; number < kernels->count; number++) {
        const uint32_t pmid = kernels->pmids[number], old = cot_last_number(last, number);
        const uint32_t kernel = number / shard.count;
        const bool takes = nearest && number % shard.count == shard.index;
        const cot_hits hits = takes ? cot_nearest_hits(nearest, kernel) : (cot_hits){0};
        keeps[number] = old != COT_NONE && !cot_is_gone(&plan->corpus, pmid) &&
                        !is_due(pmid, then->corpus.turnover, corpus->turnover) &&
                        keep_hits(then, old, &plan->corpus, takes ? &hits : NULL);
        if (keeps[number] && takes)
            nearest->floors[kernel] = then->floors[old];
        afresh += !keeps[number];
    }
    plan->afresh_count = afresh;
    for (uint32_t kernel = 0; kernel < count; kernel++)
        if (keeps[shard.index + kernel * shard.count])
            plan->kernels[plan->kept_count++] = kernel;
    /* Kernels of one gene read many of the same postings and articles, so they go together. */
    const cot_lists *by_gene = &kernels->kernels_of_gene;
    for (uint32_t gene = 0, next = plan->kept_count; gene < by_gene->count; gene++)
        for (uint64_t at = by_gene->offsets[gene]; at < by_gene->offsets[gene + 1]; at++) {
            const uint32_t number = by_gene->values[at];
            if (!keeps[number] && number % shard.count == shard.index) {
                plan->kernels[next++] = number / shard.count;
                keeps[number] = true;
            }
        }
    free(keeps);
    return COT_OK;
}

void cot_update_plan_free(cot_update_plan *plan)
{
    cot_corpus_changes_free(&plan->corpus);
    free(plan->kernels);
    *plan = (cot_update_plan){0};
}
