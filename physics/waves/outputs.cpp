#include "physics/waves/outputs.hpp"

namespace lockstep::waves {

Outputs outputs_of(const Settings& settings) {
    using When = FieldOutput::When;
    using namespace units;

    Outputs outputs;
    outputs.fields = {{"eta", length, When::by_default},         {"depth", length, When::on_request},
                      {"velocity", speed, When::by_default, 2},  {"breaking", none, When::on_request},
                      {"bed", length, When::constant},           {"mean_eta", length, When::at_end},
                      {"mean_velocity", speed, When::at_end, 2}, {"significant_height", length, When::at_end},
                      {"wave_height", length, When::at_end},     {"max_eta", length, When::at_end},
                      {"max_depth", length, When::at_end},       {"max_speed", speed, When::at_end}};
    outputs.results = {{"max_runup", length}, {"inundated_area", area}, {"max_speed", speed}, {"volume_change", none}};

    SeriesGroup series{{"time", units::time}, {{"volume", volume}}};
    for (const auto& gauge : settings.gauges) {
        const std::string prefix = "gauges." + gauge.name + ".";
        series.series.insert(series.series.end(),
                             {{prefix + "eta", length}, {prefix + "u", speed}, {prefix + "v", speed}});
        for (const char* map : sampled_maps) {
            outputs.results.push_back({prefix + map, length});
        }
    }
    outputs.series = {series};

    const Variable distance{"distance", length};
    for (const auto& transect : settings.transects) {
        const std::string prefix = "transects." + transect.name + ".";
        outputs.results.push_back({prefix + "runup", length});
        outputs.curves.insert(outputs.curves.end(),
                              {{prefix + "eta", length, distance}, {prefix + "bed", length, distance}});
        for (const char* map : sampled_maps) {
            outputs.curves.push_back({prefix + map, length, distance});
        }
    }
    return outputs;
}

} // namespace lockstep::waves
