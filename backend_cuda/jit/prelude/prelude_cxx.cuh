/* The part of the C++ library that a function may use. It is included once for each function, whose `file` stands for
 * the global namespace. NVRTC's own overloads differ from the standard's, so these hide them. */

/* If the user's min or float3 is not in a PAR_CODE, CUDA's must not take its place. */
extern struct needs_a_definition warpSize, threadIdx, blockIdx, blockDim, gridDim;
#define PAR_HIDE(name) template <class... A> needs_a_definition name(A...)
#define PAR_HIDE_VECTORS(T) \
    struct T##2;            \
    struct T##3;            \
    struct T##4
// clang-format off
PAR_HIDE(min); PAR_HIDE(max); PAR_HIDE(umin); PAR_HIDE(umax); PAR_HIDE(norm); PAR_HIDE(normf); PAR_HIDE(rsqrt);
PAR_HIDE(rsqrtf); PAR_HIDE(sinpi); PAR_HIDE(cospi); PAR_HIDE(erfinv); PAR_HIDE(normcdf); PAR_HIDE(clock);
PAR_HIDE_VECTORS(uchar); PAR_HIDE_VECTORS(short); PAR_HIDE_VECTORS(int); PAR_HIDE_VECTORS(uint);
PAR_HIDE_VECTORS(float); PAR_HIDE_VECTORS(double);
// clang-format on

#define PAR_OFFSETOF(T, member) size_t(&((T *)0)->member)

namespace file {
namespace std {

using int8_t = signed char;
using int16_t = short;
using int32_t = int;
using int64_t = long;
using uint8_t = unsigned char;
using uint16_t = unsigned short;
using uint32_t = unsigned;
using uint64_t = unsigned long;
using size_t = unsigned long;
using ptrdiff_t = long;
using intptr_t = long;
using uintptr_t = unsigned long;
using intmax_t = long;
using uintmax_t = unsigned long;

/* Float stays float, and any other number makes it double. */
float par_real_(float);
template <class T> auto par_real_(T x) -> decltype(double(x));
template <class... T> using par_common_ = decltype((par_real_(T()) + ...));

#define PAR_MATH_1(name) \
    template <class A, class R = par_common_<A>> auto name(A a) { return ::name(R(a)); }
#define PAR_MATH_2(name) \
    template <class A, class B, class R = par_common_<A, B>> R name(A a, B b) { return ::name(R(a), R(b)); }
#define PAR_MATH_MIXED(name) \
    template <class A, class B, class R = par_common_<A>> R name(A a, B b) { return ::name(R(a), b); }
#define PAR_MATH_TEST(name) \
    template <class... A> bool name(A... a) { return builtin::name(par_common_<A...>(a)...); }
#define PAR_FLOAT_NAME(name) using ::name##f;
#define PAR_NO_NAME(name)
#define PAR_IMPORT(name) using std::name;

// clang-format off
#define PAR_MATH_FUNCTIONS(one, two, mixed, test)                                                                      \
    one(acos) one(acosh) one(asin) one(asinh) one(atan) one(atanh) one(cbrt) one(ceil) one(cos) one(cosh) one(erf)     \
    one(erfc) one(exp) one(exp2) one(expm1) one(fabs) one(floor) one(ilogb) one(lgamma) one(llrint) one(llround)       \
    one(log) one(log10) one(log1p) one(log2) one(logb) one(lrint) one(lround) one(nearbyint) one(rint) one(round)      \
    one(sin) one(sinh) one(sqrt) one(tan) one(tanh) one(tgamma) one(trunc)                                             \
    two(atan2) two(copysign) two(fdim) two(fmax) two(fmin) two(fmod) two(hypot) two(nextafter) two(pow) two(remainder) \
    mixed(frexp) mixed(ldexp) mixed(modf) mixed(scalbn)                                                                \
    test(isnan) test(isinf) test(isfinite) test(isnormal) test(signbit) test(isgreater) test(isgreaterequal)           \
    test(isless) test(islessequal) test(islessgreater) test(isunordered)
// clang-format on

PAR_MATH_FUNCTIONS(PAR_MATH_1, PAR_MATH_2, PAR_MATH_MIXED, PAR_MATH_TEST)
PAR_MATH_FUNCTIONS(PAR_FLOAT_NAME, PAR_FLOAT_NAME, PAR_FLOAT_NAME, PAR_NO_NAME)

template <class A, class B, class C, class R = par_common_<A, B, C>> R fma(A a, B b, C c) {
    return ::fma(R(a), R(b), R(c));
}
template <class A, class = par_common_<A>> auto abs(A a) {
    if constexpr (A(0.5) == 0.5)
        return ::fabs(a);
    else
        return a < 0 ? -a : +a;
}

template <class T> constexpr const T &min(const T &a, const T &b) { return b < a ? b : a; }
template <class T> constexpr const T &max(const T &a, const T &b) { return a < b ? b : a; }
template <class T, size_t n> constexpr T min(const T (&list)[n]) {
    T least = list[0];
    for (const T &x : list) least = min(least, x);
    return least;
}
template <class T, size_t n> constexpr T max(const T (&list)[n]) {
    T greatest = list[0];
    for (const T &x : list) greatest = max(greatest, x);
    return greatest;
}
template <class T> constexpr const T &clamp(const T &x, const T &low, const T &high) {
    return x < low ? low : high < x ? high : x;
}
template <class T> void swap(T &a, T &b) {
    T old = a;
    a = b;
    b = old;
}

using ::fmaf, ::memcpy, ::memset, ::printf, builtin::memcmp, builtin::memmove, builtin::strlen;

} // namespace std

PAR_MATH_FUNCTIONS(PAR_IMPORT, PAR_IMPORT, PAR_IMPORT, PAR_IMPORT)
using std::fma, std::abs, std::memcpy, std::memset, std::printf, std::memcmp, std::memmove, std::strlen;
using std::int8_t, std::int16_t, std::int32_t, std::int64_t, std::uint8_t, std::uint16_t, std::uint32_t, std::uint64_t;
using std::size_t, std::ptrdiff_t, std::intptr_t, std::uintptr_t, std::intmax_t, std::uintmax_t;

} // namespace file
