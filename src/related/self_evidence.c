/* Each gene's kernels are listed by base document afresh, so no other kernel is ever visited.
 * Evidence is summed in fixed point, so a large gene can be cut into any number of parts. */
#include "related/self_evidence.h"

#include "base/error.h"
#include "base/memory.h"
#include "base/pairs.h"
#include "machine/wide.h"

#include <omp.h>
#include <stdlib.h>
#include <string.h>

#define EVIDENCE_UNIT 0x1p24F
enum { KERNELS_PER_PART = 256 };

/* A base document, and the gene's kernels so far that have it: members[first] up to `end`. */
typedef struct {
    union {
        uint32_t base, square;
    };
    uint32_t first, end;
} base_group;

typedef struct {
    uint32_t base_plus_one, group;
} base_slot;

typedef struct {
    base_slot *slots;
    base_group *groups;
    uint32_t *group_of_entry, *members, *kernels, *products;
    double *inverse_norms;
    size_t slot_capacity, group_capacity, entry_capacity, member_capacity, kernel_capacity,
        product_capacity, norm_capacity;
    uint32_t first, end; /* each of these kernels is paired with all before it */
    uint32_t slot_bits;
} gene_room;

static uint32_t part_count(const cot_kernels *kernels, uint32_t gene, uint32_t threads)
{
    const size_t count = cot_lists_length(&kernels->kernels_of_gene, gene);
    return (uint32_t)COT_MIN(count / KERNELS_PER_PART + 1, threads);
}

/* Takes the gene's pairs from one share of them up to another. */
static bool gather_kernels(gene_room *room, const cot_kernels *kernels, uint32_t gene, double from,
                           double to)
{
    const size_t count = cot_lists_length(&kernels->kernels_of_gene, gene);
    if (!COT_RESERVE(room->kernels, room->kernel_capacity, count + 1) ||
        !COT_RESERVE(room->products, room->product_capacity, count + 1) ||
        !COT_RESERVE(room->inverse_norms, room->norm_capacity, count + 1))
        return false;
    uint32_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        room->kernels[kept] = cot_lists_at(&kernels->kernels_of_gene, gene)[i];
        kept += kernels->flags[room->kernels[kept]] & COT_KERNEL_KEEP;
    }
    room->first = (uint32_t)(kept * sqrt(from));
    room->end = (uint32_t)(kept * sqrt(to));
    const size_t entries = (size_t)room->end * COT_NEIGHBOURS + 1;
    room->slot_bits = 64 - (uint32_t)__builtin_clzll(2 * entries);
    return COT_RESERVE(room->slots, room->slot_capacity, (size_t)1 << room->slot_bits) &&
           COT_RESERVE(room->groups, room->group_capacity, entries) &&
           COT_RESERVE(room->group_of_entry, room->entry_capacity, entries) &&
           COT_RESERVE(room->members, room->member_capacity, entries);
}

/* Gives each base document a group with room for its kernels, and replaces it by its square. */
static void place_bases(gene_room *room, const cot_kernel_vectors *vectors)
{
    const cot_lists *bases = &vectors->bases;
    const uint32_t shift = 64 - room->slot_bits;
    const size_t slot_count = (size_t)1 << room->slot_bits;
    base_slot *slots = memset(room->slots, 0, slot_count * sizeof *slots);
    base_group *groups = room->groups;
    uint32_t *entry = room->group_of_entry, group_count = 0;
    for (uint32_t i = 0; i < room->end; i++) {
        const uint32_t *next = cot_lists_at(bases, room->kernels[COT_MIN(i + 1, room->end - 1)]);
        for (size_t b = 0; b < COT_NEIGHBOURS; b += 16)
            __builtin_prefetch(next + b);
        const uint32_t *own = cot_lists_at(bases, room->kernels[i]);
        for (size_t b = 0, count = cot_lists_length(bases, room->kernels[i]); b < count; b++) {
            const uint32_t key = own[b] + 1;
            size_t slot = key * UINT64_C(0x9e3779b97f4a7c15) >> shift;
            while (COT_MIN(slots[slot].base_plus_one, slots[slot].base_plus_one ^ key))
                slot = (slot + 1) & (slot_count - 1); /* neither free nor this base's */
            const uint32_t is_new = slots[slot].base_plus_one == 0;
            const uint32_t group = *entry++ = slots[slot].group + is_new * group_count;
            slots[slot] = (base_slot){key, group};
            groups[group_count] = (base_group){.base = own[b]};
            group_count += is_new;
            groups[group].end++;
        }
    }
    for (uint32_t g = 0, next = 0; g < group_count; g++) {
        const uint32_t size = groups[g].end, base = size > 1 ? groups[g].base : 0;
        groups[g] =
            (base_group){{vectors->squares[cot_lists_length(&vectors->kernels, base)]}, next, next};
        next += size;
    }
}

