#include "physics/relaxation/outputs.hpp"

#include "engine/model/variables.hpp"

namespace lockstep::relaxation {
namespace {

using When = FieldOutput::When;

constexpr const char* force = "N";
constexpr const char* stress = "N/m";

std::vector<FieldOutput> fields() {
    return {
        {"displacement", units::length, When::by_default, "Of a node, from the reference shape.", 3},
        {"reaction", force, When::by_default, "Of the supports on a node.", 3},
        {"residual", force, When::by_default, "What is out of balance at a node.", 3},
        {"group", units::none, When::constant, "Of a cell: the cables, struts and membranes count from 0.", 1, true},
        {"force", force, When::by_default, "Of a line. This and the next are NaN on triangles.", 1, true},
        {"unstressed_length", units::length, When::by_default, "Of a line.", 1, true},
        {"stress", stress, When::by_default, "True stress: along the warp, across it, and shear. NaN on lines.", 3,
         true},
        {"principal_stress", stress, When::by_default, "The greater and the lesser.", 2, true},
        {"principal_direction", units::none, When::by_default, "Of the greater, along which wrinkles run.", 3, true},
        {"warp_direction", units::none, When::by_default, "As it is deformed.", 3, true},
        {"state", units::none, When::by_default, "Of a cell: 0 taut, 1 wrinkled, 2 slack.", 1, true}};
}

template <class T>
void add_each(Variables& all, const std::string& kind, const std::vector<Named<T>>& things, const Variables& results) {
    for (const Named<T>& thing : things) {
        add(all, kind + "." + thing.name + ".", results);
    }
}

Variables results_of_lines(bool of_cables) {
    Variables results{{"max_force", force, "Of its segments. A pull is positive."},
                      {"min_force", force, "Of its segments."},
                      {"length", units::length, "Of the whole group."},
                      {"unstressed_length", units::length, "Of the whole group, less what is shortened."}};
    if (of_cables) {
        results.push_back({"slack_count", units::none, "The segments that are shorter than when unstressed."});
    }
    return results;
}

Variables results_of_membrane() {
    return {{"area", units::area, "As it is deformed. The means and fractions are by this."},
            {"max_stress", stress, "The greatest principal true stress."},
            {"min_stress", stress, "The least."},
            {"mean_warp_stress", stress, "Along the deformed warp."},
            {"mean_weft_stress", stress, "Across it."},
            {"wrinkled_fraction", units::none, "That pulls in one direction only."},
            {"slack_fraction", units::none, "That carries nothing."}};
}

void add_files(const std::string& stage, Outputs& outputs) {
    outputs.shapes.insert(outputs.shapes.end(), {stage, stage + ".failed"});
    outputs.tables.push_back({stage + "_reactions",
                              {{"node", units::none},
                               {"support", ""},
                               {"x", units::length},
                               {"y", units::length},
                               {"z", units::length},
                               {"reaction_x", force},
                               {"reaction_y", force},
                               {"reaction_z", force}},
                              "A row for each held node. Nodes count from 0, in the order of the input.",
                              "tables",
                              true,
                              false});
    outputs.tables.push_back({stage + "_lines",
                              {{"group", ""},
                               {"start", units::none},
                               {"end", units::none},
                               {"length", units::length},
                               {"unstressed_length", units::length},
                               {"force", force}},
                              "A row for each segment.",
                              "tables",
                              true,
                              false});
}

void add_updates(const std::string& stage, bool has_membranes, Outputs& outputs) {
    const Variable update{"update", units::none};
    if (has_membranes) {
        outputs.curves.push_back(
            {"updates." + stage + ".prestress_error", units::none, update, "After each pass of form finding."});
    }
    outputs.curves.push_back({"updates." + stage + ".movement", units::length, update,
                              "The largest in each pass, along the normal where there are faces."});
}

Outputs outputs_of_any_run() {
    Outputs outputs;
    outputs.fields = fields();
    outputs.fields_on_mesh = true;
    outputs.series = {{{"iteration", units::none}, {{"residual", units::none, "At each rebuild of the masses."}}}};
    return outputs;
}

Settings one_of_each() {
    Settings settings;
    settings.nodes = {{"NAME"}};
    settings.supports = {{"NAME"}};
    settings.cables = settings.struts = {{"NAME"}};
    settings.membranes = {{"NAME"}};
    settings.chambers = {{"NAME"}};
    return settings;
}

} // namespace

Variables results_of_stage(const Settings& settings, bool finds_form) {
    Variables results{{"max_displacement", units::length, "From the reference shape, so 0 after form finding."},
                      {"iterations", units::none, "Of the stage."},
                      {"residual", units::none, "At its end."}};
    if (finds_form && !settings.membranes.empty()) {
        results.push_back(
            {"prestress_error", units::none, "After form finding: the rms miss, over the rms prestress."});
    }
    add_each(results, "membranes", settings.membranes, results_of_membrane());
    add_each(results, "cables", settings.cables, results_of_lines(true));
    add_each(results, "struts", settings.struts, results_of_lines(false));
    add_each(results, "chambers", settings.chambers,
             {{"pressure", "Pa", "Above that of the atmosphere."}, {"volume", units::volume, "Of its air."}});
    add(results, "",
        components_of({{"load", force, "The sum of all loads and pressures."},
                       {"reaction", force, "The sum of all reactions."}}));
    add_each(results, "nodes", settings.nodes,
             components_of({{"position", units::length, "As it is deformed."},
                            {"displacement", units::length, "From the reference shape."}}));
    add_each(results, "supports", settings.supports,
             components_of({{"reaction", force, "On the structure, with the loads on its own nodes."},
                            {"moment", "N m", "About the origin, on the deformed shape."}}));
    return results;
}

Extreme extreme_of(const std::string& result) {
    const std::string last_word = result.substr(result.rfind('.') + 1);
    return last_word.starts_with("max_")   ? Extreme::most
           : last_word.starts_with("min_") ? Extreme::least
                                           : Extreme::none;
}

bool starts_result_names(const std::string& word) {
    const Variables results = results_of_stage(one_of_each(), true);
    return word == "envelope" || word == "path" ||
           std::any_of(results.begin(), results.end(),
                       [&](const Variable& result) { return result.name.substr(0, result.name.find('.')) == word; });
}

Outputs outputs_of(const Settings& settings) {
    Outputs outputs = outputs_of_any_run();
    const Variables of_analysis = results_of_stage(settings, false);
    const Variables of_form_finding = results_of_stage(settings, true);
    bool has_analysis = false;
    for (const auto& [name, stage] : settings.stages) {
        add(outputs.results, name + ".", stage.finds_form() ? of_form_finding : of_analysis);
        add_files(name, outputs);
        if (stage.finds_form()) {
            add_updates(name, !settings.membranes.empty(), outputs);
            continue;
        }
        has_analysis = true;
        for (const Variable& result : of_analysis) {
            outputs.curves.push_back({"path." + name + "." + result.name, result.unit, {"share", units::none}});
        }
    }
    const bool ends_with_form = !settings.stages.empty() && settings.stages.back().value.finds_form();
    add(outputs.results, "", ends_with_form ? of_form_finding : of_analysis);
    for (const Variable& result : of_analysis) {
        if (has_analysis && extreme_of(result.name) != Extreme::none) {
            add(outputs.results, "envelope.", {result});
        }
    }
    return outputs;
}

Outputs possible_outputs() {
    Outputs outputs = outputs_of_any_run();
    outputs.results = results_of_stage(one_of_each(), true);
    outputs.results.push_back(
        {"STAGE.RESULT", "", "Each of those above at the end of a stage. Without it they are of the last."});
    outputs.results.push_back(
        {"envelope.RESULT", "", "Of each max_ or min_ result, the extreme over the ends of all analyses."});
    outputs.curves.push_back(
        {"path.STAGE.RESULT", "", {"share", units::none}, "At the end of each increment of an analysis."});
    add_updates("STAGE", true, outputs);
    add_files("STAGE", outputs);
    return outputs;
}

} // namespace lockstep::relaxation
