/* XXH3, inlined: for hash tables and for the checksums of stored files. */
#ifndef COT_BASE_HASH_H
#define COT_BASE_HASH_H

#define XXH_INLINE_ALL
#include <stdint.h>
#include <string.h>
#include <xxhash.h>

/* Passing one hash as the next one's seed covers several pieces. */
static inline uint64_t cot_hash(const void *bytes, size_t length, uint64_t seed)
{
    return XXH3_64bits_withSeed(bytes, length, seed);
}

/* For several kinds of text in one table. Small seeds would not keep them apart: with seed 0,
 * "CD4" has the hash that "CD3" has with seed 1. */
static inline uint64_t cot_hash_of_kind(const void *bytes, size_t length, uint32_t kind)
{
    return cot_hash(bytes, length, 0) + kind * UINT64_C(0x9e3779b97f4a7c15);
}

static inline uint64_t cot_hash_strings(const char *const *strings, size_t count, uint64_t seed)
{
    for (size_t i = 0; i < count; i++)
        seed = cot_hash(strings[i], strlen(strings[i]) + 1, seed);
    return seed;
}

#endif
