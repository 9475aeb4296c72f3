/* The one gene that a word means, or why there is none. */
#include "base/error.h"
#include "base/memory.h"
#include "genes/nomenclature.h"

#include <string.h>
#include <strings.h>

enum { LISTED_GENES = 8 };

static size_t count_digits(const char *text)
{
    return strspn(text, "0123456789");
}

/* The months whose names begin gene symbols: FEB2, MARCH1, APR3, SEPT6, OCT4, NOV1, DEC1. */
static size_t month_length(const char *text)
{
    static const char *const MONTHS[] = {"sept", "sep", "march", "mar", "mrz", "feb",
                                         "apr",  "oct", "okt",   "nov", "dec", "dez"};
    for (size_t i = 0; i < COT_COUNT(MONTHS); i++)
        if (strncasecmp(text, MONTHS[i], strlen(MONTHS[i])) == 0)
            return strlen(MONTHS[i]);
    return 0;
}

bool cot_gene_name_is_date(const char *word)
{
    const size_t digits = count_digits(word);
    if (!digits) {
        const size_t month = month_length(word);
        return month == 3 && word[3] == '-' && count_digits(word + 4) == 2 && !word[6];
    }
    if (!word[digits] || !strchr("-/. ", word[digits]))
        return false;
    const char *rest = word + digits + 1 + (word[digits + 1] == ' ');
    const size_t month = month_length(rest), middle = month ? month : count_digits(rest);
    if (month && digits <= 2 && !rest[month])
        return true;
    if (!middle || (!month && middle > 2) || rest[middle] != word[digits])
        return false;
    const char *last = rest + middle + 1;
    const size_t last_digits = count_digits(last);
    /* The mouse has aliases such as 563-17-92. */
    const bool year_first = digits == 4 && last_digits > 0 && last_digits <= 2;
    const bool year_last = digits <= 2 && (last_digits == 4 || (month && last_digits == 2));
    return (year_first || year_last) && (!last[last_digits] || last[last_digits] == ' ');
}

static cot_status refuse_ensembl_id(const cot_nomenclature *nomenclature, const char *word,
                                    cot_error *err)
{
    if (nomenclature->identifier_count == 0)
        return cot_fail(err, COT_ERR_USAGE,
                        "'%s' is an Ensembl ID, but this nomenclature holds none; index again with "
                        "HGNC's or NCBI's gene file",
                        word);
    const size_t letters = strcspn(word, "0123456789");
    const bool is_human = letters == strlen("ENSG");
    return cot_fail(err, COT_ERR_USAGE, "no gene is called '%s'%s", word,
                    word[letters - 1] != 'G'
                        ? "; give the Ensembl ID of the gene, not of its product"
                    : is_human != (nomenclature->header->taxon == COT_TAXON_HUMAN)
                        ? ", which is another organism's ID; index with that organism's genes"
                        : "");
}

cot_status cot_gene_resolve(const cot_nomenclature *nomenclature, const char *word, uint32_t *gene,
                            cot_error *err)
{
    uint32_t genes[LISTED_GENES];
    const size_t found = cot_genes_find(nomenclature, word, genes, LISTED_GENES);
    if (found == 1) {
        *gene = genes[0];
        return COT_OK;
    }
    if (!found && cot_gene_name_is_date(word))
        return cot_fail(
            err, COT_ERR_USAGE,
            "'%s' is a date: a spreadsheet such as Excel has changed the gene's symbol; "
            "give the symbol or the Gene ID",
            word);
    if (!found && strncmp(word, "ENS", 3) == 0 && strlen(word) >= sizeof "ENSG00000141510" - 1)
        return refuse_ensembl_id(nomenclature, word, err);
    const size_t count = found ? COT_MIN(found, (size_t)LISTED_GENES)
                               : cot_genes_suggest(nomenclature, word, genes, 3);
    cot_buffer list = {0};
    for (size_t i = 0; i < count; i++) {
        const cot_gene listed = cot_gene_at(nomenclature, genes[i]);
        cot_buffer_format(&list, "%s%s", !i ? "" : i + 1 < count ? ", " : " or ", listed.symbol);
        if (found)
            cot_buffer_format(&list, " (%u%s%.80s)", listed.id, *listed.name ? ", " : "",
                              listed.name);
        else if (*listed.name)
            cot_buffer_format(&list, " (%.80s)", listed.name);
    }
    if (found)
        cot_error_set(err, COT_ERR_USAGE,
                      "'%s' names %zu genes; give a symbol or Gene ID, as in %s", word, found,
                      cot_buffer_text(&list));
    else
        cot_error_set(err, COT_ERR_USAGE, "no gene is called '%s'%s%s%s", word,
                      count ? "; did you mean " : "", cot_buffer_text(&list), count ? "?" : "");
    cot_buffer_free(&list);
    return COT_ERR_USAGE;
}
