#pragma once

#include "engine/compute/atomic.hpp"
#include "physics/granular/method/wall.hpp"

namespace lockstep::granular {

/// A sum in fixed point, which is the same in any order. Its two words keep 36 bits below the unit.
struct ExactSum {
    static constexpr double fineness = 0x1p36;

    std::int64_t whole = 0;
    std::int64_t fraction = 0;

    /// Threads of the CPU each have sums of their own.
    LOCKSTEP_HOST_DEVICE void add(double value) {
        const double rounded = maths::rint(value);
        add_word(whole, std::int64_t(rounded));
        add_word(fraction, std::int64_t(maths::rint((value - rounded) * fineness)));
    }

    [[nodiscard]] LOCKSTEP_HOST_DEVICE double value() const { return double(whole) + double(fraction) / fineness; }

    /// Equal sums then have equal words, and the fraction cannot overflow.
    LOCKSTEP_HOST_DEVICE void carry() {
        const std::int64_t units = fraction >> 36;
        whole = wrapping_sum(whole, units);
        fraction -= units * std::int64_t(fineness);
    }

    friend LOCKSTEP_HOST_DEVICE ExactSum operator+(const ExactSum& a, const ExactSum& b) {
        return {wrapping_sum(a.whole, b.whole), wrapping_sum(a.fraction, b.fraction)};
    }

private:
    /// The words overflow in a run that diverges.
    static LOCKSTEP_HOST_DEVICE std::int64_t wrapping_sum(std::int64_t a, std::int64_t b) {
        return std::int64_t(std::uint64_t(a) + std::uint64_t(b));
    }

    static LOCKSTEP_HOST_DEVICE void add_word(std::int64_t& word, std::int64_t amount) {
#ifdef __CUDA_ARCH__
        if (amount != 0) {
            fetch_add(word, amount);
        }
#else
        word = wrapping_sum(word, amount);
#endif
    }
};

/// Powers of two, about a millionth of what the stiffest and largest grain could exert.
struct LoadUnits {
    double per_force = 1;
    double per_torque = 1;
};

/// The load on a wall, summed over contacts and steps.
struct alignas(64) LoadSum {
    std::array<ExactSum, 8> parts; ///< force, torque, stiffness, and one that fills a GPU's cache line

    LOCKSTEP_HOST_DEVICE void add(const WallLoad& load, const LoadUnits& units) {
        LOCKSTEP_UNROLL
        for (int axis = 0; axis < 3; ++axis) {
            parts[axis].add(load.force[axis] * units.per_force);
            parts[3 + axis].add(load.torque[axis] * units.per_torque);
        }
        parts[6].add(load.stiffness);
    }

    [[nodiscard]] LOCKSTEP_HOST_DEVICE WallLoad value(const LoadUnits& units) const {
        return {(1 / units.per_force) * Point{parts[0].value(), parts[1].value(), parts[2].value()},
                (1 / units.per_torque) * Point{parts[3].value(), parts[4].value(), parts[5].value()}, parts[6].value()};
    }

    friend LOCKSTEP_HOST_DEVICE LoadSum operator+(const LoadSum& a, const LoadSum& b) {
        LoadSum sum;
        LOCKSTEP_UNROLL
        for (int part = 0; part < 7; ++part) {
            sum.parts[part] = a.parts[part] + b.parts[part];
        }
        return sum;
    }
};

} // namespace lockstep::granular
