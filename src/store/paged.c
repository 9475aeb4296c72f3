#include "store/paged.h"

#include "base/hash.h"
#include "base/memory.h"
#include "base/share.h"
#include "store/file.h"

#include <fcntl.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/stat.h>

enum { PAGE_BYTES = 4096, PAGES_PER_PIECE = 256, LEAD = 2 * PAGES_PER_PIECE };

typedef struct {
    char text[COT_STORE_NAME_BYTES];
} dataset_name;

static dataset_name name_checksums(const char *name)
{
    dataset_name made;
    snprintf(made.text, sizeof made.text, "checksums/%s", name);
    return made;
}

static size_t item_size(cot_store_type type)
{
    return type == COT_STORE_U8 ? 1 : type == COT_STORE_U32 || type == COT_STORE_F32 ? 4 : 8;
}

static uint32_t page_checksum(const void *bytes, size_t size, size_t page)
{
    const size_t start = page * PAGE_BYTES;
    return (uint32_t)(cot_hash((const char *)bytes + start, COT_MIN(size - start, PAGE_BYTES), 0) +
                      page);
}

/* HDF5's own, so that it is the same file even if another has taken its name. */
static int descriptor_of(const cot_store *store)
{
    void *handle = NULL;
    return H5Fget_vfd_handle(store->file, H5P_DEFAULT, &handle) >= 0 ? *(const int *)handle : -1;
}

/* Most file systems take the writes to one file in turn, so one thread writes while the others
 * make the checksums and send what came before to the disk. */
typedef struct {
    cot_store *store;
    const char *name, *bytes;
    cot_store_type type;
    size_t count;
    uint32_t *checksums;
    hsize_t written; /* before this array */
} paged_write;

static void write_or_sum(void *context, cot_piece piece)
{
    const paged_write *job = context;
    const size_t size = job->count * item_size(job->type);
    if (piece.number == 0)
        cot_store_write_contiguous(job->store, job->name, job->type, job->bytes, job->count);
    else if (piece.number == 1) /* only a head start for the sync on closing, which is checked */
        sync_file_range(fileno(job->store->output.stream), 0, (off_t)job->written,
                        SYNC_FILE_RANGE_WRITE);
    else
        for (size_t page = piece.first - LEAD; page < piece.end - LEAD; page++)
            job->checksums[page] = page_checksum(job->bytes, size, page);
}

void cot_store_write_paged(cot_store *store, const char *name, cot_store_type type,
                           const void *values, size_t count)
{
    const size_t pages = cot_piece_count(count * item_size(type), PAGE_BYTES);
    uint32_t *checksums = cot_store_check_memory(store, cot_alloc(pages, sizeof *checksums));
    paged_write job = {store, name, values, type, count, checksums};
    H5Fget_filesize(store->file, &job.written);
    if (checksums)
        cot_share(LEAD + pages, PAGES_PER_PIECE, write_or_sum, &job);
    cot_store_write_contiguous(store, name_checksums(name).text, COT_STORE_U32, checksums, pages);
    free(checksums);
}

void cot_store_write_paged_lists(cot_store *store, const char *name, const cot_lists *lists)
{
    dataset_name part;
    snprintf(part.text, sizeof part.text, "%s/offsets", name);
    cot_store_write_paged(store, part.text, COT_STORE_U64, lists->offsets,
                          (size_t)lists->count + 1);
    snprintf(part.text, sizeof part.text, "%s/values", name);
    cot_store_write_paged(store, part.text, COT_STORE_U32, lists->values, cot_lists_total(lists));
}

/* Where the dataset starts, or 0 unless it lies in the file as `count` items would in memory. */
static size_t find_in_file(cot_store *store, const char *name, cot_store_type type, size_t count,
                           size_t file_size)
{
    const hid_t dataset = cot_store_dataset(store, name), stored_type = H5Dget_type(dataset);
    const haddr_t offset = H5Dget_offset(dataset);
    const size_t size = count * item_size(type);
    const bool fits = H5Tequal(stored_type, cot_store_native_type(type)) > 0 &&
                      offset <= file_size && size <= file_size - offset &&
                      offset % item_size(type) == 0 && H5Dget_storage_size(dataset) == size;
    cot_store_release(stored_type);
    return fits ? offset : 0;
}

