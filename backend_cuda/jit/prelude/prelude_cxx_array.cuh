/* std::array and std::pair. It is included after prelude_cxx.cuh, once for each function that names either. */

namespace file::std {

template <class T, size_t n> struct array {
    static_assert(n > 0, "the GPU has no std::array of length 0; give it an element");

    using value_type = T;
    using size_type = size_t;
    using difference_type = ptrdiff_t;
    using reference = T &;
    using const_reference = const T &;
    using pointer = T *;
    using const_pointer = const T *;
    using iterator = T *;
    using const_iterator = const T *;

    static constexpr size_t par_array_length_ = n; /* for prelude_cxx_bindings.cuh */

    T par_elements_[n];

    constexpr T &operator[](size_t i) { return par_elements_[i]; }
    constexpr const T &operator[](size_t i) const { return par_elements_[i]; }
    constexpr T &front() { return par_elements_[0]; }
    constexpr const T &front() const { return par_elements_[0]; }
    constexpr T &back() { return par_elements_[n - 1]; }
    constexpr const T &back() const { return par_elements_[n - 1]; }
    constexpr T *data() { return par_elements_; }
    constexpr const T *data() const { return par_elements_; }
    constexpr T *begin() { return par_elements_; }
    constexpr const T *begin() const { return par_elements_; }
    constexpr const T *cbegin() const { return par_elements_; }
    constexpr T *end() { return par_elements_ + n; }
    constexpr const T *end() const { return par_elements_ + n; }
    constexpr const T *cend() const { return par_elements_ + n; }
    constexpr size_t size() const { return n; }
    constexpr size_t max_size() const { return n; }
    constexpr bool empty() const { return false; }

    constexpr void fill(const T &value) {
        for (T &x : par_elements_) x = value;
    }
    constexpr void swap(array &other) { std::swap(par_elements_, other.par_elements_); }
};

template <class T, class... Rest> array(T, Rest...) -> array<T, 1 + sizeof...(Rest)>;

template <class T, size_t n> constexpr bool operator==(const array<T, n> &a, const array<T, n> &b) {
    for (size_t i = 0; i < n; i++)
        if (!(a[i] == b[i])) return false;
    return true;
}

template <class T, size_t n> constexpr bool operator<(const array<T, n> &a, const array<T, n> &b) {
    for (size_t i = 0; i < n; i++) {
        if (a[i] < b[i]) return true;
        if (b[i] < a[i]) return false;
    }
    return false;
}

template <size_t i, class T, size_t n> constexpr T &get(array<T, n> &a) { return a[i]; }
template <size_t i, class T, size_t n> constexpr const T &get(const array<T, n> &a) { return a[i]; }
template <size_t i, class T, size_t n> constexpr T &&get(array<T, n> &&a) { return static_cast<T &&>(a[i]); }

template <class A, class B> struct pair {
    using first_type = A;
    using second_type = B;

    A first;
    B second;

    constexpr pair() : first(), second() {}
    constexpr pair(const A &a, const B &b) : first(a), second(b) {}
    template <class C, class D> constexpr pair(const pair<C, D> &other) : first(other.first), second(other.second) {}
    pair(const pair &) = default;

    /* A pair of references assigns through them. */
    constexpr pair &operator=(const pair &other) { return first = other.first, second = other.second, *this; }
    template <class C, class D> constexpr pair &operator=(const pair<C, D> &other) {
        return first = other.first, second = other.second, *this;
    }
    constexpr void swap(pair &other) { std::swap(first, other.first), std::swap(second, other.second); }
};

template <class A, class B> pair(A, B) -> pair<A, B>;
template <class A, class B> constexpr pair<A, B> make_pair(A a, B b) { return {a, b}; }

template <class A, class B> constexpr bool operator==(const pair<A, B> &a, const pair<A, B> &b) {
    return a.first == b.first && a.second == b.second;
}

template <class A, class B> constexpr bool operator<(const pair<A, B> &a, const pair<A, B> &b) {
    return a.first < b.first || (!(b.first < a.first) && a.second < b.second);
}

template <size_t i, class Pair, class = typename Pair::first_type> constexpr auto &get(Pair &p) {
    if constexpr (i == 0)
        return p.first;
    else
        return p.second;
}
template <size_t i, class A, class B> constexpr auto get(pair<A, B> &&p) { return std::get<i>(p); }

#define PAR_OTHER_COMPARISONS(Second, Type)                                                                           \
    template <class A, Second B> constexpr bool operator!=(const Type<A, B> &a, const Type<A, B> &b) {                \
        return !(a == b);                                                                                             \
    }                                                                                                                 \
    template <class A, Second B> constexpr bool operator>(const Type<A, B> &a, const Type<A, B> &b) { return b < a; } \
    template <class A, Second B> constexpr bool operator<=(const Type<A, B> &a, const Type<A, B> &b) {                \
        return !(b < a);                                                                                              \
    }                                                                                                                 \
    template <class A, Second B> constexpr bool operator>=(const Type<A, B> &a, const Type<A, B> &b) {                \
        return !(a < b);                                                                                              \
    }

PAR_OTHER_COMPARISONS(size_t, array)
PAR_OTHER_COMPARISONS(class, pair)

} // namespace file::std
