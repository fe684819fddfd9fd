#include "engine/scenario/units.hpp"

#include "engine/compute/maths.hpp"
#include "engine/scenario/input_error.hpp"
#include "engine/scenario/text.hpp"
#include "engine/scenario/unit_system.hpp"

#include <algorithm>
#include <array>
#include <fmt/core.h>

namespace lockstep {
namespace {

/// A logarithmic unit, as an offset from the one in which its kind is stored. UDUNITS lacks or misreads these.
struct Level {
    std::string_view symbol;
    std::string_view stored_as;
    double offset;
};

constexpr double dipole_gain = 2.15; // dBi, of a half-wave dipole
constexpr std::array<Level, 8> levels{{{"dB", "dB", 0},
                                       {"dBi", "dBi", 0},
                                       {"dBd", "dBi", dipole_gain},
                                       {"dBm", "dBm", 0},
                                       {"dBW", "dBm", 30},
                                       {"dBuV/m", "dBuV/m", 0},
                                       {"dB\u00B5V/m", "dBuV/m", 0},
                                       {"dB\u03BCV/m", "dBuV/m", 0}}};

const Level* find_level(std::string_view unit) {
    const auto* found = std::find_if(levels.begin(), levels.end(), [&](const Level& l) { return l.symbol == unit; });
    return found == levels.end() ? nullptr : found;
}

InputError mismatch(std::string_view from, std::string_view to) {
    return InputError(fmt::format("expected {}, but the unit is {}", kind_of_quantity(to), in_quotes(from)));
}

/// What one of `from` is in `to`. Radians count as a dimension, except between frequencies and spins.
double ratio_of(std::string_view from, std::string_view to) {
    const UnitMeaning given = meaning_of(from);
    const UnitMeaning wanted = meaning_of(to);
    if (given.powers != wanted.powers) {
        throw mismatch(from, to);
    }
    const double ratio = given.scale / wanted.scale;
    if (given.radians == wanted.radians) {
        return ratio;
    }
    if (to == units::frequency && given.radians == 1) {
        return ratio / (2 * maths::pi);
    }
    if (to == units::spin && given.radians == 0) {
        if (from.ends_with("Hz") || lower_case(from).ends_with("hertz")) {
            return ratio * 2 * maths::pi;
        }
        if (ratio != 1) { // 1/s is the SI's own word for rad/s, but 1/min usually counts turns
            throw InputError(fmt::format("{} could count turns or radians", in_quotes(from)), "write rpm, Hz or rad/s");
        }
        return ratio;
    }
    throw mismatch(from, to);
}

} // namespace

std::optional<Quantity> split_quantity(std::string_view text) {
    // With a space, UDUNITS would read an angle times a coulomb.
    const std::string plain = replaced(replaced(with_plain_signs(text), "° C", "°C"), "deg C", "degC");
    std::string_view rest = trimmed(plain);
    const auto number = take_number(rest);
    if (!number) {
        return std::nullopt;
    }
    return Quantity{*number, std::string(trimmed(rest))};
}

Conversion::Conversion(std::string_view from, std::string_view to) {
    if (from == to) {
        return;
    }
    if (const Level* level = find_level(from)) {
        if (level->stored_as != to && !to.empty()) {
            throw mismatch(from, to);
        }
        offset_ = level->offset;
    } else if (to == "dBm" && meaning_of(from).powers == meaning_of("mW").powers) {
        scale_ = ratio_of(from, "mW");
        to_decibels_ = true;
    } else if (is_level(to)) {
        throw mismatch(from, to);
    } else if (to.empty() && from.ends_with("eV")) {
        scale_ = ratio_of(from, "eV");
    } else {
        scale_ = to.empty() ? meaning_of(from).scale : ratio_of(from, to);
        offset_ = meaning_of(from).offset;
        if (!to.empty()) {
            offset_ = (offset_ - meaning_of(to).offset) / meaning_of(to).scale;
        }
    }
}

double Conversion::operator()(double value) const {
    return to_decibels_ ? 10 * std::log10(of_difference(value)) : of_difference(value) + offset_;
}

double Conversion::of_difference(double value) const {
    // Dividing by 1000 is exactly rounded, so 21 mm is the same number as 0.021 m. Multiplying by 0.001 is not.
    const double divisor = std::round(1 / scale_);
    return std::abs(divisor * scale_ - 1) < 1e-15 ? value / divisor : value * scale_;
}

bool is_convertible(std::string_view from, std::string_view to) {
    try {
        static_cast<void>(Conversion(from, to));
        return true;
    } catch (const InputError&) {
        return false;
    }
}

bool is_level(std::string_view unit) {
    return find_level(unit) != nullptr;
}

std::string unit_of_difference(const std::string& unit) {
    return is_level(unit) ? "dB" : unit;
}

std::string kind_of_quantity(std::string_view unit) {
    constexpr auto kinds = std::to_array<std::pair<std::string_view, const char*>>({
        {units::none, "a plain number"},
        {units::any, "a number"},
        {units::length, "a length"},
        {units::area, "an area"},
        {units::volume, "a volume"},
        {units::time, "a time"},
        {units::frequency, "a frequency"},
        {units::speed, "a speed"},
        {units::angle, "an angle"},
        {units::current, "a current"},
        {units::voltage, "a voltage"},
        {units::resistance, "a resistance"},
        {units::conductance, "a conductance"},
        {units::capacitance, "a capacitance"},
        {units::temperature, "a temperature"},
    });
    const auto* found = std::find_if(kinds.begin(), kinds.end(), [&](const auto& kind) { return kind.first == unit; });
    return found != kinds.end() ? found->second : fmt::format("a value in {}", unit);
}

std::string stored_unit(const std::string& unit) {
    if (unit.empty() || unit.ends_with("eV")) {
        return unit.empty() ? units::none : "eV";
    }
    if (const Level* level = find_level(unit)) {
        return std::string(level->stored_as);
    }
    const UnitMeaning given = meaning_of(unit);
    for (const char* common : {"1", "rad", "Hz", "rad/s", "m/s", "m/s^2", "kg/m^3", "N", "Pa",  "J",
                               "W", "C",   "V",  "ohm",   "F",   "H",     "S",      "T", "A/s", "N/m"}) {
        if (const UnitMeaning other = meaning_of(common);
            other.powers == given.powers && other.radians == given.radians) {
            return common;
        }
    }
    auto powers = given.powers;
    powers["rad"] = given.radians;
    std::vector<std::string> factors;
    for (const auto& [base, power] : powers) {
        if (power != 0) {
            factors.push_back(power == 1 ? base : fmt::format("{}^{}", base, power));
        }
    }
    return joined(factors, " ");
}

std::string unit_ratio(const std::string& numerator, const std::string& denominator) {
    if (denominator == units::none) {
        return numerator;
    }
    if (numerator == denominator) {
        return units::none;
    }
    const bool compound = denominator.find_first_of(" /") != std::string::npos;
    return compound ? fmt::format("{}/({})", numerator, denominator) : fmt::format("{}/{}", numerator, denominator);
}

std::string readable(double value, std::string_view unit, int digits) {
    constexpr auto prefixed = std::to_array<std::string_view>(
        {"m", "s", "Hz", "V", "A", "F", "S", "N", "N/m", "Pa", "W", "J", "eV", "ohm", "B"});
    constexpr std::array<const char*, 10> prefixes{"f", "p", "n", "u", "m", "", "k", "M", "G", "T"};
    constexpr int no_prefix = 5;
    if (unit == units::angle) {
        return readable(value * 180 / maths::pi, "deg", digits);
    }
    int thousands = 0;
    if (std::find(prefixed.begin(), prefixed.end(), unit) != prefixed.end() && std::isnormal(value)) {
        const int largest = unit == units::time ? 0 : unit == units::length ? 1 : 4;
        const double rounded_up = std::abs(value) * (1 + 0.5 * std::pow(10.0, -digits));
        thousands = std::clamp(int(std::floor(std::log10(rounded_up) / 3)), -no_prefix, largest);
    }
    const double scaled = value / std::pow(1000.0, thousands);
    const bool whole = std::abs(scaled) >= std::pow(10.0, digits) && std::abs(scaled) < 1e10;
    std::string number = whole ? fmt::format("{:.0f}", scaled) : fmt::format("{:.{}g}", scaled, digits);
    if (unit.empty() || unit == units::none) {
        return number;
    }
    return fmt::format("{} {}{}", number, prefixes[no_prefix + thousands], unit);
}

} // namespace lockstep
