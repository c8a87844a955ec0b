/* The library's side of each comparison. ours.c is an ordinary C file, built as a user would build it. */
#ifndef BENCH_OURS_H
#define BENCH_OURS_H

#include <parallel.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct {
    uint32_t id, key;
    float x, y;
} record;

/* 10 multiplications and 10 additions. */
#define POLYNOMIAL(x)                                                                                               \
    (((((((((0.1f * x + 0.2f) * x + 0.3f) * x + 0.4f) * x + 0.5f) * x + 0.6f) * x + 0.7f) * x + 0.8f) * x + 0.9f) * \
         x +                                                                                                        \
     1.1f) * x +                                                                                                    \
        1.2f

/* A 3x3 binomial blur of the rows `up`, `mid` and `down`, at the columns l, c and r. */
#define BLUR(up, mid, down, l, c, r) (BLUR_SUM(up, mid, down, l, c, r) * 0.0625f)
#define BLUR_SUM(up, mid, down, l, c, r)                                                                        \
    ((up)[l] + 2 * (up)[c] + (up)[r] + 2 * (mid)[l] + 4 * (mid)[c] + 2 * (mid)[r] + (down)[l] + 2 * (down)[c] + \
     (down)[r])

/* A 5x5 one, around the elements that a to e point to in five rows. */
#define WIDE_BLUR(a, b, c, d, e) (BINOMIAL(ACROSS(a), ACROSS(b), ACROSS(c), ACROSS(d), ACROSS(e)) * 0x1p-8f)
#define ACROSS(at) BINOMIAL((at)[-2], (at)[-1], (at)[0], (at)[1], (at)[2])
#define BINOMIAL(a, b, c, d, e) ((a) + 4 * (b) + 6 * (c) + 4 * (d) + (e))

enum { NEW_FUNCTIONS = 4, MANDELBROT_WIDTH = 1024 };

par_status ours_fill(float *out, size_t n, float value, par_backend backend);
par_status ours_saxpy(float a, const float *x, const float *y, float *out, size_t n, par_backend backend);
par_status ours_polynomial(const float *x, float *out, size_t n, par_backend backend);

/* x[i] += k + 1, by a function that nothing else calls; k is below NEW_FUNCTIONS. */
par_status ours_new_function(int k, float *x, size_t n, par_backend backend);

/* Both give out[i] = (2 * x[i] + 1) * (2 * x[i] + 1) - 3. */
par_status ours_nested_maps(const float *x, float *out, size_t n, par_backend backend);
par_status ours_one_function(const float *x, float *out, size_t n, par_backend backend);

/* Both give out = 2 * x + 1. */
par_status ours_dense(const float *x, float *out, size_t n, par_backend backend);
par_status ours_window(const float *x, float *out, size_t width, size_t height, size_t pitch, par_backend backend);

par_status ours_blur(const float *in, float *out, size_t width, size_t height, par_backend backend);
par_status ours_wide_blur(const float *in, float *out, size_t width, size_t height, par_backend backend);
par_status ours_blur_bytes(const uint8_t *in, uint8_t *out, size_t width, size_t height, par_backend backend);

/* The iterations of each pixel of a picture of the Mandelbrot set, or their sum over each row. */
par_status ours_mandelbrot_pixels(uint32_t *out, size_t height, par_backend backend);
par_status ours_mandelbrot_rows(uint32_t *out, size_t height, par_backend backend);
uint32_t mandelbrot_pixel_directly(size_t i, size_t height);

par_status ours_sum(const float *x, size_t n, float *sum, par_backend backend);
par_status ours_sum_by_function(const float *x, size_t n, float *sum, par_backend backend);
par_status ours_min_element(const float *x, size_t n, size_t *index, par_backend backend);
par_status ours_histogram(const uint8_t *bytes, size_t n, uint32_t *counts, par_backend backend);
par_status ours_scan(const float *x, float *out, size_t n, par_backend backend);
par_status ours_scan_by_function(const float *x, float *out, size_t n, par_backend backend);

/* Keeps the elements below 0.5. */
par_status ours_copy_if(const float *x, float *out, size_t n, size_t *count, par_backend backend);

par_status ours_sort(uint32_t *keys, size_t n, par_backend backend);
par_status ours_sort_by_comparator(uint32_t *keys, size_t n, par_backend backend);
par_status ours_sort_records(record *records, size_t n, par_backend backend);
par_status ours_nth_element(uint32_t *keys, size_t n, size_t k, par_backend backend);
par_status ours_merge(const uint32_t *a, const uint32_t *b, size_t each, uint32_t *out, par_backend backend);
par_status ours_sum_by_key(const uint32_t *keys, const float *values, size_t n, uint32_t *keys_out, float *sums,
                           size_t *count, par_backend backend);
par_status ours_sum_segments(const float *x, size_t n, const uint32_t *offsets, size_t segments, float *sums,
                             par_backend backend);

#ifdef __cplusplus
}
#endif

#endif
