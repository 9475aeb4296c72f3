#include "fuzz.h"

#include "network/relevance.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static const char GENES[] = "gene_id\tsymbol\taliases\n317\tAPAF1\tCED4\n842\tCASP9\tCED4\n";
    static cot_nomenclature *nomenclature;
    cot_error err;
    if (!nomenclature) {
        const char *path = fuzz_file((const uint8_t *)GENES, sizeof GENES - 1);
        if (cot_nomenclature_load(&path, 1, &nomenclature, &err) != COT_OK)
            abort();
    }
    bool selected[2] = {0};
    if (cot_read_gene_list(fuzz_file(data, size), nomenclature, selected, &err) == COT_OK &&
        !selected[0] && !selected[1])
        abort();
    return 0;
}
