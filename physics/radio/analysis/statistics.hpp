#pragma once

#include "engine/model/archive.hpp"
#include "engine/model/sink.hpp"
#include "physics/radio/setup/setup.hpp"

namespace lockstep::radio {

/// Sums over cells, by area. They are made for each tile, and added in the order of the tiles.
struct Moments {
    double reached = 0;
    double power = 0;
    double power_squared = 0;
    double sinr = 0;
    double sinr_squared = 0;

    void add(const Moments& more);
};

/// Areas in fixed point, which may be added in any order.
class Areas {
public:
    explicit Areas(const Setup& setup);

    /// `weight` is the cell's area over that of one on the equator.
    void count(const Signal<double>& signal, double weight, Moments& moments);

    [[nodiscard]] double field_strength(double power, int server) const { return power + field_over_power_[server]; }

    void add(const Areas& more);
    void sum_over(const Ranks& ranks);
    void state(Archive& archive);
    void report(const Moments& moments, Sink& sink) const;
    void report_servers(Sink& sink) const;

private:
    using Counts = std::vector<std::int64_t>;

    [[nodiscard]] double whole_map() const;

    const Setup* setup_;
    std::vector<double> field_over_power_; ///< by server
    Counts served_;                        ///< by server, with 0 for none
    Counts covered_;
    Counts power_bins_;
    Counts sinr_bins_;
};

} // namespace lockstep::radio
