/* Places on chromosomes, which tell apart genes that share a name: "11q13", "chromosome 7". */
#include "tagger/workspace.h"

#include <stdlib.h>

enum { AUTOSOMES = 22 };

/* Of an atom such as 17, X or Xq; 0 if it is none. */
static uint8_t chromosome_of(const cot_atoms *atoms, const cot_atom *atom)
{
    const char *text = atoms->text + atom->start;
    if (atom->key_length > 2)
        return 0;
    if (*text == 'X' || *text == 'Y')
        return (uint8_t)(AUTOSOMES + 1 + *text - 'X');
    const unsigned long number = *text <= '9' ? strtoul(text, NULL, 10) : 0;
    return number <= AUTOSOMES ? (uint8_t)number : 0;
}

/* Spares most articles a pass over their words. */
static bool speaks_of_loci(const cot_tag_workspace *w)
{
    static const char WORDS[][COT_TEXT_PADDING] = {"chromosome", "chromosomal", "mapped"};
    bool found = false;
    for (size_t i = 0; i < COT_COUNT(WORDS); i++) {
        const uint32_t stem = cot_stem_of(WORDS[i], strlen(WORDS[i]));
        found |= cot_has_bit(w->subject.words, cot_model_word_of(w->tagger->model, stem));
    }
    return found;
}

void cot_read_loci(cot_tag_workspace *w)
{
    const cot_atoms *atoms = &w->atoms;
    cot_subject *subject = &w->subject;
    subject->locus_count = 0;
    if (!w->option_count || !speaks_of_loci(w))
        return;
    for (const cot_atom *atom = atoms->items + 1;
         atom < atoms->items + atoms->count && subject->locus_count < COT_MAX_LOCI; atom++) {
        const uint8_t chromosome = chromosome_of(atoms, atom);
        if (!chromosome || !atom->gap)
            continue;
        const char *arm = atoms->text + (chromosome > AUTOSOMES ? atom->start + 1 : atom->end);
        const bool banded = (*arm == 'p' || *arm == 'q') && arm[1] >= '1' && arm[1] <= '4';
        const int band = !banded ? 0 : *arm == 'p' ? '0' - arm[1] : arm[1] - '0';
        if (banded || cot_atom_is(atoms, atom - 1, "chromosome"))
            subject->loci[subject->locus_count++] = (cot_locus){chromosome, (int8_t)band};
    }
}

float cot_locus_fit(const cot_subject *subject, cot_locus locus)
{
    float fit = 0;
    for (const cot_locus *named = subject->loci; named < subject->loci + subject->locus_count;
         named++)
        if (named->chromosome == locus.chromosome && named->band * locus.band >= 0)
            fit = COT_MAX(fit, named->band == locus.band ? 1 : 0.6F);
    return fit;
}
