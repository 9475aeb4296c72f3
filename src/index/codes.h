/* The variable-length codes by which a record names its entries.
 *
 * A lead byte is followed by 0, 1 or 2 more, or by 4 if it is the last. The common entries' codes
 * are their ranks; any other's is COT_COMMON_CODES plus its number. A record holds a varint count,
 * all its lead bytes, then all the other bytes, so it can be skimmed by its leads alone. */
#ifndef COT_INDEX_CODES_H
#define COT_INDEX_CODES_H

#include "base/memory.h"

#include <stdint.h>
#include <string.h>

enum {
    COT_SHORT_LEADS = 160,
    COT_MEDIUM_LEADS = 80,
    COT_LONG_LEADS = 15,
    COT_COMMON_CODES = COT_SHORT_LEADS + COT_MEDIUM_LEADS * 256,
};

typedef struct {
    uint32_t tail;
    uint8_t lead, tail_bytes;
} cot_code;

cot_code cot_code_split(uint32_t code);

/* By lead byte. Tables, because a branch on the width would be mispredicted every other word. */
extern const uint8_t cot_tail_bytes[256];
extern const uint32_t cot_tail_masks[256], cot_first_codes[256];

/* What is left of one record. */
typedef struct {
    const uint8_t *lead, *leads_end, *tail, *tails_end;
    const uint32_t *common; /* a zero follows them, so that other codes can take the same path */
    uint32_t common_count;
} cot_codes;

static inline bool cot_codes_remain(const cot_codes *codes)
{
    return codes->lead < codes->leads_end && codes->tail <= codes->tails_end;
}

/* The next code: below `common_count` a rank, and from there on `common_count` plus an entry. */
static inline uint32_t cot_codes_take(cot_codes *codes)
{
    const uint8_t lead = *codes->lead++;
    uint32_t tail;
    memcpy(&tail, codes->tail, sizeof tail);
    codes->tail += cot_tail_bytes[lead];
    return cot_first_codes[lead] + (tail & cot_tail_masks[lead]);
}

/* The next entry, which in a crafted file may lie outside the vocabulary. */
static inline uint32_t cot_codes_next(cot_codes *codes)
{
    const uint32_t code = cot_codes_take(codes);
    const uint32_t rank = COT_MIN(code, codes->common_count);
    return codes->common[rank] + (code - rank);
}

/* Passes over codes until one has a lead that is `wanted`. False if there is none. */
static inline bool cot_codes_skip_to(cot_codes *codes, const bool wanted[256])
{
    const uint8_t *lead = codes->lead;
    size_t skipped = 0;
    for (; lead < codes->leads_end && !wanted[*lead]; lead++)
        skipped += cot_tail_bytes[*lead];
    codes->lead = lead;
    codes->tail += skipped;
    return cot_codes_remain(codes);
}

#endif
