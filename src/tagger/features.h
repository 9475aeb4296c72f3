/* What the model is told. Each feature has a name, which the trainer reads, and the words with
 * which `tag --explain` puts it. After any change here the model must be trained again. */
#ifndef COT_TAGGER_FEATURES_H
#define COT_TAGGER_FEATURES_H

#include <stdint.h>

/* Of a form. The first five follow the labels of data/other_names.txt. */
#define COT_TRAIT_TABLE(X)                                                                         \
    X(FAMILY, "name of a family")                                                                  \
    X(TOOL, "name of a laboratory tool")                                                           \
    X(COMPOUND, "name of a compound")                                                              \
    X(VIRAL, "name of a viral protein")                                                            \
    X(DISEASE, "short name of a disease")                                                          \
    X(ORGANISM, "name of a cell line or strain")                                                   \
    X(LONG_NAME, "name of several words")                                                          \
    X(TWO_WORDS, "name of two words")                                                              \
    X(REORDERED, "words of a name")                                                                \
    X(VAGUE, "few telling words")                                                                  \
    X(PROTEIN_WORD, "word for a protein")                                                          \
    X(PLAIN_WORD, "single word")                                                                   \
    X(NUMBERED, "letters and a number")                                                            \
    X(SHORT_NUMBERED, "two letters and a digit")                                                   \
    X(LETTER_AND_NUMBER, "one letter and a number")                                                \
    X(PROTEIN_MASS, "p and a number")                                                              \
    X(MANY_LETTERS, "five letters or more")                                                        \
    X(FOUR_LETTERS, "four letters")                                                                \
    X(THREE_LETTERS, "three letters")                                                              \
    X(TWO_LETTERS, "two letters")                                                                  \
    X(LOWER_SYMBOL, "symbol in lower case")                                                        \
    X(CAPITALISED_SYMBOL, "capitalised symbol")                                                    \
    X(MIXED_SYMBOL, "symbol in mixed case")                                                        \
    X(GREEK_FIRST, "begins with a Greek letter or a number")                                       \
    X(SPECIFIED, "ends with a number or letter")                                                   \
    X(NUCLEOTIDES, "spells nucleotides")                                                           \
    X(BACTERIAL_SYMBOL, "spelled like a bacterial gene")                                           \
    X(PLURAL_ACRONYM, "plural of a short form")                                                    \
    X(SEROTYPE, "like an HLA type, in an article on HLA")                                          \
    X(LISTED_WORD, "ordinary word")                                                                \
    X(OPENS_NAMES, "longer names begin with it")                                                   \
    X(FAMILY_STEM, "stem of its gene's family")                                                    \
    X(FOREIGN_STEM, "stem of another family")                                                      \
    X(SHARED, "fits several genes")                                                                \
    X(CROWDED, "fits very many genes")                                                             \
    X(DEFINED, "defined in the article")                                                           \
    X(DEFINED_AS_GENE, "defined as the gene")                                                      \
    X(DEFINED_AS_NAME, "defined as a gene's name")                                                 \
    X(DEFINED_AS_FAMILY, "defined as a family or tool")                                            \
    X(DEFINED_AS_DISEASE, "defined as a disease")                                                  \
    X(DEFINED_AS_PROTEIN, "defined as a protein")                                                  \
    X(DEFINED_AS_OTHER, "defined as something else")                                               \
    X(DEFINED_IN_PLURAL, "defined in the plural")                                                  \
    X(SENSE_KNOWN, "its use in other articles")                                                    \
    X(ANY_CALLED_GENE, "somewhere called a gene")                                                  \
    X(ANY_CUE_AFTER, "somewhere before a word such as mutation")                                   \
    X(ANY_CUE, "somewhere beside a word such as expression")                                       \
    X(ANY_OTHER_CUE, "somewhere beside a word such as score")                                      \
    X(ANY_NEAR_GERM, "somewhere near a virus or bacterium")                                        \
    X(ANY_CELL_LINE, "somewhere called a cell")                                                    \
    X(ANY_INSIDE_SENTENCE, "somewhere inside a sentence")                                          \
    X(IN_TITLE, "in the title")

