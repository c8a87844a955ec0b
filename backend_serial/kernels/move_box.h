/* Copying a box of elements between any two arrangements. A part of move_tmpl.c. */

/* Every instruction set has vectors of this size, and interleaves them in one instruction. */
enum { SMALL_VECTOR = 16 };
typedef uint8_t bytes16 __attribute__((vector_size(SMALL_VECTOR)));

/* Byte k of two vectors' elements taken in turn, starting at byte `from` of each. */
#define ZIPPED(k, size, from) ((from) + (k) / (2 * (size)) * (size) + (k) % (size) + (k) / (size) % 2 * SMALL_VECTOR)
#define FOUR_ZIPPED(k, ...) \
    ZIPPED(k, __VA_ARGS__), ZIPPED(k + 1, __VA_ARGS__), ZIPPED(k + 2, __VA_ARGS__), ZIPPED(k + 3, __VA_ARGS__)
#define ALL_ZIPPED(...) \
    FOUR_ZIPPED(0, __VA_ARGS__), FOUR_ZIPPED(4, __VA_ARGS__), FOUR_ZIPPED(8, __VA_ARGS__), FOUR_ZIPPED(12, __VA_ARGS__)
#ifdef __clang__
#define ZIP(a, b, ...) __builtin_shufflevector(a, b, ALL_ZIPPED(__VA_ARGS__))
#else
#define ZIP(a, b, ...) __builtin_shuffle(a, b, (bytes16){ALL_ZIPPED(__VA_ARGS__)})
#endif
#define ZIP_SIZE(a, b, size, from)    \
    (size == 1   ? ZIP(a, b, 1, from) \
     : size == 2 ? ZIP(a, b, 2, from) \
     : size == 4 ? ZIP(a, b, 4, from) \
                 : ZIP(a, b, 8, from))

/* Transposes a matrix of `rows` rows that fills `count` vectors, both powers of two. Each round rotates the bits of an
 * element's place by one, until those of its row have gone from the top to the bottom. */
PAR_INLINE_ void transpose_vectors(size_t size, int count, int rows, char *out, int64_t out_pitch, const char *in,
                                   int64_t in_pitch) {
    bytes16 v[SMALL_VECTOR], was[SMALL_VECTOR];
    PAR_UNROLLED for (int k = 0; k < count; k++) memcpy(&v[k], in + k * in_pitch, SMALL_VECTOR);
    PAR_UNROLLED for (int round = 0; round < 4; round++) {
        if (1 << round >= rows) continue;
        PAR_UNROLLED for (int k = 0; k < count; k++) was[k] = v[k];
        PAR_UNROLLED for (int k = 0; k < count / 2; k++) {
            v[2 * k] = ZIP_SIZE(was[k], was[k + count / 2], size, 0);
            v[2 * k + 1] = ZIP_SIZE(was[k], was[k + count / 2], size, SMALL_VECTOR / 2);
        }
    }
    PAR_UNROLLED for (int k = 0; k < count; k++) memcpy(out + k * out_pitch, &v[k], SMALL_VECTOR);
}

static inline char *box_at(par_box box, int64_t x, int64_t y) { return box.start + x * box.step + y * box.pitch; }
static inline par_box turned(par_box box) { return (par_box){box.start, box.pitch, box.step}; }

/* Squares of a vector's side, in an order that uses up a cache line soon after its first touch: lines that lie a power
 * of two apart push each other out. The last square of a row or column overlaps the one before it. */
PAR_INLINE_ void transpose_squares(size_t size, int64_t width, int64_t height, par_box out, par_box in) {
    enum { BAND = 16 };
    const int side = SMALL_VECTOR / (int)size, line = PAR_LINE / (int)size;
    for (int64_t left = 0; left < width; left += BAND) {
        for (int64_t top = 0; top < height; top += line) {
            int64_t right = par_min64(left + BAND, width), bottom = par_min64(top + line, height);
            for (int64_t x = left; x < right; x += side) {
                PAR_UNROLLED for (int k = 0; k < side; k++) {
                    __builtin_prefetch((void *)((uintptr_t)box_at(in, x, top) + (uintptr_t)((BAND + k) * in.step)), 0,
                                       2);
                }
                for (int64_t y = top; y < bottom; y += side) {
                    int64_t x0 = par_min64(x, width - side), y0 = par_min64(y, height - side);
                    transpose_vectors(size, side, side, box_at(out, x0, y0), out.pitch, box_at(in, x0, y0), in.step);
                }
            }
        }
    }
}

