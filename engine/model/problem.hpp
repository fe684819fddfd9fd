#pragma once

#include "engine/compute/execution.hpp"
#include "engine/model/effort.hpp"
#include "engine/model/outputs.hpp"
#include "engine/model/refinement.hpp"
#include "engine/model/schedule.hpp"
#include "engine/model/simulation.hpp"

#include <algorithm>
#include <memory>
#include <optional>

namespace lockstep {

class Reading;

/// How a problem keeps time, and how often it gives output unless the scenario says otherwise.
struct Timekeeping {
    enum class End : std::uint8_t { required, optional, refused, timeless };

    End end = End::required;
    std::string unit = "s"; ///< "1" for a normalised time, and empty for none
    int frames = 50;
    int samples = 0;               ///< of each series over the run; 0 for one at each step
    std::string sample_interval{}; ///< as YAML, in place of `samples`, where the field has a customary one
    double expected_length = 0;    ///< for those intervals, where the scenario gives no end

    /// If each item has its own clock, `Progress::now` has the steps of all together, and the latest time of any.
    bool shared_clock = true;

    /// It has no time, but its steps are iterations of the whole model, by which output may be spaced.
    [[nodiscard]] bool counts_iterations() const { return end == End::timeless && shared_clock; }
};

/// What a scenario says outside `model`.
struct RunSettings {
    std::uint64_t seed = 1;
    Precision precision = Precision::float32;
    Span end;
    std::optional<double> step;            ///< none for the module's stable step
    std::optional<Span> frame_every;       ///< none if no fields are written
    std::optional<Span> asked_frame_every; ///< the same as the scenario has it, also where nothing is written
    std::vector<std::string> fields;       ///< those that each frame holds, beside the constant ones
    Span series_every;
    bool keeps_tables = true;       ///< if not, a module need not make them
    Backend backend = Backend::cpu; ///< known from `settle` on
    int threads = 1;                ///< known from `prepare` on
    Ranks ranks{};
    int refinement = 1; ///< `converge` wants what no key sets, such as the automatic step, so many times finer

    [[nodiscard]] bool has_fields() const { return frame_every && !fields.empty(); }
    [[nodiscard]] bool has_field(std::string_view name) const { return std::ranges::count(fields, name) > 0; }
};

/// In bytes, on this rank. A checkpoint is that of all.
struct Memory {
    double host = 0;
    double device = 0;
    double checkpoint = 0;
};

struct Fact {
    std::string name;
    std::string text;
    bool is_shown_by_run = false; ///< as well as by `check`
};

struct Estimate {
    double items = 0;              ///< that each step works on
    double field_points = 0;       ///< of a frame
    double step = 0;               ///< at the start
    std::vector<Fact> facts;       ///< for `check` to print
    std::optional<double> steps{}; ///< of an item that may end by itself
    double table_bytes = 0;        ///< with the curves
    double field_bytes = 0;        ///< of all frames, where `field_points` cannot tell
};

/// About how many steps each item will take; 0 if that is not known.
inline double expected_steps(const RunSettings& settings, const Estimate& estimate) {
    return estimate.steps.value_or(settings.end.is_endless() ? 0 : settings.end.steps_left({}, estimate.step));
}

/// A scenario's model: checked settings in SI, on the host.
class Problem {
public:
    virtual ~Problem() = default;

    [[nodiscard]] virtual Timekeeping timekeeping() const { return {}; }
    [[nodiscard]] virtual Outputs outputs() const = 0;

    /// What its size and its steps are counted in, if it has none of its module's items.
    [[nodiscard]] virtual std::optional<std::string> other_item() const { return std::nullopt; }

    /// Asked before `prepare`, so that a run that is too large is refused before anything is allocated, and
    /// again after it.
    [[nodiscard]] virtual Memory memory(Backend backend, const RunSettings& settings) const = 0;

    /// Reads bulk data and makes the checks that need it. It is called after errors too, to find the rest, and must
    /// skip what rests on a value that is not sound.
    virtual void prepare(const RunSettings& settings, Reading& reading) = 0;

    /// Whether `prepare` needs the back end. It is then chosen first, so `effort` must do without `prepare`.
    [[nodiscard]] virtual bool prepares_on_backend() const { return false; }

    // These need a `prepare` that found no error.
    [[nodiscard]] virtual Estimate estimate() const = 0;

    [[nodiscard]] virtual Effort effort(const RunSettings& settings) const { return effort_at({}, settings); }

    /// Takes note of the back end, once that is chosen. It may warn.
    virtual void settle(const RunSettings& /*settings*/, Reading& /*reading*/) {}

    [[nodiscard]] virtual Refinement refinement() const { return {}; }

    /// The problem must outlive the simulation.
    [[nodiscard]] virtual std::unique_ptr<Simulation> start(const Execution& execution) const = 0;

protected:
    /// Where each step works on each item.
    [[nodiscard]] Effort effort_at(const Pace& pace, const RunSettings& settings) const {
        const Estimate size = estimate();
        const double steps = expected_steps(settings, size);
        return pace.effort(size.items * steps, steps);
    }
};

} // namespace lockstep
