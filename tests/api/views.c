#include "trials/trial.h"

#include <sys/mman.h>
#include <unistd.h>

// clang-format off
PAR_CODE(
    typedef struct __attribute__((packed)) { char tag; double value; short count; } packed;
    typedef struct { char tag; double value; short count; } padded;
);
// clang-format on

PAR_FUNCTION(int, mix, (int a, int b, int64_t i), { return a * 3 - b + (int)i; });
PAR_FUNCTION(void, add_to, (int x, int *total), { *total += x; });
PAR_FUNCTION(void, bump_packed, (packed *p), { p->tag++, p->value *= 2, p->count--; });
PAR_FUNCTION(void, bump_padded, (padded *p), { p->tag++, p->value *= 2, p->count--; });
PAR_FUNCTION(void, halve, (double *x), { *x /= 2; });

/* The trials cover strides and windows of small sizes; these cross threads and chunks. */
TEST(copies_between_every_pair_of_layouts) {
    FOR_CASES(k, COMPUTED * COMPUTED) {
        size_t n = k % 3 ? fit(3001) : MANY;
        sequence x = new_sequence(I32, n, (layout)(k / COMPUTED)), out = new_sequence(I32, n, (layout)(k % COMPUTED));
        for (size_t i = 0; i < n; i++) *(int *)element_of(x, i) = (int)i;
        RUN(transform_p(view_of(x), n, view_of(out), par_negate, queue));
        for (size_t i = 0; i < n; i++) *(int *)element_of(out, i) = -(int)i;
        VERIFY();
    }
}

TEST(strides_go_either_way_or_stand_still) {
    int *x = ARRAY(int, 1, 2, 3, 4, 5), *out = ARRAY(int, 0, 0, 0, 0, 0);
    RUN(copy_p(par_stride(TWIN(x) + 4, -2), 3, TWIN(out), queue));
    EXPECT(out, 5, 3, 1, 0, 0);
    RUN(copy_p(par_stride(TWIN(x) + 1, 0), 2, par_stride(TWIN(out) + 4, -3), queue));
    EXPECT(out, 5, 2, 1, 0, 2);
}

TEST(a_window_may_end_in_a_part_of_a_row) {
    int *image = ARRAY(int, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0);
    RUN(iota_p(par_rect(TWIN(image) + 1, 2, 4), 5, 1, queue));
    EXPECT(image, 0, 1, 2, 0, 0, 3, 4, 0, 0, 5);
    RUN(iota_p(par_rect_bytes(TWIN(image) + 8, 2, -4 * (ptrdiff_t)sizeof *image), 5, 11, queue));
    EXPECT(image, 15, 1, 2, 0, 13, 14, 4, 0, 11, 12);
}

TEST(rows_that_are_only_read_may_overlap) {
    int *x = ARRAY(int, 1, 2, 3, 4), *out = NEW(int, 6);
    RUN(copy_p(par_rect(TWIN(x), 3, 1), 6, TWIN(out), queue));
    EXPECT(out, 1, 2, 3, 2, 3, 4);
    RUN(copy_p(par_rect(TWIN(x), 2, 0), 6, TWIN(out), queue));
    EXPECT(out, 1, 2, 1, 2, 1, 2);
}

TEST(a_pitch_in_bytes_need_not_hold_whole_elements) {
    enum { WIDTH = 37, PITCH = WIDTH * sizeof(interval) + 4 };
    size_t n = MANY;
    int *image = NEW(int, (n / WIDTH + 1) * PITCH / sizeof(int));
    interval *x = unit_intervals(n);
    RUN(copy_p(TWIN(x), n, par_rect_bytes((interval *)TWIN(image), WIDTH, PITCH), queue));
    for (size_t i = 0; i < n; i++) ((interval *)(image + i / WIDTH * PITCH / sizeof(int)))[i % WIDTH] = x[i];
    VERIFY();
}

TEST(rows_may_be_longer_than_a_chunk) {
    size_t width = MANY, pitch = width + 3, n = 2 * width + 5;
    int *image = counting_ints(3 * pitch);
    RUN(for_each_p(par_rect(TWIN(image), width, pitch), n, par_negate, queue));
    for (size_t i = 0; i < n; i++) image[i / width * pitch + i % width] *= -1;
    VERIFY();
}

