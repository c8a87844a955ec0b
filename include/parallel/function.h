/* What PAR_FUNCTION and PAR_CODE expand to: the user's code, CPU loops around it, its text for the GPU compiler, and
 * a constructor that hands all this to the library. */
#ifndef PARALLEL_FUNCTION_H
#define PARALLEL_FUNCTION_H

#include "abi.h"
#include "compiler.h"
#include "counter.h"
#include "descend_loop.h"
#include "each.h"
#include "loops.h"
#include "merge_loop.h"
#include "vector_math.h"

// clang-format off

static par_unit par_unit_ __attribute__((__unused__));

/* 1 for the parameter lists (void) and (), else 0. In those two cases PAR_NOTHING_##first expands to nothing, so that
 * PAR_FOUND_NOTHING_ meets its `()` and puts a 1 in second place. */
#define PAR_NO_PARAMETERS_(...) PAR_APPLY_(PAR_IS_VOID_, __VA_ARGS__, ~)
#define PAR_IS_VOID_(first, ...) PAR_IS_NOTHING_(PAR_NOTHING_##first)
#define PAR_IS_NOTHING_(x) PAR_PICK_SECOND_(PAR_FOUND_NOTHING_ x(), 0, ~)
#define PAR_FOUND_NOTHING_() ~, 1
#define PAR_NOTHING_
#define PAR_NOTHING_void
#define PAR_ARITY_(...) PAR_CAT_(PAR_ARITY_, PAR_NO_PARAMETERS_(__VA_ARGS__))(__VA_ARGS__)
#define PAR_ARITY_0 PAR_COUNT_
#define PAR_ARITY_1(...) 0

/* Declares par_packing_, a flag that says whether #pragma pack is in force: nothing else lowers an alignment. */
#define PAR_DETECT_PACKING_                                                                                            \
    struct par_probe_ { char par_c_ __attribute__((__aligned__(32))); };                                               \
    enum { par_packing_ = __alignof__(struct par_probe_) < 32 ? PAR_DEFINED_PACKED_ : 0 };

#define PAR_SOURCE_(order, ...)                                                                                        \
    { PAR_ABI_VERSION_, PAR_LANGUAGE_FLAGS_ | PAR_COMPILER_FLAGS_ | PAR_VECTOR_MATH_FLAGS_ | par_packing_, order,      \
      __LINE__, __FILE__, #__VA_ARGS__, &par_unit_ }

/* With priority 101, a function is registered before the user's constructors run, and until their destructors have. */
#define PAR_ON_LOAD_(id)                                                                                               \
    __attribute__((__destructor__(101))) static void par_unload_of_##id(void) { par_unregister(&par_unit_); }          \
    __attribute__((__constructor__(101))) static void par_load_of_##id(void)

#define PAR_CODE_(order, ...)                                                                                          \
    PAR_BEGIN_USER_CODE_                                                                                               \
    __VA_ARGS__                                                                                                        \
    PAR_BEGIN_GENERATED_                                                                                               \
    PAR_ON_LOAD_(order) {                                                                                              \
        PAR_DETECT_PACKING_                                                                                            \
        __extension__ static par_definition par_this_ = {PAR_SOURCE_(order, __VA_ARGS__)};                             \
        PAR_NOTE_SCOPE_                                                                                                \
        par_register(&par_this_);                                                                                      \
    }                                                                                                                  \
    PAR_END_GENERATED_                                                                                                 \
    PAR_END_USER_CODE_                                                                                                 \
    PAR_ASSERT_(1, "")

/* This expands only if parentheses follow it. */
#define PAR_FOUND_LIST_(...) ~, 1

#define PAR_FUNCTION_(type, name, parameters, ...)                                                                     \
    PAR_ASSERT_(PAR_PICK_SECOND_(PAR_FOUND_LIST_ parameters, 0, ~),                                                    \
                "put the parameters in parentheses: PAR_FUNCTION(float, f, (float x), { return x; });");               \
    PAR_BEGIN_USER_CODE_                                                                                               \
    PAR_ASSERT_(PAR_ARITY_ parameters <= 64, "a PAR_FUNCTION takes up to 64 parameters: gather some in a struct");     \
    PAR_OWN_ADDRESS_ static type name parameters __VA_ARGS__ PAR_BEGIN_GENERATED_                                      \
    PAR_ROUTINES_(type, name, PAR_ARITY_ parameters, PAR_UNWRAP_ parameters)                                           \
    PAR_REGISTER_(type, name, PAR_SOURCE_(PAR_COUNTER_, static type name parameters __VA_ARGS__),                      \
                  PAR_ARITY_ parameters, PAR_UNWRAP_ parameters)                                                       \
    PAR_END_GENERATED_                                                                                                 \
    PAR_END_USER_CODE_                                                                                                 \
    PAR_ASSERT_(1, "")

#define PAR_LOOP_FACTS_(n, ...)                                                                                        \
    PAR_CHOOSE_LOOPS_(n, PAR_POINTER_BITS_(n, __VA_ARGS__), PAR_CONST_BITS_(n, __VA_ARGS__),                           \
                      PAR_PTRDIFF_BITS_(n, __VA_ARGS__), PAR_FIRST_IS_INTEGER_(n, __VA_ARGS__),                        \
                      PAR_FIRST_SIZE_(n, __VA_ARGS__))

/* The arguments are copied so that the compiler knows that no store changes them. */
#define PAR_COPY_ARGUMENTS_(n)                                                                                         \
    void *par_copy_[n + 2];                                                                                            \
    par_copy_arguments_(par_copy_, par_args_, n);

#define PAR_STEP_(name, i, walks) par_step_of_##name((par_result_of_##name *)par_out_, par_copy_, i, walks)

/* The library gives what is left of a vector to narrower loops, so the compiler need not write a tail. */
#define PAR_VECTOR_LOOP_(isa, target, bytes, name, variant, body, kind, ...)                                           \
    __VA_ARGS__ target static size_t variant##isa##name(                                                               \
        size_t par_first_, size_t par_end_, void *PAR_RESTRICT_ par_out_, void *const *par_args_,                      \
        uint64_t par_walks_) {                                                                                         \
        return body##name(par_first_, par_end_, par_out_, par_args_, kind, bytes);                                     \
    }

