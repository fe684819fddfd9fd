#pragma once

#include "physics/radio/analysis/statistics.hpp"
#include "physics/radio/solver/stepper.hpp"

namespace lockstep::radio {

/// What is kept of the tiles that are done: their statistics, and their cells if fields are to be written.
/// Each rank takes the statistics of its own tiles, and the first keeps all.
class MapRecord {
public:
    MapRecord(const Setup& setup, const Execution& execution);

    /// The tiles that follow the last, of which each rank brings its own, with signals as a `Batch` has them. Throws a
    /// RunFailure if one is not finite.
    void add(std::int64_t first_tile, std::int64_t end_tile, const void* signals);

    void state(Archive& archive);

    /// It hands over its cells.
    void report(Sink& sink);
    void report_servers(Sink& sink) const { areas_.report_servers(sink); }

private:
    template <class Real>
    void add_signals(std::int64_t first_tile, std::int64_t end_tile, const Signal<Real>* signals);

    template <class Real>
    Moments count_tile(Tile tile, const Signal<Real>* signals, Areas& areas) const;

    template <class Real>
    void keep_tile(Tile tile, const Signal<Real>* signals);

    template <class Real>
    Frame frame();

    const Setup& setup_;
    Execution execution_;
    Moments moments_;
    Areas areas_;

    // In rows from the south.
    Values power_;
    Values sinr_;
    Values loss_;
    Values antenna_gain_;
    std::vector<std::int32_t> servers_;
};

} // namespace lockstep::radio
