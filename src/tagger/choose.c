/* Choosing each form's gene. Its options and "no gene" compete in a softmax. */
#include "tagger/workspace.h"

/* Forms whose best mention has lower log odds are dropped without a choice, to save time. */
#define HOPELESS (-5.5F)
/* Of the options' chances, the share that makes one the clear choice. */
#define CLEAR_SHARE 0.55F

static bool is_worth_a_choice(const cot_form *form)
{
    return form->option_count && (form->named_best > HOPELESS || form->marks & COT_MARK(ALLOWED));
}

static void add_witness(cot_witnesses *witnesses, const cot_form *form)
{
    const float lesser = COT_MIN(witnesses->best, form->named_chance);
    if (form->hash != witnesses->hash)
        witnesses->second = COT_MAX(witnesses->second, lesser);
    if (form->named_chance > witnesses->best) {
        witnesses->best = form->named_chance;
        witnesses->hash = form->hash;
    }
}

static float other_witness(const cot_witnesses *witnesses, const cot_form *form)
{
    return form->hash == witnesses->hash ? witnesses->second : witnesses->best;
}

static void tally_options(cot_tag_workspace *w, const cot_form *form)
{
    const uint32_t plain = COT_MARK(SYMBOL) | COT_MARK(FULL_NAME) | COT_MARK(COMMON_NAME);
    for (uint32_t i = 0; i < form->option_count; i++) {
        cot_option *option = &cot_form_options(w, form)[i];
        uint32_t *number = cot_map_at(&w->map, option->gene);
        if (*number == COT_NONE) {
            *number = (uint32_t)w->tally_count++;
            w->tallies[*number] = (cot_gene_tally){0};
            __builtin_prefetch(cot_lists_at(&w->tagger->dictionary.words, option->gene));
        }
        option->tally = *number;
        if (option->marks & (COT_MARK(BY_SPELLING) | COT_MARK(WITHOUT_PREFIX)))
            add_witness(&w->tallies[*number].any, form);
        if (option->marks & plain ||
            (form->option_count == 1 && option->marks & COT_MARK(BY_SPELLING)))
            add_witness(&w->tallies[*number].plain, form);
    }
}

void cot_describe_choice(const cot_tag_workspace *w, const cot_form *form, cot_inputs *inputs)
{
    const float mentions = (float)form->mentions;
    cot_describe_form(w, form, COT_NET_OPTION, inputs);
    cot_note(inputs, COT_F_NAMED_BEST, form->named_best / 3);
    cot_note(inputs, COT_F_NAMED_MEAN, form->named_sum / mentions / 3);
    cot_note(inputs, COT_F_NAMED_CHANCE, form->named_chance);
    cot_note(inputs, COT_F_CONTEXT_BEST, form->context_best / 2);
    cot_note(inputs, COT_F_CONTEXT_MEAN, form->context_sum / mentions / 2);
    cot_note(inputs, COT_F_AMONG_GENES, form->among_genes);
    cot_note(inputs, COT_F_AMONG_OTHERS, form->among_others);
    cot_note(inputs, COT_F_SIBLING_GENES, 2 * cot_damped(form->sibling_genes));
    cot_note(inputs, COT_F_SIBLING_OTHERS, 2 * cot_damped(form->sibling_others));
    cot_note(inputs, COT_F_GENES_IN_ARTICLE, cot_damped(w->genes_named - form->named_chance));
    cot_note(inputs, COT_F_RIVALS, cot_damped((float)form->option_count - 1));
    cot_note_bits(inputs, COT_FIRST_CUE, w->candidates[form->best_candidate].cues);
    cot_inputs_share(inputs);
}

static void describe_rivals(const cot_tag_workspace *w, const cot_form *form,
                            const cot_option *option, cot_inputs *inputs)
{
    cot_option best = *option;
    float symbol_fame = 0;
    best.marks = 0;
    best.second_name = 0;
    for (uint32_t i = 0; i < form->option_count; i++) {
        const cot_option *rival = &cot_form_options(w, form)[i];
        if (rival == option)
            continue;
        best.marks |= rival->marks & COT_MARK(NO_PRODUCT) ? 0 : rival->marks;
        symbol_fame = rival->marks & COT_MARK(EXACT_SYMBOL) ? rival->fame : symbol_fame;
        best.likeness = COT_MAX(best.likeness, rival->likeness);
        best.fame = COT_MAX(best.fame, rival->fame);
        best.topic = COT_MAX(best.topic, rival->topic);
        best.words = COT_MAX(best.words, rival->words);
        best.name_words = COT_MAX(best.name_words, rival->name_words);
        best.second_name = COT_MAX(best.second_name, rival->second_name);
    }
    cot_note_if(inputs, COT_F_RIVAL_SYMBOL, (best.marks & COT_MARK(SYMBOL)) != 0);
    cot_note(inputs, COT_F_RIVAL_SYMBOL_FAME, symbol_fame);
    cot_note_if(inputs, COT_F_RIVAL_NAME, (best.marks & COT_MARK(FULL_NAME)) != 0);
    cot_note_if(inputs, COT_F_RIVAL_COMMON, (best.marks & COT_MARK(COMMON_NAME)) != 0);
    cot_note_if(inputs, COT_F_RIVAL_DEFINED, (best.marks & COT_MARK(BY_LONG_FORM)) != 0);
    cot_note(inputs, COT_F_RIVAL_NAMED, best.second_name);
    cot_note(inputs, COT_F_LIKENESS_BEHIND, 2 * (best.likeness - option->likeness));
    cot_note(inputs, COT_F_PROFILE_FAME_BEHIND, 2 * (best.fame - option->fame));
    cot_note(inputs, COT_F_PROFILE_TOPIC_BEHIND, best.topic - option->topic);
    cot_note(inputs, COT_F_PROFILE_WORDS_BEHIND, best.words - option->words);
    cot_note(inputs, COT_F_NAME_WORDS_BEHIND, best.name_words - option->name_words);
}

