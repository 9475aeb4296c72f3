/* Reading a file, plain or gzip, through a sliding window. "-" is standard input. */
#ifndef COT_BASE_INPUT_H
#define COT_BASE_INPUT_H

#include <coterie/status.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define COT_MAX_LINE_BYTES ((size_t)16 << 20)

enum { COT_WINDOW_PADDING = 128 };

typedef struct cot_input cot_input;

/* Borrowed until the next call on its input. COT_WINDOW_PADDING NULs follow the last byte. */
typedef struct {
    const char *data;
    size_t length;
    bool at_end; /* nothing follows these bytes */
} cot_window;

/* Skips a UTF-8 byte-order mark; refuses UTF-16 and zip files by name. */
COT_MUST_USE cot_status cot_input_open(const char *path, cot_input **input, cot_error *err);
/* The same for text in memory, which it borrows. Messages call it `name`. */
COT_MUST_USE cot_status cot_input_from_text(const char *name, const char *text, cot_input **input,
                                            cot_error *err);
void cot_input_close(cot_input *input);

/* Shows at least `wanted` unread bytes, or all that remain, and consumes none. */
COT_MUST_USE cot_status cot_input_peek(cot_input *input, size_t wanted, cot_window *window,
                                       cot_error *err);
/* Consumes the first `count` bytes of the last window. */
void cot_input_skip(cot_input *input, size_t count);

typedef struct {
    char *text; /* NULL at the end of the input; may be changed, and lasts until the next call */
    size_t length;
    uint64_t number; /* from 1 */
    char fault;      /* its first byte that was not UTF-8, or 0 */
} cot_line;

/* The next line without its LF, CRLF or CR, checked to be UTF-8. */
COT_MUST_USE cot_status cot_input_line(cot_input *input, cot_line *line, cot_error *err);
/* For files of which only some lines are used: mends the line, and leaves the check for later. */
COT_MUST_USE cot_status cot_input_mended_line(cot_input *input, cot_line *line, cot_error *err);
COT_MUST_USE cot_status cot_check_line(const cot_input *input, const cot_line *line,
                                       cot_error *err);

const char *cot_input_path(const cot_input *input);
/* Bytes taken from the file so far, before decompression: for progress. */
uint64_t cot_input_file_position(const cot_input *input);

/* Whether no byte is NUL or beyond ASCII. */
static inline bool cot_is_ascii(const char *text, size_t length)
{
    uint8_t seen = 0;
    for (size_t i = 0; i < length; i++)
        seen |= (uint8_t)(text[i] | (text[i] - 1));
    return seen < 0x80;
}

/* How many of the first bytes are UTF-8 without a NUL. */
size_t cot_utf8_length(const char *text, size_t length);

/* Puts a ? for each byte that is not UTF-8, and returns the first of them, or 0. */
char cot_mend_utf8(char *text, size_t length);

/* Fails with COT_ERR_INPUT, naming the place, unless the bytes are UTF-8 without a NUL. */
COT_MUST_USE cot_status cot_require_utf8(const char *text, size_t length, const char *path,
                                         uint64_t line, cot_error *err);

#endif
