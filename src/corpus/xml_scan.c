/* Two passes over each batch. The first lists where the tags start and checks all characters and
 * references; the second checks and matches the tags. Compiled once for each instruction set. */
#include "corpus/xml_scan.h"

#include "base/memory.h"
#include "text/byte_vector.h"

#include <utf8proc.h>

#ifndef SCAN_FUNCTION
#define SCAN_FUNCTION cot_xml_scan_portable
#endif

enum {
    BLOCK_BYTES = 64,
    NAME_BYTES = 32,  /* the longest name */
    LOOKAHEAD = 1024, /* a batch ends this far before the window, so its last tag is whole */
    MAX_ATTRIBUTES = 8,
};

static bool is_xml_character(int32_t code)
{
    return code < ' ' ? code == '\t' || code == '\n' || code == '\r'
                      : code < 0xd800 || (code >= 0xe000 && code < 0xfffe) ||
                            (code >= 0x10000 && code <= 0x10ffff);
}

/* The length of the reference that starts at this '&', or 0 if it is not a plain one. */
static size_t read_reference(const char *at, int32_t *code)
{
    if (at[1] != '#') {
        static const struct {
            char text[7];
            uint8_t length, code;
        } named[] = {{"&amp;", 5, '&'},
                     {"&lt;", 4, '<'},
                     {"&gt;", 4, '>'},
                     {"&quot;", 6, '"'},
                     {"&apos;", 6, '\''}};
        for (size_t i = 0; i < COT_COUNT(named); i++) {
            *code = named[i].code;
            if (at[1] == named[i].text[1] && memcmp(at, named[i].text, named[i].length) == 0)
                return named[i].length;
        }
        return 0;
    }
    const bool hexadecimal = at[2] == 'x';
    size_t length = 2U + hexadecimal;
    for (*code = 0; length < 10; length++) {
        const int digit = at[length] - '0', letter = (at[length] | 0x20) - 'a';
        if (digit >= 0 && digit < 10)
            *code = *code * (hexadecimal ? 16 : 10) + digit;
        else if (hexadecimal && letter >= 0 && letter < 6)
            *code = *code * 16 + 10 + letter;
        else
            break;
    }
    return at[length] == ';' && is_xml_character(*code) ? length + 1 : 0;
}

/* Checks a byte that is neither printable ASCII nor a line feed, or is '&' or ']'. */
static bool is_sound(cot_xml_scanner *scanner, uint32_t position)
{
    const char *at = scanner->window.data + position;
    int32_t code = (uint8_t)*at;
    if (position < scanner->character_end)
        return true;
    if (*at == ']')
        return at[1] != ']' || at[2] != '>';
    if (*at == '&')
        return read_reference(at, &code) > 0;
    if (code >= 0x80) {
        const utf8proc_ssize_t width = utf8proc_iterate((const uint8_t *)at, 4, &code);
        if (width < 0)
            return false;
        scanner->character_end = position + (uint32_t)width;
    }
    return is_xml_character(code);
}

/* Consumes the finished records and reads on. `depth` elements are open. */
static cot_status move_window(cot_xml_scanner *scanner, size_t depth, cot_error *err)
{
    const uint32_t shift = scanner->record_start;
    cot_input_skip(scanner->input, shift);
    for (size_t i = 0; i < depth; i++)
        scanner->open[i].name -= shift;
    scanner->indexed -= shift;
    scanner->character_end -= COT_MIN(shift, scanner->character_end);
    scanner->record_start = 0;
    return cot_input_peek(scanner->input, scanner->indexed + COT_XML_BATCH_BYTES + LOOKAHEAD,
                          &scanner->window, err);
}

/* The bytes that need a closer look. */
static inline byte_vector suspect_bytes(byte_vector bytes)
{
    return ((bytes < ' ') ^ (bytes == '\n')) | (bytes == '&') | (bytes == ']');
}

/* Also lists the blocks that hold a suspect byte. Free of calls and of unpredictable branches, so
 * that its constants stay in registers. */
