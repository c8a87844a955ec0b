/* Each limit, just at it and just past it. */
#include "trials/stencil.h"

#define PAST_LIMIT(limit, call) REFUSED_AS(#call, PAR_ERROR_ARGUMENT, #limit, call)

// clang-format off
#define EIGHT(X, p) X(p##0), X(p##1), X(p##2), X(p##3), X(p##4), X(p##5), X(p##6), X(p##7)
#define SIXTY_THREE(X)                                                                                                 \
    X(1), X(2), X(3), X(4), X(5), X(6), X(7), EIGHT(X, 1), EIGHT(X, 2), EIGHT(X, 3), EIGHT(X, 4), EIGHT(X, 5),         \
    EIGHT(X, 6), EIGHT(X, 7)
#define PARAMETER(k) int p##k
#define NAME(k) p##k
#define NUMBER(k) k
#define SHIFTED(k) twin + k

PAR_FUNCTION(unsigned, hash64, (int x, SIXTY_THREE(PARAMETER)), {
    const int all[] = {x, SIXTY_THREE(NAME)};
    unsigned sum = 0;
    for (int k = 0; k < 64; k++) sum = sum * 31 + (unsigned)all[k];
    return sum;
});

PAR_CODE(
    typedef struct { uint8_t bytes[257]; } bytes257;
    typedef struct { int words[1024]; } page;
);
PAR_FUNCTION(bytes257, keep_left, (bytes257 a, bytes257 b), { return a.bytes[0] ? a : b; });
PAR_FUNCTION(int, pick, (int i, page a, page b, page c, page d, page e, page f, page g, page h, page j), {
    return a.words[i] + b.words[i] + c.words[i] + d.words[i] + e.words[i] + f.words[i] + g.words[i] + h.words[i] +
           j.words[1023 - i];
});
// clang-format on

TEST(sixty_four_parameters) {
    size_t n = fit(5001);
    int *x = random_ints(n + 80, 1000), *twin = TWIN(x);
    unsigned *bound = NEW(unsigned, n), *mapped = NEW(unsigned, n);
    RUN(transform_p(twin, n, TWIN(bound), par_bind(hash64, SIXTY_THREE(NUMBER)), queue));
    OK(copy_p(par_map(hash64, twin, SIXTY_THREE(SHIFTED)), n, TWIN(mapped), queue));
    for (size_t i = 0; i < n; i++) {
#define ELEMENT(k) x[i + k]
        bound[i] = hash64(x[i], SIXTY_THREE(NUMBER));
        mapped[i] = hash64(x[i], SIXTY_THREE(ELEMENT));
    }
    VERIFY();
}

/* Together they are more than a GPU kernel's parameters may hold. */
TEST(nine_bound_values_of_the_largest_size) {
    page a, b;
    int *out = NEW(int, 1024);
    for (int k = 0; k < 1024; k++) a.words[k] = k, b.words[k] = k * k;
    RUN(generate_p(TWIN(out), 1024, par_bind(pick, a, a, a, a, a, a, a, b, b), queue));
    for (int i = 0; i < 1024; i++) out[i] = 7 * i + i * i + (1023 - i) * (1023 - i);
    VERIFY();
}

#define REFUSES_ELEMENTS_OF(size)                                                      \
    TEST(elements_of_##size##_bytes_are_refused) {                                     \
        typedef struct {                                                               \
            uint8_t bytes[size];                                                       \
        } huge;                                                                        \
        huge *x = TWIN(NEW(huge, 8)), *y = TWIN(NEW(huge, 8));                         \
        int *keys = TWIN(shuffled_ints(8));                                            \
        PAST_LIMIT(4096, copy_p(x, 8, y, queue));                                      \
        PAST_LIMIT(4096, sort_by_key_p(keys, 8, x, queue));                            \
        PAST_LIMIT(4096, copy_if_p(par_each(x), 8, y, is_marked, par_discard, queue)); \
        PAST_LIMIT(4096, inclusive_scan_p(x, 8, y, keep_left, queue));                 \
        PAST_LIMIT(4096, reduce_p(x, 8, par_scalar(x), keep_left, y, queue));          \
    }

REFUSES_ELEMENTS_OF(4097)
REFUSES_ELEMENTS_OF(65536)

/* structs.c works on elements of 4096 bytes and accumulators of 256. */
TEST(accumulators_of_257_bytes_are_refused) {
    bytes257 *x = TWIN(NEW(bytes257, 8)), *y = TWIN(NEW(bytes257, 8));
    PAST_LIMIT(256, reduce_p(x, 8, par_scalar(x), keep_left, y, queue));
    PAST_LIMIT(256, inclusive_scan_p(x, 8, y, keep_left, queue));
    PAST_LIMIT(256, exclusive_scan_by_key_p(par_index, 8, x, y, par_scalar(x), keep_left, queue));
    PAST_LIMIT(256, reduce_by_key_p(par_index, 8, x, par_discard, y, keep_left, par_discard, queue));
    PAST_LIMIT(256, segmented_reduce_p(x, 8, par_index, 2, y, par_scalar(x), keep_left, queue));
}

TEST(maps_nest_sixteen_deep) {
    int *x = ARRAY(int, 100, 200), *out = NEW(int, 2);
    par_view deep = par_each(TWIN(x));
    for (int depth = 0; depth < 16; depth++) deep = case_view(par_keep(par_map(par_plus, deep, 1)));
    PAST_LIMIT(16, copy_p(par_map(par_plus, deep, 1), 2, TWIN(out), queue));
    RUN(copy_p(deep, 2, TWIN(out), queue));
    EXPECT(out, 116, 216);
}

/* Each level doubles the sum, and has 2 arguments besides twice those of the level below. */
TEST(a_call_has_256_bound_and_mapped_arguments) {
    int *x = ARRAY(int, 1, 3), *out = NEW(int, 2);
    par_view sum = par_each(TWIN(x));
    for (int level = 0; level < 7; level++) sum = case_view(par_keep(par_map(par_plus, sum, sum)));
    PAST_LIMIT(256, transform_p(par_map(par_plus, sum, 1), 2, TWIN(out), par_bind(par_plus, 1), queue));
    RUN(copy_p(par_map(par_plus, sum, 1), 2, TWIN(out), queue));
    EXPECT(out, 129, 385);
}

/* Were it copied, each level would double the memory that it takes. */
CPU_TEST(a_kept_view_cannot_grow_for_ever) {
    int x = 1;
    par_view sum = par_each(&x);
    for (int level = 0; level < 60; level++) sum = case_view(par_keep(par_map(par_plus, sum, sum)));
    REFUSED(PAR_ERROR_ARGUMENT, "", copy_p(sum, 1, &x, queue));
}

TEST(a_radius_of_32) {
    sequence in = random_sequence(I32, 70 * 3, DENSE), out = new_sequence(I32, in.n, DENSE);
    PAST_LIMIT(32, stencil_p(view_of(in), 70, 3, view_of(out), 33, PAR_EDGE_WRAP, par_bind(weigh, 1, 1), queue));
    run_stencil(in, 70, 3, out, 32, PAR_EDGE_WRAP);
    VERIFY();
}

CPU_TEST(bins_are_fewer_than_2_to_the_31) {
    PAST_LIMIT(2147483647, histogram_p(par_index, 9, 0, 9, par_discard, INT64_C(1) << 31, queue));
}

CPU_TEST(a_queue_has_up_to_1024_threads) {
    par_queue *made;
    PAST_LIMIT(1024, par_queue_create(&made, .threads = 1025));
    OK(par_queue_create(&made, .threads = 1024));
    OK(par_queue_destroy(made));
}
