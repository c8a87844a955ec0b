/* Recordings. That each algorithm's replay gives its direct result is the differential test's job, under
 * PAR_TEST_RECORDED. */
#include "support/harness.h"

#include <pthread.h>
#include <sys/wait.h>
#include <unistd.h>

PAR_FUNCTION(float, relax, (float x, float total), { return (x + x * x / 4) / total; });
PAR_FUNCTION(int, capped_sum, (int a, int b, int cap), { return a + b < cap ? a + b : cap; });
PAR_FUNCTION(bool, comes_first, (int a, int b), { return a < b; });

static par_recording *recording;

/* Whatever the calls' arguments held on the stack is gone by the replay. */
#define RECORD(...)                            \
    do {                                       \
        OK(par_record(queue));                 \
        { OK(__VA_ARGS__); }                   \
        OK(par_record_end(queue, &recording)); \
    } while (0)

static void replay_and_free(int times) {
    upload_arrays();
    OK(par_replay(recording, times));
    EQUAL(par_last_backend(), target.backend);
    par_recording_free(recording);
}

static par_status iterate(float *x, size_t n, float *total, par_queue *on) {
    OK(inclusive_scan_p(x, n, x, par_plus, on));
    OK(reduce_p(x, n, 0, par_plus, total, on));
    return transform_p(x, n, x, par_bind(relax, par_scalar(total)), on);
}

BACKEND_TEST(a_replayed_iteration_has_the_bits_of_the_direct_one) {
    enum { STEPS = 9 };
    FOR_CASES(async, 2) {
        size_t n = MANY;
        par_queue *on;
        OK(par_queue_create(&on, .backend = target.backend, .threads = target.threads, .async = async));
        float *x = NEW(float, n), *total = NEW(float, 1);
        OK(fill_p(TWIN(x), n, 1e-6F, on));
        for (int step = 0; step < STEPS; step++) OK(iterate(TWIN(x), n, TWIN(total), on));
        OK(copy_p(TWIN(x), n, x, on) | copy_p(TWIN(total), 1, total, on));
        CHECK(x[n - 1] > x[0] && x[0] >= 0);

        upload_arrays();
        OK(fill_p(TWIN(x), n, 1e-6F, on));
        OK(par_record(on));
        OK(iterate(TWIN(x), n, TWIN(total), on));
        OK(par_record_end(on, &recording));
        OK(par_replay(recording, STEPS - 3));
        par_trim();
        OK(sort_p(par_each((float *)take_block(n * sizeof *x)), n, on));
        OK(par_replay(recording, 0) | par_replay(recording, 1) | par_replay(recording, 2));
        par_recording_free(recording);
        OK(par_queue_destroy(on));
        VERIFY();
    }
}

BACKEND_TEST(values_are_copied_and_scalars_are_read_anew) {
    enum { N = 1000 };
    uint8_t *x = NEW(uint8_t, N), *added = NEW(uint8_t, N);
    int *sums = NEW(int, 2), copied = 5;
    size_t *count = NEW(size_t, 1);
    double *scalar = NEW(double, 1);
    for (int i = 0; i < N; i++) x[i] = (uint8_t)(i % 4);
    *scalar = 1;
    upload_arrays();
    par_view s = par_scalar(TWIN(scalar));
    RECORD(reduce_p(TWIN(x), N, copied, par_bind(capped_sum, s), TWIN(sums), queue) |
           reduce_p(TWIN(x), 0, s, par_plus, TWIN(sums + 1), queue) | count_p(TWIN(x), N, s, TWIN(count), queue) |
           transform_p(TWIN(x), N, TWIN(added), par_bind(par_plus, s), queue));
    VERIFY(); /* nothing has run */
    *scalar = 258.5;
    replay_and_free(1);
    sums[0] = sums[1] = 258, *count = 0;
    memset(added, UINT8_MAX, N);
    VERIFY();
}

BACKEND_TEST(a_short_output_may_lie_just_before_its_input) {
    enum { N = 5000, KEPT = 50 };
    int *out = NEW(int, KEPT + N), *x = out + KEPT;
    size_t *count = NEW(size_t, 1);
    for (int i = 0; i < N; i++) x[N - 1 - i] = i;
    RECORD(copy_if_p(par_stride(TWIN(x + N - 1), -1), N, TWIN(out), par_bind(par_less, KEPT), TWIN(count), queue));
    replay_and_free(2);
    for (int i = 0; i < KEPT; i++) out[i] = i;
    *count = KEPT;
    VERIFY();
}

BACKEND_TEST(a_histogram_may_need_a_table_of_edges) {
    int64_t *x = NEW(int64_t, 3);
    int *counts = NEW(int, 2);
    x[0] = INT64_MIN, x[1] = -2, x[2] = 7;
    RECORD(histogram_p(TWIN(x), 3, INT64_MIN, INT64_MAX, TWIN(counts), 2, queue));
    replay_and_free(2);
    counts[0] = 2, counts[1] = 1;
    VERIFY();
}

