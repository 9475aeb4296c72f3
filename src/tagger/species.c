/* Deciding, for each mention of a gene, whether it is of the nomenclature's species. */
#include "tagger/workspace.h"

enum { CARRIER_REACH = 5, SENTENCE_REACH = 100, OWN = 0, FOREIGN = 1 };

/* The article as a whole. */
typedef struct {
    const cot_organism *own;
    uint32_t stated[2], mentions, capitalised;
    float own_sum;
    float spellings; /* the sum of spelling_odds over its forms */
    uint32_t forms;
    bool among_kin; /* orthologues count, and its other species are mostly kin */
} scene;

/* Where a mention stands among the sightings. */
typedef struct {
    const cot_sighting *next; /* the first that is not before it; there is always an end mark */
    const cot_sighting *opens, *closes; /* the first in its sentence, and the first after it */
    uint32_t sentence_start, sentence_end;
    float odds[COT_GROUP_COUNT]; /* by the words of its sentence */
    unsigned stated;             /* a bit for OWN and one for FOREIGN */
} place;

static const cot_organism *own_organism(uint32_t taxon)
{
    for (size_t i = 0; taxon && i < COT_MAX_WORD_NUMBERS; i++)
        if (cot_organism_words[i].taxon == taxon)
            return &cot_organism_words[i];
    return NULL;
}

static void add_sighting(cot_tag_workspace *w, const scene *s, uint32_t atom, uint32_t number)
{
    const cot_organism *organism = &cot_organism_words[number];
    const bool wider = !organism->taxon && organism->sign == COT_SIGN_HINT;
    /* "Mammals" may be any of the first groups, and "rodents" the second too. */
    const bool own =
        wider ? organism->group == s->own->group ||
                    (organism->group == COT_GROUP_VERTEBRATE &&
                     s->own->group < COT_GROUP_VERTEBRATE) ||
                    (organism->group == COT_GROUP_RAT && s->own->group == COT_GROUP_MOUSE)
              : organism->taxon == s->own->taxon;
    w->failed |= !COT_RESERVE(w->sightings, w->sighting_capacity, w->sighting_count + 2);
    if (w->failed)
        return;
    cot_sighting *sighting = &w->sightings[w->sighting_count++];
    sighting[1] = *sighting;
    sighting[1].earlier[!own]++;
    sighting->atom = atom;
    sighting->organism = (uint8_t)number;
    sighting->foreign = !own;
}

static bool names_an_organism(const cot_atom *atom)
{
    const bool in_symbol =
        atom[1].shape == COT_ATOM_NUMBER && !atom[1].gap; /* PIG7, but also HEK293 */
    const cot_organism *organism = &cot_organism_words[atom->roles >> COT_WORD_NUMBER_SHIFT];
    /* "Rabbit antibody" names only a reagent's source. */
    return !(atom[1].roles & COT_WORD_TOOL && cot_atom_follows(atom + 1)) &&
           !(in_symbol && organism->sign == COT_SIGN_NAME && organism->group != COT_GROUP_VIRUS);
}

static void find_sightings(cot_tag_workspace *w, const scene *s)
{
    const cot_candidate *c = w->candidates, *const end = c + w->candidate_count;
    w->sighting_count = 0;
    w->failed |= !COT_RESERVE(w->sightings, w->sighting_capacity, 1);
    if (w->failed)
        return;
    w->sightings[0] = (cot_sighting){COT_NONE};
    for (uint32_t at = 0; at < w->atoms.count; at++) {
        while (c < end && (c->first < at || !w->forms[c->form].organism || c->means_gene))
            c++;
        const uint32_t until = c < end ? c->first : w->atoms.count;
        for (; at < until; at++) {
            const cot_atom *atom = &w->atoms.items[at];
            if (atom->roles & COT_WORD_SPECIES && names_an_organism(atom))
                add_sighting(w, s, at, atom->roles >> COT_WORD_NUMBER_SHIFT);
        }
        if (c < end) {
            add_sighting(w, s, at, w->forms[c->form].organism);
            at = c->last;
        }
    }
}

