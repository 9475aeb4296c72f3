#include "base/memory.h"
#include "base/names.h"
#include "base/share.h"
#include "store/file.h"

#include <stdlib.h>

enum { PIECE_ITEMS = 1 << 16 };

typedef struct {
    hid_t id, space;
    size_t count, rows;
} dataset;

static dataset open_dataset(cot_store *store, const char *name)
{
    dataset found = {.id = cot_store_dataset(store, name)};
    found.space = H5Dget_space(found.id);
    hsize_t shape[H5S_MAX_RANK] = {1}, file_size = 0;
    const hssize_t count = H5Sget_simple_extent_npoints(found.space);
    /* A damaged header must not make us allocate more than the file could hold. */
    if (cot_store_expect(store,
                         count >= 0 && H5Sget_simple_extent_dims(found.space, shape, NULL) >= 0 &&
                             H5Fget_filesize(store->file, &file_size) >= 0 &&
                             (hsize_t)count <= file_size && shape[0] <= file_size,
                         name)) {
        found.count = (size_t)count;
        found.rows = shape[0];
    }
    return found;
}

void *cot_store_check_memory(cot_store *store, void *block)
{
    if (!block && !cot_store_failed(store))
        cot_fail_memory(&store->failure);
    return block;
}

bool cot_store_has(const cot_store *store, const char *name)
{
    return H5Lexists(store->file, name, H5P_DEFAULT) > 0;
}

size_t cot_store_rows(cot_store *store, const char *name)
{
    const dataset found = open_dataset(store, name);
    cot_store_release(found.space);
    return found.rows;
}

static void *read_values(cot_store *store, const char *name, hid_t type, size_t count)
{
    const dataset found = open_dataset(store, name);
    void *values = NULL;
    if (cot_store_expect(store, found.count == count, name))
        values = cot_store_check_memory(store, cot_alloc_dealt(count, H5Tget_size(type)));
    const hid_t transfer = H5Pcreate(H5P_DATASET_XFER);
    H5Pset_edc_check(transfer, store->is_verified ? H5Z_DISABLE_EDC : H5Z_ENABLE_EDC);
    if (values && count > 0 &&
        !cot_store_expect(store, H5Dread(found.id, type, H5S_ALL, H5S_ALL, transfer, values) >= 0,
                          name)) {
        free(values);
        values = NULL;
    }
    cot_store_release(transfer);
    cot_store_release(found.space);
    return values;
}

void *cot_store_read(cot_store *store, const char *name, cot_store_type type, size_t expected_count)
{
    return read_values(store, name, cot_store_native_type(type), expected_count);
}

void cot_store_read_slice(cot_store *store, const char *name, cot_store_type type, size_t first,
                          size_t count, void *values)
{
    const dataset found = open_dataset(store, name);
    const hsize_t start = first, length = count;
    const hid_t native = cot_store_native_type(type), memory = H5Screate_simple(1, &length, NULL);
    const bool read =
        H5Sget_simple_extent_ndims(found.space) == 1 && first <= found.count &&
        count <= found.count - first &&
        (count == 0 ||
         (H5Sselect_hyperslab(found.space, H5S_SELECT_SET, &start, NULL, &length, NULL) >= 0 &&
          H5Dread(found.id, native, memory, found.space, H5P_DEFAULT, values) >= 0));
    if (!cot_store_expect(store, read, name) && count > 0)
        memset(values, 0, count * H5Tget_size(native));
    cot_store_release(memory);
    cot_store_release(found.space);
}

char **cot_store_read_strings(cot_store *store, const char *name, size_t expected_count)
{
    char **separate = read_values(store, name, store->text_type, expected_count);
    if (!separate)
        return NULL;
    char **packed = cot_store_check_memory(
        store, cot_pack_strings((const char *const *)separate, expected_count));
    for (size_t i = 0; i < expected_count; i++)
        H5free_memory(separate[i]);
    free(separate);
    return packed;
}

void cot_store_read_lists(cot_store *store, const char *name, uint32_t value_limit,
                          cot_lists *lists)
{
    char offsets[COT_STORE_NAME_BYTES], values[COT_STORE_NAME_BYTES];
    snprintf(offsets, sizeof offsets, "%s/offsets", name);
    snprintf(values, sizeof values, "%s/values", name);
    const size_t ends = cot_store_rows(store, offsets), total = cot_store_rows(store, values);
    *lists = (cot_lists){(uint32_t)(ends - 1), cot_store_read(store, offsets, COT_STORE_U64, ends),
                         cot_store_read(store, values, COT_STORE_U32, total)};
    bool sound = !cot_store_failed(store) && ends > 0 && ends <= UINT32_MAX &&
                 lists->offsets[0] == 0 && lists->offsets[ends - 1] == total;
    if (sound) {
#pragma omp parallel for schedule(dynamic, PIECE_ITEMS) reduction(& : sound) if (ends > PIECE_ITEMS)
        for (size_t i = 1; i < ends; i++)
            sound &= lists->offsets[i - 1] <= lists->offsets[i];
#pragma omp parallel for schedule(dynamic, PIECE_ITEMS) reduction(& : sound) if (total > PIECE_ITEMS)
        for (size_t i = 0; i < total; i++)
            sound &= lists->values[i] < value_limit;
    }
    if (!cot_store_expect(store, sound, name))
        cot_lists_free(lists);
}

uint64_t cot_store_read_count(cot_store *store, const char *name)
{
    uint64_t *stored = cot_store_read(store, name, COT_STORE_U64, 1);
    const uint64_t value = stored ? *stored : 0;
    free(stored);
    return value;
}

double cot_store_read_real(cot_store *store, const char *name)
{
    double *stored = cot_store_read(store, name, COT_STORE_F64, 1);
    const double value = stored ? *stored : 0;
    free(stored);
    return value;
}

char *cot_store_read_text(cot_store *store, const char *name)
{
    char **stored = cot_store_read_strings(store, name, 1);
    char *text = stored ? cot_store_check_memory(store, strdup(stored[0])) : NULL;
    free(stored);
    return text;
}
