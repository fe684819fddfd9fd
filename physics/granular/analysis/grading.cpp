#include "physics/granular/analysis/series.hpp"

namespace lockstep::granular {

/// It has a point wherever the mass or the size has grown by a little, and one at the foot of each jump.
Curve passing_curve(const Group& group, int count) {
    constexpr double little = 0.005;
    std::vector<double> radii(count);
    double whole = 0;
    for (int number = 0; number < count; ++number) {
        radii[number] = group.radius(number);
    }
    std::sort(radii.begin(), radii.end());
    for (const double radius : radii) {
        whole += ball_volume(radius);
    }
    Curve curve;
    double finer = 0;
    for (auto first = radii.begin(), end = first; first != radii.end(); first = end) {
        const double before = finer / whole;
        for (; end != radii.end() && *end == *first; ++end) {
            finer += ball_volume(*end);
        }
        const double diameter = 2 * *first;
        const double foot = diameter * (1 - 1e-9);
        if (finer / whole - before > little && (curve.values.empty() || foot > curve.abscissae.back())) {
            curve.abscissae.push_back(foot);
            curve.values.push_back(before);
        }
        if (curve.values.empty() || end == radii.end() || finer / whole - curve.values.back() > little ||
            diameter > curve.abscissae.back() * (1 + 2 * little)) {
            curve.abscissae.push_back(diameter);
            curve.values.push_back(finer / whole);
        }
    }
    return curve;
}

} // namespace lockstep::granular
