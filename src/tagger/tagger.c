/* Making a tagger, and taking an article through its stages. */
#include "tagger/data.h"
#include "tagger/workspace.h"

#include <stdlib.h>

#define MAX_TEXT_BYTES ((size_t)64 << 20)

cot_status cot_tagger_use_model(cot_tagger *tagger, const cot_model *model, cot_error *err)
{
    if (!model)
        return cot_fail(err, COT_ERR_VERSION, "the tagger's model was trained on other features");
    uint16_t *profiles = cot_alloc(cot_gene_count(tagger->nomenclature), sizeof *profiles);
    if (!profiles)
        return cot_fail_memory(err);
    /* Where two would stand for one gene, the better studied comes first and wins. */
    for (uint32_t number = model->profile_count; number-- > 1;) {
        const cot_profile *profile = &model->profiles[number];
        const bool human = tagger->nomenclature->header->taxon == COT_TAXON_HUMAN;
        const uint32_t gene = cot_counterpart(tagger->nomenclature, profile->id,
                                              human ? "" : cot_profile_symbol(model, profile));
        if (gene != COT_NONE)
            profiles[gene] = (uint16_t)number;
    }
    free(tagger->profiles);
    tagger->profiles = profiles;
    tagger->model = model;
    return COT_OK;
}

/* Takes over the blob. */
static cot_status adopt_blob(cot_buffer *blob, const cot_model *model, const char *origin,
                             cot_tagger **result, cot_error *err)
{
    cot_tagger *tagger = blob->failed ? NULL : cot_alloc(1, sizeof *tagger);
    if (!tagger) {
        cot_buffer_free(blob);
        return cot_fail_memory(err);
    }
    tagger->blob = *blob;
    cot_status status =
        cot_nomenclature_open(blob->data, blob->length, origin, &tagger->nomenclature, err);
    if (status == COT_OK)
        status = cot_rules_open(blob->data, blob->length, tagger->nomenclature->size, origin,
                                &tagger->rules, err);
    for (uint32_t i = 0; status == COT_OK && i < cot_gene_count(tagger->nomenclature); i++)
        if (tagger->nomenclature->genes[i].first_name >
            tagger->nomenclature->genes[i + 1].first_name)
            status = cot_fail(err, COT_ERR_INPUT, "%s: the stored tagger is damaged", origin);
    if (status == COT_OK)
        status =
            cot_dictionary_build(&tagger->dictionary, tagger->nomenclature, &tagger->rules, err);
    if (status == COT_OK)
        status = cot_tagger_use_model(tagger, model, err);
    if (status != COT_OK) {
        cot_tagger_free(tagger);
        return status;
    }
    /* The blob ends with its own checksum. */
    tagger->fingerprint = cot_hash(blob->data + blob->length - sizeof(uint64_t), sizeof(uint64_t),
                                   cot_tagger_checksum);
    *result = tagger;
    return COT_OK;
}

static const cot_model *builtin_model(void)
{
    return cot_model_of(cot_data_model, (size_t)(cot_data_model_end - cot_data_model));
}

static cot_status create(const cot_model *model, const cot_nomenclature *nomenclature,
                         const cot_tagger_options *options, const cot_rules *earlier,
                         cot_tagger **tagger, cot_error *err)
{
    cot_buffer blob = {0};
    *tagger = NULL;
    cot_buffer_append(&blob, nomenclature->header, nomenclature->size);
    const cot_status status = cot_rules_store(nomenclature, options, earlier, &blob, err);
    if (status == COT_OK)
        return adopt_blob(&blob, model, "the tagger", tagger, err);
    cot_buffer_free(&blob);
    return status;
}

cot_status cot_tagger_create_with(const cot_model *model, const cot_nomenclature *nomenclature,
                                  const cot_tagger_options *options, cot_tagger **tagger,
                                  cot_error *err)
{
    return create(model, nomenclature, options, &(cot_rules){0}, tagger, err);
}

cot_status cot_tagger_create(const cot_nomenclature *nomenclature,
                             const cot_tagger_options *options, cot_tagger **tagger, cot_error *err)
{
    return cot_tagger_create_with(builtin_model(), nomenclature, options, tagger, err);
}

