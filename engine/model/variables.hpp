#pragma once

#include "engine/model/outputs.hpp"

/// Lists of series or results, put together from parts.
namespace lockstep {

using Variables = std::vector<Variable>;

/// With each vector as its three components.
inline Variables components_of(const Variables& vectors) {
    Variables components;
    for (const Variable& vector : vectors) {
        for (const char* axis : {".x", ".y", ".z"}) {
            components.push_back({vector.name + axis, vector.unit, vector.help, vector.is_mean_since_last});
        }
    }
    return components;
}

inline void add(Variables& all, const std::string& prefix, const Variables& more) {
    for (const Variable& variable : more) {
        all.push_back({prefix + variable.name, variable.unit, variable.help, variable.is_mean_since_last});
    }
}

} // namespace lockstep
