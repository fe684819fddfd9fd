#include "physics/josephson/analysis/report.hpp"
#include "physics/josephson/outputs.hpp"

namespace lockstep::josephson {
namespace {

using Numbers = std::vector<double>;

/// The phase gained at each current, in the order in which they were applied.
Tally gains_of(const Point& point, const Evidence& evidence) {
    const auto ensembles = evidence.setup.ensembles_of(point);
    const std::size_t in_turn = point.currents_in_turn();
    Tally gains(point.trajectories, ensembles.size() * in_turn);
    for (std::size_t index = 0; index < ensembles.size(); ++index) {
        for (std::int64_t trajectory = 0; trajectory < point.trajectories; ++trajectory) {
            const double* own =
                evidence.readings + (ensembles[index].first_record + trajectory) * evidence.setup.readings_per_record;
            double* sums = gains.of_trajectory(trajectory) + index * in_turn;
            std::transform(own, own + in_turn, sums, sums, std::plus<>());
        }
    }
    return gains;
}

/// The neighbours of a place in a list, or the place itself at an end.
std::array<std::size_t, 2> neighbours(std::size_t index, std::size_t count) {
    return {index > 0 ? index - 1 : 0, std::min(index + 1, count - 1)};
}

Numbers slopes(const Numbers& currents, const Numbers& voltages) {
    Numbers found;
    for (std::size_t index = 0; index < currents.size(); ++index) {
        const auto [before, after] = neighbours(index, currents.size());
        found.push_back((voltages[after] - voltages[before]) / (currents[after] - currents[before]));
    }
    return found;
}

/// The first current of the list at which the junction runs.
double first_running(const Numbers& currents, const Numbers& voltages, double resistance) {
    for (std::size_t index = 0; index < currents.size(); ++index) {
        if (currents[index] != 0 && std::abs(voltages[index]) > 0.01 * std::abs(currents[index]) * resistance) {
            return currents[index];
        }
    }
    return maths::not_a_number;
}

/// The width of a Shapiro step, and the voltage at its middle current.
Numbers shapiro_step(int order, const Numbers& currents, const Numbers& voltages, double voltage_of_step) {
    constexpr double tolerance = 0.001;
    const std::vector<std::size_t> rising = rising_order(currents);
    double width = currents.size() > 1 ? 0 : maths::not_a_number;
    Numbers on_step;
    for (std::size_t place = 0; place < rising.size(); ++place) {
        if (std::abs(voltages[rising[place]] / voltage_of_step - order) < tolerance) {
            const auto [before, after] = neighbours(place, rising.size());
            width += (currents[rising[after]] - currents[rising[before]]) / double(after - before);
            on_step.push_back(voltages[rising[place]]);
        }
    }
    return {width, on_step.empty() ? maths::not_a_number : on_step[on_step.size() / 2]};
}

} // namespace

void add_iv(const Point& point, const Evidence& evidence, Findings& findings) {
    const Numbers& currents = point.settings.experiment.currents;
    const Tally gains = gains_of(point, evidence);
    const double average = double(evidence.setup.ensembles_of(point).front().average) * point.step;
    // `of` takes the voltages going up and coming back, both in the order of the list.
    const auto estimate = [&](const std::function<Numbers(const Numbers&, const Numbers&)>& of) {
        return jackknife(gains.groups(), point.is_random, [&](int left_out) {
            Numbers all = gains.without(left_out);
            for (double& value : all) {
                value *= point.scales.voltage / (average * gains.size_without(left_out));
            }
            return of({all.begin(), all.begin() + std::ssize(currents)},
                      {all.rbegin(), all.rbegin() + std::ssize(currents)});
        });
    };
    findings.add_curve("iv.voltage", currents, estimate([](const Numbers& up, const Numbers&) { return up; }));
    findings.add_curve("iv.resistance", currents,
                       estimate([&](const Numbers& up, const Numbers&) { return slopes(currents, up); }));
    if (point.settings.experiment.up_down) {
        const double resistance = point.scales.voltage / (point.scales.current * point.damping);
        findings.add_curve("iv.return", currents, estimate([](const Numbers&, const Numbers& back) { return back; }));
        findings.add(
            {"iv.switching_current", "iv.retrapping_current"}, estimate([&](const Numbers& up, const Numbers& back) {
                return Numbers{first_running(currents, up, resistance), first_running(currents, back, resistance)};
            }));
        if (currents.size() > 1 && findings.results.front().second == currents.front()) {
            findings.warnings.emplace_back(
                "the junction runs at the first current already, so that is given as iv.switching_current");
        }
    }
    const SignalSettings* sine = point.settings.only_sine();
    for (int order = 0; sine != nullptr && order <= highest_shapiro_step; ++order) {
        const double voltage_of_step = 2 * maths::pi * sine->frequency * point.scales.time * point.scales.voltage;
        const std::string name = "shapiro." + std::to_string(order);
        findings.add({name + ".width", name + ".voltage"}, estimate([&](const Numbers& up, const Numbers&) {
                         return shapiro_step(order, currents, up, voltage_of_step);
                     }));
    }
}

} // namespace lockstep::josephson
