// Tiles of a grid's lines, as lines.h cuts them. A tile moves between device memory and shared memory in the order of
// its indices, whichever way the lines go. In shared memory, threads then walk along the lines, a run each.
#pragma once

#include "call.cuh"
#include "lines.h"

namespace par {

// Exact for the numbers that count places in a tile, and far cheaper than a division of integers.
PAR_DEVICE_FN int small_quotient(int a, int b) { return int(__fdividef(f32(a) + 0.5f, f32(b))); }

// The part of the grid that one tile covers. Its lines are numbered by block, then by column.
struct line_box {
    i64 block, row, column; // where it starts
    u32 piece;
    i64 first;
    int blocks, rows, columns;

    PAR_DEVICE_FN line_box(const par_line_tiling &t, bool flat, u32 thread_block, int round = 0) {
        const u32 band = flat ? thread_block : thread_block / u32(t.strips);
        const u32 stack = t.pieces == 1 ? band : band / u32(t.pieces);
        piece = band - stack * u32(t.pieces);
        block = i64(stack) * t.tile_blocks;
        row = (i64(piece) * t.rounds + round) * t.tile_rows;
        column = flat ? 0 : i64(thread_block - band * u32(t.strips)) * t.tile_columns;
        first = t.first + (block * t.length + row) * t.inner + column;
        blocks = flat ? int(lesser<i64>(t.blocks - block, t.tile_blocks)) : 1;
        rows = int(lesser<i64>(t.length - row, t.tile_rows));
        columns = flat ? t.tile_columns : int(lesser<i64>(t.columns - column, t.tile_columns));
    }

    // How far the first element of the whole line lies from the launch's.
    PAR_DEVICE_FN i64 start_of_line(const par_line_tiling &t, int line) const {
        const int later = small_quotient(line, t.tile_columns);
        return (block + later) * t.length * t.inner + column + (line - later * t.tile_columns);
    }

