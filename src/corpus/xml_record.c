#include "corpus/xml_record.h"

#include "base/memory.h"
#include "base/number.h"
#include "corpus/date.h"

#include <stdlib.h>

enum {
    RECORD = COT_XML_FIRST_BRANCH,
    BOOK_RECORD,
    DELETIONS,
    CITATION,
    BOOK_DOCUMENT,
    BOOK,
    ARTICLE,
    JOURNAL,
    JOURNAL_ISSUE,
    JOURNAL_INFO,
    DATE,
    ABSTRACT,
    OTHER_ABSTRACT,
    TYPES,
    HEADINGS,
    HEADING,
    CHEMICALS,
    CHEMICAL,
    CONCEPTS,
    KEYWORDS,
    LINKS,
    LINK,

    PMID = COT_XML_FIRST_FIELD,
    DELETED_PMID,
    TITLE,
    VERNACULAR_TITLE,
    BOOK_TITLE,
    JOURNAL_TITLE, /* these three in rising order of preference */
    JOURNAL_ISO,
    JOURNAL_MEDLINE,
    DATE_TEXT,
    ABSTRACT_PART,
    OTHER_ABSTRACT_PART,
    TYPE,
    DESCRIPTOR,
    QUALIFIER,
    KEYWORD, /* these four in the order of cot_detail */
    SUBSTANCE,
    LANGUAGE,
    ISSN,

    INLINE = COT_XML_FIRST_MARKUP,
    FORMULA,
    MATH,
    ROLE_COUNT,
};

_Static_assert(LINK < PMID && ISSN < INLINE, "the roles outgrow their ranges");

typedef struct {
    const char *name;
    uint8_t length; /* 0 ends a list */
    cot_xml_role role;
} child;

#define CHILD(name, role)                                                                          \
    {                                                                                              \
        name, sizeof(name) - 1, role                                                               \
    }
#define CHILDREN(...)                                                                              \
    (const child[])                                                                                \
    {                                                                                              \
        __VA_ARGS__,                                                                               \
        {                                                                                          \
            0                                                                                      \
        }                                                                                          \
    }

