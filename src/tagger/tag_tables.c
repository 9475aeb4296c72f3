/* The tables that `tag` prints. */
#include "base/output.h"
#include "tagger/scan.h"
#include "text/byte_vector.h"

typedef struct {
    const cot_nomenclature *nomenclature;
    FILE *stream;
    const char *header; /* until it is written */
} table_writer;

/* Turns byte offsets into character offsets, quickly when they ascend. */
typedef struct {
    const char *text;
    uint32_t bytes, characters;
} cursor;

static uint32_t count_characters(const char *text, uint32_t start, uint32_t end)
{
    uint32_t count = 0, at = start;
    for (; at + VECTOR_BYTES <= end; at += VECTOR_BYTES) {
        const uint32_t continuations = lane_bits((load_bytes(text + at) & -0x40) == -0x80);
        count += VECTOR_BYTES - (continuations ? count_bits(continuations) : 0);
    }
    for (; at < end; at++)
        count += (text[at] & 0xc0) != 0x80;
    return count;
}

static uint32_t advance(cursor *c, uint32_t offset)
{
    c->characters +=
        count_characters(c->text, c->bytes, offset) - count_characters(c->text, offset, c->bytes);
    c->bytes = offset;
    return c->characters;
}

/* The printf family would take longer than the tagging. */
static void put_number(cot_buffer *output, uint32_t value)
{
    char digits[11];
    size_t at = sizeof digits;
    digits[--at] = '\t';
    do
        digits[--at] = (char)('0' + value % 10);
    while (value /= 10);
    cot_buffer_append(output, digits + at, sizeof digits - at);
}

static void put_probability(cot_buffer *output, float probability)
{
    const unsigned parts = (unsigned)(probability * 1000 + 0.5F);
    const char cell[] = {(char)('0' + parts / 1000),     '.',
                         (char)('0' + parts / 100 % 10), (char)('0' + parts / 10 % 10),
                         (char)('0' + parts % 10),       '\n'};
    cot_buffer_append(output, cell, sizeof cell);
}

/* As cot_write_cell, for text without a NUL. */
static void put_cell(cot_buffer *output, const char *text, size_t length, char ending)
{
    const size_t start = output->length;
    char *cell = cot_buffer_extend(output, length);
    if (!cell)
        return;
    for (size_t i = 0; i < length; i++)
        cell[i] = (char)((uint8_t)text[i] < ' ' ? ' ' : text[i]);
    if (cot_looks_like_formula(cell) && cot_buffer_extend(output, 1)) {
        memmove(output->data + start + 1, output->data + start, length);
        output->data[start] = '\'';
    }
    cot_buffer_append(output, &ending, 1);
}

static void put_mention(const table_writer *writer, uint32_t pmid, cot_mention mention, cursor *c,
                        char ending, cot_buffer *output)
{
    put_number(output, pmid);
    if (mention.gene == COT_NONE) {
        cot_buffer_append_text(output, "\t\t");
    } else {
        const cot_gene gene = cot_gene_at(writer->nomenclature, mention.gene);
        put_number(output, gene.id);
        put_cell(output, gene.symbol, strlen(gene.symbol), '\t');
    }
    put_number(output, advance(c, mention.start));
    put_number(output, advance(c, mention.end));
    put_cell(output, c->text + mention.start, mention.end - mention.start, ending);
}

static void describe_mentions(const void *writer, const cot_article *article,
                              const cot_tag_workspace *workspace, const cot_tags *tags,
                              cot_buffer *output)
{
    (void)workspace;
    const cot_nomenclature *nomenclature = ((const table_writer *)writer)->nomenclature;
    for (size_t i = 0; i < tags->count; i++)
        __builtin_prefetch(cot_gene_at(nomenclature, tags->mentions[i].gene).symbol);
    cursor c = {article->text};
    for (size_t i = 0; i < tags->count; i++) {
        put_mention(writer, article->pmid, tags->mentions[i], &c, '\t', output);
        put_probability(output, tags->probabilities[i]);
    }
}

static void describe_candidates(const void *writer, const cot_article *article,
                                const cot_tag_workspace *workspace, const cot_tags *tags,
                                cot_buffer *output)
{
    static const char *const VERDICTS[] = {"kept\t", "dropped\t", "unsettled\t"};
    (void)tags;
    cursor c = {article->text};
    cot_tag_explanation e;
    for (size_t position = 0; cot_tag_explain(workspace, &position, &e);) {
        put_mention(writer, article->pmid, (cot_mention){e.start, e.end, e.gene}, &c, '\t', output);
        cot_buffer_append_text(output, VERDICTS[e.verdict]);
        put_cell(output, e.reason, strlen(e.reason), '\t');
        put_probability(output, e.probability);
    }
}

static void describe_abbreviations(const void *writer, const cot_article *article,
                                   const cot_tag_workspace *workspace, const cot_tags *tags,
                                   cot_buffer *output)
{
    (void)writer;
    (void)tags;
    size_t count;
    const cot_abbreviation *pairs = cot_tag_abbreviations(workspace, &count);
    for (const cot_abbreviation *pair = pairs; count--; pair++) {
        put_number(output, article->pmid);
        put_cell(output, article->text + pair->short_start, pair->short_end - pair->short_start,
                 '\t');
        put_cell(output, article->text + pair->long_start, pair->long_end - pair->long_start, '\n');
    }
}

static cot_status deliver(void *context, const cot_buffer *output, cot_error *err)
{
    table_writer *writer = context;
    if (writer->header)
        fputs(writer->header, writer->stream);
    writer->header = NULL;
    if (fwrite(cot_buffer_text(output), 1, output->length, writer->stream) < output->length)
        return cot_fail_system(err, "write", "the table");
    return COT_OK;
}

cot_status cot_tag_files(const cot_tagger *tagger, cot_paths articles, cot_tag_table table,
                         FILE *stream, cot_tag_totals *totals, cot_error *err)
{
    static const char *const HEADERS[] = {
        "pmid\tgene_id\tsymbol\tstart\tend\ttext\tprobability\n",
        "pmid\tgene_id\tsymbol\tstart\tend\ttext\tverdict\treason\tprobability\n",
        "pmid\tshort\tlong\n"};
    table_writer writer = {tagger ? cot_tagger_nomenclature(tagger) : NULL, stream, HEADERS[table]};
    const cot_scan_handlers handlers = {table == COT_TABLE_MENTIONS       ? describe_mentions
                                        : table == COT_TABLE_EXPLANATIONS ? describe_candidates
                                                                          : describe_abbreviations,
                                        deliver, &writer};
    return cot_scan_articles(tagger, articles, &handlers, totals, err);
}
