#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace lockstep {

/// A text file as UTF-8 with plain line feeds and no byte-order mark. UTF-16 is known by its mark.
std::string read_text(const std::filesystem::path& file, std::size_t most_bytes = std::string::npos);

bool is_ascii(std::string_view text);

/// A text that is not in UTF-8 is taken to be in Windows-1252.
std::string as_utf8(std::string text);

std::vector<std::string_view> split(std::string_view text, char separator);

/// The runs of characters between spaces and tabs.
std::vector<std::string_view> split_words(std::string_view text);

std::string_view trimmed(std::string_view text);
std::string lower_case(std::string_view text);
std::string replaced(std::string text, std::string_view old_part, std::string_view new_part);
std::string joined(const std::vector<std::string>& parts, std::string_view separator);

/// The text with the spaces and minus signs of word processors made plain.
std::string with_plain_signs(std::string_view text);

/// The text in double quotes for a message, cut short if it is long.
std::string in_quotes(std::string_view text);

/// Reads a decimal number from the front of `text` and removes it. The locale plays no part.
std::optional<double> take_number(std::string_view& text);

/// Whether a word could be a slip of the hand for `meant`.
bool is_near(std::string_view word, std::string_view meant);

template <class Map>
std::vector<std::string> keys_in(const Map& map) {
    std::vector<std::string> keys;
    keys.reserve(map.size());
    for (const auto& entry : map) {
        keys.emplace_back(entry.first);
    }
    return keys;
}

/// "did you mean ...?" with the nearest of the candidates, or a list of them when none is near.
std::string suggestion(std::string_view word, const std::vector<std::string>& candidates);

} // namespace lockstep
