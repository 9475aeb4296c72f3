#include "index/query/bind.h"

#include "index/mesh.h"
#include "index/query/token.h"
#include "index/reader.h"
#include "index/usage.h"

#include <stdio.h>

extern const char cot_subheadings[], cot_publication_types[], cot_languages[];

typedef struct {
    const cot_index *index;
    cot_query *query;
    cot_sections mesh_file;
    cot_buffer mesh_text;
    cot_bytes mesh;
    cot_error *err;
} binder;

#define refuse(state, term, ...)                                                                   \
    cot_query_fail((state)->query->text, (term)->place, (state)->err, __VA_ARGS__)

static cot_bytes built_in(const char *table)
{
    return (cot_bytes){table, strlen(table)};
}

static cot_status load_mesh(binder *state, const char *path)
{
    const cot_index *index = state->index;
    if (!path)
        return index->facts.has_mesh
                   ? cot_open_blob(index->folder, COT_FILE_MESH, &index->manifest.head.mesh,
                                   &state->mesh_file, &state->mesh, state->err)
                   : COT_OK;
    const cot_status status = cot_mesh_read(path, &state->mesh_text, state->err);
    state->mesh = (cot_bytes){state->mesh_text.data, state->mesh_text.length};
    return status;
}

/* A name that the table lacks stands for itself. */
static cot_status look_up(binder *state, cot_term *term, cot_bytes table, const char *folded)
{
    const bool narrower = !term->tag.is_alone && term->tag.field != COT_FIELD_SUBSTANCE;
    if (!cot_mesh_expand(table, folded, narrower, &term->names))
        return cot_fail_memory(state->err);
    const bool is_known = term->names.count > 0;
    term->by_id =
        is_known && table.data == state->mesh.data && term->tag.field != COT_FIELD_SUBSTANCE;
    return is_known || cot_names_add(&term->names, folded, strlen(folded)) != COT_NONE
               ? COT_OK
               : cot_fail_memory(state->err);
}

static bool knows(cot_bytes table, const char *folded)
{
    return cot_mesh_find(table, folded).name.data != NULL;
}

static void join_words(const cot_term *term, size_t count, char folded[COT_LABEL_BYTES])
{
    size_t length = 0;
    *folded = '\0';
    for (size_t i = 0; i < count && length < COT_LABEL_BYTES; i++)
        length += (size_t)snprintf(folded + length, COT_LABEL_BYTES - length, "%s%s", i ? " " : "",
                                   term->words[i].folded);
}

/* Takes "/subheading" off the folded name, unless the slash belongs to the name. */
static cot_status split_subheading(binder *state, cot_term *term, char folded[COT_LABEL_BYTES])
{
    const char *slash = strrchr(term->text, '/');
    if (!slash || knows(state->mesh, folded))
        return COT_OK;
    char subheading[COT_LABEL_BYTES];
    if (cot_fold_words(slash, strlen(slash), subheading, sizeof subheading) == 0)
        return COT_OK;
    if (!cot_mesh_expand(built_in(cot_subheadings), subheading, !term->tag.is_alone,
                         &term->subheadings))
        return cot_fail_memory(state->err);
    if (term->subheadings.count == 0 || strchr(slash, '*'))
        return refuse(state, term,
                      "MeSH has no such subheading; if the / is part of the heading's name, write "
                      "a space for it");
    size_t count = term->word_count;
    cot_words words = cot_words_of(slash, strlen(slash));
    for (cot_word word; cot_words_next(&words, &word);)
        count--;
    join_words(term, count, folded);
    return COT_OK;
}

static cot_status bind_heading(binder *state, cot_term *term, const char *folded)
{
    if (!state->mesh.data && !term->tag.is_alone)
        return refuse(state, term,
                      "a heading includes narrower ones, which needs NLM's descriptor file: give "
                      "it with `.mesh_path`, or write [%s:noexp] for this heading alone",
                      term->tag.is_major ? "majr" : "mh");
    const cot_status status = look_up(state, term, state->mesh, folded);
    term->is_unknown = !term->by_id && !term->tag.is_alone;
    return status;
}

