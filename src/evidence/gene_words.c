/* A word weighs c log(c / e) for a gene, where c counts the gene's articles that hold it, each for
 * less the more genes it has, and e is what its use by all genes would lead one to expect. */
#include "evidence/gene_words.h"

#include "base/random.h"
#include "base/share.h"
#include "evidence/weights.h"

#include <omp.h>
#include <stdlib.h>

enum { LEAST_ARTICLES_OF_A_WORD = 2, PIECE_KEYS = 4096 };

/* Counting takes megabytes, so a piece of it must be worth them. */
enum { LEAST_COUNTED_WORDS = 1 << 21, LEAST_PROFILED_WORDS = 1 << 18 };

/* Beside neighbours, whose norm is 1. */
static const double WORDS_NORM = 2;

/* Shares are whole multiples of its inverse, so their sums are exact in any order. */
static const float SHARE_UNITS = 1024;

/* A word's use holds its shares above the count of its sampled articles. */
enum { ARTICLE_BITS = 27 };

typedef struct {
    const cot_ledger *ledger;
    const cot_cast *cast;
    cot_word_sets words;             /* a set's weight is the shares of all its genes */
    uint64_t (*uses)[COT_WORD_KEYS]; /* by piece of the articles, until summed in the first */
    size_t table_count;
    double all_shares;
    cot_profile *profiles;
} library;

/* One thread's space. */
typedef struct {
    uint32_t shares[COT_WORD_KEYS];
    uint32_t *keys; /* those with a share */
    cot_trait *traits;
    size_t count, key_capacity, trait_capacity;
} word_tally;

/* Genes draw by the same lot, so their samples overlap. */
static bool is_sampled(const library *l, uint32_t article, uint32_t gene)
{
    cot_random lot = {l->ledger->articles[article].pmid};
    const uint32_t rivals = (uint32_t)cot_lists_length(&l->ledger->by_gene, gene);
    const bool is_background = l->cast->foreground && !l->cast->foreground[gene];
    return cot_random_below(&lot, rivals) <
           (is_background ? COT_BACKGROUND_ARTICLES : COT_PROFILE_ARTICLES);
}

/* 0 outside the gene's sample. */
static uint32_t share_of(const library *l, uint32_t article, const cot_entry *entry)
{
    const uint32_t company = cot_pair_company(l->ledger, article, entry, entry);
    if (company > COT_MOST_PAIRED_GENES || l->cast->vertices[entry->gene] == COT_NONE ||
        !is_sampled(l, article, entry->gene))
        return 0;
    return (uint32_t)(SHARE_UNITS * entry->probability / sqrtf((float)COT_MAX(company, 1)));
}

static uint32_t sum_shares(const void *context, uint32_t article)
{
    const library *l = context;
    uint32_t shares = 0;
    for (uint32_t e = 0; e < cot_ledger_entry_count(l->ledger, article); e++)
        shares += share_of(l, article, cot_ledger_entries(l->ledger, article) + e);
    return shares;
}

static void count_uses(void *context, cot_piece piece)
{
    const library *l = context;
    uint64_t *uses = l->uses[piece.number];
    for (const cot_word_set *set = l->words.sets + piece.first; set < l->words.sets + piece.end;
         set++) {
        const uint64_t use = (uint64_t)set->weight << ARTICLE_BITS | 1;
        for (uint32_t i = 0, key = 0; i < set->step_count; i++)
            uses[key += set->steps[i]] += set->steps[i] < COT_LONGEST_STEP ? use : 0;
    }
}

static void sum_tables(void *context, cot_piece keys)
{
    const library *l = context;
    for (size_t table = 1; table < l->table_count; table++)
        for (size_t key = keys.first; key < keys.end; key++)
            l->uses[0][key] += l->uses[table][key];
}

static cot_status count_all_uses(library *l, cot_error *err)
{
    const size_t count = l->ledger->article_count;
    l->table_count =
        COT_MIN(l->words.step_count / LEAST_COUNTED_WORDS + 1, (size_t)omp_get_max_threads());
    if (!(l->uses = cot_alloc(l->table_count, sizeof *l->uses)))
        return cot_fail_memory(err);
    cot_share(count, count / l->table_count + 1, count_uses, l);
    cot_share(COT_WORD_KEYS, PIECE_KEYS, sum_tables, l);
    uint64_t all_shares = 0;
    for (uint32_t key = 0; key < COT_WORD_KEYS; key++)
        all_shares += l->uses[0][key] >> ARTICLE_BITS;
    l->all_shares = (double)all_shares;
    return COT_OK;
}