/* The pages between the rows are read-only, so even a write that changed nothing would fault. */
BACKEND_TEST(host_bytes_outside_a_view_are_never_written) {
    size_t page = (size_t)getpagesize(), width = page / sizeof(int), rows = MANY / width + 1, n = rows * width;
    int *image = take_fenced_block(2 * rows * page);
    for (size_t y = 0; y < rows; y++) CHECK(mprotect(image + (2 * y + 1) * width, page, PROT_READ) == 0);
    par_view window = par_rect(image, width, 2 * width), column = par_stride(image + width - 1, 2 * width);
    RUN(iota_p(window, n, 0, queue));
    RUN(reverse_p(window, n, queue));
    RUN(sort_p(window, n, queue));
    RUN(for_each_p(column, rows, par_negate, queue));
    for (size_t i = 0; i < n; i++) EQUAL(image[2 * i - i % width], (i + 1) % width ? (int)i : -(int)i);
}

BACKEND_TEST(inputs_may_lie_in_read_only_memory) {
    static const int fixed[] = {1, 2, 3, 4};
    int *out = NEW(int, 8);
    /* Without the const, only the algorithm says what is written. */
    RUN(merge_p((int *)fixed, 4, (int *)fixed, 4, TWIN(out), queue));
    EXPECT(out, 1, 1, 2, 2, 3, 3, 4, 4);
    RUN(gather_p((int *)fixed, 3, (int *)fixed, 4, TWIN(out), queue));
    EXPECT(out, 2, 3, 4);
}

TEST(fields_of_one_array_do_not_overlap) {
    FOR_SIZES_UP_TO(n, 300000) {
        record *x = random_records(n, 1000, 0), *twin = TWIN(x);
        RUN(transform_p(par_field(twin, key), n, par_field(twin, id), par_field(twin, weight), par_minus, queue));
        OK(swap_ranges_p(par_field(twin, key), n, par_field(twin, id), queue));
        for (size_t i = 0; i < n; i++) x[i] = (record){x[i].id, x[i].key, x[i].key - x[i].id};
        VERIFY();
    }
}

TEST(windows_of_one_image_do_not_overlap) {
    enum { PITCH = 101, WIDTH = 50 };
    size_t rows = MANY / PITCH + 1;
    int *image = counting_ints(rows * PITCH), *twin = TWIN(image);
    RUN(copy_p(par_rect(twin, WIDTH, PITCH), rows * WIDTH, par_rect(twin + WIDTH, WIDTH, PITCH), queue));
    for (size_t y = 0; y < rows; y++) memcpy(image + y * PITCH + WIDTH, image + y * PITCH, WIDTH * sizeof *image);
    VERIFY();
}

TEST(odd_and_even_elements_do_not_overlap) {
    int *x = ARRAY(int, 1, 0, 2, 0, 3, 0);
    RUN(inclusive_scan_p(par_stride(TWIN(x), 2), 3, par_stride(TWIN(x) + 1, 2), par_plus, queue));
    EXPECT(x, 1, 1, 2, 3, 3, 6);
}

TEST(packed_and_padded_structs_keep_their_layouts) {
    size_t n = fit(1001);
    packed *tight = NEW(packed, n);
    padded *loose = NEW(padded, n);
    for (size_t i = 0; i < n; i++) {
        tight[i] = (packed){'a', (double)i, (short)i};
        loose[i].tag = 'a', loose[i].value = (double)i, loose[i].count = (short)i;
    }
    RUN(for_each_p(TWIN(tight), n, bump_packed, queue));
    OK(for_each_p(TWIN(loose), n, bump_padded, queue));
    FETCH(loose, n);
    for (size_t i = 0; i < n; i++) {
        bump_packed(&tight[i]);
        CHECK(loose[i].tag == 'b' && loose[i].value == 2.0 * (double)i && loose[i].count == (int)i - 1);
    }
    VERIFY();
}

