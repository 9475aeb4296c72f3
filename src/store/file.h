/* What the reading and writing halves of the store share. */
#ifndef COT_STORE_FILE_H
#define COT_STORE_FILE_H

#include "base/output.h"
#include "store/store.h"

#include <hdf5.h>

enum { COT_STORE_NAME_BYTES = 256, COT_STORE_OPEN_DATASETS = 8 };

typedef struct {
    char name[COT_STORE_NAME_BYTES]; /* empty for an unused place */
    hid_t id;
} cot_open_dataset;

struct cot_store {
    hid_t file;
    cot_store_format format;
    hid_t text_type;   /* UTF-8 of any length */
    cot_output output; /* holds the path; its stream is open only while writing */
    cot_error failure;
    bool is_verified;                                 /* its seal vouches for every byte */
    cot_open_dataset recent[COT_STORE_OPEN_DATASETS]; /* an open dataset keeps its chunks cached */
    size_t opened_count;
};

hid_t cot_store_native_type(cot_store_type type);
/* Borrowed until the next call; negative if there is no such dataset. */
hid_t cot_store_dataset(cot_store *store, const char *name);

/* In one piece, and without checksums. */
void cot_store_write_contiguous(cot_store *store, const char *name, cot_store_type type,
                                const void *values, size_t count);

/* Adds a checksum to the file that HDF5 has just closed. */
COT_MUST_USE cot_status cot_store_seal(cot_store *store, cot_error *err);
/* Passes a file that has none. */
COT_MUST_USE cot_status cot_store_check_seal(cot_store *store, cot_error *err);

/* Ignores the negative identifier that a failed call leaves. */
static inline void cot_store_release(hid_t id)
{
    if (id >= 0)
        H5Idec_ref(id);
}

#endif