__attribute__((noinline)) static size_t list_tags(cot_xml_scanner *scanner, uint32_t *suspects)
{
    const char *data = scanner->window.data;
    const uint32_t start = scanner->indexed,
                   end = COT_MIN(start + COT_XML_BATCH_BYTES, (uint32_t)scanner->window.length + 1);
    uint32_t *listed = scanner->tags, position = start;
    size_t suspect_count = 0;
    byte_vector newlines[BLOCK_BYTES / VECTOR_BYTES] = {0}; /* no lane counts past 64 */
    for (; position < end; position += BLOCK_BYTES) {
        uint64_t tags = 0;
        byte_vector odd = {0};
        for (unsigned lane = 0; lane < BLOCK_BYTES; lane += VECTOR_BYTES) {
            const byte_vector bytes = load_bytes(data + position + lane);
            tags |= (uint64_t)lane_bits(bytes == '<') << lane;
            newlines[lane / VECTOR_BYTES] -= bytes == '\n';
            odd |= suspect_bytes(bytes);
        }
        suspects[suspect_count] = position;
        suspect_count += lane_bits(odd) != 0;
        uint32_t *slot = listed;
        listed += count_bits(tags);
        do { /* four at a time, wanted or not */
            for (int i = 0; i < 4; i++, tags &= tags - 1)
                *slot++ = position + lowest_bit(tags);
        } while (tags);
    }
    uint8_t counts[BLOCK_BYTES];
    memcpy(counts, newlines, sizeof counts);
    uint32_t lines = 0;
    for (size_t i = 0; i < sizeof counts; i++)
        lines += counts[i];
    scanner->line += lines;
    scanner->indexed = position;
    scanner->next_tag = 0;
    scanner->tag_count = (uint32_t)(listed - scanner->tags);
    return suspect_count;
}

/* Takes back the part of the batch from `position` on. */
static void block_at(cot_xml_scanner *scanner, uint32_t position)
{
    scanner->line -=
        cot_count_newlines(scanner->window.data + position, scanner->indexed - position);
    scanner->indexed = position;
    while (scanner->tag_count > 0 && scanner->tags[scanner->tag_count - 1] > position)
        scanner->tag_count--;
    scanner->blocked = true;
}

/* The first pass. The NULs after the last byte of the input block it like any control character. */
static void index_batch(cot_xml_scanner *scanner)
{
    uint32_t suspects[COT_XML_BATCH_BYTES / BLOCK_BYTES];
    const size_t count = list_tags(scanner, suspects);
    for (size_t i = 0; i < count; i++) {
        const char *block = scanner->window.data + suspects[i];
        uint64_t bits = 0;
        for (unsigned lane = 0; lane < BLOCK_BYTES; lane += VECTOR_BYTES)
            bits |= (uint64_t)lane_bits(suspect_bytes(load_bytes(block + lane))) << lane;
        for (; bits; bits &= bits - 1) {
            const uint32_t position = suspects[i] + lowest_bit(bits);
            if (!is_sound(scanner, position)) {
                block_at(scanner, position);
                return;
            }
        }
    }
}

/* The leading letters and colons; NAME_BYTES stands for any more. */
static inline uint32_t name_length(const char *at)
{
    uint64_t inside = 0;
    for (unsigned lane = 0; lane < NAME_BYTES; lane += VECTOR_BYTES) {
        const byte_vector bytes = load_bytes(at + lane), lower = bytes | 0x20;
        inside |= (uint64_t)lane_bits(((lower > '`') & (lower < '{')) | (bytes == ':')) << lane;
    }
    return (uint32_t)__builtin_ctzll(~inside);
}

static inline bool same_name(const char *left, const char *right, uint32_t length)
{
    uint64_t same = 0;
    for (unsigned lane = 0; lane < NAME_BYTES; lane += VECTOR_BYTES)
        same |= (uint64_t)lane_bits(load_bytes(left + lane) == load_bytes(right + lane)) << lane;
    return (uint32_t)__builtin_ctzll(~same) >= length;
}

/* The first quote, '<' or NUL. */
static inline const char *value_end(const char *at)
{
    for (;; at += VECTOR_BYTES) {
        const byte_vector bytes = load_bytes(at);
        const uint32_t ends = lane_bits((bytes == '"') | (bytes == '<') | (bytes == 0));
        if (ends)
            return at + __builtin_ctz(ends);
    }
}

/* Whether the text stands for itself: it has no reference, line break or tab. */
static inline bool is_literal(const char *at, const char *end)
{
    for (;; at += VECTOR_BYTES) {
        const byte_vector bytes = load_bytes(at);
        const uint32_t marks = lane_bits((bytes == '&') | ((bytes & -' ') == 0));
        if (marks || end - at <= VECTOR_BYTES)
            return at + lowest_bit(marks) >= end;
    }
}

