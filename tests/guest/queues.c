/* Queues on the GPU, with the program's own streams, kernels and allocations. */
#include "own_cuda.h"

#include <pthread.h>
#include <sched.h>
#include <sys/mman.h>

/* A kernel that ought to be released gives up after PATIENCE. One that nobody releases idles for DELAY. */
enum { N = 1 << 20, SOME = 50001, PATIENCE_MS = 4000, DELAY_MS = 30 };

PAR_FUNCTION(int, add, (int a, int b), { return a + b; });
PAR_FUNCTION(int, look_up, (int i, const int *table), { return table[i]; });

static int *x, *y, *z, *total;
static size_t *count;
static void *stream;
static par_queue *own;

static void set_up(size_t n) {
    use_primary_context();
    if (!stream) CU(StreamCreate(&stream, NON_BLOCKING));
    x = take_block(n * sizeof *x), y = take_block(n * sizeof *y), z = take_block(n * sizeof *z);
    total = take_block(sizeof *total), count = take_block(2 * sizeof *count);
    OK(fill_p(x, n, 0, USING_CUDA));
}

static void renew_queue(void *on, par_backend backend, bool async) {
    OK(par_queue_destroy(own));
    OK(par_queue_create(&own, .backend = backend, .stream = on, .async = async, .no_fallback = true));
}

static int fetch(const int *element) {
    int value;
    copy_bytes(&value, element, sizeof value);
    return value;
}

GPU_TEST(a_plain_enum_comes_after_the_legacy_stream) {
    set_up(N);
    for (par_backend backend = USING_AUTO; backend <= USING_CUDA; backend++) {
        size_t kept = 0;
        if (!par_backend_available(backend)) continue;
        OK(copy_if_p(x, N, y, par_bind(par_equal_to, 1), &kept, backend));
        start_late_fill(LEGACY_STREAM, x, N, backend == USING_CUDA ? 100 : DELAY_MS);
        OK(copy_if_p(x, N, y, par_bind(par_equal_to, 1), &kept, backend));
        EQUAL(kept, N);
        OK(fill_p(x, N, 0, USING_CUDA));
    }
}

static void check_that_a_queue_follows_its_stream(void) {
    static const par_backend backends[] = {USING_CUDA, USING_AUTO, USING_SERIAL};
    size_t n = fit(N), kept;
    set_up(n);
    void *streams[] = {stream, PER_THREAD_STREAM, LEGACY_STREAM};
    for (size_t k = 0; k < (target.memory == DEVICE ? 9 : 3); k++) {
        renew_queue(streams[k / 3], backends[k % 3], k % 2);
        /* A first call may wait for other reasons, such as loading a kernel. */
        OK(copy_if_p(x, n, y, par_bind(par_equal_to, 1), &kept, own));
        start_late_fill(streams[k / 3], x, n, DELAY_MS);
        OK(copy_if_p(x, n, y, par_bind(par_equal_to, 1), &kept, own));
        EQUAL(kept, n);
        OK(fill_p(x, n, 0, own));
    }
    OK(par_queue_wait(own));
}

GPU_TEST(a_queue_comes_after_its_stream) {
    for (memory_kind memory = PINNED; memory < MEMORY_KINDS; memory++) {
        free_arrays();
        if (use_target((test_target){USING_CUDA, 0, memory})) check_that_a_queue_follows_its_stream();
    }
}

/* After a call of some kind, *where should be `value`. */
typedef struct {
    par_status status;
    const void *where;
    int value;
} outcome;

enum { ASYNC_KINDS = 29 };

