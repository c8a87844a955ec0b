// One result for each line: a reduction, or the position of an extreme.
//
// Both are folds along the pairwise tree of core/backend.h. Its levels are, from the bottom: the runs of a tile's
// lines, the runs of their totals and so on, a thread block's rounds, and the pieces, which the next launch folds. A
// Fold has
//     Source                        the expression that fills a tile
//     Total
//     start(element, row)           the total of one element, at that row of its piece
//     operator()(left, right)
//     finish(total, box, line)
#pragma once

#include "line_tile.cuh"

namespace par {

// Joins items k to k + size - 1 into item k. Only the first `count` items exist.
template <int size, class Total, class Fold>
PAR_DEVICE_FN void join_pairwise(Total *item, int k, int count, const Fold &fold) {
    if constexpr (size > 1) {
        join_pairwise<size / 2>(item, k, count, fold);
        join_pairwise<size / 2>(item, k + size / 2, count, fold);
        if (k + size / 2 < count) item[k] = fold(item[k], item[k + size / 2]);
    }
}

// The join of get(0) to get(count - 1), which are at most `size`.
template <int size, class Fold, class Get> PAR_DEVICE_FN auto fold_up_to(int count, const Fold &fold, const Get &get) {
    typename Fold::Total item[size];
#pragma unroll
    for (int k = 0; k < size; k++) item[k] = get(k < count ? k : 0);
    join_pairwise<size>(item, 0, count, fold);
    return item[0];
}

// The same, but a short run does only the work of the smallest power of two that holds it.
template <int size, class Fold, class Get> PAR_DEVICE_FN auto fold_fewer(int count, const Fold &fold, const Get &get) {
    if constexpr (size > 2) {
        if (count <= size / 2) return fold_fewer<size / 2>(count, fold, get);
    }
    return fold_up_to<size>(count, fold, get);
}

template <class Shape, class Fold> struct block_fold {
    using Element = typename Fold::Source::type;
    using Total = typename Fold::Total;
    static constexpr int span = sizeof(Element) <= PAR_LINE_SMALL_VALUE ? 16 : 4;

    // Each level writes the array that the level before did not. They are fullest when a line's last run is of one.
    struct storage {
        staged_tile<Shape, Element> tile;
        tile_array<Total, Shape::tile * 2 / (span + 1) + 1, Shape::flat> odd;
        tile_array<Total, Shape::tile * 2 / (span * span + 1) + 1, Shape::flat> even;
    };

    storage &shared;
    const par_line_tiling &tiling;
    const Fold &fold;
    Total *const waiting; // waiting[level] is the total of 2^level earlier rounds, if that bit of `round` is set
    const int round;
    const line_box box{tiling, Shape::flat, blockIdx.x, round};

    PAR_DEVICE_FN bool is_last_round() const {
        return round + 1 == tiling.rounds || box.row + box.rows == tiling.length;
    }

    PAR_DEVICE_FN line_runs runs_of(int rows) const {
        return {box.blocks, rows, Shape::pitch(tiling), span, int(u32(rows + span - 1) / span)};
    }

    // Joins the total of a tile's line with those of the earlier rounds. The same thread has that line in each.
    PAR_DEVICE_FN void end_line(int line, Total total) const {
        const bool last = is_last_round();
        int level = 0;
#pragma unroll 1
        for (; last ? round >> level : round >> level & 1; level++)
            if (round >> level & 1) total = fold(waiting[level], total);
        if (last)
            fold.finish(total, box, line);
        else
            waiting[level] = total;
    }

    // Gives each run's total to the next level, or ends its line if it is the only run.
    template <class Of> PAR_DEVICE_FN void fold_level(const line_runs &runs, Total *next, const Of &total_of) const {
#pragma unroll 1
        for (int number = threadIdx.x; number < runs.count(); number += Shape::threads) {
            const line_run run = runs[number];
            if (run.column >= box.columns) continue;
            const Total total = total_of(run);
            if (runs.per_line == 1)
                end_line(number, total);
            else
                next[shared.odd.slot_of(number)] = total;
        }
    }

    PAR_DEVICE_FN Total total_of_elements(const line_run &run) const {
        const int row = round * tiling.tile_rows + run.rank * span, pitch = Shape::pitch(tiling);
        const auto get = [&](int k) { return fold.start(shared.tile[run.place + k * pitch], row + k); };
        if constexpr (sizeof(Element) > PAR_LINE_SMALL_VALUE)
            return fold_up_to<span>(run.count, fold, get);
        else
            return run.count == span ? fold_up_to<span>(span, fold, get) : fold_fewer<span>(run.count, fold, get);
    }

    PAR_DEVICE_FN void fold_tile() const {
        line_runs runs = runs_of(box.rows);
        Total *from = shared.odd.slot, *to = shared.even.slot;
        fold_level(runs, from, [&](const line_run &run) { return total_of_elements(run); });
        while (runs.per_line > 1) {
            __syncthreads();
            runs = runs_of(runs.per_line);
            fold_level(runs, to, [&](const line_run &run) {
                return fold_up_to<span>(run.count, fold,
                                        [&](int k) { return from[shared.odd.slot_of(run.place + k * runs.pitch)]; });
            });
            Total *const read = from;
            from = to, to = read;
        }
    }
};

// A tile that is not its piece's last has more than one run to a line, so a barrier follows the reading of its
// elements.
template <class Shape, class Fold>
PAR_DEVICE_FN void fold_piece(const par_line_tiling &tiling, const u64 *source, const Fold &fold) {
    using Block = block_fold<Shape, Fold>;
    __shared__ typename Block::storage shared;
    typename Fold::Total waiting[PAR_FOLD_DOUBLINGS];
#pragma unroll 1
    for (int round = 0;; round++) {
        const Block block{shared, tiling, fold, waiting, round};
        shared.tile.template load<typename Fold::Source>(source, tiling, block.box);
        __syncthreads();
        block.fold_tile();
        if (block.is_last_round()) return;
    }
}

template <class Out, class Value, class Op, class Init> struct reduction {
    using Source = Value;
    using Total = typename Value::type;

    const par_gpu_fold_job &job;
    const u64 *out;
    functor<Op> op;
    const u64 *init;

    PAR_DEVICE_FN Total start(const Total &element, int) const { return element; }
    PAR_DEVICE_FN Total operator()(const Total &left, const Total &right) const { return op(left, right); }
    PAR_DEVICE_FN void finish(const Total &total, const line_box &box, int line) const {
        const i64 result = job.first_result + box.result_of_line(job.tiling, line);
        Out::put_at(out, result, job.has_init ? op(value_at<Init>(init, 0), total) : total);
    }
};

template <class Shape, class Out, class Value, class Op, class Init>
__global__ void __launch_bounds__(Shape::threads, Shape::blocks)
    reduce_along(const __grid_constant__ arguments<par_gpu_fold_job, Out, Value, Op, Init> a) {
    const reduction<Out, Value, Op, Init> fold{a.job, a.words(), {a.template words<2>()}, a.template words<3>()};
    fold_piece<Shape>(a.job.tiling, a.template words<1>(), fold);
}

// With `by_index`, elements are too large for a tile, which holds their indices instead.
template <bool reversed, bool by_index, class Out, class Best, class Value, class Order> struct contest {
    using Source = either<by_index, position, Value>;
    using Held = typename Source::type;
    struct Total {
        Held held;
        int row;
    };

    const par_gpu_fold_job &job;
    const u64 *out, *best, *value;
    functor<Order> order;

    PAR_DEVICE_FN auto element(const Total &total) const {
        if constexpr (by_index)
            return value_at<Value>(value, total.held);
        else
            return total.held;
    }

    PAR_DEVICE_FN bool overtakes(const Total &right, const Total &left) const {
        return order(element(reversed ? left : right), element(reversed ? right : left));
    }

    // Fetching large elements at every join would take the compiler a minute.
    __device__ __noinline__ bool overtakes_out_of_line(Total right, Total left) const { return overtakes(right, left); }

    PAR_DEVICE_FN Total start(const Held &held, int row) const { return {held, row}; }
    PAR_DEVICE_FN Total operator()(const Total &left, const Total &right) const {
        const bool wins = by_index ? overtakes_out_of_line(right, left) : overtakes(right, left);
        return {wins ? right.held : left.held, wins ? right.row : left.row};
    }

    PAR_DEVICE_FN void finish(const Total &total, const line_box &box, int line) const {
        const par_line_tiling &t = job.tiling;
        i64 k = i64(box.piece) * t.rounds * t.tile_rows + total.row;
        if (job.positions) k = job.positions[box.start_of_line(t, line) + k * t.inner];
        const i64 result = job.first_result + box.result_of_line(t, line);
        Out::put_at(out, result, typename Out::type(k));
        if constexpr (!same<Best, nothing>) Best::put_at(best, result, element(total));
    }
};

template <class Shape, bool reversed, bool by_index, class Out, class Best, class Value, class Order>
__global__ void __launch_bounds__(Shape::threads, Shape::blocks)
    extreme_along(const __grid_constant__ arguments<par_gpu_fold_job, Out, Best, Value, Order> a) {
    const contest<reversed, by_index, Out, Best, Value, Order> fold{
        a.job, a.words(), a.template words<1>(), a.template words<2>(), {a.template words<3>()}};
    fold_piece<Shape>(a.job.tiling, fold.value, fold);
}

} // namespace par
