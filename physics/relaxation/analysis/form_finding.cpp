#include "physics/relaxation/analysis/form_finding.hpp"

#include "engine/scenario/vector_text.hpp"

namespace lockstep::relaxation {
namespace {

template <class Element, class Size>
void require_uncollapsed(const Snapshot& snapshot, const std::vector<Element>& elements, const Size& size_on,
                         const std::function<std::string(int)>& name_of) {
    constexpr double least_share = 1e-4;
    const Structure& structure = snapshot.structure;
    int worst = -1;
    double least = least_share;
    for (int index = 0; index < std::ssize(elements); ++index) {
        const double share = size_on(snapshot.state.positions.data(), elements[index].nodes) /
                             size_on(structure.positions.data(), elements[index].nodes);
        worst = share < least ? index : worst;
        least = std::min(least, share);
    }
    if (worst >= 0) {
        throw InputError(
            fmt::format("the shape has collapsed: {}, which the input has at {}, has shrunk to {:.2g} of its {}",
                        name_of(worst), place_text(structure.place_of(elements[worst], structure.positions)), least,
                        Element::count == 2 ? "length" : "area"),
            "there may be no form with these prestresses and supports; change them, or make fewer updates");
    }
}

void require_uncollapsed(const Snapshot& snapshot) {
    const Structure& structure = snapshot.structure;
    require_uncollapsed(
        snapshot, structure.lines, [](const Vector* shape, const auto& nodes) { return norm(span_of(shape, nodes)); },
        [&](int line) {
            const auto group = std::find_if(structure.line_groups.begin(), structure.line_groups.end(),
                                            [&](const LineGroup& each) { return line < each.end; });
            return fmt::format("segment {} of {}", line - group->first, group->path());
        });
    require_uncollapsed(
        snapshot, structure.triangles,
        [](const Vector* shape, const auto& nodes) { return norm(sides_of(shape, nodes).area()); },
        [&](int triangle) {
            const Membrane& membrane = structure.membranes[structure.triangles[triangle].fabric];
            return fmt::format("triangle {} of {}", triangle - membrane.first,
                               membrane.name.empty() ? "the loaded faces" : "membranes." + membrane.name);
        });
}

double squared_norm(const Stress& stress) {
    return maths::square(stress.warp) + maths::square(stress.weft) + 2 * maths::square(stress.shear);
}

void take_stresses(const Snapshot& snapshot, FoundForm& found) {
    const Structure& structure = snapshot.structure;
    double misses = 0;
    double aims = 0;
    for (int index = 0; index < std::ssize(structure.triangles); ++index) {
        const Corners& corners = structure.triangles[index];
        const TriangleState triangle = snapshot.triangle(index);
        const Vector warp = axes_of(structure, index, sides_of(snapshot.state.positions.data(), corners.nodes))[0];
        const Stress stress = found.reference.prestresses.emplace_back(triangle.stress_along(warp));
        const Stress& aim = structure.membranes[corners.fabric].prestress;
        misses += triangle.area * squared_norm({stress.warp - aim.warp, stress.weft - aim.weft, stress.shear});
        aims += triangle.area * squared_norm(aim);
    }
    found.prestress_error = aims > 0 ? std::sqrt(misses / aims) : maths::not_a_number;
}

/// A cable keeps the force that it has reached, which is its given tension only once its length has settled.
void take_lengths(const Snapshot& snapshot, FoundForm& found) {
    for (const LineGroup& group : snapshot.structure.line_groups) {
        for (int line = group.first; group.given != LineGroup::Given::length && line < group.end; ++line) {
            const double length = snapshot.length(line);
            found.reference.unstressed_lengths[line] = cut_length(length, snapshot.force(line), group.axial_stiffness);
            if (const double aim = snapshot.structure.given_force(group, line, length); aim > 0) {
                found.tension_error = std::max(found.tension_error, std::abs(snapshot.force(line) / aim - 1));
            }
        }
    }
}

void take_growths(const Snapshot& snapshot, FoundForm& found) {
    const Structure& structure = snapshot.structure;
    double whole_before = 0;
    double whole_after = 0;
    double least = maths::infinity;
    double most = 0;
    for (const Corners& corners : structure.triangles) {
        const double before = norm(sides_of(structure.positions.data(), corners.nodes).area());
        const double after = norm(sides_of(snapshot.state.positions.data(), corners.nodes).area());
        whole_before += before;
        whole_after += after;
        least = std::min(least, after / before);
        most = std::max(most, after / before);
    }
    if (whole_after > 0) {
        found.least_growth = least * whole_before / whole_after;
        found.most_growth = most * whole_before / whole_after;
    }
}

double largest_movement(const Snapshot& snapshot) {
    std::vector<Vector> normals(snapshot.state.positions.size());
    for (const Corners& corners : snapshot.structure.triangles) {
        const Vector area = sides_of(snapshot.state.positions.data(), corners.nodes).area();
        for (const int node : corners.nodes) {
            normals[node] = dot(normals[node], area) < 0 ? normals[node] - area : normals[node] + area;
        }
    }
    double largest = 0;
    for (const int node : snapshot.structure.used_nodes) {
        const Vector movement = snapshot.displacement(node);
        const Vector normal = direction_of(normals[node] == Vector() ? movement : normals[node]);
        largest = std::max(largest, std::abs(dot(movement, normal)));
    }
    return largest;
}

} // namespace

FoundForm found_form(const Snapshot& snapshot) {
    require_uncollapsed(snapshot);
    FoundForm found{{snapshot.state.positions, snapshot.state.reference.unstressed_lengths, {}}};
    take_stresses(snapshot, found);
    take_lengths(snapshot, found);
    take_growths(snapshot, found);
    found.movement = largest_movement(snapshot);
    return found;
}

} // namespace lockstep::relaxation
