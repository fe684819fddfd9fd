#include "physics/josephson/analysis/estimates.hpp"

#include "engine/compute/maths.hpp"

namespace lockstep::josephson {
namespace {

/// Wilson's interval for 95 %.
std::array<double, 2> bounds_of(double share, double trials) {
    if (trials == 0) {
        return {share, share};
    }
    const double weight = maths::square(1.959963984540054) / trials;
    const double reach = std::sqrt(weight * share * (1 - share) + weight * weight / 4);
    return {share == 0 ? 0 : (share + weight / 2 - reach) / (1 + weight),
            share == 1 ? 1 : (share + weight / 2 + reach) / (1 + weight)};
}

double finite_or_nan(double value) {
    return std::isfinite(value) ? value : maths::not_a_number;
}

} // namespace

Tally::Tally(std::int64_t trajectories, std::size_t quantities)
    : trajectories_(trajectories), groups_(int(std::min<std::int64_t>(trajectories, jackknife_groups))),
      quantities_(quantities), sums_(groups_ * quantities) {}

Tally& Tally::operator+=(const Tally& other) {
    std::transform(sums_.begin(), sums_.end(), other.sums_.begin(), sums_.begin(), std::plus<>());
    return *this;
}

std::vector<double> Tally::without(int group) const {
    if (totals_.empty()) {
        totals_.resize(quantities_);
        for (std::size_t index = 0; index < sums_.size(); ++index) {
            totals_[index % quantities_] += sums_[index];
        }
    }
    std::vector<double> rest = totals_;
    for (std::size_t index = 0; group != no_group && index < quantities_; ++index) {
        rest[index] -= sums_[group * quantities_ + index];
    }
    return rest;
}

double Tally::size_without(int group) const {
    const std::int64_t own =
        group == no_group ? 0 : maths::parts_to_cover<std::int64_t>(trajectories_ - group, jackknife_groups);
    return double(trajectories_ - own);
}

Estimates Estimates::part(std::size_t first, std::size_t count) const {
    const auto cut = [&](const std::vector<double>& all) {
        const auto kept = std::span(all).subspan(first, count);
        return std::vector<double>(kept.begin(), kept.end());
    };
    return {cut(values), cut(errors)};
}

Estimates Estimates::scaled(double factor, double offset) const {
    Estimates changed = *this;
    for (std::size_t index = 0; index < values.size(); ++index) {
        changed.values[index] = factor * values[index] + offset;
        changed.errors[index] = std::abs(factor) * errors[index];
    }
    return changed;
}

Estimates jackknife(int groups, bool is_random, const std::function<std::vector<double>(int)>& estimate) {
    Estimates found{estimate(no_group), {}};
    std::transform(found.values.begin(), found.values.end(), found.values.begin(), finite_or_nan);
    std::vector<double> shifts(found.values.size());
    std::vector<double> squares(found.values.size());
    for (int group = 0; is_random && groups > 1 && group < groups; ++group) {
        const std::vector<double> without = estimate(group);
        for (std::size_t index = 0; index < without.size(); ++index) {
            shifts[index] += without[index] - found.values[index];
            squares[index] += maths::square(without[index] - found.values[index]);
        }
    }
    for (std::size_t index = 0; index < found.values.size(); ++index) {
        const double scatter = std::abs(squares[index] - maths::square(shifts[index]) / groups);
        const bool has_none = std::isnan(found.values[index]) || (is_random && groups == 1);
        found.errors.push_back(has_none ? maths::not_a_number
                                        : finite_or_nan(std::sqrt(scatter * (groups - 1) / groups)));
    }
    return found;
}

void Findings::add(const std::vector<std::string>& names, const Estimates& estimates) {
    for (std::size_t index = 0; index < names.size(); ++index) {
        add(names[index], estimates.values.at(index));
        add(names[index] + ".error", estimates.errors.at(index));
    }
}

void Findings::add_curve(const std::string& name, const std::vector<double>& abscissae, const Estimates& estimates) {
    curves.emplace_back(name, Curve{abscissae, estimates.values});
    curves.emplace_back(name + ".error", Curve{abscissae, estimates.errors});
}

void Findings::add_bounds(const std::string& name, double share, double trials) {
    add(name + ".low", bounds_of(share, trials)[0]);
    add(name + ".high", bounds_of(share, trials)[1]);
}

void Findings::add_bounds(const std::string& name, const Curve& shares, double trials) {
    for (const int side : {0, 1}) {
        Curve bound = shares;
        for (double& value : bound.values) {
            value = bounds_of(value, trials)[side];
        }
        curves.emplace_back(name + (side == 0 ? ".low" : ".high"), std::move(bound));
    }
}

void Findings::reverse_last_curves(std::size_t count) {
    for (auto& [name, curve] : std::span(curves).last(count)) {
        std::reverse(curve.abscissae.begin(), curve.abscissae.end());
        std::reverse(curve.values.begin(), curve.values.end());
    }
}

} // namespace lockstep::josephson
