#include "engine/compute/interpolation.hpp"
#include "engine/compute/line_fit.hpp"
#include "physics/josephson/analysis/report.hpp"
#include "physics/josephson/method/block.hpp"
#include "physics/josephson/setup/theory.hpp"

#include <fmt/core.h>

namespace lockstep::josephson {
namespace {

using Numbers = std::vector<double>;

/// What the replicas of one ensemble found.
struct Replicas {
    const Point& point;
    const FluxTally& tally;
    std::size_t ensemble;
    int last_stage;

    /// The chance to get from the level of leaving to the goal of a stage.
    [[nodiscard]] double chance(int replica, int stage) const {
        double product = 1;
        for (int earlier = 1; earlier <= stage; ++earlier) {
            product *= tally.factor(ensemble, earlier, replica);
        }
        return product;
    }

    [[nodiscard]] double rate(int replica) const {
        return tally.factor(ensemble, 0, replica) * chance(replica, last_stage) / point.step;
    }

    /// Rates are averaged, and not their logarithms, since only the rate itself is without bias.
    [[nodiscard]] double mean_rate(int left_out) const {
        return mean_without(left_out, [this](int replica) { return rate(replica); });
    }

    template <class Value>
    static double mean_without(int left_out, const Value& value) {
        double sum = 0;
        for (int replica = 0; replica < replicas; ++replica) {
            sum += replica == left_out ? 0 : value(replica);
        }
        return sum / (left_out == no_group ? replicas : replicas - 1);
    }
};

void add_constant_bias(const Point& point, const Replicas& found, Findings& findings) {
    findings.add({"rate", "lifetime"}, jackknife(replicas, true, [&](int left_out) {
                     return Numbers{found.mean_rate(left_out) / point.scales.time,
                                    point.scales.time / found.mean_rate(left_out)};
                 }));
    Numbers levels(found.last_stage + 1);
    std::iota(levels.begin(), levels.end(), level_of_leaving);
    levels.back() = point.well->lower().height / point.temperature;
    findings.add_curve("flux.probability", levels, jackknife(replicas, true, [&](int left_out) {
                           Numbers chances;
                           for (int stage = 0; stage <= found.last_stage; ++stage) {
                               chances.push_back(Replicas::mean_without(
                                   left_out, [&](int replica) { return found.chance(replica, stage); }));
                           }
                           return chances;
                       }));
}

/// The switching distribution that follows from the rates along a ramp (Kurkijarvi 1972).
class RampIntegral {
public:
    static constexpr std::size_t points = 1001;

    RampIntegral(const Point& point, std::span<const Ensemble> nodes) : ramp_(point.ramp) {
        const TiltingWell well(point);
        const double switching = well.switching_barrier();
        const double first = well.barrier(point.bias) > switching + 20 ? well.bias_of(switching + 20) : point.bias;
        spacing_ = (well.bias_of(switching - 8) - first) / (points - 1);
        for (std::size_t index = 0; index < points; ++index) {
            biases_.push_back(first + spacing_ * double(index));
            log_rates_.push_back(well.log_rate(biases_.back()));
        }
        for (const Ensemble& node : nodes) {
            node_biases_.push_back(node.bias);
            node_log_rates_.push_back(well.log_rate(node.bias));
        }
    }

    [[nodiscard]] const Numbers& biases() const { return biases_; }

