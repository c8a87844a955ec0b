/* par_atomic_* on the GPU, with the meaning that parallel/atomic.h gives them. */
#pragma once

namespace par_user {

template <int size> struct atomic_word { using type = unsigned; };
template <> struct atomic_word<8> { using type = unsigned long long; };

/* Only the pointer decides the type. */
template <class T> using operand = typename nth<0, T>::type;

template <class T> T par_atomic_cas(T *p, operand<T> expected, operand<T> desired) {
    using word = typename atomic_word<sizeof(T)>::type;
    word old = atomicCAS((word *)p, __builtin_bit_cast(word, expected), __builtin_bit_cast(word, desired));
    return __builtin_bit_cast(T, old);
}

template <class T> constexpr bool is_real() { return T(0.5) != 0; }

template <class T> T par_atomic_add(T *p, operand<T> value) {
    using word = typename atomic_word<sizeof(T)>::type;
    if constexpr (is_real<T>())
        return atomicAdd(p, value);
    else
        return T(atomicAdd((word *)p, word(value)));
}

#define PAR_ATOMIC_ON_BITS(name, instruction)                                                  \
    template <class T> T name(T *p, operand<T> value) {                                        \
        using word = typename atomic_word<sizeof(T)>::type;                                    \
        return __builtin_bit_cast(T, instruction((word *)p, __builtin_bit_cast(word, value))); \
    }

PAR_ATOMIC_ON_BITS(par_atomic_or, atomicOr)
PAR_ATOMIC_ON_BITS(par_atomic_and, atomicAnd)
PAR_ATOMIC_ON_BITS(par_atomic_xor, atomicXor)
PAR_ATOMIC_ON_BITS(par_atomic_exchange, atomicExch)

template <bool greatest, class T> T atomic_extreme(T *p, T value) {
    using word = typename atomic_word<sizeof(T)>::type;
    if constexpr (is_real<T>()) {
        T old = *(volatile T *)p;
        while ((greatest ? value > old : value < old) || old != old) {
            T found = par_atomic_cas(p, old, value);
            if (__builtin_bit_cast(word, found) == __builtin_bit_cast(word, old)) break;
            old = found;
        }
        return old;
    } else {
        using integer = typename nth<sizeof(T) == 4 ? 0 : T(-1) < 0 ? 1 : 2, T, long long, word>::type;
        return T(greatest ? atomicMax((integer *)p, integer(value)) : atomicMin((integer *)p, integer(value)));
    }
}

template <class T> T par_atomic_min(T *p, operand<T> value) { return atomic_extreme<false>(p, value); }
template <class T> T par_atomic_max(T *p, operand<T> value) { return atomic_extreme<true>(p, value); }

} // namespace par_user
