#include "network/namesakes.h"

#include "base/error.h"
#include "base/pairs.h"
#include "base/share.h"
#include "evidence/topic_words.h"
#include "genes/nomenclature.h"

#include <math.h>

enum { PIECE_GENES = 2048, FEWEST_LETTERS = 2 };

/* A family is taken to have this many more members, none of them in the topic. */
static const double UNSEEN_MEMBERS = 5;

static uint32_t end_of_names(const cot_nomenclature *nomenclature, uint32_t gene)
{
    return COT_MIN(nomenclature->genes[gene + 1].first_name, nomenclature->header->name_count);
}

/* Unstudied pseudogenes and loci would swell the families. */
static bool is_considered(const cot_nomenclature *nomenclature, const cot_ranked_gene *gene)
{
    return gene->corpus_articles > 0 || cot_gene_at(nomenclature, gene->gene).protein_coding;
}

typedef struct {
    const cot_nomenclature *nomenclature;
    const cot_query *topic;
    cot_ranked_gene *genes;
} search;

static const char *find_topic_name(const search *s, uint32_t gene)
{
    for (uint32_t n = s->nomenclature->genes[gene].first_name;
         n < end_of_names(s->nomenclature, gene); n++) {
        const cot_name name = cot_name_at(s->nomenclature, n);
        if (name.kind >= COT_NAME_FULL &&
            cot_topic_fit(s->topic, name.text, (cot_sentence){0, strlen(name.text)}) == 1)
            return name.text;
    }
    return NULL;
}

static void search_piece(void *context, cot_piece piece)
{
    const search *s = context;
    for (uint32_t g = (uint32_t)piece.first; g < piece.end; g++)
        if (is_considered(s->nomenclature, &s->genes[g]))
            s->genes[g].topic_name = find_topic_name(s, g);
}

void cot_find_topic_names(const cot_nomenclature *nomenclature, const cot_query *topic,
                          cot_ranked_gene *genes)
{
    if (cot_topic_has_words(topic))
        cot_share(cot_gene_count(nomenclature), PIECE_GENES, search_piece,
                  &(search){nomenclature, topic, genes});
}

/* The symbol's opening letters in capitals, the first in the low byte; 0 if they are too few. */
static uint32_t family_of(const char *symbol)
{
    uint32_t key = 0, length = 0;
    for (; length < COT_FAMILY_LETTERS; length++) {
        const uint32_t capital = (uint8_t)symbol[length] & ~(uint32_t)' ';
        if (capital < 'A' || capital > 'Z')
            break;
        key |= capital << 8 * length;
    }
    return length >= FEWEST_LETTERS ? key : 0;
}

/* One gene of a topic says nothing of those that are spelled like it, so the best of a member's
 * relatives does not count. */
static void score_family(const uint64_t *members, size_t count, const double *seeds,
                         cot_ranked_gene *genes)
{
    uint32_t best[2] = {COT_NONE, COT_NONE}, seeded = 0;
    double total = 0;
    for (size_t i = 0; i < count; i++) {
        uint32_t gene = cot_pair_second(members[i]);
        total += seeds[gene];
        seeded += seeds[gene] > 0;
        for (int place = 0; place < 2 && gene != COT_NONE; place++)
            if (best[place] == COT_NONE || seeds[gene] > seeds[best[place]]) {
                const uint32_t beaten = best[place];
                best[place] = gene;
                gene = beaten;
            }
    }
    for (size_t i = 0; i < count && seeded >= 2; i++) {
        const uint32_t gene = cot_pair_second(members[i]), head = best[gene == best[0]];
        const double rest = seeded - (seeds[gene] > 0) >= 2 ? total - seeds[gene] - seeds[head] : 0;
        const double score = pow(rest / ((double)count - 1 + UNSEEN_MEMBERS), 0.75);
        if (score > genes[gene].family_score) {
            genes[gene].family_score = score;
            genes[gene].family_head = head;
            for (int letter = 0; letter < COT_FAMILY_LETTERS; letter++)
                genes[gene].family[letter] = (char)(cot_pair_first(members[i]) >> 8 * letter);
        }
    }
}

cot_status cot_score_families(const cot_nomenclature *nomenclature, const double *seeds,
                              cot_ranked_gene *genes, cot_error *err)
{
    cot_pairs members = {0};
    for (uint32_t g = 0; g < cot_gene_count(nomenclature); g++) {
        if (!is_considered(nomenclature, &genes[g]))
            continue;
        for (uint32_t n = nomenclature->genes[g].first_name; n < end_of_names(nomenclature, g);
             n++) {
            const cot_name name = cot_name_at(nomenclature, n);
            if (name.kind < COT_NAME_FULL && family_of(name.text) != 0)
                cot_pairs_add(&members, family_of(name.text), g);
        }
    }
    cot_pairs_sort_unique(&members);
    for (size_t first = 0, end = 0; first < members.count; first = end) {
        while (end < members.count &&
               cot_pair_first(members.items[end]) == cot_pair_first(members.items[first]))
            end++;
        score_family(members.items + first, end - first, seeds, genes);
    }
    const bool failed = members.failed;
    cot_pairs_free(&members);
    return failed ? cot_fail_memory(err) : COT_OK;
}