    /// The cdf, the pdf and the rate at each bias, and then the mean, deviation, skewness and median.
    [[nodiscard]] Numbers from(Numbers node_rates) const {
        for (std::size_t node = 0; node < node_rates.size(); ++node) {
            node_rates[node] = std::log(node_rates[node]) - node_log_rates_[node];
        }
        const LineFit transmission = fit_line(node_biases_, node_rates);
        Numbers all(3 * points);
        const auto cdf = std::span(all).first(points);
        const auto pdf = std::span(all).subspan(points, points);
        const auto rate = std::span(all).last(points);
        double exposure = 0;
        for (std::size_t index = 0; index < points; ++index) {
            rate[index] = std::exp(log_rates_[index] + transmission.at(biases_[index]));
            exposure += index > 0 ? (rate[index - 1] + rate[index]) / 2 * spacing_ / ramp_ : 0;
            cdf[index] = -std::expm1(-exposure);
            pdf[index] = rate[index] * std::exp(-exposure) / std::abs(ramp_);
        }
        const Numbers summary = statistics(cdf);
        all.insert(all.end(), summary.begin(), summary.end());
        return all;
    }

private:
    [[nodiscard]] Numbers statistics(std::span<const double> cdf) const {
        const auto moment = [&](double centre, int power) {
            double sum = 0;
            for (std::size_t index = 1; index < points; ++index) {
                sum += (cdf[index] - cdf[index - 1]) * std::pow(biases_[index] - spacing_ / 2 - centre, power);
            }
            return cdf.back() > 0.999 ? sum / cdf.back() : maths::not_a_number;
        };
        const double mean = moment(0, 1);
        const double deviation = std::sqrt(moment(mean, 2));
        return {mean, deviation, moment(mean, 3) / std::pow(deviation, 3),
                cdf.back() > 0.5 ? interpolate(cdf, biases_, 0.5) : maths::not_a_number};
    }

    double ramp_;
    double spacing_;
    Numbers biases_;
    Numbers log_rates_; ///< of transition-state theory
    Numbers node_biases_;
    Numbers node_log_rates_;
};

void add_ramp(const Point& point, const RampIntegral& integral, const std::vector<Replicas>& nodes,
              Findings& findings) {
    constexpr std::size_t points = RampIntegral::points;
    const Estimates all = jackknife(replicas, true, [&](int left_out) {
        Numbers rates(nodes.size());
        std::transform(nodes.begin(), nodes.end(), rates.begin(),
                       [&](const Replicas& node) { return node.mean_rate(left_out); });
        return integral.from(rates);
    });
    const double unit = point.scales.current;
    findings.add({"switching.mean", "switching.std"}, all.part(3 * points, 2).scaled(unit));
    findings.add({"switching.skewness"}, all.part(3 * points + 2, 1));
    findings.add({"switching.median"}, all.part(3 * points + 3, 1).scaled(unit));

    Numbers currents = integral.biases();
    std::transform(currents.begin(), currents.end(), currents.begin(), [&](double bias) { return bias * unit; });
    const std::size_t curves_before = findings.curves.size();
    findings.add_curve("switching.cdf", currents, all.part(0, points));
    findings.add_curve("switching.pdf", currents, all.part(points, points).scaled(1 / unit));
    findings.add_curve("switching.rate", currents, all.part(2 * points, points).scaled(1 / point.scales.time));
    if (point.ramp < 0) {
        findings.reverse_last_curves(findings.curves.size() - curves_before);
    }
    if (const double switched = all.values[points - 1]; switched <= 0.999) {
        findings.warnings.push_back(
            fmt::format("only {:.3g} % have switched where the barrier is too low for forward flux, so the "
                        "moments are left out; use method: direct",
                        100 * switched));
    }
}

} // namespace

void add_forward_flux(const Point& point, const Evidence& evidence, Findings& findings) {
    const auto ensembles = evidence.setup.ensembles_of(point);
    std::vector<Replicas> nodes;
    int without_success = 0;
    for (const Ensemble& ensemble : ensembles) {
        nodes.push_back({point, evidence.flux, point.ensembles.first + nodes.size(), ensemble.last_stage});
        for (int replica = 0; replica < replicas; ++replica) {
            without_success += nodes.back().rate(replica) == 0 ? 1 : 0;
        }
    }
    if (without_success > 0) {
        findings.warnings.push_back(
            fmt::format("{} of {} replicas of forward flux had no success, and count as 0; give more trajectories",
                        without_success, nodes.size() * replicas));
    }
    if (point.ramp == 0) {
        add_constant_bias(point, nodes.front(), findings);
    } else {
        add_ramp(point, RampIntegral(point, ensembles), nodes, findings);
    }
}

} // namespace lockstep::josephson