BACKEND_TEST(a_bad_index_is_reported_and_later_calls_still_run) {
    FOR_CASES(async, 2) {
        par_queue *on;
        OK(par_queue_create(&on, .backend = target.backend, .async = async));
        int *index = NEW(int, 1), *slots = NEW(int, 2);
        *index = 2, slots[0] = slots[1] = 0;
        upload_arrays();
        OK(par_record(on));
        OK(scatter_reduce_p(1, 1, TWIN(index), TWIN(slots), 2, par_plus, on));
        OK(for_each_p(TWIN(index), 1, par_bind(par_minus, 1), on));
        OK(par_record_end(on, &recording));
        par_status at_once = par_replay(recording, 2);
        EQUAL(at_once | par_queue_wait(on), PAR_ERROR_RANGE);
        OK(par_replay(recording, 1));
        par_recording_free(recording);
        OK(par_queue_destroy(on));
        *index = -1, slots[0] = slots[1] = 1;
        VERIFY();
    }
}

static void *fill_elsewhere(void *x) { return (void *)(intptr_t)fill_p((int *)x, 1, 7, queue); }

BACKEND_TEST(other_threads_and_backends_go_on_meanwhile) {
    int *x = NEW(int, 3);
    pthread_t other;
    void *status;
    upload_arrays();
    OK(par_record(queue));
    OK(fill_p(TWIN(x), 1, 1, queue) | fill_p(TWIN(x + 1), 1, 2, target.backend));
    CHECK(!pthread_create(&other, NULL, fill_elsewhere, TWIN(x + 2)) && !pthread_join(other, &status) && !status);
    void *block = par_alloc(1, queue);
    CHECK(block);
    par_free(block);
    OK(par_record_end(queue, &recording));
    par_recording_free(recording);
    x[1] = 2, x[2] = 7;
    VERIFY();
}

#define REFUSED_WHEN_RECORDED(words, call)                            \
    do {                                                              \
        OK(par_record(queue));                                        \
        EQUAL(call, PAR_ERROR_ARGUMENT);                              \
        OK(fill_p(TWIN(x), 1, 1, queue));                             \
        EQUAL(par_record_end(queue, &recording), PAR_ERROR_ARGUMENT); \
        CHECK(!recording && strstr(par_last_error(), words));         \
    } while (0)

BACKEND_TEST(a_failed_call_fails_the_recording) {
    int *x = NEW(int, 4), on_host = 0;
    upload_arrays();
    REFUSED_WHEN_RECORDED("negative", fill_p(TWIN(x), -1, 0, queue));
    REFUSED_WHEN_RECORDED("between replays", reverse_p(TWIN(x), 4, queue));
    REFUSED_WHEN_RECORDED("comparator", sort_p(TWIN(x), 4, comes_first, queue));
    REFUSED_WHEN_RECORDED("a count", fill_p(TWIN(x), par_scalar(TWIN(x)), 0, queue));
    if (target.backend == USING_CUDA) REFUSED_WHEN_RECORDED("par_alloc", copy_p(TWIN(x), 1, &on_host, queue));
    VERIFY();
}

BACKEND_TEST(misuse_is_refused_and_loses_nothing) {
    int *x = NEW(int, 1);
    par_recording *second;
    *x = 0;
    REFUSED(PAR_ERROR_ARGUMENT, "is NULL", par_record(NULL));
    REFUSED(PAR_ERROR_ARGUMENT, "is NULL", par_replay(NULL, 1));
    REFUSED(PAR_ERROR_ARGUMENT, "not recording", par_record_end(queue, &recording));
    par_recording_free(NULL);
    RECORD(for_each_p(TWIN(x), 1, par_bind(par_plus, 1), queue));
    REFUSED(PAR_ERROR_ARGUMENT, "negative", par_replay(recording, -1));

    OK(par_record(queue));
    REFUSED(PAR_ERROR_ARGUMENT, "already", par_record(queue));
    REFUSED(PAR_ERROR_ARGUMENT, "is recording", par_replay(recording, 1));
    REFUSED(PAR_ERROR_ARGUMENT, "is NULL", par_record_end(queue, NULL));
    OK(par_record_end(queue, &second));
    OK(par_replay(second, INT32_MAX));
    par_recording_free(second);

    int status = -1;
    pid_t child = fork();
    if (!child) _exit(par_replay(recording, 1) != PAR_ERROR_ARGUMENT || !strstr(par_last_error(), "fork"));
    CHECK(waitpid(child, &status, 0) == child && !status);
    replay_and_free(3);
    *x = 3;
    VERIFY();
}

BACKEND_TEST(a_queue_may_go_first) {
    int *x = NEW(int, 1);
    par_queue *on;
    OK(par_queue_create(&on, .backend = target.backend));
    OK(par_record(on));
    OK(fill_p(TWIN(x), 1, 1, on));
    OK(par_record_end(on, &recording));
    OK(par_record(on));
    OK(fill_p(TWIN(x), 1, 1, on));
    OK(par_queue_destroy(on));
    REFUSED(PAR_ERROR_ARGUMENT, "destroyed", par_replay(recording, 1));
    par_recording_free(recording);
}

CPU_TEST(an_auto_queue_records_on_the_cpu) {
    int x[3] = {3, 1, 2};
    par_queue *on;
    OK(par_queue_create(&on));
    OK(par_record(on));
    OK(sort_p(x, 3, on));
    OK(par_record_end(on, &recording));
    OK(par_replay(recording, 1));
    CHECK(par_last_backend() != USING_CUDA && x[0] == 1 && x[2] == 3);
    par_recording_free(recording);
    OK(par_queue_destroy(on));
}
