#include "base/memory.h"
#include "base/random.h"
#include "check.h"
#include "genes/nomenclature.h"
#include "tagger/atoms.h"
#include "tagger/data.h"

#include <coterie/tagger.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

static const char OLD_TABLE[] =
    "#tax_id\tGeneID\tSymbol\tSynonyms\tdescription\ttype_of_gene\tOther_designations\n"
    "9606\t23157\tSEPT6\tSEP2\tseptin 6\tprotein-coding\t-\n"
    "9606\t7157\tTP53\tP53|LFS1\ttumor protein p53\tprotein-coding\t-\n"
    "9606\t2072\tERCC4\tRAD1|XPF|SHARED\tERCC excision repair 4\tprotein-coding\t-\n"
    "9606\t5810\tRAD1\tSHARED\tRAD1 checkpoint exonuclease\tprotein-coding\t-\n"
    "9606\t3553\tIL1B\tIL-1beta\tinterleukin 1 beta\tprotein-coding\t-\n"
    "9606\t406991\tMIR21\tmiR-21\tmicroRNA 21\tncRNA\t-\n"
    "9606\t11\tTWIN\t-\tfirst twin\tunknown\t-\n"
    "9606\t12\tTWIN\t-\tsecond twin\tunknown\t-\n";
static const char NEW_TABLE[] =
    "hgnc_id\tsymbol\tname\tlocus_group\talias_symbol\talias_name\tprev_symbol\tprev_name\tentrez_"
    "id\n"
    "HGNC:15848\tSEPTIN6\tseptin 6\tprotein-coding gene\t\t\t\t\t23157\n";

static cot_error err;

static cot_nomenclature *load(const char *first, const char *second)
{
    const char *texts[] = {first, second};
    char paths[2][32];
    int files[2];
    for (int i = 0; i < 2; i++) {
        files[i] = memfd_create("genes", 0);
        assert_int_equal(write(files[i], texts[i], strlen(texts[i])), strlen(texts[i]));
        snprintf(paths[i], sizeof paths[i], "/proc/self/fd/%d", files[i]);
    }
    cot_nomenclature *nomenclature;
    assert_ok(cot_nomenclature_load((const char *[]){paths[0], paths[1]}, 2, &nomenclature, &err));
    close(files[0]);
    close(files[1]);
    return nomenclature;
}

static cot_tagger *make_tagger(cot_tagger_options options)
{
    cot_nomenclature *nomenclature = load(OLD_TABLE, NEW_TABLE);
    cot_tagger *tagger;
    assert_ok(cot_tagger_create(nomenclature, &options, &tagger, &err));
    cot_nomenclature_free(nomenclature);
    return tagger;
}

static const char *resolve(const cot_nomenclature *nomenclature, const char *word)
{
    uint32_t gene;
    return cot_gene_resolve(nomenclature, word, &gene, &err) == COT_OK
               ? cot_gene_at(nomenclature, gene).symbol
               : err.message;
}

TEST(merging_ignores_the_order_of_files)
{
    cot_nomenclature *a = load(OLD_TABLE, NEW_TABLE), *b = load(NEW_TABLE, OLD_TABLE);
    assert_int_equal(a->size, b->size);
    assert_memory_equal(a->header, b->header, a->size);
    assert_int_equal(cot_gene_count(a), 8);
    assert_string_equal(cot_gene_at(a, cot_gene_by_id(a, 23157)).symbol, "SEPTIN6");
    assert_string_equal(cot_gene_at(a, 0).symbol, "TWIN_11");
    assert_false(cot_gene_at(a, cot_gene_by_id(a, 406991)).protein_coding);
    assert_int_equal(cot_gene_by_id(a, 7158), COT_NONE);
    cot_nomenclature_free(a);
    cot_nomenclature_free(b);
}

