#include "corpus.h"

corpus_entry *corpus;

void make_corpus_inputs(corpus_inputs *in) {
    static const int small[] = {0, 1, -1, 100, -100};
    static const uint32_t words[] = {0, 1, 0x7fffffff, 0x80000000, 0xffffffff, 0xff, 0x8000};
    static const float reals[] = {0.0F, -0.0F, 1.0F, -2.5F, FLT_MIN, FLT_TRUE_MIN, 0.5F, 999.99F, -1e-40F};
    for (uint64_t i = 0; i < CORPUS_INPUTS; i++) {
        uint64_t r = par_random_bits(i, 1);
        bool edge = i < 45;
        in->a[i] = edge ? small[i % 5] : (int)(r % 201) - 100;
        in->b[i] = edge ? small[i / 5 % 5] : (int)(r / 201 % 201) - 100;
        in->u[i] = edge ? words[i % 7] : (uint32_t)(r >> 32);
        in->x[i] = edge ? reals[i % 9] : (float)(par_random_uniform(i, 2) * 2000 - 1000);
    }
}

bool matches_direct_calls(const corpus_entry *entry, const corpus_inputs *in, const uint64_t *got, size_t step) {
    for (size_t i = 0; i < CORPUS_INPUTS; i++) {
        uint64_t wanted = entry->function(in->a[i], in->b[i], in->u[i], in->x[i]);
        if (got[i * step] == wanted) continue;
        fprintf(stderr, "%s(%d, %d, %#x, %a) is %#lx, but %#lx when called directly\n", entry->name, in->a[i], in->b[i],
                in->u[i], in->x[i], got[i * step], wanted);
        return false;
    }
    return true;
}
