#include "network/cast.h"

#include "base/names.h"

#include <string.h>

/* NCBI gives a few genes the same symbol; all but the first then carry their Gene ID too. */
static uint32_t add_symbol(cot_names *symbols, cot_gene gene)
{
    const uint32_t known = symbols->count;
    if (cot_names_add(symbols, gene.symbol, strlen(gene.symbol)) == known)
        return known;
    cot_buffer symbol = {0};
    cot_buffer_append_text(&symbol, gene.symbol);
    while (!symbol.failed && cot_names_find(symbols, symbol.data, symbol.length) != COT_NONE)
        cot_buffer_format(&symbol, "_%u", gene.id);
    const uint32_t number =
        symbol.failed ? COT_NONE : cot_names_add(symbols, symbol.data, symbol.length);
    cot_buffer_free(&symbol);
    return number;
}

cot_status cot_cast_genes(const cot_nomenclature *nomenclature, const cot_ledger *ledger,
                          const bool *wanted, cot_arena *arena, cot_cast *cast, char ***symbols,
                          cot_error *err)
{
    cot_names names = {0};
    uint32_t *named = cot_arena_alloc(arena, ledger->gene_count, sizeof *named);
    uint32_t *vertices = cot_arena_alloc(arena, ledger->gene_count, sizeof *vertices);
    for (uint32_t g = 0; !arena->failed && g < ledger->gene_count; g++) {
        vertices[g] = COT_NONE;
        if (cot_lists_length(&ledger->by_gene, g) == 0 || (wanted && !wanted[g]))
            continue;
        named[names.count] = g;
        arena->failed |= add_symbol(&names, cot_gene_at(nomenclature, g)) == COT_NONE;
    }
    uint32_t *genes = cot_arena_alloc(arena, names.count, sizeof *genes);
    if (!arena->failed) {
        cot_names_order(&names, genes);
        *symbols = cot_arena_adopt(arena, cot_names_pack(&names, genes));
        for (uint32_t v = 0; v < names.count; v++) {
            genes[v] = named[genes[v]];
            vertices[genes[v]] = v;
        }
        *cast = (cot_cast){names.count, genes, vertices};
    }
    cot_names_free(&names);
    return arena->failed ? cot_fail_memory(err) : COT_OK;
}
