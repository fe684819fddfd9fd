#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace lockstep {

/// Spikes in any order. The ids are as they stand in the file, so they need not be whole.
struct SpikeFile {
    std::vector<double> ids;
    std::vector<double> seconds;
    std::vector<std::size_t> lines; ///< of each, if the file is text
};

/// Reads a table with the columns `id` and `time`, or SONATA's HDF5. There `population` picks the group; it may be left
/// out if there is only one, and plays no part in the older layout with `gids`. `unit` is that of times which have
/// none.
SpikeFile read_spikes(const std::filesystem::path& file, const std::optional<std::string>& population,
                      const std::optional<std::string>& unit = std::nullopt);

/// Reads the spikes of a SONATA input, which may also be a table split by spaces, with `node_ids` and `timestamps`.
SpikeFile read_sonata_spikes(const std::filesystem::path& file, const std::string& population);

} // namespace lockstep
