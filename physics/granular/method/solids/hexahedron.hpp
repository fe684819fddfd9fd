#pragma once

#include "engine/compute/portable_maths.hpp"
#include "physics/granular/method/solids/matrix.hpp"

/// A neo-Hookean hexahedron with one stress point, and the hourglass stiffness of an assumed strain. The three bits of
/// a corner's number say on which side of each of the element's axes it lies. Those of a mode's number say which of the
/// three coordinates it is the product of. All comes from displacements, so that a small strain keeps its digits.
namespace lockstep::granular {

/// A vector for each corner, or for each mode.
template <class Real>
using Eight = std::array<Vector3<Real>, 8>;

template <class Real>
using Hourglass = std::array<Vector3<Real>, 4>;

/// Three that bend, each of which lacks one axis, and one that twists.
LOCKSTEP_HOST_DEVICE constexpr int hourglass_mode(int number) {
    return number < 3 ? 7 ^ (1 << number) : 7;
}

/// Eight times the amplitudes of the modes.
template <class Real>
LOCKSTEP_HOST_DEVICE void corners_to_modes(Eight<Real>& values) {
    LOCKSTEP_UNROLL
    for (int pair = 0; pair < 12; ++pair) {
        const int bit = 1 << (pair / 4);
        const int low = pair % 4 / bit * 2 * bit + pair % 4 % bit;
        Vector3<Real> sum = values[low + bit] + values[low];
        values[low + bit] = values[low + bit] - values[low];
        values[low] = sum;
    }
}

template <class Real>
LOCKSTEP_HOST_DEVICE void modes_to_corners(Eight<Real>& values) {
    LOCKSTEP_UNROLL
    for (int pair = 0; pair < 12; ++pair) {
        const int bit = 1 << (pair / 4);
        const int low = pair % 4 / bit * 2 * bit + pair % 4 % bit;
        Vector3<Real> difference = values[low] - values[low + bit];
        values[low + bit] = values[low] + values[low + bit];
        values[low] = difference;
    }
}

/// Where each of an element's constants starts. They hold the factors of 8 that the transforms leave out.
namespace constant {
inline constexpr int volume = 0;
inline constexpr int shear_modulus = 1;
inline constexpr int bulk_modulus = 2;
inline constexpr int gradients = 3;           ///< the mean gradients of the shape functions, for the modes 1 to 7
inline constexpr int warps = gradients + 21;  ///< the hourglass modes of the shape at rest
inline constexpr int bending = warps + 12;    ///< the upper half of the stiffness of the three modes that bend
inline constexpr int twisting = bending + 45; ///< the same of the fourth, which is not coupled to them
inline constexpr int count = twisting + 6;
} // namespace constant

template <class Real>
struct Deformation {
    Matrix<Real> stretch;           ///< F F^T - I
    Matrix<Real> inverse_transpose; ///< of F
    Real dilation{};                ///< J - 1
    Real shrinkage{};               ///< J to the power of -1/3
    Hourglass<Real> hourglass;      ///< pulled back by F
};

/// It works in `Real` on constants of the type `Stored`, which lie `Stride` apart.
template <class Real, class Stored = Real, int Stride = 1>
struct Hexahedron {
    const Stored* constants;

    [[nodiscard]] LOCKSTEP_HOST_DEVICE Deformation<Real> deformed_by(Eight<Real>& displacements) const {
        corners_to_modes(displacements);
        Matrix<Real> gradient;
        LOCKSTEP_UNROLL
        for (int mode = 1; mode < 8; ++mode) {
            gradient = gradient.plus_outer(displacements[mode], vector_at(constant::gradients, mode - 1));
        }
        Deformation<Real> found;
        found.stretch = gradient + gradient.transposed() + gradient * gradient.transposed();
        found.dilation = gradient.trace() + (gradient.cofactors().trace() + gradient.determinant());
        found.shrinkage = maths::portable::inverse_cbrt(1 + found.dilation);
        found.inverse_transpose = maths::fast::reciprocal(1 + found.dilation) * gradient.plus_identity().cofactors();
        LOCKSTEP_UNROLL
        for (int number = 0; number < 4; ++number) {
            Vector3<Real> beyond =
                displacements[hourglass_mode(number)] - gradient * vector_at(constant::warps, number);
            found.hourglass[number] = beyond * found.inverse_transpose;
        }
        return found;
    }

