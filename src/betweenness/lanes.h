/* All that differs between instruction sets: a vector width and these primitives.
 *
 * - top_bits: the highest bit of each byte.
 * - pick_doubles: one part of a row, with zero in each lane whose bit is clear.
 * - add_picked: that, added to a sum.
 * - pick_tallies: the same as the first, for a part that is in hand.
 * - add_tallies: a sum with those added, or the highest number if that overflows.
 * - excess: not zero in each lane that is above `most`.
 * - widen_tallies, widen_numbers: the tallies at an address as doubles, or the numbers as words.
 * - sum_lanes: adds the upper half to the lower until one number is left.
 * - sum_lanes_of: the same for as many vectors as one has lanes, in fewer steps.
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

#if defined(__SSE2__) && !defined(COT_LANES_EMULATED) /* a test brings its own intrinsics */
#include <immintrin.h>
#endif

#define INLINED static inline __attribute__((always_inline))
#define UNROLLED _Pragma("GCC unroll 8")
// NOLINTNEXTLINE(bugprone-macro-parentheses): `part` is declared
#define FOR_PARTS(part, count) UNROLLED for (int part = 0; part < (count); part++)

#ifdef __clang__
#define SHUFFLE __builtin_shufflevector
#else
#define SHUFFLE(a, b, ...) __builtin_shuffle(a, b, (double_bits){__VA_ARGS__})
#endif

typedef double doubles __attribute__((vector_size(VECTOR_BYTES)));
typedef int64_t double_bits __attribute__((vector_size(VECTOR_BYTES)));
typedef uint64_t words __attribute__((vector_size(VECTOR_BYTES)));
typedef uint32_t arc_ends __attribute__((vector_size(COT_ARC_PADDING * sizeof(uint32_t))));
typedef uint16_t tallies __attribute__((vector_size(VECTOR_BYTES)));
typedef uint8_t octets __attribute__((vector_size(VECTOR_BYTES < 32 ? VECTOR_BYTES : 32)));

