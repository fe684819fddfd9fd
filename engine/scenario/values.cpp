#include "engine/scenario/values.hpp"

#include "engine/scenario/power_formula.hpp"
#include "engine/scenario/text.hpp"

#include <algorithm>
#include <fmt/core.h>

namespace lockstep {
void require_within(double value, Range range, const std::string& unit) {
    const auto refuse = [&](const char* relation, double bound) {
        throw InputError(fmt::format("must be {} {}, but it is {}", relation,
                                     bound == 0 ? "0" : readable(bound, unit, 10), readable(value, unit, 10)));
    };
    const double rounding = 4 * std::numeric_limits<double>::epsilon() * std::abs(value); // as from deg to rad
    if (range.low_excluded ? value <= range.low : value + rounding < range.low) {
        refuse(range.low_excluded ? "above" : "at least", range.low);
    }
    if (value - rounding > range.high) {
        refuse("at most", range.high);
    }
}

namespace {

std::string hint_for_other_value(const Node& node, const Reading& reading) {
    const bool like_formula = node.is_scalar() && (reading.parameters().constants.contains(node.text) ||
                                                   node.text.find_first_of("*(") != std::string::npos);
    return like_formula ? "a formula starts with =" : "";
}

double written_value(const Node& node, const std::string& unit, const Reading& reading) {
    const auto written = node.is_scalar() ? split_quantity(node.text) : std::nullopt;
    const auto refuse = [&](const std::string& hint) {
        return InputError(fmt::format("expected {}, found {}", kind_of_quantity(unit), node.described()), hint);
    };
    if (!written) {
        throw refuse(hint_for_other_value(node, reading));
    }
    if (!written->unit.empty()) {
        return Conversion(written->unit, unit)(written->number);
    }
    if (written->number != 0 && unit != units::none && unit != units::any) {
        throw refuse(fmt::format("add a unit, as in \"{} {}\"", node.text, unit == units::angle ? "deg" : unit));
    }
    return written->number;
}

} // namespace

double read_quantity(Node& node, const std::string& unit, const Reading& reading, Range range) {
    const double value = !node.is_formula() ? written_value(node, unit, reading)
                         : unit == "dBm"    ? power_level_of(node.text, reading.document(), reading.parameters())
                                            : Formula(node.text, reading.parameters())();
    if (!std::isfinite(value)) {
        throw InputError(fmt::format("{} comes to {}, which is not a finite number", node.described(), value));
    }
    require_within(value, range, unit);
    node.meaning = {value, unit};
    return value;
}

std::optional<Quantity> stored_quantity(const Node& node) {
    if (!node.meaning || node.meaning->unit != units::any || node.is_formula()) {
        return node.meaning;
    }
    return Quantity{node.meaning->number, stored_unit(split_quantity(node.text)->unit)};
}

std::int64_t whole_number(double number, Range range) {
    constexpr double largest_exact = 0x1p53;
    const double whole = std::round(number);
    if (std::abs(number - whole) > 1e-12 * std::max(1.0, std::abs(whole))) {
        throw InputError(fmt::format("expected a whole number, found {}", number));
    }
    range.low = std::max(range.low, -largest_exact);
    range.high = std::min(range.high, largest_exact);
    require_within(whole, range, units::none);
    return std::int64_t(whole);
}

bool is_word(const Node& node, std::string_view word) {
    return node.is_scalar() && lower_case(node.text) == lower_case(word);
}

std::size_t read_word(const Node& node, const std::vector<std::string>& words) {
    const auto found = std::find_if(words.begin(), words.end(), [&](const auto& word) { return is_word(node, word); });
    if (found == words.end()) {
        throw InputError(fmt::format("expected one of {}; found {}", joined(words, ", "), node.described()),
                         node.is_scalar() ? suggestion(node.text, words) : "");
    }
    return found - words.begin();
}

Type<double> quantity(const std::string& unit, Range range) {
    return {{Shape::Kind::quantity, unit, range},
            [=](Node& node, double& value, Reading& reading) { value = read_quantity(node, unit, reading, range); }};
}

Type<std::int64_t> count(Range range) {
    return {{Shape::Kind::count, units::none, range}, [=](Node& node, std::int64_t& value, Reading& reading) {
                value = whole_number(read_quantity(node, units::none, reading), range);
            }};
}

Type<bool> flag() {
    return {{Shape::Kind::flag}, [](Node& node, bool& value, Reading&) {
                value = read_word(node, {"true", "false"}) == 0;
            }};
}

Type<std::string> text() {
    return {{Shape::Kind::text}, [](Node& node, std::string& value, Reading&) {
                if (!node.is_scalar()) {
                    throw InputError("expected a text, found " + node.described(),
                                     "put quotes round a text that holds \": \", a comma or brackets");
                }
                value = node.text;
            }};
}

Type<std::string> word(const std::vector<std::string>& words) {
    return {{Shape::Kind::word, "", {}, words},
            [=](Node& node, std::string& value, Reading&) { value = words[read_word(node, words)]; }};
}

Type<Formula> formula(const std::string& unit, const std::vector<std::string>& variables) {
    return {{Shape::Kind::formula, unit, {}, variables}, [=](Node& node, Formula& value, Reading& reading) {
                value = node.is_formula() ? Formula(node.text, {reading.parameters().constants, variables})
                                          : Formula(read_quantity(node, unit, reading));
            }};
}

} // namespace lockstep
