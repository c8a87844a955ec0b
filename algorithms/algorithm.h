/* What every algorithm is written with. */
#ifndef PAR_ALGORITHM_H
#define PAR_ALGORITHM_H

#include "dispatch/arguments/argument.h"
#include "dispatch/arguments/functor.h"
#include "dispatch/arguments/overlap.h"
#include "dispatch/primitive.h"
#include "dispatch/result.h"
#include "dispatch/temporary.h"
#include "dispatch/tuple.h"

#define PAR_DECLARE_ARGUMENT(name) const par_arg *name;
#define PAR_TAKE_ARGUMENT(name) named.name = next++;
#define PAR_TAKE_IF_GIVEN(name) named.name = all_given ? next++ : NULL;

/* Defines the function behind the macro name_p. The body that follows gets the frame `f`, and in `a` the arguments
 * under their names in parallel.h's PAR_TAKES_name_. One that was left out is NULL. */
#define PAR_ALGORITHM(name)                                                                                 \
    typedef struct {                                                                                        \
        PAR_TAKES_##name##_(PAR_DECLARE_ARGUMENT, PAR_DECLARE_ARGUMENT, PAR_DECLARE_ARGUMENT)               \
    } name##_arguments;                                                                                     \
    static inline void name##_body(par_frame *f, name##_arguments a);                                       \
    static void name##_by_name(par_frame *f) {                                                              \
        __attribute__((unused)) bool all_given = f->count + 1 == PAR_MOST_(PAR_TAKES_##name##_);            \
        const par_arg *next = f->args;                                                                      \
        name##_arguments named;                                                                             \
        PAR_TAKES_##name##_(PAR_TAKE_ARGUMENT, PAR_TAKE_IF_GIVEN, PAR_TAKE_ARGUMENT) name##_body(f, named); \
    }                                                                                                       \
    int par_call_##name(par_site site, const par_arg *args, size_t count) {                                 \
        return par_run(site, #name "_p", name##_by_name, args, count, NULL);                                \
    }                                                                                                       \
    static inline void name##_body(par_frame *f, name##_arguments a)

#endif
