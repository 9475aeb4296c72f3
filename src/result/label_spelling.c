/* In each round every undecided phrase reads one more of its articles, in the index's order. */
#include "result/label_spelling.h"

#include "base/pairs.h"
#include "base/sort.h"
#include "evidence/index_pass.h"

#include <stdlib.h>

/* Only within a sentence does a capital belong to the word. */
enum { MID_SENTENCE_VOTES = 16, ENOUGH_VOTES = 2 * MID_SENTENCE_VOTES };
enum { MOST_FORMS = 16, FORM_BYTES = 2 * COT_PHRASE_BYTES, PIECE_PHRASES = 8 };

/* The ways in which articles write one phrase. */
typedef struct {
    size_t community;
    const char *key;
    cot_article_set unread;
    const cot_article *article;
    size_t best;
    unsigned votes[MOST_FORMS];
    char (*forms)[FORM_BYTES]; /* few are ever used, so they lie apart */
} spelling;

typedef struct {
    const cot_label_sample *samples;
    spelling *spellings;
    size_t count;
    uint64_t *visits; /* of this round: a document, and a place in `spellings` */
} speller;

static void count_form(void *context, const cot_phrase *phrase)
{
    spelling *found = context;
    const size_t length = phrase->end - phrase->start;
    if (strcmp(phrase->key, found->key) != 0 || length >= FORM_BYTES)
        return;
    char text[FORM_BYTES] = {0};
    memcpy(text, found->article->text + phrase->start, length);
    for (size_t i = 0; i < MOST_FORMS; i++)
        if (found->votes[i] == 0 || strcmp(found->forms[i], text) == 0) {
            memcpy(found->forms[i], text, sizeof text);
            found->votes[i] += phrase->in_title || phrase->opens_sentence ? 1 : MID_SENTENCE_VOTES;
            return;
        }
}

static uint32_t next_row(const speller *s, const spelling *own)
{
    return s->samples[own->community].rows[__builtin_ctzll(own->unread)];
}

static cot_status read_articles(void *context, cot_piece piece, cot_error *err)
{
    const speller *s = context;
    cot_index_reader reader = {0};
    cot_status status = COT_OK;
    for (size_t at = piece.first; at < piece.end && status == COT_OK; at++) {
        spelling *found = &s->spellings[cot_pair_second(s->visits[at])];
        found->article = &reader.article;
        status =
            cot_visit_row(s->samples->all, next_row(s, found), &reader, count_form, found, err);
        found->unread &= found->unread - 1;
        for (size_t i = 0; i < MOST_FORMS; i++)
            if (found->votes[i] > found->votes[found->best])
                found->best = i;
    }
    cot_index_reader_free(&reader);
    return status;
}

static uint32_t document_of(const void *context, size_t visit)
{
    return cot_pair_first(((const speller *)context)->visits[visit]);
}

/* Plans the next round for those of the last one, and returns its visits. */
static size_t plan_round(const speller *s, size_t last_count)
{
    size_t count = 0;
    for (size_t at = 0; at < last_count; at++) {
        const uint32_t place = cot_pair_second(s->visits[at]);
        const spelling *own = &s->spellings[place];
        if (own->unread != 0 && own->votes[own->best] < ENOUGH_VOTES)
            s->visits[count++] = cot_pair(s->samples->all->rows[next_row(s, own)].document, place);
    }
    cot_sort_u64(s->visits, count);
    return count;
}

cot_status cot_spell_labels(const cot_label_sample *samples, size_t count, cot_buffer *labels,
                            cot_error *err)
{
    speller s = {samples};
    s.spellings = cot_alloc(count, COT_LABEL_PHRASES * sizeof *s.spellings);
    char(*forms)[MOST_FORMS][FORM_BYTES] =
        cot_alloc_sparse(count, COT_LABEL_PHRASES * sizeof *forms);
    s.visits = cot_alloc(count, COT_LABEL_PHRASES * sizeof *s.visits);
    cot_status status = s.spellings && forms && s.visits ? COT_OK : cot_fail_memory(err);
    for (size_t c = 0; c < count && status == COT_OK; c++)
        for (size_t i = 0; i < COT_LABEL_PHRASES && samples[c].chosen[i]; i++, s.count++) {
            const cot_label_phrase *phrase = samples[c].chosen[i];
            s.spellings[s.count] =
                (spelling){c, phrase->key, phrase->articles, .forms = forms[s.count]};
            s.visits[s.count] = s.count;
        }
    for (size_t visits = s.count; status == COT_OK && (visits = plan_round(&s, visits)) > 0;)
        status = cot_pass_over_index(&(cot_index_pass){samples->all->index, visits, PIECE_PHRASES,
                                                       document_of, read_articles, &s},
                                     err);
    for (size_t i = 0; i < s.count; i++) {
        const spelling *found = &s.spellings[i];
        cot_buffer *label = &labels[found->community];
        if (found->votes[found->best] > 0)
            cot_buffer_format(label, "%s%s", label->length > 0 ? ", " : "",
                              found->forms[found->best]);
    }
    free(s.spellings);
    free(forms);
    free(s.visits);
    return status;
}
