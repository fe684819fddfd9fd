#pragma once

#include "engine/scenario/keys.hpp"
#include "engine/scenario/units.hpp"

#include <filesystem>

namespace lockstep {

/// A file of bulk data that a scenario names.
struct InputFile {
    std::filesystem::path path;
    std::optional<std::string> unit; ///< of its values, where the file holds none
    std::optional<std::string> sha256;
};

/// The keys `file`, `unit` and `sha256`, for values in `unit`.
Keys<InputFile> input_file_keys(const std::string& unit);

/// The SHA-256 of a file, which is read for it once.
const std::string& hash_of(const std::filesystem::path& file, Reading& reading);

/// Finds the file that the map `node` names, and checks its hash if one is given. The map then holds the whole path
/// and the hash, so that the stored scenario runs again from any folder, and only on the same data.
void locate(InputFile& file, Node& node, Reading& reading);

/// A map that has those keys among its own, in some of its variants or in all. They fill `Owner::file`.
template <class Owner>
Type<Owner> with_file(const Type<Owner>& map) {
    return {map.shape, [map](Node& node, Owner& owner, Reading& reading) {
                if (reading.attempt(node, [&] { map.read(node, owner, reading); }) && !owner.file.path.empty()) {
                    locate(owner.file, node, reading);
                }
            }};
}

/// `{file: path}` with the keys of `input_file_keys`, or the path alone.
Type<InputFile> input_file(const std::string& unit);

/// The conversion of a file's values to `unit`. Their unit is the file's own, if it has one, or the scenario's word.
Conversion conversion_for(const InputFile& file, const std::string& own_unit, const std::string& unit);

std::string sha256_of(std::istream& bytes);

} // namespace lockstep
