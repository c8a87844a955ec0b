/* Every call on the CPU fits a small thread stack. */
#include "isolated.h"
#include "trials/trial.h"

#include <pthread.h>
#include <unistd.h>

enum { STACK_BYTES = 64 << 10, GUARD_BYTES = 1 << 20 };

static void *call(void *body) {
    ((void (*)(void))body)();
    return NULL;
}

static void on_a_small_stack(void (*body)(void)) {
#if defined __SANITIZE_ADDRESS__ || defined __SANITIZE_THREAD__
    skip_test(); /* they make frames larger */
#endif
    if (target.backend == USING_CUDA || sysconf(_SC_THREAD_STACK_MIN) > STACK_BYTES) skip_test();
    start_target();
    pthread_attr_t attributes;
    pthread_t thread;
    CHECK(!pthread_attr_init(&attributes) && !pthread_attr_setstacksize(&attributes, STACK_BYTES));
    CHECK(!pthread_attr_setguardsize(&attributes, GUARD_BYTES)); /* so that no large frame can step over it */
    CHECK(!pthread_create(&thread, &attributes, call, (void *)body) && !pthread_join(thread, NULL));
    pthread_attr_destroy(&attributes);
}

#define TRIAL(name) try_##name,

static void try_every_algorithm(void) {
    static void (*const trials[])(size_t) = {STREAMING_ALGORITHMS(TRIAL) OTHER_ALGORITHMS(TRIAL)};
    for (size_t k = 0; k < 3 * LENGTH(trials); k++) {
        run_trial(trials[k / 3], random_form(), k % 3 ? 500 : fit(70001));
        free_arrays();
    }
}

BACKEND_TEST(every_algorithm_fits) { on_a_small_stack(try_every_algorithm); }

/* Each leading digit leaves most of these in one bucket, so a radix sort goes as deep as it can. */
PAR_FUNCTION(uint64_t, log_uniform, (int64_t i), {
    uint64_t bits = par_random_bits(i, 1);
    return bits >> par_random_bits(i, 2) % 64;
});
PAR_FUNCTION(uint64_t, mostly_small, (int64_t i), { return i < 64 ? (uint64_t)1 << i : par_random_bits(i, 1) % 50; });

static void sort_and_check(par_functor key, size_t n) {
    uint64_t *keys = malloc(n * sizeof *keys), *unsorted = malloc(n * sizeof *unsorted);
    uint32_t *places = malloc(n * sizeof *places);
    CHECK(keys && unsorted && places);
    OK(generate_p(unsorted, n, key, queue));
    OK(copy_p(unsorted, n, keys, queue));
    OK(iota_p(places, n, 0, queue));
    OK(sort_by_key_p(keys, n, places, queue));
    for (size_t i = 0; i < n; i++) CHECK(keys[i] == unsorted[places[i]]);
    for (size_t i = 1; i < n; i++)
        CHECK(keys[i - 1] < keys[i] || (keys[i - 1] == keys[i] && places[i - 1] < places[i]));
    free(keys), free(unsorted), free(places);
    par_release(key);
}

static void sort_skewed_keys(void) {
    static const size_t sizes[] = {500, 2048, 2200, 70000, 300000};
    for (size_t k = 0; k < LENGTH(sizes); k++) {
        sort_and_check(par_keep(log_uniform), sizes[k]);
        sort_and_check(par_keep(mostly_small), sizes[k]);
    }
    sort_and_check(par_keep(log_uniform), fit(2 << 20));
}

BACKEND_TEST(the_deepest_sorts_fit) { on_a_small_stack(sort_skewed_keys); }

PAR_CODE(typedef struct { int key, rest[1023]; } page;);
PAR_FUNCTION(bool, page_before, (page a, page b), { return a.key < b.key; });

static void order_the_largest_elements(void) {
    enum { N = 300 };
    static page pages[N], out[2 * N];
    size_t count;
    for (int i = 0; i < N; i++) pages[i].key = i * 7 % N;
    OK(max_element_p(pages, N, page_before, &count, queue));
    EQUAL(pages[count].key, N - 1);
    OK(nth_element_p(pages, N, 5, page_before, queue));
    OK(stable_sort_p(pages, N, page_before, queue));
    OK(merge_p(pages, N, pages, N, out, page_before, queue));
    for (int i = 0; i < 2 * N; i++) CHECK(out[i].key == i / 2);
    OK(set_union_p(pages, N, pages, N, out, page_before, &count, queue));
    EQUAL(count, N);
}

BACKEND_TEST(the_largest_elements_fit) { on_a_small_stack(order_the_largest_elements); }
