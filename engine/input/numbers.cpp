#include "engine/input/numbers.hpp"

#include "engine/compute/machine.hpp"
#include "engine/compute/maths.hpp"
#include "engine/scenario/input_error.hpp"
#include "engine/scenario/text.hpp"
#include "engine/scenario/units.hpp"

#include <algorithm>
#include <fmt/core.h>

namespace lockstep {
namespace {

std::optional<double> whole_word_as_number(std::string_view word) {
    const auto number = take_number(word);
    return word.empty() ? number : std::nullopt;
}

} // namespace

std::string read_data_text(const std::filesystem::path& file) {
    return with_plain_signs(as_utf8(read_text(file)));
}

std::optional<double> parse_data_number(std::string_view word, char decimal_mark) {
    if (const auto number = whole_word_as_number(word)) {
        return number;
    }
    std::string plain = lower_case(trimmed(with_plain_signs(word)));
    if (plain == "nan" || plain == "-nan") {
        return maths::not_a_number;
    }
    std::replace(plain.begin(), plain.end(), 'd', 'e');
    std::replace(plain.begin(), plain.end(), decimal_mark, '.');
    return whole_word_as_number(plain);
}

void require_room(const std::filesystem::path& file, double count, const std::string& things, double bytes_each) {
    constexpr double surely_free = 1e8;
    if (const double needed = count * bytes_each; needed > surely_free && needed > available_memory()) {
        refuse_file(file, fmt::format("it claims {:.0f} {}, which would take {} of memory, but {} is free", count,
                                      things, readable(needed, "B", 3), readable(available_memory(), "B", 3)));
    }
}

void refuse_line(const std::filesystem::path& file, std::size_t line, const std::string& cause) {
    throw InputError(fmt::format("{}:{}: {}", file.string(), line, cause));
}

void refuse_file(const std::filesystem::path& file, const std::string& cause) {
    throw InputError(fmt::format("{}: {}", file.string(), cause));
}

} // namespace lockstep
