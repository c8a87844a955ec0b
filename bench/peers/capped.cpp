/* Sorts, merges, keyed and segmented calls on host arrays, with and without a cap on the GPU's scratch. */
#include "host.hpp"
#include "suite.hpp"

#include <algorithm>
#include <array>
#include <stdexcept>

namespace {

template <class T> T *array(int slot, size_t n) { return static_cast<T *>(Host::buffer(slot, n * sizeof(T))); }

template <class F> bool always(size_t n, F holds) {
    return !Host::sum(n, [=](size_t i) { return !holds(i); });
}

uint64_t scrambled(uint64_t i) {
    i = (i + 1) * 0x9e3779b97f4a7c15;
    return (i ^ i >> 32) * 0xd6e8feb86659fd93;
}

template <class Reset, class Check> Job job_of(Reset reset, Check is_right) { return {reset, is_right, true, true}; }

/* Each of these takes `bytes` of input. */
double time_keys(size_t bytes, par_backend backend) {
    size_t n = bytes / sizeof(uint32_t);
    uint32_t *x = array<uint32_t>(0, n);
    auto key = [](size_t i) { return static_cast<uint32_t>(scrambled(i) >> 32); };
    auto is_right = [=] {
        return always(n - 1, [=](size_t i) { return x[i] <= x[i + 1]; }) &&
               !Host::sum(n, [=](size_t i) { return scrambled(x[i]) - scrambled(key(i)); });
    };
    return job_of([=] { Host::each(n, [=](size_t i) { x[i] = key(i); }); }, is_right).ours([=] {
        return sort_p(x, n, backend);
    });
}

double time_pairs(size_t bytes, par_backend backend) {
    size_t n = bytes / (2 * sizeof(uint64_t));
    uint64_t *keys = array<uint64_t>(0, 2 * n), *values = keys + n;
    auto is_right = [=] {
        return always(n, [=](size_t i) { return keys[i] == scrambled(values[i]) && (!i || keys[i - 1] < keys[i]); });
    };
    return job_of([=] { Host::each(n, [=](size_t i) { keys[i] = scrambled(i), values[i] = i; }); }, is_right).ours([=] {
        return sort_by_key_p(keys, n, values, backend);
    });
}

/* The even numbers and the odd ones. */
double time_merge(size_t bytes, par_backend backend) {
    size_t n = bytes / sizeof(uint32_t), half = n / 2;
    uint32_t *x = array<uint32_t>(0, n), *out = array<uint32_t>(1, n);
    Host::each(n, [=](size_t i) { x[i] = static_cast<uint32_t>(i < half ? 2 * i : 2 * (i - half) + 1); });
    return job_of([=] { Host::each(n, [=](size_t i) { out[i] = UINT32_MAX; }); },
                  [=] { return always(n, [=](size_t i) { return out[i] == i; }); })
        .ours([=] { return merge_p(x, half, x + half, half, out, backend); });
}

constexpr size_t GROUP = 16; /* elements in a run or a segment */

/* Element i is i, and sums wrap. */
Job group_sums(uint32_t *x, uint32_t *sums, size_t n) {
    Host::each(n, [=](size_t i) { x[i] = static_cast<uint32_t>(i); });
    auto sum = [](size_t g) { return static_cast<uint32_t>(g * GROUP * GROUP + GROUP * (GROUP - 1) / 2); };
    return job_of([=] { Host::each(n / GROUP, [=](size_t g) { sums[g] = 0; }); },
                  [=] { return always(n / GROUP, [=](size_t g) { return sums[g] == sum(g); }); });
}

double time_reduce_by_key(size_t bytes, par_backend backend) {
    size_t n = bytes / (2 * sizeof(uint32_t)), runs = 0;
    uint32_t *keys = array<uint32_t>(0, 2 * n), *x = keys + n, *keys_out = array<uint32_t>(1, 2 * n);
    Host::each(n, [=](size_t i) { keys[i] = static_cast<uint32_t>(i / GROUP); });
    double seconds = group_sums(x, keys_out + n, n).ours([&] {
        return reduce_by_key_p(keys, n, x, keys_out, keys_out + n, par_plus, &runs, backend);
    });
    if (runs != n / GROUP || !always(runs, [=](size_t g) { return keys_out[g] == g; }))
        throw std::runtime_error("our keys are wrong");
    return seconds;
}

uint32_t *even_offsets(size_t segments, size_t length) {
    uint32_t *offsets = array<uint32_t>(2, segments + 1);
    Host::each(segments + 1, [=](size_t s) { offsets[s] = static_cast<uint32_t>(s * length); });
    return offsets;
}

double time_segmented_reduce(size_t bytes, par_backend backend) {
    size_t n = bytes / sizeof(uint32_t), segments = n / GROUP;
    uint32_t *x = array<uint32_t>(0, n), *sums = array<uint32_t>(1, segments), *offsets = even_offsets(segments, GROUP);
    return group_sums(x, sums, n).ours([=] {
        return segmented_reduce_p(x, n, offsets, segments, sums, 0, par_plus, backend);
    });
}

/* Flipping some of an index's low bits permutes each segment. */
double time_segmented_sort(size_t bytes, par_backend backend) {
    size_t n = bytes / sizeof(uint32_t), length = std::min<size_t>(n, 1024), segments = n / length;
    uint32_t *x = array<uint32_t>(0, n), *offsets = even_offsets(segments, length);
    auto shuffled = [=](size_t i) { return static_cast<uint32_t>(i ^ ((scrambled(i / length) >> 32) & (length - 1))); };
    return job_of([=] { Host::each(n, [=](size_t i) { x[i] = shuffled(i); }); },
                  [=] { return always(n, [=](size_t i) { return x[i] == i; }); })
        .ours([=] { return segmented_sort_p(x, n, offsets, segments, backend); });
}

struct Row {
    const char *name;
    double (*time)(size_t bytes, par_backend backend);
};

using Times = std::array<double, 4>;

Times times_of(const std::vector<Row> &rows, size_t bytes, par_backend backend, const std::string &cap) {
    Times times{};
    in_child("PAR_DEVICE_MEMORY", cap.c_str(), &times, sizeof times, [&] {
        for (size_t k = 0; k < rows.size(); k++) times.at(k) = rows[k].time(bytes, backend);
    });
    return times;
}

/* The cap is 256 MiB, or less if the input would fit. */
Case capped_case(const char *name, const std::vector<Row> &rows, double target, bool against_cpu) {
    auto run = [=](size_t bytes) {
        std::string cap = std::to_string(std::clamp<size_t>(bytes / 4, 1 << 20, 256 << 20));
        Times capped = times_of(rows, bytes, USING_CUDA, cap), free = times_of(rows, bytes, USING_CUDA, "");
        for (size_t k = 0; k < rows.size(); k++) report_ratio(rows[k].name, capped[k], "uncapped", free[k], target);
        if (!against_cpu) return;
        Times cpu = times_of(rows, bytes, USING_MULTI_CORE, "");
        for (size_t k = 0; k < rows.size(); k++) report_ratio(rows[k].name, capped[k], "multi_core", cpu[k], 1);
    };
    return Case{name, 32, run, true}.with_ours_at(30);
}

} // namespace

int main(int argc, char **argv) {
    const std::vector<Row> sorts = {{"uint32", time_keys}, {"pairs64", time_pairs}};
    const std::vector<Row> others = {{"merge", time_merge},
                                     {"by_key", time_reduce_by_key},
                                     {"segment_sum", time_segmented_reduce},
                                     {"segment_sort", time_segmented_sort}};
    const std::vector<Case> cases = {capped_case("sort", sorts, 0.35, true),
                                     capped_case("one_pass", others, 0.7, false)};
    return run_suite(argc, argv, {describe_host, [] { return true; }, 0.05, cases});
}
