#pragma once

#include "engine/model/archive.hpp"
#include "engine/model/schedule.hpp"
#include "engine/model/sink.hpp"

#include <algorithm>
#include <map>

namespace lockstep {

struct Progress {
    Instant now;
    double share = 0; ///< of the whole run
    bool done = false;
    double work = 0; ///< so far, for a module that names its own
};

/// A problem under way on one back end. The engine calls `publish`, then `advance` and `publish` in turn until it is
/// done, then `state` and `finish`. Where batches end never changes a result.
///
/// On several ranks each has a simulation, and all get the same calls. Each must then tell the same progress, and only
/// what the first hands to its sink is kept.
class Simulation {
public:
    virtual ~Simulation() = default;

    [[nodiscard]] virtual Progress progress() const = 0;

    /// Runs one batch, of about 0.1 s at the most.
    virtual void advance() = 0;

    /// Hands out what has fallen due. Throws a RunFailure, after handing out what it has, if the run cannot go on.
    virtual void publish(Sink& sink) = 0;

    /// Hands out what belongs to the end: the last sample and frame, curves and results. A run that is extended goes
    /// on from the state before this, so that its old end leaves no trace.
    virtual void finish(Sink& sink) = 0;

    /// Saves or restores the whole state, in a form that depends on no back end. It follows `start` or `publish`.
    virtual void state(Archive& archive) = 0;

    /// Measures of speed that the field has of its own, by name, given the time of all stepping. It follows `finish`.
    [[nodiscard]] virtual std::map<std::string, double> speeds(double /*seconds*/) const { return {}; }

    /// The bytes that it holds on its back end.
    [[nodiscard]] virtual std::size_t allocated_bytes() const = 0;
};

/// Finds how many steps make a batch: long enough to hide the host's work, short enough for a prompt stop.
class BatchPacer {
public:
    explicit BatchPacer(double seconds = 0.1) : seconds_(seconds) {}

    [[nodiscard]] std::int64_t steps() const { return steps_; }

    void record(std::int64_t steps_done, double seconds_taken) {
        const double fitting = double(steps_done) * seconds_ / std::max(seconds_taken, 1e-6);
        steps_ = std::int64_t(std::clamp(fitting, 1.0, 8 * double(steps_)));
    }

private:
    double seconds_;
    std::int64_t steps_ = 1;
};

} // namespace lockstep
