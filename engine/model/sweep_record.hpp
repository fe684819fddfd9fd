#pragma once

#include "engine/model/outputs.hpp"

#include <variant>

namespace lockstep {

/// What the rows of a sweep are.
struct SweepRecord {
    using Value = std::variant<double, std::string>;

    /// Its path, and the unit in which its numbers are stored.
    struct Key {
        Variable variable;
        std::size_t count = 0;     ///< of its own list
        std::vector<Value> values; ///< for each row
    };

    std::string title;
    std::string physics;
    std::string fingerprint; ///< of the stored scenario
    std::vector<Key> keys;
    std::map<std::string, std::string> inputs; ///< the hash of each file that a row reads
    std::vector<std::string> changes;          ///< each `--set` of a later `resume`, which holds for all rows

    [[nodiscard]] std::size_t rows() const { return keys.front().values.size(); }
};

} // namespace lockstep
