/* One self-contained HTML page, made of files embedded at build time and of JSON data. */
#ifndef COT_REPORT_PAGE_H
#define COT_REPORT_PAGE_H

#include <stdbool.h>
#include <stdio.h>

/* The file web/NAME.EXT is `extern const cot_asset cot_asset_NAME_EXT`. */
typedef struct {
    const char *text;
    size_t length;
    const char *sha256; /* in base 64 */
} cot_asset;

/* Every page also gets shared.css and the scripts for elements, addresses and figures, ahead of its
 * own files. */
typedef struct {
    const char *title;               /* any text */
    const cot_asset *body, *style;   /* what goes inside <body>, and its CSS */
    const cot_asset *const *scripts; /* in order, then NULL */
    const char *json;                /* any valid JSON, which dom.data() returns; or NULL */
    bool calls_server;               /* the scripts may fetch from the page's own origin */
} cot_page;

/* The page's content security policy lets only these scripts and styles run and nothing load, so
 * style and onclick attributes do nothing. Failed writes show in the stream's error flag. */
void cot_write_page(FILE *stream, const cot_page *page);

/* The same in steps, for a page whose `json` is only the start of its data. */
void cot_begin_page(FILE *stream, const cot_page *page);
void cot_continue_page(FILE *stream, const char *json);
void cot_end_page(FILE *stream, const cot_page *page);

#endif
