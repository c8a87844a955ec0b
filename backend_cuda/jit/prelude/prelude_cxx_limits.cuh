/* std::numeric_limits. It is included after prelude_cxx.cuh, once for each function that names it. */

namespace file::std {

enum float_round_style { round_indeterminate = -1, round_toward_zero, round_to_nearest };
enum float_denorm_style { denorm_indeterminate = -1, denorm_absent, denorm_present };

template <class T> struct numeric_limits { static constexpr bool is_specialized = false; };
template <class T> struct numeric_limits<const T> : numeric_limits<T> {};
template <class T> struct numeric_limits<volatile T> : numeric_limits<T> {};
template <class T> struct numeric_limits<const volatile T> : numeric_limits<T> {};

template <class T, int bits = 8 * sizeof(T)> struct par_integer_limits_ {
    static constexpr bool is_specialized = true, is_integer = true, is_exact = true, is_bounded = true;
    static constexpr bool is_signed = T(-1) < T(0), is_modulo = !is_signed && bits > 1;
    static constexpr bool is_iec559 = false, has_infinity = false, has_quiet_NaN = false, has_signaling_NaN = false;
    static constexpr float_denorm_style has_denorm = denorm_absent;
    static constexpr float_round_style round_style = round_toward_zero;
    static constexpr int radix = 2, digits = bits - is_signed, digits10 = digits * 30103 / 100000, max_digits10 = 0;
    static constexpr int min_exponent = 0, min_exponent10 = 0, max_exponent = 0, max_exponent10 = 0;

    static constexpr T max() { return T(~0UL >> (64 - digits)); }
    static constexpr T min() { return is_signed ? T(-max() - 1) : T(0); }
    static constexpr T lowest() { return min(); }
    static constexpr T epsilon() { return 0; }
    static constexpr T round_error() { return 0; }
    static constexpr T infinity() { return 0; }
    static constexpr T quiet_NaN() { return 0; }
    static constexpr T signaling_NaN() { return 0; }
    static constexpr T denorm_min() { return 0; }
};

/* An IEEE 754 type, whose values are made from their bits in the integer type Word. */
template <class T, class Word, int fraction_bits> struct par_real_limits_ {
    static constexpr bool is_specialized = true, is_integer = false, is_exact = false, is_bounded = true;
    static constexpr bool is_signed = true, is_modulo = false;
    static constexpr bool is_iec559 = true, has_infinity = true, has_quiet_NaN = true, has_signaling_NaN = true;
    static constexpr float_denorm_style has_denorm = denorm_present;
    static constexpr float_round_style round_style = round_to_nearest;
    static constexpr int radix = 2, digits = fraction_bits + 1;
    static constexpr int digits10 = fraction_bits * 30103 / 100000, max_digits10 = digits * 30103 / 100000 + 2;
    static constexpr int max_exponent = 1 << (8 * sizeof(T) - digits - 1), min_exponent = 3 - max_exponent;
    static constexpr int max_exponent10 = max_exponent * 30103 / 100000, min_exponent10 = 1 - max_exponent10;

    static constexpr T max() { return __builtin_bit_cast(T, Word(infinite_bits - 1)); }
    static constexpr T min() { return __builtin_bit_cast(T, exponent_unit); }
    static constexpr T lowest() { return -max(); }
    static constexpr T epsilon() { return T(1) / T(exponent_unit); }
    static constexpr T round_error() { return T(0.5); }
    static constexpr T infinity() { return __builtin_bit_cast(T, infinite_bits); }
    static constexpr T quiet_NaN() { return __builtin_bit_cast(T, Word(infinite_bits | exponent_unit / 2)); }
    static constexpr T signaling_NaN() { return __builtin_bit_cast(T, Word(infinite_bits | exponent_unit / 4)); }
    static constexpr T denorm_min() { return __builtin_bit_cast(T, Word(1)); }

  private:
    static constexpr Word exponent_unit = Word(1) << fraction_bits;
    static constexpr Word infinite_bits = Word(2 * max_exponent - 1) * exponent_unit;
};

template <> struct numeric_limits<bool> : par_integer_limits_<bool, 1> {};
template <> struct numeric_limits<char> : par_integer_limits_<char> {};
template <> struct numeric_limits<signed char> : par_integer_limits_<signed char> {};
template <> struct numeric_limits<unsigned char> : par_integer_limits_<unsigned char> {};
template <> struct numeric_limits<short> : par_integer_limits_<short> {};
template <> struct numeric_limits<unsigned short> : par_integer_limits_<unsigned short> {};
template <> struct numeric_limits<int> : par_integer_limits_<int> {};
template <> struct numeric_limits<unsigned> : par_integer_limits_<unsigned> {};
template <> struct numeric_limits<long> : par_integer_limits_<long> {};
template <> struct numeric_limits<unsigned long> : par_integer_limits_<unsigned long> {};
template <> struct numeric_limits<long long> : par_integer_limits_<long long> {};
template <> struct numeric_limits<unsigned long long> : par_integer_limits_<unsigned long long> {};
template <> struct numeric_limits<float> : par_real_limits_<float, unsigned, 23> {};
template <> struct numeric_limits<double> : par_real_limits_<double, unsigned long, 52> {};

} // namespace file::std
