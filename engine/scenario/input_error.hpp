#pragma once

#include <cstddef>
#include <stdexcept>
#include <string>
#include <utility>

namespace lockstep {

/// A bad scenario, input file or command line.
class InputError : public std::runtime_error {
public:
    /// `hint` says how to mend it, and `offset` is the byte of the value at which it went wrong.
    explicit InputError(const std::string& message, std::string hint = {}, std::size_t offset = 0)
        : std::runtime_error(message), hint_(std::move(hint)), offset_(offset) {}

    /// For a value that is unusable only because of an error that has been reported.
    static InputError consequence() { return InputError(""); }

    [[nodiscard]] const std::string& hint() const { return hint_; }
    [[nodiscard]] std::size_t offset() const { return offset_; }

private:
    std::string hint_;
    std::size_t offset_;
};

} // namespace lockstep
