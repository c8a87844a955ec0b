/* The harness as C++ sees it. Each test runs on every backend, with its data in standard containers. */
#ifndef TESTS_CXX_COMMON_HPP
#define TESTS_CXX_COMMON_HPP

#include <algorithm>
#include <array>
#include <numeric>
#include <parallel.h>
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

#define ALL(v) (v).begin(), (v).end()

using ints = std::vector<int>;

inline ints head(const ints &x, size_t n) { return {x.begin(), x.begin() + static_cast<ptrdiff_t>(n)}; }

#endif
