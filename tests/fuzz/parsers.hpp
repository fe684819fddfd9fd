#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <vector>

namespace lockstep::test {

/// A parser that the project wrote. Its seeds are in the folder of its name.
struct Parser {
    std::string name;
    std::string file_name; ///< that it expects
    std::function<void(const std::filesystem::path&)> read;
};

const std::vector<Parser>& parsers();

/// Returns whether the parser took the bytes, which go into `folder`. It may only refuse them with an InputError, and
/// a std::logic_error tells that what it made of them is not sound.
bool accepts(const Parser& parser, std::string_view bytes, const std::filesystem::path& folder);

} // namespace lockstep::test
