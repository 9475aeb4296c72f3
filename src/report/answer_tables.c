/* The tables that answer `evidence` and `genes`. */
#include "base/buffer.h"
#include "base/output.h"
#include "evidence/citations.h"

#include <coterie/ranking.h>

static void next_text(FILE *stream, const char *text)
{
    putc_unlocked('\t', stream);
    cot_write_cell(stream, text);
}

cot_status cot_write_evidence_table(FILE *stream, const cot_index *index,
                                    const cot_evidence *evidence, cot_error *err)
{
    cot_buffer matched = {0}, linked = {0}, orthologues = {0};
    fputs("pmid\tyear\tscore\tsentence\tmatched\tbasis\tonly_linked\tlink_source\tsecond_sentence\t"
          "title\tjournal\tretracted\tgenes\torthologue\n",
          stream);
    for (uint32_t c = 0; c < evidence->citation_count; c++) {
        const cot_citation *citation = evidence->citations[c];
        cot_buffer_truncate(&matched, 0);
        cot_buffer_truncate(&linked, 0);
        cot_buffer_truncate(&orthologues, 0);
        for (int i = 0; i < 1 + (evidence->genes[0] != evidence->genes[1]); i++) {
            const char *words =
                cot_gene_at(cot_index_nomenclature(index), evidence->genes[i]).symbol;
            if (citation->is_orthologue[i])
                cot_buffer_format(&orthologues, "%s%s", orthologues.length > 0 ? "|" : "", words);
            const size_t length = citation->is_named[i]
                                      ? cot_matched_words(citation, evidence->genes[i], &words)
                                      : strlen(words);
            cot_buffer *cell = citation->is_named[i] ? &matched : &linked;
            cot_buffer_format(cell, "%s%.*s", cell->length > 0 ? "|" : "", (int)length, words);
        }
        fprintf(stream, "%u\t%.0u\t%.3g", citation->pmid, citation->year, citation->score);
        next_text(stream, citation->sentences[0].text);
        next_text(stream, cot_buffer_text(&matched));
        next_text(stream, cot_basis_name(citation->basis));
        next_text(stream, cot_buffer_text(&linked));
        next_text(stream, linked.length > 0 && evidence->link_source ? evidence->link_source : "");
        next_text(stream, citation->sentences[1].text);
        next_text(stream, citation->title.text);
        next_text(stream, citation->journal);
        const bool retracted = citation->flags & (COT_ARTICLE_RETRACTED | COT_ARTICLE_NOTICE);
        fprintf(stream, "\t%s\t%u", retracted ? "yes" : "no", citation->gene_count);
        next_text(stream, cot_buffer_text(&orthologues));
        putc_unlocked('\n', stream);
    }
    const bool failed = matched.failed || linked.failed || orthologues.failed;
    cot_buffer_free(&matched);
    cot_buffer_free(&linked);
    cot_buffer_free(&orthologues);
    return failed ? cot_fail_memory(err) : COT_OK;
}

/* Nothing for 0. */
static void next_if_any(FILE *stream, uint32_t number)
{
    fprintf(stream, "\t%.0u", number);
}

static void write_gene(FILE *stream, const cot_index *index, const cot_ranked_gene *row,
                       bool is_comparison)
{
    const cot_nomenclature *nomenclature = cot_index_nomenclature(index);
    const cot_gene gene = cot_gene_at(nomenclature, row->gene);
    cot_write_cell(stream, gene.symbol);
    fprintf(stream, "\t%u\t%.5g\t%u", gene.id, row->score, row->articles);
    if (is_comparison)
        fprintf(stream, "\t%u\t%s\t%.3g\t%.4g\t%.4g", row->against_articles,
                cot_side_name(row->typical_of), row->fold, row->p, row->q);
    fprintf(stream, "\t%u\t%u\t%u\t%s", row->naming_articles, row->orthologue_articles,
            row->corpus_articles, cot_gene_basis_name(row->basis));
    next_text(stream, row->via != COT_NONE            ? cot_gene_at(nomenclature, row->via).symbol
                      : row->basis == COT_GENE_LINKED ? cot_link_source(index)
                                                      : "");
    next_if_any(stream, row->first_year);
    fprintf(stream, "\t%u", row->recent_articles);
    next_text(stream, row->trend == COT_TREND_UNKNOWN ? "" : cot_trend_name(row->trend));
    next_text(stream, gene.name);
    next_if_any(stream, row->citation ? row->citation->pmid : 0);
    next_text(stream, row->citation ? row->citation->sentences[0].text : "");
    if (!is_comparison) {
        fprintf(stream, "\t%u\t%.4g\t%.4g\t%.4g\t%s\t%.4g", row->variant_articles, row->weight,
                row->share, row->closeness, row->family, row->family_score);
        next_text(stream, row->topic_name ? row->topic_name : "");
    }
    putc_unlocked('\n', stream);
}

void cot_write_ranking_table(FILE *stream, const cot_index *index, const cot_ranking *ranking)
{
    fprintf(stream,
            "symbol\tgene_id\tscore\tarticles%s\tnaming_articles\torthologue_articles\tcorpus_"
            "articles\tbasis\tvia\t"
            "first_year\trecent_articles\ttrend\tname\tpmid\tsentence%s\n",
            ranking->is_comparison ? "\tagainst_articles\ttypical_of\tfold\tp\tq" : "",
            ranking->is_comparison
                ? ""
                : "\tvariant_articles\tweight\tshare\tcloseness\tfamily\tfamily_score\ttopic_name");
    for (uint32_t i = 0; i < ranking->count; i++)
        write_gene(stream, index, &ranking->genes[i], ranking->is_comparison);
}
