#include "engine/run/reductions.hpp"

#include "engine/compute/interpolation.hpp"

#include <algorithm>

namespace lockstep::reductions {
namespace {

using maths::not_a_number;

/// The mean of `term(abscissa, value)` by the trapezoidal rule, over the intervals that have both ends.
template <class Term>
double average(const Curve& curve, const Term& term) {
    double sum = 0;
    double width = 0;
    double plain_sum = 0;
    double count = 0;
    double previous = not_a_number;
    for (std::size_t index = 0; index < curve.values.size(); ++index) {
        const double abscissa = curve.abscissae[index];
        const double current = std::isnan(curve.values[index]) ? not_a_number : term(abscissa, curve.values[index]);
        if (!std::isnan(current)) {
            plain_sum += current;
            ++count;
        }
        if (!std::isnan(current + previous)) {
            const double interval = abscissa - curve.abscissae[index - 1];
            sum += interval * (current + previous) / 2;
            width += interval;
        }
        previous = current;
    }
    return width > 0 ? sum / width : plain_sum / count; // lone samples have no interval, so they count alike
}

/// The index of the first sample that `before` puts ahead of all others, or the size if there is none.
template <class Order>
std::size_t extreme_index(const Curve& curve, const Order& before) {
    const auto found = std::min_element(curve.values.begin(), curve.values.end(), [&](double a, double b) {
        return before(a, b) || (std::isnan(b) && !std::isnan(a));
    });
    return found == curve.values.end() || std::isnan(*found) ? curve.values.size() : found - curve.values.begin();
}

double element(const std::vector<double>& values, std::size_t index) {
    return index < values.size() ? values[index] : not_a_number;
}

double rounding_of(const Curve& curve) {
    return 1e-9 * std::max(std::abs(curve.abscissae.front()), std::abs(curve.abscissae.back()));
}

} // namespace

Curve sorted(const Curve& curve) {
    Curve rising;
    for (const std::size_t index : rising_order(curve.abscissae)) {
        rising.abscissae.push_back(curve.abscissae[index]);
        rising.values.push_back(curve.values[index]);
    }
    return rising;
}

double value_at(const Curve& curve, double abscissa) {
    if (curve.abscissae.empty() || abscissa < curve.abscissae.front() - rounding_of(curve) ||
        abscissa > curve.abscissae.back() + rounding_of(curve)) {
        return not_a_number;
    }
    return interpolate(curve.abscissae, curve.values, abscissa);
}

Curve window(const Curve& curve, double from, double to) {
    if (curve.abscissae.empty() || from > curve.abscissae.back() + rounding_of(curve) ||
        to < curve.abscissae.front() - rounding_of(curve)) {
        return {};
    }
    Curve part;
    const auto add = [&](double abscissa, double value) {
        part.abscissae.push_back(abscissa);
        part.values.push_back(value);
    };
    from = std::clamp(from, curve.abscissae.front(), curve.abscissae.back());
    to = std::clamp(to, curve.abscissae.front(), curve.abscissae.back());
    add(from, value_at(curve, from));
    for (std::size_t index = 0; index < curve.values.size(); ++index) {
        if (curve.abscissae[index] > from && curve.abscissae[index] < to) {
            add(curve.abscissae[index], curve.values[index]);
        }
    }
    if (to > from) {
        add(to, value_at(curve, to));
    }
    return part;
}

double mean_of_means(const Curve& curve, double from, double to) {
    double sum = 0;
    double width = 0;
    for (std::size_t index = 1; index < curve.values.size(); ++index) {
        const double interval = std::min(curve.abscissae[index], to) - std::max(curve.abscissae[index - 1], from);
        if (interval > rounding_of(curve) && !std::isnan(curve.values[index])) {
            sum += interval * curve.values[index];
            width += interval;
        }
    }
    return width > 0 ? sum / width : mean(window(curve, from, to));
}

double mean(const Curve& curve) {
    return average(curve, [](double, double value) { return value; });
}

double standard_deviation(const Curve& curve) {
    const double centre = mean(curve);
    return std::sqrt(average(curve, [&](double, double value) { return maths::square(value - centre); }));
}

double rms(const Curve& curve) {
    return std::sqrt(average(curve, [](double, double value) { return value * value; }));
}

double min(const Curve& curve) {
    return element(curve.values, extreme_index(curve, std::less<>()));
}

double max(const Curve& curve) {
    return element(curve.values, extreme_index(curve, std::greater<>()));
}

double range(const Curve& curve) {
    return max(curve) - min(curve);
}

double final(const Curve& curve) {
    const auto last = std::find_if(curve.values.rbegin(), curve.values.rend(), [](double v) { return !std::isnan(v); });
    return last == curve.values.rend() ? not_a_number : *last;
}

double abscissa_of_max(const Curve& curve) {
    return element(curve.abscissae, extreme_index(curve, std::greater<>()));
}

double slope(const Curve& curve) {
    const double middle = average(curve, [](double abscissa, double) { return abscissa; });
    const double centre = mean(curve);
    return average(curve, [&](double abscissa, double value) { return (abscissa - middle) * (value - centre); }) /
           average(curve, [&](double abscissa, double) { return maths::square(abscissa - middle); });
}

double crossing(const Curve& curve, double level) {
    double previous = not_a_number;
    for (std::size_t index = 0; index < curve.values.size(); ++index) {
        const double excess = curve.values[index] - level;
        if (excess == 0) {
            return curve.abscissae[index];
        }
        if ((previous < 0 && excess > 0) || (previous > 0 && excess < 0)) {
            const double interval = curve.abscissae[index] - curve.abscissae[index - 1];
            return curve.abscissae[index - 1] + interval * previous / (previous - excess);
        }
        previous = excess;
    }
    return not_a_number;
}

} // namespace lockstep::reductions
