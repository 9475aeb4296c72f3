/* On disk: one page of header, the sections padded to whole pages, then each page's checksum. */
#include "index/sections.h"

#include "base/hash.h"
#include "base/memory.h"
#include "base/output.h"

#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "index files are little-endian");

enum { SECTION_ALIGNMENT = 8, CHUNK_BYTES = 64 * COT_PAGE_BYTES };

enum { EXPECTED_PAGES = 32 }; /* Linux may cut a longer request short */

static const char MAGIC[8] = "COTERIE";

typedef struct {
    char magic[8];
    uint32_t format, kind;
    uint64_t stamp, page_count;
    cot_extent extents[COT_MAX_SECTIONS];
    uint64_t checksum; /* of the fields above */
} file_header;

static uint64_t header_checksum(const file_header *header)
{
    return cot_hash(header, offsetof(file_header, checksum), 0);
}

static uint32_t page_checksum(const char *page, size_t number)
{
    return (uint32_t)(cot_hash(page, COT_PAGE_BYTES, 0) + number);
}

static size_t round_up(size_t size, size_t unit)
{
    return (size + unit - 1) / unit * unit;
}

static file_header lay_out(cot_file_kind kind, const cot_bytes *sections, size_t count)
{
    file_header header = {.format = COT_INDEX_FORMAT, .kind = kind};
    memcpy(header.magic, MAGIC, sizeof MAGIC);
    size_t end = COT_PAGE_BYTES;
    for (size_t i = 0; i < COT_MAX_SECTIONS; i++) {
        header.extents[i] = (cot_extent){end, i < count ? sections[i].size : 0};
        end = round_up(end + header.extents[i].size, SECTION_ALIGNMENT);
    }
    header.page_count = round_up(end + COT_SECTION_SLACK, COT_PAGE_BYTES) / COT_PAGE_BYTES;
    return header;
}

/* Gathers the bytes that lie at [start, start + size) of the file. */
static void fill_chunk(char *chunk, size_t start, size_t size, const file_header *header,
                       const cot_bytes *sections)
{
    memset(chunk, 0, size);
    for (size_t i = 0; i < COT_MAX_SECTIONS; i++) {
        const cot_extent extent = header->extents[i];
        const size_t from = COT_MAX(start, extent.offset);
        const size_t to = COT_MIN(start + size, extent.offset + extent.size);
        if (from < to)
            memcpy(chunk + (from - start), (const char *)sections[i].data + (from - extent.offset),
                   to - from);
    }
}

cot_status cot_sections_write(const char *path, cot_file_kind kind, const cot_bytes *sections,
                              size_t count, cot_error *err)
{
    file_header header = lay_out(kind, sections, count);
    const size_t end = header.page_count * COT_PAGE_BYTES;
    uint32_t *checksums = cot_alloc(header.page_count, sizeof *checksums);
    char *chunk = malloc(CHUNK_BYTES);
    cot_output output = {0};
    cot_status status =
        checksums && chunk ? cot_output_open(&output, path, err) : cot_fail_memory(err);
    for (size_t start = 0; start < end && status == COT_OK; start += CHUNK_BYTES) {
        const size_t size = COT_MIN((size_t)CHUNK_BYTES, end - start);
        fill_chunk(chunk, start, size, &header, sections);
        for (size_t at = 0; at < size; at += COT_PAGE_BYTES) {
            const size_t page = (start + at) / COT_PAGE_BYTES;
            checksums[page] = page_checksum(chunk + at, page);
        }
        if (fwrite(chunk, 1, size, output.stream) != size)
            status = cot_fail_system(err, "write", path);
    }
    if (status == COT_OK) {
        header.stamp =
            cot_hash(checksums, header.page_count * sizeof *checksums, header_checksum(&header));
        header.checksum = header_checksum(&header);
        fwrite(checksums, sizeof *checksums, header.page_count, output.stream);
        if (fseek(output.stream, 0, SEEK_SET) != 0)
            status = cot_fail_system(err, "write", path);
        fwrite(&header, sizeof header, 1, output.stream);
    }
    free(checksums);
    free(chunk);
    return cot_output_close(&output, status, err);
}

static bool header_fits(const file_header *header, cot_file_kind kind, size_t file_size)
{
    const size_t stored_page = COT_PAGE_BYTES + sizeof(uint32_t);
    if (header->checksum != header_checksum(header) || header->kind != kind ||
        file_size % stored_page != 0 || header->page_count != file_size / stored_page)
        return false;
    const size_t end = header->page_count * COT_PAGE_BYTES - COT_SECTION_SLACK;
    for (size_t i = 0; i < COT_MAX_SECTIONS; i++) {
        const cot_extent extent = header->extents[i];
        if (extent.offset < COT_PAGE_BYTES || extent.offset % SECTION_ALIGNMENT != 0 ||
            extent.offset > end || extent.size > end - extent.offset)
            return false;
    }
    return true;
}

/* A header that is sound once the number is put right was damaged, not written later. */
static bool format_is_damaged(file_header header)
{
    for (header.format = 1; header.format <= COT_INDEX_FORMAT; header.format++)
        if (header_checksum(&header) == header.checksum)
            return true;
    return false;
}

