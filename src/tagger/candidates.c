/* Finding the candidates: at each word, the longest stretch that spells a name. */
#include "tagger/workspace.h"

enum { PREFETCH_DISTANCE = 8 };

static bool match_at(cot_tag_workspace *w, uint32_t at, cot_candidate *found)
{
    const cot_atom *atom = &w->atoms.items[at];
    bool matched =
        w->abilities[at] & (COT_STEM_ALONE | COT_STEM_OPENS) && cot_match_in_order(w, at, 0, found);
    if (!matched || atom->shape == COT_ATOM_MIXED)
        matched = cot_match_affixed(w, at, matched, found);
    if ((!atom[1].gap || atom->key_length == 1) && !atom[2].gap)
        matched |= cot_match_before_suffix(w, at, matched ? found->last + 1 : at, found);
    const bool article =
        atom->gap & COT_GAP_BREAK && atom->key_length == 1 && atom[1].gap == COT_GAP_SPACE;
    if (w->abilities[at] & COT_OPENS_A_BAG && !article)
        matched |= cot_match_reordered(w, at, matched ? found->last + 1 : at, found);
    return matched;
}

/* The hashes of an opening's first one, two and three atoms, or 0 for those not worth a look. */
typedef struct {
    uint64_t hashes[3];
} forecast;

/* Starts loading their buckets. A wrong guess costs only time, so keys are cut to 15 bytes. */
static inline forecast foresee(const cot_tag_workspace *w, uint32_t at)
{
    const cot_atom *atom = &w->atoms.items[at];
    const char *keys = w->atoms.keys;
    const size_t one = COT_MIN(atom[0].key_length, 15), two = COT_MIN(one + atom[1].key_length, 15);
    const size_t three = COT_MIN(two + atom[2].key_length, 16);
    const cot_short_key pair = cot_short_key_join(keys + atom[0].start, one, keys + atom[1].start);
    const cot_short_key triple = cot_short_key_join((const char *)&pair, two, keys + atom[2].start);
    const uint64_t alone = -(uint64_t) !!(w->abilities[at] & COT_STEM_ALONE);
    const uint64_t opens = -(uint64_t) !!(w->abilities[at] & COT_STEM_OPENS);
    const uint64_t goes_on = opens & -(uint64_t) !(atom[2].gap & COT_NEVER_INSIDE);
    const forecast ahead = {{cot_key_hash(keys + atom->start, one) & alone,
                             cot_key_hash((const char *)&pair, two) & opens,
                             cot_key_hash((const char *)&triple, three) & goes_on}};
    for (size_t i = 0; i < COT_COUNT(ahead.hashes); i++)
        __builtin_prefetch(cot_bucket_of(&w->tagger->dictionary, ahead.hashes[i]));
    return ahead;
}

/* Once the buckets have arrived, starts loading the entries of those that may be names. */
static inline __attribute__((always_inline)) void prefetch_entries(const cot_dictionary *dictionary,
                                                                   const forecast *ahead)
{
    for (size_t i = 0; i < COT_COUNT(ahead->hashes); i++) {
        const cot_bucket *bucket = cot_bucket_of(dictionary, ahead->hashes[i]);
        const uint32_t bits = cot_bucket_bits(ahead->hashes[i]);
        const uint32_t wanted = -(uint32_t)((bucket->names & bits) == bits);
        __builtin_prefetch(dictionary->entries + (bucket->start & wanted));
        __builtin_prefetch((const char *)(dictionary->entries + (bucket->end & wanted)) -
                           (wanted & 1));
    }
}

void cot_find_candidates(cot_tag_workspace *w)
{
    const cot_atom *atoms = w->atoms.items;
    w->candidate_count = 0;
    const size_t count = cot_find_openings(w);
    uint32_t resumed = 0;
    forecast coming[PREFETCH_DISTANCE];
    for (size_t i = 0, ahead = 0; i < count; i++) {
        for (; ahead < COT_MIN(count, i + PREFETCH_DISTANCE); ahead++)
            coming[ahead % PREFETCH_DISTANCE] = foresee(w, w->openings[ahead]);
        prefetch_entries(
            &w->tagger->dictionary,
            &coming[COT_MIN(i + PREFETCH_DISTANCE / 2, count - 1) % PREFETCH_DISTANCE]);
        const uint32_t at = w->openings[i];
        const bool starts = at >= resumed && (atoms[at].gap || at == resumed);
        cot_candidate found;
        if (!starts || !match_at(w, at, &found))
            continue;
        cot_take_in_mark(w, resumed, &found);
        if (cot_add_candidate(w, &found))
            resumed = cot_add_list(w, &found) + 1;
    }
    cot_drop_codons(w);
}
