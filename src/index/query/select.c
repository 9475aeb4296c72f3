/* Runs a query on every block in parallel, and gathers the matches in order of PMID. */
#include "index/query/select.h"

#include "base/log.h"
#include "base/pairs.h"
#include "base/share.h"
#include "base/sort.h"
#include "corpus/pmid_list.h"
#include "index/query/bind.h"
#include "index/query/hints.h"
#include "index/query/match.h"
#include "index/query/token.h"

#include <stdatomic.h>
#include <stdlib.h>

typedef struct {
    const cot_index *index;
    const cot_topic *topic;
    cot_query query;
    cot_pmid_list list;
    cot_hints hints;
    uint64_t *chosen; /* laid out as the live bits are */
    bool is_narrowed; /* to what `chosen` starts with */
    uint32_t *counts; /* of chosen documents, by block */
    uint32_t *hits;   /* by term */
    bool has_dates, has_months, has_languages, has_headings;
    uint32_t corpus_count, retracted_count, listed_count, undated_count, monthless_count,
        language_count, headed_count;
} search;

static cot_status prepare(search *state, cot_error *err)
{
    const cot_topic *topic = state->topic;
    const cot_index *index = state->index;
    if (topic->gene_source == COT_GENES_LINKED && !index->facts.has_links)
        return cot_fail(err, COT_ERR_USAGE,
                        "%s holds no links; add them with `cot_index_update with .links_path`",
                        index->folder);
    if (topic->gene_source == COT_GENES_TAGGED && !index->facts.has_tags)
        return cot_fail(err, COT_ERR_USAGE, "%s holds links but no text, and so no tags",
                        index->folder);
    cot_status status = topic->query ? cot_query_bind(index, topic, &state->query, err) : COT_OK;
    for (size_t i = 0; i < state->query.term_count; i++) {
        const cot_term *term = &state->query.terms[i];
        state->has_dates |= term->tag.field == COT_FIELD_DATE;
        state->has_months |= term->tag.field == COT_FIELD_DATE && cot_term_needs_details(term);
        state->has_languages |= term->tag.field == COT_FIELD_LANGUAGE;
        state->has_headings |= term->tag.field == COT_FIELD_SUBHEADING ||
                               (term->tag.field == COT_FIELD_HEADING && !term->is_added);
    }
    cot_hints_choose(&state->query, &state->hints);
    if (status == COT_OK && topic->pmids)
        status = topic->pmid_path
                     ? cot_fail(err, COT_ERR_USAGE, "PMIDs from memory do not go with `.pmid_path`")
                     : cot_pmid_list_copy(topic->pmids, topic->pmid_count, &state->list, err);
    else if (status == COT_OK && topic->pmid_path)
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

static cot_status count_matches(cot_matcher *matcher, const cot_term *term,
                                const cot_record_set *left_out, cot_record_set *found,
                                uint32_t *total, cot_error *err)
{
    const cot_status status = cot_match_term(matcher, term, found, err);
    add_to(total, count_without(found, left_out, cot_bit_words(matcher->text->count)));
    return status;
}

/* Counts the articles that each other spelling of a term would add to what it `found`. */
static cot_status try_hints(search *state, cot_matcher *matcher, size_t term,
                            const cot_record_set *found, const cot_record_set *left_out,
                            cot_error *err)
{
    for (cot_hint *hint = state->hints.items; hint < state->hints.items + state->hints.count;
         hint++) {
        if (hint->term != term)
            continue;
        const cot_term other = {state->query.terms[term].tag, .words = &hint->word,
                                .word_count = 1};
        cot_record_set known = *found, more;
        combine(&known, left_out, COT_STEP_OR, cot_bit_words(matcher->text->count));
        if (count_matches(matcher, &other, &known, &more, &hint->added, err) != COT_OK)
            return err->status;
    }
    return COT_OK;
}

/* For telling how many articles lack a field that the query asks for. */
static cot_status count_fields(search *state, cot_matcher *matcher, const cot_record_set *left_out,
                               cot_error *err)
{
    const struct {
        bool is_asked;
        cot_term term;
        uint32_t *count;
    } fields[] = {
        {state->has_dates, {{COT_FIELD_DATE}, .high = 1231}, &state->undated_count},
        {state->has_months,
         {{COT_FIELD_DATE}, .low = 10000, .high = UINT32_MAX, .lacks_month = true},
         &state->monthless_count},
        {state->has_languages, {{COT_FIELD_LANGUAGE}, .pattern = "*"}, &state->language_count},
        {state->has_headings, {{COT_FIELD_HEADING}, .pattern = "*"}, &state->headed_count},
    };
    cot_record_set found;
    for (size_t i = 0; i < COT_COUNT(fields); i++)
        if (fields[i].is_asked && count_matches(matcher, &fields[i].term, left_out, &found,
                                                fields[i].count, err) != COT_OK)
            return err->status;
    return COT_OK;
}

static cot_status search_block(search *state, cot_matcher *matcher, cot_record_set *stack,
                               cot_error *err)
{
    static const cot_record_set NOTHING;
    const cot_query *query = &state->query;
    const size_t word_count = cot_bit_words(matcher->text->count);
    const cot_record_set *left_out = state->topic->keep_retracted ? &NOTHING : &matcher->retracted;
    const uint64_t *allowed = state->chosen + state->index->parts[matcher->block].first_word;
    for (size_t i = 0; state->is_narrowed && i < word_count; i++)
        matcher->live.words[i] &= allowed[i];
    stack[0] = matcher->live;
    for (size_t step = 0, term = 0, depth = 0; step < query->step_count; step++) {
        if (query->steps[step] != COT_STEP_TERM) {
            depth--;
            combine(&stack[depth - 1], &stack[depth], query->steps[step], word_count);
            continue;
        }
        cot_record_set *found = &stack[depth++];
        if (count_matches(matcher, &query->terms[term], left_out, found, &state->hits[term], err) !=
                COT_OK ||
            try_hints(state, matcher, term++, found, left_out, err) != COT_OK)
            return err->status;
    }
    if (count_fields(state, matcher, left_out, err) != COT_OK)
        return err->status;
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
        cot_matcher_free(&matcher);
        free(stack);
    }
    if (shared.status != COT_OK)
        *err = shared;
    return shared.status;
}