static inline bool is_named(const cot_xml_name *wanted, const char *name, uint32_t length)
{
    return wanted->length == length && same_name(wanted->text, name, length);
}

/* Takes what follows an element's name, and returns where its attributes end, or NULL. */
static inline const char *read_attributes(const char *at, const cot_xml_name *wanted,
                                          cot_xml_span *values)
{
    cot_xml_span names[MAX_ATTRIBUTES];
    for (size_t count = 0; *at == ' '; count++) {
        const char *name = at + 1;
        const uint32_t length = name_length(name);
        if (length == 0)
            return name;
        if (name[length] != '=' || name[length + 1] != '"' || count == MAX_ATTRIBUTES)
            return NULL;
        for (size_t i = 0; i < count; i++)
            if (names[i].length == length && same_name(names[i].text, name, length))
                return NULL;
        names[count] = (cot_xml_span){name, length};
        const char *text = name + length + 2, *end = value_end(text);
        if (*end != '"')
            return NULL;
        for (int i = 0; wanted && i < COT_XML_ATTRIBUTES; i++) {
            if (!is_named(&wanted[i], name, length))
                continue;
            if (!is_literal(text, end)) /* expat would rewrite it */
                return NULL;
            values[i] = (cot_xml_span){text, (size_t)(end - text)};
        }
        at = end + 1;
    }
    return at;
}

static void pass_text(cot_xml_record *record, cot_xml_role role, const char *at, const char *end)
{
    for (const char *mark; (mark = memchr(at, '&', (size_t)(end - at)));) {
        cot_xml_record_text(record, role, at, (size_t)(mark - at));
        int32_t code = 0;
        at = mark + read_reference(mark, &code);
        uint8_t encoded[4];
        const size_t width = (size_t)utf8proc_encode_char(code, encoded);
        cot_xml_record_text(record, role, (const char *)encoded, width);
    }
    cot_xml_record_text(record, role, at, (size_t)(end - at));
}

/* The second pass's place in a record. The root is not counted among the open elements. */
typedef struct {
    size_t depth, used_depth; /* the first `used_depth` open elements are not ignored */
    uint32_t text_start;      /* after the last tag that was used */
    cot_xml_role roles[COT_XML_MAX_DEPTH + 1]; /* by depth, from the root */
} place;

typedef enum { SCAN_ON, SCAN_DONE, SCAN_DECLINE } scan_outcome;

/* Most of a record: passes tags until the ignored elements are closed or the batch ends. */
__attribute__((noinline)) static scan_outcome pass_ignored(cot_xml_scanner *scanner, place *here)
{
    const char *data = scanner->window.data;
    const uint32_t *tag = scanner->tags + scanner->next_tag,
                   *last = scanner->tags + scanner->tag_count;
    cot_xml_element *open = scanner->open + here->depth;
    const cot_xml_element *used = scanner->open + here->used_depth,
                          *deepest = scanner->open + COT_XML_MAX_DEPTH - 1;
    for (; tag < last && open > used; tag++) {
        const char *name = data + *tag + 1;
        if (*name == '/') {
            open--;
            if (!same_name(name + 1, data + open->name, open->length) ||
                name[open->length + 1] != '>')
                return SCAN_DECLINE;
            continue;
        }
        const uint32_t length = name_length(name);
        if (length == 0 || open == deepest)
            return SCAN_DECLINE;
        *open++ = (cot_xml_element){*tag + 1, length};
        if (name[length] == '>')
            continue;
        const char *end = read_attributes(name + length, NULL, NULL);
        if (!end || end[*end == '/'] != '>')
            return SCAN_DECLINE;
        open -= *end == '/';
    }
    here->depth = (size_t)(open - scanner->open);
    if (open == used) /* text may follow this end tag */
        here->text_start = tag[-1] + open->length + 3;
    scanner->next_tag = (uint32_t)(tag - scanner->tags);
    return SCAN_ON;
}

/* Most fields are bare text up to their end tag, and need no gathering. Takes such a one whole and
 * returns that tag's '>', or else NULL. */
