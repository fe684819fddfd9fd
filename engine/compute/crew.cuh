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

    template <class Value, class Operation>
    __device__ double combine(int count, const Value& value, const Operation& operation) const {
        __shared__ double result;
        double own = 0;
        each(count, [&](int index) { own = operation(own, value(index)); });
        own = reduce_block(own, operation);
        each(1, [&](int) { result = own; });
        return result;
    }
};

} // namespace lockstep