typedef struct {
    const search *state;
    uint32_t *starts; /* by block, among the pairs */
    uint64_t *pairs;  /* the PMID and the number of each chosen document */
    cot_selection *selection;
    atomic_bool is_unordered;
} gathering;

static cot_status list_chosen(void *context, cot_piece piece, cot_error *err)
{
    const gathering *g = context;
    const search *state = g->state;
    const uint32_t block = (uint32_t)piece.number;
    if (state->counts[block] == 0)
        return COT_OK;
    const cot_index_part *part = &state->index->parts[block];
    const cot_segment *text = part->text;
    const uint32_t *pmids = COT_SEGMENT_COLUMN(text, COT_TEXT_PMIDS, uint32_t);
    if (!pmids)
        return cot_fail_damaged(&text->file, err);
    uint64_t *pairs = g->pairs + g->starts[block];
    for (uint32_t word = 0; word < cot_bit_words(text->count); word++)
        for (uint64_t rest = state->chosen[part->first_word + word]; rest; rest &= rest - 1) {
            const uint32_t i = 64 * word + (uint32_t)__builtin_ctzll(rest);
            *pairs++ = cot_pair(pmids[i], part->first_document + i);
        }
    cot_index_release(state->index, block);
    return COT_OK;
}

static void split_pairs(void *context, cot_piece piece)
{
    gathering *g = context;
    bool is_ordered = true;
    for (size_t i = piece.first; i < piece.end; i++) {
        is_ordered &= i == 0 || g->pairs[i - 1] < g->pairs[i];
        g->selection->pmids[i] = cot_pair_first(g->pairs[i]);
        g->selection->documents[i] = cot_pair_second(g->pairs[i]);
    }
    if (!is_ordered)
        g->is_unordered = true;
}

static cot_status gather(const search *state, cot_selection *selection, cot_error *err)
{
    enum { PIECE_PAIRS = 1 << 15 };
    const uint32_t block_count = state->index->facts.block_count;
    gathering g = {state, cot_alloc(block_count, sizeof *g.starts), .selection = selection};
    uint32_t count = 0;
    for (uint32_t block = 0; g.starts && block < block_count; count += state->counts[block++])
        g.starts[block] = count;
    g.pairs = cot_alloc(count, sizeof *g.pairs);
    selection->documents = cot_alloc(count, sizeof *selection->documents);
    selection->pmids = cot_alloc(count, sizeof *selection->pmids);
    cot_status status = g.starts && g.pairs && selection->documents && selection->pmids
                            ? cot_share_fallible(block_count, 1, list_chosen, &g, err)
                            : cot_fail_memory(err);
    if (status == COT_OK)
        cot_share(count, PIECE_PAIRS, split_pairs, &g);
    if (status == COT_OK && g.is_unordered) {
        status = cot_sort_shared(g.pairs, count) ? COT_OK : cot_fail_memory(err);
        cot_share(count, PIECE_PAIRS, split_pairs, &g);
    }
    if (status == COT_OK) {
        selection->count = count;
        selection->corpus_count = state->corpus_count;
        selection->retracted_count = state->retracted_count;
        selection->undated_count = state->undated_count;
    }
    free(g.starts);
    free(g.pairs);
    return status;
}

