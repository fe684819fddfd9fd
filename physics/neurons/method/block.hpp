#pragma once

#include "engine/compute/philox.hpp"
#include "physics/neurons/method/network.hpp"

namespace lockstep::neurons {

/// Neighbouring neurons that are worked on together: one on a GPU, and as many as fill several vectors on a CPU.
template <int Width>
struct NeuronLanes {
    int count = Width;

    template <class Body>
    LOCKSTEP_HOST_DEVICE void each(const Body& body) const {
        if constexpr (Width == 1) {
            body(0);
        } else {
#ifndef __CUDACC__
#pragma omp simd
#endif
            for (int lane = 0; lane < count; ++lane) {
                body(lane);
            }
        }
    }

    /// The greatest of `value(lane)`.
    template <class Value>
    [[nodiscard]] LOCKSTEP_HOST_DEVICE std::uint32_t greatest(const Value& value) const {
        std::uint32_t found = 0;
        for (int lane = 0; lane < (Width == 1 ? 1 : count); ++lane) {
            found = maths::max(found, std::uint32_t(value(lane)));
        }
        return found;
    }
};

/// Some neurons of one population. Each array that it gives starts at its first.
template <class RealType, int Width, class RepertoireType>
struct Block : NeuronLanes<Width> {
    using Real = RealType;
    using Repertoire = RepertoireType;

    template <class T>
    using Row = std::array<T, Width>;

    const Network& network;
    const Population& population;
    int first; ///< within the population; a multiple of 4 unless the block is one neuron wide

    static LOCKSTEP_HOST_DEVICE constexpr bool has(unsigned feature) { return (Repertoire::features & feature) != 0; }

    [[nodiscard]] LOCKSTEP_HOST_DEVICE Real* state(int row) const {
        return static_cast<Real*>(population.state) + std::int64_t(row) * population.stride + first;
    }

    /// By its place in the network's table.
    [[nodiscard]] LOCKSTEP_HOST_DEVICE const Real* parameter(int index) const {
        if (has(feature::varied_parameters) && network.varied_parameters[index] != nullptr) {
            return static_cast<const Real*>(network.varied_parameters[index]) + first;
        }
        return static_cast<const Real*>(network.shared_parameters) + index * Width;
    }

    /// One of the neuron's own.
    [[nodiscard]] LOCKSTEP_HOST_DEVICE const Real* operator[](int index) const {
        return parameter(population.parameters + index);
    }

    /// A random word for each neuron. Four neighbours share one call of Philox.
    LOCKSTEP_HOST_DEVICE void draw(Row<std::uint32_t>& words, std::uint64_t seed, Step step,
                                   std::uint32_t stream = 0) const {
        const PhiloxKey key(seed);
        const auto first_four = std::uint32_t(first) / 4;
        if constexpr (Width == 1) {
            const PhiloxWords four = philox({stream, first_four, std::uint32_t(step), 0}, key);
            const bool is_odd = (first & 1) != 0;
            words[0] = (first & 2) != 0 ? (is_odd ? four[3] : four[2]) : (is_odd ? four[1] : four[0]);
        } else {
            NeuronLanes<Width>{maths::parts_to_cover(this->count, 4)}.each([&](int lane) {
                const PhiloxWords four = philox({stream, first_four + lane, std::uint32_t(step), 0}, key);
                words[4 * lane] = four[0];
                words[4 * lane + 1] = four[1];
                words[4 * lane + 2] = four[2];
                words[4 * lane + 3] = four[3];
            });
        }
    }
};

/// What the inputs and the receptors do to each neuron of a block in one step.
template <class Block>
struct Drive {
    using Real = typename Block::Real;
    using Row = typename Block::template Row<Real>;

    Row current; ///< at v = 0
    Row conductance;
    Row jump; ///< of v, at the end of the step

    [[nodiscard]] LOCKSTEP_HOST_DEVICE Real current_at(int lane, Real v) const {
        return maths::fma(-conductance[lane], v, current[lane]);
    }
};

/// How often each neuron of a block fired in one step, or `diverged`.
template <class Block>
using Firing = typename Block::template Row<std::int32_t>;

inline constexpr std::int32_t diverged = -1;

/// A value that decays for ever is cut off before it is denormal, which would slow a CPU.
template <class Real>
LOCKSTEP_HOST_DEVICE Real flushed(Real value) {
    return maths::abs(value) < Real(1e-30) ? 0 : value;
}

} // namespace lockstep::neurons
