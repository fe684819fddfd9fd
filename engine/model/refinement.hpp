#pragma once

#include <string>
#include <vector>

namespace lockstep {

/// What `converge` changes to double a problem's resolution.
struct Refinement {
    /// Each number at or below this path of the filled-in scenario is multiplied.
    struct Key {
        std::string path;
        double factor = 1;
    };

    std::vector<Key> keys{};
    /// The engine halves a `time.step` that is given. The automatic one must follow `RunSettings::refinement` or a key.
    bool halves_step = false;
    bool keeps_sampling = false;         ///< or else a time between samples is halved with the step
    std::vector<std::string> kept{};     ///< a sentence for each part that stays as coarse as it is
    std::vector<std::string> counters{}; ///< the endings of results that tell of the method and not of the physics
    /// If a finer run has other random draws: its scatter between seeds over that of the coarser. Otherwise 0.
    double scatter_ratio = 0;
    double solver_error = 0; ///< relative, where that is more than rounding

    [[nodiscard]] bool is_possible() const { return halves_step || !keys.empty(); }
};

} // namespace lockstep
