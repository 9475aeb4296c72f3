/* The sections of a genes file, for the code that writes and reads one. */
#ifndef COT_INDEX_GENES_LAYOUT_H
#define COT_INDEX_GENES_LAYOUT_H

#include <stdint.h>

/* Each is a pair of sections, offsets then items. Without links the last two are empty. */
enum { MENTIONS, TAGGED, LINKED, BOTH, LIST_COUNT };

typedef struct {
    uint32_t start, end, gene;
} stored_mention;

/* The sections that follow the lists, from format 2 on. */
enum { FACTS = 2 * LIST_COUNT, FOREIGN, SECTION_COUNT };

#endif
