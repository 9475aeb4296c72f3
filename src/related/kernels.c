#include "related/kernels.h"

#include "base/log.h"
#include "base/memory.h"
#include "base/sort.h"
#include "related/method_terms.h"
#include "related/references.h"

#include <stdlib.h>

typedef struct {
    const cot_index *index;
    const cot_related_options *options;
    bool takes_absent;         /* articles that the index lacks, whose neighbours need a table */
    cot_references references; /* without a table, only its links, which come from the index */
    cot_names method_terms;
    cot_index_reader reader;
    cot_pairs genes; /* kernel number and Gene ID */
    uint32_t crowded, absent;
} kernel_choice;

static cot_status collect_index_links(kernel_choice *choice, cot_error *err)
{
    const cot_index_facts *facts = cot_index_describe(choice->index);
    const cot_nomenclature *nomenclature = cot_index_nomenclature(choice->index);
    const cot_kernel_source wanted = choice->options->source;
    if (wanted == COT_KERNELS_LINKED && !facts->has_links)
        return cot_fail(err, COT_ERR_USAGE, "%s holds no links: add them with 'index --links'",
                        facts->folder);
    const cot_gene_source source =
        wanted != COT_KERNELS_TAGGED && facts->has_links ? COT_GENES_LINKED : COT_GENES_TAGGED;
    for (uint32_t b = 0; b < facts->block_count; b++) {
        cot_block block;
        if (cot_index_block(choice->index, b, source, &block, err) != COT_OK)
            return err->status;
        for (uint32_t i = 0; i < block.count; i++) {
            if (!cot_block_holds(&block, i, false))
                continue;
            for (uint32_t at = block.gene_offsets[i]; at < block.gene_offsets[i + 1]; at++)
                cot_pairs_add(&choice->references.links, block.pmids[i],
                              cot_gene_at(nomenclature, block.genes[at]).id);
        }
    }
    return choice->references.links.failed ? cot_fail_memory(err) : COT_OK;
}

/* Adds the article unless it is retracted, or there is no way to find its neighbours. */
static cot_status add_kernel(kernel_choice *choice, uint32_t pmid, cot_kernels *kernels,
                             cot_error *err)
{
    const cot_references *references = &choice->references;
    cot_article article = {.text = ""};
    uint32_t document;
    if (cot_index_find(choice->index, pmid, &document, err) != COT_OK)
        return err->status;
    if (document != COT_NONE && cot_index_describe(choice->index)->has_text) {
        if (cot_index_read(choice->index, document, &choice->reader, err) != COT_OK)
            return err->status;
        article = choice->reader.article;
    }
    if (article.flags & (COT_ARTICLE_RETRACTED | COT_ARTICLE_NOTICE))
        return COT_OK;
    if (document == COT_NONE && !choice->takes_absent) {
        choice->absent++;
        return COT_OK;
    }
    const uint32_t own_title = cot_references_look_up(&references->titled, pmid);
    if (article.title_length == 0 && own_title != COT_NONE) {
        article.text = cot_names_at(&references->titles, own_title);
        article.title_length = cot_names_length(&references->titles, own_title);
    }

    const uint32_t kernel = kernels->count++;
    cot_buffer_append(&kernels->titles, article.text, article.title_length);
    cot_buffer_append(&kernels->titles, "", 1);
    if (kernels->titles.failed)
        return cot_fail_memory(err);
    kernels->title_offsets[kernel + 1] = kernels->titles.length;
    const char *title = kernels->titles.data + kernels->title_offsets[kernel];
    const uint32_t own_keep = cot_references_look_up(&references->keeps, pmid);
    const bool keep =
        own_keep != COT_NONE ? own_keep : !cot_title_names_method(&choice->method_terms, title);
    kernels->pmids[kernel] = pmid;
    kernels->years[kernel] = article.year;
    kernels->documents[kernel] = document;
    kernels->flags[kernel] = (keep ? COT_KERNEL_KEEP : 0) |
                             (article.flags & COT_ARTICLE_SYNTHETIC ? COT_KERNEL_SYNTHETIC : 0);
    return COT_OK;
}

