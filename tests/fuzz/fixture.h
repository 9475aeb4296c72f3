/* A scratch copy of the stored index and results in tests/fixtures, for targets to damage.
 * They must start in the top folder of the source. */
#ifndef COT_TESTS_FUZZ_FIXTURE_H
#define COT_TESTS_FUZZ_FIXTURE_H

#include "base/files.h"
#include "fuzz.h"

static char fuzz_scratch[] = "/dev/shm/coterie-fuzz-XXXXXX";

static inline void fuzz_require(cot_status status, const cot_error *err)
{
    if (status != COT_OK) {
        fprintf(stderr, "%s\n", err->message);
        abort();
    }
}

static inline cot_path fuzz_path(const char *name)
{
    cot_path path;
    cot_error err;
    fuzz_require(cot_path_format(&path, &err, "%s/%s", fuzz_scratch, name), &err);
    return path;
}

static void fuzz_remove_scratch(void)
{
    cot_remove_tree(fuzz_scratch);
}

static inline void fuzz_unpack_fixture(void)
{
    if (!mkdtemp(fuzz_scratch) || atexit(fuzz_remove_scratch) != 0 ||
        setenv("SCRATCH", fuzz_scratch, 1) != 0 ||
        system("tar -xf tests/fixtures/format-1.tar.xz -C \"$SCRATCH\"") != 0)
        abort();
}

/* A file as it was before any damage: its mapping outlasts its name. */
typedef struct {
    cot_path path;
    cot_mapping bytes;
} fuzz_original;

static inline fuzz_original fuzz_keep(const char *path)
{
    fuzz_original kept;
    cot_error err;
    fuzz_require(cot_path_format(&kept.path, &err, "%s", path), &err);
    fuzz_require(cot_map_file(path, &kept.bytes, &err), &err);
    return kept;
}

static inline void fuzz_write(const char *path, const void *bytes, size_t size)
{
    unlink(path);
    FILE *stream = fopen(path, "we");
    if (!stream || fwrite(bytes, size, 1, stream) != 1 || fclose(stream) != 0)
        abort();
}

static inline FILE *fuzz_sink(void)
{
    static FILE *sink;
    if (!sink && !(sink = fopen("/dev/null", "we")))
        abort();
    return sink;
}

#endif
