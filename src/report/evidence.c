#include "report/evidence.h"

#include "base/hash.h"
#include "base/memory.h"
#include "base/names.h"
#include "base/pairs.h"
#include "base/share.h"
#include "evidence/tour.h"
#include "report/citation_json.h"
#include "report/json.h"
#include "report/quotations.h"

#include <stdlib.h>

/* So many quotations nearly always fill the room for text. */
enum { BATCH_TEXTS = 1 << 15, PIECE_SUBJECTS = 1024, PIECE_TEXTS = 512, PIECE_EXCERPTS = 8192 };

enum { LIKELY_CITATION_BYTES = 64 };
enum { CITATIONS, LINKED, ORTHOLOGUES, PARTS };

typedef struct {
    uint64_t hash;
    uint32_t start, length; /* of its JSON, in its excerpt's strings */
    uint32_t number;        /* among the page's texts */
} page_text;

/* What the page may hold of a quotation. One block, for free(). */
typedef struct {
    uint32_t text_count;
    page_text texts[3]; /* the heading and the sentences */
    char strings[];     /* the words that name each gene, each with its NUL, then the texts */
} excerpt;

typedef struct {
    const cot_evidence_request *request;
    const cot_index *index; /* or NULL */
    cot_quotations chosen;
    excerpt **excerpts; /* beside the quotations; NULL for an article without text */
    cot_names hashes;   /* of the texts, so that a sentence behind many edges is stored once */
    cot_buffer *texts;  /* beside those, and borrowed from the excerpts */
    size_t text_capacity, text_bytes;
    uint32_t *articles; /* by turn */
    size_t first_turn;  /* of the batch in hand, and in the end the first to go without texts */
    cot_buffer caveats[PARTS];
} evidence;

static void add_text(cot_buffer *strings, const evidence *work, const cot_quote *quote,
                     const cot_citation *heading)
{
    cot_buffer_append(strings, "[", 1);
    cot_json_quote(strings, cot_index_nomenclature(work->index), quote);
    if (heading) {
        cot_json_integer(strings, NULL, heading->year);
        cot_json_string(strings, NULL, heading->journal);
        cot_json_integer(strings, NULL, (heading->flags & COT_ARTICLE_RETRACTED) != 0);
    }
    cot_buffer_append(strings, "]", 1);
}

static bool make_excerpt(const evidence *work, const cot_citation *citation, size_t place,
                         bool with_texts)
{
    excerpt head = {0};
    cot_buffer strings = {0};
    cot_buffer_extend(&strings, sizeof head);
    for (int end = 0; end < 2; end++) {
        const char *words;
        const size_t length = cot_matched_words(
            citation, work->chosen.genes[place / work->chosen.per_subject][end], &words);
        cot_buffer_append(&strings, words, strnlen(words, length));
        cot_buffer_append(&strings, "", 1);
    }
    for (size_t i = 0; with_texts && i <= COT_COUNT(citation->sentences); i++)
        if (i == 0 || work->chosen.items[place].passage.sentences[i - 1].start > 0) {
            const size_t start = strings.length;
            add_text(&strings, work, i == 0 ? &citation->title : &citation->sentences[i - 1],
                     i == 0 ? citation : NULL);
            const size_t length = strings.length - start;
            head.texts[head.text_count++] =
                (page_text){strings.failed ? 0 : cot_hash(strings.data + start, length, 0),
                            (uint32_t)(start - sizeof head), (uint32_t)length};
        }
    if (strings.failed) {
        cot_buffer_free(&strings);
        return false;
    }
    free(work->excerpts[place]);
    work->excerpts[place] = memcpy(strings.data, &head, sizeof head);
    return true;
}

static bool keep_texts(evidence *work, excerpt *quoted)
{
    for (uint32_t i = 0; quoted && i < quoted->text_count; i++) {
        page_text *text = &quoted->texts[i];
        const uint32_t known = work->hashes.count;
        text->number = cot_names_add(&work->hashes, (const char *)&text->hash, sizeof text->hash);
        if (text->number == COT_NONE ||
            !COT_RESERVE(work->texts, work->text_capacity, (size_t)known + 1))
            return false;
        if (text->number == known) {
            work->texts[known] = (cot_buffer){quoted->strings + text->start, text->length};
            work->text_bytes += text->length + 1;
        }
    }
    return true;
}

