#include "physics/radio/analysis/spots.hpp"
#include "physics/radio/solver/stepper.hpp"

#include <numeric>

namespace lockstep::radio {
namespace {

using Column = std::vector<double>;

double mean_of(const Column& values) {
    return std::accumulate(values.begin(), values.end(), 0.0) / double(values.size());
}

/// With the divisor N.
double covariance_of(const Column& a, const Column& b) {
    const double mean_a = mean_of(a);
    const double mean_b = mean_of(b);
    Column products(a.size());
    std::transform(a.begin(), a.end(), b.begin(), products.begin(),
                   [&](double x, double y) { return (x - mean_a) * (y - mean_b); });
    return mean_of(products);
}

/// NaN if the values differ by no more than rounding.
double spread_of(const Column& values) {
    const double variance = covariance_of(values, values);
    return variance > 1e-20 ? variance : maths::not_a_number;
}

/// The rows that are used.
struct Comparison {
    Column measured;
    Column predicted;
    Column errors;
    Column decades; ///< of distance, from 1 km

    void report(const std::string& prefix, Sink& sink) const {
        const double mean = mean_of(errors);
        const double variance = covariance_of(errors, errors);
        const double slope = covariance_of(decades, errors) / spread_of(decades);
        sink.result(prefix + "mean_error", mean);
        sink.result(prefix + "std_error", std::sqrt(variance));
        sink.result(prefix + "rms_error", std::sqrt(variance + mean * mean));
        sink.result(prefix + "correlation",
                    covariance_of(measured, predicted) / std::sqrt(spread_of(measured) * spread_of(predicted)));
        sink.result(prefix + "fit.offset", mean - slope * mean_of(decades));
        sink.result(prefix + "fit.slope", slope);
        sink.result(prefix + "fit.rms_error", std::sqrt(std::abs(variance - slope * covariance_of(decades, errors))));
    }
};

void report_drive_test(const std::string& name, const DriveTest& test, const Setup& setup, Sink& sink, Work& work) {
    const Transmitter& transmitter = setup.transmitters[test.transmitter];
    Site site = transmitter.site;
    site.sectors = 1;
    Network alone = setup.network;
    alone.sites = &site;
    alone.site_count = 1;
    alone.sectors = &transmitter.sector;

    Comparison used;
    Column distances;
    Column predictions(test.places.size(), maths::not_a_number);
    Column errors = predictions;
    for (std::size_t row = 0; row < test.places.size(); ++row) {
        distances.push_back(Track(site.origin, test.places[row], alone.ground.is_geographic).distance());
        if (test.is_used[row]) {
            predictions[row] = signal_at(alone, test.places[row], alone.receiver.height, work).power;
            errors[row] = predictions[row] - test.powers[row];
            used.measured.push_back(test.powers[row]);
            used.predicted.push_back(predictions[row]);
            used.errors.push_back(errors[row]);
            used.decades.push_back(std::log10(std::max(distances[row], shortest_path) / 1000));
        }
    }
    const std::string prefix = "drive_tests." + name + ".";
    sink.result(prefix + "count", double(used.errors.size()));
    sink.result(prefix + "skipped", double(errors.size() - used.errors.size()));
    used.report(prefix, sink);
    std::vector<Values> columns = place_columns(test.places, setup.coordinates);
    columns.insert(columns.end(), {test.powers, distances, predictions, errors});
    sink.table("drive_tests/" + name, std::move(columns));
}

} // namespace

void report_drive_tests(const Setup& setup, Sink& sink, Work& work) {
    for (std::size_t index = 0; index < setup.drive_tests.size(); ++index) {
        report_drive_test(setup.settings.drive_tests[index].name, setup.drive_tests[index], setup, sink, work);
    }
}

} // namespace lockstep::radio
