/* Ranges past 2^32 elements. They need 9 GiB of the target's memory, and the sort 5 more. */
#include "support/harness.h"

#define GIB ((size_t)1 << 30)

static const size_t n = 4 * GIB + 5;

/* These are too large to mirror, so only the targets that differ in their code take them, with all threads. */
#define LARGE_TEST(name)                                                    \
    static void name##_body(void);                                          \
    TEST_WITH_REACH(name, MAIN_TARGETS) {                                   \
        CHECK(use_target((test_target){target.backend, 0, target.memory})); \
        name##_body();                                                      \
    }                                                                       \
    static void name##_body(void)

/* Two blocks of n bytes serve all tests, since the first touch of their pages can take longer than a test. */
static uint8_t *block(int k) {
    static uint8_t *blocks[MEMORY_KINDS][2];
    uint8_t **kept = &blocks[target.memory][k];
    if (!*kept) *kept = par_alloc(n, target.memory == DEVICE ? USING_CUDA : USING_SERIAL);
    if (!*kept) FAIL("%s", par_last_error());
    return *kept;
}

static uint8_t byte_at(const uint8_t *x) {
    uint8_t byte;
    copy_bytes(&byte, x, 1);
    return byte;
}

static void set_byte(uint8_t *x, uint8_t byte) { copy_bytes(x, &byte, 1); }

/* x[i] is start + i * step, modulo 256. */
static void check_bytes(const uint8_t *x, size_t count, size_t start, size_t step) {
    enum { BLOCK = 4 << 20 };
    uint8_t *wanted = SCRATCH(uint8_t, BLOCK), *copy = SCRATCH(uint8_t, BLOCK);
    for (size_t i = 0; i < BLOCK; i++) wanted[i] = (uint8_t)(start + i * step);
    for (size_t at = 0; at < count; at += BLOCK) {
        size_t length = count - at < BLOCK ? count - at : BLOCK;
        if (target.memory == DEVICE) copy_bytes(copy, x + at, length);
        if (memcmp(target.memory == DEVICE ? copy : x + at, wanted, length) != 0) FAIL("the block at %zu is wrong", at);
    }
}

static uint8_t *ones(void) {
    uint8_t *x = block(0);
    RUN(fill_p(x, x + n, 1, queue));
    return x;
}

LARGE_TEST(counts_and_finds) {
    uint8_t *x = ones();
    const size_t sizes[] = {2137502016, 2 * GIB - 1, 2 * GIB, n};
    size_t found, counts[2];
    for (size_t k = 0; k < LENGTH(sizes); k++) {
        RUN(count_p(x, sizes[k], 1, &found, queue));
        EQUAL(found, sizes[k]);
    }
    set_byte(x + n - 2, 7);
    RUN(reduce_p(x, n, 0, par_plus, &found, queue));
    EQUAL(found, n + 6);
    RUN(find_p(x, n, 7, &found, queue));
    EQUAL(found, n - 2);
    RUN(max_element_p(x, n, &found, queue));
    EQUAL(found, n - 2);
    RUN(histogram_p(x, n, 0, 8, counts, 2, queue));
    CHECK(counts[0] == n - 1 && counts[1] == 1);
}

LARGE_TEST(selects) {
    size_t length = 4 * GIB + 3, count;
    uint8_t *x = ones(), *out = block(1);
    RUN(fill_p(out, length, 0, queue));
    set_byte(x, 0), set_byte(x + length - 1, 7), set_byte(out + length - 1, 9);
    RUN(copy_if_p(x, length, out, par_bind(par_not_equal_to, 0), &count, queue));
    EQUAL(count, 4294967298);
    check_bytes(out, count - 1, 1, 0);
    CHECK(byte_at(out + count - 1) == 7 && byte_at(out + count) == 9);
}

LARGE_TEST(scans_and_transforms) {
    uint8_t *x = ones();
    RUN(inclusive_scan_p(x, n, x, par_plus, queue));
    RUN(for_each_p(x, n, par_negate, queue));
    check_bytes(x, n, 255, 255);
}

PAR_FUNCTION(uint8_t, gib_of, (int64_t i), { return (uint8_t)(i >> 30); });

LARGE_TEST(indices_have_64_bits) {
    uint8_t *x = block(0), picked[2];
    const size_t places[] = {2 * GIB + 1, n - 1};
    size_t found;
    RUN(generate_p(x, n, gib_of, queue));
    for (size_t k = 0; k < 5; k++) check_bytes(x + k * GIB, k < 4 ? GIB : 5, k, 0);
    if (scratch_is_capped() && target.memory == HOST) return;
    RUN(gather_p(places, 2, x, n, picked, queue));
    CHECK(picked[0] == 2 && picked[1] == 4);
    RUN(lower_bound_p(x, n, picked + 1, 1, &found, queue));
    EQUAL(found, 4 * GIB);
}

LARGE_TEST(sorts) {
    uint8_t *x = ones();
    set_byte(x, 7), set_byte(x + n - 1, 0);
    RUN(sort_p(x, n, queue));
    check_bytes(x + 1, n - 2, 1, 0);
    CHECK(byte_at(x) == 0 && byte_at(x + n - 1) == 7);
}

LARGE_TEST(a_keyed_scan_writes_over_its_keys) {
    size_t length = 1 << 26;
    int *keys = NEW(int, length);
    for (size_t i = 0; i < length; i++) keys[i] = 1;
    RUN(exclusive_scan_by_key_p(TWIN(keys), length, 1, TWIN(keys), 0, par_plus, queue));
    for (size_t i = 0; i < length; i++) keys[i] = (int)i;
    VERIFY();
}

LARGE_TEST(a_float_sum_passes_2_to_the_24) {
    size_t length = 1 << 25;
    float *x = take_block(length * sizeof *x), sum;
    RUN(fill_p(x, length, 1, queue));
    RUN(reduce_p(x, length, 0, par_plus, &sum, queue));
    EQUAL(sum, 33554432);
}
