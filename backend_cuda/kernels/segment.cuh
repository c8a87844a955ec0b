// The expression that gives an element's segment.
#pragma once

#include "expr.cuh"

namespace par {

// Its words are the number of offsets, the flag, the directory and that one's shift.
template <class Offsets, class Position> struct segment {
    using type = i64;
    static constexpr int own = 4, words = own + Offsets::words + Position::words;

    // Positions are never negative, and such offsets may pass 2^63.
    using wide = either<same<typename Offsets::type, u64>, u64, i64>;
    static constexpr wide endless = wide(~0ull >> 1);

    // An element's rank is the number of offsets that are not above it.
    struct cursor {
        const u64 *w;
        i64 rank;
        wide end; // the first element of a higher rank

        PAR_DEVICE_FN wide offset(i64 k) const { return value_at<Offsets>(w + own, k); }
        PAR_DEVICE_FN void stop_at(i64 k) { rank = k, end = k < i64(w[0]) ? offset(k) : endless; }

        PAR_DEVICE_FN void search(i64 i) {
            const i64 *const entry = global<const i64>(w[2]) + (i >> w[3]);
            i64 low = entry[0];
#pragma unroll 1
            for (i64 left = entry[1] - low, half; left > 0; left -= half) {
                half = (left + 1) >> 1;
                if (offset(low + (left >> 1)) <= wide(i)) low += half;
            }
            stop_at(low);
        }

        // Moves on to an element that is likely in this segment or the next. Returns whether it is.
        PAR_DEVICE_FN bool step(i64 i) {
            if (wide(i) >= end) stop_at(rank + 1);
            return wide(i) < end;
        }
    };

    PAR_GET {
        values<Position, Items> position(w + own + Offsets::words, it, ops);
        const i64 last = i64(w[0]) - 2;
        cursor c{w};
        bool left_out = false;
        PAR_EACH_ITEM(k, Items) {
            out[k] = 0;
            if (!it.has(k)) continue;
            const bool follows = k % Items::vector && it.has(k - 1) && position[k] >= position[k - 1];
            if (!follows || !c.step(position[k])) c.search(position[k]);
            if (u64(c.rank - 1) <= u64(last))
                out[k] = c.rank - 1;
            else
                left_out = true;
        }
        if (left_out) *global<int>(w[1]) = PAR_GPU_BAD_OFFSET;
    }
};

} // namespace par
