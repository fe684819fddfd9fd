#include "physics/relaxation/analysis/verdict.hpp"

#include "engine/scenario/text.hpp"
#include "physics/relaxation/text.hpp"

namespace lockstep::relaxation {
namespace {

/// One whose force is no number comes first.
std::string worst_node(const Snapshot& snapshot) {
    const auto size = [&](int node) {
        const double force = norm(snapshot.residual(node));
        return std::isnan(force) ? maths::infinity : force;
    };
    const std::vector<int>& nodes = snapshot.structure.used_nodes;
    const int node = *std::max_element(nodes.begin(), nodes.end(), [&](int a, int b) { return size(a) < size(b); });
    return fmt::format("the worst is node {}, which the input has at {}, with {:.3g} N out of balance", node,
                       place_text(snapshot.structure.centre + snapshot.structure.positions[node]),
                       norm(snapshot.residual(node)));
}

std::string cure_for_no_number(const Snapshot& snapshot) {
    for (std::size_t chamber = 0; chamber < snapshot.structure.chambers.size(); ++chamber) {
        if (std::isnan(snapshot.pressure(chamber))) {
            return fmt::format("the sealed chamber {} has lost all its volume, so try more increments",
                               in_quotes(snapshot.structure.settings.chambers[chamber].name));
        }
    }
    return "check the sizes of the loads and the stiffnesses";
}

Vector vector_in(const Results& results, const std::string& name) {
    return {results.at(name + ".x"), results.at(name + ".y"), results.at(name + ".z")};
}

} // namespace

std::string label_of(const Structure& structure, const Solve& solve) {
    const Stage& stage = structure.stages[solve.stage];
    return "stage " + stage.name +
           (stage.parts == 1
                ? ""
                : fmt::format(", {} {} of {}", stage.finds_form ? "update" : "increment", solve.part + 1, stage.parts));
}

std::string require_balance(const Snapshot& snapshot, const Motion& motion, double residual) {
    constexpr const char* cure_for_rounding =
        "a stiffness that is far above the loads does this, so lower that of the stiffest parts";
    const double tolerance = snapshot.structure.settings.tolerance;
    switch (motion.outcome) {
    case Outcome::balanced:
        return "";
    case Outcome::moving:
        throw InputError(
            fmt::format("it has not converged after {} iterations: {}", motion.iterations, worst_node(snapshot)),
            "if the residual still falls, raise solver.max_iterations; if not, look for a missing support "
            "or a load that nothing can carry");
    case Outcome::not_finite:
        throw InputError(fmt::format("the forces are NaN or infinite after {} iterations: {}", motion.iterations,
                                     worst_node(snapshot)),
                         cure_for_no_number(snapshot));
    case Outcome::at_rounding:
        break;
    }
    // With no load, a large residual only shows that no force is left to measure it by.
    if (residual > least_balance && snapshot.load_case.is_loaded) {
        throw InputError("it has not converged, since rounding hides the loads: " + worst_node(snapshot),
                         cure_for_rounding);
    }
    return residual > 10 * tolerance && residual <= least_balance
               ? fmt::format("rounding stopped it at a residual of {:.2g}, above the tolerance", residual)
               : "";
}

std::vector<std::string> doubts_about_stage(const Snapshot& snapshot, const std::optional<FoundForm>& found) {
    constexpr double far_off = 0.1;
    std::vector<std::string> doubts;
    if (found && (found->prestress_error > far_off || found->tension_error > far_off)) {
        const bool of_membranes = found->prestress_error > far_off;
        doubts.push_back(
            fmt::format("the form is in balance, but misses {} by {:.0f} %; more updates may bring it closer",
                        of_membranes ? "the prestress" : "the tension of a cable",
                        100 * (of_membranes ? found->prestress_error : found->tension_error)));
    }
    const Structure& structure = snapshot.structure;
    double out_of_balance = 0;
    for (const int node : structure.used_nodes) {
        out_of_balance += norm(snapshot.residual(node));
    }
    if (snapshot.load_case.is_loaded && out_of_balance > 0.01 * snapshot.size_of_loads()) {
        doubts.push_back(fmt::format("the loads are so small beside the prestress that {:.0f} % of them is out of "
                                     "balance; for their effect, lower solver.tolerance",
                                     100 * out_of_balance / snapshot.size_of_loads()));
    }
    for (std::size_t chamber = 0; chamber < structure.chambers.size(); ++chamber) {
        if (snapshot.volume(chamber) < -1e-9 * std::pow(structure.box.longest_side(), 3)) {
            doubts.push_back(fmt::format("the chamber {} has a volume below zero: its walls have passed through each "
                                         "other, since there is no contact",
                                         in_quotes(structure.settings.chambers[chamber].name)));
        }
    }
    return doubts;
}

std::string pass_text(const FoundForm& found) {
    const std::string movement = "largest movement " + readable(found.movement, units::length, 3);
    return (std::isnan(found.prestress_error)
                ? movement
                : fmt::format("prestress_error {:.3g}, {} along the normal", found.prestress_error, movement)) +
           (found.tension_error > 1e-9 ? fmt::format(", tensions within {:.2g} %", 100 * found.tension_error) : "");
}

std::string stage_text(const Results& results) {
    const Vector load = vector_in(results, "load");
    const Vector reaction = vector_in(results, "reaction");
    double scale = norm(load);
    for (const auto& [name, value] : results) { // so that what is left of a balanced prestress shows as 0
        scale = std::max(
            scale, name.ends_with("_force") || name.find(".reaction.") != std::string::npos ? std::abs(value) : 0);
    }
    const double resolution = 1e-4 * scale;
    return fmt::format("{} iterations, load {}, reaction {}", results.at("iterations"),
                       vector_text(load, "N", resolution), vector_text(reaction, "N", resolution));
}

} // namespace lockstep::relaxation
