#include "physics/beams/outputs.hpp"

#include "engine/scenario/units.hpp"

namespace lockstep::beams {
namespace {

TableOutput table_of_bunches() {
    TableOutput table{"bunches",
                      {{"turn", units::none}, {"bucket", units::none}},
                      "Under /bunches: a row for each sample and bunch. Sizes are about the centroid.",
                      ""};
    const std::vector<Variable> coordinates{{"x", units::length}, {"xp", units::angle}, {"y", units::length},
                                            {"yp", units::angle}, {"tau", units::time}, {"delta", units::none}};
    for (const char* prefix : {"mean_", "rms_"}) {
        for (const Variable& coordinate : coordinates) {
            table.columns.push_back({prefix + coordinate.name, coordinate.unit});
        }
    }
    table.columns.push_back({"charge", "C"});
    return table;
}

void add_modes(Outputs& outputs) {
    for (int plane = 0; plane < planes; ++plane) {
        const std::string prefix = std::string("modes.") + plane_names[plane] + ".";
        outputs.results.insert(
            outputs.results.end(),
            {{prefix + "dominant", units::none,
              "The coupled-bunch mode that is largest over the last tenth of the window."},
             {prefix + "growth_rate", "1/s", "Of its amplitude, net of all damping; 0 with no motion."},
             {prefix + "tune", units::none, "Of that mode, with the whole part."}});
        outputs.curves.push_back(
            {prefix + "spectrum",
             plane == z_plane ? "C s" : units::any,
             {"mode", units::none},
             "The mean size of each mode's amplitude; in x and y it is in C times the root of m."});
    }
}

} // namespace

std::vector<Variable> series_in(const Settings& settings) {
    std::vector<Variable> series{
        {"beam.bunch_length", units::time, "Rms. Like the next four, a mean over the bunches by their live charge."},
        {"beam.mean_tau", units::time, "The delay of the centroid; positive is late."},
        {"beam.energy_spread", units::none, "Rms of dp / p."},
        {"beam.emittance_x", units::length, "Geometric, rms, about the centroid."},
        {"beam.emittance_y", units::length, "Geometric, rms, about the centroid."},
        {"beam.amplitude_x", units::length, "Of the centroids' oscillation; rms over the bunches."},
        {"beam.amplitude_y", units::length, "Of the centroids' oscillation; rms over the bunches."},
        {"beam.survival", units::none, "The share of the charge that is left."}};
    for (const auto& cavity : settings.rf) {
        series.push_back({"rf." + cavity.name + ".voltage", units::voltage,
                          "Of generator and beam together, averaged over the buckets."});
        series.push_back({"rf." + cavity.name + ".phase", units::angle, "Of that voltage."});
    }
    return series;
}

std::string result_name(const std::string& series) {
    return series.starts_with("beam.") ? series.substr(5) : series;
}

Outputs outputs_of(const Settings& settings) {
    using When = FieldOutput::When;
    const Variable bucket{"bucket", units::none};
    const Variable tau{"tau", units::time};
    Outputs outputs;
    outputs.fields_on_points = true;
    outputs.fields = {{"particles", units::length, When::by_default,
                       "(x, y, -v tau) of the first of each bunch, 100,000 in all. It brings the next four.", 3},
                      {"xp", units::angle, When::on_request, "x'. A lost particle has NaN in each field."},
                      {"yp", units::angle, When::on_request, "y'."},
                      {"tau", units::time, When::on_request, "The delay."},
                      {"delta", units::none, When::on_request, "dp / p."},
                      {"bucket", units::none, When::constant, "Of its bunch."}};
    outputs.series = {{{"time", units::time}, series_in(settings)}};
    for (const Variable& series : outputs.series[0].series) {
        const bool is_last = series.name == "beam.survival";
        outputs.results.push_back({result_name(series.name), series.unit,
                                   is_last ? "At the end." : "The mean of its series over the window."});
    }
    add_modes(outputs);
    outputs.results.insert(
        outputs.results.end(),
        {{"outside_grid", units::none, "The largest share of a bunch that is off its grid, in the window."},
         {"synchrotron_tune", units::none, "With no current, at tau = 0; 0 in a flat well."},
         {"natural_bunch_length", units::time, "With no current, at the energy spread of radiation if there is any."}});
    outputs.curves.insert(outputs.curves.end(),
                          {{"train.mean_tau", units::time, bucket, "Each bunch's mean over the window."},
                           {"train.bunch_length", units::time, bucket, "Each bunch's mean over the window."},
                           {"train.energy_spread", units::none, bucket, "Each bunch's mean over the window."},
                           {"profile", "1/s", tau, "The line density of the first bunch; empty for a point."},
                           {"wake_potential", units::voltage, tau,
                            "What its particles lose to all wakes and cavities' beam loading in a turn."}});
    outputs.tables = {table_of_bunches()};
    return outputs;
}

} // namespace lockstep::beams
