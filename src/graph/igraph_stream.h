/* An input as the stdio stream that igraph's readers want. */
#ifndef COT_GRAPH_IGRAPH_STREAM_H
#define COT_GRAPH_IGRAPH_STREAM_H

#include "base/input.h"

#include <stdio.h>

/* Set `input` and `is_xml`; the rest starts zeroed. */
typedef struct {
    cot_input *input;
    bool is_xml;
    size_t graph_count, matched; /* in XML: the graph tags so far, and the bytes of the next */
    size_t token_length;
    char token_end; /* what closes the quoted text or comment in hand; 0 in a plain word */
    cot_error failure;
} cot_igraph_source;

/* Borrows `source`. NULL when out of memory. A failure ends the stream and shows in
 * source->failure, because igraph's scanners exit the process on a stream error. */
FILE *cot_igraph_stream(cot_igraph_source *source);

#endif