static bool map_array(cot_paged *array, size_t pages)
{
    cot_store *store = array->store;
    struct stat file;
    if (cot_store_failed(store) || fstat(descriptor_of(store), &file) != 0)
        return false;
    const size_t size = (size_t)file.st_size;
    const size_t values = find_in_file(store, array->name, array->type, array->count, size);
    const size_t checksums =
        values ? find_in_file(store, name_checksums(array->name).text, COT_STORE_U32, pages, size)
               : 0;
    if (!checksums)
        return false;
    char *bytes = mmap(NULL, size, PROT_READ, MAP_PRIVATE, descriptor_of(store), 0);
    if (!cot_store_check_memory(store, bytes == MAP_FAILED ? NULL : bytes))
        return false;
    array->file = (cot_mapping){bytes, size};
    array->values = bytes + values;
    array->checksums = (const void *)(bytes + checksums);
    return true;
}

cot_paged cot_paged_open(cot_store *store, const char *name, cot_store_type type)
{
    cot_paged array = {store, name, type, cot_store_rows(store, name)};
    const size_t pages = cot_piece_count(array.count * item_size(type), PAGE_BYTES);
    /* Memory that is never touched costs nothing, so only the pages read take any. */
    if (!map_array(&array, pages))
        array.values =
            cot_store_check_memory(store, cot_alloc_sparse(array.count, item_size(type)));
    array.pages_read = cot_store_check_memory(store, cot_alloc(pages, 1));
    return array;
}

static bool check_pages(const cot_paged *array, size_t first, size_t end)
{
    const size_t size = array->count * item_size(array->type);
    bool sound = true;
    for (size_t page = first; sound && page < end; page++)
        sound = array->pages_read[page] =
            array->pages_read[page] ||
            page_checksum(array->values, size, page) == array->checksums[page];
    return sound;
}

static bool check_many_pages(const cot_paged *array, size_t first, size_t end)
{
    bool sound = true;
#pragma omp parallel for schedule(dynamic) reduction(& : sound)
    for (size_t page = first; page < end; page += PAGES_PER_PIECE)
        sound &= check_pages(array, page, COT_MIN(page + PAGES_PER_PIECE, end));
    return sound;
}

/* HDF5 checks whole chunks, and each call costs as much as a few pages. */
static void copy_pages(const cot_paged *array, size_t first, size_t end)
{
    enum { AT_ONCE = 4 };
    const size_t size = item_size(array->type), page_items = PAGE_BYTES / size;
    for (size_t page = first / AT_ONCE * AT_ONCE; page < end; page += AT_ONCE) {
        const size_t start = page * page_items;
        if (!array->pages_read[page])
            cot_store_read_slice(array->store, array->name, array->type, start,
                                 COT_MIN(AT_ONCE * page_items, array->count - start),
                                 (char *)array->values + start * size);
        array->pages_read[page] = true;
    }
}

bool cot_paged_read(cot_paged *array, uint64_t first, uint64_t end)
{
    if (!cot_store_expect(array->store, first <= end && end <= array->count, array->name))
        return false;
    const size_t size = item_size(array->type);
    const size_t from = first * size / PAGE_BYTES, to = cot_piece_count(end * size, PAGE_BYTES);
    if (!array->checksums)
        copy_pages(array, from, to);
    return cot_store_expect(array->store,
                            !array->checksums ||
                                (to - from > PAGES_PER_PIECE ? check_many_pages(array, from, to)
                                                             : check_pages(array, from, to)),
                            array->name);
}

void cot_paged_free(cot_paged *array)
{
    if (!array->checksums)
        free(array->values);
    cot_unmap_file(&array->file);
    free(array->pages_read);
    *array = (cot_paged){0};
}
