/* All that differs between instruction sets: a vector width and six primitives.
 *
 * - top_bits: the highest bit of each byte.
 * - pick_floats, pick_doubles: one part of a row, with zero in each lane whose bit is clear.
 * - widen: one part of a row of floats, as doubles.
 * - sum_lanes: adds the upper half to the lower until one number is left.
 * - append_marked: appends the items whose mark is not zero; may write a vector past them. */
#ifndef COT_BETWEENNESS_LANES_H
#define COT_BETWEENNESS_LANES_H

#include "betweenness/kernel.h"

#include <endian.h>

#if defined(COT_LANES_AVX512)
#define KERNEL_NAME(name) name##_avx512
#define VECTOR_BYTES 64
#elif defined(COT_LANES_AVX2)
#define KERNEL_NAME(name) name##_avx2
#define VECTOR_BYTES 32
#else
#define KERNEL_NAME(name) name##_portable
#define VECTOR_BYTES 16
#endif

#if VECTOR_BYTES > 16 && !defined(COT_LANES_EMULATED) /* a test brings its own intrinsics */
#include <immintrin.h>
#endif

#define INLINED static inline __attribute__((always_inline))
#define UNROLLED _Pragma("GCC unroll 8")

typedef float floats __attribute__((vector_size(VECTOR_BYTES)));
typedef double doubles __attribute__((vector_size(VECTOR_BYTES)));
typedef int32_t float_bits __attribute__((vector_size(VECTOR_BYTES)));
typedef int64_t double_bits __attribute__((vector_size(VECTOR_BYTES)));
typedef uint64_t words __attribute__((vector_size(VECTOR_BYTES)));
/* AVX-512F has no instructions for bytes. */
typedef uint8_t octets __attribute__((vector_size(VECTOR_BYTES < 32 ? VECTOR_BYTES : 32)));

enum {
    FLOAT_WIDTH = VECTOR_BYTES / sizeof(float),
    DOUBLE_WIDTH = VECTOR_BYTES / sizeof(double),
    FLOAT_PARTS = COT_LANES / FLOAT_WIDTH,
    DOUBLE_PARTS = COT_LANES / DOUBLE_WIDTH,
    OCTET_WIDTH = sizeof(octets),
    OCTET_PARTS = COT_BATCH_SIZE / OCTET_WIDTH,
};

INLINED uint64_t top_bits(octets all)
{
#if VECTOR_BYTES > 16
    return (uint32_t)_mm256_movemask_epi8((__m256i)all);
#else
    uint64_t bits = 0;
    UNROLLED
    for (int i = 0; i < DOUBLE_WIDTH; i++) /* the product gathers eight bits in its top byte */
        bits |= (le64toh(((words)all)[i]) & 0x8080808080808080) * 0x0002040810204081 >> 56 << 8 * i;
    return bits;
#endif
}

#if defined(COT_LANES_AVX512)

INLINED floats pick_floats(const floats *row, uint64_t lanes, int part)
{
    return _mm512_maskz_mov_ps((uint16_t)lanes, row[part]);
}

INLINED doubles pick_doubles(const doubles *row, uint64_t lanes, int part)
{
    return _mm512_maskz_mov_pd((uint8_t)(lanes >> DOUBLE_WIDTH * part), row[part]);
}

INLINED doubles widen(const float *row, int part)
{
    return _mm512_cvtps_pd(_mm256_load_ps(row + DOUBLE_WIDTH * part));
}

INLINED double sum_lanes(doubles all)
{
    const __m256d four = _mm512_castpd512_pd256(all) + _mm512_extractf64x4_pd(all, 1);
    const __m128d two = _mm256_castpd256_pd128(four) + _mm256_extractf128_pd(four, 1);
    return two[0] + two[1];
}

