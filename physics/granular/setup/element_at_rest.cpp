#include "physics/granular/setup/element_at_rest.hpp"

#include "engine/compute/bisection.hpp"

#include <algorithm>
#include <vector>

namespace lockstep::granular {
namespace {

using Block = Matrix<double>;
using HourglassStiffness = std::array<std::array<Block, 4>, 4>;

Point signs_of(int corner) {
    return {(corner & 1) != 0 ? 1.0 : -1.0, (corner & 2) != 0 ? 1.0 : -1.0, (corner & 4) != 0 ? 1.0 : -1.0};
}

/// Of each mode, by the element's coordinates.
Eight<double> slopes_at(const Point& place) {
    const auto [x, y, z] = place;
    return {{{}, {1, 0, 0}, {0, 1, 0}, {y, x, 0}, {0, 0, 1}, {z, 0, x}, {0, z, y}, {y * z, z * x, x * y}}};
}

Block jacobian_of(const Eight<double>& modes, const Eight<double>& slopes) {
    Block jacobian;
    for (int mode = 1; mode < 8; ++mode) {
        jacobian = jacobian.plus_outer(modes[mode], slopes[mode]);
    }
    return jacobian;
}

/// The stiffness that couples two displacements, one of which grows along `first` and one along `second`.
Block coupling(const Elasticity& material, const Point& first, const Point& second) {
    const double shear = material.shear_modulus;
    return Block()
        .plus_outer((material.bulk_modulus - 2 * shear / 3) * first, second)
        .plus_outer(shear * second, first)
        .plus_identity(shear * dot(first, second));
}

/// Per volume. The hourglass strains are multiples of three coordinates and of their three products, which are
/// orthogonal over the element, so the enhanced strains condense for each by itself. For a coordinate they are those of
/// a displacement in its square, and for a product a change of volume.
HourglassStiffness hourglass_stiffness(const Elasticity& material, const Block& axes) {
    HourglassStiffness stiffness{};
    for (int axis = 0; axis < 3; ++axis) {
        const Point along = axes[axis];
        const Block own = coupling(material, along, along);
        const Block relief = own.inverse();
        for (const int first : {(axis + 1) % 3, (axis + 2) % 3}) {
            for (const int second : {(axis + 1) % 3, (axis + 2) % 3}) {
                const Block relieved =
                    coupling(material, axes[first], along) * relief * coupling(material, along, axes[second]);
                Block& block = stiffness[3 - axis - first][3 - axis - second];
                block = block + (1.0 / 3) * (coupling(material, axes[first], axes[second]) - relieved);
            }
        }
        stiffness[3][3] = stiffness[3][3] + (1.0 / 9) * own.plus_outer(-material.bulk_modulus * along, along);
    }
    return stiffness;
}

/// Lanczos's method, for a symmetric map with no negative eigenvalue.
template <class Map>
double greatest_eigenvalue(const Map& map) {
    constexpr int rounds = 16;
    const auto inner = [](const Eight<double>& a, const Eight<double>& b) {
        double sum = 0;
        for (int corner = 0; corner < 8; ++corner) {
            sum += dot(a[corner], b[corner]);
        }
        return sum;
    };
    Eight<double> next; // near a change of volume, but with no symmetry
    for (int corner = 0; corner < 8; ++corner) {
        next[corner] =
            signs_of(corner) + Point{0.11 * (corner * 3 % 7), 0.13 * (corner * 7 % 5), 0.07 * (corner * 5 % 11)};
    }
    Eight<double> basis{};
    std::array<double, rounds> diagonal{};
    std::array<double, rounds> beside{};
    double bound = 0;
    for (int round = 0; round < rounds && inner(next, next) > maths::square(1e-12 * bound); ++round) {
        const Eight<double> earlier = basis;
        const double length = std::sqrt(inner(next, next));
        std::transform(next.begin(), next.end(), basis.begin(), [&](const Point& part) { return (1 / length) * part; });
        next = map(basis);
        beside[round] = round > 0 ? length : 0;
        diagonal[round] = inner(next, basis);
        bound += 2 * std::abs(diagonal[round]);
        for (int corner = 0; corner < 8; ++corner) {
            next[corner] = next[corner] - diagonal[round] * basis[corner] - beside[round] * earlier[corner];
        }
    }
    const auto least_pivot = [&](double shift) { // it is positive above all eigenvalues
        double pivot = 1;
        for (int round = 0; round < rounds && pivot > 0; ++round) {
            pivot = shift - diagonal[round] - maths::square(beside[round]) / pivot;
        }
        return pivot;
    };
    return bisect(least_pivot, bound, 0, 32);
}

} // namespace

ElementAtRest::ElementAtRest(const Eight<double>& corners) {
    std::transform(corners.begin(), corners.end(), modes_.begin(),
                   [&](const Point& corner) { return 0.125 * (corner - corners[0]); });
    corners_to_modes(modes_);
    const double least = 1e-12 * norm(modes_[1]) * norm(modes_[2]) * norm(modes_[4]);
    is_upright_ = jacobian_of(modes_, slopes_at({})).determinant() > least;
    for (int point = 0; point < 8; ++point) {
        const Point place = std::numbers::inv_sqrt3 * signs_of(point);
        const Eight<double> slopes = slopes_at(place);
        const Block jacobian = jacobian_of(modes_, slopes);
        const Block cofactors = jacobian.cofactors();
        const double weight = jacobian.determinant();
        is_upright_ = is_upright_ && weight > least;
        volume_ += weight;
        for (int number = 0; number < 8; ++number) {
            const Point signs = signs_of(number);
            corner_volumes_[number] +=
                weight / 8 * (1 + signs.x * place.x) * (1 + signs.y * place.y) * (1 + signs.z * place.z);
            gradients_[number] = gradients_[number] + cofactors * slopes[number];
        }
    }
}

ElementAtRest::Constants ElementAtRest::constants(const Elasticity& material) const {
    Constants all{volume_, material.shear_modulus, material.bulk_modulus};
    int place = constant::gradients;
    const auto put = [&](const Point& vector) {
        for (int axis = 0; axis < 3; ++axis) {
            all[place++] = vector[axis];
        }
    };
    for (int mode = 1; mode < 8; ++mode) {
        put(0.125 / volume_ * gradients_[mode]);
    }
    for (int number = 0; number < 4; ++number) {
        put(8.0 * modes_[hourglass_mode(number)]);
    }
    const HourglassStiffness stiffness = hourglass_stiffness(material, jacobian_of(modes_, slopes_at({})).inverse());
    for (int row = 0; row < 12; ++row) {
        for (int column = row; column < (row < 9 ? 9 : 12); ++column) {
            all[place++] = volume_ / 64 * stiffness[row / 3][column / 3][row % 3][column % 3];
        }
    }
    return all;
}

/// The forces of a displacement that is small enough are those of the linear stiffness.
double ElementAtRest::highest_frequency(const Elasticity& material, double density) const {
    const Constants numbers = constants(material);
    const Hexahedron<double> element{numbers.data()};
    const double little = 1e-12 * maths::min(norm(modes_[1]), norm(modes_[2]), norm(modes_[4]));
    std::array<double, 8> scales{};
    std::transform(corner_volumes_.begin(), corner_volumes_.end(), scales.begin(),
                   [&](double volume) { return std::sqrt(volume_ / volume); });
    const double square = greatest_eigenvalue([&](Eight<double> vector) {
        for (int corner = 0; corner < 8; ++corner) {
            vector[corner] = little * scales[corner] * vector[corner];
        }
        vector = element.forces(element.deformed_by(vector));
        for (int corner = 0; corner < 8; ++corner) {
            vector[corner] = -scales[corner] / (little * density * volume_) * vector[corner];
        }
        return vector;
    });
    return std::sqrt(square);
}

} // namespace lockstep::granular