static bool ends_sentence(const cot_atom *next)
{
    const unsigned stop = COT_GAP_DOT | COT_GAP_SPACE;
    return (next->gap & stop) == stop && next->shape != COT_ATOM_LOWER;
}

/* Reads "mouse Sox8", "the murine gene Sox8", "viral E6 and E7" and "human and mouse SOX8". */
static unsigned stated_owners(const cot_tag_workspace *w, const cot_candidate *c,
                              const cot_sighting *next)
{
    const cot_atom *atoms = w->atoms.items, *word = cot_word_before_list(atoms, &atoms[c->first]);
    if (next == w->sightings || c->first - next[-1].atom > SENTENCE_REACH)
        return 0;
    const cot_sighting *last = next - 1;
    if (word && word > atoms && word->roles & (COT_WORD_GENE | COT_WORD_HEAD) &&
        cot_atom_follows(word))
        word--;
    if (word != &atoms[last->atom] || !cot_atom_follows(word + 1))
        return 0;
    const bool partnered = last > w->sightings && last[-1].atom + 2 >= last->atom;
    return 1U << last->foreign | (partnered ? 1U << last[-1].foreign : 0);
}

/* Moves on to a later mention, and says whether that is in another sentence. */
static bool find_place(const cot_tag_workspace *w, const cot_candidate *c, place *p)
{
    const cot_atom *atoms = w->atoms.items;
    while (p->next->atom < c->first)
        p->next++;
    const bool moves = c->first >= p->sentence_end;
    if (moves) {
        uint32_t start = c->first;
        while (start > p->sentence_end && !ends_sentence(&atoms[start]))
            start--;
        for (p->sentence_end = c->last + 1;
             p->sentence_end < w->atoms.count && !ends_sentence(&atoms[p->sentence_end]);)
            p->sentence_end++;
        p->sentence_start = start;
        for (p->opens = p->closes; p->opens->atom < start;)
            p->opens++;
        for (p->closes = p->opens; p->closes->atom < p->sentence_end;)
            p->closes++;
    }
    p->stated = stated_owners(w, c, p->next);
    return moves;
}

/* Articles on mice write Socs3, and those on humans SOCS3. */
static float spelling_odds(const cot_tag_workspace *w, const scene *s, const cot_candidate *c)
{
    const cot_model *model = w->tagger->model;
    const int human = cot_term_of(model, c->spelt[0]).prior + cot_term_of(model, c->spelt[1]).prior;
    const int sign = (s->own->group == COT_GROUP_HUMAN) - (s->own->group == COT_GROUP_MOUSE);
    return (float)(sign * human) / COT_WEIGHT_SCALE;
}

static void note_both(cot_inputs *inputs, cot_feature own, uint32_t owns, uint32_t foreigns)
{
    cot_note(inputs, own, 2 * cot_damped((float)owns));
    cot_note(inputs, own + 1, 2 * cot_damped((float)foreigns));
}

static void start_inputs(const cot_tag_workspace *w, const scene *s, cot_net_kind net,
                         cot_inputs *inputs)
{
    cot_inputs_start(inputs, w->tagger->model, net);
    cot_note(inputs,
             s->own->group <= COT_GROUP_MOUSE ? COT_F_FOR_HUMAN + s->own->group : COT_F_FOR_OTHER,
             1);
    cot_note(inputs, COT_F_SHORT_TEXT, cot_shortness(w));
    cot_note_if(inputs, COT_F_NO_SPECIES, !w->sighting_count);
}

static void describe_reading(const cot_tag_workspace *w, const scene *s, cot_inputs *inputs)
{
    const float *shares = w->subject.shares, own = shares[s->own->group];
    for (unsigned group = 0; group < COT_GROUP_COUNT; group++)
        cot_note(inputs, COT_F_SCENE_HUMAN + group, shares[group]);
    cot_note(inputs, COT_F_SCENE_OWN, own);
    cot_note(inputs, COT_F_SCENE_OWN_ODDS, logf((own + 0.001F) / (1.001F - own)) / 3);
}

