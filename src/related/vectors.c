#include "related/vectors.h"

#include "base/error.h"
#include "base/memory.h"
#include "base/pairs.h"
#include "base/share.h"
#include "machine/wide.h"

#include <stdlib.h>
#include <string.h>

enum { GROUP = 32, AHEAD = 48 };

/* A bit for each of GROUP PMIDs in a row. Pages that no PMID falls in are never written. */
typedef struct {
    uint32_t once, twice, leading; /* a base document is a neighbour twice, and a leading one */
    uint32_t bases_before;
} group_marks;

typedef struct {
    uint32_t lowest; /* the PMID of the first bit */
    size_t group_count;
    group_marks *groups;
} pmid_marks;

static inline void prefetch_mark(const cot_lists *neighbours, uint64_t at, pmid_marks marks)
{
    const uint64_t ahead = COT_MIN(at + AHEAD, neighbours->offsets[neighbours->count] - 1);
    __builtin_prefetch(&marks.groups[(neighbours->values[ahead] - marks.lowest) / GROUP]);
}

static void mark(group_marks *group, uint32_t bit, bool is_leading)
{
    /* Most are marked already, and looking first spares their cache lines. */
    const uint32_t leading = is_leading ? bit : 0;
    if ((bit & ~__atomic_load_n(&group->twice, __ATOMIC_RELAXED)) &&
        __atomic_fetch_or(&group->once, bit, __ATOMIC_RELAXED) & bit)
        __atomic_fetch_or(&group->twice, bit, __ATOMIC_RELAXED);
    if (leading & ~__atomic_load_n(&group->leading, __ATOMIC_RELAXED))
        __atomic_fetch_or(&group->leading, leading, __ATOMIC_RELAXED);
}

static pmid_marks mark_neighbours(const cot_lists *neighbours)
{
    uint32_t lowest = UINT32_MAX, highest = 0;
    const uint32_t *pmids = neighbours->values;
    const size_t total = cot_lists_total(neighbours);
#pragma omp parallel for schedule(dynamic, 65536) reduction(min : lowest) reduction(max : highest)
    for (size_t i = 0; i < total; i++) {
        lowest = COT_MIN(lowest, pmids[i]);
        highest = COT_MAX(highest, pmids[i]);
    }
    const size_t count = lowest <= highest ? (highest - lowest) / GROUP + 1 : 0;
    group_marks *groups = cot_alloc_sparse(count, sizeof *groups);
#pragma omp parallel for schedule(dynamic, 256)
    for (uint32_t kernel = 0; kernel < (groups ? neighbours->count : 0); kernel++) {
        const uint64_t first = neighbours->offsets[kernel], end = neighbours->offsets[kernel + 1];
        for (uint64_t at = first; at < end; at++) {
            prefetch_mark(neighbours, at, (pmid_marks){lowest, count, groups});
            const uint32_t place = pmids[at] - lowest;
            mark(&groups[place / GROUP], 1U << place % GROUP, at - first < COT_BASE_RANK);
        }
    }
    return (pmid_marks){lowest, count, groups};
}

typedef struct {
    pmid_marks marks;
    uint32_t *pmids;
} base_numbering;

static void number_bases(void *context, cot_piece piece, uint64_t *next, bool filling)
{
    const base_numbering *job = context;
    for (size_t g = piece.first; g < piece.end; g++) {
        group_marks *group = &job->marks.groups[g];
        uint32_t bits = group->twice & group->leading;
        if (filling && bits)
            group->bases_before = (uint32_t)*next;
        for (; bits; bits &= bits - 1, ++*next)
            if (filling)
                job->pmids[*next] =
                    job->marks.lowest + (uint32_t)(g * GROUP) + (uint32_t)__builtin_ctz(bits);
    }
}

/* Writes the numbers of those of a kernel's neighbours that are base documents, and returns how
 * many they are. */
COT_WIDE static uint32_t find_bases(const cot_lists *neighbours, uint32_t kernel, pmid_marks marks,
                                    uint32_t *restrict bases)
{
    uint32_t count = 0;
    for (uint64_t i = neighbours->offsets[kernel]; i < neighbours->offsets[kernel + 1]; i++) {
        prefetch_mark(neighbours, i, marks);
        const uint32_t place = neighbours->values[i] - marks.lowest;
        const group_marks *group = &marks.groups[place / GROUP];
        const uint32_t bits = (group->twice & group->leading) << (GROUP - 1 - place % GROUP);
        bases[count] = group->bases_before + (uint32_t)__builtin_popcount(bits) - 1;
        count += bits >> (GROUP - 1);
    }
    return count;
}

/* Returns the number of base documents, or COT_NONE when out of memory. */
static uint32_t list_bases(const cot_lists *neighbours, cot_kernel_vectors *vectors)
{
    base_numbering job = {mark_neighbours(neighbours), vectors->base_pmids};
    const pmid_marks marks = job.marks;
    const cot_dealing dealing = {marks.group_count, marks.group_count, 1, number_bases, &job};
    uint64_t *ends = marks.groups ? cot_deal(&dealing) : NULL;
    const uint32_t base_count = ends ? (uint32_t)ends[1] : COT_NONE;
    const cot_lists bases = vectors->bases;
#pragma omp parallel for schedule(dynamic, 256)
    for (size_t kernel = 0; kernel < (ends ? bases.count : 0); kernel++)
        bases.offsets[kernel + 1] = find_bases(neighbours, (uint32_t)kernel, marks,
                                               bases.values + neighbours->offsets[kernel]);
    for (size_t kernel = 0; kernel < bases.count; kernel++) {
        memmove(bases.values + bases.offsets[kernel], bases.values + neighbours->offsets[kernel],
                bases.offsets[kernel + 1] * sizeof *bases.values);
        bases.offsets[kernel + 1] += bases.offsets[kernel];
    }
    free(ends);
    free(marks.groups);
    return base_count;
}

