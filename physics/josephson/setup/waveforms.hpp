#pragma once

#include "physics/josephson/setup/point.hpp"

#include <map>

namespace lockstep::josephson {

/// The lists that the ensembles of a run refer to.
struct Lists {
    std::vector<Signal> signals;
    std::vector<NoiseSource> noise;
    std::vector<double> numbers;
    std::vector<bytecode::Instruction> programs;

    template <class T>
    static Stretch append(std::vector<T>& list, const std::vector<T>& more) {
        if (list.size() + more.size() > std::size_t(std::numeric_limits<int>::max())) {
            throw InputError("the signals and currents of the run have over 2 billion values");
        }
        list.insert(list.end(), more.begin(), more.end());
        return {int(list.size() - more.size()), int(more.size())};
    }
};

/// What the choice of the step needs to know of a signal, in normalised units.
struct SignalScale {
    double peak = 0;
    double longest_step = maths::infinity;
};

/// Turns the signals of a scenario into those of the kernels. It throws an InputError for a bad file or formula.
class Waveforms {
public:
    /// Formulas are tabulated within one allowance of memory, which the points share.
    Waveforms(Lists& lists, std::size_t points);

    /// `length` is that of the run, and may be infinite.
    SignalScale scale_of(const SignalSettings& given, const Point& point, double length);

    /// The point has its step and its end.
    Signal signal_of(const SignalSettings& given, const Point& point, double length);

    /// Whether a tabulated formula goes through half its range and back within 8 steps.
    [[nodiscard]] bool has_narrow_peak(const Signal& formula) const;

private:
    /// A file's rows, in the scenario's units.
    struct Rows {
        Stretch times;
        Stretch values;
        double first_time;
        double last_time;
        double peak;
        double smallest_interval;
    };

    const Rows& rows_of(const SignalSettings& given, const Units& in);
    void set_table(Signal& signal, const SignalSettings& given, const Point& point);
    void set_formula(Signal& signal, const SignalSettings& given, const Point& point, double length);

    Lists& lists_;
    std::size_t most_formula_samples_;
    std::map<std::string, Rows> files_;
};

} // namespace lockstep::josephson
