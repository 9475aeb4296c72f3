/* Large arrays of which a reader touches only the pages that it needs.
 *
 * To HDF5 such an array is contiguous, and `checksums/NAME` has a checksum for each of its pages.
 * One that is stored otherwise is read through HDF5. */
#ifndef COT_STORE_PAGED_H
#define COT_STORE_PAGED_H

#include "base/files.h"
#include "store/store.h"

void cot_store_write_paged(cot_store *store, const char *name, cot_store_type type,
                           const void *values, size_t count);
void cot_store_write_paged_lists(cot_store *store, const char *name, const cot_lists *lists);

typedef struct {
    cot_store *store;
    const char *name;
    cot_store_type type;
    size_t count;
    void *values; /* never to be written */
    bool *pages_read;
    cot_mapping file;
    const uint32_t *checksums; /* NULL unless the file is mapped */
} cot_paged;

/* It borrows the store and the name, and records failures in the store. */
cot_paged cot_paged_open(cot_store *store, const char *name, cot_store_type type);
/* Makes values[first] up to values[end] readable. False if they do not exist or are damaged. */
bool cot_paged_read(cot_paged *array, uint64_t first, uint64_t end);
void cot_paged_free(cot_paged *array);

#endif
