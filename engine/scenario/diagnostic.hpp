#pragma once

#include "engine/scenario/document.hpp"

namespace lockstep {

/// One thing that is wrong with a scenario.
struct Diagnostic {
    Place place;
    std::string path;
    std::string message;
    std::string hint;
};

/// `file:line:column: path: message`, then the line itself, and the hint beside a caret.
std::string formatted(const Diagnostic& diagnostic);

} // namespace lockstep