static inline const char *take_bare_field(cot_xml_scanner *scanner, cot_xml_record *record,
                                          cot_xml_role role, cot_xml_span name, const char *text,
                                          const cot_xml_span *values)
{
    if (!cot_xml_role_is_field(role) || scanner->next_tag == scanner->tag_count)
        return NULL;
    const char *tag = scanner->window.data + scanner->tags[scanner->next_tag];
    if (tag[1] != '/' || !same_name(tag + 2, name.text, (uint32_t)name.length) ||
        tag[2 + name.length] != '>' || *text == ' ' || tag[-1] == ' ' || !is_literal(text, tag))
        return NULL;
    scanner->next_tag++;
    cot_xml_record_field(record, role, values, (cot_xml_span){text, (size_t)(tag - text)});
    return tag + 2 + name.length;
}

/* One tag inside an element that is used. */
static scan_outcome take_tag(cot_xml_scanner *scanner, place *here, cot_xml_record *record)
{
    const char *data = scanner->window.data, *name = data + scanner->tags[scanner->next_tag++] + 1;
    cot_xml_role role = here->roles[here->depth];
    if (cot_xml_role_holds_text(role))
        pass_text(record, role, data + here->text_start, name - 1);

    const char *end = NULL;
    if (*name == '/') {
        if (here->depth == 0)
            return SCAN_DECLINE;
        const cot_xml_element element = scanner->open[--here->depth];
        end = name + 1 + element.length;
        if (!same_name(name + 1, data + element.name, element.length) || *end != '>')
            return SCAN_DECLINE;
        here->used_depth--;
        cot_xml_record_close(record, role);
    } else {
        const uint32_t length = name_length(name);
        role = cot_xml_child_role(role, name, length);
        cot_xml_span values[COT_XML_ATTRIBUTES] = {0};
        end = read_attributes(name + length, cot_xml_role_attributes(role), values);
        if (length == 0 || !end || end[*end == '/'] != '>' ||
            here->depth == COT_XML_MAX_DEPTH - 1 || (role == COT_XML_IGNORED && here->depth == 0))
            return SCAN_DECLINE;
        const char *field_end = *end == '>'
                                    ? take_bare_field(scanner, record, role,
                                                      (cot_xml_span){name, length}, end + 1, values)
                                    : NULL;
        if (role != COT_XML_IGNORED && !field_end)
            cot_xml_record_open(record, role, values);
        if (field_end) {
            end = field_end;
        } else if (*end == '/') {
            end++;
            if (role != COT_XML_IGNORED)
                cot_xml_record_close(record, role);
        } else {
            scanner->open[here->depth++] = (cot_xml_element){(uint32_t)(name - data), length};
            here->roles[here->depth] = role;
            here->used_depth += role != COT_XML_IGNORED;
        }
    }
    here->text_start = (uint32_t)(end + 1 - data);
    if (here->depth > 0)
        return SCAN_ON;
    /* Only an end tag is sure to hold nothing that the first pass has yet to check. */
    return record->problem || *name != '/' ? SCAN_DECLINE : SCAN_DONE;
}

cot_status SCAN_FUNCTION(cot_xml_scanner *scanner, cot_xml_record *record, bool *declined,
                         cot_error *err)
{
    place here;
    here.depth = here.used_depth = here.text_start = 0;
    here.roles[0] = COT_XML_SET;
    scan_outcome outcome = SCAN_ON;
    while (outcome == SCAN_ON) {
        if (scanner->next_tag < scanner->tag_count) {
            outcome = here.depth > here.used_depth ? pass_ignored(scanner, &here)
                                                   : take_tag(scanner, &here, record);
        } else if (scanner->blocked ||
                   scanner->indexed > scanner->record_start + COT_MAX_RECORD_BYTES) {
            outcome = SCAN_DECLINE;
        } else {
            here.text_start -= scanner->record_start;
            if (move_window(scanner, here.depth, err) != COT_OK)
                return err->status;
            index_batch(scanner);
        }
    }
    *declined = outcome == SCAN_DECLINE;
    if (*declined) {
        scanner->line -= cot_count_newlines(scanner->window.data + scanner->record_start,
                                            scanner->indexed - scanner->record_start);
        cot_input_skip(scanner->input, scanner->record_start);
    } else {
        scanner->record_start = here.text_start;
        scanner->indexed = COT_MAX(scanner->indexed, here.text_start);
    }
    return COT_OK;
}