/* `few` long rows become one dense run of short rows, or the other way round. False if the box is of neither kind. */
PAR_INLINE_ bool transpose_few(size_t size, int few, int64_t width, int64_t height, par_box out, par_box in) {
    const int side = SMALL_VECTOR / (int)size;
    if (width == few && height >= side && out.pitch == few * (int64_t)size) {
        for (int64_t y = 0; y < height; y += side) {
            int64_t y0 = par_min64(y, height - side);
            transpose_vectors(size, few, few, box_at(out, 0, y0), SMALL_VECTOR, box_at(in, 0, y0), in.step);
        }
        return true;
    }
    if (height == few && width >= side && in.step == few * (int64_t)size) {
        for (int64_t x = 0; x < width; x += side) {
            int64_t x0 = par_min64(x, width - side);
            transpose_vectors(size, few, side, box_at(out, x0, 0), out.pitch, box_at(in, x0, 0), SMALL_VECTOR);
        }
        return true;
    }
    return false;
}

/* The rows of `out` and the columns of `in` are dense. False if the box is too thin for vectors. */
PAR_INLINE_ bool transpose_as(size_t size, int64_t width, int64_t height, par_box out, par_box in) {
    if (transpose_few(size, 2, width, height, out, in) || transpose_few(size, 4, width, height, out, in) ||
        transpose_few(size, 8, width, height, out, in))
        return true;
    if (par_min64(width, height) * (int64_t)size < SMALL_VECTOR) return false;
    transpose_squares(size, width, height, out, in);
    return true;
}

/* Each row of the dense `out` repeats one element. A store may run into the next row, which is written afterwards, so
 * the last rows are left to the caller. Returns how many are done. */
PAR_INLINE_ int64_t repeat_as(size_t size, int64_t width, int64_t height, char *out, par_box in) {
    int64_t bytes = width * (int64_t)size, rows = par_max64(height - par_ceil_div(SMALL_VECTOR, bytes), 0);
    for (int64_t y = 0; y < rows; y++, out += bytes) {
        bytes16 v = {0};
        memcpy(&v, box_at(in, 0, y), size);
        if (size == 1) v = ZIP(v, v, 1, 0);
        if (size <= 2) v = ZIP(v, v, 2, 0);
        if (size <= 4) v = ZIP(v, v, 4, 0);
        v = ZIP(v, v, 8, 0);
        for (int64_t done = 0; done < bytes; done += SMALL_VECTOR) memcpy(out + done, &v, SMALL_VECTOR);
    }
    return rows;
}

/* f(size, ...) with a constant size of 1, 2, 4 or 8 bytes; 0 for any other. */
#define BY_WORD(size, f, ...)          \
    ((size) == 4   ? f(4, __VA_ARGS__) \
     : (size) == 8 ? f(8, __VA_ARGS__) \
     : (size) == 1 ? f(1, __VA_ARGS__) \
     : (size) == 2 ? f(2, __VA_ARGS__) \
                   : 0)

static void copy_row(size_t n, size_t size, char *out, int64_t out_step, const char *in, int64_t in_step) {
    bool dense_out = out_step == (int64_t)size;
    if (dense_out && in_step == out_step)
        memmove(out, in, n * size);
    else if (dense_out && in_step == 0 && n > 1)
        fill(n, size, out, in);
    else if (!copy_words(n, size, out, out_step, in, in_step))
        BY_SHAPE(size, copy_strided, n, out, out_step, in, in_step);
}

static void copy_box(int64_t width, int64_t height, size_t size, par_box out, par_box in) {
    enum { SHORT_ROW = 8, REPEATED_BYTES = 256 };
    const int64_t unit = (int64_t)size;
    int64_t y = 0;
    if (height > 1 && (out.step == unit || width == 1)) {
        if (in.step == unit || width == 1) {
            copy_row((size_t)height, (size_t)width * size, out.start, out.pitch, in.start, in.pitch);
            return;
        }
        if (in.step != 0 && in.pitch == -unit) { /* from the last row up, its columns are dense */
            out = (par_box){box_at(out, 0, height - 1), out.step, -out.pitch};
            in = (par_box){box_at(in, 0, height - 1), in.step, unit};
        }
        if (in.step == 0 && out.pitch == width * unit && out.pitch <= REPEATED_BYTES)
            y = BY_WORD(size, repeat_as, width, height, out.start, in);
        else if (in.step != 0 && in.pitch == unit && BY_WORD(size, transpose_as, width, height, out, in))
            return;
    } else if (height > 1 && width > 1 && out.pitch == unit && in.step == unit) {
        copy_box(height, width, size, turned(out), turned(in));
        return;
    }
    if (width < SHORT_ROW && width < height - y) {
        for (int64_t x = 0; x < width; x++)
            copy_row((size_t)(height - y), size, box_at(out, x, y), out.pitch, box_at(in, x, y), in.pitch);
        return;
    }
    for (; y < height; y++) copy_row((size_t)width, size, box_at(out, 0, y), out.step, box_at(in, 0, y), in.step);
}
