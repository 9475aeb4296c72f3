#include "check.h"

#include "base/memory.h"
#include "base/random.h"
#include "index/batch.h"
#include "text/words.h"

#include <coterie/call.h>
#include <coterie/indexing.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <utf8proc.h>

static const char *const PIECES[] = {"a",
                                     "Cell",
                                     "p53",
                                     " ",
                                     " ",
                                     " ",
                                     "  ",
                                     ", ",
                                     "-",
                                     "\t",
                                     "é",
                                     "β",
                                     "–",
                                     "𝛼",
                                     "e\xcc\x81",
                                     "細胞",
                                     "pneumonoultramicroscopicsilicovolcanoconiosis"};

static void append_random_text(cot_buffer *text, cot_random *random, uint32_t most_pieces)
{
    for (uint32_t count = cot_random_below(random, most_pieces); count > 0; count--)
        cot_buffer_append_text(text, PIECES[cot_random_below(random, COT_COUNT(PIECES))]);
}

/* One character at a time: the end of the run of letters, or of others, that starts at `at`. */
static size_t run_end(const cot_buffer *text, size_t at, bool of_letters)
{
    while (at < text->length) {
        utf8proc_int32_t character;
        const utf8proc_ssize_t width = utf8proc_iterate((uint8_t *)text->data + at, -1, &character);
        if ((strchr("LMN", utf8proc_category_string(character)[0]) != NULL) != of_letters)
            break;
        at += (size_t)width;
    }
    return at;
}

TEST(words_agree_with_a_plain_splitter)
{
    cot_random random = cot_random_stream(1, 0);
    for (int round = 0; round < 2000; round++) {
        cot_buffer text = {0};
        append_random_text(&text, &random, 60);
        cot_buffer_append(&text, &(char){(char)(1 + round % 127)}, 1);
        cot_words words = cot_words_of(text.data, text.length);
        cot_word word = {0};
        for (size_t at = 0; (at = run_end(&text, at, false)) < text.length; at += word.length) {
            assert_true(cot_words_next(&words, &word));
            assert_int_equal(word.start, at);
            assert_int_equal(word.length, run_end(&text, at, true) - at);
        }
        assert_false(cot_words_next(&words, &word));
        cot_buffer_free(&text);
    }
}

TEST(folding_drops_case_and_accents_and_spells_out_greek)
{
    static const char *const CASES[][2] = {{"Sjögren's", "sjogren s"}, {"TNF-Α", "tnf alpha"},
                                           {"Straße", "strasse"},      {"ﬁbroØ", "fibroo"},
                                           {"5 µM", "5 mum"},          {"\xff", ""}};
    char folded[COT_WORD_BYTES];
    for (size_t i = 0; i < COT_COUNT(CASES); i++) {
        cot_fold_words(CASES[i][0], strlen(CASES[i][0]), folded, sizeof folded);
        assert_string_equal(folded, CASES[i][1]);
    }
    assert_int_equal(cot_fold("ABβ", 4, folded, 5), 2);
}

typedef struct {
    char path[32];
    cot_segment segment;
} stored;

static void store(cot_batch *batch, stored *result)
{
    cot_error err;
    cot_file_ref ref;
    assert_non_null(mkdtemp(strcpy(result->path, "/tmp/coterie-test-XXXXXX")));
    assert_ok(cot_folder_create(result->path, &err));
    assert_ok(cot_batch_write(batch, &(cot_folder){result->path}, 1, &ref, &err));
    assert_ok(cot_segment_open(result->path, &ref, &result->segment, &err));
    cot_remove_tree(result->path);
}

static const cot_heading HEADINGS[] = {
    {"D1", "Colon", "*/blood/*urine"}, {"", "Diet, High-Fat", ""}, {"D2", "Review"}};

