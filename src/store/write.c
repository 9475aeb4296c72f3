#include "base/memory.h"
#include "store/file.h"

/* Reading a slice loads and checks whole chunks; otherwise, few and large ones are quicker. */
enum { SLICED_CHUNK_BYTES = 8192, CHUNK_BYTES = 1 << 18 };

/* Made here, not by HDF5, whose own would carry a time and so differ between equal results. */
static void create_groups(hid_t file, const char *name)
{
    const hid_t creation = H5Pcreate(H5P_GROUP_CREATE);
    H5Pset_obj_track_times(creation, false);
    for (const char *slash = strchr(name, '/'); slash; slash = strchr(slash + 1, '/')) {
        char group[COT_STORE_NAME_BYTES];
        snprintf(group, sizeof group, "%.*s", (int)(slash - name), name);
        if (H5Lexists(file, group, H5P_DEFAULT) == 0)
            cot_store_release(H5Gcreate2(file, group, H5P_DEFAULT, creation, H5P_DEFAULT));
    }
    cot_store_release(creation);
}

/* A first dimension of H5S_UNLIMITED makes an empty array that can grow. */
static hid_t create_dataset(cot_store *store, const char *name, hid_t type, int rank,
                            const hsize_t shape[2])
{
    create_groups(store->file, name);
    const hsize_t at_first[] = {shape[0] == H5S_UNLIMITED ? 0 : shape[0], shape[1]};
    const hid_t space = rank > 0 ? H5Screate_simple(rank, at_first, shape) : H5Screate(H5S_SCALAR);
    const hid_t creation = H5Pcreate(H5P_DATASET_CREATE);
    H5Pset_obj_track_times(creation, false);
    if (rank == 0)
        H5Pset_layout(creation, H5D_COMPACT); /* within the header, under its checksum */
    if (rank > 0 && shape[0] > 0 && type != store->text_type) {
        const hsize_t bytes = store->format.read_in_slices ? SLICED_CHUNK_BYTES : CHUNK_BYTES;
        const hsize_t most = bytes / H5Tget_size(type), width = COT_MIN(shape[1], most);
        H5Pset_chunk(creation, rank, (hsize_t[]){COT_MIN(shape[0], most / width), width});
        H5Pset_fletcher32(creation);
    }
    const hid_t dataset =
        H5Dcreate2(store->file, name, type, space, H5P_DEFAULT, creation, H5P_DEFAULT);
    cot_store_release(creation);
    cot_store_release(space);
    return dataset;
}

/* And closes it. */
static void fill_dataset(cot_store *store, hid_t dataset, hid_t type, const void *values,
                         size_t rows)
{
    const bool written =
        rows == 0 || H5Dwrite(dataset, type, H5S_ALL, H5S_ALL, H5P_DEFAULT, values) >= 0;
    if (H5Dclose(dataset) < 0 || !written)
        cot_fail_system(&store->failure, "write", store->output.path.text);
}

static void write_dataset(cot_store *store, const char *name, hid_t type, const void *values,
                          int rank, const hsize_t shape[2])
{
    if (!cot_store_failed(store))
        fill_dataset(store, create_dataset(store, name, type, rank, shape), type, values, shape[0]);
}

void cot_store_write_contiguous(cot_store *store, const char *name, cot_store_type type,
                                const void *values, size_t count)
{
    if (cot_store_failed(store))
        return;
    H5Eset_auto2(H5E_DEFAULT, NULL, NULL); /* each thread has its own setting */
    create_groups(store->file, name);
    const hid_t native = cot_store_native_type(type);
    const hid_t space = H5Screate_simple(1, (hsize_t[]){count}, NULL);
    const hid_t creation = H5Pcreate(H5P_DATASET_CREATE);
    H5Pset_obj_track_times(creation, false);
    fill_dataset(store,
                 H5Dcreate2(store->file, name, native, space, H5P_DEFAULT, creation, H5P_DEFAULT),
                 native, values, count);
    cot_store_release(creation);
    cot_store_release(space);
}

void cot_store_append(cot_store *store, const char *name, cot_store_type type, const void *values,
                      size_t count)
{
    const hid_t native = cot_store_native_type(type);
    if (!cot_store_failed(store) && cot_store_dataset(store, name) < 0)
        cot_store_release(create_dataset(store, name, native, 1, (hsize_t[]){H5S_UNLIMITED, 1}));
    if (cot_store_failed(store) || count == 0)
        return;
    const hid_t dataset = cot_store_dataset(store, name), before = H5Dget_space(dataset);
    const hsize_t start = (hsize_t)H5Sget_simple_extent_npoints(before), length = count;
    const bool grown = H5Dset_extent(dataset, (hsize_t[]){start + length}) >= 0;
    const hid_t after = H5Dget_space(dataset), memory = H5Screate_simple(1, &length, NULL);
    if (!grown || H5Sselect_hyperslab(after, H5S_SELECT_SET, &start, NULL, &length, NULL) < 0 ||
        H5Dwrite(dataset, native, memory, after, H5P_DEFAULT, values) < 0)
        cot_fail_system(&store->failure, "write", store->output.path.text);
    cot_store_release(before);
    cot_store_release(after);
    cot_store_release(memory);
}

void cot_store_write(cot_store *store, const char *name, cot_store_type type, const void *values,
                     size_t rows, size_t columns)
{
    write_dataset(store, name, cot_store_native_type(type), values, columns > 0 ? 2 : 1,
                  (hsize_t[]){rows, COT_MAX(columns, 1)});
}

void cot_store_write_strings(cot_store *store, const char *name, char *const *strings, size_t count)
{
    write_dataset(store, name, store->text_type, strings, 1, (hsize_t[]){count, 1});
}

void cot_store_write_lists(cot_store *store, const char *name, const cot_lists *lists)
{
    static const uint64_t no_lists = 0;
    char part[COT_STORE_NAME_BYTES];
    snprintf(part, sizeof part, "%s/offsets", name);
    cot_store_write(store, part, COT_STORE_U64, lists->offsets ? lists->offsets : &no_lists,
                    (size_t)lists->count + 1, 0);
    snprintf(part, sizeof part, "%s/values", name);
    cot_store_write(store, part, COT_STORE_U32, lists->values, cot_lists_total(lists), 0);
}

void cot_store_write_count(cot_store *store, const char *name, uint64_t value)
{
    write_dataset(store, name, H5T_NATIVE_UINT64, &value, 0, (hsize_t[]){1, 1});
}

void cot_store_write_real(cot_store *store, const char *name, double value)
{
    write_dataset(store, name, H5T_NATIVE_DOUBLE, &value, 0, (hsize_t[]){1, 1});
}

void cot_store_write_text(cot_store *store, const char *name, const char *text)
{
    write_dataset(store, name, store->text_type, &text, 0, (hsize_t[]){1, 1});
}
