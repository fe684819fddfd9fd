#pragma once

#include "physics/josephson/setup/setup.hpp"
#include "physics/josephson/solver/stepper.hpp"

namespace lockstep::josephson {

/// The host's side of the traces and the density: their buffers, and the way from there to the sink.
/// Each rank watches its own trajectories, and the first hands out those of all.
class Observer {
public:
    Observer(const Setup& setup, Stepper& stepper);

    /// On the back end.
    static double bytes_needed(const Point& first, const RunSettings& run);

    [[nodiscard]] const Watch& watch() const { return watch_; }

    /// How many blocks the buffers have room for.
    [[nodiscard]] std::int64_t most_blocks() const;

    /// Hands out what the last launch took, and empties the buffers.
    void publish(Sink& sink);

    /// Hands out the sample at which each trace stopped.
    void finish(Sink& sink) const;

    void state(Archive& archive);

private:
    [[nodiscard]] int rank_of(int trace) const { return int((watch_.first_record + trace) % ranks_.count); }
    [[nodiscard]] std::vector<Sample> last_samples() const;
    [[nodiscard]] std::vector<int> sum_over_ranks(const int* counts, std::size_t length) const;
    void publish_samples(Sink& sink);
    void publish_frames(Sink& sink);
    void add_row(std::vector<double>& rows, const Sample& sample) const;
    [[nodiscard]] std::vector<ImageAxis> density_axes() const;

    const Point& point_;
    Stepper& stepper_;
    Ranks ranks_;
    Watch watch_;
};

} // namespace lockstep::josephson
