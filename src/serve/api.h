/* What the server answers, apart from HTTP. docs/methods/serve.md describes the API.
 * Requests run side by side; what they share has a lock of its own. */
#ifndef COT_SERVE_API_H
#define COT_SERVE_API_H

#include "base/buffer.h"
#include "serve/editions.h"
#include "serve/running.h"

#include <coterie/result.h>
#include <coterie/serve.h>
#include <jansson.h>
#include <stdio.h>

#define COT_HTML_TYPE "text/html; charset=utf-8"
#define COT_TABLE_TYPE "text/tab-separated-values; charset=utf-8"

typedef struct {
    pthread_mutex_t turn; /* guards the next two, and all use of HDF5 */
    cot_related *opened;
    cot_edition *edition; /* the one that it borrows */
    pthread_mutex_t lock; /* guards the next two, which can be read during a long search */
    bool is_open;
    cot_related_facts facts;
} cot_api_related;

/* The page asks for a topic's summary and then for its report, so the last result is kept. */
typedef struct {
    pthread_mutex_t turn;
    cot_result result;    /* its `command` is NULL before the first */
    uint64_t fingerprint; /* of the index and the gene list that it came from */
} cot_api_topic;

typedef struct {
    cot_server_options options;
    cot_editions editions;
    cot_running running;
    cot_api_related related;
    cot_api_topic topic;
} cot_api;

typedef struct {
    json_t *parameters; /* an object */
    cot_edition *edition;
    const cot_index *index; /* the edition's */
    FILE *reply;
    const char *content_type; /* JSON, unless the handler changes it */
} cot_api_call;

typedef cot_status cot_api_handler(cot_api *api, cot_api_call *call, cot_error *err);

typedef struct {
    const char *method, *path;
    cot_api_handler *handle;
    bool is_instant; /* so it needs no workers, and nobody to stop it */
} cot_api_route;

/* Ends with a zeroed route. */
extern const cot_api_route cot_api_routes[];

/* Borrows the index and the options' paths. Leaves `api` fit to be freed, even on failure. */
COT_MUST_USE cot_status cot_api_init(cot_api *api, const cot_index *index,
                                     const cot_server_options *options, cot_error *err);
void cot_api_free(cot_api *api);

/* For the handlers. */

cot_api_handler cot_api_kernels, cot_api_related_genes, cot_api_communities, cot_api_report,
    cot_api_list, cot_api_genes, cot_api_evidence;

/* Opens the related scores if they are built, and otherwise does nothing. */
COT_MUST_USE cot_status cot_api_find_related(cot_api *api, cot_edition *edition, cot_error *err);
/* Adds the members of /api/info that describe them. */
void cot_api_describe_related(cot_api *api, cot_edition *edition, cot_buffer *json);

/* An open object. Sending closes it and frees it. */
cot_buffer cot_api_begin_json(void);
COT_MUST_USE cot_status cot_api_send_json(cot_api_call *call, cot_buffer *json, cot_error *err);
/* Leaves the gene's object open. */
void cot_api_open_gene(cot_buffer *json, const char *key, cot_gene gene);

#endif
