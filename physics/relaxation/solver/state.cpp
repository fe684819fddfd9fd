#include "physics/relaxation/solver/state.hpp"

#include "engine/scenario/text.hpp"
#include "physics/relaxation/setup/geometry.hpp"

#include <fmt/core.h>

namespace lockstep::relaxation {
namespace {

using Given = LineGroup::Given;
using Load = LoadSettings::Type;

void move_supports(const Structure& structure, const std::vector<double>& factors, State& state) {
    for (const Hold& hold : structure.holds) {
        Vector& position = state.positions[hold.node];
        position = hold.held.free_part(position) + hold.held.held_part(structure.positions[hold.node]);
    }
    for (std::size_t index = 0; index < factors.size(); ++index) {
        const LoadSettings& load = structure.settings.loads[index].value;
        if (load.type != Load::move || factors[index] == 0) {
            continue;
        }
        for (const int node : structure.loaded[index]) {
            const Vector shift = value_at(load.vector, structure.centre + state.reference.positions[node]);
            if (structure.is_used(node)) {
                state.positions[node] = state.positions[node] + factors[index] * structure.held[node].held_part(shift);
            }
        }
    }
}

} // namespace

double share_of(const Structure& structure, const Solve& solve) {
    const Stage& stage = structure.stages[solve.stage];
    return stage.finds_form ? 1 : double(solve.part + 1) / stage.parts;
}

std::vector<double> factors_of(const Structure& structure, const Solve& solve) {
    const Stage& stage = structure.stages[solve.stage];
    std::vector<double> factors = stage.factors;
    for (std::size_t load = 0; load < factors.size(); ++load) {
        const double before = stage.from < 0 ? 0 : structure.stages[stage.from].factors[load];
        factors[load] = std::lerp(before, factors[load], share_of(structure, solve));
    }
    return factors;
}

State input_state(const Structure& structure) {
    return {structure.positions,
            {structure.positions, structure.unstressed_lengths, {}},
            std::vector<ChamberState>(structure.chambers.size())};
}

void begin(const Structure& structure, const Solve& solve, State& state) {
    const Stage& stage = structure.stages[solve.stage];
    for (std::size_t index = 0; index < state.chambers.size(); ++index) {
        ChamberState& chamber = state.chambers[index];
        if (stage.pressures[index]) {
            chamber.gas = 0;
        } else if (chamber.gas == 0) {
            chamber.gas = sealed_gas(structure, index, state.positions, chamber.pressure);
        }
    }
    if (stage.finds_form) {
        state.reference = reference_at(structure, state);
    }
    move_supports(structure, factors_of(structure, solve), state);
}

Reference reference_at(const Structure& structure, const State& state) {
    Reference reference{state.positions, state.reference.unstressed_lengths, {}};
    for (const LineGroup& group : structure.line_groups) {
        for (int line = group.first; group.given != Given::length && line < group.end; ++line) {
            const double length = norm(span_of(state.positions.data(), structure.lines[line].nodes));
            reference.unstressed_lengths[line] =
                cut_length(length, structure.given_force(group, line, length), group.axial_stiffness);
        }
    }
    return reference;
}

std::vector<double> shortest_edges(const Structure& structure, const std::vector<Vector>& shape) {
    std::vector<double> lengths(shape.size(), maths::infinity);
    const auto measure = [&](const auto& elements) {
        for (const auto& element : elements) {
            int from = element.nodes.back();
            for (const int to : element.nodes) {
                const double length = norm(shape[to] - shape[from]);
                lengths[from] = std::min(lengths[from], length);
                lengths[to] = std::min(lengths[to], length);
                from = to;
            }
        }
    };
    measure(structure.lines);
    measure(structure.triangles);
    return lengths;
}

double sealed_gas(const Structure& structure, std::size_t chamber, const std::vector<Vector>& shape, double pressure) {
    const Enclosure enclosure = enclosure_of(structure, structure.chambers[chamber], shape);
    if (!holds_air(enclosure)) {
        throw InputError(fmt::format("the chamber {} is sealed with no air in it",
                                     in_quotes(structure.settings.chambers[chamber].name)),
                         "give it a pressure in an earlier stage");
    }
    return (atmosphere + pressure) * enclosure.volume;
}

} // namespace lockstep::relaxation