/* Every subject gets its best article's text before any gets a second one's. */
static size_t place_of_turn(const evidence *work, size_t turn)
{
    const size_t subjects = work->request->subject_count;
    return turn % subjects * work->chosen.per_subject + turn / subjects;
}

static cot_status cite(void *context, cot_citer *citer, size_t item, cot_error *err)
{
    const evidence *work = context;
    const size_t place = place_of_turn(work, work->first_turn + item);
    cot_citation *citation;
    if (cot_cite(citer, NULL, &work->chosen.items[place].passage, &citation, err) != COT_OK)
        return err->status;
    const bool made = citer->reader.article.text_length == 0 ||
                      make_excerpt(work, citation, place, item < BATCH_TEXTS);
    free(citation);
    return made ? COT_OK : cot_fail_memory(err);
}

static void list_articles(void *context, cot_piece piece)
{
    const evidence *work = context;
    for (size_t turn = piece.first; turn < piece.end; turn++) {
        const cot_quotation *quoted = &work->chosen.items[place_of_turn(work, turn)];
        work->articles[turn] = quoted->is_known ? quoted->passage.article : COT_NONE;
    }
}

static bool has_room(const evidence *work)
{
    return work->text_bytes < work->request->text_bytes;
}

/* The first tour finds the words of all quotations, and each finds the texts of one batch. */
static cot_status quote_all(evidence *work, cot_error *err)
{
    const size_t count = work->request->subject_count * work->chosen.per_subject;
    uint32_t *articles = work->articles = cot_alloc(count, sizeof *articles);
    work->excerpts = cot_alloc(count, sizeof(excerpt *));
    cot_status status = articles && work->excerpts ? COT_OK : cot_fail_memory(err);
    if (status == COT_OK)
        cot_share(count, PIECE_EXCERPTS, list_articles, work);
    while (status == COT_OK && work->first_turn < count) {
        const size_t first = work->first_turn, end = COT_MIN(first + BATCH_TEXTS, count);
        status = cot_tour_articles(&(cot_tour){work->index, &work->chosen.ledger, articles + first,
                                               first == 0 ? count : end - first, cite, work},
                                   err);
        for (; status == COT_OK && work->first_turn < end && has_room(work); work->first_turn++) {
            __builtin_prefetch(
                work->excerpts[place_of_turn(work, COT_MIN(work->first_turn + 8, end - 1))]);
            if (!keep_texts(work, work->excerpts[place_of_turn(work, work->first_turn)]))
                status = cot_fail_memory(err);
        }
        if (!has_room(work))
            break;
    }
    free(articles);
    return status;
}

static bool is_cut_short(const evidence *work)
{
    const size_t count = work->request->subject_count * work->chosen.per_subject;
    for (size_t turn = work->first_turn; turn < count; turn++)
        if (work->excerpts[place_of_turn(work, turn)])
            return true;
    return false;
}

static void write_citation(cot_buffer *json, const evidence *work, size_t place)
{
    const excerpt *quoted = work->excerpts[place];
    const uint32_t pmid = work->chosen.items[place].pmid;
    if (!quoted) {
        cot_json_integer(json, NULL, pmid);
        return;
    }
    cot_json_open(json, NULL, '[');
    cot_json_integer(json, NULL, pmid);
    const size_t per_subject = work->chosen.per_subject;
    if (place % per_subject * work->request->subject_count + place / per_subject <
        work->first_turn) {
        for (uint32_t i = 0; i < quoted->text_count; i++)
            cot_json_integer(json, NULL, quoted->texts[i].number);
    } else {
        cot_json_string(json, NULL, quoted->strings);
        cot_json_string(json, NULL, quoted->strings + strlen(quoted->strings) + 1);
    }
    cot_json_close(json, ']');
}

static void write_subject(cot_buffer *json, const void *context, size_t subject)
{
    const evidence *work = context;
    const size_t per_subject = work->chosen.per_subject;
    const cot_edge ends =
        cot_subject_ends(&work->request->network->graph, work->request->subjects[subject]);
    cot_json_open(json, NULL, '[');
    cot_json_integer(json, NULL, ends.source);
    cot_json_integer(json, NULL, ends.target);
    for (size_t at = subject * per_subject; at < (subject + 1) * per_subject; at++)
        if (work->chosen.items[at].pmid != 0)
            write_citation(json, work, at);
    cot_json_close(json, ']');
}

