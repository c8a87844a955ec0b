/* The harness as C++ sees it. Each test runs on every backend, with its data in standard containers. */
#ifndef TESTS_CXX_COMMON_HPP
#define TESTS_CXX_COMMON_HPP

#include <algorithm>
#include <array>
#include <numeric>
#include <parallel.h>
#include <string>
#include <vector>

#include "mixed.h"

#define _Noreturn [[noreturn]]
extern "C" {
#include "support/check.h"
#include "support/target.h"
}

#define TEST(name)                                                                       \
    static void name();                                                                  \
    __attribute__((constructor)) static void add_##name() { add_cxx_test(#name, name); } \
    static void name()

/* A test of par_compile_check, which runs once. With NVRTC and no GPU, it is as near as a functor gets to one. */
#define COMPILE_TEST(name)                                     \
    static void name();                                        \
    __attribute__((constructor)) static void add_##name() {    \
        add_compile_test(#name, [] { need_nvrtc(), name(); }); \
    }                                                          \
    static void name()

#define ALL(v) (v).begin(), (v).end()

using ints = std::vector<int>;
using floats = std::vector<float>;

inline bool failed_with(par_status got, par_status wanted, const char *words) {
    return got == wanted && std::string(par_last_error()).find(words) != std::string::npos;
}

#define GPU_REFUSES(words, ...) CHECK(failed_with(par_compile_check(__VA_ARGS__), PAR_ERROR_COMPILE, words))

inline ints head(const ints &x, size_t n) { return {x.begin(), x.begin() + static_cast<ptrdiff_t>(n)}; }

#endif
