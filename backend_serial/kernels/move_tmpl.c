/* Kernels that move elements of any type, and those that compute where to. */
#include "backend_serial/kernels/kernels.h"
#include "backend_serial/tuning.h"

#include <stdlib.h>
#include <string.h>

#ifdef __x86_64__
#include <immintrin.h>
#endif

/* An element's size, and a constant `piece` of at least half that, or 0. Two moves of a piece then copy it. */
typedef struct {
    size_t size, piece;
} shape;

PAR_INLINE_ void copy(shape s, char *to, const char *from) {
    if (!s.piece) {
        memmove(to, from, s.size);
        return;
    }
    char head[64], tail[64];
    memcpy(head, from, s.piece);
    memcpy(tail, from + s.size - s.piece, s.piece);
    memcpy(to, head, s.piece);
    if (s.size != s.piece) memcpy(to + s.size - s.piece, tail, s.piece);
}

/* f(the shape of `size`, ...), with f inlined for each kind of shape. */
#define BY_SHAPE(size, f, ...)                           \
    ((size) == 4     ? f((shape){4, 4}, __VA_ARGS__)     \
     : (size) == 8   ? f((shape){8, 8}, __VA_ARGS__)     \
     : (size) == 16  ? f((shape){16, 16}, __VA_ARGS__)   \
     : (size) == 1   ? f((shape){1, 1}, __VA_ARGS__)     \
     : (size) == 2   ? f((shape){2, 2}, __VA_ARGS__)     \
     : (size) == 3   ? f((shape){3, 2}, __VA_ARGS__)     \
     : (size) < 8    ? f((shape){size, 4}, __VA_ARGS__)  \
     : (size) < 16   ? f((shape){size, 8}, __VA_ARGS__)  \
     : (size) <= 32  ? f((shape){size, 16}, __VA_ARGS__) \
     : (size) <= 64  ? f((shape){size, 32}, __VA_ARGS__) \
     : (size) <= 128 ? f((shape){size, 64}, __VA_ARGS__) \
                     : f((shape){size, 0}, __VA_ARGS__))

PAR_INLINE_ void fill_as(shape s, size_t n, char *restrict out, const char *restrict value) {
    for (size_t i = 0; i < n; i++) copy(s, out + i * s.size, value);
}

static void fill(size_t n, size_t size, char *restrict out, const char *restrict value) {
    BY_SHAPE(size, fill_as, n, out, value);
}

PAR_INLINE_ void copy_strided(shape s, size_t n, char *out, int64_t out_step, const char *in, int64_t in_step) {
    for (size_t i = 0; i < n; i++) copy(s, out + (int64_t)i * out_step, in + (int64_t)i * in_step);
}

/* Reversals and the fields of small structs are common, and with a type and constant steps they are vectorised. */
#define COPY_IF_STEPS(T, to, from)                                                                              \
    if (size == sizeof(T) && out_step == (to) * (int64_t)sizeof(T) && in_step == (from) * (int64_t)sizeof(T)) { \
        typedef T __attribute__((may_alias)) word;                                                              \
        PAR_SIDE_BY_SIDE(i, n)((word *)out)[(to) * (int64_t)i] = ((const word *)in)[(from) * (int64_t)i];       \
        return true;                                                                                            \
    }
#define COPY_WORDS(T) \
    COPY_IF_STEPS(T, 1, 2) COPY_IF_STEPS(T, 1, 3) COPY_IF_STEPS(T, 1, 4) COPY_IF_STEPS(T, 1, -1) COPY_IF_STEPS(T, -1, 1)

static bool copy_words(size_t n, size_t size, char *out, int64_t out_step, const char *in, int64_t in_step) {
    if (((uintptr_t)out | (uintptr_t)in) & (size - 1)) return false;
    COPY_WORDS(uint8_t)
    COPY_WORDS(uint16_t)
    COPY_WORDS(uint32_t)
    COPY_WORDS(uint64_t)
    return false;
}

#include "backend_serial/kernels/move_box.h"