static void describe_scene(const cot_tag_workspace *w, const scene *s, cot_inputs *inputs)
{
    const cot_sighting *const end = w->sightings + w->sighting_count;
    uint32_t signs[COT_SIGN_COUNT][2] = {0}, titled[2] = {0}, groups[COT_GROUP_COUNT] = {0};
    for (const cot_sighting *sighting = w->sightings; sighting < end; sighting++) {
        const cot_organism *organism = &cot_organism_words[sighting->organism];
        signs[organism->sign][sighting->foreign]++;
        titled[sighting->foreign] += w->atoms.items[sighting->atom].start < w->title_length;
        groups[organism->group] += sighting->foreign;
    }
    start_inputs(w, s, COT_NET_SPECIES, inputs);
    describe_reading(w, s, inputs);
    for (unsigned sign = 0; sign < COT_SIGN_COUNT; sign++)
        note_both(inputs, COT_F_NAME_OWN + 2 * sign, signs[sign][OWN], signs[sign][FOREIGN]);
    for (unsigned group = 0; group < COT_GROUP_COUNT; group++)
        cot_note(inputs, COT_F_NAMES_HUMAN + group, 2 * cot_damped((float)groups[group]));
    note_both(inputs, COT_F_TITLE_OWN, titled[OWN], titled[FOREIGN]);
    note_both(inputs, COT_F_GENES_STATED_OWN, s->stated[OWN], s->stated[FOREIGN]);
    cot_note(inputs, COT_F_CAPITALISED_SHARE, (float)s->capitalised / (float)(s->mentions + 1));
    cot_note(inputs, COT_F_SPELLINGS_SUM, s->spellings / sqrtf((float)s->forms + 1));
    cot_note(inputs, COT_F_SPELLINGS_MEAN, 2 * s->spellings / ((float)s->forms + 1));
    /* Germs seldom own the genes of an article that names no host. */
    const uint32_t hosts[2] = {end->earlier[OWN], end->earlier[FOREIGN] - groups[COT_GROUP_VIRUS] -
                                                      groups[COT_GROUP_BACTERIUM]};
    for (unsigned owner = OWN; owner <= FOREIGN; owner++) {
        cot_note_if(inputs, COT_F_ONLY_OWN + owner, hosts[owner] && !hosts[!owner]);
        cot_note(inputs, COT_F_SHARE_OWN + owner,
                 (float)hosts[owner] / ((float)(hosts[OWN] + hosts[FOREIGN]) + 0.5F));
    }
    if (w->sighting_count) {
        cot_note(inputs, COT_F_FIRST_OWN + w->sightings->foreign, 1);
        cot_note(inputs, COT_F_LAST_OWN + end[-1].foreign, 1);
    }
    cot_inputs_share(inputs);
}

static void describe_gene(const cot_tag_workspace *w, const cot_form *form, cot_inputs *inputs)
{
    const cot_option *option = &w->options[form->choice];
    const cot_gene_tally *tally = &w->tallies[option->tally];
    const uint64_t cases = COT_CUE(WRITTEN_CAPITALISED) | COT_CUE(WRITTEN_UPPER);
    cot_note_bits(inputs, COT_FIRST_MARK,
                  option->marks & (COT_MARK(SYMBOL) | COT_MARK(EXACT_SYMBOL) | COT_MARK(SAME_CASE) |
                                   COT_MARK(WORDED)));
    cot_note_bits(inputs, COT_FIRST_TRAIT, form->traits & (COT_TRAIT(VIRAL) | COT_TRAIT(IN_TITLE)));
    note_both(inputs, COT_F_GENE_STATED_OWN, tally->stated[OWN], tally->stated[FOREIGN]);
    note_both(inputs, COT_F_GENE_SENTENCE_OWN, tally->in_sentence[OWN],
              tally->in_sentence[FOREIGN]);
    cot_note(inputs, COT_F_MENTIONS, cot_damped((float)tally->mentions - 1));
    cot_note_if(inputs, COT_F_OTHER_CASE_TOO, (tally->cues & cases) == cases);
    cot_note(inputs, COT_F_IDENTITY, 1 - tally->identity);
    cot_note(inputs, COT_F_PROFILE_FAME, option->fame);
    cot_note(inputs, COT_F_PROFILE_TOPIC, option->topic);
}

