/* C++ definitions that would mean something else on the GPU. refusals.c checks them. */
#include "refusals.h"

#include <atomic>
#include <string>
#include <vector>

// clang-format off
// NOLINTBEGIN
static int outside(int x) { return x; }
static int min(int a, int b) { return a < b ? b : a; }
using outside_type = int;
constexpr int outside_constant = 3;
struct float3 { double x, y, z; };

PAR_CODE(
    int counter = 0;
    namespace tuning { const int steps = 3; inline int twice(int x) { return 2 * x; } float gain = 2; }
    int only_declared(int);
    struct __attribute__((packed)) wire { char kind; short v[2]; };
);
int only_declared(int x) { return x; }

REFUSAL(cxx_helper_outside, "PAR_CODE", { return outside(x); });
REFUSAL(cxx_prototype_alone, "PAR_CODE", { return only_declared(x); });
REFUSAL(cxx_cuda_function_outside, "PAR_CODE", { return min(x, 1); });
REFUSAL(cxx_cuda_type_outside, "float3", { float3 v{0.1, 0, 0}; return x + (v.x == 0.1); });
REFUSAL(cxx_global_variable, "not const", { return x + counter++; });
REFUSAL(cxx_namespace_variable, "not const", { return x * tuning::gain; });
REFUSAL(cxx_static_variable, "not const", { static int calls(0); return x + calls++; });
REFUSAL(cxx_packed_array, "packed", { wire w{1, {2, 3}}; return w.v[x & 1]; });
REFUSAL(cxx_long_double, "long double", { return x * 0.1L; });
REFUSAL(cxx_complex_of_c, "use std::complex", { __complex__ float z = x; return __real__ z; });
REFUSAL(cxx_container, "vector", { return std::vector<int>(1, x)[0]; });
REFUSAL(cxx_exception, "exception", { if (x < 0) throw x; return x; });
REFUSAL(cxx_compiler_atomic, "par_atomic_", { return __atomic_fetch_or(&x, 1, __ATOMIC_RELAXED); });
REFUSAL(cxx_standard_atomic, "par_atomic_", { std::atomic<int> n{x}; return n++; });
REFUSAL(cxx_several_missing_names, "`outside_type`, `outside` and `outside_constant` have no definition",
        { outside_type y = x; return outside(x) + outside_constant + y; });
REFUSAL(cxx_several_missing_library_names, "no `std::to_string` and `std::stoi`;",
        { auto text = std::to_string(x); return std::stoi(text); });
// NOLINTEND
