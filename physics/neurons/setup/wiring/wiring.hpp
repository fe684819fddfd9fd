#pragma once

#include "physics/neurons/setup/setup.hpp"
#include "physics/neurons/solver/stepper.hpp"

namespace lockstep::neurons {

/// A pathway whose synapses are on the back end. Its rows have those of this rank, and the rest is of all ranks.
struct Wired {
    const PathwaySetup* setup = nullptr;
    Rows rows;
    int sources = 0;
    int targets = 0;
    std::int64_t count = 0;
    std::int64_t own_count = 0;
    Step shortest_delay = longest_possible_delay;
    Step longest_delay = 0;
    double largest_weight = 0; ///< in size, that a synapse has or may come to
    std::vector<std::int64_t> indegrees;

    [[nodiscard]] std::int64_t row_jobs() const { return std::int64_t(sources) * rows.lanes; }
};

/// Copies a formula to the back end.
bytecode::Program program_on(AnyBackend& backend, const Formula& formula);

/// The positions of each population, copied to the back end when they are first needed.
class PlacesOnBackend {
public:
    PlacesOnBackend(const Setup& setup, AnyBackend& backend) : setup_(setup), backend_(backend) {}

    const Point* of(int population);

private:
    const Setup& setup_;
    AnyBackend& backend_;
    std::map<int, const Point*> copied_;
};

/// What the steps of wiring one pathway work with.
struct Workshop {
    const Setup& setup;
    Stepper& stepper;
    PlacesOnBackend& places;
};

/// Of a column of a pathway's list, the entries whose synapses this rank has.
template <class T>
std::vector<T> own_entries(const std::vector<T>& column, const Wired& wired, const Setup& setup) {
    const Part own = setup.populations[wired.setup->target].population.own;
    std::vector<T> kept;
    for (std::size_t index = 0; index < column.size(); ++index) {
        if (own.holds(int(wired.rows.pathway.target_in(std::uint32_t(wired.setup->list->pairs[index]))))) {
            kept.push_back(column[index]);
        }
    }
    return kept;
}

std::vector<std::int64_t> own_row_lengths(const Wired& wired, const AnyBackend& backend);

/// Makes the rows and their targets.
void connect(Wired& wired, const Workshop& workshop);

/// Makes the whole pathway. Throws an InputError for a chance, a weight or a delay that is out of range.
Wired wire(const PathwaySetup& pathway, const Workshop& workshop);

/// For each target, the sum of its weights or of their sizes.
std::vector<double> sums_by_target(const Wired& wired, SumByTarget::Of of, Stepper& stepper, const Ranks& ranks);

/// Throws an InputError that shows the key.
[[noreturn]] void refuse_at(Diagnostic place, const std::string& message, const std::string& hint = {});

} // namespace lockstep::neurons
