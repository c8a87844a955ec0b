/* Which vector loops a function gets, going by its parameters, and the parts that those loops share.
 *
 * A compiler vectorises well only if it knows which parameters walk along arrays and which stand still. Each loop costs
 * compile time, so a function gets only the likely ones. The library uses its scalar loop where none fits. */
#ifndef PARALLEL_LOOPS_H
#define PARALLEL_LOOPS_H

#include "abi.h"
#include "compiler.h"

// clang-format off

/* The kinds of loop: a definition's vector[0] and vector[1], and the first of its tagged loops. */
enum { PAR_ON_ARRAYS_, PAR_WITH_BOUND_, PAR_ON_GRIDS_ };

/* In bytes: the largest type that gains from a vector's lanes, and from a loop in fours. */
enum { PAR_WIDEST_LANE_ = 8, PAR_LARGEST_IN_FOURS_ = 256 };

/* Masks of parameters, as `walks` is one. The remainder keeps the shift valid while too long a list is refused. */
#define PAR_BIT_(place) (UINT64_C(1) << (place) % 64)
#define PAR_WALKS_(walks, place) ((walks) >> (place) & 1)
#define PAR_ALL_WALK_ (~UINT64_C(0))

/* An enumerator has room for 31 parameters, and any further ones walk. */
#define PAR_FIRST_31_(mask) (int)((mask) & 0x7fffffff)
#define PAR_FROM_FIRST_OF_(mask) ((mask) | -(mask))

/* Declares constants that say which loops suit a function, given its masks of pointers, of const parameters and of
 * ptrdiff_ts, and its first parameter. No vector loop is of use with a table that is written, but the counting one.
 *
 *   par_with_tables_   what stands still with tables: the pointers after the first parameter and, if the
 *                      function begins with a pointer and a ptrdiff_t, that row of a stencil
 *   par_around_        what stands still in the loop over neighbourhoods: each ptrdiff_t, which is a row or a plane,
 *                      and the const pointers after the first of those, unless just those stand still with tables
 *   par_counts_        the function may be the body of a loop nest, and gets a counting loop in that one's place
 *   par_last_values_   the parameters after the second and after any pointer, which are likely to be bound
 *   par_bound_         what stands still in the loop with bound arguments: the tables, or without any, those values */
#define PAR_CHOOSE_LOOPS_(n, pointers, consts, ptrdiffs, first_is_integer, first_size)                                 \
    enum {                                                                                                             \
        par_pointers_ = PAR_FIRST_31_(pointers),                                                                       \
        par_consts_ = PAR_FIRST_31_(consts),                                                                           \
        par_ptrdiffs_ = PAR_FIRST_31_(ptrdiffs),                                                                       \
        par_with_tables_ = (par_pointers_ & ~1) | ((par_pointers_ & 1) << 1 & par_ptrdiffs_),                          \
        par_wants_tables_ = par_with_tables_ != 0 && (par_with_tables_ & par_pointers_ & ~par_consts_) == 0,           \
        par_steps_and_tables_ = par_ptrdiffs_ | (par_pointers_ & par_consts_ & PAR_FROM_FIRST_OF_(par_ptrdiffs_)),     \
        par_around_ = (par_steps_and_tables_ ^ par_with_tables_) != 0 ? +par_steps_and_tables_ : +par_ptrdiffs_,       \
        par_counts_ = n >= 2 && (first_is_integer) && (first_size) >= sizeof(int32_t),                                 \
        par_wants_grids_ = par_counts_ != 0 || ((PAR_FROM_FIRST_OF_(par_pointers_ & par_consts_) & par_ptrdiffs_) != 0 &&\
                                                (par_around_ ^ par_with_tables_) != 0),                                \
        par_last_values_ = PAR_FIRST_31_((PAR_BIT_(n) - 1) & ~PAR_OBJECT_BIT_ &                                        \
                                         -PAR_BIT_(32 - __builtin_clz(par_pointers_ | 2))),                            \
        par_bound_ = par_wants_tables_ != 0                    ? +par_with_tables_                                     \
                     : par_counts_ == 0 && par_ptrdiffs_ == 0 ? +par_last_values_                                      \
                                                               : 0                                                     \
    };

