#include "fuzz.h"

#include "related/method_terms.h"
#include "related/references.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static const char GENES[] = "gene_id\tsymbol\n317\tAPAF1\n842\tCASP9\n";
    const cot_nomenclature *nomenclature = fuzz_nomenclature(GENES);
    cot_error err;
    /* The same bytes serve as the references, the table of MIM numbers and the phrases. */
    const char *path = fuzz_file(data, size);
    cot_references references = {0};
    cot_method_terms terms = {0};
    if (cot_references_read(path, path, nomenclature, &references, &err) == COT_OK &&
        cot_method_terms_load(path, &terms, &err) == COT_OK && references.titles.count > 0)
        cot_title_names_method(&terms, cot_names_at(&references.titles, 0));
    cot_references_free(&references);
    cot_names_free(&terms.phrases);
    return 0;
}