static cot_status read_header(cot_sections *file, cot_file_kind kind, cot_error *err)
{
    const file_header *header = file->mapping.data;
    if (file->mapping.size < sizeof *header || memcmp(header->magic, MAGIC, sizeof MAGIC) != 0)
        return cot_fail_damaged(file, err);
    if (header->format > COT_INDEX_FORMAT)
        return cot_fail(
            err, COT_ERR_VERSION, "%s has index format %u and this release reads up to %d: %s",
            file->path, header->format, COT_INDEX_FORMAT,
            format_is_damaged(*header)
                ? "the file is damaged; remove it, then run `cot_index_update with .repair`"
                : "it needs a later release of coterie");
    if (!header_fits(header, kind, file->mapping.size))
        return cot_fail_damaged(file, err);
    file->format = header->format;
    file->stamp = header->stamp;
    file->page_count = header->page_count;
    memcpy(file->extents, header->extents, sizeof file->extents);
    file->sound = cot_alloc(file->page_count + COT_MAX_SECTIONS, sizeof *file->sound);
    return file->sound ? COT_OK : cot_fail_memory(err);
}

cot_status cot_sections_open(const char *path, cot_file_kind kind, cot_sections *file,
                             cot_error *err)
{
    *file = (cot_sections){.path = strdup(path)};
    cot_status status = file->path ? cot_map_file(path, &file->mapping, err) : cot_fail_memory(err);
    if (status == COT_OK)
        status = read_header(file, kind, err);
    if (status != COT_OK)
        cot_sections_close(file);
    return status;
}

void cot_sections_close(cot_sections *file)
{
    cot_unmap_file(&file->mapping);
    free(file->path);
    free((void *)file->sound);
    *file = (cot_sections){0};
}

bool cot_sections_check(const cot_sections *file, size_t first, size_t last)
{
    const char *bytes = file->mapping.data;
    const uint32_t *checksums = (const void *)(bytes + file->page_count * COT_PAGE_BYTES);
    for (size_t page = first; page <= last; page++) {
        if (atomic_load_explicit(&file->sound[page], memory_order_relaxed))
            continue;
        if (page_checksum(bytes + page * COT_PAGE_BYTES, page) != checksums[page])
            return false;
        atomic_store_explicit(&file->sound[page], true, memory_order_relaxed);
    }
    return true;
}

bool cot_sections_check_all(const cot_sections *file)
{
    return cot_sections_check(file, 1, file->page_count - 1);
}

const void *cot_section_array(const cot_sections *file, int section, size_t count, size_t size)
{
    const cot_extent extent = file->extents[section];
    atomic_bool *sound = &file->sound[file->page_count + (size_t)section];
    if (extent.size != count * size)
        return NULL;
    if (!atomic_load_explicit(sound, memory_order_relaxed)) {
        if (!cot_section_slice(file, section, 0, extent.size))
            return NULL;
        atomic_store_explicit(sound, true, memory_order_relaxed);
    }
    return (const char *)file->mapping.data + extent.offset;
}

void cot_section_release(const cot_sections *file, int section)
{
    const cot_extent extent = file->extents[section];
    const size_t spare = extent.offset % (size_t)getpagesize();
    madvise((char *)file->mapping.data + extent.offset - spare, extent.size + spare, MADV_DONTNEED);
}

void cot_sections_release_all(const cot_sections *file)
{
    madvise((void *)file->mapping.data, file->mapping.size, MADV_DONTNEED);
}

void cot_section_expect(const cot_sections *file, int section, size_t offset, size_t size)
{
    const cot_extent extent = file->extents[section];
    if (offset > extent.size || size > extent.size - offset)
        return;
    const size_t end = (extent.offset + offset + size + COT_SECTION_SLACK - 1) / COT_PAGE_BYTES + 1;
    for (size_t page = (extent.offset + offset) / COT_PAGE_BYTES; page < end; page++) {
        if (atomic_load_explicit(&file->sound[page], memory_order_relaxed))
            continue; /* it has been read */
        const size_t start = page * COT_PAGE_BYTES, spare = start % (size_t)getpagesize();
        page = COT_MIN(page + EXPECTED_PAGES, end) - 1;
        madvise((char *)file->mapping.data + start - spare,
                (page + 1) * COT_PAGE_BYTES - start + spare, MADV_WILLNEED);
    }
}

void cot_section_expect_items(const cot_sections *file, int offsets_section, size_t first,
                              size_t count)
{
    const size_t offset = first * sizeof(uint32_t), size = (count + 1) * sizeof(uint32_t);
    cot_section_expect(file, offsets_section, offset, size);
    const uint32_t *ends = cot_section_slice(file, offsets_section, offset, size);
    if (ends)
        cot_section_expect(file, offsets_section + 1, ends[0], ends[count] - ends[0]);
}

void cot_sections_describe_damage(const char *path, cot_error *err)
{
    cot_error_set(err, COT_ERR_INPUT, "%s is damaged; `cot_index_update with .repair` rebuilds it",
                  path);
}
