#include "engine/compute/philox.hpp"
#include "engine/run/reductions.hpp"
#include "tests/physics/josephson/scenarios.hpp"

namespace lockstep::test {
namespace {

using maths::pi;
using reductions::value_at;

double largest_error(const Curve& curve, const std::function<double(double)>& exact) {
    double largest = 0;
    for (std::size_t index = 0; index < curve.values.size(); ++index) {
        largest = std::max(largest, std::abs(curve.values[index] - exact(curve.abscissae[index])));
    }
    return curve.values.size() > 100 ? largest : maths::not_a_number;
}

Curve current_with(const std::string& signal, const Overrides& more = {}) {
    return outcome_of(quiet_junction, Overrides{"model.signals.s=" + signal} + more).curve("traces.0.current");
}

/// One of each kind of kernel, and of each term.
const std::vector<Overrides>& varied_runs() {
    static const std::vector<Overrides> runs{
        {},
        {"model.junction.damping=overdamped", "time.end=60"},
        {"model.experiment.stop={type: voltage, level: 0.5, window: 7}"},
        {"model.junction.harmonics.h={order: 3, amplitude: 0.05, phase: 1 rad}",
         "model.initial.phase={normal: {mean: 1 rad, std: 0.1 rad}}"},
        {"model.noise={a: {type: coloured, std: 0.1, correlation_time: 3}, b: {type: levy, index: 1.2, scale: 0.01}}",
         "model.signals={s: {type: sine, amplitude: 0.05, frequency: 0.05, phase: {uniform: [0, 6 rad]}},"
         "p: {type: pulse, amplitude: 0.1, at: 30, width: 4}, f: {type: formula, current: = 1e-4 * t}}"},
        {"model.bias=null", "model.trajectories=9",
         "model.experiment={type: iv, order: up_down, currents: [0.5, 1.5], settle: 3, average: 50}"},
    };
    return runs;
}

void check_same(const Outcome& first, const Outcome& second) {
    REQUIRE(first.summary.results.size() == second.summary.results.size());
    for (const Result& result : first.summary.results) {
        INFO(result.name);
        CHECK(second.result(result.name) == result.value);
    }
    CHECK(first.tables == second.tables);
    CHECK(first.curve("iv.return").values == second.curve("iv.return").values);
}

void check_that_watching_changes_nothing(Backend backend) {
    for (const char* precision : {"precision=single", "precision=double"}) {
        for (const Overrides& run : varied_runs()) {
            const Overrides plain = run + Overrides{precision};
            const Outcome unwatched = outcome_of(quick_escape, plain, {backend, 2});
            check_same(unwatched, outcome_of(quick_escape, plain + Overrides{"model.traces=5"}, {backend, 3}));
            check_same(unwatched,
                       outcome_of(quick_escape, plain + Overrides{"output.fields.names=[density]"}, {backend, 1}));
        }
    }
}

} // namespace

TEST_CASE("A junction follows the stated step and random stream, as coded plainly") {
    const Outcome outcome = outcome_of(quick_escape, {"precision=double", "seed=7", "model.traces=3", "time.steps=12",
                                                      "output.series.every=1 steps", "model.bias.ramp=0.01",
                                                      "model.scan={bias.current: [0.8]}"});
    constexpr double step = 0.25;
    constexpr double a = 0.5 * step / 2;
    double phase = std::asin(0.8);
    double velocity = 0;
    for (std::uint32_t index = 0; index < 12; ++index) {
        const PhiloxWords words = philox({index / 4, 0, 2, 0}, 7);
        const double angle = 2 * pi * unit_interval(words[(index & 2) + 1]);
        const double normal = std::sqrt(-2 * std::log(unit_interval(words[index & 2]))) *
                              (index % 2 == 0 ? std::cos(angle) : std::sin(angle));
        const double u = velocity + step / 2 * (0.8 + 0.01 * step * index - std::sin(phase));
        const double w = u - 2 * a / (1 + a) * u + normal * std::sqrt(2 * 0.5 * 0.07 * step) / (1 + a);
        phase += step / 2 * (u + w);
        velocity = w + step / 2 * (0.8 + 0.01 * step * (index + 1) - std::sin(phase));
        CHECK(outcome.curve("traces.2.phase").values.at(index + 1) == Approx(phase).margin(1e-6));
        CHECK(outcome.curve("traces.2.voltage").values.at(index + 1) == Approx(velocity).margin(1e-6));
    }
}

TEST_CASE("Small swings decay as those of a damped oscillator, with an error of second order") {
    const auto error_at = [](const char* step) {
        const double frequency = std::sqrt(1 - 0.01);
        return largest_error(outcome_of(quiet_junction, {"model.initial.voltage=1e-4", step}).curve("traces.0.phase"),
                             [&](double t) { return 1e-4 / frequency * std::exp(-0.1 * t) * std::sin(frequency * t); });
    };
    CHECK(error_at("time.step=0.05") < 1e-7);
    CHECK(error_at("time.step=0.1") / error_at("time.step=0.05") == Approx(4).margin(0.05));
}

TEST_CASE("Each signal has its shape, and stops at its ends") {
    CHECK(largest_error(current_with("{type: sine, amplitude: 0.1, frequency: 0.07, phase: 1 rad}"),
                        [](double t) { return 0.1 * std::sin(2 * pi * 0.07 * t + 1); }) < 1e-14);
    CHECK(largest_error(current_with("{type: pulse, amplitude: 0.1, at: 9, width: 2}"),
                        [](double t) { return 0.1 * std::exp(-(t - 9) * (t - 9) / 8); }) < 1e-14);
    CHECK(largest_error(current_with("{type: formula, current: = 0.01 * sqrt(40 - t), from: 5.025, to: 60}"),
                        [](double t) { return t > 5.025 ? 0.01 * std::sqrt(std::abs(40 - t)) : 0; }) < 1e-8);
    const Curve cut = current_with("{type: sine, amplitude: 0.1, frequency: 0.07, from: 3, to: 17}");
    CHECK(reductions::range(reductions::window(cut, 17.05, 40)) == 0);
    CHECK(value_at(cut, 2.95) == 0);
    CHECK(value_at(cut, 16.9) == Approx(0.1 * std::sin(2 * pi * 0.07 * 16.9)));
}

TEST_CASE("A square pulse gives its whole charge, wherever its edges fall between steps") {
    // A pulse of the area 1e-6 moves a free phase by that much. Its decay is exp(-t), from the middle of the pulse.
    const Outcome outcome = outcome_of(
        quiet_junction,
        {"model.junction.damping=overdamped", "time={end: 3, step: 0.01}",
         "model.signals.s={type: pulse, shape: square, amplitude: = 1e-6 / 0.085, at: 1.0013, width: 0.085}"});
    CHECK(reductions::final(outcome.curve("traces.0.phase")) == Approx(1e-6 * std::exp(1.0013 - 3)).epsilon(2e-3));
}

TEST_CASE("A table is a broken line, with its delay and scale, and 0 outside") {
    const Scratch scratch;
    const std::string file = scratch.write("w.csv", "t,unused,i\n0,9,0.1\n1,9,0.3\n1.5,9,0\n10,9,0.17\n");
    const Curve uneven = current_with("{type: table, column: i, delay: 2, scale: -0.5, file: " + file + "}");
    for (const auto& [time, current] : {std::pair{1.9, 0.0}, {2.5, -0.1}, {3.25, -0.075}, {8.5, -0.05}, {12.1, 0.0}}) {
        CHECK(value_at(uneven, time) == Approx(current).margin(1e-12));
    }
    const Curve bare = current_with("{type: table, interval: 4, file: " + scratch.write("w.txt", "0.1 0.2 0") + "}");
    CHECK(value_at(bare, 0) == Approx(0.1));
    CHECK(value_at(bare, 7) == Approx(0.05));
}

TEST_CASE("A photon carries the energy of its quanta") {
    const Outcome outcome = outcome_of(
        physical_junction, {"model.bias=null", "model.traces=2", "output.series.every=1 steps",
                            "model.signals.p={type: photon, frequency: 20 GHz, at: 0.5 ns, width: 80 ps, count: 7}"});
    const Curve& current = outcome.curve("traces.0.current");
    CHECK(50 * maths::square(reductions::rms(current)) * current.abscissae.back() ==
          Approx(7 * 6.62607015e-34 * 20e9).epsilon(1e-4));
    CHECK(current.values != outcome.curve("traces.1.current").values);
}

TEST_CASE("Coloured noise is stationary from the start, and has its correlation time") {
    const Outcome outcome = outcome_of(
        quiet_junction, {"model.noise.n={type: coloured, std: 0.02, correlation_time: 3}", "model.traces=1024",
                         "model.trajectories=1024", "time.end=3", "output.series.every=3"});
    std::array<double, 3> sums{};
    for (int trace = 0; trace < 1024; ++trace) {
        const auto& values = outcome.curve("traces." + std::to_string(trace) + ".current").values;
        sums = {sums[0] + values.at(0) * values[0], sums[1] + values.at(1) * values[1],
                sums[2] + values[0] * values[1]};
    }
    CHECK(std::sqrt(sums[0] / 1024) == Approx(0.02).epsilon(0.07));
    CHECK(std::sqrt(sums[1] / 1024) == Approx(0.02).epsilon(0.07));
    CHECK(sums[2] / sums[0] == Approx(std::exp(-1)).margin(0.09));
}

TEST_CASE("Across a gap the noise follows the conductance") {
    // The thermal voltage of 14 uV spans a gap across which the conductance grows tenfold. With loss and noise
    // taken at the start of a step, the stationary density is that of Maxwell over the conductance.
    const Outcome outcome =
        outcome_of(physical_junction, {"model.bias=null", "model.trajectories=1", "model.traces=1", "time.end=100 ns",
                                       "model.junction.gap={voltage: 12 uV, width: 8 uV, subgap_resistance: 600 ohm}"});
    double weights = 0;
    double squares = 0;
    for (int step = 0; step < 1000; ++step) {
        const double voltage = (step + 0.5) * 1e-7;
        const double conductance = 1 + 9 * std::clamp((voltage - 8e-6) / 8e-6, 0.0, 1.0);
        const double weight = std::exp(-0.3e-12 * voltage * voltage / (2 * 1.380649e-23 * 4.2)) / conductance;
        weights += weight;
        squares += weight * voltage * voltage;
    }
    CHECK(reductions::rms(outcome.curve("traces.0.voltage")) == Approx(std::sqrt(squares / weights)).epsilon(0.04));
}

TEST_CASE("In single precision a slow ramp moves, and a long run keeps its phase") {
    // The bias rises by 2.5e-9 a step, and passes Ic after 400,000 steps.
    const Outcome ramp = outcome_of(quick_escape, {"model.junction.temperature=0", "model.trajectories=1",
                                                   "model.bias={current: 0.999, ramp: 1e-8}"});
    CHECK(ramp.result("switching.mean") == Approx(1).margin(2e-5));
    const Outcome running = outcome_of(
        quick_escape, {"model.junction={type: normalised, damping: overdamped, temperature: 0}", "model.bias=null",
                       "model.trajectories=1", "model.experiment={type: iv, currents: [5], average: 20000}"});
    CHECK(running.curve("iv.voltage").values.at(0) == Approx(std::sqrt(24)).epsilon(2e-4));
}

TEST_CASE("Single precision keeps the voltage at very weak damping, and the creep at very strong damping") {
    const Outcome weak =
        outcome_of(quick_escape, {"model.junction={type: normalised, damping: 0.003, temperature: 0}",
                                  "model.bias=null", "model.trajectories=1",
                                  "model.experiment={type: iv, currents: [1.1, 1.7], settle: 5000, average: 100}"});
    CHECK(largest_difference(weak.curve("iv.voltage").values, {1.1 / 0.003, 1.7 / 0.003}) < 1e-4 / 0.003);
    // Near its top the phase moves by (i - 1) / g^2 = 1e-8 a step.
    const Outcome strong =
        outcome_of(quiet_junction, {"precision=single", "model.junction.damping=1000", "model.bias.current=1.01",
                                    "time={end: 100}", "model.initial.phase=90 deg", "output.series.every=100"});
    CHECK(reductions::range(strong.curve("traces.0.phase")) == Approx(0.01 * 100 / 1000).epsilon(1e-3));
}

TEST_CASE("Levy noise of index 2 is thermal noise, also with inertia") {
    const Overrides common{"model.junction.damping=3", "model.trajectories=2048"};
    const Outcome thermal = outcome_of(quick_escape, common);
    const Outcome levy =
        outcome_of(quick_escape, common + Overrides{"model.junction.temperature=0",
                                                    "model.noise.n={type: levy, index: 2, scale: = sqrt(3 * 0.07)}"});
    CHECK(levy.result("rate") == Approx(thermal.result("rate")).margin(5 * thermal.result("rate.error")));
}

TEST_CASE("A formula lasts to the end of an I-V curve whose legs are rounded up") {
    const Curve current =
        current_with("{type: formula, current: = 0.1 * sin(t)}",
                     {"time.end=null", "model.experiment={type: iv, order: up_down, settle: 1.001, average: 1.001,"
                                       "currents: {from: 0, to: 0, count: 20}}"});
    CHECK(largest_error(current, [](double t) { return 0.1 * std::sin(t); }) < 1e-12);
}

TEST_CASE("A retrapping ramp ends even if the junction is never trapped") {
    const Outcome outcome =
        outcome_of(quick_escape, {"model.junction={type: normalised, damping: 0.1, temperature: 0}",
                                  "model.bias={current: 1, ramp: -0.01}", "model.trajectories=1",
                                  "model.experiment={type: retrapping, stop: {level: 0.01, window: 100}}"});
    CHECK(outcome.result("censored") == 1);
}

TEST_CASE("The density counts each live trajectory in its cell") {
    const Outcome outcome = outcome_of(quick_escape, {"time.end=100", "output.fields={every: 50, names: [density]}"});
    REQUIRE(outcome.frames.size() == 3);
    const auto start = outcome.field("density", 0);
    CHECK(start.at(128 * 256 + int((std::asin(0.8) / (2 * pi) + 0.5) * 256)) == 256);
    const auto last = outcome.field("density");
    CHECK(std::accumulate(last.begin(), last.end(), 0.0) == outcome.result("censored"));
    CHECK(outcome.frames[2].axes[1].spacing == Approx(2 * 2 * 0.8 / 0.5 / 256));
}

TEST_CASE("A falling ramp mirrors a rising one") {
    const Overrides rising{"model.junction.temperature=0.02", "model.trajectories=2048",
                           "model.bias={current: 0.6, ramp: 1e-3}"};
    const Overrides by_flux{"model.bias.ramp=1e-10", "model.junction.temperature=0.01",
                            "model.experiment.method=forward_flux"};
    const bool is_direct = GENERATE(true, false);
    const Overrides up = is_direct ? rising : rising + by_flux;
    const Outcome first = outcome_of(quick_escape, up);
    const Outcome second =
        outcome_of(quick_escape, up + Overrides{"model.bias.current=-0.6",
                                                is_direct ? "model.bias.ramp=-1e-3" : "model.bias.ramp=-1e-10"});
    for (const std::string name : {"switching.mean", "switching.median", "switching.skewness"}) {
        CHECK(second.result(name) == Approx(-first.result(name)).margin(5 * first.result(name + ".error")));
    }
    const Curve& cdf = second.curve("switching.cdf");
    CHECK(cdf.values.size() == 1001);
    CHECK(std::is_sorted(cdf.abscissae.begin(), cdf.abscissae.end()));
    CHECK(value_at(cdf, second.result("switching.median")) == Approx(0.5).margin(0.005));
    const Curve& pdf = second.curve("switching.pdf");
    CHECK(std::accumulate(pdf.values.begin(), pdf.values.end(), 0.0) * (pdf.abscissae[1] - pdf.abscissae[0]) ==
          Approx(1).epsilon(1e-3));
}

TEST_CASE("Forward flux gives the rate of a direct run, with either kind of level and with a harmonic") {
    const Overrides common{
        GENERATE("model.junction.damping=0.2", "model.junction.damping=2", "model.junction.damping=overdamped"),
        "model.junction.temperature=0.045", "model.junction.harmonics.h={order: 2, amplitude: 0.15, phase: -2 rad}"};
    const Outcome direct = outcome_of(quick_escape, common + Overrides{"model.trajectories=1024"}, {Backend::cpu, 2});
    const Outcome flux =
        outcome_of(quick_escape, common + Overrides{"model.trajectories=16384", "model.experiment.method=forward_flux"},
                   {Backend::cpu, 2});
    CHECK(flux.result("rate") ==
          Approx(direct.result("rate")).margin(4 * std::hypot(flux.result("rate.error"), direct.result("rate.error"))));
    CHECK(flux.result("rate.error") < 0.05 * flux.result("rate"));
    CHECK(flux.curve("flux.probability").abscissae.back() == flux.result("barrier"));
}

TEST_CASE("On the gap the voltage has an error of second order") {
    const auto voltage_at = [](const std::string& step) {
        const Outcome outcome = outcome_of(
            physical_junction,
            {"precision=double", "time={step: " + step + "}", "model.bias=null", "model.trajectories=1",
             "model.junction={critical_current: 100 uA, resistance: 16 ohm, capacitance: 0.07 pF, temperature: 0}",
             "model.junction.gap={voltage: 2.8 mV, width: 0.1 mV, subgap_resistance: 160 ohm}",
             "model.experiment={type: iv, currents: [151 uA], settle: 0.1 ns, average: 1 ns}"});
        return outcome.curve("iv.voltage").values.at(0);
    };
    CHECK(voltage_at("10 fs") == Approx(2.8866e-3).margin(1e-6)); // from the ODE solver of the case tunnel_iv
    CHECK((voltage_at("10 fs") - voltage_at("5 fs")) / (voltage_at("5 fs") - voltage_at("2.5 fs")) ==
          Approx(4).margin(1));
}

TEST_CASE("A tunnel junction starts to retrap from its running state") {
    const Outcome outcome = outcome_of(
        physical_junction,
        {"model.junction.gap={voltage: 2.8 mV, width: 0.5 mV, subgap_resistance: 600 ohm}", "model.bias.current=2 uA",
         "model.traces=1", "model.experiment={type: retrapping, stop: {level: 0.1 mV, window: 0.1 ns}}"});
    CHECK(outcome.curve("traces.0.voltage").values.at(0) == Approx(2e-6 * 600));
    CHECK(outcome.result("events") == 0);
}

TEST_CASE("A trajectory depends on neither the ensemble's size nor the other points") {
    const auto few = event_times(outcome_of(quick_escape, {"model.trajectories=100"}));
    const Outcome many = outcome_of(quick_escape, {"model.trajectories=1000", "model.scan={bias.current: [0.8, 0.8]}"},
                                    {Backend::cpu, 3});
    CHECK(few == std::vector(event_times(many, "points.0.events").begin(),
                             event_times(many, "points.0.events").begin() + 100));
    CHECK(event_times(many, "points.0.events") != event_times(many, "points.1.events"));
}

TEST_CASE("Traces, the density and the thread count change no result") {
    check_that_watching_changes_nothing(Backend::cpu);
}

TEST_CASE("On the GPU traces and the density change no result", "[gpu]") {
    if (has_gpu()) {
        check_that_watching_changes_nothing(Backend::cuda);
    }
}

TEST_CASE("In double precision each kernel of the GPU gives the CPU's bits", "[gpu]") {
    if (has_gpu()) {
        auto runs = varied_runs();
        runs.push_back({"model.junction.temperature=0.02", "model.experiment.method=forward_flux",
                        "model.scan={junction.damping: [0.1, 3]}"});
        runs.push_back({"model.junction={type: normalised, damping: overdamped, temperature: 0.02}",
                        "model.experiment.method=forward_flux"});
        runs.push_back({"model.trajectories=300000", "time.end=20"}); // more than there are lanes
        for (const Overrides& run : runs) {
            const Overrides in_double = run + Overrides{"precision=double"};
            check_same(outcome_of(quick_escape, in_double), outcome_of(quick_escape, in_double, {Backend::cuda}));
        }
    }
}

} // namespace lockstep::test
