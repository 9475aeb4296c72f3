/* Stands in for libFuzzer: gives a target each named file, so that the suite can run its seeds. */
#include "base/files.h"

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int main(int argc, char **argv)
{
    for (int i = 1; i < argc; i++) {
        cot_mapping input;
        cot_error err;
        if (cot_map_file(argv[i], &input, &err) != COT_OK)
            abort();
        LLVMFuzzerTestOneInput(input.data, input.size);
        cot_unmap_file(&input);
        puts(argv[i]);
    }
    return 0;
}
