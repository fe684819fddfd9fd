#pragma once

#include "engine/model/store.hpp"
#include "engine/run/catalogue.hpp"
#include "engine/scenario/keys.hpp"

namespace lockstep {

/// What a run has given back, as far as measures and expectations need it.
struct Findings {
    std::map<std::string, Curve> curves; ///< series too
    std::vector<Result> results;

    /// NaN if the result is not defined.
    [[nodiscard]] double result(const std::string& name) const;

    /// Empty if the curve was not given.
    [[nodiscard]] const Curve& curve(const std::string& name) const;
};

/// A result that the scenario makes from series, curves or other results.
struct Measure {
    Variable result;
    std::function<double(const Findings&)> compute;
    std::function<std::string(const Findings&)> doubt{}; ///< gives a warning, or an empty text
};

Shape measures_shape();

/// Reads `measure`, and adds its results to the catalogue.
std::vector<Measure> read_measures(Node& node, Catalogue& catalogue, Reading& reading);

} // namespace lockstep
