#include "physics/neurons/network_state.hpp"

#include "physics/neurons/reals.hpp"

namespace lockstep::neurons {
namespace {

/// The arrays have the same layout on every back end.
class ArrayArchive {
public:
    ArrayArchive(Archive& archive, const AnyBackend& backend, Precision precision)
        : archive_(archive), backend_(backend), precision_(precision) {}

    template <class T>
    void array(const std::string& name, T* array, std::size_t count) const {
        std::vector<T> values = archive_.is_restoring() ? std::vector<T>() : download(backend_, array, count);
        archive_.array(name, values, count);
        if (archive_.is_restoring()) {
            backend_.upload(array, std::span<const T>(values));
        }
    }

    void reals(const std::string& name, void* values, std::size_t count) const {
        with_real(precision_, [&]<class Real>(Real) { array(name, static_cast<Real*>(values), count); });
    }

    /// Integers as wide as a real, which also keep the bits of one.
    void words(const std::string& name, void* values, std::size_t count) const {
        with_real(precision_, [&]<class Real>(Real) { array(name, static_cast<Quanta<Real>*>(values), count); });
    }

    void history(const std::string& name, const History& history, std::size_t neurons) const {
        words(name + "/events", history.events, neurons * history.depth * numbers_per_event);
        array(name + "/counts", history.counts, neurons);
    }

private:
    Archive& archive_;
    const AnyBackend& backend_;
    Precision precision_;
};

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
        arrays.history(prefix + "pre", dynamics.pre, wired.sources);
        if (dynamics.has_stdp) {
            arrays.history(prefix + "post", dynamics.post, wired.targets);
            arrays.reals(prefix + "weights", wired.rows.pathway.weights, wired.count);
        }
    }
}

} // namespace lockstep::neurons