    /// J times Cauchy's.
    [[nodiscard]] LOCKSTEP_HOST_DEVICE Matrix<Real> kirchhoff_stress(const Deformation<Real>& state) const {
        Matrix<Real> distortion = state.stretch.plus_identity(state.stretch.trace() * (Real(-1) / 3));
        Real tension = at(constant::bulk_modulus) * (1 + state.dilation) * state.dilation;
        return (at(constant::shear_modulus) * maths::square(state.shrinkage) * distortion).plus_identity(tension);
    }

    /// On the corners: the exact gradient of `energy`, negated.
    [[nodiscard]] LOCKSTEP_HOST_DEVICE Eight<Real> forces(const Deformation<Real>& state) const {
        Matrix<Real> pull = -at(constant::volume) * kirchhoff_stress(state) * state.inverse_transpose;
        Hourglass<Real> resistance = hourglass_stresses(state.hourglass);
        LOCKSTEP_UNROLL
        for (int number = 0; number < 4; ++number) {
            resistance[number] = state.inverse_transpose * resistance[number];
            pull = pull.plus_outer(resistance[number], state.hourglass[number] + vector_at(constant::warps, number));
        }
        Eight<Real> modes;
        LOCKSTEP_UNROLL
        for (int mode = 1; mode < 8; ++mode) {
            modes[mode] = pull * vector_at(constant::gradients, mode - 1);
        }
        LOCKSTEP_UNROLL
        for (int number = 0; number < 4; ++number) {
            modes[hourglass_mode(number)] = modes[hourglass_mode(number)] - resistance[number];
        }
        modes_to_corners(modes);
        return modes;
    }

    [[nodiscard]] LOCKSTEP_HOST_DEVICE Real energy(const Deformation<Real>& state) const {
        const Real root = state.shrinkage;
        const Real root_less_one = -state.dilation / ((1 + state.dilation) * (root * root + root + 1));
        const Real distortion = root * root * state.stretch.trace() + 3 * root_less_one * (root + 1);
        Real twice = at(constant::volume) * (at(constant::shear_modulus) * distortion +
                                             at(constant::bulk_modulus) * maths::square(state.dilation));
        const Hourglass<Real> stresses = hourglass_stresses(state.hourglass);
        LOCKSTEP_UNROLL
        for (int number = 0; number < 4; ++number) {
            twice += dot(stresses[number], state.hourglass[number]);
        }
        return twice / 2;
    }

private:
    [[nodiscard]] LOCKSTEP_HOST_DEVICE Real at(int place) const { return constants[std::ptrdiff_t(place) * Stride]; }

    [[nodiscard]] LOCKSTEP_HOST_DEVICE Vector3<Real> vector_at(int first, int number) const {
        return {at(first + 3 * number), at(first + 3 * number + 1), at(first + 3 * number + 2)};
    }

    [[nodiscard]] LOCKSTEP_HOST_DEVICE Hourglass<Real> hourglass_stresses(const Hourglass<Real>& strains) const {
        Hourglass<Real> stresses;
        int place = constant::bending;
        LOCKSTEP_UNROLL
        for (int row = 0; row < 12; ++row) {
            LOCKSTEP_UNROLL
            for (int column = 0; column < 12; ++column) {
                if (column >= row && (column < 9) == (row < 9)) {
                    const Real stiffness = at(place++);
                    add_product(stresses, row, stiffness, strains[column / 3][column % 3]);
                    if (column > row) {
                        add_product(stresses, column, stiffness, strains[row / 3][row % 3]);
                    }
                }
            }
        }
        return stresses;
    }

    static LOCKSTEP_HOST_DEVICE void add_product(Hourglass<Real>& sums, int place, Real first, Real second) {
        sums[place / 3][place % 3] = maths::fma(first, second, sums[place / 3][place % 3]);
    }
};

} // namespace lockstep::granular
