// The kernels that need only the driver, under the names that spell.c gives them.
#include "backend_cuda/kernels/count_bytes.cuh"
#include "backend_cuda/kernels/map.cuh"
#include "backend_cuda/kernels/map_turned.cuh"
#include "backend_cuda/kernels/move.cuh"
#include "backend_cuda/kernels/reduce.cuh"
#include "backend_cuda/kernels/scan.cuh"
#include "backend_cuda/kernels/search.cuh"
#include "backend_cuda/kernels/select.cuh"
#include "backend_cuda/precompiled.h"

namespace par {

struct instance {
    const char *name;
    const void *stub;
};

// clang-format off
#define KERNEL(...) {#__VA_ARGS__, reinterpret_cast<const void *>(__VA_ARGS__)},

#define INTEGERS(X) X(bool, 1) X(i8, 1) X(u8, 1) X(i16, 2) X(u16, 2) X(i32, 4) X(u32, 4) X(i64, 8) X(u64, 8)
#define FLOATS(X) X(f32, 4) X(f64, 8)
#define NUMBERS(X) INTEGERS(X) FLOATS(X)
#define WORDS(X) X(u8, 1) X(u16, 2) X(u32, 4) X(u64, 8)

#define MAP(T, size, ...) KERNEL(map<dense_map<size>, stores<array<T>, __VA_ARGS__>>)
#define UNARY(T, size, op) MAP(T, size, unary<op, array<T>>)
#define BINARY(T, size, op) MAP(T, size, binary<op, array<T>, array<T>>) MAP(T, size, binary<op, array<T>, constant<T>>)
#define FILL(T, size) KERNEL(map<rows_map<size>, stores<array<T>, constant<T>>>)
#define ARITHMETIC(T, size)                                                                                            \
    BINARY(T, size, plus) BINARY(T, size, minus) BINARY(T, size, multiplies) BINARY(T, size, divides)                  \
    BINARY(T, size, minimum) BINARY(T, size, maximum)                                                                  \
    UNARY(T, size, negate) UNARY(T, size, absolute) UNARY(T, size, square) UNARY(T, size, root)
#define BITWISE(T, size) BINARY(T, size, bit_and) BINARY(T, size, bit_or) BINARY(T, size, bit_xor)
#define CONVERTED(T, size)                                                                                             \
    MAP(T, size, convert<T, compare<0, array<T>, array<T>>>) MAP(T, size, convert<T, compare<0, array<T>, constant<T>>>) \
    MAP(T, size, convert<T, binary<plus, position, constant<i64>>>)
#define FLOAT_IOTA(T, size) MAP(T, size, convert<T, binary<plus, convert<f64, position>, constant<f64>>>)

#define MOVE_ROWS(T, size, shape) KERNEL(map<shape<size>, stores<rows<T, size, true, unit_step>, rows<T, size, true, unit_step>>>)
#define TRANSPOSE(size, vector, ...)                                                                                   \
    KERNEL(map_turned<size, vector, stores<__VA_ARGS__, turned<__VA_ARGS__>>>)                                         \
    KERNEL(map_turned<size, vector, stores<turned<__VA_ARGS__>, __VA_ARGS__>>)
#define MOVES(T, size) MOVE_ROWS(T, size, rows_map) MOVE_ROWS(T, size, striped_map) TRANSPOSE(size, 1, box<T, size, unit_step, false>)

#define REDUCE(T, size, op, ...) KERNEL(reduce<reduce_shape<size>, __VA_ARGS__, binary<op, operand<T, 0>, operand<T, 1>>, constant<T>>)
#define SCAN(T, size, op)                                                                                              \
    KERNEL(scan<scan_shape<size>, void, array<T>, array<T>, binary<op, operand<T, 0>, operand<T, 1>>, constant<T>, nothing, stores<>>)
#define FOLD(T, size, op) REDUCE(T, size, op, array<T>) SCAN(T, size, op)
#define EXTREME(T, size, order) KERNEL(extreme<search_shape<size>, false, array<T>, compare<order, operand<T, 0>, operand<T, 1>>>)
#define SELECT(T, size, ...)                                                                                           \
    KERNEL(select<select_shape<size>, stores<array<T>, array<T>>, compare<0, operand<T, 0>, constant<T>>, __VA_ARGS__>)
#define WHOLE_RANGE(T, size)                                                                                           \
    FOLD(T, size, plus) FOLD(T, size, minimum) FOLD(T, size, maximum)                                                  \
    EXTREME(T, size, 17) EXTREME(T, size, 20)                                                                          \
    REDUCE(u64, size, plus, convert<u64, compare<0, array<T>, constant<T>>>)                                           \
    KERNEL(find<search_shape<size>, compare<0, array<T>, constant<T>>>)                                                \
    SELECT(T, size, nothing) SELECT(T, size, array<T>)

static_assert((below | right_nan) == 17 && (above | right_nan) == 20, "the built-in orders");

static const instance instances[] = {
    KERNEL(move<PAR_MOVE_THREADS>) WORDS(MOVES) KERNEL(count_bytes<256>) KERNEL(write_bytes<256>)
    TRANSPOSE(1, 4, box<u8, 1, unit_step, true>) TRANSPOSE(2, 2, box<u16, 2, unit_step, true>)
    WORDS(FILL) NUMBERS(ARITHMETIC) INTEGERS(BITWISE) NUMBERS(CONVERTED) FLOATS(FLOAT_IOTA) NUMBERS(WHOLE_RANGE)
    // With no conversion:
    MAP(bool, 1, compare<0, array<bool>, array<bool>>) MAP(bool, 1, compare<0, array<bool>, constant<bool>>)
    MAP(i64, 8, binary<plus, position, constant<i64>>) MAP(f64, 8, binary<plus, convert<f64, position>, constant<f64>>)
};
// clang-format on

static bool same_but_for_spaces(const char *spaced, const char *name) {
    for (;; spaced++) {
        if (*spaced == ' ') continue;
        while (*name == ' ') name++;
        if (*spaced != *name++) return false;
        if (!*spaced) return true;
    }
}

} // namespace par

cudaError_t par_find_precompiled(const char *name, CUkernel *kernel) {
    *kernel = nullptr;
    for (const par::instance &instance : par::instances)
        if (par::same_but_for_spaces(instance.name, name)) return cudaGetKernel(kernel, instance.stub);
    return cudaSuccess;
}

bool par_is_stub(CUkernel kernel) {
    for (const par::instance &instance : par::instances)
        if (instance.stub == kernel) return true;
    return false;
}

cudaError_t par_function_of_stub(CUkernel kernel, CUfunction *function) {
    return cudaGetFuncBySymbol(function, kernel);
}