#include "backend_serial/kernels/move_weave.h"

static void gather(size_t n, size_t size, char *out, const char *in, int64_t step) {
    copy_row(n, size, out, (int64_t)size, in, step);
}

/* Only indices that lie far apart are worth a prefetch. */
PAR_INLINE_ void gather_at_as(shape s, size_t n, char *out, par_layout in, const int64_t *index) {
    size_t i = 0;
    if (n > PAR_PLACES_AHEAD && (size_t)llabs(index[n - 1] - index[0]) > PAR_FAR_SPAN_BYTES / s.size) {
        for (size_t k = 0; k < PAR_PLACES_AHEAD; k++) __builtin_prefetch(par_address_of(&in, index[k]), 0, 2);
        for (; i + PAR_PLACES_AHEAD < n; i++) {
            __builtin_prefetch(par_address_of(&in, index[i + PAR_PLACES_AHEAD]), 0, 2);
            copy(s, out + i * s.size, par_address_of(&in, index[i]));
        }
    }
    for (; i < n; i++) copy(s, out + i * s.size, par_address_of(&in, index[i]));
}

static void gather_at(size_t n, size_t size, char *out, const par_layout *in, const int64_t *index) {
    BY_SHAPE(size, gather_at_as, n, out, *in, index);
}

#define STORE_WHOLE(T)                                     \
    if (s.size == sizeof(T)) {                             \
        T bits;                                            \
        memcpy(&bits, from, sizeof bits);                  \
        __atomic_store_n((T *)to, bits, __ATOMIC_RELAXED); \
        return;                                            \
    }

PAR_INLINE_ void store_whole(shape s, char *to, const char *from) {
    if (s.size == s.piece && (uintptr_t)to % s.size == 0) {
        STORE_WHOLE(uint8_t)
        STORE_WHOLE(uint16_t)
        STORE_WHOLE(uint32_t)
        STORE_WHOLE(uint64_t)
    }
    copy(s, to, from);
}

PAR_INLINE_ void scatter_at_as(shape s, size_t n, par_layout out, const char *in, const int64_t *index) {
    /* Stores that miss the cache wait in line, but prefetches overlap. */
    for (size_t i = 0; i < n && i < PAR_PLACES_AHEAD; i++) __builtin_prefetch(par_address_of(&out, index[i]), 1);
    for (size_t i = 0; i < n; i++) {
        if (i + PAR_PLACES_AHEAD < n) __builtin_prefetch(par_address_of(&out, index[i + PAR_PLACES_AHEAD]), 1);
        if (index[i] >= 0) store_whole(s, par_address_of(&out, index[i]), in + i * s.size);
    }
}

static void scatter_at(size_t n, size_t size, const par_layout *out, const char *in, const int64_t *index) {
    BY_SHAPE(size, scatter_at_as, n, *out, in, index);
}

#define BLEND(T)                                      \
    case sizeof(T):                                   \
        PAR_SIDE_BY_SIDE(i, n) {                      \
            T x, y;                                   \
            memcpy(&x, yes + i * sizeof x, sizeof x); \
            memcpy(&y, no + i * sizeof y, sizeof y);  \
            x = ((const uint8_t *)test)[i] ? x : y;   \
            memcpy(out + i * sizeof x, &x, sizeof x); \
        }                                             \
        break

static void choose(size_t n, size_t size, char *out, const bool *test, const char *yes, const char *no) {
    switch (size) {
        BLEND(uint8_t);
        BLEND(uint16_t);
        BLEND(uint32_t);
        BLEND(uint64_t);
    default:
        for (size_t i = 0; i < n; i++) memmove(out + i * size, (test[i] ? yes : no) + i * size, size);
    }
}

