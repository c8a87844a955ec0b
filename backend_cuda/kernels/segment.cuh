// The expression that gives an element's segment.
#pragma once

#include "expr.cuh"

namespace par {

// Its words are the number of offsets, the flag, the directory and that one's shift. An element's rank is the number
// of offsets that are not above it, which is one more than its segment.
template <class Offsets, class Position> struct segment {
    using type = i64;
    static constexpr int own = 4, words = own + Offsets::words + Position::words;

    // Positions are never negative, and such offsets may pass 2^63.
    using wide = either<same<typename Offsets::type, u64>, u64, i64>;

    // Past the last offset, this is the last again.
    static PAR_DEVICE_FN wide offset(const u64 *w, i64 k) {
        return value_at<Offsets>(w + own, lesser(k, i64(w[0]) - 1));
    }

    // Finds the ranks of n elements. The searches take their steps together, so that their loads overlap.
    template <int n> static PAR_DEVICE_FN void search(const u64 *w, const i64 *element, i64 *rank) {
        i64 left[n], any = 0;
#pragma unroll
        for (int k = 0; k < n; k++) {
            const i64 *const entry = global<const i64>(w[2]) + (element[k] >> w[3]);
            rank[k] = entry[0];
            any |= left[k] = greater<i64>(entry[1] - entry[0], 0);
        }
#pragma unroll 1
        for (; any; any >>= 1) {
#pragma unroll
            for (int k = 0; k < n; k++) {
                const i64 half = left[k] >> 1;
                if (offset(w, rank[k] + half) <= wide(element[k])) rank[k] += left[k] - half;
                left[k] = half;
            }
        }
    }

    // Gives the first item of each vector its rank.
    template <class Items>
    static PAR_DEVICE_FN void rank_vectors(const u64 *w, Items it, const i64 *position, i64 *rank) {
        constexpr int vectors = Items::size / Items::vector, together = vectors % 4 == 0 ? 4 : vectors % 2 == 0 ? 2 : 1;
#pragma unroll
        for (int first = 0; first < vectors; first += together) {
            i64 element[together], found[together];
#pragma unroll
            for (int v = 0; v < together; v++) {
                const int k = (first + v) * Items::vector;
                element[v] = it.has(k) ? position[k] : 0;
            }
            search<together>(w, element, found);
#pragma unroll
            for (int v = 0; v < together; v++) rank[(first + v) * Items::vector] = found[v];
        }
    }

    PAR_GET {
        values<Position, Items> position(w + own + Offsets::words, it, ops);
        rank_vectors(w, it, position.item, out);

        // Any other item is likely in the segment of the one before, or in the next.
        wide end = 0;
        PAR_EACH_ITEM(k, Items) {
            if (k % Items::vector == 0) {
                if (Items::vector > 1) end = offset(w, out[k]);
            } else if (it.has(k)) {
                const bool follows = it.has(k - 1) && position[k] >= position[k - 1];
                out[k] = follows ? out[k - 1] : 0;
                if (follows && wide(position[k]) >= end) end = offset(w, ++out[k]);
                if (follows && wide(position[k]) < end) continue;
                search<1>(w, &position[k], &out[k]);
                end = offset(w, out[k]);
            }
        }

        bool left_out = false;
        PAR_EACH_ITEM(k, Items) {
            const bool inside = it.has(k) && u64(out[k] - 1) < w[0] - 1;
            left_out |= it.has(k) && !inside;
            out[k] = inside ? out[k] - 1 : 0;
        }
        if (left_out) *global<int>(w[1]) = PAR_GPU_BAD_OFFSET;
    }
};

} // namespace par
