#pragma once

#include <string>

namespace lockstep::cli {

/// The version on the first line, and then the commit, the compilers and the options of this build.
std::string version_text();

} // namespace lockstep::cli
