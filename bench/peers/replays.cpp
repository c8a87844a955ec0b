/* Recordings against the direct calls on an async queue, and against plain OpenMP loops. Times are of one call or step.
 */
#include "host.hpp"
#include "replay_calls.h"
#include "suite.hpp"

#include <algorithm>
#include <cmath>

namespace {

/* A queue, and whatever is made on it. */
class Bench {
  public:
    par_queue *queue = nullptr;

    explicit Bench(par_backend backend) { require(par_queue_create(&queue, .backend = backend, .async = true)); }
    Bench(const Bench &) = delete;
    ~Bench() {
        par_recording_free(recording);
        std::for_each(blocks.begin(), blocks.end(), par_free);
        par_queue_destroy(queue);
    }

    template <class T> T *copy_of(const std::vector<T> &host) {
        blocks.push_back(par_alloc(host.size() * sizeof(T), queue));
        T *copy = static_cast<T *>(blocks.back());
        require(copy_p(host.data(), host.size(), copy, queue));
        return copy;
    }

    template <class T> T read(const T *element) const {
        T value{};
        require(copy_p(element, 1, &value, queue));
        return value;
    }

    struct Times {
        double replayed, direct;
    };

    /* Of one of `rounds` rounds of the calls. */
    template <class Calls> Times time(const Job &job, int rounds, Calls calls) {
        require(par_record(queue));
        require(calls());
        require(par_record_end(queue, &recording));
        double replayed = job.ours([&] {
            require(par_replay(recording, rounds));
            return par_queue_wait(queue);
        });
        double direct = job.peer([&] {
            for (int round = 0; round < rounds; round++) require(calls());
            require(par_queue_wait(queue));
        });
        return {replayed / rounds, direct / rounds};
    }

  private:
    std::vector<void *> blocks;
    par_recording *recording = nullptr;
};

void small_calls(par_backend backend, size_t n) {
    constexpr int CALLS = 100;
    Bench b(backend);
    float *x = b.copy_of(std::vector<float>(n));
    const Job job = {[&] { require(fill_p(x, n, 0, b.queue)), require(par_queue_wait(b.queue)); },
                     [&] { return b.read(x + n - 1) == CALLS; }};
    const Bench::Times t = b.time(job, 1, [&] { return count_up(x, n, CALLS, b.queue); });
    report_ratio("", t.replayed / CALLS, "direct calls", t.direct / CALLS, NO_TARGET);
    if (backend == USING_CUDA) report_limit("a call", t.replayed / CALLS, 1.5e-6, "s");
}

/* The five-point Laplacian of a square. */
struct Matrix {
    std::vector<int> offsets{0}, column;
    std::vector<double> value;

    explicit Matrix(int side) {
        for (int i = 0; i < side * side; i++) {
            for (int j : {i - side, i % side ? i - 1 : -1, i, (i + 1) % side ? i + 1 : -1, i + side})
                if (j >= 0 && j < side * side) column.push_back(j), value.push_back(i == j ? 4 : -1);
            offsets.push_back(static_cast<int>(column.size()));
        }
    }
};

void plain_step(const solver &s) {
    double pq = 0, next = 0, *x = s.x, *r = s.r, *p = s.p, *q = s.q;
#pragma omp parallel for
    for (size_t i = 0; i < s.rows; i++) {
        double sum = 0;
        for (int k = s.offsets[i]; k < s.offsets[i + 1]; k++) sum += s.value[k] * p[s.column[k]];
        q[i] = sum;
    }
#pragma omp parallel for simd reduction(+ : pq)
    for (size_t i = 0; i < s.rows; i++) pq += p[i] * q[i];
    const double length = *s.rr / pq;
#pragma omp parallel for simd reduction(+ : next)
    for (size_t i = 0; i < s.rows; i++) {
        x[i] += length * p[i];
        r[i] -= length * q[i];
        next += r[i] * r[i];
    }
    const double kept = next / *s.rr;
#pragma omp parallel for simd
    for (size_t i = 0; i < s.rows; i++) p[i] = r[i] + kept * p[i];
    *s.rr = next;
}

/* The vectors, then the scalars, lie in one block. */
solver solver_for(const Matrix &m, const int *offsets, const int *column, const double *value, double *x) {
    const size_t n = m.offsets.size() - 1;
    double *scalars = x + 4 * n;
    return {n,     m.value.size(), offsets,   column,  value,       x,
            x + n, x + 2 * n,      x + 3 * n, scalars, scalars + 1, scalars + 2};
}

void conjugate_gradient(par_backend backend, size_t n) {
    const int side = static_cast<int>(std::sqrt(n)), steps = side * 25 / 32;
    const Matrix m(side);
    std::vector<double> host(4 * n + 3);
    Bench b(backend), on_host(USING_SERIAL);
    const solver plain = solver_for(m, m.offsets.data(), m.column.data(), m.value.data(), host.data());
    const solver s = solver_for(m, b.copy_of(m.offsets), b.copy_of(m.column), b.copy_of(m.value), b.copy_of(host));
    require(solver_start(&plain, on_host.queue));
    for (int k = 0; k < steps; k++) plain_step(plain);

    const size_t middle = s.rows / 2 + side / 2;
    const Job job = {[&] { require(solver_start(&s, b.queue)), require(par_queue_wait(b.queue)); },
                     [&] { return std::fabs(b.read(s.x + middle) / plain.x[middle] - 1) < 1e-6; }, true};
    const Bench::Times t = b.time(job, steps, [&] { return solver_step(&s, b.queue); });
    report_ratio("", t.replayed, "direct calls", t.direct, NO_TARGET);
    if (backend == USING_CUDA) report_limit("a step", t.replayed, 16e-6, "s");
    if (backend != USING_MULTI_CORE) return;
    double loops = job.peer([&] {
        for (int k = 0; k < steps; k++) plain_step(s);
    });
    report_ratio("", t.replayed, "OpenMP loops", loops / steps, 0.95);
}

} // namespace

int main(int argc, char **argv) {
    std::vector<Case> cases;
    for (par_backend backend : {USING_SERIAL, USING_MULTI_CORE, USING_CUDA}) {
        auto add = [&](const char *name, int log2_size, void (*run)(par_backend, size_t)) {
            auto run_if_present = [backend, run](size_t n) {
                if (par_backend_available(backend)) run(backend, n);
            };
            cases.push_back({std::string(par_backend_name(backend)) + "/" + name, log2_size, run_if_present});
        };
        add("small_calls", 12, small_calls);
        if (backend != USING_SERIAL) add("solver", 16, conjugate_gradient);
    }
    return run_suite(argc, argv, {describe_host, [] { return true; }, 0.1, cases});
}