static cot_article random_article(uint32_t pmid, cot_buffer *text)
{
    cot_random random = cot_random_stream(2, pmid);
    cot_buffer_truncate(text, 0);
    append_random_text(text, &random, 8);
    const size_t title_length = text->length;
    cot_buffer_append_text(text, " ");
    append_random_text(text, &random, 400);
    return (cot_article){.pmid = pmid,
                         .version = (uint16_t)(1 + pmid % 3),
                         .year = (uint16_t)pmid,
                         .text = text->data,
                         .text_length = text->length,
                         .title_length = title_length,
                         .journal = pmid % 2 ? "Gut" : "",
                         .headings = HEADINGS,
                         .heading_count = pmid % 3,
                         .publication_types = HEADINGS + 2,
                         .publication_type_count = pmid % 5 > 0,
                         .details = {pmid % 7 ? "gut flora\nAPC\n" : "",
                                     pmid % 11 ? "Iron\nZinc\n" : "", "eng\n", ""},
                         .month_day = (uint16_t)(pmid % 1232)};
}

TEST(records_come_back_exactly_in_order_of_pmid)
{
    enum { COUNT = 6000 };
    cot_error err;
    cot_batch batch = {0};
    cot_buffer text = {0};
    for (uint32_t pmid = COUNT; pmid > 0; pmid--) {
        const cot_article article = random_article(pmid, &text);
        assert_ok(cot_batch_add(&batch, &article, 0, &err));
    }
    stored file;
    store(&batch, &file);
    assert_true(file.segment.kind_starts[COT_ENTRY_KINDS] > COT_COMMON_CODES);
    cot_index_reader reader = {0};
    for (uint32_t record = 0; record < COUNT; record++) {
        const cot_article wanted = random_article(record + 1, &text), *got = &reader.article;
        assert_ok(cot_segment_read(&file.segment, record, &reader, &err));
        assert_true(got->pmid == wanted.pmid && got->version == wanted.version &&
                    got->year == wanted.year && got->title_length == wanted.title_length);
        assert_string_equal(got->text, wanted.text);
        assert_string_equal(got->journal, wanted.journal);
        assert_int_equal(got->heading_count, wanted.heading_count);
        assert_int_equal(got->publication_type_count, wanted.publication_type_count);
        for (size_t i = 0; i < got->heading_count; i++) {
            assert_string_equal(got->headings[i].id, HEADINGS[i].id);
            assert_string_equal(got->headings[i].name, HEADINGS[i].name);
            assert_string_equal(got->headings[i].qualifiers, HEADINGS[i].qualifiers);
        }
        assert_int_equal(got->month_day, wanted.month_day);
        for (int detail = 0; detail < COT_DETAIL_COUNT; detail++)
            assert_string_equal(got->details[detail], wanted.details[detail]);
    }
    cot_index_reader_free(&reader);
    cot_segment_close(&file.segment);
    cot_batch_free(&batch);
    cot_buffer_free(&text);
}

/* Enough distinct words for the widest codes, and gaps between records for the widest postings. */
TEST(a_full_segment_of_distinct_words_is_read_and_searched)
{
    cot_error err;
    cot_batch batch = {0};
    cot_buffer text = {0};
    for (uint32_t i = 0; !cot_batch_is_full(&batch); i++) {
        cot_buffer_truncate(&text, 0);
        cot_buffer_append_text(&text, i % 32767 == 0 ? "Rare" : "x");
        for (uint32_t word = 32 * i; word < 32 * (i + 1); word++) {
            char digits[16];
            cot_buffer_append(&text, digits, (size_t)sprintf(digits, " z%07u", word));
        }
        const cot_article article = {i + 1, 1, .text = text.data, text.length, .journal = ""};
        assert_ok(cot_batch_add(&batch, &article, 0, &err));
    }
    stored file;
    store(&batch, &file);
    cot_index_reader reader = {0};
    assert_ok(cot_segment_read(&file.segment, COT_SEGMENT_RECORDS - 1, &reader, &err));
    assert_string_equal(reader.article.text, text.data);

    cot_entry_range range;
    assert_true(cot_segment_find(&file.segment, COT_ENTRY_WORD, "z0001", true, &range));
    assert_int_equal(range.end - range.first, 1000);
    uint64_t bits[COT_SEGMENT_BIT_WORDS] = {0};
    const uint64_t wanted[COT_SEGMENT_BIT_WORDS] = {1, [COT_SEGMENT_BIT_WORDS - 1] = 1ULL << 63};
    assert_true(cot_segment_find(&file.segment, COT_ENTRY_WORD, "rare", false, &range));
    assert_true(cot_segment_mark(&file.segment, range, false, bits));
    assert_memory_equal(bits, wanted, sizeof bits);
    cot_index_reader_free(&reader);
    cot_segment_close(&file.segment);
    cot_batch_free(&batch);
    cot_buffer_free(&text);
}

