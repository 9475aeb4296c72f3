#include "base/input.h"

#include "base/error.h"
#include "base/memory.h"

#include <fcntl.h>
#include <inttypes.h>
#include <isa-l/igzip_lib.h>
#include <stdlib.h>
#include <unistd.h>
#include <utf8proc.h>

enum { CHUNK_BYTES = 128 << 10, INFLATED_BYTES = 512 << 10 };

/* PubMed's XML inflates about tenfold and a matrix of mostly zeros fiftyfold; one repeated byte, a
 * thousandfold. */
enum { MAX_INFLATION = 300, FREELY_INFLATED_BYTES = 128 << 20 };

struct cot_input {
    char *path;
    int descriptor;
    const char *text; /* what is left of it, in place of a file */
    uint64_t file_position, inflated_bytes, line_number;
    char *data; /* unread bytes are data[start, end) */
    size_t start, end, capacity;
    bool at_end, compressed;
    struct inflate_state inflater;
    uint8_t packed[CHUNK_BYTES];
};

/* Fills `bytes` unless the file ends first. */
static cot_status read_file(cot_input *input, void *bytes, size_t wanted, size_t *got,
                            cot_error *err)
{
    *got = input->text ? strnlen(input->text, wanted) : 0;
    if (input->text) {
        memcpy(bytes, input->text, *got);
        input->text += *got;
    }
    while (!input->text && *got < wanted) {
        const ssize_t count = read(input->descriptor, (char *)bytes + *got, wanted - *got);
        if (count == 0)
            break;
        if (count > 0)
            *got += (size_t)count;
        else if (errno != EINTR)
            return cot_fail_system(err, "read", input->path);
    }
    input->file_position += *got;
    return COT_OK;
}

static cot_status inflate_some(cot_input *input, size_t room, size_t *got, cot_error *err)
{
    struct inflate_state *inflater = &input->inflater;
    for (*got = 0; *got == 0;) {
        if (inflater->avail_in == 0) {
            size_t count = 0;
            if (read_file(input, input->packed, sizeof input->packed, &count, err) != COT_OK)
                return err->status;
            inflater->next_in = input->packed;
            inflater->avail_in = (uint32_t)count;
        }
        const bool file_ended = inflater->avail_in == 0;
        if (inflater->block_state == ISAL_BLOCK_FINISH) {
            if (file_ended)
                return COT_OK;
            isal_inflate_reset(inflater); /* another gzip member follows */
            inflater->crc_flag = ISAL_GZIP;
        }
        inflater->next_out = (uint8_t *)input->data + input->end;
        inflater->avail_out = (uint32_t)room;
        if (isal_inflate(inflater) != ISAL_DECOMP_OK)
            return cot_fail(err, COT_ERR_INPUT, "%s: damaged gzip data near byte %" PRIu64,
                            input->path, input->file_position - inflater->avail_in);
        *got = room - inflater->avail_out;
        if (*got == 0 && file_ended && inflater->block_state != ISAL_BLOCK_FINISH)
            return cot_fail(err, COT_ERR_INPUT,
                            "%s: truncated gzip file, cut off at byte %" PRIu64
                            "; copy or download it again",
                            input->path, input->file_position);
    }
    input->inflated_bytes += *got;
    const uint64_t packed_bytes = input->file_position - inflater->avail_in;
    if (input->inflated_bytes > COT_MAX(FREELY_INFLATED_BYTES, MAX_INFLATION * packed_bytes))
        return cot_fail(err, COT_ERR_LIMIT,
                        "%s: its first %" PRIu64 " bytes inflate more than %d times; if the file "
                        "is sound, unpack it first",
                        input->path, packed_bytes, MAX_INFLATION);
    return COT_OK;
}

cot_status cot_input_peek(cot_input *input, size_t wanted, cot_window *window, cot_error *err)
{
    while (input->end - input->start < wanted && !input->at_end) {
        if (input->start > 0) {
            input->end -= input->start;
            memmove(input->data, input->data + input->start, input->end);
            input->start = 0;
        }
        if (!COT_RESERVE(input->data, input->capacity,
                         input->end + INFLATED_BYTES + COT_WINDOW_PADDING))
            return cot_fail_memory(err);
        size_t got = 0;
        const cot_status status =
            input->compressed ? inflate_some(input, INFLATED_BYTES, &got, err)
                              : read_file(input, input->data + input->end, CHUNK_BYTES, &got, err);
        if (status != COT_OK)
            return status;
        input->end += got;
        memset(input->data + input->end, 0, COT_WINDOW_PADDING);
        input->at_end = got == 0;
    }
    *window = (cot_window){input->data + input->start, input->end - input->start, input->at_end};
    return COT_OK;
}

void cot_input_skip(cot_input *input, size_t count)
{
    input->start += count;
}

static bool starts_with(cot_window window, const char *magic)
{
    return strncmp(window.data, magic, strlen(magic)) == 0;
}

