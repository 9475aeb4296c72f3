#include "related/method_terms.h"

#include "base/hash.h"
#include "base/input.h"
#include "base/log.h"
#include "text/words.h"

enum { FOLDED_BYTES = 2048 };

/* clang-format off */
const char *const cot_default_method_terms[] = {
    "assignment of", "cdna cloning", "cdna libraries", "cdna library", "chromosomal assignment",
    "chromosomal localisation", "chromosomal localization", "chromosomal location",
    "chromosomal mapping", "chromosome mapping", "coding sequences of", "crystal structure",
    "crystal structures", "crystallization", "cryo em", "dinucleotide repeat", "exome sequencing",
    "exon intron", "expressed sequence tags", "genome wide association", "genomic organisation",
    "genomic organization", "genomic structure", "high throughput", "in situ hybridisation",
    "in situ hybridization", "intron exon", "linkage map", "mass spectrometry", "method for",
    "methods for", "molecular cloning", "next generation sequencing", "nmr", "nucleotide sequence",
    "physical map", "physical mapping", "polymerase chain reaction", "protocol", "radiation hybrid",
    "restriction fragment length", "rflp", "solution structure", "somatic cell hybrids",
    "two hybrid", "x ray crystallographic", "x ray crystallography", "x ray diffraction", NULL,
};
/* clang-format on */

static size_t hash_word(const char *text, size_t length)
{
    return cot_hash(text, length, 0) % COT_METHOD_OPENINGS;
}

static bool add_term(cot_method_terms *terms, const char *phrase)
{
    char folded[FOLDED_BYTES];
    const size_t length = cot_fold_words(phrase, strlen(phrase), folded, sizeof folded);
    terms->may_open[hash_word(folded, strcspn(folded, " "))] = true;
    return length == 0 || cot_names_add(&terms->phrases, folded, length) != COT_NONE;
}

cot_status cot_method_terms_load(const char *path, cot_method_terms *terms, cot_error *err)
{
    if (!path) {
        for (const char *const *phrase = cot_default_method_terms; *phrase; phrase++)
            if (!add_term(terms, *phrase))
                return cot_fail_memory(err);
        return COT_OK;
    }
    cot_input *input = NULL;
    cot_line line;
    cot_status status = cot_input_open(path, &input, err);
    while (status == COT_OK && (status = cot_input_line(input, &line, err)) == COT_OK && line.text)
        if (line.text[strspn(line.text, " \t\"")] != '#' && !add_term(terms, line.text))
            status = cot_fail_memory(err);
    cot_input_close(input);
    if (status == COT_OK && terms->phrases.count == 0)
        cot_log_warning("%s lists no phrase, so no article counts as a methods paper", path);
    return status;
}

static bool starts_with_phrase(const cot_names *phrases, const char *text)
{
    for (uint32_t i = 0; i < phrases->count; i++) {
        const char *phrase = cot_names_at(phrases, i);
        const size_t length = cot_names_length(phrases, i);
        if (*text == *phrase && strncmp(text, phrase, length) == 0 &&
            (text[length] == ' ' || text[length] == '\0'))
            return true;
    }
    return false;
}

bool cot_title_names_method(const cot_method_terms *terms, const char *title)
{
    char folded[FOLDED_BYTES];
    const char *end = folded + cot_fold_words(title, strlen(title), folded, sizeof folded);
    for (const char *word = folded, *after; word < end; word = after + 1) {
        after = strchrnul(word, ' ');
        if (terms->may_open[hash_word(word, (size_t)(after - word))] &&
            starts_with_phrase(&terms->phrases, word))
            return true;
    }
    return false;
}
