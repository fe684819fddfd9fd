#include "physics/josephson/problem.hpp"

#include "physics/josephson/outputs.hpp"
#include "physics/josephson/setup/theory.hpp"
#include "physics/josephson/simulation.hpp"
#include "physics/josephson/solver/observer.hpp"

#include <fmt/core.h>

namespace lockstep::josephson {
namespace {

constexpr double unknown_lifetime = 1e4; ///< sets the default intervals of output where theory has nothing to say
constexpr double day = 86400;

std::string rough_duration(double seconds) {
    for (const auto& [length, name] : {std::pair{365.25 * day, "years"}, {day, "days"}, {3600, "h"}, {60, "min"}}) {
        if (seconds > 2 * length) {
            return readable(seconds / length, name, 2);
        }
    }
    return readable(seconds, units::time, 2);
}

class JunctionProblem final : public Problem {
public:
    JunctionProblem(Scan scan, bool is_sound) : scan_(std::move(scan)) {
        for (std::size_t point = 0; is_sound && point < scan_.points.size(); ++point) {
            points_.emplace_back(scan_.points[point]);
        }
    }

    [[nodiscard]] Timekeeping timekeeping() const override {
        using End = Timekeeping::End;
        const Settings& first = scan_.points.front();
        const bool ends_itself = first.is(Experiment::Type::iv) || first.experiment.by_forward_flux;
        return {.end = ends_itself                             ? End::refused
                       : first.is(Experiment::Type::detection) ? End::required
                                                               : End::optional,
                .unit = first.units().time,
                .samples = 10'000,
                .expected_length = points_.empty() ? 1 : expected_length(points_.front()),
                .shared_clock = false};
    }

    [[nodiscard]] Outputs outputs() const override { return outputs_of(scan_); }

    [[nodiscard]] Memory memory(Backend backend, const RunSettings& run) const override {
        if (points_.empty()) {
            return {};
        }
        constexpr double resident_lanes = 300'000; // on the largest GPU
        const double records = sum_over_points(records_of) / run.ranks.count;
        const double kept = records * double(sizeof(Record) + sizeof(double) * readings_per_record(points_));
        const double lanes =
            sizeof(Lane) * std::max(std::min(records, backend == Backend::cuda ? resident_lanes : 0),
                                    double(watched_trajectories(points_.front(), run)) / run.ranks.count);
        const double stepping = kept + 2 * lanes + Observer::bytes_needed(points_.front(), run);
        // A checkpoint holds two more copies for a moment. Tables and curves wait for the end of the run.
        const double checkpoint = (kept + lanes) * run.ranks.count;
        const double output = run.ranks.is_first() ? 2 * checkpoint + output_bytes() : kept + lanes;
        return backend == Backend::cpu ? Memory{stepping + output, 0, checkpoint}
                                       : Memory{kept + output, stepping, checkpoint};
    }

    void prepare(const RunSettings& run, Reading& reading) override {
        if (points_.empty()) {
            return;
        }
        setup_.run = run;
        prepare_setup(setup_, reading);
        if (reading.has_errors()) {
            return;
        }
        const auto differs = [&](const Point& point) { return point.trajectories != points_.front().trajectories; };
        if (!scan_.points.front().trajectories && std::none_of(points_.begin(), points_.end(), differs)) {
            reading.fill("model.trajectories", std::to_string(points_.front().trajectories));
        }
        estimate_steps();
    }

    void settle(const RunSettings& run, Reading& reading) override {
        setup_.run.backend = run.backend;
        if (expected_seconds() > day) {
            const Point& first = points_.front();
            const bool could_use_flux =
                first.is(Experiment::Type::escape) && first.settings.signals.empty() && first.settings.noise.empty();
            reading.warn("model.experiment",
                         fmt::format("the run should take about {}; {}", rough_duration(expected_seconds()),
                                     could_use_flux ? "method: forward_flux reaches such rates in seconds"
                                                    : "a shorter one may do"));
        }
    }

    [[nodiscard]] Effort effort(const RunSettings& /*run*/) const override {
        constexpr double unknown_steps = 1e5;
        return all_steps_ > 0 ? effort_of(all_steps_, most_steps_)
                              : effort_of(double(setup_.records) * unknown_steps, unknown_steps);
    }

    [[nodiscard]] Estimate estimate() const override {
        const bool has_density = setup_.run.has_fields();
        return {.items = double(setup_.records),
                .field_points = has_density ? double(density_cells) * density_cells : 0,
                .step = points_.front().time_at(1),
                .facts = facts(),
                .steps = steps_of(points_.front()).value_or(0),
                .table_bytes = output_bytes()};
    }

    [[nodiscard]] Refinement refinement() const override {
        return {.halves_step = true, .counters = {"step", "steps_total", "error", "low", "high"}, .scatter_ratio = 1};
    }

