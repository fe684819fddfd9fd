#pragma once

#include "engine/model/sink.hpp"

#include <functional>
#include <span>

/// Numbers with their error bars.
namespace lockstep::josephson {

/// Trajectory k is in group k mod 32.
inline constexpr int jackknife_groups = 32;
inline constexpr int no_group = -1;

/// Sums of some quantities over each group of an ensemble.
class Tally {
public:
    Tally(std::int64_t trajectories, std::size_t quantities);

    [[nodiscard]] int groups() const { return groups_; }
    [[nodiscard]] double* of_trajectory(std::int64_t index) { return &sums_[index % jackknife_groups * quantities_]; }

    Tally& operator+=(const Tally& other);

    /// The sums over all groups but one, once all has been added.
    [[nodiscard]] std::vector<double> without(int group) const;
    [[nodiscard]] double size_without(int group) const;

private:
    std::int64_t trajectories_;
    int groups_;
    std::size_t quantities_;
    std::vector<double> sums_;
    mutable std::vector<double> totals_;
};

struct Estimates {
    std::vector<double> values;
    std::vector<double> errors; ///< one standard error; NaN where there is none

    [[nodiscard]] Estimates part(std::size_t first, std::size_t count) const;

    /// Of `factor * value + offset`.
    [[nodiscard]] Estimates scaled(double factor, double offset = 0) const;
};

/// `estimate(group)` gives some numbers from all data but that group's, or from all for `no_group`.
Estimates jackknife(int groups, bool is_random, const std::function<std::vector<double>(int left_out)>& estimate);

/// What one point of a scan gives back.
struct Findings {
    std::vector<std::pair<std::string, double>> results;
    std::vector<std::pair<std::string, Curve>> curves;
    std::vector<std::string> warnings;

    void add(const std::string& name, double value) { results.emplace_back(name, value); }

    /// Each name takes the next estimate, and NAME.error its error.
    void add(const std::vector<std::string>& names, const Estimates& estimates);
    void add_curve(const std::string& name, const std::vector<double>& abscissae, const Estimates& estimates);

    /// Adds NAME.low and NAME.high for a share of so many trials; with no trials they are the share itself.
    void add_bounds(const std::string& name, double share, double trials);
    void add_bounds(const std::string& name, const Curve& shares, double trials);

    /// Puts the last so many curves in the opposite order, as a falling ramp needs.
    void reverse_last_curves(std::size_t count);
};

} // namespace lockstep::josephson
