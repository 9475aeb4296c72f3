#include "report/page.h"

#include <string.h>

extern const cot_asset cot_asset_shared_css, cot_asset_dom_js, cot_asset_places_js,
    cot_asset_saved_figure_js, cot_asset_figures_js;

static const cot_asset *const shared_scripts[] = {&cot_asset_dom_js, &cot_asset_places_js,
                                                  &cot_asset_saved_figure_js, &cot_asset_figures_js,
                                                  NULL};

static void write_digests(FILE *stream, const cot_asset *const *assets)
{
    for (; *assets; assets++)
        fprintf(stream, " 'sha256-%s'", (*assets)->sha256);
}

static void write_elements(FILE *stream, const char *tag, const cot_asset *const *assets)
{
    for (; *assets; assets++) {
        fprintf(stream, "<%s>", tag);
        fwrite((*assets)->text, 1, (*assets)->length, stream);
        fprintf(stream, "</%s>\n", tag);
    }
}

static void write_title(FILE *stream, const char *title)
{
    fputs("<title>", stream);
    for (; *title; title++) {
        if (*title == '<' || *title == '&')
            fprintf(stream, "&#%d;", *title);
        else
            putc(*title, stream);
    }
    fputs("</title>\n", stream);
}

/* Only "<" can end a script element, and in JSON it stands only inside strings. */
void cot_continue_page(FILE *stream, const char *json)
{
    for (const char *bracket; (bracket = strchr(json, '<')); json = bracket + 1) {
        fwrite(json, 1, (size_t)(bracket - json), stream);
        fputs("\\u003c", stream);
    }
    fputs(json, stream);
}

void cot_begin_page(FILE *stream, const cot_page *page)
{
    const cot_asset *const styles[] = {&cot_asset_shared_css, page->style, NULL};
    fputs("<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n"
          "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; "
          "base-uri 'none'; form-action 'none'; img-src data:; script-src",
          stream);
    write_digests(stream, shared_scripts);
    write_digests(stream, page->scripts);
    fputs("; style-src", stream);
    write_digests(stream, styles);
    if (page->calls_server)
        fputs("; connect-src 'self'", stream);
    fputs("\">\n<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
          "<meta name=\"referrer\" content=\"no-referrer\">\n"
          "<link rel=\"icon\" href=\"data:,\">\n",
          stream);
    write_title(stream, page->title);
    write_elements(stream, "style", styles);
    fputs("</head>\n<body>\n<noscript><p class=\"notice\">This page needs JavaScript. If this is a "
          "preview, save the file and open it in a web browser.</p></noscript>\n",
          stream);
    fwrite(page->body->text, 1, page->body->length, stream);
    if (page->json) {
        fputs("<script type=\"application/json\" id=\"page-data\">", stream);
        cot_continue_page(stream, page->json);
    }
}

void cot_end_page(FILE *stream, const cot_page *page)
{
    if (page->json)
        fputs("</script>\n", stream);
    write_elements(stream, "script", shared_scripts);
    write_elements(stream, "script", page->scripts);
    fputs("</body>\n</html>\n", stream);
}

void cot_write_page(FILE *stream, const cot_page *page)
{
    cot_begin_page(stream, page);
    cot_end_page(stream, page);
}
