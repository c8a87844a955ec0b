#include "ours.h"

PAR_FUNCTION(float, saxpy, (float x, float y, float a), { return a * x + y; });
PAR_FUNCTION(float, polynomial, (float x), { return POLYNOMIAL(x); });
PAR_FUNCTION(float, stretch, (float x), { return 2 * x + 1; });
PAR_FUNCTION(float, square, (float x), { return x * x; });
PAR_FUNCTION(float, lower, (float x), { return x - 3; });
PAR_FUNCTION(float, all_three, (float x), { return (2 * x + 1) * (2 * x + 1) - 3; });
PAR_FUNCTION(float, blur, (const float *at, ptrdiff_t row), { return BLUR(at - row, at, at + row, -1, 0, 1); });
PAR_FUNCTION(float, wide_blur, (const float *at, ptrdiff_t row), { return WIDE_BLUR(at - 2 * row, at - row, at, at + row, at + 2 * row);
});
PAR_FUNCTION(uint8_t, blur_bytes, (const uint8_t *at, ptrdiff_t row), { return (uint8_t)(BLUR_SUM(at - row, at, at + row, -1, 0, 1) / 16);
});
PAR_FUNCTION(float, add, (float a, float b), { return a + b; });
PAR_FUNCTION(bool, below_half, (float x), { return x < 0.5f; });
PAR_FUNCTION(bool, before, (uint32_t a, uint32_t b), { return a < b; });

PAR_FUNCTION(float, add_1, (float x), { return x + 1; });
PAR_FUNCTION(float, add_2, (float x), { return x + 2; });
PAR_FUNCTION(float, add_3, (float x), { return x + 3; });
PAR_FUNCTION(float, add_4, (float x), { return x + 4; });

PAR_FUNCTION(uint32_t, mandelbrot_pixel, (size_t i, size_t width, size_t height), {
    size_t column = i % width, row = i / width;
    float re = 3 * (float)column / (float)width - 2, im = 3 * (float)row / (float)height - 1.5f, x = 0, y = 0;
    uint32_t steps = 0;
    for (; steps < 200 && x * x + y * y <= 4; steps++) {
        float next = x * x - y * y + re;
        y = 2 * x * y + im;
        x = next;
    }
    return steps;
});

PAR_FUNCTION(uint32_t, mandelbrot_row, (size_t row, size_t width, size_t height), {
    uint32_t steps = 0;
    for (size_t column = 0; column < width; column++) steps += mandelbrot_pixel(row * width + column, width, height);
    return steps;
});

par_status ours_fill(float *out, size_t n, float value, par_backend backend) { return fill_p(out, n, value, backend); }

par_status ours_saxpy(float a, const float *x, const float *y, float *out, size_t n, par_backend backend) {
    return transform_p(x, n, y, out, par_bind(saxpy, a), backend);
}

par_status ours_polynomial(const float *x, float *out, size_t n, par_backend backend) {
    return transform_p(x, n, out, polynomial, backend);
}

par_status ours_new_function(int k, float *x, size_t n, par_backend backend) {
    float (*const functions[NEW_FUNCTIONS])(float) = {add_1, add_2, add_3, add_4};
    return transform_p(x, n, x, functions[k], backend);
}

par_status ours_nested_maps(const float *x, float *out, size_t n, par_backend backend) {
    return copy_p(par_map(lower, par_map(square, par_map(stretch, x))), n, out, backend);
}

par_status ours_one_function(const float *x, float *out, size_t n, par_backend backend) {
    return transform_p(x, n, out, all_three, backend);
}

par_status ours_dense(const float *x, float *out, size_t n, par_backend backend) {
    return transform_p(x, n, out, stretch, backend);
}

par_status ours_window(const float *x, float *out, size_t width, size_t height, size_t pitch, par_backend backend) {
    return transform_p(par_rect(x, width, pitch), width * height, par_rect(out, width, pitch), stretch, backend);
}

par_status ours_blur(const float *in, float *out, size_t width, size_t height, par_backend backend) {
    return stencil_p(in, width, height, out, 1, PAR_EDGE_CLAMP, blur, backend);
}

par_status ours_wide_blur(const float *in, float *out, size_t width, size_t height, par_backend backend) {
    return stencil_p(in, width, height, out, 2, PAR_EDGE_CLAMP, wide_blur, backend);
}

par_status ours_blur_bytes(const uint8_t *in, uint8_t *out, size_t width, size_t height, par_backend backend) {
    return stencil_p(in, width, height, out, 1, PAR_EDGE_CLAMP, blur_bytes, backend);
}

par_status ours_mandelbrot_pixels(uint32_t *out, size_t height, par_backend backend) {
    size_t width = MANDELBROT_WIDTH;
    return generate_p(out, width * height, par_bind(mandelbrot_pixel, width, height), backend);
}

par_status ours_mandelbrot_rows(uint32_t *out, size_t height, par_backend backend) {
    size_t width = MANDELBROT_WIDTH;
    return generate_p(out, height, par_bind(mandelbrot_row, width, height), backend);
}

uint32_t mandelbrot_pixel_directly(size_t i, size_t height) { return mandelbrot_pixel(i, MANDELBROT_WIDTH, height); }

par_status ours_sum(const float *x, size_t n, float *sum, par_backend backend) {
    return reduce_p(x, n, 0, par_plus, sum, backend);
}

par_status ours_sum_by_function(const float *x, size_t n, float *sum, par_backend backend) {
    return reduce_p(x, n, 0, add, sum, backend);
}

par_status ours_min_element(const float *x, size_t n, size_t *index, par_backend backend) {
    return min_element_p(x, n, index, backend);
}

par_status ours_histogram(const uint8_t *bytes, size_t n, uint32_t *counts, par_backend backend) {
    return histogram_p(bytes, n, 0, 256, counts, 256, backend);
}

par_status ours_scan(const float *x, float *out, size_t n, par_backend backend) {
    return inclusive_scan_p(x, n, out, par_plus, backend);
}

par_status ours_scan_by_function(const float *x, float *out, size_t n, par_backend backend) {
    return inclusive_scan_p(x, n, out, add, backend);
}

par_status ours_copy_if(const float *x, float *out, size_t n, size_t *count, par_backend backend) {
    return copy_if_p(x, n, out, below_half, count, backend);
}

par_status ours_sort(uint32_t *keys, size_t n, par_backend backend) { return sort_p(keys, n, backend); }

par_status ours_sort_by_comparator(uint32_t *keys, size_t n, par_backend backend) {
    return sort_p(keys, n, before, backend);
}

par_status ours_sort_records(record *records, size_t n, par_backend backend) {
    return sort_on_p(records, n, par_field(records, key), backend);
}

par_status ours_nth_element(uint32_t *keys, size_t n, size_t k, par_backend backend) {
    return nth_element_p(keys, n, k, backend);
}

par_status ours_merge(const uint32_t *a, const uint32_t *b, size_t each, uint32_t *out, par_backend backend) {
    return merge_p(a, each, b, each, out, backend);
}

par_status ours_sum_by_key(const uint32_t *keys, const float *values, size_t n, uint32_t *keys_out, float *sums,
                           size_t *count, par_backend backend) {
    return reduce_by_key_p(keys, n, values, keys_out, sums, par_plus, count, backend);
}

par_status ours_sum_segments(const float *x, size_t n, const uint32_t *offsets, size_t segments, float *sums,
                             par_backend backend) {
    return segmented_reduce_p(x, n, offsets, segments, sums, 0, par_plus, backend);
}
