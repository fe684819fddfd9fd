#include "physics/radio/analysis/statistics.hpp"

#include "engine/compute/collectives.hpp"
#include "physics/radio/analysis/spots.hpp"

#include <numeric>

namespace lockstep::radio {
namespace {

constexpr double whole_cell = 0x1p30;
constexpr double bin_width = 0.5;
constexpr double lowest_level = -700; ///< the first and the last bin also take what is beyond them
constexpr int bin_count = 2000;

int bin_of(double level) {
    return int(std::clamp(std::ceil((level - lowest_level) / bin_width), 1.0, bin_count - 1.0));
}

/// From the last level that nothing is under, to the first that nothing is over.
Curve distribution_of(const std::vector<std::int64_t>& bins) {
    const std::int64_t total = std::accumulate(bins.begin(), bins.end(), std::int64_t(0));
    Curve curve;
    std::int64_t below = 0;
    for (int bin = 0; below < total; ++bin) {
        below += bins[bin];
        if (below > 0 || bins[bin + 1] > 0) {
            curve.abscissae.push_back(lowest_level + bin * bin_width);
            curve.values.push_back(double(below) / double(total));
        }
    }
    return curve;
}

void report_level(const std::string& name, double sum, double of_squares, double area, Sink& sink) {
    const double mean = sum / area;
    sink.result("map.mean_" + name, mean);
    sink.result("map.std_" + name, std::sqrt(std::abs(of_squares / area - mean * mean)));
}

} // namespace

void Moments::add(const Moments& more) {
    *this = {reached + more.reached, power + more.power, power_squared + more.power_squared, sinr + more.sinr,
             sinr_squared + more.sinr_squared};
}

Areas::Areas(const Setup& setup)
    : setup_(&setup), field_over_power_(1), served_(setup.transmitters.size() + 1),
      covered_(setup.settings.coverage.size()), power_bins_(bin_count), sinr_bins_(bin_count) {
    for (const Transmitter& transmitter : setup.transmitters) {
        field_over_power_.push_back(field_over_power(transmitter.site.frequency, setup.network.receiver));
    }
}

void Areas::count(const Signal<double>& signal, double weight, Moments& moments) {
    using Field = CoverageSettings::Field;
    const auto area = std::int64_t(weight * whole_cell);
    served_[signal.server] += area;
    if (signal.server == 0) {
        return;
    }
    moments.add({weight, weight * signal.power, weight * signal.power * signal.power, weight * signal.sinr,
                 weight * signal.sinr * signal.sinr});
    power_bins_[bin_of(signal.power)] += area;
    sinr_bins_[bin_of(signal.sinr)] += area;
    for (std::size_t index = 0; index < covered_.size(); ++index) {
        const CoverageSettings& coverage = setup_->settings.coverage[index].value;
        const double level = coverage.field == Field::sinr    ? signal.sinr
                             : coverage.field == Field::power ? signal.power
                                                              : field_strength(signal.power, signal.server);
        covered_[index] += level >= coverage.above ? area : 0;
    }
}

void Areas::add(const Areas& more) {
    for (Counts Areas::*part : {&Areas::served_, &Areas::covered_, &Areas::power_bins_, &Areas::sinr_bins_}) {
        std::transform((this->*part).begin(), (this->*part).end(), (more.*part).begin(), (this->*part).begin(),
                       std::plus<>());
    }
}

void Areas::sum_over(const Ranks& ranks) {
    for (Counts* part : {&served_, &covered_, &power_bins_, &sinr_bins_}) {
        *part = combine(ranks, std::move(*part));
    }
}

void Areas::state(Archive& archive) {
    archive.array("areas/served", served_, served_.size());
    archive.array("areas/covered", covered_, covered_.size());
    archive.array("areas/power_bins", power_bins_, bin_count);
    archive.array("areas/sinr_bins", sinr_bins_, bin_count);
}

double Areas::whole_map() const {
    return double(std::accumulate(served_.begin(), served_.end(), std::int64_t(0)));
}

void Areas::report(const Moments& moments, Sink& sink) const {
    const Settings& settings = setup_->settings;
    report_level("power", moments.power, moments.power_squared, moments.reached, sink);
    sink.curve("map.power_cdf", distribution_of(power_bins_));
    if (settings.receiver.bandwidth) {
        report_level("sinr", moments.sinr, moments.sinr_squared, moments.reached, sink);
        sink.curve("map.sinr_cdf", distribution_of(sinr_bins_));
    }
    const double metres = setup_->coordinates.is_geographic() ? earth_radius * degree : 1;
    const double cell_area = setup_->map->width * setup_->map->height * metres * metres;
    for (std::size_t index = 0; index < covered_.size(); ++index) {
        const std::string prefix = "coverage." + settings.coverage[index].name;
        sink.result(prefix + ".fraction", double(covered_[index]) / whole_map());
        sink.result(prefix + ".area", double(covered_[index]) / whole_cell * cell_area);
    }
    if (moments.reached == 0) {
        sink.warning("model.area: no transmitter reaches the map");
    }
}

void Areas::report_servers(Sink& sink) const {
    for (const Transmitter& transmitter : setup_->transmitters) {
        sink.result("transmitters." + transmitter.name + ".served_fraction",
                    double(served_[transmitter.sector.number]) / whole_map());
    }
}

} // namespace lockstep::radio
