/* A network of a user's own genes. */
#ifndef COT_NETWORK_GENE_LIST_H
#define COT_NETWORK_GENE_LIST_H

#include "network/web.h"

static inline bool cot_has_gene_list(const cot_network_options *options)
{
    return options->gene_list || options->genes || options->gene_table;
}

/* Marks the list's genes in `listed`, by gene, and accounts for its rows as if none were in the
 * network. */
COT_MUST_USE cot_status cot_read_listed(const cot_network_options *options, const cot_index *index,
                                        const cot_topic *topic, const cot_ledger *ledger,
                                        bool *listed, cot_list_account *account, cot_error *err);

/* Tests the list in a web of all genes, then marks up to `added` more genes that connect it. */
COT_MUST_USE cot_status cot_connect_listed(const cot_index *index, const cot_ledger *ledger,
                                           const cot_web *web, uint32_t added, bool *listed,
                                           cot_list_test *test, cot_error *err);

/* Ties the rows of a finished network's list, if it has one, to its vertices. */
COT_MUST_USE cot_status cot_place_listed(cot_network *network, cot_error *err);

/* Makes row_of_vertex from the rows. False when out of memory. */
COT_MUST_USE bool cot_list_find_first_rows(cot_list_account *list, uint32_t vertex_count);

#endif
