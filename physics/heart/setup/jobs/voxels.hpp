#pragma once

#include "physics/heart/method/voltage.hpp"
#include "physics/heart/setup/jobs/sites.hpp"

/// The jobs that make voxels of the cells that conduct.
namespace lockstep::heart {

struct Conducts {
    Body body;

    LOCKSTEP_HOST_DEVICE bool operator()(int cell) const { return body.chamber_at(cell) >= 0; }
};

struct HasFreeFace {
    const Links* links;

    LOCKSTEP_HOST_DEVICE bool operator()(int voxel) const {
        constexpr std::uint32_t faces = 1U << 4 | 1U << 10 | 1U << 12 | 1U << 14 | 1U << 16 | 1U << 22;
        return (links[voxel].bits & faces) != faces;
    }
};

struct Paces {
    const Cells* cells;
    const Tissue* tissues;

    LOCKSTEP_HOST_DEVICE bool operator()(int voxel) const { return tissues[cells[voxel].tissue].cycle_length < never; }
};

/// A job for each word of a selection.
template <class Test>
struct Select {
    Test test;
    int items;
    SelectionWord* words;

    LOCKSTEP_HOST_DEVICE void operator()(std::int64_t word) const {
        std::uint32_t bits = 0;
        for (int bit = 0; bit < 32 && 32 * word + bit < items; ++bit) {
            bits |= test(int(32 * word + bit)) ? 1U << bit : 0;
        }
        words[word].bits = bits;
    }
};

/// A job for each word of a selection.
struct ListSelected {
    const SelectionWord* words;
    int* items;

    LOCKSTEP_HOST_DEVICE void operator()(std::int64_t word) const {
        int rank = words[word].before;
        for (std::uint32_t bits = words[word].bits; bits != 0;) {
            items[rank++] = int(32 * word) + take_bit(bits);
        }
    }
};

/// A neighbour is linked if its axis steps, in some order, lead there through the voxel's own chamber.
LOCKSTEP_HOST_DEVICE std::uint32_t links_of(const Body& body, int cell) {
    const int own_chamber = body.chamber_at(cell);
    std::uint32_t alike = 0;
    for (int neighbour = 0; neighbour < neighbours; ++neighbour) {
        alike |= body.chamber_at(cell + body.grid.offset(step_to(neighbour))) == own_chamber ? 1U << neighbour : 0;
    }
    constexpr std::array<std::uint32_t, 3> level_along{0x2492492, 0xe07038, 0x3fe00}; // with no step along x, y or z
    std::uint32_t reached = 1U << middle;
    for (int steps = 0; steps < 3; ++steps) {
        const auto onward = [&](std::uint32_t level, int apart) {
            return (reached & level) << apart | (reached & level) >> apart;
        };
        reached |= alike & (onward(level_along[0], 1) | onward(level_along[1], 3) | onward(level_along[2], 9));
    }
    return reached & ~(1U << middle);
}

/// One of a rule, a vector for each voxel, and three formulas.
struct FibreSource {
    FibreRule rule;
    const Vector3<float>* given = nullptr;
    std::array<bytecode::Program, 3> formulas;
};

struct TissueFindings {
    Fault bad_fibre;
    Fault bad_scale;
    std::uint64_t greatest_scale = 0; ///< the bits of a double, as is the next
    std::uint64_t greatest_inverse_scale = 0;
    int zero_fibres = 0;
};

/// A job for each voxel.
struct DressVoxels {
    Body body;
    FibreSource fibres;
    const int* voxel_cells;
    const bytecode::Program* scale_formulas; ///< of each tissue
    const Tissue* tissues;
    const std::uint16_t* covers; ///< null if there are no blocks
    Cells* cells;
    Links* links;
    float* apd_scales;
    float* transmural; ///< null if it is not wanted
    TissueFindings* findings;

    [[nodiscard]] LOCKSTEP_HOST_DEVICE Point fibre_of(int voxel, const WallDepth& depth,
                                                      const double* variables) const {
        if (fibres.rule.to_left != nullptr) {
            return fibres.rule.fibre_at(body.grid, voxel_cells[voxel], depth);
        }
        return fibres.given != nullptr
                   ? fibres.given[voxel].as<double>()
                   : Point{fibres.formulas[0](variables), fibres.formulas[1](variables), fibres.formulas[2](variables)};
    }

