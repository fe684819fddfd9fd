#include "tests/physics/josephson/scenarios.hpp"

namespace lockstep::test {
namespace {

double step_of(const char* scenario, const Overrides& overrides) {
    return plan_of(scenario, overrides).problem->estimate().step;
}

} // namespace

TEST_CASE("The automatic step of a junction follows each of its rules") {
    const std::string overdamped = "model.junction.damping=overdamped";
    const std::string iv = "model.experiment={type: iv, currents: [1, -4]}";
    CHECK(step_of(quick_escape, {}) == 0.25);
    CHECK(step_of(quick_escape, {"model.junction.damping=8"}) == 1.0 / 8);
    CHECK(step_of(quick_escape, {"model.junction.harmonics.h={order: 3, amplitude: -1}"}) == 0.125);
    CHECK(step_of(quick_escape, {overdamped}) == Approx(0.1 / 1.8));
    CHECK(step_of(quick_escape, {overdamped, "model.bias.ramp=1e-3"}) == Approx(0.1 / 2));
    CHECK(step_of(quick_escape, {overdamped, "model.junction.temperature=2"}) == Approx(0.005));
    CHECK(step_of(quick_escape, {overdamped, "model.noise.n={type: coloured, std: 0.4, correlation_time: 9}"}) ==
          Approx(0.1 / 3));
    CHECK(step_of(quick_escape, {"model.noise.n={type: coloured, std: 0.1, correlation_time: 0.8}"}) == Approx(0.1));
    CHECK(step_of(quick_escape, {"model.signals.s={type: sine, amplitude: 1, frequency: 0.5}"}) == Approx(2.0 / 64));
    CHECK(step_of(quick_escape, {"model.signals.s={type: pulse, amplitude: 1, at: 9, width: 0.4}"}) == Approx(0.05));
    CHECK(step_of(quick_escape, {"model.bias=null", iv}) == Approx(0.5 / 8));
    CHECK(step_of(quick_escape, {"model.bias=null", iv, "time.step=0.06",
                                 "model.signals.s={type: sine, amplitude: 0, frequency: 0.25}"}) == Approx(4.0 / 67));
    // The time unit over g is R C.
    CHECK(
        step_of(physical_junction, {"model.junction.gap={voltage: 2 mV, width: 0.1 mV, subgap_resistance: 1 kohm}"}) ==
        Approx(60 * 0.3e-12 / 80));
}

TEST_CASE("A junction's scenario is refused where its keys do not go together") {
    const std::string flux = "model.experiment.method=forward_flux";
    const std::string cold = "model.junction.temperature=0.01";
    const auto [overrides, message] = GENERATE_COPY(table<Overrides, std::string>({
        {{"time.end=5 s"}, "time.end: expected a plain number"},
        {{"model.bias.current=1 uA"}, "model.bias.current: expected a plain number"},
        {{"time.step=1.1"}, "it must be at most 1"},
        {{"model.junction.temperature=0"}, "the run may never end"},
        {{"model.experiment={type: iv, currents: [1]}"}, "takes its biases from experiment.currents"},
        {{"model.bias=null", "model.experiment={type: iv, currents: [1]}", "time.end=5"},
         "decides by itself when it ends"},
        {{"model.experiment={type: detection, signal: s}"}, "time.end: this key is missing"},
        {{"model.experiment={type: detection, signal: s}", "time.end=5"}, "there is no signal \"s\""},
        {{"model.experiment={type: retrapping, stop: {type: phase}}"}, "expected one of voltage"},
        {{"model.experiment={type: retrapping, stop: {level: 1, window: 9}}", "model.bias.ramp=1e-3"},
         "moves away from zero"},
        {{"model.experiment.stop.upper=0.5 rad"}, "not between lower and upper"},
        {{"model.signals.s={type: photon, frequency: 1, at: 1, width: 1}"}, "a photon needs a physical junction"},
        {{"model.signals.s={type: formula, current: = log(5 - t)}", "time.end=9"}, "the formula comes to"},
        {{"model.traces=257"}, "there are only 256 trajectories"},
        {{flux}, "needs a barrier between 5 and 500 kB T"},
        {{flux, cold, "model.signals.s={type: sine, amplitude: 0, frequency: 1}"}, "no signals and no added noise"},
        {{flux, cold, "model.bias.ramp=1e-4"}, "forward flux needs 10"},
        {{flux, cold, "model.experiment.stop.lower=0.7 rad"}, "a threshold lies only"},
        {{"model.junction.temperature=0", "model.bias.current=1"}, "the run may never end"},
        {{"model.scan={bias.current: [0.7]}", "model.bias.current=0.6"}, "this would have no effect"},
        {{"model.signals={}", "model.scan={signals.s.amplitude: [1]}"}, "no such name under model.signals"},
        {{"model.scan={junction.dampng: [1]}"}, "did you mean \"damping\""},
        {{"model.scan={junction.damping: [1, -2]}"}, "must be above 0, but it is -2"},
        {{"model.scan={junction.damping: [1, overdamped]}"}, "a scan takes numbers only"},
        {{"model.scan={bias.current: [0], bias.ramp: [0], trajectories: [1]}"}, "one or two keys"},
        {{"model.scan={junction.temperature: [0.1, 0]}"}, "at junction.temperature = 0: with no noise"},
    }));
    CHECK_HOLDS(errors_of(quick_escape, overrides), message);
}

TEST_CASE("A physical junction needs units, and a gap needs a capacitance") {
    CHECK_HOLDS(errors_of(physical_junction, {"model.bias.current=0.5"}), "expected a current");
    CHECK_HOLDS(errors_of(physical_junction, {"model.noise.n={type: levy, index: 1, scale: 1}"}),
                "needs a normalised junction");
    CHECK_HOLDS(
        errors_of(physical_junction, {"model.junction.capacitance=0",
                                      "model.junction.gap={voltage: 2 mV, width: 0.1 mV, subgap_resistance: 1 kohm}"}),
        "a gap needs a capacitance");
}

TEST_CASE("A waveform whose times do not rise, or that has a NaN, is refused with its line") {
    const Scratch scratch;
    const auto errors_with = [&](const std::string& text) {
        return errors_of(physical_junction,
                         {"model.signals.s={type: table, file: " + scratch.write("w.csv", text) + "}"});
    };
    CHECK(errors_with("t,i [nA]\n0,1\n1e-10,2\n").empty());
    CHECK_HOLDS(errors_with("t,i [nA]\n0,1\n1e-10,2\n1e-10,3\n"), "w.csv:4: column 1 must rise");
    CHECK_HOLDS(errors_with("t,i [nA]\n0,1\n1e-10,NaN\n"), "w.csv:3: expected a number");
    CHECK_HOLDS(errors_with("t,i\n0,1\n1e-10,2\n"), "column 2 has no unit");
}

TEST_CASE("A junction's scenario warns where the answer may not be what is wanted") {
    CHECK(warnings_of(physical_junction).empty());
    CHECK_HOLDS(warnings_of(physical_junction, {"model.junction.temperature=20 mK"}),
                "under the crossover temperature of 0.327 K");
    CHECK_HOLDS(warnings_of(quick_escape, {"model.bias.ramp=1e-4"}), "the ramp starts at a barrier of 2.4 kB T");
    CHECK_HOLDS(warnings_of(quick_escape,
                            {"time.end=50", "model.signals.s={type: formula, current: = exp(-500 * (t - 10.1)^2)}"}),
                "too fast");
    CHECK(warnings_of(quick_escape,
                      {"time.end=50", "model.signals.s={type: formula, current: = 0.1 * (t > 10 && t < 20)}"})
              .empty());
    CHECK_HOLDS(warnings_of(quick_escape, {"model.experiment.stop={type: voltage, level: 5, window: 9}"}),
                "above the 1.6 of a running junction");
    CHECK_HOLDS(warnings_of(quick_escape, {"model.bias=null", "model.junction.damping=100",
                                           "model.experiment={type: iv, currents: [1.1]}"}),
                "under 100 slips");
    CHECK_HOLDS(warnings_of(quick_escape, {"model.junction.temperature=0.005"}), "method: forward_flux");
    CHECK_HOLDS(
        warnings_of(quick_escape, {"time.end=50", "model.signals.s={type: formula, current: = 0.1 * sin(5 * t)}"}),
        "too fast to be followed");
    CHECK_HOLDS(
        warnings_of(quick_escape, {"time.end=50", "model.signals.s={type: pulse, amplitude: 1, at: 900, width: 9}"}),
        "not on at any time");
    CHECK_HOLDS(warnings_of(quick_escape, {"model.bias.current=0", "model.experiment.method=forward_flux"}),
                "the other side adds about 100 %");
}

TEST_CASE("A default discard that is too short for a tunnel junction's well is warned of") {
    const std::string tunnel = R"(
physics: josephson
time: {end: 1 us}
model:
  junction: {critical_current: 10 uA, resistance: 60 ohm, capacitance: 0.3 pF, temperature: 4.2 K,
             gap: {voltage: 2.8 mV, width: 0.1 mV, subgap_resistance: 3 kohm}}
  bias: {current: 8.5 uA}
  trajectories: 16
  experiment: {type: escape}
)";
    CHECK_HOLDS(warnings_of(tunnel), "takes 900 ps to relax"); // RC
    CHECK(warnings_of(tunnel, {"model.experiment.discard=9 ns"}).empty());
}

} // namespace lockstep::test
