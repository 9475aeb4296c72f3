/* Scoring each mention by itself, then letting the forms of an article speak for each other. */
#include "tagger/workspace.h"

static void describe_sense(const cot_sense_counts *counts, cot_inputs *inputs)
{
    const float gene = (float)counts->as_gene, other = (float)counts->as_other,
                uses = (float)counts->undefined, cued = (float)counts->with_cue;
    cot_note(inputs, COT_F_SENSE_GENE, cot_damped(gene));
    cot_note(inputs, COT_F_SENSE_OTHER, cot_damped(other));
    cot_note(inputs, COT_F_SENSE_USES, cot_damped(uses));
    cot_note(inputs, COT_F_SENSE_BALANCE, (gene - other) / (gene + other + 1));
    cot_note(inputs, COT_F_SENSE_CUED, 2 * (2 * cued - uses) / (uses + 3));
}

/* How many genes have the rarest word of a name that has no number, up to 255. */
static unsigned genes_with_words(const cot_tag_workspace *w, const cot_candidate *candidate)
{
    unsigned least = UINT8_MAX;
    for (const cot_atom *atom = &w->atoms.items[candidate->first];
         atom <= &w->atoms.items[candidate->last]; atom++)
        if (cot_atom_is_telling(atom))
            least = COT_MIN(least, w->tagger->dictionary.word_genes[cot_stem_slot(atom->stem)]);
        else if (!cot_atom_is_word(atom) && !(atom->roles & COT_WORD_STOP))
            return 0;
    return least;
}

void cot_describe_form(const cot_tag_workspace *w, const cot_form *form, cot_net_kind net,
                       cot_inputs *inputs)
{
    const cot_model *model = w->tagger->model;
    const cot_candidate *candidate = &w->candidates[form->candidate];
    const cot_atom *first = &w->atoms.items[candidate->first];
    cot_inputs_start(inputs, model, net);
    cot_note(inputs, COT_F_SHORT_TEXT, cot_shortness(w));
    cot_note(inputs, COT_F_MOLECULAR_WORDS, cot_damped((float)w->molecular_words));
    cot_note(inputs, COT_F_MOLECULAR_SCENE, w->subject.molecular);
    cot_note(inputs, COT_F_DISCOVERY_SCENE, 2 * w->subject.discovery);
    cot_note(inputs, COT_F_GERM_SCENE,
             w->subject.shares[COT_GROUP_BACTERIUM] + w->subject.shares[COT_GROUP_VIRUS]);
    cot_note(inputs, COT_F_SYMBOLS_IN_ARTICLE, cot_damped(w->symbols));
    cot_note(inputs, COT_F_MENTIONS, cot_damped((float)form->mentions - 1));
    const float lower =
        (float)model->words[first->word].scene[COT_SCENE_USUAL_CASE] / COT_WEIGHT_SCALE;
    if (!(form->marks & COT_MARK(WORDED)) || candidate->first == candidate->last)
        cot_note(inputs, COT_F_USUAL_CASE, lower);
    if (candidate->first == candidate->last && first->shape == COT_ATOM_CAPITALISED &&
        !(form->traits & (COT_TRAIT(ANY_INSIDE_SENTENCE) | COT_TRAIT(PROTEIN_WORD))))
        cot_note(inputs, COT_F_CAPITALISED_WORD, lower);
    if (form->marks & COT_MARK(WORDED))
        cot_note(inputs, COT_F_COMMON_WORDS, cot_damped((float)genes_with_words(w, candidate)));
    if (form->sense)
        describe_sense(&form->sense->counts, inputs);
    cot_note_bits(inputs, COT_FIRST_TRAIT, form->traits);
    if (net != COT_NET_MENTION)
        return;
    float likeness = 0;
    uint8_t fame = 0;
    for (uint32_t i = 0; i < form->option_count; i++) {
        const cot_option *option = &cot_form_options(w, form)[i];
        likeness = COT_MAX(likeness, option->likeness);
        fame = COT_MAX(fame, cot_profile_of(w->tagger, option->gene)->fame);
    }
    cot_note_bits(inputs, COT_FIRST_MARK, form->marks);
    cot_note(inputs, COT_F_LIKENESS, likeness);
    cot_note(inputs, COT_F_PROFILE_FAME, (float)fame / 64);
    cot_inputs_share(inputs);
}

