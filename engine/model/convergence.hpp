#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace lockstep {

inline constexpr int level_count = 3;

/// A number at each level of resolution, from the coarsest. Each level is twice as fine as the one before.
using AtLevels = std::array<double, level_count>;

/// What the values of a result say of its limit.
struct Extrapolation {
    enum class Trend : std::uint8_t {
        converging,
        settled,        ///< the last change is too small to give an order
        within_scatter, ///< both changes could be chance
        unchanged,
        oscillating,
        not_shrinking,
        undefined,
    };

    Trend trend = Trend::undefined;
    std::optional<double> order{};
    std::optional<double> limit{};
    std::optional<double> error{}; ///< of the limit

    [[nodiscard]] bool is_not_converging() const { return trend >= Trend::oscillating; }
};

/// One scenario, or one row of a sweep, at each resolution.
struct Convergence {
    /// NaN stands for a value that is not defined.
    struct Quantity {
        std::string name;
        std::string unit;
        AtLevels values{};
    };

    struct Outcome : Quantity {
        AtLevels scatter{}; ///< standard deviations between seeds
        Extrapolation extrapolation{};
    };

    std::string title;
    std::string physics;
    std::string row; ///< the swept values
    std::vector<Quantity> resolution;
    std::vector<std::string> notes;
    std::vector<Outcome> results;
};

} // namespace lockstep
