#pragma once

#include "engine/model/archive.hpp"
#include "engine/model/sink.hpp"
#include "physics/neurons/solver/assembly.hpp"

namespace lockstep::neurons {

/// Makes the fields on the neurons' points.
class FrameMaker {
public:
    FrameMaker(const Setup& setup, const Assembly& assembly, const AnyBackend& backend);

    Frame take(Step now);
    void state(Archive& archive);

private:
    [[nodiscard]] std::vector<double> voltages() const;
    std::vector<double> rates(Step now);

    const Setup& setup_;
    const Assembly& assembly_;
    const AnyBackend& backend_;
    std::shared_ptr<const std::vector<float>> points_;
    std::vector<std::int32_t> counts_; ///< of each neuron's spikes, at the last frame
    Step taken_ = 0;
};

} // namespace lockstep::neurons
