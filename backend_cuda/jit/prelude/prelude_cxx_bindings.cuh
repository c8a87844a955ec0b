/* Structured bindings of a std::array. The compiler looks for these in the real namespace std. */
#pragma once

namespace std {

template <class T> struct tuple_size;
template <unsigned long i, class T> struct tuple_element;

// clang-format off
template <class T> requires(T::par_array_length_ > 0) struct tuple_size<T> {
    static constexpr unsigned long value = T::par_array_length_;
};
template <unsigned long i, class T> requires(T::par_array_length_ > 0) struct tuple_element<i, T> {
    using type = typename T::value_type;
};
template <unsigned long i, class T> requires(T::par_array_length_ > 0) struct tuple_element<i, const T> {
    using type = const typename T::value_type;
};
// clang-format on

} // namespace std
