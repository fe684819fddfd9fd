#include "physics/neurons/setup/wiring/draws.hpp"
#include "tests/physics/neurons/scenarios.hpp"

#include <set>

namespace lockstep::test {
namespace {

using Pairs = std::multiset<std::pair<int, int>>;

const std::string frozen =
    "model.projections.q.stdp={tau_plus: 1 s, tau_minus: 1 s, a_plus: 0, a_minus: 0, w_max: 1 nA}";

/// From b to itself. A plastic projection gives its synapses back.
Outcome wired(const std::string& rule, Overrides more = {}) {
    more.insert(more.begin(), {frozen, "time.end=0.1 ms", "model.populations.b.size=60", "model.projections.q.from=b",
                               "model.projections.q.rule=" + rule});
    return outcome_of(one_synapse, more);
}

Pairs pairs_of(const Outcome& outcome) {
    const auto& sources = std::get<std::vector<std::int32_t>>(outcome.tables.at("q")[0]);
    const auto& targets = std::get<std::vector<std::int32_t>>(outcome.tables.at("q")[1]);
    Pairs pairs;
    for (std::size_t index = 0; index < sources.size(); ++index) {
        pairs.emplace(sources[index], targets[index]);
    }
    return pairs;
}

} // namespace

TEST_CASE("Each choice of two among five is as likely as it should be, with and without repeats") {
    constexpr int rows = 30'000;
    const bool repeats = GENERATE(false, true);
    const PhiloxKey key(3);
    std::map<std::vector<std::int64_t>, int> seen;
    for (std::uint32_t row = 0; row < rows; ++row) {
        std::vector<std::int64_t> chosen;
        const auto take = [&](std::int64_t number) { chosen.push_back(number); };
        repeats ? neurons::choose_with_repeats(5, 2, {key, row, 0}, take)
                : neurons::choose_different(5, 2, key, row, take);
        ++seen[chosen];
    }
    CHECK(seen.size() == (repeats ? 15 : 10));
    for (const auto& [chosen, count] : seen) {
        const double expected = rows * (!repeats ? 0.1 : chosen[0] == chosen[1] ? 0.04 : 0.08);
        CHECK(count == Approx(expected).margin(4 * std::sqrt(expected)));
    }
}

TEST_CASE("Without autapses and multapses, a fixed rule gives just so many different pairs") {
    const auto [rule, count, fixed] = GENERATE(table<std::string, std::size_t, std::string>({
        {"fixed_indegree, k: 7", 420, "indegree_std"},
        {"fixed_indegree, k: 59", 3540, "outdegree_std"},
        {"fixed_outdegree, k: 30", 1800, "outdegree_std"},
        {"fixed_total_number, n: 1000", 1000, ""},
        {"fixed_total_number, n: 3540", 3540, "indegree_std"},
        {"fixed_total_number, n: 0", 0, "indegree_std"},
    }));
    const Outcome outcome = wired("{type: " + rule + ", autapses: false, multapses: false}");
    const Pairs pairs = pairs_of(outcome);
    CHECK(pairs.size() == count);
    CHECK(std::set(pairs.begin(), pairs.end()).size() == count);
    CHECK(std::none_of(pairs.begin(), pairs.end(), [](auto pair) { return pair.first == pair.second; }));
    CHECK((fixed.empty() || outcome.result("projections.q." + fixed) == 0));
}

TEST_CASE("A total number of different pairs gives hypergeometric rows") {
    const Outcome outcome =
        wired("{type: fixed_total_number, n: 480000, multapses: false}", {"model.populations.b.size=800"});
    CHECK(outcome.result("projections.q.outdegree_std") == Approx(std::sqrt(800 * 0.75 * 0.25)).epsilon(0.1));
}

TEST_CASE("A reach leaves out the far pairs and changes no other") {
    const Overrides box{"model.populations.b.size=400",
                        "model.populations.b.positions={box: [[0, 0, 0], [2 mm, 1 mm, 1 mm]]}"};
    const Pairs binned = pairs_of(wired("{type: bernoulli, p: = exp(-distance / 1e-3), max_distance: 0.3 mm}", box));
    CHECK(binned.size() > 3000);
    CHECK(binned == pairs_of(wired("{type: bernoulli, p: = exp(-distance / 1e-3) * (distance <= 3e-4)}", box)));
}

TEST_CASE("A pair at just the reach is within it") {
    const Overrides grid{"model.populations.b.positions={grid: [5, 4, 3], spacing: 0.1 mm}"};
    CHECK(pairs_of(wired("{type: bernoulli, p: 1, max_distance: 0.1 mm, autapses: false}", grid)).size() ==
          2 * (48 + 45 + 40));
}

TEST_CASE("Adding a population or a projection changes no other's draws") {
    const std::string rule = "{type: bernoulli, p: 0.3}";
    const std::string start = "model.populations.b.initial.v={normal: {mean: 0, std: 1 mV}}";
    const Outcome before = wired(rule, {start});
    const Outcome after =
        wired(rule, {start, "model.populations.a={size: 9, neuron: cell}", "model.projections.q.to=[a, b]"});
    const Pairs all = pairs_of(after);
    const Pairs own = pairs_of(before);
    CHECK(std::includes(all.begin(), all.end(), own.begin(), own.end()));
    CHECK(last_of(before, "probes.b.v") == last_of(after, "probes.b.v"));
}

TEST_CASE("A delay too long to share a word with its target arrives on time") {
    const Scratch scratch;
    const std::string list = scratch.write("list.csv", "source,target,delay [ms]\n0,70000,3400\n0,3,0.3\n");
    const Outcome outcome =
        outcome_of(one_synapse, {"model.populations.b={size: 70001, neuron: {type: spike_source, file: '" +
                                     scratch.write("post.csv", "id,time [ms]\n70000,0.5\n") + "'}}",
                                 "model.probes=null", "time.end=3400.5 ms", "output={fields: none}",
                                 "model.projections.q.rule={type: list, file: '" + list + "'}", "time.step=0.1 ms",
                                 frozen, "model.projections.q.stdp.a_plus=100 pA"});
    CHECK(std::get<std::vector<double>>(outcome.tables.at("q")[3]) == std::vector{3 * 1e-4, 34'000 * 1e-4});
    CHECK(outcome.curve("projections.q.weight_by_target").values[70'000] == Approx(100e-12 * (1 + std::exp(-3.3995))));
}

TEST_CASE("Weights that are coarse beside others on their receptor are warned of") {
    const Overrides mixed{"model.projections.huge={from: a, to: b, rule: {type: all_to_all}, weight: 10 mA}"};
    CHECK(outcome_of(one_synapse, mixed).summary.warnings.empty());
    const Outcome coarse = outcome_of(one_synapse, {mixed[0], "precision=single"});
    CHECK_HOLDS(coarse.summary.warnings.at(0), "model.projections.q: a mean weight is only 6.87 quanta");
    const Outcome unbounded =
        outcome_of(one_synapse, {frozen, "model.projections.q.stdp.w_max=10 mA", "precision=single"});
    CHECK(unbounded.summary.warnings == coarse.summary.warnings);
}

TEST_CASE("A weight that is at w_max but for rounding stays there") {
    const Outcome outcome =
        outcome_of(one_synapse, {"model.populations.b.neuron={type: spike_source, times: [[5 ms]]}",
                                 "model.probes=null", "model.projections.q.weight== 0.1 * 3 * 1e-9", frozen,
                                 "model.projections.q.stdp.w_max=0.3 nA", "model.projections.q.stdp.mu_plus=0.4"});
    CHECK(outcome.result("projections.q.weight_mean") == Approx(0.3e-9));
}

} // namespace lockstep::test
