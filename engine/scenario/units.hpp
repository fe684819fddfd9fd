#pragma once

#include "engine/scenario/document.hpp"

#include <optional>
#include <string>
#include <string_view>

namespace lockstep {

/// A unit is named by its symbol, as UDUNITS reads it. Keys and outputs use SI, the decibel levels and eV.
namespace units {
inline constexpr const char* none = "1";
inline constexpr const char* length = "m";
inline constexpr const char* area = "m^2";
inline constexpr const char* volume = "m^3";
inline constexpr const char* time = "s";
inline constexpr const char* frequency = "Hz";
inline constexpr const char* speed = "m/s";
inline constexpr const char* angle = "rad";
inline constexpr const char* spin = "rad/s";
inline constexpr const char* current = "A";
inline constexpr const char* voltage = "V";
inline constexpr const char* resistance = "ohm";
inline constexpr const char* conductance = "S";
inline constexpr const char* capacitance = "F";
inline constexpr const char* temperature = "K";
/// Of a value whose dimension is not known: any unit is taken, and converted to SI.
inline constexpr const char* any = "";
} // namespace units

/// A number and its unit as they were written.
std::optional<Quantity> split_quantity(std::string_view text);

/// Turns numbers in one unit into numbers in another.
class Conversion {
public:
    Conversion() = default;

    /// Throws an InputError if `from` is no unit, or measures something else than `to`.
    Conversion(std::string_view from, std::string_view to);

    [[nodiscard]] double operator()(double value) const;

    /// For a difference of two values, to which an offset such as that of degC does not apply.
    [[nodiscard]] double of_difference(double value) const;

private:
    double scale_ = 1;
    double offset_ = 0;
    bool to_decibels_ = false;
};

/// Whether `from` is a unit, and measures what `to` does.
bool is_convertible(std::string_view from, std::string_view to);

/// Whether a unit is one of the logarithmic levels, whose differences are in dB.
bool is_level(std::string_view unit);

std::string unit_of_difference(const std::string& unit);

/// What a unit measures, for a message: "a length", or "a value in kg/s".
std::string kind_of_quantity(std::string_view unit);

/// The unit in which a value of any dimension is kept, if it was written in `unit`: "m" for "cm".
std::string stored_unit(const std::string& unit);

/// The unit of one quantity divided by another.
std::string unit_ratio(const std::string& numerator, const std::string& denominator);

/// A value for people to read, with a prefix where its unit takes one: "5.56 mm".
std::string readable(double value, std::string_view unit, int digits = 4);

} // namespace lockstep
