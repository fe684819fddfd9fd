#pragma once

#include "engine/model/sink.hpp"
#include "engine/scenario/value_list.hpp"
#include "physics/josephson/settings.hpp"

namespace lockstep::josephson {

/// The points of a run. With no `scan` there is one.
struct Scan {
    Combinations combinations;
    std::vector<Chart::Axis> axes; ///< each key's values
    std::vector<Settings> points;

    /// What the names of a point's outputs start with.
    [[nodiscard]] std::string prefix(std::size_t point) const {
        return axes.empty() ? "" : "points." + std::to_string(point) + ".";
    }

    /// For a message: nothing, or which point it is about.
    [[nodiscard]] std::string at(std::size_t point) const {
        return axes.empty() ? "" : "at " + combinations.described(point) + ": ";
    }
};

/// Reads `model` once for each point. There is at least one point, even after errors.
Scan read_scan(Node& model, Reading& reading);

} // namespace lockstep::josephson
