/* What the libFuzzer targets share. */
#ifndef COT_TESTS_FUZZ_H
#define COT_TESTS_FUZZ_H

#include <coterie/genes.h>
#include <coterie/runtime.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

__attribute__((constructor)) static void fuzz_quietly(void)
{
    cot_set_log_level(COT_LOG_ERRORS);
    cot_set_threads(1);
}

/* The path of a file in memory that holds these bytes, until the next call. */
static inline const char *fuzz_file(const uint8_t *data, size_t size)
{
    static char path[32];
    static int descriptor = -1;
    if (descriptor < 0) {
        descriptor = memfd_create("fuzz", 0);
        snprintf(path, sizeof path, "/proc/self/fd/%d", descriptor);
    }
    if (ftruncate(descriptor, 0) != 0 || pwrite(descriptor, data, size, 0) != (ssize_t)size)
        abort();
    return path;
}

/* Loaded once, from this table. Call it before fuzz_file. */
static inline const cot_nomenclature *fuzz_nomenclature(const char *table)
{
    static cot_nomenclature *nomenclature;
    if (!nomenclature) {
        const char *path = fuzz_file((const uint8_t *)table, strlen(table));
        if (cot_nomenclature_load(&path, 1, &nomenclature, &(cot_error){0}) != COT_OK)
            abort();
    }
    return nomenclature;
}

#endif
