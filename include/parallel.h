/* libparallel: STL-style algorithms for C and C++, on one core, all cores or the GPU.
 *
 *     PAR_FUNCTION(float, saxpy, (float x, float y, float a), { return a * x + y; });
 *     transform_p(x, x + n, y, y, par_bind(saxpy, 2.0f), USING_CUDA);
 *
 * Every algorithm takes the STL's arguments, then pointers for its results, then a backend or a queue. It evaluates
 * each argument once, returns a par_status, and has finished when it returns. A range is `first, last`, where `last`
 * is the end pointer or a count. Every backend takes every kind of memory, and every call is safe from any thread.
 *
 * Names that end in an underscore, and the headers under parallel/, are machinery. */
#ifndef PARALLEL_H
#define PARALLEL_H

#include "parallel/hide_macros.h"

#include "parallel/abi.h"
#include "parallel/atomic.h"
#include "parallel/call.h"
#include "parallel/function.h"
#ifdef __cplusplus
#include "parallel/call.hpp"
#endif

#define PAR_VERSION_MAJOR 0
#define PAR_VERSION_MINOR 2
#define PAR_VERSION_PATCH 0
#define PAR_VERSION_STRING "0.2.0"

#ifdef __cplusplus
extern "C" {
#endif

/* The version of the library that is loaded, in the form of PAR_VERSION_STRING. */
PAR_API_ const char *par_version(void);

/* ---- Errors ----
 * Outputs are untouched after every error but the last two. The library never calls exit or abort. */

typedef int par_status;

enum {
    PAR_OK,
    PAR_ERROR_ARGUMENT,    /* NULL with a count, a negative count, a read-only output, a limit passed, a bad setting */
    PAR_ERROR_TYPE,        /* a functor's arity or types do not fit */
    PAR_ERROR_OVERLAP,     /* an output shares bytes with something else, other than element for element */
    PAR_ERROR_UNAVAILABLE, /* the backend is absent, and fallback is off */
    PAR_ERROR_COMPILE,     /* the GPU compiler refused a function */
    PAR_ERROR_MEMORY,      /* no room for scratch */
    PAR_ERROR_RANGE,       /* an index or offset in the data is out of range */
    PAR_ERROR_DEVICE       /* the GPU faulted */
};

/* "PAR_OK", "PAR_ERROR_ARGUMENT", ... */
PAR_API_ const char *par_status_name(par_status status);

/* This thread's latest error: the call's file and line, the algorithm, the cause and the remedy. */
PAR_API_ const char *par_last_error(void);

/* The handler gets each error on the thread that made the call. The default prints it; NULL silences. */
PAR_API_ void par_set_error_handler(void (*handler)(par_status status, const char *message, void *context),
                                    void *context);

/* ---- Backends ---- */

typedef enum par_backend {
    USING_AUTO,       /* follows the data and its size; PAR_BACKEND=name overrides it */
    USING_SERIAL,     /* the calling thread, vectorised */
    USING_MULTI_CORE, /* OpenMP threads, vectorised */
    USING_CUDA,       /* the GPU */
    USING_FASTEST     /* as USING_AUTO, but host data also goes to the GPU where measured costs say that this pays */
} par_backend;

/* Reads "auto", "serial", "multi_core", "omp", "cuda" or "fastest", in any letter case. */
PAR_API_ par_status par_backend_parse(const char *name, par_backend *backend);
PAR_API_ const char *par_backend_name(par_backend backend);

/* Whether a call would run there. Asking about USING_CUDA starts the driver. */
PAR_API_ bool par_backend_available(par_backend backend);

/* Where this thread's last call went. */
PAR_API_ par_backend par_last_backend(void);

/* By default a call for an absent backend runs on the next one (CUDA, multi-core, serial), and one line on stderr says
 * why. Turned off, here or by PAR_FALLBACK=never, it returns PAR_ERROR_UNAVAILABLE. */
PAR_API_ void par_set_fallback(bool allowed);

/* ---- Queues ----
 * A par_queue * stands in the backend's place, and sets the details. */

typedef struct par_queue par_queue;

typedef struct par_queue_options {
    par_backend backend;
    int device;       /* the GPU's number; by default that of the stream, else of the data, else the current one */
    void *stream;     /* the caller's own cudaStream_t or CUstream */
    int threads;      /* for the multi-core backend; by default as many as the process may run */
    bool async;       /* calls on device memory may return once enqueued */
    bool no_fallback; /* as par_set_fallback(false), for this queue */
    bool repeatable;  /* scatter_reduce_p's sums have the same bits everywhere, at the price of a sort */
    char end_;
} par_queue_options;

/* par_queue_create(&queue, .backend = USING_CUDA, .async = true): every option may be left out. */
#define par_queue_create(...) PAR_QUEUE_CREATE_(__VA_ARGS__, .end_ = 0)

/* Waits for the queue's work, and reports its errors. */
PAR_API_ par_status par_queue_wait(par_queue *queue);

/* Waits likewise, then frees the queue. NULL is allowed. */
PAR_API_ par_status par_queue_destroy(par_queue *queue);

/* ---- Recordings ----
 * A loop's calls can be checked and planned once, and then replayed at little cost. Values are copied when recorded;
 * arrays and par_scalars are read at each replay, and must lie where par_alloc(bytes, queue) would put them. */

typedef struct par_recording par_recording;

/* From now on, this thread's calls on the queue are checked and kept, not run. */
#define par_record(queue) par_call_record(PAR_HERE_, queue)

/* Ends that, and sets *recording. If a call failed, this gives its error again, and NULL. */
#define par_record_end(queue, recording) par_call_record_end(PAR_HERE_, queue, recording)

/* As if the calls were made again on their queue, so many times over. */
#define par_replay(recording, times) par_call_replay(PAR_HERE_, recording, PAR_ARG_(times))

/* Comes before par_queue_destroy. NULL is allowed. */
PAR_API_ void par_recording_free(par_recording *kept);

/* ---- Memory ---- */

/* The memory that a backend or queue is fastest on, or NULL with an error. USING_CUDA gives device memory, which the
 * host reads and writes with copy_p. */
#define par_alloc(bytes, backend) par_call_alloc(PAR_HERE_, bytes, PAR_ARG_(backend))

/* Host memory that the GPU streams without an extra copy. */
PAR_API_ void *par_alloc_pinned(size_t bytes);

/* Frees memory from either, once queued work has finished. NULL is allowed. */
PAR_API_ void par_free(void *memory);

/* Gives back the scratch memory that the library keeps between calls. */
PAR_API_ void par_trim(void);

/* ---- Views ----
 * A view stands wherever an array does, and so does a plain value. After a view, `last` is a count or a shape. */

/* *p, read when the call runs; it also stands for any value */
#define par_scalar(p) PAR_VIEW_(PAR_VIEW_SCALAR_, p, 0, 0)
/* i, as an int64_t */
#define par_index par_make_view_(PAR_VIEW_INDEX_, 0, NULL, 0, 0)
/* p[i] */
#define par_each(p) PAR_STRIDE_(p, 1)
/* p[i * step]; the step may be negative */
#define par_stride(p, step) PAR_STRIDE_(p, step)
/* p[i].member */
#define par_field(p, member) PAR_FIELD_(p, member)
/* p[i / width * pitch + i % width], a window of an image; the pitch may be negative */
#define par_rect(p, width, pitch) PAR_VIEW_(PAR_VIEW_RECT_, p, width, pitch)
#define par_rect_bytes(p, width, pitch_in_bytes) PAR_VIEW_(PAR_VIEW_RECT_BYTES_, p, width, pitch_in_bytes)
/* a whole array, for a pointer parameter to index freely */
#define par_table(p, count) PAR_VIEW_(PAR_VIEW_TABLE_, p, count, 0)
/* an output or result that nobody wants */
#define par_discard par_make_view_(PAR_VIEW_DISCARD_, 0, NULL, 0, 0)
/* par_map(fn, inputs...): fn(inputs[i]...), fused into the algorithm; a temporary for one call */
#define par_map(...) PAR_LIST_(par_map_needs_par_keep, PAR_COUNT_(__VA_ARGS__), __VA_ARGS__)

/* These three take arrays or views, and are temporaries as par_map is. A bad index or offset is PAR_ERROR_RANGE. */

/* par_zip(a, b, ...): the struct {a[i], b[i], ...} of 2 to 16 parts, laid out as C would; writable if every part is */
#define par_zip(...) par_map(par_make_operator_(PAR_OP_ZIP_), __VA_ARGS__)
/* source[indices[i]] */
#define par_gather(source, source_count, indices) \
    par_map(par_make_operator_(PAR_OP_GATHER_), source, source_count, indices)
/* the s with offsets[s] <= i < offsets[s + 1], as an int64_t */
#define par_segment(offsets, segments) par_map(par_make_operator_(PAR_OP_SEGMENT_), offsets, segments)

/* ---- Shapes ----
 * A shape stands wherever `last` does, and counts width * height * depth elements, with
 * i = (z * height + y) * width + x. A view follows the shape of the range that it walks with. */

/* par_shape(width[, height[, depth]]), a value of the type par_shape; a plain count n is the shape (n) */
#define par_shape(...) PAR_SHAPE_(PAR_AXES_(PAR_COUNT_(__VA_ARGS__)), __VA_ARGS__, 1, 1, ~)
/* that coordinate, as an int64_t; these also name the axes */
#define par_x par_make_view_(PAR_VIEW_COORDINATE_, 0, NULL, 0, 0)
#define par_y par_make_view_(PAR_VIEW_COORDINATE_, 0, NULL, 1, 0)
#define par_z par_make_view_(PAR_VIEW_COORDINATE_, 0, NULL, 2, 0)
/* par_strides(p, sx[, sy[, sz]]): p[x * sx + y * sy + z * sz], with one stride per extent; any may be 0 or negative */
#define par_strides(p, ...) PAR_STRIDES_(p, PAR_AXES_(PAR_COUNT_(__VA_ARGS__)), __VA_ARGS__, 0, 0, ~)
/* par_around(in, radius, edge) or par_around(in, rx, ry[, rz], edge): for a parameter `const T *at`, in's neighbours
 * at at[dz * plane + dy * row + dx]; a temporary for one call */
#define par_around(...) par_map(par_make_operator_(PAR_OP_AROUND_), __VA_ARGS__)
/* those two steps, as ptrdiff_t; they are the same for every par_around of a call */
#define par_row par_make_view_(PAR_VIEW_NEIGHBOUR_STEP_, 0, NULL, 1, 0)
#define par_plane par_make_view_(PAR_VIEW_NEIGHBOUR_STEP_, 0, NULL, 2, 0)

/* ---- Functors ----
 * A functor is a built-in operator, a PAR_FUNCTION, a <math.h> function, or a par_bind of one of these. In C++ it may
 * also be an operator of <functional>, an object of a class in PAR_CODE or a PAR_LAMBDA. Other function objects, plain
 * lambdas among them, run on the CPU backends only, and must not throw. */

/* Defines a static function that every backend can run. At file scope, with no preprocessor directive inside. */
#define PAR_FUNCTION(type, name, parameters, ...) PAR_FUNCTION_(type, name, parameters, __VA_ARGS__)

/* Types, constant tables and helpers for the functions below it. */
#define PAR_CODE(...) PAR_APPLY_(PAR_CODE_, PAR_COUNTER_, __VA_ARGS__)

/* In C++, a functor that is written in place: PAR_LAMBDA((scale), (float x), { return scale * x; }). It copies the
 * numbers and structs that it captures. The body names those, its parameters, and what a PAR_FUNCTION would see. */
#ifdef __cplusplus
#define PAR_LAMBDA(captures, parameters, ...) PAR_LAMBDA_(captures, parameters, __VA_ARGS__)
#endif

/* par_bind(fn, args...): fn with its trailing parameters supplied; a temporary for one call. */
#define par_bind(...) PAR_LIST_(par_bind_needs_par_keep, PAR_COUNT_(__VA_ARGS__), __VA_ARGS__)

/* A lasting par_view from a par_map, or par_functor from any functor. It copies values, not the arrays. */
#define par_keep(...) PAR_KEEP_(__VA_ARGS__)
#define par_release(kept) par_call_release(PAR_ARG_(kept))

/* Whether the GPU compiler accepts fn. It needs NVRTC, but no GPU. */
#define par_compile_check(...) PAR_COMPILE_CHECK_(__VA_ARGS__)

/* Operands follow C's usual conversions, but mixed signs compare by value. Integers wrap, and an integer divided by
 * 0 is 0. par_min and par_max skip NaNs, and take the first of equals. */
#define par_plus par_make_operator_(PAR_OP_PLUS_)
#define par_minus par_make_operator_(PAR_OP_MINUS_)
#define par_multiplies par_make_operator_(PAR_OP_MULTIPLIES_)
#define par_divides par_make_operator_(PAR_OP_DIVIDES_)
#define par_min par_make_operator_(PAR_OP_MIN_)
#define par_max par_make_operator_(PAR_OP_MAX_)
#define par_bit_and par_make_operator_(PAR_OP_BIT_AND_)
#define par_bit_or par_make_operator_(PAR_OP_BIT_OR_)
#define par_bit_xor par_make_operator_(PAR_OP_BIT_XOR_)
#define par_less par_make_operator_(PAR_OP_LESS_)
#define par_greater par_make_operator_(PAR_OP_GREATER_)
#define par_less_equal par_make_operator_(PAR_OP_LESS_EQUAL_)
#define par_greater_equal par_make_operator_(PAR_OP_GREATER_EQUAL_)
#define par_equal_to par_make_operator_(PAR_OP_EQUAL_TO_)
#define par_not_equal_to par_make_operator_(PAR_OP_NOT_EQUAL_TO_)
#define par_negate par_make_operator_(PAR_OP_NEGATE_)
#define par_abs par_make_operator_(PAR_OP_ABS_)
#define par_square par_make_operator_(PAR_OP_SQUARE_)
#define par_sqrt par_make_operator_(PAR_OP_SQRT_)
#define par_identity par_make_operator_(PAR_OP_IDENTITY_)

/* On a table's 32- and 64-bit numbers, inside a function; the bitwise ones take integers. They are relaxed, and
 * return the old value. */
#ifndef __cplusplus
#define par_atomic_add(p, value) PAR_ATOMIC_(par_atomic_add, p)(p, value)
#define par_atomic_min(p, value) PAR_ATOMIC_(par_atomic_min, p)(p, value)
#define par_atomic_max(p, value) PAR_ATOMIC_(par_atomic_max, p)(p, value)
#define par_atomic_or(p, value) PAR_BIT_ATOMIC_(par_atomic_or, p)(p, value)
#define par_atomic_and(p, value) PAR_BIT_ATOMIC_(par_atomic_and, p)(p, value)
#define par_atomic_xor(p, value) PAR_BIT_ATOMIC_(par_atomic_xor, p)(p, value)
#define par_atomic_exchange(p, value) PAR_ATOMIC_(par_atomic_exchange, p)(p, value)
#define par_atomic_cas(p, expected, desired) PAR_ATOMIC_(par_atomic_cas, p)(p, expected, desired)
#endif

/* The i-th random number of a seed's sequence, as a function or as a functor:
 *     uint64_t par_random_bits(uint64_t i, uint64_t seed)
 *     double par_random_uniform(uint64_t i, uint64_t seed)    in [0, 1)
 *     float par_random_uniformf(uint64_t i, uint64_t seed)    in [0, 1); the double may round to 1 as a float
 *     double par_random_normal(uint64_t i, uint64_t seed)     with mean 0 and variance 1 */
PAR_BEGIN_USER_CODE_
#include "parallel/random.h"
PAR_END_USER_CODE_

/* What a stencil finds past the edge of `abc`. */
typedef enum par_edge {
    PAR_EDGE_CLAMP,  /* aa|abc */
    PAR_EDGE_WRAP,   /* bc|abc */
    PAR_EDGE_MIRROR, /* ba|abc */
    PAR_EDGE_ZERO,   /* 00|abc */
    PAR_EDGE_NONE    /* the real neighbours of a par_rect or par_strides */
} par_edge;

#ifdef __cplusplus
}
#endif

