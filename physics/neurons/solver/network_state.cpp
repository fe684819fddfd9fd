#include "physics/neurons/solver/network_state.hpp"

#include "engine/model/array_archive.hpp"
#include "physics/neurons/solver/sharing.hpp"

namespace lockstep::neurons {
namespace {

void history_state(const ArrayArchive& arrays, const std::string& name, const History& history, std::size_t neurons) {
    arrays.words(name + "/events", history.events, neurons * history.depth * numbers_per_event);
    arrays.array(name + "/counts", history.counts, neurons);
}

/// Every rank has the histories of all sources already.
void make_network_whole(const Setup& setup, const Assembly& assembly, const AnyBackend& backend) {
    const std::size_t real = bytes_of(setup.run.precision);
    make_neurons_whole(setup, assembly, backend);
    for (int place = 0; place < std::ssize(assembly.populations); ++place) {
        const Population& cells = assembly.populations[place];
        make_whole(cells.refractory,
                   by_neurons(setup, place, setup.populations[place].start.empty() ? 0 : 1, cells.size), backend);
        for (int index = cells.receptors.first; index < cells.receptors.end(); ++index) {
            if (const Receptor& site = assembly.receptors[index]; site.ring != nullptr) {
                make_whole(static_cast<std::byte*>(site.ring),
                           by_neurons(setup, place, site.slot_mask + std::size_t(1), cells.stride, real), backend);
            }
        }
    }
    for (const Wired& wired : assembly.pathways) {
        if (const int dynamics = wired.rows.pathway.dynamics; dynamics >= 0 && assembly.dynamics[dynamics].has_stdp) {
            const History& post = assembly.dynamics[dynamics].post;
            make_whole(static_cast<std::byte*>(post.events),
                       by_neurons(setup, wired.setup->target, 1, wired.targets, post.depth * numbers_per_event * real),
                       backend);
            make_whole(post.counts, by_neurons(setup, wired.setup->target, 1, wired.targets), backend);
        }
    }
}

} // namespace

void network_state(Archive& archive, const Setup& setup, const Assembly& assembly, const AnyBackend& backend) {
    if (!archive.is_restoring()) {
        make_network_whole(setup, assembly, backend);
    }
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
            arrays.reals(prefix + "weights", wired.rows.pathway.weights, by_synapses(wired, backend, setup.run.ranks));
        }
    }
}

} // namespace lockstep::neurons