/* The body of all a function's vector loops. Their kind and their vectors' size are constants once it is inlined. */
#define PAR_VECTOR_BODY_(type, name, n, ...)                                                                           \
    PAR_SIGNATURE_(name, n, __VA_ARGS__)                                                                               \
    PAR_LOOP_FACTS_(n, __VA_ARGS__)                                                                                    \
    const bool par_counting_ = par_kind_ == PAR_ON_GRIDS_ && par_counts_ != 0;                                         \
    const uint64_t par_walks_ = PAR_WALKS_OF_(par_kind_);                                                              \
    const size_t par_size_ = PAR_FIRST_SIZE_(n, __VA_ARGS__);                                                          \
    const size_t par_n_ = par_whole_vectors_(par_end_ - par_first_, par_counting_, par_bytes_,                         \
                                             PAR_RESULT_CODE_(type, par_result_of_##name), par_size_);                 \
    PAR_COPY_ARGUMENTS_(n)                                                                                             \
    PAR_HOLD_EACH_(n, __VA_ARGS__)                                                                                     \
    if (par_counting_) {                                                                                               \
        struct par_counter_ par_x_ = par_counter_at_(par_copy_[0], par_first_, par_size_);                             \
        for (size_t par_i_ = 0; par_i_ < par_n_; par_i_++) {                                                           \
            par_count_(&par_x_, par_copy_[0]);                                                                         \
            PAR_STEP_(name, par_first_ + par_i_, 0);                                                                   \
        }                                                                                                              \
    } else {                                                                                                           \
        PAR_INDEPENDENT_ for (size_t par_i_ = 0; par_i_ < par_n_; par_i_++)                                            \
            PAR_STEP_(name, par_first_ + par_i_, par_walks_);                                                          \
    }                                                                                                                  \
    return par_first_ + par_n_;

#define PAR_FOURS_LOOP_(isa, target, bytes, name)                                                                      \
    PAR_VECTOR_LOOP_(isa, PAR_PARTING_TARGET_##bytes##_, bytes, name, par_in_fours_, par_fours_of_, PAR_ON_ARRAYS_,    \
                     PAR_VECTORISED_)

/* The body of the loops in fours. A vector holds too few of a large type to be of use, so those take any count. */
#define PAR_FOURS_BODY_(name, n, T)                                                                                    \
    const size_t par_n_ = sizeof(T) > PAR_WIDEST_LANE_ ? par_end_ - par_first_                                         \
                                                       : (par_end_ - par_first_) & ~(par_bytes_ / 4 - 1);              \
    const T *par_in_ = (const T *)par_args_[0] + 4 * par_first_;                                                       \
    PAR_COPY_ARGUMENTS_(n)                                                                                             \
    PAR_INDEPENDENT_ for (size_t par_i_ = 0; par_i_ < par_n_; par_i_++) {                                              \
        T par_a_ = par_in_[4 * par_i_], par_b_ = par_in_[4 * par_i_ + 1];                                              \
        T par_c_ = par_in_[4 * par_i_ + 2], par_d_ = par_in_[4 * par_i_ + 3];                                          \
        T par_left_ = par_a_, par_right_ = par_c_;                                                                     \
        par_copy_[0] = &par_a_, par_copy_[1] = &par_b_, par_step_of_##name(&par_left_, par_copy_, 0, 0);               \
        par_copy_[0] = &par_c_, par_copy_[1] = &par_d_, par_step_of_##name(&par_right_, par_copy_, 0, 0);              \
        par_copy_[0] = &par_left_, par_copy_[1] = &par_right_, PAR_STEP_(name, par_first_ + par_i_, 0);                \
    }                                                                                                                  \
    return par_first_ + par_n_;

/* PAR_INDEPENDENT_ is false of a function that writes anywhere but through its parameters, such as to a global. So the
 * optimiser is asked. It gets a step whose result and arguments lie in local memory, behind a guard that is always
 * false. If the step does nothing else, it is dead code, and the guard is dropped with it and never called.
 *
 * A call that may set errno stays too, but does no harm: it is vectorised only as vector_math.h allows. It is told
 * from other writes in that it may change an unknown int, but not an unknown char. */
#ifdef PAR_PROVE_INDEPENDENCE_
static volatile bool par_guard_called_ __attribute__((__unused__));

/* It is declared const so that a call may be dropped. */
__attribute__((__const__, __noipa__, __unused__)) static bool par_guard_(void) {
    par_guard_called_ = true;
    return false;
}

#define PAR_PROOF_(name, n, ...)                                                                                       \
    __attribute__((__flatten__, __noipa__, __cold__, __optimize__("finite-loops"))) static bool                        \
        par_sets_only_errno_of_##name(const size_t *par_unknown_, const int *par_int_, const char *par_char_) {        \
        int par_int_change_ = 0, par_char_change_ = 0;                                                                 \
        if (par_guard_()) {                                                                                            \
            char *par_local_ = (char *)__builtin_alloca(par_unknown_[n + 1]);                                          \
            __builtin_memcpy(par_local_, par_unknown_, par_unknown_[n + 1]);                                           \
            PAR_LOCAL_ARGUMENTS_(name, n, __VA_ARGS__)                                                                 \
            par_int_change_ = *par_int_, par_char_change_ = *par_char_;                                                \
            par_step_of_##name((par_result_of_##name *)par_args_[n], par_args_, 0, 0);                                 \
            par_int_change_ ^= *par_int_, par_char_change_ ^= *par_char_;                                              \
        }                                                                                                              \
        return __builtin_constant_p(par_char_change_) && !__builtin_constant_p(par_int_change_);                       \
    }
#define PAR_MARK_IF_UNPROVEN_(name) par_conclude_(&par_this_, par_sets_only_errno_of_##name(NULL, NULL, NULL));

__attribute__((__noinline__, __unused__)) static void par_conclude_(par_definition *par_of_, bool par_only_errno_) {
    if (par_guard_called_ && !par_only_errno_) par_of_->source.flags |= PAR_DEFINED_SIDE_EFFECTS_;
    par_guard_called_ = false;
}
#else
#define PAR_PROOF_(name, n, ...)
#define PAR_MARK_IF_UNPROVEN_(name)
#endif

/* A routine that the descriptor does not name is dropped before it is optimised, and costs no compile time.
 * object.hpp expands this and PAR_DEFINITION_ in a class template, where `n` is no number for the preprocessor. So what
 * goes through the parameters one by one belongs in describe.h and describe.hpp. */
#define PAR_ROUTINES_(type, name, n, ...)                                                                              \
    typedef PAR_STORED_(type) par_result_of_##name;                                                                    \
    __attribute__((__flatten__)) PAR_INLINE_ void par_step_of_##name(                                                  \
        par_result_of_##name *par_out_, void *const *par_args_, size_t par_i_, uint64_t par_walks_) {                  \
        PAR_STEP_BODY_(type, name, n, __VA_ARGS__)                                                                     \
    }                                                                                                                  \
    static inline void par_once_of_##name(void *par_out_, void *const *par_args_) {                                    \
        par_step_of_##name((par_result_of_##name *)par_out_, par_args_, 0, 0);                                         \
    }                                                                                                                  \
    PAR_SCALAR_MATH_ static size_t par_loop_of_##name(size_t par_first_, size_t par_end_, void *par_out_,              \
                                                      void *const *par_args_, uint64_t par_walks_) {                   \
        PAR_COPY_ARGUMENTS_(n)                                                                                         \
        for (size_t par_i_ = par_first_; par_i_ < par_end_; par_i_++) PAR_STEP_(name, par_i_, par_walks_);             \
        return par_end_;                                                                                               \
    }                                                                                                                  \
    PAR_INLINE_ size_t par_vector_of_##name(size_t par_first_, size_t par_end_, void *par_out_,                        \
                                            void *const *par_args_, int par_kind_, size_t par_bytes_) {                \
        PAR_VECTOR_BODY_(type, name, n, __VA_ARGS__)                                                                   \
    }                                                                                                                  \
    PAR_INLINE_ size_t par_fours_of_##name(size_t par_first_, size_t par_end_, void *par_out_,                         \
                                           void *const *par_args_, int par_kind_, size_t par_bytes_) {                 \
        PAR_FOURS_BODY_(name, n, par_result_of_##name)                                                                 \
    }                                                                                                                  \
    PAR_PROOF_(name, n, __VA_ARGS__)                                                                                   \
    PAR_FOR_EACH_ISA_(PAR_VECTOR_LOOP_, name, par_all_walk_, par_vector_of_, PAR_ON_ARRAYS_, PAR_VECTORISED_)          \
    PAR_FOR_EACH_ISA_(PAR_VECTOR_LOOP_, name, par_some_stand_, par_vector_of_, PAR_WITH_BOUND_,                        \
                      PAR_UNROLLED_AND_VECTORISED_)                                                                    \
    PAR_FOR_EACH_ISA_(PAR_VECTOR_LOOP_, name, par_on_grid_, par_vector_of_, PAR_ON_GRIDS_,                             \
                      PAR_UNROLLED_AND_VECTORISED_)                                                                    \
    PAR_FOR_EACH_ISA_(PAR_FOURS_LOOP_, name)                                                                           \
    __attribute__((__unused__)) static void par_scan_of_##name(                                                        \
        size_t par_n_, const void *par_in_, const bool *par_heads_, void *par_out_, void *par_total_,                  \
        void *const *par_args_) {                                                                                      \
        PAR_COPY_ARGUMENTS_(n)                                                                                         \
        par_result_of_##name par_sum_ = *(par_result_of_##name *)par_total_;                                           \
        for (size_t par_i_ = 0; par_i_ < par_n_; par_i_++) {                                                           \
            par_result_of_##name par_left_ = par_sum_, par_right_ = ((const par_result_of_##name *)par_in_)[par_i_];   \
            par_copy_[0] = &par_left_, par_copy_[1] = &par_right_, par_sum_ = par_right_;                              \
            if (PAR_LIKELY_(!par_heads_) || !par_heads_[par_i_]) par_step_of_##name(&par_sum_, par_copy_, 0, 0);       \
            if (PAR_LIKELY_(par_out_)) ((par_result_of_##name *)par_out_)[par_i_] = par_sum_;                          \
        }                                                                                                              \
        *(par_result_of_##name *)par_total_ = par_sum_;                                                                \
    }                                                                                                                  \
    __attribute__((__unused__)) static bool par_by_slot_of_##name(                                                     \
        size_t par_n_, const uint32_t *par_slots_, const void *par_in_, void *par_totals_, size_t par_cells_,          \
        void *const *par_args_) {                                                                                      \
        PAR_COPY_ARGUMENTS_(n)                                                                                         \
        bool par_dropped_ = false;                                                                                     \
        for (size_t par_i_ = 0; par_i_ < par_n_; par_i_++) {                                                           \
            if (!PAR_LIKELY_(par_slots_[par_i_] < par_cells_)) { par_dropped_ = true; continue; }                      \
            par_result_of_##name *par_to_ = (par_result_of_##name *)par_totals_ + par_slots_[par_i_];                  \
            par_result_of_##name par_left_ = *par_to_, par_right_ = ((const par_result_of_##name *)par_in_)[par_i_];   \
            par_copy_[0] = &par_left_, par_copy_[1] = &par_right_, par_step_of_##name(par_to_, par_copy_, 0, 0);       \
        }                                                                                                              \
        return par_dropped_;                                                                                           \
    }                                                                                                                  \
    __attribute__((__flatten__, __unused__)) static void par_merge_of_##name(                                          \
        struct par_merge_task *par_task_, void *const *par_args_) {                                                    \
        PAR_SIGNATURE_(name, n, __VA_ARGS__)                                                                           \
        par_merge_with_(par_once_of_##name, PAR_FIRST_SIZE_(n, __VA_ARGS__), n, par_task_, par_args_);                 \
    }                                                                                                                  \
    __attribute__((__flatten__, __unused__)) static void par_descend_of_##name(                                        \
        const struct par_descend_task *par_task_, void *const *par_args_) {                                            \
        PAR_SIGNATURE_(name, n, __VA_ARGS__)                                                                           \
        par_descend_with_(par_once_of_##name, PAR_FIRST_SIZE_(n, __VA_ARGS__), n, *par_task_, par_args_);              \
    }

#define PAR_LOOP_IF_(isa, target, bytes, wanted, variant, name)                                                        \
    (wanted) ? variant##isa##name : (par_loop *)0,
#define PAR_FOURS_IF_(isa, target, bytes, wanted, name)                                                                \
    PAR_LOOP_IF_(isa, , , (wanted) && (bytes == 16 || sizeof(par_result_of_##name) <= PAR_WIDEST_LANE_),               \
                 par_in_fours_, name)

/* Declares par_this_, the definition. `head` is its source, name and address, in parentheses. */
#define PAR_DEFINITION_(type, name, head, n, ...)                                                                        \
    PAR_SIGNATURE_(name, n, __VA_ARGS__)                                                                               \
    PAR_LOOP_FACTS_(n, __VA_ARGS__)                                                                                    \
    enum {                                                                                                             \
        par_pair_ = n >= 2 && PAR_FIRST_SIZE_(n, __VA_ARGS__) == PAR_SECOND_SIZE_(n, __VA_ARGS__),                     \
        par_orders_ = par_pair_ && PAR_RETURNS_BOOL_(type),                                                            \
        par_folds_ = par_pair_ && sizeof(par_result_of_##name) == PAR_FIRST_SIZE_(n, __VA_ARGS__),                     \
        par_wants_fours_ = par_folds_ != 0 && par_pointers_ == 0 && n == 2 + (PAR_OBJECT_BIT_ != 0) &&                 \
                           sizeof(par_result_of_##name) <= PAR_LARGEST_IN_FOURS_                                       \
    };                                                                                                                 \
    PAR_PARAMETER_CODES_(n, __VA_ARGS__)                                                                               \
    static par_tagged_loops par_list_[3] = {                                                                           \
        {par_counts_ != 0 ? PAR_LOOPS_COUNTING_ : PAR_LOOPS_AROUND_,                                                   \
         {PAR_WALKS_OF_(PAR_ON_GRIDS_),                                                                                \
          {PAR_FOR_EACH_ISA_(PAR_LOOP_IF_, par_wants_grids_ != 0, par_on_grid_, name)}}},                              \
        {PAR_LOOPS_FOURS_, {0, {PAR_FOR_EACH_ISA_(PAR_FOURS_IF_, par_wants_fours_ != 0, name)}}}};                     \
    __extension__ static par_definition par_this_ = {                                                                  \
        PAR_UNWRAP_ head,                                                                                              \
        PAR_RESULT_CODE_(type, par_result_of_##name),                                                                  \
        n,                                                                                                             \
        par_parameters_,                                                                                               \
        par_once_of_##name,                                                                                            \
        par_loop_of_##name,                                                                                            \
        {{PAR_WALKS_OF_(PAR_ON_ARRAYS_), {PAR_FOR_EACH_ISA_(PAR_LOOP_IF_, 1, par_all_walk_, name)}},                   \
         {PAR_WALKS_OF_(PAR_WITH_BOUND_),                                                                              \
          {PAR_FOR_EACH_ISA_(PAR_LOOP_IF_, par_bound_ != 0, par_some_stand_, name)}}},                                 \
        par_folds_ != 0 ? par_scan_of_##name : (par_scan_loop *)0,                                                     \
        par_orders_ != 0 ? par_merge_of_##name : (par_merge_loop *)0,                                                  \
        {(par_definition *)0},                                                                                         \
        par_wants_grids_ != 0 || par_wants_fours_ != 0 ? par_list_ : (par_tagged_loops *)0,                            \
        par_orders_ != 0 ? par_descend_of_##name : (par_descend_loop *)0,                                              \
        par_folds_ != 0 ? par_by_slot_of_##name : (par_slot_loop *)0};                                                 \
    PAR_MARK_IF_UNPROVEN_(name)

#define PAR_REGISTER_(type, name, source, n, ...)                                                                      \
    PAR_ON_LOAD_(name) {                                                                                               \
        PAR_DETECT_PACKING_                                                                                            \
        PAR_DEFINITION_(type, name, (source, #name, (void (*)(void))name), n, __VA_ARGS__)                               \
        PAR_NOTE_SCOPE_                                                                                                \
        par_register(&par_this_);                                                                                      \
    }

// clang-format on

#endif