PAR_RESTORE_MACROS_

/* Each algorithm is shown by the loop over i that it replaces. Under it are its arguments before the backend. A RES
 * is the address of a result. An OPT may be left out; `less` then is par_less, and `eq` is par_equal_to. */

/* ---- Element-wise ----
 * An output may be its own input, element for element. A functor runs exactly once per element. */

/* first[i] = value */
#define fill_p(...) PAR_CALL_(fill, __VA_ARGS__)
#define PAR_TAKES_fill_(ARG, OPT, RES) ARG(first) ARG(last) ARG(value)
/* out[i] = fn(first[i]), or fn(first[i], first2[i]) */
#define transform_p(...) PAR_CALL_(transform, __VA_ARGS__)
#define PAR_TAKES_transform_(ARG, OPT, RES) ARG(first) ARG(last) OPT(first2) ARG(out) ARG(fn)
/* fn(&first[i]) or fn(first[i]) for a void function; first[i] = fn(first[i]) for a built-in operator */
#define for_each_p(...) PAR_CALL_(for_each, __VA_ARGS__)
#define PAR_TAKES_for_each_(ARG, OPT, RES) ARG(first) ARG(last) ARG(fn)
/* the void function fn(x), fn(x, y) or fn(x, y, z), by the number of extents; one of a single parameter gets i */
#define for_each_index_p(...) PAR_CALL_(for_each_index, __VA_ARGS__)
#define PAR_TAKES_for_each_index_(ARG, OPT, RES) ARG(last) ARG(fn)
/* first[i] = fn(i), or with a shape fn(x, y) or fn(x, y, z) */
#define generate_p(...) PAR_CALL_(generate, __VA_ARGS__)
#define PAR_TAKES_generate_(ARG, OPT, RES) ARG(first) ARG(last) ARG(fn)
/* first[i] = start + i */
#define iota_p(...) PAR_CALL_(iota, __VA_ARGS__)
#define PAR_TAKES_iota_(ARG, OPT, RES) ARG(first) ARG(last) ARG(start)
/* out[i] = first[i]; plain arrays of one type may overlap, as in memmove */
#define copy_p(...) PAR_CALL_(copy, __VA_ARGS__)
#define PAR_TAKES_copy_(ARG, OPT, RES) ARG(first) ARG(last) ARG(out)
/* swap(first[i], first2[i]) */
#define swap_ranges_p(...) PAR_CALL_(swap_ranges, __VA_ARGS__)
#define PAR_TAKES_swap_ranges_(ARG, OPT, RES) ARG(first) ARG(last) ARG(first2)
/* if (first[i] == old_value) first[i] = new_value */
#define replace_p(...) PAR_CALL_(replace, __VA_ARGS__)
#define PAR_TAKES_replace_(ARG, OPT, RES) ARG(first) ARG(last) ARG(old_value) ARG(new_value)
/* if (pred(first[i])) first[i] = new_value */
#define replace_if_p(...) PAR_CALL_(replace_if, __VA_ARGS__)
#define PAR_TAKES_replace_if_(ARG, OPT, RES) ARG(first) ARG(last) ARG(pred) ARG(new_value)
/* out[0] = first[0]; out[i] = op(first[i], first[i - 1]) */
#define adjacent_difference_p(...) PAR_CALL_(adjacent_difference, __VA_ARGS__)
#define PAR_TAKES_adjacent_difference_(ARG, OPT, RES) ARG(first) ARG(last) ARG(out) ARG(op)
/* out[y * width + x] = fn(at, row), where at[dy * row + dx] is in's element (x + dx, y + dy) for offsets within
 * radius, and `edge` says what lies outside. Height 1 is the 1-D case. `out` must not overlap `in` */
