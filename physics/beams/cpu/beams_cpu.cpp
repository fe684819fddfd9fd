#include "engine/compute/atomic.hpp"
#include "engine/compute/constant.hpp"
#include "engine/compute/cpu.hpp"
#include "engine/compute/crew.hpp"
#include "physics/beams/method/bunch_sums.hpp"
#include "physics/beams/method/forces.hpp"
#include "physics/beams/method/phasors.hpp"
#include "physics/beams/solver/stepper.hpp"

namespace lockstep::beams {
namespace {

constexpr int chunk = 256;    ///< particles that go through the loops of a turn together
constexpr int sum_lanes = 64; ///< sums of each moment, side by side

/// One tile of one bunch, in loops that vectorise. Only the deposit goes a particle at a time.
template <class Real>
class TilePass {
public:
    TilePass(const Machine& machine, int bunch, std::vector<Fixed<Real>>& grid)
        : machine_(machine), bunch_(bunch), pass_(machine, bunch), particles_(machine, bunch), grid_(grid) {}

    [[gnu::flatten]] void run(int tile, bool moves) {
        const int lanes = int(std::min<std::int64_t>(sum_lanes, machine_.particles));
        for (auto& sums : sums_) {
            std::fill_n(sums.begin(), lanes, 0);
        }
        const int effects = effects_of(machine_);
        const std::int64_t end = std::min(machine_.particles, std::int64_t(tile + 1) * machine_.tile);
        for (std::int64_t first = std::int64_t(tile) * machine_.tile; first < end; first += chunk) {
            const int count = int(std::min<std::int64_t>(chunk, end - first));
            if (moves) {
                with_constant<effect::all + 1>(effects, [&](auto known) { move<known>(first, count); });
            }
            add_moments(first, count);
            find_places(first, count);
            deposit<0>(first, count);
            deposit<1>(first, count);
            deposit<2>(first, count);
        }
        hand_over(tile, lanes);
    }

private:
    template <int Effects>
    void move(std::int64_t first, int count) const {
        const BunchPass<Real> pass = pass_;
        const BunchArrays<Real> particles = particles_;
        const Real* tau = machine_.coordinate<Real>(axis::tau, bunch_) + first;
        std::array<Real, chunk> rf;
        std::fill_n(rf.begin(), count, 0);
        for (int cavity = 0; cavity < machine_.cavity_count; ++cavity) {
            if (const auto kick = RfKick<Real>::of(machine_, machine_.cavities[cavity]); kick.re != 0 || kick.im != 0) {
                for_each_lane(0, count, [&](int lane) { rf[lane] += kick.at(tau[lane]); });
            }
        }
        for_each_lane(0, count, [&](int lane) {
            particles.set(first + lane, pass.template after_turn<Effects>(particles[first + lane], rf[lane],
                                                                          std::uint32_t(first) + lane));
        });
    }

    void add_moments(std::int64_t first, int count) {
        const BunchPass<Real> pass = pass_;
        const BunchArrays<Real> particles = particles_;
        for (int start = 0; start < count; start += sum_lanes) {
            for_each_lane(0, std::min(sum_lanes, count - start), [&](int lane) {
                const Particle<Real> particle = particles[first + start + lane];
                pass.add_moments(particle, pass.deposit_place(particle.tau).is_outside,
                                 [&](int index) -> Real& { return sums_[index][lane]; });
            });
        }
    }

    void find_places(std::int64_t first, int count) {
        const BunchPass<Real> pass = pass_;
        const Real* tau = machine_.coordinate<Real>(axis::tau, bunch_) + first;
        for_each_lane(0, count, [&](int lane) {
            const GridPlace<Real> place = pass.deposit_place(tau[lane]);
            nodes_[lane] = place.node;
            beyond_[lane] = place.beyond;
        });
    }

