/* What the elements of PubMed XML mean. Both parsers, the scanner and expat, drive this. */
#ifndef COT_CORPUS_XML_RECORD_H
#define COT_CORPUS_XML_RECORD_H

#include "corpus/draft.h"

enum { COT_XML_MAX_DEPTH = 256 };

/* An element's role, which follows from its whole path. Everything below an ignored element is
 * ignored, and a parser need not report it. */
typedef uint8_t cot_xml_role;
enum {
    COT_XML_IGNORED,
    COT_XML_SET,               /* the root */
    COT_XML_FIRST_BRANCH,      /* elements that lead to others */
    COT_XML_FIRST_FIELD = 32,  /* those whose text is a field */
    COT_XML_FIRST_MARKUP = 64, /* markup inside such text */
};

static inline bool cot_xml_role_holds_text(cot_xml_role role)
{
    return role >= COT_XML_FIRST_FIELD;
}

static inline bool cot_xml_role_is_field(cot_xml_role role)
{
    return role >= COT_XML_FIRST_FIELD && role < COT_XML_FIRST_MARKUP;
}

/* Padded, so that a whole vector can be loaded. */
typedef struct {
    char text[32];
    uint8_t length;
} cot_xml_name;

/* Starts zeroed but for `draft`. */
typedef struct {
    cot_draft *draft;
    cot_buffer text; /* of the open element that holds text */
    cot_buffer attribute, other_title, other_abstract, date;
    unsigned journal_rank;
    bool other_abstract_wanted, is_major;
    struct {
        uint32_t pmid;
        uint16_t version;
    } * deletions;
    size_t deletion_count, deletion_capacity;
    const char *problem; /* why the record cannot be used, or NULL */
} cot_xml_record;

bool cot_xml_is_root(const char *name);
cot_xml_role cot_xml_child_role(cot_xml_role parent, const char *name, size_t length);
/* The names of the attributes that matter in this role. Either may be empty. */
enum { COT_XML_ATTRIBUTES = 2 };
const cot_xml_name *cot_xml_role_attributes(cot_xml_role role);

typedef struct {
    const char *text; /* NULL for an attribute that is absent */
    size_t length;
} cot_xml_span;

/* `values` are those attributes'. */
void cot_xml_record_open(cot_xml_record *record, cot_xml_role role, const cot_xml_span *values);
/* Character data, in pieces of any size, directly inside an element that holds text. */
void cot_xml_record_text(cot_xml_record *record, cot_xml_role role, const char *text,
                         size_t length);
void cot_xml_record_close(cot_xml_record *record, cot_xml_role role);
/* The three in one, for a field whose text needs no unfolding. */
void cot_xml_record_field(cot_xml_record *record, cot_xml_role role, const cot_xml_span *values,
                          cot_xml_span text);

void cot_xml_record_reset(cot_xml_record *record);
void cot_xml_record_free(cot_xml_record *record);

#endif
