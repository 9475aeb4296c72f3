/* Merging the rows of all files into one stored nomenclature, whatever their order. */
#include "base/files.h"
#include "base/memory.h"
#include "base/names.h"
#include "base/pairs.h"
#include "base/share.h"
#include "base/sort.h"
#include "genes/nomenclature.h"

#include <stdio.h>
#include <stdlib.h>

/* NCBI's file for an organism also holds a few genes of its subspecies and strains. */
#define MAIN_TAXON_PERCENT 90

enum { PIECE_GENES = 512, PIECE_NAMES = 4096 };

typedef struct {
    const cot_row_name *symbol, *full_name; /* either may be NULL */
    size_t first_row, row_count;            /* in merger.order */
    cot_gene_type type;
    uint32_t symbol_number;
    cot_row_name *others; /* its further names, each once */
    size_t other_count;
} merged_gene;

/* Who may use a symbol that several genes claim. */
typedef struct {
    uint32_t best_rank, holders;
} symbol_claim;

typedef struct {
    const cot_gene_rows *rows;
    uint32_t taxon;
    uint64_t *order; /* cot_pair(Gene ID, row), ascending */
    merged_gene *genes;
    uint32_t gene_count;
    symbol_claim *claims;
    cot_row_name *gathered; /* room for all genes' further names */
    cot_stored_gene *stored_genes;
    cot_stored_name *stored_names;
    uint32_t *hashes;
    uint32_t name_count;
    uint64_t *identifiers;
    size_t identifier_count;
    cot_buffer text;
} merger;

static cot_status fail_mixed(uint32_t a, uint32_t b, cot_error *err)
{
    return cot_fail(err, COT_ERR_INPUT,
                    "the gene files mix organisms (taxa %u and %u); give those of one only",
                    COT_MIN(a, b), COT_MAX(a, b));
}

/* The organism of the rows from `first` on must be `taxon`, or sets it if that is still 0. */
static cot_status check_taxon(const cot_gene_rows *rows, size_t first, uint32_t *taxon,
                              cot_error *err)
{
    size_t lead = 0, known = 0, agreeing = 0;
    uint32_t most = 0, other = 0;
    for (size_t i = first; i < rows->count; i++) { /* Boyer and Moore's majority vote */
        if (!rows->rows[i].taxon)
            continue;
        known++;
        if (!lead)
            most = rows->rows[i].taxon;
        lead = rows->rows[i].taxon == most ? lead + 1 : lead - 1;
    }
    for (size_t i = first; i < rows->count; i++) {
        agreeing += rows->rows[i].taxon == most;
        if (rows->rows[i].taxon && rows->rows[i].taxon != most)
            other = rows->rows[i].taxon;
    }
    if (agreeing * 100 < known * MAIN_TAXON_PERCENT)
        return fail_mixed(most, other, err);
    if (*taxon && most && most != *taxon)
        return fail_mixed(most, *taxon, err);
    *taxon = COT_MAX(*taxon, most);
    return COT_OK;
}

static const char *name_text(const merger *m, const cot_row_name *name)
{
    return m->rows->text.data + name->text;
}

static const cot_row_name *preferred(const merger *m, const cot_row_name *a, const cot_row_name *b)
{
    if (!a || a->rank != b->rank)
        return a && a->rank < b->rank ? a : b;
    return strcmp(name_text(m, a), name_text(m, b)) <= 0 ? a : b;
}

static void choose_main_names(const merger *m, merged_gene *gene)
{
    uint64_t best_type = UINT64_MAX;
    for (size_t i = 0; i < gene->row_count; i++) {
        const cot_gene_row *row = &m->rows->rows[cot_pair_second(m->order[gene->first_row + i])];
        best_type = COT_MIN(best_type, cot_pair(row->rank, row->type));
        for (uint32_t n = 0; n < row->name_count; n++) {
            const cot_row_name *name = &m->rows->names[row->first_name + n];
            if (name->kind == COT_NAME_SYMBOL)
                gene->symbol = preferred(m, gene->symbol, name);
            else if (name->kind == COT_NAME_FULL)
                gene->full_name = preferred(m, gene->full_name, name);
        }
    }
    gene->type = cot_pair_second(best_type);
}

