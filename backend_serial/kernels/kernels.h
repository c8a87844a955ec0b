/* The built-in loops over dense blocks, compiled once for each instruction set. */
#ifndef PAR_KERNELS_H
#define PAR_KERNELS_H

#include "backend_serial/kernels/isa.h"
#include "core/call.h"

enum { PAR_LINE = 64 }; /* bytes in a cache line, and in the widest vector */

/* out[i] = f(a[i], b[i]) for i < n. `out` may be `a` or `b`; an f of one operand ignores `b`. */
typedef void par_apply_kernel(size_t n, void *out, const void *a, const void *b);

/* out[i] = whether a[i] stands to b[i] in one of the relations. */
typedef void par_compare_kernel(size_t n, void *out, const void *a, const void *b, int relations);

/* *result = in[0] op ... op in[n - 1], for n of at least 1. */
typedef void par_fold_kernel(size_t n, const void *in, void *result);

/* Adds up each of some groups of 2, 4 or 8 rows along the tree of a sum, into dense rows. `pitch` is in elements. */
enum { PAR_MOST_SUMMED_ROWS = 8 };
typedef void par_sum_rows_kernel(int rows, size_t groups, size_t width, size_t pitch, void *out, const void *in);

/* Where an element of some rows beats best[its column], it takes that place, and its row goes to `row_of_best`.
 * The rows are numbered from `first`, and `pitch` elements apart. */
enum { PAR_CHALLENGED_ROWS = 4 }; /* that are read side by side */
typedef void par_challenge_kernel(size_t rows, size_t width, size_t pitch, const void *in, uint32_t first, void *best,
                                  uint32_t *row_of_best);

/* The arrays are indexed by PAR_OP_*_. */
typedef struct {
    par_apply_kernel *apply[PAR_OP_SQRT_ + 1];
    par_compare_kernel *compare;
    par_fold_kernel *fold[PAR_OP_BIT_XOR_ + 1]; /* none for a floating-point product */
    par_scan_loop *scan[PAR_OP_BIT_XOR_ + 1];
    size_t (*locate)(size_t n, const void *in, const void *value); /* the first that is equal, or n */
    par_sum_rows_kernel *sum_rows;                                 /* only for floats */
    par_challenge_kernel *challenge[2];                            /* for the greatest, and for the least */
} par_number_kernels;

typedef struct {
    const par_number_kernels *of[PAR_STRUCT];
    par_number_kernels mixed; /* min, max and comparison of an int64_t with a uint64_t */
} par_arithmetic_kernels;

typedef struct {
    par_apply_kernel *from_to[PAR_STRUCT][PAR_STRUCT];
    par_fold_kernel *sum[PAR_STRUCT][2]; /* of narrower integers, into one of 32 bits or of 64 */
} par_conversion_kernels;

/* Element (x, y) lies at start + x * step + y * pitch. */
typedef struct {
    char *start;
    int64_t step, pitch;
} par_box;

enum { PAR_MOST_WOVEN = 4 };

/* These take elements of any size and alignment. Steps are in bytes. */
typedef struct {
    void (*fill)(size_t n, size_t size, char *out, const char *value);
    void (*gather)(size_t n, size_t size, char *out, const char *in, int64_t step);
    /* The boxes are the same or lie apart, but a single dense row may overlap in any way. */
    void (*copy_box)(int64_t width, int64_t height, size_t size, par_box out, par_box in);
    void (*gather_at)(size_t n, size_t size, char *out, const par_layout *in, const int64_t *index);
    /* Skips negative indices, and stores an element that is aligned to its size of up to 8 bytes in one piece. */
    void (*scatter_at)(size_t n, size_t size, const par_layout *out, const char *in, const int64_t *index);
    void (*choose)(size_t n, size_t size, char *out, const bool *test, const char *yes, const char *no);
    /* A memcpy past the caches. The thread must call par_end_streaming before another may read `out`. */
    void (*stream)(char *out, const char *in, size_t bytes);
    /* Packs the elements whose flag is `wanted`, and counts them. It may spoil the next element, or PAR_LINE bytes. */
    size_t (*compress)(size_t n, size_t size, char *out, const char *in, const bool *flags, bool wanted);
    size_t (*count)(size_t n, const bool *flags);

    /* Between structs of 2 to PAR_MOST_WOVEN words of 4 or 8 bytes, and a dense column for each word. */
    void (*weave)(size_t n, size_t word, size_t words, char *out, char *const *columns);
    void (*unweave)(size_t n, size_t word, size_t words, const char *in, char *const *columns);
    /* Between such a column and a dense one of narrower members, which lie at `offset` in the words. The first deposit
     * clears the rest of each word. */
    void (*deposit)(size_t n, size_t word, size_t size, size_t offset, char *column, const char *in, bool is_first);
    void (*withdraw)(size_t n, size_t word, size_t size, size_t offset, const char *column, char *out);

    /* Fills the dense rows of `out` with the addresses of the elements of `in`, as int64_t. */
    void (*count_box)(int64_t width, int64_t height, par_box out, par_box in);
    /* Copies the indices, with `instead` for those outside [0, length). Returns whether there was one. */
    bool (*confine)(size_t n, int64_t *out, const int64_t *index, int64_t length, int64_t instead);
    /* A round of a binary search: probe[i] += test[i] ? next : next - last. */
    void (*bisect)(size_t n, int64_t *probe, const bool *test, int64_t last, int64_t next);
} par_move_kernels;

extern const par_arithmetic_kernels PAR_ISA_ALL(par_arithmetic_kernels);
extern const par_conversion_kernels PAR_ISA_ALL(par_conversion_kernels);
extern const par_move_kernels PAR_ISA_ALL(par_move_kernels);

static inline void par_end_streaming(void) {
#ifdef __x86_64__
    __builtin_ia32_sfence();
#endif
}

/* For the templates: a loop over i < n whose iterations may run side by side. */
#ifdef __clang__
#define PAR_SIDE_BY_SIDE(i, n) _Pragma("clang loop vectorize(assume_safety)") for (size_t i = 0; i < (n); i++)
#else
#define PAR_SIDE_BY_SIDE(i, n) _Pragma("GCC ivdep") for (size_t i = 0; i < (n); i++)
#endif

/* Before a loop of up to 16 rounds whose number is a constant. */
#ifdef __clang__
#define PAR_UNROLLED _Pragma("clang loop unroll(full)")
#else
#define PAR_UNROLLED _Pragma("GCC unroll 16")
#endif

#endif
