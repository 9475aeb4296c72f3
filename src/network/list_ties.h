/* How a list of genes hangs together in a web of all genes. `listed` is by gene. Both run on all
 * threads. */
#ifndef COT_NETWORK_LIST_TIES_H
#define COT_NETWORK_LIST_TIES_H

#include "network/web.h"

COT_MUST_USE cot_status cot_test_list(const cot_web *web, const cot_ledger *ledger,
                                      const bool *listed, cot_list_test *test, cot_error *err);

/* Lists up to `*count` other genes that best connect the list, the best first, and sets `*count` to
 * how many. Each shares articles with two of the list's genes or more, or with its only one. */
COT_MUST_USE cot_status cot_find_connectors(const cot_web *web, const bool *listed, uint32_t *genes,
                                            uint32_t *count, cot_error *err);

#endif