static const child *const CHILDREN_OF[COT_XML_FIRST_FIELD] = {
    [COT_XML_SET] =
        CHILDREN(CHILD("PubmedArticle", RECORD), CHILD("MedlineCitation", CITATION),
                 CHILD("PubmedBookArticle", BOOK_RECORD), CHILD("BookDocument", BOOK_DOCUMENT),
                 CHILD("DeleteCitation", DELETIONS), CHILD("DeleteDocument", DELETIONS)),
    [RECORD] = CHILDREN(CHILD("MedlineCitation", CITATION)),
    [BOOK_RECORD] = CHILDREN(CHILD("BookDocument", BOOK_DOCUMENT)),
    [DELETIONS] = CHILDREN(CHILD("PMID", DELETED_PMID)),
    [CITATION] = CHILDREN(
        CHILD("PMID", PMID), CHILD("Article", ARTICLE), CHILD("MedlineJournalInfo", JOURNAL_INFO),
        CHILD("MeshHeadingList", HEADINGS), CHILD("CommentsCorrectionsList", LINKS),
        CHILD("OtherAbstract", OTHER_ABSTRACT), CHILD("ChemicalList", CHEMICALS),
        CHILD("SupplMeshList", CONCEPTS), CHILD("KeywordList", KEYWORDS)),
    [BOOK_DOCUMENT] = CHILDREN(
        CHILD("PMID", PMID), CHILD("Book", BOOK), CHILD("ArticleTitle", TITLE),
        CHILD("VernacularTitle", VERNACULAR_TITLE), CHILD("PublicationType", TYPE),
        CHILD("Abstract", ABSTRACT), CHILD("Language", LANGUAGE), CHILD("KeywordList", KEYWORDS)),
    [BOOK] = CHILDREN(CHILD("BookTitle", BOOK_TITLE), CHILD("PubDate", DATE)),
    [ARTICLE] = CHILDREN(CHILD("Journal", JOURNAL), CHILD("ArticleTitle", TITLE),
                         CHILD("Abstract", ABSTRACT), CHILD("PublicationTypeList", TYPES),
                         CHILD("VernacularTitle", VERNACULAR_TITLE), CHILD("Language", LANGUAGE)),
    [JOURNAL] = CHILDREN(CHILD("JournalIssue", JOURNAL_ISSUE), CHILD("Title", JOURNAL_TITLE),
                         CHILD("ISOAbbreviation", JOURNAL_ISO), CHILD("ISSN", ISSN)),
    [JOURNAL_ISSUE] = CHILDREN(CHILD("PubDate", DATE)),
    [JOURNAL_INFO] = CHILDREN(CHILD("MedlineTA", JOURNAL_MEDLINE), CHILD("ISSNLinking", ISSN)),
    [DATE] = CHILDREN(CHILD("Year", DATE_TEXT), CHILD("Month", DATE_TEXT), CHILD("Day", DATE_TEXT),
                      CHILD("Season", DATE_TEXT), CHILD("MedlineDate", DATE_TEXT)),
    [ABSTRACT] = CHILDREN(CHILD("AbstractText", ABSTRACT_PART)),
    [OTHER_ABSTRACT] = CHILDREN(CHILD("AbstractText", OTHER_ABSTRACT_PART)),
    [TYPES] = CHILDREN(CHILD("PublicationType", TYPE)),
    [HEADINGS] = CHILDREN(CHILD("MeshHeading", HEADING)),
    [HEADING] = CHILDREN(CHILD("DescriptorName", DESCRIPTOR), CHILD("QualifierName", QUALIFIER)),
    [CHEMICALS] = CHILDREN(CHILD("Chemical", CHEMICAL)),
    [CHEMICAL] = CHILDREN(CHILD("NameOfSubstance", SUBSTANCE)),
    [CONCEPTS] = CHILDREN(CHILD("SupplMeshName", SUBSTANCE)),
    [KEYWORDS] = CHILDREN(CHILD("Keyword", KEYWORD)),
    [LINKS] = CHILDREN(CHILD("CommentsCorrections", LINK)),
};

#define NAME(text)                                                                                 \
    {                                                                                              \
        text, sizeof(text) - 1                                                                     \
    }

static const cot_xml_name ATTRIBUTES_OF[ROLE_COUNT][COT_XML_ATTRIBUTES] = {
    [OTHER_ABSTRACT] = {NAME("Language")},
    [LINK] = {NAME("RefType")},
    [PMID] = {NAME("Version")},
    [DELETED_PMID] = {NAME("Version")},
    [TYPE] = {NAME("UI")},
    [DESCRIPTOR] = {NAME("UI"), NAME("MajorTopicYN")},
    [QUALIFIER] = {NAME(""), NAME("MajorTopicYN")},
};

static bool equals(const char *text, size_t length, const char *wanted)
{
    return length == strlen(wanted) && memcmp(text, wanted, length) == 0;
}

bool cot_xml_is_root(const char *name)
{
    return strcmp(name, "PubmedArticleSet") == 0 || strcmp(name, "MedlineCitationSet") == 0 ||
           strcmp(name, "PubmedBookArticleSet") == 0 || strcmp(name, "BookDocumentSet") == 0;
}

static cot_xml_role markup_role(cot_xml_role parent, const char *name, size_t length)
{
    const char *colon = memchr(name, ':', length); /* libraries rename MathML's prefix */
    if (colon) {
        length -= (size_t)(colon + 1 - name);
        name = colon + 1;
    }
    if (parent != MATH)
        return equals(name, length, "math")          ? MATH
               : equals(name, length, "DispFormula") ? FORMULA
                                                     : INLINE;
    /* An annotation repeats the formula in another notation. */
    if (equals(name, length, "annotation") || equals(name, length, "annotation-xml"))
        return COT_XML_IGNORED;
    return equals(name, length, "mtext") ? INLINE : MATH;
}

