#include "engine/compute/collectives.hpp"
#include "physics/neurons/setup/positions.hpp"
#include "physics/neurons/setup/sizes.hpp"
#include "physics/neurons/setup/wiring/wiring.hpp"

#include <numeric>

namespace lockstep::neurons {
namespace {

using Lengths = std::vector<std::int64_t>;
using Choice = FillRows::Choice;

/// From 0 to the sum of all.
Lengths running_sums(std::span<const std::int64_t> lengths) {
    Lengths starts(lengths.size() + 1);
    std::partial_sum(lengths.begin(), lengths.end(), starts.begin() + 1);
    return starts;
}

/// Neighbouring rows with about as many synapses in each portion, and as many portions for each rank.
std::vector<Part> portions_of(const Lengths& lengths, int ranks) {
    constexpr std::int64_t most_synapses = 1 << 19;
    const Lengths starts = running_sums(lengths);
    const std::int64_t count = ranks * (starts.back() / (ranks * most_synapses) + 1);
    std::vector<Part> portions;
    for (int first = 0; std::ssize(portions) < count; first = portions.back().end()) {
        const std::int64_t goal = (starts.back() / count + 1) * (std::ssize(portions) + 1);
        const auto end = int(std::lower_bound(starts.begin(), starts.end() - 1, goal) - starts.begin());
        portions.push_back({first, end - first});
    }
    return portions;
}

/// Some rows, cut up by the rank that has their targets.
struct RowParts {
    std::vector<Lengths> lengths;
    std::vector<std::vector<std::uint32_t>> words;
};

/// The targets in their bins, on the host.
struct Binned {
    Bins bins;
    std::vector<std::int32_t> starts;
    std::vector<std::int32_t> members;
};

/// Bins are widened until there are no more of them than targets.
Binned binned(const std::vector<Point>& places, double reach) {
    const auto [low, high] = bounds_of(places);
    const Point extents = high - low;
    Binned result{{low, reach * (1 + 1e-9)}, {}, std::vector<std::int32_t>(places.size())};
    Bins& bins = result.bins;
    const auto count_along = [&](int axis) { return std::floor(extents[axis] / bins.width) + 1; };
    while (count_along(0) * count_along(1) * count_along(2) > double(places.size())) {
        bins.width *= 1.25;
    }
    bins.counts = {int(count_along(0)), int(count_along(1)), int(count_along(2))};
    const auto number_of = [&](Point place) {
        const auto [x, y, z] = bins.bin_of(place);
        return bins.number_of(x, y, z);
    };
    result.starts.resize(bins.number_of(0, 0, bins.counts[2]) + 1);
    for (const Point& place : places) {
        ++result.starts[number_of(place)];
    }
    std::partial_sum(result.starts.begin(), result.starts.end(), result.starts.begin());
    for (auto member = std::int32_t(places.size()) - 1; member >= 0; --member) {
        result.members[--result.starts[number_of(places[member])]] = member;
    }
    return result;
}

class Connector {
public:
    Connector(Wired& wired, const Workshop& workshop)
        : wired_(wired), workshop_(workshop), stepper_(workshop.stepper), pathway_(wired.rows.pathway),
          rule_(workshop.setup.projection_of(*wired.setup).rule), targets_{wired.targets,
                                                                           wired.setup->source == wired.setup->target &&
                                                                               !rule_.autapses},
          own_(workshop.setup.populations[wired.setup->target].population.own), key_(key_named("pairs")) {}

    void connect() {
        const Choice drawn = rule_.multapses ? Choice::with_repeats : Choice::different;
        switch (rule_.type) {
        case Rule::Type::one_to_one:
            return fill_rows(Lengths(wired_.sources, targets_.skips_self ? 0 : 1), Choice::self);
        case Rule::Type::all_to_all:
            return fill_rows(Lengths(wired_.sources, targets_.count()), Choice::tosses, 1);
        case Rule::Type::bernoulli:
            return rule_.goes_by_distance()
                       ? toss_by_distance()
                       : fill_rows(tossed_lengths(rule_.chance(), key_, 0), Choice::tosses, rule_.chance());
        case Rule::Type::fixed_indegree:
            return draw_by_target();
        case Rule::Type::fixed_outdegree:
            return fill_rows(Lengths(wired_.sources, rule_.count), drawn);
        case Rule::Type::fixed_total_number:
            return fill_rows(rule_.multapses ? dealt_lengths() : lengths_of_different_pairs(), drawn);
        default:
            return take_listed();
        }
    }

private:
    [[nodiscard]] PhiloxKey key_named(const char* purpose) const {
        return key_for(workshop_.setup.run.seed, wired_.setup->name + "." + purpose);
    }

