#include "physics/relaxation/analysis/verdict.hpp"

#include "engine/scenario/text.hpp"
#include "engine/scenario/vector_text.hpp"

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

/// A force with no elasticity behind it, as in form finding, counts as an infinite strain.
double largest_strain(const Snapshot& snapshot) {
    double largest = 0;
    const auto take = [&](double force, double stiffness) {
        largest = force == 0 ? largest : std::max(largest, std::abs(force) / stiffness);
    };
    for (int index = 0; index < std::ssize(snapshot.structure.lines); ++index) {
        const Line& line = snapshot.load_case.lines[index];
        take(snapshot.force(index), line.stiffness * line.unstressed_length);
    }
    for (int index = 0; index < std::ssize(snapshot.structure.triangles); ++index) {
        const Fabric& fabric = snapshot.load_case.fabrics[snapshot.structure.triangles[index].fabric];
        for (const double stress : snapshot.triangle(index).principal_stresses()) {
            take(stress, std::max(fabric.warp, fabric.weft));
        }
    }
    return largest;
}

void add_doubts_about_struts(const Snapshot& snapshot, std::vector<std::string>& doubts) {
    for (const LineGroup& group : snapshot.structure.line_groups) {
        double strain = 0;
        for (int line = group.first; !group.is_cable && line < group.end; ++line) {
            strain = std::max(strain, std::abs(snapshot.force(line)) / group.axial_stiffness);
        }
        if (strain > 0.5) {
            doubts.push_back(fmt::format("{} is strained by {:.0f} %, and may have been pushed through itself; check "
                                         "the units of its stiffness and the loads",
                                         group.path(), 100 * strain));
        }
    }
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
            "or a load that nothing can carry, or in form finding a prestress that is too low for the loads");
    case Outcome::not_finite:
        throw InputError(fmt::format("the forces are NaN or infinite after {} iterations: {}", motion.iterations,
                                     worst_node(snapshot)),
                         cure_for_no_number(snapshot));
    case Outcome::at_rounding:
        break;
    }
    if (residual <= greatest_trusted_residual) {
        return residual > 10 * tolerance
                   ? fmt::format("rounding stopped it at a residual of {:.2g}, above the tolerance", residual)
                   : "";
    }
    // With no load and no strain, a large residual only shows that no force is left to measure it by.
    const double strain = largest_strain(snapshot);
    if (snapshot.load_case.is_loaded || strain > 1e-7) {
        throw InputError("it has not converged, since rounding hides the loads: " + worst_node(snapshot),
                         cure_for_rounding);
    }
    return strain > 1e-9 ? fmt::format("rounding stopped it, so its forces, of strains up to {:.1g}, are noise", strain)
                         : "";
}

std::vector<std::string> doubts_about_stage(const Snapshot& snapshot, const std::optional<FoundForm>& found) {
    constexpr double far_off = 0.1;
    std::vector<std::string> doubts;
    if (found && (found->prestress_error > far_off || found->tension_error > far_off)) {
        const bool of_membranes = found->prestress_error > far_off;
        doubts.push_back(
            fmt::format("the form is in balance, but misses {} by {:.0f} %; more updates may bring it closer, "
                        "but if the shape then moves further and further, there is no such form",
                        of_membranes ? "the prestress" : "the tension of a cable",
                        100 * (of_membranes ? found->prestress_error : found->tension_error)));
    }
    if (found && (found->most_growth > 3 || found->least_growth < 0.1)) {
        doubts.push_back(fmt::format("the mesh has slid along the form, so that triangles have from {:.2g} to {:.2g} "
                                     "times their share of the input's area; stresses may be far off where they are "
                                     "large, or a neck may be closing; make fewer updates, or start nearer the form",
                                     found->least_growth, found->most_growth));
    }
    if (found && found->load_error > 0.01) {
        doubts.push_back(fmt::format("the weight and snow on the form differ by {:.0f} % from those that it was found "
                                     "for, which were on the shape before; make more updates",
                                     100 * found->load_error));
    }
    add_doubts_about_struts(snapshot, doubts);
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
    const double resolution = std::max(1e-4 * scale, 1e-8);
    return fmt::format("{} iterations, load {}, reaction {}", results.at("iterations"),
                       vector_text(load, "N", resolution), vector_text(reaction, "N", resolution));
}

} // namespace lockstep::relaxation
