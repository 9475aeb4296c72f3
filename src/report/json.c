#include "report/json.h"

#include "base/memory.h"
#include "base/share.h"

#include <coterie/lists.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <utf8proc.h>

static void start_value(cot_buffer *json, const char *key)
{
    if (json->length > 0) {
        const char last = json->data[json->length - 1];
        if (last != '[' && last != '{')
            cot_buffer_append(json, ",", 1);
    }
    if (key) {
        cot_buffer_append(json, "\"", 1);
        cot_buffer_append_text(json, key);
        cot_buffer_append(json, "\":", 2);
    }
}

static void add_literal(cot_buffer *json, const char *key, const char *literal)
{
    start_value(json, key);
    cot_buffer_append_text(json, literal);
}

void cot_json_open(cot_buffer *json, const char *key, char bracket)
{
    start_value(json, key);
    cot_buffer_append(json, &bracket, 1);
}

void cot_json_close(cot_buffer *json, char bracket)
{
    cot_buffer_append(json, &bracket, 1);
}

void cot_json_bool(cot_buffer *json, const char *key, bool value)
{
    add_literal(json, key, value ? "true" : "false");
}

void cot_json_integer(cot_buffer *json, const char *key, int64_t value)
{
    char digits[24];
    size_t start = sizeof digits;
    uint64_t rest = value < 0 ? -(uint64_t)value : (uint64_t)value;
    do
        digits[--start] = (char)('0' + rest % 10);
    while ((rest /= 10) > 0);
    if (value < 0)
        digits[--start] = '-';
    start_value(json, key);
    cot_buffer_append(json, digits + start, sizeof digits - start);
}

void cot_json_number(cot_buffer *json, const char *key, double value)
{
    if (!isfinite(value)) {
        add_literal(json, key, "null");
    } else if (fabs(value) < 0x1p53 && value == (double)(int64_t)value) {
        cot_json_integer(json, key, (int64_t)value);
    } else {
        char text[32];
        snprintf(text, sizeof text, "%.6g", value);
        /* A program that links the library may have set a locale. */
        char *comma = strchr(text, ',');
        if (comma)
            *comma = '.';
        add_literal(json, key, text);
    }
}

/* The bytes of the character at `text` if it may stand in a string as it is, or else 0. */
static size_t plain_length(const unsigned char *text, size_t length)
{
    if (*text < 0x80)
        return *text >= ' ' && *text != '"' && *text != '\\';
    utf8proc_int32_t character;
    const utf8proc_ssize_t size = utf8proc_iterate(text, (utf8proc_ssize_t)length, &character);
    return size > 0 ? (size_t)size : 0;
}

void cot_json_text(cot_buffer *json, const char *key, const char *text, size_t length)
{
    const unsigned char *bytes = (const unsigned char *)text;
    add_literal(json, key, "\"");
    size_t written = 0;
    for (size_t at = 0; at < length;) {
        const size_t plain = plain_length(bytes + at, length - at);
        if (plain > 0) {
            at += plain;
            continue;
        }
        cot_buffer_append(json, bytes + written, at - written);
        cot_buffer_format(json, "\\u%04x", bytes[at] < 0x80 ? bytes[at] : 0xfffd);
        written = ++at;
    }
    cot_buffer_append(json, bytes + written, length - written);
    cot_buffer_append(json, "\"", 1);
}

void cot_json_string(cot_buffer *json, const char *key, const char *text)
{
    if (text)
        cot_json_text(json, key, text, strlen(text));
    else
        add_literal(json, key, "null");
}

void cot_json_integers(cot_buffer *json, const char *key, const uint32_t *values, size_t count)
{
    cot_json_open(json, key, '[');
    for (size_t i = 0; i < count; i++)
        cot_json_integer(json, NULL, values[i] == COT_NONE ? -1 : (int64_t)values[i]);
    cot_json_close(json, ']');
}

void cot_json_numbers(cot_buffer *json, const char *key, const double *values, size_t count)
{
    cot_json_open(json, key, '[');
    for (size_t i = 0; i < count; i++)
        cot_json_number(json, NULL, values[i]);
    cot_json_close(json, ']');
}

void cot_json_strings(cot_buffer *json, const char *key, char *const *texts, size_t count)
{
    cot_json_open(json, key, '[');
    for (size_t i = 0; i < count; i++)
        cot_json_string(json, NULL, texts[i]);
    cot_json_close(json, ']');
}

typedef struct {
    void (*write)(cot_buffer *json, const void *context, size_t number);
    const void *context;
    struct array_part {
        cot_buffer json;
        size_t start; /* in `joined` */
    } * parts;
    char *joined;
} shared_array;

static void write_part(void *context, cot_piece piece)
{
    const shared_array *array = context;
    cot_buffer json = {0};
    for (size_t i = piece.first; i < piece.end; i++)
        array->write(&json, array->context, i);
    array->parts[piece.number].json = json;
}

static void join_parts(void *context, cot_piece piece)
{
    const shared_array *array = context;
    for (struct array_part *part = array->parts + piece.first; part < array->parts + piece.end;
         part++) {
        if (array->joined && part->json.length > 0) {
            memcpy(array->joined + part->start, part->json.data, part->json.length);
            if (part->start > 0)
                array->joined[part->start - 1] = ',';
        }
        cot_buffer_free(&part->json);
    }
}

void cot_json_array(cot_buffer *json, const char *key, size_t count, size_t piece_size,
                    void (*write)(cot_buffer *json, const void *context, size_t number),
                    const void *context)
{
    enum { PARTS_AT_ONCE = 8 };
    const size_t part_count = cot_piece_count(count, piece_size);
    shared_array array = {write, context, cot_alloc(part_count, sizeof *array.parts)};
    if (!array.parts) {
        json->failed = true;
        return;
    }
    cot_share(count, piece_size, write_part, &array);
    size_t length = 0;
    for (struct array_part *part = array.parts; part < array.parts + part_count; part++) {
        json->failed |= part->json.failed;
        part->start = length + (length > 0 && part->json.length > 0);
        length = part->start + part->json.length;
    }
    cot_json_open(json, key, '[');
    array.joined = cot_buffer_extend(json, length + 1);
    cot_share(part_count, PARTS_AT_ONCE, join_parts, &array);
    if (array.joined)
        array.joined[length] = ']';
    free(array.parts);
}

void cot_json_value(cot_buffer *json, const char *key, const cot_buffer *value)
{
    start_value(json, key);
    cot_buffer_append(json, value->data, value->length);
    json->failed |= value->failed;
}
