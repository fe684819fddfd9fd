#pragma once

namespace lockstep {

/// Where all the threads of a kernel from `Cuda::launch_team` meet. What any wrote before is seen by all after.
class GridBarrier {
public:
    /// `arrivals` is in global memory, and is zero at the launch.
    __device__ explicit GridBarrier(unsigned* arrivals) : arrivals_(arrivals) {}

    __device__ __forceinline__ void wait() {
        arrive();
        wait_for_others();
    }

    /// The two halves of `wait`. What a block does between them costs nothing while others are still on their way.
    __device__ __forceinline__ void arrive() {
        __syncthreads();
        awaited_ += gridDim.x;
        if (threadIdx.x == 0 && gridDim.x > 1) {
            asm volatile("red.release.gpu.global.add.u32 [%0], 1;" : : "l"(arrivals_) : "memory");
        }
    }

    __device__ __forceinline__ void wait_for_others() {
        if (gridDim.x == 1) {
            return;
        }
        if (threadIdx.x == 0) {
            unsigned arrived = 0;
            do {
                asm volatile("ld.acquire.gpu.global.u32 %0, [%1];" : "=r"(arrived) : "l"(arrivals_) : "memory");
            } while (int(arrived - awaited_) < 0);
        }
        __syncthreads();
    }

private:
    unsigned* arrivals_;
    unsigned awaited_ = 0;
};

} // namespace lockstep
