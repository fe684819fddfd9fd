#include "physics/radio/outputs.hpp"
#include "engine/model/variables.hpp"

namespace lockstep::radio {
namespace {

std::vector<Variable> signal_variables(bool has_sinr) {
    std::vector<Variable> variables{
        {"power", "dBm", "Received from the best server. Where none reaches, all but best_server and ground are NaN."},
        {"field_strength", "dBuV/m", "Of the best server."},
        {"loss", "dB", "The basic transmission loss from it, with the clutter's."},
        {"antenna_gain", "dBi", "Of its antenna, in this direction."},
        {"best_server", units::none, "The number of the strongest transmitter, from 1; 0 for none."},
        {"ground", units::length, "The height of the terrain."}};
    if (has_sinr) {
        variables.push_back(
            {"sinr", "dB", "Signal over noise and the interference on its frequency; it needs a bandwidth."});
    }
    return variables;
}

void add_map(const Settings& settings, Outputs& outputs) {
    for (const Variable& field : signal_variables(settings.receiver.bandwidth.has_value())) {
        outputs.fields.push_back({field.name, field.unit, FieldOutput::When::once, field.help});
    }
    add(outputs.results, "map.",
        {{"paths", units::none, "Pairs of a site and a cell in its range."},
         {"samples", units::none, "The inner points of their profiles."},
         {"mean_power", "dBm", "Of the values in dB, over the cells that are reached, by area."},
         {"std_power", "dB", "Likewise."}});
    outputs.curves.push_back({"map.power_cdf",
                              units::none,
                              {"power", "dBm"},
                              "The share of the reached area at or below each level, in steps of 0.5 dB."});
    if (settings.receiver.bandwidth) {
        add(outputs.results, "map.", {{"mean_sinr", "dB", "Likewise."}, {"std_sinr", "dB", "Likewise."}});
        outputs.curves.push_back({"map.sinr_cdf", units::none, {"sinr", "dB"}, "Likewise."});
    }
    for (const auto& coverage : settings.coverage) {
        add(outputs.results, "coverage." + coverage.name + ".",
            {{"fraction", units::none, "Of the whole map's area that meets the threshold."},
             {"area", units::area, "That area."}});
    }
}

void add_link(const Named<LinkSettings>& link, const Settings& settings, Outputs& outputs) {
    const std::string prefix = "links." + link.name;
    add(outputs.results, prefix + ".",
        {{"loss", "dB", "The basic transmission loss, with the clutter's."},
         {"distance", units::length, "Along the ground."},
         {"free_space_loss", "dB", "Over the slant range."},
         {"diffraction_loss", "dB", "For P.1812, at its time percentage."},
         {"line_of_sight", units::none, "1 if the ray clears ground and clutter, and else 0."},
         {"clearance", units::none, "Of the ray over the main edge, in radii of the first Fresnel zone."}});
    if (link.value.output.given() > 0) {
        add(outputs.results, prefix + ".",
            {{"power", "dBm", "With eirp or erp: at the receiver, with its gain."},
             {"field_strength", "dBuV/m", "Likewise."}});
    }
    const auto& model = link.value.propagation ? link.value.propagation : settings.propagation;
    if (model && model->type == Propagation::Type::p1812) {
        add(outputs.results, prefix + ".",
            {{"troposcatter_loss", "dB", "For P.1812: by that mechanism alone."}, {"ducting_loss", "dB", "Likewise."}});
    }
    const Variable axis{"distance", units::length};
    outputs.curves.insert(
        outputs.curves.end(),
        {{prefix + ".ground", units::length, axis, "The profile."},
         {prefix + ".clutter", units::length, axis, "The top of the clutter on it."},
         {prefix + ".ray", units::length, axis, "Its height, which sags by the bulge of the effective Earth."},
         {prefix + ".fresnel_radius", units::length, axis, "Of the first zone round the ray."}});
}

std::vector<Variable> after_place(std::vector<Variable> before, const std::vector<Variable>& after) {
    before.insert(before.end(), {{"x", units::length}, {"y", units::length}, {"lat", "deg"}, {"lon", "deg"}});
    before.insert(before.end(), after.begin(), after.end());
    return before;
}

void add_drive_test(const std::string& name, Outputs& outputs) {
    add(outputs.results, "drive_tests." + name + ".",
        {{"count", units::none, "Of the rows that are used."},
         {"skipped", units::none, "Rows off the terrain, out of range or too near."},
         {"mean_error", "dB", "The error is the predicted power less the measured one."},
         {"std_error", "dB", "With the divisor N."},
         {"rms_error", "dB", "Of the error."},
         {"correlation", units::none, "Of the two powers."},
         {"fit.offset", "dB", "Of the least-squares line of error over log10(d / 1 km). Add it to correction."},
         {"fit.slope", "dB", "Likewise."},
         {"fit.rms_error", "dB", "What that line leaves."}});
    outputs.tables.push_back(
        {"drive_tests/" + name,
         after_place({}, {{"power", "dBm"}, {"distance", units::length}, {"prediction", "dBm"}, {"error", "dB"}}),
         "Its rows, with no prediction for a skipped one.", "", true});
}

} // namespace

Outputs outputs_of(const Settings& settings) {
    Outputs outputs;
    outputs.fields_are_maps = true;
    if (settings.has_map()) {
        add_map(settings, outputs);
    }
    for (const auto& point : settings.points) {
        add(outputs.results, "points." + point.name + ".", signal_variables(settings.receiver.bandwidth.has_value()));
    }
    for (const auto& link : settings.links) {
        add_link(link, settings, outputs);
    }
    for (const auto& test : settings.drive_tests) {
        add_drive_test(test.name, outputs);
    }
    for (std::size_t index = 0; index < settings.transmitters.size() && settings.has_map(); ++index) {
        outputs.results.push_back({"transmitters." + settings.transmitters[index].name + ".served_fraction",
                                   units::none, "Of the whole map, where it is the best server."});
    }
    if (!settings.transmitters.empty()) {
        outputs.tables.push_back(
            {"transmitters",
             after_place({{"number", units::none}, {"name", units::none}}, {{"ground", units::length},
                                                                            {"height", units::length},
                                                                            {"frequency", units::frequency},
                                                                            {"eirp", "dBm"}}),
             "As listed. A place that the grid does not give is NaN.", "", true});
    }
    return outputs;
}

Outputs possible_outputs() {
    Settings settings;
    settings.area = AreaSettings();
    settings.receiver.bandwidth = 1;
    settings.propagation.emplace().type = Propagation::Type::p1812;
    settings.transmitters.push_back({"NAME"});
    settings.coverage.push_back({"NAME"});
    settings.points.push_back({"NAME"});
    settings.links.push_back({"NAME"});
    settings.links[0].value.output.eirp = 0;
    settings.drive_tests.push_back({"NAME"});
    return outputs_of(settings);
}

} // namespace lockstep::radio
