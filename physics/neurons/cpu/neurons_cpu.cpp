#include "engine/compute/cpu.hpp"
#include "physics/neurons/method/step.hpp"
#include "physics/neurons/solver/stepper.hpp"

#include <atomic>

/// Each thread owns a range of each population: it advances those neurons, and delivers all spikes to them. So there
/// are no atomics, and the threads meet once in an epoch.
namespace lockstep::neurons {
namespace {

constexpr int width = 128;
constexpr int grain = 16; ///< of the ranges, so that no two threads share a cache line

struct alignas(64) Outbox {
    std::vector<Spike> spikes;
    std::optional<Spike> first_fault;
    bool is_history_full = false;

    void spike(Spike spike) { spikes.push_back(spike); }
    void history_is_full() { is_history_full = true; }

    void fault(Spike spike) {
        if (!first_fault || spike.bits < first_fault->bits) {
            first_fault = spike;
        }
    }
};

struct Member {
    int number;
    int count;

    /// Small populations go to different members.
    [[nodiscard]] Part share_of(const Network& network, int population) const {
        const Part own = network.populations[population].own;
        const std::int64_t grains = maths::parts_to_cover(own.count, grain);
        const int turn = (number + population) % count;
        const auto edge = [&](int place) {
            return int(std::min<std::int64_t>(own.count, grains * place / count * grain));
        };
        return {own.first + edge(turn), edge(turn + 1) - edge(turn)};
    }

    [[nodiscard]] std::vector<Part> shares_of(const Network& network) const {
        std::vector<Part> shares(network.population_count);
        for (int population = 0; population < network.population_count; ++population) {
            shares[population] = share_of(network, population);
        }
        return shares;
    }
};

template <class Real>
[[gnu::flatten]] void advance_share(const Network& network, int population, Part share, const Batch& batch, Epoch epoch,
                                    Outbox& outbox) {
    for (int first = share.first; first < share.end(); first += width) {
        const Block<Real, width, Interpreting<feature::all>> block{
            {std::min(width, share.end() - first)}, network, network.populations[population], first};
        advance_block(block, batch, epoch, outbox);
    }
}

/// The synapses of one row whose targets lie in a share.
struct Stretch {
    const Pathway* pathway;
    std::int64_t first;
    std::int64_t end;
    Step step;
};

/// Targets are spread evenly over most rows, so the search starts where that would put it. It then touches few lines.
std::int64_t first_reaching(const Pathway& pathway, std::int64_t first, std::int64_t end, int target, Part all) {
    if (target == all.first || target == all.end() || first == end) {
        return target == all.first ? first : end;
    }
    const auto is_before = [&](std::uint32_t word) { return pathway.target_in(word) < std::uint32_t(target); };
    std::int64_t low = first + std::int64_t(double(end - first) * (target - all.first) / all.count);
    std::int64_t high = low;
    for (std::int64_t leap = 8; low > first && !is_before(pathway.words[low - 1]); leap *= 2) {
        high = low;
        low = std::max(first, low - leap);
    }
    for (std::int64_t leap = 8; high < end && is_before(pathway.words[high]); leap *= 2) {
        low = high;
        high = std::min(end, high + leap);
    }
    return std::partition_point(pathway.words + low, pathway.words + high, is_before) - pathway.words;
}

template <class Real>
void deliver_static(const Stretch& stretch) {
    const Pathway pathway = *stretch.pathway; // a copy, which no store to the ring can change
    const std::int64_t end = stretch.end;
    const Step step = stretch.step;
    if (pathway.weights == nullptr && pathway.base_delay > 0) { // the loop that most networks spend their time in
        for (std::int64_t index = stretch.first; index < end; ++index) {
            transmit<Real>(pathway, {pathway.words[index], pathway.base_delay, Real(pathway.weight)}, step);
        }
        return;
    }
    for (std::int64_t index = stretch.first; index < end; ++index) {
        transmit(pathway, synapse_at<Real>(pathway, index), step);
    }
}

/// Delivers spikes to the targets of one member. A static row waits in a short queue while it is fetched.
template <class Real>
class Courier {
public:
    Courier(const Network& network, const std::vector<Part>& shares, Step caught_up)
        : network_(network), shares_(shares), caught_up_(caught_up) {}

