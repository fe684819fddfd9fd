#include "engine/compute/atomic.hpp"
#include "engine/compute/cuda.cuh"
#include "engine/compute/warp.cuh"
#include "physics/radio/method/reception.hpp"
#include "physics/radio/solver/stepper.hpp"

namespace lockstep::radio {
namespace {

/// A warp takes a patch of 8 by 4 cells, so that its rays stay together and are equally long.
constexpr int patch_columns = 8;
constexpr int patch_rows = warp_size / patch_columns;

template <class Real>
constexpr int blocks_at_once = sizeof(Real) == 4 ? 3 : 2;

__device__ void add_of_warp(std::int64_t& total, std::int64_t own) {
    for (int offset = warp_size / 2; offset > 0; offset /= 2) {
        own += from_lane(own, offset);
    }
    if (threadIdx.x % warp_size == 0 && own != 0) {
        fetch_add(total, own);
    }
}

/// A block takes a tile, and a thread a cell. The lanes of a warp each test one site's reach, and then all hear in turn
/// those sites that passed.
template <class Real, bool HasClutter>
__global__ void __launch_bounds__(tile_cells, blocks_at_once<Real>)
    cover_tiles(const __grid_constant__ Network network, const __grid_constant__ Batch batch) {
    const int lane = threadIdx.x % warp_size;
    const int patch = threadIdx.x / warp_size;
    const int across = patch % (tile_side / patch_columns) * patch_columns + lane % patch_columns;
    const int down = patch / (tile_side / patch_columns) * patch_rows + lane / patch_columns;
    const Tile tile = batch.tile(blockIdx.x);
    const int column = min(tile.column + across, batch.map.columns - 1);
    const int row = min(tile.row + down, batch.map.rows - 1);
    const bool is_on_map = column == tile.column + across && row == tile.row + down;

    Reception<Real, HasClutter> reception(network, {batch.map.x_of(column), batch.map.y_of(row)},
                                          network.receiver.height);
    Work work;
    for (int first = 0; first < network.site_count; first += warp_size) {
        const bool may_reach = first + lane < network.site_count && tile.touches(batch.reaches[first + lane]);
        for (unsigned near = __ballot_sync(all_lanes, may_reach); near != 0; near &= near - 1) {
            if (is_on_map) {
                reception.hear(network.sites[first + __ffs(near) - 1], work);
            }
            __syncwarp();
        }
    }
    static_cast<Signal<Real>*>(batch.signals)[std::size_t(blockIdx.x) * tile_cells + down * tile_side + across] =
        reception.signal();

    add_of_warp(batch.work->samples, work.samples);
    for (int type = 0; type < Propagation::types; ++type) {
        add_of_warp(batch.work->paths[type], work.paths[type]);
        add_of_warp(batch.work->out_of_range[type], work.out_of_range[type]);
    }
}

template <class Real>
class CudaStepper final : public OnBackend<Cuda, Stepper> {
public:
    CudaStepper() : OnBackend(Cuda()) {}

    void cover(const Network& network, const Batch& batch) override {
        const auto kernel =
            network.ground.clutter_heights != nullptr ? cover_tiles<Real, true> : cover_tiles<Real, false>;
        backend_.launch(kernel, {unsigned(batch.tiles), tile_cells}, network, batch);
    }

    [[nodiscard]] int least_tiles() const override { return 4 * blocks_at_once<Real> * backend_.multiprocessors(); }
};

} // namespace

std::unique_ptr<Stepper> cuda_stepper(Precision precision) {
    return stepper_in<Stepper, CudaStepper>(precision);
}

} // namespace lockstep::radio
