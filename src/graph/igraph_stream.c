#include "graph/igraph_stream.h"

#include "base/error.h"
#include "base/memory.h"

/* igraph's scanners take time in proportion to a token's length squared. */
enum { MAX_TOKEN_BYTES = 1 << 20 };

/* False if a word, quoted text or comment is too long. */
static bool watch_tokens(cot_igraph_source *source, const char *bytes, size_t size)
{
    for (size_t i = 0; i < size && source->token_length <= MAX_TOKEN_BYTES; i++) {
        const char byte = (char)(bytes[i] == '\r' ? '\n' : bytes[i]);
        const bool is_space = byte == ' ' || byte == '\t' || byte == '\n';
        if (source->token_end ? byte == source->token_end : is_space) {
            source->token_length = 0;
            source->token_end = 0;
        } else if (source->token_length++ == 0) {
            source->token_end = (char)(byte == '"' ? '"' : byte == '#' || byte == '%' ? '\n' : 0);
        }
    }
    return source->token_length <= MAX_TOKEN_BYTES;
}

static void count_graphs(cot_igraph_source *source, const char *bytes, size_t size)
{
    static const char TAG[] = "<graph";
    for (size_t i = 0; i < size; i++) {
        const bool whole = source->matched == sizeof TAG - 1;
        source->graph_count += whole && (bytes[i] == '>' || (unsigned char)bytes[i] <= ' ');
        source->matched =
            !whole && bytes[i] == TAG[source->matched] ? source->matched + 1 : bytes[i] == '<';
    }
}

static ssize_t read_stream(void *context, char *bytes, size_t size)
{
    cot_igraph_source *source = context;
    cot_window window = {0};
    if (source->failure.status != COT_OK ||
        cot_input_peek(source->input, 1, &window, &source->failure) != COT_OK)
        return 0;
    size = COT_MIN(size, window.length);
    if (source->is_xml) {
        count_graphs(source, window.data, size);
    } else if (!watch_tokens(source, window.data, size)) {
        cot_error_set(&source->failure, COT_ERR_LIMIT,
                      "%s: a word or quoted text is longer than 1 MiB; is a quote not closed?",
                      cot_input_path(source->input));
        return 0;
    }
    memcpy(bytes, window.data, size);
    cot_input_skip(source->input, size);
    return (ssize_t)size;
}

FILE *cot_igraph_stream(cot_igraph_source *source)
{
    return fopencookie(source, "r", (cookie_io_functions_t){.read = read_stream});
}
