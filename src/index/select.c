/* Runs a query on every block in parallel, and gathers the matches in order of PMID. */
#include "base/log.h"
#include "base/pairs.h"
#include "base/sort.h"
#include "corpus/pmid_list.h"
#include "index/match.h"
#include "index/mesh.h"

#include <stdlib.h>

typedef struct {
    const cot_index *index;
    const cot_topic *topic;
    cot_query query;
    cot_pmid_list list;
    cot_sections mesh_file;
    cot_buffer mesh_text;
    cot_bytes mesh;
    uint64_t *chosen; /* laid out as the live bits are */
    uint32_t *counts; /* of chosen documents, by block */
    uint32_t *hits;   /* by term */
    bool has_years;
    uint32_t corpus_count, retracted_count, listed_count, undated_count;
} search;

static cot_status load_mesh(search *state, cot_error *err)
{
    const cot_index *index = state->index;
    if (state->mesh.data || (!state->topic->mesh_path && !index->facts.has_mesh))
        return COT_OK;
    if (!state->topic->mesh_path)
        return cot_open_blob(index->folder, COT_FILE_MESH, &index->manifest.head.mesh,
                             &state->mesh_file, &state->mesh, err);
    const cot_status status = cot_mesh_read(state->topic->mesh_path, &state->mesh_text, err);
    state->mesh = (cot_bytes){state->mesh_text.data, state->mesh_text.length};
    return status;
}

static cot_status bind_label(search *state, cot_term *term, cot_error *err)
{
    if (load_mesh(state, err) != COT_OK)
        return err->status;
    if (!state->mesh.data && term->field == COT_FIELD_HEADING)
        return cot_query_fail(&state->query, term->place, err,
                              "[mh] includes narrower headings, which needs NLM's descriptor file: "
                              "give it with --mesh, or write [mh:noexp] for this heading alone");
    char folded[COT_LABEL_BYTES];
    cot_fold_words(term->text, strlen(term->text), folded, sizeof folded);
    const bool narrower = term->field == COT_FIELD_HEADING || term->field == COT_FIELD_TYPE;
    if (state->mesh.data && !cot_mesh_expand(state->mesh, folded, narrower, &term->headings))
        return cot_fail_memory(err);
    if (term->headings.count == 0 && term->field == COT_FIELD_HEADING)
        return cot_query_fail(&state->query, term->place, err,
                              "the MeSH file has no such heading or entry term");
    return COT_OK;
}

static cot_status bind_term(search *state, cot_term *term, cot_error *err)
{
    state->has_years |= term->field == COT_FIELD_YEAR;
    if (term->field == COT_FIELD_GENE) {
        const cot_status status =
            cot_gene_resolve(state->index->nomenclature, term->text, &term->gene, err);
        if (status != COT_OK)
            cot_query_point(&state->query, term->place, err);
        return status;
    }
    if (term->field != COT_FIELD_PMID && !state->index->facts.has_text)
        return cot_query_fail(&state->query, term->place, err,
                              "this index holds links but no articles, so only [gene] and [pmid] "
                              "can be searched");
    return term->field >= COT_FIELD_HEADING && term->field <= COT_FIELD_TYPE_ONLY
               ? bind_label(state, term, err)
               : COT_OK;
}

static cot_status prepare(search *state, cot_error *err)
{
    const cot_topic *topic = state->topic;
    const cot_index *index = state->index;
    if (topic->gene_source == COT_GENES_LINKED && !index->facts.has_links)
        return cot_fail(err, COT_ERR_USAGE, "%s holds no links; add them with 'index --links'",
                        index->folder);
    if (topic->gene_source == COT_GENES_TAGGED && !index->facts.has_tags)
        return cot_fail(err, COT_ERR_USAGE, "%s holds links but no text, and so no tags",
                        index->folder);
    cot_status status = topic->query ? cot_query_parse(topic->query, &state->query, err) : COT_OK;
    for (size_t i = 0; i < state->query.term_count && status == COT_OK; i++)
        status = bind_term(state, &state->query.terms[i], err);
    if (status == COT_OK && topic->pmid_path)
        status = cot_pmid_list_read(topic->pmid_path, &state->list, err);
    if (status != COT_OK)
        return status;
    state->chosen = cot_alloc(cot_manifest_live_words(&index->manifest), sizeof *state->chosen);
    state->counts = cot_alloc(index->facts.block_count, sizeof *state->counts);
    state->hits = cot_alloc(state->query.term_count + 1, sizeof *state->hits);
    return state->chosen && state->counts && state->hits ? COT_OK : cot_fail_memory(err);
}