/* Each kind of call that returns once enqueued. By its turn x is all ones, and y and z count up from 0. */
static outcome enqueue(int kind) {
    const int *last = y + SOME - 1;
    switch (kind) {
    case 0: return (outcome){fill_p(y, SOME, 7, own), last, 7};
    case 1: return (outcome){transform_p(x, SOME, y, y, add, own), last, SOME};
    case 2: return (outcome){for_each_p(y, SOME, par_negate, own), last, 1 - SOME};
    case 3: return (outcome){generate_p(y, SOME, par_bind(look_up, par_table(x, SOME)), own), last, 1};
    case 4: return (outcome){iota_p(y, SOME, 5, own), last, SOME + 4};
    case 5: return (outcome){copy_p(x, SOME, y, own), last, 1};
    case 6: return (outcome){copy_p(y, SOME - 1, y + 1, own), last, SOME - 2};
    case 7: return (outcome){swap_ranges_p(x, SOME, y, own), last, 1};
    case 8: return (outcome){replace_p(y, SOME, SOME - 1, 3, own), last, 3};
    case 9: return (outcome){replace_if_p(y, SOME, par_bind(par_greater, par_scalar(x)), 3, own), last, 3};
    case 10: return (outcome){adjacent_difference_p(x, SOME, y, par_plus, own), last, 2};
    case 11: return (outcome){adjacent_difference_p(y, SOME, y, par_minus, own), last, 1};
    case 12: return (outcome){reduce_p(x, SOME, par_scalar(x), par_plus, total, own), total, SOME + 1};
    case 13: return (outcome){reduce_p(x, 0, 9, par_plus, total, own), total, 9};
    case 14: return (outcome){transform_reduce_p(x, SOME, 0, add, par_negate, total, own), total, -SOME};
    case 15: return (outcome){inner_product_p(x, SOME, x, 0, total, own), total, SOME};
    case 16: return (outcome){count_p(x, SOME, 1, count, own), count, SOME};
    case 17: return (outcome){count_if_p(y, SOME, par_bind(par_less, 11), count, own), count, 11};
    case 18: return (outcome){max_element_p(y, SOME, count, own), count, SOME - 1};
    case 19: return (outcome){minmax_element_p(y, 100, count + 1, count, own), count, 99};
    case 20: return (outcome){histogram_p(x, SOME, 0, 4, y, 4, own), y + 1, SOME};
    case 21: return (outcome){inclusive_scan_p(x, SOME, y, par_plus, own), last, SOME};
    case 22: return (outcome){exclusive_scan_p(x, SOME, y, 5, add, own), last, SOME + 4};
    case 23: return (outcome){copy_if_p(x, SOME, y, par_bind(par_greater, 0), count, own), count, SOME};
    case 24: return (outcome){sort_p(y, SOME, par_greater, own), last, 0};
    case 25: return (outcome){stable_sort_p(y, SOME, par_greater, own), y, SOME - 1};
    case 26: return (outcome){sort_by_key_p(z, SOME, y, par_greater, own), last, 0};
    case 27: return (outcome){argsort_p(z, SOME, y, par_greater, own), last, 0};
    default: return (outcome){sort_on_p(y, SOME, par_map(par_negate, z), own), last, 0};
    }
}

static void reset_arrays(void) {
    OK(fill_p(x, SOME, 0, own));
    OK(iota_p(y, SOME, 0, own));
    OK(iota_p(z, SOME, 0, own));
    OK(fill_p(total, 1, 0, own));
    OK(fill_p(count, 2, 0, own));
}

GPU_TEST(async_calls_return_before_their_work_is_done) {
    set_up(SOME);
    for (int kind = 0; kind < ASYNC_KINDS; kind++) {
        renew_queue(stream, kind % 2 ? USING_CUDA : USING_AUTO, true);
        reset_arrays();
        OK(enqueue(kind).status); /* the driver may wait for the GPU when it loads a kernel */
        reset_arrays();
        start_late_fill(stream, x, SOME, PATIENCE_MS);
        outcome o = enqueue(kind);
        bool waited = late_fill_has_finished();
        release_late_fill();
        OK(o.status);
        OK(par_queue_wait(own));
        if (waited || !late_fill_has_finished()) FAIL("call %d waited, or par_queue_wait did not", kind);
        if (fetch(o.where) != o.value) FAIL("call %d gave %d, not %d", kind, fetch(o.where), o.value);
    }
}

/* A queue's own stream comes after the legacy one. */
GPU_TEST(a_result_on_the_device_feeds_the_next_call) {
    set_up(SOME);
    renew_queue(NULL, USING_CUDA, true);
    for (int warm = 0; warm < 2; warm++) {
        OK(fill_p(x, SOME, 0, USING_CUDA));
        if (warm) start_late_fill(LEGACY_STREAM, x, SOME, PATIENCE_MS);
        OK(reduce_p(x, SOME, 0, par_plus, total, own));
        OK(transform_p(x, SOME, y, par_bind(add, par_scalar(total)), own));
        OK(exclusive_scan_p(x, SOME, z, par_scalar(y), par_plus, own));
        OK(fill_p(y, SOME, par_scalar(z + SOME - 1), own));
    }
    CHECK(!late_fill_has_finished());
    release_late_fill();
    OK(par_queue_wait(own));
    EQUAL(fetch(y + 5), 2 * SOME);
}

