/* Part of the sort_kernels.h template: all that the quicksort needs of an instruction set.
 *
 *     lower, higher    the lane-wise minimum and maximum
 *     above            a bit for each lane that is greater than the pivot
 *     split            moves the lanes whose bit is set to the top; the others keep their order
 *     load_some        the lanes below `count`, which may be negative or too large, and `padding` in the others
 *     store_some       likewise
 *
 * Where there are no vectors, one lane gives a branchless scalar quicksort. */
#if PAR_ISA_LEVEL == 0

#define LANES 1
typedef key vec;

INLINE vec lower(vec a, vec b) { return a < b ? a : b; }
INLINE vec higher(vec a, vec b) { return a < b ? b : a; }
INLINE unsigned above(vec v, vec pivot) { return v > pivot; }
INLINE unsigned count_lanes(unsigned bits) { return bits; }
INLINE vec split(vec v, unsigned bits) { return (void)bits, v; }
INLINE vec load_some(const key *p, int count, vec padding) { return count > 0 ? *p : padding; }
INLINE void store_some(key *p, int count, vec v) {
    if (count > 0) *p = v;
}

#else

#include <immintrin.h>

#define LANES (256 * PAR_ISA_LEVEL / KEY_BITS)
typedef PAR_CAT_(PAR_CAT_(int, KEY_BITS), _t) vec __attribute__((vector_size(32 * PAR_ISA_LEVEL)));

#if LANES == 4
#define LANE_NUMBERS ((vec){0, 1, 2, 3})
#elif LANES == 8
#define LANE_NUMBERS ((vec){0, 1, 2, 3, 4, 5, 6, 7})
#else
#define LANE_NUMBERS ((vec){0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15})
#endif

INLINE unsigned count_lanes(unsigned bits) { return (unsigned)__builtin_popcount(bits); }

/* Lane i of the result is lane from[i] of a and b together. `from` is a constant, so the compiler picks the
 * instruction. */
INLINE vec shuffle(vec a, vec b, vec from) {
#ifdef __clang__
    vec v = a;
    UNROLLED for (int i = 0; i < LANES; i++) v[i] = from[i] < LANES ? a[from[i] % LANES] : b[from[i] % LANES];
    return v;
#else
    return __builtin_shuffle(a, b, from);
#endif
}

#if LANES == 8
/* For each choice of 8 bits, the lanes that `split` takes, in 4 bits each. */
#define SET_BELOW(bits, i) __builtin_popcount((bits) & ((1 << (i)) - 1))
#define MOVE(bits, i) ((uint32_t)(i) << 4 * ((bits) >> (i)&1 ? 7 - SET_BELOW(bits, i) : (i)-SET_BELOW(bits, i)))
#define SPLIT(b) (MOVE(b, 1) | MOVE(b, 2) | MOVE(b, 3) | MOVE(b, 4) | MOVE(b, 5) | MOVE(b, 6) | MOVE(b, 7))
#define SPLIT4(b) SPLIT(b), SPLIT((b) + 1), SPLIT((b) + 2), SPLIT((b) + 3)
#define SPLIT16(b) SPLIT4(b), SPLIT4((b) + 4), SPLIT4((b) + 8), SPLIT4((b) + 12)
#define SPLIT64(b) SPLIT16(b), SPLIT16((b) + 16), SPLIT16((b) + 32), SPLIT16((b) + 48)
static const uint32_t splits[] = {SPLIT64(0), SPLIT64(64), SPLIT64(128), SPLIT64(192)};
#endif

#endif

#if PAR_ISA_LEVEL == 1 && KEY_BITS == 32

INLINE vec lower(vec a, vec b) { return (vec)_mm256_min_epi32((__m256i)a, (__m256i)b); }
INLINE vec higher(vec a, vec b) { return (vec)_mm256_max_epi32((__m256i)a, (__m256i)b); }
INLINE unsigned above(vec v, vec pivot) { return (unsigned)_mm256_movemask_ps((__m256)(v > pivot)); }
INLINE vec split(vec v, unsigned bits) {
    return (vec)_mm256_permutevar8x32_epi32((__m256i)v, (__m256i)(((vec){0} + (key)splits[bits]) >> LANE_NUMBERS * 4));
}

#elif PAR_ISA_LEVEL == 1

INLINE vec lower(vec a, vec b) { return a ^ ((a ^ b) & (a > b)); }
INLINE vec higher(vec a, vec b) { return b ^ ((a ^ b) & (a > b)); }
INLINE unsigned above(vec v, vec pivot) { return (unsigned)_mm256_movemask_pd((__m256d)(v > pivot)); }
INLINE vec split(vec v, unsigned bits) {
    /* The halves of each lane move together. */
    static const uint32_t splits[] = {0x76543210, 0x10765432, 0x32765410, 0x32107654, 0x54763210, 0x54107632,
                                      0x54327610, 0x54321076, 0x76543210, 0x76105432, 0x76325410, 0x76321054,
                                      0x76543210, 0x76541032, 0x76543210, 0x76543210};
    __m256i from =
        _mm256_srlv_epi32(_mm256_set1_epi32((int)splits[bits]), _mm256_setr_epi32(0, 4, 8, 12, 16, 20, 24, 28));
    return (vec)_mm256_permutevar8x32_epi32((__m256i)v, from);
}

#endif

#if PAR_ISA_LEVEL == 1

INLINE vec load_some(const key *p, int count, vec padding) {
    vec wanted = LANE_NUMBERS < count;
    return (vec)_mm256_maskload_epi32((const int *)p, (__m256i)wanted) | (padding & ~wanted);
}
INLINE void store_some(key *p, int count, vec v) {
    _mm256_maskstore_epi32((int *)p, (__m256i)(LANE_NUMBERS < count), (__m256i)v);
}

#elif PAR_ISA_LEVEL == 2

#define AVX512(operation) PAR_CAT_(_mm512_##operation##_epi, KEY_BITS)
#define GREATER(a, b) PAR_CAT_(AVX512(cmpgt), _mask)((__m512i)(a), (__m512i)(b))

INLINE vec lower(vec a, vec b) { return (vec)AVX512(min)((__m512i)a, (__m512i)b); }
INLINE vec higher(vec a, vec b) { return (vec)AVX512(max)((__m512i)a, (__m512i)b); }
INLINE unsigned above(vec v, vec pivot) { return GREATER(v, pivot); }
INLINE vec load_some(const key *p, int count, vec padding) {
    return (vec)AVX512(mask_loadu)((__m512i)padding, GREATER((vec){0} + count, LANE_NUMBERS), p);
}
INLINE void store_some(key *p, int count, vec v) {
    AVX512(mask_storeu)(p, GREATER((vec){0} + count, LANE_NUMBERS), (__m512i)v);
}

/* Compressing straight to memory would save a shuffle, but is microcoded on some processors. */
INLINE vec split(vec v, unsigned bits) {
#if KEY_BITS == 32
    vec top = (vec)_mm512_mask_compress_epi32((__m512i)v, (__mmask16)bits, (__m512i)v);
    top = shuffle(top, top, LANES - 1 - LANE_NUMBERS);
    return (vec)_mm512_mask_compress_epi32((__m512i)top, _mm512_knot((__mmask16)bits), (__m512i)v);
#else
    __m512i from = _mm512_srlv_epi64(_mm512_set1_epi32((int)splits[bits]), (__m512i)(LANE_NUMBERS * 4));
    return (vec)_mm512_permutexvar_epi64(from, (__m512i)v);
#endif
}

#endif
