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

/* Starts loading the buckets of an opening's first one, two and three atoms. */
static inline void prefetch_opening(const cot_tag_workspace *w, uint32_t at)
{
    const cot_dictionary *dictionary = &w->tagger->dictionary;
    const cot_atom *atom = &w->atoms.items[at];
    __builtin_prefetch(cot_bucket_of(
        dictionary, w->abilities[at] & COT_STEM_ALONE ? (uint64_t)atom->stem << 32 : 0));
    char key[COT_TEXT_PADDING];
    size_t lengths[3], length = 0;
    for (int n = 0; n < 3; n++) {
        memcpy(key + length, w->atoms.keys + atom[n].start, 16);
        lengths[n] = length = COT_MIN(length + atom[n].key_length, 32);
    }
    if (!(w->abilities[at] & COT_STEM_OPENS))
        return;
    __builtin_prefetch(cot_bucket_of(dictionary, cot_key_hash(key, lengths[1])));
    if (!(atom[2].gap & COT_NEVER_INSIDE))
        __builtin_prefetch(cot_bucket_of(dictionary, cot_key_hash(key, lengths[2])));
}

/* Once its bucket has arrived, starts loading the entries of an opening that is a name alone. */
static inline __attribute__((always_inline)) void prefetch_entries(const cot_tag_workspace *w,
                                                                   uint32_t at)
{
    const cot_dictionary *dictionary = &w->tagger->dictionary;
    const uint32_t stem = w->abilities[at] & COT_STEM_ALONE ? w->atoms.items[at].stem : 0;
    __builtin_prefetch(dictionary->entries +
                       cot_bucket_of(dictionary, (uint64_t)stem << 32)->start);
}

void cot_find_candidates(cot_tag_workspace *w)
{
    const cot_atom *atoms = w->atoms.items;
    w->candidate_count = 0;
    const size_t count = cot_find_openings(w);
    uint32_t resumed = 0;
    for (size_t i = 0, ahead = 0; i < count; i++) {
        for (; ahead < COT_MIN(count, i + PREFETCH_DISTANCE); ahead++)
            prefetch_opening(w, w->openings[ahead]);
        prefetch_entries(w, w->openings[COT_MIN(i + PREFETCH_DISTANCE / 2, count - 1)]);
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
