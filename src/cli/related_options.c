#include "cli/related_options.h"

#include "base/choices.h"

#include <coterie/related.h>

#define FIELD(name) offsetof(cot_related_options, name)

const cli_option cli_related_options[] = {
    {"cache", CLI_TEXT, FIELD(cache), "DIR", "Keep the build here, as for a read-only index"},
    {"kernel-source", CLI_CHOICE, FIELD(source), COT_KERNEL_SOURCE_NAMES,
     "What picks a gene's kernels, the articles that stand for it; auto takes all links, then tags "
     "until it has enough"},
    {"references", CLI_TEXT, FIELD(references), "FILE",
     "Take the kernels from this table: pmid, and gene_id, symbol or mim_number"},
    {"mim2gene", CLI_TEXT, FIELD(mim_to_gene), "FILE", "The Gene IDs of that table's MIM numbers"},
    {"neighbours", CLI_TEXT, FIELD(neighbours), "FILE",
     "Take similar articles from this table: pmid, neighbour, score"},
    {"method-terms", CLI_TEXT, FIELD(method_terms), "FILE",
     "Title phrases of methods papers, one a line, in place of the built-in ones"},
    {"max-genes", CLI_COUNT, FIELD(max_genes), "N", "Leave out articles about more genes", 1, 100},
    {"max-partners", CLI_COUNT, FIELD(max_partners), "N",
     "Also store each kernel's N highest scores, for other analyses"},
    {"effort", CLI_COUNT, FIELD(effort), "N", "Look N times as hard for similar articles", 1,
     COT_RELATED_MAX_EFFORT},
    {0},
};