static cot_status bind_action(binder *state, cot_term *term, const char *folded)
{
    if (!state->mesh.data || state->mesh_file.format == 1)
        return refuse(state, term,
                      "[pa] needs the actions in NLM's descriptor file: give it with "
                      "`.mesh_path`");
    term->is_unknown = !knows(state->mesh, folded);
    term->by_id = true;
    cot_buffer_format(&state->query->notes,
                      "%s covers MeSH headings, but not PubMed's supplementary concepts\n",
                      term->label);
    return cot_mesh_find_agents(state->mesh, folded, &term->names) ? COT_OK
                                                                   : cot_fail_memory(state->err);
}

/* Sets the field that a filter stands for, where a record shows it. */
static cot_status bind_filter(binder *state, cot_term *term, char folded[COT_LABEL_BYTES])
{
    static const cot_query_word ANY = {"*"};
    if (strcmp(folded, "hasabstract") == 0 || strcmp(folded, "fha") == 0) {
        term->tag = (cot_tag){COT_FIELD_WORDS, COT_IN_ABSTRACT};
        *term->words = ANY;
    } else if (strcmp(folded, "medline") == 0) {
        term->tag.field = COT_FIELD_HEADING;
        memcpy(folded, ANY.folded, sizeof ANY.folded);
    } else if (knows(built_in(cot_publication_types), folded)) {
        term->tag.field = COT_FIELD_TYPE;
    } else if (knows(built_in(cot_languages), folded)) {
        term->tag.field = COT_FIELD_LANGUAGE;
    } else {
        return refuse(state, term, "the index does not know this filter; write it with fields");
    }
    return COT_OK;
}

static cot_status bind_name(binder *state, cot_term *term)
{
    char folded[COT_LABEL_BYTES];
    join_words(term, term->word_count, folded);
    if ((term->tag.field == COT_FIELD_FILTER && bind_filter(state, term, folded) != COT_OK) ||
        (term->tag.field == COT_FIELD_HEADING && split_subheading(state, term, folded) != COT_OK))
        return state->err->status;
    const cot_field field = term->tag.field;
    if (strchr(folded, '*') && field != COT_FIELD_ACTION) {
        term->pattern = cot_arena_format(&state->query->arena, "%s", folded);
        return term->pattern ? COT_OK : cot_fail_memory(state->err);
    }
    const cot_bytes table = built_in(field == COT_FIELD_SUBHEADING ? cot_subheadings
                                     : field == COT_FIELD_LANGUAGE ? cot_languages
                                     : field == COT_FIELD_TYPE     ? cot_publication_types
                                                                   : "");
    switch (field) {
    case COT_FIELD_HEADING:
        return bind_heading(state, term, folded);
    case COT_FIELD_ACTION:
        return bind_action(state, term, folded);
    case COT_FIELD_SUBSTANCE:
    case COT_FIELD_TYPE:
        return look_up(state, term, knows(state->mesh, folded) ? state->mesh : table, folded);
    case COT_FIELD_LANGUAGE:
        if (!knows(table, folded))
            return refuse(state, term, "Medline has no such language");
        __attribute__((fallthrough));
    default:
        return look_up(state, term, table, folded);
    }
}

static cot_status bind_gene(binder *state, cot_term *term)
{
    const cot_nomenclature *nomenclature = state->index->nomenclature;
    if (cot_gene_resolve(nomenclature, term->text, &term->gene, state->err) != COT_OK) {
        cot_query_point(state->query->text, term->place, state->err);
        return state->err->status;
    }
    cot_usage usage;
    const cot_status status = cot_find_usage(state->index, term->text, &usage, state->err);
    if (status == COT_OK && usage.is_rival)
        cot_buffer_format(&state->query->notes,
                          "Searching %s[gene] as %s, though in most articles it is tagged as %s\n",
                          term->text, cot_gene_at(nomenclature, term->gene).symbol,
                          cot_gene_at(nomenclature, usage.gene).symbol);
    return status;
}

