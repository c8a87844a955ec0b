/* What the sorts in a built-in order ask of their keys. Each key size and instruction set has a table of kernels.
 *
 * A key's rank is an unsigned number of its size. Ranks rise in the order wanted, and keys that tie have equal ranks.
 */
#ifndef PAR_SORT_KEYS_H
#define PAR_SORT_KEYS_H

#include "backend_serial/kernels/isa.h"

typedef struct {
    bool is_float, is_signed, descending;
} par_key_order;

typedef struct {
    uint64_t low, high;       /* ranks */
    bool rises, falls, stays; /* anywhere, from one key to the next */
    bool twins;               /* a NaN or a -0.0: keys may tie though their bits differ */
} par_survey;

/* A key's digit is (rank - low) >> shift, and is below `bins`. */
typedef struct {
    uint64_t low;
    int shift;
    size_t bins;
} par_digit;

typedef struct {
    par_survey (*survey)(par_key_order order, const void *keys, size_t count);
    void (*digits)(par_key_order order, par_digit digit, const void *keys, size_t count, uint32_t *digits);
    /* Swaps keys i and count - 1 - i, for i in [first, last), which lies in the lower half. */
    void (*mirror)(void *keys, size_t count, size_t first, size_t last);
    /* Only for integers. Writes keys [first, last) of a sorted array in which those of rank low + b end at ends[b]. */
    void (*spell_out)(par_key_order order, uint64_t low, const size_t *ends, size_t first, size_t last, void *keys);
    /* Unstable, and only for 4- and 8-byte keys. `to` may be `from`. */
    void (*quicksort)(par_key_order order, const void *from, size_t count, void *to);
    /* Only in the table for 4-byte keys. Turns digits[i] into digits[i] << shift | i, below 2^31, and sorts those. */
    void (*sort_tagged)(uint32_t *digits, size_t count, int shift);
} par_key_kernels;

extern const par_key_kernels PAR_ISA_ALL(par_keys8), PAR_ISA_ALL(par_keys16), PAR_ISA_ALL(par_keys32),
    PAR_ISA_ALL(par_keys64);

#endif
