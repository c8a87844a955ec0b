/* How C expressions and parameters become descriptors. describe.hpp defines the same macros for C++. */
#ifndef PARALLEL_DESCRIBE_H
#define PARALLEL_DESCRIBE_H

#include "abi.h"
#include "each.h"

// clang-format off

#define PAR_LANGUAGE_FLAGS_ 0
#define PAR_ASSERT_ _Static_assert
#define PAR_IF_ __builtin_choose_expr
#define PAR_SAME_ __builtin_types_compatible_p

/* The type of x once arrays and functions have decayed and qualifiers are gone. */
#define PAR_VALUE_TYPE_(x) __typeof__(((void)0, (x)))

/* __builtin_classify_type: 1 to 3 are integers, 5 is a pointer, 12 and 13 are structs and unions. */
#define PAR_GROUP_(T) __builtin_classify_type(*(T *)0)
#define PAR_IS_INTEGER_(T) (PAR_GROUP_(T) >= 1 && PAR_GROUP_(T) <= 3)
#define PAR_IS_POINTER_(T) (PAR_GROUP_(T) == 5)

/* The par_type_code of a complete object type. */
#define PAR_ELEMENT_(T)                                                                                                \
    (PAR_SHAPE_(sizeof(T), __alignof__(T)) | (PAR_SAME_(T *, const T *) ? PAR_CONST_ : 0) |                            \
     (uint64_t) _Generic(*(T *)0, _Bool: PAR_CLASS_BOOL_, float: PAR_CLASS_FLOAT_, double: PAR_CLASS_FLOAT_,           \
                         par_view: PAR_CLASS_VIEW_, par_map_needs_par_keep: PAR_CLASS_MAP_,                            \
                         par_functor: PAR_CLASS_FUNCTOR_, par_bind_needs_par_keep: PAR_CLASS_BINDING_,                 \
                         default: PAR_GROUP_(T) / 2 == 6 ? PAR_CLASS_STRUCT_                                           \
                             : !PAR_IS_INTEGER_(T) ? PAR_CLASS_OTHER_                                                  \
                             : PAR_CLASS_UNSIGNED_ - ((__typeof__(PAR_IF_(PAR_GROUP_(T) == 1 && !PAR_SAME_(T, _Bool),  \
                                                                          *(T *)0, 0)))-1 < 1)))

/* The par_type_code of x, which is not evaluated. `check` may look at its type, par_x_. Pointers to things that have
 * no size are described by their class alone. */
#define PAR_DESCRIBE_(x, check)                                                                                        \
    __extension__({                                                                                                    \
        typedef PAR_VALUE_TYPE_(x) par_x_;                                                                             \
        check;                                                                                                         \
        typedef __typeof__(PAR_IF_(PAR_IS_POINTER_(par_x_), *(par_x_ *)0, (par_x_ *)0)) par_to_;                       \
        enum {                                                                                                         \
            par_void_ = PAR_SAME_(par_to_, void *) || PAR_SAME_(par_to_, const void *),                                \
            par_queue_ = PAR_SAME_(par_to_, struct par_queue *)                                                        \
        };                                                                                                             \
        typedef __typeof__(*PAR_IF_(par_void_ || par_queue_, (char *)0, (par_to_)0)) par_target_;                      \
        enum { par_code_ = PAR_SAME_(PAR_VALUE_TYPE_(*(par_target_ *)0), par_target_ *) };                             \
        typedef __typeof__(*PAR_IF_(par_code_, (char *)0, (par_target_ *)0)) par_element_;                             \
        (par_type_code)((PAR_IS_POINTER_(par_x_) ? PAR_POINTER_ : 0) |                                                 \
                        (par_void_ != 0    ? (uint64_t)PAR_CLASS_VOID_                                                 \
                         : par_queue_ != 0 ? (uint64_t)PAR_CLASS_QUEUE_                                                \
                         : par_code_ != 0  ? (uint64_t)PAR_CLASS_FUNCTION_                                             \
                                           : PAR_ELEMENT_(par_element_)));                                             \
    })

