/* Learning what forms usually mean, from the articles that define them or give a second name.
 *
 * Each article casts votes, which are lines of text: the form's identity in hexadecimal, a digit
 * for the kind of vote, and a detail. Counting equal lines and sorting them groups the votes by
 * form, whatever the order of the articles. */
#include "base/log.h"
#include "base/names.h"
#include "base/output.h"
#include "corpus/pmid_list.h"
#include "tagger/scan.h"
#include "tagger/workspace.h"

#include <inttypes.h>
#include <stdlib.h>

enum { IDENTITY_DIGITS = 16 };
#define SURE 0.7F

typedef enum {
    VOTE_SPELLING, /* every use; the detail is the form as written */
    VOTE_GENE,     /* the detail is the gene's number */
    VOTE_OTHER,    /* the detail is the long form */
    VOTE_CUED,
    VOTE_UNCUED,
    VOTE_GUESS, /* an undefined use of a name that few nomenclatures list; the detail is the gene's
                   number */
    VOTE_KNOWN, /* the nomenclature has the form */
    VOTE_KINDS
} vote_kind;

typedef struct {
    cot_names votes;
    uint32_t *counts;
    size_t capacity;
    cot_pmid_list *excluded;
    size_t excluded_count;
} tally;

static void vote(cot_buffer *output, const cot_form *form, vote_kind kind, const char *detail,
                 size_t length)
{
    cot_buffer_format(output, "%016" PRIx64 "%u%.*s%c", form->identity, kind, (int)length, detail,
                      '\0');
}

static void vote_for_gene(cot_buffer *output, const cot_form *form, vote_kind kind, uint32_t gene)
{
    char number[16];
    vote(output, form, kind, number, (size_t)sprintf(number, "%u", gene));
}

static void vote_on_meaning(const cot_tag_workspace *w, const cot_form *form, cot_buffer *output)
{
    const cot_option *choice = form->choice == COT_NONE ? NULL : &w->options[form->choice];
    /* An article on a disease names its gene too, which does not make the two one. */
    const bool disease =
        (form->traits & COT_TRAIT(DEFINED_AS_DISEASE) || form->marks & COT_MARK(DISEASE_NAME)) &&
        !(form->traits & COT_TRAIT(ANY_CALLED_GENE));
    const uint64_t listed = COT_TRAIT(DEFINED_AS_FAMILY) | COT_TRAIT(FAMILY) | COT_TRAIT(DISEASE);
    const bool family = form->traits & listed && !(form->traits & COT_TRAIT(DEFINED_AS_GENE)) &&
                        !(form->marks & (COT_MARK(SYMBOL) | COT_MARK(COMMON_NAME)));
    const bool is_gene = !family && choice && choice->chance >= COT_LEAST_PROBABILITY && !disease;
    const bool defined = form->definition != COT_NONE;
    if (is_gene && (defined || choice->second_name >= COT_LEAST_PROBABILITY)) {
        vote_for_gene(output, form, VOTE_GENE, choice->gene);
    } else if (defined) {
        const cot_abbreviation *pair =
            &w->abbreviations.items[w->definitions[form->definition].abbreviation];
        vote(output, form, VOTE_OTHER, w->atoms.text + pair->long_start,
             pair->long_end - pair->long_start);
    } else {
        const bool cued =
            form->traits & COT_TRAIT(ANY_CUE) || form->among_genes >= COT_LEAST_PROBABILITY;
        vote(output, form, cued ? VOTE_CUED : VOTE_UNCUED, "", 0);
        const uint32_t official = COT_MARK(SYMBOL) | COT_MARK(PREVIOUS_SYMBOL) |
                                  COT_MARK(CURATED_ALIAS) | COT_MARK(FULL_NAME) |
                                  COT_MARK(COMMON_NAME) | COT_MARK(SHORTENED) |
                                  COT_MARK(WITHOUT_PREFIX);
        if (is_gene && choice->chance >= SURE && !(choice->marks & official))
            vote_for_gene(output, form, VOTE_GUESS, choice->gene);
    }
}

