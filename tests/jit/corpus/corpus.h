/* Functions in everyday C and C++, all of one signature, whose results must not depend on where they run. */
#ifndef TESTS_CORPUS_H
#define TESTS_CORPUS_H

#include <parallel.h>

#include <float.h>
#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#ifdef __cplusplus
extern "C" {
#endif

/* a and b lie in [-100, 100], u is any value, and x is finite and within 1000 of 0. */
typedef uint64_t corpus_function(int a, int b, uint32_t u, float x);

typedef struct corpus_entry {
    const char *name;
    corpus_function *function;
    struct corpus_entry *next;
} corpus_entry;

extern corpus_entry *corpus;

enum { CORPUS_INPUTS = 257 };

typedef struct {
    int a[CORPUS_INPUTS], b[CORPUS_INPUTS];
    uint32_t u[CORPUS_INPUTS];
    float x[CORPUS_INPUTS];
} corpus_inputs;

void make_corpus_inputs(corpus_inputs *inputs);

/* Whether got[i * step] is what a direct call gives for each input i. If not, it says so. */
bool matches_direct_calls(const corpus_entry *entry, const corpus_inputs *in, const uint64_t *got, size_t step);

#ifdef __cplusplus
}
#endif

#define CASE(name, ...)                                                             \
    PAR_FUNCTION(uint64_t, name, (int a, int b, uint32_t u, float x), __VA_ARGS__); \
    __attribute__((constructor)) static void add_##name(void) {                     \
        static corpus_entry entry = {#name, name, NULL};                            \
        entry.next = corpus;                                                        \
        corpus = &entry;                                                            \
    }                                                                               \
    PAR_ASSERT_(1, "")

// clang-format off
PAR_CODE(
    static inline uint64_t bits(double real) {
        uint64_t word;
        memcpy(&word, &real, sizeof word);
        return word;
    }
    static inline uint64_t mix(uint64_t p, uint64_t q) { return p * 1000003 + q; }
);
// clang-format on

#endif
