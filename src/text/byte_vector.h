/* As many bytes as the instruction set of this compilation handles at once. */
#ifndef COT_TEXT_BYTE_VECTOR_H
#define COT_TEXT_BYTE_VECTOR_H

#include <stdint.h>
#include <string.h>

#ifdef __SSE2__
#include <immintrin.h>
#endif

#ifdef __AVX2__
enum { VECTOR_BYTES = 32 };
#else
enum { VECTOR_BYTES = 16 };
#endif

/* Signed, so that everything beyond ASCII sorts below the control characters. */
typedef int8_t byte_vector __attribute__((vector_size(VECTOR_BYTES)));

static inline byte_vector load_bytes(const char *at)
{
    byte_vector bytes;
    memcpy(&bytes, at, sizeof bytes);
    return bytes;
}

/* One bit for each lane of a comparison's result. */
static inline uint32_t lane_bits(byte_vector lanes)
{
#if defined(__AVX2__)
    return (uint32_t)_mm256_movemask_epi8((__m256i)lanes);
#elif defined(__SSE2__)
    return (uint32_t)_mm_movemask_epi8((__m128i)lanes);
#else
    uint64_t halves[2];
    memcpy(halves, &lanes, sizeof halves);
    const uint64_t tops = 0x8080808080808080, gather = 0x0002040810204081;
    return (uint32_t)((halves[0] & tops) * gather >> 56 | (halves[1] & tops) * gather >> 56 << 8);
#endif
}

static inline uint32_t count_bits(uint64_t bits)
{
    return (uint32_t)__builtin_popcountll(bits);
}

/* The place of the lowest set bit; anything if there is none. */
static inline uint32_t lowest_bit(uint64_t bits)
{
#ifdef __BMI__
    return (uint32_t)_tzcnt_u64(bits);
#else
    return (uint32_t)__builtin_ctzll(bits | (uint64_t)1 << 63);
#endif
}

static inline byte_vector bytes_within(byte_vector bytes, char low, char high)
{
    return (bytes > (int8_t)(low - 1)) & (bytes < (int8_t)(high + 1));
}

static inline byte_vector in_lower_case(byte_vector bytes)
{
    return bytes | (bytes_within(bytes, 'A', 'Z') & 0x20);
}

enum { COT_PLACES_AT_ONCE = 8 };

/* By the value of a byte: where its set bits are, and how many. */
extern const uint32_t cot_bit_places[256][COT_PLACES_AT_ONCE] __attribute__((visibility("hidden")));
extern const uint8_t cot_bit_counts[256] __attribute__((visibility("hidden")));

/* Appends `base` plus the place of each bit, and returns the list's new end. Writing too many, up
 * to COT_PLACES_AT_ONCE, costs less than stopping at an unforeseeable count. */
static inline __attribute__((always_inline)) uint32_t *list_places(uint32_t *places, uint64_t bits,
                                                                   uint32_t base)
{
    typedef uint32_t place_vector __attribute__((vector_size(sizeof *cot_bit_places), aligned(4)));
    place_vector bases = (place_vector){0} + base;
#pragma GCC unroll 8
    for (int shift = 0; shift < 64; shift += 8, bases += 8) {
        const uint8_t byte = (uint8_t)(bits >> shift);
        *(place_vector *)places = *(const place_vector *)cot_bit_places[byte] + bases;
        places += cot_bit_counts[byte];
    }
    return places;
}

#endif
