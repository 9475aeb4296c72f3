/* Writing JSON straight into a buffer. For a report of 13 MB, Jansson's tree takes seven times as
 * long and eight times the memory (122 MB). */
#ifndef COT_REPORT_JSON_H
#define COT_REPORT_JSON_H

#include "base/buffer.h"

#include <stdint.h>

/* Each call adds the comma that it needs. `key` is a plain word inside an object, and NULL inside
 * an array or at the top. Test the buffer's `failed` once at the end. */

/* `bracket` is '{' or '[' to open, and '}' or ']' to close. */
void cot_json_open(cot_buffer *json, const char *key, char bracket);
void cot_json_close(cot_buffer *json, char bracket);

void cot_json_bool(cot_buffer *json, const char *key, bool value);
void cot_json_integer(cot_buffer *json, const char *key, int64_t value);
/* Whole numbers in full and others to six digits; null if not finite. */
void cot_json_number(cot_buffer *json, const char *key, double value);
/* NULL gives null. Bytes that are not UTF-8 become U+FFFD. */
void cot_json_string(cot_buffer *json, const char *key, const char *text);
void cot_json_text(cot_buffer *json, const char *key, const char *text, size_t length);

/* Whole arrays. COT_NONE becomes -1. */
void cot_json_integers(cot_buffer *json, const char *key, const uint32_t *values, size_t count);
void cot_json_numbers(cot_buffer *json, const char *key, const double *values, size_t count);
void cot_json_strings(cot_buffer *json, const char *key, char *const *texts, size_t count);

/* An array whose items are written on all threads, `piece_size` at a time. For each number below
 * `count`, `write` adds any number of values. */
void cot_json_array(cot_buffer *json, const char *key, size_t count, size_t piece_size,
                    void (*write)(cot_buffer *json, const void *context, size_t number),
                    const void *context);

/* Adds a finished value that was written to a buffer of its own, and passes on its failure. */
void cot_json_value(cot_buffer *json, const char *key, const cot_buffer *value);

#endif
