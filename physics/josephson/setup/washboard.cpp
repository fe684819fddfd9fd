#include "physics/josephson/setup/washboard.hpp"

#include "engine/compute/bisection.hpp"

#include <algorithm>

namespace lockstep::josephson {
namespace {

constexpr double period = 2 * maths::pi;

struct Equilibrium {
    double phase;
    bool is_stable;
};

} // namespace

Washboard::Washboard(const std::vector<Named<HarmonicSettings>>& terms) {
    for (const auto& [name, term] : terms) {
        harmonics_.at(term.order - 2).sine += term.amplitude * std::cos(term.phase);
        harmonics_.at(term.order - 2).cosine += term.amplitude * std::sin(term.phase);
        stiffest_ += double(term.order) * std::abs(term.amplitude);
    }
    const int intervals = has_harmonics() ? 1021 : 3;
    const auto slope_at = [this](double phase) { return slope(phase); };
    for (int interval = 0; interval < intervals; ++interval) {
        const double from = period * interval / intervals;
        const double to = period * (interval + 1) / intervals;
        if ((slope(from) < 0) != (slope(interval + 1 < intervals ? to : 0) < 0)) {
            turning_points_.push_back(bisect(slope_at, from, to));
        }
    }
    turning_points_.push_back(turning_points_.front() + period);
}

double Washboard::current(double phase) const {
    return supercurrent(phase, harmonics_, {.harmonics = has_harmonics()});
}

double Washboard::slope(double phase) const {
    const auto first = maths::Portable::phasor(phase);
    return add_orders(first.cos, first, first, [&](int order, double sin, double cos) {
        return order * (harmonics_[order - 2].sine * cos - harmonics_[order - 2].cosine * sin);
    });
}

double Washboard::potential(double phase, double bias) const {
    return coupling_energy(phase, harmonics_, {.harmonics = has_harmonics()}) - bias * phase;
}

std::vector<Well> Washboard::wells_round(double phase, double bias) const {
    const auto excess = [&](double at) { return current(at) - bias; };
    std::vector<Equilibrium> equilibria;
    for (std::size_t branch = 0; branch + 1 < turning_points_.size(); ++branch) {
        const double from = turning_points_[branch];
        const double to = turning_points_[branch + 1];
        // A well that is shallower than rounding is none, so the critical current itself has no well.
        if (std::min(excess(from), excess(to)) < -1e-14 && std::max(excess(from), excess(to)) > 1e-14) {
            const double root = bisect(excess, from, to);
            for (int turn = -2; turn <= 2; ++turn) {
                equilibria.push_back({root + period * (turn + std::rint((phase - root) / period)), excess(from) < 0});
            }
        }
    }
    std::sort(equilibria.begin(), equilibria.end(), [](const auto& a, const auto& b) { return a.phase < b.phase; });
    std::vector<Well> wells;
    for (std::size_t index = 1; index + 1 < equilibria.size(); ++index) {
        const double minimum = equilibria[index].phase;
        const auto barrier_at = [&](double top) {
            return Barrier{top, potential(top, bias) - potential(minimum, bias)};
        };
        if (equilibria[index].is_stable) {
            wells.push_back({minimum, slope(minimum), barrier_at(equilibria[index - 1].phase),
                             barrier_at(equilibria[index + 1].phase)});
        }
    }
    return wells;
}

std::optional<Well> Washboard::well_nearest(double phase, double bias) const {
    const std::vector<Well> wells = wells_round(phase, bias);
    const auto nearest = std::min_element(wells.begin(), wells.end(), [&](const Well& a, const Well& b) {
        return std::abs(a.minimum - phase) < std::abs(b.minimum - phase);
    });
    return nearest == wells.end() ? std::nullopt : std::optional(*nearest);
}

std::optional<Well> Washboard::well_holding(double phase, double bias) const {
    const std::vector<Well> wells = wells_round(phase, bias);
    const auto found =
        std::find_if(wells.begin(), wells.end(), [&](const Well& well) { return phase < well.forward.top; });
    return found == wells.end() ? std::nullopt : std::optional(*found);
}

/// The turning points of the supercurrent on the two sides of a phase.
std::array<double, 2> Washboard::branch_of(double phase) const {
    const double turns = period * std::floor((phase - turning_points_.front()) / period);
    const auto above = std::upper_bound(turning_points_.begin() + 1, turning_points_.end() - 1, phase - turns);
    return {above[-1] + turns, above[0] + turns};
}

double Washboard::critical_bias(const Well& well, double direction) const {
    return current(branch_of(well.minimum)[direction > 0 ? 1 : 0]);
}

std::optional<Well> Washboard::followed(const Well& well, double bias) const {
    const auto [from, to] = branch_of(well.minimum);
    if (bias <= current(from) || bias >= current(to)) {
        return std::nullopt;
    }
    return well_nearest(bisect([&](double at) { return current(at) - bias; }, from, to, 24), bias);
}

} // namespace lockstep::josephson
