/* Text of up to 16 bytes as its own key, loaded and hashed without a branch. */
#ifndef COT_BASE_SHORT_KEY_H
#define COT_BASE_SHORT_KEY_H

#include <stdint.h>
#include <string.h>

enum { COT_SHORT_KEY_BYTES = 16 };

typedef struct {
    uint64_t low, high;
} cot_short_key;

/* Reads 16 bytes, however short the text. Those beyond it become 0. */
static inline cot_short_key cot_short_key_of(const char *text, size_t length)
{
    static const uint64_t MASKS[4] = {UINT64_MAX, UINT64_MAX};
    cot_short_key key, mask;
    memcpy(&key, text, sizeof key);
    memcpy(&mask, (const char *)MASKS + sizeof mask - length, sizeof mask);
    return (cot_short_key){key.low & mask.low, key.high & mask.high};
}

/* The first `length` bytes of `head`, fewer than 16, filled up from `tail`. Reads 16 of each. */
static inline cot_short_key cot_short_key_join(const char *head, size_t length, const char *tail)
{
    _Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "a shift moves bytes later");
    __extension__ unsigned __int128 rest;
    memcpy(&rest, tail, sizeof rest);
    rest <<= 8 * length;
    const cot_short_key key = cot_short_key_of(head, length);
    return (cot_short_key){key.low | (uint64_t)rest, key.high | (uint64_t)(rest >> 64)};
}

/* Good in its high bits and its low. The tagger's tables are keyed by it. */
static inline uint64_t cot_short_key_hash(cot_short_key key)
{
    const uint64_t left = key.low ^ 0xa0761d6478bd642f, right = key.high ^ 0xe7037ed1a0b428db;
    /* Two multiplications, because GCC passes a whole product through the stack. */
    const uint64_t high = __extension__(uint64_t)((unsigned __int128)left * right >> 64);
    return (left * right ^ high) * 0x9e3779b97f4a7c15;
}

#endif