static void write_text(cot_buffer *json, const void *texts, size_t number)
{
    cot_json_value(json, NULL, (const cot_buffer *)texts + number);
}

/* The cited articles that only link their gene or, with `orthologues`, have another species'. */
static void write_caveats(cot_buffer *json, const evidence *work, bool orthologues)
{
    const cot_network *network = work->request->network;
    cot_pairs noted = {0};
    for (size_t at = 0; at < work->request->subject_count * work->chosen.per_subject; at++) {
        const cot_quotation *quoted = &work->chosen.items[at];
        const cot_edge ends = cot_subject_ends(
            &network->graph, work->request->subjects[at / work->chosen.per_subject]);
        for (int i = 0; i < 2 && quoted->is_known; i++)
            if (orthologues ? quoted->passage.is_orthologue[i] : !quoted->passage.is_named[i])
                cot_pairs_add(&noted, quoted->pmid,
                              network->genes[i == 0 ? ends.source : ends.target].gene_id);
    }
    cot_pairs_sort_unique(&noted);
    cot_json_open(json, NULL, '[');
    for (size_t i = 0; i < noted.count; i++) {
        cot_json_integer(json, NULL, cot_pair_first(noted.items[i]));
        cot_json_integer(json, NULL, cot_pair_second(noted.items[i]));
    }
    cot_json_close(json, ']');
    json->failed |= noted.failed;
    cot_pairs_free(&noted);
}

static cot_status prepare_part(void *context, cot_piece part, cot_error *err)
{
    evidence *work = context;
    if (part.number == CITATIONS)
        return quote_all(work, err);
    write_caveats(&work->caveats[part.number], work, part.number == ORTHOLOGUES);
    return COT_OK;
}

static void write_all(cot_buffer *json, const evidence *work)
{
    /* Growing later would copy megabytes on one thread. */
    const size_t likely_bytes =
        json->length + 2 * work->text_bytes + work->caveats[LINKED].length +
        work->caveats[ORTHOLOGUES].length +
        work->request->subject_count * work->chosen.per_subject * LIKELY_CITATION_BYTES;
    json->failed |= !COT_RESERVE(json->data, json->capacity, likely_bytes);
    cot_json_open(json, NULL, '{');
    cot_json_integer(json, "perSubject", (int64_t)work->chosen.per_subject);
    cot_json_bool(json, "cutShort", is_cut_short(work));
    cot_json_array(json, "citations", work->request->subject_count, PIECE_SUBJECTS, write_subject,
                   work);
    cot_json_value(json, "linked", &work->caveats[LINKED]);
    cot_json_value(json, "orthologues", &work->caveats[ORTHOLOGUES]);
    cot_json_string(json, "linkSource", work->index ? cot_link_source(work->index) : NULL);
    cot_json_array(json, "texts", work->hashes.count, PIECE_TEXTS, write_text, work->texts);
    cot_json_close(json, '}');
}

static void free_excerpts(void *excerpts, cot_piece piece)
{
    for (size_t i = piece.first; i < piece.end; i++)
        free(((excerpt **)excerpts)[i]);
}

cot_status cot_write_evidence(cot_buffer *json, const cot_evidence_request *request, cot_error *err)
{
    evidence work = {.request = request, .index = request->index};
    cot_status status = cot_choose_quotations(request, &work.chosen, err);
    if (status == COT_OK)
        status = cot_share_fallible(PARTS, 1, prepare_part, &work, err);
    if (status == COT_OK)
        write_all(json, &work);
    if (work.excerpts)
        cot_share(request->subject_count * work.chosen.per_subject, PIECE_EXCERPTS, free_excerpts,
                  work.excerpts);
    free(work.excerpts);
    cot_names_free(&work.hashes);
    free(work.texts);
    for (int part = 0; part < PARTS; part++)
        cot_buffer_free(&work.caveats[part]);
    cot_quotations_free(&work.chosen);
    return status;
}