static cot_status add_kernels(kernel_choice *choice, cot_kernels *kernels, cot_error *err)
{
    uint64_t *links = choice->references.links.items;
    size_t link_count = 0, articles = 0;
    cot_sort_u64(links, choice->references.links.count);
    for (size_t i = 0; i < choice->references.links.count; i++) {
        const uint64_t link = links[i], last = link_count ? links[link_count - 1] : ~link;
        articles += cot_pair_first(link) != cot_pair_first(last);
        if (link != last)
            links[link_count++] = link;
    }
    kernels->pmids = cot_alloc(articles, sizeof *kernels->pmids);
    kernels->years = cot_alloc(articles, sizeof *kernels->years);
    kernels->documents = cot_alloc(articles, sizeof *kernels->documents);
    kernels->flags = cot_alloc(articles, sizeof *kernels->flags);
    kernels->title_offsets = cot_alloc(articles + 1, sizeof *kernels->title_offsets);
    if (!kernels->pmids || !kernels->years || !kernels->documents || !kernels->flags ||
        !kernels->title_offsets)
        return cot_fail_memory(err);

    for (size_t first = 0, end = 0; first < link_count; first = end) {
        const uint32_t pmid = cot_pair_first(links[first]), kernel = kernels->count;
        while (end < link_count && cot_pair_first(links[end]) == pmid)
            end++;
        if (end - first > choice->options->max_genes)
            choice->crowded++;
        else if (add_kernel(choice, pmid, kernels, err) != COT_OK)
            return err->status;
        for (size_t i = first; i < end && kernels->count > kernel; i++)
            cot_pairs_add(&choice->genes, kernel, cot_pair_second(links[i]));
    }
    return COT_OK;
}

static cot_status number_genes(const cot_pairs *genes, cot_kernels *kernels, cot_error *err)
{
    if (cot_pairs_group(genes, kernels->count, &kernels->genes_of_kernel, err) != COT_OK)
        return err->status;
    uint32_t *values = kernels->genes_of_kernel.values;
    kernels->gene_ids = cot_alloc(genes->count, sizeof *kernels->gene_ids);
    if (!kernels->gene_ids)
        return cot_fail_memory(err);
    memcpy(kernels->gene_ids, values, genes->count * sizeof *values);
    const uint32_t gene_count = (uint32_t)cot_sort_unique_u32(kernels->gene_ids, genes->count);
    for (size_t i = 0; i < genes->count; i++)
        values[i] = (uint32_t)cot_lower_bound_u32(kernels->gene_ids, gene_count, values[i]);
    return cot_lists_invert(&kernels->genes_of_kernel, gene_count, &kernels->kernels_of_gene, err);
}

static void log_choice(const kernel_choice *choice, const cot_kernels *kernels)
{
    uint32_t methods = 0;
    for (uint32_t kernel = 0; kernel < kernels->count; kernel++)
        methods += !(kernels->flags[kernel] & COT_KERNEL_KEEP);
    cot_log_info("%u kernel documents of %u genes, %u of them methods papers; %u articles left out "
                 "for having over %u genes",
                 kernels->count, kernels->kernels_of_gene.count, methods, choice->crowded,
                 choice->options->max_genes);
    if (choice->absent)
        cot_log_warning("articles of %s left out because the index lacks them: %u",
                        choice->options->references, choice->absent);
}

static cot_status choose(const cot_index *index, const cot_related_options *options,
                         bool takes_absent, cot_kernels *kernels, cot_error *err)
{
    *kernels = (cot_kernels){0};
    kernel_choice choice = {index, options, takes_absent};
    cot_status status = cot_method_terms_load(options->method_terms, &choice.method_terms, err);
    if (status == COT_OK && options->references)
        status = cot_references_read(options->references, options->mim_to_gene,
                                     cot_index_nomenclature(index), &choice.references, err);
    else if (status == COT_OK)
        status = collect_index_links(&choice, err);
    if (status == COT_OK)
        status = add_kernels(&choice, kernels, err);
    if (status == COT_OK && kernels->count == 0)
        status =
            cot_fail(err, COT_ERR_EMPTY,
                     "no kernel documents: %s ties no article of the index to between 1 and "
                     "%u known genes",
                     options->references ? options->references : cot_index_describe(index)->folder,
                     options->max_genes);
    if (status == COT_OK)
        status = number_genes(&choice.genes, kernels, err);
    if (status == COT_OK)
        log_choice(&choice, kernels);
    cot_references_free(&choice.references);
    cot_names_free(&choice.method_terms);
    cot_index_reader_free(&choice.reader);
    cot_pairs_free(&choice.genes);
    return status;
}

cot_status cot_kernels_choose(const cot_index *index, const cot_related_options *options,
                              cot_kernels *kernels, cot_error *err)
{
    return choose(index, options, options->neighbours != NULL, kernels, err);
}

void cot_kernels_free(cot_kernels *kernels)
{
    free(kernels->pmids);
    free(kernels->years);
    free(kernels->documents);
    free(kernels->flags);
    cot_buffer_free(&kernels->titles);
    free(kernels->title_offsets);
    free(kernels->gene_ids);
    cot_lists_free(&kernels->genes_of_kernel);
    cot_lists_free(&kernels->kernels_of_gene);
    *kernels = (cot_kernels){0};
}

cot_status cot_related_kernel_pmids(const cot_index *index, const cot_related_options *options,
                                    uint32_t **pmids, uint32_t *count, cot_error *err)
{
    cot_kernels kernels;
    const cot_status status = choose(index, options, true, &kernels, err);
    if (status == COT_OK) {
        *pmids = kernels.pmids;
        *count = kernels.count;
        kernels.pmids = NULL;
    }
    cot_kernels_free(&kernels);
    return status;
}
