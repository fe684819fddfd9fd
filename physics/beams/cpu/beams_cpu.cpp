#include "engine/compute/constant.hpp"
#include "engine/compute/crew.hpp"
#include "engine/compute/philox_lanes.hpp"
#include "physics/beams/cpu/grid.hpp"
#include "physics/beams/method/bunch_sums.hpp"
#include "physics/beams/method/forces.hpp"
#include "physics/beams/method/phasors.hpp"
#include "physics/beams/solver/stepper.hpp"

namespace lockstep::beams {
namespace {

using cpu::chunk;

constexpr int sum_lanes = 64; ///< sums of each moment, side by side

/// A bit for each.
int deposited_kinds(const Machine& machine) {
    int kinds = 0;
    for (int kind = 0; kind < deposits; ++kind) {
        kinds |= int(machine.is_deposited(kind)) << kind;
    }
    return kinds;
}

/// What a worker keeps from tile to tile.
template <class Real>
struct Workspace {
    cpu::TileDeposit<Real> deposit;
    cpu::ChunkForces<Real> forces{};
    PhiloxLanes<chunk> words{};
};

/// One tile of one bunch, in loops that vectorise.
template <class Real>
class TilePass {
public:
    TilePass(const Machine& machine, int bunch, Workspace<Real>& workspace)
        : machine_(machine), bunch_(bunch), pass_(machine, bunch), particles_(machine, bunch), workspace_(workspace) {}

    [[gnu::flatten]] void run(int tile, bool moves, bool is_bunch_shared) {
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
            deposit(first, count);
        }
        hand_over_moments(tile, lanes);
        for (int kind = 0; kind < deposits; ++kind) {
            if (machine_.is_deposited(kind)) {
                workspace_.deposit.hand_over(kind, machine_.fixed_deposit + machine_.deposit_at(bunch_, kind),
                                             is_bunch_shared);
            }
        }
    }

private:
    template <int Effects>
    void move(std::int64_t first, int count) const {
        const BunchPass<Real> pass = pass_;
        const BunchArrays<Real> particles = particles_;
        const Real* tau = machine_.coordinate<Real>(axis::tau, bunch_) + first;
        alignas(64) std::array<Real, chunk> rf;
        std::fill_n(rf.begin(), count, 0);
        for (int cavity = 0; cavity < machine_.cavity_count; ++cavity) {
            if (const auto kick = RfKick<Real>::of(machine_, machine_.cavities[cavity]); kick.re != 0 || kick.im != 0) {
                for_each_lane(0, count, [&](int lane) { rf[lane] += kick.at(tau[lane]); });
            }
        }
        workspace_.forces.fetch(machine_, pass, tau, count);
        if constexpr ((Effects & effect::radiation) != 0) {
            workspace_.words.draw(count, machine_.key,
                                  [=](int lane) { return pass.counter_of(std::uint32_t(first) + lane); });
        }
        for_each_lane(0, count, [&, &forces = workspace_.forces, &words = workspace_.words](int lane) {
            const auto force = [&](int part) { return forces.at(lane, part); };
            const auto draw = [&] { return words[lane]; };
            particles.set(first + lane,
                          pass.template after_turn<Effects>(particles[first + lane], rf[lane], force, draw));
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

    void deposit(std::int64_t first, int count) {
        with_constant<1 << deposits>(deposited_kinds(machine_), [&](auto kinds) {
            if constexpr (kinds != 0) {
                workspace_.deposit.template add<kinds>(pass_, particles_, first, count);
            }
        });
    }

    void hand_over_moments(int tile, int lanes) {
        Moments<double> totals{};
        for (int lane = 0; lane < lanes; ++lane) {
            for (int index = 0; index < moment::count; ++index) {
                totals[index] = joined_moment<double>(index, totals[index], sums_[index][lane]);
            }
        }
        std::copy(totals.begin(), totals.end(), machine_.moments_of_tiles<Real>(bunch_)[tile].begin());
    }

    const Machine& machine_;
    int bunch_;
    BunchPass<Real> pass_;
    BunchArrays<Real> particles_;
    Workspace<Real>& workspace_;
    alignas(64) std::array<std::array<Real, sum_lanes>, moment::count> sums_;
};

template <class Real>
class CpuStepper final : public OnBackend<Cpu, Stepper> {
public:
    explicit CpuStepper(int threads) : OnBackend(Cpu(threads)) {}

    [[nodiscard]] int tile_for(double /*particles*/) const override { return 2048; }

    void start(const Machine& machine, const Exchange& exchange) override {
        workspaces_.assign(backend_.threads(), {cpu::TileDeposit<Real>(machine.nodes)});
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
        const bool is_bunch_shared = machine.tiles > 1 && backend_.threads() > 1;
        const double stage_cost = 10 + machine.pole_count / 10.0 + machine.nodes * machine.nodes / 50.0;
        share(machine.own_bunches * machine.tiles, 10 + double(std::min<std::int64_t>(machine.tile, machine.particles)),
              [&](int job, int worker) {
                  TilePass<Real>(machine, first + job / machine.tiles, workspaces_[worker])
                      .run(job % machine.tiles, moves, is_bunch_shared);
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

    std::vector<Workspace<Real>> workspaces_;
};

} // namespace

std::unique_ptr<Stepper> cpu_stepper(Precision precision, int threads) {
    return stepper_in<Stepper, CpuStepper>(precision, threads);
}

} // namespace lockstep::beams
