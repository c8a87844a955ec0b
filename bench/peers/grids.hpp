/* The cases of the grid benchmarks. Each makes its input, times the library and checks the result. It then hands a
 * description of the work to a Bench, which names the Place and the backend, and whose `compare` times the peer. */
#ifndef BENCH_GRIDS_HPP
#define BENCH_GRIDS_HPP

#include "grid_calls.h"
#include "jobs.hpp"

#include <algorithm>
#include <type_traits>

template <class T> const grid_calls &calls() {
    if constexpr (std::is_same_v<T, float>)
        return grid_calls_float;
    else if constexpr (std::is_same_v<T, double>)
        return grid_calls_double;
    else
        return grid_calls_uint8_t;
}

/* As fast as the peer, within the noise of a shared host. */
constexpr double PARITY = 0.95;

/* The targets are for floats; other types are only reported. */
template <class T> double target_for(double target) { return std::is_same_v<T, float> ? target : NO_TARGET; }

/* All sizes are below 2^32, where division is faster. */
struct Lines : grid_lines {
    ANYWHERE size_t size() const { return width * height; }
    ANYWHERE size_t count() const { return along_y ? width : height; }
    ANYWHERE size_t length() const { return along_y ? height : width; }
    ANYWHERE size_t stride() const { return along_y ? width : 1; }
    ANYWHERE size_t x(size_t i) const { return static_cast<uint32_t>(i) % static_cast<uint32_t>(width); }
    ANYWHERE size_t y(size_t i) const { return static_cast<uint32_t>(i) / static_cast<uint32_t>(width); }
    ANYWHERE size_t line_of(size_t i) const { return along_y ? x(i) : y(i); }
    ANYWHERE size_t place_of(size_t i) const { return along_y ? y(i) : x(i); }
    ANYWHERE size_t start_of(size_t line) const { return along_y ? line : line * width; }
};

/* What every description of work has. `bytes` must be read or written, at the least. */
template <class T, class Out = T> struct Work {
    Job job;
    double ours, bytes;
    const T *in;
    Out *out;
};

// clang-format off
template <class T> struct Sums : Work<T> { Lines m; };
template <class T> struct Minima : Work<T, uint32_t> { Lines m; };
template <class T> struct Scans : Work<T> { Lines m; bool exclusive; };
template <class T> struct Sorts : Work<T> { Lines m; };
template <class T> struct Transposition : Work<T> { Lines m; };
template <class T> struct Subtraction : Work<T> { Lines m; const T *values; };
template <class T> struct Box : Work<T> { size_t side; };
template <class T> struct Heat : Work<T> { size_t side; bool with_faces; };
template <class T> struct Coupling : Work<T> { size_t side; const T *v; T *new_v; };
template <class T, int radius> struct Blur : Work<T> { Lines m; };
// clang-format on

template <class T> double bytes_of(size_t n) { return static_cast<double>(n * sizeof(T)); }

/* Random whole numbers below 256. The difference of two wraps in a byte, as the library's does. */
ANYWHERE inline int whole(size_t i) { return static_cast<int>(scramble(i) >> 56); }
template <class T> ANYWHERE T difference(size_t i, size_t j) { return static_cast<T>(whole(i) - whole(j)); }

/* As many different values as the type allows, within reason. */
template <class T> ANYWHERE T varied(size_t i) {
    return static_cast<T>(static_cast<int>(scramble(i) >> (sizeof(T) == 1 ? 56 : 40)));
}

template <class Place, class T, class F> T *filled(int slot, size_t n, F value) {
    T *x = array<Place, T>(slot, n);
    Place::each(
        n, AT(i) { x[i] = static_cast<T>(value(i)); });
    return x;
}

template <class Place, class T> T *wholes(int slot, size_t n) {
    return filled<Place, T>(
        slot, n, AT(i) { return whole(i + n * static_cast<size_t>(slot)); });
}

/* Steps whose sum along a line, from element i up to element j, is difference(j, i). */
template <class Place, class T> T *steps_along(Lines m) {
    return filled<Place, T>(
        0, m.size(), AT(i) { return difference<T>(i + m.stride(), i); });
}

constexpr int UNWRITTEN = 165;

/* A job that should leave out[i] == expected(i). */
template <class Place, class T, class F> Job leaving(T *out, size_t n, F expected) {
    return {[=] {
                Place::each(
                    n, AT(i) { out[i] = UNWRITTEN; });
            },
            [=] {
                return always<Place>(
                    n, AT(i) { return out[i] == static_cast<T>(expected(i)); });
            }};
}

