/* PubMed XML. Expat reads the prologue, the end, and each record that the scanner declines. */
#include "corpus/format.h"

#include "base/memory.h"
#include "corpus/xml_scan.h"
#include "machine/cpu.h"

/* Expat declares its limit on expansion only to those who say that it was built with DTDs. */
#define XML_DTD
#include <expat.h>
#include <inttypes.h>
#include <strings.h>

enum { FEED_BYTES = 4096, MAX_PROLOGUE_BYTES = 4096 };
enum { MAX_EXPANSION = 4, MAX_DECLARED_ATTRIBUTES = 1000 };

typedef struct {
    cot_xml_record record;
    size_t deletions_given;

    cot_xml_scan *scan; /* NULL if only expat can read this document */
    bool scanning;
    cot_xml_scanner scanner;
    cot_buffer prologue; /* up to the root's start tag: replayed whenever expat takes over */

    XML_Parser parser;
    size_t depth, declared_attributes;
    cot_xml_role roles[COT_XML_MAX_DEPTH + 1];
    size_t fed;         /* unconsumed bytes of the input that expat has been given */
    uint64_t consumed;  /* in expat's count of bytes, where the input stands */
    uint64_t paused_at; /* in that count, the end of the last record */
    int64_t line_shift; /* from expat's count of lines to the file's */
    uint64_t line;      /* where the input stands */
    cot_error failure;  /* from a handler */
} xml_state;

static void note_line(xml_state *state)
{
    state->line = (uint64_t)((int64_t)XML_GetCurrentLineNumber(state->parser) + state->line_shift);
}

#define give_up(state, ...)                                                                        \
    (cot_error_set(&(state)->failure, __VA_ARGS__), note_line(state),                              \
     (void)XML_StopParser((state)->parser, XML_FALSE))

static void pause_parser(xml_state *state)
{
    state->paused_at =
        (uint64_t)(XML_GetCurrentByteIndex(state->parser) + XML_GetCurrentByteCount(state->parser));
    XML_StopParser(state->parser, XML_TRUE);
}

static void on_start(void *context, const char *name, const char **attributes)
{
    xml_state *state = context;
    if (state->depth == COT_XML_MAX_DEPTH) {
        give_up(state, COT_ERR_LIMIT, "elements nest deeper than %d", COT_XML_MAX_DEPTH);
        return;
    }
    const cot_xml_role role =
        state->depth == 0 ? COT_XML_SET
                          : cot_xml_child_role(state->roles[state->depth], name, strlen(name));
    state->roles[++state->depth] = role;
    if (state->depth == 1) {
        if (!cot_xml_is_root(name))
            give_up(state, COT_ERR_INPUT,
                    "not PubMed articles: the root element is <%.60s>, not <PubmedArticleSet>",
                    name);
        else if (state->prologue.length == 0)
            pause_parser(state);
    } else if (role != COT_XML_IGNORED) {
        const cot_xml_name *wanted = cot_xml_role_attributes(role);
        cot_xml_span values[COT_XML_ATTRIBUTES] = {0};
        for (; *attributes; attributes += 2)
            for (int i = 0; i < COT_XML_ATTRIBUTES; i++)
                if (strcmp(attributes[0], wanted[i].text) == 0)
                    values[i] = (cot_xml_span){attributes[1], strlen(attributes[1])};
        cot_xml_record_open(&state->record, role, values);
    } else if (state->depth == 2) {
        give_up(state, COT_ERR_INPUT, "<%.60s> stands where a record belongs", name);
    }
}

static void on_end(void *context, const char *name __attribute__((unused)))
{
    xml_state *state = context;
    if (state->failure.status != COT_OK)
        return;
    const cot_xml_role role = state->roles[state->depth--];
    if (role == COT_XML_IGNORED || role == COT_XML_SET)
        return;
    cot_xml_record_close(&state->record, role);
    if (state->record.problem)
        give_up(state, COT_ERR_INPUT, "%s", state->record.problem);
    else if (state->depth == 1)
        pause_parser(state);
}

static void on_text(void *context, const char *text, int length)
{
    xml_state *state = context;
    const cot_xml_role role = state->roles[state->depth];
    if (cot_xml_role_holds_text(role))
        cot_xml_record_text(&state->record, role, text, (size_t)length);
}

static void on_declaration(void *context, const char *version __attribute__((unused)),
                           const char *encoding, int standalone __attribute__((unused)))
{
    if (encoding && strcasecmp(encoding, "utf-8") != 0)
        ((xml_state *)context)->scan = NULL;
}

