/* What users and corpora say about particular spellings: block and allow lists, and senses. */
#ifndef COT_TAGGER_RULES_H
#define COT_TAGGER_RULES_H

#include "base/buffer.h"

#include <coterie/tagger.h>

/* Stored values. */
typedef enum { COT_RULE_BLOCK, COT_RULE_ALLOW, COT_RULE_SENSE } cot_rule_kind;

/* Counts of the articles of a corpus that use a form. */
typedef struct {
    uint32_t as_gene;   /* define it as a gene, or also call that gene by another name */
    uint32_t as_usual;  /* of those, the ones that mean its most frequent gene */
    uint32_t as_other;  /* define it as something else */
    uint32_t undefined; /* do neither */
    uint32_t with_cue;  /* of those, the ones that put it beside a word such as "expression" */
} cot_sense_counts;

/* Whether the form so regularly means its usual gene that it counts as an alias of it. One that
 * is never defined has a usual gene only if that is so. */
static inline bool cot_sense_is_alias(const cot_sense_counts *counts)
{
    const uint64_t defined = (uint64_t)counts->as_gene + counts->as_other;
    return 2ULL * counts->as_usual > defined || !defined;
}

/* As stored. */
typedef struct {
    uint32_t kind;
    uint32_t text;    /* offset of the spelling */
    uint32_t gene_id; /* 0 for none; in a block rule, for every gene */
    cot_sense_counts counts;
} cot_rule;

/* The table that ships, made from senses.tsv at build time; it ends with a zeroed row. */
typedef struct {
    const char *form, *symbol;
    uint32_t gene_id;
    cot_sense_counts counts;
} cot_builtin_sense;

extern const cot_builtin_sense cot_builtin_senses[];

/* The gene that a human gene's ID or symbol stands for in any organism, or COT_NONE. */
uint32_t cot_counterpart(const cot_nomenclature *nomenclature, uint32_t id, const char *symbol);

/* Borrows a tagger's blob. */
typedef struct {
    const cot_rule *items;
    uint32_t count;
    const char *text;
    bool orthologues, own_senses;
    bool refuses_orthologues; /* the user has turned off what would be the default */
} cot_rules;

/* Reads the files that the options name, and appends the stored form to `blob`. It does not depend
 * on the order of their rows. For a file that they do not name, the rules of `earlier` serve. */
COT_MUST_USE cot_status cot_rules_store(const cot_nomenclature *nomenclature,
                                        const cot_tagger_options *options, const cot_rules *earlier,
                                        cot_buffer *blob, cot_error *err);

/* Checks the part of `blob` that begins at `offset`, and the checksum of the whole. */
COT_MUST_USE cot_status cot_rules_open(const char *blob, size_t size, size_t offset,
                                       const char *origin, cot_rules *rules, cot_error *err);

#endif
