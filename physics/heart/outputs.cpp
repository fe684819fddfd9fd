#include "physics/heart/outputs.hpp"
#include "engine/model/variables.hpp"

namespace lockstep::heart {
namespace {

using When = FieldOutput::When;

std::vector<FieldOutput> fields() {
    return {
        {"voltage", units::voltage, When::by_default, "Of the membrane. All fields are NaN where they have no value."},
        {"state", units::none, When::on_request,
         "0 excitable, 1 depolarised, 2 repolarised but refractory, or blocked."},
        {"tissue", units::none, When::constant, "Its place among the tissues, from 1."},
        {"activation_time", units::time, When::at_end, "Of the first firing."},
        {"last_activation_time", units::time, When::at_end, "Of the last firing, as are the next four."},
        {"repolarisation_time", units::time, When::at_end, "The firing plus its APD."},
        {"apd", units::time, When::at_end, "Action potential duration."},
        {"di", units::time, When::at_end, "The diastolic interval before it, at most 2 s."},
        {"cycle_length", units::time, When::at_end, "Since the firing before."},
        {"count", units::none, When::at_end, "Of its firings."},
        {"fibre", units::none, When::at_end, "A unit vector, or zero.", 3},
        {"transmural", units::none, When::at_end, "With a wall: 0 at the cavity, and 1 outside."}};
}

std::vector<Variable> results_of_whole() {
    return {
        {"voxels", units::none, "That conduct."},
        {"activations", units::none, "Firings in all."},
        {"reentry.detected", units::none, "1 if a voxel fired twice running in waves of one origin."},
        {"reentry.sustained", units::none, "1 if so, and at the end a voxel waits or fires, or a path is under way."},
        {"reentry.onset", units::time, "The first such firing."},
        {"reentry.cycle_length", units::time, "The median last cycle of the voxels that were re-entered."},
        {"beats.atria", units::none, "A beat is a chamber's firings with no gap over 50 ms."},
        {"beats.ventricles", units::none, "Likewise."},
        {"qrs_duration", units::time, "The span of the last ventricular beat."},
        {"qt_interval", units::time, "From its start to its latest repolarisation."},
        {"rr_interval", units::time, "To its start from that of the one before."},
        {"pr_interval", units::time, "To its start from that of the last atrial beat before it."},
        {"p_duration", units::time, "The span of that atrial beat."}};
}

void add_probe(const std::string& prefix, Outputs& outputs) {
    add(outputs.results, prefix + ".",
        {{"count", units::none, "Of its firings."},
         {"activation_time", units::time, "Of the first."},
         {"last_activation_time", units::time, "Of the last, as are the next two."},
         {"last_apd", units::time, "Action potential duration."},
         {"last_di", units::time, "The diastolic interval before it, at most 2 s."},
         {"cycle_length", units::time, "Between the last two."},
         {"alternans", units::time, "The absolute difference of their APDs."}});
    outputs.series[0].series.push_back({prefix + ".voltage", units::voltage, "Of the membrane."});
    outputs.series.push_back(
        {{prefix + "/time", units::time}, {{prefix + ".apd", units::time, "A point for each firing."}}});
    outputs.curves.push_back({prefix + ".restitution", units::time, {"di", units::time}, "The APD of each firing."});
    outputs.tables.push_back(
        {prefix, {{"time", units::time}, {"apd", units::time}, {"di", units::time}}, "Every firing."});
}

void add_path(const std::string& prefix, Outputs& outputs) {
    add(outputs.results, prefix + ".",
        {{"conducted", units::none, "Waves that it took in, at either end."},
         {"blocked", units::none, "Waves that found it refractory."},
         {"last_delay", units::time, "Of the last that it took in."}});
    outputs.tables.push_back(
        {prefix,
         {{"time", units::time}, {"delay", units::time}, {"blocked", units::none}, {"retrograde", units::none}},
         "Every entry. A block has NaN for its delay."});
}

} // namespace

std::vector<Lead> leads_of(const std::vector<Named<Triple>>& electrodes) {
    const int right = place_of("RA", electrodes);
    const int left = place_of("LA", electrodes);
    const int foot = place_of("LL", electrodes);
    const bool has_limbs = std::min({right, left, foot}) >= 0;
    std::vector<Lead> leads;
    if (has_limbs) {
        leads = {{"I", {{left, 1}, {right, -1}}},
                 {"II", {{foot, 1}, {right, -1}}},
                 {"III", {{foot, 1}, {left, -1}}},
                 {"aVR", {{right, 1}, {left, -0.5}, {foot, -0.5}}},
                 {"aVL", {{left, 1}, {right, -0.5}, {foot, -0.5}}},
                 {"aVF", {{foot, 1}, {right, -0.5}, {left, -0.5}}}};
    }
    for (int electrode = 0; electrode < int(electrodes.size()); ++electrode) {
        if (!has_limbs) {
            leads.push_back({electrodes[electrode].name, {{electrode, 1}}});
        } else if (electrode != right && electrode != left && electrode != foot) {
            leads.push_back(
                {electrodes[electrode].name, {{electrode, 1}, {right, -1.0 / 3}, {left, -1.0 / 3}, {foot, -1.0 / 3}}});
        }
    }
    return leads;
}

Outputs outputs_of(const Settings& settings) {
    Outputs outputs;
    outputs.fields_on_cells = true;
    outputs.fields = fields();
    outputs.results = results_of_whole();
    outputs.series = {{{"time", units::time}, {}}};
    for (const Lead& lead : leads_of(settings.electrodes)) {
        outputs.series[0].series.push_back({"ecg." + lead.name, units::voltage, "Each lead, or else each electrode."});
    }
    outputs.series[0].series.push_back(
        {"active_fraction", units::none, "The share of the voxels that is depolarised."});
    for (const std::string& chamber : chamber_names) {
        outputs.tables.push_back({"beats." + chamber,
                                  {{"start", units::time}, {"end", units::time}, {"repolarised", units::time}},
                                  "Every beat."});
    }
    for (const auto& probe : settings.probes) {
        add_probe("probes." + probe.name, outputs);
    }
    for (const auto& stimulus : settings.stimuli) {
        add(outputs.results, "stimuli." + stimulus.name + ".",
            {{"captured", units::none, "Pulses that found an excitable voxel."}});
        outputs.tables.push_back(
            {"stimuli." + stimulus.name, {{"time", units::time}, {"captured", units::none}}, "Every pulse."});
    }
    for (const auto& path : settings.paths) {
        add_path("paths." + path.name, outputs);
    }
    for (const auto& [name, tissue] : settings.tissues) {
        if (tissue.speed) {
            add(outputs.results, "tissues." + name + ".",
                {{"volume", units::volume, "Of a tissue that conducts."},
                 {"activated_fraction", units::none, "The share of its voxels that has fired."},
                 {"first_activation", units::time, "Over the first firings of those, as are the next two."},
                 {"mean_activation", units::time, "Their mean."},
                 {"latest_activation", units::time, "Their latest."}});
        }
    }
    return outputs;
}

Outputs possible_outputs() {
    Settings any;
    any.electrodes.push_back({"NAME"});
    any.probes.push_back({"NAME"});
    any.stimuli.push_back({"NAME"});
    any.paths.push_back({"NAME"});
    any.tissues.push_back({"NAME"});
    any.tissues[0].value.speed = 1;
    return outputs_of(any);
}

} // namespace lockstep::heart
