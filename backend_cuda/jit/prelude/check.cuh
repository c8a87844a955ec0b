/* The least kernel that makes NVRTC generate a function's code. */
#pragma once

namespace par {

template <auto function> __global__ void check(decltype(function) *out) { *out = function; }

} // namespace par
