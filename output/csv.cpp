#include "output/csv.hpp"

namespace lockstep {

std::string csv_text(const std::string& text) {
    const std::size_t first = text.find_first_not_of(" \t\r\n");
    const bool looks_like_formula =
        first != std::string::npos && std::string_view("=+-@").find(text[first]) != std::string::npos;
    std::string cell = looks_like_formula ? "'" : "";
    for (const char letter : text) {
        cell += letter == '"' ? std::string("\"\"") : std::string(1, letter);
    }
    return text.find_first_of(",;\"\t\r\n") == std::string::npos ? cell : '"' + cell + '"';
}

std::string csv_heading(const std::string& name, const std::string& unit) {
    return csv_text(unit.empty() || unit == "1" ? name : name + " [" + unit + "]");
}

} // namespace lockstep
