/* Changes bytes of a whole index behind its checksums, then uses it. The first byte says how. */
#include "base/hash.h"
#include "base/memory.h"
#include "fixture.h"
#include "index/sections.h"

#include <coterie/indexing.h>
#include <coterie/job.h>

enum { MOST_FILES = 8, MOST_EDITS = 16 };

/* Six bytes of input. */
typedef struct {
    uint8_t file, section;
    uint8_t position[3];
    uint8_t value;
} byte_edit;

static struct {
    fuzz_original original;
    cot_extent sections[COT_MAX_SECTIONS]; /* those that hold anything */
    size_t section_count, page_count;
} files[MOST_FILES];
static size_t file_count;

static void keep_file(const char *path)
{
    cot_sections file;
    cot_error err;
    for (cot_file_kind kind = 0; cot_sections_open(path, kind, &file, &err) != COT_OK; kind++)
        if (kind == COT_FILE_RECEIPT)
            return;
    if (file_count == MOST_FILES)
        abort();
    files[file_count].original = fuzz_keep(path);
    files[file_count].page_count = file.page_count;
    for (int i = 0; i < COT_MAX_SECTIONS; i++)
        if (file.extents[i].size > 0)
            files[file_count].sections[files[file_count].section_count++] = file.extents[i];
    file_count++;
    cot_sections_close(&file);
}

/* The fixture, with links added. */
static void prepare(void)
{
    static const char LINKS[] = "#tax_id\tGeneID\tPubMed_ID\n9606\t4292\t1\n9606\t7157\t2\n";
    static const char UPDATE[] = "pmid\ttitle\n7\tZebras lack the MLH1 gene.\n";
    cot_error err;
    cot_names paths = {0};
    fuzz_unpack_fixture();
    const cot_path links = fuzz_path("links.tsv");
    fuzz_write(links.text, LINKS, sizeof LINKS - 1);
    fuzz_write(fuzz_path("update.tsv").text, UPDATE, sizeof UPDATE - 1);
    const cot_indexing_options options = {.links_path = links.text};
    fuzz_require(cot_index_update(fuzz_path("index").text, &options, &err), &err);
    unlink(fuzz_path("index/manifests/000001").text);
    fuzz_require(cot_list_files(fuzz_path("index").text, &paths, &err), &err);
    for (uint32_t i = 0; i < paths.count; i++)
        keep_file(cot_names_at(&paths, i));
    cot_names_free(&paths);
}

static void write_edited(size_t number, const byte_edit *edits, size_t edit_count)
{
    const cot_mapping sound = files[number].original.bytes;
    uint8_t *bytes = malloc(sound.size);
    if (!bytes)
        abort();
    memcpy(bytes, sound.data, sound.size);
    uint32_t *checksums = (uint32_t *)(bytes + files[number].page_count * COT_PAGE_BYTES);
    for (const byte_edit *edit = edits; edit < edits + edit_count; edit++) {
        if (edit->file % file_count != number)
            continue;
        const cot_extent section =
            files[number].sections[edit->section % files[number].section_count];
        uint32_t position = 0;
        memcpy(&position, edit->position, sizeof edit->position);
        const size_t place = section.offset + position % section.size;
        const size_t page = place / COT_PAGE_BYTES;
        bytes[place] = edit->value;
        checksums[page] =
            (uint32_t)(cot_hash(bytes + page * COT_PAGE_BYTES, COT_PAGE_BYTES, 0) + page);
    }
    fuzz_write(files[number].original.path.text, bytes, sound.size);
    free(bytes);
}

static void search(const cot_index *index, cot_error *err)
{
    const cot_topic topic = {.query = "\"colorectal cancer\" OR muta* OR MLH1[gene] OR review[pt] "
                                      "OR 2010:2020[dp] OR humans[mh] OR cell[ti]"};
    cot_selection selection = {0};
    cot_spelling *spellings = NULL;
    size_t count = 0;
    uint32_t number = 0;
    if (cot_index_select(index, &topic, &selection, err) == COT_OK)
        (void)!cot_index_spellings(index, &selection, NULL, &spellings, &count, err);
    (void)!cot_index_find(index, selection.count > 0 ? selection.pmids[0] : 1, &number, err);
    free(spellings);
    cot_selection_free(&selection);
}

static void find_communities(const cot_index *index, cot_error *err)
{
    cot_job job = cot_job_defaults(false);
    job.index = index;
    job.communities.runs = 1;
    cot_result result;
    (void)!cot_job_run(&job, fuzz_path("out").text, &result, err);
    cot_result_free(&result);
}

static void update(const char *folder, uint8_t choices, cot_error *err)
{
    const cot_path file = fuzz_path("update.tsv");
    const char *path = file.text;
    const cot_indexing_options options = {
        .articles = &path, .article_count = 1, .compact = choices & 1, .repair = choices & 2};
    (void)!cot_index_update(folder, &options, err);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    enum { UPDATE, COMMUNITIES }; /* anything else searches */
    if (file_count == 0)
        prepare();
    if (size == 0)
        return 0;
    cot_error err;
    const cot_path folder = fuzz_path("index");
    cot_remove_tree(folder.text);
    fuzz_require(cot_make_folder(fuzz_path("index/manifests").text, &err), &err);
    fuzz_require(cot_make_folder(fuzz_path("index/segments").text, &err), &err);
    for (size_t i = 0; i < file_count; i++)
        write_edited(i, (const byte_edit *)(data + 1),
                     COT_MIN((size - 1) / sizeof(byte_edit), MOST_EDITS));
    const int task = data[0] >> 6;
    cot_index *index = NULL;
    if (task == UPDATE)
        update(folder.text, data[0], &err);
    else if (cot_index_open(folder.text, &index, &err) == COT_OK)
        task == COMMUNITIES ? find_communities(index, &err) : search(index, &err);
    cot_index_close(index);
    return 0;
}