    LOCKSTEP_HOST_DEVICE void operator()(std::int64_t job) const {
        const int voxel = int(job);
        const int cell = voxel_cells[voxel];
        const std::uint8_t tissue = body.tissues[cell];
        const WallDepth depth = body.wall.depth_at(cell);
        const PlaceVariables variables = body.variables_at(body.grid.place_of(cell), depth);
        TissueFindings& found = findings[tissue];

        Point fibre = direction_of(fibre_of(voxel, depth, variables.data()));
        if (!maths::is_finite(norm(fibre))) {
            fibre = {};
            found.bad_fibre.note(tissues[tissue].anisotropy == 0 ? 0 : cell);
        }
        if (fibre == Point() && tissues[tissue].anisotropy != 0) {
            fetch_add(found.zero_fibres, 1);
        }
        const auto scale = float(scale_formulas[tissue](variables.data()));
        if (scale > 0 && maths::is_finite(scale)) {
            raise_to(found.greatest_scale, std::bit_cast<std::uint64_t>(double(scale)));
            raise_to(found.greatest_inverse_scale, std::bit_cast<std::uint64_t>(1 / double(scale)));
        } else {
            found.bad_scale.note(cell);
        }
        cells[voxel] = {fibre.as<float>(), tissue, covers == nullptr ? std::uint16_t(0) : covers[voxel]};
        links[voxel] = {links_of(body, cell), cell};
        apd_scales[voxel] = scale;
        if (transmural != nullptr) {
            transmural[voxel] =
                float(body.chambers[tissue] == chamber::ventricles ? depth.transmural : maths::not_a_number);
        }
    }
};

/// Of the face of a voxel, in spacings from the observer: `depth` along its outward normal to its plane, and `across`
/// and `up` to its middle. Each half is a triangle of Van Oosterom and Strackee (1983), and the angles are added.
LOCKSTEP_HOST_DEVICE double solid_angle(double depth, double across, double up) {
    const std::array corners{Point{across - 0.5, up - 0.5, depth}, Point{across + 0.5, up - 0.5, depth},
                             Point{across + 0.5, up + 0.5, depth}, Point{across - 0.5, up + 0.5, depth}};
    const auto denominator = [](Point a, Point b, Point c) {
        return norm(a) * norm(b) * norm(c) + dot(a, b) * norm(c) + dot(a, c) * norm(b) + dot(b, c) * norm(a);
    };
    const double first = denominator(corners[0], corners[1], corners[2]);
    const double second = denominator(corners[0], corners[2], corners[3]);
    return 2 * maths::portable::atan2(depth * (first + second), first * second - depth * depth);
}

/// A job for each weight: what one volt in a voxel of the surface gives an electrode.
template <class Real>
struct WeighSurface {
    Anatomy anatomy;
    const Point* electrodes; ///< as `Grid::indices_at` gives them
    double per_steradian;
    Real* weights;

    LOCKSTEP_HOST_DEVICE void operator()(std::int64_t job) const {
        const std::int64_t row = job / electrode_group;
        const int electrode = int(row / anatomy.surface_count * electrode_group + job % electrode_group);
        if (electrode >= anatomy.electrodes) {
            return;
        }
        const Links links = anatomy.links[anatomy.surface[row % anatomy.surface_count]];
        const Point away = anatomy.grid.place_of(links.cell).template as<double>() - electrodes[electrode];
        double angle = 0;
        for (int axis = 0, apart = 1; axis < 3; ++axis, apart *= 3) {
            for (int side = -1; side <= 1; side += 2) {
                if (!has_bit(links.bits, middle + side * apart)) {
                    angle += solid_angle(side * away[axis] + 0.5, away[(axis + 1) % 3], away[(axis + 2) % 3]);
                }
            }
        }
        weights[job] = Real(per_steradian * angle);
    }
};

} // namespace lockstep::heart
