#pragma once

/// Marks a small function that is written once and runs on both the CPU and the GPU. It is always inlined, since a
/// loop that holds a call does not vectorise.
#ifdef __CUDACC__
#define LOCKSTEP_HOST_DEVICE __host__ __device__ __forceinline__
#define LOCKSTEP_LAMBDA __host__ __device__
#else
#define LOCKSTEP_HOST_DEVICE inline __attribute__((always_inline))
#define LOCKSTEP_LAMBDA
#endif
