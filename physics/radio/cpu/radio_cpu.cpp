#include "engine/compute/cpu.hpp"
#include "physics/radio/method/reception.hpp"
#include "physics/radio/solver/stepper.hpp"

#include <numeric>

namespace lockstep::radio {
namespace {

template <class Real, bool HasClutter>
[[gnu::noinline]] Signal<Real> receive(const Network& network, std::span<const int> sites, Location place,
                                       double height, Work& work) {
    Reception<Real, HasClutter> reception(network, place, height);
    for (const int site : sites) {
        reception.hear(network.sites[site], work);
    }
    return reception.signal();
}

template <class Real>
Signal<Real> signal_from(const Network& network, std::span<const int> sites, Location place, double height,
                         Work& work) {
    return network.ground.clutter_heights != nullptr ? receive<Real, true>(network, sites, place, height, work)
                                                     : receive<Real, false>(network, sites, place, height, work);
}

template <class Real>
Work cover_tile(const Network& network, const Batch& batch, int number) {
    const Tile tile = batch.tile(number);
    std::vector<int> sites;
    for (int site = 0; site < network.site_count; ++site) {
        if (tile.touches(batch.reaches[site])) {
            sites.push_back(site);
        }
    }
    Work work;
    auto* signals = static_cast<Signal<Real>*>(batch.signals) + std::size_t(number) * tile_cells;
    for (int cell = 0; cell < tile_cells; ++cell) {
        const int column = tile.column + cell % tile_side;
        const int row = tile.row + cell / tile_side;
        if (column < batch.map.columns && row < batch.map.rows) {
            signals[cell] = signal_from<Real>(network, sites, {batch.map.x_of(column), batch.map.y_of(row)},
                                              network.receiver.height, work);
        }
    }
    return work;
}

template <class Real>
class CpuStepper final : public OnBackend<Cpu, Stepper> {
public:
    explicit CpuStepper(int threads) : OnBackend(Cpu(threads)) {}

    void cover(const Network& network, const Batch& batch) override {
        std::vector<Work> of_workers(backend_.threads());
        backend_.for_each_task(
            batch.tiles, [&](int tile, int worker) { of_workers[worker].add(cover_tile<Real>(network, batch, tile)); });
        for (const Work& work : of_workers) {
            batch.work->add(work);
        }
    }

    [[nodiscard]] int least_tiles() const override { return 16 * backend_.threads(); }
};

} // namespace

std::unique_ptr<Stepper> cpu_stepper(Precision precision, int threads) {
    return stepper_in<Stepper, CpuStepper>(precision, threads);
}

Signal<double> signal_at(const Network& network, Location place, double height, Work& work) {
    std::vector<int> sites(network.site_count);
    std::iota(sites.begin(), sites.end(), 0);
    return signal_from<double>(network, sites, place, height, work);
}

} // namespace lockstep::radio
