#include "fuzz.h"

#include "index/links.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static const char GENES[] = "gene_id\tsymbol\n1\tA1BG\n324\tAPC\n";
    const cot_nomenclature *nomenclature = fuzz_nomenclature(GENES);
    cot_error err;
    /* Nothing can be stored below /dev/null, so the import ends just before its write. */
    cot_file_ref ref;
    if (cot_links_import(fuzz_file(data, size), nomenclature, &(cot_folder){"/dev/null"}, 1, &ref,
                         &err) == COT_OK)
        abort();
    return 0;
}