#define stencil_p(...) PAR_CALL_(stencil, __VA_ARGS__)
#define PAR_TAKES_stencil_(ARG, OPT, RES) ARG(in) ARG(width) ARG(height) ARG(out) ARG(radius) ARG(edge) ARG(fn)

/* ---- Permute ----
 * An index out of range is PAR_ERROR_RANGE. */

/* out[i] = source[indices[i]] */
#define gather_p(...) PAR_CALL_(gather, __VA_ARGS__)
#define PAR_TAKES_gather_(ARG, OPT, RES) ARG(indices) ARG(indices_last) ARG(source) ARG(source_count) ARG(out)
/* out[indices[i]] = first[i]; of duplicate indices, one wins whole */
#define scatter_p(...) PAR_CALL_(scatter, __VA_ARGS__)
#define PAR_TAKES_scatter_(ARG, OPT, RES) ARG(first) ARG(last) ARG(indices) ARG(out) ARG(out_count)
/* out[indices[i]] = op(out[indices[i]], first[i]), in any order, so op must be associative and commutative */
#define scatter_reduce_p(...) PAR_CALL_(scatter_reduce, __VA_ARGS__)
#define PAR_TAKES_scatter_reduce_(ARG, OPT, RES) ARG(first) ARG(last) ARG(indices) ARG(out) ARG(out_count) ARG(op)
/* swap(first[i], first[n - 1 - i]) for i < n / 2 */
#define reverse_p(...) PAR_CALL_(reverse, __VA_ARGS__)
#define PAR_TAKES_reverse_(ARG, OPT, RES) ARG(first) ARG(last)
/* first[i] = the old first[(i + middle_index) % n] */
#define rotate_p(...) PAR_CALL_(rotate, __VA_ARGS__)
#define PAR_TAKES_rotate_(ARG, OPT, RES) ARG(first) ARG(last) ARG(middle_index)
/* a random order that depends on n and the seed alone */
#define shuffle_p(...) PAR_CALL_(shuffle, __VA_ARGS__)
#define PAR_TAKES_shuffle_(ARG, OPT, RES) ARG(first) ARG(last) ARG(seed)