/* x is evaluated once, into a compound literal that lives as long as the enclosing block. */
#define PAR_CHECKED_ARG_(x, check) {(PAR_VALUE_TYPE_(x)[1]){(x)}, PAR_DESCRIBE_(x, check)}
#define PAR_ARG_(x) (__extension__(par_arg) PAR_CHECKED_ARG_(x, (void)0))
#define PAR_LIST_ARG_(k, x) PAR_CHECKED_ARG_(x, (void)0),
#define PAR_CALL_ARG_(k, x)                                                                                            \
    PAR_CHECKED_ARG_(x, PAR_ASSERT_(k > 1 || PAR_IS_INTEGER_(par_x_) || PAR_SAME_(par_x_, struct par_queue *),         \
                                    PAR_BACKEND_COMES_LAST_)),

/* An array of n par_args, made by `describe`. */
#define PAR_ARGS_(n, describe, ...) (__extension__(const par_arg[]){PAR_EACH_(n, describe, __VA_ARGS__)})

/* A par_map_needs_par_keep or a par_bind_needs_par_keep. GCC says only "invalid initializer", but quotes the line. */
#define PAR_LIST_(type, n, ...)                                                                                        \
    (/* to store this temporary, write par_keep(...) around it */ (type){{PAR_ARGS_(n, PAR_LIST_ARG_, __VA_ARGS__), n}})

#define PAR_VIEW_(kind, p, a, b)                                                                                       \
    par_make_view_(kind, PAR_DESCRIBE_(p, PAR_ASSERT_(PAR_IS_POINTER_(par_x_), PAR_VIEW_NEEDS_POINTER_)), (p),         \
                   (int64_t)(a), (int64_t)(b))

#define PAR_FIELD_(p, member)                                                                                          \
    par_make_view_(PAR_VIEW_FIELD_, PAR_DESCRIBE_((__typeof__((p)->member) *)0, (void)0), (p), (int64_t)sizeof *(p),   \
                   (int64_t)offsetof(__typeof__(*(p)), member))

#define PAR_KEEP_(x)                                                                                                   \
    __extension__({                                                                                                    \
        typedef PAR_VALUE_TYPE_(x) par_kept_;                                                                          \
        PAR_IF_(PAR_SAME_(par_kept_, par_map_needs_par_keep) || PAR_SAME_(par_kept_, par_view), par_call_keep_view,    \
                par_call_keep_functor);                                                                                \
    })(PAR_HERE_, PAR_ARG_(x))

/* For a parameter such as `const float *x`, the second declarator of `typedef const float *x, base` names the base
 * type. Comparing function types then tells a pointer from a value. */