INLINED uint64_t *append_marked(uint64_t *end, words items, words marks)
{
    const uint8_t marked = _mm512_test_epi64_mask((__m512i)marks, (__m512i)marks);
    _mm512_storeu_si512(end, _mm512_maskz_compress_epi64(marked, (__m512i)items));
    return end + __builtin_popcount(marked);
}

#elif defined(COT_LANES_AVX2)

/* A masked load looks only at sign bits, so each lane's bit is shifted up there. */
INLINED floats pick_floats(const floats *row, uint64_t lanes, int part)
{
    const float_bits shifts = (float_bits){31, 30, 29, 28, 27, 26, 25, 24} - FLOAT_WIDTH * part;
    const __m256i signs = _mm256_sllv_epi32(_mm256_set1_epi32((int32_t)lanes), (__m256i)shifts);
    return _mm256_maskload_ps((const float *)&row[part], signs);
}

INLINED doubles pick_doubles(const doubles *row, uint64_t lanes, int part)
{
    const double_bits shifts = (double_bits){63, 62, 61, 60} - DOUBLE_WIDTH * part;
    const __m256i signs = _mm256_sllv_epi64(_mm256_set1_epi64x((int64_t)lanes), (__m256i)shifts);
    return _mm256_maskload_pd((const double *)&row[part], signs);
}

INLINED doubles widen(const float *row, int part)
{
    return _mm256_cvtps_pd(_mm_load_ps(row + DOUBLE_WIDTH * part));
}

INLINED double sum_lanes(doubles all)
{
    const __m128d two = _mm256_castpd256_pd128(all) + _mm256_extractf128_pd(all, 1);
    return two[0] + two[1];
}

INLINED uint64_t *append_marked(uint64_t *end, words items, words marks)
{
    /* By the set of unmarked items: the halves of the others, moved to the front. */
    static const float_bits PACKINGS[16] = {
        {0, 1, 2, 3, 4, 5, 6, 7},
        {2, 3, 4, 5, 6, 7},
        {0, 1, 4, 5, 6, 7},
        {4, 5, 6, 7},
        {0, 1, 2, 3, 6, 7},
        {2, 3, 6, 7},
        {0, 1, 6, 7},
        {6, 7},
        {0, 1, 2, 3, 4, 5},
        {2, 3, 4, 5},
        {0, 1, 4, 5},
        {4, 5},
        {0, 1, 2, 3},
        {2, 3},
        {0, 1},
        {0},
    };
    const unsigned unmarked = (unsigned)_mm256_movemask_pd((__m256d)(marks == 0));
    const __m256i packed = _mm256_permutevar8x32_epi32((__m256i)items, (__m256i)PACKINGS[unmarked]);
    _mm256_storeu_si256((__m256i *)end, packed);
    return end + (unsigned)__builtin_popcount(unmarked ^ 15);
}

#else /* two doubles a vector: SSE2, NEON, VSX, or whatever the compiler makes of it */

INLINED floats pick_floats(const floats *row, uint64_t lanes, int part)
{
    const float_bits bits = (float_bits){1, 2, 4, 8} << FLOAT_WIDTH * part;
    return (floats)((float_bits)row[part] & ((bits & (int32_t)lanes) == bits));
}

INLINED doubles pick_doubles(const doubles *row, uint64_t lanes, int part)
{
    const float_bits bits = (float_bits){1, 1, 2, 2} << DOUBLE_WIDTH * part;
    return (doubles)((float_bits)row[part] & ((bits & (int32_t)lanes) == bits));
}

INLINED doubles widen(const float *row, int part)
{
    return (doubles){row[DOUBLE_WIDTH * part], row[DOUBLE_WIDTH * part + 1]};
}

INLINED double sum_lanes(doubles all)
{
    return all[0] + all[1];
}

INLINED uint64_t *append_marked(uint64_t *end, words items, words marks)
{
    UNROLLED
    for (int i = 0; i < DOUBLE_WIDTH; i++) {
        *end = items[i];
        end += marks[i] != 0;
    }
    return end;
}

#endif

#endif