    [[nodiscard]] std::unique_ptr<Simulation> start(const Execution& execution) const override {
        return start_simulation(setup_, all_steps_, execution);
    }

private:
    /// Escape at constant bias goes on for several lifetimes.
    static double expected_length(const Point& point) {
        const bool is_memoryless = point.ramp == 0 && !point.is(Experiment::Type::iv);
        const double lifetime = std::min(expected_lifetime(point).value_or(unknown_lifetime), 1e15);
        return (is_memoryless ? 5 : 1) * std::max(lifetime, 1.0) * point.scales.time;
    }

    /// Of one trajectory, on average.
    static std::optional<double> steps_of(const Point& point) {
        const auto lifetime = point.task() == Task::forward_flux ? std::nullopt : expected_lifetime(point);
        const auto end = double(point.end);
        if (point.end == never) {
            return lifetime ? std::optional(*lifetime / point.step) : std::nullopt;
        }
        const double steps = std::min(lifetime.value_or(maths::infinity) / point.step, 1e3 * end);
        return point.ramp == 0 ? -steps * std::expm1(-end / steps) : std::min(steps, end);
    }

    template <class Value>
    [[nodiscard]] double sum_over_points(const Value& value) const {
        return std::accumulate(points_.begin(), points_.end(), 0.0,
                               [&](double sum, const Point& point) { return sum + value(point); });
    }

    [[nodiscard]] double output_bytes() const {
        constexpr double bytes_per_event = 24;
        constexpr double bytes_of_curves = 200'000;
        return sum_over_points([](const Point& point) {
            return point.is(Experiment::Type::iv)
                       ? 5000 + 100 * double(point.currents.size())
                       : bytes_of_curves +
                             (has_events(point.settings) ? bytes_per_event * double(point.trajectories) : 0);
        });
    }

    void estimate_steps() {
        for (const Point& point : points_) {
            const auto steps = steps_of(point);
            if (!steps) {
                all_steps_ = 0;
                return;
            }
            all_steps_ += *steps * records_of(point);
            most_steps_ = std::max(most_steps_, *steps);
        }
    }

    /// Threads never meet, but no trajectory is faster than one lane.
    [[nodiscard]] Effort effort_of(double all_steps, double most_steps) const {
        constexpr double lane_rate = 2e7;
        const double slowing = setup_.run.precision == Precision::float32 ? 1 : 2;
        const double of_longest = std::max(most_steps, 1.0) / lane_rate;
        const double on_core = std::max(slowing * all_steps / 1.5e8, of_longest);
        return {on_core, on_core / of_longest, slowing * all_steps / 5e11, 3 * slowing * of_longest};
    }

    [[nodiscard]] double expected_seconds() const {
        const RunSettings& run = setup_.run;
        const Effort own = effort_of(all_steps_ / run.ranks.count, most_steps_);
        return all_steps_ == 0 ? 0 : run.backend == Backend::cuda ? own.on_gpu() : own.on_cpu(run.threads);
    }

    /// One value, or the least and the greatest of a scan.
    template <class Value>
    [[nodiscard]] std::string span_of(const Value& value, const char* unit) const {
        double least = maths::not_a_number;
        double most = maths::not_a_number;
        for (const Point& point : points_) {
            least = std::fmin(least, value(point));
            most = std::fmax(most, value(point));
        }
        return !std::isfinite(least) ? "none"
               : least == most       ? readable(least, unit)
                                     : readable(least, unit) + " to " + readable(most, unit);
    }

    [[nodiscard]] std::vector<Fact> facts() const {
        const auto barrier = [](const Point& point) {
            return point.well ? point.well->lower().height / point.temperature : maths::not_a_number;
        };
        std::vector<Fact> facts;
        if (!scan_.axes.empty()) {
            facts = {{"scan", fmt::format("{} points, with steps of {}", points_.size(),
                                          span_of([](const Point& point) { return point.time_at(1); },
                                                  scan_.points.front().units().time))}};
        }
        facts.push_back({"damping g", span_of([](const Point& point) { return point.damping; }, units::none)});
        facts.push_back({"noise theta", span_of([](const Point& point) { return point.temperature; }, units::none)});
        facts.push_back({"barrier", span_of(barrier, "kB T") + " at the start"});
        facts.push_back({"run time", all_steps_ > 0 ? fmt::format("roughly {}, for {:.2g} steps in all",
                                                                  rough_duration(expected_seconds()), all_steps_)
                                                    : "not known beforehand"});
        return facts;
    }

    Scan scan_;
    std::vector<Point> points_; ///< none if the model could not be read
    Setup setup_{scan_, points_};
    double all_steps_ = 0;
    double most_steps_ = 0;
};

} // namespace

std::unique_ptr<Problem> read_problem(Node& model, Reading& reading) {
    Scan scan = read_scan(model, reading);
    return std::make_unique<JunctionProblem>(std::move(scan), reading.is_model_sound());
}

} // namespace lockstep::josephson
