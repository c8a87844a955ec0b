/* What PAR_FUNCTION and PAR_CODE expand to: the user's code, CPU loops around it, its text for the GPU compiler, and
 * a constructor that hands all this to the library. */
#ifndef PARALLEL_FUNCTION_H
#define PARALLEL_FUNCTION_H

#include "abi.h"
#include "compiler.h"
#include "each.h"
#include "merge_loop.h"

// clang-format off

static par_unit par_unit_ __attribute__((unused));

/* 1 for the parameter lists (void) and (), else 0. */
#define PAR_NO_PARAMETERS_(...) PAR_APPLY_(PAR_IS_VOID_, __VA_ARGS__, ~)
#define PAR_IS_VOID_(first, ...) PAR_IS_NOTHING_(PAR_NOTHING_##first)
#define PAR_IS_NOTHING_(x) PAR_PROBE_(PAR_FOUND_NOTHING_ x(), 0, ~)
#define PAR_PROBE_(...) PAR_SECOND_(__VA_ARGS__)
#define PAR_FOUND_NOTHING_() ~, 1
#define PAR_NOTHING_
#define PAR_NOTHING_void
#define PAR_ARITY_(...) PAR_CAT_(PAR_ARITY_, PAR_NO_PARAMETERS_(__VA_ARGS__))(__VA_ARGS__)
#define PAR_ARITY_0 PAR_COUNT_
#define PAR_ARITY_1(...) 0

/* Only #pragma pack can lower a member's own alignment. */
#define PAR_DETECT_PACKING_                                                                                            \
    struct par_probe_ { char par_c_ __attribute__((aligned(32))); };                                                   \
    enum { par_packing_ = __alignof__(struct par_probe_) < 32 ? PAR_DEFINED_PACKED_ : 0 };

