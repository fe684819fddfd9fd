#include "engine/run/reductions.hpp"
#include "tests/physics/josephson/scenarios.hpp"

namespace lockstep::test {
namespace {

using Numbers = std::vector<double>;

double mean_of(const Numbers& values) {
    return std::accumulate(values.begin(), values.end(), 0.0) / double(values.size());
}

double deviation_of(const Numbers& values) {
    const double mean = mean_of(values);
    double squares = 0;
    for (const double value : values) {
        squares += maths::square(value - mean);
    }
    return std::sqrt(squares / double(values.size() - 1));
}

double median_of(Numbers values) {
    std::sort(values.begin(), values.end());
    return (values[(values.size() - 1) / 2] + values[values.size() / 2]) / 2;
}

Numbers without_group(const Numbers& values, std::size_t group) {
    Numbers rest;
    for (std::size_t index = 0; index < values.size(); ++index) {
        if (index % 32 != group) {
            rest.push_back(values[index]);
        }
    }
    return rest;
}

/// The jackknife as the textbooks give it. A group of 32 or more leaves nothing out.
void check_estimate(const Outcome& outcome, const std::string& name, std::size_t size,
                    const std::function<double(std::size_t)>& without) {
    Numbers left_out(std::min<std::size_t>(size, 32));
    for (std::size_t group = 0; group < left_out.size(); ++group) {
        left_out[group] = without(group);
    }
    const auto groups = double(left_out.size());
    INFO(name);
    CHECK(outcome.result(name) == Approx(without(32)).epsilon(1e-10));
    CHECK(outcome.result(name + ".error") ==
          Approx(deviation_of(left_out) * (groups - 1) / std::sqrt(groups)).epsilon(1e-8));
}

/// Pontryagin's mean time from the minimum to `stop`, for an overdamped junction that cannot escape backwards.
double mean_passage_time(double bias, double temperature, double stop) {
    constexpr int intervals = 20'000;
    const auto weight = [&](double phase) { return std::exp((std::cos(phase) + bias * phase) / temperature); };
    const double start = std::asin(bias);
    const double width = (stop - start) / intervals;
    double inner = 0;
    double outer = 0;
    for (int interval = -4 * intervals; interval < intervals; ++interval) {
        const double middle = start + (interval + 0.5) * width;
        outer += interval >= 0 ? (inner + weight(middle) * width / 2) / weight(middle) * width : 0;
        inner += weight(middle) * width;
    }
    return outer / temperature;
}

} // namespace

TEST_CASE("Over 200 seeds, about 68 % of the estimates lie within one error bar of the exact value") {
    const double exact = mean_passage_time(0.8, 0.2, 2.5);
    int within = 0;
    for (int seed = 1; seed <= 200; ++seed) {
        const Outcome outcome =
            outcome_of(quick_escape, {"seed=" + std::to_string(seed), "model.experiment.stop.upper=2.5 rad",
                                      "model.junction={type: normalised, damping: overdamped, temperature: 0.2}"});
        within +=
            std::abs(outcome.result("passage_time.mean") - exact) < outcome.result("passage_time.mean.error") ? 1 : 0;
    }
    CHECK(within == Approx(0.68 * 200).margin(3 * std::sqrt(200 * 0.68 * 0.32)));
}

TEST_CASE("The results and their errors are those of the table of events") {
    const std::size_t size = GENERATE(7, 100, 140001);
    const Outcome outcome =
        outcome_of(quick_escape, {"model.trajectories=" + std::to_string(size), "model.junction.temperature=0.2"},
                   {Backend::cpu, 2});
    const Numbers& times = event_times(outcome);
    check_estimate(outcome, "passage_time.mean", size,
                   [&](std::size_t group) { return mean_of(without_group(times, group)); });
    check_estimate(outcome, "passage_time.std", size,
                   [&](std::size_t group) { return deviation_of(without_group(times, group)); });
    check_estimate(outcome, "passage_time.median", size,
                   [&](std::size_t group) { return median_of(without_group(times, group)); });
    CHECK(outcome.result("steps_total") == std::accumulate(times.begin(), times.end(), 0.0) / 0.25);
    const Curve& survival = outcome.curve("survival");
    const auto alive =
        std::count_if(times.begin(), times.end(), [&](double time) { return time > survival.abscissae.at(217); });
    CHECK(survival.values[217] == Approx(double(alive) / double(size)));
}

TEST_CASE("Censored trajectories count in the rate, and take the means away") {
    const Outcome outcome = outcome_of(quick_escape, {"time.end=200", "model.experiment.discard=30"});
    const Numbers& times = event_times(outcome);
    const auto& sides = std::get<std::vector<std::int32_t>>(outcome.tables.at("events").at(3));
    check_estimate(outcome, "rate", times.size(), [&](std::size_t group) {
        double events = 0;
        double alive = 0;
        for (std::size_t index = 0; index < times.size(); ++index) {
            events += index % 32 != group && sides[index] != 0 && times[index] > 30 ? 1 : 0;
            alive += index % 32 != group ? std::max(times[index] - 30, 0.0) : 0;
        }
        return events / alive;
    });
    CHECK(outcome.result("censored") == double(std::count(sides.begin(), sides.end(), 0)));
    CHECK(outcome.result("censored") > 20);
    CHECK(std::isnan(outcome.result("passage_time.mean")));
    CHECK(outcome.result("passage_time.median") == median_of(times));
    CHECK_HOLDS(outcome.summary.warnings.at(0), "still alive at the end");
}

TEST_CASE("With no event the rate is 0 and has an upper bound, as has the probability") {
    const Outcome outcome =
        outcome_of(quick_escape, {"model.bias.current=0", "time.end=120", "model.trajectories=100"});
    CHECK(outcome.result("rate") == 0);
    CHECK(outcome.result("rate.high") == Approx(3.0 / (100 * (120 - 20))));
    CHECK(std::isnan(outcome.result("lifetime")));
    CHECK(outcome.result("probability.low") == 0);
    CHECK(outcome.result("probability.high") == Approx(0.036993).margin(1e-6)); // Wilson's, for 0 of 100
}

TEST_CASE("Without randomness one trajectory runs and errors are 0; one noisy trajectory has none") {
    const Outcome quiet =
        outcome_of(quick_escape, {"model.trajectories=null", "model.junction.temperature=0", "model.bias.current=1.5"});
    CHECK(quiet.result("events") == 1);
    CHECK(quiet.result("passage_time.mean.error") == 0);
    const Outcome noisy = outcome_of(quick_escape, {"model.trajectories=1"});
    CHECK(noisy.result("passage_time.mean") > 0);
    CHECK(std::isnan(noisy.result("passage_time.mean.error")));
    CHECK_HOLDS(noisy.summary.warnings.at(0), "one noisy trajectory has no error bar");
}

TEST_CASE("Histograms of events that fall on windows show no beat with the bins, and give the rate of escape") {
    // The ramp is so slow that the rate is that of the constant bias.
    const Overrides windows{"model.trajectories=32768",
                            "model.experiment={type: escape, bins: 300, stop: {type: voltage, level: 0.5, window: 4}}"};
    const double rate = outcome_of(quick_escape, windows).result("rate");
    const Outcome ramp = outcome_of(quick_escape, windows + Overrides{"model.bias.ramp=1e-9"});
    const Curve part = reductions::window(ramp.curve("switching.rate"), 0.8 + 40e-9, 0.8 + 150e-9);
    CHECK(reductions::mean(part) == Approx(rate).epsilon(0.03));
    CHECK(reductions::range(part) < 0.25 * rate);
}

TEST_CASE("The area under the operating curve counts the pairs in which the lit trajectory stops first") {
    const Overrides detection{"time.end=100",
                              "model.trajectories=70",
                              "model.traces=70",
                              "output.series.every=1000",
                              "model.signals.s={type: pulse, amplitude: 0.1, at: 30, width: 10}",
                              "model.experiment={type: detection, signal: s}"};
    const Outcome outcome = outcome_of(quick_escape, detection);
    const Curve& dark = outcome.curve("dark_survival");
    double won = 0;
    for (int trace = 0; trace < 70; ++trace) {
        const Curve& phase = outcome.curve("traces." + std::to_string(trace) + ".phase");
        const double time = phase.abscissae.back();
        // The curve has 2.5 points a step, so it is flat in the middle of each.
        const double later = reductions::value_at(dark, std::min(time + 0.125, 100.0));
        won +=
            phase.values.back() >= 2 * maths::pi ? (later + reductions::value_at(dark, time - 0.125)) / 2 : later / 2;
    }
    CHECK(outcome.result("auc") == Approx(won / 70));
    CHECK(reductions::mean(outcome.curve("roc")) == Approx(won / 70).margin(0.02));
    CHECK(outcome.result("auc.error") ==
          Approx(0.045).margin(0.02)); // sqrt((2 n + 1) / 12) / n for like ensembles is 0.049
    const double dark_share = outcome.result("dark_probability");
    CHECK(outcome.result("efficiency") == Approx((outcome.result("probability") - dark_share) / (1 - dark_share)));
}

TEST_CASE("A scan of one key gives curves and I-V fields, and one of two keys gives fields") {
    const Overrides iv{"model.junction={type: normalised, damping: overdamped, temperature: 0}",
                       "model.bias=null",
                       "model.trajectories=1",
                       "model.signals.s={type: formula, current: 0}",
                       "model.experiment={type: iv, currents: [3, 2, 0.5], average: 500}",
                       "model.scan={signals.s.current: [1, 0]}",
                       "measure.between={value: points.1.iv.voltage, at: 2.5}"};
    const Outcome one = outcome_of(quick_escape, iv);
    CHECK(one.curve("scan.step").abscissae == Numbers{1, 0});
    CHECK(one.curve("scan.step").values == Numbers{0.1 / 5, 0.1 / 4});
    CHECK(one.result("between") == Approx((std::sqrt(8) + std::sqrt(3)) / 2).margin(0.01));
    const Numbers exact{std::sqrt(15), std::sqrt(8), std::sqrt(1.25), std::sqrt(8), std::sqrt(3), 0};
    CHECK(largest_difference(std::get<Numbers>(declaration_of("iv.voltage", one.chart.fields).values), exact) < 0.01);

    const Outcome two = outcome_of(
        quick_escape, {"time.steps=1",
                       "model.scan={junction.damping: [1, 2], junction.temperature: {from: 0.1, to: 0.3, count: 3}}"});
    CHECK(two.chart.axes[0].coordinates == Numbers{0.1, 0.2, 0.3});
    CHECK(std::get<Numbers>(declaration_of("scan.damping", two.chart.fields).values) == Numbers{1, 1, 1, 2, 2, 2});
    CHECK(two.result("points.1.noise_intensity") == 0.2);
}

} // namespace lockstep::test