    void deliver(Spike spike, Epoch epoch) {
        const Population& source = network_.population_at(&Population::first, spike.neuron());
        const int neuron = spike.neuron() - source.first;
        for (int index = source.pathways.first; index < source.pathways.end(); ++index) {
            const Pathway& pathway = network_.pathways[index];
            const Stretch row{&pathway, pathway.row_starts[neuron], pathway.row_starts[neuron + 1], spike.step()};
            if (shares_[pathway.target].count == 0 || row.first == row.end) {
                continue;
            }
            if (pathway.dynamics < 0) {
                enqueue(row);
            } else if (spike.opens_epoch()) {
                deliver_dynamic(own_part_of(row), neuron, epoch);
            }
        }
    }

    void flush() {
        for (; served_ < queued_; ++served_) {
            deliver_static<Real>(own_part_of(queue_[served_ % queue_.size()]));
        }
    }

private:
    [[nodiscard]] Stretch own_part_of(Stretch row) const {
        const Part share = shares_[row.pathway->target];
        const Part all = network_.populations[row.pathway->target].own;
        return {row.pathway, first_reaching(*row.pathway, row.first, row.end, share.first, all),
                first_reaching(*row.pathway, row.first, row.end, share.end(), all), row.step};
    }

    void enqueue(const Stretch& row) {
        constexpr int most_fetched = 128; // from there on the processor sees the stream by itself
        const Pathway& pathway = *row.pathway;
        const Part share = shares_[pathway.target];
        const Part all = network_.populations[pathway.target].own;
        const double density = double(row.end - row.first) / all.count;
        const std::int64_t likely_first = row.first + std::int64_t(density * (share.first - all.first));
        const int count = std::min(most_fetched, int(density * share.count) + 1);
        prefetch(0, count, pathway.words + likely_first);
        if (pathway.weights != nullptr) {
            prefetch(0, count, static_cast<const Real*>(pathway.weights) + likely_first);
        }
        if (queued_ - served_ == queue_.size()) {
            deliver_static<Real>(own_part_of(queue_[served_++ % queue_.size()]));
        }
        queue_[queued_++ % queue_.size()] = row;
    }

    void deliver_dynamic(const Stretch& stretch, int neuron, Epoch epoch) const {
        const Dynamics& dynamics = network_.dynamics[stretch.pathway->dynamics];
        const Recent<PreSpike<Real>> pre(dynamics.pre, neuron);
        const std::int32_t first = pre.first_after(epoch.first - 1);
        for (std::int64_t index = stretch.first; index < stretch.end; ++index) {
            transmit_dynamic(*stretch.pathway, dynamics, index, pre, first, caught_up_);
        }
    }

    const Network& network_;
    const std::vector<Part>& shares_;
    Step caught_up_;
    std::array<Stretch, 4> queue_{};
    std::size_t queued_ = 0;
    std::size_t served_ = 0;
};

template <class Real>
class CpuStepper final : public OnBackend<Cpu, Stepper> {
public:
    explicit CpuStepper(int threads) : OnBackend(Cpu(threads)) {}

    [[nodiscard]] int block_width() const override { return width; }
    [[nodiscard]] int lanes_for(double /*row_length*/) const override { return 1; }

    void run(const Job& job, std::int64_t count) override {
        std::visit([&](const auto& body) { backend_.for_each_job(count, body); }, job);
    }

    /// A thread needs some microseconds of work between meetings. Of many, one is left to write the files, since all
    /// wait for any that shares its core.
    std::string prepare(const Network& network, const Workload& workload) override {
        const bool has_costly_cells = (network.features & (feature::hodgkin_huxley | feature::custom)) != 0;
        const double work =
            (workload.tiles * (has_costly_cells ? 320.0 : 32.0) + workload.synapses / 1000) * network.epoch;
        const int threads = backend_.threads() - (backend_.threads() >= 8 ? 1 : 0);
        members_ = int(std::clamp(std::min(work / 2000, 2.0 * workload.tiles), 1.0, double(threads)));
        for (auto& outboxes : outboxes_) {
            outboxes.resize(members_);
        }
        log_ = backend_.template allocate<Spike>(workload.most_spikes);
        return {};
    }

    BatchResult advance(const Network& network, const Batch& batch) override {
        BatchResult result;
        as_team([&](Member member) { work(network, batch, member, result); });
        if (is_out_of_memory_) {
            throw std::bad_alloc();
        }
        backend_.sort(&log_->bits, result.spikes.size(), 0, 32 + int(std::bit_width(unsigned(batch.last))));
        return result;
    }