    // The number of this piece of the line, in a grid of all the pieces.
    PAR_DEVICE_FN i64 result_of_line(const par_line_tiling &t, int line) const {
        return (block * t.pieces + piece) * t.inner + column + line;
    }
};

// A thread's items in a tile of a strip that is `width` columns wide. They lie in the tile as in a flat one.
template <class Flat, int width> struct strip_items {
    static constexpr int vector = Flat::vector, groups = Flat::groups, size = Flat::size;
    static constexpr int extent = 0x7fffffff;

    i64 first, inner;
    int rows, columns; // that exist from the first item on

    static PAR_DEVICE_FN int row(int k) { return Flat::offset(k) / width; }
    static PAR_DEVICE_FN int column(int k) { return Flat::offset(k) % width; }
    PAR_DEVICE_FN i64 offset(int k) const { return row(k) * inner + column(k); }
    PAR_DEVICE_FN i64 index(int k) const { return first + offset(k); }
    PAR_DEVICE_FN bool has(int k) const { return row(k) < rows && column(k) < columns; }
    // The host gives vectors only to rows that are all aligned alike.
    PAR_DEVICE_FN bool full() const { return has(size - 1); }
};

// `width` is the tile's columns, or 0 if only the tiling knows them. See tile_array for `spaced`. A tile moves in
// `batches`, if its threads' registers cannot hold it all.
template <bool flat_, bool spaced_, int width, int threads_, int vector, int groups, int batches_> struct line_shape {
    using Batch = shape<threads_, vector, groups>;
    using Flat = typename Batch::thread_items;
    static constexpr bool flat = flat_, spaced = spaced_;
    static constexpr int threads = threads_, blocks = Batch::blocks, batches = batches_, tile = batches * Batch::tile;

    static PAR_DEVICE_FN int pitch(const par_line_tiling &t) { return width ? width : t.tile_columns; }

    // Where in the tile this thread's first item of a batch lies.
    static PAR_DEVICE_FN int place(int batch) {
        return batch * Batch::tile + warp_id() * Batch::per_warp + lane_id() * vector;
    }

    // Asks for one of each thread's stretch of elements to be brought to the L2 cache.
    template <class Value>
    static PAR_DEVICE_FN void prefetch_tile(const u64 *w, const par_line_tiling &t, const line_box &box) {
        const int at = threadIdx.x * (tile / threads);
        if constexpr (flat) {
            if (at < box.blocks * box.rows * pitch(t)) prefetch<Value>(w, box.first + at);
        } else {
            if (at / width < box.rows && at % width < box.columns)
                prefetch<Value>(w, box.first + at / width * t.inner + at % width);
        }
    }

    static PAR_DEVICE_FN auto items_of(const par_line_tiling &t, const line_box &box, int place) {
        if constexpr (flat) {
            return Flat{box.first + place, box.blocks * box.rows * pitch(t) - place};
        } else {
            const int row = u32(place) / width, column = u32(place) % width;
            return strip_items<Flat, width>{box.first + row * t.inner + column, t.inner, box.rows - row,
                                            box.columns - column};
        }
    }
};

// An array in shared memory. If it is `spaced`, there is a gap after each 128 bytes, so that threads use different
// banks when they walk along runs whose starts lie a power of two apart.
template <class T, int count, bool spaced> struct tile_array {
    static constexpr int period = sizeof(T) < 8 ? PAR_FITTING(16, sizeof(T)) * 8 : 16;
    static constexpr int gap = spaced && sizeof(T) <= 16 ? PAR_FITTING(4, sizeof(T)) : 0;

    alignas(16) alignas(T) T slot[count + (count / period + 1) * gap];

    static PAR_DEVICE_FN int slot_of(int place) { return place + int(u32(place) / period) * gap; }
    PAR_DEVICE_FN T &operator[](int place) { return slot[slot_of(place)]; }
};

// The elements of a tile, by block, row and column.
template <class Shape, class T> struct staged_tile : tile_array<T, Shape::tile, Shape::spaced> {
    using Items = typename Shape::Flat;

    // A thread's neighbouring elements move together, as far as the gaps leave them aligned.
    static constexpr int fitting = sizeof(T) & (sizeof(T) - 1) ? 1 : PAR_FITTING(Shape::spaced ? 4 : 16, sizeof(T));
    static constexpr int per_word = fitting < Items::vector ? fitting : Items::vector;
    struct alignas(per_word > 1 ? per_word * sizeof(T) : alignof(T)) word {
        T part[per_word];
    };

    // Where a warp's vectors fill whole periods, an item lies a constant distance from the thread's first.
    PAR_DEVICE_FN word &word_of_item(int place, int k) {
        T *at = warp_size * Items::vector % staged_tile::period == 0 ? &(*this)[place] + this->slot_of(Items::offset(k))
                                                                     : &(*this)[place + Items::offset(k)];
        return *reinterpret_cast<word *>(at);
    }

    template <class Value, class Own> PAR_DEVICE_FN void load_batch(const u64 *w, Own it, int place) {
        values<Value, Own> value(w, it);
#pragma unroll
        for (int k = 0; k < Items::size; k += per_word) {
            word packed;
#pragma unroll
            for (int p = 0; p < per_word; p++) packed.part[p] = value[k + p];
            word_of_item(place, k) = packed;
        }
    }

    template <class Out, class Own> PAR_DEVICE_FN void store_batch(const u64 *w, Own it, int place) {
        T value[Items::size];
#pragma unroll
        for (int k = 0; k < Items::size; k += per_word) {
            const word packed = word_of_item(place, k);
#pragma unroll
            for (int p = 0; p < per_word; p++) value[k + p] = packed.part[p];
        }
        Out::put(w, it, value);
    }

    template <class Move>
    static PAR_DEVICE_FN void each_batch(const par_line_tiling &t, const line_box &box, const Move &move) {
#pragma unroll 1
        for (int batch = 0; batch < Shape::batches; batch++)
            if (const auto it = Shape::items_of(t, box, Shape::place(batch)); it.has(0)) move(it, Shape::place(batch));
    }

    // The whole block calls these.
    template <class Value> PAR_DEVICE_FN void load(const u64 *w, const par_line_tiling &t, const line_box &box) {
        if constexpr (Shape::batches > 1) Shape::template prefetch_tile<Value>(w, t, box);
        each_batch(t, box, [&](auto it, int place) { load_batch<Value>(w, it, place); });
    }
    template <class Out> PAR_DEVICE_FN void store(const u64 *w, const par_line_tiling &t, const line_box &box) {
        each_batch(t, box, [&](auto it, int place) { store_batch<Out>(w, it, place); });
    }
};

// Some neighbouring elements of one line.
struct line_run {
    int place, count; // its elements lie a row apart
    int column, rank; // `rank` runs of its line come before it
};

// A tile's lines, cut into runs of up to `span` elements. The runs are numbered as the elements of a tile would be
// whose lines had `per_line` elements.
struct line_runs {
    int blocks, rows, pitch, span, per_line;

    PAR_DEVICE_FN int count() const { return blocks * per_line * pitch; }

    PAR_DEVICE_FN line_run operator[](int number) const {
        const int band = pitch == 1 ? number : small_quotient(number, pitch), column = number - band * pitch;
        const int block = per_line == 1 ? band : small_quotient(band, per_line), rank = band - block * per_line;
        return {(block * rows + rank * span) * pitch + column, lesser(rows - rank * span, span), column, rank};
    }
};

} // namespace par
