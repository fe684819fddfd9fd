#include "physics/neurons/method/sources.hpp"

#include "engine/input/numbers.hpp"
#include "engine/input/spike_file.hpp"
#include "engine/scenario/text.hpp"
#include "engine/scenario/units.hpp"
#include "physics/neurons/setup/positions.hpp"
#include "physics/neurons/setup/setup.hpp"

#include <fmt/core.h>
#include <numeric>

namespace lockstep::neurons {
namespace {

/// A neuron and a step.
using Firings = std::vector<std::pair<std::int32_t, Step>>;

/// A time past the longest run never comes.
Step step_of(double time, double step) {
    return Step(maths::clamp(std::ceil(time / step - 1e-6), 1.0, last_possible_step + 1.0));
}

constexpr const char* has_early_times = "has times before 0, which all fire in the first step";

bool starts_early(const std::vector<double>& times) {
    return std::ranges::any_of(times, [](double time) { return time < 0; });
}

void add_firings(const SpikeFile& spikes, const std::filesystem::path& file, const Named<PopulationSettings>& source,
                 double step, Firings& firings, Reading& reading) {
    if (starts_early(spikes.seconds)) {
        reading.warn(source.value.neuron.path, file.filename().string() + " " + has_early_times);
    }
    for (std::size_t index = 0; index < spikes.ids.size(); ++index) {
        const std::int32_t neuron = source.value.neuron_with_id(spikes.ids[index]);
        if (neuron < 0 || !std::isfinite(spikes.seconds[index])) {
            const std::string cause = neuron >= 0
                                          ? "a time is not a finite number"
                                          : fmt::format("none of the {} neurons of {} has the id {}", source.value.size,
                                                        in_quotes(source.name), spikes.ids[index]);
            spikes.lines.empty() ? refuse_file(file, cause) : refuse_line(file, spikes.lines[index], cause);
        }
        firings.emplace_back(neuron, step_of(spikes.seconds[index], step));
    }
}

Firings firings_of(const Named<PopulationSettings>& source, double step, Reading& reading) {
    const SpikeTrains& given = source.value.neuron.trains;
    Firings firings;
    if (given.times && std::int64_t(given.times->size()) != source.value.size) {
        throw InputError(fmt::format("there are {} lists of times for the {} neurons of {}", given.times->size(),
                                     source.value.size, in_quotes(source.name)),
                         "a neuron that never fires has []");
    }
    if (given.times && std::ranges::any_of(*given.times, starts_early)) {
        reading.warn(source.value.neuron.path, std::string("it ") + has_early_times);
    }
    for (std::int32_t neuron = 0; given.times && neuron < source.value.size; ++neuron) {
        for (const double time : (*given.times)[neuron]) {
            firings.emplace_back(neuron, step_of(time, step));
        }
    }
    if (given.file) {
        add_firings(read_spikes(given.file->path, given.population, given.file->unit), given.file->path, source, step,
                    firings, reading);
    }
    for (const auto& file : given.sonata_inputs) {
        add_firings(read_sonata_spikes(file, source.name), file, source, step, firings, reading);
    }
    std::sort(firings.begin(), firings.end());
    return firings;
}

void set_trains(const Firings& firings, PopulationSetup& source) {
    source.train_starts.resize(source.population.size + 1);
    source.most_in_all = 1;
    std::int64_t in_step = 0;
    for (std::size_t index = 0; index < firings.size(); ++index) {
        in_step = index > 0 && firings[index] == firings[index - 1] ? in_step + 1 : 1;
        source.most_in_a_step = std::max(source.most_in_a_step, in_step);
        source.most_in_all = std::max(source.most_in_all, ++source.train_starts[firings[index].first + 1]);
        source.trains.push_back(firings[index].second);
    }
    std::partial_sum(source.train_starts.begin(), source.train_starts.end(), source.train_starts.begin());
}

void set_rate(const NeuronValue& given, const Named<PopulationSettings>& named, const Setup& setup,
              PopulationSetup& source) {
    NeuronValue rate = given;
    rate.range.high = (1 + 1e-12) / setup.step;
    source.population.key = key_for(setup.run.seed, "populations." + named.name + ".spikes");
    if (!rate.formula || !rate.formula->uses_variable(neuron_variable::time)) {
        source.parameters = {
            combine([&](double hertz) { return hertz * setup.step; }, column_of(rate, "rate", named, setup.run))};
        return;
    }
    require_positions_for(*rate.formula, named);
    source.rate = rate.formula;
    source.population.rate_is_common = true;
    for (const int variable : {neuron_variable::index, neuron_variable::x, neuron_variable::y, neuron_variable::z}) {
        source.population.rate_is_common &= !rate.formula->uses_variable(variable);
    }
    for (const std::int64_t neuron : {std::int64_t(0), named.value.size - 1}) { // the run checks the others
        const Point place = Places(named, setup.run.seed)[neuron];
        const auto rate_at = [&](double time) {
            return (*rate.formula)(
                std::array{double(neuron), double(named.value.size), place.x, place.y, place.z, time});
        };
        check_over_time(rate_at, {1, setup.end}, setup.step, rate.range, rate.unit);
    }
}

} // namespace

void prepare_source(int place, PopulationSetup& source, Preparation& preparation) {
    const Setup& setup = preparation.setup;
    const auto& named = setup.settings.populations[place];
    const Neuron& neuron = named.value.neuron;
    if (neuron.model == Model::spike_source) {
        preparation.reading.attempt(neuron.path,
                                    [&] { set_trains(firings_of(named, setup.step, preparation.reading), source); });
        return;
    }
    const NeuronValue& rate = neuron.values.at("rate");
    preparation.reading.attempt(rate.path, [&] {
        try {
            set_rate(rate, named, setup, source);
        } catch (const InputError& error) {
            throw InputError(error.what(), "a source fires at most once in a step; a poisson input has no such limit");
        }
    });
}

} // namespace lockstep::neurons
