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

/// The last, if the text has no such line.
std::string_view line_of(const Place& place) {
    std::string_view rest = place.source->text;
    for (int line = 0; line < place.line; ++line) {
        const std::size_t end = rest.find('\n');
        if (end == std::string_view::npos) {
            break;
        }
        rest.remove_prefix(end + 1);
    }
    return rest.substr(0, rest.find('\n'));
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
    const std::string_view line = line_of(place);
    const std::size_t column = std::min<std::size_t>(place.column, line.size());
    const std::string text =
        fmt::format("{}:{}:{}: {}{}{}\n{}", place.source->name, place.line + 1,
                    characters_in(line.substr(0, column)) + 1, diagnostic.path, diagnostic.path.empty() ? "" : ": ",
                    diagnostic.message, excerpt(line, column, place.line + 1, diagnostic.hint));
    return replaced(text, {"\0", 1}, " "); // which would end an exception's message
}

} // namespace lockstep
