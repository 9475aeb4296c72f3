#include "index/codes.h"

#include "base/byte_table.h"

#define FIRST_LONG_LEAD (COT_SHORT_LEADS + COT_MEDIUM_LEADS)
#define TAIL_BYTES(lead)                                                                           \
    ((lead) < COT_SHORT_LEADS ? 0 : (lead) < FIRST_LONG_LEAD ? 1 : (lead) < 255 ? 2 : 4)
#define FIRST_CODE(lead)                                                                           \
    (uint32_t)(TAIL_BYTES(lead) == 0   ? (lead)                                                    \
               : TAIL_BYTES(lead) == 1 ? COT_SHORT_LEADS + ((lead)-COT_SHORT_LEADS) * 256          \
               : TAIL_BYTES(lead) == 2 ? COT_COMMON_CODES + ((lead)-FIRST_LONG_LEAD) * 65536       \
                                       : COT_COMMON_CODES)
#define TAIL_MASK(lead) ((uint32_t)((1ULL << 8 * TAIL_BYTES(lead)) - 1))

const uint8_t cot_tail_bytes[256] = {COT_FOR_BYTES(TAIL_BYTES)};
const uint32_t cot_tail_masks[256] = {COT_FOR_BYTES(TAIL_MASK)};
const uint32_t cot_first_codes[256] = {COT_FOR_BYTES(FIRST_CODE)};

cot_code cot_code_split(uint32_t code)
{
    if (code < COT_SHORT_LEADS)
        return (cot_code){.lead = (uint8_t)code};
    if (code < COT_COMMON_CODES) {
        code -= COT_SHORT_LEADS;
        return (cot_code){code & 255, (uint8_t)(COT_SHORT_LEADS + (code >> 8)), 1};
    }
    code -= COT_COMMON_CODES;
    if (code >> 16 < COT_LONG_LEADS)
        return (cot_code){code & 65535, (uint8_t)(FIRST_LONG_LEAD + (code >> 16)), 2};
    return (cot_code){code, 255, 4};
}
