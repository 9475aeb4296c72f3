/* The state of one article while it is tagged, and the stages that fill it, in their order.
 *
 * A candidate is a stretch of text that could name a gene. Candidates that are spelled alike share
 * a form, which has one meaning throughout the article. A form's options are the genes it fits. */
#ifndef COT_TAGGER_WORKSPACE_H
#define COT_TAGGER_WORKSPACE_H

#include "base/memory.h"
#include "tagger/abbreviations.h"
#include "tagger/dictionary.h"
#include "tagger/map.h"
#include "tagger/model.h"

struct cot_tagger {
    cot_buffer blob;
    cot_nomenclature *nomenclature;
    cot_rules rules;
    cot_dictionary dictionary;
    const cot_model *model;
    uint16_t *profiles; /* for each gene, its number in the model */
    uint64_t fingerprint;
};

/* For training. A model must outlive its use; NULL stands for one that cot_model_of refused. */
COT_MUST_USE cot_status cot_tagger_create_with(const cot_model *model,
                                               const cot_nomenclature *nomenclature,
                                               const cot_tagger_options *options,
                                               cot_tagger **tagger, cot_error *err);
COT_MUST_USE cot_status cot_tagger_use_model(cot_tagger *tagger, const cot_model *model,
                                             cot_error *err);
/* As cot_learn_senses, with a tagger that has no table of senses. */
COT_MUST_USE cot_status cot_learn_senses_with(const cot_tagger *tagger, cot_paths articles,
                                              const cot_senses_options *options, FILE *stream,
                                              cot_error *err);

#define COT_CONTEXT_TERMS 8
/* The gaps that no name spans. */
#define COT_NEVER_INSIDE (COT_GAP_BREAK | COT_GAP_QUANTITY)

typedef enum {
    COT_FOUND_IN_ORDER,
    COT_FOUND_REORDERED,
    COT_FOUND_IN_LIST, /* the 3 of SMAD2/3 */
    COT_FOUND_MARKED,  /* "type 2 TNF receptor" for TNFR2 */
} cot_found;

typedef struct {
    uint64_t hash;
    uint32_t first, last; /* atoms */
    uint32_t start, end;  /* bytes, without a prefix such as the h of hMLH1 */
    uint64_t bare_hash;   /* where it spells a name both with and without a prefix: sPD-L1 */
    uint64_t cues;
    uint32_t around[COT_CONTEXT_TERMS]; /* the keys of the words around it */
    uint32_t spelt[2];   /* if it means a gene, the keys of its shape and of its very letters */
    uint32_t form, next; /* the form's next mention, or COT_NONE */
    float named, own;    /* log odds that it names a gene, and one of the nomenclature's species */
    uint16_t gaps;       /* between its atoms */
    uint8_t found;
    bool means_gene; /* it shares its form's meaning, in some species */
    bool is_kin;     /* orthologues count, and it is one if it is foreign */
} cot_candidate;

typedef struct {
    uint32_t gene, marks;
    uint32_t tally; /* the gene's place among the article's */
    float likeness; /* of the form's long form to the gene's names */
    float fame, topic, words, name_words, second_name, plain_second_name;
    float chance;
    bool number_differs;
} cot_option;

#define COT_MAX_OPTIONS 16
#define COT_STEM_BITS 32768
#define COT_MAX_LOCI 8

typedef struct {
    uint64_t hash, identity; /* the second is the first plus its cot_form_case */
    uint64_t traits;
    const cot_rule *sense;
    uint32_t candidate, last_candidate, best_candidate, mentions;
    uint32_t definition, head; /* or COT_NONE; the stem of its long form's last word */
    uint32_t first_option, option_count;
    uint32_t marks;    /* of all its options that have a product */
    uint32_t organism; /* its number in cot_organism_words, or 0 */
    uint32_t choice;   /* its likeliest option, or COT_NONE if it was not worth a choice */
    float named_best, named_sum, named_chance, context_best, context_sum;
    float among_genes, among_others, sibling_genes, sibling_others;
    bool blocked, unsettled;
} cot_form;

/* The likeliest two spellings of a gene. */
typedef struct {
    uint64_t hash;
    float best, second;
} cot_witnesses;

/* What an article says of one gene. Pairs of counts are for its own species, then for others. */
typedef struct {
    cot_witnesses any, plain;
    uint32_t form, mentions; /* its likeliest form; those that mean it */
    uint32_t stated[2], in_sentence[2];
    uint64_t cues;
    float identity, probability; /* that it is named in any species, and in its own */
    float own_best, own_sum, own_worst;
    bool has_kin, is_orthologue;
} cot_gene_tally;

