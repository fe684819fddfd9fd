#include "physics/relaxation/solver/load_case.hpp"

#include "engine/scenario/text.hpp"
#include "physics/relaxation/setup/geometry.hpp"

#include <fmt/core.h>

namespace lockstep::relaxation {
namespace {

using Given = LineGroup::Given;
using Load = LoadSettings::Type;

Gradients gradients_of(const Structure& structure, int triangle, const std::vector<Vector>& shape) {
    const Sides sides = sides_of(shape.data(), structure.triangles[triangle].nodes);
    const auto [warp, weft] = axes_of(structure, triangle, sides);
    const std::array second{dot(sides.second, warp), dot(sides.second, weft)};
    const std::array third{dot(sides.third, warp), dot(sides.third, weft)};
    const double inverse = 1 / (second[0] * third[1] - third[0] * second[1]);
    return {third[1] * inverse, -third[0] * inverse, -second[1] * inverse, second[0] * inverse};
}

void set_triangles(const Structure& structure, const Reference& reference, bool finds_form, LoadCase& load_case) {
    constexpr int chunk = 1 << 14;
    const auto count = int(structure.triangles.size());
    load_case.gradient_values = std::vector<double>(4 * std::size_t(count));
    load_case.loadings = std::vector<Loading>(count);
    Cpu(structure.run.threads).for_each_task(maths::parts_to_cover(count, chunk), [&](int task, int /*worker*/) {
        for (int triangle = task * chunk; triangle < std::min(count, (task + 1) * chunk); ++triangle) {
            GradientColumns::set(load_case.gradient_values.data(), count, triangle,
                                 gradients_of(structure, triangle, reference.positions));
            load_case.loadings[triangle].prestress =
                finds_form || reference.prestresses.empty()
                    ? structure.membranes[structure.triangles[triangle].fabric].prestress
                    : reference.prestresses[triangle];
        }
    });
    load_case.fabrics.clear();
    for (const Membrane& membrane : structure.membranes) {
        load_case.fabrics.push_back(finds_form ? Fabric() : membrane.fabric);
    }
}

void set_lines(const Structure& structure, const Reference& reference, bool finds_form,
               const std::vector<double>& factors, LoadCase& load_case) {
    load_case.lines.clear();
    for (int index = 0; index < std::ssize(structure.line_groups); ++index) {
        const LineGroup& group = structure.line_groups[index];
        const double share = share_left(structure, index, reference.unstressed_lengths, factors);
        for (int line = group.first; line < group.end; ++line) {
            const double length = share * reference.unstressed_lengths[line];
            if (!finds_form || group.given == Given::length) {
                load_case.lines.push_back(
                    {group.axial_stiffness / length, length, group.is_cable ? 0 : -maths::infinity});
                continue;
            }
            const double drawn = norm(span_of(reference.positions.data(), structure.lines[line].nodes));
            load_case.lines.push_back(
                {0, length, 0, structure.given_values[line] / (group.given == Given::tension ? drawn : 1)});
        }
    }
}

template <class Element>
void share_out(const Vector& load, const Element& element, std::vector<Vector>& loads) {
    for (const int node : element.nodes) {
        loads[node] = multiply_add(1.0 / Element::count, load, loads[node]);
    }
}

void add_weight(const Structure& structure, const Reference& reference, const Vector& gravity, LoadCase& load_case) {
    for (const LineGroup& group : structure.line_groups) {
        for (int line = group.first; line < group.end; ++line) {
            share_out(group.mass_per_length * reference.unstressed_lengths[line] * gravity, structure.lines[line],
                      load_case.dead_loads);
        }
    }
    for (const Membrane& membrane : structure.membranes) {
        for (int triangle = membrane.first; triangle < membrane.end; ++triangle) {
            share_out(membrane.mass_per_area * load_case.gradients()[triangle].area() * gravity,
                      structure.triangles[triangle], load_case.dead_loads);
        }
    }
}

void add_load(const Structure& structure, const Reference& reference, std::size_t index, double factor,
              LoadCase& load_case) {
    const LoadSettings& load = structure.settings.loads[index].value;
    if (load.type != Load::pressure) {
        load_case.dead_loads.resize(structure.positions.size());
    }
    if (load.type == Load::self_weight) {
        add_weight(structure, reference, factor * Vector::of(load.gravity), load_case);
    }
    for (const int target : structure.loaded[index]) {
        if (load.type == Load::point) {
            const Vector force = value_at(load.vector, structure.centre + reference.positions[target]);
            load_case.dead_loads[target] = multiply_add(factor, force, load_case.dead_loads[target]);
            continue;
        }
        const Corners& corners = structure.triangles[target];
        const double pressure = factor * value_at(load.value, structure.place_of(corners, reference.positions));
        if (load.type == Load::pressure) {
            load_case.loadings[target].pressure += pressure;
        } else {
            const double plan_area = std::abs(sides_of(reference.positions.data(), corners.nodes).area().z);
            share_out({0, 0, -pressure * plan_area}, corners, load_case.dead_loads);
        }
    }
}

bool has_any_force(const LoadCase& load_case) {
    const auto any_of = [](const auto& items, const auto& test) {
        return std::any_of(items.begin(), items.end(), test);
    };
    return any_of(load_case.dead_loads, [](const Vector& load) { return !(load == Vector()); }) ||
           any_of(load_case.loadings, [](const Loading& loading) { return loading.pressure != 0; }) ||
           any_of(load_case.chambers, [](const ChamberState& air) { return air.gas == 0 && air.pressure != 0; });
}

} // namespace

LoadCase load_case_of(const Structure& structure, const Solve& solve, const State& state) {
    const Stage& stage = structure.stages[solve.stage];
    const std::vector<double> factors = factors_of(structure, solve);
    LoadCase load_case;
    set_lines(structure, state.reference, stage.finds_form, factors, load_case);
    set_triangles(structure, state.reference, stage.finds_form, load_case);
    for (std::size_t load = 0; load < factors.size(); ++load) {
        if (factors[load] != 0 && structure.settings.loads[load].value.is_force()) {
            add_load(structure, state.reference, load, factors[load], load_case);
        }
    }
    load_case.chambers = state.chambers;
    for (std::size_t chamber = 0; chamber < state.chambers.size(); ++chamber) {
        double& pressure = load_case.chambers[chamber].pressure;
        pressure = std::lerp(pressure, stage.pressures[chamber].value_or(pressure), share_of(structure, solve));
    }
    load_case.is_loaded = has_any_force(load_case);
    return load_case;
}

double change_of_dead_loads(const Structure& structure, const Solve& solve, const State& state,
                            const LoadCase& before) {
    const std::vector<Vector> now =
        before.dead_loads.empty() ? before.dead_loads : load_case_of(structure, solve, state).dead_loads;
    double change = 0;
    double size = 0;
    for (std::size_t node = 0; node < now.size(); ++node) {
        change += norm(now[node] - before.dead_loads[node]);
        size += norm(before.dead_loads[node]);
    }
    return size > 0 ? change / size : 0;
}

void make_elastic(const Structure& structure, const Reference& reference, LoadCase& load_case) {
    set_lines(structure, reference, false, {}, load_case);
    set_triangles(structure, reference, false, load_case);
}

double share_left(const Structure& structure, int group, const std::vector<double>& lengths,
                  const std::vector<double>& factors) {
    double taken = 0;
    for (std::size_t index = 0; index < factors.size(); ++index) {
        const LoadSettings& load = structure.settings.loads[index].value;
        taken += load.type == Load::shorten && structure.loaded[index][0] == group ? factors[index] * load.length : 0;
    }
    if (taken == 0) {
        return 1;
    }
    const LineGroup& cables = structure.line_groups[group];
    const double total = std::accumulate(lengths.begin() + cables.first, lengths.begin() + cables.end, 0.0);
    if (taken >= total * (1 - 1e-9)) {
        throw InputError(fmt::format("it shortens {} by {}, but that has only {}", cables.path(),
                                     readable(taken, units::length), readable(total, units::length)));
    }
    return 1 - taken / total;
}

} // namespace lockstep::relaxation