cot_xml_role cot_xml_child_role(cot_xml_role parent, const char *name, size_t length)
{
    if (cot_xml_role_holds_text(parent))
        return markup_role(parent, name, length);
    for (const child *entry = CHILDREN_OF[parent]; entry && entry->length; entry++)
        if (entry->length == length && *entry->name == *name &&
            memcmp(entry->name, name, length) == 0)
            return entry->role;
    return COT_XML_IGNORED;
}

const cot_xml_name *cot_xml_role_attributes(cot_xml_role role)
{
    return ATTRIBUTES_OF[role];
}

static bool says_major(const cot_xml_span *values)
{
    return values[1].length == 1 && *values[1].text == 'Y';
}

void cot_xml_record_open(cot_xml_record *record, cot_xml_role role, const cot_xml_span *values)
{
    const char *value = values[0].text;
    const size_t length = values[0].length;
    if (role == FORMULA) {
        cot_buffer_append(&record->text, "\n", 1);
    } else if (role == OTHER_ABSTRACT) {
        record->other_abstract_wanted =
            record->other_abstract.length == 0 && (!value || equals(value, length, "eng"));
    } else if (role == LINK && value) {
        record->draft->article.flags |=
            (equals(value, length, "RetractionIn") ? COT_ARTICLE_RETRACTED : 0U) |
            (equals(value, length, "RetractionOf") ? COT_ARTICLE_NOTICE : 0U);
    } else if (cot_xml_role_is_field(role)) {
        cot_buffer_truncate(&record->text, 0);
        cot_buffer_truncate(&record->attribute, 0);
        record->is_major = says_major(values);
        if (value)
            cot_buffer_append(&record->attribute, value, length);
    }
}

void cot_xml_record_text(cot_xml_record *record, cot_xml_role role, const char *text, size_t length)
{
    if (role != MATH) {
        cot_buffer_append(&record->text, text, length);
        return;
    }
    for (size_t i = 0; i < length; i++) /* blanks in a formula only lay out its source */
        if ((uint8_t)text[i] > ' ')
            cot_buffer_append(&record->text, text + i, 1);
}

static void take_pmid(cot_xml_record *record, bool deleted)
{
    cot_article *article = &record->draft->article;
    uint32_t pmid = 0;
    uint64_t version = 1;
    if (!cot_parse_pmid(cot_buffer_text(&record->text), &pmid)) {
        record->problem = "the PMID is not a positive number";
    } else if (record->attribute.length > 0 &&
               !cot_parse_whole(record->attribute.data, UINT16_MAX, &version)) {
        record->problem = "the PMID's Version is not a number below 65536";
    } else if (!deleted) {
        if (article->pmid != 0)
            record->problem = "the record has two PMIDs";
        article->pmid = pmid;
        article->version = (uint16_t)version;
    } else if (COT_RESERVE(record->deletions, record->deletion_capacity,
                           record->deletion_count + 1)) {
        record->deletions[record->deletion_count].pmid = pmid;
        record->deletions[record->deletion_count++].version = (uint16_t)version;
    } else {
        record->problem = "out of memory";
    }
}

static cot_xml_span span_of(const cot_buffer *buffer)
{
    return (cot_xml_span){cot_buffer_text(buffer), buffer->length};
}

static void replace(cot_buffer *field, cot_xml_span text)
{
    cot_buffer_truncate(field, 0);
    cot_buffer_append(field, text.text, text.length);
}

static void fall_back(cot_buffer *field, const cot_buffer *other)
{
    if (field->length > 0)
        return;
    replace(field, span_of(other));
    field->failed |= other->failed;
}