/* Reads "Pten-null mice" and "Apc(Min/+) mice". */
static bool is_carried(const cot_tag_workspace *w, const cot_candidate *c, const cot_sighting *by)
{
    if (by->atom <= c->last || by->atom > c->last + CARRIER_REACH)
        return false;
    for (const cot_atom *at = &w->atoms.items[c->last + 1]; at <= &w->atoms.items[by->atom]; at++)
        if (at->gap & (COT_GAP_BREAK | COT_GAP_COMMA) || at->roles & COT_WORD_STOP)
            return false;
    return true;
}

/* The h of hMLH1, the m of mTert or the At of AtPIN1. */
static void describe_prefix(const cot_tag_workspace *w, const scene *s, const cot_candidate *c,
                            cot_inputs *inputs)
{
    static const char *const PREFIXES[COT_GROUP_COUNT] = {
        " h hu hs Hs rh ", " m mu Mm rm ", "", " z ", " d ", " y Sc ", " At Os ", "", ""};
    const cot_atom *first = &w->atoms.items[c->first];
    const char *text = w->atoms.text + first->start;
    if (first->shape != COT_ATOM_MIXED)
        return;
    const char prefix[5] = {' ', text[0], (char)(text[1] >= 'a' ? text[1] : ' '),
                            (char)(text[1] >= 'a' ? ' ' : 0)};
    for (unsigned group = 0; group < COT_GROUP_COUNT; group++)
        if (strstr(PREFIXES[group], prefix) && (c->start > first->start || c->bare_hash || !group))
            cot_note(inputs, COT_F_PREFIX_OWN + (group != s->own->group), 1);
}

static void describe_place(const cot_tag_workspace *w, const scene *s, const cot_candidate *c,
                           const place *p, cot_inputs *inputs)
{
    const cot_sighting *before = p->next > w->sightings ? p->next - 1 : NULL;
    const cot_sighting *after = p->next->atom == COT_NONE ? NULL : p->next;
    const float behind = before ? (float)(c->first - before->atom) : INFINITY;
    const float ahead = after ? (float)(after->atom - c->first) : INFINITY;
    cot_note_if(inputs, COT_F_STATED_OWN, (p->stated & 1) != 0);
    cot_note_if(inputs, COT_F_STATED_FOREIGN, (p->stated & 2) != 0);
    note_both(inputs, COT_F_SENTENCE_OWN, p->closes->earlier[OWN] - p->opens->earlier[OWN],
              p->closes->earlier[FOREIGN] - p->opens->earlier[FOREIGN]);
    if (before) {
        cot_note(inputs, COT_F_EARLIER_OWN + before->foreign, 60 / (behind + 60));
        cot_note(inputs, COT_F_BEFORE_OWN + before->foreign,
                 before >= p->opens ? 8 / (behind + 7) : 0);
    }
    if (after) {
        cot_note(inputs, COT_F_LATER_OWN + after->foreign, 60 / (ahead + 60));
        cot_note(inputs, COT_F_AFTER_OWN + after->foreign, after < p->closes ? 8 / (ahead + 7) : 0);
        cot_note(inputs, COT_F_CARRIER_OWN + after->foreign, is_carried(w, c, after));
    }
    const cot_sighting *nearest = behind <= ahead ? before : after;
    if (nearest && nearest->foreign)
        cot_note(inputs, COT_F_NEAREST_HUMAN + cot_organism_words[nearest->organism].group,
                 8 / (COT_MIN(behind, ahead) + 7));
    float rival = -INFINITY;
    for (unsigned group = 0; group < COT_GROUP_COUNT; group++)
        rival = group == s->own->group ? rival : COT_MAX(rival, p->odds[group]);
    cot_note(inputs, COT_F_SENTENCE_ODDS, (p->odds[s->own->group] - rival) / 2);
    if (s->own->group <= COT_GROUP_MOUSE)
        cot_note(inputs, COT_F_SENTENCE_HUMAN_ODDS,
                 (p->odds[s->own->group] - p->odds[!s->own->group]) / 2);
    cot_note(inputs, COT_F_POSITION, (float)c->first / (float)w->atoms.count);
    cot_note_bits(inputs, COT_FIRST_CUE,
                  c->cues & (COT_CUE(WRITTEN_LOWER) | COT_CUE(WRITTEN_CAPITALISED) |
                             COT_CUE(WRITTEN_UPPER) | COT_CUE(GENOTYPE) | COT_CUE(GLUED_AFTER) |
                             COT_CUE(WITH_MUTATION) | COT_CUE(CALLED_GENE)));
}

