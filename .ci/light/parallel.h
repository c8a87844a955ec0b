/* The header as clang-tidy sees it in programs. It walks each nested initialiser twice, which makes a file of calls
 * take minutes, so a call's arguments go to a variadic function here. The library's own files check the real macros. */
#include_next <parallel.h>

#ifndef __cplusplus
const par_arg *par_any_args_(int count, ...); // NOLINT(readability-redundant-declaration): this file has no guard
#undef PAR_ARGS_
#undef PAR_LIST_
#define PAR_ARGS_(n, describe, ...) par_any_args_(n, __VA_ARGS__)
#define PAR_LIST_(type, n, ...) (*(const type *)par_any_args_(n, __VA_ARGS__))
#endif
