/* Plain OpenMP loops for the work of grids.hpp, as a careful programmer would write them. Where the best way depends on
 * the shape, there are two. */
#ifndef BENCH_GRID_LOOPS_HPP
#define BENCH_GRID_LOOPS_HPP

#include "grids.hpp"

#include <omp.h>

/* Gives each thread one stretch of [0, n), as f(thread, first, end). Stretches start at multiples of `unit`. */
template <class F> void share_out(size_t n, size_t unit, F f) {
#pragma omp parallel
    {
        auto thread = static_cast<size_t>(omp_get_thread_num()), threads = static_cast<size_t>(omp_get_num_threads());
        size_t units = (n + unit - 1) / unit;
        f(thread, std::min(n, units * thread / threads * unit), std::min(n, units * (thread + 1) / threads * unit));
    }
}

/* A row of values for each thread, on cache lines of its own. */
template <class T> struct PerThread {
    size_t threads = static_cast<size_t>(omp_get_max_threads()), pitch;
    std::vector<T> values;

    explicit PerThread(size_t width) : pitch(width + 128), values(threads * pitch) {}
    T *operator[](size_t thread) { return &values[thread * pitch]; }
};

template <class T> constexpr size_t per_cache_line = 64 / sizeof(T);

template <bool simd, class T> void sum_rows(const T *in, Lines m, T *out) {
#pragma omp parallel for
    for (size_t y = 0; y < m.height; y++) {
        const T *row = in + y * m.width;
        T sum = 0;
        if constexpr (simd) {
#pragma omp simd reduction(+ : sum)
            for (size_t x = 0; x < m.width; x++) sum += row[x];
        } else {
            for (size_t x = 0; x < m.width; x++) sum += row[x];
        }
        out[y] = sum;
    }
}

/* sums[x] = the sum of column x, in a block of `width` by `height`. */
template <class T>
void sum_block(const T *__restrict in, size_t pitch, size_t width, size_t height, T *__restrict sums) {
    std::fill_n(sums, width, 0);
    for (size_t y = 0; y < height; y++)
        for (size_t x = 0; x < width; x++) sums[x] += in[y * pitch + x];
}

/* Long rows are cut into pieces, so that what a thread keeps for its columns stays in its cache. */
template <class T, class F> void by_strips(Lines m, F f) {
    constexpr size_t piece = 4096;
    share_out(m.width, per_cache_line<T>, [&](size_t, size_t first, size_t end) {
        for (size_t x = first; x < end; x += piece) f(x, std::min(piece, end - x));
    });
}

template <class T> void sum_columns_by_strips(const T *in, Lines m, T *out) {
    by_strips<T>(m, [&](size_t x, size_t width) { sum_block(in + x, m.width, width, m.height, out + x); });
}

template <class T> PerThread<T> sum_bands(const T *in, Lines m) {
    PerThread<T> sums(m.width);
    share_out(m.height, 1, [&](size_t thread, size_t first, size_t end) {
        sum_block(in + first * m.width, m.width, m.width, end - first, sums[thread]);
    });
    return sums;
}

template <class T> void sum_columns_by_bands(const T *in, Lines m, T *out) {
    PerThread<T> sums = sum_bands(in, m);
    sum_block(sums[0], sums.pitch, m.width, sums.threads, out);
}

template <bool simd, class T> void find_row_minima(const T *in, Lines m, uint32_t *out) {
#pragma omp parallel for
    for (size_t y = 0; y < m.height; y++) {
        const T *row = in + y * m.width;
        T least = row[0];
        size_t place = 0;
        if constexpr (simd) {
#pragma omp simd reduction(min : least)
            for (size_t x = 0; x < m.width; x++) least = row[x] < least ? row[x] : least;
            while (row[place] != least) place++;
        } else {
            for (size_t x = 1; x < m.width; x++)
                if (row[x] < least) least = row[x], place = x;
        }
        out[y] = static_cast<uint32_t>(place);
    }
}

