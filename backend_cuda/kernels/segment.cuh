// The expression that gives an element's segment.
#pragma once

#include "expr.cuh"

namespace par {

// Its words are the number of offsets, the flag, the directory and that one's shift. An element's rank is the number
// of offsets that are not above it, which is one more than its segment. An Index holds any rank or position.
template <class Index, class Offsets, class Position> struct segment {
    using type = i64;
    static constexpr int own = 4, words = own + Offsets::words + Position::words;

    // Past the last offset, this is the last again. One that an Index cannot hold is still beyond all positions.
    static PAR_DEVICE_FN Index offset(const u64 *w, Index k) {
        using T = typename Offsets::type;
        constexpr Index most = Index(~0ull >> (65 - 8 * sizeof(Index)));
        const T stored = value_at<Offsets>(w + own, lesser<Index>(k, Index(w[0]) - 1));
        if constexpr (same<T, Index> || sizeof(T) < sizeof(Index))
            return stored;
        else
            return Index(lesser(greater(stored, T(0)), T(most)));
    }

    // Finds the ranks of n elements. The searches take their steps together, so that their loads overlap.
    template <int n> static PAR_DEVICE_FN void search(const u64 *w, const Index *element, Index *rank) {
        Index left[n], any = 0;
#pragma unroll
        for (int k = 0; k < n; k++) {
            const i64 *const entry = global<const i64>(w[2]) + (element[k] >> w[3]);
            rank[k] = Index(entry[0]);
            any |= left[k] = greater<Index>(Index(entry[1]) - rank[k], 0);
        }
#pragma unroll 1
        for (; any; any >>= 1) {
#pragma unroll
            for (int k = 0; k < n; k++) {
                const Index half = left[k] >> 1;
                if (offset(w, rank[k] + half) <= element[k]) rank[k] += left[k] - half;
                left[k] = half;
            }
        }
    }

    // Gives the first item of each vector its rank.
    template <class Items> static PAR_DEVICE_FN void rank_vectors(const u64 *w, const Index *position, Index *rank) {
        constexpr int vectors = Items::size / Items::vector, together = vectors % 4 == 0 ? 4 : vectors % 2 == 0 ? 2 : 1;
#pragma unroll
        for (int first = 0; first < vectors; first += together) {
            Index element[together], found[together];
#pragma unroll
            for (int v = 0; v < together; v++) element[v] = position[(first + v) * Items::vector];
            search<together>(w, element, found);
#pragma unroll
            for (int v = 0; v < together; v++) rank[(first + v) * Items::vector] = found[v];
        }
    }

    // Any other item is likely in the segment of the one before, or in the next. Returns a bit for each that is not.
    template <class Items> static PAR_DEVICE_FN u32 follow_on(const u64 *w, const Index *position, Index *rank) {
        static_assert(Items::size <= 32);
        u32 lost = 0;
        PAR_EACH_VECTOR(first, Items) {
            Index end = offset(w, rank[first]);
            bool rises = true;
#pragma unroll
            for (int k = first + 1; k < first + Items::vector; k++) {
                rank[k] = rank[k - 1];
                if (position[k] >= end && rank[k] < Index(w[0])) end = offset(w, ++rank[k]);
                rises &= position[k] >= position[k - 1];
                lost |= u32(!rises || position[k] >= end) << k;
            }
        }
        return lost;
    }

    PAR_GET {
        values<Position, Items> given(w + own + Offsets::words, it, ops);
        Index position[Items::size], rank[Items::size];
        PAR_EACH_ITEM(k, Items) position[k] = it.has(k) ? Index(given[k]) : 0;
        rank_vectors<Items>(w, position, rank);
        if constexpr (Items::vector > 1) {
#pragma unroll 1
            for (u32 lost = follow_on<Items>(w, position, rank); lost; lost &= lost - 1) {
                const int which = __ffs(int(lost)) - 1;
                Index element = 0, found;
                PAR_EACH_ITEM(k, Items) if (k == which) element = position[k];
                search<1>(w, &element, &found);
                PAR_EACH_ITEM(k, Items) if (k == which) rank[k] = found;
            }
        }

        bool left_out = false;
        PAR_EACH_ITEM(k, Items) {
            const bool inside = rank[k] > 0 && rank[k] < Index(w[0]);
            left_out |= it.has(k) && !inside;
            out[k] = inside ? rank[k] - 1 : 0;
        }
        if (left_out) *global<int>(w[1]) = PAR_GPU_BAD_OFFSET;
    }
};

} // namespace par
