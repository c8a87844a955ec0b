/* A function object and a PAR_LAMBDA against the same PAR_FUNCTION, and <functional> against the built-in operators. */
#include "host.hpp"
#include "suite.hpp"

#include <algorithm>
#include <numeric>
#include <random>

// clang-format off
PAR_CODE(
    struct Affine { int scale, shift; int operator()(int x) const { return scale * x + shift; } };
    struct Larger { template <class T> T operator()(T a, T b) const { return a < b ? b : a; } };
    struct LowBitsLess { int mask; bool operator()(int a, int b) const { return (a & mask) < (b & mask); } };
);
// clang-format on

PAR_FUNCTION(int, affine, (int x, int scale, int shift), { return scale * x + shift; });
PAR_FUNCTION(int, larger, (int a, int b), { return a < b ? b : a; });
PAR_FUNCTION(bool, low_bits_less, (int a, int b, int mask), { return (a & mask) < (b & mask); });

namespace {

constexpr double WITHIN_5_PERCENT = 0.95;

/* An input that stays as it is, and an output, in the memory that a backend is fastest on. */
class Arrays {
  public:
    const size_t n;
    const par_backend backend;
    std::vector<int> source;
    int *const in, *const out;

    Arrays(size_t count, par_backend where) : n(count), backend(where), source(n), in(allocate()), out(allocate()) {
        std::minstd_rand random;
        std::generate(source.begin(), source.end(), [&] { return static_cast<int>(random() >> 8); });
        require(copy_p(source.begin(), n, in, backend));
    }
    Arrays(const Arrays &) = delete;
    ~Arrays() { par_free(in), par_free(out); }

    /* A job that starts with a copy of the input in `out`, and must leave `wanted` there. */
    Job job(const std::vector<int> &wanted, bool consumes) const {
        auto is_right = [this, &wanted] {
            std::vector<int> got(n);
            require(copy_p(out, n, got.begin(), backend));
            return got == wanted;
        };
        return {[this] { require(copy_p(in, n, out, backend)); }, is_right, consumes};
    }

  private:
    int *allocate() const {
        void *memory = par_alloc(n * sizeof(int), backend);
        require(memory ? PAR_OK : PAR_ERROR_MEMORY);
        return static_cast<int *>(memory);
    }
};

/* The two take turns, and each keeps its best median, since the machine drifts by more than the target allows. */
template <class Call, class Ours, class Peer>
void compare(const Job &job, Call call, const char *name, Ours ours, const char *peer_name, Peer peer) {
    double our_time = INFINITY, peer_time = INFINITY;
    for (int round = 0; round < 3; round++) {
        our_time = std::min(job.ours([&] { return call(ours); }), our_time);
        peer_time = std::min(job.peer([&] { require(call(peer)); }), peer_time);
    }
    report_ratio(name, our_time, peer_name, peer_time, WITHIN_5_PERCENT);
}

void transform(const Arrays &a) {
    const int scale = 3, shift = static_cast<int>(a.n % 1000);
    std::vector<int> wanted(a.n);
    std::transform(a.source.begin(), a.source.end(), wanted.begin(), Affine{scale, shift});
    const Job job = a.job(wanted, false);
    auto call = [&](auto fn) { return transform_p(a.in, a.n, a.out, fn, a.backend); };
    compare(job, call, "object", Affine{scale, shift}, "PAR_FUNCTION", par_bind(affine, scale, shift));
    compare(job, call, "lambda", PAR_LAMBDA((scale, shift), (int x), { return scale * x + shift; }), "PAR_FUNCTION",
            par_bind(affine, scale, shift));
}

void reduce(const Arrays &a) {
    int got = 0, wanted = *std::max_element(a.source.begin(), a.source.end());
    const Job job = {[&] { got = 0; }, [&] { return got == wanted; }};
    auto call = [&](auto op) { return reduce_p(a.in, a.n, 0, op, &got, a.backend); };
    compare(job, call, "object", Larger{}, "PAR_FUNCTION", larger);
    compare(job, call, "lambda", PAR_LAMBDA((), (int x, int y), { return x < y ? y : x; }), "PAR_FUNCTION", larger);
    wanted = static_cast<int>(std::accumulate(a.source.begin(), a.source.end(), int64_t{0}));
    compare(job, call, "std::plus", std::plus<>(), "par_plus", par_plus);
}

void sort(const Arrays &a) {
    const int mask = 0xfffff;
    std::vector<int> wanted = a.source;
    std::stable_sort(wanted.begin(), wanted.end(), LowBitsLess{mask});
    const Job job = a.job(wanted, true);
    auto call = [&](auto less) { return stable_sort_p(a.out, a.n, less, a.backend); };
    compare(job, call, "object", LowBitsLess{mask}, "PAR_FUNCTION", par_bind(low_bits_less, mask));
    compare(job, call, "lambda", PAR_LAMBDA((mask), (int x, int y), { return (x & mask) < (y & mask); }),
            "PAR_FUNCTION", par_bind(low_bits_less, mask));
    std::sort(wanted.begin(), wanted.end(), std::greater<int>());
    compare(job, call, "std::greater", std::greater<int>(), "par_greater", par_greater);
}

} // namespace

int main(int argc, char **argv) {
    struct Sizes {
        par_backend backend;
        int log2_linear, log2_sort;
    };
    std::vector<Case> cases;
    for (Sizes s : {Sizes{USING_SERIAL, 16, 17}, {USING_MULTI_CORE, 22, 20}, {USING_CUDA, 25, 22}}) {
        auto add = [&](const char *name, int log2_size, void (*run)(const Arrays &)) {
            auto run_if_present = [s, run](size_t n) {
                if (par_backend_available(s.backend)) run(Arrays(n, s.backend));
            };
            cases.push_back({std::string(par_backend_name(s.backend)) + "/" + name, log2_size, run_if_present});
        };
        add("transform", s.log2_linear, transform);
        add("reduce", s.log2_linear, reduce);
        add("sort", s.log2_sort, sort);
    }
    return run_suite(argc, argv, {describe_host, [] { return true; }, 0.02, cases});
}