    template <int Kind>
    void deposit(std::int64_t first, int count) {
        if (!machine_.is_deposited(Kind)) {
            return;
        }
        const BunchPass<Real> pass = pass_;
        const BunchArrays<Real> particles = particles_;
        std::array<Fixed<Real>, chunk> own;
        std::array<Fixed<Real>, chunk> next;
        for_each_lane(0, count, [&](int lane) {
            const auto shares = pass.shares(particles[first + lane], Kind, beyond_[lane]);
            own[lane] = shares[0];
            next[lane] = shares[1];
        });
        Fixed<Real>* row = grid_.data() + Kind * machine_.row;
        for (int lane = 0; lane < count; ++lane) {
            Fixed<Real>* node = row + nodes_[lane];
            node[0] += own[lane];
            node[1] += next[lane];
        }
    }

    void hand_over(int tile, int lanes) {
        Moments<Real>& moments = machine_.moments_of_tiles<Real>(bunch_)[tile];
        for (int index = 0; index < moment::count; ++index) {
            double sum = 0;
            for (int lane = 0; lane < lanes; ++lane) {
                sum = joined_moment<double>(index, sum, sums_[index][lane]);
            }
            moments[index] = Real(sum);
        }
        for (std::size_t node = 0; node < grid_.size() && !machine_.is_point(); ++node) {
            if (const std::int64_t amount = std::exchange(grid_[node], 0); amount != 0) {
                std::int64_t& total = machine_.fixed_deposit[machine_.deposit_at(bunch_, 0) + node];
                machine_.tiles == 1 ? total = amount : fetch_add(total, amount);
            }
        }
    }

    const Machine& machine_;
    int bunch_;
    BunchPass<Real> pass_;
    BunchArrays<Real> particles_;
    std::vector<Fixed<Real>>& grid_;
    std::array<std::array<Real, sum_lanes>, moment::count> sums_;
    std::array<int, chunk> nodes_;
    std::array<Real, chunk> beyond_;
};

template <class Real>
class CpuStepper final : public OnBackend<Cpu, Stepper> {
public:
    explicit CpuStepper(int threads) : OnBackend(Cpu(threads)), grids_(threads) {}

    [[nodiscard]] int tile_for(double /*particles*/) const override { return 2048; }

    void start(const Machine& machine, const Exchange& exchange) override {
        for (auto& grid : grids_) {
            grid.resize(deposits * machine.row);
        }
        turn(machine, false, exchange);
    }

    void run(const Machine& machine, std::int64_t turns, const Exchange& exchange) override {
        backend_.repeat(turns, &machine.clock->is_idle, [&] { turn(machine, true, exchange); });
    }

private:
    /// Shares jobs out in tasks that are worth a thread's while. `cost` is that of a job, in particles.
    template <class Body>
    void share(int jobs, double cost, const Body& body) const {
        const int per_task = int(std::max(1.0, 1000 / cost));
        backend_.for_each_task(maths::parts_to_cover(jobs, per_task), [&](int task, int worker) {
            for (int job = task * per_task; job < std::min(jobs, (task + 1) * per_task); ++job) {
                body(job, worker);
            }
        });
    }

    void turn(const Machine& machine, bool moves, const Exchange& exchange) {
        begin_turn(machine);
        const int first = machine.first_own;
        const double stage_cost = 10 + machine.pole_count / 10.0 + machine.nodes * machine.nodes / 50.0;
        share(machine.own_bunches * machine.tiles, 10 + double(std::min<std::int64_t>(machine.tile, machine.particles)),
              [&](int job, int worker) {
                  TilePass<Real>(machine, first + job / machine.tiles, grids_[worker]).run(job % machine.tiles, moves);
              });
        share(machine.own_bunches, stage_cost,
              [&](int own, int) { sum_up_bunch<Real>(LoneCrew(), machine, first + own); });
        if (machine.is_divided()) {
            exchange();
            pick_up_all(LoneCrew(), machine);
        }
        share(1, 1, [&](int, int) { advance_phasors(LoneCrew(), machine); });
        share(machine.own_bunches, stage_cost,
              [&](int own, int) { set_forces<Real>(LoneCrew(), machine, first + own); });
    }

    std::vector<std::vector<Fixed<Real>>> grids_; ///< each worker's deposit
};

} // namespace

std::unique_ptr<Stepper> cpu_stepper(Precision precision, int threads) {
    return stepper_in<Stepper, CpuStepper>(precision, threads);
}

} // namespace lockstep::beams
