/* How C expressions and parameters become descriptors. describe.hpp defines the same macros for C++. */
#ifndef PARALLEL_DESCRIBE_H
#define PARALLEL_DESCRIBE_H

#include "abi.h"
#include "each.h"

// clang-format off

#ifdef __clang__
#define PAR_COMPILER_SINCE_(gcc, clang) (__clang_major__ >= (clang))
#else
#define PAR_COMPILER_SINCE_(gcc, clang) (__GNUC__ >= (gcc))
#endif
#define PAR_LANGUAGE_FLAGS_                                                                                            \
    ((PAR_COMPILER_SINCE_(13, 18) && __STDC_VERSION__ > 201710L ? PAR_DEFINED_IN_C23_ : 0) |                           \
     (PAR_COMPILER_SINCE_(13, 20) ? PAR_DEFINED_WIDE_ENUMS_ : 0) |                                                     \
     (PAR_COMPILER_SINCE_(4, 19) ? 0 : PAR_DEFINED_ZERO_IMAG_))
#define PAR_ASSERT_ _Static_assert
#define PAR_IF_ __builtin_choose_expr
#define PAR_SAME_ __builtin_types_compatible_p
#define PAR_INT64_(x) (int64_t)(x)
#define PAR_LITERAL_(type, ...) (__extension__(type){__VA_ARGS__})

/* An assertion that may stand in a constant expression. Its value is 1. */
#define PAR_ONE_IF_(condition, message) sizeof(struct { PAR_ASSERT_(condition, message); char par_byte_; })
#define PAR_AXES_(n) (n * PAR_ONE_IF_(n <= 3, PAR_THREE_AXES_))

/* ---- Types ---- */

/* An object of type T, for places that look only at its type. The address is not 0, which Clang would warn about. */
#define PAR_ANY_(T) (*(T *)64)

/* The type of x once arrays and functions have decayed and qualifiers are gone. */
#define PAR_VALUE_TYPE_(x) __typeof__(((void)0, (x)))

/* __builtin_classify_type sorts types into groups. Characters, where a compiler tells them apart, come before enums. */
#define PAR_GROUP_INTEGER_ 1
#define PAR_GROUP_ENUM_ 3
#define PAR_GROUP_POINTER_ 5
#define PAR_GROUP_STRUCT_ 12
#define PAR_GROUP_UNION_ 13
#define PAR_GROUP_(T) __builtin_classify_type(PAR_ANY_(T))
#define PAR_IS_INTEGER_(group) (group >= PAR_GROUP_INTEGER_ && group <= PAR_GROUP_ENUM_)
#define PAR_IS_RECORD_(group) (group == PAR_GROUP_STRUCT_ || group == PAR_GROUP_UNION_)
#define PAR_IS_CONST_(T) PAR_SAME_(T *, const T *)

/* Only a function decays to a pointer to itself. */
#define PAR_IS_FUNCTION_(T) PAR_SAME_(PAR_VALUE_TYPE_(PAR_ANY_(T)), T *)

/* The cast of -1 must compile for every T, so int stands in for all but integers. `< 0` would draw a warning. */
#define PAR_INTEGER_OR_INT_(T, group)                                                                                  \
    __typeof__(PAR_IF_(group == PAR_GROUP_INTEGER_ && !PAR_SAME_(T, _Bool), PAR_ANY_(T), 0))
#define PAR_IS_SIGNED_(T, group) ((PAR_INTEGER_OR_INT_(T, group))-1 < 1)

#define PAR_CLASS_OF_(T, group)                                                                                        \
    (uint64_t) _Generic(PAR_ANY_(T), _Bool: PAR_CLASS_BOOL_, float: PAR_CLASS_FLOAT_, double: PAR_CLASS_FLOAT_,        \
                        par_view: PAR_CLASS_VIEW_, par_map_needs_par_keep: PAR_CLASS_MAP_,                             \
                        par_functor: PAR_CLASS_FUNCTOR_, par_bind_needs_par_keep: PAR_CLASS_BINDING_,                  \
                        par_shape: PAR_CLASS_SHAPE_, par_half_type_: PAR_CLASS_HALF_,                                  \
                        float _Complex: PAR_CLASS_COMPLEX_, double _Complex: PAR_CLASS_COMPLEX_,                       \
                        default: PAR_IS_RECORD_(group)      ? PAR_CLASS_STRUCT_                                        \
                                 : !PAR_IS_INTEGER_(group)  ? PAR_CLASS_OTHER_                                         \
                                 : PAR_IS_SIGNED_(T, group) ? PAR_CLASS_SIGNED_                                        \
                                                            : PAR_CLASS_UNSIGNED_)

