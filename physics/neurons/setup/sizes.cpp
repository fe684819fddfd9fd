#include "physics/neurons/setup/sizes.hpp"

#include "physics/neurons/setup/positions.hpp"

namespace lockstep::neurons {
namespace {

/// Some neurons from all over a population. The golden ratio keeps them out of step with the rows of a grid.
std::vector<Point> sample_of(const Named<PopulationSettings>& population, std::int64_t most, std::uint64_t seed) {
    const Places places(population, seed);
    if (population.value.size <= most) {
        return places.all();
    }
    std::vector<Point> sample(most);
    for (std::int64_t index = 0; index < most; ++index) {
        sample[index] =
            places[std::int64_t(std::fmod(double(index) * std::numbers::phi, 1) * double(population.value.size))];
    }
    return sample;
}

/// Calls `visit(distance)` for the pairs of a sample that are within reach, and returns the size of the sample.
template <class Visit>
double sample_distances(const Settings& settings, const PathwaySetup& pathway, std::uint64_t seed, const Visit& visit) {
    const double reach = reach_of(settings.projections[pathway.projection].value.rule);
    const auto sources = sample_of(settings.populations[pathway.source], 61, seed);
    const auto targets = sample_of(settings.populations[pathway.target], std::isfinite(reach) ? 50'000 : 2000, seed);
    for (const Point& source : sources) {
        for (const Point& target : targets) {
            if (const double distance = distance_between(source, target); distance <= reach) {
                visit(distance);
            }
        }
    }
    return double(sources.size() * targets.size());
}

double mean_chance(const Settings& settings, const PathwaySetup& pathway, std::uint64_t seed) {
    const Rule& rule = settings.projections[pathway.projection].value.rule;
    const auto held = [](double chance) { return maths::clamp(chance, 0.0, 1.0); };
    if (!rule.goes_by_distance()) {
        return held(rule.chance());
    }
    if (!settings.population(pathway.source).positions || !settings.population(pathway.target).positions) {
        return 0;
    }
    double sum = 0;
    const double pairs = sample_distances(settings, pathway, seed, [&](double distance) {
        sum += held(rule.chance({&distance, 1}));
    });
    return sum / pairs;
}

/// Of the keys; a list may have longer ones.
double likely_longest_delay(const Settings& settings, const PathwaySetup& pathway, std::uint64_t seed) {
    const auto& delay = settings.projections[pathway.projection].value.delay;
    double longest = 0;
    if (delay && delay->formula) {
        sample_distances(settings, pathway, seed, [&](double distance) {
            longest = std::fmax(longest, (*delay->formula)({&distance, 1}));
        });
    } else if (delay) {
        const RandomValue& law = delay->random;
        longest = law.location + law.scale * (law.law == RandomValue::Law::uniform ? 1 : 5);
        longest = std::min(law.max, law.law == RandomValue::Law::lognormal ? std::exp(longest) : longest);
    }
    return longest;
}

struct Bytes {
    double state = 0; ///< which a checkpoint holds
    double fixed = 0;
    double while_wiring = 0;
    double on_host = 0;
    double on_host_while_wiring = 0;
    double other_weights = 0; ///< plastic ones, which other ranks hold
};

void add_population(const PopulationSettings& population, double real, Bytes& bytes) {
    const auto size = double(population.size);
    const Neuron& neuron = population.neuron;
    const auto varies = [](const auto& entry) {
        const auto& [name, value] = entry;
        return value.listed || value.formula || value.random.is_random();
    };
    const auto varied = double(std::count_if(neuron.values.begin(), neuron.values.end(), varies) +
                               std::count_if(neuron.custom.constants.begin(), neuron.custom.constants.end(), varies));
    bytes.state += size * (receptor_rows(neuron).back() * real + sizeof(std::int32_t) + sizeof(Tally));
    bytes.fixed += size * (varied * real + 2 * sizeof(Spike));
    bytes.on_host += size * sizeof(double) * (varied + double(population.initial.size()) + 8); // with the curves
}

void add_pathway(const Settings& settings, const PathwaySetup& pathway, const RunSettings& run, Bytes& bytes) {
    constexpr double history = 64 * numbers_per_event;
    const ProjectionSettings& given = settings.projections[pathway.projection].value;
    const auto real = double(bytes_of(run.precision));
    const double synapses = expected_synapses(settings, pathway, run.seed);
    const auto sources = double(settings.population(pathway.source).size);
    const auto targets = double(settings.population(pathway.target).size);
    const bool is_listed = given.rule.type == Rule::Type::list || given.rule.edges;
    const bool has_weights = is_listed || (given.weight && !given.weight->is_constant());
    const double own = synapses / run.ranks.count;
    bytes.other_weights += given.stdp ? (synapses - own) * real : 0;
    bytes.fixed +=
        own * (sizeof(std::uint32_t) + (has_weights && !given.stdp ? real : 0)) + sources * sizeof(std::int64_t);
    bytes.state += given.stdp         ? (own + (sources + targets) * history) * real
                   : given.short_term ? sources * history * real
                                      : 0;
    const double tabled = own + (run.ranks.are_many() && run.ranks.is_first() ? synapses : 0);
    bytes.on_host += (is_listed ? 40 * synapses : 0) + (given.stdp && run.keeps_tables ? 24 * tabled : 0) +
                     targets * sizeof(std::int64_t);
    if (is_listed || given.rule.type == Rule::Type::fixed_indegree || given.rule.goes_by_distance()) {
        bytes.while_wiring = std::max(bytes.while_wiring, 2 * own * sizeof(std::uint64_t));
    } else if (run.ranks.are_many()) {
        bytes.on_host_while_wiring = std::max(bytes.on_host_while_wiring, own * sizeof(std::uint32_t));
    }
}

} // namespace

PathwaySetup pathway_to(const Settings& settings, int projection, int place) {
    const auto& [name, given] = settings.projections[projection];
    const int target = given.to.populations[place];
    return {projection,
            place,
            given.from,
            target,
            given.to.receptors[place],
            "projections." + name + "." + settings.populations[target].name};
}

double expected_synapses(const Settings& settings, const PathwaySetup& pathway, std::uint64_t seed) {
    constexpr double bytes_per_line = 12;
    const Rule& rule = settings.projections[pathway.projection].value.rule;
    const auto sources = double(settings.population(pathway.source).size);
    const auto targets = double(settings.population(pathway.target).size);
    const double skipped = pathway.source == pathway.target && !rule.autapses ? 1 : 0;
    if (pathway.list) {
        return double(pathway.list->pairs.size());
    }
    switch (rule.type) {
    case Rule::Type::one_to_one:
        return sources * (1 - skipped);
    case Rule::Type::all_to_all:
        return sources * (targets - skipped);
    case Rule::Type::bernoulli:
        return std::round(sources * (targets - skipped) * mean_chance(settings, pathway, seed));
    case Rule::Type::fixed_indegree:
        return targets * double(rule.count);
    case Rule::Type::fixed_outdegree:
        return sources * double(rule.count);
    case Rule::Type::fixed_total_number:
        return double(rule.count);
    case Rule::Type::list:
        return double(std::filesystem::file_size(rule.file.path)) / bytes_per_line;
    default:
        return double(rule.edges->size());
    }
}

Memory memory_needed(const Settings& settings, Backend backend, const RunSettings& run) {
    constexpr double log_of_spikes = 64e6;
    const auto real = double(bytes_of(run.precision));
    Bytes bytes{.fixed = log_of_spikes};
    for (const auto& population : settings.populations) {
        add_population(population.value, real, bytes);
    }
    std::map<std::pair<int, int>, double> slots; // by population and receptor
    for (int projection = 0; projection < int(settings.projections.size()); ++projection) {
        for (int place = 0; place < int(settings.projections[projection].value.to.populations.size()); ++place) {
            const PathwaySetup pathway = pathway_to(settings, projection, place);
            add_pathway(settings, pathway, run, bytes);
            const double delay = rounded_steps(likely_longest_delay(settings, pathway, run.seed),
                                               run.step.value_or(default_step / run.refinement));
            double& ring = slots[{pathway.target, pathway.receptor}];
            if (delay <= longest_possible_delay) { // or the wiring refuses it, with its place
                ring = std::max(ring, std::exp2(std::ceil(std::log2(std::max(delay, 1.0)))));
            }
        }
    }
    for (const auto& [site, count] : slots) {
        bytes.state += site.second < 0 ? 0 : count * real * double(settings.population(site.first).size + 31);
    }
    const double stepping = bytes.state + bytes.fixed + bytes.while_wiring;
    const double checkpoint = bytes.state + bytes.other_weights;
    const double host = bytes.on_host + bytes.on_host_while_wiring + (run.ranks.is_first() ? checkpoint : bytes.state);
    return backend == Backend::cpu ? Memory{host + stepping, 0, checkpoint} : Memory{host, stepping, checkpoint};
}

} // namespace lockstep::neurons