/* Whether the group's genes of the same name are orthologues. Those of germs never are, nor are a
 * plant's or a yeast's reliably an animal's. */
static bool is_kin(const scene *s, unsigned group)
{
    return group < (s->own->group < COT_GROUP_FUNGUS ? COT_GROUP_FUNGUS : COT_GROUP_BACTERIUM);
}

static bool is_among_kin(const cot_tag_workspace *w, const scene *s)
{
    size_t kin = 0, strangers = 0, germs = 0;
    for (const cot_sighting *at = w->sightings; at < w->sightings + w->sighting_count; at++) {
        const unsigned group = cot_organism_words[at->organism].group;
        if (at->foreign)
            ++*(is_kin(s, group) ? &kin : group < COT_GROUP_BACTERIUM ? &strangers : &germs);
    }
    unsigned likeliest = 0;
    for (unsigned group = 1; group < COT_GROUP_COUNT; group++)
        likeliest = w->subject.shares[group] > w->subject.shares[likeliest] ? group : likeliest;
    return kin + strangers + germs ? kin > strangers : is_kin(s, likeliest);
}

static cot_gene_tally *tally_of(const cot_tag_workspace *w, const cot_candidate *c)
{
    return &w->tallies[w->options[w->forms[c->form].choice].tally];
}

static void count_mentions(cot_tag_workspace *w, scene *s)
{
    place p = {w->sightings, w->sightings, w->sightings};
    for (cot_candidate *c = w->candidates; c < w->candidates + w->candidate_count; c++) {
        if (!c->means_gene)
            continue;
        cot_gene_tally *tally = tally_of(w, c);
        find_place(w, c, &p);
        for (unsigned owner = OWN; owner <= FOREIGN; owner++) {
            s->stated[owner] += p.stated >> owner & 1;
            tally->stated[owner] += p.stated >> owner & 1;
            tally->in_sentence[owner] += p.closes->earlier[owner] > p.opens->earlier[owner];
        }
        c->is_kin =
            s->among_kin && (!p.stated || is_kin(s, cot_organism_words[p.next[-1].organism].group));
        tally->has_kin |= c->is_kin;
        tally->mentions++;
        tally->cues |= c->cues;
        tally->own_best = -INFINITY;
        tally->own_worst = INFINITY;
        s->mentions++;
        if (c == &w->candidates[w->forms[c->form].best_candidate]) {
            s->spellings += spelling_odds(w, s, c);
            s->forms++;
        }
        s->capitalised += !!(c->cues & COT_CUE(WRITTEN_CAPITALISED));
    }
}

