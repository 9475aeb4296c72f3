#include "related/kernels.h"

#include "base/log.h"
#include "base/memory.h"
#include "base/sort.h"
#include "index/reader.h"
#include "related/method_terms.h"
#include "related/references.h"
#include "related/stretches.h"
#include "related/ties.h"

#include <stdlib.h>

enum { RUN = 256 }; /* articles that one thread reads in a row */
enum { RECENT_GENES = 1 << 14 };
enum { RETRACTED = 4, ABSENT = 8 }; /* flags of an article that is no kernel after all */

typedef struct {
    const cot_index *index;
    const cot_related_options *options;
    bool takes_absent;         /* articles that the index lacks, whose neighbours need a table */
    cot_references references; /* without a table, only its links, which come from the index */
    cot_method_terms method_terms;
    uint32_t crowded, absent;
} kernel_choice;

typedef struct {
    const kernel_choice *choice;
    const cot_kernels *kernels;
    cot_buffer *titles; /* by run */
    uint32_t *order;    /* in which the runs take the kernels */
} description;

/* Looking each kernel up would search every update file, since each has PMIDs of all ages. */
static cot_status find_documents(void *context, cot_piece piece, cot_error *err)
{
    const description *job = context;
    const cot_kernels *kernels = job->kernels;
    const cot_index *index = job->choice->index;
    const uint32_t block = (uint32_t)piece.number;
    const cot_segment *text;
    uint64_t live[COT_SEGMENT_BIT_WORDS], retracted[COT_SEGMENT_BIT_WORDS];
    if (cot_index_text(index, block, &text, err) != COT_OK ||
        cot_index_live(index, block, live, retracted, err) != COT_OK)
        return err->status;
    const uint32_t *pmids = COT_SEGMENT_COLUMN(text, COT_TEXT_PMIDS, uint32_t);
    if (!pmids)
        return cot_fail_damaged(&text->file, err);
    const uint32_t *next = kernels->pmids, *end = next + kernels->count;
    for (uint32_t i = 0; i < text->count && next < end; i++) {
        next += *next < pmids[i];
        if (next < end && *next < pmids[i])
            next += cot_lower_bound_u32(next, (size_t)(end - next), pmids[i]);
        if (next < end && *next == pmids[i] && cot_bit(live, i))
            kernels->documents[next - kernels->pmids] = index->parts[block].first_document + i;
    }
    cot_index_release(index, block);
    return COT_OK;
}

/* Gives the year and the article's flags, and appends the title. */
static cot_status read_document(const cot_index *index, uint32_t document, cot_article *article,
                                cot_buffer *titles, cot_error *err)
{
    uint32_t record = document, block = 0;
    const cot_segment *text;
    if (cot_index_locate(index, &record, &block, err) != COT_OK ||
        cot_index_text(index, block, &text, err) != COT_OK)
        return err->status;
    const uint16_t *years = COT_SEGMENT_COLUMN(text, COT_TEXT_YEARS, uint16_t);
    const uint8_t *flags = COT_SEGMENT_COLUMN(text, COT_TEXT_FLAGS, uint8_t);
    if (!years || !flags || !cot_segment_title(text, record, titles))
        return cot_fail_damaged(&text->file, err);
    *article = (cot_article){.year = years[record], .flags = flags[record]};
    return COT_OK;
}