static cot_status bind_term(binder *state, cot_term *term)
{
    const cot_field field = term->tag.field;
    if (field == COT_FIELD_GENE)
        return bind_gene(state, term);
    if (field != COT_FIELD_PMID && !state->index->facts.has_text)
        return refuse(state, term,
                      "this index holds links but no articles, so only [gene] and [pmid] can be "
                      "searched");
    return field == COT_FIELD_WORDS || field >= COT_FIELD_DATE ? COT_OK : bind_name(state, term);
}

/* An input that format 1 stored and that still has live records, or COT_NONE. */
static cot_status find_old_input(const cot_index *index, uint32_t *found, cot_error *err)
{
    const cot_manifest *manifest = &index->manifest;
    *found = COT_NONE;
    for (uint32_t block = 0; block < manifest->segment_count; block++) {
        const cot_stored_segment *stored = &manifest->segments[block];
        for (uint32_t origin = 0; origin < stored->source_count; origin++) {
            const uint32_t input = manifest->sources[stored->first_source + origin];
            const cot_segment *text;
            if (input == COT_NONE || manifest->inputs[input].traits & COT_INPUT_DETAILED)
                continue;
            if (cot_index_text(index, block, &text, err) != COT_OK)
                return err->status;
            const uint16_t *origins = COT_SEGMENT_COLUMN(text, COT_TEXT_ORIGINS, uint16_t);
            const uint64_t *live = cot_manifest_live_bits(manifest, index->parts[block].first_word,
                                                          cot_bit_words(text->count));
            if (!origins || !live)
                return cot_fail_damaged(live ? &text->file : &manifest->file, err);
            for (uint32_t i = 0; i < text->count; i++)
                if (origins[i] == origin && cot_bit(live, i)) {
                    *found = input;
                    return COT_OK;
                }
        }
    }
    return COT_OK;
}

static cot_status check_format(binder *state)
{
    uint32_t input;
    const cot_status status = find_old_input(state->index, &input, state->err);
    if (status != COT_OK || input == COT_NONE)
        return status;
    const char *path = cot_manifest_input_path(&state->index->manifest, input);
    cot_query *query = state->query;
    bool seeks_keywords = false;
    for (const cot_term *term = query->terms; term < query->terms + query->term_count; term++) {
        if (cot_term_needs_details(term))
            return refuse(
                state, term,
                "the index lacks this field, as it holds %.300s in format 1; run "
                "'coterie index' with the article files again to add it, with `.exact` if "
                "that one is gone",
                path);
        seeks_keywords |= term->tag.parts & COT_IN_KEYWORDS;
    }
    if (seeks_keywords)
        cot_buffer_append_text(&query->notes,
                               "Articles stored in format 1 lack the authors' keywords; run "
                               "'coterie index' with the article files again to add them\n");
    return COT_OK;
}

cot_status cot_query_bind(const cot_index *index, const cot_topic *topic, cot_query *query,
                          cot_error *err)
{
    binder state = {.index = index, .query = query, .err = err};
    cot_status status = cot_query_parse(topic->query, state.mesh, query, err);
    bool has_plain = false, has_names = false;
    for (size_t i = 0; i < query->term_count; i++) {
        const cot_field field = query->terms[i].tag.field;
        has_plain |= query->terms[i].is_plain;
        has_names |= field > COT_FIELD_WORDS && field <= COT_FIELD_FILTER;
    }
    if (status == COT_OK && (has_plain || has_names))
        status = load_mesh(&state, topic->mesh_path);
    if (status == COT_OK && has_plain && state.mesh.data) {
        cot_query_free(query);
        status = cot_query_parse(topic->query, state.mesh, query, err);
    }
    for (size_t i = 0; i < query->term_count && status == COT_OK; i++)
        status = bind_term(&state, &query->terms[i]);
    for (size_t i = 0; i < query->term_count && topic->titles_only; i++)
        query->terms[i].tag.parts &= COT_IN_TITLE;
    if (status == COT_OK)
        status = check_format(&state);
    cot_sections_close(&state.mesh_file);
    cot_buffer_free(&state.mesh_text);
    return status;
}
