#include "engine/run/parameters.hpp"
#include "engine/scenario/collections.hpp"
#include "engine/scenario/text.hpp"

#include <fmt/core.h>

namespace lockstep {
namespace {

/// Whether formulas see the numbers of two units alike. A power in W may replace one in dBm, since formulas of a
/// power level look at the units as they are written.
bool are_stored_alike(const std::string& before, const std::string& after) {
    if (is_level(before) && is_level(after) && (before == "dB" || after == "dB")) {
        return true;
    }
    return stored_unit(before) == stored_unit(after) ||
           (is_level(before) && is_convertible(after, stored_unit(before)));
}

/// Formulas do not check units, so a parameter that `--set` gives in another kind of unit would go unseen.
void check_unit_is_kept(const Node& parameter, Reading& reading) {
    const auto before = split_quantity(parameter.overridden);
    const auto after = split_quantity(parameter.text);
    if (!before || !after || before->unit.empty() || after->number == 0) {
        return;
    }
    if (after->unit.empty() && before->unit != "%") {
        reading.warn(parameter.path, fmt::format("it was {}, and {} has no unit, so it is taken in SI",
                                                 parameter.overridden, parameter.text));
    } else if (!after->unit.empty() && !are_stored_alike(before->unit, after->unit)) {
        static_cast<void>(Conversion(after->unit, before->unit)); // it words the error of another dimension
        throw InputError(fmt::format("formulas would see {} in {}, where they saw {}", parameter.text,
                                     stored_unit(after->unit), stored_unit(before->unit)),
                         "give it in " + before->unit);
    }
}

} // namespace

void read_parameters(Node& node, Reading& reading) {
    require_map(node, reading);
    for (Node& parameter : node.children) {
        if (!is_formula_name(parameter.key) || parameter.key.find('.') != std::string::npos) {
            reading.error({parameter.key_place, parameter.path, "a formula could not use this name",
                           "use letters, digits and _, start with a letter, and leave pi alone"});
        }
        double value = maths::not_a_number;
        reading.attempt(parameter, [&] {
            value = read_quantity(parameter, units::any, reading);
            check_unit_is_kept(parameter, reading);
        });
        reading.define_parameter(parameter.key, value);
    }
}

void define_parameters(Reading& reading) {
    if (Node* parameters = reading.document().find("parameters")) {
        reading.attempt(*parameters, [&] { read_parameters(*parameters, reading); });
    }
}

} // namespace lockstep
