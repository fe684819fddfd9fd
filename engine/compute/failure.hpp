#pragma once

#include <stdexcept>

namespace lockstep {

/// A run that cannot start or go on although its input is valid: it diverged, or memory, disk or a device gave out.
class RunFailure : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

} // namespace lockstep
