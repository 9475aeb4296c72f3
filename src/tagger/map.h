/* A table from hashes to numbers, for one article. */
#ifndef COT_TAGGER_MAP_H
#define COT_TAGGER_MAP_H

#include "base/memory.h"

#include <coterie/lists.h>
#include <string.h>

typedef struct {
    struct cot_map_slot {
        uint64_t key;
        uint32_t value;
    } * slots;
    size_t mask, capacity;
} cot_map;

/* Empties the map and makes room for `count` keys. False when out of memory. */
static inline bool cot_map_reset(cot_map *map, size_t count)
{
    size_t slots = 16;
    while (slots < 2 * count)
        slots *= 2;
    if (!COT_RESERVE(map->slots, map->capacity, slots))
        return false;
    memset(map->slots, 0xff, slots * sizeof *map->slots);
    map->mask = slots - 1;
    return true;
}

/* The value's place, holding COT_NONE for a new key. Only a stored value adds the key. */
static inline uint32_t *cot_map_at(cot_map *map, uint64_t key)
{
    size_t at = (key * 0x9e3779b97f4a7c15) >> 32 & map->mask;
    while (map->slots[at].value != COT_NONE && map->slots[at].key != key)
        at = (at + 1) & map->mask;
    map->slots[at].key = key;
    return &map->slots[at].value;
}

#endif
