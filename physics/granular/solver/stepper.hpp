#pragma once

#include "engine/compute/any_backend.hpp"
#include "physics/granular/method/solids/survey.hpp"
#include "physics/granular/method/sorting.hpp"
#include "physics/granular/method/spreading.hpp"
#include "physics/granular/method/survey.hpp"

#include <variant>

namespace lockstep::granular {

using Job =
    std::variant<StartSearch, ListCells, CountNeighbours, CountWalls, AllotRows, FillRows, SortRows, FillFaces,
                 SortGrains, SortHistories, SortPlaces, Spread, NoteTouches, NoteEnergies, SumGrains, NoteForces,
                 PoseTriangles, RefitBoxes, NoteListed, SumNodes, SumDisplacements, SumStrainEnergy, NoteStresses>;

/// A back end's traversals.
class Stepper : public AnyBackend {
public:
    /// For each index below `count`.
    virtual void run(const Job& job, std::int64_t count) = 0;

    /// So many steps of the scene's batch, or until one calls for the host.
    virtual void take_steps(const Scene& scene, int count) = 0;

    /// The most sums that share the load on a wall.
    [[nodiscard]] virtual int most_load_sums() const = 0;
    [[nodiscard]] virtual int load_sums_for(int grains_and_nodes) const = 0;
};

std::unique_ptr<Stepper> cpu_stepper(Precision precision, int threads);
std::unique_ptr<Stepper> cuda_stepper(Precision precision);

/// Tells a job the precision of the run.
template <class Real, class Body>
struct InPrecision {
    Body body;

    LOCKSTEP_HOST_DEVICE void operator()(std::int64_t index) const { body(Real(), int(index)); }
};

template <class Real, class Backend>
void run_job(const Backend& backend, const Job& job, std::int64_t count) {
    std::visit(
        [&]<class Body>(const Body& body) {
            if constexpr (std::is_invocable_v<Body, int>) {
                backend.for_each_job(count, body);
            } else {
                backend.for_each_job(count, InPrecision<Real, Body>{body});
            }
        },
        job);
}

} // namespace lockstep::granular
