#pragma once

#include "engine/model/convergence.hpp"
#include "engine/run/plan.hpp"

namespace lockstep {

/// A scenario at each resolution of `converge`.
class Levels {
public:
    /// Throws an InputError if the scenario is wrong, or has nothing that can be made finer.
    Levels(Reading reading, const std::vector<Module>& modules, const Request& request);

    /// A failure names the level, which counts from 0.
    [[nodiscard]] Plan plan(int level, int later_seed = 0) const;

    [[nodiscard]] const Refinement& refinement() const { return refinement_; }
    [[nodiscard]] const std::vector<std::string>& notes() const { return notes_; }

    /// The numbers that are changed, but for formulas of a place.
    [[nodiscard]] std::vector<Convergence::Quantity> refined_numbers() const;

private:
    /// A number of steps would be a shorter run at each level.
    void keep_length_of_run(const Plan& plan);

    Node filled_;
    std::filesystem::path folder_;
    const std::vector<Module>& modules_;
    Request request_;
    Refinement refinement_;
    std::int64_t seed_ = 1;
    std::vector<std::string> notes_;
};

/// As in "at 4 times the resolution".
std::string name_of_level(int level);

} // namespace lockstep
