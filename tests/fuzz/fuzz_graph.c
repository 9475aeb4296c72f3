/* The bytes as each format of rows, then as whatever format they seem to be. */
#include "fuzz.h"
#include "graph/formats.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    cot_status (*const readers[])(cot_input *, cot_graph_builder *, cot_error *) = {
        cot_read_edge_list, cot_read_networkx, cot_read_sif, cot_read_matrix_market};
    const char *path = fuzz_file(data, size);
    cot_error err;
    cot_graph graph;
    for (size_t i = 0; i < sizeof readers / sizeof *readers; i++) {
        cot_input *input = NULL;
        cot_graph_builder builder = {0};
        if (cot_input_open(path, &input, &err) == COT_OK &&
            readers[i](input, &builder, &err) == COT_OK &&
            cot_graph_builder_finish(&builder, &graph, &err) == COT_OK)
            cot_graph_free(&graph);
        cot_graph_builder_free(&builder);
    }
    if (cot_graph_read(path, &graph, &err) == COT_OK)
        cot_graph_free(&graph);
    return 0;
}
