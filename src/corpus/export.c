#include "corpus/export.h"

#include "base/input.h"
#include "base/log.h"
#include "base/number.h"
#include "corpus/date.h"
#include "corpus/markup.h"

#include <inttypes.h>
#include <stdio.h>
#include <strings.h>

const char *const cot_export_names[COT_EXPORT_FIELDS] = {
    [COT_EXPORT_TITLE] = COT_TITLE_NAMES,
    [COT_EXPORT_ABSTRACT] = COT_ABSTRACT_NAMES,
    [COT_EXPORT_JOURNAL] = COT_JOURNAL_NAMES,
    [COT_EXPORT_YEAR] = COT_YEAR_NAMES,
    [COT_EXPORT_DATE] = COT_DATE_NAMES,
    [COT_EXPORT_KEYWORDS] = "author keywords|keywords",
    [COT_EXPORT_LANGUAGE] =
        "language|article language|language of article|language of original document|la",
    [COT_EXPORT_KIND] = "publication type|publication types|document type|type|pt",
    [COT_EXPORT_IS_RETRACTED] = "is retracted|retracted",
};

static bool is_among(const char *text, const char *const *words)
{
    while (*words && strcasecmp(text, *words) != 0)
        words++;
    return *words != NULL;
}

static bool opens_with(const char *text, const char *const *openings)
{
    while (*openings && strncasecmp(text, *openings, strlen(*openings)) != 0)
        openings++;
    return *openings != NULL;
}

#define LIST(...) ((const char *const[]){__VA_ARGS__, NULL})

/* Whether the text only stands for a missing value, as NA and [No abstract available] do. */
static bool is_missing(const char *text)
{
    return cot_is_missing_name(text) ||
           is_among(text, LIST("None", "null", "No abstract", "No abstract available",
                               "No abstract available.", "[No abstract available]",
                               "Abstract not available"));
}

bool cot_export_pmid(const char *text, uint32_t *pmid)
{
    if (cot_parse_pmid(text, pmid))
        return true;
    *pmid = cot_labelled_pmid(text);
    return *pmid != 0 || is_missing(text) || strcmp(text, "0") == 0 ||
           opens_with(text, LIST("EMBASE ", "CINAHL ", "ICTRP ", "CTgov ", "WOS:"));
}

static void take_text(cot_buffer *field, const char *text)
{
    if (field->length > 0)
        return;
    cot_buffer_append_text(field, text);
    cot_drop_markup(field);
    cot_unfold_text(field);
}

/* A year decides. A date beside it may only add the month. */
static void take_date(cot_export *export, cot_article *article, bool is_year, const char *text)
{
    cot_article read = {0};
    if (!cot_read_date(text, &read)) {
        export->date_failed = true;
        if (export->undated == 0)
            snprintf(export->odd_date, sizeof export->odd_date, "%s", text);
    } else if (read.year == article->year ? article->month_day == 0
                                          : is_year || article->year == 0) {
        article->year = read.year;
        article->month_day = read.month_day;
    }
}

static void take_list(cot_draft *draft, cot_detail detail, const char *text)
{
    for (size_t length; *(text += strspn(text, " ;,|\r\n")); text += length) {
        length = strcspn(text, ";,|\r\n");
        cot_draft_add_detail(draft, detail, text, length);
    }
}

void cot_export_take(cot_export *export, cot_draft *draft, cot_export_field field, const char *text)
{
    unsigned *flags = &draft->article.flags;
    export->has_abstracts |= field == COT_EXPORT_ABSTRACT;
    if (is_missing(text))
        return;
    switch (field) {
    case COT_EXPORT_TITLE:
        take_text(&draft->title, text);
        break;
    case COT_EXPORT_ABSTRACT:
        take_text(&draft->abstract, text);
        break;
    case COT_EXPORT_JOURNAL:
        if (draft->journal.length > 0)
            cot_draft_add_detail(draft, COT_DETAIL_JOURNAL_NAMES, text, strcspn(text, "\r\n"));
        take_text(&draft->journal, text);
        break;
    case COT_EXPORT_YEAR:
    case COT_EXPORT_DATE:
        take_date(export, &draft->article, field == COT_EXPORT_YEAR, text);
        break;
    case COT_EXPORT_KEYWORDS:
        take_list(draft, COT_DETAIL_KEYWORDS, text);
        break;
    case COT_EXPORT_LANGUAGE:
        take_list(draft, COT_DETAIL_LANGUAGES, text);
        break;
    case COT_EXPORT_KIND: /* each database has its own kinds, so only these two are taken */
        *flags |= strcasestr(text, "retracted")    ? COT_ARTICLE_RETRACTED
                  : strcasestr(text, "retraction") ? COT_ARTICLE_NOTICE
                                                   : 0U;
        break;
    default:
        *flags |= is_among(text, LIST("true", "yes", "1")) ? COT_ARTICLE_RETRACTED : 0U;
    }
}

bool cot_export_keep(cot_export *export, cot_draft *draft)
{
    cot_article *article = &draft->article;
    const bool kept = article->pmid != 0;
    /* Publishers mark the title, which is all that most exports show of a retraction. */
    const char *title = cot_buffer_text(&draft->title);
    if (opens_with(title, LIST("Retracted:", "Retracted article:", "[Retracted]")))
        article->flags |= COT_ARTICLE_RETRACTED;
    if (opens_with(title, LIST("Retraction:", "Retraction note:", "Retraction note to",
                               "Retraction notice:", "Retraction notice to")))
        article->flags |= COT_ARTICLE_NOTICE;
    export->articles += kept;
    export->unnumbered += !kept;
    export->undated += kept && export->date_failed && article->year == 0;
    export->date_failed = false;
    if (!kept)
        cot_draft_reset(draft);
    return kept;
}

cot_status cot_export_finish(const cot_export *export, const char *path, const char *unit,
                             cot_error *err)
{
    if (export->unnumbered > 0 && export->articles == 0)
        return cot_fail(err, COT_ERR_INPUT,
                        "%s: no %s has a PMID (%" PRIu64 " were read), and articles are known by "
                        "it; export them with their PMIDs, or on PubMed choose Save, then the "
                        "format PubMed",
                        path, unit, export->unnumbered);
    if (export->unnumbered > 0)
        cot_log_warning("%s: skipped %" PRIu64 " %ss without a PMID", path, export->unnumbered,
                        unit);
    if (export->undated > 0)
        cot_log_warning("%s: %" PRIu64 " %ss have a date that shows no year, such as '%.*s'", path,
                        export->undated, unit,
                        (int)cot_utf8_length(export->odd_date, strlen(export->odd_date)),
                        export->odd_date);
    if (export->articles > 0 && !export->has_abstracts)
        cot_log_warning("%s holds no abstracts, so only titles are read; on PubMed choose Save, "
                        "then the format PubMed",
                        path);
    return COT_OK;
}