static void on_doctype(void *context, const char *name __attribute__((unused)),
                       const char *system __attribute__((unused)),
                       const char *public __attribute__((unused)), int has_declarations)
{
    if (has_declarations) /* they may add entities and default attributes */
        ((xml_state *)context)->scan = NULL;
}

/* Expat goes through an element's declared attributes wherever that element occurs. */
static void on_declared_attribute(void *context, const char *element __attribute__((unused)),
                                  const char *name __attribute__((unused)),
                                  const char *type __attribute__((unused)),
                                  const char *value __attribute__((unused)),
                                  int required __attribute__((unused)))
{
    xml_state *state = context;
    if (state->declared_attributes++ == MAX_DECLARED_ATTRIBUTES)
        give_up(state, COT_ERR_LIMIT, "the file declares more than %d attributes",
                MAX_DECLARED_ATTRIBUTES);
}

/* Dropping an entity whose text is in another file would change words without notice. */
static void on_skipped_entity(void *context, const char *name, int is_parameter)
{
    xml_state *state = context;
    if (!is_parameter && cot_xml_role_holds_text(state->roles[state->depth]))
        give_up(state, COT_ERR_INPUT, "the entity &%.60s; is not defined in this file", name);
}

static int on_external_entity(XML_Parser parser __attribute__((unused)),
                              const char *context __attribute__((unused)),
                              const char *base __attribute__((unused)),
                              const char *system __attribute__((unused)),
                              const char *public __attribute__((unused)))
{
    return XML_STATUS_ERROR;
}

/* Makes expat ready for the place where the input stands. */
static cot_status restart_expat(xml_state *state, cot_error *err)
{
    XML_Parser parser = state->parser;
    XML_ParserReset(parser, NULL);
    XML_SetUserData(parser, state);
    XML_SetElementHandler(parser, on_start, on_end);
    XML_SetCharacterDataHandler(parser, on_text);
    XML_SetXmlDeclHandler(parser, on_declaration);
    XML_SetStartDoctypeDeclHandler(parser, on_doctype);
    XML_SetAttlistDeclHandler(parser, on_declared_attribute);
    XML_SetBillionLaughsAttackProtectionMaximumAmplification(parser, MAX_EXPANSION);
    XML_SetSkippedEntityHandler(parser, on_skipped_entity);
    XML_SetExternalEntityRefHandler(parser, on_external_entity);
    const cot_buffer *prologue = &state->prologue;
    state->depth = state->fed = 0;
    state->consumed = prologue->length;
    state->line_shift =
        (int64_t)state->line - 1 - (int64_t)cot_count_newlines(prologue->data, prologue->length);
    if (prologue->failed ||
        XML_Parse(parser, prologue->data, (int)prologue->length, XML_FALSE) != XML_STATUS_OK)
        return cot_fail_memory(err);
    return COT_OK;
}

static cot_status explain_failure(xml_state *state, const char *path, cot_error *err)
{
    const enum XML_Error code = XML_GetErrorCode(state->parser);
    if (state->failure.status == COT_OK) {
        const bool cut = code == XML_ERROR_NO_ELEMENTS || code == XML_ERROR_UNCLOSED_TOKEN ||
                         code == XML_ERROR_PARTIAL_CHAR || code == XML_ERROR_UNCLOSED_CDATA_SECTION;
        note_line(state);
        if (code == XML_ERROR_NO_MEMORY)
            return cot_fail_memory(err);
        if (cut)
            cot_error_set(&state->failure, COT_ERR_INPUT,
                          "truncated XML: the file ends before its closing tag; copy or download "
                          "it again");
        else
            cot_error_set(&state->failure, COT_ERR_INPUT, "malformed XML: %s%s",
                          XML_ErrorString(code),
                          code == XML_ERROR_JUNK_AFTER_DOC_ELEMENT
                              ? "; give each XML document as a file of its own"
                              : "");
    }
    *err = state->failure;
    /* E-utilities put a whole record, or a whole file, on one line. */
    if (state->record.draft->article.pmid != 0)
        cot_error_prefix(err, "in the record of PMID %" PRIu32, state->record.draft->article.pmid);
    cot_error_prefix(err, "%s:%" PRIu64, path, state->line);
    return err->status;
}

/* Consumes what expat has parsed, and lets the scanner go on from there if it can. */
static cot_status leave_expat(xml_state *state, cot_input *input, cot_error *err)
{
    cot_window window;
    if (cot_input_peek(input, state->fed, &window, err) != COT_OK)
        return err->status;
    const size_t used = state->paused_at - state->consumed;
    if (state->prologue.length == 0) {
        cot_buffer_append(&state->prologue, window.data, COT_MIN(used, MAX_PROLOGUE_BYTES));
        if (used > MAX_PROLOGUE_BYTES || state->depth == 0)
            state->scan = NULL;
    }
    state->line += cot_count_newlines(window.data, used);
    cot_input_skip(input, used);
    state->fed -= used;
    state->consumed = state->paused_at;
    state->scanning = state->scan != NULL;
    if (state->scanning)
        cot_xml_scanner_start(&state->scanner, input, state->line);
    return COT_OK;
}