static void describe(const void *context, const cot_article *article, const cot_tag_workspace *w,
                     const cot_tags *tags, cot_buffer *output)
{
    const tally *t = context;

    (void)tags;
    for (size_t i = 0; i < t->excluded_count; i++)
        if (cot_pmid_list_has(&t->excluded[i], article->pmid))
            return;
    for (const cot_form *form = w->forms; form < w->forms + w->form_count; form++) {
        const cot_candidate *candidate = &w->candidates[form->candidate];
        const bool spelled_out =
            cot_span_hash(&w->atoms, candidate->first, candidate->last) == form->hash;
        /* ERK1/2 is a list, though articles define it as one short form. */
        if (!spelled_out ||
            (candidate->gaps & (COT_GAP_SLASH | COT_GAP_COMMA) &&
             !(form->marks & COT_MARK(BY_SPELLING))) ||
            (!form->option_count && form->definition == COT_NONE))
            continue;
        vote(output, form, VOTE_SPELLING, article->text + candidate->start,
             candidate->end - candidate->start);
        vote_on_meaning(w, form, output);
        if (form->marks & (COT_MARK(BY_SPELLING) | COT_MARK(NO_PRODUCT)))
            vote(output, form, VOTE_KNOWN, "", 0);
    }
}

static cot_status count_votes(void *context, const cot_buffer *output, cot_error *err)
{
    tally *t = context;
    for (size_t at = 0, length; at < output->length; at += length + 1) {
        length = strlen(output->data + at);
        const uint32_t known = t->votes.count,
                       number = cot_names_add(&t->votes, output->data + at, length);
        if (number == COT_NONE || !COT_RESERVE(t->counts, t->capacity, t->votes.count))
            return cot_fail_memory(err);
        t->counts[number] = number == known ? 1 : t->counts[number] + 1;
    }
    return COT_OK;
}

typedef struct {
    uint32_t total, top; /* votes in all, and for the commonest detail */
    const char *detail;
} ballot;

/* Adds up the votes on the form that `order` begins with, and returns how many lines they take. */
static size_t read_sense(const tally *t, const uint32_t *order, size_t count, ballot *ballots)
{
    const char *first = cot_names_at(&t->votes, order[0]);
    size_t used = 0;
    for (; used < count; used++) {
        const char *line = cot_names_at(&t->votes, order[used]);
        if (memcmp(line, first, IDENTITY_DIGITS) != 0)
            break;
        ballot *b = &ballots[line[IDENTITY_DIGITS] - '0'];
        const uint32_t votes = t->counts[order[used]];
        b->total += votes;
        if (votes > b->top)
            *b = (ballot){b->total, votes, line + IDENTITY_DIGITS + 1};
    }
    return used;
}

static void format_sense(const cot_nomenclature *nomenclature, const ballot *ballots,
                         uint32_t min_articles, cot_buffer *row)
{
    const ballot *gene = &ballots[VOTE_GENE], *other = &ballots[VOTE_OTHER];
    const cot_sense_counts counts = {gene->total, gene->top, other->total,
                                     ballots[VOTE_CUED].total + ballots[VOTE_UNCUED].total,
                                     ballots[VOTE_CUED].total};
    const bool matters =
        ballots[VOTE_KNOWN].total || (counts.as_usual > 1 && cot_sense_is_alias(&counts));
    if (!matters || ballots[VOTE_SPELLING].total < min_articles)
        return;
    const ballot *guess = &ballots[VOTE_GUESS];
    const char *number = gene->top                                            ? gene->detail
                         : !other->total && 2 * guess->top > counts.undefined ? guess->detail
                                                                              : NULL;
    const cot_gene usual = number ? cot_gene_at(nomenclature, (uint32_t)strtoul(number, NULL, 10))
                                  : (cot_gene){.symbol = ""};
    cot_buffer_format(row, "%s%c%.0u\t%u\t%u\t%u\t%u\t%u\t%c%s%c%s", ballots[VOTE_SPELLING].detail,
                      '\0', usual.id, counts.as_gene, counts.as_usual, counts.as_other,
                      counts.undefined, counts.with_cue, '\0', usual.symbol, '\0',
                      other->top > 1 ? other->detail : "");
}

