/* The container of every file in an index: numbered sections, with a checksum for each page.
 *
 * A reader checks only the pages that it touches, so it neither reads a whole file to trust it nor
 * takes damaged bytes for an answer. Any number of threads may read at once. */
#ifndef COT_INDEX_SECTIONS_H
#define COT_INDEX_SECTIONS_H

#include "base/files.h"

#include <stdatomic.h>

enum {
    COT_INDEX_FORMAT = 2, /* formats only add sections, and one that a file lacks has size 0 */
    COT_PAGE_BYTES = 4096,
    COT_MAX_SECTIONS = 32,
    COT_SECTION_SLACK = 16, /* this much may be loaded past the end of any section */
};

typedef enum {
    COT_FILE_MANIFEST,
    COT_FILE_TEXT,
    COT_FILE_GENES,
    COT_FILE_TAGGER,
    COT_FILE_LINKS,
    COT_FILE_MESH,
    COT_FILE_RECEIPT,
} cot_file_kind;

typedef struct {
    const void *data;
    size_t size;
} cot_bytes;

#define COT_ARRAY_BYTES(array, count) ((cot_bytes){(array), (count) * sizeof *(array)})

/* Writes aside, syncs and renames. */
COT_MUST_USE cot_status cot_sections_write(const char *path, cot_file_kind kind,
                                           const cot_bytes *sections, size_t count, cot_error *err);

typedef struct {
    uint64_t offset, size;
} cot_extent;

/* Closing a zeroed one is harmless. */
typedef struct {
    cot_mapping mapping;
    char *path;
    uint32_t format;
    uint64_t stamp; /* a hash of the contents */
    size_t page_count;
    cot_extent extents[COT_MAX_SECTIONS];
    atomic_bool *sound; /* by page, then by section: checked already */
} cot_sections;

COT_MUST_USE cot_status cot_sections_open(const char *path, cot_file_kind kind, cot_sections *file,
                                          cot_error *err);
void cot_sections_close(cot_sections *file);

/* Checks the pages from `first` to `last`, both included. */
bool cot_sections_check(const cot_sections *file, size_t first, size_t last);
bool cot_sections_check_all(const cot_sections *file);

/* Stops counting a section's pages as this process's memory. They can still be read. */
void cot_section_release(const cot_sections *file, int section);
void cot_sections_release_all(const cot_sections *file);

/* Asks the disk for just these bytes, and does not wait: a page fault would, and would bring half a
 * megabyte around them. */
void cot_section_expect(const cot_sections *file, int section, size_t offset, size_t size);
/* The same for a run of cot_section_items of single bytes. It waits for their offsets. */
void cot_section_expect_items(const cot_sections *file, int offsets_section, size_t first,
                              size_t count);

void cot_sections_describe_damage(const char *path, cot_error *err);
#define cot_fail_damaged(file, err)                                                                \
    (cot_sections_describe_damage((file)->path, err), (cot_status)COT_ERR_INPUT)

static inline size_t cot_section_size(const cot_sections *file, int section)
{
    return file->extents[section].size;
}

/* NULL if the bytes lie outside the section or are damaged. */
static inline const void *cot_section_slice(const cot_sections *file, int section, size_t offset,
                                            size_t size)
{
    const cot_extent extent = file->extents[section];
    if (offset > extent.size || size > extent.size - offset)
        return NULL;
    const size_t start = extent.offset + offset;
    const size_t first = start / COT_PAGE_BYTES, last = (start + size) / COT_PAGE_BYTES;
    if ((first != last || !atomic_load_explicit(&file->sound[first], memory_order_relaxed)) &&
        !cot_sections_check(file, first, last))
        return NULL;
    return (const char *)file->mapping.data + start;
}

/* A whole section, or NULL if it is damaged or not of `count` items. Constant time once checked. */
const void *cot_section_array(const cot_sections *file, int section, size_t count, size_t size);

/* Item i of a pair of sections: 32-bit offsets, then items of `size` bytes. NULL data is damage. */
static inline cot_bytes cot_section_item(const cot_sections *file, int offsets_section, size_t i,
                                         size_t size)
{
    const uint32_t *ends =
        cot_section_slice(file, offsets_section, i * sizeof *ends, 2 * sizeof *ends);
    if (!ends)
        return (cot_bytes){0};
    const size_t bytes = (size_t)(ends[1] - ends[0]) * size;
    return (cot_bytes){cot_section_slice(file, offsets_section + 1, ends[0] * size, bytes), bytes};
}

#endif