/* Fills in all but the PMID and the document, and appends the title with its NUL. */
static cot_status describe_article(const kernel_choice *choice, const cot_kernels *kernels,
                                   size_t kernel, cot_buffer *titles, cot_error *err)
{
    const cot_references *references = &choice->references;
    const uint32_t pmid = kernels->pmids[kernel], document = kernels->documents[kernel];
    const size_t start = titles->length;
    cot_article article = {0};
    if (document != COT_NONE && choice->index->facts.has_text &&
        read_document(choice->index, document, &article, titles, err) != COT_OK)
        return err->status;
    const uint32_t own_title = cot_references_look_up(&references->titled, pmid);
    if (titles->length == start && own_title != COT_NONE)
        cot_buffer_append(titles, cot_names_at(&references->titles, own_title),
                          cot_names_length(&references->titles, own_title));
    cot_buffer_append(titles, "", 1);
    if (titles->failed)
        return cot_fail_memory(err);
    const uint32_t own_keep = cot_references_look_up(&references->keeps, pmid);
    const bool keep = own_keep != COT_NONE
                          ? own_keep
                          : !cot_title_names_method(&choice->method_terms, titles->data + start);
    kernels->years[kernel] = article.year;
    kernels->flags[kernel] =
        (keep ? COT_KERNEL_KEEP : 0) |
        (article.flags & COT_ARTICLE_SYNTHETIC ? COT_KERNEL_SYNTHETIC : 0) |
        (article.flags & (COT_ARTICLE_RETRACTED | COT_ARTICLE_NOTICE) ? RETRACTED : 0) |
        (document == COT_NONE && !choice->takes_absent ? ABSENT : 0);
    if (kernels->flags[kernel] & (RETRACTED | ABSENT))
        cot_buffer_truncate(titles, start);
    kernels->title_offsets[kernel + 1] = titles->length - start;
    return COT_OK;
}

/* Leaves each title in the buffer of its run, and its size in `title_offsets`. */
static cot_status describe_run(void *context, cot_piece run, cot_error *err)
{
    const description *job = context;
    const cot_kernels *kernels = job->kernels;
    cot_buffer titles = {0};
    cot_status status = COT_OK;
    for (size_t visit = run.first; status == COT_OK && visit < run.end; visit++)
        status = describe_article(job->choice, kernels, job->order[visit], &titles, err);
    job->titles[run.number] = titles;
    return status;
}

static cot_status join_titles(const description *job, cot_kernels *kernels, cot_error *err)
{
    uint64_t *offsets = kernels->title_offsets;
    for (size_t i = 0; i < kernels->count; i++)
        offsets[i + 1] += offsets[i];
    char *all = cot_buffer_extend(&kernels->titles, offsets[kernels->count]);
    if (!all)
        return cot_fail_memory(err);
#pragma omp parallel for schedule(dynamic, 4)
    for (size_t first = 0; first < kernels->count; first += RUN) {
        const char *title = job->titles[first / RUN].data;
        for (size_t visit = first; visit < COT_MIN(first + RUN, kernels->count); visit++) {
            const uint64_t *ends = offsets + job->order[visit];
            memcpy(all + ends[0], title, ends[1] - ends[0]);
            title += ends[1] - ends[0];
        }
    }
    return COT_OK;
}

static cot_status describe_articles(const kernel_choice *choice, cot_kernels *kernels,
                                    cot_error *err)
{
    const cot_index *index = choice->index;
    const size_t count = kernels->count, run_count = count / RUN + 1;
    description job = {choice, kernels};
    for (size_t kernel = 0; kernel < count; kernel++)
        kernels->documents[kernel] = COT_NONE;
    if (cot_share_fallible(index->facts.block_count, 1, find_documents, &job, err) != COT_OK)
        return err->status;
    job.titles = cot_alloc(run_count, sizeof *job.titles);
    job.order = cot_order_visits(index, kernels->documents, kernels->count);
    const cot_walk walk = {count, RUN, index->facts.document_count, describe_run, &job};
    cot_status status =
        job.titles && job.order ? cot_walk_index(index, walk, err) : cot_fail_memory(err);
    if (status == COT_OK)
        status = join_titles(&job, kernels, err);
    for (size_t run = 0; job.titles && run < run_count; run++)
        cot_buffer_free(&job.titles[run]);
    free(job.titles);
    free(job.order);
    return status;
}

/* Drops the retracted articles and those whose neighbours cannot be found. The links then hold
 * kernel numbers in place of PMIDs. */