/* The par_type_code of a complete object type. */
#define PAR_ELEMENT_(T) PAR_ELEMENT_IN_(T, PAR_GROUP_(T))
#define PAR_ELEMENT_IN_(T, group)                                                                                      \
    (PAR_SIZE_AND_ALIGN_(sizeof(T), __alignof__(T)) | (PAR_IS_CONST_(T) ? PAR_CONST_ : 0) |                            \
     (PAR_SAME_(T, char) ? PAR_PLAIN_CHAR_ : 0) | PAR_CLASS_OF_(T, group))

/* The par_type_code of x, which is not evaluated. `check` may look at its type par_x_, and at par_x_group_
 * and par_pointer_.
 *
 * par_to_ is x's type if that is a pointer, and else a pointer to it. What it points to is the element. Void, a queue
 * and a function have no size, so char stands in for them, and they are described by their class alone. */
#define PAR_DESCRIBE_(x, check)                                                                                        \
    __extension__({                                                                                                    \
        typedef PAR_VALUE_TYPE_(x) par_x_;                                                                             \
        enum { par_x_group_ = PAR_GROUP_(par_x_), par_pointer_ = par_x_group_ == PAR_GROUP_POINTER_ };                 \
        check;                                                                                                         \
        typedef __typeof__(PAR_IF_(par_pointer_ != 0, PAR_ANY_(par_x_), (par_x_ *)0)) par_to_;                         \
        enum {                                                                                                         \
            par_void_ = PAR_SAME_(par_to_, void *) || PAR_SAME_(par_to_, const void *),                                \
            par_queue_ = PAR_SAME_(par_to_, struct par_queue *)                                                        \
        };                                                                                                             \
        typedef __typeof__(*PAR_IF_(par_void_ || par_queue_, (char *)64, (par_to_)64)) par_target_;                    \
        enum { par_code_ = PAR_IS_FUNCTION_(par_target_) };                                                            \
        typedef __typeof__(*PAR_IF_(par_code_, (char *)64, (par_target_ *)64)) par_element_;                           \
        enum { par_group_ = PAR_GROUP_(par_element_) };                                                                \
        (par_type_code)((par_pointer_ != 0 ? PAR_POINTER_ : 0) |                                                       \
                        (par_void_ != 0    ? (uint64_t)PAR_CLASS_VOID_                                                 \
                         : par_queue_ != 0 ? (uint64_t)PAR_CLASS_QUEUE_                                                \
                         : par_code_ != 0  ? (uint64_t)PAR_CLASS_FUNCTION_                                             \
                                           : PAR_ELEMENT_IN_(par_element_, par_group_)));                              \
    })

/* ---- Arguments ---- */

/* x is evaluated once, into a compound literal that lives as long as the enclosing block.
 *
 * That spells x three times, twice for its type. So that the text does not triple with each level of nested maps and
 * bindings, those begin with a mark by which the preprocessor knows their type, and are spelled once. */
#define PAR_CHECKED_ARG_(x, check) PAR_PICK_SECOND_(PAR_IF_PARENTHESES_ x, PAR_ANY_ARG_, ~)(x, check)
#define PAR_IF_PARENTHESES_(...) ~, PAR_MAYBE_MARKED_ARG_,
#define PAR_MAYBE_MARKED_ARG_(x, check) PAR_PICK_SECOND_(PAR_MARKED_(x), PAR_ANY_ARG_, ~)(x, check)
#define PAR_ANY_ARG_(x, check) {(PAR_VALUE_TYPE_(x)[1]){(x)}, PAR_DESCRIBE_(x, check)}
#define PAR_MAP_ARG_(x, check) PAR_TYPED_ARG_(par_map_needs_par_keep, x, check)
#define PAR_BINDING_ARG_(x, check) PAR_TYPED_ARG_(par_bind_needs_par_keep, x, check)
#define PAR_TYPED_ARG_(type, x, check) {(type[1]){x}, PAR_DESCRIBE_(PAR_ANY_(type), check)}

/* A mark is a constant to the compiler. To the preprocessor it is a macro, which expands only once `()` is put behind
 * it. It stands second in the parentheses that stand second in x, where no name of the user's is likely to be. */
enum { par_map_needs_par_keep_mark_, par_bind_needs_par_keep_mark_ };
#define par_map_needs_par_keep_mark_() ~, PAR_MAP_ARG_,
#define par_bind_needs_par_keep_mark_() ~, PAR_BINDING_ARG_,
#define PAR_WITH_MARK_(type, x) ((void)0, ((void)0, (void)type##_mark_, /* to store this, write par_keep(...) */ x))
#define PAR_CALL_MARK_(x) PAR_SECOND_INSIDE_(PAR_SECOND_INSIDE_(x))()

