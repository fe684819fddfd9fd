// On the CPU a thread takes a tile of grains through a step.
#include "physics/granular/cpu/solids.hpp"
#include "physics/granular/cpu/tile.hpp"
#include "physics/granular/solver/stepper.hpp"

namespace lockstep::granular {
namespace {

template <class Real>
class CpuStepper final : public OnBackend<Cpu, Stepper> {
public:
    explicit CpuStepper(int threads) : OnBackend(Cpu(threads)), tiles_(threads) {}

    void run(const Job& job, std::int64_t count) override { run_job<Real>(backend_, job, count); }

    void take_steps(const Scene& scene, int count) override {
        for (Tile<Real>& tile : tiles_) {
            tile.forget_laws();
        }
        for (int step = 0; step < count && !scene.has_stopped_before(step); ++step) {
            load_solids<Real>(backend_, scene, step);
            backend_.for_each_task(
                maths::parts_to_cover(scene.near.count, Tile<Real>::size),
                [&](int tile, int worker) { tiles_[worker].step(scene, step, tile * Tile<Real>::size, worker); });
            move_solids<Real>(backend_, scene, step);
            for (int wall = 0; scene.walls_move && wall < scene.rigid_walls; ++wall) {
                step_wall(scene, step, wall);
            }
        }
        for (int load = scene.first_ungathered(); load < scene.end_of_totals; ++load) {
            gather_load(scene, load);
        }
    }

    [[nodiscard]] int most_load_sums() const override { return backend_.threads(); }
    [[nodiscard]] int load_sums_for(int /*grains_and_nodes*/) const override { return backend_.threads(); }

private:
    std::vector<Tile<Real>> tiles_;
};

} // namespace

std::unique_ptr<Stepper> cpu_stepper(Precision precision, int threads) {
    return stepper_in<Stepper, CpuStepper>(precision, threads);
}

} // namespace lockstep::granular