/* What the article's words amount to. */
typedef struct {
    int16_t topic[COT_TOPICS];     /* of length INT16_MAX / 2 */
    float shares[COT_GROUP_COUNT]; /* the chance that it is on each group of organisms */
    float molecular;               /* that it is on genes */
    float discovery;               /* that it is among a gene's first */
    uint64_t words[COT_MODEL_WORDS / 64];
    uint64_t stems[COT_STEM_BITS / 64]; /* a Bloom filter, filled when first needed */
    bool has_stems;
    cot_locus loci[COT_MAX_LOCI];
    uint32_t locus_count;
} cot_subject;

static inline bool cot_has_bit(const uint64_t *bits, uint32_t bit)
{
    return bits[bit / 64] >> bit % 64 & 1;
}

/* A word for an organism. */
typedef struct {
    uint32_t atom;
    uint32_t earlier[2]; /* how many come before it: for the nomenclature's species, for others */
    uint8_t organism;
    bool foreign;
} cot_sighting;

/* Sees whatever is scored. `subject` numbers an option for COT_NET_OPTION, or else a candidate. */
typedef void cot_input_observer(void *context, cot_net_kind net, size_t subject,
                                const cot_inputs *inputs);

/* In atoms. */
typedef struct {
    uint32_t short_first, short_last, long_first, long_last;
    uint32_t abbreviation;
    cot_candidate name; /* what the long form spells; its hash is 0 if nothing */
} cot_definition;

#define COT_SHORT_FORM_SLOTS 1024
#define COT_MAY_OPEN 4 /* in the filter of short forms, by the stem of a first atom */
#define COT_OPENS_A_BAG 8

struct cot_tag_workspace {
    const cot_tagger *tagger;
    uint64_t fingerprint; /* of that tagger, which may since have been freed */
    cot_atoms atoms;
    size_t title_length;
    uint32_t molecular_words, roles; /* over all atoms */
    cot_abbreviations abbreviations;

    cot_definition *definitions;
    size_t definition_count, definition_capacity;
    cot_map short_forms;                             /* from a key's hash to its definition */
    uint8_t short_form_filter[COT_SHORT_FORM_SLOTS]; /* answers as the dictionary's does */

    uint32_t *openings; /* atoms at which a name may begin */
    uint8_t
        *abilities; /* for each of those atoms: COT_STEM_ALONE, COT_STEM_OPENS, COT_OPENS_A_BAG */
    size_t opening_capacity, ability_capacity;

    cot_candidate *candidates; /* in the order of the text */
    size_t candidate_count, candidate_capacity;
    cot_form *forms;
    size_t form_count, form_capacity;
    cot_option *options;
    size_t option_count, option_capacity;
    cot_map map; /* for any one stage */

    bool speaks_of_hla;
    cot_subject subject;
    float symbols, genes_named; /* approved symbols with a number; the sum of the forms' chances */
    cot_gene_tally *tallies;
    size_t tally_count, tally_capacity;
    cot_sighting *sightings;
    size_t sighting_count, sighting_capacity;

    cot_input_observer *observe; /* or NULL */
    void *observer;

    cot_mention *mentions;
    float *probabilities;
    bool *orthologues;
    size_t mention_capacity, probability_capacity, orthologue_capacity;
    bool failed; /* an allocation did */
};

void cot_note_definitions(cot_tag_workspace *w);
void cot_find_candidates(cot_tag_workspace *w);

void cot_gather_forms(cot_tag_workspace *w);
void cot_apply_definitions(cot_tag_workspace *w);
void cot_read_cues(cot_tag_workspace *w);
void cot_read_subject(cot_tag_workspace *w);
void cot_read_loci(cot_tag_workspace *w);
void cot_score_mentions(cot_tag_workspace *w);
void cot_choose_genes(cot_tag_workspace *w);
void cot_weigh_species(cot_tag_workspace *w);

/* The probability at which a gene is tagged: F1 peaks at about half its own value. */
#define COT_LEAST_PROBABILITY 0.4F

/* Once a gene is tagged, so is each of its mentions that is a third as likely as the best. */
static inline bool cot_rivals_the_best(float log_odds, float best)
{
    return log_odds > 0 || 3 * cot_chance(log_odds) >= cot_chance(best);
}

/* From 0 for an abstract to 1 for a word. */
static inline float cot_shortness(const cot_tag_workspace *w)
{
    return 1 - (float)COT_MIN(w->atoms.count, 80) / 80;
}

static inline float cot_score(const cot_tag_workspace *w, cot_net_kind net, size_t subject,
                              const cot_inputs *inputs)
{
    if (w->observe)
        w->observe(w->observer, net, subject, inputs);
    return cot_inputs_score(inputs);
}

