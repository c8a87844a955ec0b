#include "trial.h"

#include "../measure.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    void *memory;
    size_t bytes;
} buffer;

/* Device results are checked in the host's working buffers. */
static buffer inputs[ARRAYS], working[MEMORY_KINDS][ARRAYS];

static const char no_memory[] = "there is no memory for arrays of this size";

static void release(buffer *b, memory_kind kind) {
    (kind == HOST ? free : par_free)(b->memory);
    *b = (buffer){0};
}

static void *reserve(buffer *b, memory_kind kind, size_t bytes) {
    if (bytes <= b->bytes) return b->memory;
    release(b, kind);
    b->memory = kind == HOST ? malloc(bytes) : kind == PINNED ? par_alloc_pinned(bytes) : par_alloc(bytes, USING_CUDA);
    if (b->memory) b->bytes = bytes;
    return b->memory;
}

void end_trials(void) {
    for (array_role r = FIRST; r < ARRAYS; r++) {
        release(&inputs[r], HOST);
        for (memory_kind kind = HOST; kind < MEMORY_KINDS; kind++) release(&working[kind][r], kind);
    }
}

static size_t bytes_of(const bench_trial *trial, array_role r) {
    return (trial->input.n > BINS ? trial->input.n : BINS) * (r == INDEX ? sizeof(uint32_t) : trial->type->size);
}

static bool is_input(const bench_case *test, array_role r) {
    return test->contents[r] != UNUSED && test->contents[r] != WRITTEN;
}
static bool is_output(const bench_case *test, array_role r) {
    return test->contents[r] == WRITTEN || test->rewrites >> r & 1;
}

const char *prepare_trial(bench_trial *trial, const bench_type *type, const bench_case *test, size_t n) {
    size_t height = (size_t)sqrt((double)n);
    while (n % height) height--;
    *trial = (bench_trial){type, test, {.n = n, .height = height, .segments = n / MEAN_SEGMENT + 1}};
    for (array_role r = FIRST; r < ARRAYS; r++) {
        if (!is_input(test, r)) continue;
        if (!(trial->input.arrays[r] = reserve(&inputs[r], HOST, bytes_of(trial, r)))) return no_memory;
        if (type->generate(inputs[r].memory, &trial->input, test->contents[r], r + 1) != PAR_OK)
            return par_last_error();
    }
    return NULL;
}

typedef struct {
    const bench_trial *trial;
    par_backend backend;
    bench_data data;
    par_status status; /* the first failure */
} attempt;

static void note(attempt *a, par_status status) {
    if (a->status == PAR_OK) a->status = status;
}

static void load(attempt *a, array_role r) {
    const uint8_t *from = a->trial->input.arrays[r];
    uint8_t *to = a->data.arrays[r];
    size_t bytes = bytes_of(a->trial, r);
    note(a, from ? copy_p(from, bytes, to, a->backend) : fill_p(to, bytes, 0xA5, a->backend));
}

static void reset(void *context) {
    attempt *a = context;
    for (array_role r = FIRST; r < ARRAYS; r++)
        if (is_output(a->trial->test, r)) load(a, r);
    a->data.count = SIZE_MAX;
    memset(a->data.value, 0xA5, a->trial->type->size);
}

static bool run(void *context) {
    attempt *a = context;
    note(a, a->trial->test->run(&a->data, a->backend));
    return a->status == PAR_OK;
}

static bool fetch_outputs(attempt *a) {
    for (array_role r = FIRST; r < ARRAYS; r++) {
        if (!is_output(a->trial->test, r)) continue;
        size_t bytes = bytes_of(a->trial, r);
        uint8_t *on_host = reserve(&working[HOST][r], HOST, bytes);
        if (!on_host) return false;
        note(a, copy_p((uint8_t *)a->data.arrays[r], bytes, on_host, a->backend));
        a->data.arrays[r] = on_host;
    }
    return true;
}

const char *run_trial(const bench_trial *trial, bench_target target, double budget, double *seconds) {
    const bench_case *test = trial->test;
    _Alignas(double) unsigned char value[sizeof(double)];
    attempt a = {trial, target.backend, trial->input, PAR_OK};
    a.data.value = value;
    for (array_role r = FIRST; r < ARRAYS; r++) {
        if (test->contents[r] == UNUSED || (target.memory == HOST && !is_output(test, r))) continue;
        if (!(a.data.arrays[r] = reserve(&working[target.memory][r], target.memory, bytes_of(trial, r))))
            return no_memory;
        if (!is_output(test, r)) load(&a, r);
    }

    *seconds = bench_median(&(bench_task){reset, run, &a, test->rewrites != 0, false}, budget);
    if (a.status == PAR_OK && target.memory == DEVICE && !fetch_outputs(&a)) return no_memory;
    if (a.status != PAR_OK) return par_last_error();
    return test->is_right(&trial->input, &a.data) ? NULL : "the result is wrong";
}
