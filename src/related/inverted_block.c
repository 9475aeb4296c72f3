#include "related/inverted_block.h"

enum { DENSE_SHARE = 32 }; /* a term in one of this many articles is cheaper as a row */

typedef uint32_t tier_squares[COT_BLOCK_TIERS];

/* Leaves every place with a count of zero, for its postings to be appended. */
static bool place_terms(cot_inverted_block *block, uint32_t term_count, cot_arena *arena)
{
    const cot_term_rows *articles = block->articles;
    cot_term_place *places = block->places = cot_arena_alloc(arena, term_count, sizeof *places);
    block->tier_of_row = cot_arena_alloc(arena, (size_t)term_count + 1, 1);
    if (arena->failed)
        return false;
    for (uint64_t i = 0; i < articles->offsets[articles->count]; i++)
        places[articles->terms[i].term].count++;
    uint32_t row_count = 1, posting_count = 0;
    for (cot_term_place *place = places; place < places + term_count; place++) {
        if (place->count >= block->width / DENSE_SHARE) {
            const uint32_t tier = block->width / place->count * COT_BLOCK_TIERS / (DENSE_SHARE + 1);
            block->tier_of_row[row_count] = (uint8_t)tier;
            place->row = row_count++;
        } else {
            place->first = posting_count;
            posting_count += place->count;
        }
        place->count = 0;
    }
    block->positions = cot_arena_alloc(arena, posting_count, sizeof *block->positions);
    block->levels = cot_arena_alloc(arena, posting_count, sizeof *block->levels);
    block->rows = cot_arena_alloc(arena, (size_t)row_count * (block->width / 2), sizeof(uint16_t));
    return !arena->failed;
}

static void add_article(const cot_inverted_block *block, uint32_t position, tier_squares squares)
{
    const cot_term_rows *articles = block->articles;
    const cot_row_place own = cot_block_row_place(block, position);
    for (uint64_t i = articles->offsets[position]; i < articles->offsets[position + 1]; i++) {
        cot_term_place *place = &block->places[articles->terms[i].term];
        const uint64_t unit = (uint64_t)COT_PMRA_UNIT, weight = articles->terms[i].weight;
        const uint32_t level = (uint32_t)((weight * COT_BLOCK_LEVELS + unit - 1) / unit);
        if (place->row) {
            cot_block_row(block, place->row)[own.word] |= (uint16_t)(level << own.shift);
            squares[block->tier_of_row[place->row]] += level * level;
        } else {
            const uint32_t posting = place->first + place->count++;
            block->positions[posting] = (uint16_t)position;
            block->levels[posting] = (uint8_t)level;
        }
    }
    for (int tier = 1; tier < COT_BLOCK_TIERS; tier++)
        squares[tier] += squares[tier - 1];
}

static bool measure_tier(cot_inverted_block *block, int tier, tier_squares *squares,
                         cot_arena *arena)
{
    uint32_t most = 1;
    for (uint32_t position = 0; position < block->width; position++)
        most = COT_MAX(most, squares[position][tier]);
    const cot_tier_lengths lengths = {cot_arena_alloc(arena, block->width, 1),
                                      sqrtf((float)most) / (UINT8_MAX - 1)};
    for (uint32_t position = 0; lengths.steps && position < block->width; position++)
        lengths.steps[position] =
            (uint8_t)(sqrtf((float)squares[position][tier]) / lengths.step + 1);
    block->tiers[tier] = lengths;
    return lengths.steps != NULL;
}

bool cot_invert_block(const cot_term_rows *articles, uint32_t term_count, cot_arena *arena,
                      cot_inverted_block *block)
{
    const uint32_t strips = (articles->count + COT_BLOCK_STRIP - 1) / COT_BLOCK_STRIP;
    *block = (cot_inverted_block){articles, strips * COT_BLOCK_STRIP};
    tier_squares *squares = cot_arena_alloc(arena, block->width, sizeof *squares);
    if (!squares || !place_terms(block, term_count, arena))
        return false;
    for (uint32_t position = 0; position < articles->count; position++)
        add_article(block, position, squares[position]);
    for (int tier = 0; tier < COT_BLOCK_TIERS; tier++)
        if (!measure_tier(block, tier, squares, arena))
            return false;
    return true;
}