/* Of the way in which a form fits a gene. The first eight follow the kinds of entry. */
#define COT_MARK_TABLE(X)                                                                          \
    X(SYMBOL, "approved symbol")                                                                   \
    X(PREVIOUS_SYMBOL, "previous symbol")                                                          \
    X(CURATED_ALIAS, "alias")                                                                      \
    X(ALIAS, "uncurated alias")                                                                    \
    X(FULL_NAME, "approved name")                                                                  \
    X(DESIGNATION, "unofficial name")                                                              \
    X(COMMON_NAME, "name in common use")                                                           \
    X(ALLOWED, "on the allow list")                                                                \
    X(SENSE_ALIAS, "alias by the table of senses")                                                 \
    X(SHORTENED, "name without its number")                                                        \
    X(DISEASE_NAME, "name of a disease")                                                           \
    X(WORDED, "listed as words")                                                                   \
    X(SPACED, "listed with a space or hyphen")                                                     \
    X(SAME_CASE, "in the listed case")                                                             \
    X(EXACT, "spelled as listed")                                                                  \
    X(EXACT_SYMBOL, "spelled as the approved symbol")                                              \
    X(RNA, "RNA gene")                                                                             \
    X(NO_PRODUCT, "pseudogene or mapped locus")                                                    \
    X(WITHOUT_PREFIX, "fits without its prefix")                                                   \
    X(BY_SPELLING, "fits by its own spelling")                                                     \
    X(BY_LONG_FORM, "fits by its long form")                                                       \
    X(BRACKETED, "beside another of the gene's names")                                             \
    X(SENSE_USUAL, "its usual sense")

/* Of one mention. */
#define COT_CUE_TABLE(X)                                                                           \
    X(MUTATION, "a mutation, residue or chromosome band")                                          \
    X(ION_OR_UNIT, "a unit or an ion")                                                             \
    X(MASS, "the mass of another protein")                                                         \
    X(CUT_SHORT, "a number or letter follows")                                                     \
    X(INSIDE_NAME, "part of a longer name")                                                        \
    X(RELATIVE, "its family, receptor or ligand is meant")                                         \
    X(INSIDE_LONG_FORM, "part of a long form")                                                     \
    X(INSIDE_PROTEIN_NAME, "part of another protein's or a disease's long form")                   \
    X(IS_LONG_FORM, "a long form")                                                                 \
    X(GIVES_NAME, "its short form fits the same gene")                                             \
    X(DESCRIBES_OTHER, "another gene's symbol follows")                                            \
    X(CALLED_GENE, "called a gene or protein")                                                     \
    X(CUE_AFTER, "before a word such as expression")                                               \
    X(CUE_BEFORE, "after a word such as mutant")                                                   \
    X(HINT_AFTER, "before a word such as levels")                                                  \
    X(HINT_BEFORE, "after a word such as serum")                                                   \
    X(OTHER_AFTER, "before a word such as score")                                                  \
    X(OTHER_BEFORE, "after a word such as grade")                                                  \
    X(DISEASE_AFTER, "before a disease")                                                           \
    X(HEAD_AFTER, "before a word such as kinase")                                                  \
    X(PLURAL_AFTER, "before a plural")                                                             \
    X(SPECIES_BEFORE, "after an organism")                                                         \
    X(NEAR_GERM, "near a virus or bacterium")                                                      \
    X(CODON, "nucleotides before a word such as repeat")                                           \
    X(FAMILY_AFTER, "before a word such as family")                                                \
    X(TAG, "used as a tag")                                                                        \
    X(GENOTYPE, "with a genotype")                                                                 \
    X(CELL_LINE, "called a cell")                                                                  \
    X(INDEFINITE, "a description, after a or an")                                                  \
    X(PLURAL, "plural or adjective")                                                               \
    X(QUALIFIED, "after a qualifying word")                                                        \
    X(HEADING, "in a heading")                                                                     \
    X(TYPED_APART, "space before the number")                                                      \
    X(SPLIT, "broken by a space, bracket or comma")                                                \
    X(DATE, "a month or part with its number")                                                     \
    X(ROMAN, "Roman numeral")                                                                      \
    X(PREFIXED, "after a prefix")                                                                  \
    X(GLUED_BEFORE, "joined to what precedes")                                                     \
    X(GLUED_AFTER, "joined to what follows")                                                       \
    X(WITH_MUTATION, "followed by a mutation")                                                     \
    X(AFTER_SYMBOL, "hyphenated to a symbol before")                                               \
    X(BEFORE_SYMBOL, "hyphenated to a symbol after")                                               \
    X(IN_BRACKETS, "in brackets")                                                                  \
    X(BEFORE_NUMBER, "before a number")                                                            \
    X(AFTER_NUMBER, "after a number")                                                              \
    X(LIST_MEMBER, "completed from a list")                                                        \
    X(BESIDE_CANDIDATE, "listed with another name")                                                \
    X(OPENS_SENTENCE, "opens a sentence")                                                          \
    X(WRITTEN_LOWER, "written in lower case")                                                      \
    X(WRITTEN_CAPITALISED, "written capitalised")                                                  \
    X(WRITTEN_UPPER, "written in capitals")

