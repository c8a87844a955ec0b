/* The paths of the GPU's merge kernels that ordinary sizes and orders do not reach. */
#include "support/harness.h"
#include "support/random.h"

/* The widest key that a tile holds, and so the smallest tile; and a key that stays in device memory. */
PAR_CODE(typedef struct { int key, origin, rest[6]; } wide; typedef struct { int key, origin, rest[23]; } huge;);

PAR_FUNCTION(bool, wide_less, (wide a, wide b), { return a.key < b.key; });
PAR_FUNCTION(bool, huge_less, (const huge *a, const huge *b), { return a->key < b->key; });

/* Consistent only among keys whose origins agree above `level` bits, so that it fails from a chosen pass on. */
PAR_FUNCTION(bool, fickle_less, (wide a, wide b, int level), {
    if (a.origin >> level == b.origin >> level) return a.key < b.key;
    return ((unsigned)a.key * 2654435761U ^ (unsigned)b.key * 2246822519U) >> 17 & 1;
});

/* A key that a tile pads. */
PAR_CODE(typedef struct { unsigned char letters[29]; } name;);

PAR_FUNCTION(bool, name_less, (const name *a, const name *b), {
    int i = 0;
    while (i < 28 && a->letters[i] == b->letters[i]) i++;
    return a->letters[i] < b->letters[i];
});

/* More tiles than find their own cuts. */
enum { PAST_OWN_CUTS = 4000037 };

static int by_key_then_origin(const void *left, const void *right) {
    const int *a = left, *b = right;
    return a[0] != b[0] ? a[0] - b[0] : a[1] - b[1];
}

static wide *random_wides(size_t n, size_t bound) {
    wide *x = NEW(wide, n);
    for (size_t i = 0; i < n; i++) x[i] = (wide){(int)random_below(bound), (int)i, {[5] = (int)i}};
    return x;
}

static int64_t *origins_of(const wide *x, size_t n, int64_t *origins) {
    for (size_t i = 0; i < n; i++) origins[i] = x[i].origin;
    return origins;
}

static void check_sort(wide *x, size_t n) {
    int64_t *values = origins_of(x, n, NEW(int64_t, n));
    RUN(sort_by_key_p(TWIN(x), n, TWIN(values), wide_less, queue));
    qsort(x, n, sizeof *x, by_key_then_origin);
    origins_of(x, n, values);
    VERIFY();
}

/* Each element of x[first, last) came from there, once and whole. */
static void check_permutation(const wide *x, size_t first, size_t last) {
    bool *seen = memset(SCRATCH(bool, last - first), 0, last - first);
    for (size_t i = first; i < last; i++) {
        size_t at = (size_t)x[i].origin - first;
        CHECK(at < last - first && !seen[at] && x[i].rest[5] == x[i].origin);
        seen[at] = true;
    }
}

GPU_TEST(sorts_with_cuts_from_a_kernel_of_their_own) {
    size_t n = fit(PAST_OWN_CUTS);
    check_sort(random_wides(n, 5000), n);
}

GPU_TEST(tiles_that_have_settled_move_again) {
    const size_t n = fit(60001), strays[] = {0, 1, 5, 100};
    FOR_CASES(k, 2 * LENGTH(strays)) {
        wide *x = random_wides(n, 1);
        for (size_t i = 0; i < n; i++) x[i].key = (int)(k % 2 ? i : i % (n / 3 + 1));
        for (size_t i = 0; i < strays[k / 2]; i++) x[random_below(n)].key = (int)random_below(n);
        check_sort(x, n);
    }
}

GPU_TEST(a_sort_that_fails_in_any_pass_leaves_a_permutation) {
    FOR_CASES(level, 16) {
        size_t n = fit(level % 3 ? 20011 : 40009);
        wide *x = random_wides(n, n);
        int64_t *values = origins_of(x, n, NEW(int64_t, n));
        RUN(sort_by_key_p(TWIN(x), n, TWIN(values), par_bind(fickle_less, level), queue));
        FETCH(x, n);
        check_permutation(x, 0, n);
        origins_of(x, n, values);
        VERIFY();
    }
}

