#include "physics/relaxation/analysis/results.hpp"

#include "physics/relaxation/outputs.hpp"

namespace lockstep::relaxation {
namespace {

void add_vector(Results& results, const std::string& name, const Vector& vector) {
    results[name + ".x"] = vector.x;
    results[name + ".y"] = vector.y;
    results[name + ".z"] = vector.z;
}

struct Extremes {
    double least = maths::infinity;
    double most = -maths::infinity;

    void take(double value) {
        least = std::min(least, value);
        most = std::max(most, value);
    }
};

void add_nodes(const Snapshot& snapshot, Results& results) {
    const Structure& structure = snapshot.structure;
    for (std::size_t index = 0; index < structure.named_nodes.size(); ++index) {
        const std::string prefix = "nodes." + structure.settings.nodes[index].name;
        add_vector(results, prefix + ".position", snapshot.position(structure.named_nodes[index]));
        add_vector(results, prefix + ".displacement", snapshot.displacement(structure.named_nodes[index]));
    }
    Extremes displacements;
    for (const int node : structure.used_nodes) {
        displacements.take(norm(snapshot.displacement(node)));
    }
    results["max_displacement"] = displacements.most;
}

void add_supports(const Snapshot& snapshot, Results& results) {
    const auto& supports = snapshot.structure.settings.supports;
    std::vector<Vector> reactions(supports.size());
    std::vector<Vector> moments(supports.size());
    for (const Hold& hold : snapshot.structure.holds) {
        const Vector reaction = hold.held.held_part(snapshot.reaction(hold.node));
        reactions[hold.support] = reactions[hold.support] + reaction;
        moments[hold.support] = moments[hold.support] + cross(snapshot.position(hold.node), reaction);
    }
    Vector total;
    for (std::size_t index = 0; index < supports.size(); ++index) {
        add_vector(results, "supports." + supports[index].name + ".reaction", reactions[index]);
        add_vector(results, "supports." + supports[index].name + ".moment", moments[index]);
        total = total + reactions[index];
    }
    add_vector(results, "reaction", total);
    add_vector(results, "load", snapshot.total_load());
}

void add_lines(const Snapshot& snapshot, const LineGroup& group, Results& results) {
    const std::string prefix = group.path() + ".";
    Extremes forces;
    double& length = results[prefix + "length"];
    double& unstressed_length = results[prefix + "unstressed_length"];
    double& slack_count = results[prefix + "slack_count"];
    for (int line = group.first; line < group.end; ++line) {
        forces.take(snapshot.force(line));
        length += snapshot.length(line);
        unstressed_length += snapshot.load_case.lines[line].unstressed_length;
        slack_count += snapshot.is_slack(line) ? 1 : 0;
    }
    results[prefix + "max_force"] = forces.most;
    results[prefix + "min_force"] = forces.least;
}

void add_membrane(const Snapshot& snapshot, const Membrane& membrane, Results& results) {
    Extremes stresses;
    double warp = 0;
    double weft = 0;
    std::array<double, 3> areas{}; // by tautness
    for (int index = membrane.first; index < membrane.end; ++index) {
        const TriangleState triangle = snapshot.triangle(index);
        for (const double stress : triangle.principal_stresses()) {
            stresses.take(stress);
        }
        warp += triangle.area * triangle.stress.warp;
        weft += triangle.area * triangle.stress.weft;
        areas[int(triangle.tautness)] += triangle.area;
    }
    const std::string prefix = "membranes." + membrane.name + ".";
    const double area = results[prefix + "area"] = areas[0] + areas[1] + areas[2];
    results[prefix + "max_stress"] = stresses.most;
    results[prefix + "min_stress"] = stresses.least;
    results[prefix + "mean_warp_stress"] = warp / area;
    results[prefix + "mean_weft_stress"] = weft / area;
    results[prefix + "wrinkled_fraction"] = areas[int(Tautness::wrinkled)] / area;
    results[prefix + "slack_fraction"] = areas[int(Tautness::slack)] / area;
}

/// One column of rows of `width` values, over the number of the row divided by `rows_in_unit`.
Curve column_of(const std::vector<double>& rows, std::size_t width, std::size_t column, double rows_in_unit) {
    Curve curve;
    for (std::size_t row = 0; row * width < rows.size(); ++row) {
        curve.abscissae.push_back(double(row + 1) / rows_in_unit);
        curve.values.push_back(rows[row * width + column]);
    }
    return curve;
}

} // namespace

Results results_of(const Snapshot& snapshot) {
    const Structure& structure = snapshot.structure;
    Results results;
    add_nodes(snapshot, results);
    add_supports(snapshot, results);
    for (const LineGroup& group : structure.line_groups) {
        add_lines(snapshot, group, results);
    }
    for (const Membrane& membrane : structure.membranes) {
        add_membrane(snapshot, membrane, results);
    }
    for (std::size_t chamber = 0; chamber < structure.chambers.size(); ++chamber) {
        const std::string prefix = "chambers." + structure.settings.chambers[chamber].name;
        results[prefix + ".pressure"] = snapshot.pressure(chamber);
        results[prefix + ".volume"] = snapshot.volume(chamber);
    }
    return results;
}

History::History(const Structure& structure)
    : structure_(structure), of_analysis_(results_of_stage(structure.settings, false)),
      of_form_finding_(results_of_stage(structure.settings, true)), records_(structure.stages.size()) {}

const std::vector<Variable>& History::declared(std::size_t stage) const {
    return structure_.stages[stage].finds_form ? of_form_finding_ : of_analysis_;
}

double History::at_end(std::size_t stage, std::size_t result) const {
    const std::vector<double>& rows = records_[stage].rows;
    return rows.at(rows.size() - declared(stage).size() + result);
}

void History::add(int stage, const Results& results) {
    for (const Variable& result : declared(stage)) {
        records_[stage].rows.push_back(results.at(result.name));
    }
}

void History::add_update(int stage, double prestress_error, double movement) {
    records_[stage].updates.insert(records_[stage].updates.end(), {prestress_error, movement});
}

void History::report_envelope(Sink& sink) const {
    for (std::size_t result = 0; result < of_analysis_.size(); ++result) {
        Extremes extremes;
        for (std::size_t stage = 0; stage < records_.size(); ++stage) {
            if (!structure_.stages[stage].finds_form) {
                extremes.take(at_end(stage, result));
            }
        }
        const std::string& name = of_analysis_[result].name;
        if (const Extreme kind = extreme_of(name); kind != Extreme::none) {
            sink.result("envelope." + name, kind == Extreme::most ? extremes.most : extremes.least);
        }
    }
}

void History::report_curves(std::size_t stage, Sink& sink) const {
    const Stage& own = structure_.stages[stage];
    const Record& record = records_[stage];
    if (own.finds_form) {
        if (!structure_.settings.membranes.empty()) {
            sink.curve("updates." + own.name + ".prestress_error", column_of(record.updates, 2, 0, 1));
        }
        sink.curve("updates." + own.name + ".movement", column_of(record.updates, 2, 1, 1));
        return;
    }
    for (std::size_t result = 0; result < of_analysis_.size(); ++result) {
        sink.curve("path." + own.name + "." + of_analysis_[result].name,
                   column_of(record.rows, of_analysis_.size(), result, own.parts));
    }
}

void History::report(Sink& sink) const {
    const auto report_stage = [&](std::size_t stage, const std::string& prefix) {
        for (std::size_t result = 0; result < declared(stage).size(); ++result) {
            sink.result(prefix + declared(stage)[result].name, at_end(stage, result));
        }
    };
    report_envelope(sink);
    report_stage(records_.size() - 1, "");
    for (std::size_t stage = 0; stage < records_.size(); ++stage) {
        report_stage(stage, structure_.stages[stage].name + ".");
        report_curves(stage, sink);
    }
}

void History::state(Archive& archive) {
    for (std::size_t stage = 0; stage < records_.size(); ++stage) {
        archive.array("history/" + std::to_string(stage) + "/rows", records_[stage].rows);
        archive.array("history/" + std::to_string(stage) + "/updates", records_[stage].updates);
    }
}

} // namespace lockstep::relaxation
