/* Sums by key on the CUDA backend, beside the time to read them and a plain atomic kernel; and the largest k. */
#include "device.cuh"
#include "groups.hpp"

constexpr double MET = 0.95; /* of a ratio of 1 */

template <class T> struct alignas(16) Four { T element[4]; };

/* The test never holds, but keeps the loads. */
template <class T> __global__ void read_pairs(const Four<T> *x, const Four<uint32_t> *keys, size_t fours, T *sums) {
    if (thread_index() >= fours) return;
    const Four<T> values = x[thread_index()];
    const Four<uint32_t> slots = keys[thread_index()];
    bool found = false;
    for (int k = 0; k < 4; k++) found |= (values.element[k] == 0) & (slots.element[k] == 0);
    if (found) *sums = 1;
}

template <class T> __global__ void add_atomically(const T *x, const uint32_t *keys, size_t n, T *sums) {
    if (thread_index() < n) atomicAdd(&sums[keys[thread_index()]], x[thread_index()]);
}

struct OnGpu {
    using Place = Device;
    static constexpr par_backend backend = GPU;
    static constexpr double sums_per_top_k = 2.5;

    template <class T> static void compare(const KeyedSum<T> &w) {
        if (w.slots <= FEW_SLOTS) {
            double read = Job{[] {}, [] { return true; }}.peer([&] {
                read_pairs<<<blocks_for(w.n / 4), BLOCK>>>(reinterpret_cast<const Four<T> *>(w.x),
                                                           reinterpret_cast<const Four<uint32_t> *>(w.keys), w.n / 4,
                                                           w.sums);
                finish();
            });
            report_ratio("", w.ours, "reading", read, w.has_target ? 1.0 / 3 : NO_TARGET);
        } else {
            double atomics =
                w.job.peer([&] { add_atomically<<<blocks_for(w.n), BLOCK>>>(w.x, w.keys, w.n, w.sums), finish(); });
            report_ratio("", w.ours, "atomics", atomics, !w.has_target ? NO_TARGET : w.kind == ZIPF ? 3 : MET);
        }
    }
};

int main(int argc, char **argv) {
    return run_suite(argc, argv, {describe_gpu, gpu_is_usable, 0.004, group_cases<OnGpu>()});
}
