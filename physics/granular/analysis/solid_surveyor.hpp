#pragma once

#include "physics/granular/solver/solver.hpp"

namespace lockstep::granular {

/// Of one solid.
struct SolidCensus {
    Solid solid;
    NodeTotals nodes{};
    double strain_energy = 0;
    std::vector<Point> set_displacements{}; ///< means
};

/// Looks at the solids of a run without changing them.
class SolidSurveyor {
public:
    SolidSurveyor(const Setup& setup, const Solver& solver);

    [[nodiscard]] std::vector<SolidCensus> census() const;

private:
    /// Combs over some items, and room for a sum over each.
    template <class Sum>
    struct Combing {
        std::vector<Comb> combs;
        const Comb* stored = nullptr;
        Sum* sums = nullptr;

        void add(int first, int count, int owner);
        void store(Stepper& stepper);
    };

    /// Runs a job over the combs, and calls `take(owner, sum)` for each.
    template <class Sum, class Take>
    void comb(const Job& job, const Combing<Sum>& combing, const Take& take) const;

    const Setup& setup_;
    const Solver& solver_;
    Combing<NodeTotals> nodes_;
    Combing<double> elements_;
    Combing<Point> sets_;
    const int* members_ = nullptr; ///< of all sets
    std::size_t set_count_ = 0;
};

} // namespace lockstep::granular
