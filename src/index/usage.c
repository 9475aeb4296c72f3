#include "index/usage.h"

#include "base/log.h"
#include "base/memory.h"
#include "index/reader.h"
#include "text/words.h"

#include <strings.h>

/* The sample is of the last blocks, so that it costs the same in an index of any size. */
enum { SAMPLED_BLOCKS = 32, READS_PER_BLOCK = 8, MOST_MEANINGS = 16, FEWEST_ARTICLES = 3 };
static const double CLEAR_SHARE = 0.8;

typedef struct {
    const char *name;
    char key[COT_LABEL_BYTES];
    uint32_t articles; /* in which the name is tagged */
    struct {
        uint32_t gene, articles, last_article;
    } meanings[MOST_MEANINGS];
    size_t meaning_count;
    cot_index_reader reader;
} poll;

static void make_key(const char *text, size_t length, char key[COT_LABEL_BYTES])
{
    cot_fold_words(text, length, key, COT_LABEL_BYTES);
}

static void count_meanings(poll *p)
{
    const uint32_t article = p->articles + 1;
    for (size_t i = 0; i < p->reader.mention_count; i++) {
        const cot_mention *mention = &p->reader.mentions[i];
        char key[COT_LABEL_BYTES];
        make_key(p->reader.article.text + mention->start, mention->end - mention->start, key);
        if (strcmp(key, p->key) != 0)
            continue;
        p->articles = article;
        size_t m = 0;
        while (m < p->meaning_count && p->meanings[m].gene != mention->gene)
            m++;
        if (m == MOST_MEANINGS)
            continue;
        p->meaning_count += m == p->meaning_count;
        p->meanings[m].gene = mention->gene;
        p->meanings[m].articles += p->meanings[m].last_article != article;
        p->meanings[m].last_article = article;
    }
}

/* Leaves the records that hold every word of the name. */
static bool keep_holders(const cot_segment *text, const char *name, uint64_t *records)
{
    cot_words words = cot_words_of(name, strlen(name));
    for (cot_word word; cot_words_next(&words, &word);) {
        char folded[COT_WORD_BYTES];
        uint64_t holders[COT_SEGMENT_BIT_WORDS] = {0};
        cot_entry_range entries;
        cot_fold(name + word.start, word.length, folded, sizeof folded);
        if (!cot_segment_find(text, COT_ENTRY_WORD, folded, false, &entries) ||
            !cot_segment_mark(text, entries, false, holders))
            return false;
        for (size_t i = 0; i < cot_bit_words(text->count); i++)
            records[i] &= holders[i];
    }
    return true;
}

static cot_status poll_block(const cot_index *index, uint32_t block, poll *p, cot_error *err)
{
    uint64_t records[COT_SEGMENT_BIT_WORDS], retracted[COT_SEGMENT_BIT_WORDS];
    const cot_segment *text;
    if (cot_index_text(index, block, &text, err) != COT_OK ||
        cot_index_live(index, block, records, retracted, err) != COT_OK)
        return err->status;
    if (!keep_holders(text, p->name, records))
        return cot_fail_damaged(&text->file, err);
    uint32_t count = 0;
    for (size_t i = 0; i < cot_bit_words(text->count); i++)
        count += (uint32_t)__builtin_popcountll(records[i]);
    const uint32_t step = count / READS_PER_BLOCK + 1;
    for (uint32_t record = 0, seen = 0; seen < count; record++) {
        if (!cot_bit(records, record) || seen++ % step != 0)
            continue;
        const uint32_t document = index->parts[block].first_document + record;
        if (cot_index_read_mentions(index, document, &p->reader, err) != COT_OK ||
            (p->reader.mention_count > 0 &&
             cot_index_read(index, document, &p->reader, err) != COT_OK))
            return err->status;
        count_meanings(p);
    }
    if (count > READS_PER_BLOCK)
        cot_index_release(index, block);
    return COT_OK;
}

/* `own` is the one gene to which the nomenclature gives the name, if there is one. */
static cot_usage judge(const poll *p, uint32_t own)
{
    uint32_t best = COT_NONE, most = 0, with_own = 0;
    for (size_t m = 0; m < p->meaning_count; m++) {
        if (p->meanings[m].articles > most) {
            most = p->meanings[m].articles;
            best = p->meanings[m].gene;
        }
        if (p->meanings[m].gene == own)
            with_own = p->meanings[m].articles;
    }
    if (most < FEWEST_ARTICLES || 2 * most <= p->articles)
        return (cot_usage){COT_NONE};
    const bool is_rival = own != COT_NONE && with_own < most;
    return (cot_usage){best, most >= CLEAR_SHARE * p->articles && !(is_rival && with_own > 0),
                       is_rival};
}

cot_status cot_find_usage(const cot_index *index, const char *name, cot_usage *usage,
                          cot_error *err)
{
    *usage = (cot_usage){COT_NONE};
    uint32_t own = COT_NONE;
    cot_gene_match match;
    if (cot_genes_match(index->nomenclature, name, &own, 1, &match) != 1)
        own = COT_NONE;
    poll p = {name};
    make_key(name, strlen(name), p.key);
    if (!index->facts.has_text || !*p.key || match == COT_MATCH_IDENTIFIER ||
        (own != COT_NONE && strcasecmp(cot_gene_at(index->nomenclature, own).symbol, name) == 0))
        return COT_OK;
    const uint32_t end = index->facts.block_count;
    cot_status status = COT_OK;
    for (uint32_t block = end - COT_MIN(end, SAMPLED_BLOCKS); block < end && status == COT_OK;
         block++)
        status = poll_block(index, block, &p, err);
    cot_index_reader_free(&p.reader);
    *usage = judge(&p, own);
    return status;
}

cot_status cot_resolve_as_used(const cot_index *index, const char *name, uint32_t *gene,
                               cot_error *err)
{
    cot_usage usage;
    if (cot_find_usage(index, name, &usage, err) != COT_OK)
        return err->status;
    uint32_t own = COT_NONE;
    const bool is_settled = cot_genes_find(index->nomenclature, name, &own, 1) == 1;
    if (is_settled ? !usage.is_rival : !usage.is_clear)
        return cot_gene_resolve(index->nomenclature, name, gene, err);
    const char *used = cot_gene_at(index->nomenclature, usage.gene).symbol;
    if (!usage.is_clear)
        return cot_fail(
            err, COT_ERR_USAGE,
            "'%s' is a name of %s, but in most articles it is tagged as %s; give one of "
            "these symbols",
            name, cot_gene_at(index->nomenclature, own).symbol, used);
    *gene = usage.gene;
    cot_log_warning("taking '%s' for %s, as it is tagged in the articles; for another gene, give "
                    "its symbol",
                    name, used);
    return COT_OK;
}
