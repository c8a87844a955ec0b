/* The built-in operators, comparisons, folds and scans of every number type. */
#include "backend_serial/kernels/kernels.h"
#include "backend_serial/kernels/read_ahead.h"
#include "backend_serial/tuning.h"

#include <math.h>
#include <string.h>

#define VECTOR_BYTES (16 << PAR_ISA_LEVEL)
#define NAME(name) PAR_CAT_(name##_, ID)
#define IS_NAN(x) ((x) != (x))
#define HAS(relation) ((relations & (relation)) != 0)

enum { ORDERED = PAR_BELOW | PAR_EQUAL | PAR_ABOVE };

/* Each of these defines a kernel for the current T, from an expression of x and y. */
#define UNARY(name, expression)                                                 \
    static void NAME(name)(size_t n, void *out, const void *a, const void *b) { \
        (void)b;                                                                \
        PAR_SIDE_BY_SIDE(i, n) {                                                \
            T x = ((const T *)a)[i];                                            \
            ((T *)out)[i] = NARROW(expression);                                 \
        }                                                                       \
    }

#define BINARY(name, expression)                                                                     \
    static inline T NAME(name##_of)(T x, T y) { return NARROW(expression); }                         \
    static void NAME(name)(size_t n, void *out, const void *a, const void *b) {                      \
        PAR_SIDE_BY_SIDE(i, n)((T *)out)[i] = NAME(name##_of)(((const T *)a)[i], ((const T *)b)[i]); \
    }

#define FOLD(name)                                                                         \
    static void NAME(fold_##name)(size_t n, const void *in, void *result) {                \
        T total = *(const T *)in;                                                          \
        for (size_t i = 1; i < n; i++) total = NAME(name##_of)(total, ((const T *)in)[i]); \
        *(T *)result = total;                                                              \
    }

#define SCAN(name)                                                                                     \
    static void NAME(scan_##name)(size_t n, const void *in, const bool *heads, void *out, void *total, \
                                  void *const *args) {                                                 \
        (void)args;                                                                                    \
        T sum = *(T *)total;                                                                           \
        for (size_t i = 0; i < n; i++) {                                                               \
            T x = ((const T *)in)[i], joined = NAME(name##_of)(sum, x);                                \
            ((T *)out)[i] = sum = heads && heads[i] ? x : joined;                                      \
        }                                                                                              \
        *(T *)total = sum;                                                                             \
    }

/* Several rows at once save loads and stores of the best, and keep more of the memory system busy. Where too few are
 * left, the last challenges again, and cannot win again. */
#define CHALLENGE(name, test)                                                                                   \
    static void NAME(challenge_##name)(size_t rows, size_t width, size_t pitch, const void *in, uint32_t first, \
                                       void *best, uint32_t *row_of_best) {                                     \
        for (size_t done = 0; done < rows; done += PAR_CHALLENGED_ROWS) {                                       \
            const T *row[PAR_CHALLENGED_ROWS];                                                                  \
            PAR_UNROLLED for (size_t k = 0; k < PAR_CHALLENGED_ROWS; k++) row[k] =                              \
                (const T *)in + (done + k < rows ? done + k : rows - 1) * pitch;                                \
            PAR_SIDE_BY_SIDE(i, width) {                                                                        \
                T x = ((T *)best)[i];                                                                           \
                uint32_t held = row_of_best[i];                                                                 \
                PAR_UNROLLED for (uint32_t k = 0; k < PAR_CHALLENGED_ROWS; k++) {                               \
                    T y = row[k][i];                                                                            \
                    bool wins = (test);                                                                         \
                    x = wins ? y : x;                                                                           \
                    held = wins ? first + (uint32_t)done + k : held;                                            \
                }                                                                                               \
                ((T *)best)[i] = x, row_of_best[i] = held;                                                      \
            }                                                                                                   \
        }                                                                                                       \
    }

#define COMPARE_BY(expression)                                  \
    PAR_SIDE_BY_SIDE(i, n) {                                    \
        T x = ((const T *)a)[i], y = ((const T *)b)[i];         \
        ((uint8_t *)out)[i] = (uint8_t)((expression) ^ negate); \
    }                                                           \
    break

/* T is the type, of SIZE bytes. An integer's arithmetic wraps in WRAPPING, which a float lacks. */
#define ID PAR_BOOL
#define T uint8_t
#define SIZE 1
#define WRAPPING uint32_t
#define NARROW(x) (T)((x) != 0)
#include "backend_serial/kernels/arithmetic_type.h"

#define ID PAR_I8
#define T int8_t
#define SIZE 1
#define WRAPPING uint32_t
#include "backend_serial/kernels/arithmetic_type.h"

#define ID PAR_U8
#define T uint8_t
#define SIZE 1
#define WRAPPING uint32_t
#include "backend_serial/kernels/arithmetic_type.h"

#define ID PAR_I16
#define T int16_t
#define SIZE 2
#define WRAPPING uint32_t
#include "backend_serial/kernels/arithmetic_type.h"

#define ID PAR_U16
#define T uint16_t
#define SIZE 2
#define WRAPPING uint32_t
#include "backend_serial/kernels/arithmetic_type.h"

#define ID PAR_I32
#define T int32_t
#define SIZE 4
#define WRAPPING uint32_t
#include "backend_serial/kernels/arithmetic_type.h"

#define ID PAR_U32
#define T uint32_t
#define SIZE 4
#define WRAPPING uint32_t
#include "backend_serial/kernels/arithmetic_type.h"

#define ID PAR_I64
#define T int64_t
#define SIZE 8
#define WRAPPING uint64_t
#include "backend_serial/kernels/arithmetic_type.h"

#define ID PAR_U64
#define T uint64_t
#define SIZE 8
#define WRAPPING uint64_t
#include "backend_serial/kernels/arithmetic_type.h"

#define ID PAR_F32
#define T float
#define SIZE 4
#include "backend_serial/kernels/arithmetic_type.h"

#define ID PAR_F64
#define T double
#define SIZE 8
#include "backend_serial/kernels/arithmetic_type.h"

static inline int mixed_relation(int64_t x, uint64_t y) {
    return x < 0 || (uint64_t)x < y ? PAR_BELOW : (uint64_t)x == y ? PAR_EQUAL : PAR_ABOVE;
}

static void mixed_min(size_t n, void *out, const void *a, const void *b) {
    const int64_t *x = a, *y = b;
    PAR_SIDE_BY_SIDE(i, n)((int64_t *)out)[i] = mixed_relation(x[i], (uint64_t)y[i]) == PAR_BELOW ? x[i] : y[i];
}

static void mixed_max(size_t n, void *out, const void *a, const void *b) {
    const int64_t *x = a, *y = b;
    PAR_SIDE_BY_SIDE(i, n)((int64_t *)out)[i] = mixed_relation(x[i], (uint64_t)y[i]) == PAR_BELOW ? y[i] : x[i];
}

static void mixed_compare(size_t n, void *out, const void *a, const void *b, int relations) {
    const int64_t *x = a;
    const uint64_t *y = b;
    PAR_SIDE_BY_SIDE(i, n)((uint8_t *)out)[i] = (mixed_relation(x[i], y[i]) & relations) != 0;
}

#define ROW(id) [id] = &kernels_##id

const par_arithmetic_kernels PAR_ISA_NAME(par_arithmetic_kernels) = {
    .of = {ROW(PAR_BOOL), ROW(PAR_I8), ROW(PAR_U8), ROW(PAR_I16), ROW(PAR_U16), ROW(PAR_I32), ROW(PAR_U32),
           ROW(PAR_I64), ROW(PAR_U64), ROW(PAR_F32), ROW(PAR_F64)},
    .mixed = {.apply = {[PAR_OP_MIN_] = mixed_min, [PAR_OP_MAX_] = mixed_max}, .compare = mixed_compare},
};
