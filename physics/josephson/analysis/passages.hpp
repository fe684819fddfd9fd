#pragma once

#include "physics/josephson/analysis/estimates.hpp"
#include "physics/josephson/setup/point.hpp"

namespace lockstep::josephson {

/// Evenly spaced instants, in steps.
struct Instants {
    static constexpr int count = 1001;

    double first = 0;
    double last = 0;

    [[nodiscard]] double at(int index) const { return first + (last - first) * index / (count - 1); }

    /// The first that is at or past a step.
    [[nodiscard]] int slot_of(double step) const {
        return int(std::clamp(std::ceil((step - first) * (count - 1) / (last - first)), 0.0, count - 1.0));
    }
};

/// When the trajectories of one ensemble stopped. Times are in steps.
class Passages {
public:
    /// An ensemble of twice this size or more is worth sharing among threads.
    static constexpr std::int64_t smallest_part = 1 << 16;

    /// Events can fall only on multiples of `quantum`.
    Passages(const Point& point, std::span<const Record> records, std::int64_t quantum, int threads);

    [[nodiscard]] std::span<const Record> records() const { return records_; }
    [[nodiscard]] double size() const { return double(records_.size()); }
    [[nodiscard]] double events() const { return all_.count; }
    [[nodiscard]] double censored() const { return size() - all_.count; }
    [[nodiscard]] double first_event() const { return all_.first; }
    [[nodiscard]] double last_event() const { return all_.last; }

    /// The latest step that any trajectory reached.
    [[nodiscard]] double latest() const { return censored() > 0 ? double(point_.end) : all_.last; }

    /// The trials behind a probability, for its bounds.
    [[nodiscard]] double trials() const { return point_.is_random ? size() : 0; }

    /// The events at or before each instant.
    [[nodiscard]] Tally stopped_by(const Instants& instants) const;

    /// Adds the curve of the share that is still alive, with its errors and bounds.
    void add_survival(const std::string& name, Findings& findings) const;

    /// The mean, standard deviation and skewness; NaN if any trajectory is censored.
    [[nodiscard]] Estimates moments() const;

    /// NaN unless more than half have stopped.
    [[nodiscard]] Estimates median() const;

    /// The events after `discard`, and the time alive after it.
    [[nodiscard]] Tally exposure(double discard) const;

    struct Histogram {
        std::vector<double> centres;
        Estimates density; ///< of the events, as a share of all trajectories
        Estimates rate;    ///< the events over the time alive
    };

    [[nodiscard]] Histogram histogram(int bins) const;

private:
    /// Of the events.
    struct Survey {
        double count = 0;
        double first = maths::infinity;
        double last = 0;
        double sum = 0;

        void add(const Survey& other) {
            *this = {count + other.count, std::min(first, other.first), std::max(last, other.last), sum + other.sum};
        }
    };

    template <class Visit>
    void for_each_part(const Visit& visit) const;

    template <class Count>
    [[nodiscard]] Tally tally(std::size_t quantities, const Count& count) const;

    const Point& point_;
    std::span<const Record> records_;
    double quantum_;
    int threads_;
    int parts_;
    Survey all_;
};

} // namespace lockstep::josephson
