#pragma once

#include <string>

namespace lockstep {

/// Text for an attribute or an element. Bytes that are not UTF-8 are replaced.
std::string xml_text(const std::string& text);

} // namespace lockstep