void cot_kernel_vectors_set_squares(cot_kernel_vectors *vectors)
{
    const uint32_t kernel_count = vectors->bases.count;
    const double heaviest = fmax(1, cot_base_weight(2, kernel_count));
    vectors->scale = 4e9 / (COT_NEIGHBOURS * heaviest * heaviest);
    for (uint32_t linked = 2; linked <= kernel_count; linked++) {
        const double weight = cot_base_weight(linked, kernel_count);
        vectors->squares[linked] = (uint32_t)(weight * weight * vectors->scale + 0.5);
    }
}

static void weigh(cot_kernel_vectors *vectors)
{
    const uint32_t kernel_count = vectors->bases.count;
    cot_kernel_vectors_set_squares(vectors);
#pragma omp parallel for schedule(dynamic, 256)
    for (uint32_t kernel = 0; kernel < kernel_count; kernel++) {
        const uint32_t *bases = cot_lists_at(&vectors->bases, kernel);
        uint32_t sum = 0;
        for (size_t i = 0; i < cot_lists_length(&vectors->bases, kernel); i++)
            sum += vectors->squares[cot_lists_length(&vectors->kernels, bases[i])];
        vectors->inverse_norms[kernel] = sum ? 1 / sqrt(sum) : 0;
    }
}

cot_status cot_kernel_vectors_build(const cot_lists *neighbours, cot_kernel_vectors *vectors,
                                    cot_error *err)
{
    const size_t kernel_count = neighbours->count, total = cot_lists_total(neighbours);
    *vectors = (cot_kernel_vectors){
        .bases = {neighbours->count, cot_alloc(kernel_count + 1, sizeof(uint64_t)),
                  cot_alloc_sparse(total, sizeof(uint32_t))},
        .base_pmids = cot_alloc_sparse(total / 2, sizeof *vectors->base_pmids),
        .squares = cot_alloc(kernel_count + 1, sizeof *vectors->squares),
        .inverse_norms = cot_alloc(kernel_count, sizeof *vectors->inverse_norms),
    };
    const bool allocated = vectors->bases.offsets && vectors->bases.values && vectors->base_pmids &&
                           vectors->squares && vectors->inverse_norms;
    const uint32_t base_count = allocated ? list_bases(neighbours, vectors) : COT_NONE;
    const cot_status status = base_count != COT_NONE ? cot_lists_invert(&vectors->bases, base_count,
                                                                        &vectors->kernels, err)
                                                     : cot_fail_memory(err);
    if (status == COT_OK)
        weigh(vectors);
    else
        cot_kernel_vectors_free(vectors);
    return status;
}

void cot_kernel_vectors_free(cot_kernel_vectors *vectors)
{
    cot_lists_free(&vectors->bases);
    cot_lists_free(&vectors->kernels);
    free(vectors->base_pmids);
    free(vectors->squares);
    free(vectors->inverse_norms);
    *vectors = (cot_kernel_vectors){0};
}

cot_status cot_cosines_init(cot_cosines *cosines, uint32_t kernel_count, cot_error *err)
{
    *cosines = (cot_cosines){
        .partners = cot_alloc((size_t)kernel_count + 1, sizeof *cosines->partners),
        .scores = cot_alloc((size_t)kernel_count + 1, sizeof *cosines->scores),
        .products = cot_alloc(kernel_count, sizeof *cosines->products),
    };
    return cosines->partners && cosines->scores && cosines->products ? COT_OK
                                                                     : cot_fail_memory(err);
}

void cot_cosines_compute(cot_cosines *cosines, const cot_kernel_vectors *vectors, uint32_t kernel)
{
    /* Finding all the lists first lets their cache misses overlap. */
    const uint32_t *bases = cot_lists_at(&vectors->bases, kernel), *lists[COT_NEIGHBOURS];
    const size_t base_count = cot_lists_length(&vectors->bases, kernel);
    size_t lengths[COT_NEIGHBOURS];
    for (size_t b = 0; b < base_count; b++) {
        lists[b] = cot_lists_at(&vectors->kernels, bases[b]);
        lengths[b] = cot_lists_length(&vectors->kernels, bases[b]);
        __builtin_prefetch(lists[b]);
        __builtin_prefetch(lists[b] + lengths[b] - 1);
    }

    uint32_t *restrict products = cosines->products, *restrict partners = cosines->partners;
    size_t count = 0;
    products[kernel] = 1; /* so that it never counts as a new partner */
    for (size_t b = 0; b < base_count; b++) {
        const uint32_t square = vectors->squares[lengths[b]];
        for (size_t i = 0, length = square ? lengths[b] : 0; i < length; i++) {
            const uint32_t partner = lists[b][i], product = products[partner];
            partners[count] = partner;
            count += product == 0;
            products[partner] = product + square;
        }
    }
    products[kernel] = 0;

    for (size_t i = 0; i < count; i++) {
        const uint32_t partner = partners[i];
        cosines->scores[i] = cot_cosine(vectors, kernel, partner, products[partner]);
        products[partner] = 0;
    }
    cosines->count = (uint32_t)count;
}

void cot_cosines_free(cot_cosines *cosines)
{
    free(cosines->partners);
    free(cosines->scores);
    free(cosines->products);
    *cosines = (cot_cosines){0};
}
