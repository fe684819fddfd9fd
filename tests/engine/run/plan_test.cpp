// The engine's own keys, tried on a module whose outputs are known exactly.
#include "engine/run/overrides.hpp"
#include "engine/run/parameters.hpp"
#include "engine/scenario/text.hpp"
#include "engine/scenario/yaml.hpp"
#include "tests/support/support.hpp"

namespace lockstep::test {
namespace {

/// Gives the series `ramp` = 2 t at t = 0, 1, ... and the result `ten`.
class Ramp final : public Problem, public Simulation {
public:
    [[nodiscard]] Outputs outputs() const override {
        return {{}, {{{"time", "s"}, {{"ramp", "m"}}}}, {}, {{"ten", "m"}, {"never", "m"}, {"level", "dBm"}}, {}};
    }
    [[nodiscard]] Memory memory(Backend /*backend*/, const RunSettings& /*settings*/) const override { return {}; }
    void prepare(const RunSettings& settings, Reading& /*reading*/) override { end_ = settings.end; }
    [[nodiscard]] Estimate estimate() const override { return {1, 0, 1, {}}; }
    [[nodiscard]] std::unique_ptr<Simulation> start(const Execution& /*execution*/) const override {
        return std::make_unique<Ramp>(*this);
    }

    [[nodiscard]] Progress progress() const override { return {now_, end_.share_reached(now_), end_.is_reached(now_)}; }
    void advance() override { now_ = {now_.time + 1, now_.steps + 1}; }
    void publish(Sink& sink) override { sink.samples(0, {now_.time, 2 * now_.time}); }
    void finish(Sink& sink) override {
        sink.result("ten", 10);
        sink.result("never", maths::not_a_number);
        sink.result("level", -80);
    }
    void state(Archive& /*archive*/) override {}
    [[nodiscard]] std::size_t allocated_bytes() const override { return 0; }

private:
    Span end_;
    Instant now_;
};

Outcome run_ramp(const std::string& rest, const Overrides& overrides = {}) {
    Module module;
    module.name = "ramp";
    module.read = [](Node&, Reading&) { return std::make_unique<Ramp>(); };
    const std::vector modules{module};
    Node document = parse_yaml(
        {"s.yaml", "physics: Ramp\nmodel:\nparameters: {a: 50 cm, b: = 4 * a}\ntime: {end: = 2 * b}\n" + rest});
    apply_overrides(document, overrides);
    Reading reading(document, {});
    return outcome_of(read_plan(reading, modules, {Backend::cpu, 1}));
}

bool passes(const std::string& expectation) {
    return run_ramp("measure: {ratio: = ten / 1000}\nexpect: [" + expectation + "]").summary.verdicts.at(0).passed;
}

} // namespace

TEST_CASE("Each kind of measure gives its value and unit") {
    const Outcome outcome = run_ramp(R"(measure:
  mean: {mean: ramp, from: 1 s, to: 2500 ms}
  std: {std: ramp, to: 1 s}
  rms: {rms: ramp, to: 1 s}
  min: {min: ramp, from: = a}
  max: {max: ramp}
  range: {range: ramp, from: 3 s}
  final: {final: ramp, to: 2 s}
  value: {value: ramp, at: 1.25 s}
  slope: {slope: ramp}
  growth: {growth_rate: ramp, from: 1 s, to: 2 s}
  crossing: {crossing: ramp, level: 300 cm}
  peak: {time_of_max: ramp}
  sum: = max + ten * b
  undefined: = max(0, never))");
    std::string found;
    for (const Result& result : outcome.summary.results) {
        found += result.name + " " + std::to_string(result.value).substr(0, 4) + " " + result.unit + ", ";
    }
    CHECK(found ==
          "ten 10.0 m, level -80. dBm, mean 3.50 m, std 1.00 m, rms 1.41 m, min 1.00 m, max 8.00 m, range 2.00 m, "
          "final 4.00 m, value 2.50 m, slope 2.00 m/s, growth 0.69 1/s, crossing 1.50 s, peak 4.00 s, sum 28.0 , ");
    CHECK_HOLDS(joined(outcome.summary.warnings, "\n"), "measure.undefined");
}

TEST_CASE("An expectation passes just inside its tolerance, and misses just outside") {
    const std::vector<std::array<const char*, 3>> cases{
        {"{result: ten, value: 9.5 m, within: X}", "5.3 %", "5.2 %"},
        {"{result: ten, value: 9.5 m, within: X}", "50 cm", "49 cm"},
        {"{result: ten, min: X}", "10 m", "10.01 m"},
        {"{result: ten, min: 0, max: X}", "= 5 * b", "9.99 m"},
        {"{result: ratio, value: X, within: 1 mm}", "10 mm", "10 cm"},
        {"{result: level, value: -81 dBm, within: X}", "1 dB", "0.9 dB"},
        {"{curve: ramp, points: [[500 ms, 2 m], [3 s, 7 m]], rms_within: X}", "21 %", "19 %"},
        {"{curve: ramp, points: [[X, 8 m]], rms_within: 1 m}", "4 s", "4.01 s"}};
    for (const auto& [expectation, inside, outside] : cases) {
        INFO(expectation);
        CHECK(passes(replaced(expectation, "X", inside)));
        CHECK_FALSE(passes(replaced(expectation, "X", outside)));
    }
    CHECK_FALSE(passes("{result: never, min: -1 km}"));
}

TEST_CASE("A reference curve is read from a table in its own units") {
    const Scratch scratch;
    CHECK(passes(
        "{curve: ramp, rms_within: 1 um, data: " + scratch.write("d.csv", "t [ms],y [cm]\n500,100\n3000,600\n") + "}"));
}

TEST_CASE("Mistakes outside the model are all found before the run") {
    const std::string errors = refusal([] {
        run_ramp(R"(seed: -1
output: {series: {every: 1.5 steps}, feilds: none}
measure: {a1: {max: rmap}, a2: {mxa: ramp}, a3: {value: ramp}, ten: = 1, a4: = later, later: {max: ramp, from: 2 m}}
expect:
  - {result: tne, min: 0}
  - {result: ten, value: 1 m}
  - {result: ramp, min: 0}
  - {curve: ramp, data: absent.csv, rms_within: 1 %})",
                 {"time.step=0"});
    });
    for (const char* part : {"seed: must be at least 0", "every: expected a whole number", "\"fields\"?", "\"ramp\"?",
                             "\"max\"?", "a3.at: this key is missing", "already has a result", "unknown name \"later\"",
                             "later.from: expected a time", "\"ten\"?", "give either value and within",
                             "make a number of it", "absent.csv", "--set:1:11: time.step", "14 errors"}) {
        CHECK_HOLDS(errors, part);
    }
}

