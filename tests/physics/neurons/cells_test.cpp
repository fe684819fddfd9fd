#include "engine/compute/failure.hpp"
#include "tests/physics/neurons/scenarios.hpp"

#include <fmt/core.h>
#include <numeric>

namespace lockstep::test {
namespace {

std::pair<double, double> mean_and_variance(const std::vector<double>& values) {
    const auto count = double(values.size());
    const double mean = std::accumulate(values.begin(), values.end(), 0.0) / count;
    const auto add_square = [&](double sum, double value) { return sum + maths::square(value - mean); };
    return {mean, std::accumulate(values.begin(), values.end(), 0.0, add_square) / count};
}

/// The voltages at the end of many neurons with no leak, which add up all that they get.
std::vector<double> integrated(const std::string& input) {
    const std::vector<double> all =
        outcome_of(one_synapse, {"model.projections=null", "model.populations.b.size=20000", "model.inputs.in=" + input,
                                 "model.populations.b.set={g_l: 0, v_th: 1e12 V, receptors: {syn: {type: delta}}}"})
            .field("v");
    return {all.begin() + 1, all.end()};
}

const std::string custom_lif =
    "model.populations.b.neuron={type: custom, state: {v: 0}, constants: {c: 200 pF, tau: 10 ms}, "
    "equations: {v: = i_in / c - v / tau}, receptors: {syn: {type: conductance_exp, tau: 2 ms, e_rev: 60 mV}}}";

} // namespace

TEST_CASE("A beta current is exact where all three time constants meet, or nearly") {
    const double gap = GENERATE(0.0, 1e-12, 1e-9, 1e-7);
    const Outcome outcome = outcome_of(
        one_synapse,
        {fmt::format("model.neuron_types.cell.receptors.syn={{type: current_beta, tau_rise: {} ms, tau_decay: {} ms}}",
                     10 * (1 - gap), 10 * (1 + gap))});
    const double time = 18e-3;
    const double expected = 100e-12 / 200e-12 * std::numbers::e / 10e-3 * time * time / 2 * std::exp(-time / 10e-3);
    CHECK(last_of(outcome, "probes.b.v") == Approx(expected).epsilon(1e-11));
}

TEST_CASE("A receptor far faster than the step still gives its whole charge") {
    const Outcome outcome = outcome_of(
        one_synapse, {"model.populations.b.set={g_l: 0, receptors: {syn: {type: current_alpha, tau: 1 us}}}"});
    CHECK(last_of(outcome, "probes.b.v") == Approx(100e-12 * std::numbers::e * 1e-6 / 200e-12).epsilon(1e-12));
}

TEST_CASE("A Poisson input is a count with the variance of its mean, however large and whether or not it varies") {
    const auto [rate, mean] = GENERATE(table<std::string, double>(
        {{"50 Hz", 1}, {"30 kHz", 600}, {"2 MHz", 4e4}, {"1 GHz", 2e7}, {"= 1e4 * t", 2}, {"= 1e9 * t", 2e5}}));
    const auto [found, variance] =
        mean_and_variance(integrated("{type: poisson, to: b, weight: 1 V, rate: " + rate + "}"));
    CHECK(found == Approx(mean).margin(4 * std::sqrt(mean / 20000)));
    CHECK(variance == Approx(mean).epsilon(0.05));
}

TEST_CASE("Noise is held over its interval, and differs between neurons") {
    const auto [mean, variance] =
        mean_and_variance(integrated("{type: noise, to: b, mean: 10 pA, std: 200 pA, interval: 2 ms}"));
    CHECK(mean == Approx(1e-3).margin(2e-4));
    CHECK(variance == Approx(10 * 2e-3 * 2e-3).epsilon(0.04));
}

TEST_CASE("An input acts in the steps whose middle is from its start to before its stop") {
    CHECK(integrated("{type: current, to: b, amplitude: 2 nA, start: 0.35 ms, stop: 0.65 ms}")[0] == Approx(3e-3));
    CHECK(integrated("{type: current, to: b, amplitude: 2 nA, start: 0.3 ms, stop: 0.66 ms}")[0] == Approx(4e-3));
}

TEST_CASE("A Poisson source follows a rate of time and index") {
    const Outcome outcome = outcome_of(one_synapse, {"model.populations.a={size: 4000, neuron: {type: poisson_source, "
                                                     "rate: '= 1000 * (t > 0.01) * (i >= n / 2)'}}"});
    CHECK(outcome.result("populations.a.spike_count") == Approx(20'000).margin(550));
    CHECK(outcome.result("populations.a.first_spike") == Approx(10.1e-3));
    CHECK(outcome.curve("populations.a.rate_by_neuron").values[1999] == 0);
}

TEST_CASE("Two spikes of a source in one step both count, and times need no order") {
    const Outcome twice = outcome_of(one_synapse, {"model.populations.a.neuron.times=[[1 s, 1 ms, 0.95 ms]]"});
    CHECK(twice.result("spike_count") == 2);
    CHECK(last_of(twice, "probes.b.v") == Approx(2 * last_of(outcome_of(one_synapse), "probes.b.v")).epsilon(1e-14));
}

TEST_CASE("Every neuron may fire in every step, and no spike is lost") {
    const Outcome outcome =
        outcome_of(one_synapse, {"model.populations.a={size: 50000, neuron: {type: poisson_source, rate: 10 kHz}}",
                                 "model.populations.b.set={g_l: 0, receptors: {syn: {type: delta}}}",
                                 "model.projections.q.weight=1 uV", "precision=single"});
    CHECK(outcome.result("spike_count") == 50'000 * 200);
    CHECK(last_of(outcome, "probes.b.v") == Approx(50'000 * 190 * 1e-6).epsilon(1e-4));
}

TEST_CASE("A custom neuron sees its conductances as the built-in one does") {
    const Overrides built_in{"model.neuron_types.cell.receptors.syn={type: conductance_exp, tau: 2 ms, e_rev: 60 mV}",
                             "model.projections.q.weight=30 nS"};
    CHECK(last_of(outcome_of(one_synapse, {custom_lif, built_in[1]}), "probes.b.v") ==
          Approx(last_of(outcome_of(one_synapse, built_in), "probes.b.v")).epsilon(1e-8));
}

TEST_CASE("A custom neuron's resets read the old values, hold stands still, and t runs through the substeps") {
    const Outcome outcome = outcome_of(
        one_synapse,
        {"model.projections=null", "model.probes.b.variables=[v, x, n]",
         "model.populations.b.neuron={type: custom, state: {x: 5, n: 0, v: 0}, equations: {v: 1, x: 1, n: = 4 * t^3}, "
         "spike: = t > 0.01495 && x > 1, reset: {v: = x, x: = v}, t_ref: 2 ms, hold: [x], substeps: 3}"});
    CHECK(outcome.result("populations.b.first_spike") == Approx(15e-3));
    CHECK(last_of(outcome, "probes.b.v") == Approx(5.020));
    CHECK(last_of(outcome, "probes.b.x") == Approx(0.018));
    CHECK(last_of(outcome, "probes.b.n") == Approx(std::pow(0.02, 4)).epsilon(1e-12));
}

TEST_CASE("Without a reset, a condition that holds from the start is no spike") {
    const Outcome outcome =
        outcome_of(one_synapse, {"model.projections=null",
                                 "model.populations.b.neuron={type: custom, "
                                 "state: {v: 1 V}, equations: {v: = -500 * sin(500 * t)}, spike: = v > 0}"});
    CHECK(outcome.result("populations.b.spike_count") == 1);
    CHECK(outcome.result("populations.b.first_spike") == Approx(9.5e-3));
}

TEST_CASE("A state that is not finite stops the run, naming the neuron and the time") {
    const Overrides runaway{
        "model.projections=null",
        "model.populations.b={size: 300, neuron: {type: custom, state: {v: 0}, "
        "constants: {k: = i == 211}, equations: {v: = sqrt(0.00502 - k * t)}, spike: = v > 1, reset: {v: 0}}}"};
    CHECK_THROWS_WITH(outcome_of(one_synapse, runaway, {Backend::cpu, 3}),
                      Catch::Matchers::StartsWith("the state of neuron 211 of \"b\" at t = 5.1 ms is not finite"));
}

} // namespace lockstep::test
