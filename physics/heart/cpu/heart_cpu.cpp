#include "engine/compute/cpu.hpp"
#include "physics/heart/method/step.hpp"
#include "physics/heart/solver/stepper.hpp"

namespace lockstep::heart {
namespace {

/// One thread of a team. It keeps what it appends and counts until the next meeting, so that threads seldom want the
/// same cache line.
class Member {
public:
    Member(int number, int members) : number_(number), members_(members) {}

    [[nodiscard]] bool is_leader() const { return number_ == 0; }
    static bool is_suited_to(const Agenda& /*agenda*/, Interval /*step*/) { return true; }
    static void tidy(const Heart& /*heart*/, int /*waiting*/) {}
    Tally& tally() { return tally_; }
    NeighbourTimes<1> times() { return {times_.data()}; }

    template <class Body>
    void each(std::int64_t count, const Body& body) const {
        const std::int64_t end = count * (number_ + 1) / members_;
        for (std::int64_t job = count * number_ / members_; job < end; ++job) {
            body(job);
        }
    }

    void append(const List& list, int voxel) {
        Pending& pending = pending_[list.buffer];
        if (pending.size == int(pending.voxels.size())) {
            flush(list);
        }
        pending.voxels[pending.size++] = voxel;
    }

    void count(int& shared, int amount) {
        Count& kept = counts_[reinterpret_cast<std::uintptr_t>(&shared) / sizeof(int) % counts_.size()];
        if (kept.shared != &shared) {
            flush(kept);
        }
        kept = {&shared, kept.amount + amount};
    }

    template <class... Lists>
    void meet(const Lists&... lists) {
        (flush(lists), ...);
        Cpu::meet();
    }

    void leave(Tally& of_team) {
        std::for_each(counts_.begin(), counts_.end(), [](Count& kept) { flush(kept); });
        hand_in(tally_, of_team);
    }

private:
    struct Pending {
        int size = 0;
        std::array<int, 1024> voxels{};
    };

    struct Count {
        int* shared = nullptr;
        int amount = 0;
    };

    void flush(const List& list) {
        Pending& pending = pending_[list.buffer];
        if (const int size = std::exchange(pending.size, 0); size > 0) {
            std::copy_n(pending.voxels.begin(), size, list.voxels + fetch_add(*list.count, size));
        }
    }

    static void flush(Count& kept) {
        if (kept.amount != 0) {
            fetch_add(*kept.shared, std::exchange(kept.amount, 0));
        }
    }

    int number_;
    int members_;
    Tally tally_;
    std::array<double, neighbours> times_{};
    std::array<Pending, 2> pending_;
    std::array<Count, 256> counts_;
};

template <class Real>
class CpuStepper final : public OnBackend<Cpu, Stepper> {
public:
    explicit CpuStepper(int threads) : OnBackend(Cpu(threads)) {}

    void run(const Job& job, std::int64_t count) override {
        std::visit([&](const auto& body) { backend_.for_each_job(count, body); }, job);
    }

    void advance(const Heart& heart, const Window& window) override {
        // In the order of the grid, the voxels of a thread lie together and share their neighbours.
        std::sort(heart.waiting, heart.waiting + heart.clock->agenda.waiting);
        std::sort(heart.fired, heart.fired + heart.clock->agenda.fired);
        const auto fans = Fans<Real>::of(heart.grid);
        constexpr int voxels_worth_a_thread = 5000;
        Cpu::as_team(std::clamp(heart.voxels / voxels_worth_a_thread, 1, backend_.threads()),
                     [&](int number, int members) {
                         Member member(number, members);
                         take_steps(member, heart, fans, window, window.first);
                         member.leave(*window.tally);
                     });
    }

    [[nodiscard]] std::int64_t longest_window(int voxels) const override { return std::max(4, 10'000'000 / voxels); }
};

} // namespace

std::unique_ptr<Stepper> cpu_stepper(Precision precision, int threads) {
    return stepper_in<Stepper, CpuStepper>(precision, threads);
}

} // namespace lockstep::heart
