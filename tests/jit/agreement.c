/* Every function of the corpus gives the bits of a direct call, on every backend. */
#include "corpus/corpus.h"
#include "shared.h"

/* A kernel takes several functions, from any files, since each kernel costs a compilation. */
#define BATCH 8

// clang-format off
PAR_CODE(typedef struct { uint64_t of[BATCH]; } results;);
PAR_FUNCTION(results, gather, (uint64_t r0, uint64_t r1, uint64_t r2, uint64_t r3, uint64_t r4, uint64_t r5, uint64_t r6,
                               uint64_t r7), { return (results){{r0, r1, r2, r3, r4, r5, r6, r7}}; });
// clang-format on

BACKEND_TEST(corpus_agrees_with_direct_calls) {
    static corpus_inputs in;
    static results got[CORPUS_INPUTS];
    int differences = 0, count = 0;
    make_corpus_inputs(&in);
    for (const corpus_entry *next = corpus; next;) {
        const corpus_entry *batch[BATCH];
        for (int k = 0; k < BATCH; k++) {
            batch[k] = next ? next : corpus;
            if (next) next = next->next, count++;
        }
#define RESULT(k) par_map(batch[k]->function, in.a, in.b, in.u, in.x)
        OK(copy_p(
            par_map(gather, RESULT(0), RESULT(1), RESULT(2), RESULT(3), RESULT(4), RESULT(5), RESULT(6), RESULT(7)),
            CORPUS_INPUTS, got, queue));
        for (int k = 0; k < BATCH; k++) differences += !matches_direct_calls(batch[k], &in, &got->of[k], BATCH);
    }
    EQUAL(differences, 0);
    CHECK(count >= 150);
}

CPU_TEST(nvrtc_accepts_each_function_alone) {
    need_nvrtc();
    for (const corpus_entry *entry = corpus; entry; entry = entry->next) OK(par_compile_check(entry->function));
}