/* Returns the number of words. */
static uint32_t add_words(word_tally *tally, const cot_word_set *set, uint32_t share)
{
    uint32_t *keys = tally->keys + tally->count, word_count = set->step_count;
    for (uint32_t i = 0, key = 0; i < set->step_count; i++) {
        key += set->steps[i];
        if (set->steps[i] == COT_LONGEST_STEP) {
            word_count--;
            continue;
        }
        *keys = key;
        keys += tally->shares[key] == 0;
        tally->shares[key] += share;
    }
    tally->count = (size_t)(keys - tally->keys);
    return word_count;
}

static void prefetch_words(const cot_word_set *set)
{
    for (uint32_t i = 0; i < set->step_count; i += 32)
        __builtin_prefetch(set->steps + i);
}

/* Returns the shares of all the words, or -1 when out of memory. */
static double tally_gene(const library *l, uint32_t gene, word_tally *tally)
{
    enum { BATCH = 16 }; /* of articles, whose words are fetched together */
    const uint32_t *articles = cot_lists_at(&l->ledger->by_gene, gene);
    const size_t count = cot_lists_length(&l->ledger->by_gene, gene);
    double own_shares = 0;
    for (size_t i = 0; i < count;) {
        uint32_t sampled[BATCH], shares[BATCH], size = 0;
        for (; i < count && size < BATCH; i++)
            size += is_sampled(l, sampled[size] = articles[i], gene);
        for (uint32_t s = 0; s < size; s++)
            prefetch_words(&l->words.sets[sampled[s]]);
        for (uint32_t s = 0; s < size; s++)
            shares[s] = share_of(l, sampled[s], cot_ledger_find(l->ledger, sampled[s], gene));
        for (uint32_t s = 0; s < size; s++) {
            const cot_word_set *set = &l->words.sets[sampled[s]];
            if (!COT_RESERVE(tally->keys, tally->key_capacity, tally->count + set->step_count + 1))
                return -1;
            if (shares[s] > 0)
                own_shares += (double)shares[s] * add_words(tally, set, shares[s]);
        }
    }
    return own_shares;
}

static bool profile_gene(const library *l, uint32_t gene, word_tally *tally, cot_profile *profile)
{
    tally->count = 0;
    const double own_shares = tally_gene(l, gene, tally);
    if (own_shares < 0 || !COT_RESERVE(tally->traits, tally->trait_capacity, tally->count))
        return false;
    size_t count = 0;
    for (size_t i = 0; i < tally->count; i++) {
        const uint32_t key = tally->keys[i];
        const uint64_t use = l->uses[0][key];
        const double sum = tally->shares[key];
        const double excess = sum * l->all_shares / (own_shares * (double)(use >> ARTICLE_BITS));
        tally->shares[key] = 0;
        tally->traits[count] = (cot_trait){key, excess};
        tally->keys[count] = (uint32_t)sum;
        count += (use % (1 << ARTICLE_BITS) >= LEAST_ARTICLES_OF_A_WORD) & (excess > 1);
    }
    const uint32_t *sums = tally->keys; /* which have taken their places */
    for (size_t i = 0; i < count; i++)
        tally->traits[i].value = (double)sums[i] * logf((float)tally->traits[i].value);
    cot_profile_extend(profile, (cot_trait_kind){COT_PROFILE_WORDS, l->cast->count, WORDS_NORM},
                       tally->traits, count);
    return true;
}

static cot_status profile_genes(void *context, cot_piece piece, cot_error *err)
{
    const library *l = context;
    word_tally *tally = cot_alloc(1, sizeof *tally);
    if (!tally)
        return cot_fail_memory(err);
    bool done = true;
    for (size_t v = piece.first; v < piece.end && done; v++)
        done = profile_gene(l, l->cast->genes[v], tally, &l->profiles[v]);
    free(tally->keys);
    free(tally->traits);
    free(tally);
    return done ? COT_OK : cot_fail_memory(err);
}

cot_status cot_find_gene_words(const cot_index *index, const cot_ledger *ledger,
                               const cot_cast *cast, cot_profile *profiles, cot_error *err)
{
    library l = {ledger, cast, .profiles = profiles};
    cot_status status = cot_word_sets_read(index, ledger, sum_shares, &l, &l.words, err);
    if (status == COT_OK)
        status = count_all_uses(&l, err);
    if (status == COT_OK) {
        const size_t pieces = l.words.step_count / LEAST_PROFILED_WORDS + 1;
        status = cot_share_fallible(cast->count, cast->count / pieces + 1, profile_genes, &l, err);
    }
    free(l.uses);
    cot_word_sets_free(&l.words);
    return status;
}
