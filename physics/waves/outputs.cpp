#include "physics/waves/outputs.hpp"

namespace lockstep::waves {
namespace {

using namespace units;

std::vector<FieldOutput> fields() {
    using When = FieldOutput::When;
    return {{"eta", length, When::by_default, "Height of the surface on the bed's datum; the bed where it is dry."},
            {"depth", length, When::on_request, "Depth of the water."},
            {"velocity", speed, When::by_default, "Depth-averaged velocity.", 2},
            {"breaking", none, When::on_request, "Marks where waves are breaking."},
            {"bed", length, When::constant, "Height of the bed."},
            {"mean_eta", length, When::at_end, "Mean surface after statistics.from."},
            {"mean_velocity", speed, When::at_end, "Mean velocity after statistics.from.", 2},
            {"significant_height", length, When::at_end, "Four standard deviations of eta after statistics.from."},
            {"wave_height", length, When::at_end, "Greatest less least eta after statistics.from."},
            {"max_eta", length, When::at_end, "Highest surface; NaN where never deeper than flood_depth."},
            {"max_depth", length, When::at_end, "Greatest depth; NaN likewise."},
            {"max_speed", speed, When::at_end, "Greatest speed; NaN likewise."}};
}

} // namespace

Outputs outputs_of(const Settings& settings) {
    Outputs outputs;
    outputs.fields = fields();
    outputs.results = {{"max_runup", length, "Greatest height of the water on land, above the still level."},
                       {"inundated_area", area, "Land that was ever flooded."},
                       {"max_speed", speed, "Greatest speed anywhere."},
                       {"volume_change", none, "Change of the volume, over the volume at the start."}};

    SeriesGroup series{{"time", units::time}, {{"volume", volume, "Of all the water."}}};
    for (const auto& gauge : settings.gauges) {
        const std::string prefix = "gauges." + gauge.name + ".";
        series.series.insert(series.series.end(), {{prefix + "eta", length, "Height of the surface."},
                                                   {prefix + "u", speed, "Velocity along x."},
                                                   {prefix + "v", speed, "Velocity along y."}});
        for (const char* map : sampled_maps) {
            outputs.results.push_back({prefix + map, length, "That map at the gauge."});
        }
    }
    outputs.series = {series};

    const Variable distance{"distance", length};
    for (const auto& transect : settings.transects) {
        const std::string prefix = "transects." + transect.name + ".";
        outputs.results.push_back({prefix + "runup", length, "Greatest run-up along the transect."});
        outputs.curves.insert(outputs.curves.end(),
                              {{prefix + "eta", length, distance, "The surface at the transect's time."},
                               {prefix + "bed", length, distance, "Height of the bed."}});
        for (const char* map : sampled_maps) {
            outputs.curves.push_back({prefix + map, length, distance, "That map along the transect."});
        }
    }
    return outputs;
}

} // namespace lockstep::waves
