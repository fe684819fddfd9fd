#pragma once

#include <string>

namespace lockstep {

/// A cell of text, in quotes where it needs them. One that a spreadsheet would take for a formula gets a ' before it.
std::string csv_text(const std::string& text);

/// A heading, with the unit in brackets if there is one.
std::string csv_heading(const std::string& name, const std::string& unit);

} // namespace lockstep