GPU_TEST(a_value_on_the_device_may_be_the_first_thing_that_a_call_reads) {
    size_t found = 0;
    set_up(SOME);
    OK(iota_p(x, SOME, 0, queue));
    par_trim();
    OK(find_p(x, SOME, par_scalar(x + 77), &found, queue));
    EQUAL(found, 77);
    par_trim();
    OK(find_p(par_index, SOME, par_scalar(x + 99), &found, USING_AUTO));
    EQUAL(found, 99);
}

GPU_TEST(calls_with_host_memory_wait_on_an_async_queue) {
    int sum = 0, *host = SCRATCH(int, SOME), *pinned = par_alloc_pinned(sizeof *pinned);
    set_up(SOME);
    renew_queue(stream, USING_CUDA, true);
    for (int kind = 0; kind < 6; kind++) {
        int *answer = kind / 2 == 0 ? &sum : kind / 2 == 1 ? pinned : host;
        *answer = 0;
        OK(fill_p(x, SOME, 0, own));
        start_late_fill(stream, x, SOME, kind % 2 ? DELAY_MS : 0);
        OK(answer == host ? copy_p(x, SOME, host, own) : reduce_p(x, SOME, 0, par_max, answer, own));
        CHECK(*answer == 1 && late_fill_has_finished());
    }
    par_free(pinned);
}

GPU_TEST(plain_calls_frees_and_trims_come_after_queued_work) {
    set_up(SOME);
    for (int kind = 0; kind < 7; kind++) {
        int sum = SOME, *spare = kind == 4 ? par_alloc_pinned(sizeof *spare) : par_alloc(sizeof *spare, USING_CUDA);
        renew_queue(stream, USING_CUDA, true);
        OK(fill_p(x, SOME, 0, own));
        OK(copy_p(x, SOME, y, own));
        OK(reduce_p(y, SOME, 0, par_plus, par_discard, USING_CUDA));
        start_late_fill(stream, x, SOME, DELAY_MS);
        OK(copy_p(x, SOME, y, own));
        if (kind < 3) OK(reduce_p(y, SOME, 0, par_plus, &sum, kind == 2 ? USING_CUDA : (par_backend)kind));
        if (kind == 3 || kind == 4) par_free(spare), spare = NULL;
        if (kind == 5) par_trim();
        if (kind == 6) renew_queue(NULL, USING_AUTO, false);
        if (!late_fill_has_finished() || sum != SOME) FAIL("step %d did not wait", kind);
        par_free(spare);
    }
    start_late_fill(LEGACY_STREAM, x, SOME, DELAY_MS);
    par_trim();
    CHECK(late_fill_has_finished());
}

static void *wait_in_a_trim(void *started) {
    pthread_barrier_wait(started);
    par_trim();
    return NULL;
}

GPU_TEST(a_busy_queue_holds_up_no_other) {
    pthread_t waiter;
    pthread_barrier_t started;
    void *other_stream;
    set_up(SOME);
    CU(StreamCreate(&other_stream, NON_BLOCKING));
    renew_queue(stream, USING_CUDA, true);
    OK(fill_p(y, SOME, 0, own));
    start_late_fill(stream, x, SOME, PATIENCE_MS);
    OK(copy_p(x, SOME, y, own));
    pthread_barrier_init(&started, NULL, 2);
    CHECK(pthread_create(&waiter, NULL, wait_in_a_trim, &started) == 0);
    pthread_barrier_wait(&started);
    par_status status = PAR_OK;
    for (int k = 0; k < 200 && status == PAR_OK; k++) {
        par_queue *other;
        status = par_queue_create(&other, .backend = USING_CUDA, .stream = other_stream);
        par_queue_destroy(other);
        sched_yield();
    }
    bool held_up = late_fill_has_finished();
    release_late_fill();
    pthread_join(waiter, NULL);
    pthread_barrier_destroy(&started);
    CU(StreamDestroy(other_stream));
    OK(status);
    CHECK(!held_up);
}