/* Human genes are much studied in other animals, but human articles would swamp any other's. */
static bool settle_orthologues(const cot_tagger_changes *changes, const cot_nomenclature *stored,
                               cot_rules *rules)
{
    const uint32_t taxon = (changes->nomenclature ? changes->nomenclature : stored)->header->taxon;
    if (changes->sets_orthologues || changes->options.orthologues) {
        rules->refuses_orthologues = !changes->options.orthologues && taxon == COT_TAXON_HUMAN;
        return changes->options.orthologues;
    }
    if (changes->nomenclature && taxon == COT_TAXON_HUMAN)
        return !rules->refuses_orthologues;
    return rules->orthologues && stored && stored->header->taxon == taxon;
}

cot_status cot_tagger_revise(const void *blob, size_t size, const char *origin,
                             const cot_tagger_changes *changes, cot_tagger **tagger, cot_error *err)
{
    *tagger = NULL;
    if (!blob && !changes->nomenclature)
        return cot_fail(err, COT_ERR_USAGE, "a new tagger needs a nomenclature");
    cot_nomenclature *stored = NULL;
    cot_rules earlier = {0};
    cot_status status = blob ? cot_nomenclature_open(blob, size, origin, &stored, err) : COT_OK;
    if (status == COT_OK && blob)
        status = cot_rules_open(blob, size, stored->size, origin, &earlier, err);
    if (status == COT_OK) {
        cot_tagger_options options = changes->options;
        options.orthologues = settle_orthologues(changes, stored, &earlier);
        status = create(builtin_model(), changes->nomenclature ? changes->nomenclature : stored,
                        &options, &earlier, tagger, err);
    }
    cot_nomenclature_free(stored);
    return status;
}

cot_status cot_tagger_open(const void *blob, size_t size, const char *origin, cot_tagger **tagger,
                           cot_error *err)
{
    cot_buffer copy = {0};
    *tagger = NULL;
    cot_buffer_append(&copy, blob, size);
    return adopt_blob(&copy, builtin_model(), origin, tagger, err);
}

void cot_tagger_free(cot_tagger *tagger)
{
    if (!tagger)
        return;
    free(tagger->profiles);
    cot_dictionary_free(&tagger->dictionary);
    cot_nomenclature_free(tagger->nomenclature);
    cot_buffer_free(&tagger->blob);
    free(tagger);
}

const void *cot_tagger_blob(const cot_tagger *tagger, size_t *size)
{
    *size = tagger->blob.length;
    return tagger->blob.data;
}

const cot_nomenclature *cot_tagger_nomenclature(const cot_tagger *tagger)
{
    return tagger->nomenclature;
}

uint64_t cot_tagger_fingerprint(const cot_tagger *tagger)
{
    return tagger->fingerprint;
}

cot_tag_workspace *cot_tag_workspace_create(void)
{
    cot_tag_workspace *w = cot_alloc(1, sizeof *w);
    /* The stages compute the ends of these arrays even when they are empty. */
    if (w && COT_RESERVE(w->definitions, w->definition_capacity, 1) &&
        COT_RESERVE(w->candidates, w->candidate_capacity, 1) &&
        COT_RESERVE(w->forms, w->form_capacity, 1) &&
        COT_RESERVE(w->options, w->option_capacity, 1) &&
        COT_RESERVE(w->tallies, w->tally_capacity, 1))
        return w;
    cot_tag_workspace_free(w);
    return NULL;
}

void cot_tag_workspace_free(cot_tag_workspace *w)
{
    if (!w)
        return;
    cot_atoms_free(&w->atoms);
    free(w->abbreviations.items);
    free(w->definitions);
    free(w->short_forms.slots);
    free(w->openings);
    free(w->abilities);
    free(w->candidates);
    free(w->forms);
    free(w->options);
    free(w->tallies);
    free(w->sightings);
    free(w->map.slots);
    free(w->mentions);
    free(w->probabilities);
    free(w->orthologues);
    free(w);
}