static uint32_t count_without(const cot_record_set *set, const cot_record_set *left_out,
                              size_t word_count)
{
    uint32_t count = 0;
    for (size_t i = 0; i < word_count; i++)
        count += (uint32_t)__builtin_popcountll(set->words[i] & ~left_out->words[i]);
    return count;
}

static void combine(cot_record_set *left, const cot_record_set *right, cot_step step,
                    size_t word_count)
{
    for (size_t i = 0; i < word_count; i++)
        left->words[i] = step == COT_STEP_AND  ? left->words[i] & right->words[i]
                         : step == COT_STEP_OR ? left->words[i] | right->words[i]
                                               : left->words[i] & ~right->words[i];
}

static void add_to(uint32_t *total, uint32_t amount)
{
#pragma omp atomic
    *total += amount;
}

static bool match_list(const cot_matcher *matcher, const cot_pmid_list *list, cot_record_set *found)
{
    const uint32_t *pmids = COT_SEGMENT_COLUMN(matcher->text, COT_TEXT_PMIDS, uint32_t);
    *found = (cot_record_set){0};
    size_t at = 0;
    for (uint32_t i = 0; pmids && i < matcher->text->count && at < list->count; i++) {
        if (list->items[at] < pmids[i])
            at += cot_lower_bound_u32(list->items + at, list->count - at, pmids[i]);
        if (at < list->count && list->items[at] == pmids[i] && cot_bit(matcher->live.words, i))
            cot_bit_set(found->words, i);
    }
    return pmids != NULL;
}

static cot_status search_block(search *state, cot_matcher *matcher, cot_record_set *stack,
                               cot_error *err)
{
    static const cot_record_set NOTHING;
    const cot_query *query = &state->query;
    const size_t word_count = cot_bit_words(matcher->text->count);
    const cot_record_set *left_out = state->topic->keep_retracted ? &NOTHING : &matcher->retracted;
    stack[0] = matcher->live;
    for (size_t step = 0, term = 0, depth = 0; step < query->step_count; step++) {
        if (query->steps[step] != COT_STEP_TERM) {
            depth--;
            combine(&stack[depth - 1], &stack[depth], query->steps[step], word_count);
            continue;
        }
        if (cot_match_term(matcher, &query->terms[term], &stack[depth], err) != COT_OK)
            return err->status;
        add_to(&state->hits[term++], count_without(&stack[depth++], left_out, word_count));
    }
    if (state->has_years) {
        const cot_term undated = {.field = COT_FIELD_YEAR};
        if (cot_match_term(matcher, &undated, &stack[1], err) != COT_OK)
            return err->status;
        add_to(&state->undated_count, count_without(&stack[1], left_out, word_count));
    }
    if (state->list.count > 0) {
        if (!match_list(matcher, &state->list, &stack[1]))
            return cot_fail_damaged(&matcher->text->file, err);
        add_to(&state->hits[query->term_count], count_without(&stack[1], left_out, word_count));
        add_to(&state->listed_count, count_without(&stack[1], &NOTHING, word_count));
        combine(&stack[0], &stack[1], COT_STEP_AND, word_count);
    }
    const uint32_t count = count_without(&stack[0], left_out, word_count);
    state->counts[matcher->block] = count;
    add_to(&state->retracted_count, count_without(&stack[0], &NOTHING, word_count) - count);
    add_to(&state->corpus_count, count_without(&matcher->live, left_out, word_count));
    combine(&stack[0], left_out, COT_STEP_NOT, word_count);
    memcpy(state->chosen + state->index->parts[matcher->block].first_word, stack[0].words,
           word_count * sizeof *state->chosen);
    return COT_OK;
}

static cot_status search_blocks(search *state, cot_error *err)
{
    cot_error shared = {0};
#pragma omp parallel
    {
        cot_matcher matcher = {.index = state->index, .gene_source = state->topic->gene_source};
        cot_record_set *stack = malloc(COT_QUERY_STACK * sizeof *stack);
#pragma omp for schedule(dynamic)
        for (uint32_t block = 0; block < state->index->facts.block_count; block++) {
            if (cot_error_shared_status(&shared) != COT_OK)
                continue;
            cot_error own;
            cot_status status =
                stack ? cot_matcher_visit(&matcher, block, &own) : cot_fail_memory(&own);
            if (status == COT_OK)
                status = search_block(state, &matcher, stack, &own);
            cot_index_release(state->index, block);
            if (status != COT_OK)
                cot_error_share(&shared, &own);
        }
        free(stack);
    }
    if (shared.status != COT_OK)
        *err = shared;
    return shared.status;
}

