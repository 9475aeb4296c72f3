/* What tables and RIS files share: fields as databases and reference managers write them. */
#ifndef COT_CORPUS_EXPORT_H
#define COT_CORPUS_EXPORT_H

#include "corpus/draft.h"

typedef enum {
    COT_EXPORT_TITLE,
    COT_EXPORT_ABSTRACT,
    COT_EXPORT_JOURNAL,
    COT_EXPORT_YEAR,
    COT_EXPORT_DATE,
    COT_EXPORT_KEYWORDS,
    COT_EXPORT_LANGUAGE,
    COT_EXPORT_KIND,
    COT_EXPORT_IS_RETRACTED,
    COT_EXPORT_FIELDS,
} cot_export_field;

/* The names of columns, the preferred first. */
#define COT_TITLE_NAMES "title|article title|document title|ti|display name"
#define COT_ABSTRACT_NAMES "abstract|abstract text|abstract note|ab|text"
#define COT_JOURNAL_NAMES                                                                          \
    "journal|journal/book|source title|journal title|journal name|publication title|"              \
    "primary_location.source.display_name|so"
#define COT_YEAR_NAMES "year|publication year|pub year|year of publication|year published|py"
#define COT_DATE_NAMES                                                                             \
    "publication date|pub date|date of publication|date published|published|cover date|"           \
    "first publication date|date|dp"
extern const char *const cot_export_names[COT_EXPORT_FIELDS];

/* Starts zeroed. */
typedef struct {
    uint64_t articles, unnumbered, undated;
    bool has_abstracts, date_failed;
    char odd_date[48]; /* the first that cost an article its year */
} cot_export;

/* Sets the PMID from digits, a labelled PMID or PubMed's address, and to 0 for a missing one or
 * another database's number. False for anything else. */
bool cot_export_pmid(const char *text, uint32_t *pmid);

/* Of several titles, abstracts or journals the first counts. */
void cot_export_take(cot_export *export, cot_draft *draft, cot_export_field field,
                     const char *text);
/* Ends a record. Without a PMID it is counted, the draft is reset, and the result is false. */
bool cot_export_keep(cot_export *export, cot_draft *draft);
/* Tells what the file lacked. `unit` is "row" or "record". */
COT_MUST_USE cot_status cot_export_finish(const cot_export *export, const char *path,
                                          const char *unit, cot_error *err);

#endif