/* The kinds of hashed term. */
enum {
    COT_TERM_BEFORE,
    COT_TERM_TWO_BEFORE,
    COT_TERM_BEFORE_LIST,
    COT_TERM_AFTER,
    COT_TERM_TWO_AFTER,
    COT_TERM_AFTER_LIST,
    COT_TERM_NEAR,
    COT_TERM_FORM,
    COT_TERM_OPENING,
    COT_TERM_HEAD,
    COT_TERM_SENSE,
    COT_TERM_SHAPE,
    COT_TERM_LETTERS,
};

/* The inputs of the first two networks, which explanations ask for again. The first of each pair
 * starts them, with what a form's mentions or options share. */
void cot_describe_form(const cot_tag_workspace *w, const cot_form *form, cot_net_kind net,
                       cot_inputs *inputs);
/* Returns what the words around the mention say. */
float cot_describe_mention(const cot_tag_workspace *w, const cot_candidate *candidate,
                           cot_inputs *inputs);
void cot_describe_choice(const cot_tag_workspace *w, const cot_form *form, cot_inputs *inputs);
void cot_describe_option(const cot_tag_workspace *w, const cot_form *form, const cot_option *option,
                         cot_inputs *inputs);

/* Fills its `spelt`, once its gene is chosen. */
void cot_note_spelling(const cot_tag_workspace *w, cot_candidate *candidate);
uint64_t cot_spelling_traits(const cot_tag_workspace *w, const cot_form *form);
/* Fills the log odds of each cot_organism_group, by these atoms alone. */
void cot_read_sentence(const cot_tag_workspace *w, uint32_t start, uint32_t end, float *odds);
/* From 0 if the article names none near this one, to 1 for its band. */
float cot_locus_fit(const cot_subject *subject, cot_locus locus);
/* Fills in how well the article suits the option's gene. */
void cot_measure_fit(cot_tag_workspace *w, const cot_form *form, cot_option *option);

/* After the last stage. */
typedef struct {
    cot_tag_verdict verdict;
    uint32_t gene; /* the likeliest, or COT_NONE */
    float probability;
    bool foreign;    /* dropped only as another species' */
    bool orthologue; /* kept only as a related species' */
} cot_outcome;

cot_outcome cot_candidate_outcome(const cot_tag_workspace *w, const cot_candidate *candidate);
/* Takes in the candidate's prefix and the partner of a bracket inside it. */
cot_mention cot_candidate_mention(const cot_tag_workspace *w, const cot_candidate *candidate,
                                  uint32_t gene);

/* Fills the openings and their abilities, and returns how many there are. */
size_t cot_find_openings(cot_tag_workspace *w);

static inline bool cot_short_form_may_open(const cot_tag_workspace *w, uint32_t stem)
{
    return w->short_form_filter[stem >> 8 & (COT_SHORT_FORM_SLOTS - 1)] & COT_MAY_OPEN;
}

/* The cues that it only looks like a gene's name. */
uint64_t cot_lookalike_cues(const cot_tag_workspace *w, const cot_candidate *candidate);
/* The last word before a list of symbols, as in "expression of X, Y and Z"; or NULL. */
const cot_atom *cot_word_before_list(const cot_atom *atoms, const cot_atom *first);
/* Whether only a comma, a slash, a hyphen, "and" or "or" parts it from the candidate before. */
bool cot_continues_list(const cot_tag_workspace *w, const cot_candidate *candidate);
/* The first word after a list of symbols, as in "X, Y and Z cells"; NULL if there is none. */
const cot_atom *cot_word_after_list(const cot_atom *last);
/* Whether the word before it narrows its meaning, as "nuclear" does in "nuclear factor 5". */
bool cot_is_qualified(const cot_tag_workspace *w, const cot_candidate *candidate);

bool cot_in_dictionary(const cot_tag_workspace *w, const cot_candidate *candidate);
/* The longest name that begins `prefix` bytes into this atom. */
bool cot_match_in_order(cot_tag_workspace *w, uint32_t first, uint32_t prefix,
                        cot_candidate *found);
/* The longest bag of words from `first` that holds a head word and ends at `least` or later. */
bool cot_match_reordered(cot_tag_workspace *w, uint32_t first, uint32_t least,
                         cot_candidate *found);
/* Finds a name inside this atom, or improves on the one `matched`. Says whether there is one now.
 */
bool cot_match_affixed(cot_tag_workspace *w, uint32_t at, bool matched, cot_candidate *found);
/* A symbol whose last letters share an atom, `least` or later, with a suffix: PIK3CAmut,
 * K-RasG12D. */
bool cot_match_before_suffix(const cot_tag_workspace *w, uint32_t first, uint32_t least,
                             cot_candidate *found);
/* Whether the key has an entry of one of these kinds, a bit for each. */
bool cot_has_entry(const cot_tag_workspace *w, uint64_t hash, unsigned kinds);
/* Removes the candidates that are codons of a globin gene: CD39 (C>T). */
void cot_drop_codons(cot_tag_workspace *w);
/* False when out of memory. */
bool cot_add_candidate(cot_tag_workspace *w, const cot_candidate *candidate);

