#!/usr/bin/env bash
# What the library costs at build time: compiling a user's file of 20 functions and 50 calls, the same in C++ with
# function objects and, with --library, a clean build with default options on two cores, and its size.
set -euo pipefail
export LC_ALL=C CCACHE_DISABLE=1

if (($# > 1)) || [[ ${1:---library} != --library ]]; then
    echo "usage: $0 [--library]" >&2
    exit 2
fi

root=$(cd "$(dirname "$0")/.." && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

report() {
    awk -v name="$1" -v figure="$2" -v limit="$3" -v unit="$4" 'BEGIN {
        printf "%-34s %7.2f %-4s <= %s %s  %s\n", name, figure, unit, limit, unit, figure <= limit ? "met" : "MISSED"
    }'
}

seconds_of() {
    local TIMEFORMAT=%R
    { time "$@" >"$work/log" 2>&1; } 2>&1 || { cat "$work/log" >&2 && return 1; }
}

# Five each of four kinds of function, and ten calls for each set of four.
user_file() {
    echo '#include <parallel.h>'
    for k in 1 2 3 4 5; do
        cat <<END
PAR_FUNCTION(float, scale$k, (float x), { return x * x + $k; });
PAR_FUNCTION(float, blend$k, (float x, float y, float a), { return a * x + $k * y; });
PAR_FUNCTION(bool, keep$k, (float x), { return x > $k; });
PAR_FUNCTION(bool, before$k, (float a, float b), { return a * $k < b * $k; });
void use$k(float *x, float *y, size_t n, float *sum, size_t *count, par_backend b) {
    fill_p(x, x + n, $k, b);
    transform_p(x, x + n, y, scale$k, b);
    transform_p(x, x + n, y, y, par_bind(blend$k, 2.0f), b);
    reduce_p(par_map(scale$k, x), n, 0, par_plus, sum, b);
    inclusive_scan_p(x, x + n, y, par_plus, b);
    count_if_p(x, x + n, keep$k, count, b);
    copy_if_p(x, x + n, y, keep$k, count, b);
    min_element_p(x, x + n, count, b);
    sort_p(x, x + n, before$k, b);
    copy_p(x, x + n, y, b);
}
END
    done
}

# The same calls, with half of the functors classes and half PAR_LAMBDAs.
cxx_file() {
    echo '#include <parallel.h>'
    for k in 1 2 3 4 5; do
        cat <<END
PAR_CODE(
    struct scale$k { template <class T> T operator()(T x) const { return x * x + $k; } };
    struct before$k { float by; bool operator()(float a, float b) const { return a * by < b * by; } };
);
void use$k(float *x, float *y, size_t n, float *sum, size_t *count, float a, par_backend b) {
    auto keep = PAR_LAMBDA((), (float v), { return v > $k; });
    fill_p(x, x + n, $k, b);
    transform_p(x, x + n, y, scale$k{}, b);
    transform_p(x, x + n, y, y, PAR_LAMBDA((a), (float v, float w), { return a * v + $k * w; }), b);
    reduce_p(par_map(scale$k{}, x), n, 0, par_plus, sum, b);
    inclusive_scan_p(x, x + n, y, par_plus, b);
    count_if_p(x, x + n, keep, count, b);
    copy_if_p(x, x + n, y, keep, count, b);
    min_element_p(x, x + n, count, b);
    sort_p(x, x + n, before$k{a}, b);
    copy_p(x, x + n, y, b);
}
END
    done
}

# Usage: time_compiler NAME LIMIT COMPILER [ARGUMENT...]
time_compiler() {
    local median
    command -v "$3" >/dev/null || return 0
    median=$(for _ in 1 2 3; do
        seconds_of "${@:3}" -O2 -I"$root/include" -c -o "$work/user.o" || exit
    done | sort -n | sed -n 2p)
    report "$1/$3" "$median" "$2" s
}

user_file >"$work/user.c"
cxx_file >"$work/user.cpp"
for compiler in ${CC:-gcc clang}; do time_compiler user_file 3 "$compiler" "$work/user.c"; done
for compiler in ${CXX:-g++ clang++}; do time_compiler cxx_file 6 "$compiler" -std=c++17 "$work/user.cpp"; done

if (($# == 1)); then
    seconds_of meson setup "$work/build" "$root" >/dev/null
    seconds=$(seconds_of meson compile -C "$work/build" -j 2 parallel)
    report library/clean_build "$seconds" 480 s
    report library/size "$(stat -L -c %s "$work/build/libparallel.so" | awk '{ print $1 / 2 ^ 20 }')" 30 MiB
fi