static inline void stream_line(char *out, const char *in) {
#if PAR_ISA_LEVEL == 2
    _mm512_stream_si512((__m512i *)out, _mm512_loadu_si512(in));
#elif PAR_ISA_LEVEL == 1
    for (int k = 0; k < 2; k++) _mm256_stream_si256((__m256i *)out + k, _mm256_loadu_si256((const __m256i *)in + k));
#elif defined __x86_64__
    for (int k = 0; k < 4; k++) _mm_stream_si128((__m128i *)out + k, _mm_loadu_si128((const __m128i *)in + k));
#else
    memcpy(out, in, PAR_LINE);
#endif
}

/* The partial lines at the ends are fetched meanwhile: a store that misses would hold up all those behind it. */
static void stream(char *out, const char *in, size_t bytes) {
    size_t head = -(uintptr_t)out % PAR_LINE;
    if (head > bytes) head = bytes;
    size_t tail = (bytes - head) % PAR_LINE, end = bytes - tail;
    if (head) __builtin_prefetch(out, 1);
    if (tail) __builtin_prefetch(out + end, 1);
    for (size_t done = head; done < end; done += PAR_LINE) stream_line(out + done, in + done);
    if (head) memcpy(out, in, head);
    if (tail) memcpy(out + end, in + end, tail);
}

#include "backend_serial/kernels/move_compress.h"

PAR_INLINE_ size_t compress_as(shape s, size_t n, char *out, const char *in, const bool *flags, bool wanted) {
    size_t kept = 0, i = 0;
#if PAR_ISA_LEVEL > 0
    if (s.size == s.piece && s.size <= 8)
        for (; i + FLAG_GROUP <= n; i += FLAG_GROUP)
            kept += compress_group(s.size, out + kept * s.size, in + i * s.size, flag_bits(flags + i, wanted));
#endif
    for (; i < n; i++) {
        if (s.piece || flags[i] == wanted) copy(s, out + kept * s.size, in + i * s.size);
        kept += flags[i] == wanted;
    }
    return kept;
}

static size_t compress(size_t n, size_t size, char *out, const char *in, const bool *flags, bool wanted) {
    return BY_SHAPE(size, compress_as, n, out, in, flags, wanted);
}

static size_t count(size_t n, const bool *flags) {
    enum { GROUP = 1 << 15 }; /* whose count fits a narrow lane */
    size_t total = 0;
    for (size_t first = 0; first < n; first += GROUP) {
        uint16_t part = 0;
        size_t length = n - first < GROUP ? n - first : GROUP;
        for (size_t i = 0; i < length; i++) part = (uint16_t)(part + ((const uint8_t *)flags)[first + i]);
        total += part;
    }
    return total;
}

static void count_box(int64_t width, int64_t height, par_box out, par_box in) {
    for (int64_t y = 0; y < height; y++) {
        uint64_t *row = (uint64_t *)(out.start + y * out.pitch), value = (uintptr_t)in.start + (uint64_t)(y * in.pitch);
        for (int64_t x = 0; x < width; x++, value += (uint64_t)in.step) row[x] = value;
    }
}

static bool confine(size_t n, int64_t *out, const int64_t *index, int64_t length, int64_t instead) {
    uint64_t strays = 0;
    PAR_SIDE_BY_SIDE(i, n) {
        bool inside = (uint64_t)index[i] < (uint64_t)length;
        strays += !inside;
        out[i] = inside ? index[i] : instead;
    }
    return strays != 0;
}

static void bisect(size_t n, int64_t *probe, const bool *test, int64_t last, int64_t next) {
    PAR_SIDE_BY_SIDE(i, n) probe[i] += next - last + (last & -(int64_t)((const uint8_t *)test)[i]);
}

const par_move_kernels PAR_ISA_NAME(par_move_kernels) = {
    .fill = fill,
    .gather = gather,
    .copy_box = copy_box,
    .gather_at = gather_at,
    .scatter_at = scatter_at,
    .weave = weave,
    .unweave = unweave,
    .deposit = deposit,
    .withdraw = withdraw,
    .choose = choose,
    .stream = stream,
    .compress = compress,
    .count = count,
    .count_box = count_box,
    .confine = confine,
    .bisect = bisect,
};
