#pragma once

#include "engine/compute/lattice.hpp"
#include "engine/input/radio_zone.hpp"

#include <filesystem>
#include <optional>
#include <vector>

namespace lockstep {

/// The ground along a radio path, from the transmitter, in metres.
struct PathProfile {
    /// A measurement row of an ITU file, in the file's units. An empty cell has no value.
    struct Row {
        std::optional<double> megahertz;
        std::optional<double> tx_height;
        std::optional<double> rx_height;
        std::optional<double> polarization; ///< 1 horizontal, 2 vertical, 3 circular
        std::optional<double> erp_dbw;
        std::optional<double> time_per_cent;
    };

    std::vector<double> distances; ///< rising
    std::vector<double> heights;
    std::vector<double> clutter_heights;
    std::vector<RadioZone> zones;

    // Only an ITU file has these.
    std::optional<Location> transmitter{};
    std::optional<Location> receiver{};
    std::optional<double> refractivity_gradient{};
    std::optional<double> surface_refractivity{};
    std::vector<Row> rows{};
};

/// Reads a table with the columns distance, height, and maybe clutter_height and zone; or a file of ITU-R Study
/// Group 3.
PathProfile read_path_profile(const std::filesystem::path& file);

} // namespace lockstep
