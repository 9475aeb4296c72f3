/* Tables that the compiler fills: COT_FOR_BYTES(f) is f(0), f(1) and so on to f(255). */
#ifndef COT_BASE_BYTE_TABLE_H
#define COT_BASE_BYTE_TABLE_H

#define COT_FOR_4(f, n) f(n), f((n) + 1), f((n) + 2), f((n) + 3)
#define COT_FOR_16(f, n)                                                                           \
    COT_FOR_4(f, n), COT_FOR_4(f, (n) + 4), COT_FOR_4(f, (n) + 8), COT_FOR_4(f, (n) + 12)
#define COT_FOR_64(f, n)                                                                           \
    COT_FOR_16(f, n), COT_FOR_16(f, (n) + 16), COT_FOR_16(f, (n) + 32), COT_FOR_16(f, (n) + 48)
#define COT_FOR_BYTES(f) COT_FOR_64(f, 0), COT_FOR_64(f, 64), COT_FOR_64(f, 128), COT_FOR_64(f, 192)

#endif
