// Scans of each line, in one pass. A thread totals a run, learns the total of all that comes before it in its line,
// and then walks the run again.
#pragma once

#include "line_tile.cuh"
#include "lookback.cuh"

namespace par {

// How the pieces of a strip's lines learn the totals of those before them: a thread looks back for each column, which
// keeps the traffic to whole rows of notices.
//
// Write a piece's number in base 8. If it ends in n sevens, the piece posts the total of the 8^n pieces that end with
// it. All that comes before a piece is then, for each of its digits d, the d postings of that digit's level: its
// elders. So the grouping depends on the number alone, and a block only waits for blocks that started before it.
template <class T> struct chain {
    static constexpr int digit_bits = 3, most_elders = (1 << digit_bits) - 1;
    static constexpr int most_levels = 7; // enough for a piece to each of PAR_CHAIN_WORDS
    static constexpr int at_once = sizeof(T) <= PAR_LINE_SMALL_VALUE ? most_elders : 1;
    static_assert(PAR_CHAIN_WORDS <= 1 << digit_bits * most_levels);
    static constexpr u32 tag = 1; // the board is cleared before each launch

    par_gpu_board *const board;
    const par_line_tiling &tiling;
    const u32 piece;

    PAR_DEVICE_FN int digit(int level) const { return piece >> digit_bits * level & most_elders; }
    PAR_DEVICE_FN int levels() const { return (32 - __clz(piece) + digit_bits - 1) / digit_bits; }

    PAR_DEVICE_FN notice<T> of_piece(u32 which, int column) const {
        return {board, (blockIdx.x - (piece - which) * u32(tiling.strips)) * tiling.tile_columns + column};
    }

    // Waits for the elders of a level, which must have some, and joins them.
    template <class Op> PAR_DEVICE_FN T join_elders(int level, int column, const Op &op) const {
        const u32 span = 1u << digit_bits * level, first = (piece / span - digit(level) + 1) * span - 1;
        T total = T(), elder[at_once];
#pragma unroll 1
        for (int e = 0; e < digit(level); e += at_once) {
            for (;; __nanosleep(PAR_CHAIN_PAUSE_NS)) {
                bool posted = true;
#pragma unroll
                for (int k = 0; k < at_once; k++)
                    if (e + k < digit(level)) posted &= of_piece(first + (e + k) * span, column).read(elder[k]) == tag;
                if (posted) break;
            }
#pragma unroll
            for (int k = 0; k < at_once; k++)
                if (e + k < digit(level)) total = e + k ? op(total, elder[k]) : elder[k];
        }
        return total;
    }

    template <class Op> PAR_DEVICE_FN void post(T total, int column, const Op &op) const {
#pragma unroll 1
        for (int level = 0; digit(level) == most_elders; level++) total = op(join_elders(level, column, op), total);
        of_piece(piece, column).post(total, tag);
    }
};

template <class Shape, class T, class Op, class Init> struct block_scan {
    static constexpr int batch = sizeof(T) <= PAR_LINE_SMALL_VALUE ? 8 : 1; // of a run's elements, read together

    struct storage {
        staged_tile<Shape, T> tile;
        T of_runs[Shape::threads];
        T of_levels[chain<T>::most_levels][PAR_PIECE_COLUMNS(Shape::tile)];
    };

    storage &shared;
    const par_gpu_scan_along_job &job;
    const functor<Op> op;
    const u64 *const init;
    const line_box box{job.tiling, Shape::flat, blockIdx.x};

    // As many runs as there are threads, or else one for each line. Their length suits the banks of shared memory.
    PAR_DEVICE_FN line_runs deal_runs() const {
        const int pitch = Shape::pitch(job.tiling);
        const int most = greater(small_quotient(Shape::threads, box.blocks * pitch), 1);
        const int least = small_quotient(box.rows + most - 1, most),
                  span = Shape::spaced ? least + least % 2 : least | 1;
        return {box.blocks, box.rows, pitch, span, small_quotient(box.rows + span - 1, span)};
    }

    // What comes before the first element of a whole line.
    PAR_DEVICE_FN maybe<T> seed_of(const line_run &run) const {
        if (run.rank || box.piece || !(job.carry_in || job.exclusive)) return {T(), false};
        return {job.carry_in ? static_cast<const T *>(job.carry_in)[box.column + run.column] : value_at<Init>(init, 0),
                true};
    }

    // Adds a run's elements to `total`. With `writes`, the running totals take their places.
    template <bool writes> PAR_DEVICE_FN T walk(const line_run &run, maybe<T> total) const {
        const int pitch = Shape::pitch(job.tiling), end = run.place + run.count * pitch;
        int place = run.place;
        T sum = total.value;
        if (!total.present) sum = shared.tile[place], place += pitch;
        const auto add = [&](int at, const T &element) {
            const T next = op(sum, element);
            if (writes) shared.tile[at] = job.exclusive ? sum : next;
            sum = next;
        };
        if constexpr (batch > 1) {
#pragma unroll 1
            for (; place + (batch - 1) * pitch < end; place += batch * pitch) {
                T element[batch];
#pragma unroll
                for (int k = 0; k < batch; k++) element[k] = shared.tile[place + k * pitch];
#pragma unroll
                for (int k = 0; k < batch; k++) add(place + k * pitch, element[k]);
            }
        }
#pragma unroll 1
        for (; place < end; place += pitch) add(place, T(shared.tile[place]));
        return sum;
    }

    // Leaves in of_runs, for each run, the total of its line from the start of the tile to its end.
    PAR_DEVICE_FN void scan_runs(const line_runs &runs, const line_run &run, bool active, T &total) const {
        constexpr int fan = 4; // so many totals become one in each round
        if (active) shared.of_runs[threadIdx.x] = total;
        __syncthreads();
#pragma unroll 1
        for (int distance = 1; distance < runs.per_line; distance *= fan) {
#pragma unroll(unrolling <T, fan>)
            for (int k = 1; k < fan; k++)
                if (active && run.rank >= k * distance)
                    total = op(shared.of_runs[threadIdx.x - k * distance * runs.pitch], total);
            __syncthreads();
            if (active) shared.of_runs[threadIdx.x] = total;
            __syncthreads();
        }
    }

    // Posts the tile's totals, and adds those of the earlier pieces to `before`. The first threads post, and the last
    // ones start looking, so that neither waits for the other.
    PAR_DEVICE_FN void look_back(const line_runs &runs, const line_run &run, bool active, maybe<T> &before) const {
        const chain<T> pieces{job.board, job.tiling, box.piece};
        if (box.piece + 1 < job.tiling.pieces && threadIdx.x < box.columns)
            pieces.post(shared.of_runs[(runs.per_line - 1) * runs.pitch + threadIdx.x], threadIdx.x, op);
#pragma unroll 1
        for (int task = Shape::threads - 1 - threadIdx.x; task < pieces.levels() * box.columns;
             task += Shape::threads) {
            // The highest levels come first, since they were posted longest ago.
            const int depth = small_quotient(task, box.columns), column = task - depth * box.columns;
            const int level = pieces.levels() - 1 - depth;
            if (pieces.digit(level)) shared.of_levels[level][column] = pieces.join_elders(level, column, op);
        }
        __syncthreads();
#pragma unroll 1
        for (int level = pieces.levels() - 1; active && level >= 0; level--)
            if (pieces.digit(level)) before.take({shared.of_levels[level][run.column], true}, op);
    }

    // The total of all before this thread's run. The whole block must call it, and must have no more runs than threads.
    PAR_DEVICE_FN maybe<T> total_before(const line_runs &runs, const line_run &run, bool active, maybe<T> seed) const {
        T total = active ? walk<false>(run, seed) : T();
        scan_runs(runs, run, active, total);
        maybe<T> before = seed;
        if (job.tiling.pieces > 1) look_back(runs, run, active, before);
        if (active && run.rank) before.take({shared.of_runs[threadIdx.x - runs.pitch], true}, op);
        return before;
    }

    PAR_DEVICE_FN void scan_tile() const {
        const line_runs runs = deal_runs();
#pragma unroll 1
        for (int first = 0; first < runs.count(); first += Shape::threads) {
            const line_run run = runs[first + threadIdx.x];
            const bool active = first + threadIdx.x < runs.count() && run.column < box.columns;
            maybe<T> before = active ? seed_of(run) : maybe<T>{T(), false};
            if (runs.per_line > 1 || job.tiling.pieces > 1) before = total_before(runs, run, active, before);
            if (!active) continue;
            const T last = walk<true>(run, before);
            if (job.carry_out && box.piece + 1 == job.tiling.pieces && run.rank + 1 == runs.per_line)
                static_cast<T *>(job.carry_out)[box.column + run.column] = last;
        }
    }
};

template <class Shape, class Out, class Value, class Op, class Init>
__global__ void __launch_bounds__(Shape::threads, Shape::blocks)
    scan_along(const __grid_constant__ arguments<par_gpu_scan_along_job, Out, Value, Op, Init> a) {
    using Block = block_scan<Shape, typename Value::type, Op, Init>;
    __shared__ typename Block::storage shared;
    const Block block{shared, a.job, {a.template words<2>()}, a.template words<3>()};
    shared.tile.template load<Value>(a.template words<1>(), a.job.tiling, block.box);
    // While this tile waits for those before it, the memory can fetch a later one.
    if (const u32 later = blockIdx.x + PAR_CHAIN_PREFETCH_TILES; a.job.tiling.pieces > 1 && later < gridDim.x)
        Shape::template prefetch_tile<Value>(a.template words<1>(), a.job.tiling, {a.job.tiling, Shape::flat, later});
    __syncthreads();
    block.scan_tile();
    __syncthreads();
    shared.tile.template store<Out>(a.words(), a.job.tiling, block.box);
}

} // namespace par