/* ---- Reduce ----
 * The accumulator has the result's type. An operator must be associative, but need not commute. A
 * floating-point par_plus sum has the same bits on every backend. An empty range gives `init`. */

/* result = init; result = op(result, first[i]) */
#define reduce_p(...) PAR_CALL_(reduce, __VA_ARGS__)
#define PAR_TAKES_reduce_(ARG, OPT, RES) ARG(first) ARG(last) ARG(init) ARG(op) RES(result)
/* result = init; result = op(result, fn(first[i])) */
#define transform_reduce_p(...) PAR_CALL_(transform_reduce, __VA_ARGS__)
#define PAR_TAKES_transform_reduce_(ARG, OPT, RES) ARG(first) ARG(last) ARG(init) ARG(op) ARG(fn) RES(result)
/* result = init; result += first[i] * first2[i] */
#define inner_product_p(...) PAR_CALL_(inner_product, __VA_ARGS__)
#define PAR_TAKES_inner_product_(ARG, OPT, RES) ARG(first) ARG(last) ARG(first2) ARG(init) RES(result)
/* count += first[i] == value */
#define count_p(...) PAR_CALL_(count, __VA_ARGS__)
#define PAR_TAKES_count_(ARG, OPT, RES) ARG(first) ARG(last) ARG(value) RES(count)
/* count += pred(first[i]) != 0 */
#define count_if_p(...) PAR_CALL_(count_if, __VA_ARGS__)
#define PAR_TAKES_count_if_(ARG, OPT, RES) ARG(first) ARG(last) ARG(pred) RES(count)
/* the first smallest element; the built-in orders skip NaNs unless all are NaN */
#define min_element_p(...) PAR_CALL_(min_element, __VA_ARGS__)
#define PAR_TAKES_min_element_(ARG, OPT, RES) ARG(first) ARG(last) OPT(less) RES(index)
/* the first largest element */
#define max_element_p(...) PAR_CALL_(max_element, __VA_ARGS__)
#define PAR_TAKES_max_element_(ARG, OPT, RES) ARG(first) ARG(last) OPT(less) RES(index)
/* the first smallest and the first largest */
#define minmax_element_p(...) PAR_CALL_(minmax_element, __VA_ARGS__)
#define PAR_TAKES_minmax_element_(ARG, OPT, RES) ARG(first) ARG(last) OPT(less) RES(min_index) RES(max_index)
/* counts[] = 0; counts[(first[i] - low) * bins / (high - low)]++ for elements in [low, high) */
#define histogram_p(...) PAR_CALL_(histogram, __VA_ARGS__)
#define PAR_TAKES_histogram_(ARG, OPT, RES) ARG(first) ARG(last) ARG(low) ARG(high) ARG(counts) ARG(bins)