TEST_CASE("The length of a run is a time or a count, and --set may change which") {
    CHECK(run_ramp("").summary.now.steps == 4);
    CHECK(run_ramp("", {"time.steps=7"}).summary.now.steps == 7);
    CHECK(run_ramp("", {"parameters.a=1m"}).summary.now.steps == 8);
    CHECK_HOLDS(refusal([] { run_ramp("", {"time={end: 1 s, steps: 2}"}); }), "either end or steps");
    CHECK_HOLDS(refusal([] { run_ramp("", {"time=null"}); }), "time.end: this key is missing");
}

TEST_CASE("A parameter keeps its kind of unit through --set, and a percentage stays relative through a parameter") {
    CHECK_HOLDS(refusal([] { run_ramp("", {"parameters.a=1 s"}); }), "the unit is \"s\"");
    CHECK_HOLDS(joined(run_ramp("", {"parameters.a=1"}).summary.warnings, ""), "taken in SI");
    const Outcome outcome = run_ramp("expect: [{result: ten, value: 8 m, within: = b}]", {"parameters.b=25 %"});
    CHECK(outcome.summary.verdicts.at(0).within == 2);
}

TEST_CASE("A parameter is refused in a unit that formulas would see as another number") {
    const auto change = [](const std::string& before, const std::string& after) {
        Node document = parse_yaml({"s.yaml", "parameters: {p: " + before + "}"});
        apply_overrides(document, {"parameters.p=" + after});
        Reading reading(document, {});
        define_parameters(reading);
        return refusal([&] { reading.throw_if_errors(); });
    };
    CHECK_HOLDS(change("10 Hz", "600 rpm"), "formulas would see 600 rpm in rad/s");
    CHECK_HOLDS(change("3 GeV", "1 nJ"), "give it in GeV");
    CHECK_HOLDS(change("3 dBi", "30 m"), "the unit is \"m\"");
    CHECK(change("10 Hz", "1 kHz").empty());
    CHECK(change("43 dBm", "20 W").empty());
    CHECK(change("3 dBi", "1 dBd").empty());
}

TEST_CASE("A window that reaches past the samples gets a warning") {
    CHECK(run_ramp("measure: {m: {mean: ramp, to: 4 s}}").summary.warnings.empty());
    CHECK_HOLDS(joined(run_ramp("measure: {m: {mean: ramp, to: 9 s}}").summary.warnings, ""), "only from 0 s to 4 s");
}

TEST_CASE("A wrong parameter is reported once, and not again where it is used") {
    const std::string errors = refusal([] { run_ramp("", {"parameters.a=1 furlongs per"}); });
    CHECK_HOLDS(errors, "parameters.a");
    CHECK(errors.find("errors") == std::string::npos);
}

} // namespace lockstep::test