/* The least of each of `width` columns in the rows from `first` up to `end`, and its row. */
template <class T>
void find_block_minima(const T *__restrict in, size_t pitch, size_t width, size_t first, size_t end,
                       T *__restrict least, uint32_t *__restrict rows) {
    std::copy_n(in + first * pitch, width, least);
    std::fill_n(rows, width, static_cast<uint32_t>(first));
    for (size_t y = first + 1; y < end; y++)
        for (size_t x = 0; x < width; x++) {
            T value = in[y * pitch + x];
            bool lower = value < least[x];
            least[x] = lower ? value : least[x];
            rows[x] = lower ? static_cast<uint32_t>(y) : rows[x];
        }
}

template <class T> void find_column_minima_by_strips(const T *in, Lines m, uint32_t *out) {
    by_strips<T>(m, [&](size_t x, size_t width) {
        std::vector<T> least(width);
        find_block_minima(in + x, m.width, width, 0, m.height, least.data(), out + x);
    });
}

template <class T> void find_column_minima_by_bands(const T *in, Lines m, uint32_t *out) {
    PerThread<T> least(m.width);
    PerThread<uint32_t> rows(m.width);
    share_out(m.height, 1, [&](size_t thread, size_t first, size_t end) {
        find_block_minima(in, m.width, m.width, first, end, least[thread], rows[thread]);
    });
    for (size_t x = 0; x < m.width; x++) {
        size_t best = 0;
        for (size_t thread = 1; thread < least.threads; thread++)
            if (least[thread][x] < least[best][x]) best = thread;
        out[x] = rows[best][x];
    }
}

template <bool exclusive, class T> void scan_rows(const T *__restrict in, Lines m, T *__restrict out) {
#pragma omp parallel for
    for (size_t y = 0; y < m.height; y++) {
        T sum = 0;
        for (size_t i = y * m.width; i < (y + 1) * m.width; i++) {
            if (exclusive) out[i] = sum;
            sum += in[i];
            if (!exclusive) out[i] = sum;
        }
    }
}

template <bool exclusive, class T>
void scan_block(const T *__restrict in, size_t pitch, size_t width, size_t height, T *__restrict sums,
                T *__restrict out) {
    for (size_t y = 0; y < height; y++)
        for (size_t x = 0; x < width; x++) {
            if (exclusive) out[y * pitch + x] = sums[x];
            sums[x] += in[y * pitch + x];
            if (!exclusive) out[y * pitch + x] = sums[x];
        }
}

template <bool exclusive, class T> void scan_columns_by_strips(const T *in, Lines m, T *out) {
    by_strips<T>(m, [&](size_t x, size_t width) {
        std::vector<T> sums(width);
        scan_block<exclusive>(in + x, m.width, width, m.height, sums.data(), out + x);
    });
}

template <bool exclusive, class T> void scan_columns_by_bands(const T *in, Lines m, T *out) {
    PerThread<T> sums = sum_bands(in, m), starts(m.width);
    share_out(m.height, 1, [&](size_t thread, size_t first, size_t end) {
        sum_block(sums[0], sums.pitch, m.width, thread, starts[thread]);
        scan_block<exclusive>(in + first * m.width, m.width, m.width, end - first, starts[thread],
                              out + first * m.width);
    });
}

template <class T> void sort_rows(T *keys, Lines m) {
#pragma omp parallel for
    for (size_t y = 0; y < m.height; y++) std::sort(keys + y * m.width, keys + (y + 1) * m.width);
}

template <class T> void transpose_in_blocks(const T *__restrict in, Lines m, T *__restrict out) {
    constexpr size_t side = sizeof(T) == 1 ? 64 : 32;
#pragma omp parallel for collapse(2)
    for (size_t top = 0; top < m.height; top += side)
        for (size_t left = 0; left < m.width; left += side)
            for (size_t x = left; x < std::min(left + side, m.width); x++)
                for (size_t y = top; y < std::min(top + side, m.height); y++)
                    out[x * m.height + y] = in[y * m.width + x];
}

template <bool along_y, class T> void subtract_per_line(const T *in, Lines m, const T *values, T *out) {
#pragma omp parallel for
    for (size_t y = 0; y < m.height; y++) {
        const T own = along_y ? 0 : values[y];
#pragma omp simd
        for (size_t x = 0; x < m.width; x++) out[y * m.width + x] = in[y * m.width + x] - (along_y ? values[x] : own);
    }
}

