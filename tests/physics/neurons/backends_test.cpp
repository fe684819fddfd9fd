#include "engine/compute/failure.hpp"
#include "engine/scenario/yaml.hpp"
#include "physics/neurons/keys/keys.hpp"
#include "physics/neurons/solver/compiled_equations.hpp"
#include "physics/neurons/solver/stepper.hpp"
#include "tests/physics/neurons/scenarios.hpp"

namespace lockstep::test {
namespace {

/// A chaotic network with every model, receptor, rule, input and kind of synapse.
constexpr const char* everything = R"(
physics: neurons
time: {end: 150 ms}
model:
  populations:
    lif:
      size: 900
      positions: {box: [[0, 0, 0], [1 mm, 1 mm, 1 mm]]}
      neuron: {type: lif, c_m: {uniform: [150 pF, 250 pF]}, tau_m: 10 ms, e_l: -65 mV, v_th: -50 mV, v_reset: -60 mV,
               receptors: {r: {type: current_beta, tau_rise: 1 ms, tau_decay: = 2e-3 + z}, d: {type: delta}}}
    adex:
      size: 130
      neuron: {type: adex, c_m: 200 pF, g_l: 12 nS, e_l: -70 mV, v_t: -50 mV, delta_t: 2 mV, v_peak: 0, v_reset: -58 mV,
               a: 2 nS, b: 60 pA, tau_w: 300 ms, t_ref: 1 ms, receptors: {r: {type: current_exp, tau: 3 ms}}}
    chaotic:
      size: 70
      neuron: {type: izhikevich, a: 0.2, b: 2, c: -56 mV, d: -16, i_e: -99 pA, receptors: {r: {type: conductance_alpha, tau: 1 ms, e_rev: 0}}}
    squid:
      size: 33
      neuron: {type: hodgkin_huxley, kinetics: squid, c_m: 100 pF, g_l: 30 nS, e_l: -54.4 mV, g_na: 12 uS, e_na: 50 mV,
               g_k: 3.6 uS, e_k: -77 mV, v_spike: 0, i_e: 1 nA, receptors: {r: {type: current_alpha, tau: 1 ms}}}
    own:
      size: 150
      neuron:
        type: custom
        constants: {k: {lognormal: {mean: 100, std: 20}}}
        state: {v: 0, x: = 0.1 + i / n}
        define:
          odd: = atan2(x, 2) + erf(x) + cbrt(x) + asinh(x) + log10(1 + x^2) + (1 + x^2)^0.3 + hypot(x, v) + exprel(-x) + tanh(x)
        equations: {v: = k * (odd / 100 - v) + i_in / 2e-10, x: = k * (sin(300 * t) * cos(x) - x)}
        spike: = v > 0.03
        reset: {v: 0, x: = -x}
        t_ref: 1 ms
        substeps: 2
        receptors: {r: {type: current_exp, tau: 2 ms}}
    tosses: {size: 100, neuron: {type: poisson_source, rate: = 100 * (1 + sin(100 * t + i))}}
    played: {size: 2, neuron: {type: spike_source, times: [[5 ms, 5 ms, 5.2 ms, 90 ms], [1 ms]]}}
  projections:
    near: {from: lif, to: lif, receptor: d, rule: {type: bernoulli, p: = exp(-distance / 2e-4), max_distance: 0.3 mm},
           weight: = -1e-3 * cos(1e3 * distance), delay: = 3e-4 + distance}
    learning: {from: lif, to: [lif, adex, own], receptor: r, rule: {type: fixed_indegree, k: 20, multapses: false},
               weight: {uniform: [0, 20 pA]}, delay: {uniform: [0.3 ms, 9 ms]}, short_term: {u: 0.3, tau_rec: 20 ms, tau_fac: 9 ms},
               stdp: {tau_plus: 9 ms, tau_minus: 20 ms, tau_triplet: 50 ms, a_plus: 1 pA, a_triplet: 1 pA, a_minus: 2 pA,
                      mu_plus: 0.4, mu_minus: 1, w_max: 20 pA}}
    spread: {from: own, to: [squid, lif], receptor: r, rule: {type: fixed_total_number, n: 900}, weight: 9 pA, delay: 1 ms}
    fan: {from: tosses, to: chaotic, rule: {type: fixed_outdegree, k: 9}, weight: {normal: {mean: 0, std: 9 pS}, min: 0}, delay: 0.4 ms}
    kick: {from: played, to: adex, rule: {type: all_to_all}, weight: 0.2 nA, delay: 0.5 ms, short_term: {u: 0.5, tau_rec: 9 ms}}
    back: {from: adex, to: own, rule: {type: bernoulli, p: 0.1}, weight: -20 pA, delay: 0.3 ms}
  inputs:
    noise: {type: noise, to: [lif, adex, own], mean: 350 pA, std: 300 pA, interval: 0.3 ms}
    wave: {type: current, to: [squid, adex], amplitude: = 2e-10 * sin(200 * t)}
    few: {type: poisson, to: lif, receptor: d, rate: 4 kHz, weight: 0.2 mV}
    many: {type: poisson, to: adex, rate: = 3e6 * t, weight: 0.5 pA}
  probes:
    own: {population: own, index: 140, variables: [v, x, r]}
    chaotic: {population: chaotic, index: 3, variables: [v, u]}
)";

void check_same(const Outcome& a, const Outcome& b) {
    for (const Result& result : a.summary.results) {
        INFO(result.name);
        CHECK(b.result(result.name) == result.value);
        CHECK((!result.name.ends_with("spike_count") || result.value > 0));
    }
    for (const auto& [name, curve] : a.findings.curves) {
        INFO(name);
        CHECK(largest_difference(curve.values, b.curve(name).values) == 0);
    }
    CHECK((a.tables == b.tables));
    CHECK(largest_difference(a.field("v"), b.field("v")) == 0);
    CHECK(b.summary.warnings.empty());
}

} // namespace