template <class Bench, class T> void sums_case(Lines m) {
    using Place = typename Bench::Place;
    T *in = steps_along<Place, T>(m), *out = array<Place, T>(1, m.count());
    Job job = leaving<Place>(
        out, m.count(),
        AT(line) { return difference<T>(m.start_of(line) + m.length() * m.stride(), m.start_of(line)); });
    double ours = job.ours([&] { return calls<T>().sum(in, m, out, Bench::backend); });
    Bench::compare(Sums<T>{{job, ours, bytes_of<T>(m.size() + m.count()), in, out}, m});
}

template <class Bench, class T> void minima_case(Lines m) {
    using Place = typename Bench::Place;
    T *in = filled<Place, T>(
        0, m.size(), AT(i) { return varied<T>(i); });
    uint32_t *out = array<Place, uint32_t>(1, m.count());
    Job job{[=] {
                Place::each(
                    m.count(), AT(line) { out[line] = UINT32_MAX; });
            },
            [=] {
                return always<Place>(
                    m.size(), AT(i) {
                        size_t line = m.line_of(i), place = out[line], least = m.start_of(line) + place * m.stride();
                        return place < m.length() && (i < least ? in[i] > in[least] : in[i] >= in[least]);
                    });
            }};
    double ours = job.ours([&] { return calls<T>().min_element(in, m, out, Bench::backend); });
    Bench::compare(Minima<T>{{job, ours, bytes_of<T>(m.size()) + bytes_of<uint32_t>(m.count()), in, out}, m});
}

template <class Bench, class T, bool exclusive> void scans_case(Lines m) {
    using Place = typename Bench::Place;
    T *in = steps_along<Place, T>(m), *out = array<Place, T>(1, m.size());
    Job job = leaving<Place>(
        out, m.size(), AT(i) { return difference<T>(exclusive ? i : i + m.stride(), m.start_of(m.line_of(i))); });
    double ours = job.ours([&] { return calls<T>().scan(in, m, exclusive, out, Bench::backend); });
    Bench::compare(Scans<T>{{job, ours, bytes_of<T>(2 * m.size()), in, out}, m, exclusive});
}

/* A job that fills `keys`, and should leave each of their rows sorted in `sorted`, which may be the same array. */
template <class Place, class T> Job sorting_rows(T *keys, const T *sorted, Lines m) {
    return {[=] {
                Place::each(
                    m.size(), AT(i) { keys[i] = varied<T>(i); });
            },
            [=] {
                uint64_t changed = Place::sum(
                    m.size(), AT(i) {
                        uint64_t row = m.y(i) << 24;
                        return scramble(row + static_cast<uint32_t>(sorted[i])) -
                               scramble(row + static_cast<uint32_t>(varied<T>(i)));
                    });
                return !changed && always<Place>(
                                       m.size(), AT(i) { return !m.x(i) || sorted[i - 1] <= sorted[i]; });
            },
            true, true};
}

template <class Bench, class T> void sorts_case(Lines m) {
    using Place = typename Bench::Place;
    T *keys = array<Place, T>(0, m.size());
    Job job = sorting_rows<Place>(keys, keys, m);
    double ours = job.ours([&] { return calls<T>().sort(keys, m, Bench::backend); });
    Bench::compare(Sorts<T>{{job, ours, bytes_of<T>(2 * m.size()), keys, keys}, m});
}

template <class Bench, class T> void transposition_case(Lines m) {
    using Place = typename Bench::Place;
    T *in = wholes<Place, T>(0, m.size()), *out = array<Place, T>(1, m.size());
    Lines turned{{m.height, m.width, false}};
    Job job = leaving<Place>(
        out, m.size(), AT(i) { return whole(turned.x(i) * m.width + turned.y(i)); });
    double ours = job.ours([&] { return calls<T>().transpose(in, m, out, Bench::backend); });
    Bench::compare(Transposition<T>{{job, ours, bytes_of<T>(2 * m.size()), in, out}, m});
}

template <class Bench, class T> void subtraction_case(Lines m) {
    using Place = typename Bench::Place;
    T *in = wholes<Place, T>(0, m.size()), *out = array<Place, T>(1, m.size()),
      *values = wholes<Place, T>(2, m.count());
    Job job = leaving<Place>(
        out, m.size(), AT(i) { return in[i] - values[m.line_of(i)]; });
    double ours = job.ours([&] { return calls<T>().subtract_per_line(in, m, values, out, Bench::backend); });
    Bench::compare(Subtraction<T>{{job, ours, bytes_of<T>(2 * m.size() + m.count()), in, out}, m, values});
}

