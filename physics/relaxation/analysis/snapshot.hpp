#pragma once

#include "physics/relaxation/method/pass.hpp"
#include "physics/relaxation/solver/load_case.hpp"

namespace lockstep::relaxation {

/// A triangle as it is now.
struct TriangleState {
    Stress stress; ///< the true one, along `warp` and `across`
    Vector warp;
    Vector across;
    double area = 0;
    Tautness tautness = Tautness::taut;

    /// The greater, and then the lesser.
    [[nodiscard]] std::array<double, 2> principal_stresses() const;

    /// Of the greater.
    [[nodiscard]] Vector principal_direction() const;

    /// The stress along another unit vector of its plane, and across that.
    [[nodiscard]] Stress stress_along(const Vector& axis) const;
};

/// A structure on one shape, under one load case. It is worked out on the host, by the functions of an iteration.
class Snapshot {
public:
    Snapshot(const Structure& of, const LoadCase& under, const State& at);
    Snapshot(const Snapshot&) = delete;
    Snapshot& operator=(const Snapshot&) = delete;

    [[nodiscard]] Vector position(int node) const { return structure.centre + state.positions[node]; }
    [[nodiscard]] Vector displacement(int node) const {
        return state.positions[node] - state.reference.positions[node];
    }
    [[nodiscard]] Vector residual(int node) const { return structure.held[node].free_part(forces_[node]); }

    /// The force of its supports on the structure.
    [[nodiscard]] Vector reaction(int node) const { return Vector() - structure.held[node].held_part(forces_[node]); }

    [[nodiscard]] Vector total_load() const { return load_; }
    [[nodiscard]] double size_of_loads() const { return size_of_loads_; }
    [[nodiscard]] double pressure(std::size_t chamber) const { return air_[chamber + 1].pressure; }
    [[nodiscard]] double volume(std::size_t chamber) const { return volumes_[chamber]; }

    [[nodiscard]] double length(int line) const {
        return norm(span_of(state.positions.data(), structure.lines[line].nodes));
    }
    [[nodiscard]] double force(int line) const { return load_case.lines[line].force_at(length(line)); }
    [[nodiscard]] bool is_slack(int line) const;

    [[nodiscard]] TriangleState triangle(int index) const;

    const Structure& structure;
    const LoadCase& load_case;
    const State& state;

private:
    Net net_;
    Pass pass_{net_, 0, 0, false, false};
    std::vector<Air> air_;
    std::vector<double> volumes_;
    std::vector<Vector> forces_; ///< out of balance, on held components too
    Vector load_;
    double size_of_loads_ = 0; ///< the sum of their lengths
};

} // namespace lockstep::relaxation
