/* Functions that the GPU must refuse, each with words that its message must have. */
#ifndef TESTS_JIT_REFUSALS_H
#define TESTS_JIT_REFUSALS_H

#include <parallel.h>

typedef struct refusal {
    const char *name, *words, *file;
    int line;
    int (*function)(int);
    struct refusal *next;
} refusal;

extern refusal *refusals;

#define REFUSAL(name, words, ...)                                              \
    PAR_FUNCTION(int, name, (int x), __VA_ARGS__);                             \
    __attribute__((constructor)) static void add_##name(void) {                \
        static refusal entry = {#name, words, __FILE__, __LINE__, name, NULL}; \
        entry.next = refusals;                                                 \
        refusals = &entry;                                                     \
    }                                                                          \
    PAR_ASSERT_(1, "")

#endif
