/* Choosing a backend, memory and queues. settings.c has what depends on the environment. */
#include "support/harness.h"

CPU_TEST(names_are_read_in_any_case) {
    static const struct {
        const char *text, *name;
        par_backend backend;
    } cases[] = {{"Auto", "auto", USING_AUTO},
                 {"SERIAL", "serial", USING_SERIAL},
                 {"multi_core", "multi_core", USING_MULTI_CORE},
                 {"OMP", "multi_core", USING_MULTI_CORE},
                 {"Fastest", "fastest", USING_FASTEST},
                 {"CUDA", "cuda", USING_CUDA}};
    par_backend backend;
    for (size_t k = 0; k < LENGTH(cases); k++) {
        OK(par_backend_parse(cases[k].text, &backend));
        CHECK(backend == cases[k].backend && strcmp(par_backend_name(backend), cases[k].name) == 0);
    }
    EQUAL(par_backend_parse("cudas", &backend), PAR_ERROR_ARGUMENT);
    CHECK(strstr(par_last_error(), "cudas") && strstr(par_last_error(), "multi_core"));
    EQUAL(par_backend_parse("", &backend), PAR_ERROR_ARGUMENT);
    EQUAL(par_backend_parse(NULL, &backend), PAR_ERROR_ARGUMENT);
    EQUAL(backend, USING_CUDA);
}

CPU_TEST(the_library_has_the_headers_version) { CHECK(strcmp(par_version(), PAR_VERSION_STRING) == 0); }

TEST(a_plain_enum_picks_the_backend) {
    int *x = NEW(int, 2);
    RUN(iota_p(TWIN(x), 2, 5, target.backend));
    EXPECT(x, 5, 6);
}

BACKEND_TEST(auto_follows_the_data) {
    if (getenv("PAR_BACKEND")) skip_test();
    int *x = NEW(int, 2);
    upload_arrays();
    OK(iota_p(TWIN(x), 2, 5, USING_AUTO));
    EQUAL(par_last_backend(), target.memory == DEVICE ? USING_CUDA : USING_SERIAL);
    EXPECT(x, 5, 6);
}

BACKEND_TEST(fastest_follows_the_data_of_a_small_call) {
    int *x = NEW(int, 2);
    upload_arrays();
    OK(iota_p(TWIN(x), 2, 5, USING_FASTEST));
    EQUAL(par_last_backend(), target.memory == DEVICE ? USING_CUDA : USING_SERIAL);
    EXPECT(x, 5, 6);
}

BACKEND_TEST(fastest_gives_host_memory_and_takes_queues) {
    par_queue *fastest;
    CHECK(par_backend_available(USING_FASTEST));
    OK(par_queue_create(&fastest, .backend = USING_FASTEST, .async = true));
    int *x = par_alloc(2 * sizeof *x, fastest), *y = par_alloc(2 * sizeof *y, USING_FASTEST);
    CHECK(x && y);
    x[0] = 3, x[1] = 4;
    OK(transform_p(x, 2, y, par_negate, fastest));
    CHECK(y[0] == -3 && y[1] == -4);
    par_free(x), par_free(y);
    OK(par_queue_destroy(fastest));
}

GPU_TEST(auto_sends_a_large_sort_of_numbers_to_a_running_gpu) {
    size_t n = 1 << 22;
    if (getenv("PAR_BACKEND") || fit(n) < n) skip_test();
    int *x = SCRATCH(int, n);
    record *records = SCRATCH(record, n);
    for (size_t i = 0; i < n; i++) x[i] = (int)(i * 40503 % n), records[i] = (record){x[i], 0, 0};
    RUN(fill_p(TWIN(NEW(int, 1)), 1, 0, queue));
    OK(sort_p(x, n, USING_AUTO));
    EQUAL(par_last_backend(), USING_CUDA);
    OK(sort_on_p(records, n, par_field(records, key), USING_AUTO));
    CHECK(par_last_backend() != USING_CUDA);
    for (size_t i = 0; i < n; i++) CHECK(x[i] == (int)i && records[i].key == (int)i);
    OK(for_each_p(x, n, par_negate, USING_AUTO));
    CHECK(par_last_backend() != USING_CUDA);
}

