#pragma once

#include <cstdint>
#include <stdexcept>
#include <string>
#include <vector>

/// What a problem will give back, declared before it runs.
namespace lockstep {

struct Variable {
    std::string name;
    std::string unit;
};

/// Series that are sampled together, over one abscissa.
struct SeriesGroup {
    Variable axis;
    std::vector<Variable> series;
};

struct CurveOutput {
    std::string name;
    std::string unit;
    Variable axis;
};

struct FieldOutput {
    enum class When : std::uint8_t {
        by_default, ///< in each frame, unless the scenario names other fields
        on_request, ///< in each frame, if the scenario names it
        constant,   ///< in each frame, and the same in all
        at_end,     ///< in the last frame
    };

    std::string name;
    std::string unit;
    When when = When::by_default;
    int components = 1;
};

struct Outputs {
    std::vector<FieldOutput> fields;
    std::vector<SeriesGroup> series;
    std::vector<CurveOutput> curves;
    std::vector<Variable> results;
};

/// To give back what was not declared is a mistake in the module.
template <class Declaration>
const Declaration& declaration_of(const std::string& name, const std::vector<Declaration>& declared) {
    for (const Declaration& declaration : declared) {
        if (declaration.name == name) {
            return declaration;
        }
    }
    throw std::logic_error("the output " + name + " was not declared");
}

} // namespace lockstep
