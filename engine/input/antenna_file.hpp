#pragma once

#include <filesystem>
#include <vector>

namespace lockstep {

/// A cut through an antenna's pattern.
struct PatternCut {
    std::vector<double> degrees;     ///< rising, from 0 to under 360
    std::vector<double> attenuation; ///< in dB below the peak
};

struct AntennaFile {
    double gain = 0; ///< dBi
    PatternCut horizontal;
    PatternCut vertical; ///< 0 is the horizon, and 90 straight down
};

/// Reads the MSI (Planet) format.
AntennaFile read_msi(const std::filesystem::path& file);

} // namespace lockstep
