#pragma once

#include "engine/model/measurement.hpp"

#include <filesystem>

namespace lockstep {

/// Writes the figures of `lockstep bench` as JSON.
void write_benchmarks(const std::filesystem::path& file, const std::vector<Measurement>& measurements);
void write_scalings(const std::filesystem::path& file, const std::vector<Scaling>& scalings);

} // namespace lockstep