#define PAR_SOURCE_(order, ...)                                                                                        \
    { PAR_ABI_VERSION_, PAR_LANGUAGE_FLAGS_ | PAR_COMPILER_FLAGS_ | par_packing_, order, __LINE__, __FILE__,           \
      #__VA_ARGS__, &par_unit_ }

/* Priority 101 comes before the user's own constructors, and after the user's destructors. */
#define PAR_ON_LOAD_(id)                                                                                               \
    __attribute__((destructor(101))) static void par_unload_##id(void) { par_unregister(&par_unit_); }                 \
    __attribute__((constructor(101))) static void par_load_##id(void)

#define PAR_CODE_(order, ...)                                                                                          \
    PAR_BEGIN_USER_CODE_                                                                                               \
    __VA_ARGS__                                                                                                        \
    PAR_BEGIN_GENERATED_                                                                                               \
    PAR_ON_LOAD_(order) {                                                                                              \
        PAR_DETECT_PACKING_                                                                                            \
        __extension__ static par_definition par_this_ = {PAR_SOURCE_(order, __VA_ARGS__)};                             \
        par_register(&par_this_);                                                                                      \
    }                                                                                                                  \
    PAR_END_GENERATED_                                                                                                 \
    PAR_END_USER_CODE_                                                                                                 \
    PAR_ASSERT_(1, "")

#define PAR_FOUND_LIST_(...) ~, 1

#define PAR_FUNCTION_(type, name, parameters, ...)                                                                     \
    PAR_ASSERT_(PAR_PROBE_(PAR_FOUND_LIST_ parameters, 0, ~),                                                          \
                "put the parameters in parentheses: PAR_FUNCTION(float, f, (float x), { return x; });");               \
    PAR_BEGIN_USER_CODE_                                                                                               \
    PAR_ASSERT_(PAR_ARITY_ parameters <= 64, "a PAR_FUNCTION takes up to 64 parameters: gather some in a struct");     \
    static type name parameters __VA_ARGS__ PAR_BEGIN_GENERATED_                                                       \
    PAR_ROUTINES_(type, name, PAR_ARITY_ parameters, PAR_UNWRAP_ parameters)                                           \
    PAR_REGISTER_(type, name, PAR_SOURCE_(__COUNTER__, static type name parameters __VA_ARGS__),                       \
                  PAR_ARITY_ parameters, PAR_UNWRAP_ parameters)                                                       \
    PAR_END_GENERATED_                                                                                                 \
    PAR_END_USER_CODE_                                                                                                 \
    PAR_ASSERT_(1, "")

#define PAR_ALL_WALK_ (~UINT64_C(0))

/* The first parameter and the values walk; other pointers are tables; after a pointer, a ptrdiff_t is a row. */
#define PAR_TABLES_STAND_(pointers, row) (~((pointers) | ((pointers)&1 ? (row) : 0)) | 1)

/* The arguments are copied so that the compiler knows that no store changes them. */
#define PAR_LOOP_BODY_(name, n, hint)                                                                                  \
    void *par_copy_[n + 1];                                                                                            \
    __builtin_memcpy(par_copy_, par_args_, n * sizeof(void *));                                                        \
    hint for (size_t par_i_ = 0; par_i_ < par_n_; par_i_++)                                                            \
        par_step_##name((par_result_##name *)par_out_, par_copy_, par_first_ + par_i_, par_walks_);                    \
    return par_first_ + par_n_;

/* The library hands what is left of a vector to the narrower loops, which spares the compiler a tail for each. */
#define PAR_VECTOR_LOOP_(isa, target, bytes, name, variant, walks)                                                     \
    __attribute__((flatten, unused)) target static size_t par_##variant##_##isa##_##name(                              \
        size_t par_first_, size_t par_end_, void *PAR_RESTRICT_ par_out_, void *const *par_args_,                      \
        uint64_t par_walks_) {                                                                                         \
        size_t par_n_ = (par_end_ - par_first_) & ~(PAR_LANES_(bytes, sizeof(par_result_##name)) - 1);                 \
        return par_vector_##name(par_first_, par_n_, par_out_, par_args_, walks);                                      \
    }

/* A routine that the descriptor does not name is dropped before it is optimised, and costs no compile time. */
#define PAR_ROUTINES_(type, name, n, ...)                                                                              \
    typedef PAR_STORED_(type) par_result_##name;                                                                       \
    __attribute__((flatten)) PAR_INLINE_ void par_step_##name(par_result_##name *par_out_, void *const *par_args_,     \
                                                              size_t par_i_, uint64_t par_walks_) {                    \
        PAR_STEP_BODY_(type, name, n, __VA_ARGS__)                                                                     \
    }                                                                                                                  \
    PAR_INLINE_ uint64_t par_tables_stand_##name(void) {                                                               \
        PAR_SIGNATURE_(name, n, __VA_ARGS__)                                                                           \
        return PAR_TABLES_STAND_(PAR_POINTER_BITS_(n, __VA_ARGS__), PAR_ROW_BITS_(n, __VA_ARGS__));                    \
    }                                                                                                                  \
    static inline void par_once_##name(void *par_out_, void *const *par_args_) {                                       \
        par_step_##name((par_result_##name *)par_out_, par_args_, 0, 0);                                               \
    }                                                                                                                  \
    static size_t par_loop_##name(size_t par_first_, size_t par_end_, void *par_out_, void *const *par_args_,          \
                                  uint64_t par_walks_) {                                                               \
        size_t par_n_ = par_end_ - par_first_;                                                                         \
        PAR_LOOP_BODY_(name, n, )                                                                                      \
    }                                                                                                                  \
    PAR_INLINE_ size_t par_vector_##name(size_t par_first_, size_t par_n_, void *par_out_, void *const *par_args_,     \
                                         uint64_t par_walks_) {                                                        \
        PAR_LOOP_BODY_(name, n, PAR_INDEPENDENT_)                                                                      \
    }                                                                                                                  \
    PAR_FOR_EACH_ISA_(PAR_VECTOR_LOOP_, name, walk, PAR_ALL_WALK_)                                                     \
    PAR_FOR_EACH_ISA_(PAR_VECTOR_LOOP_, name, stand, par_tables_stand_##name())                                        \
    __attribute__((unused)) static void par_scan_##name(size_t par_n_, const void *par_in_, const bool *par_heads_,    \
                                                        void *par_out_, void *par_total_, void *const *par_args_) {    \
        void *par_copy_[n + 2];                                                                                        \
        __builtin_memcpy(par_copy_, par_args_, n * sizeof(void *));                                                    \
        par_result_##name par_sum_ = *(par_result_##name *)par_total_;                                                 \
        for (size_t par_i_ = 0; par_i_ < par_n_; par_i_++) {                                                           \
            par_result_##name par_left_ = par_sum_, par_right_ = ((const par_result_##name *)par_in_)[par_i_];         \
            par_copy_[0] = &par_left_, par_copy_[1] = &par_right_, par_sum_ = par_right_;                              \
            if (!par_heads_ || !par_heads_[par_i_]) par_step_##name(&par_sum_, par_copy_, 0, 0);                       \
            if (par_out_) ((par_result_##name *)par_out_)[par_i_] = par_sum_;                                          \
        }                                                                                                              \
        *(par_result_##name *)par_total_ = par_sum_;                                                                   \
    }                                                                                                                  \
    __attribute__((flatten, unused)) static void par_merge_##name(struct par_merge_task *par_task_,                    \
                                                                  void *const *par_args_) {                            \
        PAR_SIGNATURE_(name, n, __VA_ARGS__)                                                                           \
        par_merge_with_(par_once_##name, PAR_FIRST_SIZE_(n, __VA_ARGS__), n, par_task_, par_args_);                    \
    }

#define PAR_LOOP_IF_(isa, target, bytes, wanted, variant, name)                                                        \
    (wanted) ? par_##variant##_##isa##_##name : (par_loop *)0,

#define PAR_REGISTER_(type, name, source, n, ...)                                                                      \
    PAR_ON_LOAD_(name) {                                                                                               \
        PAR_DETECT_PACKING_                                                                                            \
        PAR_SIGNATURE_(name, n, __VA_ARGS__)                                                                           \
        enum {                                                                                                         \
            par_stands_ = ~PAR_TABLES_STAND_(PAR_POINTER_BITS_(n, __VA_ARGS__), PAR_ROW_BITS_(n, __VA_ARGS__)) != 0,   \
            par_pair_ = PAR_TAKES_PAIR_(n, __VA_ARGS__),                                                               \
            par_orders_ = par_pair_ && PAR_RETURNS_BOOL_(type),                                                        \
            par_folds_ = par_pair_ && sizeof(par_result_##name) == PAR_FIRST_SIZE_(n, __VA_ARGS__)                     \
        };                                                                                                             \
        static const par_type_code par_parameters_[] = {PAR_PARAMETER_CODES_(n, __VA_ARGS__) 0};                       \
        __extension__ static par_definition par_this_ = {                                                              \
            source,                                                                                                    \
            #name,                                                                                                     \
            (void (*)(void))name,                                                                                      \
            PAR_RESULT_CODE_(type, par_result_##name),                                                                 \
            n,                                                                                                         \
            par_parameters_,                                                                                           \
            par_once_##name,                                                                                           \
            par_loop_##name,                                                                                           \
            {{PAR_ALL_WALK_, {PAR_FOR_EACH_ISA_(PAR_LOOP_IF_, 1, walk, name)}},                                        \
             {PAR_TABLES_STAND_(PAR_POINTER_BITS_(n, __VA_ARGS__), PAR_ROW_BITS_(n, __VA_ARGS__)),                     \
              {PAR_FOR_EACH_ISA_(PAR_LOOP_IF_, par_stands_ != 0, stand, name)}}},                                      \
            par_folds_ != 0 ? par_scan_##name : (par_scan_loop *)0,                                                    \
            par_orders_ != 0 ? par_merge_##name : (par_merge_loop *)0};                                                \
        par_register(&par_this_);                                                                                      \
    }

// clang-format on

#endif
