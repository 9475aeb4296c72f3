/* A segment's text file: up to 32,768 records in order of PMID, coded against one vocabulary.
 *
 * The vocabulary holds each distinct word, each run of punctuation and each label once, and does
 * three jobs. A record is stored as the codes of its entries, which is a third of the text's size
 * and needs no block to be unpacked. Each entry has the list of the records that hold it. And as
 * entries are sorted by their folded form, all spellings of a word, or of a prefix, are one range,
 * so a phrase is found by comparing numbers, without a list of positions. */
#ifndef COT_INDEX_SEGMENT_H
#define COT_INDEX_SEGMENT_H

#include "base/buffer.h"
#include "index/codes.h"
#include "index/folder.h"

#include <coterie/index.h>

enum {
    COT_SEGMENT_RECORDS = 1 << 15,
    COT_SEGMENT_BIT_WORDS = COT_SEGMENT_RECORDS / 64,
    COT_SEGMENT_TEXT_BYTES = 64 << 20, /* a segment ends with the record that reaches this */
    COT_LABEL_BYTES = 256,             /* room for a folded heading */
};

/* A record is its title, the break, the rest of its text, then its labels. One space between two
 * words is implied. A heading or a type is spelled "name<tab>id". A heading's qualifiers
 * follow it, each with its slash. Format 1 has no kinds after the journal. */
typedef enum {
    COT_ENTRY_WORD,
    COT_ENTRY_GAP,
    COT_ENTRY_BREAK,
    COT_ENTRY_HEADING,
    COT_ENTRY_TYPE,
    COT_ENTRY_JOURNAL,
    COT_ENTRY_QUALIFIER,
    /* In the order of cot_detail. */
    COT_ENTRY_KEYWORD, /* one word of a keyword, or the newline that ends it */
    COT_ENTRY_SUBSTANCE,
    COT_ENTRY_LANGUAGE,
    COT_ENTRY_JOURNAL_NAME,
    COT_ENTRY_KINDS,
} cot_entry_kind;

typedef enum {
    COT_TEXT_KIND_STARTS,
    COT_TEXT_PMIDS,
    COT_TEXT_FLAGS,
    COT_TEXT_YEARS,
    COT_TEXT_JOURNALS,
    COT_TEXT_VERSIONS,
    COT_TEXT_ORIGINS,
    COT_TEXT_LENGTHS,
    COT_TEXT_COMMON, /* the entries that have short codes, the commonest first */
    COT_TEXT_SPELLING_OFFSETS,
    COT_TEXT_SPELLINGS,
    COT_TEXT_POSTING_OFFSETS,
    COT_TEXT_POSTINGS, /* varints of 2 * (record - previous record) + (1 if in the title) */
    COT_TEXT_CODE_OFFSETS,
    COT_TEXT_CODES,
    COT_TEXT_MONTH_DAYS, /* not in format 1 */
    COT_TEXT_SECTIONS,
} cot_text_section;

/* Any number of threads may read one. Closing a zeroed one is harmless. */
typedef struct {
    cot_sections file;
    uint32_t count;
    uint32_t kind_starts[COT_ENTRY_KINDS + 1];
} cot_segment;

typedef struct {
    uint32_t first, end;
} cot_entry_range;

COT_MUST_USE cot_status cot_segment_open(const char *folder, const cot_file_ref *ref,
                                         cot_segment *segment, cot_error *err);
void cot_segment_close(cot_segment *segment);

/* The functions below tell of damage by NULL or false; cot_fail_damaged() words the error. */
#define COT_SEGMENT_COLUMN(segment, section, type)                                                 \
    ((const type *)cot_section_array(&(segment)->file, (section), (segment)->count, sizeof(type)))

static inline cot_bytes cot_segment_spelling(const cot_segment *segment, uint32_t entry)
{
    return cot_section_item(&segment->file, COT_TEXT_SPELLING_OFFSETS, entry, 1);
}

/* COT_SECTION_SLACK bytes follow the spelling, and follow its new place too. */
static inline void cot_copy_spelling(char *to, const char *spelling, size_t length)
{
    memcpy(to, spelling, COT_SECTION_SLACK);
    if (length > COT_SECTION_SLACK)
        memcpy(to, spelling, length);
}

static inline cot_entry_range cot_entries_of(const cot_segment *segment, cot_entry_kind kind)
{
    return (cot_entry_range){segment->kind_starts[kind], segment->kind_starts[kind + 1]};
}

static inline bool cot_entry_within(uint32_t entry, cot_entry_range range)
{
    return entry - range.first < range.end - range.first;
}

/* Writes the key by which entries of this kind are sorted, into COT_LABEL_BYTES. */
size_t cot_entry_fold(cot_entry_kind kind, const char *spelling, size_t length, char *folded);

/* The entries whose key is `folded`, or begins with it. */
bool cot_segment_find(const cot_segment *segment, cot_entry_kind kind, const char *folded,
                      bool is_prefix, cot_entry_range *range);

/* Sets the bits of the records that hold any of these entries. */
bool cot_segment_mark(const cot_segment *segment, cot_entry_range range, bool title_only,
                      uint64_t *bits);

bool cot_segment_codes(const cot_segment *segment, uint32_t record, cot_codes *codes);

/* Appends the record's title, without decoding the rest. */
bool cot_segment_title(const cot_segment *segment, uint32_t record, cot_buffer *title);

COT_MUST_USE cot_status cot_segment_read(const cot_segment *segment, uint32_t record,
                                         cot_index_reader *reader, cot_error *err);

#endif
