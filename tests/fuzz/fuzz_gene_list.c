#include "fuzz.h"

#include "network/relevance.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static const char GENES[] = "gene_id\tsymbol\taliases\n317\tAPAF1\tCED4\n842\tCASP9\tCED4\n";
    const cot_nomenclature *nomenclature = fuzz_nomenclature(GENES);
    cot_error err;
    bool selected[2] = {0};
    if (cot_read_gene_list(fuzz_file(data, size), nomenclature, selected, &err) == COT_OK &&
        !selected[0] && !selected[1])
        abort();
    return 0;
}
