#pragma once

#include <algorithm>
#include <cmath>
#include <numeric>
#include <span>

namespace lockstep {

/// The least-squares line through points of equal weight.
struct LineFit {
    double centre = 0;
    double value = 0; ///< at the centre
    double slope = 0;
    double stray = 0; ///< the rms distance of the points from it

    [[nodiscard]] double at(double x) const { return value + slope * (x - centre); }
};

inline LineFit fit_line(std::span<const double> x, std::span<const double> y) {
    const auto count = double(x.size());
    const double mean_x = std::accumulate(x.begin(), x.end(), 0.0) / count;
    const double mean_y = std::accumulate(y.begin(), y.end(), 0.0) / count;
    double products = 0;
    double x_squares = 0;
    double y_squares = 0;
    for (std::size_t index = 0; index < x.size(); ++index) {
        const double dx = x[index] - mean_x;
        const double dy = y[index] - mean_y;
        products += dx * dy;
        x_squares += dx * dx;
        y_squares += dy * dy;
    }
    return {mean_x, mean_y, products / x_squares,
            std::sqrt(std::max(0.0, y_squares - products * products / x_squares) / count)};
}

} // namespace lockstep
