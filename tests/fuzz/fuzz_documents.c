#include "fuzz.h"

#include "cocluster/weights.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    cot_error err;
    cot_documents documents = {0};
    cot_dataset dataset = {0};
    cot_coclustering_options options = cot_coclustering_defaults(false);
    options.text.features = (cot_features)(size % 3);
    if (cot_documents_read(fuzz_file(data, size), NULL, &documents, &err) == COT_OK &&
        cot_dataset_set_items(&dataset, &documents.ids, NULL, &err) == COT_OK &&
        cot_weigh_text(&documents, &options, NULL, &dataset, &err) == COT_OK &&
        dataset.weights.rows.count != documents.ids.count)
        abort();
    cot_dataset_free(&dataset);
    cot_documents_free(&documents);
    return 0;
}
