#pragma once

#include "physics/granular/solver/solver.hpp"

namespace lockstep::granular {

struct Census {
    std::vector<Totals> groups;
    std::vector<Totals> probes;

    [[nodiscard]] Totals of_all_groups() const {
        Totals all;
        for (const Totals& group : groups) {
            all.add(group);
        }
        return all;
    }
};

/// The forces that the next step will find.
struct ForceSurvey {
    std::vector<GrainForce> forces; ///< by the grains' indices
    std::vector<Tensor> stresses;
    std::vector<GrainContact> grain_contacts; ///< in the order of the ids, as are the next
    std::vector<WallContact> wall_contacts;
};

/// Looks at a run without changing it.
class Surveyor {
public:
    Surveyor(const Setup& setup, const Solver& solver);

    /// `batches` are the ids of all grains that were ever added.
    Census census(const std::vector<IdRange>& batches);
    [[nodiscard]] ForceSurvey forces(bool with_stresses, bool with_grain_contacts) const;

private:
    const Setup& setup_;
    const Solver& solver_;
    Stepper& stepper_ = solver_.stepper();
    std::vector<IdRange> ranges_;
    std::size_t batches_in_ranges_ = 0;

    Growing<Region> probes_{stepper_};
    Growing<IdRange> stored_ranges_{stepper_};
    Growing<int> index_of_id_{stepper_};
    Growing<Touching> touching_{stepper_};
    Growing<ContactEnergy> energies_{stepper_};
    Growing<Totals> totals_{stepper_};
};

} // namespace lockstep::granular