static void group_rows(merger *m)
{
    size_t kept = 0;
    for (size_t i = 0; i < m->rows->count; i++)
        if (!m->rows->rows[i].taxon || m->rows->rows[i].taxon == m->taxon)
            m->order[kept++] = cot_pair(m->rows->rows[i].id, (uint32_t)i);
    cot_sort_u64(m->order, kept);
    cot_row_name *room = m->gathered;
    for (size_t first = 0, end = 0; first < kept; first = end) {
        while (end < kept && cot_pair_first(m->order[end]) == cot_pair_first(m->order[first]))
            end++;
        merged_gene *gene = &m->genes[m->gene_count++];
        *gene = (merged_gene){.first_row = first, .row_count = end - first, .others = room};
        choose_main_names(m, gene);
        for (size_t i = first; i < end; i++)
            room += m->rows->rows[cot_pair_second(m->order[i])].name_count;
    }
}

static bool count_claims(merger *m)
{
    cot_names symbols = {0};
    bool ok = true;
    for (uint32_t g = 0; ok && g < m->gene_count; g++) {
        const cot_row_name *symbol = m->genes[g].symbol;
        if (!symbol)
            continue;
        const uint32_t number = cot_names_add(&symbols, name_text(m, symbol), symbol->length);
        if (!(ok = number != COT_NONE))
            break;
        m->genes[g].symbol_number = number;
        symbol_claim *claim = &m->claims[number];
        if (!claim->holders || symbol->rank < claim->best_rank)
            *claim = (symbol_claim){symbol->rank, 1};
        else if (symbol->rank == claim->best_rank)
            claim->holders++;
    }
    cot_names_free(&symbols);
    return ok;
}

static void store_name(merger *m, uint32_t gene, const char *text, cot_name_kind kind)
{
    m->stored_names[m->name_count++] =
        (cot_stored_name){(uint32_t)m->text.length, gene << COT_NAME_KIND_BITS | kind};
    cot_buffer_append(&m->text, text, strlen(text) + 1);
}

static int compare_names(const void *left, const void *right, void *text)
{
    const cot_row_name *a = left, *b = right;
    if (a->length != b->length)
        return COT_COMPARE(a->length, b->length);
    const int order = memcmp((char *)text + a->text, (char *)text + b->text, a->length);
    return order ? order : COT_COMPARE(a->kind, b->kind);
}

typedef struct {
    char text[COT_MAX_NAME_BYTES + 16];
} unique_symbol;

/* Symbols name the vertices of networks, so a contested one is made unique with the Gene ID. */
static const char *symbol_of(const merger *m, const merged_gene *gene, unique_symbol *room)
{
    const symbol_claim claim = m->claims[gene->symbol_number];
    const char *symbol = gene->symbol ? name_text(m, gene->symbol) : NULL;
    if (symbol && claim.holders <= 1 && claim.best_rank == gene->symbol->rank)
        return symbol;
    snprintf(room->text, sizeof room->text, "%s%s%u", symbol ? symbol : "LOC", symbol ? "_" : "",
             cot_pair_first(m->order[gene->first_row]));
    return room->text;
}

static const char *full_name_of(const merger *m, const merged_gene *gene)
{
    return gene->full_name ? name_text(m, gene->full_name) : "";
}

static void gather_names(const merger *m, merged_gene *gene)
{
    unique_symbol room;
    const char *symbol = symbol_of(m, gene, &room), *full_name = full_name_of(m, gene);
    cot_row_name *names = gene->others;
    size_t count = 0;
    for (size_t i = 0; i < gene->row_count; i++) {
        const cot_gene_row *row = &m->rows->rows[cot_pair_second(m->order[gene->first_row + i])];
        for (uint32_t n = 0; n < row->name_count; n++) {
            cot_row_name name = m->rows->names[row->first_name + n];
            if (!strcmp(name_text(m, &name), symbol) || !strcmp(name_text(m, &name), full_name))
                continue;
            if (name.kind == COT_NAME_SYMBOL || name.kind == COT_NAME_FULL)
                name.kind =
                    name.kind == COT_NAME_FULL ? COT_NAME_DESIGNATION : COT_NAME_PREVIOUS_SYMBOL;
            names[count++] = name;
        }
    }
    qsort_r(names, count, sizeof *names, compare_names, m->rows->text.data);
    for (size_t i = 0; i < count; i++)
        if (i == 0 || strcmp(name_text(m, &names[i]), name_text(m, &names[i - 1])) != 0)
            names[gene->other_count++] = names[i];
}

