#pragma once

namespace lockstep {

/// Where all the threads of a kernel from `Cuda::launch_team` meet. What any wrote before is seen by all after.
class GridBarrier {
public:
    /// `arrivals` is in global memory, and is zero at the launch.
    __device__ explicit GridBarrier(unsigned* arrivals) : arrivals_(arrivals) {}

    __device__ __forceinline__ void wait() {
        __syncthreads();
        if (gridDim.x == 1) {
            return;
        }
        awaited_ += gridDim.x;
        if (threadIdx.x == 0) {
            asm volatile("red.release.gpu.global.add.u32 [%0], 1;" : : "l"(arrivals_) : "memory");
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