TEST(words_resolve_to_genes)
{
    cot_nomenclature *nomenclature = load(OLD_TABLE, NEW_TABLE);
    static const char *const CASES[][2] = {
        {"7157", "TP53"},
        {"tp53", "TP53"},
        {"p53", "TP53"},
        {"Tumor protein p53", "TP53"},
        {"SEPT6", "SEPTIN6"},
        {"rad1", "RAD1"},
        {"IL-1β", "IL1B"},
        {"shared", "ERCC4 (2072, ERCC excision repair 4) or RAD1"},
        {"TP35", "did you mean TP53 (tumor protein p53)?"},
        {"6-Sep", "Excel"},
        {"", "no gene is called"}};
    for (size_t i = 0; i < COT_COUNT(CASES); i++)
        if (!strstr(resolve(nomenclature, CASES[i][0]), CASES[i][1]))
            fail_msg("'%s' gave %s", CASES[i][0], resolve(nomenclature, CASES[i][0]));
    cot_nomenclature_free(nomenclature);
}

TEST(dates_are_told_from_symbols)
{
    static const char *const DATES[] = {"6-Sep",      "1-Mar",    "01-DEC",   "Sep-06",
                                        "2024-09-06", "9/6/2024", "6-Sep-24", "06. Sep"};
    static const char *const SYMBOLS[] = {"SEPT6", "MARCH1", "Oct-4",     "14-3-3", "5-HT",
                                          "7157",  "6-Sepx", "563-17-92", ""};
    for (size_t i = 0; i < COT_COUNT(DATES); i++)
        assert_true(cot_gene_name_is_date(DATES[i]));
    for (size_t i = 0; i < COT_COUNT(SYMBOLS); i++)
        assert_false(cot_gene_name_is_date(SYMBOLS[i]));
}

TEST(a_stored_tagger_opens_as_itself)
{
    cot_tagger *tagger = make_tagger((cot_tagger_options){0}), *opened;
    cot_tagger *other = make_tagger((cot_tagger_options){.orthologues = true});
    cot_nomenclature *nomenclature;
    size_t size;
    const void *blob = cot_tagger_blob(tagger, &size);
    assert_ok(cot_tagger_open(blob, size, "blob", &opened, &err));
    assert_int_equal(cot_tagger_fingerprint(opened), cot_tagger_fingerprint(tagger));
    assert_int_not_equal(cot_tagger_fingerprint(other), cot_tagger_fingerprint(tagger));
    assert_ok(cot_nomenclature_open(blob, size, "blob", &nomenclature, &err));
    assert_string_equal(resolve(nomenclature, "XPF"), "ERCC4");
    cot_nomenclature_free(nomenclature);
    cot_tagger_free(opened);
    cot_tagger_free(other);
    cot_tagger_free(tagger);
}

TEST(a_damaged_or_later_blob_is_refused)
{
    cot_tagger *tagger = make_tagger((cot_tagger_options){.senses_path = ""}), *opened;
    size_t size;
    const void *blob = cot_tagger_blob(tagger, &size);
    uint8_t *copy = memcpy(malloc(size), blob, size);
    for (size_t at = 0; at < size; at++) {
        assert_int_equal(cot_tagger_open(copy, at, "blob", &opened, &err), COT_ERR_INPUT);
        copy[at] ^= 0x80;
        assert_int_not_equal(cot_tagger_open(copy, size, "blob", &opened, &err), COT_OK);
        copy[at] ^= 0x80;
    }
    copy[8]++;
    assert_int_equal(cot_tagger_open(copy, size, "blob", &opened, &err), COT_ERR_VERSION);
    assert_non_null(strstr(err.message, "later release"));
    free(copy);
    cot_tagger_free(tagger);
}

TEST(spellings_share_a_key)
{
    static const char *const GROUPS[][4] = {{"IL1B", "IL-1β", "IL1beta", "interleukin 1 beta"},
                                            {"NFKB", "NF-κB", "NFkappaB", "NF kappa B"},
                                            {"IGF2R", "IGF-II receptor", "Igf2r", "IGF\u20112R"},
                                            {"IKBA", "IκBα", "I kappa B alpha", "IkappaBalpha"}};
    cot_atoms atoms = {0};
    uint64_t previous = 0;
    for (size_t g = 0; g < COT_COUNT(GROUPS); g++)
        for (size_t i = 0; i < 4; i++) {
            assert_true(cot_atoms_split(&atoms, GROUPS[g][i], strlen(GROUPS[g][i])));
            const uint64_t hash = cot_span_hash(&atoms, 0, atoms.count - 1);
            assert_int_equal(hash == previous, i > 0);
            previous = hash;
        }
    cot_atoms_free(&atoms);
}