/* The user's own macros may have put x in one or two more pairs of parentheses. */
#define PAR_MARKED_(x) PAR_CALL_MARK_(x) PAR_MARKED_WITHIN_(PAR_FIRST_INSIDE_(x))
#define PAR_MARKED_WITHIN_(x) PAR_CALL_MARK_(x) PAR_CALL_MARK_(PAR_FIRST_INSIDE_(x))

#define PAR_ARG_(x) (__extension__(par_arg) PAR_CHECKED_ARG_(x, (void)0))
#define PAR_LIST_ARG_(k, x) PAR_CHECKED_ARG_(x, (void)0),

/* The last argument of a call, whose k is 1, must be a backend or a queue. */
#define PAR_CALL_ARG_(k, x) PAR_CHECKED_ARG_(x, PAR_PICK_SECOND_(PAR_CHECK_ARG_##k##_, (void)0, ~)),
#define PAR_CHECK_ARG_1_                                                                                               \
    ~, PAR_ASSERT_(PAR_IS_INTEGER_(par_x_group_) || PAR_SAME_(par_x_, struct par_queue *), PAR_BACKEND_COMES_LAST_)

/* An array of n par_args, made by `describe`. */
#define PAR_ARGS_(n, describe, ...) (__extension__(const par_arg[]){PAR_EACH_(n, describe, __VA_ARGS__)})

/* A par_map_needs_par_keep or a par_bind_needs_par_keep. Of an attempt to store one, GCC says only "invalid
 * initializer", but it quotes the line of PAR_WITH_MARK_. */
#define PAR_LIST_(type, n, ...) PAR_WITH_MARK_(type, ((type){{PAR_ARGS_(n, PAR_LIST_ARG_, __VA_ARGS__), n}}))

#define PAR_VIEW_(kind, p, a, b)                                                                                       \
    par_make_view_(kind, PAR_DESCRIBE_(p, PAR_ASSERT_(par_pointer_ != 0, PAR_VIEW_NEEDS_POINTER_)), (p),               \
                   (int64_t)(a), (int64_t)(b))

#define PAR_FIELD_(p, member)                                                                                          \
    par_make_view_(PAR_VIEW_FIELD_, PAR_DESCRIBE_((__typeof__((p)->member) *)0, (void)0), (p), (int64_t)sizeof *(p),   \
                   (int64_t)offsetof(__typeof__(*(p)), member))

#define PAR_STRIDE_(p, step) PAR_VIEW_(PAR_VIEW_STRIDE_, p, step, 0)
#define PAR_COMPILE_CHECK_(fn) par_call_compile_check(PAR_HERE_, PAR_ARG_(fn))
#define PAR_KEEP_(x)                                                                                                   \
    __extension__({                                                                                                    \
        typedef PAR_VALUE_TYPE_(x) par_kept_;                                                                          \
        PAR_IF_(PAR_SAME_(par_kept_, par_map_needs_par_keep) || PAR_SAME_(par_kept_, par_view), par_call_keep_view,    \
                par_call_keep_functor);                                                                                \
    })(PAR_HERE_, PAR_ARG_(x))

/* ---- Functions ----
 * PAR_EACH_ counts k down, so the parameter that it calls k has this place, from 0. */
#define PAR_PLACE_(k) (par_arity_ - k)

/* For a parameter such as `const float *x`, the second declarator of `typedef const float *x, base` names the base
 * type. Comparing function types then tells a pointer from a value. */
