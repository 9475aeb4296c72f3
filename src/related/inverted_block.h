/* A block of articles by term, with each weight rounded up to a level of one byte. */
#ifndef COT_RELATED_INVERTED_BLOCK_H
#define COT_RELATED_INVERTED_BLOCK_H

#include "base/memory.h"
#include "related/pmra.h"

#define COT_BLOCK_LEVELS 255 /* the level of a weight of 1 */
#define COT_BLOCK_STRIP 256  /* a block's width is a multiple of it */
#define COT_BLOCK_TIERS 16   /* of terms with rows, from the commonest */

/* A common term has a row, and any other has postings. */
typedef struct {
    uint32_t first, count; /* of its postings */
    uint32_t row;          /* from 1; row 0 is all zero */
} cot_term_place;

/* Over the terms of one tier and all commoner ones, the vector of article i's levels is shorter
 * than steps[i] * step. */
typedef struct {
    uint8_t *steps;
    float step;
} cot_tier_lengths;

typedef struct {
    const cot_term_rows *articles; /* borrowed */
    uint32_t width;
    cot_term_place *places;
    uint16_t *positions; /* by posting */
    uint8_t *levels;     /* by posting */
    /* Word i of a row holds the levels of articles i (low byte) and i + width / 2 (high byte). */
    uint16_t *rows;
    uint8_t *tier_of_row;
    cot_tier_lengths tiers[COT_BLOCK_TIERS];
} cot_inverted_block;

/* For 1 to 65,536 articles. The arena owns the arrays. False when out of memory. */
COT_MUST_USE bool cot_invert_block(const cot_term_rows *articles, uint32_t term_count,
                                   cot_arena *arena, cot_inverted_block *block);

static inline uint16_t *cot_block_row(const cot_inverted_block *block, uint32_t row)
{
    return block->rows + (size_t)row * (block->width / 2);
}

/* Where a row holds an article's level. */
typedef struct {
    uint32_t word, shift;
} cot_row_place;

static inline cot_row_place cot_block_row_place(const cot_inverted_block *block, uint32_t position)
{
    const uint32_t is_high = position >= block->width / 2;
    return (cot_row_place){position - is_high * (block->width / 2), is_high * 8};
}

#endif