static const char *write_file(cot_arena *arena, const char *folder, const char *name,
                              const char *text)
{
    const char *path = cot_arena_format(arena, "%s/%s", folder, name);
    FILE *file = fopen(path, "w");
    assert_true(file && fputs(text, file) >= 0 && fclose(file) == 0);
    return path;
}

/* A writer that has committed, and is late in clearing away its pending files. */
typedef struct {
    const char *pending, *cue;
    bool has_cleared, was_noticed;
} rival;

static void clear_on_cue(cot_log_level level __attribute__((unused)), const char *message,
                         void *context)
{
    rival *other = context;
    other->was_noticed |= strstr(message, "Another process") != NULL;
    if (other->has_cleared || !strstr(message, other->cue))
        return;
    cot_remove_tree(other->pending);
    other->has_cleared = mkdir(other->pending, 0700) == 0;
}

TEST(work_that_another_writer_clears_away_is_done_again)
{
    char folder[] = "/tmp/coterie-test-XXXXXX";
    assert_non_null(mkdtemp(folder));
    cot_arena arena = {0};
    const char *genes = write_file(&arena, folder, "genes.tsv", "gene_id\tsymbol\n7157\tTP53\n");
    const char *articles = write_file(&arena, folder, "a.tsv", "pmid\ttitle\tabstract\n7\tA\tB\n");
    const char *path = cot_arena_format(&arena, "%s/index", folder);
    cot_error err;
    cot_nomenclature *nomenclature;
    cot_tagger *tagger;
    assert_ok(cot_nomenclature_load(&genes, 1, &nomenclature, &err));
    assert_ok(cot_tagger_create(nomenclature, &(cot_tagger_options){0}, &tagger, &err));

    rival other = {cot_arena_format(&arena, "%s/pending", path), "Read 1 records"};
    cot_call *call;
    assert_ok(cot_call_begin(clear_on_cue, &other, &call, &err));
    const cot_status status =
        cot_index_update(path, &(cot_indexing_options){&articles, 1, tagger}, &err);
    cot_call_end(call);
    assert_ok(status);
    assert_true(other.has_cleared && other.was_noticed);

    cot_index *index;
    cot_index_reader reader = {0};
    assert_ok(cot_index_open(path, &index, &err));
    assert_ok(cot_index_read(index, 0, &reader, &err));
    assert_string_equal(reader.article.text, "A B");
    cot_index_reader_free(&reader);
    cot_index_close(index);
    cot_tagger_free(tagger);
    cot_nomenclature_free(nomenclature);
    cot_remove_tree(folder);
    cot_arena_free(&arena);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(words_agree_with_a_plain_splitter),
        cmocka_unit_test(folding_drops_case_and_accents_and_spells_out_greek),
        cmocka_unit_test(records_come_back_exactly_in_order_of_pmid),
        cmocka_unit_test(a_full_segment_of_distinct_words_is_read_and_searched),
        cmocka_unit_test(work_that_another_writer_clears_away_is_done_again),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