/* With those constants, the `walks` of a kind of loop. A function object is a parameter that never walks. */
#define PAR_WALKS_OF_(kind) (PAR_MAY_WALK_IN_(kind) & ~PAR_OBJECT_BIT_)
#define PAR_MAY_WALK_IN_(kind)                                                                                         \
    ((kind) == PAR_ON_ARRAYS_     ? PAR_ALL_WALK_                                                                      \
     : (kind) == PAR_WITH_BOUND_  ? ~(uint64_t)par_bound_                                                              \
     : par_counts_ != 0           ? 0                                                                                  \
                                  : ~(uint64_t)par_around_)

// clang-format on

/* One by one: the library has just stored them that way, and a wider load would wait for those stores. */
PAR_INLINE_ void par_copy_arguments_(void **par_to_, void *const *par_from_, size_t par_n_) {
    PAR_UNROLL_FULLY_ for (size_t par_k_ = 0; par_k_ < par_n_; par_k_++) par_to_[par_k_] = par_from_[par_k_];
}

#define PAR_SIZE_IN_(code) ((size_t)((code) >> 32))

/* How many of n elements a loop does. A void function is taken to work on elements like its first parameter. */
PAR_INLINE_ size_t par_whole_vectors_(size_t par_n_, bool par_counting_, size_t par_bytes_, par_type_code par_result_,
                                      size_t par_first_size_) {
    if (par_counting_) return par_n_;
    (void)par_bytes_, (void)par_result_, (void)par_first_size_; /* under PAR_FAST_MATH */
    return par_n_ &
           ~(PAR_LANES_(par_bytes_, par_result_ == PAR_CLASS_VOID_ ? par_first_size_ : PAR_SIZE_IN_(par_result_)) - 1);
}

/* A copy of a value that stands still. No store can reach it, so the compiler keeps it in registers. */
struct par_held_ {
    unsigned char par_bytes_[64] __attribute__((__aligned__(64)));
};

PAR_INLINE_ void par_hold_(par_type_code par_code_, int par_place_, uint64_t par_walks_, void **par_args_,
                           struct par_held_ *par_held_) {
    if (par_code_ & PAR_POINTER_ || PAR_WALKS_(par_walks_, par_place_ % 64)) return;
    size_t par_size_ = PAR_SIZE_IN_(par_code_) > sizeof *par_held_ ? 0 : PAR_SIZE_IN_(par_code_);
    if (!par_size_) return;
    __builtin_memcpy(par_held_, par_args_[par_place_], par_size_);
    par_args_[par_place_] = par_held_;
}

/* A first parameter that counts up. It is signed and of the parameter's size, so that the compiler may assume that it
 * does not wrap, as in a loop nest. */
struct par_counter_ {
    size_t par_size_;
    int32_t par_narrow_;
    int64_t par_wide_;
};

typedef int32_t __attribute__((__may_alias__)) par_any_int32_;
typedef int64_t __attribute__((__may_alias__)) par_any_int64_;

PAR_INLINE_ struct par_counter_ par_counter_at_(const void *par_start_, size_t par_offset_, size_t par_size_) {
    struct par_counter_ par_made_ = {par_size_, 0, 0};
    if (par_size_ == sizeof(int32_t))
        par_made_.par_narrow_ = *(const par_any_int32_ *)par_start_ + (int32_t)par_offset_;
    else
        par_made_.par_wide_ = *(const par_any_int64_ *)par_start_ + (int64_t)par_offset_;
    return par_made_;
}

/* Puts the counter's value in the argument, and moves on. */
PAR_INLINE_ void par_count_(struct par_counter_ *par_x_, void *par_argument_) {
    if (par_x_->par_size_ == sizeof(int32_t))
        *(par_any_int32_ *)par_argument_ = par_x_->par_narrow_++;
    else
        *(par_any_int64_ *)par_argument_ = par_x_->par_wide_++;
}

#endif
