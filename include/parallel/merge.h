/* The merge loop that is compiled around each of the user's comparators. */
#ifndef PARALLEL_MERGE_H
#define PARALLEL_MERGE_H

#include "abi.h"
#include "compiler.h"

struct par_merge_task {
    const char *a, *a_end, *b, *b_end;
    char *out;
};

PAR_BEGIN_USER_CODE_

/* Merges until one side runs out. `less` and `size` are constants once this is inlined. */
PAR_INLINE_ void par_merge_with_(par_once *less, size_t size, size_t arity, struct par_merge_task *task,
                                 void *const *bound) {
    void *args[66];
    __builtin_memcpy(args, bound, arity * sizeof(void *));
    for (; task->a < task->a_end && task->b < task->b_end; task->out += size) {
        bool take_b;
        args[0] = (void *)task->b, args[1] = (void *)task->a;
        less(&take_b, args);
        __builtin_memcpy(task->out, take_b ? task->b : task->a, size);
        *(take_b ? &task->b : &task->a) += size;
    }
}

PAR_END_USER_CODE_

#endif
