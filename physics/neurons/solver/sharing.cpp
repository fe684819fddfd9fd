#include "physics/neurons/solver/sharing.hpp"

#include "engine/compute/reals.hpp"

namespace lockstep::neurons {
namespace {

// No spike has the step 0, or the top bit. So a rank's news can travel among its spikes.
constexpr Spike news_of_full_history{0};
constexpr std::uint64_t mark_of_fault = std::uint64_t(1) << 63;

} // namespace

Division by_neurons(const Setup& setup, int population, std::size_t rows, std::size_t stride, std::size_t width) {
    const Ranks& ranks = setup.run.ranks;
    const int size = setup.populations[population].population.size;
    return {ranks, rows * stride * width, [=](int rank, const Division::Visit& visit) {
                const Part range = neurons_of(rank, ranks.count, population, size);
                for (std::size_t row = 0; row < rows; ++row) {
                    visit((row * stride + range.first) * width, range.count * width);
                }
            }};
}

/// A row is sorted by target, so it holds the synapses of one rank after those of another.
Division by_synapses(const Wired& wired, const AnyBackend& backend, const Ranks& ranks) {
    if (!ranks.are_many()) {
        return {ranks, std::size_t(wired.count), {}};
    }
    const std::vector<std::int64_t> lengths = own_row_lengths(wired, backend);
    const std::vector<std::int64_t> whole_lengths = combine(ranks, lengths);
    const std::vector<std::int64_t> skipped = combine(ranks, lengths, Combination::sum_before);
    using Stretch = std::array<std::int64_t, 2>;
    std::vector<Stretch> own;
    for (std::int64_t source = 0, start = 0; source < wired.sources; start += whole_lengths[source++]) {
        if (lengths[source] > 0) {
            own.push_back({start + skipped[source], lengths[source]});
        }
    }
    std::vector<std::vector<Stretch>> of_ranks(ranks.count);
    gather_each<Stretch>(ranks, own, [&](int rank, auto part) { of_ranks[rank].assign(part.begin(), part.end()); });
    of_ranks[ranks.own] = std::move(own);
    return {ranks, std::size_t(wired.count), [known = std::move(of_ranks)](int rank, const Division::Visit& visit) {
                for (const auto& [first, count] : known[rank]) {
                    visit(first, count);
                }
            }};
}

void make_neurons_whole(const Setup& setup, const Assembly& assembly, const AnyBackend& backend) {
    for (int place = 0; place < std::ssize(assembly.populations); ++place) {
        const Population& cells = assembly.populations[place];
        make_whole(static_cast<std::byte*>(cells.state),
                   by_neurons(setup, place, setup.populations[place].start.size(), cells.stride,
                              bytes_of(setup.run.precision)),
                   backend);
        make_whole(cells.tallies, by_neurons(setup, place, 1, cells.size), backend);
    }
}

std::vector<Spike> SpikeExchange::exchange(const BatchResult& own, BatchResult& result) const {
    std::vector<Spike> told(own.spikes.begin(), own.spikes.end());
    if (own.history_is_full) {
        told.push_back(news_of_full_history);
    }
    if (own.fault) {
        told.push_back({own.fault->bits | mark_of_fault});
    }
    std::vector<Spike> all = all_gather(ranks_, std::move(told));
    std::erase_if(all, [&](Spike spike) {
        const bool is_fault = (spike.bits & mark_of_fault) != 0;
        if (is_fault && (!result.fault || (spike.bits ^ mark_of_fault) < result.fault->bits)) {
            result.fault = {spike.bits ^ mark_of_fault};
        }
        result.history_is_full |= spike.bits == news_of_full_history.bits;
        return is_fault || spike.bits == news_of_full_history.bits;
    });
    return all;
}

BatchResult SpikeExchange::advance(const Batch& batch) {
    BatchResult result{batch.first - 1, {}, {}};
    std::int64_t spike_count = 0;
    log_.clear();
    while (result.last < batch.last && !result.fault && !result.history_is_full && spike_count <= batch.most_spikes) {
        const std::size_t sampled = std::size_t(result.last + 1 - batch.first) * network_.probe_count;
        const Batch epoch{result.last + 1, std::min(batch.last, result.last + network_.epoch), batch.caught_up,
                          batch.most_spikes, static_cast<std::byte*>(batch.samples) + sampled * bytes_of(precision_)};
        std::vector<Spike> spikes = exchange(stepper_.advance_own(network_, epoch), result);
        if ((network_.features & feature::dynamic_synapses) != 0) {
            std::ranges::stable_sort(spikes, {}, &Spike::neuron);
        }
        stepper_.deliver(network_, epoch, spikes);
        spike_count += std::ssize(spikes);
        if (ranks_.is_first()) {
            std::ranges::sort(spikes, {}, &Spike::bits);
            log_.insert(log_.end(), spikes.begin(), spikes.end());
        }
        result.last = epoch.last;
    }
    result.spikes = log_;
    return result;
}

} // namespace lockstep::neurons