/* Of kernel i with those before it. Leaves their products zero. */
COT_WIDE static uint64_t sum_row(const gene_room *room, size_t i)
{
    uint32_t *restrict products = room->products;
    const double *inverse_norms = room->inverse_norms;
    uint64_t sum = 0;
    for (size_t j = 0; j < i; j++) {
        const float cosine = (float)(products[j] * (inverse_norms[i] * inverse_norms[j]));
        sum += (uint32_t)(int32_t)(cot_pair_evidence(cosine) * EVIDENCE_UNIT);
        products[j] = 0;
    }
    return sum;
}

static uint64_t sum_pairs(gene_room *room, const cot_kernel_vectors *vectors)
{
    const uint32_t *entry = room->group_of_entry;
    uint32_t *restrict products = room->products, *restrict members = room->members;
    uint64_t sum = 0;
    for (uint32_t i = 0; i < room->end; i++) {
        const uint32_t kernel = room->kernels[i];
        const bool is_paired = i >= room->first;
        room->inverse_norms[i] = vectors->inverse_norms[kernel];
        products[i] = 0;
        for (size_t b = 0, count = cot_lists_length(&vectors->bases, kernel); b < count; b++) {
            const base_group group = room->groups[*entry];
            for (uint32_t at = is_paired ? group.first : group.end; at < group.end; at++)
                products[members[at]] += group.square;
            members[room->groups[*entry++].end++] = i;
        }
        sum += is_paired ? sum_row(room, i) : 0;
    }
    return sum;
}

cot_status cot_sum_self_evidence(const cot_kernels *kernels, const cot_kernel_vectors *vectors,
                                 double *sums, cot_error *err)
{
    const uint32_t gene_count = kernels->kernels_of_gene.count;
    const uint32_t threads = (uint32_t)omp_get_max_threads();
    cot_pairs parts = {0}; /* gene and part, those of divided genes first */
    for (int divided = 1; divided >= 0; divided--)
        for (uint32_t gene = 0; gene < gene_count; gene++) {
            const uint32_t count = sums[gene] == 0 ? part_count(kernels, gene, threads) : 0;
            for (uint32_t part = 0; (count > 1) == divided && part < count; part++)
                cot_pairs_add(&parts, gene, part);
        }
    uint64_t *pairs = parts.failed ? NULL : cot_alloc(gene_count, sizeof *pairs);
    bool failed = !pairs;
#pragma omp parallel reduction(|| : failed)
    {
        gene_room room = {0};
#pragma omp for schedule(dynamic)
        for (size_t i = 0; i < (pairs ? parts.count : 0); i++) {
            const uint32_t gene = cot_pair_first(parts.items[i]);
            const double part = cot_pair_second(parts.items[i]);
            const double count = part_count(kernels, gene, threads);
            failed =
                failed || !gather_kernels(&room, kernels, gene, part / count, (part + 1) / count);
            if (failed)
                continue;
            place_bases(&room, vectors);
            __atomic_fetch_add(&pairs[gene], sum_pairs(&room, vectors), __ATOMIC_RELAXED);
        }
        free(room.slots);
        free(room.groups);
        free(room.group_of_entry);
        free(room.members);
        free(room.kernels);
        free(room.products);
        free(room.inverse_norms);
    }
    for (uint32_t gene = 0; !failed && gene < gene_count; gene++)
        if (sums[gene] == 0)
            sums[gene] = 2 * (double)pairs[gene] / EVIDENCE_UNIT + cot_count_kept(kernels, gene);
    free(pairs);
    cot_pairs_free(&parts);
    return failed ? cot_fail_memory(err) : COT_OK;
}