template <class T> void decrement_box(const T *in, size_t side, T *out) {
#pragma omp parallel for collapse(2)
    for (size_t z = 1; z < side - 1; z++)
        for (size_t y = 1; y < side - 1; y++) {
            size_t start = (z * side + y) * side;
#pragma omp simd
            for (size_t i = start + 1; i < start + side - 1; i++) out[i] = in[i] - 1;
        }
}

template <class T> void spread_heat(const T *in, size_t side, bool with_faces, T *out) {
    size_t margin = with_faces ? 0 : 1;
#pragma omp parallel for collapse(2)
    for (size_t z = margin; z < side - margin; z++)
        for (size_t y = margin; y < side - margin; y++) {
            size_t start = (z * side + y) * side;
            Steps across = clamped(start, side, side), through = clamped(start, side * side, side);
            const T *at = in + start, *a = at + across.back, *b = at + across.on, *c = at + through.back,
                    *d = at + through.on;
            T *row = out + start;
            auto cell = [=](size_t left, size_t x, size_t right) {
                row[x] = static_cast<T>(MEAN_OF_7(at[x], at[left], at[right], a[x], b[x], c[x], d[x]));
            };
            if (with_faces) cell(0, 0, 1);
#pragma omp simd
            for (size_t x = 1; x < side - 1; x++) cell(x - 1, x, x + 1);
            if (with_faces) cell(side - 2, side - 1, side - 1);
        }
}

template <class T> void couple(const T *all_u, const T *all_v, size_t side, T *all_new_u, T *all_new_v) {
#pragma omp parallel for
    for (size_t y = 0; y < side; y++) {
        Steps s = wrapped(y * side, side, side);
        const T *u = all_u + y * side, *v = all_v + y * side;
        T *new_u = all_new_u + y * side, *new_v = all_new_v + y * side;
        auto cell = [=](size_t left, size_t x, size_t right) {
            T own_u = u[x],
              mean_u = static_cast<T>(MEAN_OF_5(own_u, u[left], u[right], (u + s.back)[x], (u + s.on)[x]));
            T own_v = v[x],
              mean_v = static_cast<T>(MEAN_OF_5(own_v, v[left], v[right], (v + s.back)[x], (v + s.on)[x]));
            new_u[x] = mean_u + own_v;
            new_v[x] = mean_v - own_u;
        };
        cell(side - 1, 0, 1);
#pragma omp simd
        for (size_t x = 1; x < side - 1; x++) cell(x - 1, x, x + 1);
        cell(side - 2, side - 1, 0);
    }
}

template <class T> void blur(const T *in, Lines m, T *out) {
#pragma omp parallel for
    for (size_t y = 0; y < m.height; y++) {
        const T *mid = in + y * m.width, *up = y ? mid - m.width : mid, *down = y + 1 < m.height ? mid + m.width : mid;
        T *row = out + y * m.width;
        auto cell = [=](size_t left, size_t x, size_t right) {
            row[x] = static_cast<T>(BLUR_SUM(up, mid, down, left, x, right) / 16);
        };
        cell(0, 0, 1);
#pragma omp simd
        for (size_t x = 1; x < m.width - 1; x++) cell(x - 1, x, x + 1);
        cell(m.width - 2, m.width - 1, m.width - 1);
    }
}

inline void blur_widely(const float *in, Lines m, float *out) {
#pragma omp parallel for
    for (size_t y = 0; y < m.height; y++) {
        auto row = [=](int dy) { return in + clamp_to(m.height, y, dy) * m.width; };
        const float *a = row(-2), *b = row(-1), *c = row(0), *d = row(1), *e = row(2);
        float *to = out + y * m.width;
#pragma omp simd
        for (size_t x = 2; x < m.width - 2; x++) to[x] = WIDE_BLUR(a + x, b + x, c + x, d + x, e + x);
        for (size_t x : {size_t{0}, size_t{1}, m.width - 2, m.width - 1}) to[x] = blurred<2>(in, m, x, y);
    }
}

#endif
