/* The __builtin_ functions of GCC and Clang, to which <math.h>'s macros expand, and a few of <string.h> and
 * <assert.h>. */
#pragma once

namespace par_user::builtin {

constexpr float inff() { return infinityf(); }
constexpr double inf() { return infinity(); }
constexpr float huge_valf() { return infinityf(); }
constexpr double huge_val() { return infinity(); }
constexpr float nanf(const void *) { return par_user::nanf(); }
constexpr double nan(const void *) { return par_user::nan(); }

template <class T> int isnan(T x) { return x != x; }
template <class T> int isinf_sign(T x) { return (x == infinityf()) - (x == -infinityf()); }
template <class T> int isinf(T x) { return isinf_sign(x) != 0; }
template <class T> int isfinite(T x) { return x < infinityf() && x > -infinityf(); }
template <class T> int isnormal(T x) {
    constexpr T least = T(sizeof(T) == 4 ? 0x1p-126 : 0x1p-1022);
    return builtin::isfinite(x) && (x >= least || x <= -least);
}
inline int signbit(float x) { return __builtin_bit_cast(int, x) < 0; }
inline int signbit(double x) { return __builtin_bit_cast(long, x) < 0; }
template <class T> int fpclassify(int not_a_number, int infinite, int normal, int subnormal, int zero, T x) {
    return x != x ? not_a_number : isinf_sign(x) ? infinite : builtin::isnormal(x) ? normal : x != 0 ? subnormal : zero;
}

template <class A, class B> int isgreater(A a, B b) { return a > b; }
template <class A, class B> int isgreaterequal(A a, B b) { return a >= b; }
template <class A, class B> int isless(A a, B b) { return a < b; }
template <class A, class B> int islessequal(A a, B b) { return a <= b; }
template <class A, class B> int islessgreater(A a, B b) { return a < b || a > b; }
template <class A, class B> int isunordered(A a, B b) { return a != a || b != b; }

inline int popcount(unsigned x) { return __popc(x); }
inline int clz(unsigned x) { return __clz(int(x)); }
inline int ffs(unsigned x) { return __ffs(int(x)); }
inline int ctz(unsigned x) { return ffs(x) - 1; }
inline int parity(unsigned x) { return popcount(x) & 1; }
inline int popcountll(unsigned long long x) { return __popcll(x); }
inline int clzll(unsigned long long x) { return __clzll(long(x)); }
inline int ffsll(unsigned long long x) { return __ffsll(long(x)); }
inline int ctzll(unsigned long long x) { return ffsll(x) - 1; }
inline int parityll(unsigned long long x) { return popcountll(x) & 1; }
inline int popcountl(unsigned long x) { return popcountll(x); }
inline int clzl(unsigned long x) { return clzll(x); }
inline int ffsl(unsigned long x) { return ffsll(x); }
inline int ctzl(unsigned long x) { return ctzll(x); }
inline int parityl(unsigned long x) { return parityll(x); }

inline unsigned short bswap16(unsigned short x) { return (unsigned short)(x << 8 | x >> 8); }
inline unsigned bswap32(unsigned x) { return x << 24 | (x & 0xff00) << 8 | (x >> 8 & 0xff00) | x >> 24; }
inline unsigned long bswap64(unsigned long x) {
    return size_t(bswap32(unsigned(x))) << 32 | bswap32(unsigned(x >> 32));
}

inline long expect(long x, long) { return x; }
inline void unreachable() { __builtin_unreachable(); }
constexpr int flt_rounds() { return 1; }

/* What glibc's assert calls. The driver prints the message, and the launch fails. */
inline void __assert_fail(const void *condition, const void *file, unsigned line, const void *function) {
    ::__assertfail((const char *)condition, (const char *)file, line, (const char *)function, sizeof(char));
}

inline int memcmp(const void *left, const void *right, size_t size) {
    auto a = (const unsigned char *)left, b = (const unsigned char *)right;
    for (size_t i = 0; i < size; i++)
        if (a[i] != b[i]) return a[i] - b[i];
    return 0;
}

inline void *memmove(void *to, const void *from, size_t size) {
    for (size_t k = 0; k < size; k++) {
        size_t i = to < from ? k : size - 1 - k;
        ((char *)to)[i] = ((const char *)from)[i];
    }
    return to;
}

inline size_t strlen(const void *text) {
    size_t length = 0;
    while (((const char *)text)[length]) length++;
    return length;
}

} // namespace par_user::builtin
