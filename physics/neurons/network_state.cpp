#include "physics/neurons/network_state.hpp"

#include "engine/model/array_archive.hpp"

namespace lockstep::neurons {
namespace {

void history_state(const ArrayArchive& arrays, const std::string& name, const History& history, std::size_t neurons) {
    arrays.words(name + "/events", history.events, neurons * history.depth * numbers_per_event);
    arrays.array(name + "/counts", history.counts, neurons);
}

} // namespace

void network_state(Archive& archive, const Setup& setup, const Assembly& assembly, const AnyBackend& backend) {
    const ArrayArchive arrays(archive, backend, setup.run.precision);
    for (std::size_t place = 0; place < assembly.populations.size(); ++place) {
        const Population& cells = assembly.populations[place];
        const std::string prefix = "populations/" + std::to_string(place) + "/";
        const std::size_t rows = setup.populations[place].start.size();
        arrays.reals(prefix + "state", cells.state, rows * cells.stride);
        arrays.array(prefix + "refractory", cells.refractory, rows > 0 ? cells.size : 0);
        arrays.array(prefix + "tallies", &cells.tallies->count, cells.size * sizeof(Tally) / sizeof(std::int32_t));
        for (int index = 0; index < cells.receptors.count; ++index) {
            if (const Receptor& site = assembly.receptors[cells.receptors.first + index]; site.ring != nullptr) {
                arrays.words(prefix + "rings/" + std::to_string(index), site.ring,
                             (site.slot_mask + std::size_t(1)) * cells.stride);
            }
        }
    }
    for (std::size_t place = 0; place < assembly.pathways.size(); ++place) {
        const Wired& wired = assembly.pathways[place];
        const std::string prefix = "pathways/" + std::to_string(place) + "/";
        if (wired.rows.pathway.dynamics < 0) {
            continue;
        }
        const Dynamics& dynamics = assembly.dynamics[wired.rows.pathway.dynamics];
        history_state(arrays, prefix + "pre", dynamics.pre, wired.sources);
        if (dynamics.has_stdp) {
            history_state(arrays, prefix + "post", dynamics.post, wired.targets);
            arrays.reals(prefix + "weights", wired.rows.pathway.weights, wired.count);
        }
    }
}

} // namespace lockstep::neurons
