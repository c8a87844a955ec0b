// A scatter's column: how its values join a cell in shared memory, and a total in device memory, while other threads do
// the same.
#pragma once

#include "call.cuh"
#include "scatter_plan.h"
#include "warp.cuh"

namespace par {

template <class Op> struct built_in { using type = void; };
template <class Operator, class A, class B> struct built_in<binary<Operator, A, B>> { using type = Operator; };

template <class T> PAR_DEVICE_FN bool same_bits(T a, T b) {
    return bit_cast<word_of<sizeof(T)>>(a) == bit_cast<word_of<sizeof(T)>>(b);
}

// It writes only if the value changes, which a minimum or maximum seldom does.
template <class Operator, class T> PAR_DEVICE_FN void join_by_swapping(T *cell, T value) {
    using Word = word_of<sizeof(T)>;
    Word *word = reinterpret_cast<Word *>(cell);
    for (Word seen = *static_cast<volatile Word *>(word);;) {
        const Word expected = seen, joined = bit_cast<Word>(Operator::of(bit_cast<T>(seen), value));
        if (joined == expected || (seen = atomicCAS(word, expected, joined)) == expected) return;
    }
}

template <class Operator, class T> PAR_DEVICE_FN void join_in_shared(T *cell, T value) {
    u32 *word = reinterpret_cast<u32 *>(cell);
    if constexpr (same<Operator, plus> && !is_float<T> && sizeof(T) == 8) {
        // Shared memory adds only 32 bits at once.
        const u32 low = u32(value), high = u32(u64(value) >> 32) + (atomicAdd(word, low) > ~low);
        if (high) atomicAdd(word + 1, high);
    } else if constexpr (same<Operator, plus>) {
        atomicAdd(cell, value);
    } else if constexpr (is_float<T> || sizeof(T) == 8) {
        join_by_swapping<Operator>(cell, value);
    } else if constexpr (same<Operator, minimum>) {
        atomicMin(cell, value);
    } else if constexpr (same<Operator, maximum>) {
        atomicMax(cell, value);
    } else if constexpr (same<Operator, bit_and>) {
        atomicAnd(word, u32(value));
    } else if constexpr (same<Operator, bit_or>) {
        atomicOr(word, u32(value));
    } else {
        atomicXor(word, u32(value));
    }
}

// Atomics in device memory that send no answer. Left to itself, the compiler asks for one.
#define PAR_RED(Operator, T, instruction, constraint)                                                                  \
    PAR_DEVICE_FN void red(Operator, T *cell, T value) {                                                               \
        asm volatile("red.global." instruction " [%0], %1;" ::"l"(__cvta_generic_to_global(cell)), constraint(value)); \
    }
#define PAR_INTEGER_REDS(T, sign, bits, constraint)   \
    PAR_RED(plus, T, "add.u" bits, constraint)        \
    PAR_RED(minimum, T, "min." sign bits, constraint) \
    PAR_RED(maximum, T, "max." sign bits, constraint) \
    PAR_RED(bit_and, T, "and.b" bits, constraint)     \
    PAR_RED(bit_or, T, "or.b" bits, constraint)       \
    PAR_RED(bit_xor, T, "xor.b" bits, constraint)
PAR_INTEGER_REDS(i32, "s", "32", "r")
PAR_INTEGER_REDS(u32, "u", "32", "r")
PAR_INTEGER_REDS(i64, "s", "64", "l")
PAR_INTEGER_REDS(u64, "u", "64", "l")
PAR_RED(plus, f32, "add.f32", "f")
PAR_RED(plus, f64, "add.f64", "d")
#undef PAR_INTEGER_REDS
#undef PAR_RED

// There, a float's addition flushes subnormal numbers to zero, which shows only beside a tiny value.
template <class Operator, class T> PAR_DEVICE_FN void join_in_device_memory(T *cell, T value) {
    if constexpr (is_float<T> && !same<Operator, plus>)
        join_by_swapping<Operator>(cell, value);
    else if (same<T, f32> && fabsf(f32(value)) < 0x1p-100f)
        join_by_swapping<Operator>(cell, value);
    else
        red(Operator{}, cell, value);
}

// A column's words start at `word`, and its cells at `byte` of the block's. One that `counts` is a sum of a constant
// integer, and its cells hold how often that came.
template <int word, int byte, bool counts, class Totals, class Value, class Op, class Identity> struct column {
    using Operator = typename built_in<Op>::type;
    using Total = typename Value::type;
    using T = either<counts, u32, Total>;
    static constexpr int words = Totals::words + Value::words + Op::words + Identity::words;
    static constexpr int value_word = word + Totals::words, identity_word = word + words - Identity::words;

    const u64 *w;
    T *cells;

    PAR_DEVICE_FN column(const u64 *words, char *memory, int) : w(words), cells(reinterpret_cast<T *>(memory + byte)) {}
    PAR_DEVICE_FN T identity() const { return T(value_at<Identity>(w + identity_word, 0)); }
    PAR_DEVICE_FN T operator()(T a, T b) const { return Operator::of(a, b); }

    template <class Items> PAR_DEVICE_FN void load(Items it, T *out) const {
        if constexpr (counts) {
            PAR_EACH_ITEM(k, Items) out[k] = 1;
        } else {
            Value::get(w + value_word, it, no_operands{}, out);
        }
    }

    PAR_DEVICE_FN void clear(u32 cell) const { cells[cell] = identity(); }
    PAR_DEVICE_FN maybe<T> read(u32 cell) const { return {cells[cell], !same_bits(cells[cell], identity())}; }
    PAR_DEVICE_FN void join(u32 cell, T value) const { join_in_shared<Operator>(cells + cell, value); }

    PAR_DEVICE_FN Total as_total(T value) const {
        return counts ? multiplies::of(Total(value), value_at<Value>(w + value_word, 0)) : Total(value);
    }
    PAR_DEVICE_FN void join_total(u64 slot, T value) const {
        join_in_device_memory<Operator>(Totals::address(w + word, i64(slot)), as_total(value));
    }

    // Takes all that the block has for a slot.
    PAR_DEVICE_FN void finish(const par_gpu_scatter_job &job, u32 slot, const maybe<T> &total) const {
        if (job.resets)
            *Totals::address(w + word, slot) = as_total(total.present ? total.value : identity());
        else if (total.present)
            join_total(slot, total.value);
    }
};

// With any other operator, 4 bytes beside each cell are its lock, and say whether it holds a value yet. Its owner still
// moves the value by atomics, since compute-sanitizer knows nothing of locks and would report a race.
template <int word, class Totals, class Value, class Op> struct column<word, 0, false, Totals, Value, Op, nothing> {
    using T = typename Value::type;
    using Cell = pieces<T>;
    static constexpr int words = Totals::words + Value::words + Op::words;
    enum : u32 { empty, full, locked };

    const u64 *w;
    Cell *cells;
    u32 *states;

    PAR_DEVICE_FN column(const u64 *words, char *memory, int count)
        : w(words + word + Totals::words), cells(reinterpret_cast<Cell *>(memory)),
          states(reinterpret_cast<u32 *>(cells + count)) {}
    PAR_DEVICE_FN T operator()(const T &a, const T &b) const { return functor<Op>{w + Value::words}(a, b); }

    template <class Items> PAR_DEVICE_FN void load(Items it, T *out) const { Value::get(w, it, no_operands{}, out); }

    PAR_DEVICE_FN void clear(u32 cell) const { states[cell] = empty; }
    PAR_DEVICE_FN maybe<T> read(u32 cell) const { return {cells[cell].joined(), states[cell] == full}; }

    PAR_DEVICE_FN void join(u32 cell, const T &value) const {
        for (u32 state = locked; state == locked;) {
            state = atomicExch(states + cell, locked);
            if (state == locked) continue;
            __threadfence_block();
            Cell held;
#pragma unroll(Cell::unrolled)
            for (int k = 0; k < halfwords_in<T>; k++) held.piece[k] = atomicExch(cells[cell].piece + k, 0u);
            held = Cell::of(state == full ? (*this)(held.joined(), value) : value);
#pragma unroll(Cell::unrolled)
            for (int k = 0; k < halfwords_in<T>; k++) atomicExch(cells[cell].piece + k, held.piece[k]);
            __threadfence_block();
            atomicExch(states + cell, full);
        }
    }

    PAR_DEVICE_FN void finish(const par_gpu_scatter_job &job, u32 slot, const maybe<T> &total) const {
        const u64 place = blockIdx.x * job.slots + slot;
        job.present[place] = total.present;
        if (total.present) static_cast<T *>(job.partials)[place] = total.value;
    }
};

// Each warp joins what the blocks left for one slot into its total.
template <class Totals, class Op>
__global__ void __launch_bounds__(PAR_JOIN_BLOCKS_THREADS)
    join_blocks(const __grid_constant__ arguments<par_gpu_scatter_job, Totals, Op> a) {
    using T = typename Totals::type;
    const auto &job = a.job;
    const functor<Op> op{a.words() + Totals::words};
    const u64 slot = blockIdx.x * (PAR_JOIN_BLOCKS_THREADS / warp_size) + warp_id();
    if (slot >= job.slots) return;
    maybe<T> total = {zero<T>(), false};
    for (u64 place = lane_id() * job.slots + slot; place < job.blocks * job.slots; place += warp_size * job.slots)
        total.take({static_cast<const T *>(job.partials)[place], job.present[place] != 0}, op);
#pragma unroll 1
    for (int distance = warp_size / 2; distance; distance /= 2) {
        const maybe<T> other = from_above(total, distance);
        if (lane_id() < distance) total.take(other, op);
    }
    T *out = Totals::address(a.words(), i64(slot));
    if (lane_id() == 0 && total.present) *out = op(T(*out), total.value);
}

} // namespace par