TEST_CASE("A network of every kind gives the same bits on 1 and 3 threads") {
    check_same(outcome_of(everything), outcome_of(everything, {}, {Backend::cpu, 3}));
}

TEST_CASE("How often the weights are looked at, and what is recorded, changes no result") {
    const Outcome often = outcome_of(everything, {"output.fields.every=7 steps"});
    const Outcome seldom = outcome_of(everything, {"output.fields.every=1 s", "model.record_spikes=none"});
    CHECK((often.tables == seldom.tables));
    for (const Result& result : often.summary.results) {
        CHECK(seldom.result(result.name) == result.value);
    }
}

TEST_CASE("A network of every kind gives the same bits on the GPU, with its equations interpreted or compiled",
          "[gpu]") {
    if (has_gpu()) {
        const Overrides overrides{GENERATE("precision=single", "precision=double"),
                                  GENERATE("time.end=150 ms", "time.end=5 s")};
        check_same(outcome_of(everything, overrides, {Backend::cpu, 2}),
                   outcome_of(everything, overrides, {Backend::cuda}));
    }
}

#ifdef LOCKSTEP_WITH_CUDA
TEST_CASE("Custom equations compile for a GPU, which needs none") {
    using namespace neurons;
    Reading reading(parse_yaml({"test.yaml", everything}), {});
    Settings settings;
    model_keys().read(*reading.document().find("model"), settings, reading);
    Setup setup{settings};
    setup.run.end.time = GENERATE(0.15, 5.0);
    prepare_setup(setup, reading);
    reading.throw_if_errors();
    REQUIRE(is_worth_compiling(setup) == (setup.run.end.time > 1));
    try {
        CHECK((!is_worth_compiling(setup) ||
               !compile_kernel(repertoire_source(setup, feature::custom), Precision::float32, 75).empty()));
    } catch (const RunFailure& failure) {
        CHECK_HOLDS(failure.what(), "was not found"); // a toolkit may lack NVRTC
    }
}
#endif

} // namespace lockstep::test
