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

// clang-format off
#define PAR_INTEGER_TYPES(X)                                                                                           \
    X(int8_t, signed char) X(int16_t, short) X(int32_t, int) X(int64_t, long)                                          \
    X(int_least8_t, signed char) X(int_least16_t, short) X(int_least32_t, int) X(int_least64_t, long)                  \
    X(int_fast8_t, signed char) X(int_fast16_t, long) X(int_fast32_t, long) X(int_fast64_t, long)                      \
    X(uint8_t, unsigned char) X(uint16_t, unsigned short) X(uint32_t, unsigned) X(uint64_t, unsigned long)             \
    X(uint_least8_t, unsigned char) X(uint_least16_t, unsigned short) X(uint_least32_t, unsigned)                      \
    X(uint_least64_t, unsigned long) X(uint_fast8_t, unsigned char) X(uint_fast16_t, unsigned long)                    \
    X(uint_fast32_t, unsigned long) X(uint_fast64_t, unsigned long)                                                    \
    X(intptr_t, long) X(uintptr_t, unsigned long) X(intmax_t, long) X(uintmax_t, unsigned long)                        \
    X(ptrdiff_t, long) X(size_t, unsigned long)
#define PAR_OTHER_TYPES(X)                                                                                             \
    X(float_t, float) X(double_t, double) X(nullptr_t, decltype(nullptr)) X(max_align_t, par_user::max_align_t)
#define PAR_DEFINE_TYPE(name, type) using name = type;
// clang-format on

PAR_INTEGER_TYPES(PAR_DEFINE_TYPE)
PAR_OTHER_TYPES(PAR_DEFINE_TYPE)

enum class byte : unsigned char {};
template <class T> constexpr T to_integer(byte b) { return T(b); }
constexpr byte operator~(byte b) { return byte(~unsigned(b)); }
#define PAR_BYTE_OPERATOR(op, Right)                                                         \
    constexpr byte operator op(byte a, Right b) { return byte(unsigned(a) op unsigned(b)); } \
    constexpr byte &operator op##=(byte &a, Right b) { return a = a op b; }
PAR_BYTE_OPERATOR(|, byte)
PAR_BYTE_OPERATOR(&, byte)
PAR_BYTE_OPERATOR(^, byte)
PAR_BYTE_OPERATOR(<<, unsigned)
PAR_BYTE_OPERATOR(>>, unsigned)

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
    mixed(frexp) mixed(ldexp) mixed(modf) mixed(scalbn) mixed(scalbln)                                                 \
    test(isnan) test(isinf) test(isfinite) test(isnormal) test(signbit) test(isgreater) test(isgreaterequal)           \
    test(isless) test(islessequal) test(islessgreater) test(isunordered)
// clang-format on

PAR_MATH_FUNCTIONS(PAR_MATH_1, PAR_MATH_2, PAR_MATH_MIXED, PAR_MATH_TEST)
PAR_MATH_FUNCTIONS(PAR_FLOAT_NAME, PAR_FLOAT_NAME, PAR_FLOAT_NAME, PAR_NO_NAME)

template <class A, class B, class C, class R = par_common_<A, B, C>> R fma(A a, B b, C c) {
    return ::fma(R(a), R(b), R(c));
}
template <class A, class B, class R = par_common_<A, B>> R remquo(A a, B b, int *quotient) {
    return ::remquo(R(a), R(b), quotient);
}
template <class A, class B, class C, class R = par_common_<A, B, C>> R hypot(A a, B b, C c) {
    if constexpr (sizeof(R) == sizeof(float))
        return ::norm3df(a, b, c);
    else
        return ::norm3d(a, b, c);
}
/* The classes have glibc's numbers. */
template <class A> int fpclassify(A a) { return builtin::fpclassify(0, 1, 4, 3, 2, par_common_<A>(a)); }
template <class A, class = par_common_<A>> auto abs(A a) {
    if constexpr (A(0.5) == 0.5)
        return ::fabs(a);
    else
        return a < 0 ? -a : +a;
}

struct par_less_ {
    template <class T> constexpr bool operator()(const T &a, const T &b) const { return a < b; }
};

template <class T> constexpr const T &min(const T &a, const T &b) { return b < a ? b : a; }
template <class T> constexpr const T &max(const T &a, const T &b) { return a < b ? b : a; }
template <class T, class Less> constexpr const T &min(const T &a, const T &b, Less less) { return less(b, a) ? b : a; }
template <class T, class Less> constexpr const T &max(const T &a, const T &b, Less less) { return less(a, b) ? b : a; }
template <class T, size_t n, class Less = par_less_> constexpr T min(const T (&list)[n], Less less = {}) {
    T least = list[0];
    for (const T &x : list) least = std::min(least, x, less);
    return least;
}
template <class T, size_t n, class Less = par_less_> constexpr T max(const T (&list)[n], Less less = {}) {
    T greatest = list[0];
    for (const T &x : list) greatest = std::max(greatest, x, less);
    return greatest;
}
template <class T, class Less = par_less_>
constexpr const T &clamp(const T &x, const T &low, const T &high, Less less = {}) {
    return less(x, low) ? low : less(high, x) ? high : x;
}
template <class T> constexpr void swap(T &a, T &b) {
    T old = a;
    a = b;
    b = old;
}
template <class T, size_t n> constexpr void swap(T (&a)[n], T (&b)[n]) {
    for (size_t i = 0; i < n; i++) swap(a[i], b[i]);
}

using ::fmaf, ::remquof, ::labs, ::llabs, ::memcpy, ::memset, ::printf;
using builtin::nan, builtin::nanf, builtin::memcmp, builtin::memmove, builtin::strlen;

} // namespace std

PAR_MATH_FUNCTIONS(PAR_IMPORT, PAR_IMPORT, PAR_IMPORT, PAR_IMPORT)
PAR_INTEGER_TYPES(PAR_DEFINE_TYPE)
PAR_OTHER_TYPES(PAR_DEFINE_TYPE)
using ssize_t = long;
using std::fma, std::remquo, std::fpclassify, std::abs, std::nan, std::nanf;
using std::memcpy, std::memset, std::printf, std::memcmp, std::memmove, std::strlen, builtin::__assert_fail;

} // namespace file
