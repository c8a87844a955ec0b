// Element types, a kernel's parameter, and how a tile is dealt to threads. No kernel needs an outside header.
#pragma once

#include "jobs.h"
#include "tuning.h"

#define PAR_DEVICE_FN __device__ __forceinline__

namespace par {

using i8 = signed char;
using u8 = unsigned char;
using i16 = short;
using u16 = unsigned short;
using i32 = int;
using u32 = unsigned;
using i64 = long long;
using u64 = unsigned long long;
using f32 = float;
using f64 = double;

template <class A, class B> constexpr bool same = false;
template <class A> constexpr bool same<A, A> = true;

template <bool first, class A, class B> struct pick { using type = A; };
template <class A, class B> struct pick<false, A, B> { using type = B; };
template <bool first, class A, class B> using either = typename pick<first, A, B>::type;

template <class T> constexpr bool is_float = same<T, f32> || same<T, f64>;
template <class T> constexpr bool is_signed = T(-1) < T(0) && !same<T, bool>;

template <int bytes> using word_of = either<bytes == 1, u8, either<bytes == 2, u16, either<bytes == 4, u32, u64>>>;

// Any struct. Only the user's own functions look inside.
template <int size, int align, int unit = (align < 8 ? align : 8), bool large = (size > 64 && size / unit > 32)>
struct alignas(align) blob {
    word_of<unit> words[size / unit];
};

// A large one is copied by a loop, since the compiler would take minutes over each word.
template <int size, int align, int unit> struct alignas(align) blob<size, align, unit, true> {
    word_of<unit> words[size / unit];

    PAR_DEVICE_FN blob() {}
    PAR_DEVICE_FN blob(const blob &other) { *this = other; }
    PAR_DEVICE_FN blob &operator=(const blob &other) {
#pragma unroll 4
        for (int k = 0; k < size / unit; k++) words[k] = other.words[k];
        return *this;
    }
};

template <class T> constexpr bool is_large = false;
template <int size, int align, int unit> constexpr bool is_large<blob<size, align, unit, true>> = true;

template <class To, class From> PAR_DEVICE_FN To bit_cast(const From &from) {
    if constexpr (same<To, From>) {
        return from;
    } else if constexpr (is_large<To> || is_large<From>) {
        struct alignas(alignof(To) > alignof(From) ? alignof(To) : alignof(From)) {
            blob<sizeof(From), alignof(From)> bytes;
        } aligned = {reinterpret_cast<const blob<sizeof(From), alignof(From)> &>(from)};
        return reinterpret_cast<const To &>(aligned);
    } else {
        return __builtin_bit_cast(To, from);
    }
}

template <class T> PAR_DEVICE_FN T zero() {
    T value = T();
    if constexpr (is_large<T>) {
#pragma unroll 1
        for (auto &word : value.words) word = 0;
    }
    return value;
}

// How far to unroll a loop of `count` rounds over T. Large elements would take the compiler minutes.
template <class T, int count> constexpr int unrolling = sizeof(T) <= 64 ? count : 1;

template <class T> PAR_DEVICE_FN T lesser(T a, T b) { return b < a ? b : a; }
template <class T> PAR_DEVICE_FN T greater(T a, T b) { return a < b ? b : a; }

// Hides how a mask was made. The compiler would otherwise keep its parts, each in a register of its own.
PAR_DEVICE_FN u32 in_one_register(u32 mask) {
#ifdef __CUDA_ARCH__
    asm("" : "+r"(mask));
#endif
    return mask;
}

// The same for a word that may be a double's bits. The compiler would store those as a double, and forget that the
// address suits a vector.
PAR_DEVICE_FN u64 as_plain_bits(u64 word) {
#ifdef __CUDA_ARCH__
    asm("" : "+l"(word));
#endif
    return word;
}

template <class T> struct maybe {
    T value;
    bool present;

    template <class Join> PAR_DEVICE_FN void take(const maybe &other, const Join &join) {
        if (other.present) value = present ? join(value, other.value) : other.value, present = true;
    }
};

// A kernel that does this before it touches memory may be launched while the one before it still runs.
PAR_DEVICE_FN void await_earlier_kernel() {
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 900
    if (gridDim.x <= PAR_MOST_EARLY_BLOCKS)
        asm volatile("griddepcontrol.launch_dependents; griddepcontrol.wait;" ::: "memory");
#endif
}

// An address that is not in shared or local memory, which lets the compiler reorder accesses around those.
template <class T> PAR_DEVICE_FN T *global(u64 address) {
    T *pointer = reinterpret_cast<T *>(address);
#ifdef __CUDA_ARCH__
    __builtin_assume(__isGlobal(reinterpret_cast<const void *>(address)));
#endif
    return pointer;
}

// A kernel's one parameter: its job, then the words of its expressions, in the order of its template arguments.
template <class Job, class... Expressions> struct arguments {
    static constexpr int count = (0 + ... + Expressions::words);

    Job job;
    u64 storage[count && count <= PAR_INLINE_WORDS ? count : 1];

    PAR_DEVICE_FN const u64 *words() const {
        if constexpr (count <= PAR_INLINE_WORDS)
            return storage;
        else
            return global<const u64>(storage[0]);
    }

    // The words of expression number `which`.
    template <int which> PAR_DEVICE_FN const u64 *words() const {
        int k = 0, before = 0;
        ((before += k++ < which ? Expressions::words : 0), ...);
        return words() + before;
    }
};

constexpr int warp_size = 32;
constexpr u32 all_lanes = ~0u;

PAR_DEVICE_FN int lane_id() { return int(threadIdx.x % warp_size); }
PAR_DEVICE_FN int warp_id() { return int(threadIdx.x / warp_size); }

// The elements that one thread holds: `groups` runs of `vector` neighbours, `stride` apart.
template <int vector_, int groups_, int stride> struct items {
    static constexpr int vector = vector_, groups = groups_, size = vector * groups;
    static constexpr int extent = (groups - 1) * stride + vector;

    i64 first;
    int limit = extent; // offsets from here on lie past the end of the range

    static PAR_DEVICE_FN int offset(int k) { return k / vector * stride + k % vector; }
    PAR_DEVICE_FN i64 index(int k) const { return first + offset(k); }
    PAR_DEVICE_FN bool has(int k) const { return offset(k) < limit; }
    PAR_DEVICE_FN bool full() const { return limit >= extent; }
};

// Whether items lie at offsets from their first. Those of grid.cuh have coordinates instead.
template <class Items, class = void> constexpr bool is_flat = false;
template <class Items> constexpr bool is_flat<Items, decltype(void(Items::extent))> = true;

using single = items<1, 1, 1>;

// A tile in which each warp has one stretch, so that the warps, groups, lanes and items nest in index order.
template <int threads_, int vector, int groups> struct shape {
    static constexpr int blocks = vector * groups > 1 ? 1024 / threads_ : 1; // to fit on a multiprocessor
    static constexpr int threads = threads_, warps = threads / warp_size;
    static constexpr int per_warp = warp_size * vector * groups, tile = warps * per_warp;
    using thread_items = items<vector, groups, warp_size * vector>;

    static PAR_DEVICE_FN thread_items of_warp(i64 first, i64 end) {
        int valid = int(greater<i64>(lesser<i64>(end - first, per_warp + 1), 0));
        return {first + lane_id() * vector, valid - lane_id() * vector};
    }

    static PAR_DEVICE_FN thread_items of_tile(i64 first, i64 end) { return of_warp(first + warp_id() * per_warp, end); }
};

// Deals a range to the blocks, one tile each, and calls body(items, complete) for this block's. `complete` counts the
// warps that have all their elements. Whole tiles come first: they need no bounds checks, which saves half their
// registers. The remainder is cut into small tiles, of one item a thread.
template <class Shape, class Body> PAR_DEVICE_FN void with_own_tile(i64 first, i64 end, const Body &body) {
    using Items = typename Shape::thread_items;
    const i64 whole = Items::size > 1 ? (end - first) / Shape::tile : 0;
    if (blockIdx.x < whole) {
        body(Items{Shape::of_tile(first + i64(blockIdx.x) * Shape::tile, end).first}, Shape::warps);
    } else {
        first += whole * Shape::tile + (blockIdx.x - whole) * Shape::threads;
        const int count = int(lesser<i64>(end - first, Shape::threads));
        body(single{first + threadIdx.x, count - int(threadIdx.x)}, count / warp_size);
    }
}

template <int threads, int bytes, int size>
using vector_shape = shape<threads, PAR_VECTOR(size), PAR_GROUPS(bytes, size)>;
template <int threads, int bytes, int size> using striped_shape = shape<threads, 1, PAR_FITTING(bytes, size)>;

} // namespace par