/* Any field but a PMID. */
static void take_field(cot_xml_record *record, cot_xml_role role, cot_xml_span field,
                       cot_xml_span attribute)
{
    cot_draft *draft = record->draft;
    const char *text = field.text;
    const size_t length = field.length;
    switch (role) {
    case TITLE:
        replace(&draft->title, field);
        break;
    case BOOK_TITLE:
        replace(&draft->journal, field);
        __attribute__((fallthrough));
    case VERNACULAR_TITLE:
        replace(&record->other_title, field);
        break;
    case DATE_TEXT:
        cot_append_part(&record->date, text, length);
        break;
    case ABSTRACT_PART:
        cot_append_part(&draft->abstract, text, length);
        break;
    case OTHER_ABSTRACT_PART:
        if (record->other_abstract_wanted)
            cot_append_part(&record->other_abstract, text, length);
        break;
    case TYPE:
    case DESCRIPTOR:
        cot_heading_list_add(role == TYPE ? &draft->types : &draft->headings, attribute.text,
                             attribute.length, text, length);
        if (record->is_major)
            cot_heading_list_qualify(&draft->headings, "*", 1);
        break;
    case QUALIFIER:
        cot_heading_list_qualify(&draft->headings, "/*", 1U + record->is_major);
        cot_heading_list_qualify(&draft->headings, text, length);
        break;
    case KEYWORD:
    case SUBSTANCE:
    case LANGUAGE:
    case ISSN:
        cot_draft_add_detail(draft, (cot_detail)(role - KEYWORD), text, length);
        break;
    default: /* one of the journal's names */
        if (role == JOURNAL_TITLE)
            cot_draft_add_detail(draft, COT_DETAIL_JOURNAL_NAMES, text, length);
        if (role > record->journal_rank && length > 0) {
            record->journal_rank = role;
            replace(&draft->journal, field);
        }
    }
    if (record->date.failed)
        record->problem = "out of memory";
}

static void close_field(cot_xml_record *record, cot_xml_role role)
{
    cot_unfold_text(&record->text);
    if (role == PMID || role == DELETED_PMID)
        take_pmid(record, role == DELETED_PMID);
    else
        take_field(record, role, span_of(&record->text), span_of(&record->attribute));
    if (record->text.failed || record->attribute.failed)
        record->problem = "out of memory";
}

void cot_xml_record_field(cot_xml_record *record, cot_xml_role role, const cot_xml_span *values,
                          cot_xml_span text)
{
    if (role == PMID || role == DELETED_PMID) { /* numbers are read up to a NUL */
        cot_xml_record_open(record, role, values);
        cot_xml_record_text(record, role, text.text, text.length);
        close_field(record, role);
        return;
    }
    record->is_major = says_major(values);
    take_field(record, role, text, values[0].text ? values[0] : (cot_xml_span){""});
}

void cot_xml_record_close(cot_xml_record *record, cot_xml_role role)
{
    cot_draft *draft = record->draft;
    if (cot_xml_role_is_field(role)) {
        close_field(record, role);
    } else if (role == FORMULA) {
        cot_buffer_append(&record->text, "\n", 1);
    } else if (role == DATE) {
        cot_read_date(cot_buffer_text(&record->date), &draft->article);
        cot_buffer_truncate(&record->date, 0);
    } else if (role <= BOOK_DOCUMENT && role != DELETIONS) {
        if (draft->article.pmid == 0 && !record->problem)
            record->problem = "the record has no PMID";
        fall_back(&draft->title, &record->other_title);
        fall_back(&draft->abstract, &record->other_abstract);
    }
}

void cot_xml_record_reset(cot_xml_record *record)
{
    cot_draft_reset(record->draft);
    cot_buffer_truncate(&record->other_title, 0);
    cot_buffer_truncate(&record->other_abstract, 0);
    cot_buffer_truncate(&record->date, 0);
    record->journal_rank = 0;
    record->deletion_count = 0;
    record->problem = NULL;
}

void cot_xml_record_free(cot_xml_record *record)
{
    cot_buffer_free(&record->text);
    cot_buffer_free(&record->attribute);
    cot_buffer_free(&record->other_title);
    cot_buffer_free(&record->other_abstract);
    cot_buffer_free(&record->date);
    free(record->deletions);
}