cot_outcome cot_candidate_outcome(const cot_tag_workspace *w, const cot_candidate *candidate)
{
    const cot_form *form = &w->forms[candidate->form];
    if (form->unsettled)
        return (cot_outcome){COT_TAG_UNSETTLED, COT_NONE};
    if (form->choice == COT_NONE)
        return (cot_outcome){COT_TAG_DROPPED,
                             form->option_count == 1 ? cot_form_options(w, form)->gene : COT_NONE};
    const cot_option *option = &w->options[form->choice];
    const cot_gene_tally *tally = &w->tallies[option->tally];
    const bool kept = candidate->means_gene && tally->probability >= COT_LEAST_PROBABILITY &&
                      (candidate->is_kin || cot_rivals_the_best(candidate->own, tally->own_best));
    const bool foreign = candidate->means_gene && !kept && candidate->own < 0;
    return (cot_outcome){kept ? COT_TAG_KEPT : COT_TAG_DROPPED, option->gene, tally->probability,
                         foreign, tally->is_orthologue};
}

static void collect_mentions(cot_tag_workspace *w, cot_tags *tags)
{
    for (size_t i = 0; i < w->candidate_count; i++) {
        const cot_outcome outcome = cot_candidate_outcome(w, &w->candidates[i]);
        tags->unsettled += outcome.verdict == COT_TAG_UNSETTLED;
        tags->foreign += outcome.foreign;
        if (outcome.verdict != COT_TAG_KEPT)
            continue;
        w->orthologues[tags->count] = outcome.orthologue;
        w->probabilities[tags->count] = outcome.probability;
        w->mentions[tags->count++] = cot_candidate_mention(w, &w->candidates[i], outcome.gene);
    }
    tags->mentions = w->mentions;
    tags->orthologues = w->orthologues;
    tags->probabilities = w->probabilities;
}

cot_mention cot_candidate_mention(const cot_tag_workspace *w, const cot_candidate *candidate,
                                  uint32_t gene)
{
    cot_mention mention = {w->atoms.items[candidate->first].start, candidate->end, gene};
    const char *text = w->atoms.text;
    int open = 0;
    for (uint32_t at = mention.start; candidate->first < candidate->last && at < mention.end; at++)
        open += (text[at] == '(') - (text[at] == ')');
    mention.end += open > 0 && text[mention.end] == ')';
    mention.start -= open < 0 && mention.start && text[mention.start - 1] == '(';
    return mention;
}

cot_status cot_tag_article(const cot_tagger *tagger, cot_tag_workspace *w,
                           const cot_article *article, cot_tags *tags, cot_error *err)
{
    static void (*const STAGES[])(cot_tag_workspace *) = {
        cot_note_definitions, cot_find_candidates, cot_gather_forms, cot_apply_definitions,
        cot_read_cues,        cot_read_subject,    cot_read_loci,    cot_score_mentions,
        cot_choose_genes,     cot_weigh_species};
    *tags = (cot_tags){0};
    w->candidate_count = w->abbreviations.count = 0;
    if (article->text_length > MAX_TEXT_BYTES)
        return cot_fail(err, COT_ERR_LIMIT, "the text of PMID %u is longer than %zu MiB",
                        article->pmid, MAX_TEXT_BYTES >> 20);
    const uint64_t fingerprint = tagger ? tagger->fingerprint : 0;
    const uint8_t *abilities = tagger ? tagger->dictionary.stems : NULL;
    const cot_model *model = tagger ? tagger->model : NULL;
    if (w->atoms.abilities != abilities || w->atoms.model != model || w->fingerprint != fingerprint)
        cot_atoms_use(&w->atoms, abilities, model);
    w->fingerprint = fingerprint;
    w->tagger = tagger;
    w->title_length = article->title_length;
    w->failed = !cot_atoms_split(&w->atoms, article->text, article->text_length) ||
                !cot_abbreviations_find(&w->abbreviations, w->atoms.text, article->text_length,
                                        article->title_length);
    for (size_t i = 0; tagger && !w->failed && i < COT_COUNT(STAGES); i++)
        STAGES[i](w);
    if (w->failed || !COT_RESERVE(w->mentions, w->mention_capacity, w->candidate_count) ||
        !COT_RESERVE(w->orthologues, w->orthologue_capacity, w->candidate_count) ||
        !COT_RESERVE(w->probabilities, w->probability_capacity, w->candidate_count)) {
        w->candidate_count = 0;
        return cot_fail_memory(err);
    }
    collect_mentions(w, tags);
    return COT_OK;
}

const cot_abbreviation *cot_tag_abbreviations(const cot_tag_workspace *w, size_t *count)
{
    *count = w->abbreviations.count;
    return w->abbreviations.items;
}