/* ---- Search ----
 * Searches stop early. Positions are size_t, and the range's length means "not found"; answers are bool. */

/* the first i with first[i] == value */
#define find_p(...) PAR_CALL_(find, __VA_ARGS__)
#define PAR_TAKES_find_(ARG, OPT, RES) ARG(first) ARG(last) ARG(value) RES(index)
/* the first i with pred(first[i]) */
#define find_if_p(...) PAR_CALL_(find_if, __VA_ARGS__)
#define PAR_TAKES_find_if_(ARG, OPT, RES) ARG(first) ARG(last) ARG(pred) RES(index)
/* the first i with !pred(first[i]) */
#define find_if_not_p(...) PAR_CALL_(find_if_not, __VA_ARGS__)
#define PAR_TAKES_find_if_not_(ARG, OPT, RES) ARG(first) ARG(last) ARG(pred) RES(index)
/* the first i with eq(first[i], first[i + 1]) */
#define adjacent_find_p(...) PAR_CALL_(adjacent_find, __VA_ARGS__)
#define PAR_TAKES_adjacent_find_(ARG, OPT, RES) ARG(first) ARG(last) OPT(eq) RES(index)
/* the first i with !eq(first[i], first2[i]) */
#define mismatch_p(...) PAR_CALL_(mismatch, __VA_ARGS__)
#define PAR_TAKES_mismatch_(ARG, OPT, RES) ARG(first) ARG(last) ARG(first2) OPT(eq) RES(index)
/* whether there is no mismatch */
#define equal_p(...) PAR_CALL_(equal, __VA_ARGS__)
#define PAR_TAKES_equal_(ARG, OPT, RES) ARG(first) ARG(last) ARG(first2) OPT(eq) RES(yes)
/* whether pred holds for every element */
#define all_of_p(...) PAR_CALL_(all_of, __VA_ARGS__)
#define PAR_TAKES_all_of_(ARG, OPT, RES) ARG(first) ARG(last) ARG(pred) RES(yes)
/* whether pred holds for some element */
#define any_of_p(...) PAR_CALL_(any_of, __VA_ARGS__)
#define PAR_TAKES_any_of_(ARG, OPT, RES) ARG(first) ARG(last) ARG(pred) RES(yes)
/* whether pred holds for no element */
#define none_of_p(...) PAR_CALL_(none_of, __VA_ARGS__)
#define PAR_TAKES_none_of_(ARG, OPT, RES) ARG(first) ARG(last) ARG(pred) RES(yes)
/* whether no element is less than the one before it */
#define is_sorted_p(...) PAR_CALL_(is_sorted, __VA_ARGS__)
#define PAR_TAKES_is_sorted_(ARG, OPT, RES) ARG(first) ARG(last) OPT(less) RES(yes)
/* the first i with less(first[i], first[i - 1]) */
#define is_sorted_until_p(...) PAR_CALL_(is_sorted_until, __VA_ARGS__)
#define PAR_TAKES_is_sorted_until_(ARG, OPT, RES) ARG(first) ARG(last) OPT(less) RES(index)
/* whether the elements that satisfy pred come before all others */
#define is_partitioned_p(...) PAR_CALL_(is_partitioned, __VA_ARGS__)
#define PAR_TAKES_is_partitioned_(ARG, OPT, RES) ARG(first) ARG(last) ARG(pred) RES(yes)
/* out[q] = how many elements of the sorted range are less than queries[q] */
#define lower_bound_p(...) PAR_CALL_(lower_bound, __VA_ARGS__)
#define PAR_TAKES_lower_bound_(ARG, OPT, RES) ARG(first) ARG(last) ARG(queries) ARG(queries_last) ARG(out) OPT(less)
/* out[q] = how many elements of the sorted range are not greater than queries[q] */
#define upper_bound_p(...) PAR_CALL_(upper_bound, __VA_ARGS__)
#define PAR_TAKES_upper_bound_(ARG, OPT, RES) ARG(first) ARG(last) ARG(queries) ARG(queries_last) ARG(out) OPT(less)
/* out[q] = whether the sorted range has an element that ties with queries[q] */
#define binary_search_p(...) PAR_CALL_(binary_search, __VA_ARGS__)
#define PAR_TAKES_binary_search_(ARG, OPT, RES) ARG(first) ARG(last) ARG(queries) ARG(queries_last) ARG(out) OPT(less)

