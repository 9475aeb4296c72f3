/* The words that set each gene's articles apart from the topic's others. */
#ifndef COT_EVIDENCE_GENE_WORDS_H
#define COT_EVIDENCE_GENE_WORDS_H

#include "evidence/pairs.h"
#include "evidence/profiles.h"
#include "evidence/word_sets.h"

/* A gene with more articles is judged by a sample of about this many, so the text that is read
 * grows with the genes and not with the corpus. */
#define COT_PROFILE_ARTICLES 100
/* The same for a gene of the cast's background. */
#define COT_BACKGROUND_ARTICLES 1

/* Adds them to `profiles`, by vertex, on all threads. Their keys follow the vertices' numbers. */
COT_MUST_USE cot_status cot_find_gene_words(const cot_index *index, const cot_ledger *ledger,
                                            const cot_cast *cast, cot_profile *profiles,
                                            cot_error *err);

#endif