GPU_TEST(an_inconsistent_order_keeps_keys_in_their_segments) {
    enum { SEGMENTS = 12 };
    FOR_CASES(k, 4) {
        size_t *offsets = NEW(size_t, SEGMENTS + 1);
        offsets[0] = 0;
        for (int s = 0; s < SEGMENTS; s++) offsets[s + 1] = offsets[s] + random_below((size_t)4 << random_below(13));
        size_t n = offsets[SEGMENTS];
        wide *x = random_wides(n, n);
        RUN(segmented_sort_p(TWIN(x), n, TWIN(offsets), SEGMENTS, par_bind(fickle_less, 3 * k), queue));
        FETCH(x, n);
        for (int s = 0; s < SEGMENTS; s++) check_permutation(x, offsets[s], offsets[s + 1]);
        VERIFY();
    }
}

GPU_TEST(a_merge_of_unsorted_ranges_is_a_permutation) {
    FOR_SIZES_UP_TO(n, 70000) {
        size_t first = random_below(n + 1);
        wide *x = random_wides(n, n), *out = NEW(wide, n);
        RUN(merge_p(TWIN(x), first, TWIN(x) + first, n - first, TWIN(out), wide_less, queue));
        FETCH(out, n);
        check_permutation(out, 0, n);
        VERIFY();
    }
}

/* Two sorted halves. Each key is twice in the first, and each even key three times in the second. */
static huge *huge_halves(size_t half) {
    huge *x = NEW(huge, 2 * half);
    for (size_t i = 0; i < 2 * half; i++)
        x[i] = (huge){(int)(i < half ? i / 2 : (i - half) / 3 * 2), (int)i, {[22] = (int)i}};
    return x;
}

GPU_TEST(large_keys_merge_and_pair_by_address) {
    const size_t half = 3000;
    huge *x = huge_halves(half), *merged = NEW(huge, 2 * half), *common = NEW(huge, half / 2);
    size_t count;
    RUN(merge_p(TWIN(x), half, TWIN(x) + half, half, TWIN(merged), huge_less, queue));
    OK(set_intersection_p(TWIN(x), half, TWIN(x) + half, half, TWIN(common), huge_less, &count, queue));
    CHECK(count == half / 2);
    for (size_t i = 0; i < half / 2; i++) common[i] = x[i / 2 * 4 + i % 2];
    qsort(memcpy(merged, x, 2 * half * sizeof *x), 2 * half, sizeof *x, by_key_then_origin);
    VERIFY();
}

GPU_TEST(sets_with_cuts_from_a_kernel_of_their_own) {
    size_t n = fit(PAST_OWN_CUTS), count;
    wide *x = random_wides(n, 1), *y = random_wides(n / 2, 1), *out = NEW(wide, n - n / 2);
    for (size_t i = 0; i < n; i++) x[i].key = (int)(i / 2);
    for (size_t i = 0; i < n / 2; i++) y[i].key = (int)i;
    RUN(set_difference_p(TWIN(x), n, TWIN(y), n / 2, TWIN(out), wide_less, &count, queue));
    CHECK(count == n - n / 2);
    for (size_t i = 0; i < count; i++) out[i] = x[i < n / 2 ? 2 * i + 1 : n - 1];
    VERIFY();
}

static int by_letters(const void *left, const void *right) { return memcmp(left, right, sizeof(name)); }

GPU_TEST(keys_of_bytes_sort_and_pair) {
    size_t n = fit(20011), count;
    name *x = memset(NEW(name, n), 'a', n * sizeof *x), *common = NEW(name, n / 2);
    for (size_t i = 0; i < 2 * n; i++) x[i / 2].letters[random_below(sizeof *x)] = 'b';
    RUN(sort_p(TWIN(x), n, name_less, queue));
    OK(set_intersection_p(TWIN(x), n, TWIN(x) + n / 4, n / 2, TWIN(common), name_less, &count, queue));
    CHECK(count == n / 2);
    qsort(x, n, sizeof *x, by_letters);
    memcpy(common, x + n / 4, count * sizeof *x);
    VERIFY();
}
