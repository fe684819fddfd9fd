#include "physics/neurons/setup/propagators.hpp"

#include "engine/compute/portable_functions.hpp"

#include <algorithm>
#include <array>

namespace lockstep::neurons {
namespace {

/// (e^a - e^b) / (a - b)
double difference(double a, double b) {
    return maths::portable::whole_range_exp(std::max(a, b)) * maths::portable::exprel(-std::abs(a - b));
}

/// The next divided difference. For points that lie close it is a series about the greatest.
double difference(double a, double b, double c) {
    std::array points{a, b, c};
    std::sort(points.begin(), points.end());
    const auto [low, middle, high] = points;
    if (high - low > 0.5) {
        return (difference(high, middle) - difference(middle, low)) / (high - low);
    }
    double sum = 0;
    double monomials = 1; // of one degree in the two offsets, all added up
    double power = 1;
    double factorial = 2;
    for (int degree = 0; degree < 18; ++degree) {
        sum += monomials / factorial;
        power *= middle - high;
        monomials = monomials * (low - high) + power;
        factorial *= degree + 3;
    }
    return maths::portable::whole_range_exp(high) * sum;
}

/// The greatest y that follows x = 1, where y' = x - decay y and time is in steps.
double peak(double rise, double decay) {
    const double excess = rise / decay - 1;
    const double time = (excess == 0 ? 1 : maths::portable::log1p(excess) / excess) / decay;
    return time * difference(-rise * time, -decay * time);
}

} // namespace

double share_of_y(double decay, double leak) {
    return difference(-leak, -decay) / difference(-leak, 0);
}

double share_of_x(double rise, double decay, double leak) {
    return difference(-leak, -rise, -decay) / difference(-leak, 0) / peak(rise, decay);
}

double x_to_y(double rise, double decay) {
    return difference(-rise, -decay) / peak(rise, decay);
}

} // namespace lockstep::neurons