TEST(every_listed_word_has_its_roles)
{
    cot_atoms atoms = {0};
    const struct {
        const char *list;
        uint32_t roles;
    } LISTS[] = {{cot_data_words, COT_WORD_RESPELT - 1},
                 {cot_data_respellings, COT_WORD_RESPELT},
                 {cot_data_organisms, COT_WORD_SPECIES}};
    assert_true(cot_atoms_split(&atoms, "", 0));
    for (size_t i = 0; i < COT_COUNT(LISTS); i++)
        for (cot_word_list list = {LISTS[i].list}; cot_word_list_next(&list);) {
            const size_t length =
                list.length - (list.length > 3 && list.item[list.length - 1] == 's');
            const uint32_t roles = cot_roles_of(cot_stem_of(list.item, length));
            assert_true(roles & LISTS[i].roles || !cot_is_plain_word(list.item, list.length));
            /* No word may have two numbers. */
            assert_true(!i || !(roles & LISTS[i].roles) ||
                        !cot_is_plain_word(list.item, list.length) ||
                        roles >> COT_WORD_NUMBER_SHIFT == list.labels);
        }
    cot_atoms_free(&atoms);
}

/* The workspace remembers words, which must never show in the tags. */
TEST(random_texts_give_sound_tags_whatever_came_before)
{
    static const char *const PIECES[] = {"TP53",
                                         "p53",
                                         "IL",
                                         "-",
                                         "1",
                                         "β",
                                         "beta",
                                         " ",
                                         " ",
                                         " ",
                                         "(",
                                         ")",
                                         "/",
                                         ", ",
                                         ". ",
                                         "and",
                                         "a",
                                         "of",
                                         "tumor protein ",
                                         "RAD1",
                                         "h",
                                         "II",
                                         "mouse",
                                         "receptor",
                                         "é",
                                         "\xff",
                                         "[",
                                         "2",
                                         "gene",
                                         "(TP)",
                                         "miR",
                                         "21"};
    cot_tagger *tagger = make_tagger((cot_tagger_options){0});
    cot_tag_workspace *used = cot_tag_workspace_create();
    cot_random random = cot_random_stream(1, 0);
    size_t total = 0;
    for (int round = 0; round < 3000; round++) {
        char text[1024], *end = text;
        for (uint32_t count = cot_random_below(&random, 40); count > 0; count--)
            end = stpcpy(end, PIECES[cot_random_below(&random, COT_COUNT(PIECES))]);
        const cot_article article = {.text = text,
                                     .text_length = (size_t)(end - text),
                                     .title_length =
                                         cot_random_below(&random, (uint32_t)(end - text) + 1)};
        cot_tag_workspace *fresh = cot_tag_workspace_create();
        cot_tags tags, expected;
        assert_ok(cot_tag_article(tagger, used, &article, &tags, &err));
        assert_ok(cot_tag_article(tagger, fresh, &article, &expected, &err));
        assert_int_equal(tags.count, expected.count);
        total += tags.count;
        for (size_t i = 0; i < tags.count; i++) {
            const cot_mention *m = &tags.mentions[i];
            assert_memory_equal(m, &expected.mentions[i], sizeof *m);
            assert_true(m->start < m->end && m->end <= article.text_length);
            assert_true(m == tags.mentions || m[-1].start <= m->start);
        }
        cot_tag_workspace_free(fresh);
    }
    assert_true(total > 100);
    cot_tag_workspace_free(used);
    cot_tagger_free(tagger);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(merging_ignores_the_order_of_files),
        cmocka_unit_test(words_resolve_to_genes),
        cmocka_unit_test(dates_are_told_from_symbols),
        cmocka_unit_test(a_stored_tagger_opens_as_itself),
        cmocka_unit_test(a_damaged_or_later_blob_is_refused),
        cmocka_unit_test(spellings_share_a_key),
        cmocka_unit_test(every_listed_word_has_its_roles),
        cmocka_unit_test(random_texts_give_sound_tags_whatever_came_before),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
