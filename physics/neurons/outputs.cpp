#include "physics/neurons/outputs.hpp"

#include "engine/scenario/units.hpp"

namespace lockstep::neurons {
namespace {

const Variable neuron_axis{"neuron", units::none};

void add_population(const std::string& name, Outputs& outputs) {
    const std::string prefix = "populations." + name + ".";
    outputs.results.insert(
        outputs.results.end(),
        {{prefix + "spike_count", units::none, "Over the whole run."},
         {prefix + "first_spike", units::time, "0 if there is none."},
         {prefix + "last_spike", units::time, "0 if there is none."},
         {prefix + "spike_checksum", units::none, "The sum of step x (index + 1) over all spikes, modulo 2^32."},
         {prefix + "rate", units::frequency, "Mean over all neurons after analysis.from, as are the next four."},
         {prefix + "rate_std", units::frequency, "Standard deviation over all neurons."},
         {prefix + "mean_isi", units::time, "Mean interval between spikes, with all neurons' pooled."},
         {prefix + "cv_isi", units::none,
          "Mean of std / mean of the intervals, over neurons with 3 spikes or more. The std divides by n."},
         {prefix + "correlation", units::none,
          "Mean Pearson coefficient of counts in 2 ms bins, over the pairs of the first 200 neurons that both vary."}});
    outputs.series[0].series.push_back(
        {"rate." + name, units::frequency, "Spikes since the last sample, per neuron and second."});
    outputs.curves.push_back(
        {prefix + "rate_by_neuron", units::frequency, neuron_axis, "The count after analysis.from, over that time."});
    outputs.curves.push_back(
        {prefix + "cv_by_neuron", units::none, neuron_axis, "Of the intervals; NaN with under 3 spikes."});
}

void add_projection(const std::string& name, const ProjectionSettings& projection, Outputs& outputs) {
    const std::string prefix = "projections." + name + ".";
    const std::string& unit = projection.to.unit;
    outputs.results.insert(
        outputs.results.end(),
        {{prefix + "count", units::none, "Synapses."},
         {prefix + "weight_mean", unit, "At the end."},
         {prefix + "weight_std", unit, "At the end."},
         {prefix + "delay_mean", units::time, "After rounding to whole steps."},
         {prefix + "indegree_std", units::none, "Over the neurons of all its target populations."},
         {prefix + "outdegree_std", units::none, "Over its sources, onto all target populations together."}});
    outputs.curves.push_back(
        {prefix + "weight_by_target", unit, neuron_axis, "Mean at the end, in the first target population."});
    if (!projection.stdp) {
        return;
    }
    outputs.series[0].series.push_back(
        {prefix + "weight_mean", unit, "With stdp. It is found at the times of frames, and held."});
    TableOutput& table = outputs.tables.emplace_back(
        TableOutput{name,
                    {{"source", units::none}, {"target", units::none}, {"weight", unit}, {"delay", units::time}},
                    "With stdp, under /synapses: each synapse at the end. With several targets, target_population is "
                    "the place in to.",
                    "synapses"});
    if (projection.to.populations.size() > 1) {
        table.columns.push_back({"target_population", units::none});
    }
}

void add_probe(const std::string& name, const ProbeSettings& probe, const Settings& settings, Outputs& outputs) {
    const auto variables = variables_of(probe.population < 0 ? Neuron() : settings.population(probe.population).neuron);
    const std::string prefix = "probes." + name + ".";
    for (const std::string& variable : probe.variables) {
        const int place = probe.population < 0 ? -1 : place_of(variable, variables);
        outputs.series[0].series.push_back(
            {prefix + variable, place < 0 ? units::any : variables[place].value.unit, "The state of one neuron."});
    }
}

} // namespace

Outputs outputs_of(const Settings& settings) {
    using When = FieldOutput::When;
    Outputs outputs;
    outputs.fields_on_points = true;
    outputs.fields = {{"v", units::voltage, When::by_default, "NaN for a source."},
                      {"rate", units::frequency, When::by_default, "Spikes since the last frame, per second."},
                      {"population", units::none, When::constant, "Its place among the populations, from 0."}};
    outputs.series = {{{"time", units::time}, {}}};
    outputs.results = {{"neuron_count", units::none, "With the sources."},
                       {"synapse_count", units::none, "Of all projections."},
                       {"spike_count", units::none, "With those of the sources."}};
    for (const auto& population : settings.populations) {
        add_population(population.name, outputs);
    }
    for (const auto& [name, probe] : settings.probes) {
        add_probe(name, probe, settings, outputs);
    }
    for (const auto& [name, projection] : settings.projections) {
        add_projection(name, projection, outputs);
    }
    for (const int population : settings.recorded) {
        outputs.spike_lists.push_back(settings.populations[population].name);
    }
    return outputs;
}

Outputs possible_outputs() {
    Settings settings;
    settings.populations.emplace_back().name = "NAME";
    settings.probes.push_back({"NAME", {-1, 0, {"VARIABLE"}}});
    auto& [name, projection] = settings.projections.emplace_back();
    name = "NAME";
    projection.stdp.emplace();
    projection.to.populations = {0, 0};
    return outputs_of(settings);
}

} // namespace lockstep::neurons