void cot_describe_option(const cot_tag_workspace *w, const cot_form *form, const cot_option *option,
                         cot_inputs *inputs)
{
    const cot_profile *profile = cot_profile_of(w->tagger, option->gene);
    cot_note_bits(inputs, COT_FIRST_MARK, option->marks);
    cot_note(inputs, COT_F_LIKENESS, option->likeness);
    cot_note(inputs, COT_F_LIKENESS_HIGH, COT_MAX(2 * option->likeness - 1, 0));
    cot_note(inputs, COT_F_NUMBER_DIFFERS, option->number_differs);
    cot_note(inputs, COT_F_SECOND_NAME, option->second_name);
    cot_note(inputs, COT_F_SECOND_NAME_PLAIN, option->plain_second_name);
    cot_note(inputs, COT_F_NAME_WORDS, option->name_words);
    if (option->marks & COT_MARK(SENSE_USUAL))
        cot_note(inputs, COT_F_SENSE_SHARE,
                 (float)form->sense->counts.as_usual / ((float)form->sense->counts.as_gene + 1));
    if (form->option_count > 1)
        describe_rivals(w, form, option, inputs);
    if (!profile->id)
        return;
    cot_note(inputs, COT_F_PROFILE_KNOWN, 1);
    cot_note(inputs, COT_F_PROFILE_FAME, option->fame);
    cot_note(inputs, COT_F_PROFILE_TOPIC, option->topic);
    cot_note(inputs, COT_F_PROFILE_WORDS, option->words);
    cot_note(inputs, COT_F_PROFILE_WORDS_MISSING,
             option->words > 0 ? 0 : (float)profile->support / 64);
    if (w->subject.locus_count) {
        const float fit = cot_locus_fit(&w->subject, profile->locus);
        cot_note(inputs, COT_F_PROFILE_LOCUS, 2 * fit);
        cot_note_if(inputs, COT_F_PROFILE_LOCUS_OTHER, fit == 0);
    }
    const uint32_t key = cot_term_key(COT_TERM_SENSE, (uint32_t)(form->hash >> 32), profile->id);
    cot_note(inputs, COT_F_PROFILE_LINKED, cot_note_term(inputs, w->tagger->model, key));
}

static void weigh_options(cot_tag_workspace *w, const cot_form *form)
{
    cot_option *const options = cot_form_options(w, form), *const end =
                                                               options + form->option_count;
    for (cot_option *option = options; option < end; option++) {
        cot_measure_fit(w, form, option);
        /* That an article names NRAS does not make its KRAS an alias of that. */
        if (form->marks & ~option->marks & COT_MARK(EXACT_SYMBOL))
            continue;
        option->second_name = other_witness(&w->tallies[option->tally].any, form);
        option->plain_second_name = other_witness(&w->tallies[option->tally].plain, form);
    }
    cot_inputs inputs;
    cot_describe_choice(w, form, &inputs);
    float total = 1;
    for (cot_option *option = options; option < end; option++) {
        cot_inputs_rewind(&inputs);
        cot_describe_option(w, form, option, &inputs);
        const float log_odds = cot_score(w, COT_NET_OPTION, (size_t)(option - w->options), &inputs);
        total += option->chance = expf(COT_MIN(log_odds, 40));
    }
    for (cot_option *option = options; option < end; option++)
        option->chance = form->marks & COT_MARK(ALLOWED)
                             ? (float)!!(option->marks & COT_MARK(ALLOWED))
                             : option->chance / total;
}

static void choose(cot_tag_workspace *w, cot_form *form)
{
    const cot_option *options = cot_form_options(w, form), *best = options;
    const bool allowed = form->marks & COT_MARK(ALLOWED);
    float total = 0;
    for (const cot_option *option = options; option < options + form->option_count; option++) {
        total += option->chance;
        best = option->chance > best->chance ? option : best;
    }
    form->unsettled = total >= COT_LEAST_PROBABILITY && best->chance < CLEAR_SHARE * total;
    if (form->unsettled)
        return;
    form->choice = (uint32_t)(best - w->options);
    cot_gene_tally *tally = &w->tallies[best->tally];
    if (best->chance > tally->identity) {
        tally->probability = tally->identity = best->chance;
        tally->form = (uint32_t)(form - w->forms);
    }
    for (uint32_t i = form->candidate; best->chance >= COT_LEAST_PROBABILITY && i != COT_NONE;
         i = w->candidates[i].next)
        w->candidates[i].means_gene =
            allowed || cot_rivals_the_best(w->candidates[i].named, form->named_best);
}

void cot_choose_genes(cot_tag_workspace *w)
{
    w->tally_count = 0;
    w->failed |= !cot_map_reset(&w->map, w->option_count) ||
                 !COT_RESERVE(w->tallies, w->tally_capacity, w->option_count);
    if (w->failed)
        return;
    for (const cot_form *form = w->forms; form < w->forms + w->form_count; form++)
        if (is_worth_a_choice(form))
            tally_options(w, form);
    for (cot_form *form = w->forms; form < w->forms + w->form_count; form++)
        if (is_worth_a_choice(form)) {
            weigh_options(w, form);
            choose(w, form);
        }
}
