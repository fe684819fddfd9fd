#pragma once

#include "output/pieces.hpp"

#include <map>

/// Puts results.h5 and spikes.h5 together from pieces.
namespace lockstep {

/// Joins an earlier results.h5, if there is one, the stored pieces, and then those that are `held` in memory.
void assemble(const std::filesystem::path& earlier_results, const std::vector<std::filesystem::path>& pieces,
              const std::vector<Piece>& held, const std::filesystem::path& destination);

/// The same for spikes.h5, which takes all below /spikes, and is in the SONATA format.
void assemble_spikes(const std::filesystem::path& earlier_spikes, const std::vector<std::filesystem::path>& pieces,
                     const std::vector<Piece>& held, const std::filesystem::path& destination);

/// The file that a dataset of a piece goes to.
enum class Part : bool { results, spikes };

/// How many rows of each dataset they hold. Throws an InputError if one is damaged or missing.
std::map<std::string, std::size_t> rows_recorded(const std::filesystem::path& earlier,
                                                 const std::vector<std::filesystem::path>& pieces,
                                                 Part part = Part::results);

} // namespace lockstep