/* The atom that begins the next item of a list, or 0. */
uint32_t cot_next_item(const cot_atom *atoms, uint32_t last);
/* Adds the rest of "SMAD2/3", "MMP-2 and -9" or "S100A8/A9". Returns the list's last atom. */
uint32_t cot_add_list(cot_tag_workspace *w, const cot_candidate *base);
/* Widens "TNF receptor" to "type 2 TNF receptor" if that names a gene, but not before `earliest`.
 */
void cot_take_in_mark(const cot_tag_workspace *w, uint32_t earliest, cot_candidate *found);

/* Whether exactly these atoms spell a name, in any order. */
bool cot_match_span(const cot_tag_workspace *w, uint32_t first, uint32_t last,
                    cot_candidate *found);

/* Whether the entry is a gene's name that text with these gaps can spell. */
static inline bool cot_entry_fits(const cot_entry *entry, const cot_candidate *candidate)
{
    unsigned strict = COT_GAP_COMMA | COT_GAP_SLASH | COT_GAP_DOT | COT_GAP_PLUS;
    if (candidate->found == COT_FOUND_REORDERED)
        return entry->kind != COT_ENTRY_SENSE;
    if (candidate->first == candidate->last && entry->flags & COT_ENTRY_WORDED &&
        entry->gaps & COT_GAP_SPACE && !(entry->flags & COT_ENTRY_SHORTENED))
        return false; /* "proteins" is not "protein S" */
    if (entry->flags & COT_ENTRY_WORDED)
        strict &= ~(unsigned)(COT_GAP_SLASH | COT_GAP_PLUS);
    return entry->kind != COT_ENTRY_SENSE && !(candidate->gaps & strict & ~entry->gaps);
}

/* As SMAD2 does in SMAD2/3. */
static inline bool cot_heads_a_list(const cot_tag_workspace *w, const cot_candidate *candidate)
{
    return candidate + 1 < w->candidates + w->candidate_count &&
           candidate[1].found == COT_FOUND_IN_LIST;
}

static inline cot_option *cot_form_options(const cot_tag_workspace *w, const cot_form *form)
{
    return w->options + form->first_option;
}

static inline const cot_profile *cot_profile_of(const cot_tagger *tagger, uint32_t gene)
{
    return &tagger->model->profiles[tagger->profiles[gene]];
}

/* Passes over a defined short form, so that "interleukin (IL)-6" reads "interleukin-6". */
static inline uint32_t cot_next_atom(const cot_atom *atoms, uint32_t at, unsigned *gap)
{
    *gap = atoms[++at].gap;
    if (!(atoms[at].roles & COT_WORD_SHORT_FORM))
        return at;
    do
        at++;
    while (!(atoms[at].gap & (COT_GAP_CLOSE | COT_GAP_BREAK | COT_GAP_COMMA)));
    *gap = atoms[at].gap & ~(unsigned)COT_GAP_CLOSE;
    return at;
}

/* Whether only a space or a hyphen stands before the atom. */
static inline bool cot_atom_follows(const cot_atom *atom)
{
    return !(atom->gap & ~(COT_GAP_SPACE | COT_GAP_HYPHEN));
}

/* The length of an atom's key in a name: "caspases 3 and 7" begins with caspase 3. */
static inline size_t cot_length_in_name(const cot_atom *atoms, uint32_t at)
{
    const cot_atom *atom = &atoms[at];
    const bool plural = (atom->roles & (COT_WORD_PLURAL | COT_WORD_RESPELT)) == COT_WORD_PLURAL;
    if (!(plural & (atom[1].key_length - 1U < 2)) || !atom[1].gap || !cot_atom_follows(atom + 1) ||
        atom->shape == COT_ATOM_UPPER)
        return atom->key_length;
    const uint32_t item = cot_next_item(atoms, at + 1 + !atom[2].gap);
    return atom->key_length - (size_t)(item && cot_atom_is_specifier(&atoms[item]));
}

/* Whether the atom is a number that measures something: 5%, 2.5, 10 mg. */
static inline bool cot_atom_is_quantity(const cot_atom *atom)
{
    const cot_atom *next = atom + 1;
    return atom->shape == COT_ATOM_NUMBER &&
           (next->gap == COT_GAP_QUANTITY || next->gap == (COT_GAP_QUANTITY | COT_GAP_SPACE) ||
            (next->gap & COT_GAP_PLUS && next->shape == COT_ATOM_NUMBER) ||
            (next->gap == COT_GAP_DOT && next->shape == COT_ATOM_NUMBER) ||
            (next->roles & COT_WORD_UNIT && next->shape == COT_ATOM_LOWER &&
             cot_atom_follows(next)));
}

#endif
