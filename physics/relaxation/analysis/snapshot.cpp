#include "physics/relaxation/analysis/snapshot.hpp"

namespace lockstep::relaxation {

std::array<double, 2> TriangleState::principal_stresses() const {
    const double mean = (stress.warp + stress.weft) / 2;
    const double radius = std::sqrt(maths::square((stress.warp - stress.weft) / 2) + maths::square(stress.shear));
    return {mean + radius, mean - radius};
}

Vector TriangleState::principal_direction() const {
    const auto [greater, lesser] = principal_stresses();
    const Vector direction = stress.warp >= stress.weft ? (stress.warp - lesser) * warp + stress.shear * across
                                                        : stress.shear * warp + (stress.weft - lesser) * across;
    return greater > lesser && norm(direction) > 0 ? direction_of(direction) : warp;
}

Stress TriangleState::stress_along(const Vector& axis) const {
    const double cosine = dot(axis, warp);
    const double sine = dot(axis, across);
    const double along = cosine * cosine * stress.warp + sine * sine * stress.weft + 2 * cosine * sine * stress.shear;
    return {along, stress.warp + stress.weft - along,
            cosine * sine * (stress.weft - stress.warp) + (cosine * cosine - sine * sine) * stress.shear};
}

Snapshot::Snapshot(const Structure& of, const LoadCase& under, const State& at)
    : structure(of), load_case(under), state(at), air_(1), forces_(under.dead_loads) {
    for (std::size_t index = 0; index < structure.chambers.size(); ++index) {
        const Enclosure enclosure = enclosure_of(structure, structure.chambers[index], state.positions);
        const ChamberState& chamber = load_case.chambers[index];
        air_.push_back(chamber.gas > 0 ? Air::sealed(chamber.gas, enclosure) : Air{chamber.pressure});
        volumes_.push_back(enclosure.volume);
    }
    net_.positions.first = const_cast<Vector*>(state.positions.data()); // no node is moved
    net_.ends.nodes = structure.lines.data();
    net_.lines = load_case.lines.data();
    net_.corners.nodes = structure.triangles.data();
    net_.gradients = load_case.gradients();
    net_.loadings = load_case.loadings.data();
    net_.fabrics = load_case.fabrics.data();
    net_.chambers.air = air_.data();

    const auto add_load = [&](const Vector& load) {
        load_ = load_ + load;
        size_of_loads_ += norm(load);
    };
    for (const Vector& load : forces_) {
        add_load(load);
    }
    forces_.resize(state.positions.size());
    const auto add = [&](const auto& nodes, const auto& forces) {
        for (std::size_t corner = 0; corner < nodes.size(); ++corner) {
            forces_[nodes[corner]] = forces_[nodes[corner]] + forces[corner];
        }
    };
    for (int line = 0; line < std::ssize(structure.lines); ++line) {
        add(structure.lines[line].nodes, pass_.forces_of_line(line));
    }
    for (int index = 0; index < std::ssize(structure.triangles); ++index) {
        const Corners& corners = structure.triangles[index];
        add(corners.nodes, pass_.forces_of_triangle(index));
        const double pressure = load_case.loadings[index].pressure + air_[corners.chamber].pressure;
        add_load(pressure * sides_of(state.positions.data(), corners.nodes).area());
    }
}

bool Snapshot::is_slack(int line) const {
    return load_case.lines[line].least_force == 0 && length(line) < load_case.lines[line].unstressed_length;
}

/// The true stress is F S F^T / J. Along the deformed warp and across it, F is [[length, skew], [0, width]].
TriangleState Snapshot::triangle(int index) const {
    return pass_.with_triangle(index, [&](const Fabric& fabric, const Gradients&, const Sides& sides,
                                          const Stretch& stretch, const Stress& stress, const Air&) {
        const Vector warp = direction_of(stretch.warp);
        const Vector across = cross(direction_of(sides.area()), warp);
        const double length = dot(stretch.warp, warp);
        const double skew = dot(stretch.weft, warp);
        const double width = dot(stretch.weft, across);
        const double inverse = length * width > 0 ? 1 / (length * width) : 0;
        const Stress true_stress{
            (length * length * stress.warp + 2 * length * skew * stress.shear + skew * skew * stress.weft) * inverse,
            width * width * stress.weft * inverse, width * (length * stress.shear + skew * stress.weft) * inverse};
        const Stress if_taut = taut_stress(fabric, load_case.loadings[index].prestress, stretch.strain());
        return TriangleState{true_stress, warp, across, norm(sides.area()), tautness_of(fabric, if_taut)};
    });
}

} // namespace lockstep::relaxation
