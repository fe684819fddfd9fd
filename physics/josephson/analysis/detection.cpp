#include "engine/compute/interpolation.hpp"
#include "physics/josephson/analysis/passages.hpp"
#include "physics/josephson/analysis/report.hpp"

namespace lockstep::josephson {
namespace {

using ByGroup = std::array<double, jackknife_groups>;

struct Stopping {
    std::int64_t step;
    int group;
    bool is_lit;
};

/// Of the pairs of a lit and a dark trajectory, those in which the lit one stops first. A tie counts half.
struct Wins {
    double all = 0;
    ByGroup with_group{}; ///< in which either trajectory is of this group
};

/// Counts, for each of one ensemble's trajectories, those of the other that it has passed in a sorted list.
template <class Iterator, class Count>
void count_passed(Iterator first, const Iterator& last, bool of_lit, const Count& count) {
    ByGroup passed{};
    double all_passed = 0;
    while (first != last) {
        const Iterator tied_end =
            std::find_if(first, last, [&](const Stopping& other) { return other.step != first->step; });
        const auto pass_half = [&] {
            std::for_each(first, tied_end, [&](const Stopping& other) {
                passed[other.group] += other.is_lit != of_lit ? 0.5 : 0;
                all_passed += other.is_lit != of_lit ? 0.5 : 0;
            });
        };
        pass_half();
        std::for_each(first, tied_end, [&](const Stopping& own) {
            if (own.is_lit == of_lit) {
                count(own.group, all_passed, passed[own.group]);
            }
        });
        pass_half();
        first = tied_end;
    }
}

Wins wins_of(const Passages& lit, const Passages& dark) {
    std::vector<Stopping> stoppings;
    for (const Passages* passages : {&lit, &dark}) {
        int group = 0;
        for (const Record& record : passages->records()) {
            stoppings.push_back({record.is_event() ? record.steps() : never, group, passages == &lit});
            group = (group + 1) % jackknife_groups;
        }
    }
    const auto censored =
        std::partition(stoppings.begin(), stoppings.end(), [](const Stopping& s) { return s.step != never; });
    std::sort(stoppings.begin(), censored, [](const Stopping& a, const Stopping& b) { return a.step < b.step; });
    Wins wins;
    count_passed(stoppings.rbegin(), stoppings.rend(), true, [&](int group, double later, double /*in_group*/) {
        wins.all += later;
        wins.with_group[group] += later;
    });
    count_passed(stoppings.begin(), stoppings.end(), false,
                 [&](int group, double earlier, double in_group) { wins.with_group[group] += earlier - in_group; });
    return wins;
}

/// The lit share against the dark share that have stopped, as the time allowed grows. Where the dark share stands
/// still, the best lit share is kept. The last stretch is that of the ties at the end.
Curve operating_points(const Tally& lit, const Tally& dark, int left_out) {
    const std::vector<double> of_lit = lit.without(left_out);
    const std::vector<double> of_dark = dark.without(left_out);
    const double size = lit.size_without(left_out);
    Curve curve{{0}, {0}};
    for (std::size_t index = 0; index <= of_lit.size(); ++index) {
        const double dark_share = index < of_dark.size() ? of_dark[index] / size : 1;
        if (dark_share > curve.abscissae.back()) {
            curve.abscissae.push_back(dark_share);
            curve.values.push_back(0);
        }
        curve.values.back() = index < of_lit.size() ? of_lit[index] / size : 1;
    }
    return curve;
}

} // namespace

void add_detection(const Point& point, const Evidence& evidence, Findings& findings) {
    const auto ensembles = evidence.setup.ensembles_of(point);
    const Passages lit(point, evidence.records_of(ensembles[0]), 1, evidence.threads);
    const Passages dark(point, evidence.records_of(ensembles[1]), 1, evidence.threads);
    const Instants instants{std::min({lit.first_event(), dark.first_event(), lit.latest()}) - 1,
                            std::max(lit.latest(), dark.latest())};
    const Tally lit_stopped = lit.stopped_by(instants);
    const Tally dark_stopped = dark.stopped_by(instants);
    const Wins wins = wins_of(lit, dark);

    findings.add(
        {"probability", "dark_probability", "efficiency", "auc"},
        jackknife(lit_stopped.groups(), point.is_random, [&](int left_out) {
            const double size = lit_stopped.size_without(left_out);
            const double share = lit_stopped.without(left_out).back() / size;
            const double dark_share = dark_stopped.without(left_out).back() / size;
            const double won = wins.all - (left_out == no_group ? 0 : wins.with_group[left_out]);
            return std::vector{share, dark_share, (share - dark_share) / (1 - dark_share), won / (size * size)};
        }));
    findings.add_bounds("probability", lit.events() / lit.size(), lit.trials());
    findings.add_bounds("dark_probability", dark.events() / dark.size(), dark.trials());
    lit.add_survival("survival", findings);
    dark.add_survival("dark_survival", findings);

    const std::vector<double> dark_shares = operating_points(lit_stopped, dark_stopped, no_group).abscissae;
    findings.add_curve("roc", dark_shares, jackknife(lit_stopped.groups(), point.is_random, [&](int left_out) {
                           const Curve curve = operating_points(lit_stopped, dark_stopped, left_out);
                           std::vector<double> shares = dark_shares;
                           for (double& share : shares) {
                               share = interpolate(curve.abscissae, curve.values, share);
                           }
                           return shares;
                       }));
    if (dark.censored() == 0) {
        findings.warnings.emplace_back("efficiency is left out, since every junction switched without the signal too");
    }
}

} // namespace lockstep::josephson
