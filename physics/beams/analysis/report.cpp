#include "engine/scenario/units.hpp"
#include "physics/beams/analysis/history.hpp"
#include "physics/beams/outputs.hpp"

#include <fmt/core.h>

namespace lockstep::beams {
namespace {

bool has_beam(const Sample& sample) {
    return std::any_of(sample.bunches.begin(), sample.bunches.end(),
                       [](const Bunch& bunch) { return bunch.charge > 0; });
}

/// If the beam is lost before the window, that is the second half of its life.
std::vector<Sample> window_of(const History& history, const Sample& last, const Setup& setup) {
    const Settings& given = setup.settings;
    const std::int64_t to =
        std::min(last.turn, given.analysis_to ? setup.ring.turns_in(*given.analysis_to) : last.turn);
    const auto samples_from = [&](std::int64_t turn) {
        std::vector<Sample> samples;
        for (std::int64_t index = maths::parts_to_cover(turn, setup.sample_every); index <= to / setup.sample_every;
             ++index) {
            if (has_beam(history[index])) {
                samples.push_back(history[index]);
            }
        }
        return samples;
    };
    std::vector<Sample> window =
        samples_from(given.analysis_from ? setup.ring.turns_in(*given.analysis_from) : (to + 1) / 2);
    for (const std::int64_t from : {(to + 1) / 2, std::int64_t(0)}) {
        window = window.size() < 2 && !has_beam(last) ? samples_from(from) : window;
    }
    return window;
}

/// A phase is averaged as a direction, since it may pass half a turn. Returns the mean bunch length.
double report_means(const std::vector<Sample>& window, const Setup& setup, Sink& sink) {
    const std::vector<Variable> declared = series_in(setup.settings);
    std::vector<Phasor> sums(declared.size());
    for (const Sample& sample : window) {
        const std::vector<double> values = series_of(sample, setup);
        for (std::size_t index = 0; index < sums.size(); ++index) {
            sums[index] += declared[index].unit == units::angle ? std::polar(1.0, values[index])
                                                                : values[index] / double(window.size());
        }
    }
    for (std::size_t index = 0; index < sums.size(); ++index) {
        if (index != series::survival) {
            sink.result(result_name(declared[index].name),
                        declared[index].unit == units::angle ? std::arg(sums[index]) : sums[index].real());
        }
    }
    return sums[series::bunch_length].real();
}

/// Each bunch's mean over the samples in which it has particles.
template <class Value>
Curve along_train(const std::vector<Sample>& window, const Setup& setup, const Value& value) {
    Curve curve{{setup.fill.buckets.begin(), setup.fill.buckets.end()}, std::vector<double>(setup.bunches())};
    std::vector<double> counts(setup.bunches());
    for (const Sample& sample : window) {
        for (std::size_t index = 0; index < counts.size(); ++index) {
            const Bunch& bunch = sample.bunches[index];
            const bool is_there = bunch.charge > 0 || setup.fill.shares[index] == 0;
            curve.values[index] += is_there ? value(bunch) : 0;
            counts[index] += is_there ? 1 : 0;
        }
    }
    std::transform(curve.values.begin(), curve.values.end(), counts.begin(), curve.values.begin(), std::divides());
    return curve;
}

/// The grid moves by whole nodes, so the samples fall on one lattice.
void report_profile(const std::vector<Sample>& window, const Setup& setup, Sink& sink) {
    struct Node {
        double share = 0;
        double volts = 0;
        double samples = 0;
    };
    std::map<std::int64_t, Node> lattice;
    double samples = 0;
    for (const Sample& sample : setup.particles() > 1 ? window : std::vector<Sample>()) {
        const double charge = sample.bunches[0].charge;
        samples += charge > 0 ? 1 : 0;
        for (int index = 0; index < setup.nodes && charge > 0; ++index) {
            Node& node = lattice[std::llround(sample.profile[0] / setup.spacing) + index];
            node = {node.share + sample.profile[1 + index] / charge,
                    node.volts - sample.profile[1 + setup.nodes + index] * setup.ring.volts, node.samples + 1};
        }
    }
    Curve profile;
    std::vector<double> potential;
    for (const auto& [index, node] : lattice) {
        profile.abscissae.push_back((double(index) - (setup.nodes - 1) / 2.0) * setup.spacing);
        profile.values.push_back(node.share / samples / setup.spacing);
        potential.push_back(node.volts / node.samples);
    }
    sink.curve("wake_potential", {profile.abscissae, potential});
    sink.curve("profile", std::move(profile));
}

void report_grid(const std::vector<Sample>& window, double bunch_length, const Setup& setup, Sink& sink) {
    double outside = 0;
    for (const Sample& sample : window) {
        for (const Bunch& bunch : sample.bunches) {
            outside = std::max(outside, bunch.outside);
        }
    }
    sink.result("outside_grid", outside);
    if (outside > 1e-3) {
        sink.warning(fmt::format(
            "model.slices.width: up to {:.2g} % of a bunch is off its grid, and counts at the ends; widen it",
            100 * outside));
    }
    if (setup.particles() > 1 && setup.spacing > bunch_length / 2) {
        sink.warning(fmt::format(
            "model.slices.count: the nodes are {} apart, which is over half the bunch length of {}; raise it",
            readable(setup.spacing, units::time), readable(bunch_length, units::time)));
    }
}

} // namespace

void report(const History& history, const Sample& last, const Setup& setup, Sink& sink) {
    sink.result("survival", series_of(last, setup)[series::survival]);
    sink.result("synchrotron_tune", setup.synchrotron_tune);
    sink.result("natural_bunch_length", setup.natural_length);
    if (!has_beam(last)) {
        sink.warning(fmt::format(
            "the whole beam is lost in turn {}, so the run ends there, and the results are of the turns before",
            last.turn));
    }
    const std::vector<Sample> window = window_of(history, last, setup);
    if (window.empty()) {
        return sink.warning("model.analysis: the window holds no sample with beam, so most results are left out");
    }
    report_grid(window, report_means(window, setup, sink), setup, sink);
    sink.curve("train.mean_tau", along_train(window, setup, [](const Bunch& bunch) { return bunch.mean[axis::tau]; }));
    sink.curve("train.bunch_length",
               along_train(window, setup, [](const Bunch& bunch) { return std::sqrt(bunch.variance[axis::tau]); }));
    sink.curve("train.energy_spread",
               along_train(window, setup, [](const Bunch& bunch) { return std::sqrt(bunch.variance[axis::delta]); }));
    report_profile(window, setup, sink);
    for (int plane = 0; plane < planes; ++plane) {
        report_modes(window, plane, setup, sink);
    }
}

} // namespace lockstep::beams