/* ---- Scan ----
 * The accumulator has the output's type. Results repeat from run to run. `out` may be `first`. */

/* out[0] = first[0], or op(init, first[0]); out[i] = op(out[i - 1], first[i]) */
#define inclusive_scan_p(...) PAR_CALL_(inclusive_scan, __VA_ARGS__)
#define PAR_TAKES_inclusive_scan_(ARG, OPT, RES) ARG(first) ARG(last) ARG(out) ARG(op) OPT(init)
/* out[0] = init; out[i] = op(out[i - 1], first[i - 1]) */
#define exclusive_scan_p(...) PAR_CALL_(exclusive_scan, __VA_ARGS__)
#define PAR_TAKES_exclusive_scan_(ARG, OPT, RES) ARG(first) ARG(last) ARG(out) ARG(init) ARG(op)

/* ---- Select ----
 * All are stable. An output is written only up to the count, so an exactly sized one is enough. */

/* if (pred(first[i])) out[count++] = first[i] */
#define copy_if_p(...) PAR_CALL_(copy_if, __VA_ARGS__)
#define PAR_TAKES_copy_if_(ARG, OPT, RES) ARG(first) ARG(last) ARG(out) ARG(pred) RES(count)
/* if (!(first[i] == value)) first[count++] = first[i] */
#define remove_p(...) PAR_CALL_(remove, __VA_ARGS__)
#define PAR_TAKES_remove_(ARG, OPT, RES) ARG(first) ARG(last) ARG(value) RES(count)
/* if (!pred(first[i])) first[count++] = first[i] */
#define remove_if_p(...) PAR_CALL_(remove_if, __VA_ARGS__)
#define PAR_TAKES_remove_if_(ARG, OPT, RES) ARG(first) ARG(last) ARG(pred) RES(count)
/* if (i == 0 || !eq(first[i - 1], first[i])) first[count++] = first[i] */
#define unique_p(...) PAR_CALL_(unique, __VA_ARGS__)
#define PAR_TAKES_unique_(ARG, OPT, RES) ARG(first) ARG(last) OPT(eq) RES(count)
/* the same, into `out` */
#define unique_copy_p(...) PAR_CALL_(unique_copy, __VA_ARGS__)
#define PAR_TAKES_unique_copy_(ARG, OPT, RES) ARG(first) ARG(last) ARG(out) OPT(eq) RES(count)
/* moves the `count` elements that satisfy pred before the others */
#define partition_p(...) PAR_CALL_(partition, __VA_ARGS__)
#define PAR_TAKES_partition_(ARG, OPT, RES) ARG(first) ARG(last) ARG(pred) RES(count)
/* copy_if_p, with the other elements going to out_false */
#define partition_copy_p(...) PAR_CALL_(partition_copy, __VA_ARGS__)
#define PAR_TAKES_partition_copy_(ARG, OPT, RES) ARG(first) ARG(last) ARG(out_true) ARG(out_false) ARG(pred) RES(count)

