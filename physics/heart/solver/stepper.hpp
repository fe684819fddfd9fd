#pragma once

#include "engine/compute/any_backend.hpp"
#include "physics/heart/setup/jobs/voxels.hpp"

#include <variant>

namespace lockstep::heart {

using Job = std::variant<VisitSite, CountTissues, MarkSeeds, SpreadDistances, TakeRoots, Smooth, Select<Conducts>,
                         Select<HasFreeFace>, Select<Paces>, ListSelected, DressVoxels, WeighSurface<float>,
                         WeighSurface<double>, BringToRest, SumPatches<float>, SumPatches<double>, FoldPatches,
                         TakeSamples, ShowVoxels>;

/// A back end's traversal of a heart. A GPU returns from each call before it has done the work.
class Stepper : public AnyBackend {
public:
    virtual void run(const Job& job, std::int64_t count) = 0;
    virtual void advance(const Heart& heart, const Window& window) = 0;

    /// The most steps of a window, so that a stop is prompt.
    [[nodiscard]] virtual std::int64_t longest_window(int voxels) const = 0;
};

std::unique_ptr<Stepper> cpu_stepper(Precision precision, int threads);
std::unique_ptr<Stepper> cuda_stepper(Precision precision);

} // namespace lockstep::heart