/* The largest cube or square of at most n elements whose side is a power of two, and at least 4. */
inline size_t side_of(size_t n, int dimensions) { return size_t{1} << std::max(__builtin_ctzll(n) / dimensions, 2); }

/* The steps from an element to its two neighbours along an axis, where `stride` and `side` are powers of two. */
struct Steps {
    ptrdiff_t back, on;
};

ANYWHERE inline Steps clamped(size_t i, size_t stride, size_t side) {
    size_t field = (side - 1) * stride;
    return {i & field ? -static_cast<ptrdiff_t>(stride) : 0, ~i & field ? static_cast<ptrdiff_t>(stride) : 0};
}

ANYWHERE inline Steps wrapped(size_t i, size_t stride, size_t side) {
    Steps s = clamped(i, stride, side);
    auto across = static_cast<ptrdiff_t>((side - 1) * stride);
    return {s.back ? s.back : across, s.on ? s.on : -across};
}

ANYWHERE inline bool on_a_face(size_t i, size_t side) {
    Steps x = clamped(i, 1, side), y = clamped(i, side, side), z = clamped(i, side * side, side);
    return !x.back || !x.on || !y.back || !y.on || !z.back || !z.on;
}

inline size_t inside_of(size_t side) { return (side - 2) * (side - 2) * (side - 2); }

template <class Bench, class T> void box_case(size_t size) {
    using Place = typename Bench::Place;
    size_t side = side_of(size, 3), n = side * side * side;
    T *in = wholes<Place, T>(0, n), *out = array<Place, T>(1, n);
    Job job = leaving<Place>(
        out, n, AT(i) { return on_a_face(i, side) ? UNWRITTEN : in[i] - 1; });
    double ours = job.ours([&] { return calls<T>().decrement_box(in, side, out, Bench::backend); });
    Bench::compare(Box<T>{{job, ours, bytes_of<T>(2 * inside_of(side)), in, out}, side});
}

template <class Bench, class T, bool with_faces> void heat_case(size_t size) {
    using Place = typename Bench::Place;
    size_t side = side_of(size, 3), n = side * side * side;
    T *in = wholes<Place, T>(0, n), *out = array<Place, T>(1, n);
    Job job = leaving<Place>(
        out, n, AT(i) {
            Steps x = clamped(i, 1, side), y = clamped(i, side, side), z = clamped(i, side * side, side);
            const T *at = in + i;
            if (!with_faces && on_a_face(i, side)) return static_cast<T>(UNWRITTEN);
            return static_cast<T>(MEAN_OF_7(at[0], at[x.back], at[x.on], at[y.back], at[y.on], at[z.back], at[z.on]));
        });
    auto *call = with_faces ? calls<T>().heat_by_around : calls<T>().heat_by_index;
    double ours = job.ours([&] { return call(in, side, out, Bench::backend); });
    Bench::compare(
        Heat<T>{{job, ours, bytes_of<T>(n + (with_faces ? n : inside_of(side))), in, out}, side, with_faces});
}

template <class T> ANYWHERE T wrapped_mean(const T *field, size_t i, size_t side) {
    Steps x = wrapped(i, 1, side), y = wrapped(i, side, side);
    const T *at = field + i;
    return static_cast<T>(MEAN_OF_5(at[0], at[x.back], at[x.on], at[y.back], at[y.on]));
}

template <class Bench, class T> void coupling_case(size_t size) {
    using Place = typename Bench::Place;
    size_t side = side_of(size, 2), n = side * side;
    T *u = wholes<Place, T>(0, n), *v = wholes<Place, T>(2, n), *new_u = array<Place, T>(1, n),
      *new_v = array<Place, T>(3, n);
    Job first = leaving<Place>(
        new_u, n, AT(i) { return wrapped_mean(u, i, side) + v[i]; });
    Job second = leaving<Place>(
        new_v, n, AT(i) { return wrapped_mean(v, i, side) - u[i]; });
    Job job{[&] { first.reset(), second.reset(); }, [&] { return first.is_right() && second.is_right(); }};
    double ours = job.ours([&] { return calls<T>().couple(u, v, side, new_u, new_v, Bench::backend); });
    Bench::compare(Coupling<T>{{job, ours, bytes_of<T>(4 * n), u, new_u}, side, v, new_v});
}

