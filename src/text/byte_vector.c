#include "text/byte_vector.h"

#include "base/byte_table.h"

/* The place of set bit number n is the number of places up to which n or fewer are set. */
#define FEW(byte, places, n) (__builtin_popcount((byte) % (1 << (places))) <= (n))
#define PLACE(byte, n)                                                                             \
    (FEW(byte, 1, n) + FEW(byte, 2, n) + FEW(byte, 3, n) + FEW(byte, 4, n) + FEW(byte, 5, n) +     \
     FEW(byte, 6, n) + FEW(byte, 7, n))
#define PLACES(b)                                                                                  \
    {                                                                                              \
        PLACE(b, 0), PLACE(b, 1), PLACE(b, 2), PLACE(b, 3), PLACE(b, 4), PLACE(b, 5), PLACE(b, 6), \
            PLACE(b, 7)                                                                            \
    }

_Alignas(64) const uint32_t cot_bit_places[256][COT_PLACES_AT_ONCE] = {COT_FOR_BYTES(PLACES)};
const uint8_t cot_bit_counts[256] = {COT_FOR_BYTES(__builtin_popcount)};