GPU_TEST(the_programs_work_comes_after_an_async_call_on_its_stream) {
    int last = 0;
    set_up(SOME);
    renew_queue(stream, USING_CUDA, true);
    start_late_fill(stream, x, SOME, DELAY_MS);
    OK(inclusive_scan_p(x, SOME, y, par_plus, own));
    CU(MemcpyAsync(&last, y + SOME - 1, sizeof last, stream));
    CU(StreamSynchronize(stream));
    EQUAL(last, SOME);
    renew_queue(NULL, USING_AUTO, false);
    CU(StreamSynchronize(stream)); /* it is still the program's */
}

static void *add_ones(void *slot) {
    for (int k = 0; k < 50; k++)
        if (reduce_p(x, SOME, par_scalar((int *)slot), par_plus, (int *)slot + 1, own) ||
            copy_p((int *)slot + 1, 1, (int *)slot, own))
            break;
    return NULL;
}

GPU_TEST(threads_share_an_async_queue) {
    pthread_t threads[4];
    set_up(SOME);
    void *streams[] = {NULL, stream, PER_THREAD_STREAM};
    OK(fill_p(x, SOME, 1, USING_CUDA));
    for (size_t k = 0; k < LENGTH(streams); k++) {
        renew_queue(streams[k], USING_CUDA, true);
        OK(fill_p(y, 2 * LENGTH(threads), 0, own));
        for (size_t t = 0; t < LENGTH(threads); t++) CHECK(pthread_create(&threads[t], NULL, add_ones, y + 2 * t) == 0);
        for (size_t t = 0; t < LENGTH(threads); t++) pthread_join(threads[t], NULL);
        OK(par_queue_wait(own));
        for (size_t t = 0; t < LENGTH(threads); t++) EQUAL(fetch(y + 2 * t), 50 * SOME);
    }
}

static void check_on_every_backend(int *memory, size_t n) {
    for (par_backend backend = USING_AUTO; backend <= USING_CUDA; backend++) {
        int sum;
        if (!par_backend_available(backend)) continue;
        OK(iota_p(memory, n, (int)backend, backend));
        OK(sort_p(memory + 1, n - 1, par_greater, backend));
        OK(reduce_p(memory, 2, 0, par_plus, &sum, backend));
        EQUAL(sum, 2 * (size_t)backend + n - 1);
    }
}

GPU_TEST(the_programs_own_allocations_serve_and_can_be_freed) {
    enum { ATTACH_GLOBAL = 1, BYTES = 40000, INTS = BYTES / sizeof(int) };
    int *memory[4];
    set_up(1);
    CU(MemAlloc(&memory[0], BYTES));
    CU(MemAllocManaged(&memory[1], BYTES, ATTACH_GLOBAL));
    CU(MemHostAlloc(&memory[2], BYTES, 0));
    CU(MemAllocAsync(&memory[3], BYTES, LEGACY_STREAM));
    for (size_t k = 0; k < LENGTH(memory); k++) {
        check_on_every_backend(memory[k], INTS);
        par_free(memory[k]);
        CHECK(k == 3 || !cuda_knows(memory[k])); /* the stream's pool may keep its own */
    }
    int *registered = mmap(NULL, BYTES, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    CU(MemHostRegister(registered, BYTES, 0));
    check_on_every_backend(registered, INTS);
    CU(MemHostUnregister(registered));
    munmap(registered, BYTES);
}

GPU_TEST(a_queue_names_its_gpu) {
    int devices = start_cuda(), sum;
    par_queue *made;
    set_up(1);
    REFUSED(PAR_ERROR_ARGUMENT, "no GPU", par_queue_create(&made, .backend = USING_CUDA, .device = devices));
    CHECK(!made);
    REFUSED(PAR_ERROR_ARGUMENT, ".device",
            par_queue_create(&made, .backend = USING_CUDA, .device = 1, .stream = stream));
    OK(par_queue_create(&made, .backend = USING_CUDA, .device = 0, .stream = stream));
    OK(reduce_p(par_index, 1000, 0, par_plus, &sum, made));
    OK(par_queue_destroy(made));
    EQUAL(sum, 499500);
}
