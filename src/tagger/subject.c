/* What an article is about, by its words, and how well that suits a gene. */
#include "tagger/workspace.h"

/* Sums of this many bytes fit in 16 bits. */
enum { MAX_SUMMED_WORDS = 256 };

typedef int16_t sixteen_sums __attribute__((vector_size(32)));

static inline void add_sixteen(sixteen_sums *sums, const int8_t *weights)
{
    int8_t __attribute__((vector_size(16))) bytes;
    memcpy(&bytes, weights, sizeof bytes);
    *sums += __builtin_convertvector(bytes, sixteen_sums);
}

/* As the trainer scales the words' weights. */
static float odds_of_sum(size_t words)
{
    return 1 / sqrtf((float)words + 16) / 8;
}

/* Lists the model's words that the article uses, each once. */
static inline __attribute__((always_inline)) size_t list_words(cot_tag_workspace *w,
                                                               uint16_t *listed)
{
    const cot_model *model = w->tagger->model;
    uint64_t *seen = w->subject.words;
    size_t count = 0;
    memset(seen, 0, sizeof w->subject.words);
    seen[0] = 1;
    for (const cot_atom *atom = w->atoms.items; atom < w->atoms.items + w->atoms.count; atom++) {
        const uint32_t word = atom->word;
        listed[count] = (uint16_t)word;
        __builtin_prefetch(&model->words[word]);
        count += !cot_has_bit(seen, word) & (count < MAX_SUMMED_WORDS);
        seen[word / 64] |= 1ULL << word % 64;
    }
    seen[0] &= ~1ULL;
    return count;
}

static void read_scene(const float *odds, cot_subject *subject)
{
    float top = odds[0], total = 0;
    for (int group = 1; group < COT_GROUP_COUNT; group++)
        top = COT_MAX(top, odds[group]);
    for (int group = 0; group < COT_GROUP_COUNT; group++)
        total += subject->shares[group] = expf(odds[group] - top);
    for (int group = 0; group < COT_GROUP_COUNT; group++)
        subject->shares[group] /= total;
    subject->molecular = cot_chance(odds[COT_SCENE_MOLECULAR]);
    subject->discovery = cot_chance(odds[COT_SCENE_DISCOVERY]);
}

COT_WIDE void cot_read_subject(cot_tag_workspace *w)
{
    if (!w->option_count)
        return;
    const cot_model *model = w->tagger->model;
    cot_subject *subject = &w->subject;
    uint16_t words[MAX_SUMMED_WORDS + 1];
    const size_t count = list_words(w, words);
    sixteen_sums parts[3] = {0};
    for (size_t i = 0; i < count; i++) {
        const cot_model_word *word = &model->words[words[i]];
        add_sixteen(&parts[0], word->topic);
        add_sixteen(&parts[1], word->topic + 16);
        add_sixteen(&parts[2], word->scene);
    }
    int16_t sums[COT_TOPICS + COT_SCENES];
    _Static_assert(sizeof sums == sizeof parts, "a word has three vectors of weights");
    memcpy(sums, parts, sizeof sums);
    int64_t square = 1;
    for (int k = 0; k < COT_TOPICS; k++)
        square += (int64_t)sums[k] * sums[k];
    const float to_unit = 1 / sqrtf((float)square);
    for (int k = 0; k < COT_TOPICS; k++)
        subject->topic[k] = (int16_t)((float)sums[k] * to_unit * INT16_MAX / 2);
    float odds[COT_SCENES];
    for (int k = 0; k < COT_SCENES; k++)
        odds[k] = model->scene_bias[k] + (float)sums[COT_TOPICS + k] * odds_of_sum(count);
    read_scene(odds, subject);
    subject->has_stems = false;
}

COT_WIDE void cot_read_sentence(const cot_tag_workspace *w, uint32_t start, uint32_t end,
                                float *odds)
{
    const uint32_t count = COT_MIN(end - start, MAX_SUMMED_WORDS);
    sixteen_sums sums = {0};
    for (uint32_t at = start; at < start + count; at++)
        add_sixteen(&sums, w->tagger->model->words[w->atoms.items[at].word].scene);
    for (int group = 0; group < COT_GROUP_COUNT; group++)
        odds[group] = (float)sums[group] * odds_of_sum(count);
}

static void note_stems(cot_tag_workspace *w)
{
    uint64_t *stems = w->subject.stems;
    memset(stems, 0, sizeof w->subject.stems);
    for (const cot_atom *atom = w->atoms.items; atom < w->atoms.items + w->atoms.count; atom++) {
        const uint32_t bit = atom->stem >> 1 & (COT_STEM_BITS - 1);
        stems[bit / 64] |= 1ULL << bit % 64 | 1ULL << (atom->stem >> 26);
    }
    w->subject.has_stems = true;
}

/* The words of the gene's names that the article uses outside the form; rare ones count most. */
static float weigh_name_words(cot_tag_workspace *w, const cot_candidate *candidate, uint32_t gene)
{
    const cot_dictionary *dictionary = &w->tagger->dictionary;
    if (!w->subject.has_stems)
        note_stems(w);
    const uint32_t *stems = cot_lists_at(&dictionary->words, gene);
    const size_t count = cot_lists_length(&dictionary->words, gene);
    float weight = 0;
    for (size_t i = 0; i < count; i++) {
        const uint32_t bit = stems[i] >> 1 & (COT_STEM_BITS - 1);
        const uint64_t bits = w->subject.stems[bit / 64];
        if (!(bits >> bit % 64 & bits >> (stems[i] >> 26) & 1))
            continue;
        bool own = false;
        for (uint32_t at = candidate->first; at <= candidate->last; at++)
            own |= w->atoms.items[at].stem == stems[i];
        const float rarity = 2.2F - cot_damped(dictionary->word_genes[cot_stem_slot(stems[i])]);
        weight += own ? 0 : COT_MAX(rarity, 0);
    }
    return 2 * cot_damped(weight);
}

/* The same for the words that are typical of the gene's articles. */
static float weigh_signature(const cot_tag_workspace *w, const cot_candidate *candidate,
                             const cot_profile *profile)
{
    const uint16_t first = w->atoms.items[candidate->first].word,
                   last = w->atoms.items[candidate->last].word;
    unsigned weight = 0;
    for (unsigned i = 0; i < COT_SIGNATURE_WORDS; i++) {
        const uint16_t word = profile->signature[i];
        weight += (2 * COT_SIGNATURE_WORDS - i) *
                  (cot_has_bit(w->subject.words, word) & (word != first) & (word != last));
    }
    return 2 * cot_damped((float)weight / (1.5F * COT_SIGNATURE_WORDS));
}

void cot_measure_fit(cot_tag_workspace *w, const cot_form *form, cot_option *option)
{
    const cot_candidate *candidate = &w->candidates[form->candidate];
    const cot_profile *profile = cot_profile_of(w->tagger, option->gene);
    int32_t product = 0;
    for (int k = 0; k < COT_TOPICS; k++)
        product += w->subject.topic[k] * (int16_t)profile->topic[k];
    option->topic = (float)product * (4.0F / INT16_MAX / INT8_MAX);
    option->fame = (float)profile->fame / 64;
    option->words = weigh_signature(w, candidate, profile);
    option->name_words = weigh_name_words(w, candidate, option->gene);
}