/* Runs to the end of the root's start tag, of a record or of the document. */
static cot_status run_expat(xml_state *state, cot_input *input, bool *ended, cot_error *err)
{
    XML_ParsingStatus now;
    XML_GetParsingStatus(state->parser, &now);
    enum XML_Status outcome =
        now.parsing == XML_SUSPENDED ? XML_ResumeParser(state->parser) : XML_STATUS_OK;
    while (outcome == XML_STATUS_OK) {
        XML_GetParsingStatus(state->parser, &now);
        *ended = now.parsing == XML_FINISHED;
        if (*ended)
            return COT_OK;
        if (state->fed >= COT_MAX_RECORD_BYTES)
            return cot_fail(err, COT_ERR_LIMIT, "%s:%" PRIu64 ": a record is longer than %zu MiB",
                            cot_input_path(input), state->line, COT_MAX_RECORD_BYTES >> 20);
        /* Expat rescans an unfinished token, so the pieces grow with the record. */
        const size_t wanted =
            COT_MIN(state->fed + COT_MAX(FEED_BYTES, state->fed / 4), COT_MAX_RECORD_BYTES);
        cot_window window;
        if (cot_input_peek(input, wanted, &window, err) != COT_OK)
            return err->status;
        const size_t piece = COT_MIN(wanted, window.length) - state->fed;
        outcome = XML_Parse(state->parser, window.data + state->fed, (int)piece, piece == 0);
        state->fed += piece;
    }
    return outcome == XML_STATUS_SUSPENDED ? leave_expat(state, input, err)
                                           : explain_failure(state, cot_input_path(input), err);
}

static cot_status read_element(xml_state *state, cot_input *input, bool *ended, cot_error *err)
{
    cot_xml_record_reset(&state->record);
    state->deletions_given = 0;
    if (state->scanning) {
        bool declined = false;
        const cot_status status = state->scan(&state->scanner, &state->record, &declined, err);
        if (status != COT_OK || !declined)
            return status;
        cot_xml_record_reset(&state->record);
        state->scanning = false;
        state->line = state->scanner.line;
        if (restart_expat(state, err) != COT_OK)
            return err->status;
    }
    return run_expat(state, input, ended, err);
}

static cot_status read_xml(cot_source *source, cot_error *err)
{
    xml_state *state = source->state;
    const cot_xml_record *record = &state->record;
    cot_article *article = &source->draft.article;
    for (bool ended = false; article->pmid == 0 && !ended;) {
        if (state->deletions_given < record->deletion_count) {
            article->pmid = record->deletions[state->deletions_given].pmid;
            article->version = record->deletions[state->deletions_given++].version;
            article->flags = COT_ARTICLE_DELETED;
        } else if (read_element(state, source->input, &ended, err) != COT_OK) {
            return err->status;
        }
    }
    return COT_OK;
}

static cot_status choose_scan(cot_xml_scan **scan, cot_error *err)
{
    cot_kernel kernel = COT_KERNEL_PORTABLE;
    const cot_status status = cot_cpu_choose(COT_KERNEL_AUTO, &kernel, err);
    *scan = cot_xml_scan_portable;
#ifdef __x86_64__
    if (kernel != COT_KERNEL_PORTABLE)
        *scan = cot_xml_scan_avx2;
#endif
    return status;
}

static cot_status start_xml(cot_source *source, cot_error *err)
{
    xml_state *state = source->state;
    state->record.draft = &source->draft;
    if (choose_scan(&state->scan, err) != COT_OK)
        return err->status;
    state->parser = XML_ParserCreate(NULL);
    if (!state->parser)
        return cot_fail_memory(err);

    /* XML allows nothing before its declaration, but pasted text often starts with a blank line. */
    cot_window window;
    if (cot_input_peek(source->input, 1, &window, err) != COT_OK)
        return err->status;
    const size_t blanks = strspn(window.data, " \t\r\n");
    state->line = 1 + cot_count_newlines(window.data, blanks);
    cot_input_skip(source->input, blanks);
    return restart_expat(state, err);
}

static void stop_xml(cot_source *source)
{
    xml_state *state = source->state;
    XML_ParserFree(state->parser);
    cot_buffer_free(&state->prologue);
    cot_xml_record_free(&state->record);
}

const cot_format cot_format_xml = {sizeof(xml_state), start_xml, read_xml, stop_xml};