TEST(a_field_may_be_misaligned) {
    size_t n = fit(40001);
    packed *x = NEW(packed, n);
    double *sum = NEW(double, 1);
    RUN(iota_p(par_field(TWIN(x), value), n, 0, queue));
    OK(for_each_p(par_field(TWIN(x), value), n, halve, queue));
    OK(reverse_p(par_field(TWIN(x), value), n, queue));
    OK(reduce_p(par_field(TWIN(x), value), n, 0, par_plus, TWIN(sum), queue));
    for (size_t i = 0; i < n; i++) x[i].value = (double)(n - 1 - i) / 2;
    EXPECT(sum, (double)(n * (n - 1)) / 4);
}

TEST(a_value_or_an_index_stands_for_an_array) {
    int *out = NEW(int, 3), *ten = ARRAY(int, 10);
    RUN(transform_p(100, 3, par_index, TWIN(out), par_minus, queue));
    EXPECT(out, 100, 99, 98);
    RUN(transform_p(par_index, 3, par_scalar(TWIN(ten)), TWIN(out), par_multiplies, queue));
    EXPECT(out, 0, 10, 20);
}

TEST(maps_nest) {
    FOR_SIZES(n) {
        int *x = random_ints(n, 1000), *y = random_ints(n, 1000), *a = TWIN(x), *b = TWIN(y);
        RUN(copy_p(par_map(mix, par_map(par_max, a, par_map(par_negate, b)), par_map(mix, b, 7, 0), par_index), n, a,
                   queue));
        for (size_t i = 0; i < n; i++) x[i] = mix(x[i] > -y[i] ? x[i] : -y[i], mix(y[i], 7, 0), (int64_t)i);
        VERIFY();
    }
}

TEST(a_bound_view_is_written_back) {
    size_t n = MANY;
    int *x = random_ints(n, 1000);
    record *totals = random_records(n, 1000, 0);
    RUN(for_each_p(TWIN(x), n, par_bind(add_to, par_field(TWIN(totals), key)), queue));
    for (size_t i = 0; i < n; i++) totals[i].key += x[i];
    VERIFY();
}

/* The scope of the values has ended, and the scalar has changed, by the time that they are used. */
TEST(kept_views_and_functors_last) {
    int *x = ARRAY(int, 1, 2, 3), *scale = ARRAY(int, 0), *out = NEW(int, 3);
    par_view view;
    par_functor functor;
    {
        int offset = 10;
        par_view inner = par_keep(par_map(par_plus, TWIN(x), offset));
        view = case_view(par_keep(par_map(par_multiplies, inner, par_scalar(TWIN(scale)))));
        functor = case_functor(par_keep(par_bind(mix, offset, par_index)));
        par_release(inner);
    }
    *scale = 2;
    RUN(transform_p(view, 3, TWIN(out), functor, queue));
    EXPECT(out, 56, 63, 70);
    *scale = 0;
    RUN(transform_p(view, 3, TWIN(out), functor, queue));
    EXPECT(out, -10, -9, -8);
}

TEST(outputs_and_results_may_be_discarded) {
    int *x = ARRAY(int, 2, 1, 1, 3), *out = NEW(int, 3);
    size_t *count = NEW(size_t, 1);
    RUN(copy_if_p(TWIN(x), 4, par_discard, is_marked, TWIN(count), queue));
    EXPECT(count, 2);
    RUN(partition_copy_p(TWIN(x), 4, par_discard, TWIN(out), is_marked, par_discard, queue));
    EXPECT(out, 1, 1);
    RUN(minmax_element_p(TWIN(x), 4, par_discard, TWIN(count), queue));
    EXPECT(count, 3);
    RUN(reduce_by_key_p(TWIN(x), 4, 5, par_discard, TWIN(out), par_plus, par_discard, queue));
    EXPECT(out, 5, 10, 5);
    RUN(reduce_by_key_p(TWIN(x), 4, TWIN(x), TWIN(out), par_discard, par_plus, TWIN(count), queue));
    EXPECT(out, 2, 1, 3);
    RUN(set_intersection_p(TWIN(x) + 1, 3, TWIN(x) + 2, 2, par_discard, TWIN(count), queue));
    EXPECT(count, 2);
    RUN(inclusive_scan_p(TWIN(x), 4, par_discard, par_plus, queue));
    RUN(reduce_p(TWIN(x), 4, 0, par_plus, par_discard, queue));
    VERIFY();
}
