/* Versioned HDF5 files of named arrays. Names are paths, such as "network/edges".
 *
 * A file remembers its first failure and ignores what follows, so a caller may make many calls and
 * test once, on closing. One thread at a time may use a file. No file locks are taken. */
#ifndef COT_STORE_STORE_H
#define COT_STORE_STORE_H

#include "base/error.h"

#include <coterie/lists.h>
#include <stdbool.h>

typedef struct cot_store cot_store;

typedef enum {
    COT_STORE_U8,
    COT_STORE_U32,
    COT_STORE_U64,
    COT_STORE_F32,
    COT_STORE_F64
} cot_store_type;

/* Stored as the root's attributes "format" and "format_version". */
typedef struct {
    const char *name;
    uint32_t version;
    /* Too large to check whole on opening. Its strings must be few, and written first. */
    bool read_in_slices;
} cot_store_format;

/* The file is written aside and takes its name only when closed without a failure. */
COT_MUST_USE cot_status cot_store_create(const char *path, cot_store_format format,
                                         cot_store **store, cot_error *err);
/* Refuses a damaged file, another format, and a later version of this one. */
COT_MUST_USE cot_status cot_store_open(const char *path, cot_store_format format, cot_store **store,
                                       cot_error *err);
/* Returns `status` if that is a failure, or else the file's first failure. Accepts NULL. */
COT_MUST_USE cot_status cot_store_close(cot_store *store, cot_status status, cot_error *err);

bool cot_store_failed(const cot_store *store);
/* Passes a new block through, and records a failure if it is NULL. */
void *cot_store_check_memory(cot_store *store, void *block);
/* Records that the named item does not fit the rest of the file, unless `sound`. Returns whether
 * the file is still without a failure. */
bool cot_store_expect(cot_store *store, bool sound, const char *name);

/* With `columns` above 0 the array is a matrix of `rows` by `columns`. */
void cot_store_write(cot_store *store, const char *name, cot_store_type type, const void *values,
                     size_t rows, size_t columns);
/* Extends a one-dimensional array, which the first call creates. */
void cot_store_append(cot_store *store, const char *name, cot_store_type type, const void *values,
                      size_t count);
void cot_store_write_strings(cot_store *store, const char *name, char *const *strings,
                             size_t count);
/* As NAME/offsets and NAME/values. */
void cot_store_write_lists(cot_store *store, const char *name, const cot_lists *lists);
/* Single values, as datasets without dimensions. */
void cot_store_write_count(cot_store *store, const char *name, uint64_t value);
void cot_store_write_real(cot_store *store, const char *name, double value);
void cot_store_write_text(cot_store *store, const char *name, const char *text);

/* One field of an array of structs, stored as the dataset GROUP/NAME. */
typedef struct {
    const char *name; /* NULL ends a list */
    cot_store_type type;
    size_t offset;
} cot_store_field;

void cot_store_write_records(cot_store *store, const char *group, const cot_store_field *fields,
                             const void *records, size_t record_size, size_t count);
void *cot_store_read_records(cot_store *store, const char *group, const cot_store_field *fields,
                             size_t record_size, size_t expected_count);

bool cot_store_has(const cot_store *store, const char *name);
/* The length of the first dimension. */
size_t cot_store_rows(cot_store *store, const char *name);

/* Readers give 0 or NULL on failure. What they allocate is one block, released with free(). */
void *cot_store_read(cot_store *store, const char *name, cot_store_type type,
                     size_t expected_count);
/* Reads `count` values of a one-dimensional array, from `first` on, without touching the rest. */
void cot_store_read_slice(cot_store *store, const char *name, cot_store_type type, size_t first,
                          size_t count, void *values);
char **cot_store_read_strings(cot_store *store, const char *name, size_t expected_count);
/* Checks the offsets, and that each value is below `value_limit`. */
void cot_store_read_lists(cot_store *store, const char *name, uint32_t value_limit,
                          cot_lists *lists);
uint64_t cot_store_read_count(cot_store *store, const char *name);
double cot_store_read_real(cot_store *store, const char *name);
char *cot_store_read_text(cot_store *store, const char *name);

#endif