#define PAR_DECLARE_PARAMETER_(k, declaration)                                                                         \
    typedef __typeof__(*__extension__({                                                                                \
        typedef __attribute__((unused)) declaration, par_base_;                                                        \
        (par_base_ *)0;                                                                                                \
    })) par_t##k##_;                                                                                                   \
    enum { par_is_pointer##k##_ = PAR_SAME_(void (*)(declaration), void (*)(par_t##k##_ *)) };

#define PAR_CHECK_PARAMETER_(k, declaration)                                                                           \
    PAR_ASSERT_(!PAR_SAME_(par_t##k##_, void) &&                                                                       \
                    (par_is_pointer##k##_ || PAR_SAME_(void (*)(declaration), void (*)(par_t##k##_))),                 \
                "a PAR_FUNCTION takes numbers, structs and pointers to them: change `" #declaration                    \
                "`, or define a helper in PAR_CODE");

#define PAR_PARAMETER_CODE_(k, declaration) PAR_ELEMENT_(par_t##k##_) | (par_is_pointer##k##_ != 0 ? PAR_POINTER_ : 0),
#define PAR_POINTER_BIT_(k, declaration) | (uint64_t)par_is_pointer##k##_ << (par_arity_ - k) % 64
#define PAR_ROW_BIT_(k, declaration)                                                                                   \
    | (uint64_t)(par_arity_ - k == 1 && !par_is_pointer##k##_ && PAR_SAME_(par_t##k##_, ptrdiff_t)) << 1
#define PAR_LEADING_SIZE_(k, declaration) +(par_arity_ == k) * sizeof(par_t##k##_)
#define PAR_SECOND_SIZE_(k, declaration) +(par_arity_ - 1 == k) * sizeof(par_t##k##_)

/* Declares what the macros below need to know of a function, in the current block. */
#define PAR_SIGNATURE_(name, n, ...)                                                                                   \
    enum { par_arity_ = n };                                                                                           \
    PAR_EACH_(n, PAR_DECLARE_PARAMETER_, __VA_ARGS__)
#define PAR_PARAMETER_CODES_(n, ...) PAR_EACH_(n, PAR_PARAMETER_CODE_, __VA_ARGS__)
#define PAR_POINTER_BITS_(n, ...) (UINT64_C(0) PAR_EACH_(n, PAR_POINTER_BIT_, __VA_ARGS__))
#define PAR_ROW_BITS_(n, ...) (UINT64_C(0) PAR_EACH_(n, PAR_ROW_BIT_, __VA_ARGS__))
#define PAR_FIRST_SIZE_(n, ...) ((size_t)0 PAR_EACH_(n, PAR_LEADING_SIZE_, __VA_ARGS__))
#define PAR_TAKES_PAIR_(n, ...) (n >= 2 && PAR_FIRST_SIZE_(n, __VA_ARGS__) == 0 PAR_EACH_(n, PAR_SECOND_SIZE_, __VA_ARGS__))

/* What a loop stores for a function that returns `type`: a byte that is never written stands in for void. */
#define PAR_STORED_(type) PAR_VALUE_TYPE_(*PAR_IF_(PAR_SAME_(type, void), (char *)0, (type *)0))
#define PAR_RESULT_CODE_(type, stored) (PAR_SAME_(type, void) ? (uint64_t)PAR_CLASS_VOID_ : PAR_ELEMENT_(stored))
#define PAR_RETURNS_BOOL_(type) PAR_SAME_(type, _Bool)

/* The body of a step: par_out_[par_i_] = name(the arguments for element par_i_). */
#define PAR_ADDRESS_(k) ((par_t##k##_ *)par_args_[par_arity_ - k] + (par_walks_ >> (par_arity_ - k) & 1 ? par_i_ : 0))
#define PAR_ARGUMENT_(k, declaration) , PAR_IF_(par_is_pointer##k##_, PAR_ADDRESS_(k), *PAR_ADDRESS_(k))
#define PAR_CALL_WITH_(name, nothing, ...) name(__VA_ARGS__)
#define PAR_STEP_BODY_(type, name, n, ...)                                                                             \
    PAR_SIGNATURE_(name, n, __VA_ARGS__)                                                                               \
    PAR_EACH_(n, PAR_CHECK_PARAMETER_, __VA_ARGS__)                                                                    \
    PAR_STORE_RESULT_(type, PAR_CAT_(PAR_INVOKE_, PAR_NO_PARAMETERS_(__VA_ARGS__))(name, n, __VA_ARGS__))
#define PAR_INVOKE_0(name, n, ...) PAR_INVOKE_WITH_(name, PAR_EACH_(n, PAR_ARGUMENT_, __VA_ARGS__))
#define PAR_INVOKE_1(name, n, ...) name()
#define PAR_INVOKE_WITH_(...) PAR_CALL_WITH_(__VA_ARGS__)
#define PAR_STORE_RESULT_(type, call)                                                                                  \
    PAR_IF_(PAR_SAME_(type, void), call, (void)(par_out_[par_i_] = PAR_IF_(PAR_SAME_(type, void), (char)0, call)));

// clang-format on

#endif