static void score_mentions(cot_tag_workspace *w, scene *s, cot_inputs *inputs)
{
    place p = {w->sightings, w->sightings, w->sightings};
    for (cot_candidate *c = w->candidates; c < w->candidates + w->candidate_count; c++) {
        if (!c->means_gene)
            continue;
        const cot_form *form = &w->forms[c->form];
        cot_gene_tally *tally = tally_of(w, c);
        if (find_place(w, c, &p))
            cot_read_sentence(w, p.sentence_start, p.sentence_end, p.odds);
        cot_inputs_rewind(inputs);
        cot_note(inputs, COT_F_SPELLING_ODDS, spelling_odds(w, s, c));
        describe_gene(w, form, inputs);
        /* The worm's rad-51 is never written so in yeast. */
        cot_note_if(inputs, COT_F_ADDED_HYPHEN,
                    s->own->group == COT_GROUP_FUNGUS && c->gaps == COT_GAP_HYPHEN &&
                        !(form->marks & COT_MARK(SPACED)));
        describe_place(w, s, c, &p, inputs);
        describe_prefix(w, s, c, inputs);
        c->own = cot_score(w, COT_NET_SPECIES, (size_t)(c - w->candidates), inputs);
        s->own_sum += c->own;
        c->own = form->marks & COT_MARK(ALLOWED) ? INFINITY : c->own;
        tally->own_best = COT_MAX(tally->own_best, c->own);
        tally->own_worst = COT_MIN(tally->own_worst, c->own);
        tally->own_sum += c->own;
    }
}

/* The networks take a short text that names no organism to be about the user's, but most titles
 * with a yeast gene's name are on humans. Returns log odds against yeast, from the words alone. */
static float doubt_of_short_text(const cot_tag_workspace *w, const scene *s)
{
    const float steepness = 8, margin = 4; /* chosen on the titles of abstracts */
    const float shortness = cot_shortness(w);
    if (shortness == 0 || w->sighting_count || s->own->group != COT_GROUP_FUNGUS)
        return 0;
    const float *shares = w->subject.shares, *bias = w->tagger->model->scene_bias;
    const float human = logf(shares[COT_GROUP_HUMAN] / shares[COT_GROUP_FUNGUS]) -
                        (bias[COT_GROUP_HUMAN] - bias[COT_GROUP_FUNGUS]);
    return steepness * shortness * COT_MAX(human + margin * (1 - shortness), 0);
}

static void score_genes(cot_tag_workspace *w, const scene *s, cot_inputs *inputs)
{
    start_inputs(w, s, COT_NET_PAIR, inputs);
    cot_note(inputs, COT_F_OWN_ARTICLE, s->own_sum / (float)s->mentions / 3);
    cot_inputs_share(inputs);
    const float doubt = doubt_of_short_text(w, s);
    for (cot_gene_tally *tally = w->tallies; tally < w->tallies + w->tally_count; tally++) {
        if (!tally->mentions || isinf(tally->own_best))
            continue;
        const cot_form *form = &w->forms[tally->form];
        cot_inputs_rewind(inputs);
        cot_note(inputs, COT_F_MENTIONS, cot_damped((float)tally->mentions - 1));
        cot_note(inputs, COT_F_IDENTITY, 1 - tally->identity);
        cot_note(inputs, COT_F_OWN_BEST, tally->own_best / 3);
        cot_note(inputs, COT_F_OWN_MEAN, tally->own_sum / (float)tally->mentions / 3);
        cot_note(inputs, COT_F_OWN_WORST, tally->own_worst / 3);
        const float own =
            cot_chance(cot_score(w, COT_NET_PAIR, form->best_candidate, inputs) - doubt);
        tally->is_orthologue = own < 0.5F && own * tally->identity < COT_LEAST_PROBABILITY;
        tally->probability *= tally->has_kin ? 1 : own;
    }
}

void cot_weigh_species(cot_tag_workspace *w)
{
    /* Without words for the nomenclature's own species, nothing is clearly another's. */
    scene s = {own_organism(w->tagger->nomenclature->header->taxon)};
    bool any_gene = false;
    for (size_t i = 0; i < w->tally_count; i++)
        any_gene |= w->tallies[i].identity >= COT_LEAST_PROBABILITY;
    if (!any_gene || !s.own)
        return;
    for (cot_candidate *c = w->candidates; c < w->candidates + w->candidate_count; c++)
        if (c->means_gene)
            cot_note_spelling(w, c);
    find_sightings(w, &s);
    if (w->failed)
        return;
    s.among_kin = w->tagger->rules.orthologues && is_among_kin(w, &s);
    count_mentions(w, &s);
    cot_inputs inputs;
    describe_scene(w, &s, &inputs);
    score_mentions(w, &s, &inputs);
    score_genes(w, &s, &inputs);
}
