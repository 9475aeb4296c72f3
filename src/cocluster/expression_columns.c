#include "cocluster/expression_columns.h"

#include "base/memory.h"
#include "base/table.h"

#include <ctype.h>

/* As featureCounts, Salmon, RSEM, BioMart and Bioconductor's annotation packages name them. */
#define NOTES                                                                                      \
    COT_ID_COLUMNS "|" COT_SYMBOL_COLUMNS "|" COT_LABEL_NAMES "|description|gene description|"     \
                   "entrez|entrez id|entrez gene|entrez gene id|ncbi gene id|ncbi id|hgnc id|"     \
                   "omim|tax id|gene length|transcript length|exon length|effective length|"       \
                   "eff length|length|width|chr|chrom|chromosome|chromosome name|seqnames|start|"  \
                   "end|stop|start position|end position|gene start|gene end|gene start (bp)|"     \
                   "gene end (bp)|position|tss|strand|gc|gc content|percentage gene gc content|"   \
                   "version|index|row|row names|rank|cluster|module"

#define NOTE_PHRASES                                                                               \
    "gene length|transcript length|cds length|length bp|chromosome|entrez|entrezgene|gene id|"     \
    "gc content|mol weight|sequence coverage|peptides|total counts|total reads"

/* DESeq2, limma, edgeR, Seurat, Scanpy, sleuth, and what people add in a spreadsheet. */
#define STATISTICS                                                                                 \
    "stat|statistic|test stat|log cpm|unshrunk log fc|amean|ci l|ci r|pct 1|pct 2|pts|pts rest|"   \
    "scores|score|z score|fc|lfc|fold|ratio|log ratio|log2 ratio|fdr|mean|means|average|avg|"      \
    "median|sum|min|max|sd|stdev|std|se|sem|var|variance|cv|mad|iqr|row mean|row means|row sum|"   \
    "row sums|row var|row vars|dispersion|dispersions|disp fit|disp gene est|disp map|deviance|"   \
    "max cooks|base var|significant|mean obs|var obs|" FOLD_CHANGES

/* These also come with the name of a contrast before or after them. */
#define TESTS                                                                                      \
    "p value|p values|p val|p vals|p adj|p adjust|adj p|q value|q val|s value|base mean|lfc se|"   \
    "ave expr|log10 p|log p"
#define FOLD_CHANGES "log fc|log2 fc|fold change|log2 fold change|log fold change|log fold changes"
#define GROUP_SUMMARIES "mean|average|avg|median|stdev|variance"
/* A sample might be called so, but hardly next to a statistic. */
#define SHORT_STATISTICS "t|b|f|lr|p|q|z"
#define AFFIXED_STATISTICS "stat|fdr|t stat|log cpm|sd|se|sem|fc|lfc"

enum { LONGEST_NAME = 200, LONGEST_PHRASE = 24 };

static bool is_boundary(const char *name, size_t at)
{
    return at == 0 || !isalnum((unsigned char)name[at - 1]) || !isalnum((unsigned char)name[at]) ||
           (islower((unsigned char)name[at - 1]) && isupper((unsigned char)name[at]));
}

/* Whether whole words of the name make one of the phrases: PVALB_1 holds no "p val". */
static bool holds_phrase(const char *name, const char *phrases)
{
    const size_t length = strnlen(name, LONGEST_NAME);
    for (size_t start = 0; start < length; start++)
        for (size_t end = start + 1;
             is_boundary(name, start) && end <= COT_MIN(length, start + LONGEST_PHRASE); end++) {
            if (!is_boundary(name, end))
                continue;
            char words[LONGEST_PHRASE + 1] = "";
            for (size_t i = start; i < end; i++)
                words[i - start] = (char)(name[i] == '(' ? ' ' : name[i]);
            if (cot_is_named(words, phrases))
                return true;
        }
    return false;
}

cot_column_role cot_role_by_name(const char *name, cot_column_role previous)
{
    if (cot_is_named(name, NOTES) || holds_phrase(name, NOTE_PHRASES))
        return COT_ROLE_NOTE;
    if (cot_is_named(name, STATISTICS) || holds_phrase(name, TESTS))
        return COT_ROLE_STATISTIC;
    if (holds_phrase(name, FOLD_CHANGES "|" GROUP_SUMMARIES))
        return COT_ROLE_CONTRAST;
    const bool follows_one = previous == COT_ROLE_STATISTIC || previous == COT_ROLE_CONTRAST;
    return follows_one &&
                   (cot_is_named(name, SHORT_STATISTICS) || holds_phrase(name, AFFIXED_STATISTICS))
               ? COT_ROLE_STATISTIC
               : COT_ROLE_SAMPLE;
}
