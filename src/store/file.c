/* Opening and closing, and the format's name and version. */
#include "store/file.h"

#include "base/memory.h"

#include <stdlib.h>

hid_t cot_store_native_type(cot_store_type type)
{
    const hid_t types[] = {
        [COT_STORE_U8] = H5T_NATIVE_UINT8,   [COT_STORE_U32] = H5T_NATIVE_UINT32,
        [COT_STORE_U64] = H5T_NATIVE_UINT64, [COT_STORE_F32] = H5T_NATIVE_FLOAT,
        [COT_STORE_F64] = H5T_NATIVE_DOUBLE,
    };
    return types[type];
}

/* Closing writes out what was appended, so it can fail. */
static void close_dataset(cot_store *store, cot_open_dataset *dataset)
{
    if (dataset->name[0] && H5Dclose(dataset->id) < 0 && !cot_store_failed(store))
        cot_fail_system(&store->failure, "write", store->output.path.text);
    dataset->name[0] = '\0';
}

hid_t cot_store_dataset(cot_store *store, const char *name)
{
    H5Eset_auto2(H5E_DEFAULT, NULL, NULL); /* each thread has its own setting */
    for (size_t i = 0; i < COT_STORE_OPEN_DATASETS; i++)
        if (strcmp(store->recent[i].name, name) == 0)
            return store->recent[i].id;
    cot_open_dataset *place = &store->recent[store->opened_count++ % COT_STORE_OPEN_DATASETS];
    close_dataset(store, place);
    place->id = H5Dopen2(store->file, name, H5P_DEFAULT);
    if (place->id >= 0)
        snprintf(place->name, sizeof place->name, "%s", name);
    return place->id;
}

static cot_store *new_store(cot_store_format format)
{
    H5dont_atexit(); /* its clean-up crashes on a file whose closing met a full disk */
    H5Eset_auto2(H5E_DEFAULT, NULL, NULL);
    cot_store *store = cot_alloc(1, sizeof *store);
    if (store) {
        store->file = H5I_INVALID_HID;
        store->format = format;
        store->text_type = H5Tcopy(H5T_C_S1);
        H5Tset_size(store->text_type, H5T_VARIABLE);
        H5Tset_cset(store->text_type, H5T_CSET_UTF8);
    }
    return store;
}

/* Locks fail on Lustre and NFS, and a file that is renamed into place whole needs none. */
static hid_t access_without_locks(void)
{
    const hid_t access = H5Pcreate(H5P_FILE_ACCESS);
    H5Pset_file_locking(access, false, true);
    return access;
}

static bool write_attribute(hid_t file, const char *name, hid_t type, const void *value)
{
    const hid_t scalar = H5Screate(H5S_SCALAR);
    const hid_t attribute = H5Acreate2(file, name, type, scalar, H5P_DEFAULT, H5P_DEFAULT);
    const bool written = H5Awrite(attribute, type, value) >= 0;
    cot_store_release(attribute);
    cot_store_release(scalar);
    return written;
}

static bool read_attribute(hid_t file, const char *name, hid_t type, void *value)
{
    const hid_t attribute = H5Aopen(file, name, H5P_DEFAULT), space = H5Aget_space(attribute);
    const bool read =
        H5Sget_simple_extent_npoints(space) == 1 && H5Aread(attribute, type, value) >= 0;
    cot_store_release(space);
    cot_store_release(attribute);
    return read;
}

static cot_status hand_over(cot_store *store, cot_status status, cot_store **opened, cot_error *err)
{
    *opened = status == COT_OK ? store : NULL;
    return status == COT_OK ? COT_OK : cot_store_close(store, status, err);
}

cot_status cot_store_create(const char *path, cot_store_format format, cot_store **opened,
                            cot_error *err)
{
    cot_store *store = new_store(format);
    cot_status status = store ? cot_output_open(&store->output, path, err) : cot_fail_memory(err);
    if (status == COT_OK) {
        const hid_t access = access_without_locks(), creation = H5Pcreate(H5P_FILE_CREATE);
        /* From 1.8 on, metadata has checksums; from 1.10 on, so have the lists of chunks. */
        const H5F_libver_t layout = format.read_in_slices ? H5F_LIBVER_V110 : H5F_LIBVER_V18;
        H5Pset_libver_bounds(access, layout, layout);
        if (format.read_in_slices)
            H5Pset_alignment(access, 1, sizeof(uint64_t)); /* for the arrays that are mapped */
        H5Pset_obj_track_times(creation, false);
        store->file = H5Fcreate(store->output.aside.text, H5F_ACC_TRUNC, creation, access);
        if (!write_attribute(store->file, "format", store->text_type, &format.name) ||
            !write_attribute(store->file, "format_version", H5T_NATIVE_UINT32, &format.version))
            status = cot_fail_system(err, "write", path);
        cot_store_release(access);
        cot_store_release(creation);
    }
    return hand_over(store, status, opened, err);
}

static cot_status check_format(const cot_store *store, cot_error *err)
{
    const cot_store_format format = store->format;
    const char *path = store->output.path.text;
    char *name = NULL;
    uint32_t version = 0;
    cot_status status = COT_OK;
    if (!read_attribute(store->file, "format", store->text_type, &name) || !name ||
        !read_attribute(store->file, "format_version", H5T_NATIVE_UINT32, &version))
        status = cot_fail(err, COT_ERR_INPUT, "%s: damaged, or not a %s file", path, format.name);
    else if (strcmp(name, format.name) != 0)
        status = cot_fail(err, COT_ERR_INPUT, "%s: this is a %.60s file, not a %s file", path, name,
                          format.name);
    else if (version > format.version)
        status = cot_fail(err, COT_ERR_VERSION,
                          "%s: %s format version %u is newer than this release reads (%u); "
                          "upgrade coterie",
                          path, format.name, version, format.version);
    H5free_memory(name);
    return status;
}

cot_status cot_store_open(const char *path, cot_store_format format, cot_store **opened,
                          cot_error *err)
{
    cot_store *store = new_store(format);
    cot_status status =
        store ? cot_path_format(&store->output.path, err, "%s", path) : cot_fail_memory(err);
    if (status == COT_OK)
        status = cot_store_check_seal(store, err);
    if (status == COT_OK) {
        const hid_t access = access_without_locks();
        store->file = H5Fopen(path, H5F_ACC_RDONLY, access);
        cot_store_release(access);
        status = check_format(store, err);
    }
    return hand_over(store, status, opened, err);
}

cot_status cot_store_close(cot_store *store, cot_status status, cot_error *err)
{
    if (!store)
        return status;
    for (size_t i = 0; i < COT_STORE_OPEN_DATASETS; i++)
        close_dataset(store, &store->recent[i]);
    if (status == COT_OK && cot_store_failed(store)) {
        *err = store->failure;
        status = err->status;
    }
    cot_store_release(store->text_type);
    if (store->file >= 0 && H5Fclose(store->file) < 0 && status == COT_OK)
        status = cot_fail_system(err, "write", store->output.path.text);
    if (status == COT_OK && store->output.stream)
        status = cot_store_seal(store, err);
    status = cot_output_close(&store->output, status, err);
    free(store);
    return status;
}

bool cot_store_failed(const cot_store *store)
{
    return store->failure.status != COT_OK;
}

bool cot_store_expect(cot_store *store, bool sound, const char *name)
{
    if (!sound && !cot_store_failed(store))
        cot_error_set(&store->failure, COT_ERR_INPUT, "%s: '%s' is missing or damaged",
                      store->output.path.text, name);
    return !cot_store_failed(store);
}
