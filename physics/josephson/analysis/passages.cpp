#include "physics/josephson/analysis/passages.hpp"

#include "engine/compute/cpu.hpp"

namespace lockstep::josephson {
namespace {

/// An event's step and its group, as one number that sorts by the step.
using Key = std::int64_t;

/// The step of the event that has so many before it, among sorted keys that leave out a group and `below` earlier
/// events.
struct Ranked {
    double step = maths::not_a_number;
    double before = 0; ///< events at earlier steps
    double ties = 0;   ///< events at this step
};

Ranked ranked(const std::vector<Key>& keys, int left_out, double below, double rank) {
    Ranked found{-1, below, 0};
    for (const Key key : keys) {
        const std::int64_t step = key / jackknife_groups;
        if (key % jackknife_groups == left_out) {
            continue;
        }
        if (double(step) != found.step && found.before + found.ties > rank) {
            break;
        }
        found = double(step) == found.step ? Ranked{found.step, found.before, found.ties + 1}
                                           : Ranked{double(step), found.before + found.ties, 1};
    }
    return found.before + found.ties > rank ? found : Ranked();
}

std::vector<double> running_sums(std::vector<double> values) {
    std::partial_sum(values.begin(), values.end(), values.begin());
    return values;
}

} // namespace

/// `visit(part, first, end)` for parts of the records, which do not depend on the threads.
template <class Visit>
void Passages::for_each_part(const Visit& visit) const {
    const auto length = maths::parts_to_cover<std::int64_t>(std::ssize(records_), parts_);
    Cpu(threads_).for_each_task(parts_, [&](int part, int /*worker*/) {
        visit(part, part * length, std::min(std::ssize(records_), (part + 1) * length));
    });
}

Passages::Passages(const Point& point, std::span<const Record> records, std::int64_t quantum, int threads)
    : point_(point), records_(records), quantum_(double(quantum)), threads_(threads),
      parts_(int(std::clamp<std::int64_t>(std::ssize(records) / smallest_part, 1, 16))) {
    std::vector<Survey> surveys(parts_);
    for_each_part([&](int part, std::int64_t first, std::int64_t end) {
        Survey survey;
        for (const Record& record : records.subspan(first, end - first)) {
            if (const auto step = double(record.steps()); record.is_event()) {
                survey.add({1, step, step, step});
            }
        }
        surveys[part] = survey;
    });
    for (const Survey& survey : surveys) {
        all_.add(survey);
    }
}

/// `count(sums, step, is_event)` adds one trajectory to the sums of its group.
template <class Count>
Tally Passages::tally(std::size_t quantities, const Count& count) const {
    std::vector<Tally> sums(parts_, Tally(std::ssize(records_), quantities));
    for_each_part([&](int part, std::int64_t first, std::int64_t end) {
        for (std::int64_t index = first; index < end; ++index) {
            count(sums[part].of_trajectory(index), double(records_[index].steps()), records_[index].is_event());
        }
    });
    for (int part = 1; part < parts_; ++part) {
        sums[0] += sums[part];
    }
    return std::move(sums[0]);
}

Tally Passages::stopped_by(const Instants& instants) const {
    Tally stopped = tally(Instants::count, [&](double* sums, double step, bool is_event) {
        sums[instants.slot_of(step)] += is_event ? 1 : 0;
    });
    for (int group = 0; group < stopped.groups(); ++group) {
        double* sums = stopped.of_trajectory(group);
        std::partial_sum(sums, sums + Instants::count, sums);
    }
    return stopped;
}

void Passages::add_survival(const std::string& name, Findings& findings) const {
    const Instants instants{0, latest()};
    const Tally stopped = stopped_by(instants);
    std::vector<double> times(Instants::count);
    for (int index = 0; index < Instants::count; ++index) {
        times[index] = point_.time_at(instants.at(index));
    }
    if (point_.end < never && latest() < double(point_.end)) {
        times.push_back(point_.time_at(double(point_.end)));
    }
    const Estimates alive = jackknife(stopped.groups(), point_.is_random, [&](int left_out) {
        std::vector<double> shares = stopped.without(left_out);
        for (double& share : shares) {
            share = 1 - share / stopped.size_without(left_out);
        }
        shares.resize(times.size());
        return shares;
    });
    findings.add_curve(name, times, alive);
    findings.add_bounds(name, {times, alive.values}, trials());
}

Estimates Passages::moments() const {
    if (censored() > 0) {
        return {std::vector(3, maths::not_a_number), std::vector(3, maths::not_a_number)};
    }
    const double centre = std::round(all_.sum / all_.count); // powers of the distance from it lose no digits
    const Tally powers = tally(3, [centre](double* sums, double step, bool) {
        const double distance = step - centre;
        sums[0] += distance;
        sums[1] += distance * distance;
        sums[2] += distance * distance * distance;
    });
    return jackknife(powers.groups(), point_.is_random, [&](int left_out) {
        const std::vector<double> sums = powers.without(left_out);
        const double count = powers.size_without(left_out);
        const double mean = sums[0] / count;
        const double variance = std::max(sums[1] / count - mean * mean, 0.0);
        const double third = sums[2] / count - mean * (3 * variance + mean * mean);
        return std::vector{centre + mean, point_.is_random ? std::sqrt(variance * count / (count - 1)) : 0,
                           third / std::pow(variance, 1.5)};
    });
}

Estimates Passages::median() const {
    // Only the events in the few slots that hold a median, with or without any group, are sorted.
    const Instants instants{std::min(all_.first, all_.last) - 1, all_.last};
    const Tally stopped = stopped_by(instants);
    int low = Instants::count;
    int high = 0;
    for (int left_out = no_group; left_out < stopped.groups(); ++left_out) {
        const std::vector<double> sums = stopped.without(left_out);
        const double half = stopped.size_without(left_out) / 2;
        low = std::min(low, int(std::lower_bound(sums.begin(), sums.end(), half) - sums.begin()));
        high = std::max(high, int(std::upper_bound(sums.begin(), sums.end(), half) - sums.begin()));
    }
    std::vector<std::vector<Key>> of_parts(parts_);
    for_each_part([&](int part, std::int64_t first, std::int64_t end) {
        for (std::int64_t index = first; index < end; ++index) {
            const int slot = instants.slot_of(double(records_[index].steps()));
            if (slot >= low && slot <= high && records_[index].is_event()) {
                of_parts[part].push_back(records_[index].steps() * jackknife_groups + index % jackknife_groups);
            }
        }
    });
    std::vector<Key> keys;
    for (const std::vector<Key>& part : of_parts) {
        keys.insert(keys.end(), part.begin(), part.end());
    }
    std::sort(keys.begin(), keys.end());
    return jackknife(stopped.groups(), point_.is_random, [&](int left_out) {
        const double below = low > 0 ? stopped.without(left_out)[low - 1] : 0;
        const double count = stopped.size_without(left_out);
        const Ranked lower = ranked(keys, left_out, below, std::floor((count - 1) / 2));
        const Ranked upper = ranked(keys, left_out, below, std::floor(count / 2));
        // Events that share a window are spread over it, or the median would jump by windows and show no error.
        const bool is_tied = quantum_ > 1 && lower.step == upper.step;
        return std::vector{is_tied ? upper.step + quantum_ * ((count / 2 - upper.before) / upper.ties - 0.5)
                                   : (lower.step + upper.step) / 2};
    });
}

Tally Passages::exposure(double discard) const {
    return tally(2, [discard](double* sums, double step, bool is_event) {
        sums[0] += is_event && step > discard ? 1 : 0;
        sums[1] += std::max(step - discard, 0.0);
    });
}

/// Each event is spread over its quantum. Otherwise bins that hold one window and bins that hold two would alternate.
Passages::Histogram Passages::histogram(int bins) const {
    if (all_.count == 0) {
        return {};
    }
    const double start = all_.first - quantum_ / 2;
    const double width = (all_.last - all_.first + quantum_) / bins;
    const double spread = quantum_ / width;
    // For each bin: its events, and the part of the bin for which they were alive.
    const Tally counts = tally(2 * std::size_t(bins), [&](double* sums, double step, bool is_event) {
        const double from = (step - all_.first) / width;
        for (int bin = int(from); is_event && bin < bins && bin < from + spread; ++bin) {
            const double low = std::max(from - bin, 0.0);
            const double high = std::min(from + spread - bin, 1.0);
            sums[bin] += (high - low) / spread;
            sums[bins + bin] += (high - low) / spread * (low + high) / 2;
        }
    });
    const Estimates both = jackknife(counts.groups(), point_.is_random, [&](int left_out) {
        std::vector<double> sums = counts.without(left_out);
        const std::vector<double> gone = running_sums({sums.begin(), sums.begin() + bins});
        const double count = counts.size_without(left_out);
        for (int bin = 0; bin < bins; ++bin) {
            const double alive = std::max(count - gone[bin], 0.0) + sums[bins + bin];
            sums[bins + bin] = alive > 1e-9 * count ? sums[bin] / (alive * width) : maths::not_a_number;
            sums[bin] /= count * width;
        }
        return sums;
    });
    Histogram found{{}, both.part(0, bins), both.part(bins, bins)};
    for (int bin = 0; bin < bins; ++bin) {
        found.centres.push_back(start + (bin + 0.5) * width);
    }
    return found;
}

} // namespace lockstep::josephson