/* One feature for each cot_organism_group. */
#define COT_BY_GROUP(X, name, text)                                                                \
    X(name##_HUMAN, text " humans")                                                                \
    X(name##_MOUSE, text " mice")                                                                  \
    X(name##_RAT, text " rats")                                                                    \
    X(name##_VERTEBRATE, text " other vertebrates")                                                \
    X(name##_INVERTEBRATE, text " invertebrates")                                                  \
    X(name##_FUNGUS, text " fungi")                                                                \
    X(name##_PLANT, text " plants")                                                                \
    X(name##_BACTERIUM, text " bacteria") X(name##_VIRUS, text " viruses")

/* Two features: for the nomenclature's own species, then for any other. */
#define COT_BY_OWNER(X, name, text)                                                                \
    X(name##_OWN, "own species " text) X(name##_FOREIGN, "another species " text)

/* Numbers. */
#define COT_MEASURE_TABLE(X)                                                                       \
    X(BIAS, "any candidate")                                                                       \
    X(SHORT_TEXT, "short text")                                                                    \
    X(MOLECULAR_WORDS, "molecular words")                                                          \
    X(MOLECULAR_SCENE, "the article's subject")                                                    \
    X(DISCOVERY_SCENE, "reads as a gene's first description")                                      \
    X(GERM_SCENE, "reads as on germs")                                                             \
    X(SYMBOLS_IN_ARTICLE, "approved symbols in the article")                                       \
    X(MENTIONS, "number of mentions")                                                              \
    X(USUAL_CASE, "usual case of the word")                                                        \
    X(CAPITALISED_WORD, "ordinary word, capitalised by its place")                                 \
    X(COMMON_WORDS, "its words are in many genes' names")                                          \
    X(SENSE_GENE, "defined as a gene elsewhere")                                                   \
    X(SENSE_OTHER, "defined otherwise elsewhere")                                                  \
    X(SENSE_BALANCE, "usual definition")                                                           \
    X(SENSE_USES, "used without a definition elsewhere")                                           \
    X(SENSE_CUED, "usual neighbours")                                                              \
    X(SENSE_SHARE, "share of its uses")                                                            \
    X(DEFINED_HEAD, "last word of its long form")                                                  \
    X(LIKENESS, "likeness of its long form to the gene's names")                                   \
    X(LIKENESS_HIGH, "long form nearly the gene's name")                                           \
    X(LIKENESS_BEHIND, "long form more like another gene's")                                       \
    X(NUMBER_DIFFERS, "long form has another number")                                              \
    X(CONTEXT, "words around it")                                                                  \
    X(CONTEXT_MEAN, "words around its mentions")                                                   \
    X(CONTEXT_BEST, "words around its best mention")                                               \
    X(PROFILE_KNOWN, "studied gene")                                                               \
    X(PROFILE_FAME, "articles on the gene")                                                        \
    X(PROFILE_FAME_BEHIND, "fewer articles than a rival")                                          \
    X(PROFILE_TOPIC, "subject of the gene's articles")                                             \
    X(PROFILE_TOPIC_BEHIND, "subject suits a rival better")                                        \
    X(PROFILE_WORDS, "words of the gene's articles")                                               \
    X(PROFILE_WORDS_BEHIND, "words suit a rival better")                                           \
    X(PROFILE_WORDS_MISSING, "no word of the gene's articles")                                     \
    X(PROFILE_LINKED, "curators' links for this spelling")                                         \
    X(PROFILE_LOCUS, "its place on a chromosome is named")                                         \
    X(PROFILE_LOCUS_OTHER, "another place on a chromosome is named")                               \
    X(NAME_WORDS, "words of the gene's name")                                                      \
    X(NAME_WORDS_BEHIND, "words of a rival's name")                                                \
    X(RIVAL_SYMBOL, "another gene's approved symbol")                                              \
    X(RIVAL_SYMBOL_FAME, "a well-known gene's approved symbol")                                    \
    X(RIVAL_NAME, "another gene's approved name")                                                  \
    X(RIVAL_COMMON, "another gene's common name")                                                  \
    X(RIVAL_DEFINED, "defined as another gene")                                                    \
    X(RIVAL_NAMED, "a rival also named another way")                                               \
    X(RIVALS, "number of rivals")                                                                  \
    X(NAMED_BEST, "its best mention")                                                              \
    X(NAMED_MEAN, "its mentions")                                                                  \
    X(NAMED_CHANCE, "its best mention's chance")                                                   \
    X(SECOND_NAME, "gene also named another way")                                                  \
    X(SECOND_NAME_PLAIN, "gene also named unambiguously")                                          \
    X(AMONG_GENES, "listed with genes")                                                            \
    X(AMONG_OTHERS, "listed with other things")                                                    \
    X(SIBLING_GENES, "genes of the same stem")                                                     \
    X(SIBLING_OTHERS, "other things of the same stem")                                             \
    X(GENES_IN_ARTICLE, "genes in the article")                                                    \
    X(FOR_HUMAN, "human nomenclature")                                                             \
    X(FOR_MOUSE, "mouse nomenclature")                                                             \
    X(FOR_OTHER, "another organism's nomenclature")                                                \
    X(SENTENCE_ODDS, "the sentence reads as on its own species")                                   \
    X(SENTENCE_HUMAN_ODDS, "the sentence reads as on humans, not mice")                            \
    X(SCENE_OWN, "reads as on its own species")                                                    \
    X(SCENE_OWN_ODDS, "odds that it is on its own species")                                        \
    COT_BY_GROUP(X, SCENE, "reads as on")                                                          \
    COT_BY_GROUP(X, NAMES, "names")                                                                \
    COT_BY_GROUP(X, NEAREST, "nearest to")                                                         \
    COT_BY_OWNER(X, NAME, "named")                                                                 \
    COT_BY_OWNER(X, HINT, "hinted at")                                                             \
    COT_BY_OWNER(X, CELL, "in a cell line")                                                        \
    COT_BY_OWNER(X, ONLY, "alone in the article")                                                  \
    COT_BY_OWNER(X, SHARE, "named most")                                                           \
    COT_BY_OWNER(X, TITLE, "in the title")                                                         \
    COT_BY_OWNER(X, FIRST, "named first")                                                          \
    COT_BY_OWNER(X, LAST, "named last")                                                            \
    COT_BY_OWNER(X, STATED, "stated")                                                              \
    COT_BY_OWNER(X, CARRIER, "carries it")                                                         \
    COT_BY_OWNER(X, PREFIX, "by its prefix")                                                       \
    COT_BY_OWNER(X, SENTENCE, "in the sentence")                                                   \
    COT_BY_OWNER(X, BEFORE, "close before")                                                        \
    COT_BY_OWNER(X, AFTER, "close after")                                                          \
    COT_BY_OWNER(X, EARLIER, "named earlier")                                                      \
    COT_BY_OWNER(X, LATER, "named later")                                                          \
    COT_BY_OWNER(X, GENE_STATED, "stated for the gene")                                            \
    COT_BY_OWNER(X, GENE_SENTENCE, "in the gene's sentences")                                      \
    COT_BY_OWNER(X, GENES_STATED, "stated for other genes")                                        \
    X(NO_SPECIES, "no organism named")                                                             \
    X(POSITION, "place in the text")                                                               \
    X(CAPITALISED_SHARE, "symbols capitalised")                                                    \
    X(SPELLING_ODDS, "spelled as for its own species")                                             \
    X(SPELLINGS_SUM, "all genes spelled as for its own species")                                   \
    X(SPELLINGS_MEAN, "most genes spelled as for its own species")                                 \
    X(ADDED_HYPHEN, "a hyphen that the gene's name lacks")                                         \
    X(OTHER_CASE_TOO, "gene also written in another case")                                         \
    X(OWN_ARTICLE, "species of all mentions")                                                      \
    X(OWN_BEST, "species of its likeliest mention")                                                \
    X(OWN_MEAN, "species of its mentions")                                                         \
    X(OWN_WORST, "species of its least likely mention")                                            \
    X(IDENTITY, "chance of the gene in any species")

#define X(name, text) COT_TRAIT_BIT_##name,
enum { COT_TRAIT_TABLE(X) COT_TRAIT_COUNT };
#undef X
#define X(name, text) COT_MARK_BIT_##name,
enum { COT_MARK_TABLE(X) COT_MARK_COUNT };
#undef X
#define X(name, text) COT_CUE_BIT_##name,
enum { COT_CUE_TABLE(X) COT_CUE_COUNT };
#undef X

#define COT_TRAIT(name) ((uint64_t)1 << COT_TRAIT_BIT_##name)
#define COT_MARK(name) ((uint32_t)1 << COT_MARK_BIT_##name)
#define COT_CUE(name) ((uint64_t)1 << COT_CUE_BIT_##name)

#define X(name, text) COT_F_##name,
typedef enum {
    COT_MEASURE_TABLE(X) COT_FIRST_TRAIT,
    COT_FIRST_MARK = COT_FIRST_TRAIT + COT_TRAIT_COUNT,
    COT_FIRST_CUE = COT_FIRST_MARK + COT_MARK_COUNT,
    COT_FEATURE_COUNT = COT_FIRST_CUE + COT_CUE_COUNT,
} cot_feature;
#undef X

typedef struct {
    const char *name, *text;
} cot_feature_label;

extern const cot_feature_label cot_feature_labels[COT_FEATURE_COUNT];

#endif
