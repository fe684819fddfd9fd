#pragma once

#include "engine/compute/execution.hpp"
#include "engine/model/outputs.hpp"
#include "engine/model/schedule.hpp"
#include "engine/model/simulation.hpp"

#include <memory>
#include <optional>

namespace lockstep {

class Reading;

/// How a problem keeps time, and how often it gives output unless the scenario says otherwise.
struct Timekeeping {
    enum class End : std::uint8_t { required, optional, refused };

    End end = End::required;
    std::string unit = "s"; ///< "1" for a normalised time
    int frames = 50;
    std::string series_every = "1 steps";
};

/// What a scenario says outside `model`.
struct RunSettings {
    std::uint64_t seed = 1;
    Precision precision = Precision::float32;
    Span end;
    std::optional<double> step;      ///< none for the module's stable step
    std::optional<Span> frame_every; ///< none if no fields are written
    std::vector<std::string> fields; ///< those that each frame holds, beside the constant ones
    Span series_every;
};

/// In bytes.
struct Memory {
    double host = 0;
    double device = 0;
    double checkpoint = 0;
};

struct Fact {
    std::string name;
    std::string text;
};

struct Estimate {
    double items = 0;        ///< that each step works on
    double field_points = 0; ///< of a frame
    double step = 0;         ///< at the start
    std::vector<Fact> facts; ///< for `check` to print
};

/// A scenario's model: checked settings in SI, on the host.
class Problem {
public:
    virtual ~Problem() = default;

    [[nodiscard]] virtual Timekeeping timekeeping() const { return {}; }
    [[nodiscard]] virtual Outputs outputs() const = 0;

    /// Asked before `prepare`, so that a run that is too large is refused before anything is allocated.
    [[nodiscard]] virtual Memory memory(Backend backend, const RunSettings& settings) const = 0;

    /// Reads bulk data and makes the checks that need it. It is called after errors too, to find the rest, and must
    /// skip what rests on a value that is not sound.
    virtual void prepare(const RunSettings& settings, Reading& reading) = 0;

    // These need a `prepare` that found no error.
    [[nodiscard]] virtual Estimate estimate() const = 0;

    /// The problem must outlive the simulation.
    [[nodiscard]] virtual std::unique_ptr<Simulation> start(const Execution& execution) const = 0;
};

} // namespace lockstep