/* ---- Sort ----
 * A comparator returns bool. In the built-in orders, par_less and par_greater, NaNs come last and -0.0 ties
 * with 0.0. An inconsistent comparator still leaves a permutation. */

/* sorts in place */
#define sort_p(...) PAR_CALL_(sort, __VA_ARGS__)
#define PAR_TAKES_sort_(ARG, OPT, RES) ARG(first) ARG(last) OPT(less)
/* sorts in place; ties keep their order */
#define stable_sort_p(...) PAR_CALL_(stable_sort, __VA_ARGS__)
#define PAR_TAKES_stable_sort_(ARG, OPT, RES) ARG(first) ARG(last) OPT(less)
/* sorts the keys, stably, and moves the values with them */
#define sort_by_key_p(...) PAR_CALL_(sort_by_key, __VA_ARGS__)
#define PAR_TAKES_sort_by_key_(ARG, OPT, RES) ARG(keys) ARG(keys_last) ARG(values) OPT(less)
/* sorts records, stably, by a par_field or par_map key, which may lie in them */
#define sort_on_p(...) PAR_CALL_(sort_on, __VA_ARGS__)
#define PAR_TAKES_sort_on_(ARG, OPT, RES) ARG(first) ARG(last) ARG(key_view) OPT(less)
/* the indices that would sort the range, stably */
#define argsort_p(...) PAR_CALL_(argsort, __VA_ARGS__)
#define PAR_TAKES_argsort_(ARG, OPT, RES) ARG(first) ARG(last) ARG(indices) OPT(less)
/* puts element k of the sorted order at k, with nothing greater before it and nothing less after it */
#define nth_element_p(...) PAR_CALL_(nth_element, __VA_ARGS__)
#define PAR_TAKES_nth_element_(ARG, OPT, RES) ARG(first) ARG(last) ARG(k) OPT(less)
/* puts the k smallest elements first, sorted */
#define partial_sort_p(...) PAR_CALL_(partial_sort, __VA_ARGS__)
#define PAR_TAKES_partial_sort_(ARG, OPT, RES) ARG(first) ARG(last) ARG(k) OPT(less)
/* the first k elements of the stable sorted order, and their positions; either output may be par_discard */
#define top_k_p(...) PAR_CALL_(top_k, __VA_ARGS__)
#define PAR_TAKES_top_k_(ARG, OPT, RES) ARG(first) ARG(last) ARG(k) ARG(values) ARG(indices) ARG(less)

/* ---- Sorted ranges ----
 * Duplicates count as in the STL: the m-th copy in one range pairs with the m-th in the other. */

/* merges; on a tie the first range goes first */
#define merge_p(...) PAR_CALL_(merge, __VA_ARGS__)
#define PAR_TAKES_merge_(ARG, OPT, RES) ARG(first) ARG(last) ARG(first2) ARG(last2) ARG(out) OPT(less)
/* merges the keys, and moves the values with them */
#define merge_by_key_p(...) PAR_CALL_(merge_by_key, __VA_ARGS__)
#define PAR_TAKES_merge_by_key_(ARG, OPT, RES) \
    ARG(keys) ARG(keys_last) ARG(keys2) ARG(keys2_last) ARG(values) ARG(values2) ARG(keys_out) ARG(values_out) OPT(less)
/* the first range, and the unpaired elements of the second */
#define set_union_p(...) PAR_CALL_(set_union, __VA_ARGS__)
#define PAR_TAKES_set_union_(ARG, OPT, RES) ARG(first) ARG(last) ARG(first2) ARG(last2) ARG(out) OPT(less) RES(count)
/* the paired elements of the first range */
#define set_intersection_p(...) PAR_CALL_(set_intersection, __VA_ARGS__)
#define PAR_TAKES_set_intersection_(ARG, OPT, RES) \
    ARG(first) ARG(last) ARG(first2) ARG(last2) ARG(out) OPT(less) RES(count)
/* the unpaired elements of the first range */
#define set_difference_p(...) PAR_CALL_(set_difference, __VA_ARGS__)
#define PAR_TAKES_set_difference_(ARG, OPT, RES) \
    ARG(first) ARG(last) ARG(first2) ARG(last2) ARG(out) OPT(less) RES(count)
/* the unpaired elements of both */
#define set_symmetric_difference_p(...) PAR_CALL_(set_symmetric_difference, __VA_ARGS__)
#define PAR_TAKES_set_symmetric_difference_(ARG, OPT, RES) \
    ARG(first) ARG(last) ARG(first2) ARG(last2) ARG(out) OPT(less) RES(count)