float cot_describe_mention(const cot_tag_workspace *w, const cot_candidate *candidate,
                           cot_inputs *inputs)
{
    const cot_model *model = w->tagger->model;
    const cot_form *form = &w->forms[candidate->form];
    const cot_atom *first = &w->atoms.items[candidate->first];
    float context = 0;
    for (size_t i = 0; i < COT_CONTEXT_TERMS; i++)
        context += cot_note_term(inputs, model, candidate->around[i]);
    cot_note(inputs, COT_F_CONTEXT, context / 2);
    cot_note_term(
        inputs, model,
        cot_term_key(COT_TERM_FORM, (uint32_t)(form->identity >> 32), (uint32_t)form->identity));
    const uint32_t typing =
        (uint32_t)first->shape << 1 | !!(candidate->cues & COT_CUE(TYPED_APART));
    cot_note_term(inputs, model, cot_term_key(COT_TERM_OPENING, first->stem, typing));
    if (form->traits & COT_TRAIT(DEFINED))
        cot_note(inputs, COT_F_DEFINED_HEAD,
                 cot_note_term(inputs, model, cot_term_key(COT_TERM_HEAD, form->head, 0)));
    cot_note_bits(inputs, COT_FIRST_CUE, candidate->cues);
    return context;
}

static void score_form(cot_tag_workspace *w, cot_form *form)
{
    cot_inputs inputs;
    cot_describe_form(w, form, COT_NET_MENTION, &inputs);
    form->named_best = form->context_best = -INFINITY;
    for (uint32_t i = form->candidate; i != COT_NONE; i = w->candidates[i].next) {
        cot_candidate *candidate = &w->candidates[i];
        cot_inputs_rewind(&inputs);
        const float context = cot_describe_mention(w, candidate, &inputs);
        candidate->named = cot_score(w, COT_NET_MENTION, i, &inputs);
        form->best_candidate = candidate->named > form->named_best ? i : form->best_candidate;
        form->named_best = COT_MAX(form->named_best, candidate->named);
        form->named_sum += candidate->named;
        form->context_best = COT_MAX(form->context_best, context);
        form->context_sum += context;
    }
    form->named_chance = cot_chance(form->named_best);
    w->genes_named += form->named_chance;
}

static void note_neighbour(cot_form *form, const cot_form *neighbour)
{
    form->among_genes = COT_MAX(form->among_genes, neighbour->named_chance);
    form->among_others = COT_MAX(form->among_others, 1 - neighbour->named_chance);
}

/* Forms that differ only in their number, such as F3 and F7, tend to be one kind of thing. Each
 * stem's first form holds the sums until all are known. */
static void compare_siblings(cot_tag_workspace *w)
{
    w->failed |= !cot_map_reset(&w->map, w->form_count);
    for (int pass = 0; !w->failed && pass < 2; pass++)
        for (size_t n = 0; n < w->form_count; n++) {
            cot_form *form = &w->forms[pass ? w->form_count - 1 - n : n];
            const cot_candidate *c = &w->candidates[form->candidate];
            if (!(form->traits & COT_TRAIT(SPECIFIED)) || c->last == c->first)
                continue;
            uint32_t *eldest = cot_map_at(&w->map, w->atoms.items[c->first].stem);
            *eldest = COT_MIN(*eldest, (uint32_t)(form - w->forms));
            cot_form *sums = &w->forms[*eldest], *to = pass ? form : sums;
            const float sign = pass ? -1 : 1;
            to->sibling_genes = sums->sibling_genes + sign * form->named_chance;
            to->sibling_others = sums->sibling_others + sign * (1 - form->named_chance);
        }
}

void cot_score_mentions(cot_tag_workspace *w)
{
    w->genes_named = 0;
    for (cot_form *form = w->forms; form < w->forms + w->form_count; form++)
        if (form->option_count)
            score_form(w, form);
    for (const cot_candidate *c = w->candidates + 1; c < w->candidates + w->candidate_count; c++)
        if (c->cues & COT_CUE(BESIDE_CANDIDATE) && c->form != c[-1].form &&
            cot_continues_list(w, c)) {
            note_neighbour(&w->forms[c->form], &w->forms[c[-1].form]);
            note_neighbour(&w->forms[c[-1].form], &w->forms[c->form]);
        }
    compare_siblings(w);
}
