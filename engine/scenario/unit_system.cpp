#include "engine/scenario/unit_system.hpp"

#include "engine/compute/failure.hpp"
#include "engine/scenario/input_error.hpp"
#include "engine/scenario/text.hpp"

#include <algorithm>
#include <cctype>
#include <fmt/core.h>
#include <memory>
#include <mutex>
#include <udunits2.h>

namespace lockstep {
namespace {

using Unit = std::unique_ptr<ut_unit, void (*)(ut_unit*)>;

ut_status add_power(const ut_unit* base, int power, UnitMeaning& meaning) {
    const std::string symbol = ut_get_symbol(base, UT_ASCII);
    (symbol == "rad" ? meaning.radians : meaning.powers[symbol]) += power;
    return UT_SUCCESS;
}

/// Adds a unit's definition to `meaning`. Dates and UDUNITS' own logarithmic units are refused.
ut_status expand(const ut_unit* unit, UnitMeaning& meaning) {
    ut_visitor visitor{};
    visitor.visit_basic = [](const ut_unit* base, void* into) {
        return add_power(base, 1, *static_cast<UnitMeaning*>(into));
    };
    visitor.visit_product = [](const ut_unit*, int count, const ut_unit* const* bases, const int* powers, void* into) {
        for (int index = 0; index < count; ++index) {
            add_power(bases[index], powers[index], *static_cast<UnitMeaning*>(into));
        }
        return UT_SUCCESS;
    };
    visitor.visit_galilean = [](const ut_unit*, double scale, const ut_unit* underlying, double offset, void* into) {
        auto& scaled = *static_cast<UnitMeaning*>(into);
        scaled.scale = scale;
        scaled.offset = scale * offset;
        return expand(underlying, scaled);
    };
    visitor.visit_timestamp = [](const ut_unit*, const ut_unit*, double, void*) { return UT_VISIT_ERROR; };
    visitor.visit_logarithmic = [](const ut_unit*, double, const ut_unit*, void*) { return UT_VISIT_ERROR; };
    return ut_accept_visitor(unit, &visitor, &meaning);
}

/// UDUNITS takes a number as a factor, so it would read "1 000 m" or "1.5.2 m" as some other length.
/// Digits are therefore allowed only as a power, and as the 1 of "1/m".
bool has_numeric_factor(std::string_view unit) {
    if (unit == "1" || unit.starts_with("1/")) {
        unit.remove_prefix(1);
    }
    char before = ' ';
    for (const char letter : replaced(std::string(unit), "**", "^")) {
        const bool follows_unit = std::isalpha(static_cast<unsigned char>(before)) != 0 || before == '^';
        if (letter == '@' || (std::isdigit(static_cast<unsigned char>(letter)) != 0 && !follows_unit)) {
            return true;
        }
        before = letter == '-' ? before : letter;
    }
    return false;
}

/// UDUNITS' database, with what it lacks or has out of date. Its parser is not reentrant.
class UnitSystem {
public:
    UnitSystem() {
        ut_set_error_message_handler(ut_ignore);
        system_.reset(ut_read_xml(nullptr));
        if (!system_) {
            throw RunFailure("cannot read the UDUNITS-2 database; install libudunits2-data or set UDUNITS2_XML_PATH");
        }
        define("deg", "arc_degree");
        define("bpm", "1/min");
        define("eV", "1.602176634e-19 J"); // exact since 2019
    }

    UnitMeaning look_up(std::string_view symbol) {
        const std::scoped_lock lock(mutex_);
        const Unit unit = parsed(replaced(std::string(symbol), "\u03BC", "\u00B5")); // Greek mu for the micro sign
        UnitMeaning meaning;
        if (!unit || expand(unit.get(), meaning) != UT_SUCCESS) {
            throw InputError(fmt::format("{} is not a unit", in_quotes(symbol)),
                             "units are case-sensitive, as in mm, ms, Hz, deg and m/s^2");
        }
        return meaning;
    }

private:
    [[nodiscard]] Unit parsed(const std::string& text) const {
        return {ut_parse(system_.get(), text.c_str(), UT_UTF8), ut_free};
    }

    void define(const char* symbol, const char* definition) {
        ut_unmap_symbol_to_unit(system_.get(), symbol, UT_ASCII);
        if (ut_map_symbol_to_unit(symbol, UT_ASCII, parsed(definition).get()) != UT_SUCCESS) {
            throw RunFailure(fmt::format("cannot define the unit {} in UDUNITS-2", symbol));
        }
    }

    std::unique_ptr<ut_system, void (*)(ut_system*)> system_{nullptr, ut_free_system};
    std::mutex mutex_;
};

} // namespace

UnitMeaning meaning_of(std::string_view unit) {
    constexpr std::size_t longest = 100;
    const auto is_control = [](unsigned char letter) { return letter < ' ' && letter != '\t'; }; // UDUNITS prints those
    if (unit.size() > longest || std::ranges::any_of(unit, is_control) || has_numeric_factor(unit)) {
        throw InputError(fmt::format("{} is not a unit", in_quotes(unit)),
                         "write one number, with a decimal point and no separators; a formula starts with =");
    }
    static UnitSystem system;
    return system.look_up(unit);
}

} // namespace lockstep
