#pragma once

#include "engine/compute/warp.cuh"

namespace lockstep {

/// The crew of crew.hpp for a one-dimensional block of whole warps.
struct BlockCrew {
    template <class Body>
    __device__ void each(int count, const Body& body) const {
        for (int index = threadIdx.x; index < count; index += blockDim.x) {
            body(index);
        }
        __syncthreads();
    }

    /// The chore goes to the last warp, which has the least of the loop.
    template <class Body, class Chore>
    __device__ void each(int count, const Body& body, const Chore& chore) const {
        if (threadIdx.x == blockDim.x - 1) {
            chore();
        }
        each(count, body);
    }

    template <class Value, class Operation>
    __device__ double combine(int count, const Value& value, const Operation& operation) const {
        __shared__ double result;
        double own = 0;
        each(count, [&](int index) { own = operation(own, value(index)); });
        own = reduce_block(own, operation);
        each(1, [&](int) { result = own; });
        return result;
    }

    /// An item has as many lanes of a warp as can be spared.
    template <class Terms, class Value, class Join, class Store>
    __device__ void combine_each(int count, const Terms& terms, const Value& value, const Join& join,
                                 const Store& store) const {
        const int shift = max(0, min(5, __clz(max(count - 1, 0)) - __clz(blockDim.x) - 1));
        const int width = 1 << shift;
        const int lane = threadIdx.x & (width - 1);
        for (int first = 0; first < count; first += blockDim.x >> shift) {
            const int item = first + (threadIdx.x >> shift);
            const int end = item < count ? terms(item) : 0;
            decltype(value(0, 0)) result{};
#pragma unroll 4
            for (int term = lane; term < end; term += width) {
                result = join(item, result, value(item, term));
            }
#pragma unroll
            for (int offset = warp_size / 2; offset > 0; offset /= 2) {
                const auto joined = join(item, result, from_lane(result, offset));
                result = offset < width ? joined : result;
            }
            if (lane == 0 && item < count) {
                store(item, result);
            }
        }
        __syncthreads();
    }
};

} // namespace lockstep
