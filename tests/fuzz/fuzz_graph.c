/* The table reader, and the graph formats that rest on it. igraph's own parsers are left out. */
#include "fuzz.h"
#include "graph/formats.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    cot_status (*const readers[])(cot_input *, cot_graph_builder *, cot_error *) = {
        cot_read_edge_list, cot_read_networkx, cot_read_sif, cot_read_matrix_market};
    const char *path = fuzz_file(data, size);
    for (size_t i = 0; i < sizeof readers / sizeof *readers; i++) {
        cot_error err;
        cot_input *input = NULL;
        cot_graph_builder builder = {0};
        cot_graph graph;
        if (cot_input_open(path, &input, &err) == COT_OK &&
            readers[i](input, &builder, &err) == COT_OK &&
            cot_graph_builder_finish(&builder, &graph, &err) == COT_OK)
            cot_graph_free(&graph);
        cot_graph_builder_free(&builder);
    }
    return 0;
}