static void gather_piece(void *context, cot_piece genes)
{
    const merger *m = context;
    for (size_t g = genes.first; g < genes.end; g++)
        gather_names(m, &m->genes[g]);
}

static void store_gene(merger *m, uint32_t number)
{
    const merged_gene *gene = &m->genes[number];
    unique_symbol room;
    m->stored_genes[number] =
        (cot_stored_gene){cot_pair_first(m->order[gene->first_row]), gene->type, m->name_count};
    store_name(m, number, symbol_of(m, gene, &room), COT_NAME_SYMBOL);
    store_name(m, number, full_name_of(m, gene), COT_NAME_FULL);
    for (size_t i = 0; i < gene->other_count; i++)
        store_name(m, number, name_text(m, &gene->others[i]), gene->others[i].kind);
}

static void hash_names(void *context, cot_piece names)
{
    const merger *m = context;
    for (size_t n = names.first; n < names.end; n++)
        m->hashes[n] = (uint32_t)cot_loose_hash(m->text.data + m->stored_names[n].text);
}

/* Where the sources give one identifier to different genes, the best source stands. */
static void store_identifiers(merger *m)
{
    size_t count = 0;
    for (uint32_t g = 0; g < m->gene_count; g++)
        for (size_t i = 0; i < m->genes[g].row_count; i++) {
            const cot_gene_row *row =
                &m->rows->rows[cot_pair_second(m->order[m->genes[g].first_row + i])];
            for (uint32_t n = 0; n < row->identifier_count; n++)
                m->identifiers[count++] = m->rows->identifiers[row->first_identifier + n] |
                                          (uint64_t)row->rank << COT_IDENTIFIER_GENE_BITS | g;
        }
    cot_sort_u64(m->identifiers, count);
    for (size_t i = 0; i < count; i++) {
        const uint64_t entry = m->identifiers[i];
        const uint64_t change =
            m->identifier_count ? entry ^ m->identifiers[m->identifier_count - 1] : UINT64_MAX;
        if (change >> COT_IDENTIFIER_LOW_BITS || (change && !(change >> COT_IDENTIFIER_GENE_BITS)))
            m->identifiers[m->identifier_count++] = entry;
    }
}

static cot_status assemble(merger *m, cot_nomenclature **result, cot_error *err)
{
    cot_nomenclature_header header = {.version = COT_NOMENCLATURE_VERSION,
                                      m->taxon,
                                      m->gene_count,
                                      m->name_count,
                                      .bucket_count = 1,
                                      .text_size = (uint32_t)m->text.length};
    memcpy(header.magic, COT_NOMENCLATURE_MAGIC, sizeof header.magic);
    while (header.bucket_count < m->name_count / 8)
        header.bucket_count *= 2;
    cot_nomenclature *made = cot_alloc(1, sizeof *made);
    if (!made ||
        !(made->owned = cot_alloc(cot_nomenclature_size(&header, m->identifier_count), 1))) {
        free(made);
        return cot_fail_memory(err);
    }
    cot_nomenclature_lay_out(made, memcpy(made->owned, &header, sizeof header),
                             m->identifier_count);
    ((uint64_t *)made->identifiers)[-1] = m->identifier_count;
    memcpy((void *)made->identifiers, m->identifiers, m->identifier_count * sizeof *m->identifiers);
    memcpy((void *)made->genes, m->stored_genes, (m->gene_count + 1) * sizeof *made->genes);
    memcpy((void *)made->names, m->stored_names, m->name_count * sizeof *made->names);
    memcpy((void *)made->text, m->text.data, m->text.length);

    uint32_t *starts = (uint32_t *)made->bucket_starts, *names = (uint32_t *)made->bucket_names;
    const uint32_t mask = header.bucket_count - 1;
    cot_share(m->name_count, PIECE_NAMES, hash_names, m);
    for (uint32_t n = 0; n < m->name_count; n++)
        starts[m->hashes[n] & mask]++;
    for (uint32_t b = 1; b <= header.bucket_count; b++)
        starts[b] += starts[b - 1];
    for (uint32_t n = m->name_count; n-- > 0;)
        names[--starts[m->hashes[n] & mask]] = n;
    *result = made;
    return COT_OK;
}

