#pragma once

/// Marks a small function that is written once and runs on both the CPU and the GPU. It is always inlined, since a
/// loop that holds a call does not vectorise. A large one that is seldom reached is better left out of line.
#ifdef __CUDACC__
#define LOCKSTEP_HOST_DEVICE __host__ __device__ __forceinline__
#define LOCKSTEP_OUT_OF_LINE inline __host__ __device__ __noinline__
#define LOCKSTEP_LAMBDA __host__ __device__
#else
#define LOCKSTEP_HOST_DEVICE inline __attribute__((always_inline))
#define LOCKSTEP_OUT_OF_LINE inline __attribute__((noinline))
#define LOCKSTEP_LAMBDA
#endif

/// Stands before a short loop of fixed length, whose arrays are to stay in registers.
#if defined(__CUDA_ARCH__)
#define LOCKSTEP_UNROLL _Pragma("unroll")
#elif defined(__CUDACC__)
#define LOCKSTEP_UNROLL
#else
#define LOCKSTEP_UNROLL _Pragma("GCC unroll 16")
#endif