static cot_status name_terms(const search *state, cot_selection *selection, cot_error *err)
{
    const cot_query *query = &state->query;
    const char *list_name = state->topic->pmid_path ? state->topic->pmid_path : "the list";
    const size_t count = query->term_count + (state->list.count > 0);
    if (!(selection->terms = cot_alloc(count, sizeof *selection->terms)))
        return cot_fail_memory(err);
    for (size_t i = 0; i < count; i++) {
        if (i < query->term_count && query->terms[i].is_added && state->hits[i] == 0)
            continue;
        char *label =
            strdup(i < query->term_count ? query->terms[i].label : cot_path_name(list_name));
        selection->terms[selection->term_count++] = (cot_term_hits){label, state->hits[i]};
        if (!label)
            return cot_fail_memory(err);
    }
    if (state->listed_count < state->list.count)
        cot_log_warning("%zu of the %zu PMIDs in %s are not in the index",
                        state->list.count - state->listed_count, state->list.count, list_name);
    return COT_OK;
}

/* PubMed passes over a heading that it does not know. That does no harm to one of several
 * alternatives, nor if the records carry the name; any other would empty the topic, or fail to
 * narrow it. */
static cot_status write_notes(search *state, cot_selection *selection, cot_error *err)
{
    cot_query *query = &state->query;
    for (size_t i = 0; i < query->term_count; i++) {
        const cot_term *term = &query->terms[i];
        if (term->is_unknown && state->hits[i] == 0 && !term->is_alternative && !state->is_narrowed)
            return cot_query_fail(query->text, term->place, err,
                                  "the MeSH file has no such heading or entry term");
        if (term->is_unknown)
            cot_log_warning("the MeSH file has no such heading as %s, so only that name is sought",
                            term->label);
    }
    if (state->has_languages && state->language_count < state->corpus_count)
        cot_log_warning("%u articles give no language, and so match no [la]",
                        state->corpus_count - state->language_count);
    if (state->monthless_count > 0)
        cot_log_warning("%u articles give no month, and count as January 1",
                        state->monthless_count);
    if (state->has_headings && state->headed_count < state->corpus_count)
        cot_buffer_format(&query->notes, "%u articles have no MeSH headings\n",
                          state->corpus_count - state->headed_count);
    cot_hints_write(&state->hints, state->hits, query);
    if (query->notes.failed)
        return cot_fail_memory(err);
    selection->notes = query->notes.data;
    query->notes = (cot_buffer){0};
    return COT_OK;
}

static cot_status narrow(search *state, uint32_t document, cot_error *err)
{
    uint32_t block = 0;
    const cot_status status = cot_index_locate(state->index, &document, &block, err);
    if (status == COT_OK)
        cot_bit_set(state->chosen + state->index->parts[block].first_word, document);
    return status;
}

cot_status cot_index_select_among(const cot_index *index, const cot_topic *topic,
                                  const uint32_t *documents, size_t count, cot_selection *selection,
                                  cot_error *err)
{
    *selection = (cot_selection){0};
    search state = {.index = index, .topic = topic, .is_narrowed = documents != NULL};
    cot_status status = prepare(&state, err);
    for (size_t i = 0; i < count && status == COT_OK; i++)
        status = narrow(&state, documents[i], err);
    if (status == COT_OK)
        status = search_blocks(&state, err);
    if (status == COT_OK)
        status = write_notes(&state, selection, err);
    if (status == COT_OK)
        status = gather(&state, selection, err);
    if (status == COT_OK)
        status = name_terms(&state, selection, err);
    if (status != COT_OK)
        cot_selection_free(selection);
    cot_query_free(&state.query);
    free(state.list.items);
    free(state.chosen);
    free(state.counts);
    free(state.hits);
    return status;
}

cot_status cot_index_select(const cot_index *index, const cot_topic *topic,
                            cot_selection *selection, cot_error *err)
{
    return cot_index_select_among(index, topic, NULL, 0, selection, err);
}

void cot_selection_free(cot_selection *selection)
{
    for (size_t i = 0; i < selection->term_count; i++)
        free(selection->terms[i].term);
    free(selection->terms);
    free(selection->notes);
    free(selection->documents);
    free(selection->pmids);
    *selection = (cot_selection){0};
}

void cot_selection_log(const cot_selection *selection)
{
    for (const char *note = selection->notes, *end; note && (end = strchr(note, '\n'));
         note = end + 1)
        cot_log_info("%.*s", (int)(end - note), note);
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
        cot_log_info("Left out %u retracted papers and notices; `.keep_retracted` keeps them",
                     selection->retracted_count);
}