/* A row is four strings: the form, the numbers, the symbol and the other sense. */
static void write_row(const char *row, FILE *stream)
{
    const char *numbers = strchr(row, '\0') + 1, *symbol = strchr(numbers, '\0') + 1;
    cot_write_cell(stream, row);
    fprintf(stream, "\t%s", numbers);
    cot_write_cell(stream, symbol);
    fputc('\t', stream);
    cot_write_cell(stream, strchr(symbol, '\0') + 1);
    fputc('\n', stream);
}

static cot_status write_senses(const tally *t, const cot_nomenclature *nomenclature,
                               uint32_t min_articles, FILE *stream, cot_error *err)
{
    cot_names rows = {0};
    cot_buffer row = {0};
    uint32_t *order = cot_alloc(t->votes.count, sizeof *order);
    bool ok = order;
    if (ok)
        cot_names_order(&t->votes, order);
    for (size_t at = 0; ok && at < t->votes.count;) {
        ballot ballots[VOTE_KINDS] = {0};
        at += read_sense(t, order + at, t->votes.count - at, ballots);
        cot_buffer_truncate(&row, 0);
        format_sense(nomenclature, ballots, min_articles, &row);
        ok = !row.failed && (!row.length || cot_names_add(&rows, row.data, row.length) != COT_NONE);
    }
    if (ok) {
        cot_names_order(&rows, order);
        fputs("form\tgene_id\tas_gene\tas_usual\tas_other\tundefined\twith_cue\tsymbol\tother_"
              "sense\n",
              stream);
        for (uint32_t i = 0; i < rows.count; i++)
            write_row(cot_names_at(&rows, order[i]), stream);
        cot_log_info("learned the senses of %u forms", rows.count);
    }
    free(order);
    cot_buffer_free(&row);
    cot_names_free(&rows);
    return ok ? COT_OK : cot_fail_memory(err);
}

cot_status cot_learn_senses_with(const cot_tagger *tagger, cot_paths articles,
                                 const cot_senses_options *options, FILE *stream, cot_error *err)
{
    cot_tag_totals totals;
    tally t = {.excluded = cot_alloc(options->excluded.count, sizeof *t.excluded),
               .excluded_count = options->excluded.count};
    if (!t.excluded)
        return cot_fail_memory(err);
    cot_status status = COT_OK;
    for (size_t i = 0; status == COT_OK && i < options->excluded.count; i++)
        status = cot_pmid_list_read(options->excluded.items[i], &t.excluded[i], err);
    if (status == COT_OK)
        status = cot_scan_articles(tagger, articles,
                                   &(cot_scan_handlers){describe, count_votes, &t}, &totals, err);
    if (status == COT_OK)
        status = write_senses(&t, tagger->nomenclature, options->min_articles, stream, err);
    cot_names_free(&t.votes);
    free(t.counts);
    for (size_t i = 0; i < t.excluded_count; i++)
        free(t.excluded[i].items);
    free(t.excluded);
    return status;
}

cot_status cot_learn_senses(const cot_nomenclature *nomenclature, cot_paths articles,
                            const cot_senses_options *options, FILE *stream, cot_error *err)
{
    const cot_tagger_options unaided = {.senses_path = ""};
    cot_tagger *tagger;
    cot_status status = cot_tagger_create(nomenclature, &unaided, &tagger, err);
    if (status == COT_OK)
        status = cot_learn_senses_with(tagger, articles, options, stream, err);
    cot_tagger_free(tagger);
    return status;
}
