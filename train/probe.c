/* Runs the tagger for the trainer and hands over its state as arrays, so that candidates and
 * features are written once. probe.py declares the same records. Any failure ends the process. */
#include "tagger/workspace.h"

#include <stdlib.h>

typedef enum {
    WORDS,
    MENTIONS,
    OPTIONS,
    ROWS,
    FEATURES,
    VALUES,
    ARTICLES,
    TEXT,
    TABLE_COUNT
} table;

/* Each distinct word of an article. */
typedef struct {
    uint32_t article, stem, word;
    uint8_t shape, group, sign, is_organism;
} word_record;

typedef struct {
    uint64_t traits;
    uint32_t article, form, start, end;
    uint32_t gene_id, marks;
    uint64_t kept;
    float identity, probability;
    uint32_t shape, letters;
    cot_abbreviation definition;
} mention_record;

typedef struct {
    uint32_t article, form, gene_id, marks;
    float chance;
} option_record;

typedef struct {
    uint32_t subject, end; /* of its features */
    uint32_t terms[COT_MAX_TERMS];
} row_record;

typedef struct {
    uint32_t pmid, title_length, length;
} article_record;

typedef struct {
    cot_tagger *tagger;
    cot_tag_workspace *workspace;
    cot_buffer tables[TABLE_COUNT];
    cot_net_kind net;
    bool with_features;
    uint32_t form_count;
} probe;

const cot_feature_label *probe_features(uint32_t *count);
probe *probe_open(const char *const *paths, size_t path_count, const char *senses,
                  const void *model, size_t size);
void probe_use_model(probe *p, const void *model, size_t size);
void probe_read(probe *p, const char *path);
void probe_run(probe *p, const char *text, const article_record *articles, size_t count, int net,
               bool with_features, bool with_words);
const void *probe_table(const probe *p, int number, size_t *size);
void probe_learn_senses(const probe *p, const char *const *paths, size_t path_count,
                        const char *excluded, uint32_t min_articles, const char *output);

static void require(bool condition, const cot_error *err)
{
    if (condition)
        return;
    fprintf(stderr, "probe: %s\n", err ? err->message : "out of memory, or cannot write");
    exit(1); /* NOLINT(concurrency-mt-unsafe) */
}

const cot_feature_label *probe_features(uint32_t *count)
{
    *count = COT_FEATURE_COUNT;
    return cot_feature_labels;
}

static void observe(void *context, cot_net_kind net, size_t subject, const cot_inputs *inputs)
{
    probe *p = context;
    if (net != p->net)
        return;
    const size_t count = p->with_features ? inputs->count : 0;
    cot_buffer_append(&p->tables[FEATURES], inputs->features, count * sizeof *inputs->features);
    cot_buffer_append(&p->tables[VALUES], inputs->values, count * sizeof *inputs->values);
    subject += net == COT_NET_OPTION ? p->tables[OPTIONS].length / sizeof(option_record)
                                     : p->tables[MENTIONS].length / sizeof(mention_record);
    row_record row = {(uint32_t)subject, (uint32_t)(p->tables[VALUES].length / sizeof(float))};
    memcpy(row.terms, inputs->terms, inputs->term_count * sizeof *row.terms);
    cot_buffer_append(&p->tables[ROWS], &row, sizeof row);
}

probe *probe_open(const char *const *paths, size_t path_count, const char *senses,
                  const void *model, size_t size)
{
    cot_error err;
    cot_nomenclature *nomenclature;
    probe *p = cot_alloc(1, sizeof *p);
    require(p && (p->workspace = cot_tag_workspace_create()), NULL);
    require(!cot_nomenclature_load(paths, path_count, &nomenclature, &err) &&
                !cot_tagger_create_with(cot_model_of(model, size), nomenclature,
                                        &(cot_tagger_options){.senses_path = senses}, &p->tagger,
                                        &err),
            &err);
    cot_nomenclature_free(nomenclature);
    p->workspace->observe = observe;
    p->workspace->observer = p;
    return p;
}

void probe_use_model(probe *p, const void *model, size_t size)
{
    cot_error err;
    require(!cot_tagger_use_model(p->tagger, cot_model_of(model, size), &err), &err);
    cot_atoms_use(&p->workspace->atoms, NULL, NULL);
}

static void clear(probe *p)
{
    for (int number = 0; number < TABLE_COUNT; number++)
        cot_buffer_truncate(&p->tables[number], 0);
    p->form_count = 0;
}

