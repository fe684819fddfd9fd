#pragma once

#include <filesystem>

/// HDF5 has no checksum on its index of chunks or on its texts: one wrong bit there gives zeros, a hang or a crash. So
/// a sealed file starts with a user block that holds the length and the CRC-32 of all that follows.
namespace lockstep {

inline constexpr std::size_t seal_bytes = 512;

/// The file must be closed, and have a user block of `seal_bytes`.
void seal(const std::filesystem::path& file);

/// Throws an InputError unless the file is as it was sealed, or is HDF5 with no user block.
void require_unbroken_seal(const std::filesystem::path& file);

} // namespace lockstep
