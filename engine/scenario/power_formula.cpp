#include "engine/scenario/power_formula.hpp"

#include "engine/scenario/values.hpp"

#include <cmath>

namespace lockstep {
namespace {

/// The parameters as they would be if all that are written in watts were so many times as large.
Scope with_watts_scaled(const Node& document, Scope scope, double factor) {
    const Node* parameters = document.find("parameters");
    if (parameters == nullptr) {
        return scope;
    }
    for (const Node& parameter : parameters->children) {
        const auto stored = stored_quantity(parameter);
        if (stored && parameter.is_formula()) {
            scope.constants[parameter.key] = Formula(parameter.text, scope)();
        } else if (stored && stored->unit == "W") {
            scope.constants[parameter.key] *= factor;
        }
    }
    return scope;
}

bool is_close(double a, double b) {
    return std::abs(a - b) <= 1e-9 * (std::abs(a) + std::abs(b));
}

} // namespace

double power_level_of(const std::string& formula, const Node& document, const Scope& parameters) {
    const double value = Formula(formula, parameters)();
    const auto after = [&](double factor) {
        return Formula(formula, with_watts_scaled(document, parameters, factor))();
    };
    if (!std::isfinite(value) || is_close(after(1000), value)) {
        return value;
    }
    if (is_close(after(10), 10 * value) && is_close(after(1000), 1000 * value)) {
        return 30 + 10 * std::log10(value);
    }
    if (std::abs(after(10) - value - 10) < 1e-9) {
        return value;
    }
    throw InputError("this formula mixes a parameter in watts with other terms, so it gives neither watts nor dBm",
                     "only multiply and divide it, or give the parameter in dBm");
}

} // namespace lockstep