ANYWHERE inline size_t clamp_to(size_t extent, size_t coordinate, int offset) {
    size_t moved = coordinate + static_cast<size_t>(offset);
    return moved < extent ? moved : offset < 0 ? 0 : extent - 1;
}

/* What ours_blur, ours_blur_bytes and ours_wide_blur give at (x, y). */
template <int radius, class T> ANYWHERE T blurred(const T *in, Lines m, size_t x, size_t y) {
    constexpr int span = 2 * radius + 1;
    T square[span * span];
    for (int dy = 0; dy < span; dy++)
        for (int dx = 0; dx < span; dx++)
            square[dy * span + dx] =
                in[clamp_to(m.height, y, dy - radius) * m.width + clamp_to(m.width, x, dx - radius)];
    const T *at = square + span * span / 2;
    if constexpr (radius == 2)
        return WIDE_BLUR(at - 2 * span, at - span, at, at + span, at + 2 * span);
    else
        return static_cast<T>(BLUR_SUM(at - span, at, at + span, -1, 0, 1) / 16);
}

template <class Bench, class T, int radius, par_status (*call)(const T *, T *, size_t, size_t, par_backend)>
void blur_case(Lines m) {
    using Place = typename Bench::Place;
    T *in = wholes<Place, T>(0, m.size()), *out = array<Place, T>(1, m.size());
    Job job = leaving<Place>(
        out, m.size(), AT(i) { return blurred<radius>(in, m, m.x(i), m.y(i)); });
    double ours = job.ours([&] { return call(in, out, m.width, m.height, Bench::backend); });
    Bench::compare(Blur<T, radius>{{job, ours, bytes_of<T>(2 * m.size()), in, out}, m});
}

/* A matrix of about n elements. Where n has been shrunk, the rows may have to be shorter. */
inline Case matrix_case(const std::string &name, size_t width, bool along_y, void (*run)(Lines)) {
    return {name + "/w" + std::to_string(width), 26, [=](size_t n) {
                size_t fitted = std::min(width, n / 2);
                run({{fitted, n / fitted, along_y}});
            }};
}

template <class Bench, class T> void add_cases(std::vector<Case> &list, const std::string &type) {
    auto add_shapes = [&](const char *name, bool along_y, void (*run)(Lines)) {
        for (size_t width : {4, 32, 1001, 1024, 8192, 4194304})
            list.push_back(matrix_case(type + name, width, along_y, run));
    };
    add_shapes("/reduce_x", false, sums_case<Bench, T>);
    add_shapes("/reduce_y", true, sums_case<Bench, T>);
    add_shapes("/min_x", false, minima_case<Bench, T>);
    add_shapes("/min_y", true, minima_case<Bench, T>);
    add_shapes("/scan_x", false, scans_case<Bench, T, false>);
    add_shapes("/scan_y", true, scans_case<Bench, T, false>);
    if (std::is_same_v<T, float>) {
        add_shapes("/exclusive_x", false, scans_case<Bench, float, true>);
        add_shapes("/exclusive_y", true, scans_case<Bench, float, true>);
    }
    add_shapes("/transpose", false, transposition_case<Bench, T>);
    add_shapes("/repeat_column", false, subtraction_case<Bench, T>);
    add_shapes("/repeat_row", true, subtraction_case<Bench, T>);
    list.push_back({type + "/box", 27, box_case<Bench, T>});
    list.push_back({type + "/heat_by_around", 27, heat_case<Bench, T, true>});
    list.push_back({type + "/heat_by_index", 27, heat_case<Bench, T, false>});
    list.push_back({type + "/two_fields", 26, coupling_case<Bench, T>});
    for (size_t width : {16, 128, 1024, 8192})
        list.push_back(matrix_case(type + "/sort_x", width, false, sorts_case<Bench, T>));
}

template <class Bench> std::vector<Case> grid_cases() {
    std::vector<Case> list = {
        matrix_case("uint8/stencil_3x3", 8192, false, blur_case<Bench, uint8_t, 1, ours_blur_bytes>),
        matrix_case("float/stencil_5x5", 8192, false, blur_case<Bench, float, 2, ours_wide_blur>),
        matrix_case("float/stencil_3x3", 4, false, blur_case<Bench, float, 1, ours_blur>),
    };
    add_cases<Bench, float>(list, "float");
    add_cases<Bench, double>(list, "double");
    add_cases<Bench, uint8_t>(list, "uint8");
    return list;
}

#endif
