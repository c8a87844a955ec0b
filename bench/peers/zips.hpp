/* A table of three columns, filtered and transformed, and a sort by two columns. A Side has a Place, a backend, the
 * name of its peer, and that peer's keep_large(), takings() and revise(). */
#ifndef BENCH_ZIPS_HPP
#define BENCH_ZIPS_HPP

#include "jobs.hpp"
#include "zip_calls.h"

#include <type_traits>

namespace zips {

constexpr double PARITY = 0.95;

template <class Table> using Shop = std::remove_pointer_t<decltype(Table::shop)>;
template <class Table> using Price = std::remove_pointer_t<decltype(Table::price)>;

#define ROW(formula, table, i) formula((table).shop[i], (table).quantity[i], (table).price[i])

/* The columns share a buffer. The gaps keep them out of each other's cache sets. */
template <class Place, class Table> Table table_in(int slot, size_t n) {
    const size_t pitch = n * sizeof(double) + 1280;
    char *first = array<Place, char>(slot, 3 * pitch);
    return {reinterpret_cast<Shop<Table> *>(first), reinterpret_cast<int32_t *>(first + pitch),
            reinterpret_cast<Price<Table> *>(first + 2 * pitch)};
}

/* The numbers are small and whole, so that every formula is exact. */
template <class Place, class Table> Table sales(size_t n) {
    const Table t = table_in<Place, Table>(0, n);
    Place::each(
        n, AT(i) {
            const uint64_t bits = scramble(i);
            t.shop[i] = bits & 127, t.quantity[i] = bits >> 8 & 31,
            t.price[i] = static_cast<Price<Table>>(bits >> 16 & 31);
        });
    return t;
}

template <class Place, class Table> std::function<void()> spoiling(Table t, size_t n) {
    auto spoil_row = AT(i) { t.shop[i] = 200, t.quantity[i] = -1, t.price[i] = SPOILT; };
    return [=] { Place::each(n, spoil_row); };
}

template <class Table> ANYWHERE uint64_t hash_row(Table t, size_t i) {
    return scramble(static_cast<uint64_t>(t.price[i]) << 16 | static_cast<uint64_t>(t.quantity[i] << 8 | t.shop[i]));
}

/* A checksum of each large sale together with the next, which therefore depends on their order. */
template <class Place, class Table> uint64_t checksum_of_large(Table t, size_t n) {
    return Place::sum(
        n, AT(i) {
            if (!ROW(IS_LARGE, t, i)) return uint64_t{0};
            size_t next = i + 1;
            while (next < n && !ROW(IS_LARGE, t, next)) next++;
            return scramble(hash_row(t, i) + (next < n ? 3 * hash_row(t, next) : 0));
        });
}

template <class Side, class Table, auto call> void copy_if_case(size_t n) {
    using Place = typename Side::Place;
    const Table in = sales<Place, Table>(n), out = table_in<Place, Table>(1, n);
    const uint64_t checksum = checksum_of_large<Place>(in, n);
    size_t count = 0;
    const Job job = {spoiling<Place>(out, n),
                     [&] { return count < n && checksum_of_large<Place>(out, count) == checksum; }};
    const double ours = job.ours([&] { return call(in, n, out, &count, Side::backend); });
    report_ratio("", ours, Side::peer, job.peer([&] { count = Side::keep_large(in, n, out); }), PARITY);
}

template <class Side, class Table, auto call> void to_column_case(size_t n) {
    using Place = typename Side::Place;
    const Table in = sales<Place, Table>(n), out = table_in<Place, Table>(1, n);
    auto is_right = AT(i) { return out.price[i] == ROW(TAKINGS, in, i); };
    const Job job = {spoiling<Place>(out, n), [=] { return always<Place>(n, is_right); }};
    const double ours = job.ours([&] { return call(in, n, out.price, Side::backend); });
    report_ratio("", ours, Side::peer, job.peer([&] { Side::takings(in, n, out.price); }), PARITY);
}

template <class Side, class Table, auto call> void to_table_case(size_t n) {
    using Place = typename Side::Place;
    const Table in = sales<Place, Table>(n), out = table_in<Place, Table>(1, n);
    auto is_right = AT(i) {
        return out.shop[i] == ROW(NEXT_SHOP, in, i) && out.quantity[i] == ROW(NEXT_QUANTITY, in, i) &&
               out.price[i] == ROW(TAKINGS, in, i);
    };
    const Job job = {spoiling<Place>(out, n), [=] { return always<Place>(n, is_right); }};
    const double ours = job.ours([&] { return call(in, n, out, Side::backend); });
    report_ratio("", ours, Side::peer, job.peer([&] { Side::revise(in, n, out); }), PARITY);
}

/* A job that should sort 64-bit keys, however they are stored. */
template <class Place, class Keys> Job sorting(size_t n, Keys keys) {
    auto draw = AT(i) { keys.set(i, scramble(i)); };
    auto ascends = AT(i) { return keys.get(i) <= keys.get(i + 1); };
    auto change = AT(i) { return scramble(keys.get(i)) - scramble(scramble(i)); };
    return {[=] { Place::each(n, draw); }, [=] { return always<Place>(n - 1, ascends) && Place::sum(n, change) == 0; },
            true};
}

struct Columns {
    uint32_t *high, *low;
    ANYWHERE void set(size_t i, uint64_t key) const {
        high[i] = static_cast<uint32_t>(key >> 32), low[i] = static_cast<uint32_t>(key);
    }
    ANYWHERE uint64_t get(size_t i) const { return uint64_t{high[i]} << 32 | low[i]; }
};

struct Words {
    uint64_t *keys;
    ANYWHERE void set(size_t i, uint64_t key) const { keys[i] = key; }
    ANYWHERE uint64_t get(size_t i) const { return keys[i]; }
};

template <class Side> void sort_case(size_t n) {
    using Place = typename Side::Place;
    const Columns c = {array<Place, uint32_t>(0, n), array<Place, uint32_t>(1, n)};
    const double ours = sorting<Place>(n, c).ours([&] { return sort_columns(c.high, c.low, n, Side::backend); });
    const Words w = {array<Place, uint64_t>(0, n)};
    const double words = sorting<Place>(n, w).ours([&] { return sort_words(w.keys, n, Side::backend); });
    report_ratio("", ours, "our uint64_t", words, 0.8);
}

/* The numbers in a name are the columns' sizes. */
template <class Side> std::vector<Case> cases() {
    return {{"copy_if/4+4+4", 26, copy_if_case<Side, even_table, keep_large_even>},
            {"copy_if/1+4+8", 26, copy_if_case<Side, mixed_table, keep_large_mixed>},
            {"to_column/4+4+4", 26, to_column_case<Side, even_table, takings_of_even>},
            {"to_column/1+4+8", 26, to_column_case<Side, mixed_table, takings_of_mixed>},
            {"to_table/4+4+4", 26, to_table_case<Side, even_table, revise_even>},
            {"to_table/1+4+8", 26, to_table_case<Side, mixed_table, revise_mixed>},
            {"sort/4+4", 26, sort_case<Side>}};
}

} // namespace zips

#endif
