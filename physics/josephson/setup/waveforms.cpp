#include "physics/josephson/setup/waveforms.hpp"

#include "engine/compute/physical_constants.hpp"
#include "engine/input/numbers.hpp"
#include "engine/input/table.hpp"
#include "physics/josephson/method/signals.hpp"

#include <algorithm>
#include <fmt/core.h>
#include <numeric>

namespace lockstep::josephson {
namespace {

using Kind = SignalSettings::Type;

constexpr double steps_per_period = 64;
constexpr double steps_per_width = 8;
constexpr double gaussian_reach = 9; ///< in widths; it is under 3e-18 beyond

/// The packet whose energy in the line is that of its quanta.
double photon_amplitude(const SignalSettings& photon) {
    return std::sqrt(2 * photon.count * si::planck * photon.frequency /
                     (std::sqrt(maths::pi) * photon.width * photon.impedance));
}

/// As pandas and R write them, before the real time.
bool starts_with_row_numbers(const Table& table) {
    const Table::Column& first = table.columns[0];
    const auto is_time = [](const Table::Column& column) {
        return column.name == "t" || column.name == "time" ||
               (!column.unit.empty() && is_convertible(column.unit, units::time));
    };
    const auto skips = [](double before, double after) { return after != before + 1; };
    return !is_time(first) && std::ranges::any_of(table.columns, is_time) &&
           std::ranges::adjacent_find(first.values, skips) == first.values.end();
}

/// A bare sample's time is its number, which the signal's rate scales.
std::array<std::vector<double>, 2> read_waveform(const SignalSettings& given, const Units& in) {
    const std::filesystem::path& file = given.file.path;
    if (given.interval) {
        if (given.column && *given.column != "1") {
            throw InputError("with interval the file is bare samples, and has no columns to choose from",
                             "leave out column or interval");
        }
        std::vector<double> values = read_samples(file).values_in(0, in.current, given.file.unit);
        std::vector<double> numbers(values.size());
        std::iota(numbers.begin(), numbers.end(), 0.0);
        return {numbers, values};
    }
    const Table table = read_table(file);
    const std::size_t column = table.find_column(given.column.value_or("2"));
    if (column == 0) {
        refuse_file(file, "its first column is the time, and cannot be the current too");
    }
    if (starts_with_row_numbers(table)) {
        refuse_file(file, "its first column must be the time; remove the row numbers");
    }
    table.require_rising(0);
    return {std::string(in.time) == units::none ? table.values_in(0, units::none) : table.seconds_in(0),
            table.values_in(column, in.current, given.file.unit)};
}

[[noreturn]] void refuse_formula(double value, double time, const Point& point) {
    throw InputError(
        fmt::format("the formula comes to {} at t = {}", value, readable(time, point.settings.units().time)));
}

/// It is rounded up to two digits, so that a longer run mostly finds the same peak, and with it the same step.
double peak_of_formula(const SignalSettings& given, const Point& point, double length) {
    constexpr int samples = 1 << 15;
    const double from = std::max(given.from.value_or(0), 0.0);
    const double to = std::min(given.to.value_or(maths::infinity), length * point.scales.time);
    const double span = std::isfinite(to) ? to - from : samples * point.scales.time;
    double peak = 0;
    for (int sample = 0; sample <= samples && span >= 0; ++sample) {
        const double time = from + span * sample / samples;
        const double value = given.current({&time, 1});
        if (!std::isfinite(value)) {
            refuse_formula(value, time, point);
        }
        peak = std::max(peak, std::abs(value) / point.scales.current);
    }
    // One that grows without end is a ramp, on which the junction will long since have switched.
    peak = std::isfinite(to) ? peak : std::min(peak, 2 * point.washboard.stiffest());
    const double digit = peak > 0 ? std::pow(10.0, std::floor(std::log10(peak)) - 1) : 1;
    return std::ceil(peak / digit * (1 - 1e-9)) * digit;
}

void narrow(Signal& signal, double from, double to) {
    signal.from = std::max(signal.from, from);
    signal.to = std::min(signal.to, to);
}

} // namespace

Waveforms::Waveforms(Lists& lists, std::size_t points) : lists_(lists), most_formula_samples_((1 << 23) / points) {}

const Waveforms::Rows& Waveforms::rows_of(const SignalSettings& given, const Units& in) {
    const std::string key = fmt::format("{}\n{}\n{}\n{}", given.file.path.string(), given.column.value_or(""),
                                        given.file.unit.value_or(""), given.interval.has_value());
    if (const auto known = files_.find(key); known != files_.end()) {
        return known->second;
    }
    const auto [times, values] = read_waveform(given, in);
    if (times.size() < 2) {
        refuse_file(given.file.path, "a waveform needs two samples or more; for bare samples, give interval");
    }
    Rows rows{Lists::append(lists_.numbers, times),
              Lists::append(lists_.numbers, values),
              times.front(),
              times.back(),
              0,
              maths::infinity};
    for (std::size_t row = 0; row < times.size(); ++row) {
        rows.peak = std::max(rows.peak, std::abs(values[row]));
        rows.smallest_interval =
            std::min(rows.smallest_interval, row > 0 ? times[row] - times[row - 1] : maths::infinity);
    }
    return files_[key] = rows;
}

SignalScale Waveforms::scale_of(const SignalSettings& given, const Point& point, double length) {
    const double by_period = given.frequency > 0 ? 1 / (given.frequency * steps_per_period) : maths::infinity;
    const double by_width = given.width > 0 ? given.width / steps_per_width : maths::infinity;
    SignalScale scale{std::abs(given.amplitude), std::min(by_period, by_width)};
    if (given.type == Kind::photon) {
        scale.peak = photon_amplitude(given);
    } else if (given.type == Kind::table) {
        const Rows& rows = rows_of(given, point.settings.units());
        scale = {rows.peak * std::abs(given.scale), rows.smallest_interval * given.interval.value_or(1)};
    } else if (given.type == Kind::formula) {
        return {peak_of_formula(given, point, length)};
    }
    return {scale.peak / point.scales.current, scale.longest_step / point.scales.time};
}

void Waveforms::set_table(Signal& signal, const SignalSettings& given, const Point& point) {
    const Rows& rows = rows_of(given, point.settings.units());
    signal.shape = Signal::Shape::table;
    signal.amplitude = given.scale / point.scales.current;
    signal.origin = given.delay / point.time_at(1);
    signal.rate = point.time_at(1) / given.interval.value_or(1);
    signal.inverse_width = (rows.times.count - 1) / (rows.last_time - rows.first_time);
    signal.samples = rows.values;
    signal.first_time = rows.times.first;
    narrow(signal, signal.origin + rows.first_time / signal.rate, signal.origin + rows.last_time / signal.rate);
}

void Waveforms::set_formula(Signal& signal, const SignalSettings& given, const Point& point, double length) {
    signal.shape = Signal::Shape::formula;
    signal.amplitude = 1 / point.scales.current;
    signal.rate = point.time_at(1);
    signal.origin = std::floor(std::max(signal.from, 0.0));
    signal.program = Lists::append(lists_.programs, given.current.program());
    // Blocks reach past the end, where the formula may have no value.
    signal.last_time = std::min(signal.to, std::ceil(length / point.step));
    const double wanted = 2 * (signal.last_time - signal.origin) + 1;
    std::vector<double> samples(std::size_t(std::clamp(wanted, 0.0, double(most_formula_samples_))));
    for (std::size_t sample = 0; sample < samples.size(); ++sample) {
        const double time = signal.origin + double(sample) / 2;
        samples[sample] = evaluated_formula(signal, lists_.programs.data(), time);
        if (!std::isfinite(samples[sample])) {
            refuse_formula(samples[sample], point.time_at(time), point);
        }
    }
    signal.samples = Lists::append(lists_.numbers, samples);
}

Signal Waveforms::signal_of(const SignalSettings& given, const Point& point, double length) {
    const double step = point.time_at(1);
    Signal signal{.amplitude =
                      (given.type == Kind::photon ? photon_amplitude(given) : given.amplitude) / point.scales.current,
                  .from = given.from.value_or(-maths::infinity) / step,
                  .to = given.to.value_or(maths::infinity) / step,
                  .origin = given.at / step,
                  .rate = given.frequency * step,
                  .phase = given.phase};
    if (given.type == Kind::sine) {
        signal.shape = Signal::Shape::sine;
    } else if (given.type == Kind::table) {
        set_table(signal, given, point);
    } else if (given.type == Kind::formula) {
        set_formula(signal, given, point, length);
    } else {
        signal.shape = given.type == Kind::photon ? Signal::Shape::packet
                       : given.is_square          ? Signal::Shape::constant
                                                  : Signal::Shape::gaussian;
        signal.inverse_width = step / given.width;
        const double reach = (given.is_square ? 0.5 : gaussian_reach) * given.width / step;
        narrow(signal, signal.origin - reach, signal.origin + reach);
    }
    // The first step has no half before the start, in which the signal could be off.
    signal.from = signal.from <= 0 ? -maths::infinity : signal.from;
    signal.to = signal.to <= 0 ? -maths::infinity : signal.to;
    return signal;
}

bool Waveforms::has_narrow_peak(const Signal& formula) const {
    const std::span values(lists_.numbers.data() + formula.samples.first, formula.samples.count);
    const auto [least, most] = std::minmax_element(values.begin(), values.end());
    for (const std::size_t reach : {1, 2, 4, 8}) { // in half steps
        for (std::size_t sample = reach; sample + reach < values.size(); ++sample) {
            const double rise = values[sample] - values[sample - reach];
            const double fall = values[sample] - values[sample + reach];
            if (rise * fall > 0 && std::min(std::abs(rise), std::abs(fall)) > (*most - *least) / 2) {
                return true;
            }
        }
    }
    return false;
}

} // namespace lockstep::josephson
