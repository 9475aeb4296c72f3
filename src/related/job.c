/* Building the related genes of an index, and finding the build again. */
#include "base/choices.h"
#include "base/destination.h"
#include "base/hash.h"
#include "base/log.h"
#include "base/pairs.h"
#include "machine/memory_limit.h"
#include "related/model.h"
#include "related/neighbour_table.h"
#include "related/shards.h"

#include <inttypes.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

/* Raise SEARCH_RULES with any change to the terms, their weights or the search. */
enum { SEARCH_RULES = 4, SCORING_BYTES_PER_KERNEL = 2000 };

typedef struct {
    cot_path folder, file;
} build_place;

cot_related_options cot_related_defaults(void)
{
    return (cot_related_options){.max_genes = 5, .effort = 1};
}

/* A cache gives each index a folder of its own, so that one never answers for another. */
static cot_status locate(const cot_index *index, const char *cache, build_place *place,
                         cot_error *err)
{
    const char *index_folder = cot_index_describe(index)->folder;
    cot_path real;
    if (cache && !realpath(index_folder, real.text))
        return cot_fail_system(err, "resolve", index_folder);
    const cot_status status =
        cache ? cot_path_format(&place->folder, err, "%s/related-%016" PRIx64, cache,
                                cot_hash(real.text, strlen(real.text), 0))
              : cot_path_format(&place->folder, err, "%s/related", index_folder);
    return status == COT_OK
               ? cot_path_format(&place->file, err, "%s/related.h5", place->folder.text)
               : status;
}

/* How a build stores each setting's name, before its value. */
#define SETTING " --%s "

/* With its size and time, so that an edited file counts as another. Reading it for a checksum would
 * slow every search, and drain a pipe. */
static void describe_file(cot_buffer *settings, const char *option, const char *path)
{
    struct stat file;
    struct tm saved;
    char date[32];
    if (!path)
        return;
    cot_buffer_format(settings, SETTING "%s", option, cot_path_name(path));
    if (stat(path, &file) == 0 && S_ISREG(file.st_mode) && gmtime_r(&file.st_mtime, &saved) &&
        strftime(date, sizeof date, "%F %T", &saved) > 0)
        cot_buffer_format(settings, " (%lld bytes, %s UTC)", (long long)file.st_size, date);
}

static cot_buffer describe_settings(const cot_related_options *options)
{
    const cot_related_options defaults = cot_related_defaults();
    cot_buffer settings = {0};
    describe_file(&settings, "references", options->references);
    describe_file(&settings, "mim2gene", options->mim_to_gene);
    describe_file(&settings, "neighbours", options->neighbours);
    describe_file(&settings, "method-terms", options->method_terms);
    if (options->source != defaults.source)
        cot_buffer_format(&settings, SETTING "%s", "kernel-source",
                          cot_choice_at(COT_KERNEL_SOURCE_NAMES, options->source).text);
    if (options->max_genes != defaults.max_genes)
        cot_buffer_format(&settings, SETTING "%u", "max-genes", options->max_genes);
    if (options->max_partners != defaults.max_partners)
        cot_buffer_format(&settings, SETTING "%u", "max-partners", options->max_partners);
    if (options->effort != defaults.effort)
        cot_buffer_format(&settings, SETTING "%u", "effort", options->effort);
    return settings;
}

typedef struct {
    char text[400];
} shown_settings;

/* With the names as every message gives them. */
static shown_settings show_settings(const char *settings)
{
    shown_settings shown;
    snprintf(shown.text, sizeof shown.text, "%s ", *settings ? settings : " the default options");
    for (char *at = shown.text;
         (at = strstr(at, " --")) && strlen(shown.text) + 1 < sizeof shown.text;) {
        at[1] = '`';
        at[2] = '.';
        for (at += 3; *at != ' '; at++)
            *at = (char)(*at == '-' ? '_' : *at);
        memmove(at + 1, at, strlen(at) + 1);
        *at = '`';
    }
    shown.text[strlen(shown.text) - 1] = '\0';
    return shown;
}

/* `search` is NULL if parts->neighbours are known already, or are to come from a table. */
static cot_status build_whole(cot_related_parts parts, const cot_neighbour_search *search,
                              const build_place *place, cot_error *err)
{
    const cot_kernels *kernels = parts.kernels;
    if (cot_require_memory((uint64_t)kernels->count * SCORING_BYTES_PER_KERNEL, "scoring kernels",
                           err) != COT_OK)
        return err->status;
    cot_buffer settings = describe_settings(parts.options);
    parts.settings = cot_buffer_text(&settings);
    cot_neighbours found = {0};
    if (search || parts.options->neighbours)
        parts.neighbours = &found;
    cot_status status = COT_OK;
    if (settings.failed)
        status = cot_fail_memory(err);
    else if (parts.options->neighbours)
        status = cot_neighbour_table_read(parts.options->neighbours, kernels->pmids, kernels->count,
                                          &found.lists, err);
    else if (search)
        status = cot_neighbour_shards_join(search, &found, err);
    else
        cot_log_info("The last build's neighbours still hold");
    if (status == COT_OK)
        status = cot_related_write(place->file.text, &parts, err);
    if (status == COT_OK) {
        cot_neighbour_shards_remove(place->folder.text);
        cot_log_info("Wrote %s", place->file.text);
    }
    cot_neighbours_free(&found);
    cot_buffer_free(&settings);
    return status;
}