BACKEND_TEST(allocated_memory_takes_pointer_arithmetic) {
    enum { N = 1001 };
    int *x = par_alloc(N * sizeof *x, queue), *pinned = par_alloc_pinned(N * sizeof *x);
    CHECK(x && pinned);
    RUN(iota_p(x, x + N, 0, queue));
    RUN(for_each_p(x + 33, x + N - 2, par_negate, queue));
    RUN(copy_p(x, x + N, pinned, queue));
    for (int i = 0; i < N; i++) EQUAL(pinned[i], i >= 33 && i < N - 2 ? -i : i);
    par_free(x), par_free(pinned), par_free(NULL);
}

BACKEND_TEST(an_impossible_allocation_gives_null_and_harms_nothing) {
    static const size_t sizes[] = {SIZE_MAX, (size_t)1 << 60};
    int sum;
    for (size_t k = 0; k < LENGTH(sizes); k++) {
        CHECK(!par_alloc(sizes[k], queue));
        CHECK(strstr(par_last_error(), __FILE__) && strstr(par_last_error(), "memory"));
        CHECK(!par_alloc_pinned(sizes[k]));
    }
    RUN(reduce_p(par_index, 1000, 0, par_plus, &sum, queue));
    EQUAL(sum, 499500);
}

TEST(calls_go_on_after_a_trim) {
    FOR_CASES(k, 2) {
        size_t n = fit(10001);
        int *x = shuffled_ints(n);
        RUN(sort_p(TWIN(x), n, queue));
        par_trim();
        for (size_t i = 0; i < n; i++) x[i] = (int)i;
        VERIFY();
    }
}

CPU_TEST(every_queue_option_may_be_left_out) {
    par_queue *plain;
    int x;
    OK(par_queue_create(&plain));
    OK(fill_p(&x, 1, 7, plain));
    OK(par_queue_wait(plain));
    OK(par_queue_destroy(plain));
    OK(par_queue_destroy(NULL));
    EQUAL(x, 7);
}

CPU_TEST(bad_queue_options_are_named) {
    par_queue *made;
    REFUSED(PAR_ERROR_ARGUMENT, ".threads", par_queue_create(&made, .threads = -1));
    REFUSED(PAR_ERROR_ARGUMENT, ".backend", par_queue_create(&made, .backend = (par_backend)9));
    REFUSED(PAR_ERROR_ARGUMENT, ".device", par_queue_create(&made, .device = -2));
    REFUSED(PAR_ERROR_ARGUMENT, "NULL", par_queue_create(NULL));
}

/* Each call needs the one before it, and nothing waits in between. */
TEST(an_async_queue_keeps_its_calls_in_order) {
    FOR_CASES(plain_enum_waits, 2) {
        size_t n = MANY, kept = 0, *count = NEW(size_t, 1);
        int *x = shuffled_ints(n), *out = NEW(int, n), *top = NEW(int, 1);
        int64_t *sums = NEW(int64_t, n);
        par_queue *async;
        OK(par_queue_create(&async, .backend = target.backend, .async = true, .no_fallback = true));
        RUN(sort_p(TWIN(x), n, async));
        OK(reduce_p(TWIN(x), n, 0, par_max, TWIN(top), async));
        OK(for_each_p(TWIN(x), n, par_bind(par_plus, par_scalar(TWIN(top))), async));
        OK(copy_if_p(TWIN(x), n, TWIN(out), is_marked, TWIN(count), async));
        OK(inclusive_scan_p(TWIN(x), n, TWIN(sums), par_plus, async));
        OK(plain_enum_waits ? for_each_p(TWIN(top), 1, par_negate, target.backend) : par_queue_wait(async));
        for (size_t i = 0; i < n; i++) {
            x[i] = (int)(i + n - 1), sums[i] = (i ? sums[i - 1] : 0) + x[i];
            if (x[i] & 2) out[kept++] = x[i];
        }
        *top = plain_enum_waits ? 1 - (int)n : (int)n - 1;
        EXPECT(count, kept);
        OK(par_queue_destroy(async));
    }
}
