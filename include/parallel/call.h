/* What an algorithm's macro expands to: a check of the argument count, and one call into the library. */
#ifndef PARALLEL_CALL_H
#define PARALLEL_CALL_H

#include "abi.h"
#include "each.h"

#define PAR_BACKEND_COMES_LAST_ \
    "the last argument is the backend: add USING_AUTO, USING_SERIAL, USING_MULTI_CORE, USING_CUDA or a par_queue *"
#define PAR_VIEW_NEEDS_POINTER_ "a view is made from a pointer: pass an array, or the address of a variable"
#define PAR_THREE_AXES_ "there are three axes at most: pass one to three extents or strides"

/* Where the compiler has _Float16, this names it without a pedantic warning. */
#if defined __FLT16_MAX__ && !defined __NVCC__
__extension__ typedef _Float16 par_half_type_;
#else
typedef struct {
    char par_absent_;
} par_half_type_;
#endif

#ifdef __cplusplus
#include "describe.hpp"
#else
#include "describe.h"
#endif

#define PAR_REQUIRE_(condition, message) __extension__({ PAR_ASSERT_(condition, message); })

/* What is read from an algorithm's PAR_TAKES_name_ list: counts, which include the backend, and the call in words. */
#define PAR_PLUS_ONE_(name) +1
#define PAR_PLUS_NONE_(name)
#define PAR_FEWEST_(takes) (1 takes(PAR_PLUS_ONE_, PAR_PLUS_NONE_, PAR_PLUS_ONE_))
#define PAR_MOST_(takes) (1 takes(PAR_PLUS_ONE_, PAR_PLUS_ONE_, PAR_PLUS_ONE_))
#define PAR_SPELL_ARGUMENT_(name) #name ", "
#define PAR_SPELL_OPTIONAL_(name) "[" #name ",] "
#define PAR_SPELL_RESULT_(name) "&" #name ", "
#define PAR_USAGE_(takes) "(" takes(PAR_SPELL_ARGUMENT_, PAR_SPELL_OPTIONAL_, PAR_SPELL_RESULT_) "backend)"

/* call.hpp has this for C++. */
#ifndef __cplusplus
#define PAR_CALL_(name, ...) \
    PAR_COUNTED_CALL_(par_call_##name, #name "_p", PAR_TAKES_##name##_, PAR_COUNT_(__VA_ARGS__), __VA_ARGS__)
#define PAR_COUNTED_CALL_(function, name, takes, n, ...)                                                        \
    (PAR_REQUIRE_(n >= PAR_FEWEST_(takes) && n <= PAR_MOST_(takes),                                             \
                  "write " name PAR_USAGE_(                                                                     \
                      takes) ", with a backend such as USING_AUTO, and parentheses around a compound literal"), \
     function(PAR_HERE_, PAR_ARGS_(n, PAR_CALL_ARG_, __VA_ARGS__), n))
#endif

#define PAR_STRIDES_(p, axes, sx, sy, sz, ...) PAR_VIEW_(par_strides_kind_(axes, PAR_INT64_(sz)), p, sx, sy)
#define PAR_SHAPE_(axes, width, height, depth, ...) \
    PAR_LITERAL_(par_shape, {PAR_INT64_(width), PAR_INT64_(height), PAR_INT64_(depth)}, axes)

/* Each option reads `.field = value`, so it becomes an assignment, in any order and in both languages. */
#define PAR_QUEUE_OPTION_(k, option) par_options_ option;
#define PAR_QUEUE_CREATE_(queue, ...)                                                       \
    __extension__({                                                                         \
        par_queue_options par_options_ = {USING_AUTO, -1, NULL, 0, false, false, false, 0}; \
        PAR_EACH_(PAR_COUNT_(__VA_ARGS__), PAR_QUEUE_OPTION_, __VA_ARGS__)                  \
        par_call_queue_create(PAR_HERE_, queue, &par_options_);                             \
    })

#endif