#define PAR_DECLARE_PARAMETER_(k, declaration)                                                                         \
    typedef __typeof__(*__extension__({                                                                                \
        typedef __attribute__((__unused__)) declaration, par_base_;                                                    \
        (par_base_ *)64;                                                                                               \
    })) par_t##k##_;                                                                                                   \
    enum { par_is_pointer##k##_ = PAR_SAME_(void (*)(declaration), void (*)(par_t##k##_ *)) };

#define PAR_CHECK_PARAMETER_(k, declaration)                                                                           \
    PAR_ASSERT_(!PAR_SAME_(par_t##k##_, void) &&                                                                       \
                    (par_is_pointer##k##_ || PAR_SAME_(void (*)(declaration), void (*)(par_t##k##_))),                 \
                "a PAR_FUNCTION takes numbers, structs and pointers to them: change `" #declaration                    \
                "`, or define a helper in PAR_CODE");

/* Each of these is one parameter's term in a list, a union or a sum below. */
#define PAR_PARAMETER_CODE_(k, declaration) PAR_ELEMENT_(par_t##k##_) | (par_is_pointer##k##_ != 0 ? PAR_POINTER_ : 0),
#define PAR_BIT_IF_POINTER_(k, declaration) | (par_is_pointer##k##_ != 0 ? PAR_BIT_(PAR_PLACE_(k)) : 0)
#define PAR_BIT_IF_CONST_(k, declaration) | (PAR_IS_CONST_(par_t##k##_) ? PAR_BIT_(PAR_PLACE_(k)) : 0)
#define PAR_BIT_IF_PTRDIFF_(k, declaration)                                                                            \
    | (!par_is_pointer##k##_ && PAR_SAME_(par_t##k##_, ptrdiff_t) ? PAR_BIT_(PAR_PLACE_(k)) : 0)
#define PAR_OR_IS_FIRST_INTEGER_(k, declaration)                                                                       \
    || (PAR_PLACE_(k) == 0 && !par_is_pointer##k##_ && PAR_IS_INTEGER_(PAR_GROUP_(par_t##k##_)))
#define PAR_SIZE_IF_FIRST_(k, declaration) +(PAR_PLACE_(k) == 0 ? sizeof(par_t##k##_) : 0)
#define PAR_SIZE_IF_SECOND_(k, declaration) +(PAR_PLACE_(k) == 1 ? sizeof(par_t##k##_) : 0)

/* Declares what the macros below need to know of a function, in the current block. */
#define PAR_SIGNATURE_(name, n, ...)                                                                                   \
    enum { par_arity_ = n };                                                                                           \
    PAR_EACH_(n, PAR_DECLARE_PARAMETER_, __VA_ARGS__)
#define PAR_PARAMETER_CODES_(n, ...)                                                                                   \
    static const par_type_code par_parameters_[] = {PAR_EACH_(n, PAR_PARAMETER_CODE_, __VA_ARGS__) 0};
#define PAR_HOLD_(k, declaration)                                                                                      \
    struct par_held_ par_held##k##_;                                                                                   \
    par_hold_(PAR_PARAMETER_CODE_(k, declaration) par_arity_ - k, par_walks_, par_copy_, &par_held##k##_);
#define PAR_HOLD_EACH_(n, ...) PAR_EACH_(n, PAR_HOLD_, __VA_ARGS__)
#define PAR_LOCAL_ARGUMENT_(k, declaration) par_local_ + par_unknown_[k],
#define PAR_LOCAL_ARGUMENTS_(name, n, ...)                                                                             \
    void *par_args_[] = {PAR_EACH_(n, PAR_LOCAL_ARGUMENT_, __VA_ARGS__) par_local_ + par_unknown_[0]};
#define PAR_NOTE_SCOPE_
#define PAR_OBJECT_BIT_ UINT64_C(0)
#define PAR_POINTER_BITS_(n, ...) (UINT64_C(0) PAR_EACH_(n, PAR_BIT_IF_POINTER_, __VA_ARGS__))
#define PAR_CONST_BITS_(n, ...) (UINT64_C(0) PAR_EACH_(n, PAR_BIT_IF_CONST_, __VA_ARGS__))
#define PAR_PTRDIFF_BITS_(n, ...) (UINT64_C(0) PAR_EACH_(n, PAR_BIT_IF_PTRDIFF_, __VA_ARGS__))
#define PAR_FIRST_IS_INTEGER_(n, ...) (0 PAR_EACH_(n, PAR_OR_IS_FIRST_INTEGER_, __VA_ARGS__))
#define PAR_FIRST_SIZE_(n, ...) ((size_t)0 PAR_EACH_(n, PAR_SIZE_IF_FIRST_, __VA_ARGS__))
#define PAR_SECOND_SIZE_(n, ...) ((size_t)0 PAR_EACH_(n, PAR_SIZE_IF_SECOND_, __VA_ARGS__))

/* What a loop stores for a function that returns `type`: a byte that is never written stands in for void. */
#define PAR_STORED_(type) PAR_VALUE_TYPE_(*PAR_IF_(PAR_SAME_(type, void), (char *)64, (type *)64))
#define PAR_RESULT_CODE_(type, stored) (PAR_SAME_(type, void) ? (uint64_t)PAR_CLASS_VOID_ : PAR_ELEMENT_(stored))
#define PAR_RETURNS_BOOL_(type) PAR_SAME_(type, _Bool)

/* The body of a step: par_out_[par_i_] = name(the arguments for element par_i_). */
#define PAR_ADDRESS_(k) ((par_t##k##_ *)par_args_[PAR_PLACE_(k)] + (PAR_WALKS_(par_walks_, PAR_PLACE_(k)) ? par_i_ : 0))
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
