#pragma once

#include "engine/compute/portable_maths.hpp"

/// The two sets of elementary functions, as types that a template can choose between. Angles are in radians.
namespace lockstep::maths {

/// The same bits on every back end.
struct Portable {
    template <class Real>
    static LOCKSTEP_HOST_DEVICE Real sin(Real angle) {
        return portable::sine(angle * Real(0.5 / pi));
    }

    template <class Real>
    static LOCKSTEP_HOST_DEVICE portable::Phasor<Real> phasor(Real angle) {
        return portable::phasor(angle * Real(0.5 / pi));
    }

    template <class Real>
    static LOCKSTEP_HOST_DEVICE Real log2(Real x) {
        return portable::log(x) * std::numbers::log2e_v<Real>;
    }

    template <class Real>
    static LOCKSTEP_HOST_DEVICE Real sqrt(Real x) {
        return std::sqrt(x);
    }
};

#ifdef __CUDA_ARCH__
/// The GPU's own single-precision functions. Within a few turns of zero their absolute error is about 1e-6.
struct Hardware {
    static __device__ __forceinline__ float sin(float angle) { return __sinf(angle); }
    static __device__ __forceinline__ float sqrt(float x) { return fast::sqrt(x); }

    static __device__ __forceinline__ portable::Phasor<float> phasor(float angle) {
        return {__cosf(angle), __sinf(angle)};
    }

    static __device__ __forceinline__ float log2(float x) {
        asm("lg2.approx.ftz.f32 %0, %0;" : "+f"(x));
        return x;
    }
};
#else
using Hardware = Portable; // a CPU has nothing faster that vectorises
#endif

/// The fastest set that is good enough for a run in this precision. In double, all back ends then give the same bits.
template <class Real>
using Fastest = std::conditional_t<std::is_same_v<Real, float>, Hardware, Portable>;

} // namespace lockstep::maths
