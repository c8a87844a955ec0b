/* What an algorithm's macro expands to: a check of the argument count, and one call into the library. */
#ifndef PARALLEL_CALL_H
#define PARALLEL_CALL_H

#include "abi.h"
#include "each.h"

#define PAR_BACKEND_COMES_LAST_ \
    "the last argument is the backend: add USING_AUTO, USING_SERIAL, USING_MULTI_CORE, USING_CUDA or a par_queue *"
#define PAR_VIEW_NEEDS_POINTER_ "a view is made from a pointer: pass an array, or the address of a variable"

#ifdef __cplusplus
#include "describe.hpp"
#else
#include "describe.h"
#endif

#define PAR_REQUIRE_(condition, message) __extension__({ PAR_ASSERT_(condition, message); })

/* `usage` is the argument list in words; `fewest` and `most` count the backend. */
#define PAR_CALL_(name, fewest, most, usage, ...)                                                             \
    PAR_COUNTED_CALL_(par_call_##name, #name "_p(" usage ", backend)", fewest, most, PAR_COUNT_(__VA_ARGS__), \
                      __VA_ARGS__)
#define PAR_COUNTED_CALL_(function, usage, fewest, most, n, ...)                                                    \
    (PAR_REQUIRE_(n >= fewest && n <= most,                                                                         \
                  "write " usage ", with a backend such as USING_AUTO, and parentheses around a compound literal"), \
     function(PAR_HERE_, PAR_ARGS_(n, PAR_CALL_ARG_, __VA_ARGS__), n))

/* Each option reads `.field = value`, so it becomes an assignment, in any order and in both languages. */
#define PAR_QUEUE_OPTION_(k, option) par_options_ option;
#define PAR_QUEUE_CREATE_(queue, ...)                                                \
    __extension__({                                                                  \
        par_queue_options par_options_ = {USING_AUTO, -1, NULL, 0, false, false, 0}; \
        PAR_EACH_(PAR_COUNT_(__VA_ARGS__), PAR_QUEUE_OPTION_, __VA_ARGS__)           \
        par_call_queue_create(PAR_HERE_, queue, &par_options_);                      \
    })

#endif