    Lengths tossed_lengths(double chance, const PhiloxKey& key, std::uint32_t attempt) {
        const Temporary<std::int64_t> lengths(stepper_, wired_.sources);
        stepper_.run(CountTosses{targets_, chance, key, attempt, hand_of(ranks_), lengths.get()},
                     hand_of(ranks_).count_below(wired_.sources));
        return combine(ranks_, lengths.values());
    }

    /// Multinomial.
    Lengths dealt_lengths() {
        const Temporary<std::int64_t> lengths(stepper_, wired_.sources);
        stepper_.run(
            DealSources{rule_.count, wired_.sources, key_named("lengths"), hand_of(ranks_), lengths.get()},
            hand_of(ranks_).count_below(maths::parts_to_cover<std::int64_t>(rule_.count, DealSources::handful)));
        return combine(ranks_, lengths.values());
    }

    /// Hypergeometric: tosses give a few pairs too many, and the surplus is taken away at random.
    Lengths lengths_of_different_pairs() {
        const double chance = ample_chance(double(wired_.sources) * targets_.count(), double(rule_.count));
        Lengths lengths;
        std::int64_t total = -1;
        for (std::uint32_t attempt = 0; total < rule_.count; ++attempt) {
            lengths = tossed_lengths(chance, key_named("lengths"), attempt);
            total = std::accumulate(lengths.begin(), lengths.end(), std::int64_t(0));
        }
        Lengths ends(lengths.size());
        std::partial_sum(lengths.begin(), lengths.end(), ends.begin());
        choose_different(total, total - rule_.count, key_named("surplus"), 0, [&](std::int64_t pair) {
            --lengths[std::upper_bound(ends.begin(), ends.end(), pair) - ends.begin()];
        });
        return lengths;
    }

    void make_rows(const Lengths& lengths) {
        const Lengths starts = running_sums(lengths);
        wired_.own_count = starts.back();
        pathway_.row_starts = array_of<std::int64_t>(stepper_, starts);
        pathway_.words = stepper_.allocate<std::uint32_t>(wired_.own_count);
    }

    void fill_rows(const Lengths& lengths, Choice choice, double chance = 0) {
        if (ranks_.are_many()) {
            return fill_rows_together(lengths, choice, chance);
        }
        make_rows(lengths);
        stepper_.run(FillRows{choice, targets_, chance, key_, 0, pathway_.row_starts, pathway_.words}, wired_.sources);
    }

    /// A draw rests on those before it in its row. So each rank draws whole rows, and sends every rank its part of
    /// them. They go in rounds, so that little is held twice.
    void fill_rows_together(const Lengths& lengths, Choice choice, double chance) {
        const std::vector<Part> portions = portions_of(lengths, ranks_.count);
        Lengths own_lengths;
        std::vector<std::vector<std::uint32_t>> rounds;
        for (std::size_t first = 0; first < portions.size(); first += ranks_.count) {
            const RowParts drawn = draw_for_all(lengths, portions[first + ranks_.own], choice, chance);
            std::ranges::copy(all_to_all(ranks_, drawn.lengths), std::back_inserter(own_lengths));
            rounds.push_back(all_to_all(ranks_, drawn.words));
        }
        make_rows(own_lengths);
        std::uint32_t* end = pathway_.words + wired_.own_count;
        for (; !rounds.empty(); rounds.pop_back()) {
            stepper_.upload(end -= rounds.back().size(), std::span<const std::uint32_t>(rounds.back()));
        }
    }