static void keep_usable(kernel_choice *choice, cot_kernels *kernels)
{
    cot_pairs *links = &choice->references.links;
    uint32_t kept = 0;
    size_t kept_links = 0;
    for (size_t i = 0, link = 0; i < kernels->count; i++) {
        const bool usable = !(kernels->flags[i] & (RETRACTED | ABSENT));
        choice->absent += (kernels->flags[i] & ABSENT) != 0;
        for (; link < links->count && cot_pair_first(links->items[link]) == kernels->pmids[i];
             link++)
            if (usable)
                links->items[kept_links++] = cot_pair(kept, cot_pair_second(links->items[link]));
        if (!usable)
            continue;
        kernels->pmids[kept] = kernels->pmids[i];
        kernels->years[kept] = kernels->years[i];
        kernels->documents[kept] = kernels->documents[i];
        kernels->flags[kept] = kernels->flags[i];
        kernels->title_offsets[++kept] = kernels->title_offsets[i + 1];
    }
    kernels->count = kept;
    links->count = kept_links;
}

/* Leaves the sorted links of the articles with at most `most` genes, and lists those articles. */
static void list_articles(kernel_choice *choice, uint32_t most, cot_kernels *kernels)
{
    cot_pairs *links = &choice->references.links;
    cot_pairs_sort_unique(links);
    size_t kept = 0;
    for (size_t first = 0, end = 0; first < links->count; first = end) {
        const uint32_t pmid = cot_pair_first(links->items[first]);
        while (end < links->count && cot_pair_first(links->items[end]) == pmid)
            end++;
        if (end - first > most) {
            choice->crowded++;
            continue;
        }
        kernels->pmids[kernels->count++] = pmid;
        for (size_t i = first; i < end; i++)
            links->items[kept++] = links->items[i];
    }
    links->count = kept;
}

static cot_status add_kernels(kernel_choice *choice, cot_kernels *kernels, cot_error *err)
{
    kernels->pmids = cot_alloc(choice->references.links.count, sizeof *kernels->pmids);
    if (!kernels->pmids)
        return cot_fail_memory(err);
    /* The index's ties have met the limit already, source by source. */
    list_articles(choice, choice->options->references ? choice->options->max_genes : UINT32_MAX,
                  kernels);
    const size_t count = kernels->count;
    kernels->years = cot_alloc(count, sizeof *kernels->years);
    kernels->documents = cot_alloc(count, sizeof *kernels->documents);
    kernels->flags = cot_alloc(count, sizeof *kernels->flags);
    kernels->title_offsets = cot_alloc(count + 1, sizeof *kernels->title_offsets);
    if (!kernels->years || !kernels->documents || !kernels->flags || !kernels->title_offsets)
        return cot_fail_memory(err);
    if (describe_articles(choice, kernels, err) != COT_OK)
        return err->status;
    keep_usable(choice, kernels);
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
    /* Passing over recent repeats leaves little to sort. */
    uint32_t recent[RECENT_GENES] = {0};
    size_t count = 0;
    for (size_t i = 0; i < genes->count; i++) {
        kernels->gene_ids[count] = values[i];
        count += values[i] == 0 || recent[values[i] % RECENT_GENES] != values[i];
        recent[values[i] % RECENT_GENES] = values[i];
    }
    const uint32_t gene_count = (uint32_t)cot_sort_unique_u32(kernels->gene_ids, count);
#pragma omp parallel for schedule(dynamic, 2048)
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
        status = cot_collect_ties(index, options, &choice.references.links, &choice.crowded, err);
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
        status = number_genes(&choice.references.links, kernels, err);
    if (status == COT_OK)
        log_choice(&choice, kernels);
    cot_references_free(&choice.references);
    cot_names_free(&choice.method_terms.phrases);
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

uint32_t cot_count_kept(const cot_kernels *kernels, uint32_t gene)
{
    const cot_lists *lists = &kernels->kernels_of_gene;
    uint32_t count = 0;
    for (uint64_t at = lists->offsets[gene]; at < lists->offsets[gene + 1]; at++)
        count += kernels->flags[lists->values[at]] & COT_KERNEL_KEEP;
    return count;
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