/* whether every element of the second range is paired */
#define includes_p(...) PAR_CALL_(includes, __VA_ARGS__)
#define PAR_TAKES_includes_(ARG, OPT, RES) ARG(first) ARG(last) ARG(first2) ARG(last2) OPT(less) RES(yes)

/* ---- By key and by segment ----
 * A run is a stretch of neighbours with equal keys. Segment s is the elements from offsets[s]
 * up to offsets[s + 1]; offsets that decrease or leave the range are PAR_ERROR_RANGE. */

/* each run's first key, and its values reduced */
#define reduce_by_key_p(...) PAR_CALL_(reduce_by_key, __VA_ARGS__)
#define PAR_TAKES_reduce_by_key_(ARG, OPT, RES) \
    ARG(keys) ARG(keys_last) ARG(values) ARG(keys_out) ARG(values_out) OPT(eq) ARG(op) RES(count)
/* inclusive_scan_p on each run */
#define inclusive_scan_by_key_p(...) PAR_CALL_(inclusive_scan_by_key, __VA_ARGS__)
#define PAR_TAKES_inclusive_scan_by_key_(ARG, OPT, RES) ARG(keys) ARG(keys_last) ARG(values) ARG(out) OPT(eq) ARG(op)
/* exclusive_scan_p on each run */
#define exclusive_scan_by_key_p(...) PAR_CALL_(exclusive_scan_by_key, __VA_ARGS__)
#define PAR_TAKES_exclusive_scan_by_key_(ARG, OPT, RES) \
    ARG(keys) ARG(keys_last) ARG(values) ARG(out) ARG(init) OPT(eq) ARG(op)
/* keeps each run's first key and value, in place */
#define unique_by_key_p(...) PAR_CALL_(unique_by_key, __VA_ARGS__)
#define PAR_TAKES_unique_by_key_(ARG, OPT, RES) ARG(keys) ARG(keys_last) ARG(values) OPT(eq) RES(count)
/* out[s] = reduce_p of segment s */
#define segmented_reduce_p(...) PAR_CALL_(segmented_reduce, __VA_ARGS__)
#define PAR_TAKES_segmented_reduce_(ARG, OPT, RES) \
    ARG(first) ARG(last) ARG(offsets) ARG(segments) ARG(out) ARG(init) ARG(op)
/* stable_sort_p on each segment */
#define segmented_sort_p(...) PAR_CALL_(segmented_sort, __VA_ARGS__)
#define PAR_TAKES_segmented_sort_(ARG, OPT, RES) ARG(first) ARG(last) ARG(offsets) ARG(segments) OPT(less)

/* ---- Along an axis ----
 * `axis` is par_x, par_y or par_z, and a line is the elements that differ in that coordinate alone. Where each line
 * gives one result, the output's shape is the input's without that axis. */

/* out[line] = reduce_p of the line */
#define reduce_along_p(...) PAR_CALL_(reduce_along, __VA_ARGS__)
#define PAR_TAKES_reduce_along_(ARG, OPT, RES) ARG(first) ARG(shape) ARG(axis) ARG(out) ARG(init) ARG(op)
/* indices[line] = the coordinate of the line's first smallest element, or 0 if it is empty */
#define min_element_along_p(...) PAR_CALL_(min_element_along, __VA_ARGS__)
#define PAR_TAKES_min_element_along_(ARG, OPT, RES) ARG(first) ARG(shape) ARG(axis) OPT(less) ARG(indices)
/* likewise, of its first largest */
#define max_element_along_p(...) PAR_CALL_(max_element_along, __VA_ARGS__)
#define PAR_TAKES_max_element_along_(ARG, OPT, RES) ARG(first) ARG(shape) ARG(axis) OPT(less) ARG(indices)
/* inclusive_scan_p on each line; `out` has the same shape, and may be `first` */
#define inclusive_scan_along_p(...) PAR_CALL_(inclusive_scan_along, __VA_ARGS__)
#define PAR_TAKES_inclusive_scan_along_(ARG, OPT, RES) ARG(first) ARG(shape) ARG(axis) ARG(out) ARG(op)
/* exclusive_scan_p on each line, likewise */
#define exclusive_scan_along_p(...) PAR_CALL_(exclusive_scan_along, __VA_ARGS__)
#define PAR_TAKES_exclusive_scan_along_(ARG, OPT, RES) ARG(first) ARG(shape) ARG(axis) ARG(out) ARG(init) ARG(op)
/* stable_sort_p on each line */
#define sort_along_p(...) PAR_CALL_(sort_along, __VA_ARGS__)
#define PAR_TAKES_sort_along_(ARG, OPT, RES) ARG(first) ARG(shape) ARG(axis) OPT(less)
/* the first k elements of each line's stable order, and their coordinates; the outputs have k as that axis' extent */
#define top_k_along_p(...) PAR_CALL_(top_k_along, __VA_ARGS__)
#define PAR_TAKES_top_k_along_(ARG, OPT, RES) ARG(first) ARG(shape) ARG(axis) ARG(k) ARG(values) ARG(indices) ARG(less)

#endif