enum {
    DOUBLE_WIDTH = VECTOR_BYTES / sizeof(double),
    DOUBLE_PARTS = COT_LANES / DOUBLE_WIDTH,
    LANE_MASK = (1 << COT_LANES) - 1,
    TALLY_WIDTH = VECTOR_BYTES / sizeof(uint16_t),
    TALLY_PARTS = COT_BATCH_SIZE / TALLY_WIDTH,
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

INLINED doubles pick_doubles(const doubles *row, uint64_t lanes, int part)
{
    return _mm512_maskz_mov_pd((uint8_t)(lanes >> DOUBLE_WIDTH * part), row[part]);
}

INLINED doubles add_picked(doubles sum, const doubles *row, uint64_t lanes, int part)
{
    return _mm512_mask_add_pd(sum, (uint8_t)(lanes >> DOUBLE_WIDTH * part), sum, row[part]);
}

INLINED tallies pick_tallies(tallies all, uint64_t lanes, int part)
{
    return (tallies)_mm512_maskz_mov_epi16((uint32_t)(lanes >> TALLY_WIDTH * part), (__m512i)all);
}

INLINED tallies add_tallies(tallies sum, tallies all, uint64_t lanes, int part)
{
    return (tallies)_mm512_mask_adds_epu16((__m512i)sum, (uint32_t)(lanes >> TALLY_WIDTH * part),
                                           (__m512i)sum, (__m512i)all);
}

INLINED tallies excess(tallies all, uint16_t most)
{
    return (tallies)_mm512_subs_epu16((__m512i)all, _mm512_set1_epi16((int16_t)most));
}

INLINED doubles widen_tallies(const uint16_t *first)
{
    return _mm512_cvtepi64_pd(_mm512_cvtepu16_epi64(_mm_load_si128((const __m128i *)first)));
}

INLINED words widen_numbers(const uint32_t *first)
{
    return (words)_mm512_cvtepu32_epi64(_mm256_load_si256((const __m256i *)first));
}

INLINED double sum_lanes(doubles all)
{
    const __m256d four = _mm512_castpd512_pd256(all) + _mm512_extractf64x4_pd(all, 1);
    const __m128d two = _mm256_castpd256_pd128(four) + _mm256_extractf128_pd(four, 1);
    return two[0] + two[1];
}

INLINED doubles sum_lanes_of(doubles all[DOUBLE_WIDTH])
{
    FOR_PARTS (i, 4)
        all[i] = SHUFFLE(all[i], all[i + 4], 0, 1, 2, 3, 8, 9, 10, 11) +
                 SHUFFLE(all[i], all[i + 4], 4, 5, 6, 7, 12, 13, 14, 15);
    FOR_PARTS (i, 2)
        all[i] = SHUFFLE(all[i], all[i + 2], 0, 1, 8, 9, 4, 5, 12, 13) +
                 SHUFFLE(all[i], all[i + 2], 2, 3, 10, 11, 6, 7, 14, 15);
    return SHUFFLE(all[0], all[1], 0, 8, 2, 10, 4, 12, 6, 14) +
           SHUFFLE(all[0], all[1], 1, 9, 3, 11, 5, 13, 7, 15);
}

/* The zeroing form of a compression waits for the last one on AMD processors. */
INLINED uint64_t *append_marked(uint64_t *end, words items, words marks)
{
    const uint8_t marked = _mm512_test_epi64_mask((__m512i)marks, (__m512i)marks);
    _mm512_storeu_si512(end, _mm512_mask_compress_epi64((__m512i)items, marked, (__m512i)items));
    return end + __builtin_popcount(marked);
}

#elif defined(COT_LANES_AVX2)

/* A masked load looks only at sign bits, so each lane's bit is shifted up there. */
INLINED doubles pick_doubles(const doubles *row, uint64_t lanes, int part)
{
    const double_bits shifts = (double_bits){63, 62, 61, 60} - DOUBLE_WIDTH * part;
    const __m256i signs = _mm256_sllv_epi64(_mm256_set1_epi64x((int64_t)lanes), (__m256i)shifts);
    return _mm256_maskload_pd((const double *)&row[part], signs);
}

INLINED tallies pick_tallies(tallies all, uint64_t lanes, int part)
{
    const tallies bits = {1,   2,   4,    8,    16,   32,   64,    128,
                          256, 512, 1024, 2048, 4096, 8192, 16384, 32768};
    return all & (tallies)((bits & (uint16_t)(lanes >> TALLY_WIDTH * part)) == bits);
}

INLINED tallies add_tallies(tallies sum, tallies all, uint64_t lanes, int part)
{
    return (tallies)_mm256_adds_epu16((__m256i)sum, (__m256i)pick_tallies(all, lanes, part));
}

INLINED tallies excess(tallies all, uint16_t most)
{
    return (tallies)_mm256_subs_epu16((__m256i)all, _mm256_set1_epi16((int16_t)most));
}

INLINED doubles widen_tallies(const uint16_t *first)
{
    return _mm256_cvtepi32_pd(_mm_cvtepu16_epi32(_mm_loadl_epi64((const __m128i *)first)));
}

INLINED words widen_numbers(const uint32_t *first)
{
    return (words)_mm256_cvtepu32_epi64(_mm_load_si128((const __m128i *)first));
}

INLINED double sum_lanes(doubles all)
{
    const __m128d two = _mm256_castpd256_pd128(all) + _mm256_extractf128_pd(all, 1);
    return two[0] + two[1];
}

INLINED doubles sum_lanes_of(doubles all[DOUBLE_WIDTH])
{
    FOR_PARTS (i, 2)
        all[i] = SHUFFLE(all[i], all[i + 2], 0, 1, 4, 5) + SHUFFLE(all[i], all[i + 2], 2, 3, 6, 7);
    return SHUFFLE(all[0], all[1], 0, 4, 2, 6) + SHUFFLE(all[0], all[1], 1, 5, 3, 7);
}

INLINED uint64_t *append_marked(uint64_t *end, words items, words marks)
{
    /* By the set of unmarked items: the halves of the others, moved to the front. */
    _Alignas(VECTOR_BYTES) static const int32_t PACKINGS[16][8] = {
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
    const __m256i packed =
        _mm256_permutevar8x32_epi32((__m256i)items, *(const __m256i *)PACKINGS[unmarked]);
    _mm256_storeu_si256((__m256i *)end, packed);
    return end + (unsigned)__builtin_popcount(unmarked ^ 15);
}

#else /* two doubles a vector: SSE2, NEON, VSX, or whatever the compiler makes of it */

INLINED doubles pick_doubles(const doubles *row, uint64_t lanes, int part)
{
    static const double_bits MASKS[16][2] = {
#define MASK(n)                                                                                    \
    {                                                                                              \
        {-((n)&1), -((n) >> 1 & 1)},                                                               \
        {                                                                                          \
            -((n) >> 2 & 1), -((n) >> 3)                                                           \
        }                                                                                          \
    }
#define FOUR_MASKS(n) MASK(n), MASK((n) + 1), MASK((n) + 2), MASK((n) + 3)
        FOUR_MASKS(0), FOUR_MASKS(4), FOUR_MASKS(8), FOUR_MASKS(12)};
    return (doubles)((double_bits)row[part] & MASKS[lanes >> 4 * (part / 2) & 15][part % 2]);
}

INLINED tallies pick_tallies(tallies all, uint64_t lanes, int part)
{
    /* Two parts share one copy of their 16 bits. */
    const tallies bits = (tallies){1, 2, 4, 8, 16, 32, 64, 128} << part % 2 * TALLY_WIDTH;
    return all & (tallies)((bits & (uint16_t)(lanes >> 2 * TALLY_WIDTH * (part / 2))) == bits);
}

INLINED tallies add_tallies(tallies sum, tallies all, uint64_t lanes, int part)
{
    const tallies picked = pick_tallies(all, lanes, part);
#ifdef __SSE2__
    return (tallies)_mm_adds_epu16((__m128i)sum, (__m128i)picked);
#else
    return (sum + picked) | (tallies)(sum + picked < sum);
#endif
}

INLINED tallies excess(tallies all, uint16_t most)
{
    return (tallies)(all > most);
}

INLINED doubles widen_tallies(const uint16_t *first)
{
    return (doubles){first[0], first[1]};
}

INLINED words widen_numbers(const uint32_t *first)
{
    return (words){first[0], first[1]};
}

INLINED double sum_lanes(doubles all)
{
    return all[0] + all[1];
}

INLINED doubles sum_lanes_of(doubles all[DOUBLE_WIDTH])
{
    return (doubles){all[0][0], all[1][0]} + (doubles){all[0][1], all[1][1]};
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

#if !defined(COT_LANES_AVX512)
INLINED doubles add_picked(doubles sum, const doubles *row, uint64_t lanes, int part)
{
    return sum + pick_doubles(row, lanes, part);
}
#endif

/* What the kernels build on them. */

INLINED bool all_clear(double_bits flags)
{
    int64_t any = 0;
    for (int i = 0; i < DOUBLE_WIDTH; i++)
        any |= flags[i];
    return any == 0;
}

/* 0, 1, 2 and so on. */
INLINED words word_places(void)
{
    words places;
    FOR_PARTS (i, DOUBLE_WIDTH)
        places[i] = (uint64_t)i;
    return places;
}

/* Adds a row's parts up, over the row. Halving gives the same bits at any width. */
INLINED doubles fold_parts(doubles row[DOUBLE_PARTS])
{
    UNROLLED
    for (int half = DOUBLE_PARTS / 2; half > 0; half /= 2)
        FOR_PARTS (part, half)
            row[part] += row[part + half];
    return row[0];
}

/* Keeps the compiler from packing such words into a vector, which costs more than it saves. */
INLINED uint64_t in_scalars(uint64_t word)
{
    __asm__("" : "+r"(word));
    return word;
}

enum { PREFETCH_STEPS = 16 };

/* Whether the rows outgrow the second-level cache, and so are worth fetching ahead. */
INLINED bool rows_are_far(const cot_kernel_graph *graph)
{
    return graph->vertex_count >= 4096;
}

/* `vertex` may come from beyond the end of a list, and so be anything. */
INLINED void prefetch_row(const void *rows, size_t vertex, size_t row_size)
{
    enum { CACHE_LINE = 64 };
    UNROLLED
    for (size_t line = 0; line < row_size; line += CACHE_LINE)
        __builtin_prefetch((const char *)rows + vertex * row_size + line);
}

INLINED size_t head_of(uint64_t step)
{
    return (step >> COT_LANES) % COT_KERNEL_MAX_VERTICES;
}

INLINED size_t tail_of(uint64_t step)
{
    return step >> (COT_LANES + COT_VERTEX_BITS);
}

/* The sources for which an edge leads one level down. Its ends are at most one level apart, so two
 * bits of the levels tell which is deeper. */
INLINED uint64_t crossing_sources(cot_level_bits from, cot_level_bits to)
{
    return (from.high ^ to.low) & ~(from.low ^ to.high);
}

#endif
