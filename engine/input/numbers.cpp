#include "engine/input/numbers.hpp"

#include "engine/compute/maths.hpp"
#include "engine/scenario/input_error.hpp"
#include "engine/scenario/text.hpp"

#include <algorithm>
#include <fmt/core.h>

namespace lockstep {
namespace {

std::optional<double> whole_word_as_number(std::string_view word) {
    const auto number = take_number(word);
    return word.empty() ? number : std::nullopt;
}

} // namespace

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

void refuse_line(const std::filesystem::path& file, std::size_t line, const std::string& cause) {
    throw InputError(fmt::format("{}:{}: {}", file.string(), line, cause));
}

void refuse_file(const std::filesystem::path& file, const std::string& cause) {
    throw InputError(fmt::format("{}: {}", file.string(), cause));
}

} // namespace lockstep