static cot_status merge(const cot_gene_rows *rows, uint32_t taxon, cot_nomenclature **result,
                        cot_error *err)
{
    cot_arena arena = {0};
    const size_t most_names = rows->name_count + 2 * rows->count;
    merger m = {
        .rows = rows,
        .taxon = taxon,
        .order = cot_arena_alloc(&arena, rows->count, sizeof *m.order),
        .genes = cot_arena_alloc(&arena, rows->count, sizeof *m.genes),
        .claims = cot_arena_alloc(&arena, rows->count, sizeof *m.claims),
        .gathered = cot_arena_alloc(&arena, rows->name_count, sizeof *m.gathered),
        .stored_genes = cot_arena_alloc(&arena, rows->count + 1, sizeof *m.stored_genes),
        .stored_names = cot_arena_alloc(&arena, most_names, sizeof *m.stored_names),
        .identifiers = cot_arena_alloc(&arena, rows->identifier_count, sizeof *m.identifiers),
        .hashes = cot_arena_alloc(&arena, most_names, sizeof *m.hashes),
    };
    cot_status status = arena.failed ? cot_fail_memory(err) : COT_OK;
    if (status != COT_OK)
        goto out;
    group_rows(&m);
    const bool counted = count_claims(&m);
    cot_share(counted ? m.gene_count : 0, PIECE_GENES, gather_piece, &m);
    for (uint32_t g = 0; counted && g < m.gene_count; g++)
        store_gene(&m, g);
    store_identifiers(&m);
    m.stored_genes[m.gene_count].first_name = m.name_count;
    status = !counted || m.text.failed ? cot_fail_memory(err) : assemble(&m, result, err);
out:
    cot_buffer_free(&m.text);
    cot_arena_free(&arena);
    return status;
}

/* A folder stands for HGNC's and NCBI's files in it, or in its folder "genes". */
static cot_status list_gene_files(const char *path, cot_names *files, cot_error *err)
{
    if (!cot_is_folder(path))
        return cot_names_add(files, path, strlen(path)) == COT_NONE ? cot_fail_memory(err) : COT_OK;
    cot_path inner;
    cot_names all = {0};
    size_t found = 0;
    cot_status status = cot_path_format(&inner, err, "%s/genes", path);
    if (status == COT_OK)
        status = cot_list_files(cot_is_folder(inner.text) ? inner.text : path, &all, err);
    for (uint32_t i = 0; status == COT_OK && i < all.count; i++) {
        const char *file = cot_names_at(&all, i), *name = cot_path_name(file);
        if ((!strcasestr(name, "hgnc") && !strstr(name, "gene_info")) || strstr(name, ".md5"))
            continue;
        found++;
        if (cot_names_add(files, file, strlen(file)) == COT_NONE)
            status = cot_fail_memory(err);
    }
    cot_names_free(&all);
    if (status == COT_OK && found == 0)
        return cot_fail(err, COT_ERR_INPUT,
                        "%s holds no file with 'hgnc' or 'gene_info' in its name; give the folder "
                        "that `coterie fetch genes` filled, or the file itself",
                        path);
    return status;
}

cot_status cot_nomenclature_load(const char *const *paths, size_t path_count,
                                 cot_nomenclature **nomenclature, cot_error *err)
{
    *nomenclature = NULL;
    if (!path_count)
        return cot_fail(err, COT_ERR_USAGE, "no gene file was given");
    cot_gene_rows rows = {0};
    cot_names files = {0};
    uint32_t taxon = 0;
    cot_status status = COT_OK;
    for (size_t i = 0; status == COT_OK && i < path_count; i++)
        status = list_gene_files(paths[i], &files, err);
    for (uint32_t i = 0; status == COT_OK && i < files.count; i++) {
        const size_t first = rows.count;
        status = cot_gene_rows_read(&rows, cot_names_at(&files, i), err);
        if (status == COT_OK)
            status = check_taxon(&rows, first, &taxon, err);
    }
    if (status == COT_OK)
        status = merge(&rows, taxon ? taxon : COT_TAXON_HUMAN, nomenclature, err);
    cot_names_free(&files);
    free(rows.identifiers);
    free(rows.rows);
    free(rows.names);
    cot_buffer_free(&rows.text);
    return status;
}