static cot_status build(const cot_index *index, const cot_related_options *options,
                        const cot_kernels *kernels, cot_shard shard, const build_place *place,
                        cot_error *err)
{
    cot_last_build last = {0};
    cot_related_parts parts = {index, options, .kernels = kernels, .neighbours = &last.neighbours,
                               .last = &last};
    cot_neighbour_search search = {index, kernels, options->effort, &last,
                                   .folder = place->folder.text};
    bool known = options->neighbours != NULL;
    if (!known) {
        parts.search_rules = cot_pair(SEARCH_RULES, options->effort);
        parts.search_fingerprint =
            cot_hash(kernels->pmids, kernels->count * sizeof *kernels->pmids,
                     cot_index_describe(index)->fingerprint + parts.search_rules);
        if (!options->fresh && cot_last_build_open(place->file.text, parts.search_rules, kernels,
                                                   &last, err) != COT_OK)
            return err->status;
        const uint64_t of_last = last.search_fingerprint;
        known = of_last == parts.search_fingerprint && last.kernels.count == kernels->count;
        search.fingerprint = cot_hash(&of_last, sizeof of_last, parts.search_fingerprint);
    }
    cot_status status = COT_OK;
    if (shard.count == 0)
        status = build_whole(parts, known ? NULL : &search, place, err);
    else if (known)
        cot_log_info("The neighbours are known, so this shard has nothing to do");
    else
        status = cot_neighbour_shard_make(&search, shard, err);
    cot_last_build_close(&last);
    return status;
}

static cot_status prepare_folder(const char *folder, bool is_cache, cot_error *err)
{
    cot_status status = cot_make_folder(folder, err);
    if (status == COT_OK && access(folder, W_OK) != 0)
        status = cot_fail_system(err, "write in", folder);
    if (status != COT_OK && !is_cache)
        cot_error_prefix(err, "a read-only index needs `.cache`");
    return status;
}

cot_status cot_related_build(const cot_index *index, const cot_related_options *options,
                             cot_shard shard, cot_error *err)
{
    if (!options->neighbours && !cot_index_describe(index)->has_text)
        return cot_fail(err, COT_ERR_EMPTY,
                        "%s holds no text to compare articles by: index the articles, or give "
                        "`.neighbours` with a table from 'coterie fetch neighbours'",
                        cot_index_describe(index)->folder);
    if (options->effort < 1 || options->effort > COT_RELATED_MAX_EFFORT)
        return cot_fail(err, COT_ERR_USAGE, "the effort must be from 1 to %d",
                        COT_RELATED_MAX_EFFORT);
    build_place place;
    cot_kernels kernels = {0};
    cot_status status = locate(index, options->cache, &place, err);
    if (status == COT_OK)
        status = cot_kernels_choose(index, options, &kernels, err);
    if (status == COT_OK)
        status = prepare_folder(place.folder.text, options->cache, err);
    if (status == COT_OK)
        status =
            cot_check_output_file(place.file.text, COT_OUTPUT_RELATED_SCORES, (cot_inputs){0}, err);
    if (status == COT_OK)
        status = build(index, options, &kernels, shard, &place, err);
    cot_kernels_free(&kernels);
    return status;
}

static void warn_of_age(const cot_related_facts *facts)
{
    const double hours = difftime(time(NULL), (time_t)facts->built) / 3600;
    const bool in_days = hours >= 48;
    cot_log_warning("the index has changed since this build of %u articles, which is %.1f %s old; "
                    "`cot_related_build` renews it",
                    facts->article_count, in_days ? hours / 24 : hours, in_days ? "days" : "hours");
}

bool cot_related_is_built(const cot_index *index, const cot_related_options *options)
{
    build_place place;
    cot_error ignored;
    return locate(index, options->cache, &place, &ignored) == COT_OK &&
           cot_path_exists(place.file.text);
}

cot_status cot_related_open(const cot_index *index, const cot_related_options *options,
                            cot_related **opened, cot_error *err)
{
    build_place place;
    cot_related *related = NULL;
    cot_status status = locate(index, options->cache, &place, err);
    if (status == COT_OK && !cot_path_exists(place.file.text)) {
        cot_log_info("The first search of an index builds %s", place.file.text);
        status = cot_related_build(index, options, (cot_shard){0}, err);
    }
    if (status == COT_OK)
        status = cot_related_load(place.file.text, index, &related, err);
    if (status != COT_OK)
        return status;

    cot_buffer wanted = describe_settings(options);
    if (wanted.failed)
        status = cot_fail_memory(err);
    else if (wanted.length > 0 && strcmp(wanted.data, related->settings) != 0)
        status = cot_fail(err, COT_ERR_USAGE,
                          "%s was built with%s, not with%s: `call cot_related_build` to replace "
                          "it, or give `.cache` to keep both",
                          place.file.text, show_settings(related->settings).text,
                          show_settings(wanted.data).text);
    else if (wanted.length == 0 && *related->settings)
        cot_log_info("Using the last build, made with%s", show_settings(related->settings).text);
    if (status == COT_OK && related->facts.outdated)
        warn_of_age(&related->facts);
    cot_buffer_free(&wanted);
    if (status == COT_OK)
        *opened = related;
    else
        cot_related_close(related);
    return status;
}