void probe_read(probe *p, const char *path)
{
    cot_error err;
    cot_article_reader *reader;
    clear(p);
    require(!cot_articles_open(path, &reader, &err), &err);
    for (const cot_article *article;
         require(!cot_articles_next(reader, &article, &err), &err), article;) {
        const article_record record = {article->pmid, (uint32_t)article->title_length,
                                       (uint32_t)article->text_length};
        cot_buffer_append(&p->tables[ARTICLES], &record, sizeof record);
        cot_buffer_append(&p->tables[TEXT], article->text, article->text_length);
    }
    cot_articles_close(reader);
}

static void record_words(probe *p, uint32_t article)
{
    cot_tag_workspace *w = p->workspace;
    require(cot_map_reset(&w->map, w->atoms.count), NULL);
    for (const cot_atom *atom = w->atoms.items; atom < w->atoms.items + w->atoms.count; atom++) {
        uint32_t *seen = cot_map_at(&w->map, atom->stem);
        if (*seen != COT_NONE || atom->shape >= COT_ATOM_NUMBER || atom->end - atom->start < 2)
            continue;
        *seen = 1;
        const cot_organism *organism = &cot_organism_words[atom->roles >> COT_WORD_NUMBER_SHIFT];
        const word_record record = {article,
                                    atom->stem,
                                    atom->word,
                                    atom->shape,
                                    organism->group,
                                    organism->sign,
                                    !!(atom->roles & COT_WORD_SPECIES)};
        cot_buffer_append(&p->tables[WORDS], &record, sizeof record);
    }
}

static uint32_t id_of(const probe *p, uint32_t gene)
{
    return gene == COT_NONE ? 0 : cot_gene_at(p->tagger->nomenclature, gene).id;
}

static void record_state(probe *p, uint32_t article)
{
    const cot_tag_workspace *w = p->workspace;
    for (const cot_candidate *c = w->candidates; c < w->candidates + w->candidate_count; c++) {
        const cot_form *form = &w->forms[c->form];
        const cot_outcome outcome = cot_candidate_outcome(w, c);
        const cot_mention mention = cot_candidate_mention(w, c, outcome.gene);
        mention_record record = {form->traits,
                                 article,
                                 p->form_count + c->form,
                                 mention.start,
                                 mention.end,
                                 id_of(p, outcome.gene),
                                 form->marks,
                                 outcome.verdict == COT_TAG_KEPT,
                                 form->choice == COT_NONE ? 0 : w->options[form->choice].chance,
                                 outcome.probability,
                                 c->spelt[0],
                                 c->spelt[1]};
        if (form->definition != COT_NONE)
            record.definition =
                w->abbreviations.items[w->definitions[form->definition].abbreviation];
        cot_buffer_append(&p->tables[MENTIONS], &record, sizeof record);
    }
    for (const cot_form *form = w->forms; form < w->forms + w->form_count; form++, p->form_count++)
        for (uint32_t i = 0; i < form->option_count; i++) {
            const cot_option *option = &cot_form_options(w, form)[i];
            const option_record record = {article, p->form_count, id_of(p, option->gene),
                                          option->marks, option->chance};
            cot_buffer_append(&p->tables[OPTIONS], &record, sizeof record);
        }
}

void probe_run(probe *p, const char *text, const article_record *articles, size_t count, int net,
               bool with_features, bool with_words)
{
    clear(p);
    p->net = (cot_net_kind)net;
    p->with_features = with_features;
    for (uint32_t i = 0; i < count; text += articles[i++].length) {
        cot_error err;
        cot_tags tags;
        const cot_article article = {.text = text,
                                     .text_length = articles[i].length,
                                     .title_length = articles[i].title_length};
        require(!cot_tag_article(p->tagger, p->workspace, &article, &tags, &err), &err);
        record_state(p, i);
        if (with_words)
            record_words(p, i);
    }
}

const void *probe_table(const probe *p, int number, size_t *size)
{
    require(!p->tables[number].failed, NULL);
    *size = p->tables[number].length;
    return cot_buffer_text(&p->tables[number]);
}

void probe_learn_senses(const probe *p, const char *const *paths, size_t path_count,
                        const char *excluded, uint32_t min_articles, const char *output)
{
    cot_error err;
    FILE *stream = fopen(output, "we");
    require(stream, NULL);
    require(!cot_learn_senses_with(p->tagger, (cot_paths){paths, path_count},
                                   &(cot_senses_options){min_articles, {&excluded, 1}}, stream,
                                   &err),
            &err);
    require(fclose(stream) == 0, NULL);
}