static cot_status read_opening(cot_input *input, cot_error *err)
{
    cot_window window;
    if (cot_input_peek(input, 1, &window, err) != COT_OK)
        return err->status;
    if (starts_with(window, "\x1f\x8b")) {
        isal_inflate_init(&input->inflater);
        input->inflater.crc_flag = ISAL_GZIP;
        input->inflater.next_in = memcpy(input->packed, window.data, window.length);
        input->inflater.avail_in = (uint32_t)window.length;
        input->compressed = true;
        input->end = 0;
        if (cot_input_peek(input, 4, &window, err) != COT_OK)
            return err->status;
    }
    if (starts_with(window, "\xff\xfe") || starts_with(window, "\xfe\xff"))
        return cot_fail(err, COT_ERR_INPUT, "%s: the text is UTF-16; save it as UTF-8",
                        input->path);
    if (starts_with(window, "PK\x03\x04"))
        return cot_fail(err, COT_ERR_INPUT,
                        "%s: this is a zip archive or an Excel workbook; unpack it, or save the "
                        "sheet as CSV UTF-8",
                        input->path);
    if (starts_with(window, "\xef\xbb\xbf"))
        cot_input_skip(input, 3);
    return COT_OK;
}

static cot_status open_input(const char *path, const char *text, cot_input **opened, cot_error *err)
{
    *opened = NULL;
    cot_input *input = cot_alloc(1, sizeof *input);
    if (!input)
        return cot_fail_memory(err);
    input->path = strdup(path);
    input->text = text;
    input->descriptor = text                     ? -1
                        : strcmp(path, "-") == 0 ? dup(STDIN_FILENO)
                                                 : open(path, O_RDONLY | O_CLOEXEC);
    const cot_status status = !text && input->descriptor < 0 ? cot_fail_system(err, "open", path)
                              : !input->path                 ? cot_fail_memory(err)
                                                             : read_opening(input, err);
    if (status == COT_OK)
        *opened = input;
    else
        cot_input_close(input);
    return status;
}

cot_status cot_input_open(const char *path, cot_input **input, cot_error *err)
{
    return open_input(path, NULL, input, err);
}

cot_status cot_input_from_text(const char *name, const char *text, cot_input **input,
                               cot_error *err)
{
    return open_input(name, text, input, err);
}

void cot_input_close(cot_input *input)
{
    if (!input)
        return;
    if (input->descriptor >= 0)
        close(input->descriptor);
    free(input->path);
    free(input->data);
    free(input);
}

cot_status cot_input_mended_line(cot_input *input, cot_line *line, cot_error *err)
{
    cot_window window;
    size_t length = 0;
    do { /* one byte past the line's end tells CR from CRLF */
        if (length > COT_MAX_LINE_BYTES)
            return cot_fail(err, COT_ERR_LIMIT, "%s:%" PRIu64 ": a line is longer than %zu MiB",
                            input->path, input->line_number + 1, COT_MAX_LINE_BYTES >> 20);
        if (cot_input_peek(input, length + 2, &window, err) != COT_OK)
            return err->status;
        length += strcspn(window.data + length, "\r\n");
    } while (length + 2 > window.length && !window.at_end);

    if (window.length == 0) {
        *line = (cot_line){.number = input->line_number};
        return COT_OK;
    }
    char *text = input->data + input->start;
    const size_t ending =
        text[length] == '\r' && text[length + 1] == '\n' ? 2 : length < window.length;
    *line = (cot_line){text, length, ++input->line_number, cot_mend_utf8(text, length)};
    const cot_status status = /* the line may have stopped at a NUL */
        cot_require_utf8(text + length, ending, input->path, line->number, err);
    text[length] = '\0';
    cot_input_skip(input, length + ending);
    return status;
}

cot_status cot_check_line(const cot_input *input, const cot_line *line, cot_error *err)
{
    return cot_require_utf8(&line->fault, line->fault != 0, input->path, line->number, err);
}

cot_status cot_input_line(cot_input *input, cot_line *line, cot_error *err)
{
    const cot_status status = cot_input_mended_line(input, line, err);
    return status == COT_OK ? cot_check_line(input, line, err) : status;
}

const char *cot_input_path(const cot_input *input)
{
    return input->path;
}

uint64_t cot_input_file_position(const cot_input *input)
{
    return input->file_position;
}

size_t cot_utf8_length(const char *text, size_t length)
{
    const uint8_t *bytes = (const uint8_t *)text;
    for (size_t at = 0; at < length;) {
        utf8proc_int32_t character = bytes[at];
        const utf8proc_ssize_t width =
            character < 0x80
                ? 1
                : utf8proc_iterate(bytes + at, (utf8proc_ssize_t)(length - at), &character);
        if (width < 0 || character == 0)
            return at;
        at += (size_t)width;
    }
    return length;
}

char cot_mend_utf8(char *text, size_t length)
{
    size_t at = cot_is_ascii(text, length) ? length : cot_utf8_length(text, length);
    if (at == length)
        return 0;
    const char first = text[at];
    for (; at < length; at += cot_utf8_length(text + at, length - at))
        text[at] = '?';
    return first;
}

cot_status cot_require_utf8(const char *text, size_t length, const char *path, uint64_t line,
                            cot_error *err)
{
    const size_t sound = cot_is_ascii(text, length) ? length : cot_utf8_length(text, length);
    if (sound == length)
        return COT_OK;
    return cot_fail(err, COT_ERR_INPUT,
                    "%s:%" PRIu64
                    ": byte 0x%02x is not UTF-8 text; save the file with the encoding UTF-8",
                    path, line, (uint8_t)text[sound]);
}