    BatchResult advance_own(const Network& network, const Batch& epoch) override {
        int members = 1;
        as_team([&](Member member) {
            advance_shares(network, member.shares_of(network), epoch, {epoch.first, epoch.last},
                           outboxes_[0][member.number]);
            if (member.number == 0) {
                members = member.count;
            }
        });
        if (is_out_of_memory_) {
            throw std::bad_alloc();
        }
        BatchResult result{epoch.last, {log_, 0}, {}};
        for (int sender = 0; sender < members; ++sender) {
            take_note(outboxes_[0][sender], true, result);
        }
        return result;
    }

    void deliver(const Network& network, const Batch& epoch, std::span<const Spike> spikes) override {
        if ((network.features & feature::dynamic_synapses) != 0) {
            backend_.for_each_job(std::ssize(spikes),
                                  RememberArrivals<Real>{network, spikes.data(), std::ssize(spikes)});
        }
        as_team([&](Member member) {
            const std::vector<Part> shares = member.shares_of(network);
            Courier<Real> courier(network, shares, epoch.caught_up);
            for (const Spike spike : spikes) {
                courier.deliver(spike, {epoch.first, epoch.last});
            }
            courier.flush();
        });
    }

private:
    /// To start a team of one would cost a system call in each epoch.
    template <class Body>
    void as_team(const Body& body) const {
        members_ == 1 ? body(Member{0, 1}) : Cpu::as_team(members_, [&](int number, int count) {
            body(Member{number, count});
        });
    }

    /// While one epoch's outboxes are read, a member that is ahead fills its other one.
    void work(const Network& network, const Batch& batch, Member member, BatchResult& shared_result) {
        const std::vector<Part> shares = member.shares_of(network);
        Courier<Real> courier(network, shares, batch.caught_up);
        BatchResult result{batch.first - 1, {log_, 0}, {}};
        for (int turn = 0; !has_ended(result, batch); turn = 1 - turn) {
            const Epoch epoch{result.last + 1, std::min(batch.last, result.last + network.epoch)};
            advance_shares(network, shares, batch, epoch, outboxes_[turn][member.number]);
            Cpu::meet();
            for (int sender = 0; sender < member.count; ++sender) {
                const Outbox& outbox = outboxes_[turn][sender];
                for (const Spike spike : outbox.spikes) {
                    courier.deliver(spike, epoch);
                }
                take_note(outbox, sender == member.number, result);
            }
            courier.flush();
            if ((network.features & feature::dynamic_synapses) != 0) {
                Cpu::meet(); // the histories of the sources were being read
            }
            result.last = epoch.last;
        }
        if (member.number == 0) {
            shared_result = result;
        }
    }

    static bool has_ended(const BatchResult& result, const Batch& batch) {
        return result.last == batch.last || result.fault || result.history_is_full ||
               std::int64_t(result.spikes.size()) > batch.most_spikes;
    }

    void advance_shares(const Network& network, const std::vector<Part>& shares, const Batch& batch, Epoch epoch,
                        Outbox& outbox) {
        outbox.spikes.clear();
        outbox.first_fault.reset();
        outbox.is_history_full = false;
        try {
            for (int population = 0; population < network.population_count; ++population) {
                advance_share<Real>(network, population, shares[population], batch, epoch, outbox);
            }
        } catch (const std::bad_alloc&) {
            is_out_of_memory_ = true;
            outbox.fault({});
        }
    }

    /// Every member comes to the same result.
    void take_note(const Outbox& outbox, bool is_own, BatchResult& result) const {
        if (is_own) {
            std::copy(outbox.spikes.begin(), outbox.spikes.end(), log_ + result.spikes.size());
        }
        result.spikes = {log_, result.spikes.size() + outbox.spikes.size()};
        result.history_is_full |= outbox.is_history_full;
        if (outbox.first_fault && (!result.fault || outbox.first_fault->bits < result.fault->bits)) {
            result.fault = outbox.first_fault;
        }
    }

    int members_ = 1;
    Spike* log_ = nullptr;
    std::array<std::vector<Outbox>, 2> outboxes_;
    std::atomic<bool> is_out_of_memory_ = false;
};

} // namespace

std::unique_ptr<Stepper> cpu_stepper(Precision precision, int threads) {
    return stepper_in<Stepper, CpuStepper>(precision, threads);
}

} // namespace lockstep::neurons