/* Fills `pairs` with the PMID and the number of each chosen document. */
static cot_status list_chosen(const search *state, uint64_t *pairs, cot_error *err)
{
    for (uint32_t block = 0; block < state->index->facts.block_count; block++) {
        if (state->counts[block] == 0)
            continue;
        const cot_index_part *part = &state->index->parts[block];
        const cot_segment *text = part->text;
        const uint32_t *pmids = COT_SEGMENT_COLUMN(text, COT_TEXT_PMIDS, uint32_t);
        if (!pmids)
            return cot_fail_damaged(&text->file, err);
        for (uint32_t word = 0; word < cot_bit_words(text->count); word++)
            for (uint64_t rest = state->chosen[part->first_word + word]; rest; rest &= rest - 1) {
                const uint32_t i = 64 * word + (uint32_t)__builtin_ctzll(rest);
                *pairs++ = cot_pair(pmids[i], part->first_document + i);
            }
        cot_index_release(state->index, block);
    }
    return COT_OK;
}

static cot_status gather(const search *state, cot_selection *selection, cot_error *err)
{
    uint32_t count = 0;
    for (uint32_t block = 0; block < state->index->facts.block_count; block++)
        count += state->counts[block];
    uint64_t *pairs = cot_alloc(count, sizeof *pairs);
    selection->documents = cot_alloc(count, sizeof *selection->documents);
    selection->pmids = cot_alloc(count, sizeof *selection->pmids);
    const cot_status status = pairs && selection->documents && selection->pmids
                                  ? list_chosen(state, pairs, err)
                                  : cot_fail_memory(err);
    if (status == COT_OK) {
        size_t in_order = 1;
        while (in_order < count && pairs[in_order - 1] < pairs[in_order])
            in_order++;
        if (in_order < count)
            cot_sort_u64(pairs, count);
        for (uint32_t i = 0; i < count; i++) {
            selection->pmids[i] = cot_pair_first(pairs[i]);
            selection->documents[i] = cot_pair_second(pairs[i]);
        }
        selection->count = count;
        selection->corpus_count = state->corpus_count;
        selection->retracted_count = state->retracted_count;
        selection->undated_count = state->undated_count;
    }
    free(pairs);
    return status;
}

static cot_status name_terms(const search *state, cot_selection *selection, cot_error *err)
{
    const cot_query *query = &state->query;
    const size_t count = query->term_count + (state->list.count > 0);
    if (!(selection->terms = cot_alloc(count, sizeof *selection->terms)))
        return cot_fail_memory(err);
    selection->term_count = count;
    for (size_t i = 0; i < count; i++) {
        char *label = strdup(i < query->term_count ? query->terms[i].label
                                                   : cot_path_name(state->topic->pmid_path));
        selection->terms[i] = (cot_term_hits){label, state->hits[i]};
        if (!label)
            return cot_fail_memory(err);
    }
    if (state->listed_count < state->list.count)
        cot_log_warning("%zu of the %zu PMIDs in %s are not in the index",
                        state->list.count - state->listed_count, state->list.count,
                        state->topic->pmid_path);
    return COT_OK;
}

cot_status cot_index_select(const cot_index *index, const cot_topic *topic,
                            cot_selection *selection, cot_error *err)
{
    *selection = (cot_selection){0};
    search state = {.index = index, .topic = topic};
    cot_status status = prepare(&state, err);
    if (status == COT_OK)
        status = search_blocks(&state, err);
    if (status == COT_OK)
        status = gather(&state, selection, err);
    if (status == COT_OK)
        status = name_terms(&state, selection, err);
    if (status != COT_OK)
        cot_selection_free(selection);
    cot_query_free(&state.query);
    cot_sections_close(&state.mesh_file);
    cot_buffer_free(&state.mesh_text);
    free(state.list.items);
    free(state.chosen);
    free(state.counts);
    free(state.hits);
    return status;
}

void cot_selection_free(cot_selection *selection)
{
    for (size_t i = 0; i < selection->term_count; i++)
        free(selection->terms[i].term);
    free(selection->terms);
    free(selection->documents);
    free(selection->pmids);
    *selection = (cot_selection){0};
}

void cot_selection_log(const cot_selection *selection)
{
    for (size_t i = 0; i < selection->term_count; i++) {
        const cot_term_hits *term = &selection->terms[i];
        if (term->hits == 0)
            cot_log_warning("no article matches %s", term->term);
        else
            cot_log_info("%10u  %s", term->hits, term->term);
    }
    if (selection->undated_count > 0)
        cot_log_warning("%u articles give no year, and so match no [dp]", selection->undated_count);
    cot_log_info("Selected %u of %u articles", selection->count, selection->corpus_count);
    if (selection->retracted_count > 0)
        cot_log_info("Left out %u retracted papers and notices; --keep-retracted keeps them",
                     selection->retracted_count);
}