    RowParts draw_for_all(const Lengths& lengths, Part sources, Choice choice, double chance) {
        const Lengths starts = running_sums(std::span(lengths).subspan(sources.first, sources.count));
        const Temporary row_starts(stepper_, starts);
        const Temporary<std::uint32_t> words(stepper_, starts.back());
        stepper_.run(FillRows{choice, targets_, chance, key_, sources.first, row_starts.get(), words.get()},
                     sources.count);
        const HostView<std::uint32_t> drawn = stepper_.view(words.get(), starts.back());
        RowParts parts{std::vector<Lengths>(ranks_.count), std::vector<std::vector<std::uint32_t>>(ranks_.count)};
        for (int rank = 0; rank < ranks_.count; ++rank) {
            const Part targets = neurons_of(rank, ranks_.count, wired_.setup->target, wired_.targets);
            for (int row = 0; row < sources.count; ++row) {
                const std::span whole(drawn.get() + starts[row], drawn.get() + starts[row + 1]);
                const auto first = std::ranges::lower_bound(whole, std::uint32_t(targets.first));
                const auto end = std::ranges::lower_bound(whole, std::uint32_t(targets.end()));
                parts.lengths[rank].push_back(end - first);
                parts.words[rank].insert(parts.words[rank].end(), first, end);
            }
        }
        return parts;
    }

    void take_listed() {
        const std::vector<std::uint64_t> pairs = own_entries(wired_.setup->list->pairs, wired_, workshop_.setup);
        wired_.own_count = std::ssize(pairs);
        take_sorted(Temporary(stepper_, pairs).get());
    }

    void take_sorted(const std::uint64_t* pairs) {
        auto* row_starts = stepper_.allocate<std::int64_t>(wired_.sources + 1);
        pathway_.row_starts = row_starts;
        pathway_.words = stepper_.allocate<std::uint32_t>(wired_.own_count);
        stepper_.run(FindRows{pairs, wired_.own_count, pathway_.target_bits, row_starts}, wired_.sources + 1);
        stepper_.run(TakeTargets{pairs, pathway_}, wired_.own_count);
    }

    /// The pairs are drawn in the order of their targets, which a sort by source alone then keeps.
    void draw_by_target() {
        const int bits = pathway_.target_bits;
        wired_.own_count = rule_.count * own_.count;
        const Temporary<std::uint64_t> pairs(stepper_, wired_.own_count);
        const Candidates sources{wired_.sources, targets_.skips_self};
        stepper_.run(DrawSources{sources, rule_.count, rule_.multapses, key_, bits, own_.first, pairs.get()},
                     own_.count);
        stepper_.sort(pairs.get(), wired_.own_count, bits, bits + bits_for(wired_.sources));
        take_sorted(pairs.get());
    }

    void toss_by_distance() {
        const Setup& setup = workshop_.setup;
        const PathwaySetup& ends = *wired_.setup;
        Binned targets = binned(Places(setup.settings.populations[ends.target], setup.run.seed).all(), reach_of(rule_));
        const Temporary starts(stepper_, targets.starts);
        const Temporary members(stepper_, targets.members);
        targets.bins.starts = starts.get();
        targets.bins.members = members.get();
        const Temporary<std::int64_t> lengths(stepper_, wired_.sources);
        const Temporary<std::uint64_t> faults(stepper_, 1);
        TossByDistance job{workshop_.places.of(ends.source),
                           workshop_.places.of(ends.target),
                           targets.bins,
                           reach_of(rule_),
                           targets_.skips_self,
                           own_,
                           program_on(stepper_, rule_.chance),
                           key_,
                           pathway_.target_bits,
                           lengths.get(),
                           faults.get()};
        stepper_.run(job, wired_.sources);
        if (faults.values()[0] != 0) {
            refuse_at(setup.places[ends.projection].rule, "for some pair, p is not between 0 and 1",
                      "hold it, as in min(1, ...)");
        }
        const Lengths sums = running_sums(lengths.values());
        wired_.own_count = sums.back();
        const Temporary row_starts(stepper_, sums);
        const Temporary<std::uint64_t> pairs(stepper_, wired_.own_count);
        job.row_starts = row_starts.get();
        job.pairs = pairs.get();
        stepper_.run(job, wired_.own_count > 0 ? wired_.sources : 0);
        stepper_.sort(pairs.get(), wired_.own_count, 0, pathway_.target_bits + bits_for(wired_.sources));
        take_sorted(pairs.get());
    }

    Wired& wired_;
    const Workshop& workshop_;
    Stepper& stepper_;
    Pathway& pathway_;
    const Rule& rule_;
    Candidates targets_;
    Part own_; ///< of the targets
    const Ranks& ranks_ = workshop_.setup.run.ranks;
    PhiloxKey key_;
};

} // namespace

void connect(Wired& wired, const Workshop& workshop) {
    Connector(wired, workshop).connect();
}

} // namespace lockstep::neurons
