#include "engine/scenario/diagnostic.hpp"

#include "engine/scenario/text.hpp"

#include <algorithm>
#include <fmt/core.h>

namespace lockstep {
namespace {

bool starts_character(char byte) {
    return (static_cast<unsigned char>(byte) & 0xC0) != 0x80;
}

std::size_t characters_in(std::string_view text) {
    return std::count_if(text.begin(), text.end(), starts_character);
}

/// The part of a long line round `column`, with the caret under it.
std::string excerpt(std::string_view line, std::size_t column, int number, const std::string& hint) {
    constexpr std::size_t reach = 100;
    std::size_t start = column > reach ? column - reach : 0;
    std::size_t end = std::min(line.size(), column + reach);
    while (start > 0 && !starts_character(line[start])) {
        --start;
    }
    while (end < line.size() && !starts_character(line[end])) {
        ++end;
    }
    const std::string shown = replaced(std::string(line.substr(start, end - start)), "\t", " ");
    const std::string indent(characters_in(line.substr(start, column - start)), ' ');
    return fmt::format("{:5} | {}\n      | {}^{}{}", number, shown, indent, hint.empty() ? "" : " ", hint);
}

} // namespace

std::string formatted(const Diagnostic& diagnostic) {
    const Place& place = diagnostic.place;
    const auto lines = split(place.source->text, '\n');
    const std::string_view line = lines[std::min<std::size_t>(place.line, lines.size() - 1)];
    const std::size_t column = std::min<std::size_t>(place.column, line.size());
    return fmt::format("{}:{}:{}: {}{}{}\n{}", place.source->name, place.line + 1,
                       characters_in(line.substr(0, column)) + 1, diagnostic.path, diagnostic.path.empty() ? "" : ": ",
                       diagnostic.message, excerpt(line, column, place.line + 1, diagnostic.hint));
}

} // namespace lockstep
