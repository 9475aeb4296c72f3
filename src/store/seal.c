/* HDF5 keeps no checksum of strings, and crashes on damaged ones. So a checksum of our own follows
 * its last byte, where other readers ignore it and a program that edits the file cuts it off. */
#include "base/hash.h"
#include "base/memory.h"
#include "store/file.h"

enum { HEAD_BYTES = 64 << 10 };

static const char MARK[8] = "COTSEAL";

typedef struct {
    uint64_t checksum;
    char mark[sizeof MARK];
} seal;

static seal seal_of(const void *bytes, size_t size, cot_store_format format)
{
    seal made = {cot_hash(bytes, format.read_in_slices ? COT_MIN(size, HEAD_BYTES) : size, 0)};
    memcpy(made.mark, MARK, sizeof MARK);
    return made;
}

cot_status cot_store_seal(cot_store *store, cot_error *err)
{
    cot_mapping file;
    cot_status status = cot_map_file(store->output.aside.text, &file, err);
    if (status != COT_OK)
        return status;
    const seal made = seal_of(file.data, file.size, store->format);
    if (fseeko(store->output.stream, (off_t)file.size, SEEK_SET) != 0 ||
        fwrite(&made, sizeof made, 1, store->output.stream) != 1)
        status = cot_fail_system(err, "write", store->output.path.text);
    cot_unmap_file(&file);
    return status;
}

cot_status cot_store_check_seal(cot_store *store, cot_error *err)
{
    const char *path = store->output.path.text;
    cot_mapping file;
    cot_status status = cot_map_file(path, &file, err);
    if (status == COT_OK && file.size > sizeof(seal)) {
        const size_t size = file.size - sizeof(seal);
        seal stored;
        memcpy(&stored, (const char *)file.data + size, sizeof stored);
        const bool is_sealed = memcmp(stored.mark, MARK, sizeof MARK) == 0;
        store->is_verified = is_sealed && !store->format.read_in_slices;
        if (is_sealed && stored.checksum != seal_of(file.data, size, store->format).checksum)
            status = cot_fail(err, COT_ERR_INPUT, "%s: damaged: its checksum does not match", path);
    }
    cot_unmap_file(&file);
    return status;
}
